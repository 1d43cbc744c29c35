#include "io/scene/container_json.h"

bool container_json_read(const JsonNode *node, ShoalScene *scene, ShoalError *error)
{
    Container *own = &scene->container;
    if (!node->value)
        return true;
    if (!parameter_table_set_defaults(&ground_parameters, &own->material, error) ||
        !json_read_record(node, &container_parameters, own, error))
        return false;
    if ((own->radius > 0) == (own->length + own->width > 0))
        return JSON_BAD_INPUT(
            node, error,
            "give either a \"radius\" for a cylinder, or a \"length\" and a \"width\" for a box");
    own->length = own->length > 0 ? own->length : own->width;
    own->width = own->width > 0 ? own->width : own->length;
    scene->ground = scene->has_ground ? scene->ground : own->material;
    scene->has_ground = true;
    return true;
}

bool container_check_contents(const ShoalScene *scene, ShoalError *error)
{
    if (scene->container.height == 0)
        return true;
    if (scene->particles.group_count > 0)
        return BAD_INPUT(error, "a \"container\" does not hold \"particles\"; build its walls from "
                                "static bodies instead");
    for (size_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        Vector centre, half_edges;
        collider_bounds(&body->collider, centre.at, half_edges.at);
        centre = pose_apply(scene_body_pose(scene, i), centre);
        if (!body->is_static && !body->is_waiting &&
            container_clearance(&scene->container, centre) < 0)
            return BAD_INPUT(error,
                             "\"%s\" starts outside the \"container\", at (%g, %g, %g); move it "
                             "in, or enlarge the container, whose floor is at z = 0",
                             body->name, centre.at[0], centre.at[1], centre.at[2]);
    }
    return true;
}
