#include "tools/viewer/render/renderer.h"

#include <string.h>

enum {
    SMALL_SHADOW_SIZE = 1024,
    SHADOW_SIZE = 2048,
    SAMPLES = 4,
    MOST_STILL_PASSES = 48,
    FEWEST_STILL_PASSES = 12,
    STILL_PIECE_BUDGET = 6000000 /* Summed over the passes. */
};

static bool draw_liquid(Renderer *renderer, const Shot *shot, ShoalError *error)
{
    if (!renderer->has_measured_liquid &&
        !(liquid_measure(&renderer->liquid, &renderer->brush, shot->feed, &renderer->scene,
                         error) &&
          canvas_enter(&renderer->scene, renderer->scene.format, error)))
        return false;
    renderer->has_measured_liquid = true;
    glBindTexture(GL_TEXTURE_2D, renderer->shadows.depth);
    liquid_draw(&renderer->liquid, &renderer->brush, &shot->feed->snapshot);
    return true;
}

static bool draw_pass(Renderer *renderer, const Shot *shot, const Lighting *lighting,
                      CanvasFormat format, int shadow_size, ShoalError *error)
{
    const Uniforms uniforms = uniforms_of_shot(shot, lighting, shadow_size);
    const CanvasFormat shadows = {.size = {shadow_size, shadow_size}, .has_depth = true};
    if (!canvas_enter(&renderer->shadows, shadows, error))
        return false;
    pass_shadows(&renderer->brush, shot, &uniforms, shadow_size);
    if (!canvas_enter(&renderer->scene, format, error))
        return false;
    glBindTexture(GL_TEXTURE_2D, renderer->shadows.depth);
    pass_solids(&renderer->brush, shot, &uniforms);
    if (liquid_is_in(&shot->feed->snapshot) && !draw_liquid(renderer, shot, error))
        return false;
    pass_see_through(&renderer->brush, shot);
    return true;
}

static void draw_filtered(Renderer *renderer, const Canvas *from, const char *filter)
{
    shaders_use(&renderer->brush.shaders, (Recipe){"screen.vert", filter, {NULL, NULL}});
    glBindTexture(GL_TEXTURE_2D, from->colours[0]);
    brush_fan(&renderer->brush, 3);
}

static bool develop(Renderer *renderer, const Canvas *from, bool smooths, ShoalError *error)
{
    const CanvasFormat format = {.size = from->format.size, .colour = GL_RGBA8, .colour_count = 1};
    if (!canvas_enter(&renderer->picture, format, error))
        return false;
    if (smooths)
        draw_filtered(renderer, from, "smooth.frag");
    else
        canvas_copy(from, renderer->picture.framebuffer, 0, 0);
    return shaders_check(&renderer->brush.shaders, error) && context_check("drawing", error);
}

static bool draw_once(Renderer *renderer, const Shot *shot, bool is_hurried, ShoalError *error)
{
    const Lighting lighting = lighting_live(shot->camera);
    const CanvasFormat format = {shot->size, GL_RGBA8, 1, true, is_hurried ? 0 : SAMPLES};
    return draw_pass(renderer, shot, &lighting, format,
                     is_hurried ? SMALL_SHADOW_SIZE : SHADOW_SIZE, error) &&
           develop(renderer, &renderer->scene, is_hurried, error);
}

/* Keeps `sum` the mean of the passes so far. */
static bool accumulate(Renderer *renderer, int pass, ShoalError *error)
{
    const CanvasFormat format = {renderer->scene.format.size, GL_RGBA32F, 1, false, 0};
    if (!canvas_enter(&renderer->sum, format, error))
        return false;

    if (pass > 0)
        glEnable(GL_BLEND);
    glBlendColor(0, 0, 0, 1.0f / (float)(pass + 1));
    glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
    draw_filtered(renderer, &renderer->scene, "copy.frag");
    glDisable(GL_BLEND);
    return true;
}

static bool draw_still(Renderer *renderer, const Shot *shot, ShoalError *error)
{
    const CanvasFormat format = {shot->size, GL_RGBA16F, 1, true, 0};
    const int shadow_size = shot->size.height > 400 ? SHADOW_SIZE : SMALL_SHADOW_SIZE;
    const uint32_t *counts = shot->feed->snapshot.counts;
    int passes = MOST_STILL_PASSES;
    while (passes > FEWEST_STILL_PASSES &&
           (double)passes * (counts[CHANNEL_BODIES] + counts[CHANNEL_SPECKS]) > STILL_PIECE_BUDGET)
        passes /= 2;
    for (int pass = 0; pass < passes; pass++) {
        const Lighting lighting = lighting_of_still(shot->camera, pass, passes);
        if (!draw_pass(renderer, shot, &lighting, format, shadow_size, error) ||
            !accumulate(renderer, pass, error))
            return false;
    }
    return develop(renderer, &renderer->sum, false, error);
}

bool renderer_draw(Renderer *renderer, const Shot *shot, Finish finish, ShoalError *error)
{
    renderer->has_measured_liquid = false;
    return finish == FINISH_STILL
               ? draw_still(renderer, shot, error)
               : draw_once(renderer, shot, finish == FINISH_LIVE && context_is_software(), error);
}

static Vector vector_of_bits(const uint32_t *bits)
{
    float values[3];
    memcpy(values, bits, sizeof values);
    return (Vector){{values[0], values[1], values[2]}};
}

/* The picture is shifted and enlarged until the spot's pixel fills a canvas of one. */
bool renderer_pick(Renderer *renderer, const Shot *shot, Spot spot, bool sees_walls, Pick *pick,
                   ShoalError *error)
{
    if (!canvas_enter(&renderer->pick, (CanvasFormat){{1, 1}, GL_RGBA32UI, 2, true, 0}, error))
        return false;
    const Lighting lighting = lighting_live(shot->camera);
    const double width = shot->size.width, height = shot->size.height;
    const mat4s close_up = glms_scale(
        glms_translate_make(vec3_of((Vector){{width - 2 * spot.x, 2 * spot.y - height}})),
        vec3_of((Vector){{width, height, 1}}));
    Uniforms uniforms = uniforms_of_shot(shot, &lighting, SHADOW_SIZE);
    uniforms.to_clip = glms_mat4_mul(close_up, uniforms.to_clip);
    uniforms.point_size = 1e-9f;
    brush_begin_pass(&renderer->brush, &uniforms);

    uint32_t found[2][4] = {{0}};
    for (GLint i = 0; i < 2; i++)
        glClearBufferuiv(GL_COLOR, i, found[i]);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    const Paint paint = {.fragment = "pick.frag"};
    brush_bodies(&renderer->brush, shot->feed, false, &paint);
    if (sees_walls)
        brush_bodies(&renderer->brush, shot->feed, true, &paint);
    brush_fixtures(&renderer->brush, shot->feed, FIXTURE_PLACED, &paint);
    brush_fixtures(&renderer->brush, shot->feed, FIXTURE_SINKS, &paint);
    glDisable(GL_DEPTH_TEST);
    for (GLenum i = 0; i < 2; i++) {
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        glReadPixels(0, 0, 1, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, found[i]);
    }
    *pick = (Pick){.guise = (enum Guise)(found[0][3] >> GUISE_SHIFT),
                   .body = found[0][3] & NUMBER_MASK,
                   .piece = found[1][3],
                   .point = vector_of_bits(found[0]),
                   .grip = vector_of_bits(found[1])};
    return shaders_check(&renderer->brush.shaders, error) && context_check("picking", error);
}

void renderer_forget_meshes(Renderer *renderer)
{
    meshes_free(&renderer->brush.meshes);
    renderer->brush.meshes.last = 0;
}

void renderer_free(Renderer *renderer)
{
    brush_free(&renderer->brush);
    liquid_free(&renderer->liquid);
    canvas_free(&renderer->shadows);
    canvas_free(&renderer->scene);
    canvas_free(&renderer->sum);
    canvas_free(&renderer->pick);
    canvas_free(&renderer->picture);
}
