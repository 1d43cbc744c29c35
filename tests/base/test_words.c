/* What people type: names from a list, and numbers with units. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/choice.h"
#include "base/count_of.h"
#include "base/text.h"
#include "base/units.h"
#include "support/dice.h"
#include "support/message.h"

static const char *const names[] = {"greedy", "raster", "tank_radius"};

static double si_value(const char *text, const char *si_symbol)
{
    double value = NAN;
    ShoalError error;
    if (!units_parse(text, si_symbol, &value, &error))
        fail_msg("%s", error.message);
    return value;
}

static void choice_ignores_case_and_separators(UNUSED void **state)
{
    size_t index = 0;
    assert_true(choice_find("key", "Tank-Radius", names, COUNT_OF(names), &index, NULL));
    assert_int_equal(index, 2);
}

static void slip_gets_a_suggestion_and_a_stranger_gets_the_list(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"gredy", "unknown strategy \"gredy\"; did you mean \"greedy\"?"},
        {"ratser", "did you mean \"raster\"?"},
        {"radius", "did you mean \"tank_radius\"?"},
        {"planned", "expected greedy, raster or tank_radius"},
        {"", "expected greedy"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t index;
        ShoalError error;
        assert_false(choice_find("strategy", cases[i][0], names, COUNT_OF(names), &index, &error));
        assert_bad_input(error, cases[i][1]);
    }
}

static void units_convert_to_si(UNUSED void **state)
{
    static const struct {
        const char *text, *si_symbol;
        double value;
    } cases[] = {
        {"700cm/s", "m/s", 7},
        {" 1.5 mm ", "m", 1.5e-3},
        {"500\u00b5m", "m", 5e-4},
        {"500\u03bcm", "m", 5e-4},
        {"4e-4mJ", "J", 4e-7},
        {"7uN", "N", 7e-6},
        {"2min", "s", 120},
        {"1.5h", "s", 5400},
        {"180°", "rad", M_PI},
        {"0.2", "rad", 0.2},
        {"4%", "", 0.04},
        {"1 mPa·s", "Pa.s", 1e-3},
        {"2cP", "Pa.s", 2e-3},
        {"1g/cm³", "kg/m3", 1000},
        {"-981cm/s^2", "m/s2", -9.81},
        {"3 1/s", "1/s", 3},
        {"60rpm", "rad/s", 2 * M_PI},
        {"+.5g", "kg", 5e-4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_relative(si_value(cases[i].text, cases[i].si_symbol), cases[i].value, 1e-14);
}

static void prefixed_value_has_the_bits_of_its_si_spelling(UNUSED void **state)
{
    static const struct {
        const char *symbol;
        int exponent;
    } prefixes[] = {{"km", 3}, {"cm", -2}, {"mm", -3}, {"um", -6}};
    Dice dice = {1};
    for (int trial = 0; trial < 5000; trial++) {
        const int digits = dice_roll(&dice, 1000000000), exponent = dice_roll(&dice, 20) - 15;
        const int prefix = dice_roll(&dice, (int)COUNT_OF(prefixes));
        char with_unit[32], in_si[32];
        snprintf(with_unit, sizeof with_unit, "%de%d%s", digits, exponent, prefixes[prefix].symbol);
        snprintf(in_si, sizeof in_si, "%de%d", digits, exponent + prefixes[prefix].exponent);
        assert_true(si_value(with_unit, "m") == strtod(in_si, NULL));
    }
}

static void malformed_quantities_say_what_is_wrong(UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"3s", "wrong unit in \"3s\"; use one of m, cm, mm"},
        {"3MM", "wrong unit"},
        {"3%", "wrong unit"},
        {"1 000", "wrong unit"},
        {"1,5cm", "decimal point"},
        {"", "expected a number"},
        {"cm", "expected a number"},
        {"nan", "expected a number"},
        {"-inf", "expected a number"},
        {"0x10", "expected a number"},
        {"1e999", "too large"},
        {"1e308km", "too large"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value;
        ShoalError error;
        assert_false(units_parse(cases[i][0], "m", &value, &error));
        assert_bad_input(error, cases[i][1]);
    }
}

static void numbers_keep_their_point_in_a_comma_locale(UNUSED void **state)
{
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8"))
        skip();
    Text text = {0};
    text_printf(&text, "%g", si_value("1.5cm", "m"));
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(text.data, "0.015");
    text_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(choice_ignores_case_and_separators),
        cmocka_unit_test(slip_gets_a_suggestion_and_a_stranger_gets_the_list),
        cmocka_unit_test(units_convert_to_si),
        cmocka_unit_test(prefixed_value_has_the_bits_of_its_si_spelling),
        cmocka_unit_test(malformed_quantities_say_what_is_wrong),
        cmocka_unit_test(numbers_keep_their_point_in_a_comma_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
