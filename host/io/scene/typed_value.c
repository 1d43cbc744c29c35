#include "io/scene/typed_value.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "io/text/json_syntax.h"
#include "model/parameter.h"

/* NULL if it is not a number. */
static cJSON *parse_quantity(const char *text, bool is_for_script)
{
    double number;
    Unit unit;
    if (!units_parse_any(text, &number, &unit))
        return NULL;
    return is_for_script || !*unit.symbol ? cJSON_CreateNumber(number) : cJSON_CreateString(text);
}

/* "1cm,0,2cm" or "[1cm, 0, 2cm]". NULL if it is anything else. */
static cJSON *parse_vector(const char *text, bool is_for_script)
{
    const size_t length = strlen(text);
    const bool has_brackets = length > 1 && text[0] == '[' && text[length - 1] == ']';
    char *items = has_brackets || strchr(text, ',') ? string_copy(text, NULL) : NULL;
    if (!items)
        return NULL;
    items[length - has_brackets] = '\0';
    cJSON *list = cJSON_CreateArray();
    for (char *item = items + has_brackets, *comma; list && item; item = comma ? comma + 1 : NULL) {
        if ((comma = strchr(item, ',')))
            *comma = '\0';
        if (!cJSON_AddItemToArray(list, parse_quantity(item, is_for_script))) {
            cJSON_Delete(list);
            list = NULL;
        }
    }
    free(items);
    return list;
}

static cJSON *parse_switch(const char *text)
{
    static const Parameter row = {{"", "", "", ""}, PARAMETER_SWITCH, 0, 1, 0};
    double state;
    return parameter_parse(&row, text, &state, NULL) ? cJSON_CreateBool(state != 0) : NULL;
}

cJSON *typed_value_parse(const char *text, const cJSON *former, bool is_for_script,
                         ShoalError *error)
{
    cJSON *value = cJSON_IsBool(former) ? parse_switch(text) : NULL;
    value = value ? value : parse_vector(text, is_for_script);
    if (!value && *text && strchr("[{\"", *text))
        return json_parse(text, strlen(text), "the value", error);
    if (!value && (!strcmp(text, "true") || !strcmp(text, "false") || !strcmp(text, "null")))
        value = cJSON_Parse(text);
    /* A name stays a name, though it be "7". */
    if (!value && !cJSON_IsString(former))
        value = parse_quantity(text, is_for_script);
    if (!value && !(value = cJSON_CreateString(text)))
        error_set(error, SHOAL_FAILURE, "out of memory");
    return value;
}
