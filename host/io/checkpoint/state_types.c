#include "io/checkpoint/state_types.h"

#include <string.h>

/* An array of a struct needs SAVED_<its type> beside the struct. */
#define SAVED_uint8_t WHOLE_RECORD
#define SAVED_uint32_t WHOLE_RECORD
#define SAVED_int32_t WHOLE_RECORD
#define SAVED_float WHOLE_RECORD
#define SAVED_Float4 WHOLE_RECORD

#define IF_GIVEN(...)
#define IF_SCRATCH(...)
#define IF_STARTED(...) __VA_ARGS__
#define IF_KEPT(...) __VA_ARGS__

#define DEFINE_TYPE(type, name, extent, lifetime)                                                  \
    IF_##lifetime(DEFINE_RECORD_TYPE(type_of_##name, type, CACHE_PREFIX #name, SAVED_##type))
SHOAL_FIELDS(DEFINE_TYPE)

#define TYPE_ROW(type, name, extent, lifetime) IF_##lifetime([FIELD_##name] = type_of_##name, )
static const RecordType *(*const types[FIELD_COUNT])(void) = {SHOAL_FIELDS(TYPE_ROW)};

/* The arrays that do not go by their own names. Files hold the second column, so it never changes.
 */
static const char *const names[][2] = {
    {"worlds", "world"},
    {"gauges", "gauge"},
    {"role", "body.role"},
    {"position", "body.position"},
    {"position_low", "body.position_low"},
    {"orientation", "body.orientation"},
    {"velocity", "body.velocity"},
    {"spin", "body.spin"},
    {"speed2_sum", "body.speed2_sum"},
    {"speed2_excess", "body.speed2_excess"},
    {"nudges", "body.nudge"},
    {"is_stuck", "body.is_stuck"},
    {"load_paths", "body.load_path"},
    {"last_speeds", "body.last"},
    {"odometer", "cache.odometer"},
    {"slack", "cache.slack"},
    {"knock", "cache.knock"},
    {"first_cached", "cache.first_contact"},
    {"pairs", "cache.pair"},
    {"contact_cache", "cache.contact"},
    {"rest_steps", "cache.rest_steps"},
    {"island", "cache.island"},
    {"joints", "joint"},
    {"commands", "motor"},
    {"ports", "port"},
    {"tanks", "tank"},
    {"sinks", "sink"},
    {"locks", "lock"},
};

bool field_grows(Field field)
{
    return GROWS(field_info[field].extent);
}

bool is_cache(const char *name)
{
    return strncmp(name, CACHE_PREFIX, strlen(CACHE_PREFIX)) == 0;
}

RecordType state_type(Field field)
{
    /* The inverse mass in w is input, not state. */
    static const Quantity velocity = {"", SCALAR_F32, 0, 3 * sizeof(float)};
    if (!types[field])
        return (RecordType){.name = ""};
    RecordType type = *types[field]();
    type.name = field_grows(field) ? type.name : field_info[field].name;
    type.quantities = field == FIELD_velocity ? &velocity : type.quantities;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(names[i][0], field_info[field].name) == 0)
            type.name = names[i][1];
    return type;
}
