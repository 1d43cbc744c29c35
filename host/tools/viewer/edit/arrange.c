/* Moving things as a whole. */
#include <stdlib.h>

#include "base/error.h"
#include "tools/viewer/edit/clearance.h"
#include "tools/viewer/edit/commands.h"
#include "tools/viewer/edit/draft.h"

typedef struct Mover {
    Draft draft;
    Pose motion;
} Mover;

static void move_point(Mover *mover, cJSON *object, const char *key, Vector point)
{
    draft_put_vector(&mover->draft, object, key, pose_apply(mover->motion, point));
}

static void move_listed_point(Mover *mover, cJSON *object, const char *key)
{
    if (tree_member(object, key))
        move_point(mover, object, key, tree_vector(tree_member(object, key), (Vector){{0}}));
}

static void move_axis(Mover *mover, cJSON *object, const char *key, Pose pose, int axis)
{
    draft_put_vector(&mover->draft, object, key,
                     pose_axis(pose_product(mover->motion, pose), axis));
}

static void move_pose(Mover *mover, cJSON *object)
{
    draft_put_pose(&mover->draft, object, pose_product(mover->motion, tree_pose(object)));
}

/* A zone keeps to the world's axes. */
static void move_zone(Mover *mover, cJSON *object)
{
    if (!tree_member(object, "min"))
        return;
    const Vector low = tree_vector(tree_member(object, "min"), (Vector){{0}});
    const Vector high = tree_vector(tree_member(object, "max"), low);
    const Vector middle = vector_scale(vector_add(low, high), 0.5);
    const Vector shift = vector_sub(pose_apply(mover->motion, middle), middle);
    draft_put_vector(&mover->draft, object, "min", vector_add(low, shift));
    draft_put_vector(&mover->draft, object, "max", vector_add(high, shift));
}

static void move_particles(Mover *mover, cJSON *item, const Matter *matter)
{
    if (matter->kind == MATTER_ROPE) {
        move_point(mover, item, "position", vector_of(matter->position));
        move_point(mover, item, "to", vector_of(matter->to));
    } else {
        move_pose(mover, item);
    }
    for (cJSON *pin = cJSON_GetArrayItem(tree_member(item, "pins"), 0); pin; pin = pin->next) {
        move_listed_point(mover, pin, "at");
        move_zone(mover, pin);
    }
}

static void move_fitting(Mover *mover, cJSON *item, const char *direction_key, Pose pose)
{
    move_point(mover, item, "position", pose.at);
    move_axis(mover, item, direction_key, pose, 2);
    move_axis(mover, item, "up", pose, 0);
}

static bool moves_body(const Draft *draft, uint32_t body)
{
    return body != WORLD_BODY && lump_is_marked(draft->base, draft->is_selected, body);
}

static bool is_carried(const Draft *draft, const Thing *thing)
{
    const Mechanism *own = &draft->base->scene->mechanism;
    const uint32_t index = thing->address.index;
    switch (thing->address.kind) {
    case THING_JOINT:
        return moves_body(draft, own->joints[index].b == WORLD_BODY ? own->joints[index].a
                                                                    : own->joints[index].b);
    case THING_CONNECTOR:
        return moves_body(draft, own->connectors[index].mounting.body);
    case THING_SENSOR:
        return tree_member(thing->json, "body") &&
               moves_body(draft, own->sensors[index].mounting.body);
    default:
        return false;
    }
}

static void move_thing(Mover *mover, const Thing *thing)
{
    const Revision *base = mover->draft.base;
    const ThingKind kind = thing->address.kind;
    cJSON *item = draft_item(&mover->draft, thing);
    if (kind == THING_BODY || (kind == THING_MODULE && thing->address.member == 0))
        move_pose(mover, item);
    else if (kind == THING_GENERATOR && tree_member(item, "fill"))
        move_zone(mover, tree_member(item, "fill"));
    else if (kind == THING_GENERATOR)
        move_pose(mover, tree_member(item, "body"));
    else if (kind == THING_PARTICLES)
        move_particles(mover, item, &base->scene->particles.groups[thing->address.index]);
    else if (kind == THING_DRAIN)
        move_zone(mover, item);
    else if (kind == THING_CONNECTOR || (kind == THING_SENSOR && tree_member(item, "body")))
        move_fitting(mover, item, kind == THING_SENSOR ? "direction" : "normal",
                     thing_pose(base, thing));
    if (kind != THING_JOINT)
        return;
    move_point(mover, item, "anchor", thing_pose(base, thing).at);
    move_axis(mover, item, "axis", thing_pose(base, thing), 2);
}

bool edit_move(Document *document, Pose motion, ShoalError *error)
{
    Mover mover = {.motion = motion};
    Draft *draft = &mover.draft;
    if (!draft_open(draft, document, error))
        return false;
    revision_mark_robots(draft->base, draft->is_selected);
    for (size_t i = 0; i < draft->base->thing_count; i++)
        if (draft->is_selected[i] || is_carried(draft, &draft->base->things[i]))
            move_thing(&mover, &draft->base->things[i]);
    return draft_commit(draft, document, error);
}

bool edit_rest(Document *document, ShoalError *error)
{
    bool *marks = revision_mark(document->now, &document->selection, error);
    if (!marks)
        return false;
    revision_mark_robots(document->now, marks);
    const double clearance = clearance_below(document->now, marks);
    free(marks);
    return !isfinite(clearance) ||
           edit_move(document, (Pose){{{0, 0, -clearance}}, {.w = 1}}, error);
}
