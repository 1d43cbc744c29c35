#include "tools/viewer/playback/structure.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/error.h"
#include "features/assembly/lattice.h"

/* In edges. Flat things stand off the faces that they lie on. */
#define STAND_OFF 0.006
#define HOLE_EDGE 0.94
#define PLANNED_EDGE 0.5

typedef struct Site {
    int at[3];
} Site;

/* What a cell's word does not say. */
typedef struct Note {
    uint32_t place; /* In the plan. */
    bool is_scaffold;
} Note;

static bool find_cell(const Layout *layout, Site site, uint32_t *cell)
{
    for (int axis = 0; axis < 3; axis++)
        if ((uint32_t)site.at[axis] >= layout->lattice_size[axis])
            return false;
    *cell = lattice_cell(layout, site.at);
    return true;
}

static uint32_t word_at(const Structure *structure, Site site)
{
    uint32_t cell;
    return find_cell(structure->layout, site, &cell) ? structure->cells[cell] : 0;
}

/* A bit for each face whose neighbour has any of `bits`. */
static uint32_t faces_beside(const Structure *structure, Site site, uint32_t bits)
{
    uint32_t faces = 0;
    for (uint32_t face = 0; face < FACE_COUNT; face++) {
        Site beyond = site;
        beyond.at[face / 2] += face & 1 ? 1 : -1;
        faces |= word_at(structure, beyond) & bits ? 1u << face : 0;
    }
    return faces;
}

static uint32_t valved_faces(const Structure *structure, Site site)
{
    const uint32_t word = word_at(structure, site);
    if ((word & (CELL_TARGET | CELL_FILLED)) != CELL_TARGET)
        return 0;
    return faces_beside(structure, site, CELL_FILLED) | (word & CELL_SEED ? 1u << FACE_BELOW : 0);
}

static Vector edges_of(const Structure *structure)
{
    return tank_cell(&structure->assembly->tank);
}

static Vector centre_of(const Structure *structure, Site site)
{
    const ShoalAssembly *assembly = structure->assembly;
    const Vector edges = edges_of(structure);
    Vector centre = vector_of_float4(lattice_origin(&assembly->blueprint, &assembly->tank));
    for (int axis = 0; axis < 3; axis++)
        centre.at[axis] += site.at[axis] * edges.at[axis];
    return vector_add(structure->place, centre);
}

static void add_box(Instances *list, const Structure *structure, Site site, double share,
                    uint32_t tag)
{
    const Float4 half = float4_of(vector_scale(edges_of(structure), 0.5 * share), 0);
    const Instance box = {
        float4_of(centre_of(structure, site), 0), {.w = 1}, {half.x, half.y, half.z}, tag};
    ARRAY_ADD(list, box);
}

static void add_tile(Instances *list, const Structure *structure, Site site, uint32_t face,
                     enum Guise guise)
{
    static const float r = (float)M_SQRT1_2;
    const Float4 z_to_face[FACE_COUNT] = {{0, -r, 0, r}, {0, r, 0, r}, {r, 0, 0, r},
                                          {-r, 0, 0, r}, {1, 0, 0, 0}, {0, 0, 0, 1}};
    const int axis = (int)face / 2;
    const Vector half = vector_scale(edges_of(structure), 0.5);
    const double reach = (face & 1 ? 1 : -1) * (1 - 2 * STAND_OFF) * half.at[axis];
    const Vector centre = vector_add_scaled(centre_of(structure, site), vector_axis(axis), reach);
    const Instance tile = {
        float4_of(centre, 0),
        z_to_face[face],
        {(float)half.at[axis == 0 ? 2 : 0], (float)half.at[axis == 1 ? 2 : 1], 0},
        (uint32_t)guise << GUISE_SHIFT};
    ARRAY_ADD(list, tile);
}

/* With no clearance, a part would have to slide between two others with no room to spare. */
static bool is_hemmed_in(const Structure *structure, Site site)
{
    const uint32_t filled = faces_beside(structure, site, CELL_FILLED);
    const uint32_t low_faces = 1 | 1 << 2 | 1 << 4, floor = site.at[2] ? 0 : 1u << FACE_BELOW;
    return structure->assembly->tank.clearance > 0 ? (filled | floor) == ALL_FACES
                                                   : (filled & filled >> 1 & low_faces) != 0;
}

static void describe_gap(const Structure *structure, Site site, Instances *fixtures)
{
    if (structure->is_final || is_hemmed_in(structure, site))
        add_box(&fixtures[FIXTURE_HOLES], structure, site, HOLE_EDGE,
                (uint32_t)GUISE_PLACED << GUISE_SHIFT);
    const uint32_t inner = faces_beside(structure, site, CELL_TARGET | CELL_FILLED);
    for (uint32_t face = 0; face < FACE_COUNT; face++)
        if (!(inner >> face & 1))
            add_tile(&fixtures[FIXTURE_TARGET], structure, site, face, GUISE_STATIC);
}

/* A valve that leaks is open toward a cell outside the target. */
static void describe_sinks(const Structure *structure, Site site, Instances *sinks)
{
    const uint32_t open = word_at(structure, site) >> CELL_OPEN_SHIFT & ALL_FACES;
    const uint32_t faces = valved_faces(structure, site) | open;
    const enum Guise if_open = structure->is_reversed ? GUISE_REVERSED_SINK : GUISE_OPEN_SINK;
    for (uint32_t face = 0; face < FACE_COUNT; face++)
        if (faces >> face & 1)
            add_tile(sinks, structure, site, face, open >> face & 1 ? if_open : GUISE_CLOSED_SINK);
}

static enum Guise guise_of_cube(uint32_t word, Note note)
{
    return word & CELL_DEAD       ? GUISE_DEAD
           : word & CELL_LEAK     ? GUISE_MISPLACED
           : note.is_scaffold     ? GUISE_SCAFFOLD
           : word & CELL_REPAIRED ? GUISE_REPAIRED
                                  : GUISE_PLACED;
}

static void describe_cell(const Structure *structure, uint32_t cell, Note note, Snapshot *snapshot)
{
    const uint32_t word = structure->cells[cell];
    Site site;
    lattice_coordinates(structure->layout, cell, site.at);
    if (word & CELL_FILLED) {
        snapshot->has_guise[guise_of_cube(word, note)] = true;
        return;
    }
    if (structure->has_valves && word & (CELL_TARGET | CELL_LEAK))
        describe_sinks(structure, site, &snapshot->fixtures[FIXTURE_SINKS]);
    if (word & CELL_TARGET)
        describe_gap(structure, site, snapshot->fixtures);
}

/* A scaffold is still to come unless the shape is complete. */
static void describe_plan(const Structure *structure, bool is_complete, Note *notes,
                          Snapshot *snapshot)
{
    const Stage *stage = structure->stage;
    snapshot->plan_steps = (uint32_t)fmax(snapshot->plan_steps, (double)stage->plan.step_count);
    for (uint32_t place = 0; place < stage->plan.step_count; place++) {
        const PlanStep *step = &stage->plan.steps[place];
        const Site site = {
            {stage->corner[0] + step->cell[0], stage->corner[1] + step->cell[1], step->cell[2]}};
        const uint32_t cell = lattice_cell(structure->layout, site.at);
        notes[cell].place = place;
        notes[cell].is_scaffold = step->rule & RULE_SCAFFOLD;
        if (!is_complete && !(step->rule & RULE_PASSAGE) && !(structure->cells[cell] & CELL_FILLED))
            add_box(&snapshot->fixtures[FIXTURE_PLANNED], structure, site, PLANNED_EDGE,
                    (uint32_t)guise_of_cube(0, notes[cell]) << GUISE_SHIFT | place);
        snapshot->has_guise[GUISE_SCAFFOLD] |= notes[cell].is_scaffold;
    }
}

static TankTally tally_of(const Structure *structure)
{
    TankTally tally = {.seed = structure->seed};
    for (uint32_t cell = 0; cell < structure->layout->cell_slots; cell++)
        if ((structure->cells[cell] & (CELL_TARGET | CELL_SCAFFOLD)) == CELL_TARGET) {
            tally.target_cubes++;
            tally.placed += (structure->cells[cell] & (CELL_FILLED | CELL_DEAD)) == CELL_FILLED;
        }
    return tally;
}

typedef struct Sitting {
    const Structure *structure;
    const Note *notes;
    SceneBody kind; /* Of the last figure. */
} Sitting;

static Figure figure_of_placed(void *context, size_t index)
{
    Sitting *sitting = context;
    const Structure *structure = sitting->structure;
    const PlacedBody *body = &structure->placed.items[index];
    const Note note = sitting->notes[body->lock.cell];
    const enum Guise guise = guise_of_cube(structure->cells[body->lock.cell], note);
    sitting->kind = placed_kind(structure->assembly, structure->scene, body->kind);
    return (Figure){.collider = &sitting->kind.collider,
                    .appearance = sitting->kind.appearance,
                    .scale = 1,
                    .position = vector_add(structure->place, body->pose.at),
                    .turn = body->pose.turn,
                    .duty = DUTY_STATIC,
                    .tag = (uint32_t)guise << GUISE_SHIFT | note.place,
                    .value = (float)(body->lock.step * structure->timestep)};
}

static bool describe_lattice(const Structure *structure, bool is_complete, Snapshot *snapshot,
                             ShoalError *error)
{
    Note *notes = allocate(structure->layout->cell_slots, sizeof *notes, error);
    if (!notes)
        return false;
    FOR_EACH_ITEM (const PlacedBody, body, &structure->placed)
        snapshot->last_lock_seconds =
            fmax(snapshot->last_lock_seconds, body->lock.step * structure->timestep);
    if (structure->stage)
        describe_plan(structure, is_complete, notes, snapshot);
    for (uint32_t cell = 0; cell < structure->layout->cell_slots; cell++)
        describe_cell(structure, cell, notes[cell], snapshot);
    Pieces pieces;
    Sitting sitting = {.structure = structure, .notes = notes};
    const bool ok =
        pieces_create(&pieces, figure_of_placed, &sitting, structure->placed.count, error);
    if (ok)
        snapshot_add_placed(snapshot, &pieces);
    pieces_free(&pieces);
    free(notes);
    return ok;
}

const char *structure_part_noun(const Collider *part, bool is_module)
{
    Vector centre, half_edges;
    collider_bounds(part, centre.at, half_edges.at);
    return is_module                                                       ? "module"
           : vector_least(half_edges) > 0.999 * vector_largest(half_edges) ? "cube"
                                                                           : "part";
}

bool structure_describe(const Structure *structure, Snapshot *snapshot, ShoalError *error)
{
    const Parts *parts = &structure->assembly->parts;
    const TankTally tally = tally_of(structure);
    snapshot->placed += tally.placed;
    snapshot->target_cubes += tally.target_cubes;
    for (size_t i = 0; i < parts->species_count; i++)
        snapshot->species[i] = (SpeciesKey){parts->species[i].name, parts->species[i].colour};
    snapshot->part_noun = structure_part_noun(&structure->scene->bodies[parts->first_body].collider,
                                              parts->first_module);
    snapshot->is_released = structure->is_released;
    ARRAY_ADD(&snapshot->tallies, tally);
    return structure->is_released ||
           describe_lattice(structure, tally.placed == tally.target_cubes, snapshot, error);
}

bool structure_find_valve(const Structure *structure, Vector point, Vector eye, Valve *valve,
                          ShoalError *error)
{
    Vector in_edges = vector_sub(point, centre_of(structure, (Site){{0}}));
    for (int i = 0; i < 3; i++)
        in_edges.at[i] /= edges_of(structure).at[i];
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (fabs(remainder(in_edges.at[other], 1)) > fabs(remainder(in_edges.at[axis], 1)))
            axis = other;
    const bool looks_down_axis = eye.at[axis] > point.at[axis];
    in_edges.at[axis] += looks_down_axis ? 0.5 : -0.5;
    Site gap;
    for (int i = 0; i < 3; i++)
        gap.at[i] = (int)fmin(fmax(round(in_edges.at[i]), -1), SHAPE_MAX_EXTENT);
    valve->face = 2 * (uint32_t)axis + !looks_down_axis;
    return (find_cell(structure->layout, gap, &valve->cell) &&
            valved_faces(structure, gap) >> valve->face & 1) ||
           BAD_INPUT(error, "only a face that borders an empty cell of the target has a sink");
}
