/* The free parts among a world's bodies, and how they fit a cell. Parts count from 0. */
#include "collide/lattice.cl"
#include "core/rotation.cl"

#define NO_PART 0xffffffffu

INLINE __global const PartSettings *parts_of(const State *s, uint world)
{
    return &s->tank_settings[world].parts;
}

INLINE uint part_count(const State *s, uint world)
{
    return parts_of(s, world)->species_end[MOST_SPECIES - 1];
}

/* The part whose first body is in that slot, or NO_PART. */
INLINE uint part_at(const State *s, uint world, uint slot)
{
    __global const PartSettings *parts = parts_of(s, world);
    const uint offset = slot - first_body(s, world) - parts->first_body;
    if (offset >= part_count(s, world) * parts->body_count)
        return NO_PART;
    return parts->body_count == 1       ? offset
           : offset % parts->body_count ? NO_PART
                                        : offset / parts->body_count;
}

INLINE bool suits_cell(const State *s, uint world, uint part, uint cell)
{
    const uint wanted = s->cell_species ? s->cell_species[cell] : 0;
    __global const uint *ends = parts_of(s, world)->species_end;
    return part != NO_PART &&
           (!wanted || (part < ends[wanted - 1] && (wanted == 1 || part >= ends[wanted - 2])));
}

/* From a part's first body to its middle. */
INLINE float3 arm_of_part(const State *s, uint world, uint slot)
{
    return rotated(s->orientation[slot], parts_of(s, world)->anchor.xyz);
}

/* The least turn that makes a part fit a cell. */
INLINE float4 turn_to_fit(const State *s, uint world, uint slot)
{
    __global const PartSettings *parts = parts_of(s, world);
    const float4 back = undone(after(s->orientation[slot], parts->turn));
    float4 least = 0.0f;
    for (uint i = 0; i < parts->fit_count; i++)
        for (uint k = 0; k < (parts->is_box ? 4u : 1u); k++) {
            const float4 flip =
                (float4)((float)(k == 1), (float)(k == 2), (float)(k == 3), (float)(k == 0));
            const float4 turn = after(after(parts->fits[i], flip), back);
            least = fabs(turn.w) >= least.w ? (turn.w < 0.0f ? -turn : turn) : least;
        }
    return least;
}
