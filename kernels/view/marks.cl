/* Forces, contact points and flow lines, from the functions and the impulses that move bodies. */
#include "core/elementary.cl"
#include "features/assembly/suction.cl"
#include "shared/view.h"

/* Marks over which a flow line fades in. */
#define FADING_MARKS 4.0f

STAGE Vec3 pull_of_sinks(const State *s, uint world, Vec3 position)
{
    return sink_flow(s, world, position);
}

/* One mark for each cube. */
VIEW_KERNEL view_sink_forces(VIEW_PARAMETERS, __global Mark *marks)
{
    const State state = STATE_OF_PARAMETERS, *s = &state;
    const uint blocks = (query.body_count + WIDTH - 1) / WIDTH;
    FOR_EACH_ITEM (block, 0, query.run_count * blocks) {
        const uint run = block / blocks, world = run_worlds[run], cube = block % blocks * WIDTH;
        const uint first = first_body(s, world) + cube;
        Quads flows;
        to_quads(&flows, vec4(pull_of_sinks(s, world, load_block(s->position, first).xyz), 0.0f));
        for (uint lane = 0; lane < WIDTH && cube + lane < query.body_count; lane++) {
            const uint body = first + lane,
                       index = run * query.body_count + number_of(s, world, body);
            const float3 at =
                places[world].xyz + s->position[body].xyz - query.lag * s->velocity[body].xyz;
            const float drag = has_array(s, immersions)
                                   ? s->immersions[body].drag.x
                                   : s->fluids[world].entrainment / query.response;
            if (index < query.count)
                marks[index] = (Mark){(float4)(at, s->role[body] == ROLE_DYNAMIC ? 1.0f : 0.0f),
                                      flows.lane[lane] * (drag / s->mobility[body].w)};
        }
    }
}

/* Each point that bore a load in the last step, with the force along its normal. */
VIEW_KERNEL view_contacts(VIEW_PARAMETERS, __global Mark *marks, __global uint *mark_count)
{
    const State state = STATE_OF_PARAMETERS, *s = &state;
    for (uint pack = 0; pack < query.pack_count; pack++)
        FOR_EACH_ITEM (item, 0, min(s->packs[pack].contact_count, pack_contact_slots(s))) {
            __global const Contact *contact = s->contacts + pack * pack_contact_slots(s) + item;
            const float3 centre = places[s->world_of[contact->a]].xyz +
                                  s->position[contact->a].xyz -
                                  query.lag * s->velocity[contact->a].xyz;
            for (uint k = 0; k < contact->point_count && PEEK(mark_count) < query.count; k++) {
                const float force =
                    s->contact_cache[contact->cached].point[k].z / substep_length(s);
                const uint index = force > 0.0f ? atomic_inc(mark_count) : query.count;
                if (index < query.count)
                    marks[index] = (Mark){(float4)(centre + contact->point[k].xyz, 1.0f),
                                          (float4)(force * contact->normal.xyz, 0.0f)};
            }
        }
}

/* The container's reach from the centre of its floor. w is its radius, or 0 for a box. */
INLINE float4 room_of(const State *s, uint world)
{
    const float4 wall = s->shape[scenery_slot(s, world, SCENERY_WALL)];
    return (float4)(wall.w > 0.0f ? wall.ww : wall.xy,
                    s->position[scenery_slot(s, world, SCENERY_LID)].z, wall.w);
}

/* Spread evenly through the tank, on a spiral that turns by the golden angle. */
INLINE Vec3 flow_line_starts(float4 room, uint first, uint count)
{
    const Real line = to_real(LANE_NUMBERS + (int)first) + 0.5f;
    const Real outward = 0.7548777f * line, around = 0.3819660f * line;
    const Real off_axis = 0.6f + 0.35f * (outward - floor(outward));
    const SinCos bearing = sincos_turns(around - floor(around));
    return vec3(room.x * off_axis * bearing.cos, room.y * off_axis * bearing.sin,
                room.z * line / (float)count);
}

INLINE bool is_in_fluid(const State *s, uint world, float3 point)
{
    const float4 room = room_of(s, world);
    if (point.z < 0.0f || any(fabs(point) > room.xyz) ||
        (room.w > 0.0f && point.x * point.x + point.y * point.y > room.w * room.w))
        return false;
    const CellRange cell =
        cells_around(s, (point - lattice_origin(s, world)) / cell_edges(s, world), (float3)(0.5f));
    return any(cell.low > cell.high) ||
           !(cells_of(s, world)[cell_at(s, cell.low.x, cell.low.y, cell.low.z)] & CELL_FILLED);
}

/* A line ends at a solid, where there is no flow, or where it has passed a sink and turns back. */
INLINE void trace_flow_lines(const State *s, uint world, float3 place, uint first, uint count,
                             __global Mark *marks)
{
    const float4 room = room_of(s, world);
    const float stride = (room.z + max(room.x, room.y)) / FLOW_LINE_MARKS;
    Vec3 point = flow_line_starts(room, first, count), heading = zero3();
    uint ended = 0;
    for (uint k = 0; k < FLOW_LINE_MARKS; k++) {
        const Vec3 flow = direction(scale(pull_of_sinks(s, world, point), 1.0f / room.z));
        ended |= lane_bits(dot3(flow, heading) < 0.0f) | lane_bits(dot3(flow, flow) < 0.5f);
        heading = flow;
        Quads from, along;
        to_quads(&from, vec4(point, 0.0f));
        to_quads(&along, vec4(scale(heading, stride), (float)k));
        for (uint lane = 0; lane < WIDTH && first + lane < count; lane++) {
            ended |= (uint)!is_in_fluid(s, world, from.lane[lane].xyz) << lane;
            const float opacity = ended >> lane & 1 ? 0.0f : min((k + 1) / FADING_MARKS, 1.0f);
            marks[(first + lane) * FLOW_LINE_MARKS + k] =
                (Mark){(float4)(place + from.lane[lane].xyz, opacity), along.lane[lane]};
        }
        point = add_scaled(point, heading, stride);
    }
}

VIEW_KERNEL view_flow_lines(VIEW_PARAMETERS, __global Mark *marks)
{
    const State state = STATE_OF_PARAMETERS;
    const uint blocks = (query.count + WIDTH - 1) / WIDTH;
    FOR_EACH_ITEM (block, 0, query.run_count * blocks) {
        const uint run = block / blocks, world = run_worlds[run];
        trace_flow_lines(&state, world, places[world].xyz, block % blocks * WIDTH, query.count,
                         marks + run * query.count * FLOW_LINE_MARKS);
    }
}
