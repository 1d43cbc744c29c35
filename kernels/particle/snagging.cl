/* Each particle's list of snags. Against bodies it answers for itself, and for the threads and the
 * pane that lead onward from it. */
#include "particle/crossings.cl"

/* In spacings. The balls of a cloth bear a light load from a blunt body alone. */
#define SNAG_REACH 0.5f
#define BLUNT_SNAG_REACH 0.4f
#define SLENDER_RADIUS 1.5f
#define SNAG_SPARE 0.04f
#define FINEST_BRACKET 0.1f
/* A body that is further through a pane started there. */
#define DEEPEST_PIERCING 0.5f
#define OPPOSED_COSINE (-0.7f)

/* Of the grips: the particle, its threads and diagonal, and the two triangles. */
enum BodyKey {
    KEY_BALL = 32,
    KEY_EDGE,
    KEY_TRIANGLE = KEY_EDGE + 3
};

/* A particle, those onward along and across the row, and the one beyond both. */
typedef struct Swatch {
    uint knots[4];
    float3 corners[4]; /* From the particle. */
    uint present;      /* A bit for each. */
    uint body, part;
    float3 arm; /* Of the particle. */
    float reach, range, friction;
} Swatch;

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
    return pin && (!is_moving(w, body) || (pin != PINNED_TO_WORLD && w->pins[pin - 1].body == body));
}

STAGE void add_body_snag(const Swarm *w, Snagger *snagger, const Swatch *swatch, uint key,
                         float4 weights, float4 plane)
{
    Snag snag = {{swatch->knots[0], swatch->knots[1], swatch->knots[2], swatch->knots[3]},
                 {weights.x, weights.y, weights.z, weights.w},
                 .key = grip_key(GRIP_OF_SNAG, swatch->body, key + 8 * (swatch->part % 4)),
                 .body = swatch->body,
                 .friction = swatch->friction};
    float3 arm = swatch->arm - plane.xyz * plane.w;
    float fixed = 0.0f;
    uint heaviest = 0;
    for (uint i = 0; i < 4; i++) {
        arm += swatch->corners[i] * snag.weights[i];
        fixed += is_fixed_against(w, snag.knots[i], snag.body) ? snag.weights[i] : 0.0f;
        heaviest = snag.weights[i] > snag.weights[heaviest] ? i : heaviest;
    }
    snag.is_propped = is_propped(w, snag.knots[heaviest], snag.body, plane.xyz);
    if (fixed > 0.5f || (snag.is_propped && key == KEY_BALL))
        return;
    snag.body_mobility = mobility_along(w, snag.body, arm, plane.xyz);
    snag.arm[0] = arm.x;
    snag.arm[1] = arm.y;
    snag.arm[2] = arm.z;
    note_need(w, HASTE_DRIVE,
              need_of_speed(w, place_of(w, snagger->particle),
                            speed_of_point(w->world->motion + snag.body, arm)));
    add_snag(w, snagger, &snag, plane.xyz,
             (key == KEY_BALL ? BLUNT_SNAG_REACH * w->plan.spacing : swatch->reach) - plane.w,
             SNAG_SPARE * w->plan.spacing);
}

/* The plane that parts a point from a part, with its distance from the particle in w. */
OUT_OF_LINE float4 plane_toward(const Convex *part, float3 point)
{
    Convex moved = *part;
    moved.centre -= point;
    const float4 plane = nearest_on_part(&moved);
    return (float4)(plane.xyz, plane.w - dot_product(plane.xyz, point));
}

INLINE float4 weights_along(uint corner, float share)
{
    return (float4)(1.0f - share, corner == 1 ? share : 0.0f, corner == 2 ? share : 0.0f,
                    corner == 3 ? share : 0.0f);
}

/* It closes in on where the thread stops nearing the part. The blend of the planes on both sides
 * of that lies along the thread, and is never further from it than the part is. */
STAGE void snag_edge(const Swarm *w, Snagger *snagger, const Swatch *swatch, const Convex *part,
                     uint corner, float4 before)
{
    const float3 edge = swatch->corners[corner];
    if (dot_product(before.xyz, edge) >= 0.0f ||
        before.w + dot_product(before.xyz, edge) > swatch->range)
        return;
    float4 after = plane_toward(part, edge);
    if (dot_product(after.xyz, edge) <= 0.0f)
        return;
    const float finest = max(FINEST_BRACKET * w->plan.spacing / length_of(edge), 0x1p-12f);
    for (float low = 0.0f, width = 1.0f;; width *= 0.5f) {
        const float down = -dot_product(before.xyz, edge),
                    share = down / (down + dot_product(after.xyz, edge));
        const float4 blend = before + (after - before) * share;
        const float size = length_of(blend.xyz);
        if (blend.w > swatch->range * size)
            return;
        if (width <= finest) {
            if (size > 0.3f && blend.w > -DEEPEST_PIERCING * w->plan.spacing)
                add_body_snag(w, snagger, swatch, KEY_EDGE + corner - 1,
                              weights_along(corner, low + width * share), blend / size);
            return;
        }
        const float middle = low + 0.5f * width;
        const float4 plane = plane_toward(part, edge * middle);
        if (dot_product(plane.xyz, edge) < 0.0f) {
            before = plane;
            low = middle;
        } else {
            after = plane;
        }
    }
}

INLINE void snag_triangle(const Swarm *w, Snagger *snagger, const Swatch *swatch, const Convex *part,
                          uint corner)
{
    const float3 side = swatch->corners[corner], diagonal = swatch->corners[3],
                 front = unit_or(cross_product(side, diagonal), 0.0f),
                 normal = dot_product(front, part->centre) < 0.0f ? front : -front;
    const float3 tip = support_point(part, normal), weights =
                                                        weights_on_plane(-tip, side - tip, diagonal - tip);
    const float gap = -dot_product(normal, tip) - part->skin;
    if (is_inside(weights) && gap < swatch->range && gap > -DEEPEST_PIERCING * w->plan.spacing)
        add_body_snag(w, snagger, swatch, KEY_TRIANGLE + corner - 1,
                      (float4)(weights.x, weights_along(corner, weights.y).yz, weights.z),
                      (float4)(normal, gap));
}

/* Whether it would settle in the dimples between the balls. */
INLINE bool is_slender(const Convex *part, float spacing)
{
    const float3 half_edges = part->half_edges;
    const float middle =
        max(min(half_edges.x, half_edges.y), min(max(half_edges.x, half_edges.y), half_edges.z));
    return middle + part->skin < SLENDER_RADIUS * spacing;
}

INLINE void snag_part(const Swarm *w, Snagger *snagger, Swatch *swatch, const Convex *part,
                      float travel)
{
    const float spacing = w->plan.spacing;
    const bool is_pane = swatch->present >> 3;
    swatch->reach = spacing * (is_slender(part, spacing) ? SNAG_REACH : BLUNT_SNAG_REACH);
    swatch->range = swatch->reach + SNAG_SPARE * spacing + travel;
    const float4 plane = plane_toward(part, 0.0f);
    float nearest = 0.0f;
    for (uint i = 1; i < 4; i++)
        nearest = min(nearest, dot_product(plane.xyz, swatch->corners[i]));
    if (plane.w + nearest > swatch->range)
        return;
    /* A pin may be in a body. What hangs from it there is left to the balls. */
    uint open = swatch->present;
    for (uint i = 0; i < 4; i++)
        if (is_fixed_against(w, swatch->knots[i], swatch->body)) {
            const float4 own = plane_toward(part, swatch->corners[i]);
            open &= ~((uint)(own.w + dot_product(own.xyz, swatch->corners[i]) < swatch->reach) << i);
        }
    if (!(open & 1))
        return;
    if (plane.w > 0.0f && plane.w < swatch->range)
        add_body_snag(w, snagger, swatch, KEY_BALL, weights_along(0, 0.0f), plane);
    for (uint corner = 1; corner < 4; corner++)
        if (open >> corner & 1)
            snag_edge(w, snagger, swatch, part, corner, plane);
    for (uint corner = 1; is_pane && open >> 3 && corner < 3; corner++)
        if (open >> corner & 1)
            snag_triangle(w, snagger, swatch, part, corner);
}

STAGE void snag_body(const Swarm *w, Snagger *snagger, uint body)
{
    const State *s = w->world;
    const uint own = snagger->particle, threads = w->threads[own];
    const uint along = has_thread(threads, 0), across = has_thread(threads, 1),
               row = threads >> THREAD_ROW_SHIFT;
    const Convex whole = body_seen_from(w, body, place_of(w, own));
    Swatch swatch = {{own, own + along, own + across * row, own + along * across * (row + 1)},
                   .present = 1 | along << 1 | across << 2 | (along & across) << 3,
                   .body = body,
                   .arm = -whole.centre};
    __global const Motion *motion = s->motion + body;
    float speed = 0.0f;
    for (uint i = 0; i < 4; i++) {
        swatch.corners[i] = place_of(w, swatch.knots[i]) - place_of(w, own);
        const float3 relative =
            w->now[swatch.knots[i]].velocity.xyz - speed_of_point(motion, swatch.arm + swatch.corners[i]);
        speed = max(speed, dot_product(relative, relative));
    }
    if (is_terrain(s, body))
        return;
    for (; swatch.part < count_parts(s, body); swatch.part++) {
        const Convex part = part_of(s, body, &whole, swatch.part);
        swatch.friction = w->traits[own].z * friction_of_part(s, body, swatch.part);
        snag_part(w, snagger, &swatch, &part, sqrt(speed) * w->plan.listing_time);
    }
}

/* With the brushes. A jolt is how far a body that is about to strike may carry a particle. */
INLINE void measure_threads(const Swarm *w, uint first)
{
    REAL_AT(w->thread_squares, first) = longest_threads(w, first);
    for (uint own = first; own < first + WIDTH; own++) {
        float closing = 0.0f;
        for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, own); k++) {
            __global const Brush *brush = brushes_of(w, own) + k;
            closing = max(closing, dot_product(load3(brush->normal),
                                               speed_of_point(w->world->motion + brush->body,
                                                              load3(brush->arm)) -
                                                   w->now[own].velocity.xyz));
        }
        w->jolts[own] = closing * w->plan.listing_time;
    }
}

STAGE void list_snags(const Swarm *w, uint first)
{
    Snagger snaggers[WIDTH];
    uint lanes = 0;
    for (uint lane = 0; lane < WIDTH; lane++) {
        Snagger *snagger = snaggers + lane;
        snagger->particle = first + lane;
        snagger->count = 0;
        if (!w->threads[first + lane])
            continue;
        lanes |= 1u << lane;
        recall_snag_grips(w, first + lane, &snagger->grips);
        list_crossings(w, snagger);
    }
    /* No corner of a pane is further than two threads. */
    const Real sweep = 2.0f * sqrt(REAL_AT(w->thread_squares, first)) + (SNAG_REACH + SNAG_SPARE) * w->plan.spacing +
                       length3(load_member(w->now, velocity, first).xyz) * w->plan.listing_time;
    const Vec3 points = load_member(w->now, position, first).xyz;
    for (uint body = 0; lanes && body < w->world->settings->body_count; body++)
        for (uint near = lanes & lanes_near_body(w, body, points, sweep); near;)
            snag_body(w, snaggers + take_lane(&near), body);
    for (uint lane = 0; lane < WIDTH; lane++)
        set_length(w, LIST_OF_SNAGS, first + lane, snaggers[lane].count);
}
