/* Forces between a particle and bodies.
 *
 * Many particles press on a body at once, and none knows of the others. So each meets only its
 * share of the body's mass, which keeps a light body steady however many there are. */
#include "collide/convex.cl"
#include "features/particles/shoves.cl"
#include "solve/materials.cl"

/* In masses per substep squared, and per substep. A particle may be squeezed between two. */
#define BRUSH_STIFFNESS 0.3f
#define BRUSH_DAMPING 0.15f
#define BRUSH_GRIP_STIFFNESS 0.15f
#define BRUSH_GRIP_DAMPING 0.15f

/* The reduced mass, at worst. */
INLINE float mass_against(const Swarm *w, float mass, uint body, float3 arm)
{
    const float4 mobility = w->world->mobility[body];
    const float turning = mobility.x > mobility.y ? mobility.x : mobility.y;
    const float own =
        mobility.w + (turning > mobility.z ? turning : mobility.z) * dot_product(arm, arm);
    return mass / (1.0f + mass * own * crowd_of(w, body));
}

/* The part of a velocity that friction acts on, where the surface may be a conveyor's. */
INLINE float3 sliding_over(const Swarm *w, uint body, float3 normal, float3 velocity)
{
    const State *s = w->world;
    if (s->layout.has_rich_friction)
        velocity -= rotated(s->orientation[body], s->belts[body].xyz);
    return velocity - normal * dot_product(normal, velocity);
}

INLINE float3 rub(const Swarm *w, __global Brush *brush, float3 sliding, float mass, float limit)
{
    const float3 normal = load3(brush->normal), old = load3(brush->grip);
    const float3 grip = old - normal * dot_product(normal, old) + sliding * w->time;
    const float3 force =
        (BRUSH_GRIP_STIFFNESS / w->plan.substep * grip + BRUSH_GRIP_DAMPING * sliding) *
        (-mass / w->plan.substep);
    const float size = length_of(force), share = size > limit ? limit / size : 1.0f;
    store3(brush->grip, grip * share + LEAST_GRIP);
    return force * share;
}

INLINE float push_of_brush(const Swarm *w, float mass, float overlap, float parting)
{
    const float push = mass / w->plan.substep *
                       (BRUSH_STIFFNESS * FIRM_OVERLAP(w, overlap, max) / w->plan.substep -
                        BRUSH_DAMPING * parting);
    return overlap > 0.0f && push > 0.0f ? push : 0.0f;
}

INLINE float friction_of_part(const State *s, uint body, uint part)
{
#ifdef HAS_CONVEX
    if (s->layout.has_part_surfaces && !is_terrain(s, body))
        return material_of_surface(s, body, surface_of_part(s, body, part)).x;
#endif
    return s->material[body].x;
}

INLINE float friction_of_brush(const State *s, __global const Brush *brush)
{
    return friction_of_part(s, brush->body, brush->part);
}

INLINE float3 force_on_solid(const Swarm *w, uint particle, __global Brush *brush)
{
    const Sample own = w->now[particle];
    const float4 traits = w->traits[particle];
    const float overlap =
        traits.y - dent_of(w, particle) - gap_of_brush(w, brush, own.position.xyz);
    if (overlap <= 0.0f) {
        store3(brush->grip, 0.0f);
        return 0.0f;
    }
    const float3 normal = load3(brush->normal), arm = load3(brush->arm);
    const float3 velocity = own.velocity.xyz - speed_of_point(w->world->motion + brush->body, arm);
    const float parting = dot_product(normal, velocity),
                mass = mass_against(w, traits.x, brush->body, arm),
                pressing = push_of_brush(w, mass, overlap, parting);
    touch_body(w, brush->body, pressing);
    return normal * pressing + rub(w, brush, sliding_over(w, brush->body, normal, velocity), mass,
                                   pressing * traits.z * friction_of_brush(w->world, brush));
}

INLINE float3 force_of_pin(const Swarm *w, uint particle, __global const Pin *pin)
{
    const State *s = w->world;
    __global const Motion *motion = s->motion + pin->body;
    const float3 arm = rotated(present_orientation(s, pin->body), pin->anchor.xyz);
    const float3 stretch =
        (place_of_body(w, pin->body) - w->now[particle].position.xyz) + motion->shift.xyz + arm;
    const float3 lag = speed_of_point(motion, arm) - w->now[particle].velocity.xyz;
    /* It is as stiff as a link can be already, so haste leaves it alone. */
    const float planned = w->plan.substep * w->firmness;
    return (2.0f * BRUSH_STIFFNESS / planned * stretch + 2.0f * BRUSH_DAMPING * lag) *
           (mass_against(w, w->traits[particle].x, pin->body, arm) / planned);
}

INLINE float3 end_of_arm(const Swarm *w, uint body, float3 arm)
{
    return place_of_body(w, body) + w->world->motion[body].shift.xyz + arm;
}

INLINE float3 spot_of(const Swarm *w, uint particle, __global const Brush *brush)
{
    return particle < w->plan.knot_count && is_moving(w, brush->body)
               ? end_of_arm(w, brush->body, load3(brush->arm))
               : w->now[particle].position.xyz;
}

STAGE float3 force_of_bodies(const Swarm *w, uint particle)
{
    const uint pin = pin_of(w, particle);
    float3 total = 0.0f;
    for (uint k = 0; k < (pin ? 1 : *length_at(w, LIST_OF_BRUSHES, particle)); k++) {
        __global Brush *brush = brushes_of(w, particle) + k;
        const float3 force =
            pin ? force_of_pin(w, particle, w->pins + pin - 1) : force_on_solid(w, particle, brush);
        if (is_gripping(force))
            shove_body(w, pin ? w->pins[pin - 1].body : brush->body,
                       pin ? w->now[particle].position.xyz : spot_of(w, particle, brush), force);
        total += force;
    }
    return total;
}
