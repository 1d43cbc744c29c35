/* Saving the state of a batch, and putting it into another that was made from the same input.
 *
 * A file holds named quantities, so a struct's members may be moved or padded freely. Every release
 * must open the files of the earlier ones. To add state and keep that so:
 *   - A new KEPT or STARTED array of scalars or Float4 is saved by its name. If a file lacks it, a
 *     KEPT one is zeroed and a STARTED one is left as it is.
 *   - An array of a struct also needs `#define SAVED_<type>(M) M(member) ...` beside the struct.
 *     The build fails until that lists every member. What a file lacks of a record is zeroed.
 *   - So zero must mean what shoal did before. The same goes for new bits and enum values.
 *   - To rename an array, give its stored name a row in state_types.c. Members keep their names.
 *   - An array with an item for each pair or contact is a cache, as is all that state_types.c names
 *     so. Caches that do not fit are rebuilt. If their meaning changes, raise `cache_version`.
 *   - A new extent with a slot for each body belongs in FOLLOWS_BODY, and one that grows needs a
 * case in items_in_use. State should name a body by its number, which neither a sort nor a batch
 * changes.
 *   - model/identity.h covers new input.
 * To remove or reinterpret anything else, raise the version in checkpoint_file.c, convert older
 * files on loading, and add a fixture. Never make the old fixtures again. */
#ifndef SHOAL_CHECKPOINT_CHECKPOINT_H
#define SHOAL_CHECKPOINT_CHECKPOINT_H

#include "engine/batch.h"
#include "io/checkpoint/checkpoint_file.h"
#include "shoal/checkpoint.h"

/* `identity` describes the input, as model/identity.h has it. A refusal changes nothing. `lists`
 * is the host's own state, up to one with no type, or NULL. For loading they start empty. */
bool checkpoint_save(const Batch *batch, const char *identity, const RecordList *lists,
                     const char *path, ShoalError *error);
bool checkpoint_load(Batch *batch, const char *identity, const RecordList *lists, const char *path,
                     ShoalError *error);

/* A further batch of the same run, as bytes for one of those lists. */
bool checkpoint_pack(const Batch *batch, Text *bytes, ShoalError *error);
bool checkpoint_unpack(Batch *batch, const char *bytes, size_t size, ShoalError *error);

bool checkpoint_inspect(const Batch *batch, const char *identity, const char *path,
                        ShoalCheckpointInfo *found, ShoalError *error);

/* The lines that say what the checkpoint is of, or NULL if it has none. */
const char *checkpoint_identity(const CheckpointReader *reader);

#endif
