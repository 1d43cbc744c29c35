#include "engine/draft_colliders.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/hash.h"
#include "engine/draft_body.h"
#include "engine/draft_parts.h"
#include "model/materials.h"
#include "model/summed.h"

struct SharedForm {
    Form form;
    uint32_t first_body;
    Pose recentring;
};

static bool have_one_form(const SceneBody *a, const SceneBody *b)
{
    return a->inertia == b->inertia && collider_equals(&a->collider, &b->collider) &&
           body_material_count(a) == body_material_count(b) &&
           (!a->part_materials ||
            materials_equal(a->part_materials, b->part_materials, body_material_count(a)));
}

static uint64_t hash_form(const SceneBody *body)
{
    const Collider *collider = &body->collider;
    const uintptr_t inertia = (uintptr_t)body->inertia, geometry = (uintptr_t)collider->hull;
    const uint64_t hash = hash_bytes(HASH_START, &inertia, sizeof inertia);
    return collider_is_primitive(collider) ? hash_bytes(hash, collider->size, sizeof collider->size)
                                           : hash_bytes(hash, &geometry, sizeof geometry);
}

/* Numbers the forms from 1, in the order of first use. `firsts` is a zeroed hash table of bodies,
 * counted from 1, that never fills. */
static void number_forms(Colliders *colliders, const ShoalScene *scene, uint32_t *firsts,
                         size_t room)
{
    uint32_t *numbers = colliders->form_numbers;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        if (is_plain(body))
            continue;
        size_t slot = hash_form(body) % room;
        while (firsts[slot] && !have_one_form(&scene->bodies[firsts[slot] - 1], body))
            slot = (slot + 1) % room;
        if (!firsts[slot]) {
            firsts[slot] = i + 1;
            numbers[i] = (uint32_t)++colliders->form_count;
        }
        numbers[i] = numbers[firsts[slot] - 1];
    }
}

static Pose recentring_of(const SceneBody *body, const Form *form)
{
    if (!collider_overlaps_itself(&body->collider))
        return POSE_IDENTITY;
    const SceneBody summed = body_as_summed(body);
    const PrincipalFrame from = form_of(&summed).frame;
    return pose_within((Pose){from.centre, from.turn},
                       (Pose){form->frame.centre, form->frame.turn});
}

static bool share_forms(Colliders *colliders, const ShoalScene *scene, size_t shaped_bodies,
                        PartRows *rows, ShoalError *error)
{
    const size_t room = 2 * shaped_bodies + 1;
    if (!(colliders->form_numbers = allocate(scene->body_count, sizeof(uint32_t), error)))
        return false;
    uint32_t *firsts = allocate(room, sizeof *firsts, error);
    if (!firsts)
        return false;
    number_forms(colliders, scene, firsts, room);
    free(firsts);
    if (!(colliders->forms = allocate(colliders->form_count, sizeof *colliders->forms, error)))
        return false;
    for (uint32_t i = 0, made = 0; i < scene->body_count; i++)
        if (colliders->form_numbers[i] > made) {
            SharedForm *shared = &colliders->forms[made++];
            *shared = (SharedForm){.form = form_of(&scene->bodies[i]), .first_body = i};
            shared->recentring = recentring_of(&scene->bodies[i], &shared->form);
            shared->form.first_part = (uint32_t)rows->parts + 1;
            count_parts(&scene->bodies[i], rows);
        }
    return true;
}

/* A box that is no cube meets a round wall as convex parts do. */
static bool is_brick(const Collider *collider)
{
    return collider->kind == COLLIDER_BOX &&
           (collider->size[0] != collider->size[1] || collider->size[1] != collider->size[2]);
}

bool colliders_create(Colliders *colliders, const ShoalScene *scene, BatchPlan *plan,
                      ShoalError *error)
{
    *colliders = (Colliders){.least_inner_radius = INFINITY};
    size_t shaped_bodies = 0;
    bool has_bricks = false, has_loose_parts = false;
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        shaped_bodies += !is_plain(body);
        has_loose_parts |= !body->is_static && !is_plain(body);
        has_bricks |= !body->is_static && is_brick(&body->collider);
        plan->layout.has_part_surfaces |= body->part_materials != NULL;
        colliders->has_unions |= body->as_summed != NULL;
        plan->has_births |= body->birth > 0;
        if (!body->is_static && !body->is_ghost)
            colliders->least_inner_radius =
                fmin(colliders->least_inner_radius, collider_inner_radius(&body->collider));
    }
    PartRows rows = {0};
    if (shaped_bodies > 0 && !share_forms(colliders, scene, shaped_bodies, &rows, error))
        return false;
    plan->has_convex = rows.parts > 0 || (scene->container.radius > 0 && has_bricks);
    plan->lengths[FIELD_parts] = rows.parts;
    plan->lengths[FIELD_part_faces] = rows.faces;
    plan->lengths[FIELD_part_points] = rows.points;
    plan->lengths[FIELD_parting_ways] = has_loose_parts;
    plan->lengths[FIELD_carried] = has_loose_parts && scene->body_count >= PILE_BODIES;
    return true;
}

void colliders_free(Colliders *colliders)
{
    free(colliders->forms);
    free(colliders->form_numbers);
}

/* NULL for a plain body, and for the world. */
static const Form *shared_form(const Colliders *colliders, size_t body)
{
    const uint32_t number =
        colliders->forms && body != WORLD_BODY ? colliders->form_numbers[body] : 0;
    return number ? &colliders->forms[number - 1].form : NULL;
}

void colliders_draft(const Colliders *colliders, const ShoalScene *scene, const Draft *draft)
{
    PartRows used = {0};
    for (size_t i = 0; i < colliders->form_count; i++) {
        const SharedForm *shared = &colliders->forms[i];
        draft_parts(draft, &scene->bodies[shared->first_body], &shared->form.frame, &used);
    }
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        const Form *shared = shared_form(colliders, i);
        const Form form = shared ? *shared : form_of(body);
        draft_body(draft, 0, i, body, &form);
        if (body->birth > 0)
            draft_birth(draft, i, (uint32_t)fmin(scene_steps_in(scene, body->birth), UINT32_MAX));
    }
}

Pose colliders_frame(const Colliders *colliders, size_t body)
{
    const Form *form = shared_form(colliders, body);
    return form ? (Pose){form->frame.centre, form->frame.turn} : POSE_IDENTITY;
}

Pose colliders_recentring(const Colliders *colliders, size_t body)
{
    return shared_form(colliders, body)
               ? colliders->forms[colliders->form_numbers[body] - 1].recentring
               : POSE_IDENTITY;
}

static void restore_frame(Pose frame, ShoalBodyState *state)
{
    const Rotation turn =
        rotation_product(rotation_of(state->orientation), rotation_inverse(frame.turn));
    rotation_store(turn, state->orientation);
    vector_store(vector_sub(vector_of(state->position), rotation_apply(turn, frame.at)),
                 state->position);
}

void colliders_restore_frames(const Colliders *colliders, size_t first, size_t count,
                              ShoalBodyState *states)
{
    for (size_t i = 0; colliders->forms && i < count; i++) {
        const Pose frame = colliders_frame(colliders, first + i);
        if (frame.turn.w != 1 || vector_length(frame.at) > 0)
            restore_frame(frame, &states[i]);
    }
}
