/* Numbers with units, such as "700cm/s". A dimension is named by its SI unit, or "" for none. */
#ifndef SHOAL_BASE_UNITS_H
#define SHOAL_BASE_UNITS_H

#include <stdbool.h>

#include "shoal/error.h"

typedef struct Unit {
    const char *symbol;
    const char *si_symbol;
    double in_si;
} Unit;

/* Gives the finite SI value of `text`. A bare number is SI already. */
bool units_parse(const char *text, const char *si_symbol, double *value, ShoalError *error);

/* Likewise for a number of any dimension, with the unit that it is written in; "" if it is bare. */
bool units_parse_any(const char *text, double *value, Unit *unit);

/* The unit that `text` is written in, or NULL if it carries none of this dimension. */
const Unit *units_written_in(const char *text, const char *si_symbol);

#endif
