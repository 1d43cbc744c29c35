/* The short-range pull that aligns the one cube nearest to an open cell, and the test for a lock.
 * A source does neither. */
#include "collide/box_face.cl"
#include "collide/manifold.cl"
#include "features/assembly/parts.cl"

/* Eight cells of six faces of four corners fit in 31 bits. */
#define PULL_UNIT 0x1p22f

typedef struct Approach {
    Vec3 to_cell;  /* From the part's middle. */
    Real distance; /* In cells. */
    Real gap;      /* As gap_to_near_field has it. */
} Approach;

INLINE Approach load_approach(const State *s, const PairBlock *pairs)
{
    const Index world = look_up(s->world_of, pairs->a);
    const Vec4 cell = gather_member(s->tank_settings, cell, world);
    const Vec3 centre =
        keyed_cell_centre(s, pairs->key, gather(s->position, pairs->b).xyz, cell.xyz);
    Vec3 to_cell = sub(centre, gather(s->position, pairs->a).xyz);
    Real play = 0.0f;
    if (WITH_LOADS) {
        const Vec4 anchor = gather_member(s->tank_settings, parts.anchor, world);
        to_cell = sub(to_cell, turned(gather(s->orientation, pairs->a), anchor.xyz));
        play = 2.0f * anchor.w;
    }
    const Real distance =
        length3(vec3(to_cell.x / cell.xyz.x, to_cell.y / cell.xyz.y, to_cell.z / cell.xyz.z));
    return (Approach){to_cell, distance, (distance - NEAR_FIELD_RANGE) * cell.w - play};
}

/* Cubes within range claim the cell; the closest claim stands. */
STAGE void claim_cells(const State *s, uint first)
{
    const PairBlock pairs = load_due_pairs(s, LIST_SINKS, first);
    const Approach approach = load_approach(s, &pairs);
    const Reals distance = {approach.distance};
    for (uint lanes =
             lane_bits(record_gaps(s, &pairs, approach.gap) & (distance.all < NEAR_FIELD_RANGE));
         lanes;) {
        const uint lane = take_lane(&lanes);
        const Pair pair = s->pairs[pairs.pair.lane[lane]];
        const uint cell =
            s->world_of[pair.a] * s->layout.cell_slots + (pair.key & ((1u << CELL_INDEX_BITS) - 1));
        /* Not ~bits, which Intel's CPU runtime 2026.2 miscompiles for AVX-512. */
        const uint closeness = INT_MAX - as_uint(distance.lane[lane]);
        shared_max(&s->cell_claims[cell], closeness);
        const uint slot = shared_add(&s->packs->capture_count, 1);
        if (has_slot(s, slot, pack_contact_slots(s)))
            s->captures[slot] = (Capture){pairs.pair.lane[lane], cell, closeness, false};
    }
}

/* The cosine of half the angle to the nearest of a cube's 24 orientations. As quaternions, those
 * have one, two or four equal components. */
INLINE Real lattice_alignment(Quat q)
{
    const Vec3 v = magnitudes(q.xyz);
    const Real w = magnitude(q.w);
    const Real one = greater(greater(v.x, v.y), greater(v.z, w));
    const Real two = greater(greater(v.x + v.y, v.z + w), greater(v.x, v.y) + greater(v.z, w));
    return greater(greater(one, M_SQRT1_2_F * two), 0.5f * (v.x + v.y + v.z + w));
}

/* Adds a unit force on each corner of the cube's closest face, toward the closest corner of the
 * sink's. `face` is the bit of the cell's face that holds the sink, or 0. */
INLINE void pull_toward_face(Mat3 axes, Vec3 to_cell, Int face, Vec3 *force, Vec3 *torque)
{
    const Real side = choose((face & 0x2a) != 0, 0.5f, -0.5f);
    const Mask on_x = (face & 0x03) != 0, on_y = (face & 0x0c) != 0, on_z = (face & 0x30) != 0;
    const Vec3 to_sink = add(to_cell, vec3(choose(on_x, side, 0.0f), choose(on_y, side, 0.0f),
                                           choose(on_z, side, 0.0f)));
    const Vec3 half_sink =
        vec3(choose(on_x, 0.0f, 0.5f), choose(on_y, 0.0f, 0.5f), choose(on_z, 0.0f, 0.5f));
    const Face closest = face_toward(axes, vec3(0.5f, 0.5f, 0.5f), to_sink);
    UNROLL
    for (uint i = 0; i < 4; i++) {
        const Vec3 corner = corner_of(closest, i);
        const Vec3 p = sub(corner, to_sink);
        const Vec3 goal = vec3(sign_of(p.x) * half_sink.x, sign_of(p.y) * half_sink.y,
                               sign_of(p.z) * half_sink.z);
        const Vec3 pull = choose3(face != 0, direction(sub(goal, p)), zero3());
        *force = add(*force, pull);
        *torque = add_cross(*torque, corner, pull);
    }
}

/* Torques are summed in this length, which no arm exceeds by much. */
INLINE float pull_length(__global const PartSettings *parts)
{
    return 2.0f * max(max(parts->half_edges.x, parts->half_edges.y), parts->half_edges.z);
}

/* A part that is no cube has just some faces that fit a sink's. Each corner of the one that takes
 * the least turn is pulled to its place. Returns the cosine of half that turn, or 0 if it may not
 * lock. */
INLINE float pull_to_fit(const State *s, uint slot, float3 to_cell, uint faces, float4 *force,
                         float4 *torque)
{
    const uint world = s->world_of[slot];
    __global const PartSettings *parts = parts_of(s, world);
    const float4 back = undone(turn_to_fit(s, world, slot));
    const float3 arm = arm_of_part(s, world, slot);
    *force = *torque = 0.0f;
    ROLLED
    for (uint corner = 0; corner < 8; corner++) {
        const uint3 is_high = (uint3)(corner, corner >> 1, corner >> 2) & 1u;
        const float3 place = parts->half_edges.xyz * (2.0f * convert_float3(is_high) - 1.0f);
        const float3 now = rotated(back, place), way = to_cell + place - now;
        const uint open = popcount(faces & (1u << is_high.x | 4u << is_high.y | 16u << is_high.z));
        const float3 pull = way * ((float)open / (length_of(way) + TINY));
        *force += (float4)(pull, 0.0f);
        *torque += (float4)(cross_product(arm + now, pull) / pull_length(parts), 0.0f);
    }
    return parts->is_module && !is_fit_to_lock(s, world, slot) ? 0.0f : back.w;
}

INLINE void add_pull(const State *s, __global Capture *capture, float4 force, float4 torque)
{
    __global Pull *pull = s->pulls + s->pairs[capture->pair].a;
    const float parts[6] = {force.x, force.y, force.z, torque.x, torque.y, torque.z};
    UNROLL
    for (uint i = 0; i < 3; i++) {
        shared_add((__global uint *)&pull->force[i], (int)(parts[i] * PULL_UNIT));
        shared_add((__global uint *)&pull->torque[i], (int)(parts[3 + i] * PULL_UNIT));
    }
    capture->applies_pull = shared_add(&pull->cells, 1) == 0;
}

INLINE void request_lock(const State *s, __global const Capture *capture)
{
    const uint body = s->pairs[capture->pair].a;
    const uint world = s->world_of[body];
    s->requests[first_body(s, world) + shared_add(&s->tanks[world].request_count, 1)] =
        (LockRequest){capture->cell - world * s->layout.cell_slots, body};
}

STAGE void pull_captured_cubes(const State *s, uint first)
{
    const uint count = s->packs->capture_count;
    const Index entry = clamped(first, count);
    const PairBlock pairs =
        load_pairs(s, gather_index(s->captures, pair, entry), lanes_in_use(first, count));
    const Index claim = look_up(s->cell_claims, gather_index(s->captures, cell, entry));
    const Index world = look_up(s->world_of, pairs.a);
    const Mask is_drawn = index_values(gather_index(s->tanks, is_reversed, world)) == 0;
    const Mask is_nearest =
        pairs.in_use & is_drawn &
        (index_values(claim) == index_values(gather_index(s->captures, closeness, entry)));
    const Approach approach = load_approach(s, &pairs);
    const Quat orientation = gather(s->orientation, pairs.a);
    const Mat3 axes = axes_of(orientation);

    Vec3 force = zero3(), torque = zero3();
    const Mask is_cube = index_values(gather_index(s->tank_settings, parts.is_cube, world)) != 0;
    const Vec3 to_cell = scale(approach.to_cell, 0.5f / gather_real(s->inner_radius, pairs.a));
    for (Int faces = (is_nearest & is_cube) ? keyed_faces(pairs.key) : 0; any_lane(faces != 0);
         faces &= faces - 1)
        pull_toward_face(axes, to_cell, faces & -faces, &force, &torque);
    Quads forces, torques;
    to_quads(&forces, vec4(force, 0.0f));
    to_quads(&torques, vec4(torque, 0.0f));
    Reals alignment = {lattice_alignment(orientation)};
    for (uint lanes = lane_bits(is_nearest & (!is_cube)); lanes;) {
        const uint lane = take_lane(&lanes), key = s->pairs[pairs.pair.lane[lane]].key;
        Quads ways;
        to_quads(&ways, vec4(approach.to_cell, 0.0f));
        alignment.lane[lane] = pull_to_fit(s, pairs.a.lane[lane], ways.lane[lane].xyz,
                                           key >> CELL_INDEX_BITS & ALL_FACES, forces.lane + lane,
                                           torques.lane + lane);
    }
    for (uint lanes = lane_bits(is_nearest); lanes;) {
        const uint lane = take_lane(&lanes);
        add_pull(s, s->captures + first + lane, forces.lane[lane], torques.lane[lane]);
    }

    const Vec3 limits = gather_member(s->tank_settings, near_field, world).xyz;
    const Mask locks = is_nearest & (approach.distance < limits.y) & (alignment.all > limits.z);
    for (uint lanes = lane_bits(locks); lanes;)
        request_lock(s, s->captures + first + take_lane(&lanes));
}

/* One capture of each cube applies the sum over all of its cells. */
INLINE void apply_pull(const State *s, uint index)
{
    const Capture capture = s->captures[index];
    s->cell_claims[capture.cell] = 0;
    if (!capture.applies_pull)
        return;
    const uint body = s->pairs[capture.pair].a;
    __global const TankSettings *tank = s->tank_settings + s->world_of[body];
    const Pull pull = s->pulls[body];
    const float impulse = tank->near_field.x * pump_share(s, s->world_of[body]);
    const float4 response = s->mobility[body] * (impulse / (PULL_UNIT * slices_in_step(s)));
    s->motion[body].velocity +=
        (float4)(pull.force[0], pull.force[1], pull.force[2], 0.0f) * response.w;
    const float3 torque =
        (float3)(pull.torque[0], pull.torque[1], pull.torque[2]) * pull_length(&tank->parts);
    const float4 turn = s->orientation[body];
    s->motion[body].spin +=
        (float4)(tank->parts.is_cube ? torque * response.x
                                     : rotated(turn, response.xyz * rotated(undone(turn), torque)),
                 0.0f);
    s->pulls[body] = (Pull){{0, 0, 0}, {0, 0, 0}, 0, 0};
}
