/* Whole arrays to and from the device. The host has bodies in the order of their ids, wherever the
 * device has sorted them to. */
#ifndef SHOAL_ENGINE_TRANSFER_H
#define SHOAL_ENGINE_TRANSFER_H

#include "engine/storage.h"

/* Whether the device has the array in another order. */
bool transfer_translates(const Storage *storage, Field field);
bool transfer_read(const Storage *storage, Field field, void *array, ShoalError *error);
bool transfer_write(Storage *storage, Field field, const void *array, ShoalError *error);
/* One body's item. */
bool transfer_read_body(const Storage *storage, Field field, size_t id, void *item,
                        ShoalError *error);

#endif
