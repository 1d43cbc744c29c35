#include "base/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/count_of.h"
#include "base/error.h"
#include "base/text.h"

enum {
    MAX_SYMBOL = 16
};

static const Unit units[] = {
    {"%", "", 1e-2},

    {"m", "m", 1},
    {"cm", "m", 1e-2},
    {"mm", "m", 1e-3},
    {"um", "m", 1e-6},
    {"km", "m", 1e3},

    {"m/s", "m/s", 1},
    {"cm/s", "m/s", 1e-2},
    {"mm/s", "m/s", 1e-3},
    {"um/s", "m/s", 1e-6},
    {"km/h", "m/s", 1 / 3.6},

    {"m/s2", "m/s2", 1},
    {"cm/s2", "m/s2", 1e-2},
    {"mm/s2", "m/s2", 1e-3},

    {"s", "s", 1},
    {"ms", "s", 1e-3},
    {"us", "s", 1e-6},
    {"min", "s", 60},
    {"h", "s", 3600},

    {"1/s", "1/s", 1},
    {"/s", "1/s", 1},
    {"/min", "1/s", 1 / 60.0},
    {"Hz", "1/s", 1},

    {"rad", "rad", 1},
    {"deg", "rad", M_PI / 180},

    {"rad/s", "rad/s", 1},
    {"deg/s", "rad/s", M_PI / 180},
    {"rpm", "rad/s", M_PI / 30},

    {"kg", "kg", 1},
    {"g", "kg", 1e-3},
    {"mg", "kg", 1e-6},
    {"ug", "kg", 1e-9},

    {"kg/m3", "kg/m3", 1},
    {"g/cm3", "kg/m3", 1e3},
    {"g/mL", "kg/m3", 1e3},

    {"N", "N", 1},
    {"mN", "N", 1e-3},
    {"uN", "N", 1e-6},
    {"nN", "N", 1e-9},
    {"pN", "N", 1e-12},

    {"N.m", "N.m", 1},
    {"Nm", "N.m", 1},
    {"mN.m", "N.m", 1e-3},
    {"mNm", "N.m", 1e-3},

    {"N/m", "N/m", 1},
    {"N/mm", "N/m", 1e3},
    {"mN/m", "N/m", 1e-3},
    {"N.s/m", "N.s/m", 1},
    {"N.m/rad", "N.m/rad", 1},
    {"N.m/deg", "N.m/rad", 180 / M_PI},
    {"N.m.s/rad", "N.m.s/rad", 1},

    {"J", "J", 1},
    {"mJ", "J", 1e-3},
    {"uJ", "J", 1e-6},
    {"nJ", "J", 1e-9},
    {"pJ", "J", 1e-12},

    {"Pa", "Pa", 1},
    {"kPa", "Pa", 1e3},
    {"MPa", "Pa", 1e6},
    {"GPa", "Pa", 1e9},

    {"kg/m", "kg/m", 1},
    {"kg/m2", "kg/m2", 1},
    {"g/m2", "kg/m2", 1e-3},
    {"N.m2", "N.m2", 1},

    {"A.m2", "A.m2", 1},
    {"mA.m2", "A.m2", 1e-3},

    {"T", "T", 1},
    {"mT", "T", 1e-3},
    {"uT", "T", 1e-6},

    {"Pa.s", "Pa.s", 1},
    {"mPa.s", "Pa.s", 1e-3},
    {"cP", "Pa.s", 1e-3},
};

/* How symbols look in print, and how the table spells them. Micro has two code points. */
static const struct Respelling {
    const char *printed;
    const char *plain;
} respellings[] = {{"\u00b5", "u"}, {"\u03bc", "u"}, {"°", "deg"}, {"·", "."}, {"*", "."},
                   {"²", "2"},      {"³", "3"},      {"^", ""},    {" ", ""},  {"\u00a0", ""}};

static const struct Respelling *find_respelling(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(respellings); i++)
        if (strncmp(text, respellings[i].printed, strlen(respellings[i].printed)) == 0)
            return &respellings[i];
    return NULL;
}

static void respell(const char *text, char symbol[MAX_SYMBOL])
{
    size_t length = 0;
    while (*text && length + 1 < MAX_SYMBOL) {
        const struct Respelling *respelling = find_respelling(text);
        if (!respelling) {
            symbol[length++] = *text++;
            continue;
        }
        for (const char *c = respelling->plain; *c && length + 1 < MAX_SYMBOL; c++)
            symbol[length++] = *c;
        text += strlen(respelling->printed);
    }
    symbol[length] = '\0';
}

/* Splits off the leading decimal number; strtod alone would take "nan", "inf" and hexadecimal. */
static bool split(const char *text, double *number, char symbol[MAX_SYMBOL])
{
    char *end;
    locale_t previous = c_locale_enter();
    *number = strtod(text, &end);
    c_locale_leave(previous);
    respell(end, symbol);
    return end > text && end <= text + strspn(text, " \t+-.0123456789eE");
}

static const Unit *find_unit(const char *symbol, const char *si_symbol)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(units[i].symbol, symbol) == 0 && strcmp(units[i].si_symbol, si_symbol) == 0)
            return &units[i];
    return NULL;
}

/* Rounds off the product's error, so that "700cm/s" and "7" give the same bits. */
static double convert(double number, const Unit *unit)
{
    if (unit->in_si == 1)
        return number;
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", number * unit->in_si);
    return strtod(digits, NULL);
}

static bool refuse_unit(const char *text, const char *si_symbol, ShoalError *error)
{
    if (!*si_symbol)
        return BAD_INPUT(error, "expected a number with no unit, got \"%.60s\"", text);
    Text list = {0};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(units[i].si_symbol, si_symbol) == 0)
            text_printf(&list, "%s%s", list.length ? ", " : "", units[i].symbol);
    error_set(error, SHOAL_BAD_INPUT, "wrong unit in \"%.60s\"; use one of %s", text,
              list.data ? list.data : si_symbol);
    text_free(&list);
    return false;
}

bool units_parse(const char *text, const char *si_symbol, double *value, ShoalError *error)
{
    double number;
    char symbol[MAX_SYMBOL];
    if (!split(text, &number, symbol))
        return BAD_INPUT(error, "expected a number, got \"%.60s\"", text);
    if (*symbol == ',')
        return BAD_INPUT(error,
                         "\"%.60s\" has a comma; write a decimal point, and no separator "
                         "between thousands",
                         text);
    if (*symbol) {
        const Unit *unit = find_unit(symbol, si_symbol);
        if (!unit)
            return refuse_unit(text, si_symbol, error);
        number = convert(number, unit);
    }
    if (!isfinite(number))
        return BAD_INPUT(error, "\"%.60s\" is too large", text);
    *value = number;
    return true;
}

bool units_parse_any(const char *text, double *value, Unit *unit)
{
    char symbol[MAX_SYMBOL];
    *unit = (Unit){"", "", 1};
    if (!split(text, value, symbol))
        return false;
    for (size_t i = COUNT_OF(units); i-- > 0;)
        *unit = strcmp(units[i].symbol, symbol) == 0 ? units[i] : *unit;
    return units_parse(text, unit->si_symbol, value, NULL);
}

const Unit *units_written_in(const char *text, const char *si_symbol)
{
    double number;
    char symbol[MAX_SYMBOL];
    return split(text, &number, symbol) ? find_unit(symbol, si_symbol) : NULL;
}
