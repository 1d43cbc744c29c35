#include "tools/viewer/render/shader.h"

#include <string.h>

#include "base/count_of.h"
#include "base/embedded.h"
#include "base/error.h"
#include "tools/viewer/render/look.h"
#include "tools/viewer/render/mesh.h"

extern const EmbeddedFile embedded_shaders[];

static const char directive[] = "#include \"";

static const char *text_of(const char *name, size_t length)
{
    for (const EmbeddedFile *file = embedded_shaders; file->path; file++)
        if (strlen(file->path) == length && memcmp(file->path, name, length) == 0)
            return file->text;
    return "#error no such file\n";
}

#define DEFINE(source, name, suffix) text_printf(source, "#define " #name " %d" suffix "\n", name)

static void write_preamble(Text *source, const Recipe *recipe)
{
    text_printf(source, "#version 330 core\n");
    for (size_t i = 0; i < COUNT_OF(recipe->macros) && recipe->macros[i]; i++)
        text_printf(source, "#define %s\n", recipe->macros[i]);
    DEFINE(source, RAMP_STOPS, "");
    DEFINE(source, GROUND_CORNERS, "");
    DEFINE(source, ROPE_SIDES, "");
    DEFINE(source, GUISE_COUNT, "");
    DEFINE(source, GUISE_SHIFT, "u");
    DEFINE(source, NUMBER_MASK, "u");
    DEFINE(source, GUISE_HIDDEN, "u");
    DEFINE(source, GUISE_AWAKE, "u");
    DEFINE(source, GUISE_ASLEEP, "u");
    DEFINE(source, GUISE_PLACED, "u");
    DEFINE(source, GUISE_REPAIRED, "u");
    DEFINE(source, GUISE_OPEN_SINK, "u");
    DEFINE(source, GUISE_CLOSED_SINK, "u");
    DEFINE(source, GUISE_REVERSED_SINK, "u");
    DEFINE(source, COLOUR_BY_STATE, "u");
    DEFINE(source, COLOUR_BY_SPEED, "u");
    DEFINE(source, COLOUR_BY_LOCK_TIME, "u");
    DEFINE(source, COLOUR_BY_ORDER, "u");
    DEFINE(source, COLOUR_BY_PLAN, "u");
    DEFINE(source, COLOUR_BY_OWN, "u");
    text_printf(source, "%s", text_of("common.glsl", strlen("common.glsl")));
}

/* An included file includes no others. */
static void write_file(Text *source, const char *name)
{
    const char *rest = text_of(name, strlen(name));
    for (const char *line; (line = strstr(rest, directive));) {
        const char *included = line + strlen(directive);
        text_append(source, rest, (size_t)(line - rest));
        text_printf(source, "%s", text_of(included, strcspn(included, "\"")));
        rest = included + strcspn(included, "\n");
    }
    text_printf(source, "%s", rest);
}

static bool attach(GLuint program, GLenum stage, const Recipe *recipe, ShoalError *error)
{
    const char *name = stage == GL_VERTEX_SHADER ? recipe->vertex : recipe->fragment;
    Text source = {0};
    write_preamble(&source, recipe);
    write_file(&source, name);
    GLint is_compiled = 0;
    if (text_check(&source, error)) {
        char log[sizeof error->message] = "";
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, (const char *const *)&source.data, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        if (!is_compiled)
            error_set(error, SHOAL_FAILURE, "OpenGL refused shaders/%s:\n%s", name, log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    text_free(&source);
    return is_compiled;
}

static GLuint build(const Recipe *recipe, ShoalError *error)
{
    const GLuint program = glCreateProgram();
    if (!attach(program, GL_VERTEX_SHADER, recipe, error) ||
        !attach(program, GL_FRAGMENT_SHADER, recipe, error))
        return program;
    GLint is_linked;
    char log[sizeof error->message] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!is_linked)
        error_set(error, SHOAL_FAILURE, "OpenGL cannot link shaders/%s:\n%s", recipe->fragment,
                  log);
    return program;
}

static bool is_same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_same_recipe(const Recipe *a, const Recipe *b)
{
    return is_same_name(a->vertex, b->vertex) && is_same_name(a->fragment, b->fragment) &&
           is_same_name(a->macros[0], b->macros[0]) && is_same_name(a->macros[1], b->macros[1]);
}

GLuint shaders_use(Shaders *shaders, Recipe recipe)
{
    size_t index = 0;
    while (index < shaders->count && !is_same_recipe(&shaders->recipes[index], &recipe))
        index++;
    if (index == MOST_SHADERS) {
        error_set(&shaders->failure, SHOAL_FAILURE, "there are over %d shaders", MOST_SHADERS);
        return 0;
    }
    if (index == shaders->count) {
        shaders->recipes[shaders->count++] = recipe;
        shaders->programs[index] = build(&recipe, &shaders->failure);
    }
    glUseProgram(shaders->programs[index]);
    return shaders->programs[index];
}

bool shaders_check(const Shaders *shaders, ShoalError *error)
{
    return shaders->failure.status == SHOAL_OK || FAILURE(error, "%s", shaders->failure.message);
}

void shaders_free(Shaders *shaders)
{
    while (shaders->count > 0)
        glDeleteProgram(shaders->programs[--shaders->count]);
}
