#include "features/bonds/clusters.h"

#include <stdlib.h>

#include "engine/readout.h"
#include "features/bonds/bonds.h"

static bool find_present(Clusters *all, const Survey *survey, ShoalError *error)
{
    Storage *storage = &survey->batch->storage;
    const int32_t *roles = storage_fetch(storage, FIELD_role, error);
    if (!roles || !(all->is_present = allocate(all->parts.count, sizeof(bool), error)))
        return false;
    roles += (size_t)batch_world(survey->batch, survey->run) * storage->layout.body_slots;
    for (size_t part = 0; part < all->parts.count; part++)
        all->present += all->is_present[part] = roles[all->parts.first_body[part]] > ROLE_ABSENT;
    return true;
}

/* Only a gap or a structure needs their poses. */
static bool locate_parts(Clusters *all, const Survey *survey, ShoalError *error)
{
    const Bonds *bonds = bonds_of(survey->scene);
    if (!bonds->has_gap && !bonds->structure.size)
        return true;
    if (!(all->poses = allocate(survey->scene->body_count, sizeof(Pose), error)))
        return false;
    for (uint32_t body = 0; body < survey->scene->body_count; body++) {
        ShoalBodyState state;
        if (all->parts.of_body[body] == NO_PART)
            continue;
        if (!readout_body(&survey->batch->storage, batch_world(survey->batch, survey->run), body,
                          &state, error))
            return false;
        colliders_restore_frames(survey->colliders, body, 1, &state);
        all->poses[body] = pose_of(state.position, state.orientation);
    }
    return true;
}

/* The body that a connector is docked or bound to, or WORLD_BODY. */
static uint32_t held_body(Port port, const Population *population)
{
    if (port.partner & PARTNER_IS_SURFACE)
        return port.partner & ~PARTNER_IS_SURFACE;
    const uint32_t other = port.is_bound ? port.neighbour : port.partner;
    return other ? population_connector_body(population, other - 1) : WORLD_BODY;
}

static bool join_bonded(Clusters *all, const Survey *survey, ShoalError *error)
{
    Storage *storage = &survey->batch->storage;
    const size_t count = storage->layout.connector_slots;
    if (count == 0)
        return true;
    const Population *population = &survey->scene->population;
    const Port *ports = storage_fetch(storage, FIELD_ports, error);
    if (!ports)
        return false;
    ports += batch_world(survey->batch, survey->run) * count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t held = held_body(ports[i], population);
        if (held == WORLD_BODY)
            continue;
        const Join join = {all->parts.of_body[population_connector_body(population, i)],
                           all->parts.of_body[held]};
        if (join.b != NO_PART && join.a != join.b && all->is_present[join.a] &&
            all->is_present[join.b])
            ARRAY_ADD(&all->joins, join);
    }
    return true;
}

static int compare_joins(const void *first, const void *second)
{
    const Join *x = first, *y = second;
    return x->a != y->a ? (x->a > y->a) - (x->a < y->a) : (x->b > y->b) - (x->b < y->b);
}

static bool index_joins(Clusters *all, ShoalError *error)
{
    for (size_t i = 0, found = all->joins.count; i < found; i++) {
        const Join join = all->joins.items[i], back = {join.b, join.a};
        ARRAY_ADD(&all->joins, back);
    }
    if (!array_check(&all->joins.any, error) ||
        !(all->first_join = allocate(all->parts.count + 1, sizeof(uint32_t), error)))
        return false;
    Join *joins = all->joins.items;
    if (!joins)
        return true;
    size_t kept = 0;
    qsort(joins, all->joins.count, sizeof *joins, compare_joins);
    FOR_EACH_ITEM (Join, join, &all->joins)
        if (kept == 0 || compare_joins(join, &joins[kept - 1]) != 0) {
            all->first_join[join->a + 1]++;
            joins[kept++] = *join;
        }
    for (size_t part = 0; part < all->parts.count; part++)
        all->first_join[part + 1] += all->first_join[part];
    all->bonds = kept / 2;
    return true;
}

static bool gather_members(Clusters *all, ShoalError *error)
{
    const size_t count = all->parts.count;
    bool *is_met = NULL;
    if (!(all->members = allocate(count, sizeof(uint32_t), error)) ||
        !(all->first_member = allocate(count + 1, sizeof(uint32_t), error)) ||
        !(is_met = allocate(count, sizeof *is_met, error)))
        return false;
    for (uint32_t root = 0, head = 0, tail = 0; root < count; root++) {
        if (is_met[root] || !all->is_present[root])
            continue;
        is_met[all->members[tail++] = root] = true;
        for (; head < tail; head++) {
            const uint32_t *span = all->first_join + all->members[head];
            for (uint32_t i = span[0]; i < span[1]; i++) {
                const uint32_t next = all->joins.items[i].b;
                if (!is_met[next])
                    is_met[all->members[tail++] = next] = true;
            }
        }
        all->first_member[++all->count] = tail;
    }
    free(is_met);
    return true;
}

bool clusters_find(Clusters *all, const Survey *survey, ShoalError *error)
{
    const ShoalScene *scene = survey->scene;
    *all = (Clusters){0};
    return parts_list(&all->parts, scene, error) && find_present(all, survey, error) &&
           locate_parts(all, survey, error) && join_bonded(all, survey, error) &&
           (!bonds_of(scene)->has_gap ||
            parts_join_near(&all->parts, scene, all->poses, all->is_present, &all->joins, error)) &&
           index_joins(all, error) && gather_members(all, error);
}

void clusters_free(Clusters *all)
{
    parts_free(&all->parts);
    free(all->poses);
    free(all->is_present);
    array_free(&all->joins.any);
    free(all->first_join);
    free(all->members);
    free(all->first_member);
}
