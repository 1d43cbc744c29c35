/* A contact as the solver stores it.
 *
 * Its points lie in one plane, so the relative motion of its bodies splits in two. "Press" is the
 * speed along the normal with the two tilts, and is all that the normal impulses see. "Slide" is
 * the two tangent speeds with the twist, and is all that friction sees. The solver iterates on
 * those six numbers and touches the bodies once a visit. */
#include "core/state.cl"

/* Rows are stored by tiles, one member after another, so that neighbouring work-items read
 * neighbouring words. A vector is a tile already. */
#if WIDTH == 1
#define TILE ROW_TILE
#else
#define TILE WIDTH
#endif

/* Past its knee, a spring is this much stiffer again. */
#define KNEE_STIFFENING 3.0f

typedef Real Column[TILE / WIDTH];
typedef uint IndexColumn[TILE];

typedef struct Column3 {
    Column x, y, z;
} Column3;

typedef struct ColumnSym3 {
    Column xx, yy, zz, xy, xz, yz;
} ColumnSym3;

typedef struct ColumnMat3 {
    Column3 x, y, z;
} ColumnMat3;

typedef struct RowPoint {
    Column x, y; /* Along the tangents, from the first point. */
    Column separation;
    Column normal_mass; /* 0 for a point that this lane does not have. */
    Column tangent_mass;
    Column3 impulse; /* Per substep: along the two tangents and the normal. */
    Column rebound;  /* The speed to leave with, if it is struck. */
} RowPoint;

/* Only read where the layout has rich friction. */
typedef struct RichFriction {
    Column3 torque; /* Per substep: against rolling about the two tangents, and against twisting. */
    Column rolling, twisting; /* The longest arms that the load may have for those. */
    Column belt_x, belt_y;    /* How fast a's surface moves against b's, with both at rest. */
} RichFriction;

/* The rest of the tensors that a row has the first members of. */
typedef struct SymRest {
    Column yy, zz, xy, xz, yz;
} SymRest;

typedef struct UnevenRest {
    SymRest inverse_inertia_a, inverse_inertia_b, angular_mobility;
    Column xx, yx, yy, zx, zy, zz;
} UnevenRest;

typedef struct Row {
    IndexColumn a, b, moved;
    IndexColumn point_count;                     /* The most in the block. */
    ColumnMat3 frame;                            /* Two tangents and the normal. */
    Column3 arm_a, arm_b;                        /* From each centre to the first point. */
    Column inverse_inertia_a, inverse_inertia_b; /* About the world's x. */
    ColumnSym3 linear_mobility;                  /* Of the two bodies, in the contact's frame. */
    Column angular_mobility;                     /* About the first tangent. */
    Column xy, xz, yz; /* Speed along the second axis, for a torque about the first. */
    Column friction;
    Column firmness;   /* The share of a pushing impulse that a visit keeps. */
    Column knee;       /* The overlap past which its spring is stiffer. */
    Column push_limit; /* The fastest that an overlap is undone. */
    Column deepest;    /* The least separation at which it has borne a load. */
    Column carrier;    /* 1 if b turns and carries a, -1 if a carries b, or else 0. */
    RowPoint point[MAX_POINTS];
    /* The rest is seldom read. */
    Column softness;
    Column jam;           /* How far the bodies are to be nudged apart. */
    Column lead;          /* Of its dashpot, in substeps. */
    Column3 carrier_spin; /* In the contact's frame. */
    /* Rows end here if every body turns alike about all axes, as cubes and balls do. */
    UnevenRest uneven;
    /* Or here, in a batch with no restitution and no rich friction. */
    Column most_impulse;   /* Of a point, as it relaxes. */
    Column wall_speed;     /* Of the heavier body, past which a blow has come through it. */
    Column bounces;        /* Since it was last free. */
    Column3 slide_rebound; /* The slide before an impact, times the restitution. */
    RichFriction rich;
} Row;
ASSERT_SIZE(Row, TILE * sizeof(RowStorage));
_Static_assert(__builtin_offsetof(Row, most_impulse) == TILE * UNEVEN_ROW_WORDS * sizeof(uint), "");
_Static_assert(__builtin_offsetof(Row, uneven) == TILE * EVEN_ROW_WORDS * sizeof(uint), "");

#define FOR_EACH_POINT(k, row)                                                                     \
    ROLLED                                                                                         \
    for (uint k = 0; k < *(row)->point_count; k++)

/* Relative motion in the contact's frame, or the impulses that change it. */
typedef struct Twist {
    Vec3 press, slide;
} Twist;

/* A pile's solver is bound by the bytes that it streams. */
INLINE size_t row_bytes(const State *s)
{
    return s->layout.row_words * (TILE * sizeof(uint));
}

INLINE __global Row *row_at(const State *s, uint first)
{
    return (
        __global Row *)((__global uint *)((__global char *)s->rows + first / TILE * row_bytes(s)) +
                        first % TILE);
}

/* Of the next block, where rows are vectors. */
INLINE __global const Row *row_after(const State *s, __global const Row *row)
{
    return (__global const Row *)((__global const char *)row + row_bytes(s));
}

INLINE Index get_index(__global const uint *column)
{
    Index index;
    FOR_EACH_LANE (lane)
        index.lane[lane] = column[lane];
    return index;
}

INLINE void set_index(__global uint *column, Index index)
{
    FOR_EACH_LANE (lane)
        column[lane] = index.lane[lane];
}

INLINE bool has_uneven_rows(const State *s)
{
    return s->layout.row_words > EVEN_ROW_WORDS;
}

INLINE void fetch_lines(__global const void *first, uint lines)
{
    UNROLL
    for (uint line = 0; line < lines; line++)
        fetch_ahead((__global const char *)first + line * CACHE_LINE);
}

#define LINES_OF(bytes) (((bytes) + CACHE_LINE - 1) / CACHE_LINE)

/* Asks for a quarter of the next block, which the solver reads in an order that the processor
 * cannot foresee. It will have about as many points as this one. */
INLINE void fetch_next_rows(const State *s, __global const Row *row, uint quarter)
{
    __global const Row *next = row_after(s, row);
    const uint lines = LINES_OF(__builtin_offsetof(Row, point) / 4);
    fetch_lines((__global const char *)next + quarter * lines * CACHE_LINE, lines);
    if (quarter < *row->point_count)
        fetch_lines(next->point + quarter, LINES_OF(sizeof(RowPoint)));
    if (has_uneven_rows(s))
        fetch_lines((__global const char *)&next->uneven + quarter * sizeof(UnevenRest) / 4,
                    LINES_OF(sizeof(UnevenRest) / 4));
}

/* Whether the rows go on for so many blocks after that one, and are worth asking for. */
INLINE bool can_fetch_block(const State *s, uint first, uint blocks)
{
    return FETCHES_AHEAD && first + blocks * WIDTH < s->packs->row_count;
}

INLINE Vec3 get3(__global const Column3 *c)
{
    return vec3(*c->x, *c->y, *c->z);
}

INLINE void set3(__global Column3 *c, Vec3 v)
{
    *c->x = v.x;
    *c->y = v.y;
    *c->z = v.z;
}

INLINE Mat3 get_mat3(__global const ColumnMat3 *c)
{
    return (Mat3){get3(&c->x), get3(&c->y), get3(&c->z)};
}

INLINE void set_mat3(__global ColumnMat3 *c, Mat3 m)
{
    set3(&c->x, m.x);
    set3(&c->y, m.y);
    set3(&c->z, m.z);
}

INLINE Sym3 get_sym3(__global const ColumnSym3 *c)
{
    return (Sym3){*c->xx, *c->yy, *c->zz, *c->xy, *c->xz, *c->yz};
}

INLINE void set_sym3(__global ColumnSym3 *c, Sym3 m)
{
    *c->xx = m.xx;
    *c->yy = m.yy;
    *c->zz = m.zz;
    *c->xy = m.xy;
    *c->xz = m.xz;
    *c->yz = m.yz;
}

/* Without the rest, it is a multiple of the identity. */
INLINE Sym3 get_tensor(const State *s, Real xx, __global const SymRest *rest)
{
    if (!has_uneven_rows(s))
        return (Sym3){xx, xx, xx, 0.0f, 0.0f, 0.0f};
    return (Sym3){xx, *rest->yy, *rest->zz, *rest->xy, *rest->xz, *rest->yz};
}

INLINE void set_tensor(const State *s, __global Real *xx, __global SymRest *rest, Sym3 m)
{
    *xx = m.xx;
    if (!has_uneven_rows(s))
        return;
    *rest->yy = m.yy;
    *rest->zz = m.zz;
    *rest->xy = m.xy;
    *rest->xz = m.xz;
    *rest->yz = m.yz;
}

INLINE Vec3 tensor_times(const State *s, Real xx, __global const SymRest *rest, Vec3 v)
{
    return has_uneven_rows(s) ? sym_times(get_tensor(s, xx, rest), v) : scale(v, xx);
}

/* From an angular impulse, in world axes. */
#define spin_gained(s, row, side, impulse)                                                         \
    tensor_times(s, *(row)->inverse_inertia_##side, &(row)->uneven.inverse_inertia_##side, impulse)

/* Relative velocity per impulse at the first point, by press (tilt x, tilt y, normal) and slide (x,
 * y, twist). */
typedef struct TwistMobility {
    Sym3 press, slide;
    Mat3 slide_per_press;
} TwistMobility;

INLINE TwistMobility mobility_of(const State *s, __global const Row *row)
{
    __global const UnevenRest *rest = &row->uneven;
    const Sym3 l = get_sym3(&row->linear_mobility);
    const Sym3 w = get_tensor(s, *row->angular_mobility, &rest->angular_mobility);
    const Real xy = *row->xy, xz = *row->xz, yz = *row->yz;
    Real xx = 0.0f, yy = 0.0f, zz = 0.0f, yx = -xy, zx = -xz, zy = -yz;
    if (has_uneven_rows(s))
        xx = *rest->xx, yy = *rest->yy, zz = *rest->zz, yx = *rest->yx, zx = *rest->zx,
        zy = *rest->zy;
    return (TwistMobility){{w.xx, w.yy, l.zz, w.xy, xz, yz},
                           {l.xx, l.yy, w.zz, l.xy, zx, zy},
                           {vec3(xx, xy, w.xz), vec3(yx, yy, w.yz), vec3(l.xz, l.yz, zz)}};
}

/* How a point's speed along the normal follows from the press. */
INLINE Vec3 normal_jacobian(Real x, Real y)
{
    return vec3(y, -x, 1.0f);
}

/* A point's two friction impulses as an impulse on the slide. */
INLINE Vec3 slide_impulse(Real x, Real y, Real first, Real second)
{
    return vec3(first, second, x * second - y * first);
}

INLINE Twist add_point_impulse(Twist total, __global const RowPoint *point, Vec3 impulse)
{
    return (Twist){add_scaled(total.press, normal_jacobian(*point->x, *point->y), impulse.z),
                   add(total.slide, slide_impulse(*point->x, *point->y, impulse.x, impulse.y))};
}

INLINE Twist pure_torque(Vec3 torque)
{
    return (Twist){vec3(torque.x, torque.y, 0.0f), vec3(0.0f, 0.0f, torque.z)};
}

INLINE Twist total_impulse(const State *s, __global const Row *row)
{
    Twist total = pure_torque(has_rich_friction(s) ? get3(&row->rich.torque) : zero3());
    FOR_EACH_POINT (k, row)
        total = add_point_impulse(total, row->point + k, get3(&row->point[k].impulse));
    return total;
}

INLINE Real normal_impulse(__global const Row *row)
{
    Real sum = 0.0f;
    FOR_EACH_POINT (k, row)
        sum += *row->point[k].impulse.z;
    return sum;
}

/* The inner radius of the smaller body that moves. */
INLINE Real least_radius(const State *s, __global const Row *row)
{
    return lesser(gather_real(s->inner_radius, get_index(row->a)),
                  gather_real(s->inner_radius, get_index(row->moved)));
}

/* Both act on a, at the first point, in world axes. */
INLINE Vec3 force_of(__global const Row *row, Twist impulse)
{
    return transform(get_mat3(&row->frame),
                     vec3(impulse.slide.x, impulse.slide.y, impulse.press.z));
}

INLINE Vec3 torque_of(__global const Row *row, Twist impulse)
{
    return transform(get_mat3(&row->frame),
                     vec3(impulse.press.x, impulse.press.y, impulse.slide.z));
}

/* Of a against b, from their linear and angular velocities or displacements. */
INLINE Twist relative_twist(__global const Row *row, Vec3 linear_a, Vec3 angular_a, Vec3 linear_b,
                            Vec3 angular_b)
{
    const Mat3 frame = get_mat3(&row->frame);
    const Vec3 linear =
        transform_back(frame, sub(add_cross(linear_a, angular_a, get3(&row->arm_a)),
                                  add_cross(linear_b, angular_b, get3(&row->arm_b))));
    const Vec3 angular = transform_back(frame, sub(angular_a, angular_b));
    return (Twist){vec3(angular.x, angular.y, linear.z), vec3(linear.x, linear.y, angular.z)};
}

typedef struct Velocities {
    Vec4 linear_a, linear_b; /* w is the inverse mass. */
    Vec3 angular_a, angular_b;
} Velocities;

INLINE Velocities load_velocities(const State *s, __global const Row *row)
{
    const Index a = get_index(row->a), b = get_index(row->b);
    return (Velocities){
        gather_member(s->motion, velocity, a), gather_member(s->motion, velocity, b),
        gather_member(s->motion, spin, a).xyz, gather_member(s->motion, spin, b).xyz};
}

/* Of a's centre against b's, since the slice began. */
INLINE Vec3 shift_apart(const State *s, __global const Row *row)
{
    return sub(gather_member(s->motion, shift, get_index(row->a)).xyz,
               gather_member(s->motion, shift, get_index(row->b)).xyz);
}

/* How the press coordinates have changed since the step began. */
INLINE Vec3 press_moved(const State *s, __global const Row *row)
{
    const Index a = get_index(row->a), b = get_index(row->b);
    return relative_twist(
               row, gather_member(s->motion, shift, a).xyz, gather_member(s->motion, turn, a).xyz,
               gather_member(s->motion, shift, b).xyz, gather_member(s->motion, turn, b).xyz)
        .press;
}

/* A bounce is over at once; only a lasting load is worth starting from. */
INLINE Vec3 lasting_impulse(__global const RowPoint *point)
{
    return choose3(*point->rebound != 0.0f, zero3(), get3(&point->impulse));
}

/* The most that a point's lasting impulse changes its own speed. Its spring gives in proportion. */
INLINE Real heaviest_kick(__global const Row *row)
{
    Real most = 0.0f;
    FOR_EACH_POINT (k, row) {
        __global const RowPoint *point = row->point + k;
        most = greater(most, lasting_impulse(point).z / (*point->normal_mass + TINY));
    }
    return most;
}
