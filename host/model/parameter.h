/* Settings declared once, in a table that serves files, --set, --help and the reference page. */
#ifndef SHOAL_MODEL_PARAMETER_H
#define SHOAL_MODEL_PARAMETER_H

#include <stdbool.h>
#include <stddef.h>

#include "base/units.h"
#include "shoal/error.h"
#include "shoal/parameter.h"

/* As a default, this makes the word a valid value. It is stored as 0, for the owner to resolve. */
#define PARAMETER_AUTO "auto"

/* Likewise, and stored as the end of the range that is further from zero. */
#define PARAMETER_UNLIMITED "unlimited"

enum {
    PARAMETER_MAX_COMPONENTS = 4,
    PARAMETER_MAX_ROWS = 64
};

typedef enum ParameterType {
    PARAMETER_NUMBER,    /* double */
    PARAMETER_INTEGER,   /* int */
    PARAMETER_SWITCH,    /* bool */
    PARAMETER_VECTOR,    /* double[3] */
    PARAMETER_QUATERNION /* double[4] */
} ParameterType;

typedef struct Parameter {
    ShoalParameter about;
    ParameterType type;
    double low; /* The range of each component, in SI. */
    double high;
    size_t offset; /* Of the value in its record, the struct that the table describes. */
} Parameter;

/* The row for a member of a record, which gives the key its name. */
#define PARAMETER_ROW(record, member, type, unit, default_text, low, high, help)                   \
    {                                                                                              \
        {#member, unit, default_text, help}, PARAMETER_##type, low, high, offsetof(record, member) \
    }

typedef struct ParameterTable {
    const Parameter *rows;
    size_t count;
} ParameterTable;

typedef struct RangeText {
    char text[80];
} RangeText;

/* Both set the record by key, and name the key in a message. A failure changes nothing. */
bool parameter_table_set(const ParameterTable *table, void *record, const char *key,
                         const char *text, ShoalError *error);
bool parameter_table_set_defaults(const ParameterTable *table, void *record, ShoalError *error);

const Parameter *parameter_table_find(const ParameterTable *table, const char *key,
                                      ShoalError *error);
/* NULL past the last row. */
const ShoalParameter *parameter_table_about(const ParameterTable *table, size_t index);

size_t parameter_components(const Parameter *parameter);
/* People think of a setting in the unit of its default: centimetres, degrees, percent. */
Unit parameter_unit(const Parameter *parameter);
/* Such as "0.01 to 45 deg", in the unit that the default is written in. */
RangeText parameter_range(const Parameter *parameter);

/* These two judge one component, and leave it to the caller to say where it came from. */
bool parameter_check(const Parameter *parameter, double value, ShoalError *error);
bool parameter_parse(const Parameter *parameter, const char *text, double *value,
                     ShoalError *error);

void parameter_store(const Parameter *parameter, void *record, const double *components);
/* The first component; a switch is 0 or 1. */
double parameter_load(const Parameter *parameter, const void *record);

/* Forgives rounding, so that a limit which a message prints is itself allowed. */
static inline bool exceeds(double value, double limit)
{
    return value > limit * (1 + 1e-5);
}

#endif
