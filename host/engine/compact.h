/* A lone world with many connectors is stored compactly. Connectors that differ only in their body
 * share one row of `connectors` and of `joint_settings`, which is their type. Only those that keep
 * a dock or a pull have a row of `joints`, in a pool that grows; the rest share its first, which
 * stays empty.
 *
 * The host sees a row for each connector in any batch, since engine/transfer.c translates, and the
 * `buffers` of a Storage have that size. Only the first connector of a type need be drafted.
 *
 * A plan gives the number of types as the length of `mounts`, and the number of docks that hold
 * from the start as that of `dock_places`. */
#ifndef SHOAL_ENGINE_COMPACT_H
#define SHOAL_ENGINE_COMPACT_H

#include "engine/storage.h"

/* For the first layout. 0 if the batch is not to be compact. */
uint32_t compact_first_dock_slots(const Storage *storage, const Layout *layout);

/* Whether the two functions at the end are needed for it. */
bool compact_translates(const Layout *layout, Field field);
/* The part of a buffer that is on the device. */
Buffer compact_stored(const Storage *storage, const Layout *layout, Field field, Buffer seen);

bool compact_read(const Storage *storage, Field field, void *array, ShoalError *error);
/* Enlarges the pool if it must. */
bool compact_write(Storage *storage, Field field, const void *array, ShoalError *error);

#endif
