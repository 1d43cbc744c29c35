/* A large world is cut into cubic tiles, so that one group can solve all the colours of a tile
 * while its rows are in the cache, and meet the others only between tilings.
 *
 * There are four tilings, each a quarter of a tile further along every axis. Two bodies within a
 * quarter of each other are parted by at most three of them, one for each axis, and their contact
 * is solved in the first that has both in one tile. The few that none holds are "strays", which are
 * solved colour by colour, as in a world without tiles.
 *
 * Tiles are hashed into slots. Those of one tiling share no moving body, so the number of slots
 * changes no bit. */
#include "core/pack.cl"

/* In outer radii of a typical body. A tile of a pile then has about 400, and 0.5 MB of rows. */
#define TILE_QUARTER 2.6f
#define SIZE_SAMPLES 9

/* A body's place counts quarters in three fields of nine bits, each with a spare bit above it. */
#define IN_EACH_FIELD(bits) ((bits) | (bits) << 10 | (bits) << 20)
#define NO_TILE 0xffffffffu

INLINE float sampled_radius(const State *s, uint world, uint sample)
{
    const uint apart = s->settings[world].body_count / SIZE_SAMPLES;
    return s->outer_radius[numbered_body(s, world, apart / 2 + apart * sample)];
}

/* Returns the quarters in a metre, or 0. The median is of a sample, since any size is right. */
INLINE float fit_tiles(const State *s, uint world)
{
    const uint count = s->settings[world].body_count;
    if (!tile_count(s) || count < s->layout.least_tiled)
        return 0.0f;
    float median = FAR;
    for (uint i = 0; i < SIZE_SAMPLES; i++) {
        const float own = sampled_radius(s, world, i);
        uint no_larger = 0;
        for (uint j = 0; j < SIZE_SAMPLES; j++)
            no_larger += sampled_radius(s, world, j) <= own;
        median = 2 * no_larger > SIZE_SAMPLES && own < median ? own : median;
    }
    return 1.0f / (TILE_QUARTER * median + TINY);
}

INLINE bool is_tiled(const State *s)
{
    return WITH_TILES && s->packs->tile_quarters_per_metre > 0.0f;
}

INLINE Uint quarter_at(const State *s, Real coordinate)
{
    const Real quarters = limited(coordinate * s->packs->tile_quarters_per_metre, 0x1p21f);
    return as_unsigned(quarters + 0x1.8p23f) & 511u;
}

INLINE void place_in_tiles(const State *s, uint world, uint first)
{
    const Vec3 at = load_block(s->position, first).xyz;
    INT_AT(s->tile_places, first - first_body(s, world)) =
        as_bits(quarter_at(s, at.x) | quarter_at(s, at.y) << 10 | quarter_at(s, at.z) << 20);
}

INLINE uint tile_at(uint place, uint tiling)
{
    return (place + IN_EACH_FIELD(tiling)) >> 2 & IN_EACH_FIELD(127u);
}

/* Among the slots of all tilings. The pitches are those of the broad phase, and spread as evenly.
 */
INLINE uint slot_of_tile(const State *s, uint place, uint tiling)
{
    const uint tile = tile_at(place, tiling), slots = s->layout.tile_slots;
    const uint key = (tile & 127) + (tile >> 10 & 127) * (slots * 773 >> 10 | 1) +
                     (tile >> 20) * (slots * 583 >> 10 | 1);
    return tiling * slots + (key & (slots - 1));
}

/* The slot in which it is solved, or NO_TILE. */
INLINE uint tile_of_contact(const State *s, uint world, __global const Contact *contact)
{
    const uint a = s->tile_places[contact->a - first_body(s, world)];
    const uint b = s->tile_places[contact->moved - first_body(s, world)];
    for (uint tiling = 0; tiling < TILINGS; tiling++)
        if (tile_at(a, tiling) == tile_at(b, tiling))
            return slot_of_tile(s, a, tiling);
    return NO_TILE;
}

/* Where its colours are, after those of the strays. */
INLINE uint first_colour_of(const State *s, uint tile)
{
    return pack_colour_slots(s) + tile * MASK_COLOURS;
}

/* Between two sweeps, a tile can move its own bodies. That saves launches, and a second read of its
 * rows. But it takes a world in which nothing else happens there, and no body is read by two tiles
 * while it moves. One that turns out otherwise has its step abandoned, and is marked as having
 * strays. */
INLINE bool tiles_move_bodies(const State *s)
{
    return tile_count(s) && !s->layout.has_strays && !s->stepping.has_restitution;
}

INLINE void note_stray(const State *s)
{
    shared_max(&s->packs->has_strays, 1);
}

INLINE bool can_move(const State *s, uint body)
{
    const float8 speeds = *(__global const float8 *)(s->motion + body);
    const int4 moves = (speeds.lo != 0.0f) | (speeds.hi != 0.0f);
    return moves.x | moves.y | moves.z | moves.w;
}

INLINE __global Tile *tile_of_body(const State *s, uint own, uint list)
{
    return s->tiles + slot_of_tile(s, s->tile_places[own], list * (TILINGS - 1));
}

INLINE void count_in_tiles(const State *s, uint world, uint body)
{
    const uint own = body - first_body(s, world);
    const bool moves = s->role[body] == ROLE_DYNAMIC || can_move(s, body);
    for (uint list = 0; list < BODY_TILINGS; list++)
        s->tile_ranks[own].in[list] =
            moves ? shared_add(&tile_of_body(s, own, list)->counted_bodies, 1) : NO_TILE;
}

INLINE void lay_out_bodies(const State *s, __global Tile *tile)
{
    const uint count = plain_swap(&tile->counted_bodies, 0);
    tile->first_body = count ? shared_add(&s->packs->tiled_body_count, count) : 0;
    tile->end_body = tile->first_body + count;
}

INLINE __global uint *tiled_bodies(const State *s)
{
    return (__global uint *)s->tiled_bodies;
}

INLINE void list_in_tiles(const State *s, uint world, uint body)
{
    const uint own = body - first_body(s, world);
    for (uint list = 0; list < BODY_TILINGS; list++)
        if (s->tile_ranks[own].in[list] != NO_TILE)
            tiled_bodies(s)[tile_of_body(s, own, list)->first_body + s->tile_ranks[own].in[list]] =
                body;
}
