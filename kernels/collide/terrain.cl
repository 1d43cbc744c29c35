/* A body against a heightfield or a mesh. collide/terrain/search.cl gives the idea. */
#include "collide/box_on_field.cl"
#include "collide/parts.cl"
#include "collide/terrain/feet.cl"
#include "collide/terrain/walk.cl"

/* A fast body is followed as it glances off this many surfaces in one step, less one. */
#define MOST_LEGS 3

/* A contact's number is the normal that it began with, in five bits to an axis, so that the next
 * step can tell which one it goes on from. The bits above LABEL_BITS count the pair's sets of
 * clusters, or name a part of the set if the parts differ in material. */
#define LABEL_STEPS 15.0f
#define SAME_CONTACT_COSINE 0.9f

INLINE Surface surface_of(const State *s, uint body, const Convex *whole)
{
    __global const Part *part = s->parts + (s->first_part[body] - 1);
    return (Surface){(__global const TerrainHead *)(s->part_points + part->first_vertex),
                     -into_axes(whole->axes, whole->centre) - part->centre.xyz};
}

INLINE bool is_terrain(const State *s, uint body)
{
    return s->first_part[body] && s->parts[s->first_part[body] - 1].kind == PART_TERRAIN;
}

/* The ridge is a capsule of no thickness, cut to the length that matters. */
OUT_OF_LINE void offer_any_ridge(Search *search, const Encounter *e, const Ridge *ridge)
{
    const Convex *part = &search->part;
    const float3 offset = part->centre - ridge->start;
    const float range = part->outer_radius + (e->horizon - e->travelled);
    const float nearest = dot(offset, ridge->along);
    const float first = max(nearest - 2.0f * range, 0.0f);
    const float last = min(nearest + 2.0f * range, dot(ridge->end - ridge->start, ridge->along));
    const float3 away = offset - clamp(nearest, first, max(first, last)) * ridge->along;
    if (first >= last || dot(away, away) > range * range)
        return;
    const float half_length = 0.5f * (last - first);
    const Convex line = {.centre = ridge->start + (first + half_length) * ridge->along,
                         .axes = contact_frame(ridge->along),
                         .half_edges = (float3)(0.0f, 0.0f, half_length),
                         .inner_radius = part->inner_radius,
                         .outer_radius = max(half_length, part->outer_radius),
                         .kind = PART_CAPSULE};
    Touch touch;
    touch_parts(e, part, &line, 0, 0.0f, &touch);
    bool is_at_end = false;
    for (uint k = 0; k < touch.points.count; k++) {
        const float along =
            dot(touch.points.point[k].xyz + touch.flown - line.centre, ridge->along);
        is_at_end |= fabs(along) >
                     half_length - POINT_SPACING * touch.tolerance - fabs(touch.points.point[k].w);
    }
    if (!touch.points.count || !fit_to_ridge(search, ridge, is_at_end, &touch.normal))
        return;
    for (uint k = 0; k < touch.points.count; k++) {
        /* Feet are on the part, but these are midway to the ridge unless it is a ball. */
        const float4 point = touch.points.point[k];
        const float gap = part->kind == PART_BALL ? 0.0f : point.w + dot(touch.normal, touch.flown);
        offer_touch(search, point.xyz + 0.5f * gap * touch.normal, point.w, touch.normal);
    }
}

INLINE void offer_ridge(Search *search, const Encounter *e, const Facet *facet, uint edge,
                        bool is_fast)
{
    const Convex *part = &search->part;
    const Ridge ridge = ridge_of(&facet->triangle, facet->front, edge);
    const float bend = facet->side * facet->triangle.corner[edge].w;
    /* From inside the fold it is a valley. */
    if (bend < 0.0f && bend > -OPEN_BEND &&
        facet->side * dot(cross(ridge.along, ridge.beyond[1]), part->centre - ridge.start) > 0.0f)
        return;
    if (part->kind != PART_BOX || is_fast || bend < 0.0f || bend > GENTLE_BEND) {
        offer_any_ridge(search, e, &ridge);
        return;
    }
    const Convex box = with_sole_toward(*part, -facet->side * facet->front);
    Stretch stretch;
    if (find_stretch(&box, under_sole(&box, ridge.start), under_sole(&box, ridge.end),
                     reach_along(search, -box.axes.z), &stretch))
        offer_stretch(search, &box, &ridge, &stretch);
}

OUT_OF_LINE void search_triangles(Search *search, const Encounter *e, Walk *walk, bool is_fast)
{
    const Convex *part = &search->part;
    Encounter leg = *e;
    leg.course = search->course / e->last_share;
    leg.down = search->down;
    search->is_solid = is_field(&search->surface) && spans(&search->surface, part->centre.xy);
    for (Facet facet; walk_on(&search->surface, walk, &facet.triangle);) {
        facet.front = front_of(&facet.triangle);
        const float3 corner = facet.triangle.corner[0].xyz;
        const bool is_behind = dot(part->centre - corner, facet.front) < 0.0f;
        facet.side = is_behind && !search->is_solid ? -1.0f : 1.0f;
        const float3 normal = facet.side * facet.front;
        /* Rounding can leave a tiny triangle with no normal. */
        if (dot(normal, normal) < 0.5f ||
            dot(support_point(part, -normal) - corner, normal) - part->rounding >=
                reach_along(search, normal))
            continue;
        offer_feet(search, &facet);
        for (uint ridges = facet.triangle.marks & 7 * MARK_RIDGE; ridges;)
            offer_ridge(search, &leg, &facet, take_lane(&ridges), is_fast);
    }
}

/* `search` is where the step begins. */
INLINE void search_course(Search search, const Encounter *e, bool is_fast)
{
    const float3 extent = extent_of(&search.part) + search.allowance;
    const float3 centre = search.part.centre;
    for (uint leg = 0; leg < (is_fast ? MOST_LEGS : 1); leg++) {
        const float3 back = search.course < 0.0f ? search.course : 0.0f;
        Walk walk = begin_walk(&search.surface, centre - extent + back,
                               centre + extent + (search.course - back));
        search.struck_share = 1.0f;
        search_triangles(&search, e, &walk, is_fast);
        if (search.struck_share == 1.0f)
            return;
        const float3 flown = search.struck_share * search.course, rest = search.course - flown;
        search.flown += flown;
        search.surface.origin += flown;
        search.course = rest - dot(rest, search.struck) * search.struck;
    }
}

INLINE uint label_of(float3 normal)
{
    const float3 steps = normal * LABEL_STEPS + (LABEL_STEPS + 0.5f);
    return (uint)steps.x | (uint)steps.y << 5 | (uint)steps.z << 10;
}

INLINE float3 normal_of_label(uint label)
{
    return unit_or((float3)(label & 31, label >> 5 & 31, label >> 10 & 31) - LABEL_STEPS, 0.0f);
}

INLINE bool is_among(uint number, const uint *numbers, uint count)
{
    bool is_found = false;
    for (uint i = 0; i < count; i++)
        is_found |= numbers[i] == number;
    return is_found;
}

/* That of the last step's most alike contact, or a new one. Cached contacts come in no fixed order.
 */
INLINE uint number_for(const State *s, Pair pair, uint set, float3 normal, const uint *taken,
                       uint taken_count)
{
    uint chosen = set << LABEL_BITS | label_of(normal);
    float best = SAME_CONTACT_COSINE;
    FOR_EACH_CACHED (slot, s, s->world_of[pair.a], pair.a) {
        const uint number = s->contact_cache[slot].part_and_colour >> COLOUR_BITS;
        if (s->contact_cache[slot].key != pair.key || number >> LABEL_BITS != set ||
            is_among(number, taken, taken_count))
            continue;
        const float agreement = dot(normal_of_label(number), normal);
        if (agreement > best || (agreement == best && number < chosen))
            best = agreement, chosen = number;
    }
    while (is_among(chosen, taken, taken_count))
        chosen++;
    return chosen;
}

/* The nearest go first, so that they keep their numbers. Leaves the clusters empty. */
OUT_OF_LINE void add_clusters(const State *s, const Encounter *e, const Axes *ground, uint set,
                              Clusters *clusters)
{
    uint taken[MOST_CLUSTERS];
    for (uint done = 0; done < clusters->count; done++) {
        Cluster *cluster = clusters->list;
        for (uint i = 1; i < clusters->count; i++)
            if (clusters->list[i].least_separation < cluster->least_separation)
                cluster = clusters->list + i;
        const float3 normal = normal_of(cluster);
        taken[done] = number_for(s, s->pairs[e->pair], set, normal, taken, done);
        /* The ground never turns, so it needs no arm. */
        Touch touch = {out_of_axes(*ground, normal), -e->b_to_a, points_of(clusters, cluster), 0.0f,
                       taken[done]};
        for (uint k = 0; k < touch.points.count; k++)
            touch.points.point[k].xyz = out_of_axes(*ground, touch.points.point[k].xyz);
        add_touch(s, e, &touch);
        cluster->least_separation = INFINITY;
    }
    clusters->count = 0;
}

/* Returns a lower bound of the distance. As in collide_parts, the ball inside a fast part gets
 * contacts of its own. */
OUT_OF_LINE float collide_with_terrain(const State *s, const Encounter *e, Pair pair)
{
    const Convex ground = body_at(s, pair.b, -e->b_to_a);
    Convex whole = body_at(s, pair.a, 0.0f);
    const float rough = distance_to_box(&ground, whole.centre) - whole.outer_radius;
    if (!is_within_reach(e, rough))
        return rough;
    whole.axes = (Axes){into_axes(ground.axes, whole.axes.x), into_axes(ground.axes, whole.axes.y),
                        into_axes(ground.axes, whole.axes.z)};
    Clusters clusters;
    clusters.count = 0;
    clusters.course = into_axes(ground.axes, e->course);
    clusters.tolerance = TIE_TOLERANCE * whole.inner_radius;
    Search search = {.surface = surface_of(s, pair.b, &ground),
                     .clusters = &clusters,
                     .course = e->last_share * clusters.course,
                     .down = into_axes(ground.axes, e->down),
                     .turn = into_axes(ground.axes, e->turn),
                     .allowance = e->horizon - e->travelled - e->stride + e->leeway};
    const uint count = count_parts(s, pair.a);
    const bool has_surfaces = surface_of_part(s, pair.a, 0) != 0;
    const uint rounds = e->stride > FAST_STRIDE * whole.inner_radius ? 2 : 1;
    for (uint round = 0, set = 0; round < rounds; round++)
        for (uint i = 0; i < count; i++) {
            const Convex part = part_of(s, pair.a, &whole, i);
            const bool is_fast = e->stride > FAST_STRIDE * part.inner_radius;
            search.part = round ? ball_inside(part) : part;
            search.cosine = is_faceted(&search.part) ? faceted_cosine(part.inner_radius, e->stride)
                                                     : ROUND_COSINE;
            if (!round || (is_fast && part.kind != PART_BALL))
                search_course(search, e, is_fast);
            if (i + 1 == count || 2 * clusters.count > MOST_CLUSTERS ||
                surface_of_part(s, pair.a, i) != surface_of_part(s, pair.a, i + 1))
                add_clusters(s, e, &ground.axes, has_surfaces ? 2 * i + round : set++, &clusters);
        }
    return rough;
}

/* For a lane that find_under_boxes has dealt with. */
INLINE void add_finds(const State *s, const Encounter *e, Pair pair, const Finds *finds, uint lane)
{
    const float cosine = faceted_cosine(s->inner_radius[pair.a], e->stride);
    const Axes ground = axes_turned_by(s->orientation[pair.b]);
    Clusters clusters;
    clusters.count = 0;
    clusters.course = into_axes(ground, e->course);
    clusters.tolerance = TIE_TOLERANCE * s->inner_radius[pair.a];
    if (!add_as_one_cluster(&clusters, finds->point[lane], finds->normal[lane], finds->count[lane],
                            cosine))
        for (uint k = 0; k < finds->count[lane]; k++)
            add_to_clusters(&clusters, finds->point[lane][k], finds->normal[lane][k], cosine);
    add_clusters(s, e, &ground, 0, &clusters);
}
