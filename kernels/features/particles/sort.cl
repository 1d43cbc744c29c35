/* Sorts the particles into a hashed grid, by counting. They are taken where they will be half way
 * to the next sorting. Within a cell they go by number, so every sum has one order. */
#include "collide/levels.cl"
#include "features/particles/sheets.cl"

#define IS_SOLID_BIT 0x80000000u

/* The four parts of `sorting`. */
enum Sorting {
    SORTING_KEY, /* UNSORTED for one that is absent, or is known to have no neighbour. */
    SORTING_RANK,
    SORTING_FILLED, /* By place, in any order within a cell. */
    SORTING_ORDERED /* By place, with IS_SOLID_BIT. */
};

INLINE __global uint *sorting(const Swarm *w, enum Sorting part)
{
    return w->sorting + (size_t)part * w->plan.count;
}

/* The parts of `sorted`, each by place. The last four are only there with linked particles. */
enum Sorted {
    SORTED_PLACE,     /* All x, all y, all z. */
    SORTED_REST = 3,  /* Likewise. */
    SORTED_FABRIC = 6 /* The substance of a linked particle, or -1. */
};

INLINE __global float *sorted(const Swarm *w, uint part)
{
    return w->sorted + (size_t)part * w->plan.count;
}

INLINE void set_sorted(const Swarm *w, enum Sorted part, uint place, float3 value)
{
    sorted(w, part)[place] = value.x;
    sorted(w, part + 1)[place] = value.y;
    sorted(w, part + 2)[place] = value.z;
}

INLINE float3 sorted_place(const Swarm *w, uint particle)
{
    return w->now[particle].position.xyz +
           w->now[particle].velocity.xyz * (0.5f * w->plan.listing_time);
}

INLINE Level grid_of(const Swarm *w)
{
    return plain_level(0.996f / (longest_reach(w) * w->plan.spacing), 0, w->plan.key_mask,
                       w->plan.pitch_y, w->plan.pitch_z);
}

INLINE void count_particle(const Swarm *w, uint particle)
{
    if (!is_present(w, particle)) {
        sorting(w, SORTING_KEY)[particle] = UNSORTED;
        return;
    }
    const Level grid = grid_of(w);
    const uint key = cell_key(grid, sorted_place(w, particle)) & grid.mask;
    sorting(w, SORTING_KEY)[particle] = key;
    sorting(w, SORTING_RANK)[particle] = shared_add(w->starts + key, 1);
}

INLINE bool is_sorted(const Swarm *w, uint particle)
{
    return sorting(w, SORTING_KEY)[particle] != UNSORTED;
}

INLINE uint sorted_lanes(const Swarm *w, uint first)
{
    return lane_bits(as_unsigned(INT_AT(sorting(w, SORTING_KEY), first)) != UNSORTED);
}

INLINE void fill_cell(const Swarm *w, uint particle)
{
    if (is_sorted(w, particle))
        sorting(w, SORTING_FILLED)[w->starts[sorting(w, SORTING_KEY)[particle]] +
                                   sorting(w, SORTING_RANK)[particle]] = particle;
}

INLINE void order_particle(const Swarm *w, uint particle)
{
    if (!is_sorted(w, particle))
        return;
    const uint key = sorting(w, SORTING_KEY)[particle], first = w->starts[key],
               end = w->starts[key + 1];
    uint place = first;
    _Pragma("clang loop vectorize(disable) unroll(disable)") for (uint i = first; i < end; i++)
        place += sorting(w, SORTING_FILLED)[i] < particle;
    sorting(w, SORTING_ORDERED)[place] = particle | (is_liquid(w, particle) ? 0 : IS_SOLID_BIT);
    set_sorted(w, SORTED_PLACE, place, sorted_place(w, particle));
    if (!w->plan.knot_count)
        return;
    const bool is_linked = particle < w->plan.knot_count;
    set_sorted(w, SORTED_REST, place, is_linked ? w->rest_places[particle].xyz : (float3)(0.0f));
    sorted(w, SORTED_FABRIC)[place] = is_linked ? w->now[particle].position.w : -1.0f;
}
