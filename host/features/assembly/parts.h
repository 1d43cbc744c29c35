/* The free parts as bodies of a scene, and the body that a finished structure becomes. */
#ifndef SHOAL_ASSEMBLY_PARTS_H
#define SHOAL_ASSEMBLY_PARTS_H

#include "features/assembly/assembly.h"

/* Appends them, unless they are modules. Where they start is up to each world's seed. Without
 * `is_named` they share one name, which saves memory. */
bool parts_add_bodies(ShoalAssembly *assembly, ShoalScene *scene, bool is_named, ShoalError *error);
/* One that waits, with the target's shape, the parts' masses and their colours. */
bool parts_add_structure(ShoalAssembly *assembly, ShoalScene *scene, ShoalError *error);

static inline uint32_t part_total(const ShoalAssembly *assembly)
{
    return assembly->free_cubes + assembly->spare_cubes;
}

uint32_t bodies_in_part(const ShoalAssembly *assembly, const ShoalScene *scene);
/* Of a part's body, in the part's frame. */
Pose pose_in_part(const ShoalAssembly *assembly, const ShoalScene *scene, uint32_t body);
/* Of a cell of the target, by its index in the shape; NULL if any will do. */
const Species *species_of_cell(const ShoalAssembly *assembly, size_t index);

#endif
