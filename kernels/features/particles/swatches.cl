/* Against a body, each particle answers for its swatch: itself, and the threads and panes that lead
 * onward from it. */
#include "features/particles/snags.cl"

/* In spacings. The balls bear a light load from a blunt body alone. */
#define SNAG_REACH 0.5f
#define BLUNT_SNAG_REACH 0.4f
#define SNAG_SPARE 0.04f
#define OPPOSED_COSINE (-0.7f)

/* A pane is two triangles, each between its diagonal and one of the threads. A long edge or a
 * wide triangle has several spots, since it would rock on one where it lies on a flat face. */
enum {
    FIRST_DIAGONAL = 1 + THREAD_AXES,
    SWATCH_CORNERS = FIRST_DIAGONAL + THREAD_AXES,
    SWATCH_TRIANGLES = 2 * THREAD_AXES,
    SPOTS_ON_EDGE = 3,
    SPOTS_ON_TRIANGLE = 5,
    FIRST_TRIANGLE_SPOT = SPOTS_ON_EDGE * SWATCH_CORNERS,
    SWATCH_SPOTS = FIRST_TRIANGLE_SPOT + SPOTS_ON_TRIANGLE * SWATCH_TRIANGLES,
    KEY_OF_BODY = 63 /* Of the grips, past those of crossings. */
};

/* Its corners are the particle, the ends of its threads, and those of its panes' diagonals. */
typedef struct Swatch {
    uint knots[SWATCH_CORNERS];
    float3 corners[SWATCH_CORNERS]; /* From the particle. */
    uint present;                   /* A bit for each. */
    uint body, part;
    uint fold;    /* Tells the grips of a second swatch from the first's. */
    float3 arm;   /* Of the particle. */
    float travel; /* Toward the body, at most, until the lists are made again. */
    float reach, spare, range;
    bool is_taut;
} Swatch;

/* A near point of one of a swatch's edges or triangles, and the plane that parts it from the
 * body. */
typedef struct Spot {
    uint2 corners; /* Besides the particle. They are the same on an edge. */
    float2 weights;
    float4 plane;
} Spot;

INLINE Spot spot_on_edge(uint corner, float share, float4 plane)
{
    return (Spot){(uint2)(corner), (float2)(share, 0.0f), plane};
}

INLINE uint2 corners_of_triangle(uint triangle)
{
    return (uint2)(1 + (triangle / 2 + 1 + triangle % 2) % THREAD_AXES,
                   FIRST_DIAGONAL + triangle / 2);
}

INLINE bool has_both_corners(uint present, uint2 corners)
{
    return present >> corners.x & present >> corners.y & 1;
}

INLINE void open_swatch(const Swarm *w, Swatch *swatch, uint own, uint body, float3 arm)
{
    swatch->knots[0] = own;
    for (uint axis = 0; axis < THREAD_AXES; axis++) {
        swatch->knots[1 + axis] = end_of(w, own, axis);
        swatch->knots[FIRST_DIAGONAL + axis] =
            panes_of(w->threads[own]) >> 4 * axis & 1 ? corners_of_pane(w, own, 4 * axis).w : own;
    }
    float speed = 0.0f;
    swatch->is_taut = false;
    swatch->present = 0;
    for (uint i = 0; i < SWATCH_CORNERS; i++) {
        swatch->corners[i] = place_of(w, swatch->knots[i]) - place_of(w, own);
        if (i > 0 && swatch->knots[i] == own)
            continue;
        swatch->present |= 1u << i;
        swatch->is_taut |= is_taut(w, swatch->knots[i]);
        const float3 relative = w->now[swatch->knots[i]].velocity.xyz -
                                speed_of_point(w->world->motion + body, arm + swatch->corners[i]);
        speed = max(speed, dot_product(relative, relative));
    }
    swatch->spare = (swatch->is_taut ? TAUT_SPARE : SNAG_SPARE) * w->plan.spacing;
    swatch->body = body;
    swatch->part = swatch->fold = 0;
    swatch->arm = arm;
    swatch->travel = sqrt(speed) * w->plan.listing_time;
}

INLINE void set_reach(const Swarm *w, Swatch *swatch, float reach)
{
    swatch->reach = reach * w->plan.spacing;
    swatch->range = swatch->reach + swatch->spare + swatch->travel;
}

/* Whether another body holds it up from behind, so that it has nowhere to be pushed through to. */
INLINE bool is_propped(const Swarm *w, uint particle, uint body, float3 normal)
{
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        if (brush->body != body && dot_product(load3(brush->normal), normal) < OPPOSED_COSINE &&
            gap_of_brush(w, brush, place_of(w, particle)) < 1.2f * w->traits[particle].y)
            return true;
    }
    return false;
}

/* Neither could give way to the other. */
INLINE bool is_fixed_against(const Swarm *w, uint particle, uint body)
{
    const uint pin = pin_of(w, particle);
    return pin &&
           (!is_moving(w, body) || (pin != PINNED_TO_WORLD && w->pins[pin - 1].body == body));
}

STAGE void snag_spot(const Swarm *w, Snagger *snagger, const Swatch *swatch, uint number,
                     const Spot *spot)
{
    const uint2 corners = spot->corners;
    const uint own = snagger->particle, body = swatch->body;
    const float3 normal = spot->plane.xyz,
                 arm = swatch->arm + swatch->corners[corners.x] * spot->weights.x +
                       swatch->corners[corners.y] * spot->weights.y - normal * spot->plane.w;
    Snag snag = {{own, swatch->knots[corners.x], swatch->knots[corners.y], own},
                 {1.0f - spot->weights.x - spot->weights.y, spot->weights.x, spot->weights.y},
                 .key = grip_key(
                     GRIP_OF_SNAG,
                     (body << 13 | swatch->fold << 10 | swatch->part % 16 << 6 | number) & 0xffffff,
                     KEY_OF_BODY),
                 .arm = {arm.x, arm.y, arm.z},
                 .body = body,
                 .body_mobility = mobility_along(w, body, arm, normal),
                 .friction = w->traits[own].z * friction_of_part(w->world, body, swatch->part)};
    float fixed = 0.0f;
    uint heaviest = 0;
    for (uint i = 0; i < 3; i++) {
        fixed += is_fixed_against(w, snag.knots[i], body) ? snag.weights[i] : 0.0f;
        heaviest = snag.weights[i] > snag.weights[heaviest] ? i : heaviest;
    }
    snag.is_propped = is_propped(w, snag.knots[heaviest], body, normal);
    if (fixed > 0.5f || (snag.is_propped && !corners.x))
        return;
    note_need(w, HASTE_DRIVE,
              need_of_speed(w, place_of(w, own), speed_of_point(w->world->motion + body, arm)));
    add_snag(w, snagger, &snag, normal,
             (corners.x ? swatch->reach : BLUNT_SNAG_REACH * w->plan.spacing) - spot->plane.w,
             swatch->spare);
}
