/* The contacts of the last step, from the impulses that they left for the next. */
#include <stdlib.h>

#include "base/count_of.h"
#include "base/error.h"
#include "engine/readout.h"
#include "shoal/queries.h"
#include "simulation/sim.h"

typedef ARRAY_OF(ShoalContact) Contacts;

/* The axes that the cache has a contact's points and impulses in: see solve/prepare.cl. */
static Vector along_frame(Vector normal, double x, double y, double z)
{
    const double *n = normal.at, side = (float)n[2] < -0.37f ? -1 : 1, k = -1 / (side + n[2]);
    const double shear = n[0] * n[1] * k;
    const Vector first = {{1 + side * n[0] * n[0] * k, side * shear, -side * n[0]}},
                 second = {{shear, side + n[1] * n[1] * k, -n[1]}};
    return vector_add_scaled(vector_add_scaled(vector_scale(first, x), second, y), normal, z);
}

static int32_t other_of(uint32_t key)
{
    const uint32_t kind = key >> PAIR_KIND_SHIFT;
    return kind == PAIR_BOUNDARY || kind == PAIR_CONVEX_BOUNDARY ? SHOAL_BOUNDARY
           : kind == PAIR_CELL                                   ? SHOAL_STRUCTURE
                               : (int32_t)(key & ((1u << PAIR_KIND_SHIFT) - 1));
}

static void add_points(const Draft *now, ShoalContact contact, uint32_t slot, double per_impulse,
                       Contacts *list)
{
    const CachedContact *cached = &now->contact_cache[slot];
    const double y[MAX_POINTS] = {cached->y.x, cached->y.y, cached->y.z, cached->y.w};
    const bool has_frame = now->layout.bears_loads;
    const Vector normal =
        has_frame ? unpacked_vector(now->last_normals[slot]) : (Vector){{NAN, NAN, NAN}};
    Vector centre = unpacked_vector(now->position[contact.body]);
    if (now->layout.has_fine_positions)
        centre = vector_add(centre, unpacked_vector(now->position_low[contact.body]));
    contact.other = other_of(cached->key);
    vector_store(normal, contact.normal);
    for (size_t k = 0; k < MAX_POINTS; k++) {
        const Float4 point = cached->point[k];
        if (!(point.z > 0))
            continue;
        const Vector arm =
            along_frame(normal, point.w, y[k], has_frame ? now->last_depths[slot] : NAN);
        vector_store(vector_add(centre, arm), contact.position);
        vector_store(vector_scale(along_frame(normal, point.x, point.y, point.z), per_impulse),
                     contact.force);
        contact.normal_force = point.z * per_impulse;
        ARRAY_ADD(list, contact);
    }
}

static int compare_contacts(const void *left, const void *right)
{
    const ShoalContact *a = left, *b = right;
    const double one[] = {a->body,        a->other,       a->position[0],
                          a->position[1], a->position[2], a->normal_force},
                 other[] = {b->body,        b->other,       b->position[0],
                            b->position[1], b->position[2], b->normal_force};
    for (size_t i = 0; i < COUNT_OF(one); i++)
        if (one[i] < other[i] || one[i] > other[i])
            return one[i] > other[i] ? 1 : -1;
    return 0;
}

/* The chains are in no set order. */
static bool list_world(const ShoalSim *sim, uint32_t world, Contacts *list, ShoalError *error)
{
    static const Field fields[] = {FIELD_first_cached, FIELD_contact_cache, FIELD_last_normals,
                                   FIELD_last_depths,  FIELD_position,      FIELD_position_low};
    const Design *design = sim->worlds[world].design;
    Batch *batch = design->batch;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!storage_fetch(&batch->storage, fields[i], error))
            return false;
    const Draft now = storage_world_draft(&batch->storage, world_place(&sim->worlds[world]));
    const double per_impulse = batch->stepping.substeps / design->scene.timestep;
    for (uint32_t body = 0; body < batch->body_count; body++)
        for (uint32_t link = now.first_cached[body]; link; link = now.contact_cache[link - 1].next)
            if (now.contact_cache[link - 1].key >> PAIR_KIND_SHIFT != PAIR_JOINT)
                add_points(&now, (ShoalContact){world, .body = (int32_t)body}, link - 1,
                           per_impulse, list);
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_contacts);
    return array_check(&list->any, error);
}

bool shoal_sim_contacts(ShoalSim *sim, const uint32_t *worlds, size_t count, ShoalContact *contacts,
                        size_t room, size_t *total, ShoalError *error)
{
    Contacts list = {0};
    bool ok = sim_check_whole(sim, error) && sim_check_worlds(sim, worlds, count, error);
    *total = 0;
    for (size_t i = 0; ok && i < count; i++) {
        list.count = 0;
        ok = list_world(sim, chosen_world(worlds, i), &list, error);
        for (size_t k = 0; k < list.count; k++, ++*total)
            if (*total < room)
                contacts[*total] = list.items[k];
    }
    array_free(&list.any);
    return ok;
}
