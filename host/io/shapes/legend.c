#include "io/shapes/legend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/hull.h"
#include "geometry/terrain.h"
#include "io/text/json_syntax.h"

enum {
    LEGEND_VERSION = 2,
    MOST_TRIANGLES = 1 << 17,     /* Finer terrain is recorded as a likeness, */
    MOST_LOOK_TRIANGLES = 1 << 12 /* and so is a finer mesh among a body's looks. */
};

static const char *const collider_names[] = {[COLLIDER_BOX] = "box",
                                             [COLLIDER_SPHERE] = "sphere",
                                             [COLLIDER_CAPSULE] = "capsule",
                                             [COLLIDER_CYLINDER] = "cylinder",
                                             [COLLIDER_HULL] = "hull",
                                             [COLLIDER_COMPOUND] = "compound",
                                             [COLLIDER_HEIGHTFIELD] = "heightfield",
                                             [COLLIDER_MESH] = "mesh"};

static const char *const matter_names[MATTER_KINDS] = {[MATTER_CLOTH] = "cloth",
                                                       [MATTER_ROPE] = "rope",
                                                       [MATTER_SOFT] = "soft",
                                                       [MATTER_LIQUID] = "liquid",
                                                       [MATTER_GRANULAR] = "granular"};

static void write_list(Text *json, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_printf(json, "%c%.15g", i ? ',' : '[', numbers[i]);
    text_printf(json, "]");
}

static void write_convex(Text *json, const Collider *convex)
{
    text_printf(json, "\"shape\":{\"%s\":", collider_names[convex->kind]);
    if (convex->kind == COLLIDER_BOX) {
        write_list(json, convex->size, 3);
    } else if (convex->kind == COLLIDER_SPHERE) {
        text_printf(json, "%.15g", convex->radius);
    } else if (convex->kind == COLLIDER_HULL) {
        for (size_t i = 0; i < convex->hull->vertex_count; i++) {
            text_printf(json, i ? "," : "[");
            write_list(json, convex->hull->vertices[i].at, 3);
        }
        text_printf(json, "]");
    } else {
        text_printf(json, "{\"radius\":%.15g,\"length\":%.15g}", convex->radius, convex->length);
    }
    text_printf(json, "}");
}

static void write_pose(Text *json, const CompoundPart *part)
{
    text_printf(json, ",\"position\":");
    write_list(json, part->position, 3);
    text_printf(json, ",\"orientation\":");
    write_list(json, part->orientation, 4);
}

static void write_compound(Text *json, const Compound *compound)
{
    text_printf(json, "\"shape\":{\"compound\":[");
    for (size_t i = 0; i < compound->part_count; i++) {
        text_printf(json, i ? ",{" : "{");
        write_convex(json, &compound->parts[i].collider);
        write_pose(json, &compound->parts[i]);
        text_printf(json, "}");
    }
    text_printf(json, "]}");
}

static void write_field(Text *json, const Terrain *field)
{
    const TerrainHead *head = &field->head;
    text_printf(json, "\"size\":[%.9g,%.9g],\"heights\":[", -2.0 * head->grid.x,
                -2.0 * head->grid.y);
    for (size_t i = 0; i < field->vertex_count; i++)
        text_printf(json, "%s%.9g", i % head->columns ? "," : i ? "],[" : "[", field->rows[i].x);
    text_printf(json, "]]");
}

static void write_mesh(Text *json, const Terrain *mesh)
{
    text_printf(json, "\"vertices\":");
    for (size_t i = 0; i < mesh->vertex_count; i++)
        text_printf(json, "%c[%.9g,%.9g,%.9g]", i ? ',' : '[', mesh->rows[i].x, mesh->rows[i].y,
                    mesh->rows[i].z);
    text_printf(json, "],\"triangles\":");
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        uint32_t corners[3];
        terrain_triangle(mesh, i, corners);
        text_printf(json, "%c[%u,%u,%u]", i ? ',' : '[', corners[0], corners[1], corners[2]);
    }
    text_printf(json, "]");
}

static void write_terrain(Text *json, const Collider *collider, size_t most_triangles)
{
    Terrain *likeness = terrain_coarsened(collider->terrain, most_triangles, NULL);
    json->failed |= !likeness;
    text_printf(json, "\"shape\":{\"%s\":{", collider_names[collider->kind]);
    if (likeness)
        (terrain_is_field(likeness) ? write_field : write_mesh)(json, likeness);
    text_printf(json, "}}");
    free(likeness);
}

static void write_colour(Text *json, uint32_t colour)
{
    if (colour)
        text_printf(json, ",\"colour\":\"#%06x\"", colour - COLOUR_GIVEN);
}

static void write_appearance(Text *json, Appearance appearance)
{
    write_colour(json, appearance.colour);
    if (!appearance.looks)
        return;
    text_printf(json, ",\"looks\":[");
    for (size_t i = 0; i < appearance.looks->count; i++) {
        const LookPart *look = &appearance.looks->parts[i];
        text_printf(json, i ? ",{" : "{");
        if (collider_is_terrain(&look->part.collider))
            write_terrain(json, &look->part.collider, MOST_LOOK_TRIANGLES);
        else
            write_convex(json, &look->part.collider);
        write_pose(json, &look->part);
        write_colour(json, look->colour);
        text_printf(json, "}");
    }
    text_printf(json, "]");
}

static void write_kind(Text *json, const LegendPlan *plan, size_t kind)
{
    const Collider *collider = &plan->colliders[kind];
    const size_t first_group = plan->kind_count - plan->group_count;
    const size_t first_locked = plan->kind_count - plan->locked_kinds;
    if (kind >= first_group)
        text_printf(json, "{\"name\":\"%s_%zu\",", matter_names[plan->matters[kind - first_group]],
                    kind - first_group);
    else if (plan->is_tank)
        text_printf(json, "{\"name\":\"%s\",", kind ? "locked" : "free");
    else if (kind >= first_locked)
        text_printf(json, "{\"name\":\"locked_%zu\",", kind - first_locked);
    else
        text_printf(json, "{\"name\":\"%s_%zu\",", collider_names[collider->kind], kind);
    if (collider->kind == COLLIDER_COMPOUND)
        write_compound(json, collider->compound);
    else if (collider_is_terrain(collider))
        write_terrain(json, collider, MOST_TRIANGLES);
    else
        write_convex(json, collider);
    if (plan->appearances)
        write_appearance(json, plan->appearances[kind]);
    text_printf(json, ",\"mass\":1}");
}

/* The oldest that can say it all, so that older programs read what they can. */
static int version_for(const LegendPlan *plan)
{
    const Container *vessel = &plan->container;
    return vessel->height == 0 || (plan->is_tank && vessel->radius > 0) ? 1 : LEGEND_VERSION;
}

static void write_tank(Text *json, const LegendPlan *plan)
{
    const Container *vessel = &plan->container;
    if (vessel->radius > 0)
        text_printf(json, "\"tank_radius\":%.15g,", vessel->radius);
    else
        text_printf(json, "\"tank_length\":%.15g,\"tank_width\":%.15g,", vessel->length,
                    vessel->width);
    text_printf(json, "\"tank_height\":%.15g,", vessel->height);
    if (version_for(plan) > 1)
        text_printf(json, "\"scene\":%s,\"locked_kinds\":%zu,\"part_bodies\":%u,",
                    plan->is_tank ? "false" : "true", plan->locked_kinds, plan->part_bodies);
}

/* It holds none of the user's text, so no format has to escape any. */
bool legend_create(Legend *legend, const LegendPlan *plan, ShoalError *error)
{
    Text json = {0};
    text_printf(&json, "{\"version\":%d,\"run\":\"", version_for(plan));
    for (const char *c = plan->identity; *c; c++)
        text_append(&json, *c == '\n' ? ";" : c, 1);
    text_printf(&json, "\",\"scaled\":%s,", plan->is_scaled ? "true" : "false");
    if (plan->container.height > 0)
        write_tank(&json, plan);
    for (size_t i = 0; i < plan->group_count; i++)
        text_printf(&json, "%s\"%s\"%s", i ? "" : "\"particles\":[", matter_names[plan->matters[i]],
                    i + 1 < plan->group_count ? "," : "],");
    text_printf(&json, "\"kinds\":{\"timestep\":%.15g,%s\"bodies\":[", plan->timestep,
                plan->has_ground ? "\"ground\":{}," : "");
    for (size_t kind = 0; kind < plan->kind_count; kind++) {
        text_append(&json, ",", kind > 0);
        write_kind(&json, plan, kind);
    }
    text_printf(&json, "]}}");
    *legend = (Legend){0};
    const bool ok = text_check(&json, error) && legend_parse(legend, json.data, json.length, error);
    text_free(&json);
    return ok;
}

static double length_in(const cJSON *root, const char *key)
{
    const double length = cJSON_GetNumberValue(cJSON_GetObjectItem(root, key));
    return length > 0 && length <= SCENE_MAX_SIZE ? length : 0;
}

static bool read_tank(Legend *legend, const cJSON *root, double version, ShoalError *error)
{
    Container *vessel = &legend->container;
    *vessel = (Container){.radius = length_in(root, "tank_radius"),
                          .length = length_in(root, "tank_length"),
                          .width = length_in(root, "tank_width"),
                          .height = length_in(root, "tank_height")};
    legend->part_bodies = 1;
    legend->is_tank = vessel->height > 0 && !cJSON_IsTrue(cJSON_GetObjectItem(root, "scene"));
    if (vessel->height == 0) {
        *vessel = (Container){0};
        return true;
    }
    const double locked =
        version < 2 ? 1 : cJSON_GetNumberValue(cJSON_GetObjectItem(root, "locked_kinds"));
    const double bodies =
        version < 2 ? 1 : cJSON_GetNumberValue(cJSON_GetObjectItem(root, "part_bodies"));
    if (!(locked >= 0 && locked <= (double)legend->kinds->body_count) ||
        !(bodies >= 1 && bodies <= fmax(locked, 1)) ||
        (vessel->radius > 0 ? vessel->length + vessel->width > 0
                            : vessel->length == 0 || vessel->width == 0))
        return BAD_INPUT(error, "the trajectory's account of its tank is damaged; record it again");
    legend->locked_kinds = (size_t)locked;
    legend->part_bodies = (uint32_t)bodies;
    return true;
}

static bool read_matters(Legend *legend, const cJSON *list, ShoalError *error)
{
    const cJSON *item;
    cJSON_ArrayForEach(item, list)
    {
        const char *name = cJSON_GetStringValue(item);
        MatterKind matter = 0;
        while (matter < MATTER_KINDS && !(name && strcmp(name, matter_names[matter]) == 0))
            matter++;
        if (matter == MATTER_KINDS || legend->group_count == MATTER_MAX_GROUPS ||
            legend->group_count == legend->kinds->body_count)
            return BAD_INPUT(error,
                             "the trajectory's list of particles is damaged; record it again");
        legend->matters[legend->group_count++] = matter;
    }
    return true;
}

/* Every kind has a mass of 1, which a scene takes as a wish for terrain to move. */
static void unweigh_terrain(const cJSON *kinds)
{
    cJSON *bodies = cJSON_GetObjectItem(kinds, "bodies"), *body;
    cJSON_ArrayForEach(body, bodies)
    {
        const cJSON *shape = cJSON_GetObjectItem(body, "shape");
        if (cJSON_HasObjectItem(shape, "mesh") || cJSON_HasObjectItem(shape, "heightfield"))
            cJSON_DeleteItemFromObject(body, "mass");
    }
}

static bool read_members(Legend *legend, const cJSON *root, ShoalError *error)
{
    const double version = cJSON_GetNumberValue(cJSON_GetObjectItem(root, "version"));
    const char *identity = cJSON_GetStringValue(cJSON_GetObjectItem(root, "run"));
    const cJSON *kinds = cJSON_GetObjectItem(root, "kinds");
    if (version > LEGEND_VERSION)
        return BAD_INPUT(error,
                         "the trajectory is in format version %g, but this shoal reads up to %d; "
                         "update shoal",
                         version, LEGEND_VERSION);
    if (!(version >= 1) || !identity || !*identity || !kinds)
        return BAD_INPUT(error, "the trajectory's legend is damaged; record it again");
    if (!(legend->identity = string_copy(identity, error)))
        return false;
    for (char *end = legend->identity; (end = strchr(end, ';'));)
        *end = '\n';
    legend->is_scaled = cJSON_IsTrue(cJSON_GetObjectItem(root, "scaled"));
    unweigh_terrain(kinds);
    char *scene = cJSON_PrintUnformatted(kinds);
    if (!scene)
        return FAILURE(error, "out of memory for the trajectory's legend");
    legend->kinds = shoal_scene_parse(scene, "the trajectory's legend", error);
    cJSON_free(scene);
    return legend->kinds && read_tank(legend, root, version, error) &&
           read_matters(legend, cJSON_GetObjectItem(root, "particles"), error);
}

bool legend_parse(Legend *legend, const char *json, size_t size, ShoalError *error)
{
    *legend = (Legend){0};
    if (size > LEGEND_MAX_BYTES)
        return BAD_INPUT(
            error, "the bodies' shapes take over %d MiB to describe; use fewer different ones",
            LEGEND_MAX_BYTES >> 20);
    if (!(legend->json = allocate(size + 1, 1, error)))
        return false;
    memcpy(legend->json, json, size);
    cJSON *root = json_parse(legend->json, size, "the trajectory's legend", error);
    const bool ok = root && read_members(legend, root, error);
    cJSON_Delete(root);
    return ok;
}

bool legend_is_locked(const Legend *legend, size_t kind)
{
    return kind >= legend->kinds->body_count - legend->locked_kinds;
}

MatterKind legend_matter(const Legend *legend, size_t kind)
{
    const size_t first_group = legend->kinds->body_count - legend->group_count;
    return kind < first_group ? MATTER_KINDS : legend->matters[kind - first_group];
}

void legend_free(Legend *legend)
{
    free(legend->json);
    free(legend->identity);
    shoal_scene_free(legend->kinds);
    *legend = (Legend){0};
}
