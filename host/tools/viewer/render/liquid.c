#include "tools/viewer/render/liquid.h"

#include "base/count_of.h"
#include "tools/viewer/render/matter.h"

/* In a particle's radii. Balls of the first size leave no gaps between neighbours. */
#define BALL_SIZE 1.8f
#define BLOT_SIZE 2.3f
/* Liquid this deep hides about two thirds of what it can, as a share of a cube that would hold it
 * all. So a cup and a pool are as clear as each other. */
#define MURKY_DEPTH 0.6

enum {
    FIRST_UNIT = 2 /* After the shadow map and the specks. */
};

static uint64_t count_liquid(const Snapshot *snapshot)
{
    const SpeckGroup *groups = snapshot->speck_groups.items;
    uint64_t count = 0;
    for (size_t i = 0; i < snapshot->speck_groups.count; i++)
        count += groups[i].kind == MATTER_LIQUID ? groups[i].count : 0;
    return count;
}

bool liquid_is_in(const Snapshot *snapshot)
{
    return count_liquid(snapshot) > 0;
}

static void bind_texture(GLuint program, const char *name, GLint slot, GLuint texture)
{
    glActiveTexture((GLenum)(GL_TEXTURE0 + FIRST_UNIT + slot));
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_NONE);
    glActiveTexture(GL_TEXTURE0);
    glUniform1i(glGetUniformLocation(program, name), FIRST_UNIT + slot);
}

static GLuint use(Brush *brush, const Snapshot *snapshot, const char *vertex, const char *fragment)
{
    const GLuint program = shaders_use(&brush->shaders, (Recipe){vertex, fragment, {NULL, NULL}});
    glUniform1f(glGetUniformLocation(program, "radius"), (float)snapshot->particle_radius);
    return program;
}

static bool copy_solids(Liquid *liquid, const Canvas *scene, ShoalError *error)
{
    const PixelSize size = scene->format.size;
    if (!canvas_enter(&liquid->solids, (CanvasFormat){.size = size, .has_depth = true}, error))
        return false;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, scene->framebuffer);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height,
                      GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    return true;
}

static bool find_front(Liquid *liquid, Brush *brush, const Feed *feed, PixelSize size,
                       ShoalError *error)
{
    static const float reaches[] = {7, 3, 1.1f}; /* In radii. Each evens out the last one's taps. */
    static const float nothing[4] = {1e20f};     /* FAR in the shaders. */
    const CanvasFormat format = {size, GL_R32F, 1, false, 0};
    if (!canvas_enter(&liquid->fronts[0], format, error))
        return false;
    glClearBufferfv(GL_COLOR, 0, nothing);
    glEnable(GL_BLEND);
    glBlendEquation(GL_MIN);
    matter_draw_liquids(brush, feed, use(brush, &feed->snapshot, "disc.vert", "liquid_front.frag"),
                        BALL_SIZE);
    glBlendEquation(GL_FUNC_ADD);
    glDisable(GL_BLEND);
    const GLuint program = use(brush, &feed->snapshot, "screen.vert", "liquid_smooth.frag");
    for (size_t pass = 0; pass < 2 * COUNT_OF(reaches); pass++) {
        if (!canvas_enter(&liquid->fronts[1 - pass % 2], format, error))
            return false;
        glClearBufferfv(GL_COLOR, 0, nothing);
        bind_texture(program, "fronts", 0, liquid->fronts[pass % 2].colours[0]);
        glUniform2i(glGetUniformLocation(program, "direction"), pass % 2 == 0, pass % 2 == 1);
        glUniform1f(glGetUniformLocation(program, "reach"), reaches[pass / 2]);
        brush_fan(brush, 3);
    }
    return true;
}

static bool find_bulk(Liquid *liquid, Brush *brush, const Feed *feed, PixelSize size,
                      ShoalError *error)
{
    if (!canvas_enter(&liquid->bulk, (CanvasFormat){size, GL_RGBA32F, 2, false, 0}, error))
        return false;
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    const GLuint program = use(brush, &feed->snapshot, "disc.vert", "liquid_bulk.frag");
    bind_texture(program, "fronts", 0, liquid->fronts[0].colours[0]);
    bind_texture(program, "solids", 1, liquid->solids.depth);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    matter_draw_liquids(brush, feed, program, BLOT_SIZE);
    glDisable(GL_BLEND);
    return true;
}

bool liquid_measure(Liquid *liquid, Brush *brush, const Feed *feed, const Canvas *scene,
                    ShoalError *error)
{
    return copy_solids(liquid, scene, error) &&
           find_front(liquid, brush, feed, scene->format.size, error) &&
           find_bulk(liquid, brush, feed, scene->format.size, error);
}

void liquid_draw(const Liquid *liquid, Brush *brush, const Snapshot *snapshot)
{
    const GLuint program = use(brush, snapshot, "screen.vert", "liquid.frag");
    bind_texture(program, "fronts", 0, liquid->fronts[0].colours[0]);
    bind_texture(program, "paints", 1, liquid->bulk.colours[0]);
    bind_texture(program, "thicknesses", 2, liquid->bulk.colours[1]);
    glUniform1f(glGetUniformLocation(program, "murky_depth"),
                (float)(MURKY_DEPTH * 2 * cbrt((double)count_liquid(snapshot))));
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    brush_fan(brush, 3);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
}

void liquid_free(Liquid *liquid)
{
    canvas_free(&liquid->solids);
    canvas_free(&liquid->fronts[0]);
    canvas_free(&liquid->fronts[1]);
    canvas_free(&liquid->bulk);
}
