/* Joints of a URDF file that mimic others. A gear has no offset, so each follower's zero moves to
 * where it is when the head of its chain is at 0. */
#include <stdlib.h>
#include <string.h>

#include "io/urdf/urdf_reader.h"

typedef struct Mimic {
    const XmlElement *element; /* NULL for a joint that is free, or once it is geared. */
    SceneGear gear;
    double offset; /* The file's, and once it is geared, that of the whole chain. */
} Mimic;

static bool has_fixed_joint(const UrdfReader *reader, const char *name)
{
    for (const UrdfLink *link = reader->links; link < reader->links + reader->link_count; link++)
        if (link->kind == URDF_FIXED && strcmp(xml_attribute(link->joint, "name"), name) == 0)
            return true;
    return false;
}

/* A joint that mimics a fixed one is left as its own driver. */
static bool read_mimic(const UrdfReader *reader, const UrdfLink *link, Mimic *mimic,
                       ShoalError *error)
{
    const Mechanism *own = &reader->type->mechanism;
    const XmlElement *element = mimic->element = xml_child(link->joint, "mimic");
    SceneGear *gear = &mimic->gear;
    if (!element)
        return true;
    *gear = (SceneGear){.driven = link->body - 1, .ratio = 1, .is_mimic = true};
    const char *name = urdf_need_text(element, "joint", error);
    if (!name || !urdf_numbers(element, "multiplier", 1, -1e4, 1e4, &gear->ratio, error) ||
        !urdf_numbers(element, "offset", 1, -SCENE_MAX_SIZE, SCENE_MAX_SIZE, &mimic->offset, error))
        return false;
    while (gear->driver < own->joint_count && strcmp(own->joints[gear->driver].name, name) != 0)
        gear->driver++;
    if (gear->driver == own->joint_count && has_fixed_joint(reader, name))
        gear->driver = gear->driven;
    else if (gear->driver == own->joint_count || gear->driver == gear->driven)
        return XML_BAD_INPUT(element, error, "mimics \"%.100s\", but no other joint has that name",
                             name);
    return (link->kind != URDF_PLANAR && link->kind != URDF_SPHERICAL &&
            own->joints[gear->driver].kind != JOINT_BALL) ||
           XML_BAD_INPUT(element, error,
                         "only a joint with one axis can mimic or be mimicked; remove the <mimic>");
}

static void shift_zero(ShoalScene *type, SceneJoint *joint, double offset)
{
    joint->on_a = pose_product(joint->on_a, joint_travel(joint->kind, offset));
    joint->lower -= fabs(joint->lower) < MECHANISM_UNLIMITED ? offset : 0;
    joint->upper -= fabs(joint->upper) < MECHANISM_UNLIMITED ? offset : 0;
    scene_warn(type, "\"%s\" counts from its mimic's offset of %g", joint->name, offset);
}

/* ROS ignores a follower's limits, so grippers are published with ones of the wrong sign. */
static void drop_limits_that_jam(ShoalScene *type, const SceneGear *gear)
{
    const SceneJoint *driver = &type->mechanism.joints[gear->driver];
    SceneJoint *driven = &type->mechanism.joints[gear->driven];
    const double low = fmin(gear->ratio * driver->lower, gear->ratio * driver->upper),
                 high = fmax(gear->ratio * driver->lower, gear->ratio * driver->upper);
    const double shared = fmin(high, driven->upper) - fmax(low, driven->lower);
    if (shared > 0 || (shared == 0 && low == high))
        return;
    driven->lower = fmax(low, -MECHANISM_UNLIMITED);
    driven->upper = fmin(high, MECHANISM_UNLIMITED);
    scene_warn(type, "the limits of \"%s\" would jam \"%s\", which it mimics, so they were widened",
               driven->name, driver->name);
}

static bool add_gear(ShoalScene *type, const Mimic *driver, Mimic *mimic, ShoalError *error)
{
    Mechanism *own = &type->mechanism;
    SceneJoint *joint = &own->joints[mimic->gear.driven];
    mimic->offset += driver == mimic ? 0 : mimic->gear.ratio * driver->offset;
    if (fabs(mimic->offset) > SCENE_MAX_SIZE)
        return XML_BAD_INPUT(mimic->element, error,
                             "the offsets of its chain of mimics come to %g; keep them within %g",
                             mimic->offset, SCENE_MAX_SIZE);
    mimic->element = NULL;
    joint->motor.command.mode = MOTOR_OFF;
    if (mimic->offset != 0)
        shift_zero(type, joint, mimic->offset);
    if (driver == mimic) {
        joint->lower = joint->upper = 0;
        scene_warn(type, "\"%s\" mimics a fixed joint, so it cannot move", joint->name);
    } else {
        own->gears[own->gear_count++] = mimic->gear;
        drop_limits_that_jam(type, &mimic->gear);
    }
    return true;
}

static bool add_gears_drivers_first(ShoalScene *type, Mimic *mimics, ShoalError *error)
{
    const Mimic *end = mimics + type->mechanism.joint_count, *waiting = NULL;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        waiting = NULL;
        for (Mimic *mimic = mimics; mimic < end; mimic++) {
            const Mimic *driver = &mimics[mimic->gear.driver];
            if (!mimic->element)
                continue;
            if (driver != mimic && driver->element)
                waiting = mimic;
            else if (!(has_grown = add_gear(type, driver, mimic, error)))
                return false;
        }
    }
    /* Enough steps up a chain that never ends lead into its circle. */
    for (size_t i = 0; waiting && i < type->mechanism.joint_count; i++)
        waiting = &mimics[waiting->gear.driver];
    return !waiting || XML_BAD_INPUT(waiting->element, error,
                                     "mimics \"%.100s\", which leads back to it in a circle of "
                                     "mimics; remove the <mimic> of the joint that drives",
                                     xml_attribute(waiting->element, "joint"));
}

/* The bodies' own poses must agree with the joints, whose zeros may have moved. */
static void pose_bodies(ShoalScene *type)
{
    for (size_t i = 0; i < type->mechanism.joint_count; i++) {
        const SceneJoint *joint = &type->mechanism.joints[i];
        const Pose pose = pose_product(pose_product(scene_body_pose(type, joint->a), joint->on_a),
                                       pose_inverse(joint->on_b));
        vector_store(pose.at, type->bodies[joint->b].state.position);
        rotation_store(pose.turn, type->bodies[joint->b].state.orientation);
        if (joint->lower > 0 || joint->upper < 0)
            scene_warn(type,
                       "0 is outside the limits of \"%s\"; a scene should give it one of its "
                       "\"angles\"",
                       joint->name);
    }
}

bool urdf_read_mimics(UrdfReader *reader, ShoalError *error)
{
    ShoalScene *type = reader->type;
    Mechanism *own = &type->mechanism;
    Mimic *mimics = allocate(own->joint_count, sizeof *mimics, error);
    bool ok =
        mimics && (own->gears = scene_allocate(type, own->joint_count * sizeof *own->gears, error));
    for (const UrdfLink *link = reader->links; ok && link < reader->links + reader->link_count;
         link++)
        ok = !urdf_link_moves(link) || read_mimic(reader, link, &mimics[link->body - 1], error);
    ok = ok && add_gears_drivers_first(type, mimics, error);
    if (ok)
        pose_bodies(type);
    free(mimics);
    return ok;
}
