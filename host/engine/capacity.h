/* How large a batch's lists are at first, and how they grow. */
#ifndef SHOAL_ENGINE_CAPACITY_H
#define SHOAL_ENGINE_CAPACITY_H

#include "engine/storage.h"

/* Room for about so many contacts for each body, and the pairs and rows that go with them. */
void capacity_for_contacts(const Storage *storage, Layout *layout, double contacts_per_body);

/* Room for lists of these lengths in each world, as a checkpoint brings them. */
Layout capacity_for_lists(const Storage *storage, uint64_t pairs, uint64_t contacts);

/* The counters of an abandoned step ran on past their capacities, and tell what it needs. */
Layout capacity_after_overflow(const Storage *storage, const WorldState *worlds,
                               const PackState *packs);

#endif
