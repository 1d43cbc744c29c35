/* The host's side of the resident schedule: dealing worlds into packs, and packs to work-groups. */
#ifndef SHOAL_ENGINE_RESIDENT_H
#define SHOAL_ENGINE_RESIDENT_H

#include "engine/storage.h"

typedef struct Resident {
    Program program;
    Kernel kernel;
    uint32_t launches;
} Resident;

/* Each core's runs lie together, with empty worlds before the next core's. Without that gap, one
 * core's prefetcher keeps taking the lines that its neighbour is writing. */
typedef struct Shelving {
    uint32_t runs;
    uint32_t gap;
} Shelving;

Shelving resident_shelving(const ShoalDevice *device, uint32_t run_count, uint32_t body_slots);
/* In worlds. */
uint32_t resident_largest_pack(const ShoalDevice *device, uint32_t world_count,
                               uint32_t body_slots);
uint32_t resident_group_count(const ShoalDevice *device, uint32_t world_count);

bool resident_create(Resident *resident, const Storage *storage, ShoalError *error);
void resident_free(Resident *resident);

/* Queues the stepping of the first `queued` worlds of the queue array. */
bool resident_launch(Resident *resident, const Storage *storage, const Stepping *stepping,
                     uint32_t queued, uint32_t until_step, ShoalError *error);

#endif
