/* The looks, the collider and the mass of each body of a URDF file, from all of its links. */
#include <stdlib.h>
#include <string.h>

#include "geometry/inertia.h"
#include "geometry/union.h"
#include "io/urdf/urdf_reader.h"
#include "model/looks.h"
#include "model/summed.h"

#define LEAST_MASS 1e-15
#define MOST_MASS 1e15
/* A rod has no moment about its axis, but the solver divides by each. */
#define LEAST_MOMENT_SHARE 1e-4
/* Of the mean, for a body with neither a mass nor a shape. */
#define SPACER_MASS_SHARE 0.1
#define POINT_RADIUS 0.005

typedef struct Gathering {
    UrdfReader *reader;
    BodySettings defaults;
    LookParts looks, solids; /* For the body in hand. */
    Moments mass;            /* Likewise. Its volume is a mass. */
    Moments summed_mass;     /* These are the same, and all bodies, as model/summed.h has them. */
    SceneBody *summed;
} Gathering;

static bool gather_parts(Gathering *all, const UrdfLink *link, const char *tag, LookParts *parts,
                         ShoalError *error)
{
    for (const XmlElement *item = xml_child(link->element, tag); item; item = xml_next(item)) {
        if (parts->count >= LOOKS_MAX_PARTS)
            return XML_BAD_INPUT(item, error, "a body has over %d parts; join some into a mesh",
                                 LOOKS_MAX_PARTS);
        if (!urdf_read_part(all->reader, link, item, parts == &all->solids, parts, error))
            return false;
    }
    return true;
}

/* Of the parts from that place of the list on. A body with more than a compound holds is refused.
 */
static Moments moments_of_solids(const Gathering *all, size_t from, Moments *summed)
{
    const LookParts *looks = &all->solids;
    if (looks->count - from == all->reader->cut_parts)
        return *summed = all->reader->cut_solids;
    CompoundPart parts[COMPOUND_MAX_PARTS];
    size_t count = 0;
    *summed = (Moments){0};
    for (; from < looks->count && count < COMPOUND_MAX_PARTS; from++) {
        const CompoundPart part = parts[count++] = looks->items[from].part;
        const Moments own = collider_moments(&part.collider);
        const Moments placed = moments_placed(&own, pose_of(part.position, part.orientation));
        moments_add(summed, &placed);
    }
    Moments united;
    return union_moments(parts, count, &united) ? united : *summed;
}

static double spread_trace(const Moments *moments)
{
    return moments->spread[0][0] + moments->spread[1][1] + moments->spread[2][2];
}

/* The link's shape makes up for what its <inertial> lacks. */
static void add_mass(Moments *sum, Moments given, Moments evenly, double density)
{
    if (given.volume == 0) {
        given = evenly;
        given.volume *= density;
    } else if (spread_trace(&given) == 0 && evenly.volume > 0) {
        memcpy(given.spread, evenly.spread, sizeof given.spread);
    }
    moments_add(sum, &given);
}

/* The link's solids start at that place of the list. */
static bool gather_mass(Gathering *all, const UrdfLink *link, size_t solids, ShoalError *error)
{
    const XmlElement *inertial = xml_child(link->element, "inertial");
    const XmlElement *given = xml_child(inertial, "mass");
    double mass = 0;
    Pose pose;
    if (!urdf_origin(inertial, &pose, error) ||
        (given && !urdf_need_numbers(given, "value", 1, 0, MOST_MASS, &mass, error)))
        return false;
    Moments own = {0}, summed;
    const Moments evenly = moments_of_solids(all, solids, &summed);
    if (mass >= LEAST_MASS) {
        if (!urdf_read_inertia(all->reader, link, xml_child(inertial, "inertia"), mass, &own,
                               error))
            return false;
        own = moments_placed(&own, pose_product(link->in_body, pose));
        if (spread_trace(&own) == 0 && evenly.volume > 0)
            urdf_remark(all->reader, URDF_NO_INERTIA, link->name);
    } else if (evenly.volume > 0 && !all->reader->type->bodies[link->body].is_static) {
        urdf_remark(all->reader, URDF_NO_MASS, link->name);
    }
    add_mass(&all->mass, own, evenly, all->defaults.density);
    add_mass(&all->summed_mass, own, summed, all->defaults.density);
    return true;
}

static bool gather_link(Gathering *all, UrdfLink *link, ShoalError *error)
{
    const bool has_collision = xml_child(link->element, "collision");
    const size_t looks = all->looks.count, solids = all->solids.count;
    ShoalError *fault = &all->reader->visual_fault;
    fault->status = SHOAL_OK;
    all->reader->cut_solids = (Moments){0};
    all->reader->cut_parts = 0;
    if (!gather_parts(all, link, "visual", &all->looks, error))
        return false;
    const bool is_seen = all->looks.count > looks;
    if (is_seen && !has_collision)
        urdf_remark(all->reader, URDF_NO_COLLISION, link->name);
    if (!(is_seen || gather_parts(all, link, "collision", &all->looks, error)) ||
        !gather_parts(all, link, has_collision ? "collision" : "visual", &all->solids, error))
        return false;
    link->first_part = (uint32_t)solids;
    link->part_count = (uint32_t)(all->solids.count - solids);
    return (has_collision || link->part_count > 0 || fault->status == SHOAL_OK ||
            BAD_INPUT(error, "%.800s; with no <collision>, the link needs this <visual>",
                      fault->message)) &&
           gather_mass(all, link, solids, error);
}

static bool settle_inertia(const Moments *mass, ShoalScene *type, SceneBody *body,
                           ShoalError *error)
{
    PrincipalFrame *frame = scene_allocate(type, sizeof *frame, error);
    if (!frame)
        return false;
    *frame = principal_frame(mass);
    const double least = spread_trace(mass) > 0 ? fmax(LEAST_MOMENT_SHARE * spread_trace(mass),
                                                       SCENE_LEAST_GYRATION * SCENE_LEAST_GYRATION)
                                                : 0.4 * POINT_RADIUS * POINT_RADIUS;
    for (int i = 0; i < 3; i++)
        frame->inertia.at[i] = fmax(frame->inertia.at[i], least);
    body->mass = fmax(mass->volume, LEAST_MASS);
    body->inertia = frame;
    return sqrt(spread_trace(mass)) <= SCENE_MAX_SIZE ||
           BAD_INPUT(error,
                     "its inertia is that of a body over %g m across; correct it or the mass",
                     SCENE_MAX_SIZE);
}

static bool settle_body(const Gathering *all, uint32_t index, ShoalError *error)
{
    ShoalScene *type = all->reader->type;
    SceneBody *body = &type->bodies[index], *summed = &all->summed[index];
    const Looks *solids = looks_create(type, &all->solids, error);
    if (!solids || !(body->appearance.looks = looks_create(type, &all->looks, error)))
        return false;
    body->material = all->defaults.body.material;
    body->is_ghost = solids->count == 0;
    body->collider = (Collider){COLLIDER_SPHERE, {.radius = POINT_RADIUS}};
    if (!body->is_ghost && !collider_of_looks(solids, type, &body->collider, error))
        return false;
    summed->collider = collider_as_summed(body->collider);
    return all->mass.volume == 0 || (settle_inertia(&all->mass, type, body, error) &&
                                     settle_inertia(&all->summed_mass, type, summed, error));
}

static bool read_body(Gathering *all, uint32_t index, ShoalError *error)
{
    const UrdfReader *reader = all->reader;
    const XmlElement *head = reader->robot;
    all->looks.count = all->solids.count = 0;
    all->mass = all->summed_mass = (Moments){0};
    for (UrdfLink *link = reader->links; link < reader->links + reader->link_count; link++) {
        if (link->body == index && !gather_link(all, link, error))
            return false;
        if (link->body == index && link->element && (!link->parent || link->kind != URDF_FIXED))
            head = link->element;
    }
    if (settle_body(all, index, error))
        return true;
    xml_locate_error(head, error);
    return false;
}

/* The link between the two hinges of a universal joint is often empty, yet it carries a load. */
static bool weigh_spacers(Gathering *all, SceneBody *bodies, ShoalError *error)
{
    const ShoalScene *type = all->reader->type;
    double mass = 0, radius = 0, count = 0;
    for (const SceneBody *body = bodies; body < bodies + type->body_count; body++)
        if (body->inertia) {
            mass += body->mass;
            radius += sqrt(vector_length(body->inertia->inertia));
            count++;
        }
    if (count == 0 && all->reader->first_lost.status != SHOAL_OK)
        return BAD_INPUT(error, "%s", all->reader->first_lost.message);
    if (count == 0)
        return XML_BAD_INPUT(
            all->reader->robot, error,
            "no link has a mass or a shape; add an <inertial>, a <collision> or a <visual>");
    for (SceneBody *body = bodies; body < bodies + type->body_count; body++)
        if (!body->inertia) {
            body->mass = SPACER_MASS_SHARE * mass / count;
            body->collider.radius = fmax(2 * radius / count, SCENE_LEAST_SIZE);
            if (bodies == type->bodies && !body->is_static)
                urdf_remark(all->reader, URDF_SPACER, body->name);
        }
    return true;
}

static bool keep_summed(const Gathering *all, ShoalError *error)
{
    ShoalScene *type = all->reader->type;
    bool overlaps = false, ok = true;
    for (size_t i = 0; i < type->body_count; i++)
        overlaps |= collider_overlaps_itself(&type->bodies[i].collider);
    for (size_t i = 0; ok && overlaps && i < type->body_count; i++)
        ok = body_keep_summed(&type->bodies[i], &all->summed[i], type, error);
    return ok;
}

bool urdf_read_bodies(UrdfReader *reader, ShoalError *error)
{
    Gathering all = {.reader = reader};
    ShoalScene *type = reader->type;
    bool ok = parameter_table_set_defaults(&body_parameters, &all.defaults, error) &&
              (all.summed = allocate(type->body_count, sizeof *all.summed, error));
    for (uint32_t i = 0; ok && i < type->body_count; i++)
        ok = read_body(&all, i, error);
    ok = ok && weigh_spacers(&all, type->bodies, error) && weigh_spacers(&all, all.summed, error) &&
         keep_summed(&all, error);
    free(all.summed);
    array_free(&all.looks.any);
    array_free(&all.solids.any);
    return ok;
}
