/* The joints of a URDF file that move. Each body but the first hangs from one, in the same order.
 */
#include <string.h>

#include "io/urdf/urdf_reader.h"

/* Exporters write huge numbers, and zero for a rating, to mean that there is none. */
#define FURTHEST_LIMIT 1e6

static bool read_range(UrdfReader *reader, const UrdfLink *link, SceneJoint *joint,
                       ShoalError *error)
{
    const XmlElement *limit = xml_child(link->joint, "limit");
    double lower = 0, upper = 0;
    if (link->kind != URDF_REVOLUTE && link->kind != URDF_PRISMATIC)
        return true;
    if (!limit) {
        urdf_remark(reader, URDF_NO_LIMIT, joint->name);
        return true;
    }
    if (!xml_attribute(limit, "lower") && !xml_attribute(limit, "upper"))
        urdf_remark(reader, URDF_NO_BOUNDS, joint->name);
    if (!urdf_numbers(limit, "lower", 1, -INFINITY, FURTHEST_LIMIT, &lower, error) ||
        !urdf_numbers(limit, "upper", 1, -FURTHEST_LIMIT, INFINITY, &upper, error))
        return false;
    joint->lower = lower < -FURTHEST_LIMIT ? joint->lower : lower;
    joint->upper = upper > FURTHEST_LIMIT ? joint->upper : upper;
    return lower <= upper || XML_BAD_INPUT(limit, error, "lower is above upper; swap them");
}

static bool read_motor(const XmlElement *limit, SceneJoint *joint, ShoalError *error)
{
    SceneMotor *motor = &joint->motor;
    double effort = 0, speed = 0;
    if (!parameter_table_set_defaults(&motor_parameters[joint->kind == JOINT_SLIDER], motor,
                                      error) ||
        !urdf_numbers(limit, "effort", 1, -INFINITY, INFINITY, &effort, error) ||
        !urdf_numbers(limit, "velocity", 1, -INFINITY, INFINITY, &speed, error))
        return false;
    joint->has_motor = true;
    motor->most_effort = effort > 0 ? fmin(effort, motor->most_effort) : motor->most_effort;
    motor->top_speed = speed > 0 ? fmin(speed, motor->top_speed) : motor->top_speed;
    motor->command.mode = effort > 0 ? MOTOR_POSITION : MOTOR_OFF;
    motor->command.holds_start = true;
    return true;
}

/* A planar joint's axis is the normal of its plane. For z, its sliders run along x and y. */
static Vector planar_axis(Vector normal, int part)
{
    int longest = 0;
    for (int i = 1; i < 3; i++)
        longest = fabs(normal.at[i]) > fabs(normal.at[longest]) ? i : longest;
    const Vector next = vector_axis((longest + 1) % 3);
    const Vector first =
        vector_direction(vector_add_scaled(next, normal, -vector_dot(next, normal)));
    return part == 1 ? first : part == 2 ? vector_cross(normal, first) : normal;
}

/* The wider bound is the half angle of a cone. Exporters write zeros for a joint that has none. */
static bool read_cone(UrdfReader *reader, const UrdfLink *link, SceneJoint *joint,
                      ShoalError *error)
{
    const XmlElement *limit = xml_child(link->joint, "limit");
    double lower = 0, upper = 0, effort = 0;
    if (!urdf_numbers(limit, "lower", 1, -INFINITY, INFINITY, &lower, error) ||
        !urdf_numbers(limit, "upper", 1, -INFINITY, INFINITY, &upper, error) ||
        !urdf_numbers(limit, "effort", 1, -INFINITY, INFINITY, &effort, error))
        return false;
    const double swing = fmax(fabs(lower), fabs(upper));
    joint->upper = swing > 0 && swing < M_PI ? swing : joint->upper;
    if (effort > 0)
        urdf_remark(reader, URDF_MADE_BALL, joint->name);
    return true;
}

static bool read_axis(const UrdfLink *link, const SceneJoint *joint, Vector *axis,
                      ShoalError *error)
{
    const bool is_ball = joint->kind == JOINT_BALL;
    const XmlElement *element = xml_child(link->joint, "axis");
    *axis = vector_axis(0);
    if (element && (!is_ball || joint->upper < M_PI) &&
        !urdf_need_numbers(element, "xyz", 3, -1e6, 1e6, axis->at, error))
        return false;
    if (is_ball && vector_length(*axis) == 0)
        *axis = vector_axis(0);
    if (!isnormal(vector_dot(*axis, *axis)))
        return XML_BAD_INPUT(element, error,
                             "the axis must not be zero; give one such as \"0 0 1\"");
    *axis = vector_direction(*axis);
    if (link->kind == URDF_PLANAR)
        *axis = planar_axis(*axis, link->planar_part);
    return true;
}

static void place_joint(const UrdfLink *link, const ShoalScene *type, Vector axis,
                        SceneJoint *joint)
{
    joint->a = link->parent->body;
    joint->b = link->body;
    joint->on_b = (Pose){.turn = rotation_onto(axis, vector_across(axis))};
    joint->on_a = pose_product(pose_product(link->parent->in_body, link->origin), joint->on_b);
    const Pose frame = pose_product(scene_body_pose(type, joint->b), joint->on_b);
    vector_store(frame.at, joint->anchor);
    vector_store(pose_axis(frame, 2), joint->axis);
}

static bool read_joint(UrdfReader *reader, const UrdfLink *link, SceneJoint *joint,
                       ShoalError *error)
{
    const XmlElement *dynamics = xml_child(link->joint, "dynamics");
    const bool is_carriage = !link->element, slides = is_carriage || link->kind == URDF_PRISMATIC;
    Vector axis;
    joint->kind = slides ? JOINT_SLIDER : link->kind == URDF_SPHERICAL ? JOINT_BALL : JOINT_HINGE;
    if (!parameter_table_set_defaults(&joint_parameters[slides], joint, error) ||
        !(joint->name =
              scene_printf_name(reader->type, error, "%s",
                                is_carriage ? link->name : xml_attribute(link->joint, "name"))) ||
        (joint->kind == JOINT_BALL && !read_cone(reader, link, joint, error)) ||
        !read_axis(link, joint, &axis, error))
        return false;
    place_joint(link, reader->type, axis, joint);
    return (joint->kind == JOINT_BALL ||
            (read_range(reader, link, joint, error) &&
             read_motor(xml_child(link->joint, "limit"), joint, error))) &&
           urdf_numbers(dynamics, "damping", 1, 0, 1e12, &joint->damping, error) &&
           urdf_numbers(dynamics, "friction", 1, 0, 1e12, &joint->friction, error);
}

static bool check_name_is_free(const Mechanism *own, const UrdfLink *carriage, ShoalError *error)
{
    for (size_t i = 0; i < own->joint_count; i++)
        if (i != carriage->body - 1 && strcmp(own->joints[i].name, carriage->name) == 0)
            return XML_BAD_INPUT(carriage->joint, error,
                                 "needs the name \"%.100s\" for a slider; rename that joint",
                                 carriage->name);
    return true;
}

bool urdf_read_joints(UrdfReader *reader, ShoalError *error)
{
    ShoalScene *type = reader->type;
    Mechanism *own = &type->mechanism;
    const UrdfLink *end = reader->links + reader->link_count;
    own->joint_count = type->body_count - 1;
    if (!(own->joints = scene_allocate(type, own->joint_count * sizeof *own->joints, error)))
        return false;
    for (const UrdfLink *link = reader->links; link < end; link++)
        if (urdf_link_moves(link) && !read_joint(reader, link, &own->joints[link->body - 1], error))
            return false;
    for (const UrdfLink *link = reader->links; link < end; link++)
        if (!link->element && !check_name_is_free(own, link, error))
            return false;
    return true;
}
