/* What a body is to a liquid: it takes up part of the kernel, and stands in for the neighbours that
 * would have been there. */
#include "features/particles/bodies.cl"

/* In spacings. A firm wall holds a liquid off by its pressure, and need not touch it. */
#define WALL_YIELD 0.2f
/* In masses per substep. The layer on a hard wall is dense, and buckles with a pop. */
#define HARD_DAMPING 0.1f
/* The stress of a turbulent boundary layer, in densities and squares of the speed. */
#define WALL_FRICTION 0.015f
/* Makes up for the shear of the neighbours that a wall displaces. */
#define WALL_SHEAR 1.25f
#define LEAST_SHEARED_GAP 0.3f
/* Much more would pump the gap empty, and the liquid would burst back into it. */
#define MOST_DRAINAGE 0.3f
#define FACING_COSINE 0.9f

/* Lengths are in spacings. A faint wall's density and push fade alike, or they would do work. */
typedef struct Wetting {
    float3 normal;
    float gap, density, area, firmness;
} Wetting;

INLINE Wetting wetting_of(const Swarm *w, uint particle, __global const Brush *brush)
{
    const float gap = gap_of_brush(w, brush, w->now[particle].position.xyz) / w->plan.spacing,
                firmness = wall_firmness(w, brush->body);
    const Cover cover = is_moving(w, brush->body) ? soft_cover(gap) : hard_cover(gap);
    return (Wetting){load3(brush->normal), gap, firmness * cover.density, firmness * cover.area,
                     firmness};
}

INLINE float3 speed_past(const Swarm *w, uint particle, __global const Brush *brush)
{
    return w->now[particle].velocity.xyz -
           speed_of_point(w->world->motion + brush->body, load3(brush->arm));
}

/* What they add to a particle's density, and the rate at which that grows. */
STAGE float2 density_of_walls(const Swarm *w, uint particle)
{
    float density = 0.0f, closing = 0.0f;
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        const Wetting wall = wetting_of(w, particle, brush);
        density += wall.density;
        closing -= wall.area * dot_product(wall.normal, speed_past(w, particle, brush));
    }
    return (float2)(density, closing / w->plan.spacing);
}

/* The particle's own, carried to the wall as if at rest. It is given as a force on one face. */
INLINE float pressure_on_wall(const Swarm *w, uint particle, float mass, const Wetting *wall)
{
    const float own = w->now[particle].velocity.w * w->plan.spacing * w->plan.spacing;
    const float head = -mass * wall->gap * dot_product(w->plan.gravity.xyz, wall->normal),
                most = own > 0.0f ? own : 0.0f;
    return own + (head > most ? most : head < -most ? -most : head);
}

/* Where a moving body meets a still one, each particle marks a length of the rim of the dry patch
 * between them. By Green's theorem, the triangles from the middle to those lengths add up to it. */
INLINE void trace_rims(const Swarm *w, uint particle, uint body, const Wetting *wall, float3 arm)
{
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        if (is_moving(w, brush->body))
            continue;
        const Wetting bed = wetting_of(w, particle, brush);
        if (bed.area == 0.0f)
            continue;
        const float3 across = wall->normal - bed.normal * dot_product(wall->normal, bed.normal);
        const float length = bed.area * wall->area / wall->firmness;
        soak_rim(w, body, arm - bed.normal * bed.gap,
                 bed.normal * (0.5f * length * dot_product(arm, across)),
                 length * dot_product(across, across),
                 pressure_on_wall(w, particle, w->traits[particle].x, &bed));
    }
}

/* A real film drains from under a body that sinks, but a particle is too big to. So one that has
 * less than a spacing is sent outward, by this much for each unit of the body's push. */
INLINE float3 drainage_of(const Swarm *w, uint particle, __global const Brush *brush,
                          const Wetting *wall)
{
    if (w->traits[particle].x * w->volumes[brush->body] * w->world->mobility[brush->body].w >= 1.0f)
        return 0.0f;
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *other = brushes_of(w, particle) + k;
        const float3 normal = load3(other->normal), arm = load3(brush->arm);
        if (is_moving(w, other->body) || dot_product(normal, wall->normal) > -FACING_COSINE ||
            dot_product(normal, downward(w)) > -FACING_COSINE)
            continue;
        const float lack = 1.0f - wall->gap - wetting_of(w, particle, other).gap;
        return unit_or(arm - normal * dot_product(arm, normal), (float3)(0.0f)) *
               clamp(1.5f * lack, 0.0f, MOST_DRAINAGE);
    }
    return 0.0f;
}

/* The shear of a liquid that sticks to the wall, for each unit of speed. */
INLINE float drag_of_wall(const Swarm *w, uint particle, const Wetting *wall, float speed)
{
    const float spacing = w->plan.spacing,
                viscosity = w->substances[(uint)w->now[particle].position.w].x;
    const float laminar = WALL_SHEAR * viscosity * spacing / max(wall->gap, LEAST_SHEARED_GAP),
                turbulent = WALL_FRICTION * w->traits[particle].x / spacing * speed;
    return wall->area / wall->firmness * (laminar > turbulent ? laminar : turbulent);
}

INLINE float3 force_of_wall(const Swarm *w, uint particle, __global const Brush *brush,
                            const Wetting *wall, float pressure)
{
    const float3 velocity = speed_past(w, particle, brush);
    const float parting = dot_product(wall->normal, velocity),
                mass = mass_against(w, w->traits[particle].x, brush->body, load3(brush->arm)),
                overlap = (0.5f - WALL_YIELD * wall->firmness - wall->gap) * w->plan.spacing;
    const float3 sliding = sliding_over(w, brush->body, wall->normal, velocity);
    const float drag = drag_of_wall(w, particle, wall, length_of(sliding)),
                most = mass / w->plan.substep;
    const float easing = is_moving(w, brush->body) || pressure < 0.0f
                             ? 0.0f
                             : clamp(HARD_DAMPING * most * parting, -pressure, pressure);
    return wall->normal *
               (wall->area * (pressure - easing) + push_of_brush(w, mass, overlap, parting)) -
           sliding * (drag < most ? drag : most);
}

/* What one particle gets from its walls. */
typedef struct Dip {
    float3 force, room, lift; /* As in a Bath. */
    float3 diagonal, shear;   /* Of the spread, which they add to along their normals only. */
    float hard_area;
    float firmness; /* Of the faintest. */
} Dip;

/* The walls are pushed back. */
STAGE Dip meet_walls(const Swarm *w, uint particle)
{
    const float3 place = w->now[particle].position.xyz;
    const float own = w->now[particle].velocity.w * w->plan.spacing * w->plan.spacing;
    Dip dip = {.firmness = 1.0f};
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        __global const Brush *brush = brushes_of(w, particle) + k;
        const Wetting wall = wetting_of(w, particle, brush);
        if (wall.area == 0.0f)
            continue;
        const float pressure = pressure_on_wall(w, particle, w->traits[particle].x, &wall);
        const float3 face = wall.normal * wall.area,
                     force = force_of_wall(w, particle, brush, &wall, pressure);
        dip.force += force;
        dip.room += 0.5f * face;
        dip.lift += face * (pressure - own);
        dip.diagonal += face * wall.normal * wall.gap;
        dip.shear += face.xxy * wall.normal.yzz * wall.gap;
        dip.firmness = wall.firmness < dip.firmness ? wall.firmness : dip.firmness;
        shove_body(w, brush->body, place, force);
        touch_body(w, brush->body, dot_product(force, wall.normal));
        if (!is_moving(w, brush->body)) {
            dip.hard_area += wall.area;
            ground_ledger(w, pressure);
            continue;
        }
        const float3 spot = arm_in_spacings(w, brush->body, place) - wall.normal * wall.gap;
        soak_face(w, w->traits[particle].x, brush->body, spot, wall.normal,
                  wall.area / wall.firmness, pressure);
        trace_rims(w, particle, brush->body, &wall, spot);
        dip.force +=
            drainage_of(w, particle, brush, &wall) * max(dot_product(force, wall.normal), 0.0f);
    }
    return dip;
}
