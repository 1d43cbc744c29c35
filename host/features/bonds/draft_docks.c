/* Connectors, and the docks that hold from the start. */
#include <string.h>

#include "base/hash.h"
#include "engine/draft_body.h"
#include "features/bonds/bonds.h"
#include "features/joints/draft_joints.h"

static void draft_connector(const Bonds *bonds, const Colliders *colliders, const Draft *draft,
                            const SceneModule *module, uint32_t index)
{
    const SceneConnector *own = &module_mechanism(module)->connectors[index];
    const uint32_t slot = module->first_connector + index,
                   body = module_body(module, own->mounting.body);
    const Pose face = pose_within(colliders_frame(colliders, body), own->mounting.pose);
    const BondCode code = bonds_code(bonds, module_code(module, index));
    const double reach = fmax(fmax(own->capture_distance, own->pull_range), code.reach);
    draft->connectors[slot] = (Connector){
        .anchor = scaled_vector(face.at.at, 1),
        .frame = packed_rotation(face.turn),
        .body = body,
        .standard = (uint32_t)hash_bytes(HASH_START, own->standard, strlen(own->standard)),
        .gender = own->gender,
        .symmetry = (uint32_t)own->symmetry,
        .capture_distance = (float)own->capture_distance,
        .capture_angle = (float)own->capture_angle,
        .pull = (float)own->pull,
        .pull_range = (float)own->pull_range,
        .code = code.number,
        .first_rule = code.first_rule,
        .end_rule = code.end_rule,
        .reach = (float)reach,
    };

    JointSettings *dock =
        &draft->joint_settings[draft->layout.joint_slots - draft->layout.connector_slots + slot];
    *dock = joint_settings_unlimited();
    dock->break_force = (float)own->break_force;
    dock->break_torque = (float)own->break_torque;
    dock->is_hinged = own->is_hinged;

    /* The broad phase finds the candidates, so it must look as far as the connector reaches. */
    draft->outer_radius[body] =
        fmaxf(draft->outer_radius[body], (float)(vector_length(face.at) + reach));
}

/* In a compact batch, a module like the one before it shares that one's types of connector. */
static void draft_module(const Drafting *drafting, size_t number, uint32_t *type_count)
{
    const Population *all = &drafting->scene->population;
    const SceneModule *module = &all->modules[number];
    const Mechanism *own = module_mechanism(module);
    const Draft *draft = drafting->draft;
    const bool is_new = population_starts_setup(all, number), is_compact = draft->layout.dock_slots;
    *type_count += is_new ? (uint32_t)own->connector_count : 0;
    for (uint32_t i = 0, slot = module->first_connector; i < own->connector_count; i++, slot++) {
        const uint32_t part = own->connectors[i].mounting.body, body = module_body(module, part);
        draft->docking[slot] = module->setup->docking ? module->setup->docking[i] : DOCKING_ON;
        if (is_compact)
            draft->mounts[slot] = (Mount){body, *type_count - (uint32_t)own->connector_count + i};
        if (is_new || !is_compact)
            draft_connector(bonds_of(drafting->scene), drafting->colliders, draft, module, i);
        else
            draft->outer_radius[body] = draft->outer_radius[module_body(module - 1, part)];
    }
}

static Pose face_of(const Population *all, uint32_t connector)
{
    const SceneModule *module = &all->modules[MODULE_WITH(all, connector, connector)];
    return module_mechanism(module)->connectors[connector - module->first_connector].mounting.pose;
}

static void hold(const Draft *draft, uint32_t connector, uint32_t partner)
{
    draft->ports[connector].partner = partner;
    if (draft->docking[connector] == DOCKING_OFF)
        draft->docking[connector] = DOCKING_ON;
}

static void draft_connection(const ShoalScene *scene, const Colliders *colliders,
                             const Draft *draft, SceneConnection link)
{
    const Population *all = &scene->population;
    if (link.b != WORLD_BODY && scene->bodies[population_connector_body(all, link.a)].is_static)
        link = (SceneConnection){link.b, link.a, link.twist};
    const uint32_t child = population_connector_body(all, link.a);
    const uint32_t parent =
        link.b == WORLD_BODY ? WORLD_BODY : population_connector_body(all, link.b);
    const Pose on_child = pose_reversed(face_of(all, link.a));
    const Pose on_parent =
        link.b == WORLD_BODY
            ? pose_product(scene_body_pose(scene, child), on_child)
            : pose_product(face_of(all, link.b), joint_travel(JOINT_HINGE, link.twist));
    draft->joints[all->joint_count + link.a] =
        joint_between(colliders, scene->bodies[child].is_static ? JOINT_NONE : JOINT_DOCK, parent,
                      on_parent, child, on_child);
    hold(draft, link.a, link.b == WORLD_BODY ? PARTNER_IS_SURFACE | WORLD_BODY : link.b + 1);
    if (link.b != WORLD_BODY)
        hold(draft, link.b, link.a + 1);
}

bool docks_plan(const ShoalScene *scene, ScenePlan *plan, ShoalError *error)
{
    (void)error;
    size_t *lengths = plan->batch.lengths;
    lengths[FIELD_connectors] = lengths[FIELD_docking] = lengths[FIELD_ports] =
        lengths[FIELD_dock_bids] = scene->population.connector_count;
    lengths[FIELD_dock_places] = scene->population.connection_count;
    lengths[FIELD_bond_rules] = bonds_of(scene)->rule_count;
    for (size_t m = 0; m < scene->population.module_count; m++) {
        const Mechanism *own = module_mechanism(&scene->population.modules[m]);
        if (!population_starts_setup(&scene->population, m))
            continue;
        lengths[FIELD_mounts] += own->connector_count;
        for (size_t i = 0; i < own->connector_count; i++)
            plan->batch.layout.has_hinged_docks |= own->connectors[i].is_hinged;
    }
    return true;
}

bool docks_draft(const Drafting *drafting, ShoalError *error)
{
    (void)error;
    const ShoalScene *scene = drafting->scene;
    const Colliders *colliders = drafting->colliders;
    const Draft *draft = drafting->draft;
    const Population *all = &scene->population;
    const Bonds *bonds = bonds_of(scene);
    for (size_t i = 0; i < bonds->rule_count; i++)
        draft->bond_rules[i] = bonds->rules[i];
    for (uint32_t m = 0, type_count = 0; m < all->module_count; m++)
        draft_module(drafting, m, &type_count);
    for (size_t i = 0; i < all->connection_count; i++)
        draft_connection(scene, colliders, draft, all->connections[i]);
    return true;
}
