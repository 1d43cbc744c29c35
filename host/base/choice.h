/* Matching a word that a person typed to a list of names. Case, '-' and '_' never matter. */
#ifndef SHOAL_BASE_CHOICE_H
#define SHOAL_BASE_CHOICE_H

#include <stdbool.h>
#include <stddef.h>

#include "shoal/error.h"

bool choice_matches(const char *word, const char *name);

/* The name that `word` is most likely a slip for, or NULL if none is close. */
const char *choice_nearest(const char *word, const char *const *names, size_t count);

/* On failure suggests the nearest name, or lists them all. `what` is a noun such as "strategy". */
bool choice_find(const char *what, const char *word, const char *const *names, size_t count,
                 size_t *index, ShoalError *error);

#endif
