/* Friction and restitution, which URDF lacks, from the tags that other simulators add to it. */
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "io/urdf/urdf_reader.h"
#include "model/materials.h"

enum {
    MOST_STEPS = 6
};

typedef enum Holder {
    IN_LINK,
    IN_GAZEBO /* A <gazebo> whose reference is the link. */
} Holder;

typedef struct Source {
    Holder holder;
    const char *path[MOST_STEPS];
    const char *attribute; /* Without it, the value is the text between the tags. */
    const char *key;       /* Among ground_parameters. */
} Source;

/* A later one wins. */
static const Source sources[] = {
    {IN_LINK, {"collision", "contact_coefficients"}, "mu", "friction"},
    {IN_LINK, {"collision", "contact_coefficients"}, "restitution", "restitution"},
    {IN_LINK, {"collision", "drake:proximity_properties", "drake:mu_static"}, "value", "friction"},
    {IN_LINK, {"collision", "drake:proximity_properties", "drake:mu_dynamic"}, "value", "friction"},
    {IN_GAZEBO, {"collision", "surface", "friction", "ode", "mu2"}, "value", "friction"},
    {IN_GAZEBO, {"collision", "surface", "friction", "ode", "mu"}, "value", "friction"},
    {IN_GAZEBO,
     {"collision", "surface", "bounce", "restitution_coefficient"},
     "value",
     "restitution"},
    {IN_GAZEBO, {"mu2"}, "value", "friction"},
    {IN_GAZEBO, {"mu"}, "value", "friction"},
    {IN_GAZEBO, {"mu1"}, "value", "friction"},
    {IN_LINK, {"contact", "lateral_friction"}, "value", "friction"},
    {IN_LINK, {"contact", "rolling_friction"}, "value", "rolling_friction"},
    {IN_LINK, {"contact", "spinning_friction"}, "value", "twisting_friction"},
    {IN_LINK, {"contact", "restitution"}, "value", "restitution"}};

/* NULL if it gives no value. */
static const XmlElement *find_in(const XmlElement *holder, const Source *source)
{
    for (const XmlElement *top = xml_child(holder, source->path[0]); top; top = xml_next(top)) {
        const XmlElement *element = top;
        for (const char *const *step = source->path + 1; *step; step++)
            element = xml_child(element, *step);
        if (element && (xml_attribute(element, source->attribute) || element->text[0]))
            return element;
    }
    return NULL;
}

/* Gazebo's files say 1e5 or more for a wheel that must not slip, so a value is capped. */
static bool read_holder(UrdfReader *reader, UrdfLink *link, Holder kind, const XmlElement *holder,
                        ShoalError *error)
{
    for (const Source *source = sources; source < sources + COUNT_OF(sources); source++) {
        const XmlElement *element = source->holder == kind ? find_in(holder, source) : NULL;
        if (!element)
            continue;
        const Parameter *row = parameter_table_find(&ground_parameters, source->key, error);
        const unsigned bit = 1u << (row - ground_parameters.rows);
        double value;
        if (!urdf_amount(element, source->attribute, &value, error))
            return false;
        value = fmin(value, row->high);
        if (link->stated & bit && parameter_load(row, &link->material) != value)
            urdf_remark(reader, URDF_TWO_FRICTIONS, link->name);
        link->stated |= bit;
        parameter_store(row, &link->material, &value);
    }
    return true;
}

static bool states_any(const XmlElement *gazebo)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (sources[i].holder == IN_GAZEBO && find_in(gazebo, &sources[i]))
            return true;
    return false;
}

/* A name that only holds another, as base_link_inertia does, is no slip for it. */
static bool is_slip_for(const char *word, const char *name)
{
    return strlen(word) <= strlen(name) + 2 && strlen(name) <= strlen(word) + 2 &&
           choice_nearest(word, &name, 1);
}

/* Published files keep the tags of links that they have dropped. A slip leaves a link of nearly
 * that name without its friction. */
static bool check_stray(UrdfReader *reader, const XmlElement *gazebo, const char *name,
                        ShoalError *error)
{
    for (const UrdfLink *link = reader->links; link < reader->links + reader->link_count; link++)
        if (link->joint && strcmp(xml_attribute(link->joint, "name"), name) == 0) {
            urdf_remark(reader, URDF_STRAY_FRICTION, name);
            return true;
        }
    for (const UrdfLink *link = reader->links; link < reader->links + reader->link_count; link++)
        if (link->element && !link->stated && is_slip_for(name, link->name))
            return XML_BAD_INPUT(gazebo, error,
                                 "<gazebo> gives friction to the unknown link \"%.100s\"; did you "
                                 "mean \"%.100s\"?",
                                 name, link->name);
    urdf_remark(reader, URDF_STRAY_FRICTION, name);
    return true;
}

/* Those for links that exist, or those for others. */
static bool read_gazebos(UrdfReader *reader, bool are_known, ShoalError *error)
{
    for (const XmlElement *gazebo = xml_child(reader->robot, "gazebo"); gazebo;
         gazebo = xml_next(gazebo)) {
        const char *name = xml_attribute(gazebo, "reference");
        if (!name || !states_any(gazebo))
            continue;
        UrdfLink *link = urdf_link_named(reader, name);
        if (are_known ? link && !read_holder(reader, link, IN_GAZEBO, gazebo, error)
                      : !link && !check_stray(reader, gazebo, name, error))
            return false;
    }
    return true;
}

bool urdf_read_surfaces(UrdfReader *reader, ShoalError *error)
{
    bool ok = read_gazebos(reader, true, error);
    for (size_t i = 0; ok && i < reader->link_count; i++)
        ok = read_holder(reader, &reader->links[i], IN_LINK, reader->links[i].element, error);
    return ok && read_gazebos(reader, false, error);
}

static bool list_link(ShoalScene *type, const UrdfLink *link, Material *materials,
                      ShoalError *error)
{
    Material *material = &materials[type->link_count];
    *material = MATERIAL_NOT_SET;
    for (size_t i = 0; i < ground_parameters.count; i++) {
        const double value = parameter_load(&ground_parameters.rows[i], &link->material);
        if (link->stated >> i & 1)
            parameter_store(&ground_parameters.rows[i], material, &value);
    }
    const char *name = scene_printf_name(type, error, "%s", link->name);
    type->links[type->link_count++] =
        (SceneLink){name, link->body, link->first_part, link->part_count};
    type->bodies[link->body].is_link = true;
    return name;
}

bool urdf_settle_surfaces(UrdfReader *reader, ShoalError *error)
{
    ShoalScene *type = reader->type;
    Material *materials = allocate(reader->link_count, sizeof *materials, error);
    bool ok = materials &&
              (type->links = scene_allocate(type, reader->link_count * sizeof *type->links, error));
    for (size_t i = 0; ok && i < reader->link_count; i++)
        ok = reader->links[i].body == WORLD_BODY ||
             list_link(type, &reader->links[i], materials, error);
    ok = ok && materials_lay_over(type->bodies, type, materials, type, error);
    free(materials);
    return ok;
}
