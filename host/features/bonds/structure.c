/* A cluster is laid on a lattice one bond at a time, each in the frame of the part that it starts
 * from. So neither the size of a part matters, nor a wobble that adds up along a limb. */
#include "features/bonds/structure.h"

#include <stdlib.h>

enum {
    CUBE_ROTATIONS = 24
};

/* From an axis for a bond, and from a quarter turn for a part. */
#define MOST_SKEW (M_PI / 6)

typedef struct Site {
    LatticeCell cell;
    Rotation turn;
    bool is_placed;
} Site;

typedef struct Matcher {
    const Clusters *all;
    Rotation turns[CUBE_ROTATIONS];
    Site *sites; /* By part. */
    uint32_t *queue;
    LatticeCell *cells;
} Matcher;

static void list_cube_rotations(Rotation turns[CUBE_ROTATIONS])
{
    for (int i = 0; i < CUBE_ROTATIONS; i++) {
        const int face = i / 4;
        const Rotation tilt = face < 4 ? rotation_about(vector_axis(0), face * M_PI_2)
                                       : rotation_about(vector_axis(1), (2 * face - 9) * M_PI_2);
        turns[i] = rotation_product(tilt, rotation_about(vector_axis(2), (i % 4) * M_PI_2));
    }
}

static int compare_cells(const void *first, const void *second)
{
    const int *a = ((const LatticeCell *)first)->at, *b = ((const LatticeCell *)second)->at;
    const int axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

void structure_sort_cells(LatticeCell *cells, size_t count)
{
    qsort(cells, count, sizeof *cells, compare_cells);
}

/* False if the bond is askew. */
static bool place_across(const Matcher *matcher, Join join)
{
    const Clusters *all = matcher->all;
    const Site *from = &matcher->sites[join.a];
    const Pose seen = pose_within(all->poses[all->parts.first_body[join.a]],
                                  all->poses[all->parts.first_body[join.b]]);
    const Vector way = rotation_apply(from->turn, seen.at);
    const Rotation turn = rotation_product(from->turn, seen.turn);
    Site site = {.cell = from->cell};
    for (int axis = 0; axis < 3; axis++)
        if (fabs(way.at[axis]) > cos(MOST_SKEW) * vector_length(way))
            site.cell.at[axis] += way.at[axis] > 0 ? 1 : -1;
    if (compare_cells(&site.cell, &from->cell) == 0)
        return false;
    for (int i = 0; !site.is_placed && i < CUBE_ROTATIONS; i++) {
        site.turn = matcher->turns[i];
        site.is_placed =
            rotation_angle(rotation_product(rotation_inverse(site.turn), turn)) < MOST_SKEW;
    }
    matcher->sites[join.b] = site;
    return site.is_placed;
}

/* Returns how many parts it could place, which it leaves in the queue. */
static size_t lay_out(const Matcher *matcher, uint32_t root)
{
    const Clusters *all = matcher->all;
    matcher->sites[root] = (Site){.turn = {.w = 1}, .is_placed = true};
    matcher->queue[0] = root;
    size_t tail = 1;
    for (size_t head = 0; head < tail; head++) {
        const uint32_t *span = all->first_join + matcher->queue[head];
        for (uint32_t i = span[0]; i < span[1]; i++) {
            const Join join = all->joins.items[i];
            if (!matcher->sites[join.b].is_placed && place_across(matcher, join))
                matcher->queue[tail++] = join.b;
        }
    }
    return tail;
}

static bool matches_when_turned(const Matcher *matcher, const Structure *wanted, Rotation turn)
{
    LatticeCell *cells = matcher->cells;
    for (size_t i = 0; i < wanted->size; i++) {
        const int *at = matcher->sites[matcher->queue[i]].cell.at;
        const Vector turned = rotation_apply(turn, (Vector){{at[0], at[1], at[2]}});
        for (int axis = 0; axis < 3; axis++)
            cells[i].at[axis] = (int)lround(turned.at[axis]);
    }
    structure_sort_cells(cells, wanted->size);
    for (size_t i = 0; i < 3 * wanted->size; i++)
        if (cells[i / 3].at[i % 3] - cells->at[i % 3] !=
            wanted->cells[i / 3].at[i % 3] - wanted->cells->at[i % 3])
            return false;
    return true;
}

static bool is_copy(const Matcher *matcher, const Structure *wanted, size_t cluster)
{
    const Clusters *all = matcher->all;
    if (cluster_size(all, cluster) != wanted->size)
        return false;
    if (!wanted->cells)
        return true;
    if (lay_out(matcher, all->members[all->first_member[cluster]]) < wanted->size)
        return false;
    for (int i = 0; i < CUBE_ROTATIONS; i++)
        if (matches_when_turned(matcher, wanted, matcher->turns[i]))
            return true;
    return false;
}

bool structure_count_copies(const Structure *wanted, const Clusters *all, size_t *copies,
                            ShoalError *error)
{
    Matcher matcher = {.all = all};
    list_cube_rotations(matcher.turns);
    const bool ok = (matcher.sites = allocate(all->parts.count, sizeof(Site), error)) &&
                    (matcher.queue = allocate(wanted->size, sizeof(uint32_t), error)) &&
                    (matcher.cells = allocate(wanted->size, sizeof(LatticeCell), error));
    *copies = 0;
    for (size_t i = 0; ok && i < all->count; i++)
        *copies += is_copy(&matcher, wanted, i);
    free(matcher.sites);
    free(matcher.queue);
    free(matcher.cells);
    return ok;
}
