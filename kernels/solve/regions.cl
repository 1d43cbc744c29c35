/* On a CPU, each core's share of the contacts is a region, whose rows lie together. So every loop
 * over rows gives a core the same ones, and their bodies stay in its cache. A colour is still
 * solved in all regions at once, so their number changes no bit. */
#include "solve/tiles.cl"

#define WITH_REGIONS (WITH_SORT && GROUP_SIZE == 1)

INLINE uint fit_regions(const State *s, uint parts)
{
    return tile_count(s) || parts % PARTS_PER_CORE ? 1 : parts / PARTS_PER_CORE;
}

INLINE uint region_count(const State *s)
{
    return WITH_REGIONS ? s->packs->region_count : 1;
}

/* The first region has all the rows of the rare colours that no mask holds. */
INLINE uint regions_of_colour(const State *s, uint colour)
{
    return colour < MASK_COLOURS ? region_count(s) : 1;
}

/* The later regions have the tables that tiles would. */
INLINE uint first_colour_in_region(const State *s, uint region)
{
    return region ? first_colour_of(s, region - 1) : 0;
}

INLINE __global Colour *colour_in_region(const State *s, uint region, uint colour)
{
    return s->colours + first_colour_in_region(s, region) + colour;
}

/* What one part of the team takes of a colour: a share of each of some regions. */
typedef struct Portion {
    Span regions;
    Share share;
} Portion;

/* The parts are one, or a multiple of the regions. */
INLINE Portion portion_of(const State *s, uint colour, Share share)
{
    const uint regions = regions_of_colour(s, colour);
    if (regions == 1 || share.count == 1)
        return (Portion){{0, regions}, share};
    const uint each = share.count / regions, own = share.part / each;
    return (Portion){{own, own + 1}, {share.part % each, each}};
}

/* In a phase that the whole team shares. */
INLINE uint own_region(const State *s)
{
    return region_count(s) > 1 ? OWN_SHARE.part / PARTS_PER_CORE : 0;
}
