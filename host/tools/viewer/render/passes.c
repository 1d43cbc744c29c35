#include "tools/viewer/render/passes.h"

#include "tools/viewer/render/matter.h"

/* In half widths of a tank. */
#define PLINTH_HEIGHT 0.08
#define PLINTH_RIM 0.07

/* The shadow map covers the backdrop, or just what is near the target once the camera is close. */
static void aim_shadows(Uniforms *uniforms, const Shot *shot, Vector toward_light, int shadow_size)
{
    const Bounds bounds = shot->feed->snapshot.backdrop.bounds;
    const double whole = 1.1 * bounds_radius(bounds), near = 0.9 * shot->camera->distance;
    const float radius = (float)fmin(whole, near), depth = (float)(2 * whole);
    const Vector centre = near < whole ? shot->camera->target : bounds_centre(bounds);
    const mat4s view = glms_look(vec3_of(centre), vec3_of(vector_scale(toward_light, -1)),
                                 vec3_of(vector_across(toward_light)));
    /* From clip space to the texture's. */
    const mat4s halving = glms_scale_uni(glms_translate_make(glms_vec3_broadcast(0.5f)), 0.5f);
    uniforms->to_shadow = glms_mat4_mul(
        halving, glms_mat4_mul(glms_ortho(-radius, radius, -radius, radius, -depth, depth), view));
    uniforms->shadow_texel = 2 * radius / (float)shadow_size;
}

Uniforms uniforms_of_shot(const Shot *shot, const Lighting *lighting, int shadow_size)
{
    const Snapshot *snapshot = &shot->feed->snapshot;
    const PixelSize size = shot->size;
    const Vector jitter = {
        {2 * lighting->jitter.x / size.width, 2 * lighting->jitter.y / size.height}};
    Uniforms uniforms = {
        .to_clip = glms_mat4_mul(glms_translate_make(vec3_of(jitter)),
                                 camera_to_clip(shot->camera, size, snapshot->backdrop.bounds)),
        .eye = float4_of(camera_eye(shot->camera), 1),
        .toward_light = vec3_of(lighting->toward_light),
        .light = (float)lighting->light,
        .background = vec3_of(vector_of_float4(ink_colour(INK_BACKGROUND, 1))),
        .ambient = (float)lighting->ambient,
        .screen = {(float)size.width, (float)size.height},
        .focal_length = (float)camera_focal_length(size),
        .line_scale = (float)shot->line_scale,
        .ground_shade = (float)lighting->ground_shade,
        .ramp_top = (float)shot->look->ramp_top,
        .body_size = (float)snapshot->backdrop.body_size,
        .colour_by = shot->look->colour_by,
        .selected = shot->look->selected,
        .point_size = lighting->point_size,
        .seconds = (float)fmod(snapshot->clock.seconds, 1024),
        .neutral = ink_colour(INK_NEUTRAL, 1),
        .highlight = ink_colour(INK_HIGHLIGHT, 1),
    };
    for (int i = 0; i < RAMP_STOPS; i++)
        uniforms.ramp[i] = ink_colour(ramp_inks[i], 1);
    for (int i = 0; i < GUISE_COUNT; i++)
        uniforms.guise_colours[i] = ink_colour(guise_inks[i], 1);
    aim_shadows(&uniforms, shot, lighting->toward_light, shadow_size);
    return uniforms;
}

/* Between two heights, and this much wider than a tank all round. */
static Bounds tank_slice(const Backdrop *backdrop, double low, double high, double rim)
{
    const double x = backdrop->tank_reach.at[0] + rim, y = backdrop->tank_reach.at[1] + rim;
    return (Bounds){{{-x, -y, low}}, {{x, y, high}}};
}

static Bounds plinth_of(const Backdrop *backdrop)
{
    const double half_width = fmin(backdrop->tank_reach.at[0], backdrop->tank_reach.at[1]);
    return tank_slice(backdrop, -PLINTH_HEIGHT * half_width, 0, PLINTH_RIM * half_width);
}

static void draw_solids(Brush *brush, const Feed *feed, const char *fragment, bool with_plinths)
{
    const Backdrop *backdrop = &feed->snapshot.backdrop;
    const Paint paint = {.fragment = fragment};
    brush_fixtures(brush, feed, FIXTURE_PLACED, &paint);
    brush_bodies(brush, feed, false, &paint);
    if (with_plinths)
        brush_in_tanks(brush, backdrop, plinth_of(backdrop), &paint);
}

/* A lone tank has its plinth to stand on. */
static bool stands_on_ground(const Backdrop *backdrop)
{
    return backdrop->has_ground && backdrop->tank_count != 1;
}

/* The map's rim stays clear, so that all that lies outside it is lit. */
void pass_shadows(Brush *brush, const Shot *shot, const Uniforms *uniforms, int shadow_size)
{
    glClear(GL_DEPTH_BUFFER_BIT);
    if (!shot->look->shows[LAYER_SHADOWS])
        return;
    const mat4s doubling = glms_scale_uni(glms_translate_make(glms_vec3_broadcast(-1)), 2);
    const vec3s toward = uniforms->toward_light;
    Uniforms from_light = *uniforms;
    from_light.to_clip = glms_mat4_mul(doubling, uniforms->to_shadow);
    from_light.eye = (Float4){toward.raw[0], toward.raw[1], toward.raw[2], 0};
    from_light.focal_length = 1 / uniforms->shadow_texel;
    brush_begin_pass(brush, &from_light);
    glScissor(1, 1, shadow_size - 2, shadow_size - 2);
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_DEPTH_CLAMP);
    draw_solids(brush, shot->feed, "depth.frag", stands_on_ground(&shot->feed->snapshot.backdrop));
    matter_draw_solids(brush, shot->feed, "DEPTH_ONLY");
    glDisable(GL_DEPTH_CLAMP);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_SCISSOR_TEST);
}

static void draw_ground(Brush *brush, const Backdrop *backdrop)
{
    const Vector centre = bounds_centre(backdrop->bounds);
    const Vector reach = vector_sub(backdrop->bounds.high, centre);
    const double radius = backdrop->tank_count == 0 ? 2.2 * vector_length(reach)
                                                    : 1.6 * hypot(reach.at[0], reach.at[1]);
    const GLuint program = shaders_use(
        &brush->shaders,
        (Recipe){"ground.vert", "ground.frag", {backdrop->tank_count ? NULL : "GRID", NULL}});
    glUniform4f(glGetUniformLocation(program, "disc"), (float)centre.at[0], (float)centre.at[1],
                (float)plinth_of(backdrop).low.at[2], (float)radius);
    glUniform1f(glGetUniformLocation(program, "grid_pitch"), (float)round_up_nicely(radius / 30));
    brush_fan(brush, GROUND_CORNERS);
}

/* Each on its own, so that the far edges of a box show too. */
static void draw_tank_walls(Brush *brush, const Backdrop *backdrop, Bounds tank)
{
    const Paint glass = {"glass.frag", NULL, ink_colour(INK_GLASS, 0.04f), 0.35f};
    for (int side = 0; side < 4; side++) {
        const int axis = side / 2;
        Bounds wall = tank;
        wall.low.at[axis] = wall.high.at[axis] = (side % 2 ? tank.high : tank.low).at[axis];
        brush_in_tanks(brush, backdrop, wall, &glass);
    }
}

/* The near side of a cylinder is tinted for both, so its far side is only the floor. */
static void draw_tank_glass(Brush *brush, const Shot *shot, bool is_near_side)
{
    const Backdrop *backdrop = &shot->feed->snapshot.backdrop;
    const bool is_round = backdrop->tank_radius > 0;
    const Paint glass = {"glass.frag", is_round ? "TUBE" : NULL,
                         ink_colour(INK_GLASS, is_round || !is_near_side ? 0.1f : 0.04f), 0.7f};
    if (!shot->look->shows[LAYER_GLASS])
        return;
    const double height = backdrop->tank_reach.at[2];
    const double floor = fmin(0.002 * height, 0.1 * backdrop->body_size);
    if (!is_round && !is_near_side)
        draw_tank_walls(brush, backdrop, tank_slice(backdrop, floor, height, 0));
    brush_in_tanks(brush, backdrop, tank_slice(backdrop, floor, is_near_side ? height : floor, 0),
                   &glass);
}

/* The outline shows through whatever hides it. */
static void draw_outlined(Brush *brush, const Feed *feed, Fixture fixture, uint32_t ink,
                          float hidden_opacity)
{
    const Paint hidden = {"glass.frag", NULL, ink_colour(ink, hidden_opacity), 0.75f};
    const Paint seen = {"glass.frag", NULL, ink_colour(ink, 0.92f), 1};
    glDepthFunc(GL_GREATER);
    brush_fixtures(brush, feed, fixture, &hidden);
    glDepthFunc(GL_LESS);
    brush_fixtures(brush, feed, fixture, &seen);
}

static void draw_marks(Brush *brush, const Feed *feed)
{
    const Backdrop *backdrop = &feed->snapshot.backdrop;
    brush_marks(brush, feed, CHANNEL_FLOW, &(MarkStyle){ink_colour(INK_FLOW, 0.75f), 1, 0, 0});
    brush_marks(brush, feed, CHANNEL_FORCES,
                &(MarkStyle){ink_colour(INK_FORCE, 0.9f), backdrop->sink_force, 0.9f, 1});
    brush_marks(
        brush, feed, CHANNEL_CONTACTS,
        &(MarkStyle){ink_colour(INK_CONTACT, 0.95f), 10 * backdrop->contact_force, 0.4f, 3});
}

/* Roughly from the back to the front. */
static void draw_see_through(Brush *brush, const Shot *shot)
{
    const Feed *feed = shot->feed;
    const bool *shows = shot->look->shows;
    draw_tank_glass(brush, shot, false);
    if (shows[LAYER_SINKS])
        brush_fixtures(brush, feed, FIXTURE_SINKS, &(Paint){.fragment = "sink.frag"});
    if (shows[LAYER_HOLES])
        draw_outlined(brush, feed, FIXTURE_HOLES, INK_HOLE, 0);
    draw_outlined(brush, feed, FIXTURE_DOCKS, INK_DOCK, 0.5f);
    brush_fixtures(brush, feed, FIXTURE_CONNECTORS,
                   &(Paint){"glass.frag", NULL, ink_colour(INK_CONNECTOR, 0.7f), 1});
    brush_fixtures(brush, feed, FIXTURE_RAYS,
                   &(Paint){"glass.frag", NULL, ink_colour(INK_RAY, 0.9f), 0});
    if (shows[LAYER_TARGET])
        brush_fixtures(brush, feed, FIXTURE_TARGET,
                       &(Paint){"glass.frag", "TILE", ink_colour(INK_TARGET, 0.1f), 0.45f});
    draw_marks(brush, feed);
    if (shows[LAYER_GLASS])
        brush_bodies(brush, feed, true,
                     &(Paint){"glass.frag", NULL, ink_colour(INK_GLASS, 0.05f), 0.3f});
    draw_tank_glass(brush, shot, true);
}

void pass_solids(Brush *brush, const Shot *shot, const Uniforms *uniforms)
{
    const Backdrop *backdrop = &shot->feed->snapshot.backdrop;
    const float *background = uniforms->background.raw;
    brush_begin_pass(brush, uniforms);
    glClearColor(background[0], background[1], background[2], 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (stands_on_ground(backdrop))
        draw_ground(brush, backdrop);
    glEnable(GL_DEPTH_TEST);
    draw_solids(brush, shot->feed, "solid.frag", true);
    if (shot->look->colour_by == COLOUR_BY_PLAN)
        brush_fixtures(brush, shot->feed, FIXTURE_PLANNED, &(Paint){.fragment = "solid.frag"});
    matter_draw_solids(brush, shot->feed, NULL);
    glDisable(GL_DEPTH_TEST);
}

void pass_see_through(Brush *brush, const Shot *shot)
{
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    draw_see_through(brush, shot);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
}
