/* A joint as the solver stores it.
 *
 * The child moves against the parent along and about the three axes of the parent's frame. Five of
 * those six are held, and the last is the joint's coordinate: the turn about z, or for a slider
 * the travel along it. A ball holds only the first three. */
#include "solve/row.cl"

/* A held axis is a spring that closes this share of its gap in a substep, and lets as much of its
 * impulse leak away. With less leak, a long limb on short links would swing ever further. With
 * these two equal, its swinging dies out in a few cycles. */
#define JOINT_CLOSING 0.04f
#define JOINT_LEAK 0.04f
/* A joint that shares no body with another is solved in one visit. Its leak would only damp it. */
#define LONE_JOINT_LEAK 0.0001f

enum {
    FREE_AXIS = HELD_AXES,
    JOINT_AXES,
    BELOW_DIAGONAL = HELD_AXES * (HELD_AXES - 1) / 2
};
#define BELOW(i, j) ((i) * ((i)-1) / 2 + (j))

typedef struct Column4 {
    Column3 xyz;
    Column w;
} Column4;

typedef struct Limb {
    IndexColumn body;
    Column4 orientation; /* When the step began. */
    Column4 frame;
    Column3 anchor;
    Column3 mobility;
    Column3 arm; /* To the child's anchor. This and the rest are as of this substep. */
    ColumnSym3 inverse_inertia;
} Limb;

/* See well.cl. */
typedef struct Well {
    Column impulse; /* Its energy times the substep; 0 for any other joint. */
    Column per_range2, per_turn2, per_tilt2;
} Well;

typedef struct JointRow {
    IndexColumn joint;
    IndexColumn kind;
    IndexColumn moved; /* The parent if it moves, else the child. */
    Limb parent, child;
    Column3 apart; /* Their centres, when the step began. */

    Column leak, firmness; /* Of the held axes. A visit keeps that share of their impulses. */
    Column lower, upper;
    Column spring, damper, rest; /* Impulses in a substep, per unit of travel and of speed. */
    Column friction;
    Column goal, speed, gain, top_speed, least_impulse, most_impulse; /* Of the motor. */

    ColumnMat3 frame;
    Column3 axis; /* Of the third turn. */
    Column coordinate;
    Column gap;
    Column wide_gap; /* Past this, a gap is near the tolerance. */
    Column bias[JOINT_AXES];
    /* The mobility of the held axes, as L D L^T. */
    Column factor[BELOW_DIAGONAL], inverse_pivot[HELD_AXES];
    Column reaction[HELD_AXES]; /* What the held axes take back of an impulse on the free one. */
    Column free_mass;
    Column settled; /* The coordinate, were the gaps closed. */

    Column held[HELD_AXES], effort[EFFORT_COUNT]; /* Impulses in a substep. */
    Column sum[JOINT_AXES], motor_sum;            /* Over the earlier substeps. */

    /* Only where the layout has ball drag. A ball has these for `damper` and `friction`. */
    Column drag_damper, drag_friction;
    Column3 drag, drag_sum; /* As `effort` and `sum`, in the frame. */

    Well well;
} JointRow;
ASSERT_SIZE(JointRow, TILE * sizeof(JointRowStorage));

/* Speeds or impulses. */
typedef struct Six {
    Real at[JOINT_AXES];
} Six;

#define FOR_EACH_AXIS(i, end)                                                                      \
    UNROLL                                                                                         \
    for (uint i = 0; i < (end); i++)

/* For the stages that take a row's lanes one at a time. */
#define IN_LANE(column, lane) ((__global float *)(column))[lane]

INLINE __global JointRow *joint_row_at(const State *s, uint first)
{
    return (__global JointRow *)((__global uint *)(s->joint_rows + first / TILE * TILE) +
                                 first % TILE);
}

/* Asks for the members of the next block from one offset up to another. A long robot's rows do not
 * fit in the nearer caches. */
#define FETCH_NEXT_JOINTS(row, from, until)                                                        \
    fetch_next_joints(row, __builtin_offsetof(JointRow, from), __builtin_offsetof(JointRow, until))

INLINE void fetch_next_joints(__global const JointRow *row, uint from, uint until)
{
    UNROLL
    for (uint offset = from; offset < until; offset += CACHE_LINE)
        fetch_ahead((__global const char *)(row + 1) + offset);
}

INLINE void fetch_next_limbs(const State *s, __global const JointRow *row, uint first)
{
    if (FETCHES_AHEAD && first + WIDTH < s->packs->joint_row_count)
        FOR_EACH_LANE (lane) {
            fetch_ahead(s->motion + row[1].child.body[lane]);
            fetch_ahead(s->motion + row[1].parent.body[lane]);
        }
}

INLINE Vec4 get4(__global const Column4 *c)
{
    return vec4(get3(&c->xyz), *c->w);
}

INLINE Mask is_kind(__global const JointRow *row, enum JointKind kind)
{
    return INT_AT(row->kind, 0) == (int)kind;
}

INLINE Mask is_welded(__global const JointRow *row)
{
    return is_kind(row, JOINT_FIXED) | is_kind(row, JOINT_DOCK);
}

INLINE Six as_six(__global const JointRow *row, Vec3 linear, Vec3 angular)
{
    const Mask slides = is_kind(row, JOINT_SLIDER);
    return (Six){{linear.x, linear.y, choose(slides, angular.z, linear.z), angular.x, angular.y,
                  choose(slides, linear.z, angular.z)}};
}

INLINE Vec3 linear_part(__global const JointRow *row, const Six *v)
{
    return vec3(v->at[0], v->at[1], choose(is_kind(row, JOINT_SLIDER), v->at[5], v->at[2]));
}

INLINE Vec3 angular_part(__global const JointRow *row, const Six *v)
{
    return vec3(v->at[3], v->at[4], choose(is_kind(row, JOINT_SLIDER), v->at[2], v->at[5]));
}

INLINE Mat3 turning_axes(__global const JointRow *row)
{
    return (Mat3){get3(&row->frame.x), get3(&row->frame.y), get3(&row->axis)};
}

INLINE Six onto_axes(__global const JointRow *row, Vec3 linear, Vec3 angular)
{
    return as_six(row, transform_back(get_mat3(&row->frame), linear),
                  transform_back(turning_axes(row), angular));
}

/* The child is a, and the parent b. */
INLINE Velocities load_limbs(const State *s, __global const JointRow *row)
{
    const Index a = get_index(row->child.body), b = get_index(row->parent.body);
    return (Velocities){
        gather_member(s->motion, velocity, a), gather_member(s->motion, velocity, b),
        gather_member(s->motion, spin, a).xyz, gather_member(s->motion, spin, b).xyz};
}

/* As in apply_impulse, the child's result replaces that of a parent which must not be written. */
INLINE void store_limbs(const State *s, __global const JointRow *row, const Velocities *v)
{
    const Index a = get_index(row->child.body), moved = get_index(row->moved);
    scatter_member(s->motion, velocity, moved, v->linear_b);
    scatter_member(s->motion, spin, moved, vec4(v->angular_b, 0.0f));
    scatter_member(s->motion, velocity, a, v->linear_a);
    scatter_member(s->motion, spin, a, vec4(v->angular_a, 0.0f));
}

INLINE Vec3 anchor_speed(__global const JointRow *row, const Velocities *v)
{
    return sub(add_cross(v->linear_a.xyz, v->angular_a, get3(&row->child.arm)),
               add_cross(v->linear_b.xyz, v->angular_b, get3(&row->parent.arm)));
}

INLINE Six axis_speeds(__global const JointRow *row, const Velocities *v)
{
    return onto_axes(row, anchor_speed(row, v), sub(v->angular_a, v->angular_b));
}

INLINE void push_limbs_in_world(__global const JointRow *row, Velocities *v, Vec3 force,
                                Vec3 torque)
{
    v->linear_a.xyz = add_scaled(v->linear_a.xyz, force, v->linear_a.w);
    v->linear_b.xyz = add_scaled(v->linear_b.xyz, force, -v->linear_b.w);
    v->angular_a = add(v->angular_a, sym_times(get_sym3(&row->child.inverse_inertia),
                                               add_cross(torque, get3(&row->child.arm), force)));
    v->angular_b = sub(v->angular_b, sym_times(get_sym3(&row->parent.inverse_inertia),
                                               add_cross(torque, get3(&row->parent.arm), force)));
}

INLINE void push_limbs(__global const JointRow *row, Velocities *v, const Six *impulse)
{
    push_limbs_in_world(row, v, transform(get_mat3(&row->frame), linear_part(row, impulse)),
                        transform(turning_axes(row), angular_part(row, impulse)));
}

INLINE Six joint_impulse(__global const JointRow *row, float sign)
{
    Six total;
    FOR_EACH_AXIS (i, HELD_AXES)
        total.at[i] = sign * *row->held[i];
    total.at[FREE_AXIS] = sign * ((*row->effort[EFFORT_SPRING] + *row->effort[EFFORT_FRICTION]) +
                                  (*row->effort[EFFORT_MOTOR] + *row->effort[EFFORT_LIMIT]));
    return total;
}

/* The impulses on the held axes that would give them these speeds. */
INLINE void solve_held_axes(__global const JointRow *row, Real *x)
{
    FOR_EACH_AXIS (i, HELD_AXES)
        FOR_EACH_AXIS (j, i)
            x[i] -= *row->factor[BELOW(i, j)] * x[j];
    FOR_EACH_AXIS (i, HELD_AXES)
        x[i] *= *row->inverse_pivot[i];
    FOR_EACH_AXIS (back, HELD_AXES)
        FOR_EACH_AXIS (j, HELD_AXES - 1 - back)
            x[j] -= *row->factor[BELOW(HELD_AXES - 1 - back, j)] * x[HELD_AXES - 1 - back];
}
