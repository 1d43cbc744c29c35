/* The "vary" and "cases" of a study file. */
#ifndef SHOAL_SWEEP_AXIS_JSON_H
#define SHOAL_SWEEP_AXIS_JSON_H

#include "tools/sweep/study.h"

/* As settings_read, with the keys of the study's kind. */
bool study_settings_read(const Study *study, Settings *settings, JsonObject *object,
                         const JsonNode *node, const char *const *other_keys, Arena *arena,
                         ShoalError *error);

/* Adds an axis for each key that `fixed` does not set. */
bool axes_read(Study *study, const JsonNode *vary, const Settings *fixed, Arena *arena,
               ShoalError *error);
bool cases_read(Study *study, const JsonNode *cases, Arena *arena, ShoalError *error);

/* A string of at most `most` bytes, or `fallback` if the node is absent. NULL on failure. */
const char *words_read(const JsonNode *node, size_t most, const char *fallback, Arena *arena,
                       ShoalError *error);

#endif
