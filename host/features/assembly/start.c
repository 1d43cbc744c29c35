/* Where the free parts start, and how fast. */
#include "engine/draft_body.h"
#include "features/assembly/parts.h"
#include "features/assembly/tank_draft.h"

bool opening_find(const ShoalAssembly *assembly, const ShoalScene *scene, Opening *opening,
                  ShoalError *error)
{
    const ShoalTank *tank = &assembly->tank;
    const Blueprint *blueprint = &assembly->blueprint;
    const size_t first = assembly->parts.first_body;
    const Obstacles others = {
        scene, first,
        scene ? first + (size_t)part_total(assembly) * bodies_in_part(assembly, scene) : 0};
    *opening = (Opening){0};
    return tank->probe_distance > 0.0
               ? sites_probe(tank, blueprint, starts_built(assembly), &opening->probe, error)
               : sites_find(tank, starts_built(assembly) ? blueprint : NULL, others,
                            assembly->free_cubes, &opening->sites, error);
}

/* Gets the pose of a body's origin. */
typedef void Placer(void *context, uint32_t body, Pose pose, Vector velocity);

static bool place_parts(const ShoalAssembly *assembly, const ShoalScene *scene, uint64_t seed,
                        Placer *place, void *context, ShoalError *error)
{
    const uint32_t count = bodies_in_part(assembly, scene);
    Opening opening;
    if (!opening_find(assembly, scene, &opening, error))
        return false;
    SitePicker picker = sites_picker(&opening.sites, &assembly->tank, assembly->free_cubes, seed);
    for (uint32_t part = 0, first = assembly->parts.first_body; part < assembly->free_cubes;
         part++, first += count) {
        const ShoalBodyState state =
            assembly->tank.probe_distance > 0.0 ? opening.probe : sites_pick(&picker);
        double mass = 0;
        for (uint32_t i = 0; i < count; i++)
            mass += scene->bodies[first + i].mass;
        for (uint32_t i = 0; i < count; i++)
            place(context, first + i,
                  pose_product(pose_of(state.position, state.orientation),
                               pose_in_part(assembly, scene, i)),
                  vector_scale(vector_of(state.velocity), 1 / sqrt(mass)));
    }
    return true;
}

static void place_in_scene(void *scene, uint32_t body, Pose pose, Vector velocity)
{
    ShoalBodyState *state = &((ShoalScene *)scene)->bodies[body].state;
    vector_store(pose.at, state->position);
    rotation_store(pose.turn, state->orientation);
    vector_store(velocity, state->velocity);
}

bool parts_scatter(const ShoalAssembly *assembly, ShoalScene *scene, ShoalError *error)
{
    return place_parts(assembly, scene, (uint64_t)scene->seed, place_in_scene, scene, error);
}

static void place_in_draft(void *context, uint32_t body, Pose pose, Vector velocity)
{
    const Drafting *drafting = context;
    const Draft *draft = drafting->draft;
    const Pose own = pose_product(pose, colliders_frame(drafting->colliders, body));
    draft->position[body] = scaled_vector(own.at.at, 1);
    if (draft->layout.has_fine_positions)
        draft->position_low[body] = low_part(own.at.at);
    draft->orientation[body] = packed_rotation(own.turn);
    draft->velocity[body] = scaled_vector(velocity.at, 1);
    draft->velocity[body].w = draft->mobility[body].w;
}

bool draft_start(const ShoalAssembly *assembly, const Drafting *drafting, ShoalError *error)
{
    return place_parts(assembly, drafting->scene, drafting->seed, place_in_draft, (void *)drafting,
                       error);
}
