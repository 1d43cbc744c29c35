/* The broad phase pairs bodies with a skin to spare, and runs again only when one has used its
 * own up. */
#include "collide/margins.cl"
#include "collide/travel.cl"

/* Pairs for each moving body. With fewer, thicker skins save more rebuilds than they cost. A pile
 * has six with no skin at all. */
#define SPARSE_PAIRS (WITH_LOADS ? 6.5f : 1.5f)
#define CROWDED_PAIRS (WITH_LOADS ? 8.0f : 3.0f)
#define THICKEST_SKIN 16.0f
#define THINNEST_SLICED_SKIN 0.35f

/* A new list has every convex pair that is near tested again, so a skin must last for some steps,
 * and not just for some slices. */
INLINE bool is_thinly_sliced(const State *s)
{
    return has_array(s, carried) && s->stepping.halvings > 2;
}

/* The search leaves out the low halves of positions, so far out it must allow for this much. It is
 * kept in their w until the bodies move. */
INLINE void note_blur(const State *s, uint first)
{
    const Vec3 size = magnitudes(load_block(s->position, first).xyz);
    const Real blur = 2.0f * FLT_EPSILON * greater(greater(size.x, size.y), size.z) -
                      TIE_TOLERANCE * REAL_AT(s->outer_radius, first);
    store_block(s->position_low, first,
                vec4(load_block(s->position_low, first).xyz, greater(blur, 0.0f)));
}

/* Returns how many of the bodies move. */
STAGE uint renew_skins(const State *s, uint world, uint first)
{
    Travel travel = as_travel(load_block(s->travel, first));
    const float scale =
        max(s->worlds[world].skin_scale, is_thinly_sliced(s) ? THINNEST_SLICED_SKIN : 0.0f);
    const float steps = SKIN_STEPS * (is_thinly_sliced(s) ? slices_in_step(s) : 1.0f);
    const Real inner = REAL_AT(s->inner_radius, first);
    const Real ahead = lesser(steps * travel.stride, SKIN_LIMIT * inner);
    const Real skin = (scale < 1.0f ? scale : 1.0f) * ahead + scale * SKIN_AT_REST * inner;
    const Mask moves = travel.stride > 0.0f;
    REAL_AT(s->slack, first) = choose(moves, travel.stride + skin, 0.0f);
    REAL_AT(s->odometer, first) = travel.odometer = 0.0f;
    store_travel(s, first, travel);
    if (WITH_FINE_POSITIONS)
        note_blur(s, first);
    return popcount(lane_bits(moves));
}

/* After a step that found the pairs afresh. */
INLINE void adapt_skins(const State *s, uint world)
{
    __global WorldState *state = s->worlds + world;
    if (s->settings[world].body_count < ADAPTIVE_SKIN_BODIES)
        return;
    const float crowding = (float)state->pair_count / (float)(state->mover_count + 1);
    const float change = crowding < 0.25f * SPARSE_PAIRS ? 2.0f
                         : crowding < SPARSE_PAIRS       ? 1.2f
                         : crowding > CROWDED_PAIRS      ? 0.7f
                                                         : 1.0f;
    state->skin_scale = clamp(state->skin_scale * change, THINNEST_SKIN, THICKEST_SKIN);
}
