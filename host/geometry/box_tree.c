#include "geometry/box_tree.h"

#include <math.h>

enum {
    LEAF_TRIANGLES = 4
};

/* Every leaf but the last is full. */
size_t box_tree_size(size_t triangle_count)
{
    return 2 * ((triangle_count + LEAF_TRIANGLES - 1) / LEAF_TRIANGLES) - 1;
}

static float along(Float4 point, int axis)
{
    return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

static float place_of(const TerrainTriangle *triangle, int axis)
{
    const Float4 *corner = triangle->corner;
    return along(corner[0], axis) + along(corner[1], axis) + along(corner[2], axis);
}

static void widen(TerrainNode *box, int axis, float place)
{
    box->low[axis] = place < box->low[axis] ? place : box->low[axis];
    box->high[axis] = place > box->high[axis] ? place : box->high[axis];
}

static const TerrainNode empty = {.low = {INFINITY, INFINITY, INFINITY},
                                  .high = {-INFINITY, -INFINITY, -INFINITY}};

static int widest_axis(const TerrainTriangle *triangles, size_t count)
{
    TerrainNode box = empty;
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            widen(&box, axis, place_of(&triangles[i], axis));
    int widest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (box.high[axis] - box.low[axis] > box.high[widest] - box.low[widest])
            widest = axis;
    return widest;
}

/* Hoare's selection: puts the `first_count` that are least along the axis first. */
static void split(TerrainTriangle *triangles, ptrdiff_t count, ptrdiff_t first_count, int axis)
{
    uint64_t dice = 1;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        dice = dice * UINT64_C(6364136223846793005) + 1;
        const float pivot =
            place_of(&triangles[low + (ptrdiff_t)(dice >> 33) % (high - low + 1)], axis);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (place_of(&triangles[left], axis) < pivot)
                left++;
            while (place_of(&triangles[right], axis) > pivot)
                right--;
            if (left <= right) {
                const TerrainTriangle kept = triangles[left];
                triangles[left++] = triangles[right];
                triangles[right--] = kept;
            }
        }
        low = right < first_count ? left : low;
        high = first_count < left ? right : high;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): each call halves the triangles. */
static void build(TerrainTriangle *all, size_t first, size_t count, TerrainNode *nodes,
                  size_t index)
{
    TerrainNode *node = &nodes[index];
    *node = empty;
    if (count <= LEAF_TRIANGLES) {
        node->count = (uint32_t)count;
        node->link = (uint32_t)first;
        for (size_t i = 0; i < 3 * count; i++)
            for (int axis = 0; axis < 3; axis++)
                widen(node, axis, along(all[first + i / 3].corner[i % 3], axis));
        return;
    }
    const size_t half = (count + LEAF_TRIANGLES - 1) / LEAF_TRIANGLES / 2 * LEAF_TRIANGLES;
    const size_t children[2] = {index + 1, index + 1 + box_tree_size(half)};
    split(all + first, (ptrdiff_t)count, (ptrdiff_t)half, widest_axis(all + first, count));
    build(all, first, half, nodes, children[0]);
    build(all, first + half, count - half, nodes, children[1]);
    node->link = (uint32_t)(index + box_tree_size(count));
    for (int i = 0; i < 6; i++) {
        widen(node, i / 2, nodes[children[i % 2]].low[i / 2]);
        widen(node, i / 2, nodes[children[i % 2]].high[i / 2]);
    }
}

void box_tree_build(TerrainTriangle *triangles, size_t count, TerrainNode *nodes)
{
    build(triangles, 0, count, nodes, 0);
}
