#include "features/forces/immersion.h"

static Wetting find_wetting(const SceneFluid *fluid, const SceneBody *body)
{
    const Form form = form_of(body);
    Wetting found = {.mass = body->mass,
                     .inertia = vector_scale(form.frame.inertia, body->mass),
                     .radius = form.inner_radius};
    if (body->is_ghost)
        return found;
    const Resistance own =
        stokes_resistance(&body->collider, (Pose){form.frame.centre, form.frame.turn});
    found.displaced = fluid->density * own.volume;
    found.drag = vector_scale(own.linear, fluid->viscosity / body->mass);
    for (int i = 0; i < 3; i++)
        found.spin_drag.at[i] = fluid->viscosity * own.angular.at[i] / found.inertia.at[i];
    const Vector offset =
        rotation_apply(rotation_inverse(form.frame.turn), (Vector){{0, 0, body->weight_offset}});
    found.buoyant_moment =
        vector_add_scaled(vector_scale(own.centre, found.displaced), offset, body->mass);
    return found;
}

const Wetting *wetting_of(WettingCache *cache, const SceneFluid *fluid, const SceneBody *body)
{
    const SceneBody *last = cache->body;
    if (body->is_static)
        return NULL;
    if (!last || last->mass != body->mass || last->inertia != body->inertia ||
        last->is_ghost != body->is_ghost || last->weight_offset != body->weight_offset ||
        !collider_equals(&last->collider, &body->collider))
        *cache = (WettingCache){body, find_wetting(fluid, body)};
    return &cache->wetting;
}

double balancing_kick(double energy, double inertia, double loss)
{
    return sqrt(2 * energy / (3 * inertia) * loss * (2 - loss));
}

/* As accelerations. */
static Float4 noise_for(double energy, Vector inertia, Vector drag, double timestep)
{
    Vector noise;
    for (int i = 0; i < 3; i++)
        noise.at[i] = balancing_kick(energy, inertia.at[i], drag.at[i] * timestep);
    return scaled_vector(noise.at, 1 / timestep);
}

static Immersion immersion_of(const Drafting *drafting, const SceneFluid *fluid, const Wetting *own)
{
    const double timestep = drafting->scene->timestep, share = inertial_share(own->drag, timestep);
    const Vector drag = vector_scale(own->drag, share),
                 spin_drag = vector_scale(own->spin_drag, inertial_share(own->spin_drag, timestep));
    const Vector weight =
        vector_scale(vector_of(drafting->scene->gravity), share * (1 - own->displaced / own->mass));
    Immersion made = {
        .drag = scaled_vector(drag.at, 1),
        .spin_drag = scaled_vector(spin_drag.at, 1),
        .noise = noise_for(fluid->agitation, (Vector){{own->mass, own->mass, own->mass}}, drag,
                           timestep),
        .spin_noise = noise_for(fluid->agitation * fluid->agitation_torque, own->inertia, spin_drag,
                                timestep),
        .lift = scaled_vector(vector_sub(weight, vector_of(drafting->plan->world.gravity)).at, 1),
        .buoyant_moment = scaled_vector(own->buoyant_moment.at, 1)};
    made.drag.w = (float)share;
    return made;
}

void immersions_draft(const Drafting *drafting, const SceneFluid *fluid)
{
    const Draft *draft = drafting->draft;
    WettingCache cache = {0};
    for (size_t i = 0; i < drafting->scene->body_count; i++) {
        const Wetting *own = wetting_of(&cache, fluid, &drafting->scene->bodies[i]);
        if (!own)
            continue;
        const Immersion made = draft->immersions[i] = immersion_of(drafting, fluid, own);
        const float share = (float)inertial_share(own->spin_drag, drafting->scene->timestep);
        const Float4 rigid = draft->mobility[i];
        draft->mobility[i] =
            (Float4){share * rigid.x, share * rigid.y, share * rigid.z, made.drag.w * rigid.w};
        (draft->role[i] == ROLE_UNBORN ? &draft->births[i].velocity : &draft->velocity[i])->w =
            draft->mobility[i].w;
    }
}
