/* Soft bodies. Each cubic cell within the shape gives its corners mass, and springs along its edges
 * and across its faces. With all springs alike, the lattice is as stiff in every direction. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "features/particles/seeding.h"
#include "geometry/region.h"

/* Young's modulus, per stiffness of a spring over the spacing. */
#define MODULUS_PER_SPRING 2.5

typedef struct Lattice {
    Seeding *seeding;
    const Matter *matter;
    const Region *region;
    Cells cells;
    size_t size[3];  /* In corners. */
    uint32_t *knots; /* At each corner, plus one. */
} Lattice;

/* Corner k of a cell is a step along each axis whose bit it has. */
static Vector corner_of(const Lattice *lattice, const size_t cell[3], unsigned k, double inward)
{
    const Vector place = {{(double)(cell[0] + (k & 1)) + inward,
                           (double)(cell[1] + (k >> 1 & 1)) + inward,
                           (double)(cell[2] + (k >> 2)) + inward}};
    return vector_add_scaled(lattice->cells.corner, place,
                             lattice->seeding->scene->particles.spacing);
}

static bool is_filled(const Lattice *lattice, const size_t cell[3])
{
    return cell[0] < lattice->size[0] - 1 && cell[1] < lattice->size[1] - 1 &&
           cell[2] < lattice->size[2] - 1 &&
           region_contains(lattice->region, corner_of(lattice, cell, 0, 0.5));
}

static uint32_t knot_of(const Lattice *lattice, const size_t cell[3], unsigned k)
{
    uint32_t *knot =
        &lattice->knots[((cell[2] + (k >> 2)) * lattice->size[1] + cell[1] + (k >> 1 & 1)) *
                            lattice->size[0] +
                        cell[0] + (k & 1)];
    Seeding *seeding = lattice->seeding;
    if (!*knot) {
        const Pose pose = pose_of(lattice->matter->position, lattice->matter->orientation);
        seeding_add(seeding, pose_apply(pose, corner_of(lattice, cell, k, 0)), 0,
                    seeding->scene->particles.spacing / 2, 0);
        *knot = seed_count(seeding);
    }
    return *knot - 1;
}

static void add_bare_faces(const Lattice *lattice, const size_t cell[3], const uint32_t knots[8])
{
    for (unsigned face = 0; face < 6; face++) {
        const unsigned axis = face / 2, is_far = face % 2, base = is_far << axis;
        const unsigned u = 1u << (axis + 2 - is_far) % 3, v = 1u << (axis + 1 + is_far) % 3;
        size_t beside[3] = {cell[0], cell[1], cell[2]};
        beside[axis] += 2 * (size_t)is_far - 1;
        if (is_filled(lattice, beside))
            continue;
        seeding_add_quad(lattice->seeding, (uint32_t[]){knots[base], knots[base + u],
                                                        knots[base + u + v], knots[base + v]});
        seeding_add_pane(lattice->seeding,
                         (uint32_t[]){knots[base], knots[base + (is_far ? u : v)],
                                      knots[base + (is_far ? v : u)], knots[base + u + v]},
                         axis);
    }
}

static bool add_cell(const Lattice *lattice, const size_t cell[3], ShoalError *error)
{
    Seeding *seeding = lattice->seeding;
    const double spacing = seeding->scene->particles.spacing,
                 spring = lattice->matter->stiffness * spacing / MODULUS_PER_SPRING;
    uint32_t knots[8];
    for (unsigned k = 0; k < 8; k++)
        knots[k] = knot_of(lattice, cell, k);
    if (!array_check(&seeding->seeds.any, error) || !array_check(&seeding->knots.any, error))
        return false;
    for (unsigned a = 0; a < 8; a++) {
        seed_at(seeding, knots[a])->mass += (float)(lattice->matter->density * pow(spacing, 3) / 8);
        for (unsigned b = a + 1; b < 8; b++) {
            /* Four cells share an edge, and two a face. */
            const unsigned steps = ((a ^ b) & 1) + ((a ^ b) >> 1 & 1) + ((a ^ b) >> 2);
            if (steps < 3)
                seeding_link(seeding, knots[a], knots[b], spacing * sqrt(steps), spring * steps / 4,
                             0);
        }
    }
    add_bare_faces(lattice, cell, knots);
    Cell record = {.mass = (float)(lattice->matter->density * pow(spacing, 3))};
    memcpy(record.knots, knots, sizeof knots);
    ARRAY_ADD(&seeding->cells, record);
    return array_check(&seeding->cells.any, error);
}

bool seed_soft(Seeding *seeding, const Matter *matter, ShoalError *error)
{
    const double spacing = seeding->scene->particles.spacing;
    Region region;
    Lattice lattice = {seeding, matter, &region, cells_over(&matter->shape, spacing), {0}, NULL};
    const double *counts = lattice.cells.counts,
                 corners = (counts[0] + 1) * (counts[1] + 1) * (counts[2] + 1);
    if (!seeding_check_room(seeding, corners, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        lattice.size[axis] = (size_t)counts[axis] + 1;
    bool ok = region_open(&region, &matter->shape, spacing / 2, error) &&
              (lattice.knots = allocate((size_t)corners, sizeof *lattice.knots, error));
    for (size_t i = 0; ok && i < (size_t)corners; i++) {
        const size_t cell[3] = {i % lattice.size[0], i / lattice.size[0] % lattice.size[1],
                                i / lattice.size[0] / lattice.size[1]};
        ok = !is_filled(&lattice, cell) || add_cell(&lattice, cell, error);
    }
    free(lattice.knots);
    region_free(&region);
    return ok;
}
