/* A scene's "assembly", read and written. */
#ifndef SHOAL_ASSEMBLY_ASSEMBLY_JSON_H
#define SHOAL_ASSEMBLY_ASSEMBLY_JSON_H

#include "features/assembly/tank_scene.h"

/* The keys of a tank that "assembly" takes; the rest belong to the scene, its fluid and its
 * container. `rows` has room for PARAMETER_MAX_ROWS. */
ParameterTable assembly_parameters(Parameter *rows);
extern const ParameterTable species_parameters; /* Of a Species. */

/* The Feature's `read_early` and `read`. */
bool assembly_read_early(const JsonNode *node, ShoalScene *scene, ShoalError *error);
bool assembly_read_late(const JsonNode *node, ShoalScene *scene, ShoalError *error);

/* Between the files of this folder. A shape is a name, a file or a list of rows. */
typedef struct Target {
    ShoalShape *shape;
    char symbols[MOST_SPECIES + 1]; /* That stand for species in its rows. */
    uint8_t *wanted;                /* As in Parts. The scene keeps it. */
} Target;

bool target_read(const JsonNode *node, ShoalScene *scene, Target *target, ShoalError *error);
bool species_read(const JsonNode *list, const ShoalTank *tank, ShoalScene *scene, Parts *parts,
                  char *symbols, ShoalError *error);
/* Gives those with no count their share of the free parts. */
bool species_count(ShoalAssembly *assembly, ShoalError *error);
/* Finds the robot that `node` names, and sizes the cells to its modules. */
bool module_parts_read(const JsonNode *node, const ShoalScene *scene, ShoalTank *tank, Parts *parts,
                       ShoalError *error);

#endif
