/* Closes the surface that a liquid presses on. An even pressure all round a body must push it
 * nowhere, and a slope of pressure must push it by its volume. But the faces of the particles do not
 * quite add up to that, and none lies where the body rests on another. Lengths are in spacings, and
 * a pressure is the force on one face. */
#include "particle/backing.cl"
#include "particle/brushes.cl"
#include "particle/ledger.cl"

/* A body that its liquid would shake more than this is a fainter wall. */
#define FIRM_LOAD TUNE(3)
/* A wall that is fainter than this is no longer smooth to a liquid. */
#define LEAST_FIRMNESS 0.75f
/* Of fixed point. */
#define AREA_UNIT 0x1p20f
/* Shares of the wet area. An opening is by chance up to this, and real from twice as much, as
 * behind a piston. */
#define CHANCE_OPENING TUNE(23)
/* The same, for the share by which the faces miss the body's volume. */
#define CHANCE_VOLUME TUNE(24)
/* A body is under the surface once its least pressure is this share of its mean. */
#define DEEP_ENOUGH TUNE(25)
/* A dry patch over what its rim marks out, since few particles lie deep in the corner. */
#define PATCH_PER_RIM TUNE(26)

INLINE float wall_firmness(const Swarm *w, uint body)
{
    const float load = (float)total_of(w->shoves[body].load) * (1.0f / LOAD_UNIT);
    return load > FIRM_LOAD ? sqrt(FIRM_LOAD / load) : 1.0f;
}

/* Faces have their areas as vectors. */
typedef struct Faces {
    float3 area, moment;    /* The second is about the body's centre. */
    float3 volume, thrust;  /* The sums of the areas times their depths, and their pressures. */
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

INLINE float3 take_vector(__global uint (*words)[2])
{
    const float3 value =
        (float3)((float)total_of(words[0]), (float)total_of(words[1]), (float)total_of(words[2]));
    for (uint i = 0; i < 3; i++)
        words[i][0] = words[i][1] = 0;
    return value;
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

INLINE void soak_face(const Swarm *w, uint body, float3 arm, float3 normal, float area,
                      float pressure)
{
    add_face(w, &w->soaks[body].wet, arm, normal * area, area, pressure);
    /* Floats of one sign are in the order of their bits. */
    shared_max(&w->soaks[body].shallowest, ~as_uint(pressure > 0.0f ? pressure : 0.0f));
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

/* What the sum of the particles' pushes lacks. A still body bears the reaction under a patch. */
INLINE Wrench close_surface(const Swarm *w, uint body)
{
    __global Soak *soak = w->soaks + body;
    if (!soak->shallowest)
        return (Wrench){0.0f, 0.0f};
    const float least = as_float(~plain_swap(&soak->shallowest, 0));
    const Faces wet = take_faces(w, &soak->wet), rim = take_faces(w, &soak->rim);
    const float3 down = downward(w);
    const float patch =
        rim.weight > 0.0f && is_backed(w->world, body, unit_or(-rim.area, down), w->plan.spacing)
            ? PATCH_PER_RIM
            : 0.0f;
    const float3 opening = wet.area - patch * rim.area,
                 volume = wet.volume - patch * rim.volume - opening * wet.depth,
                 thrust = wet.thrust - patch * rim.thrust - opening * wet.pressure,
                 excess = volume - down * w->volumes[body];
    float closed = by_chance(length_of(opening), CHANCE_OPENING * wet.weight),
          miss = length_of(excess);
    const float smooth =
        clamp(least / (DEEP_ENOUGH * fabs(wet.pressure) + TINY), 0.0f, 1.0f) *
        max((wall_firmness(w, body) - LEAST_FIRMNESS) / (1.0f - LEAST_FIRMNESS), 0.0f);
    if (smooth > 0.0f && (closed < 1.0f || patch > 0.0f) &&
        is_backed(w->world, body, unit_or(wet.area, down) * -1.0f, w->plan.spacing)) {
        closed = 1.0f;
        miss = max(dot_product(excess, down), 0.0f);
    }
    closed *= smooth;
    const float slope = by_chance(miss, CHANCE_VOLUME * w->volumes[body]) *
                        dot_product(thrust, down) / max(fabs(dot_product(volume, down)), 0.25f * w->volumes[body]);
    const float3 force = closed * (opening * wet.pressure + excess * slope);
    if (TUNE(31)>0 && w->substep==3 && w->step%20==19) {float g=9.81f*w->plan.liquid_mass; printf("D N %.2f %.2f %.2f A %.1f p %.1f least %.1f closed %.2f V %.1f/%.1f thr %.1f slope %.3f F %.1f E %.1f patch %.2f load %.1f v %.3f\n", wet.area.x,wet.area.y,wet.area.z,wet.weight,wet.pressure/g,least/g,closed,volume.z,w->volumes[body],-thrust.z/g,slope/g,((int)w->shoves[body].unused*1e-3f+force.z+patch*rim.thrust.z)/g,rim.area.z,patch,(float)total_of(w->shoves[body].load)/LOAD_UNIT,w->world->motion[body].velocity.z);}//TUNE
    enter_debt(w, in_fixed_point(w, (float4)(force * -w->time, 0.0f)));
    /* The middle of a triangle is two thirds of the way out to its base. */
    const float3 rim_moment = (2.0f / 3.0f) * patch * rim.moment;
    return (Wrench){force + patch * rim.thrust,
                    closed * wet.pressure * (wet.moment - rim_moment) + rim_moment * rim.pressure};
}
