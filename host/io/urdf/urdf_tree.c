/* How the links of a URDF file hang together, and which of them make one body. */
#include <string.h>

#include "base/choice.h"
#include "io/scene/module_file.h"
#include "io/urdf/urdf_reader.h"

const char *const urdf_joint_kinds[URDF_JOINT_KINDS] = {
    "continuous", "fixed", "floating", "planar", "prismatic", "revolute", "spherical"};

UrdfLink *urdf_link_named(const UrdfReader *reader, const char *name)
{
    for (size_t i = 0; i < reader->link_count; i++)
        if (strcmp(reader->links[i].name, name) == 0)
            return &reader->links[i];
    return NULL;
}

static bool list_links(UrdfReader *reader, ShoalError *error)
{
    size_t count = 0;
    for (const XmlElement *link = xml_child(reader->robot, "link"); link; link = xml_next(link))
        count++;
    if (count < 1 || count > URDF_MAX_LINKS)
        return XML_BAD_INPUT(reader->robot, error, "needs 1 to %d links, got %zu", URDF_MAX_LINKS,
                             count);
    /* With room for the two that a planar joint adds. */
    if (!(reader->links = allocate(3 * count, sizeof *reader->links, error)))
        return false;
    for (const XmlElement *link = xml_child(reader->robot, "link"); link; link = xml_next(link)) {
        const char *name = urdf_need_text(link, "name", error);
        if (!name)
            return false;
        const UrdfLink *twin = urdf_link_named(reader, name);
        if (twin)
            return XML_BAD_INPUT(link, error, "the link on line %lu has this name already",
                                 twin->element->line);
        reader->links[reader->link_count++] = (UrdfLink){.name = name, .element = link};
    }
    return true;
}

static UrdfLink *read_end(const UrdfReader *reader, const XmlElement *joint, const char *tag,
                          ShoalError *error)
{
    const XmlElement *end = urdf_need_child(joint, tag, error);
    const char *name = urdf_need_text(end, "link", error), *nearest = NULL;
    UrdfLink *link = name ? urdf_link_named(reader, name) : NULL;
    if (link || !name)
        return link;
    for (size_t i = 0; !nearest && i < reader->link_count; i++)
        nearest = choice_nearest(name, &reader->links[i].name, 1);
    if (nearest)
        (void)XML_BAD_INPUT(end, error, "unknown link \"%.100s\"; did you mean \"%.100s\"?", name,
                            nearest);
    else
        (void)XML_BAD_INPUT(end, error, "unknown link \"%.100s\"; add a <link> of that name", name);
    return NULL;
}

static bool read_kind(const XmlElement *joint, UrdfJointKind *kind, ShoalError *error)
{
    const char *word = urdf_need_text(joint, "type", error);
    size_t index;
    if (!word)
        return false;
    if (!choice_find("type of joint", word, urdf_joint_kinds, URDF_JOINT_KINDS, &index, error)) {
        xml_locate_error(joint, error);
        return false;
    }
    *kind = (UrdfJointKind)index;
    return true;
}

static bool hang_link(UrdfReader *reader, const XmlElement *joint, ShoalError *error)
{
    const char *name = urdf_need_text(joint, "name", error);
    UrdfLink *parent = name ? read_end(reader, joint, "parent", error) : NULL;
    UrdfLink *child = parent ? read_end(reader, joint, "child", error) : NULL;
    if (!child)
        return false;
    for (const UrdfLink *other = reader->links; other < reader->links + reader->link_count; other++)
        if (other->joint && strcmp(xml_attribute(other->joint, "name"), name) == 0)
            return XML_BAD_INPUT(joint, error, "the joint on line %lu has this name already",
                                 other->joint->line);
    if (child->joint)
        return XML_BAD_INPUT(joint, error,
                             "makes a loop in the tree: \"%.100s\" is already the child of the "
                             "joint on line %lu; remove one",
                             child->name, child->joint->line);
    for (const UrdfLink *above = parent; above; above = above->parent)
        if (above == child)
            return XML_BAD_INPUT(
                joint, error,
                "makes a loop in the tree: \"%.100s\" would hang from itself; remove a joint",
                child->name);
    child->joint = joint;
    child->parent = parent;
    if (!read_kind(joint, &child->kind, error))
        return false;
    reader->joint_counts[child->kind]++;
    return urdf_origin(joint, &child->origin, error);
}

static bool find_root(UrdfReader *reader, ShoalError *error)
{
    for (UrdfLink *link = reader->links; link < reader->links + reader->link_count; link++) {
        if (!link->parent && reader->root)
            return XML_BAD_INPUT(link->element, error,
                                 "no joints lead here from \"%.100s\"; a robot must be one tree",
                                 reader->root->name);
        reader->root = link->parent ? reader->root : link;
    }
    return true;
}

/* A floating joint only says that the base is free, as it is anyway without its parent. */
static bool free_floating_base(UrdfReader *reader, ShoalError *error)
{
    size_t children = 0;
    for (size_t i = 0; i < reader->link_count; i++)
        children += reader->links[i].parent == reader->root;
    for (const UrdfLink *link = reader->links; link < reader->links + reader->link_count; link++) {
        if (!link->parent || link->kind != URDF_FLOATING)
            continue;
        if (link->parent != reader->root || children > 1 || reader->root->element->first_child)
            return XML_BAD_INPUT(link->joint, error,
                                 "a floating joint must be the only joint of an empty root link; "
                                 "make what floats a robot of its own");
        reader->root->body = WORLD_BODY;
        reader->root->is_placed = true;
    }
    return true;
}

static bool split_planar_joint(UrdfReader *reader, UrdfLink *link, ShoalError *error)
{
    const char *joint = xml_attribute(link->joint, "name");
    urdf_remark(reader, URDF_MADE_THREE, joint);
    for (int part = 1; part < 3; part++) {
        const char *name = scene_printf_name(reader->type, error, "%s_%c", joint, "xy"[part - 1]);
        if (!name)
            return false;
        if (urdf_link_named(reader, name))
            return XML_BAD_INPUT(link->joint, error,
                                 "needs the name \"%.100s\" for a slider; rename that link", name);
        UrdfLink *carriage = &reader->links[reader->link_count++];
        *carriage = *link;
        carriage->name = name;
        carriage->element = NULL;
        carriage->planar_part = part;
        link->parent = carriage;
        link->origin = POSE_IDENTITY;
    }
    link->planar_part = 3;
    return true;
}

static bool split_planar_joints(UrdfReader *reader, ShoalError *error)
{
    for (size_t i = 0, count = reader->link_count; i < count; i++)
        if (reader->links[i].kind == URDF_PLANAR &&
            !split_planar_joint(reader, &reader->links[i], error))
            return false;
    return true;
}

static bool place_link(UrdfReader *reader, UrdfLink *link, ShoalError *error)
{
    ShoalScene *type = reader->type;
    const UrdfLink *parent = link->parent;
    const Pose in_parent_body = parent && link->kind != URDF_FLOATING
                                    ? pose_product(parent->in_body, link->origin)
                                : parent ? link->origin
                                         : POSE_IDENTITY;
    link->is_placed = true;
    if (parent && link->kind == URDF_FIXED) {
        link->body = parent->body;
        link->in_body = in_parent_body;
        return true;
    }
    if (type->body_count == MODULE_MAX_BODIES)
        return XML_BAD_INPUT(link->joint, error,
                             "a module has at most %d bodies; make some joints fixed",
                             MODULE_MAX_BODIES);
    const Pose pose =
        pose_product(scene_body_pose(type, parent ? parent->body : WORLD_BODY), in_parent_body);
    link->body = (uint32_t)type->body_count++;
    link->in_body = POSE_IDENTITY;
    SceneBody *body = &type->bodies[link->body];
    vector_store(pose.at, body->state.position);
    rotation_store(pose.turn, body->state.orientation);
    body->is_static = !parent && choice_matches(link->name, "world");
    return (body->name = scene_printf_name(type, error, "%s", link->name)) != NULL;
}

static bool place_links(UrdfReader *reader, ShoalError *error)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (UrdfLink *link = reader->links; link < reader->links + reader->link_count; link++) {
            if (link->is_placed || (link->parent && !link->parent->is_placed))
                continue;
            if (!place_link(reader, link, error))
                return false;
            has_grown = true;
        }
    }
    return true;
}

bool urdf_read_tree(UrdfReader *reader, ShoalError *error)
{
    if (!list_links(reader, error))
        return false;
    for (const XmlElement *joint = xml_child(reader->robot, "joint"); joint;
         joint = xml_next(joint))
        if (!hang_link(reader, joint, error))
            return false;
    return find_root(reader, error) && free_floating_base(reader, error) &&
           split_planar_joints(reader, error) &&
           scene_reserve(reader->type, reader->link_count, error) && place_links(reader, error);
}
