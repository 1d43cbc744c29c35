/* Contacts and joints that each give way very little can add up to a tower that buckles, or a limb
 * that sags. So a wave spreads from the ground, a body in each slice, and sums their compliance
 * along the way. A body with several supports takes the firmest. When it reaches no more bodies,
 * the next wave starts. All is reckoned for the planned substep. */
#include "solve/readings.cl"
#include "solve/row.cl"

/* A contact or a joint, from the body that has a path to the one that has none. */
typedef struct PathLink {
    Real compliance; /* Tilt, per unit of torque. */
    Real leverage;   /* The force that presses the bodies together, times their distance. */
    Real bend, length;
    bool is_joint;
} PathLink;

INLINE Mask has_path(const State *s, Index body)
{
    const Index bits = gather_index_spaced((__global const uint *)s->load_paths->sums,
                                           sizeof(LoadPath) / sizeof(uint), body);
    return index_values(bits) != 0;
}

/* `moved` is b, or a where b is the ground. */
INLINE uint lanes_on_front(const State *s, Index a, Index moved, Mask wanted)
{
    const Mask is_on_ground = index_values(a) == index_values(moved);
    return lane_bits(wanted & (has_path(s, a) ^ (has_path(s, moved) | is_on_ground)));
}

INLINE void offer_paths(const State *s, uint lanes, Index a, Index moved, const PathLink *link)
{
    const Reals compliance = {link->compliance}, leverage = {link->leverage};
    const Reals bend = {link->bend}, length = {link->length};
    while (lanes) {
        const uint lane = take_lane(&lanes);
        __global LoadPath *from = s->load_paths + moved.lane[lane];
        __global LoadPath *to = s->load_paths + a.lane[lane];
        if (to->sums[PATH_COMPLIANCE] != 0.0f) {
            to = from;
            from = s->load_paths + a.lane[lane];
        }
        float sums[PATH_SUMS] = {from->sums[PATH_COMPLIANCE] + compliance.lane[lane]};
        sums[PATH_BUCKLING] =
            from->sums[PATH_BUCKLING] + sums[PATH_COMPLIANCE] * leverage.lane[lane];
        if (link->is_joint) {
            sums[PATH_SLOPE] = from->sums[PATH_SLOPE] + bend.lane[lane];
            sums[PATH_SAG] = from->sums[PATH_SAG] + sums[PATH_SLOPE] * length.lane[lane];
        }
        UNROLL
        for (uint i = 0; i < PATH_SUMS; i++)
            shared_max(to->offers + i, ~as_uint(sums[i] < FLT_MAX ? sums[i] : FLT_MAX));
    }
}

/* As a joint's gap is judged: the edge of the cube that has this outer radius. */
#define SIZE_PER_OUTER_RADIUS 1.1547f

INLINE void take_path(const State *s, uint world, uint body)
{
    __global LoadPath *path = s->load_paths + body;
    __global Gauge *gauge = s->gauges + world;
    if (gauge->forgets_paths)
        *path = (LoadPath){{0.0f}};
    if (!path->offers[PATH_COMPLIANCE])
        return;
    UNROLL
    for (uint i = 0; i < PATH_SUMS; i++) {
        const float sum = as_float(~plain_swap(path->offers + i, 0));
        path->sums[i] = s->worlds[world].must_repeat ? 0.0f : sum;
    }
    const float sag = path->sums[PATH_SAG] / (SIZE_PER_OUTER_RADIUS * s->outer_radius[body]);
    shared_max(gauge->readings + READING_BUCKLING, as_uint(path->sums[PATH_BUCKLING]));
    shared_max(gauge->readings + READING_SAG, as_uint(sag));
    shared_max(&gauge->has_new_paths, 1);
}
