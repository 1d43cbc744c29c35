/* Bodies at random places in a box, by random sequential addition: a place is drawn, and kept if
 * it is clear of all before it. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/hull.h"
#include "model/cell_lists.h"
#include "model/spawner.h"

typedef struct Filling {
    const Spawner *spawner;
    Vector centre;
    Vector half_edges;
    Vector *sites;
    uint32_t placed;
    CellLists neighbours; /* Of sites, each in the cell of its centre. */
    CellLists obstacles;  /* Of earlier bodies, in every cell that they may meet. */
} Filling;

static bool footprints_overlap(const Footprint *footprint, Vector offset)
{
    for (int i = 0; i < 3; i++)
        if (fabs(offset.at[i]) >= 2 * footprint->half_edges.at[i])
            return false;
    return vector_length(offset) < 2 * footprint->radius;
}

/* Looks for a plane between the two across the solid's axes, the world's, the line from the solid
 * to the site, and a hull's faces. It may miss a gap, but never an overlap. */
static bool is_clear_of(const Collider *collider, Rotation turn, Vector position,
                        const Footprint *footprint, Vector site)
{
    const Vector offset = vector_sub(site, position);
    const size_t faces = collider->kind == COLLIDER_HULL ? collider->hull->face_count : 0;
    for (size_t i = 0; i < 7 + faces; i++) {
        Vector axis = i < 3   ? rotation_apply(turn, vector_axis((int)i))
                      : i < 6 ? vector_axis((int)i - 3)
                      : i < 7 ? vector_direction(offset)
                              : rotation_apply(turn, collider->hull->faces[i - 7].normal);
        if (i < 7 && vector_dot(axis, offset) < 0)
            axis = vector_scale(axis, -1);
        const Vector own_axis = rotation_apply(rotation_inverse(turn), axis);
        const double reach =
            fmin(vector_dot(footprint->half_edges, vector_magnitudes(axis)), footprint->radius);
        if (vector_dot(axis, offset) >= collider_reach(collider, own_axis.at) + reach)
            return true;
    }
    return false;
}

static bool is_clear_of_body(const SceneBody *body, const Footprint *footprint, Vector site)
{
    const Rotation turn = rotation_of(body->state.orientation);
    for (size_t i = 0; i < collider_part_count(&body->collider); i++) {
        const CompoundPart part = collider_part(&body->collider, i);
        const Vector position = vector_add(vector_of(body->state.position),
                                           rotation_apply(turn, vector_of(part.position)));
        if (!is_clear_of(&part.collider, rotation_product(turn, rotation_of(part.orientation)),
                         position, footprint, site))
            return false;
    }
    return true;
}

static bool meets_obstacle(const Filling *filling, Vector site)
{
    const CellLists *lists = &filling->obstacles;
    const Footprint *footprint = &filling->spawner->footprint;
    CellWalk walk = cell_lists_walk(lists, site, footprint->half_edges);
    for (size_t cell; lists->links && cell_lists_next(lists, &walk, &cell);) {
        for (uint32_t link = lists->first[cell]; link; link = lists->links[link].next) {
            const SceneBody *body = &filling->spawner->scene->bodies[lists->links[link].item];
            if (!is_clear_of_body(body, footprint, site))
                return true;
        }
    }
    return false;
}

static bool meets_neighbour(const Filling *filling, Vector site)
{
    const CellLists *lists = &filling->neighbours;
    const Footprint *footprint = &filling->spawner->footprint;
    CellWalk walk = cell_lists_walk(lists, site, vector_scale(footprint->half_edges, 2));
    for (size_t cell; cell_lists_next(lists, &walk, &cell);)
        for (uint32_t link = lists->first[cell]; link; link = lists->links[link].next)
            if (footprints_overlap(footprint,
                                   vector_sub(site, filling->sites[lists->links[link].item])))
                return true;
    return false;
}

static bool list_obstacles(Filling *filling, ShoalError *error)
{
    for (uint32_t i = 0; i < filling->spawner->first; i++) {
        const SceneBody *body = &filling->spawner->scene->bodies[i];
        const Rotation into_body = rotation_inverse(rotation_of(body->state.orientation));
        Vector centre = vector_of(body->state.position), half_edges;
        bool is_inside = body->birth == 0;
        for (int k = 0; k < 3 && is_inside; k++) {
            const Vector forth = rotation_apply(into_body, vector_axis(k));
            const Vector back = vector_scale(forth, -1);
            const double ahead = collider_reach(&body->collider, forth.at);
            half_edges.at[k] = 0.5 * (ahead + collider_reach(&body->collider, back.at));
            centre.at[k] += ahead - half_edges.at[k];
            is_inside = fabs(centre.at[k] - filling->centre.at[k]) <
                        half_edges.at[k] + filling->half_edges.at[k];
        }
        if (is_inside && !cell_lists_add(&filling->obstacles, i, centre, half_edges, error))
            return false;
    }
    return true;
}

/* How many misses in a row mean that the box is full. A small fill can afford to look longer. */
static uint32_t most_misses(uint32_t placed)
{
    return 256 + (1U << 22) / (placed + 64);
}

static bool find_sites(Filling *filling, uint32_t count, ShoalError *error)
{
    const Vector play = vector_sub(filling->half_edges, filling->spawner->footprint.half_edges);
    uint32_t misses = 0;
    for (uint64_t attempt = 0; filling->placed < count; attempt++) {
        Vector site = spawner_draw(filling->spawner, STREAM_PLACE, attempt, 0).vector;
        for (int i = 0; i < 3; i++)
            site.at[i] = filling->centre.at[i] + site.at[i] * play.at[i];
        if (meets_neighbour(filling, site) || meets_obstacle(filling, site)) {
            if (++misses >= most_misses(filling->placed))
                return BAD_INPUT(error,
                                 "fill.count: only %u of %u bodies fit at random places; ask for "
                                 "fewer, widen the box, or use a grid",
                                 filling->placed, count);
            continue;
        }
        misses = 0;
        filling->sites[filling->placed] = site;
        if (!cell_lists_add(&filling->neighbours, filling->placed++, site, (Vector){{0}}, error))
            return false;
    }
    return true;
}

static void add_bodies_by_cell(const Filling *filling)
{
    const CellLists *lists = &filling->neighbours;
    for (size_t cell = 0; cell < lists->cell_count; cell++)
        for (uint32_t link = lists->first[cell]; link; link = lists->links[link].next)
            spawner_add(filling->spawner, filling->sites[lists->links[link].item]);
}

static bool check_box(const FillRule *fill, const Footprint *footprint, ShoalError *error)
{
    for (int i = 0; i < 3; i++) {
        const double needed = 2 * footprint->half_edges.at[i];
        if (fill->max[i] - fill->min[i] < needed * (1 - 1e-9))
            return BAD_INPUT(error, "fill.max[%d]: must be at least %g m above min, to hold a body",
                             i, needed);
    }
    return true;
}

bool spawn_fill(const Spawner *spawner, ShoalError *error)
{
    const FillRule *fill = &spawner->generator->rule.fill;
    const Vector low = vector_of(fill->min), high = vector_of(fill->max);
    const double edge = 2 * spawner->footprint.radius;
    const uint32_t count = (uint32_t)fill->count;
    Filling filling = {
        .spawner = spawner,
        .centre = vector_scale(vector_add(high, low), 0.5),
        .half_edges = vector_scale(vector_sub(high, low), 0.5),
    };
    const bool ok =
        check_box(fill, &spawner->footprint, error) &&
        (filling.sites = allocate(count, sizeof *filling.sites, error)) &&
        cell_lists_create(&filling.neighbours, low, high, edge, count, error) &&
        cell_lists_create(&filling.obstacles, low, high, edge, spawner->first + 4096, error) &&
        list_obstacles(&filling, error) && find_sites(&filling, count, error);
    if (ok)
        add_bodies_by_cell(&filling);
    cell_lists_free(&filling.obstacles);
    cell_lists_free(&filling.neighbours);
    free(filling.sites);
    return ok;
}
