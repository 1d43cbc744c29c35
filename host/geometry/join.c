/* All parts spread into the empty cells at the same pace. Where two meet that are still apart, the
 * ways back from there become a bridge, as in Kruskal's spanning tree. */
#include "geometry/join.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/topology.h"

struct Joiner {
    ShoalShape *shape;
    uint32_t *owners;  /* For each cell, the part that reached it first. */
    uint32_t *sources; /* For each empty cell, the one that it was reached from. */
    uint32_t *queue;
    size_t queued;
    uint32_t *leaders;  /* For each part, one that it is joined to, or 0. */
    uint32_t *admitted; /* The empty cells of this round. */
    size_t admitted_count;
    bool *is_admitted; /* For each cell. */
};

static uint32_t find_leader(const Joiner *joiner, uint32_t part)
{
    for (uint32_t next; (next = joiner->leaders[part]) != 0; part = next)
        if (joiner->leaders[next])
            joiner->leaders[part] = joiner->leaders[next];
    return part;
}

static void fill_way_back(const Joiner *joiner, size_t cell)
{
    for (; !joiner->shape->cells[cell]; cell = joiner->sources[cell]) {
        joiner->shape->cells[cell] = SHOAL_CELL_CUBE;
        joiner->shape->cubes++;
    }
}

static void step(Joiner *joiner, size_t from, size_t to)
{
    if (!joiner->is_admitted[to])
        return;
    if (!joiner->owners[to]) {
        joiner->owners[to] = joiner->owners[from];
        joiner->sources[to] = (uint32_t)from;
        joiner->queue[joiner->queued++] = (uint32_t)to;
        return;
    }
    const uint32_t own = find_leader(joiner, joiner->owners[from]),
                   other = find_leader(joiner, joiner->owners[to]);
    if (own == other)
        return;
    joiner->leaders[own] = other;
    joiner->shape->components--;
    fill_way_back(joiner, from);
    fill_way_back(joiner, to);
}

void joiner_admit(Joiner *joiner, size_t cell)
{
    if (joiner->is_admitted[cell])
        return;
    joiner->is_admitted[cell] = true;
    if (joiner->shape->cells[cell])
        joiner->queue[joiner->queued++] = (uint32_t)cell;
    else
        joiner->admitted[joiner->admitted_count++] = (uint32_t)cell;
}

static void end_round(Joiner *joiner)
{
    while (joiner->queued > 0)
        joiner->is_admitted[joiner->queue[--joiner->queued]] = false;
    while (joiner->admitted_count > 0) {
        const uint32_t cell = joiner->admitted[--joiner->admitted_count];
        joiner->is_admitted[cell] = false;
        if (!joiner->shape->cells[cell])
            joiner->owners[cell] = 0;
    }
}

void joiner_bridge(Joiner *joiner)
{
    const ShoalShape *shape = joiner->shape;
    for (size_t visited = 0; visited < joiner->queued && shape->components > 1; visited++) {
        const size_t cell = joiner->queue[visited];
        int at[3];
        shape_coordinates(shape->size, cell, at);
        for (size_t axis = 0, stride = 1; axis < 3; stride *= (size_t)shape->size[axis++]) {
            if (at[axis] > 0)
                step(joiner, cell, cell - stride);
            if (at[axis] + 1 < shape->size[axis])
                step(joiner, cell, cell + stride);
        }
    }
    end_round(joiner);
}

Joiner *joiner_create(ShoalShape *shape, ShoalError *error)
{
    const size_t volume = shape_volume(shape->size);
    Joiner *joiner = allocate(1, sizeof *joiner, error);
    if (joiner && (joiner->owners = shape_label_parts(shape, &shape->components, error)) &&
        (joiner->sources = allocate(volume, sizeof(uint32_t), error)) &&
        (joiner->queue = allocate(volume, sizeof(uint32_t), error)) &&
        (joiner->admitted = allocate(volume, sizeof(uint32_t), error)) &&
        (joiner->is_admitted = allocate(volume, sizeof(bool), error)) &&
        (joiner->leaders = allocate(shape->components + 1, sizeof(uint32_t), error))) {
        joiner->shape = shape;
        return joiner;
    }
    joiner_free(joiner);
    return NULL;
}

void joiner_free(Joiner *joiner)
{
    if (!joiner)
        return;
    free(joiner->owners);
    free(joiner->sources);
    free(joiner->queue);
    free(joiner->admitted);
    free(joiner->is_admitted);
    free(joiner->leaders);
    free(joiner);
}

bool shape_join(ShoalShape *shape, ShoalError *error)
{
    Joiner *joiner = joiner_create(shape, error);
    if (!joiner)
        return false;
    for (size_t cell = 0; cell < shape_volume(shape->size); cell++)
        joiner_admit(joiner, cell);
    joiner_bridge(joiner);
    shape->exposed_faces = shape_count_exposed_faces(shape);
    joiner_free(joiner);
    return true;
}
