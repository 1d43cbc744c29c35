/* One world's share of every array, kept on the host. It follows the table of fields, so a new
 * array needs no work here unless it holds slots of the batch: see image_renumber. */
#ifndef SHOAL_ENGINE_WORLD_IMAGE_H
#define SHOAL_ENGINE_WORLD_IMAGE_H

#include "engine/batch.h"

/* Numbered as world 0 would be. Where a row is shorter than the array's, the rest is zeros. */
typedef struct WorldImage {
    size_t starts[FIELD_COUNT + 1];
    _Alignas(16) char bytes[];
} WorldImage;

static inline size_t image_row_size(const WorldImage *image, Field field)
{
    return image->starts[field + 1] - image->starts[field];
}

/* Zeros for drafting into: either the tables, or one world's rows. Images go to `free`. */
WorldImage *image_create(const Layout *layout, const size_t *lengths, bool is_of_tables,
                         ShoalError *error);
WorldImage *image_copy(const WorldImage *image, ShoalError *error);
/* Its rows by name. `tables` may be NULL. */
Draft image_draft(WorldImage *image, WorldImage *tables, const Layout *layout);
/* Replaces the rows that no step changes. */
void image_take_given(WorldImage *image, const WorldImage *from);

/* Moves the slots that one world's row holds on by so many worlds, which may wrap round. */
void image_renumber(const Layout *layout, Field field, void *row, size_t size, uint32_t worlds);

typedef struct RunImage {
    uint32_t run;
    WorldImage *image;
} RunImage;

/* Makes an image of each run, for the caller to free even after a failure. */
bool batch_capture(Batch *batch, RunImage *runs, size_t count, ShoalError *error);
/* Each run goes on from its image, and no other changes. */
bool batch_replace(Batch *batch, const RunImage *runs, size_t count, ShoalError *error);

#endif
