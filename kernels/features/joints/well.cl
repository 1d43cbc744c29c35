/* A reversible bond is a potential well, U = -energy (1 - q)^2 wherever
 *
 *     q = (distance / range)^2 + sin^2(misfit / 2) / sin^2(angle / 2)
 *
 * is below 1. Its force and torque are the exact gradient at the poses of each substep, so the
 * substeps are symplectic and neither heat nor cool a bound pair. */
#include "features/joints/row.cl"
#include "features/joints/slots.cl"

/* A pair that fits at any turn about the normal minds only its tilt. */
INLINE void load_well(const State *s, __global JointRow *row, uint lane, uint world)
{
    const uint connector = row->joint[lane] - motor_slots(s);
    const uint neighbour =
        row->kind[lane] == JOINT_PULL ? s->ports[port_slot(s, world, connector)].neighbour : 0;
    __global const BondRule *rule = neighbour ? rule_between(s, connector, neighbour - 1) : 0;
    IN_LANE(row->well.impulse, lane) = rule ? rule->energy * substep_length(s) : 0.0f;
    if (!rule)
        return;
    const bool spins = rule->turn == BOND_AUTO && !symmetry_between(s, connector, neighbour - 1);
    IN_LANE(row->well.per_range2, lane) = rule->per_range2;
    IN_LANE(row->well.per_turn2, lane) = spins ? 0.0f : rule->per_turn2;
    IN_LANE(row->well.per_tilt2, lane) = spins ? rule->per_turn2 : 0.0f;
}

INLINE Mask has_well(__global const JointRow *row)
{
    return *row->well.impulse != 0.0f;
}

/* From the child's place, turn and z axis in the parent's frame. The solver leaves these impulses
 * as they are. */
INLINE void feel_wells(__global JointRow *row, Vec3 apart, Quat turn, Vec3 z)
{
    __global const Well *well = &row->well;
    const Real q = dot3(apart, apart) * *well->per_range2 +
                   dot3(turn.xyz, turn.xyz) * *well->per_turn2 +
                   0.5f * (1.0f - z.z) * *well->per_tilt2;
    const Real slope = -2.0f * *well->impulse * greater(1.0f - q, 0.0f);
    const Vec3 force = scale(apart, 2.0f * slope * *well->per_range2);
    const Vec3 torque = add_scaled(scale(turn.xyz, slope * turn.w * *well->per_turn2),
                                   vec3(-z.y, z.x, 0.0f), 0.5f * slope * *well->per_tilt2);
    const Six impulse = as_six(row, force, torque);
    const Mask feels = has_well(row);
    FOR_EACH_AXIS (i, HELD_AXES)
        *row->held[i] = choose(feels, impulse.at[i], *row->held[i]);
    *row->effort[EFFORT_MOTOR] = choose(feels, torque.z, *row->effort[EFFORT_MOTOR]);
    *row->least_impulse = choose(feels, torque.z, *row->least_impulse);
    *row->most_impulse = choose(feels, torque.z, *row->most_impulse);
}
