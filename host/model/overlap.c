#include "model/overlap.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "geometry/convex_part.h"

enum {
    NAMES_SHOWN = 3,
    /* Each place that is tried takes a look at every body. */
    FEWEST_PLACES = 8,
    MOST_LOOKS = 1 << 21
};

static bool is_solid(const SceneBody *body)
{
    return !body->is_ghost && !body->is_spare && !collider_is_terrain(&body->collider);
}

/* The ball round a collider, in its own frame. */
typedef struct Ball {
    const Collider *collider;
    Vector centre;
    double radius;
    double half_edges[3]; /* Of the box with the same centre. */
} Ball;

/* Neighbours in a scene mostly have the same collider, so the last one's ball often does. */
static void fit_ball(Ball *ball, const Collider *collider)
{
    if (ball->collider && collider_equals(ball->collider, collider))
        return;
    ball->collider = collider;
    collider_bounds(collider, ball->centre.at, ball->half_edges);
    ball->radius = collider_radius_about(collider, ball->centre.at);
}

static bool balls_meet(Vector a, Vector b, double reach)
{
    const Vector apart = vector_sub(a, b);
    return vector_dot(apart, apart) < reach * reach;
}

typedef struct Piece {
    ConvexPart part;
    double radius; /* About the part's origin. */
} Piece;

static Piece piece_of(const Collider *collider, Pose pose, size_t index)
{
    const ConvexPart part = convex_part_of(collider, pose, index);
    return (Piece){part, collider_radius_about(&part.collider, (double[3]){0})};
}

/* The body that others are tested against, in its own frame. */
typedef struct Host {
    Ball ball;
    size_t count;
    Piece pieces[COMPOUND_MAX_PARTS];
} Host;

static bool is_near_box(const Host *host, const Piece *piece)
{
    for (int axis = 0; axis < 3; axis++)
        if (fabs(piece->part.pose.at.at[axis] - host->ball.centre.at[axis]) >
            host->ball.half_edges[axis] + piece->radius)
            return false;
    return true;
}

/* Pairs of parts that overlap. It stops once it has `enough`. */
static size_t count_overlaps(const Host *host, const Collider *guest, Pose in_host, size_t enough)
{
    size_t count = 0;
    for (size_t i = 0; i < collider_part_count(guest) && count < enough; i++) {
        const Piece piece = piece_of(guest, in_host, i);
        if (!is_near_box(host, &piece))
            continue;
        for (const Piece *own = host->pieces; own < host->pieces + host->count; own++)
            count +=
                balls_meet(own->part.pose.at, piece.part.pose.at, own->radius + piece.radius) &&
                convex_parts_overlap(&own->part, &piece.part);
    }
    return count;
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

/* A body that moves, with all that overlap it. */
typedef struct Crowd {
    size_t count, movers;
    size_t contacts; /* Of that body. */
    size_t other;    /* One of the other movers. */
    Vector centre;
    const char *names[NAMES_SHOWN + 1]; /* The first few, and the last. */
} Crowd;

/* A body's contacts are coloured one a round, and each round visits all that still wait. */
static bool is_too_slow(size_t movers, size_t contacts)
{
    return movers > OVERLAP_FEW_BODIES &&
           (double)movers * pow((double)contacts, 2) > pow(OVERLAP_MAX_BODIES, 3);
}

static void enlist(Crowd *crowd, const ShoalScene *scene, size_t body, size_t contacts)
{
    const bool moves = !scene->bodies[body].is_static;
    if (moves && contacts > 0 && doubles(crowd->movers))
        crowd->other = body;
    crowd->names[crowd->count < NAMES_SHOWN ? crowd->count : NAMES_SHOWN] =
        scene->bodies[body].name;
    crowd->count++;
    crowd->movers += moves;
    crowd->contacts += contacts;
}

static Crowd crowd_round(const ShoalScene *scene, size_t body, BodyLocator *locate,
                         const void *context)
{
    const Collider *collider = &scene->bodies[body].collider;
    Crowd crowd = {.other = body};
    Pose pose, of_guest;
    Ball guest = {0};
    if (!overlap_can_crowd(&scene->bodies[body]) || !locate(context, body, &pose))
        return crowd;
    Host host = {.count = collider_part_count(collider)};
    for (size_t i = 0; i < host.count; i++)
        host.pieces[i] = piece_of(collider, POSE_IDENTITY, i);
    fit_ball(&host.ball, collider);
    crowd.centre = pose_apply(pose, host.ball.centre);
    const size_t kin = next_stranger(&scene->population, body);
    for (size_t i = 0; i < scene->body_count; i++) {
        if (!is_solid(&scene->bodies[i]) || !locate(context, i, &of_guest))
            continue;
        fit_ball(&guest, &scene->bodies[i].collider);
        if (!balls_meet(crowd.centre, pose_apply(of_guest, guest.centre),
                        host.ball.radius + guest.radius))
            continue;
        const size_t enough = is_too_slow(crowd.movers, crowd.contacts) ? 1 : SIZE_MAX;
        const size_t contacts =
            next_stranger(&scene->population, i) == kin
                ? 0
                : count_overlaps(&host, guest.collider, pose_within(pose, of_guest), enough);
        if (contacts > 0 || i == body)
            enlist(&crowd, scene, i, contacts);
    }
    return crowd;
}

bool overlap_can_crowd(const SceneBody *body)
{
    return !body->is_static && !body->is_ghost && !body->is_spare;
}

bool overlap_check_body(const ShoalScene *scene, size_t body, BodyLocator *locate,
                        const void *context, ShoalError *error)
{
    const Crowd crowd = crowd_round(scene, body, locate, context);
    if (!is_too_slow(crowd.movers, crowd.contacts))
        return true;
    /* A large body may cover any number of small ones that lie apart. */
    const Crowd next = crowd_round(scene, crowd.other, locate, context);
    return !is_too_slow(next.movers, next.contacts) ||
           BAD_INPUT(error,
                     "%zu bodies start inside each other at (%.4g, %.4g, %.4g): \"%.60s\", "
                     "\"%.60s\", \"%.60s\" ... \"%.60s\"; at most %d may, or fewer with many "
                     "parts, so give each a position of its own, or widen their spacing",
                     crowd.count, crowd.centre.at[0], crowd.centre.at[1], crowd.centre.at[2],
                     crowd.names[0], crowd.names[1], crowd.names[2], crowd.names[3],
                     OVERLAP_MAX_BODIES);
}

/* Bodies of about one size that start at one time in one cell of that size share a bin. */
typedef struct Bin {
    uint32_t parts, movers;
    uint32_t body; /* One of those that move. */
} Bin;

/* Lone compounds would hide a crowd of plain bodies. */
static uint32_t weight_of(Bin bin)
{
    return bin.movers > 1 ? bin.parts : 0;
}

static void fill_bins(const ShoalScene *scene, Bin *bins, size_t bin_count)
{
    Ball ball = {0};
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        if (!is_solid(body) || body->is_waiting)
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
        if (!body->is_static && doubles(bin->movers++))
            bin->body = i;
        bin->parts += (uint32_t)collider_part_count(&body->collider);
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
        fullest = weight_of(*bin) > weight_of(*fullest) ? bin : fullest;
    const Bin taken = *fullest;
    fullest->movers = 0;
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
        if (weight_of(bin) <= OVERLAP_FEWEST_PARTS)
            break;
        ok = overlap_check_body(scene, bin.body, locate_at_start,
                                &(Start){scene, scene->bodies[bin.body].birth}, error);
    }
    free(bins);
    return ok;
}
