/* The materials that meet at a contact: those of its bodies, unless their parts have their own. */
#include "core/state.cl"

/* A contact with terrain has a label in this many bits of its number; see collide/terrain.cl. */
#define LABEL_BITS 15

typedef struct Materials {
    Vec4 a, b;
} Materials;

/* Parts of one body have the same material if they have the same surface. */
INLINE uint surface_of_part(const State *s, uint body, uint part)
{
    return s->first_part[body] ? s->parts[s->first_part[body] - 1 + part].surface : 0;
}

INLINE float4 material_of_surface(const State *s, uint body, uint surface)
{
    return surface ? s->part_points[surface - 1] : s->material[body];
}

/* Of the parts of a and of b that make the contact with this number. */
INLINE uint2 surfaces_that_meet(const State *s, uint a, uint b, uint number)
{
    /* A round wall numbers a's parts again for each of its tangent planes. */
    if (!s->first_part[b])
        return (uint2)(s->first_part[a]
                           ? surface_of_part(s, a,
                                             number / 2 % s->parts[s->first_part[a] - 1].part_count)
                           : 0,
                       0);
    __global const Part *of_b = s->parts + (s->first_part[b] - 1);
    if (of_b->kind == PART_TERRAIN)
        return (uint2)(surface_of_part(s, a, (number >> LABEL_BITS) / 2), 0);
    return (uint2)(surface_of_part(s, a, number / 2 / of_b->part_count),
                   of_b[number / 2 % of_b->part_count].surface);
}

/* Of the row that starts at `first`, whose bodies are a and b. */
INLINE Materials materials_of_row(const State *s, uint first, Index a, Index b)
{
#ifdef HAS_CONVEX
    if (s->layout.has_part_surfaces) {
        const Index number = gather_index(s->contacts, part, get_index(s->row_contact + first));
        Quads of_a, of_b;
        FOR_EACH_LANE (lane) {
            const uint2 surfaces =
                surfaces_that_meet(s, a.lane[lane], b.lane[lane], number.lane[lane]);
            of_a.lane[lane] = material_of_surface(s, a.lane[lane], surfaces.x);
            of_b.lane[lane] = material_of_surface(s, b.lane[lane], surfaces.y);
        }
        return (Materials){from_quads(&of_a), from_quads(&of_b)};
    }
#endif
    return (Materials){gather(s->material, a), gather(s->material, b)};
}
