/* One <visual> or <collision> of a URDF file. */
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "geometry/inertia.h"
#include "io/mesh/mesh_file.h"
#include "io/scene/named_file.h"
#include "io/urdf/urdf_reader.h"
#include "model/looks.h"
#include "model/mesh_collider.h"

/* What a flat shape is given: this share of its width, up to a millimetre. */
#define SHEET_SHARE 0.01
#define THICKEST_SHEET 1e-3

typedef enum Extent {
    EXTENT_SOLID,
    EXTENT_FLAT, /* It has been thickened. */
    EXTENT_NONE,
    EXTENT_UNREAD /* It is well described, but its file is missing or bad. */
} Extent;

typedef struct Shape {
    Collider collider;
    Extent extent;
} Shape;

/* A mesh is often named twice or more, and reading one is slow. */
typedef struct KnownMesh {
    const char *name;
    Vector scale;
    Shape whole, convex; /* The second is the first until a hull is needed. */
} KnownMesh;

static double sheet_thickness(double width)
{
    return fmax(fmin(SHEET_SHARE * width, THICKEST_SHEET), SCENE_LEAST_SIZE);
}

static bool is_gltf(const char *name)
{
    return path_ends_with(name, ".gltf") || path_ends_with(name, ".glb");
}

static KnownMesh *find_mesh(UrdfReader *reader, const char *name, Vector scale, ShoalError *error)
{
    KnownMesh *known = reader->meshes.items;
    const size_t count = reader->meshes.count;
    for (size_t i = 0; i < count; i++)
        if (strcmp(known[i].name, name) == 0 &&
            vector_length(vector_sub(known[i].scale, scale)) == 0)
            return &known[i];
    if (count == URDF_MAX_MESHES) {
        (void)BAD_INPUT(error, "the file names over %d meshes; join some", URDF_MAX_MESHES);
        return NULL;
    }
    const char *path = urdf_find_mesh(name, reader->type, error);
    Terrain *terrain = !path           ? NULL
                       : is_gltf(path) ? mesh_file_terrain_from_y_up(path, scale.at, error)
                                       : mesh_file_terrain(path, scale.at, error);
    if (!terrain || !scene_adopt(reader->type, terrain, error))
        return NULL;
    const Shape whole = {{COLLIDER_MESH, {.terrain = terrain}}, EXTENT_SOLID};
    ARRAY_ADD(&reader->meshes, (KnownMesh){name, scale, whole, whole});
    return array_check(&reader->meshes.any, error) ? reader->meshes.items + count : NULL;
}

/* The hull of a flat mesh whose corners are each moved both ways along each axis. */
static bool thicken_mesh(Shape *shape, ShoalScene *type, ShoalError *error)
{
    const Terrain *mesh = shape->collider.terrain;
    double centre[3];
    Vector half;
    collider_bounds(&shape->collider, centre, half.at);
    const double reach = sheet_thickness(2 * vector_length(half)) / 2;
    const size_t count = 6 * mesh->vertex_count;
    Vector *points = allocate(count, sizeof *points, error);
    for (size_t i = 0; points && i < count; i++)
        points[i] = vector_add_scaled(terrain_vertex(mesh, i / 6), vector_axis((int)(i % 3)),
                                      i % 2 ? reach : -reach);
    Hull *hull = points ? hull_create_thinned(points, count, error) : NULL;
    free(points);
    if (!hull || !scene_adopt(type, hull, error))
        return false;
    *shape = (Shape){{COLLIDER_HULL, {.hull = hull}}, EXTENT_FLAT};
    return true;
}

static bool make_convex(Shape *shape, ShoalScene *type, ShoalError *error)
{
    ShoalError problem;
    if (collider_make_convex(&shape->collider, type, &problem))
        return true;
    return problem.status == SHOAL_BAD_INPUT ? thicken_mesh(shape, type, error)
                                             : FAILURE(error, "%s", problem.message);
}

/* As Bullet has it. */
static bool is_called_concave(const XmlElement *element)
{
    for (; element; element = element->parent) {
        const char *word = xml_attribute(element, "concave");
        if (word)
            return !choice_matches(word, "no") && !choice_matches(word, "false") &&
                   strcmp(word, "0") != 0;
    }
    return false;
}

static bool read_concave(UrdfReader *reader, const KnownMesh *mesh, Shape *shape, ShoalError *error)
{
    BodySettings defaults;
    *shape = mesh->whole;
    return parameter_table_set_defaults(&body_parameters, &defaults, error) &&
           mesh_collider_decompose(&shape->collider, defaults.mesh_tolerance, mesh->name,
                                   reader->type, error);
}

static bool read_mesh(UrdfReader *reader, const XmlElement *element, bool is_convex, Shape *shape,
                      ShoalError *error)
{
    Vector scale = {{1, 1, 1}};
    const char *name = urdf_need_text(element, "filename", error);
    if (!name || !urdf_numbers(element, "scale", 3, -1e6, 1e6, scale.at, error))
        return false;
    shape->extent = EXTENT_NONE;
    if ((scale.at[0] == 0) + (scale.at[1] == 0) + (scale.at[2] == 0) > 1)
        return true;
    KnownMesh *mesh = find_mesh(reader, name, scale, error);
    const bool is_cut = is_convex && is_called_concave(element);
    if (mesh && (is_cut ? read_concave(reader, mesh, shape, error)
                        : !is_convex || make_convex(&mesh->convex, reader->type, error))) {
        *shape = is_cut ? *shape : is_convex ? mesh->convex : mesh->whole;
        if (is_gltf(name))
            urdf_remark(reader, URDF_Y_UP, name);
        return true;
    }
    xml_locate_error(element, error);
    shape->extent = EXTENT_UNREAD;
    return false;
}

static bool read_length(const XmlElement *element, const char *attribute, size_t count,
                        double *values, ShoalError *error)
{
    return urdf_need_numbers(element, attribute, count, 0, SCENE_MAX_SIZE, values, error);
}

static Extent mend_box(double size[3])
{
    const double width = fmax(size[0], fmax(size[1], size[2]));
    int missing = 0;
    for (int i = 0; i < 3; i++)
        if (size[i] < SCENE_LEAST_SIZE) {
            size[i] = sheet_thickness(width);
            missing++;
        }
    return missing == 0 ? EXTENT_SOLID : missing == 1 ? EXTENT_FLAT : EXTENT_NONE;
}

static Extent mend_round(Collider *collider)
{
    if (collider->radius < SCENE_LEAST_SIZE)
        return EXTENT_NONE;
    if (collider->kind == COLLIDER_SPHERE || collider->length >= SCENE_LEAST_SIZE)
        return EXTENT_SOLID;
    if (collider->kind == COLLIDER_CAPSULE) {
        *collider = (Collider){COLLIDER_SPHERE, {.radius = collider->radius}};
        return EXTENT_SOLID;
    }
    collider->length = sheet_thickness(2 * collider->radius);
    return EXTENT_FLAT;
}

static bool read_primitive(const XmlElement *element, Shape *shape, ShoalError *error)
{
    Collider *collider = &shape->collider;
    collider->kind = strcmp(element->tag, "box") == 0       ? COLLIDER_BOX
                     : strcmp(element->tag, "sphere") == 0  ? COLLIDER_SPHERE
                     : strcmp(element->tag, "capsule") == 0 ? COLLIDER_CAPSULE
                                                            : COLLIDER_CYLINDER;
    const bool ok = collider->kind == COLLIDER_BOX
                        ? read_length(element, "size", 3, collider->size, error)
                        : read_length(element, "radius", 1, &collider->radius, error) &&
                              (collider->kind == COLLIDER_SPHERE ||
                               read_length(element, "length", 1, &collider->length, error));
    shape->extent =
        collider->kind == COLLIDER_BOX ? mend_box(collider->size) : mend_round(collider);
    return ok;
}

static bool read_shape(UrdfReader *reader, const XmlElement *owner, bool is_convex, Shape *shape,
                       ShoalError *error)
{
    const XmlElement *geometry = xml_child(owner, "geometry"), *element = urdf_shape_of(geometry);
    *shape = (Shape){.extent = EXTENT_NONE};
    if (element)
        return strcmp(element->tag, "mesh") == 0
                   ? read_mesh(reader, element, is_convex, shape, error)
                   : read_primitive(element, shape, error);
    /* A shape that only another tool knows is not the same as none. */
    const XmlElement *holder = geometry ? geometry : owner;
    return strcmp(owner->tag, "visual") == 0 || !holder->first_child ||
           XML_BAD_INPUT(
               holder, error,
               "needs a <geometry> with a <box>, <sphere>, <cylinder>, <capsule> or <mesh>");
}

static const XmlElement *colour_named(const XmlElement *owner, const char *name)
{
    for (const XmlElement *material = xml_child(owner, "material"); material;
         material = xml_next(material)) {
        const char *own = xml_attribute(material, "name");
        if (own && strcmp(own, name) == 0 && xml_child(material, "color"))
            return xml_child(material, "color");
    }
    return NULL;
}

/* A material may be defined at the top, or in any link that uses it. */
static const XmlElement *find_colour(const UrdfReader *reader, const XmlElement *material)
{
    const XmlElement *colour = xml_child(material, "color");
    const char *name = xml_attribute(material, "name");
    if (colour || !name)
        return colour;
    colour = colour_named(reader->robot, name);
    for (size_t i = 0; !colour && i < reader->link_count; i++)
        colour = colour_named(xml_child(reader->links[i].element, "visual"), name);
    return colour;
}

/* Some exporters count from 0 to 255. */
static bool read_colour(const XmlElement *element, uint32_t *colour, ShoalError *error)
{
    double rgba[4];
    if (!urdf_need_numbers(element, "rgba", 4, 0, 255, rgba, error))
        return false;
    const double top = fmax(rgba[0], fmax(rgba[1], rgba[2])) > 1 ? 255 : 1;
    *colour = colour_of_shares(vector_scale(vector_of(rgba), 1 / top).at);
    return true;
}

/* Returns whether the part is of use. A flat picture, such as a label, is no stand-in for a solid.
 */
static bool remark_on_extent(UrdfReader *reader, const UrdfLink *link, Extent extent,
                             bool is_stand_in)
{
    if (extent == EXTENT_FLAT)
        urdf_remark(reader, is_stand_in ? URDF_FLAT_VISUAL : URDF_THICKENED, link->name);
    if (extent == EXTENT_NONE)
        urdf_remark(reader, URDF_NO_SIZE, link->name);
    return extent == EXTENT_SOLID || (extent == EXTENT_FLAT && !is_stand_in);
}

static void warn_of(UrdfReader *reader, const char *what, const ShoalError *problem)
{
    const char *message = problem->message;
    scene_warn(reader->type, "left out %s: line %s", what,
               message + strnlen(message, strlen(reader->robot->file) + 1));
}

/* Unexpanded xacro is a fault of the whole file, wherever it shows. */
static bool is_local_fault(const XmlElement *element, const ShoalError *problem)
{
    return problem->status == SHOAL_BAD_INPUT && !urdf_holds_xacro(element);
}

/* A robot moves the same without a picture. */
static void lose_visual(UrdfReader *reader, const ShoalError *problem, Extent extent,
                        bool is_stand_in)
{
    if (!is_stand_in)
        warn_of(reader, "a <visual>", problem);
    if (reader->first_lost.status == SHOAL_OK)
        reader->first_lost = *problem;
    if (extent != EXTENT_UNREAD && reader->visual_fault.status == SHOAL_OK)
        reader->visual_fault = *problem;
}

static bool pass_on(const ShoalError *problem, ShoalError *error)
{
    error_set(error, problem->status, "%s", problem->message);
    return false;
}

bool urdf_read_part(UrdfReader *reader, const UrdfLink *link, const XmlElement *element,
                    bool is_convex, LookParts *parts, ShoalError *error)
{
    const XmlElement *colour =
        is_convex ? NULL : find_colour(reader, xml_child(element, "material"));
    const bool is_visual = strcmp(element->tag, "visual") == 0;
    LookPart look = {0};
    Shape shape = {.extent = EXTENT_NONE};
    Pose pose;
    ShoalError problem; /* Its status is needed, and `error` may be NULL. */
    if (!urdf_origin(element, &pose, &problem) ||
        !read_shape(reader, element, is_convex, &shape, &problem)) {
        if (!is_visual || !is_local_fault(element, &problem))
            return pass_on(&problem, error);
        lose_visual(reader, &problem, shape.extent, is_convex);
        return true;
    }
    if (colour && !read_colour(colour, &look.colour, &problem)) {
        if (!is_local_fault(colour, &problem))
            return pass_on(&problem, error);
        warn_of(reader, "a colour", &problem);
    }
    if (!remark_on_extent(reader, link, shape.extent, is_convex && is_visual))
        return true;
    pose = pose_product(link->in_body, pose);
    vector_store(pose.at, look.part.position);
    rotation_store(pose.turn, look.part.orientation);
    if (shape.collider.kind == COLLIDER_COMPOUND) {
        const Moments own = collider_moments(&shape.collider), placed = moments_placed(&own, pose);
        moments_add(&reader->cut_solids, &placed);
        reader->cut_parts += collider_part_count(&shape.collider);
    }
    for (size_t i = 0; i < collider_part_count(&shape.collider); i++) {
        look.part.collider = collider_part(&shape.collider, i).collider;
        ARRAY_ADD(parts, look);
    }
    return true;
}
