/* Impulses carried from one step to the next. Points are matched by place, which holds where the
 * touching features flicker, as they do between equal boxes stacked flush. Impulses are kept as
 * they would be over the planned substep, since the next may be of another length. */
#include "solve/jam.cl"

/* The contacts of the block after next, and the cached contacts that those of the next block lead
 * to. */
INLINE void fetch_contacts_ahead(const State *s, uint first, bool to_recall)
{
    if (!can_fetch_block(s, first, 2))
        return;
    FOR_EACH_LANE (lane) {
        __global const Contact *next = s->contacts + s->row_contact[first + WIDTH + lane];
        __global const Contact *later = s->contacts + s->row_contact[first + 2 * WIDTH + lane];
        __global const CachedContact *cached =
            to_recall ? s->contact_cache + next->recalled - 1 : s->contact_cache + next->cached;
        fetch_ahead(&cached->point);
        fetch_ahead(&cached->earned);
        fetch_ahead(&later->cached);
        if (to_recall)
            fetch_ahead(&later->normal);
    }
}

/* Lanes that had no contact in the last step get any valid index. */
INLINE Mask find_all_cached(const State *s, Index contact, Index *cached)
{
    const Index recalled = gather_index(s->contacts, recalled, contact);
    FOR_EACH_LANE (lane)
        cached->lane[lane] = recalled.lane[lane] - (recalled.lane[lane] != 0);
    return index_values(recalled) != 0;
}

/* Where the first point is in the contact's plane, measured from a's centre. */
INLINE Vec3 first_point_place(__global const Row *row)
{
    return transform_back(get_mat3(&row->frame), get3(&row->arm_a));
}

/* Hands an old point's impulse to the nearest new point within `range`. */
INLINE void hand_over(__global Row *row, Real x, Real y, Vec3 impulse, Real range)
{
    const uint count = *row->point_count;
    Real nearest = range * range;
    Int heir = MAX_POINTS;
    for (uint k = 0; k < count; k++) {
        __global const RowPoint *point = row->point + k;
        const Real distance2 =
            (*point->x - x) * (*point->x - x) + (*point->y - y) * (*point->y - y);
        const Mask is_nearer = (distance2 < nearest) & (*point->normal_mass > 0.0f);
        nearest = choose(is_nearer, distance2, nearest);
        heir = is_nearer ? (Int)k : heir;
    }
    for (uint k = 0; k < count; k++) {
        __global Column3 *total = &row->point[k].impulse;
        set3(total, add(get3(total), choose3(heir == (int)k, impulse, zero3())));
    }
}

INLINE Real recall_earned_overlap(const State *s, Index contact)
{
    Index cached;
    const Mask is_known = find_all_cached(s, contact, &cached);
    const Index earned = gather_index_spaced((__global const uint *)&s->contact_cache->earned,
                                             sizeof(CachedContact) / sizeof(uint), cached);
    return choose(is_known, magnitude(as_real(index_values(earned))), 0.0f);
}

INLINE void recall_impulses(const State *s, __global Row *row, Index contact, Real range)
{
    Index cached;
    const Mask is_known = find_all_cached(s, contact, &cached);
    const float share = s->stepping.substep_share;
    FOR_EACH_POINT (k, row)
        set3(&row->point[k].impulse, zero3());
    if (has_rich_friction(s))
        set3(&row->rich.torque,
             choose3(is_known, scale(gather(s->last_torques, cached).xyz, share), zero3()));
    if (s->stepping.has_restitution)
        *row->bounces =
            WITH_LOADS ? choose(is_known, gather(s->last_normals, cached).w, 0.0f) : 0.0f;
    if (!any_lane(is_known))
        return;
    const Vec3 origin = first_point_place(row);
    const Vec4 ys = gather_member(s->contact_cache, y, cached);
    const Real y[MAX_POINTS] = {ys.xyz.x, ys.xyz.y, ys.xyz.z, ys.w};
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++) {
        const Vec4 old = gather_member(s->contact_cache, point[k], cached);
        const Mask bore_load = is_known & (old.xyz.z > 0.0f);
        if (any_lane(bore_load))
            hand_over(row, old.w - origin.x, y[k] - origin.y, scale(old.xyz, share),
                      choose(bore_load, range, 0.0f));
    }
}

INLINE Mask refined_lanes(const State *s, __global const Row *row)
{
    const Index world = look_up(s->world_of, get_index(row->a));
    Index repeat;
    for (uint lane = 0; lane < WIDTH; lane++)
        repeat.lane[lane] = PEEK(&s->worlds[world.lane[lane]].must_repeat);
    return index_values(repeat) == REPEAT_REFINED;
}

/* A slice that was too coarse leaves impulses that may be far off, so it starts again from those
 * that it had. */
STAGE void restore_impulses(const State *s, uint first)
{
    __global Row *row = row_at(s, first);
    const Mask restores = refined_lanes(s, row);
    if (!any_lane(restores))
        return;
    Vec3 solved[MAX_POINTS];
    const Real bounces = s->stepping.has_restitution ? *row->bounces : 0.0f;
    const Vec3 torque = has_rich_friction(s) ? get3(&row->rich.torque) : zero3();
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++)
        solved[k] = k < *row->point_count ? get3(&row->point[k].impulse) : zero3();
    recall_impulses(s, row, get_index(s->row_contact + first), least_radius(s, row));
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++)
        if (k < *row->point_count) {
            __global RowPoint *point = row->point + k;
            set3(&point->impulse, choose3(restores, get3(&point->impulse), solved[k]));
            *point->rebound = choose(restores, 0.0f, *point->rebound);
        }
    if (s->stepping.has_restitution)
        *row->bounces = choose(restores, *row->bounces, bounces);
    if (has_rich_friction(s))
        set3(&row->rich.torque, choose3(restores, get3(&row->rich.torque), torque));
}

STAGE void remember_impulses(const State *s, uint first)
{
    __global const Row *row = row_at(s, first);
    fetch_contacts_ahead(s, first, false);
    const Index contact = get_index(s->row_contact + first);
    const Index cached = gather_index(s->contacts, cached, contact);
    const Vec3 origin = first_point_place(row);
    const float per_share = 1.0f / s->stepping.substep_share;
    Real y[MAX_POINTS];
    Mask was_pressed = *row->deepest < 0.0f;
    UNROLL
    for (uint k = 0; k < MAX_POINTS; k++) {
        Vec4 kept = vec4(zero3(), 0.0f);
        y[k] = 0.0f;
        if (k < *row->point_count) {
            __global const RowPoint *point = row->point + k;
            kept = vec4(scale(lasting_impulse(point), per_share), origin.x + *point->x);
            y[k] = origin.y + *point->y;
            was_pressed |= (kept.xyz.z > 0.0f) | (*point->separation < 0.0f);
        }
        scatter_member(s->contact_cache, point[k], cached, kept);
    }
    scatter_member(s->contact_cache, y, cached, vec4(vec3(y[0], y[1], y[2]), y[3]));
    if (WITH_LOADS)
        scatter(s->last_normals, cached,
                vec4(get3(&row->frame.z), s->stepping.has_restitution ? *row->bounces : 0.0f));
    if (has_rich_friction(s))
        scatter(s->last_torques, cached, vec4(scale(get3(&row->rich.torque), per_share), 0.0f));
    const Real overlap =
        WITH_LOADS && s->packs->forgives ? earned_overlap(s, row, refined_lanes(s, row)) : FAR;
    const Reals earned = {choose(was_pressed, -magnitude(overlap), magnitude(overlap))};
    const Reals depth = {origin.z};
    FOR_EACH_LANE (lane) {
        s->contact_cache[cached.lane[lane]].earned = earned.lane[lane];
        if (WITH_LOADS)
            s->last_depths[cached.lane[lane]] = depth.lane[lane];
    }
}
