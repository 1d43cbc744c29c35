/* Closes the surface that a liquid presses on. An even pressure all round a body must push it
 * nowhere, but the faces of its particles do not quite add up to nothing, and none lies where the
 * body rests on another. Lengths are in spacings, and a pressure is the force on one face. */
#include "particle/brushes.cl"
#include "particle/ledger.cl"

/* A body that its liquid would shake more than this is a fainter wall. */
#define FIRM_LOAD TUNE(3)
/* A wall that is fainter by this share is no longer smooth to a liquid. */
#define FIRM_ENOUGH 0.25f
/* Of fixed point. */
#define AREA_UNIT 0x1p20f
/* Shares of the wet area. A greater opening is real, as behind a piston. */
#define CHANCE_OPENING TUNE(32)
#define REAL_OPENING (2*TUNE(32))
/* A body is under the surface once its least pressure is this share of its mean. */
#define DEEP_ENOUGH 0.2f
/* Bounds on a dry patch, in areas of its rim. Between them, the wet faces say how large it is. */
#define LEAST_PATCH TUNE(17)
#define MOST_PATCH 1.6f

INLINE float wall_firmness(const Swarm *w, uint body)
{
    const float load = (float)total_of(w->shoves[body].load) * (1.0f / LOAD_UNIT);
    return load > FIRM_LOAD ? sqrt(FIRM_LOAD / load) : 1.0f;
}

/* Faces have their areas as vectors, and the moments of those about the body's centre. */
typedef struct Faces {
    float3 area, moment;
    float weight, pressure; /* The mean, by that weight. */
} Faces;

INLINE float pressure_unit(const Swarm *w)
{
    return w->time * w->plan.shove_unit;
}

INLINE void add_face(const Swarm *w, __global FaceSum *sum, float3 arm, float3 area, float weight,
                     float pressure)
{
    const float3 moment = cross_product(arm, area);
    const float parts[7] = {area.x, area.y, area.z, moment.x, moment.y, moment.z, weight};
    UNROLL
    for (uint i = 0; i < 7; i++)
        shared_add_long(sum->part[i], (long)(parts[i] * AREA_UNIT));
    shared_add_long(sum->part[7], (long)(weight * pressure * pressure_unit(w)));
}

INLINE Faces take_faces(const Swarm *w, __global FaceSum *sum)
{
    float parts[8];
    for (uint i = 0; i < 8; i++) {
        parts[i] = (float)total_of(sum->part[i]) / (i < 7 ? AREA_UNIT : pressure_unit(w));
        sum->part[i][0] = sum->part[i][1] = 0;
    }
    return (Faces){(float3)(parts[0], parts[1], parts[2]), (float3)(parts[3], parts[4], parts[5]),
                   parts[6], parts[6] > 0.0f ? parts[7] / parts[6] : 0.0f};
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
    add_face(w, &w->soaks[body].rim, arm, area, length, pressure);
}

typedef struct Wrench {
    float3 force, moment;
} Wrench;

/* What the sum of the particles' pushes lacks. A still body bears the reaction under a patch. */
INLINE Wrench close_surface(const Swarm *w, uint body)
{
    __global Soak *soak = w->soaks + body;
    if (!soak->shallowest)
        return (Wrench){0.0f, 0.0f};
    const float least = as_float(~plain_swap(&soak->shallowest, 0));
    const Faces wet = take_faces(w, &soak->wet), rim = take_faces(w, &soak->rim);
    const float patch =
        clamp(dot_product(wet.area, rim.area) / (dot_product(rim.area, rim.area) + TINY),
              LEAST_PATCH, MOST_PATCH);
    const float3 opening = wet.area - patch * rim.area;
    const float by_chance = clamp((REAL_OPENING - length_of(opening) / (wet.weight + TINY)) /
                                      (REAL_OPENING - CHANCE_OPENING),
                                  0.0f, 1.0f);
    const float even = TUNE(23) * by_chance * clamp(wet.pressure, 0.0f, least / DEEP_ENOUGH) *
                       max(1.0f - (1.0f - wall_firmness(w, body)) / FIRM_ENOUGH, 0.0f);
    if (TUNE(31)>0 && w->substep==3 && w->step%10==9) {float g=9.81f*w->plan.liquid_mass; printf("D N %.2f %.2f %.2f A %.1f p %.1f least %.1f even %.1f Fz %.1f net %.1f E %.1f load %.1f v %.3f\n", wet.area.x,wet.area.y,wet.area.z,wet.weight,wet.pressure/g,least/g,even/g,w->shoves[body].unused*1e-3f/g,w->shoves[body].unused*1e-3f/g+even*opening.z/g,rim.area.z,(float)total_of(w->shoves[body].load)/LOAD_UNIT,w->world->motion[body].velocity.z);}//TUNE
    const float seeping = patch * max(rim.pressure, 0.0f);
    enter_debt(w, in_fixed_point(w, (float4)(opening * (-even * w->time), 0.0f)));
    return (Wrench){opening * even + rim.area * seeping,
                    (wet.moment - patch * rim.moment) * even + rim.moment * seeping};
}
