/* The target as one body: as few boxes of like cells as a greedy search finds. */
#include <stdlib.h>

#include "base/error.h"
#include "features/assembly/lattice.h"
#include "features/assembly/parts.h"

typedef struct Block {
    int low[3], size[3];
} Block;

typedef struct Carving {
    const ShoalAssembly *assembly;
    uint8_t *is_taken; /* By cell. */
} Carving;

static size_t cell_of_block(const ShoalShape *shape, const Block *block, size_t i)
{
    int at[3];
    shape_coordinates(block->size, i, at);
    return shape_index(shape->size, block->low[0] + at[0], block->low[1] + at[1],
                       block->low[2] + at[2]);
}

static bool is_whole(const Carving *carving, const Block *block, const Species *species)
{
    const ShoalShape *shape = carving->assembly->shape;
    for (int axis = 0; axis < 3; axis++)
        if (block->low[axis] + block->size[axis] > shape->size[axis])
            return false;
    for (size_t i = 0; i < shape_volume(block->size); i++) {
        const size_t cell = cell_of_block(shape, block, i);
        if (!shape->cells[cell] || carving->is_taken[cell] ||
            species_of_cell(carving->assembly, cell) != species)
            return false;
    }
    return true;
}

static Block take_block(const Carving *carving, size_t first)
{
    const ShoalShape *shape = carving->assembly->shape;
    Block block = {.size = {1, 1, 1}};
    shape_coordinates(shape->size, first, block.low);
    for (int axis = 0; axis < 3; axis++) {
        Block layer = block;
        layer.size[axis] = 1;
        for (layer.low[axis]++;
             is_whole(carving, &layer, species_of_cell(carving->assembly, first));
             layer.low[axis]++)
            block.size[axis]++;
    }
    for (size_t i = 0; i < shape_volume(block.size); i++)
        carving->is_taken[cell_of_block(shape, &block, i)] = true;
    return block;
}

static CompoundPart part_of_block(const ShoalAssembly *assembly, const Block *block)
{
    const Vector cell = tank_cell(&assembly->tank);
    const Float4 origin = lattice_origin(&assembly->blueprint, &assembly->tank);
    CompoundPart part = {.collider.kind = COLLIDER_BOX,
                         .position = {origin.x, origin.y, origin.z},
                         .orientation = {1}};
    for (int axis = 0; axis < 3; axis++) {
        const int corner = last_stage(&assembly->blueprint)->corner[axis] + block->low[axis];
        part.collider.size[axis] = block->size[axis] * cell.at[axis];
        part.position[axis] += (corner + 0.5 * (block->size[axis] - 1)) * cell.at[axis];
    }
    return part;
}

/* The body is made before the run, so a cell that takes any species has that of the mean part. */
static double mean_density(const ShoalAssembly *assembly)
{
    const Parts *parts = &assembly->parts;
    double sum = 0;
    for (size_t i = 0; i < parts->species_count; i++)
        sum += parts->species[i].density * parts->species[i].count;
    return parts->species_count ? sum / assembly->free_cubes : assembly->tank.cube_density;
}

/* Fluid fills what the clearance and the bevels leave of a cell. */
static double density_of_cell(const ShoalAssembly *assembly, const Species *species,
                              double part_volume)
{
    const ShoalTank *tank = &assembly->tank;
    const Vector cell = tank_cell(tank);
    const double filled = part_volume / (cell.at[0] * cell.at[1] * cell.at[2]);
    return filled * (species ? species->density : mean_density(assembly)) +
           (1 - filled) * tank->fluid_density;
}

static bool carve(const Carving *carving, double part_volume, Compound *compound, Looks *looks,
                  Moments *mass, ShoalError *error)
{
    const ShoalAssembly *assembly = carving->assembly;
    for (size_t cell = 0; cell < shape_volume(assembly->shape->size); cell++) {
        if (!assembly->shape->cells[cell] || carving->is_taken[cell])
            continue;
        if (compound->part_count == COMPOUND_MAX_PARTS)
            return BAD_INPUT(error,
                             "a \"target\" that is to be released must be made of at most %d "
                             "boxes; simplify it, or use modules as parts",
                             COMPOUND_MAX_PARTS);
        const Species *species = species_of_cell(assembly, cell);
        const Block block = take_block(carving, cell);
        const CompoundPart part = compound->parts[compound->part_count++] =
            part_of_block(assembly, &block);
        looks->parts[looks->count++] = (LookPart){part, species ? species->colour : 0};
        Moments own = collider_moments(&part.collider);
        own.centre = vector_of(part.position);
        own.volume *= density_of_cell(assembly, species, part_volume);
        moments_add(mass, &own);
    }
    return true;
}

bool parts_add_structure(ShoalAssembly *assembly, ShoalScene *scene, ShoalError *error)
{
    const SceneBody *part = &scene->bodies[assembly->parts.first_body];
    const Carving carving = {assembly, allocate(shape_volume(assembly->shape->size), 1, error)};
    Compound *compound =
        scene_allocate(scene, sizeof *compound + COMPOUND_MAX_PARTS * sizeof(CompoundPart), error);
    Looks *looks =
        scene_allocate(scene, sizeof *looks + COMPOUND_MAX_PARTS * sizeof(LookPart), error);
    PrincipalFrame *frame = scene_allocate(scene, sizeof *frame, error);
    Moments mass = {0};
    const bool ok =
        carving.is_taken && compound && looks && frame &&
        carve(&carving, collider_volume(&part->collider), compound, looks, &mass, error);
    free(carving.is_taken);
    if (!ok)
        return false;
    *frame = principal_frame(&mass);
    assembly->parts.structure_body = (uint32_t)scene->body_count;
    scene->bodies[scene->body_count++] =
        (SceneBody){.name = "structure",
                    .collider = {COLLIDER_COMPOUND, {.compound = compound}},
                    .mass = mass.volume,
                    .inertia = frame,
                    .appearance.looks = looks,
                    .material = part->material,
                    .weight_offset = part->weight_offset,
                    .birth = INFINITY,
                    .state.orientation = {1}};
    return true;
}
