#include "support/trial.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "support/shared_device.h"

double dice_between(Dice *dice, double low, double high)
{
    return low + (high - low) * (dice_roll(dice, 1 << 24) + 0.5) / (1 << 24);
}

Vec dice_direction(Dice *dice)
{
    const double z = dice_between(dice, -1, 1), angle = dice_between(dice, 0, 2 * M_PI);
    return vec(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
}

Quat dice_rotation(Dice *dice)
{
    const Vec axis = dice_direction(dice);
    return rotation(axis, dice_between(dice, 0, 2 * M_PI));
}

static void write_hull(Text *json, SolidSample sample, double scale)
{
    static const Vec tetrahedron[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    Dice dice = {7};
    text_printf(json, "{'hull': [");
    for (int i = 0; i < (sample == SAMPLE_PEBBLE ? 24 : 4); i++) {
        const Vec p = sample == SAMPLE_PEBBLE
                          ? times_each(dice_direction(&dice), vec(0.8, 0.6, 0.5))
                          : times(tetrahedron[i], 0.5);
        text_printf(json, "%s[%.9g, %.9g, %.9g]", i ? ", " : "", p.x * scale, p.y * scale,
                    p.z * scale);
    }
    text_printf(json, "]}");
}

Json sample_json(SolidSample sample, double scale)
{
    const double s = scale;
    Text text = {0};
    if (sample == SAMPLE_BOX)
        text_printf(&text, "{'box': [%g, %g, %g]}", 1.2 * s, 0.8 * s, 0.6 * s);
    else if (sample == SAMPLE_SPHERE)
        text_printf(&text, "{'sphere': %g}", 0.5 * s);
    else if (sample == SAMPLE_CAPSULE)
        text_printf(&text, "{'capsule': {'radius': %g, 'length': %g}}", 0.3 * s, s);
    else if (sample == SAMPLE_CYLINDER)
        text_printf(&text, "{'cylinder': {'radius': %g, 'length': %g}}", 0.4 * s, 1.2 * s);
    else if (sample == SAMPLE_COIN)
        text_printf(&text, "{'cylinder': {'radius': %g, 'length': %g}}", 0.9 * s, 0.4 * s);
    else if (sample == SAMPLE_HAMMER)
        text_printf(&text,
                    "{'compound': [{'shape': {'capsule': {'radius': %g, 'length': %g}}}, "
                    "{'shape': {'box': [%g, %g, %g]}, 'position': [%g, 0, %g]}]}",
                    0.2 * s, s, 0.9 * s, 0.4 * s, 0.4 * s, 0.1 * s, 0.5 * s);
    else
        write_hull(&text, sample, scale);
    Json json;
    snprintf(json.text, sizeof json.text, "'shape': %s", text.data);
    text_free(&text);
    return json;
}

Json pose_json(Vec position, Quat orientation)
{
    const Vec p = position, v = orientation.v;
    Json json;
    snprintf(json.text, sizeof json.text,
             "'position': [%.17g, %.17g, %.17g], 'orientation': [%.17g, %.17g, %.17g, %.17g]", p.x,
             p.y, p.z, orientation.w, v.x, v.y, v.z);
    return json;
}

Trial *trial_of(ShoalScene *scene)
{
    Trial *trial = calloc(1, sizeof *trial);
    if (!trial || scene->body_count > TRIAL_CAPACITY)
        abort();
    trial->scene = scene;
    for (size_t i = 0; i < scene->body_count; i++)
        solid_take_state(&trial->bodies[i], &scene->bodies[i].state);
    return trial;
}

void trial_free(Trial *trial)
{
    shoal_sim_free(trial->sim);
    shoal_scene_free(trial->scene);
    free(trial);
}

void trial_step(Trial *trial, uint64_t steps)
{
    ShoalError error;
    ShoalBodyState states[TRIAL_CAPACITY];
    if (!trial->sim)
        trial->sim = shoal_sim_create(trial->scene, shared_device(), &error);
    assert_succeeds(trial->sim != NULL, error);
    assert_succeeds(shoal_sim_step(trial->sim, steps, &error), error);
    assert_succeeds(shoal_sim_read(trial->sim, states, &error), error);
    for (size_t i = 0; i < trial->scene->body_count; i++)
        solid_take_state(&trial->bodies[i], &states[i]);
}

void trial_move(Trial *trial, size_t body, Vec by)
{
    ShoalBodyState *state = &trial->scene->bodies[body].state;
    for (int i = 0; i < 3; i++)
        state->position[i] += dot(by, basis(i));
    solid_take_state(&trial->bodies[body], state);
}

static double part_reach(const Solid *body, const CompoundPart *part, Vec direction)
{
    const double *p = part->position, *q = part->orientation;
    const Vec in_body = rotate(inverse(body->orientation), direction);
    const Vec own = rotate(inverse((Quat){q[0], vec(q[1], q[2], q[3])}), in_body);
    return dot(body->position, direction) + dot(vec(p[0], p[1], p[2]), in_body) +
           collider_reach(&part->collider, (double[]){own.x, own.y, own.z});
}

double trial_reach(const Trial *trial, size_t body, Vec direction)
{
    const CompoundPart whole = {trial->scene->bodies[body].collider, .orientation = {1}};
    return part_reach(&trial->bodies[body], &whole, direction);
}

typedef struct Search {
    const Solid *a, *b;
    CompoundPart of_a, of_b;
    double depth; /* The least so far. */
    Vec way;
} Search;

static double try_way(Search *search, Vec toward)
{
    const Vec way = unit(toward);
    const double depth = part_reach(search->a, &search->of_a, times(way, -1)) +
                         part_reach(search->b, &search->of_b, way);
    if (depth < search->depth)
        search->depth = depth, search->way = way;
    return depth;
}

/* Golden sections, nested, which follow a crease where steps at random would stall. */
/* NOLINTNEXTLINE(misc-no-recursion): two levels deep. */
static double search_window(Search *search, Vec middle, const Vec *spans, int count)
{
    if (count == 0)
        return try_way(search, middle);
    const double golden = (sqrt(5) - 1) / 2;
    double near = -1, far = 1, kept = near + golden * (far - near);
    double least = search_window(search, plus(middle, times(*spans, kept)), spans + 1, count - 1);
    for (int i = 0; i < 20; i++) {
        const double probe = far + golden * (near - far);
        const double depth =
            search_window(search, plus(middle, times(*spans, probe)), spans + 1, count - 1);
        if (depth < least)
            far = kept, kept = probe, least = depth;
        else
            near = far, far = probe;
    }
    return least;
}

/* Looks closely around the best direction of each face of a cube. */
static void search_everywhere(Search *search)
{
    Search best = *search;
    for (int face = 0; face < 6; face++) {
        const Vec middle = times(basis(face / 2), face % 2 ? 1 : -1);
        const Vec u = basis((face / 2 + 1) % 3), v = basis((face / 2 + 2) % 3);
        search->depth = INFINITY;
        for (int i = -5; i <= 5; i++)
            for (int j = -5; j <= 5; j++)
                try_way(search, plus(middle, plus(times(u, i / 5.0), times(v, j / 5.0))));
        for (int round = 0; round < 2; round++)
            search_window(search, search->way, (Vec[]){times(u, 0.3), times(v, 0.3)}, 2);
        if (search->depth < best.depth)
            best = *search;
    }
    *search = best;
    /* A long crease may lead out of one window after another. */
    for (double before = INFINITY; search->depth > 0 && search->depth < before - 1e-6;) {
        const Vec way = search->way, u = unit(cross(way, basis(fabs(way.x) < 0.5 ? 0 : 1)));
        before = search->depth;
        search_window(search, way, (Vec[]){times(u, 0.3), times(cross(way, u), 0.3)}, 2);
    }
}

double trial_overlap(const Trial *trial, size_t a, size_t b, Vec *way)
{
    const Collider *whole_a = &trial->scene->bodies[a].collider;
    const Collider *whole_b = &trial->scene->bodies[b].collider;
    double deepest = -INFINITY;
    for (size_t i = 0; i < collider_part_count(whole_a); i++) {
        for (size_t j = 0; j < collider_part_count(whole_b); j++) {
            Search search = {&trial->bodies[a], &trial->bodies[b], collider_part(whole_a, i),
                             collider_part(whole_b, j), .depth = INFINITY};
            search_everywhere(&search);
            if (search.depth > deepest && way)
                *way = search.way;
            deepest = fmax(deepest, search.depth);
        }
    }
    return deepest;
}

double trial_top_speed(const Trial *trial)
{
    double speed = 0;
    for (size_t i = 0; i < trial->scene->body_count; i++) {
        const double radius =
            collider_radius_about(&trial->scene->bodies[i].collider, (double[]){0, 0, 0});
        speed =
            fmax(speed, length(trial->bodies[i].velocity) + radius * length(trial->bodies[i].spin));
    }
    return speed;
}
