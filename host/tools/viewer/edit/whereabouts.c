/* Where a revision's things are, and the room that they take. */
#include "tools/viewer/edit/revision.h"

#include "features/assembly/tank_scene.h"
#include "features/forces/forces.h"

static Lump lump_of_matter(const Matter *matter, double spacing)
{
    const Pose pose = pose_of(matter->position, matter->orientation);
    if (matter->kind == MATTER_CLOTH)
        return (Lump){{COLLIDER_BOX, {.size = {matter->length, matter->width, spacing}}}, pose};
    if (matter->kind != MATTER_ROPE && !matter->has_spout)
        return (Lump){matter->shape, pose};
    const Vector span = matter->has_spout
                            ? vector_scale(vector_direction(vector_of(matter->velocity)), spacing)
                            : vector_sub(vector_of(matter->to), pose.at);
    const Vector along = vector_direction(span);
    return (Lump){
        {COLLIDER_CYLINDER,
         {.radius = fmax(matter->spout.radius, spacing / 2), .length = vector_length(span)}},
        {vector_add_scaled(pose.at, span, 0.5), rotation_onto(along, vector_across(along))}};
}

Lump revision_lump(const Revision *revision, size_t index)
{
    const ShoalScene *scene = revision->scene;
    const Particles *particles = &scene->particles;
    if (index < scene->body_count)
        return (Lump){scene->bodies[index].collider, scene_body_pose(scene, index)};
    if ((index -= scene->body_count) < particles->group_count)
        return lump_of_matter(&particles->groups[index], particles->spacing);
    const Zone *drain = &particles->drains[index - particles->group_count];
    const Vector size = vector_sub(vector_of(drain->max), vector_of(drain->min));
    return (Lump){{COLLIDER_BOX, {.size = {size.at[0], size.at[1], size.at[2]}}},
                  {vector_add_scaled(vector_of(drain->min), size, 0.5), {.w = 1}}};
}

bool revision_lump_is_absent(const Revision *revision, size_t index)
{
    const ShoalAssembly *assembly = scene_assembly(revision->scene);
    return revision->owners[index] == NO_THING &&
           index >= (size_t)assembly->parts.first_body + assembly->free_cubes;
}

ForceMount revision_force(const Revision *revision, size_t index)
{
    const SceneForces *all = scene_record(revision->scene, &forces_feature);
    return (ForceMount){all->given[index].name, all->given[index].body,
                        all->given[index].connector};
}

const Thing *revision_part_module(const Revision *revision)
{
    const ShoalAssembly *assembly = scene_assembly(revision->scene);
    return assembly && assembly->parts.first_module
               ? &revision->things[revision->owners[assembly->parts.first_body]]
               : NULL;
}

Pose revision_mounted_pose(const Revision *revision, uint32_t body, Pose pose)
{
    return pose_product(scene_body_pose(revision->scene, body), pose);
}

Pose thing_pose(const Revision *revision, const Thing *thing)
{
    const Mechanism *own = &revision->scene->mechanism;
    const ThingKind kind = thing->address.kind;
    const uint32_t index = thing->address.index;
    if (kind == THING_MODULE)
        return pose_product(revision_lump(revision, thing->first_lump).pose,
                            pose_inverse(thing->module->setup->posture[0]));
    if (kind < THING_JOINT)
        return revision_lump(revision, thing->first_lump).pose;
    if (kind == THING_JOINT || kind == THING_GEAR) {
        const SceneJoint *joint =
            &own->joints[kind == THING_GEAR ? own->gears[index].driven : index];
        return revision_mounted_pose(revision, joint->b, joint->on_b);
    }
    const Mounting *mounting =
        kind == THING_SENSOR ? &own->sensors[index].mounting : &own->connectors[index].mounting;
    return mounting->pose.turn.w == 0 && vector_length(mounting->pose.turn.v) == 0
               ? POSE_IDENTITY /* The sensor of a joint or a dock is nowhere. */
               : revision_mounted_pose(revision, mounting->body, mounting->pose);
}

void thing_include(const Revision *revision, const Thing *thing, Bounds *bounds)
{
    if (thing->lump_count == 0)
        bounds_include(bounds, thing_pose(revision, thing).at, 0);
    for (uint32_t i = 0; i < thing->lump_count; i++) {
        const Lump lump = revision_lump(revision, thing->first_lump + i);
        bounds_include_collider(bounds, &lump.collider, 1, lump.pose.at, lump.pose.turn);
    }
}
