#include "io/urdf/urdf_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/plural.h"
#include "io/scene/named_file.h"
#include "io/urdf/urdf_reader.h"

enum {
    LONGEST_LIST = SCENE_MAX_WARNING_BYTES - 2048 /* Bytes of names in one warning. */
};

bool urdf_file_is_named(const char *path)
{
    return path_ends_with(path, ".urdf") || path_ends_with(path, ".xacro") ||
           path_ends_with(path, ".xml");
}

/* The file's own counts, since links that are fixed together become one body. */
static bool note_counts(const UrdfReader *reader, ShoalError *error)
{
    ShoalScene *type = reader->type;
    size_t links = 0, with_mass = 0;
    for (size_t i = 0; i < reader->link_count; i++) {
        double mass = 0;
        const XmlElement *inertial = xml_child(reader->links[i].element, "inertial");
        if (!urdf_numbers(xml_child(inertial, "mass"), "value", 1, 0, INFINITY, &mass, error))
            return false;
        links += reader->links[i].element != NULL;
        with_mass += mass > 0;
    }
    text_printf(&type->notes, "%s: %zu link%s, %zu with a mass", type->name, links, plural(links),
                with_mass);
    const char *separator = "; joints: ";
    for (UrdfJointKind kind = 0; kind < URDF_JOINT_KINDS; kind++)
        if (reader->joint_counts[kind] > 0) {
            text_printf(&type->notes, "%s%zu %s", separator, reader->joint_counts[kind],
                        urdf_joint_kinds[kind]);
            separator = ", ";
        }
    text_printf(&type->notes, "\n");
    return true;
}

void urdf_remark(UrdfReader *reader, UrdfRemark remark, const char *name)
{
    Text *list = &reader->lists[remark];
    const size_t length = strlen(name);
    for (const char *at = list->data; at && (at = strstr(at, name)); at++)
        if ((at == list->data || at[-1] == ' ') && (at[length] == ',' || !at[length]))
            return;
    if (list->length < LONGEST_LIST)
        text_printf(list, "%s%s%s", list->length ? ", " : "", name,
                    list->length + 2 + length < LONGEST_LIST ? "" : ", ...");
}

static bool write_remarks(const UrdfReader *reader, ShoalError *error)
{
    static const char *const phrases[URDF_REMARKS] = {
        [URDF_IGNORED] = "not part of URDF there, so it was ignored",
        [URDF_NO_COLLISION] = "no <collision>, so it was taken from the <visual>",
        [URDF_FLAT_VISUAL] = "a flat <visual>, which does not collide",
        [URDF_NO_SIZE] = "a <visual> or <collision> of no size, which was left out",
        [URDF_THICKENED] = "a flat <visual> or <collision>, which was given a thickness",
        [URDF_Y_UP] = "a glTF mesh, which was turned from y up to z up, as in RViz",
        [URDF_NO_MASS] = "no mass, so it was taken from the shape, as if it were water",
        [URDF_NO_INERTIA] = "no inertia, so it was taken from the shape",
        [URDF_SPACER] = "no mass and no shape, so it got a tenth of the mean mass",
        [URDF_NO_BOUNDS] = "a <limit> with no lower or upper, so both are 0 and it cannot move",
        [URDF_NO_LIMIT] = "no <limit>, so it has no limits and its motor starts off",
        [URDF_MADE_BALL] = "spherical, so it became a ball joint with no motor",
        [URDF_MADE_THREE] = "planar, so it became two sliders and a hinge, with no limits",
        [URDF_TWO_FRICTIONS] =
            "several values for one friction, so <contact> or else <mu1> applies",
        [URDF_STRAY_FRICTION] = "not a link, so the friction in its <gazebo> was ignored"};
    for (UrdfRemark remark = 0; remark < URDF_REMARKS; remark++) {
        if (!text_check(&reader->lists[remark], error))
            return false;
        if (reader->lists[remark].length)
            scene_warn(reader->type, "%s: %s", phrases[remark], reader->lists[remark].data);
    }
    return text_check(&reader->type->notes, error);
}

static bool read_robot(UrdfReader *reader, ShoalError *error)
{
    const XmlElement *robot = reader->robot;
    if (strcmp(robot->tag, "robot") != 0)
        return XML_BAD_INPUT(robot, error, "a URDF file starts with <robot>, and this has <%.40s>",
                             robot->tag);
    return urdf_check_expanded(robot, error) && urdf_check_spelling(reader, error) &&
           urdf_read_tree(reader, error) && note_counts(reader, error) &&
           urdf_read_bodies(reader, error) && urdf_read_surfaces(reader, error) &&
           urdf_settle_surfaces(reader, error) && urdf_read_joints(reader, error) &&
           urdf_read_mimics(reader, error) && write_remarks(reader, error);
}

bool urdf_read(const char *bytes, size_t size, ShoalScene *type, ShoalError *error)
{
    size_t stray_bytes;
    XmlElement *robot = xml_parse(bytes, size, type->name, &stray_bytes, error);
    UrdfReader reader = {.type = type, .robot = robot};
    const bool ok = robot && read_robot(&reader, error);
    if (stray_bytes > 0)
        scene_warn(type, "ignored %zu stray byte%s, such as a NUL, after </robot>", stray_bytes,
                   plural(stray_bytes));
    for (UrdfRemark remark = 0; remark < URDF_REMARKS; remark++)
        text_free(&reader.lists[remark]);
    array_free(&reader.meshes.any);
    free(reader.links);
    xml_free(robot);
    return ok;
}
