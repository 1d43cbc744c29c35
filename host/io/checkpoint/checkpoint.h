/* Saving the state of a batch, and putting it into another that was made from the same input.
 *
 * Every release must open the files of the earlier ones. To add state and keep that so:
 *   - A new KEPT or STARTED array in shared/fields.h is saved by its name. If a file lacks it, a
 *     KEPT one is zeroed and a STARTED one is left as it is.
 *   - A new member of a saved record goes at its end, or takes an `unused` word, which files hold
 *     as zero. What a file's shorter record lacks is zeroed.
 *   - So zero must mean what shoal did before. The same goes for new bits and enum values.
 *   - A new extent with a slot for each body, or one that grows, needs a case in items_in_use, and
 *     state that holds a body's slot in the batch needs one in renumber.
 *   - model/identity.h covers new input.
 * To rename, remove, move or reinterpret anything, raise the version in checkpoint_file.c, convert
 * older files on loading, and add a fixture. Never make the old fixtures again. */
#ifndef SHOAL_CHECKPOINT_CHECKPOINT_H
#define SHOAL_CHECKPOINT_CHECKPOINT_H

#include "base/text.h"
#include "engine/batch.h"
#include "io/checkpoint/checkpoint_file.h"
#include "shoal/checkpoint.h"

/* State that is kept outside the batch, in a section of its own. */
typedef struct Annex {
    const char *name; /* NULL ends a list. */
    Text bytes;       /* None means no section. */
} Annex;

/* `identity` describes the input, as model/identity.h has it. A refusal changes nothing. `annexes`
 * may be NULL; loading appends to their bytes. */
bool checkpoint_save(const Batch *batch, const char *identity, const Annex *annexes,
                     const char *path, ShoalError *error);
bool checkpoint_load(Batch *batch, const char *identity, Annex *annexes, const char *path,
                     ShoalError *error);

bool checkpoint_inspect(const Batch *batch, const char *identity, const char *path,
                        ShoalCheckpointInfo *found, ShoalError *error);

/* The lines that say what the checkpoint is of, or NULL if it has none. */
const char *checkpoint_identity(const CheckpointReader *reader);

#endif
