#include "model/overlap.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "shape/convex_part.h"

enum {
    NAMES_SHOWN = 3,
    /* Each place that is tried takes a look at every body. */
    FEWEST_PLACES = 8,
    MOST_LOOKS = 1 << 21
};

static bool can_crowd(const SceneBody *body)
{
    return !body->is_static && !body->is_ghost;
}

/* The ball round a collider, in its own frame. */
typedef struct Ball {
    const Collider *collider;
    Vector centre;
    double radius;
} Ball;

/* Neighbours in a scene mostly have the same collider, so the last one's ball often does. */
static void fit_ball(Ball *ball, const Collider *collider)
{
    double half_edges[3];
    if (ball->collider && collider_equals(ball->collider, collider))
        return;
    ball->collider = collider;
    collider_bounds(collider, ball->centre.at, half_edges);
    ball->radius = collider_radius_about(collider, ball->centre.at);
}

typedef struct Placed {
    Ball ball;
    Pose pose;
} Placed;

static Vector centre_of(const Placed *body)
{
    return pose_apply(body->pose, body->ball.centre);
}

typedef bool OverlapTest(const Placed *a, const Placed *b);

static bool balls_overlap(const Placed *a, const Placed *b)
{
    return vector_length(vector_sub(centre_of(a), centre_of(b))) < a->ball.radius + b->ball.radius;
}

static bool bodies_overlap(const Placed *a, const Placed *b)
{
    if (!balls_overlap(a, b))
        return false;
    for (size_t i = 0; i < collider_part_count(a->ball.collider); i++) {
        const ConvexPart of_a = convex_part_of(a->ball.collider, a->pose, i);
        for (size_t k = 0; k < collider_part_count(b->ball.collider); k++) {
            const ConvexPart of_b = convex_part_of(b->ball.collider, b->pose, k);
            if (convex_parts_overlap(&of_a, &of_b))
                return true;
        }
    }
    return false;
}

/* Past the bodies that do not collide with this one, because they are of its module. */
static size_t next_stranger(const Population *all, size_t body)
{
    const size_t owner = all->module_count ? MODULE_WITH(all, body, (uint32_t)body) : 0;
    const ShoalScene *type = owner ? all->modules[owner].setup->type : NULL;
    return type && !type->self_collision ? all->modules[owner].first_body + type->body_count
                                         : body + 1;
}

/* Of items that come one by one, the last to double their count is one from the latter half. */
static bool doubles(size_t count)
{
    return (count & (count + 1)) == 0;
}

/* A body, with all that overlap it. */
typedef struct Crowd {
    size_t count;
    size_t other; /* One of them, but not that body. */
    Vector centre;
    const char *names[NAMES_SHOWN + 1]; /* The first few, and the last. */
} Crowd;

static Crowd crowd_round(const ShoalScene *scene, size_t body, OverlapTest *overlap,
                         BodyLocator *locate, const void *context)
{
    Crowd crowd = {0};
    Placed own = {0}, other = {0};
    if (!can_crowd(&scene->bodies[body]) || !locate(context, body, &own.pose))
        return crowd;
    fit_ball(&own.ball, &scene->bodies[body].collider);
    crowd.centre = centre_of(&own);
    for (size_t i = 0; i < scene->body_count; i++) {
        if (!can_crowd(&scene->bodies[i]) || !locate(context, i, &other.pose))
            continue;
        fit_ball(&other.ball, &scene->bodies[i].collider);
        if (!overlap(&own, &other))
            continue;
        if (i != body && doubles(crowd.count))
            crowd.other = i;
        crowd.names[crowd.count < NAMES_SHOWN ? crowd.count : NAMES_SHOWN] = scene->bodies[i].name;
        crowd.count++;
        i = next_stranger(&scene->population, i) - 1;
    }
    return crowd;
}

bool overlap_check_body(const ShoalScene *scene, size_t body, BodyLocator *locate,
                        const void *context, ShoalError *error)
{
    if (crowd_round(scene, body, balls_overlap, locate, context).count <= OVERLAP_MAX_BODIES)
        return true;
    const Crowd crowd = crowd_round(scene, body, bodies_overlap, locate, context);
    /* A large body may cover any number of small ones that lie apart. */
    return crowd.count <= OVERLAP_MAX_BODIES ||
           crowd_round(scene, crowd.other, bodies_overlap, locate, context).count <=
               OVERLAP_MAX_BODIES ||
           BAD_INPUT(error,
                     "%zu bodies start inside each other at (%.4g, %.4g, %.4g): \"%.60s\", "
                     "\"%.60s\", \"%.60s\" ... \"%.60s\"; at most %d may, so give each a position "
                     "of its own, or widen their spacing",
                     crowd.count, crowd.centre.at[0], crowd.centre.at[1], crowd.centre.at[2],
                     crowd.names[0], crowd.names[1], crowd.names[2], crowd.names[3],
                     OVERLAP_MAX_BODIES);
}

/* Bodies of about one size that start at one time in one cell of that size share a bin. */
typedef struct Bin {
    uint32_t count;
    uint32_t body; /* One of them. */
} Bin;

static void fill_bins(const ShoalScene *scene, Bin *bins, size_t bin_count)
{
    Ball ball = {0};
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        if (!can_crowd(body) || body->is_waiting)
            continue;
        fit_ball(&ball, &body->collider);
        const Vector point = pose_apply(scene_body_pose(scene, i), ball.centre);
        const double cell_size = exp2(ceil(log2(2 * ball.radius)));
        uint64_t hash = hash_bytes(HASH_START, &body->birth, sizeof body->birth);
        hash = hash_bytes(hash, &cell_size, sizeof cell_size);
        for (int axis = 0; axis < 3; axis++) {
            const double cell = floor(point.at[axis] / cell_size + 0.5);
            uint64_t bits;
            memcpy(&bits, &cell, sizeof bits);
            hash = hash_bytes(hash, &bits, sizeof bits);
        }
        Bin *bin = &bins[hash % bin_count];
        /* The first may be there by a chance of the hash. */
        if (doubles(bin->count))
            bin->body = i;
        bin->count++;
    }
}

typedef struct Start {
    const ShoalScene *scene;
    double birth;
} Start;

static bool locate_at_start(const void *context, size_t body, Pose *pose)
{
    const Start *start = context;
    *pose = scene_body_pose(start->scene, body);
    return start->scene->bodies[body].birth == start->birth;
}

static Bin take_fullest(Bin *bins, size_t count)
{
    Bin *fullest = bins;
    for (Bin *bin = bins; bin < bins + count; bin++)
        fullest = bin->count > fullest->count ? bin : fullest;
    const Bin taken = *fullest;
    fullest->count = 0;
    return taken;
}

bool overlap_check_start(const ShoalScene *scene, ShoalError *error)
{
    const size_t count = scene->body_count | 1;
    Bin *bins = allocate(count, sizeof *bins, error);
    bool ok = bins != NULL;
    if (ok)
        fill_bins(scene, bins, count);
    for (size_t tried = 0; ok && tried < FEWEST_PLACES + MOST_LOOKS / count; tried++) {
        const Bin bin = take_fullest(bins, count);
        /* A crowd can straddle cells and sizes, but not so many that all its bins are this low. */
        if (bin.count <= OVERLAP_MAX_BODIES / 4)
            break;
        ok = overlap_check_body(scene, bin.body, locate_at_start,
                                &(Start){scene, scene->bodies[bin.body].birth}, error);
    }
    free(bins);
    return ok;
}
