#include "tools/viewer/render/matter.h"

enum {
    SPECKS_UNIT = 1 /* The shadow map has the first. */
};

static void bind_group(const Brush *brush, const Feed *feed, GLuint program,
                       const SpeckGroup *group)
{
    const Float4 own = ink_colour(group->colour & (COLOUR_GIVEN - 1), 1);
    glActiveTexture(GL_TEXTURE0 + SPECKS_UNIT);
    glBindTexture(GL_TEXTURE_BUFFER, feed->speck_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, feed->channels[CHANNEL_SPECKS]);
    glActiveTexture(GL_TEXTURE0);
    glUniform1i(glGetUniformLocation(program, "specks"), SPECKS_UNIT);
    glUniform3f(glGetUniformLocation(program, "own_colour"), own.x, own.y, own.z);
    glBindVertexArray(brush->empty_array);
}

static void draw_discs(GLuint program, uint32_t first, uint32_t count, float size)
{
    glUniform1f(glGetUniformLocation(program, "size"), size);
    glDrawArrays(GL_TRIANGLES, (GLint)(3 * first), (GLsizei)(3 * count));
}

static GLuint use(Brush *brush, const Feed *feed, const SpeckGroup *group, const char *vertex,
                  const char *form, const char *macro)
{
    const GLuint program =
        shaders_use(&brush->shaders, (Recipe){vertex, "matter.frag", {form, macro}});
    bind_group(brush, feed, program, group);
    return program;
}

static void draw_grains(Brush *brush, const Feed *feed, const SpeckGroup *group, const char *macro)
{
    const GLuint program = use(brush, feed, group, "disc.vert", "BALL", macro);
    glUniform1f(glGetUniformLocation(program, "variety"), group->kind == MATTER_GRANULAR ? 1 : 0);
    if (group->kind != MATTER_ROPE) {
        draw_discs(program, group->first, group->count, 1);
        return;
    }
    draw_discs(program, group->first, 1, 1);
    draw_discs(program, group->first + group->count - 1, 1, 1);
}

/* Its ends are balls. */
static void draw_rope(Brush *brush, const Feed *feed, const SpeckGroup *group, const char *macro)
{
    const GLuint program = use(brush, feed, group, "rope.vert", "ROPE", macro);
    glUniform2i(glGetUniformLocation(program, "ends"), (GLint)group->first,
                (GLint)(group->first + group->count - 1));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (ROPE_SIDES + 1), (GLsizei)group->count - 1);
    draw_grains(brush, feed, group, macro);
}

/* Cloth has a second face, on the other side of its particles. */
static void draw_surface(Brush *brush, const Feed *feed, const SpeckGroup *group, const char *macro)
{
    const GLuint program = use(brush, feed, group, "surface.vert", "SURFACE", macro);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, feed->triangles);
    for (int face = 0; face < (group->kind == MATTER_CLOTH ? 2 : 1); face++) {
        glUniform1f(glGetUniformLocation(program, "side"), face ? -1 : 1);
        glDrawElements(GL_TRIANGLES, (GLsizei)(3 * group->triangle_count), GL_UNSIGNED_INT,
                       buffer_offset(3 * sizeof(uint32_t) * group->first_triangle));
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
}

void matter_draw_solids(Brush *brush, const Feed *feed, const char *macro)
{
    const SpeckGroups *list = &feed->snapshot.speck_groups;
    for (size_t i = 0; i < list->count; i++) {
        const SpeckGroup *group = list->items + i;
        if (group->triangle_count > 0)
            draw_surface(brush, feed, group, macro);
        else if (group->kind == MATTER_ROPE)
            draw_rope(brush, feed, group, macro);
        else if (group->kind != MATTER_LIQUID)
            draw_grains(brush, feed, group, macro);
    }
}

void matter_draw_liquids(const Brush *brush, const Feed *feed, GLuint program, float size)
{
    const SpeckGroups *list = &feed->snapshot.speck_groups;
    for (size_t i = 0; i < list->count; i++) {
        const SpeckGroup *group = list->items + i;
        if (group->kind != MATTER_LIQUID)
            continue;
        bind_group(brush, feed, program, group);
        draw_discs(program, group->first, group->count, size);
    }
}
