#include "tools/viewer/edit/portrait.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "features/assembly/lattice.h"
#include "features/assembly/tank_scene.h"
#include "tools/viewer/edit/clearance.h"
#include "tools/viewer/playback/structure.h"

/* In the inner radius of the body that they are on. */
#define PLATE_HALF_WIDTH 0.5
#define PLATE_HALF_DEPTH 0.08
#define ROD_HALF_WIDTH 0.1
#define ROD_HALF_LENGTH 1.5

/* Half the width of the floor that is shown however little stands on it. */
static const double least_floors[DOCUMENT_KINDS] = {0.5, 0.25, 6};

typedef struct Sitting {
    const Portrait *portrait;
    const bool *is_selected;
    Collider collider;      /* Of the last figure. */
    ARRAY_OF(size_t) cells; /* The indices of a target's cubes. */
} Sitting;

static uint32_t tag_of(enum Guise guise, size_t number)
{
    return (uint32_t)guise << GUISE_SHIFT | (uint32_t)number;
}

static Figure figure_of_lump(void *context, size_t index)
{
    Sitting *sitting = context;
    const Revision *revision = sitting->portrait->revision;
    const ShoalScene *scene = revision->scene;
    const Lump lump = revision_lump(revision, index);
    sitting->collider = lump.collider;
    Figure figure = {.collider = &sitting->collider,
                     .scale = 1,
                     .position = lump.pose.at,
                     .turn = lump.pose.turn,
                     .duty = DUTY_WALL,
                     .tag = tag_of(GUISE_AWAKE, index)};
    if (index < scene->body_count) {
        const SceneBody *body = &scene->bodies[index];
        figure.appearance = body->appearance;
        figure.duty =
            duty_of(&body->collider, body->appearance, body_stays_put(body), lump.pose.turn);
        figure.tag = tag_of(body_stays_put(body) ? GUISE_STATIC : GUISE_AWAKE, index);
        figure.tag = revision_lump_is_absent(revision, index) ? 0 : figure.tag;
        figure.tint = sitting->portrait->overlaps[index] ? COLOUR_GIVEN | INK_AT_FAULT : 0;
    } else if (index - scene->body_count < scene->particles.group_count) {
        const Matter *matter = &scene->particles.groups[index - scene->body_count];
        figure.appearance.colour = colour_of_shares(matter->colour);
        /* A pool would hide what floats in it. */
        figure.duty = matter->kind == MATTER_LIQUID && !matter->has_spout && scene->body_count > 0
                          ? DUTY_WALL
                          : DUTY_STATIC;
    }
    if (!figure.tint && lump_is_marked(revision, sitting->is_selected, index)) {
        figure.tint = COLOUR_GIVEN | INK_SELECTED;
        figure.duty = figure.duty == DUTY_WALL ? DUTY_STATIC : figure.duty;
    }
    return figure;
}

static void add_bar(Instances *list, Pose pose, double half_width, double half_length)
{
    const Instance bar = {float4_of(pose.at, 0),
                          float4_of(pose.turn.v, pose.turn.w),
                          {(float)half_width, (float)half_width, (float)half_length},
                          tag_of(GUISE_STATIC, NUMBER_MASK)};
    ARRAY_ADD(list, bar);
}

static double size_of(const ShoalScene *scene, uint32_t body)
{
    return body == WORLD_BODY ? 0.05 : collider_inner_radius(&scene->bodies[body].collider);
}

/* A connector that is docked lies between two faces, where it hardly shows. */
static void add_fittings(Portrait *portrait)
{
    const Revision *revision = portrait->revision;
    const ShoalScene *scene = revision->scene;
    for (const SceneModule *module = scene->population.modules;
         module < scene->population.modules + scene->population.module_count; module++)
        for (size_t i = 0; i < module_mechanism(module)->connector_count; i++) {
            const Mounting *mounting = &module_mechanism(module)->connectors[i].mounting;
            const uint32_t body = module_body(module, mounting->body);
            add_bar(&portrait->connectors, revision_mounted_pose(revision, body, mounting->pose),
                    PLATE_HALF_WIDTH * size_of(scene, body),
                    PLATE_HALF_DEPTH * size_of(scene, body));
        }
    FOR_EACH_THING (thing, revision, THING_JOINT) {
        const double size = size_of(scene, scene->mechanism.joints[thing->address.index].b);
        add_bar(&portrait->joints, thing_pose(revision, thing), ROD_HALF_WIDTH * size,
                ROD_HALF_LENGTH * size);
    }
    FOR_EACH_THING (thing, revision, THING_SENSOR) {
        const SceneSensor *sensor = &scene->mechanism.sensors[thing->address.index];
        if (sensor->kind != SENSOR_RANGE)
            continue;
        const double size = size_of(scene, sensor->mounting.body);
        add_bar(&portrait->rays,
                pose_product(thing_pose(revision, thing), (Pose){{{0, 0, size}}, {.w = 1}}),
                ROD_HALF_WIDTH * size, size);
    }
}

static bool portray_scene(Portrait *portrait, const Document *document, Bounds *bounds,
                          ShoalError *error)
{
    const Revision *revision = portrait->revision;
    const bool collides = document->kind == DOCUMENT_SCENE ||
                          cJSON_IsTrue(tree_member(revision->tree, "self_collision"));
    if (!portrait->overlaps &&
        !(portrait->overlaps = collides ? clearance_find_overlaps(revision, error)
                                        : allocate(revision->lump_count, sizeof(bool), error)))
        return false;
    portrait->overlap_count = 0;
    for (size_t i = 0; i < revision->lump_count; i++) {
        const Lump lump = revision_lump(revision, i);
        const bool is_body = i < revision->scene->body_count;
        portrait->overlap_count += is_body && portrait->overlaps[i];
        bounds_include_collider(is_body && body_stays_put(&revision->scene->bodies[i])
                                    ? &portrait->backdrop.scenery
                                    : bounds,
                                &lump.collider, 1, lump.pose.at, lump.pose.turn);
    }
    add_fittings(portrait);
    bool *is_selected = revision_mark(revision, &document->selection, error);
    Sitting sitting = {.portrait = portrait, .is_selected = is_selected};
    const bool ok = is_selected && pieces_create(&portrait->pieces, figure_of_lump, &sitting,
                                                 revision->lump_count, error);
    free(is_selected);
    return ok;
}

static Figure figure_of_cube(void *context, size_t index)
{
    const Sitting *sitting = context;
    const ShoalShape *shape = sitting->portrait->revision->shape;
    const TargetVerdict *verdict = &sitting->portrait->verdict;
    const size_t cell = sitting->cells.items[index];
    int at[3];
    shape_coordinates(shape->size, cell, at);
    uint32_t ink = shape->cells[cell] == SHOAL_CELL_SEED ? INK_SEED
                   : shape_is_skeleton(shape, cell)      ? INK_SKELETON
                                                         : INK_CUBE;
    for (size_t i = 0; i < verdict->fault_count; i++)
        ink = memcmp(verdict->faults[i], at, sizeof at) == 0 ? INK_AT_FAULT : ink;
    return (Figure){
        .collider = &sitting->collider,
        .appearance.colour = COLOUR_GIVEN | ink,
        .scale = 1,
        .position = {{at[0] + shape->margin[0] + 0.5, at[1] + shape->margin[1] + 0.5, at[2] + 0.5}},
        .turn = {.w = 1},
        .tag = tag_of(GUISE_AWAKE, index)};
}

static bool portray_target(Portrait *portrait, Bounds *bounds, ShoalError *error)
{
    const ShoalShape *shape = portrait->revision->shape;
    Sitting sitting = {.portrait = portrait, .collider = {COLLIDER_BOX, {.size = {1, 1, 1}}}};
    for (size_t i = 0; shape && i < shape_volume(shape->size); i++)
        if (shape->cells[i])
            ARRAY_ADD(&sitting.cells, i);
    const bool ok =
        array_check(&sitting.cells.any, error) &&
        (*portrait->verdict.words || verdict_on(shape, &portrait->verdict, error)) &&
        pieces_create(&portrait->pieces, figure_of_cube, &sitting, sitting.cells.count, error);
    array_free(&sitting.cells.any);
    for (uint32_t i = 0; ok && i < portrait->pieces.count; i++)
        bounds_include(bounds, vector_of_float4(portrait->pieces.instances[i].position), 0.5);
    return ok;
}

static void copy_list(Instances *to, const Instances *from)
{
    ARRAY_APPEND(to, from->items, from->count);
}

/* As it is at the start. */
static bool describe_assembly(const ShoalScene *scene, Snapshot *snapshot, ShoalError *error)
{
    const ShoalAssembly *assembly = scene ? scene_assembly(scene) : NULL;
    Layout layout = {0};
    if (!assembly)
        return true;
    uint32_t *cells = lattice_plan(&assembly->blueprint, &layout, error)
                          ? allocate(layout.cell_slots, sizeof *cells, error)
                          : NULL;
    if (!cells)
        return false;
    Structure structure = {.assembly = assembly, .scene = scene, .layout = &layout, .cells = cells};
    lattice_fill(&assembly->blueprint, &layout, starts_built(assembly), cells);
    for (uint32_t cell = 0; cell < layout.cell_slots; cell++)
        if (cells[cell] & CELL_FILLED)
            ARRAY_ADD(&structure.placed, placed_part(assembly, &layout, (Lock){cell, 0}));
    const bool ok = array_check(&structure.placed.any, error) &&
                    structure_describe(&structure, snapshot, error);
    array_free(&structure.placed.any);
    free(cells);
    return ok;
}

static bool capture(Session *session, const Wishes *wishes, Snapshot *snapshot, ShoalError *error)
{
    (void)wishes;
    const Portrait *portrait = (const Portrait *)session;
    snapshot_take_pieces(snapshot, &portrait->pieces);
    snapshot->backdrop = portrait->backdrop;
    copy_list(&snapshot->fixtures[FIXTURE_CONNECTORS], &portrait->connectors);
    copy_list(&snapshot->fixtures[FIXTURE_DOCKS], &portrait->joints);
    copy_list(&snapshot->fixtures[FIXTURE_RAYS], &portrait->rays);
    return array_check(&portrait->connectors.any, error) &&
           array_check(&portrait->joints.any, error) && array_check(&portrait->rays.any, error) &&
           describe_assembly(portrait->revision->scene, snapshot, error);
}

static void forget_looks(Portrait *portrait)
{
    pieces_free(&portrait->pieces);
    array_free(&portrait->connectors.any);
    array_free(&portrait->joints.any);
    array_free(&portrait->rays.any);
}

void portrait_free(Portrait *portrait)
{
    forget_looks(portrait);
    free(portrait->overlaps);
    revision_release(portrait->revision);
    *portrait = (Portrait){0};
}

bool portrait_update(Portrait *portrait, const Document *document, ShoalError *error)
{
    static const SessionKind still = {.capture = capture};
    if (portrait->revision != document->now) {
        portrait_free(portrait);
        portrait->revision = revision_hold(document->now);
    }
    forget_looks(portrait);
    portrait->session.kind = &still;
    const ShoalScene *scene = document->now->scene;
    portrait->backdrop = backdrop_of_tanks(1, scene ? scene->container : (Container){0}, 0);
    portrait->backdrop.has_ground = !scene || document->kind != DOCUMENT_SCENE || scene->has_ground;
    const double floor = portrait->backdrop.tank_count > 0 ? portrait->backdrop.tank_reach.at[0]
                                                           : least_floors[document->kind];
    Bounds bounds = NO_BOUNDS;
    if (!(scene ? portray_scene(portrait, document, &bounds, error)
                : portray_target(portrait, &bounds, error)))
        return false;
    const Vector centre = bounds.low.at[0] <= bounds.high.at[0] ? bounds_centre(bounds)
                                                                : (Vector){{0, 0, 0.1 * floor}};
    bounds_include(&bounds, vector_add(centre, (Vector){{floor, floor}}), 0);
    bounds_include(&bounds, vector_sub(centre, (Vector){{floor, floor}}), 0);
    portrait->backdrop.body_size =
        portrait->pieces.moving_count > 0 ? portrait->pieces.typical_size : 0.2 * floor;
    backdrop_enclose(&portrait->backdrop, bounds);
    return true;
}
