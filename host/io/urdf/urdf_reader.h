/* What the parts of the URDF reader share. */
#ifndef SHOAL_URDF_URDF_READER_H
#define SHOAL_URDF_URDF_READER_H

#include "base/array.h"
#include "io/text/xml_tree.h"
#include "model/scene.h"

enum {
    URDF_MAX_LINKS = 4096,
    URDF_MAX_MESHES = 1024
};

typedef enum UrdfJointKind {
    URDF_CONTINUOUS,
    URDF_FIXED,
    URDF_FLOATING,
    URDF_PLANAR,
    URDF_PRISMATIC,
    URDF_REVOLUTE,
    URDF_SPHERICAL,
    URDF_JOINT_KINDS
} UrdfJointKind;

/* Warnings that many links or joints may share. urdf_file.c has their words. */
typedef enum UrdfRemark {
    URDF_IGNORED,
    URDF_NO_COLLISION,
    URDF_FLAT_VISUAL,
    URDF_NO_SIZE,
    URDF_THICKENED,
    URDF_Y_UP,
    URDF_NO_MASS,
    URDF_NO_INERTIA,
    URDF_SPACER,
    URDF_NO_BOUNDS,
    URDF_NO_LIMIT,
    URDF_MADE_BALL,
    URDF_MADE_THREE,
    URDF_TWO_FRICTIONS,
    URDF_STRAY_FRICTION,
    URDF_REMARKS
} UrdfRemark;

/* With the joint to its parent, which only the root lacks. */
typedef struct UrdfLink {
    const char *name;
    const XmlElement *element, *joint;
    struct UrdfLink *parent;
    UrdfJointKind kind;
    /* A planar joint becomes three, numbered 1 to 3, with two links that have no element. */
    int planar_part;
    Pose origin;                     /* In its parent. */
    Pose in_body;                    /* Links that are fixed to each other share a body. */
    uint32_t body;                   /* WORLD_BODY for the world that a floating base hangs from. */
    uint32_t first_part, part_count; /* Of the body's collider. */
    bool is_placed;
    Material material;
    unsigned stated; /* A bit for each row of ground_parameters that the file gives it. */
} UrdfLink;

typedef struct UrdfReader {
    ShoalScene *type;
    const XmlElement *robot;
    UrdfLink *links, *root;
    size_t link_count;
    size_t joint_counts[URDF_JOINT_KINDS];
    ARRAY_OF(struct KnownMesh) meshes; /* Those read so far. */
    Text lists[URDF_REMARKS];          /* What each remark applies to. */
    Moments cut_solids;                /* Of the link in hand's concave meshes, */
    size_t cut_parts;                  /* and the number of their hulls. */
    ShoalError first_lost;   /* Why the first <visual> that could not be read was left out. */
    ShoalError visual_fault; /* That of the link in hand's first badly written <visual>. */
} UrdfReader;

extern const char *const urdf_joint_kinds[URDF_JOINT_KINDS];

/* urdf_file.c */
void urdf_remark(UrdfReader *reader, UrdfRemark remark, const char *name);

/* urdf_spelling.c. Refuses slips for URDF's tags and attributes, and remarks on other strangers. */
bool urdf_check_spelling(UrdfReader *reader, ShoalError *error);
/* The first <box>, <mesh> or the like in a <geometry>. Either may be NULL. */
const XmlElement *urdf_shape_of(const XmlElement *geometry);

/* urdf_values.c. An absent element or attribute leaves the values as they are. */
bool urdf_numbers(const XmlElement *element, const char *attribute, size_t count, double low,
                  double high, double *values, ShoalError *error);
/* Likewise, but the element must have the attribute. */
bool urdf_need_numbers(const XmlElement *element, const char *attribute, size_t count, double low,
                       double high, double *values, ShoalError *error);
/* This and the one above fail on a NULL element, and leave the message that came with it. */
const char *urdf_need_text(const XmlElement *element, const char *attribute, ShoalError *error);
const XmlElement *urdf_need_child(const XmlElement *element, const char *tag, ShoalError *error);
/* A number from 0 up, in the attribute or else between the tags. */
bool urdf_amount(const XmlElement *element, const char *attribute, double *value,
                 ShoalError *error);
/* Of the owner's <origin>, or the identity. */
bool urdf_origin(const XmlElement *owner, Pose *pose, ShoalError *error);
bool urdf_check_expanded(const XmlElement *robot, ShoalError *error);
/* In an attribute of the element, or of one within it. */
bool urdf_holds_xacro(const XmlElement *element);

/* urdf_tree.c. NULL if there is none. */
UrdfLink *urdf_link_named(const UrdfReader *reader, const char *name);

/* urdf_path.c. The file that a mesh's name leads to, which exists. The scene keeps the result. */
const char *urdf_find_mesh(const char *name, ShoalScene *type, ShoalError *error);

/* urdf_geometry.c. Appends a <visual> or a <collision> as a LookPart, in the frame of its link's
 * body. A concave mesh gives several. One that has no size, or is a <visual> and cannot be read, is
 * left out with a warning. */
bool urdf_read_part(UrdfReader *reader, const UrdfLink *link, const XmlElement *element,
                    bool is_convex, LookParts *parts, ShoalError *error);

/* urdf_inertia.c. Of an <inertia>, which may be NULL, in its own frame. An impossible one is
 * mended, and one that is no use gives a point. */
bool urdf_read_inertia(UrdfReader *reader, const UrdfLink *link, const XmlElement *element,
                       double mass, Moments *moments, ShoalError *error);

/* These fill the reader and its type, in this order. The first gives bodies a name and a pose. */
bool urdf_read_tree(UrdfReader *reader, ShoalError *error);
bool urdf_read_bodies(UrdfReader *reader, ShoalError *error);
bool urdf_read_surfaces(UrdfReader *reader, ShoalError *error);
bool urdf_settle_surfaces(UrdfReader *reader, ShoalError *error);
bool urdf_read_joints(UrdfReader *reader, ShoalError *error);
bool urdf_read_mimics(UrdfReader *reader, ShoalError *error);

/* Whether it hangs from one of the type's joints, which is then the one numbered `body` - 1. */
static inline bool urdf_link_moves(const UrdfLink *link)
{
    return link->parent && link->kind != URDF_FIXED && link->kind != URDF_FLOATING;
}

#endif
