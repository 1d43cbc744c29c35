/* Distances that collision detection tolerates. All scale with the bodies, as shares of the
 * radius of the largest ball inside one, so that any size works in 32-bit floats. */
#include "core/lanes.cl"

/* Even at rest, a body has contacts with whatever is this near. */
#define CONTACT_MARGIN 0.005f
/* A pair whose centres may move this far in a step is fast, and gets more care. */
#define FAST_STRIDE 0.4f
/* Differences below this are ties, which are settled the same way every step. */
#define TIE_TOLERANCE 0.001f
/* A face that leans less than this counts as level, and keeps the same points in the same order.
 * Following its deepest corner instead would make a stack rock and walk. */
#define LEVEL_SLOPE 0.01f

/* The broad phase looks this many steps ahead, and then this much further. */
#define SKIN_STEPS 6.0f
#define SKIN_AT_REST 0.6f
/* Bounds the look-ahead of a fast body, which would otherwise be paired with everything. */
#define SKIN_LIMIT 4.0f

/* In outer radii. Odometers restart before they lose the precision that margins need. */
#define ODOMETER_LIMIT 64.0f

/* How much nearer to anything a body can get by turning through `angle`. */
INLINE Real swing(Real angle, Real inner_radius, Real outer_radius)
{
    return lesser(angle * outer_radius, outer_radius - inner_radius);
}
