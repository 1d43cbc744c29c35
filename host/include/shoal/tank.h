/* The settings of a fluidic assembly tank. */
#ifndef SHOAL_TANK_H
#define SHOAL_TANK_H

#include <stdbool.h>
#include <stddef.h>

#include "shoal/error.h"
#include "shoal/parameter.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ShoalTank ShoalTank;

/* `preset` is "reference", "recommended" or "as-printed". NULL means "reference". */
ShoalTank *shoal_tank_create(const char *preset, ShoalError *error);
void shoal_tank_free(ShoalTank *tank);

/* The keys that shoal_tank_set takes; NULL past the last one. */
const ShoalParameter *shoal_tank_parameter(size_t index);
/* `value` is SI or carries a unit, such as "700cm/s". On failure the tank is unchanged. */
bool shoal_tank_set(ShoalTank *tank, const char *key, const char *value, ShoalError *error);
/* Gives the SI value; a switch is 0 or 1. */
bool shoal_tank_get(const ShoalTank *tank, const char *key, double *value, ShoalError *error);

#ifdef __cplusplus
}
#endif

#endif
