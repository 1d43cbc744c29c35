/* Friction is a spring that slips, so each contact remembers how far it is stretched. These carry
 * that from one making of the lists to the next, and from step to step. */
#include "features/particles/swarm.cl"

/* The top bits of a key. The rest is a particle, or a body with the low bits of a part. */
enum GripKind {
    GRIP_OF_SNAG, /* Its part is never 0. */
    GRIP_ON_PARTICLE,
    GRIP_ON_BODY,
    GRIP_NORMAL /* Not a grip: the side of a body that the particle was pressed on. */
};

/* Not a grip either. It is kept first. See features/particles/dents.cl. */
#define KEY_OF_DENT 1u

typedef struct Grips {
    float3 value[KEPT_GRIPS];
    uint key[KEPT_GRIPS];
    uint count;
} Grips;

INLINE uint grip_key(enum GripKind kind, uint subject, uint part)
{
    return (uint)kind << 30 | part % 64 << 24 | subject;
}

/* Twelve spheres fit round one. More only press on it when it is being crushed, and then slip. */
INLINE void keep_grip(Grips *grips, uint key, float3 value)
{
    if (grips->count < KEPT_GRIPS) {
        grips->key[grips->count] = key;
        grips->value[grips->count++] = value;
    }
}

INLINE float3 find_grip(const Grips *grips, uint key)
{
    for (uint i = 0; i < grips->count; i++)
        if (grips->key[i] == key)
            return grips->value[i];
    return 0.0f;
}

/* A contact that bears a load never has a grip of exactly nothing. */
#define LEAST_GRIP 1e-18f

INLINE bool is_gripping(float3 grip)
{
    return (grip.x != 0.0f) | (grip.y != 0.0f) | (grip.z != 0.0f);
}

STAGE void gather_grips(const Swarm *w, uint particle, Grips *grips)
{
    grips->count = 0;
    if (dent_of(w, particle) > 0.0f)
        keep_grip(grips, KEY_OF_DENT, dent_of(w, particle));
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        if (!is_gripping(load3(brush->grip)))
            continue;
        keep_grip(grips, grip_key(GRIP_ON_BODY, brush->body, brush->part), load3(brush->grip));
        keep_grip(grips, grip_key(GRIP_NORMAL, brush->body, brush->part), load3(brush->normal));
    }
    for (uint k = 0; k < *length_at(w, LIST_OF_GRAINS, particle); k++) {
        __global const float *x = grips_of(w, particle) + 3 * k * LIST_TILE;
        const float3 grip = (float3)(x[0], x[LIST_TILE], x[2 * LIST_TILE]);
        if (is_gripping(grip))
            keep_grip(grips,
                      grip_key(GRIP_ON_PARTICLE,
                               neighbours_of(w, LIST_OF_GRAINS, particle)[k * LIST_TILE], 0),
                      grip);
    }
}

INLINE void add_snag_grips(const Swarm *w, uint particle, Grips *grips)
{
    for (uint k = 0; k < *length_at(w, LIST_OF_SNAGS, particle); k++) {
        __global const Snag *snag = snags_of(w, particle) + k;
        if (is_gripping(load3(snag->grip)))
            keep_grip(grips, snag->key, load3(snag->grip));
    }
}

/* As words, since a key may look like a number that a device would flush to zero. */
INLINE __global uint4 *kept_grips_of(const Swarm *w, uint particle)
{
    return (__global uint4 *)w->kept_grips + (size_t)particle * KEPT_GRIPS;
}

INLINE float kept_dent(const Swarm *w, uint particle)
{
    const uint4 kept = *kept_grips_of(w, particle);
    return kept.w == KEY_OF_DENT ? as_float(kept.x) : 0.0f;
}

INLINE void save_grips(const Swarm *w, uint particle)
{
    Grips grips;
    gather_grips(w, particle, &grips);
    add_snag_grips(w, particle, &grips);
    __global uint4 *kept = kept_grips_of(w, particle);
    for (uint i = 0; i < KEPT_GRIPS && (i < grips.count || kept[i].w); i++)
        kept[i] = i < grips.count
                      ? (uint4)(as_uint4((float4)(grips.value[i], 0.0f)).xyz, grips.key[i])
                      : 0;
}

INLINE void recall_grips(const Swarm *w, uint particle, Grips *grips)
{
    grips->count = 0;
    if (w->plan.has_solids && w->substep > 0)
        gather_grips(w, particle, grips);
    else if (w->plan.has_solids)
        for (__global const uint4 *kept = kept_grips_of(w, particle);
             grips->count < KEPT_GRIPS && kept->w; kept++)
            keep_grip(grips, kept->w, as_float4(*kept).xyz);
}

INLINE void recall_snag_grips(const Swarm *w, uint particle, Grips *grips)
{
    grips->count = 0;
    if (w->substep > 0)
        add_snag_grips(w, particle, grips);
    else
        recall_grips(w, particle, grips);
}
