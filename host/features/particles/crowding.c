/* Liquid and grains make way for the particles that were seeded before them. */
#include <stdlib.h>

#include "base/error.h"
#include "engine/readout.h"
#include "features/particles/seeding.h"

/* A seed, filed under the cube of one spacing that holds it. */
typedef struct Tenant {
    double cell[3];
    uint32_t seed;
} Tenant;

static Tenant tenant_of(const Seeding *seeding, uint32_t seed)
{
    const Vector point = unpacked_vector(seed_at(seeding, seed)->position);
    Tenant tenant = {.seed = seed};
    for (int axis = 0; axis < 3; axis++)
        tenant.cell[axis] = floor(point.at[axis] / seeding->scene->particles.spacing);
    return tenant;
}

static int compare_cells(const void *left, const void *right)
{
    const Tenant *a = left, *b = right;
    for (int axis = 0; axis < 3; axis++)
        if (a->cell[axis] != b->cell[axis])
            return a->cell[axis] < b->cell[axis] ? -1 : 1;
    return 0;
}

static size_t first_from(const Tenant *tenants, size_t count, const Tenant *place)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (compare_cells(&tenants[middle], place) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool overlap(const Seed *a, const Seed *b)
{
    return vector_length(vector_sub(unpacked_vector(a->position), unpacked_vector(b->position))) <
           SEED_CLEARANCE * (a->radius + b->radius);
}

static bool is_crowded(const Seeding *seeding, const Tenant *tenants, size_t count, uint32_t seed)
{
    const Tenant own = tenant_of(seeding, seed);
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++) {
            const Tenant bottom = {.cell = {own.cell[0] + x, own.cell[1] + y, own.cell[2] - 1}},
                         top = {.cell = {own.cell[0] + x, own.cell[1] + y, own.cell[2] + 1}};
            for (size_t i = first_from(tenants, count, &bottom);
                 i < count && compare_cells(&tenants[i], &top) <= 0; i++)
                if (overlap(seed_at(seeding, seed), seed_at(seeding, tenants[i].seed)))
                    return true;
        }
    return false;
}

bool seeding_drop_crowded(Seeding *seeding, uint32_t first, ShoalError *error)
{
    Tenant *tenants = allocate(first, sizeof *tenants, error);
    if (!tenants)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < first; i++)
        if (seed_at(seeding, i)->first_step == 0)
            tenants[count++] = tenant_of(seeding, i);
    qsort(tenants, count, sizeof *tenants, compare_cells);
    uint32_t kept = first;
    for (uint32_t i = first; i < seed_count(seeding); i++)
        if (!is_crowded(seeding, tenants, count, i))
            *seed_at(seeding, kept++) = *seed_at(seeding, i);
    seeding->seeds.count = kept;
    free(tenants);
    return true;
}
