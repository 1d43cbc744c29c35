/* The distance between two cores, by the method of Gilbert, Johnson and Keerthi: the point of their
 * difference nearest the origin, sought on a triangle whose corners keep being replaced. */
#include "collide/convex/solid.cl"

/* Flat faces need about five, and two rims about fifteen. */
#define DISTANCE_ITERATIONS 32
/* In radians. Between parts that all but touch, the first corners lie far to one side, and would
 * send the search round their backs. So it is held this near to a normal that it trusts, for as
 * long as each corner gains that share of the distance. */
#define TRUSTED_CONE 0.05f
#define LEAST_HEADWAY 0.1f

/* A direction that parts two solids, or would if they moved apart by the overlap. */
typedef struct Parting {
    float3 normal; /* From b to a. */
    float3 on_a;   /* The nearest points, or the deepest. */
    float3 on_b;
    float gap; /* Along the normal; negative for an overlap. */
} Parting;

typedef struct Corner {
    float3 point; /* A point of a, less one of b. */
    float3 on_a;
} Corner;

/* Three vectors side by side: x holds the x of each. */
typedef Axes Trio;

/* A triangle's corners, one to a member. An edge or a point repeats some. */
typedef struct Simplex {
    Axes point, on_a;
} Simplex;

INLINE float3 dot_trios(Trio a, Trio b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Trio cross_trios(Trio a, Trio b)
{
    return (Trio){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE Trio moved_along(Trio start, Trio way, float3 share)
{
    return (Trio){start.x + share * way.x, start.y + share * way.y, start.z + share * way.z};
}

INLINE Trio next_of(Trio a)
{
    return (Trio){a.x.yzx, a.y.yzx, a.z.yzx};
}

/* The nearest points of three triangles, and the weights of their second and third corners. */
typedef struct Nearest {
    Trio point;
    float3 second, third;
} Nearest;

INLINE Nearest nearest_on_edges(Trio start, Trio edge)
{
    const float3 per_length2 = 1.0f / (dot_trios(edge, edge) + TINY);
    const float3 free = -dot_trios(start, edge) * per_length2;
    const float3 share = free < 0.0f ? 0.0f : free > 1.0f ? 1.0f : free;
    const Trio point = moved_along(start, edge, share);
    /* Rounding leaves it a little along the edge, which would tilt the normal. */
    const float3 stray = share == free ? dot_trios(point, edge) * per_length2 : 0.0f;
    return (Nearest){moved_along(point, edge, -stray), share, (float3)(0.0f)};
}

/* Each triangle has the newest corner and two neighbouring edges from it, and answers for the first
 * of those. The edges opposite that corner were tried before. */
INLINE Nearest nearest_on_triangles(Trio newest, Trio edge)
{
    const Trio normal = cross_trios(edge, next_of(edge)), swept = cross_trios(newest, edge);
    const float3 area2 = dot_trios(normal, normal), length2 = dot_trios(edge, edge);
    const float3 second = -dot_trios(next_of(swept), normal), third = dot_trios(swept, normal);
    const int3 is_inside = (area2 > 1e-12f * length2 * length2.yzx) & (second > 0.0f) &
                           (third > 0.0f) & (second + third <= area2);
    const float3 per_area2 = 1.0f / (area2 + FLT_MIN);
    const float3 height = dot_trios(normal, newest) * per_area2;
    const Nearest on_edge = nearest_on_edges(newest, edge);
    return (Nearest){{is_inside ? height * normal.x : on_edge.point.x,
                      is_inside ? height * normal.y : on_edge.point.y,
                      is_inside ? height * normal.z : on_edge.point.z},
                     is_inside ? second * per_area2 : on_edge.second,
                     is_inside ? third * per_area2 : 0.0f};
}

/* 1 at the first of the least, and 0 elsewhere. */
INLINE float3 pick_least(float3 value)
{
    const int3 is_least = (value <= value.yzx) & (value <= value.zxy);
    return is_least & ~(int3)(0, is_least.x, is_least.x | is_least.y) ? (float3)(1.0f) : 0.0f;
}

INLINE Axes corners_kept(Axes old, float3 newest, float3 pick, float2 weights)
{
    return (Axes){newest, (float3)(weights.x) > 0.0f ? out_of_axes(old, pick) : newest,
                  (float3)(weights.y) > 0.0f ? out_of_axes(old, pick.zxy) : newest};
}

/* Keeps the corners that the nearest point needs, and returns that point. It has no branch, since
 * none here could be foreseen. */
INLINE Corner take_corner(Simplex *kept, Corner newest)
{
    const Axes old = kept->point;
    const float3 point = newest.point;
    const Nearest found =
        nearest_on_triangles((Trio){point.xxx, point.yyy, point.zzz},
                             transposed_axes((Axes){old.x - point, old.y - point, old.z - point}));
    const float3 pick = pick_least(dot_trios(found.point, found.point));
    const float2 weights = (float2)(dot(found.second, pick), dot(found.third, pick));
    kept->point = corners_kept(old, point, pick, weights);
    kept->on_a = corners_kept(kept->on_a, newest.on_a, pick, weights);
    return (Corner){into_axes(found.point, pick), newest.on_a +
                                                      weights.x * (kept->on_a.y - newest.on_a) +
                                                      weights.y * (kept->on_a.z - newest.on_a)};
}

/* A search ends once the distance is known to within `precision` plus a `share` of itself, or is
 * seen to be no more than `least`, or more than `ample`. In the last case it finds no points. */
typedef struct Rigour {
    float precision, share, least, ample;
    bool trusts_start; /* Its first normal is nearly right. */
} Rigour;

INLINE Rigour exact_to(float precision, bool trusts_start)
{
    return (Rigour){precision, 0.0f, precision, FAR, trusts_start};
}

/* A CPU is faster with the part at hand. A GPU has no registers to spare for it. */
INLINE float3 search_point(__global const Convex *stored, Convex own, float3 toward)
{
    return WIDTH == 1 ? support_point(stored, toward) : furthest_point(own, toward);
}

/* Returns whether it had to turn a vector of this length, to bring it into the cone. */
INLINE bool hold_near(float3 axis, float length, float3 *toward)
{
    const float3 aside = *toward - dot(*toward, axis) * axis;
    const float astray = norm_of(aside);
    const bool is_outside = astray > TRUSTED_CONE * length;
    *toward = is_outside ? TRUSTED_CONE * aside + astray * axis : *toward;
    return is_outside;
}

/* Starts from the parting's normal, with a moved `lift` along it. The result is for a where it is.
 * Returns whether the cores were seen to be apart; if not, only the gap's being a bound holds. */
OUT_OF_LINE bool find_nearest(__global const Convex *a, __global const Convex *b, float lift,
                              Rigour rigour, Parting *parting)
{
    const float precision = rigour.precision;
    const float3 start = parting->normal, offset = lift * start;
    const Convex own_a = *a, own_b = *b;
    Simplex kept = {0}; /* Left undefined, it would hold a GPU's registers in every caller. */
    Corner nearest = {parting->normal, (float3)(0.0f)};
    float3 normal = parting->normal, best_normal = normal;
    float distance = FAR, bound = -FAR;
    bool trusts_start = rigour.trusts_start;
    for (uint i = 0; i < DISTANCE_ITERATIONS; i++) {
        /* Toward the point and not along the normal, which is a root and a division later. */
        float3 toward = nearest.point;
        const bool is_held = trusts_start && hold_near(start, distance, &toward);
        const float3 on_a = search_point(a, own_a, -toward);
        const Corner corner = {on_a - search_point(b, own_b, toward) + offset, on_a};
        const float gap = dot(corner.point, normal);
        if (!is_held) {
            if (distance - gap <= precision + rigour.share * gap || gap > rigour.ample) {
                bound = gap, best_normal = normal;
                break;
            }
            best_normal = (float3)(gap) > bound ? normal : best_normal;
            bound = max(bound, gap);
        } else if (distance - gap <= LEAST_HEADWAY * distance) {
            trusts_start = false;
            continue;
        }
        if (i == 0)
            kept = (Simplex){{corner.point, corner.point, corner.point}, {on_a, on_a, on_a}};
        const Corner next = i == 0 ? corner : take_corner(&kept, corner);
        const float next_distance = norm_of(next.point);
        /* Only rounding, or an origin inside, makes it grow. */
        if (next_distance > distance + precision)
            break;
        nearest = next;
        distance = next_distance;
        if (distance <= rigour.least)
            break;
        normal = next.point * (1.0f / distance);
    }
    parting->normal = best_normal;
    parting->gap = bound - dot(offset, parting->normal) - a->rounding - b->rounding;
    parting->on_a = nearest.on_a - a->rounding * parting->normal;
    parting->on_b = nearest.on_a - (nearest.point - offset) + b->rounding * parting->normal;
    return bound > precision;
}
