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
    const uint offset = number_of(s, world, slot) - parts->first_body;
    if (offset >= part_count(s, world) * parts->body_count)
        return NO_PART;
    return parts->body_count == 1       ? offset
           : offset % parts->body_count ? NO_PART
                                        : offset / parts->body_count;
}

/* Given the slot of its first. */
INLINE uint body_of_part(const State *s, uint slot, uint i)
{
    return slot_of(s, id_of(s, slot) + i);
}

INLINE bool suits_cell(const State *s, uint world, uint part, uint cell)
{
    const uint wanted = has_array(s, cell_species) ? s->cell_species[cell] : 0;
    __global const uint *ends = parts_of(s, world)->species_end;
    return part != NO_PART &&
           (!wanted || (part < ends[wanted - 1] && (wanted == 1 || part >= ends[wanted - 2])));
}

INLINE uint first_port_of_part(const State *s, uint world, uint slot)
{
    __global const PartSettings *parts = parts_of(s, world);
    return world * s->layout.connector_slots + parts->first_connector +
           part_at(s, world, slot) * parts->connector_count;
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

/* A module fits a cell only in the posture of its file, and with nothing docked to it. */
INLINE bool is_fit_to_lock(const State *s, uint world, uint slot)
{
    __global const TankSettings *tank = s->tank_settings + world;
    __global const PartSettings *parts = &tank->parts;
    const float4 back = undone(s->orientation[slot]);
    bool is_fit = true;
    for (uint i = 1; i < parts->body_count; i++) {
        const uint body = body_of_part(s, slot, i);
        const float3 at = rotated(back, s->position[body].xyz - s->position[slot].xyz);
        const float4 turn =
            after(undone(s->postures[i].orientation), after(back, s->orientation[body]));
        is_fit &= length_of(at - s->postures[i].position.xyz) < tank->near_field.y * tank->cell.w &&
                  fabs(turn.w) > tank->near_field.z;
    }
    for (uint k = 0; k < parts->connector_count; k++)
        is_fit &= !s->ports[first_port_of_part(s, world, slot) + k].partner;
    return is_fit;
}
