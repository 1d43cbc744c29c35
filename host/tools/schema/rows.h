/* The parameter tables and the lists of words, in a schema's terms. */
#ifndef SHOAL_SCHEMA_ROWS_H
#define SHOAL_SCHEMA_ROWS_H

#include <cjson/cJSON.h>

#include "io/text/json_writer.h"
#include "model/parameter.h"

/* By their names in the outline. An unknown table is empty, and an unknown row is NULL. */
ParameterTable schema_table(const char *name);
const Parameter *schema_row(const char *table_dot_row);
/* Gives the outline's definition of a force a case for each law. False if memory ran out. */
bool schema_add_laws(cJSON *force);

/* These write members of the schema object that is open. */
void schema_describe_row(JsonWriter *json, const Parameter *row);
void schema_constrain_row(JsonWriter *json, const Parameter *row);
/* `list` is "measure", or a study's key such as "strategy". */
void schema_list_words(JsonWriter *json, const char *list);
/* The types of particles that use the named table, or all if it is no such table. */
void schema_list_matter(JsonWriter *json, const char *table);

#endif
