/* What a body is to a liquid: it takes up part of the kernel, and stands in for the neighbours that
 * would have been there. */
#include "particle/bodies.cl"

/* In spacings. A firm wall holds a liquid off by its pressure, and need not touch it. */
#define WALL_YIELD TUNE(5)

/* Lengths are in spacings. A faint wall's density and push fade alike, or they would do work. */
typedef struct Wetting {
    float3 normal;
    float gap, density, area, firmness;
} Wetting;

INLINE Wetting wetting_of(const Swarm *w, uint particle, uint k)
{
    __global const Brush *brush = brushes_of(w, particle) + k;
    const float gap = gap_of_brush(w, brush, w->now[particle].position.xyz) / w->plan.spacing,
                nearness = wall_nearness(gap), firmness = wall_firmness(w, brush->body);
    if (!is_moving(w, brush->body)) {
        const float n = clamp((.95f - gap) / .45f, 0.0f, 1.3f);
        return (Wetting){load3(brush->normal), gap, .15f*n*n*n, n*n, 1.0f};
    }
    return (Wetting){load3(brush->normal), gap, firmness * wall_density(nearness),
                     firmness * wall_area(nearness), firmness};
}

STAGE float density_of_walls(const Swarm *w, uint particle)
{
    float density = 0.0f;
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++)
        density += wetting_of(w, particle, k).density;
    return density;
}

/* The particle's own, carried to the wall as if at rest. It is given as a force on one face. */
INLINE float pressure_on_wall(const Swarm *w, uint particle, const Wetting *wall)
{
    const float own = w->now[particle].velocity.w * w->plan.spacing * w->plan.spacing;
    const float head = -TUNE(4) * w->traits[particle].x * wall->gap *
                       dot_product(w->plan.gravity.xyz, wall->normal),
                most = own > 0.0f ? own : 0.0f;
    return own + (head > most ? most : head < -most ? -most : head);
}

/* Where a moving body meets a still one, each particle marks a length of the rim of the dry patch
 * between them. By Green's theorem, the triangles from the middle to those lengths add up to it. */
INLINE void trace_rims(const Swarm *w, uint particle, uint body, const Wetting *wall, float3 arm)
{
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        if (is_moving(w, brushes_of(w, particle)[k].body))
            continue;
        const Wetting bed = wetting_of(w, particle, k);
        if (bed.area == 0.0f)
            continue;
        const float3 across = wall->normal - bed.normal * dot_product(wall->normal, bed.normal);
        const float length = bed.area * wall->area / wall->firmness;
        soak_rim(w, body, arm * (2.0f / 3.0f),
                 bed.normal * (0.5f * length * dot_product(arm, across)),
                 length * dot_product(across, across), pressure_on_wall(w, particle, &bed));
    }
}

/* What one particle gets from its walls. */
typedef struct Dip {
    float3 room, lift; /* As in a Bath. */
    float3 diagonal, shear; /* Of the spread, which they add to along their normals only. */
    float density;
    float firmness; /* Of the faintest. */
} Dip;

INLINE Dip dip_of(const Swarm *w, uint particle)
{
    const float own = w->now[particle].velocity.w * w->plan.spacing * w->plan.spacing;
    Dip dip = {.firmness = 1.0f};
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        const Wetting wall = wetting_of(w, particle, k);
        if (wall.area == 0.0f)
            continue;
        const float3 face = wall.normal * wall.area;
        dip.room += 0.5f * face;
        dip.lift += face * (pressure_on_wall(w, particle, &wall) - own);
        dip.diagonal += face * wall.normal * wall.gap;
        dip.shear += face.xxy * wall.normal.yzz * wall.gap;
        dip.density += wall.density;
        dip.firmness = wall.firmness < dip.firmness ? wall.firmness : dip.firmness;
    }
    return dip;
}

/* The walls bear the reaction to `remedy`, which is given for each unit of their density. */
STAGE float3 force_of_walls(const Swarm *w, uint particle, float3 remedy)
{
    const Sample own = w->now[particle];
    const float spacing = w->plan.spacing;
    float3 total = 0.0f;
    for (uint k = 0; k < *length_at(w, LIST_OF_BRUSHES, particle); k++) {
        const Wetting wall = wetting_of(w, particle, k);
        if (wall.area == 0.0f)
            continue;
        const uint body = brushes_of(w, particle)[k].body;
        const float3 arm = load3(brushes_of(w, particle)[k].arm),
                     velocity = own.velocity.xyz - speed_of_point(w->world->motion + body, arm);
        const float parting = dot_product(wall.normal, velocity),
                    mass = mass_against(w, w->traits[particle].x, body, arm),
                    pressure = pressure_on_wall(w, particle, &wall);
        const float pressing =
            wall.area * pressure +
            push_of_brush(w, mass, (0.5f - (is_moving(w, body) ? WALL_YIELD : .12f) * wall.firmness - wall.gap) * spacing, parting);
        /* The shear of a liquid that sticks to the wall, or as much as the substep can bear. */
        const float drag = w->substances[(uint)own.position.w].x * spacing * wall.area /
                           (wall.firmness * (wall.gap > 0.3f ? wall.gap : 0.3f)),
                    most = mass / w->time;
        const float3 force = wall.normal * pressing + remedy * wall.density -
                             (velocity - wall.normal * parting) * (drag < most ? drag : most);
        total += force;
        shove_body(w, body, own.position.xyz, force);
        if (!is_moving(w, body)) {
            ground_ledger(w, pressure);
            continue;
        }
        const float3 spot = arm_in_spacings(w, body, own.position.xyz) - wall.normal * wall.gap;
        soak_face(w, body, spot, wall.normal, wall.area / wall.firmness, pressure);
        trace_rims(w, particle, body, &wall, spot);
    }
    return total;
}
