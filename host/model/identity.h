/* The input of a run as "key=value" lines, by which a checkpoint or a trajectory knows its own run.
 * Released files hold these lines, so a key and the way its value is written must never change.
 *
 * A line starts with "?" if its value is the default, and the other side may then lack it. So a new
 * parameter needs no work here, provided that its default does what shoal did without it. For any
 * other new input, such as a list, add a line only when the run has some. */
#ifndef SHOAL_MODEL_IDENTITY_H
#define SHOAL_MODEL_IDENTITY_H

#include <stdint.h>

#include "base/text.h"
#include "geometry/shape.h"
#include "model/scene.h"
#include "model/tank.h"

/* Neither holds the duration, which a resumed run may change. The tank is a resolved one. */
void identity_of_scene(Text *lines, const ShoalScene *scene);
void identity_of_tank(Text *lines, const ShoalTank *tank, const ShoalShape *shape,
                      const char *strategy, uint64_t seed);
/* `role` is what the shape is to the run, such as "target". */
void identity_of_shape(Text *lines, const char *role, const ShoalShape *shape);

/* The part of a scene's that is about joints, modules and scripts. */
void identity_of_population(Text *lines, const ShoalScene *scene);
/* A line such as "fluid.density=900" for each key of the table. */
void identity_of_record(Text *lines, const char *name, const ParameterTable *table,
                        const void *record);
/* As floats, which hides the last bits in which two machines' maths libraries differ. */
uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count);

/* Of the lines that are not defaults, so that it is the same in every release. */
uint64_t identity_hash(const char *lines);
bool identity_hash_scene(const ShoalScene *scene, uint64_t *hash, ShoalError *error);

/* The value of a key, if the lines hold it as a default; else NaN. */
double identity_default(const char *lines, const char *key);

/* Names the first difference. `noun` is what holds `saved`, and `remedy` ends the message. */
bool identity_check(const char *saved, const char *present, const char *noun, const char *remedy,
                    ShoalError *error);

#endif
