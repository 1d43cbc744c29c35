/* How far a body has come, and how far it may get in this step. */
#include "core/state.cl"

typedef struct Travel {
    Real odometer; /* Of its fastest point, since the pairs were last found. */
    Real sweep;    /* Of its fastest point, in this step. */
    Real stride;   /* Of its centre, in this step. */
    Real leeway;   /* The part of both that its velocity does not explain. */
} Travel;

INLINE Travel as_travel(Vec4 packed)
{
    return (Travel){packed.xyz.x, packed.xyz.y, packed.xyz.z, packed.w};
}

/* What the odometer may read when the step ends. */
INLINE Real horizon_of(Travel travel)
{
    return travel.odometer + travel.sweep;
}

INLINE void store_travel(const State *s, uint first, Travel travel)
{
    store_block(s->travel, first,
                vec4(vec3(travel.odometer, travel.sweep, travel.stride), travel.leeway));
    REAL_AT(s->horizon, first) = horizon_of(travel);
}
