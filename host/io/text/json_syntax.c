#include "io/text/json_syntax.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/encoding.h"
#include "base/error.h"

enum {
    MAX_DEPTH = 32,
    MAX_VALUES = 4000000, /* cJSON spends about 100 bytes on each. */
    MAX_EXCERPT = 20
};

typedef struct Source {
    const char *name;
    const char *text;
} Source;

static bool is_continuation_byte(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static void prefix_position(const Source *source, const char *at, ShoalError *error)
{
    size_t line = 1, column = 1;
    for (const char *c = source->text; c < at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + !is_continuation_byte(*c);
    }
    error_prefix(error, "%s:%zu:%zu", source->name, line, column);
}

static const char *skip_blanks(const char *c)
{
    return c + strspn(c, " \t\n");
}

/* From an opening quote to the closing one, or to the last character of a line that has none. */
static const char *skip_string(const char *c)
{
    for (c++; *c && *c != '\n' && *c != '"'; c++)
        if (c[0] == '\\' && c[1])
            c++;
    return *c == '"' ? c : c - 1;
}

/* The slips that people make in JSON, for which cJSON gives no reason and a vague position. */
static const char *name_slip(const char *c)
{
    if (*c == '/' || *c == '#')
        return "JSON has no comments";
    if (*c == '\'' || strncmp(c, "“", strlen("“")) == 0)
        return "JSON needs straight double quotes";
    if (*c == '"' && (skip_string(c) == c || *skip_string(c) != '"'))
        return "this string has no closing quote";
    if (*c == ',') {
        const char next = *skip_blanks(c + 1);
        if (next == ']' || next == '}')
            return "JSON allows no comma after the last item";
    }
    return NULL;
}

static bool check_token(const char *c, long depth, long values, ShoalError *error)
{
    if (depth > MAX_DEPTH)
        return BAD_INPUT(error, "nested more than %d levels deep", MAX_DEPTH);
    if (values > MAX_VALUES)
        return BAD_INPUT(error, "more than the limit of %d values", MAX_VALUES);
    const char *slip = name_slip(c);
    return !slip || BAD_INPUT(error, "%s", slip);
}

/* Also bounds the stack and the memory that cJSON will use. */
static bool check_before_parsing(const Source *source, ShoalError *error)
{
    long depth = 0, values = 0;
    for (const char *c = source->text; *c; c++) {
        depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
        values += *c == '[' || *c == '{' || *c == ',';
        if (!check_token(c, depth, values, error)) {
            prefix_position(source, c, error);
            return false;
        }
        if (*c == '"')
            c = skip_string(c);
    }
    return true;
}

static void report_unexpected(const Source *source, const char *at, const char *problem,
                              ShoalError *error)
{
    int length = 0;
    while (at[length] && at[length] != '\n' &&
           (length < MAX_EXCERPT || is_continuation_byte(at[length])))
        length++;
    if (*at)
        error_set(error, SHOAL_BAD_INPUT, "%s at `%.*s`", problem, length, at);
    else
        error_set(error, SHOAL_BAD_INPUT, "the JSON ends too soon; is a ] or } missing?");
    prefix_position(source, at, error);
}

static cJSON *parse(const Source *source, ShoalError *error)
{
    const char *end = skip_blanks(source->text);
    if (!*end) {
        error_set(error, SHOAL_BAD_INPUT, "%s: the file is empty; expected JSON", source->name);
        return NULL;
    }
    locale_t previous = c_locale_enter();
    cJSON *json = cJSON_ParseWithOpts(source->text, &end, false);
    c_locale_leave(previous);
    end = skip_blanks(end);
    if (json && !*end)
        return json;
    report_unexpected(source, end, json ? "text after the end of the JSON" : "not valid JSON",
                      error);
    cJSON_Delete(json);
    return NULL;
}

cJSON *json_parse(const char *bytes, size_t size, const char *name, ShoalError *error)
{
    char *text = encoding_decode(bytes, size, name, error);
    const Source source = {name, text};
    cJSON *json = text && check_before_parsing(&source, error) ? parse(&source, error) : NULL;
    free(text);
    return json;
}
