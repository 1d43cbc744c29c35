/* Closes the surface that a liquid presses on. An even pressure all round a body must push it
 * nowhere, and a slope of pressure must push it by its volume. But the faces of the particles do
 * not quite add up to that, and none lies where the body rests on another. Lengths are in spacings,
 * and a pressure is the force on one face. */
#include "features/particles/backing.cl"
#include "features/particles/brushes.cl"
#include "features/particles/ledger.cl"

/* A wall that is fainter than this is no longer smooth to a liquid. */
#define LEAST_FIRMNESS 0.75f
/* Of fixed point. */
#define AREA_UNIT 0x1p20f
/* Shares of the wet area. An opening is by chance up to these, and real from twice as much: behind
 * a piston or a plug, which have rims, and in a hollow wake. */
#define RIMMED_OPENING 0.08f
#define FREE_OPENING 0.25f
/* The same, for the share by which the faces miss the body's volume. */
#define CHANCE_VOLUME 0.25f
/* Faces that enclose less than this share of it say little of the slope. */
#define LEAST_VOLUME 0.25f
/* A body counts as under the surface until it stands this far out, and not from twice as far. */
#define AWASH 0.3f
/* The area of soaked solids that shows a body's dry side to lie on a bed, and not open to the air.
 */
#define LEAST_BED 0.5f
/* A dry patch over what its rim marks out, since few particles lie deep in the corner. */
#define PATCH_PER_RIM 1.5f

/* Faces have their areas as vectors. */
typedef struct Faces {
    float3 area, moment;   /* The second is about the body's centre. */
    float3 volume, thrust; /* The sums of the areas times their depths, and their pressures. */
    float weight;
    float depth, pressure; /* Means, by that weight. */
} Faces;

INLINE float pressure_unit(const Swarm *w)
{
    return w->plan.substep * w->plan.shove_unit;
}

INLINE float3 downward(const Swarm *w)
{
    return unit_or(w->plan.gravity.xyz, (float3)(0.0f, 0.0f, -1.0f));
}

INLINE void add_vector(__global uint (*words)[2], float3 value)
{
    shared_add_long(words[0], (long)value.x);
    shared_add_long(words[1], (long)value.y);
    shared_add_long(words[2], (long)value.z);
}

INLINE float take_total(__global uint words[2])
{
    const float value = (float)total_of(words);
    words[0] = words[1] = 0;
    return value;
}

INLINE float3 take_vector(__global uint (*words)[2])
{
    return (float3)(take_total(words[0]), take_total(words[1]), take_total(words[2]));
}

INLINE void add_face(const Swarm *w, __global FaceSum *sum, float3 arm, float3 area, float weight,
                     float pressure)
{
    const float depth = dot_product(arm, downward(w)), pressed = pressure * pressure_unit(w);
    add_vector(sum->area, area * AREA_UNIT);
    add_vector(sum->moment, cross_product(arm, area) * AREA_UNIT);
    add_vector(sum->volume, area * (depth * AREA_UNIT));
    add_vector(sum->thrust, area * pressed);
    add_vector(sum->weighed, weight * (float3)(AREA_UNIT, depth * AREA_UNIT, pressed));
}

INLINE Faces take_faces(const Swarm *w, __global FaceSum *sum)
{
    const float3 weighed =
        take_vector(sum->weighed) / (float3)(AREA_UNIT, AREA_UNIT, pressure_unit(w));
    return (Faces){take_vector(sum->area) / AREA_UNIT,
                   take_vector(sum->moment) / AREA_UNIT,
                   take_vector(sum->volume) / AREA_UNIT,
                   take_vector(sum->thrust) / pressure_unit(w),
                   weighed.x,
                   weighed.x > 0.0f ? weighed.y / weighed.x : 0.0f,
                   weighed.x > 0.0f ? weighed.z / weighed.x : 0.0f};
}

INLINE void soak_face(const Swarm *w, float mass, uint body, float3 arm, float3 normal, float area,
                      float pressure)
{
    add_face(w, &w->soaks[body].wet, arm, normal * area, area, pressure);
    shared_add_long(w->soaks[body].mass, (long)(area * AREA_UNIT * (mass / w->plan.liquid_mass)));
}

INLINE void soak_pore(const Swarm *w, uint body, float3 area)
{
    add_vector(w->soaks[body].pores, area * AREA_UNIT);
}

INLINE void soak_rim(const Swarm *w, uint body, float3 arm, float3 area, float length,
                     float pressure)
{
    add_face(w, &w->soaks[body].rim, arm, area, length, pressure > 0.0f ? pressure : 0.0f);
}

typedef struct Wrench {
    float3 force, moment;
} Wrench;

/* 1 for a miss that is no more than chance, and 0 for one of twice that. */
INLINE float by_chance(float miss, float chance)
{
    return clamp(2.0f - miss / (chance + TINY), 0.0f, 1.0f);
}

/* How far its top lies above the level at which the pressure would end. */
INLINE float freeboard_of(const Swarm *w, uint body, const Faces *wet, float weight)
{
    const float4 shape = w->world->shape[body];
    const float3 down = rotated(undone(present_orientation(w->world, body)), downward(w));
    return (dot_product(fabs(down), shape.xyz) + shape.w) / w->plan.spacing + wet->depth -
           fabs(wet->pressure) / (weight + TINY);
}

/* The faces, with the dry patch that `rim` marks out. Any opening is shut at the mean depth. */
INLINE Faces patched(const Faces *wet, const Faces *rim, float patch)
{
    Faces all = *wet;
    all.area -= patch * rim->area;
    /* The middle of a triangle is two thirds of the way out to its base. */
    all.moment -= (2.0f / 3.0f) * patch * rim->moment;
    all.volume -= patch * rim->volume + all.area * wet->depth;
    all.thrust -= patch * rim->thrust + all.area * wet->pressure;
    return all;
}

/* For a body under the surface. `mass` is that of a particle of the liquid round it. */
INLINE Wrench mend_faces(const Swarm *w, uint body, const Faces *all, float3 dry_way, float3 pores,
                         float chance, float mass)
{
    const float3 down = downward(w), excess = all->volume - down * w->volumes[body];
    const float volume = w->volumes[body], lift = dot_product(all->thrust, down);
    const bool is_landing =
        mass * volume * w->world->mobility[body].w < 1.0f && is_backed(w, body, down, WIDEST_SEAM);
    /* The layer that it squeezes has more area than its share, which opens nothing. */
    if (is_landing && dot_product(all->area, down) > 0.0f)
        chance = FREE_OPENING;
    float closed = by_chance(length_of(all->area), chance * all->weight),
          whole = by_chance(length_of(excess), CHANCE_VOLUME * volume);
    /* One layer that is spread thin in a gap has too little area, and would suck the body in. */
    if (closed * whole < 1.0f &&
        (dot_product(pores, dry_way) > LEAST_BED || is_backed(w, body, dry_way, BED_REACH))) {
        closed = 1.0f;
        whole = by_chance(dot_product(excess, down), CHANCE_VOLUME * volume);
    }
    const float slope = lift / max(fabs(dot_product(all->volume, down)), LEAST_VOLUME * volume);
    float3 force = all->area * all->pressure + excess * (whole * slope);
    /* A real film drains from under a body that sinks. The last layer of particles would bear it.
     */
    if (is_landing && dot_product(excess, down) < 2.0f * CHANCE_VOLUME * volume)
        force += down * max(lift - whole * slope * dot_product(excess, down) -
                                volume * mass * length_of(w->plan.gravity.xyz),
                            0.0f);
    return (Wrench){closed * force, (closed * all->pressure) * all->moment};
}

/* What the sum of the particles' pushes lacks. A still body bears the reaction under a patch. */
INLINE Wrench close_surface(const Swarm *w, uint body)
{
    __global Soak *soak = w->soaks + body;
    if (!total_of(soak->wet.weighed[0]))
        return (Wrench){0.0f, 0.0f};
    const Faces wet = take_faces(w, &soak->wet), rim = take_faces(w, &soak->rim);
    const float3 pores = take_vector(soak->pores) / AREA_UNIT;
    const float mass = w->plan.liquid_mass * take_total(soak->mass) / (AREA_UNIT * wet.weight);
    const bool is_bedded =
        rim.weight > 0.0f && is_backed(w, body, unit_or(-rim.area, downward(w)), WIDEST_SEAM);
    const float patch = is_bedded ? PATCH_PER_RIM : 0.0f;
    const Wrench seeping = {patch * rim.thrust, (2.0f / 3.0f) * patch * rim.pressure * rim.moment};
    const float share =
        by_chance(freeboard_of(w, body, &wet, mass * length_of(w->plan.gravity.xyz)), AWASH) *
        max((wall_firmness(w, body) - LEAST_FIRMNESS) / (1.0f - LEAST_FIRMNESS), 0.0f);
    if (share == 0.0f)
        return seeping;
    const Faces all = patched(&wet, &rim, patch);
    const Wrench mending = mend_faces(w, body, &all, unit_or(-wet.area, downward(w)), pores,
                                      rim.weight > 0.0f ? RIMMED_OPENING : FREE_OPENING, mass);
    enter_debt(w, in_fixed_point(w, (float4)(mending.force * (-share * w->time), 0.0f)));
    return (Wrench){seeping.force + share * mending.force, seeping.moment + share * mending.moment};
}
