#include "support/property.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "support/scene_text.h"
#include "support/scratch.h"
#include "support/trial.h"

typedef struct Attempt {
    char name[128];
    void (*check)(Dice *dice);
    bool has_held;
} Attempt;

static bool is_skipped;

static void make_attempt(void **state)
{
    is_skipped = false;
    Attempt *attempt = *state;
    Dice dice = {hash_bytes(HASH_START, attempt->name, strlen(attempt->name))};
    attempt->check(&dice);
    attempt->has_held = true;
}

static int show_failed_scene(void **state)
{
    const Attempt *attempt = *state;
    if (!attempt->has_held && !is_skipped)
        printf("The scene of %s: %s\n", attempt->name, scene_last_text());
    return fflush(stdout);
}

void skip_if_in_a_hurry(void)
{
    is_skipped = !getenv("SHOAL_TEST_SLOW");
    if (is_skipped)
        skip();
}

int seeds_or(int usual)
{
    const char *given = getenv("SHOAL_TEST_SEEDS");
    const long seeds = given ? strtol(given, NULL, 10) : 0;
    return seeds > 0 ? (int)seeds : usual;
}

int run_properties(const Property *properties, size_t count, char **arguments)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += (size_t)seeds_or(properties[i].seeds);
    Attempt *attempts = calloc(total + 1, sizeof *attempts);
    struct CMUnitTest *tests = calloc(total + 1, sizeof *tests);
    if (!attempts || !tests)
        abort();
    for (size_t i = 0, at = 0; i < count; i++) {
        for (int seed = 1; seed <= seeds_or(properties[i].seeds); seed++, at++) {
            Attempt *attempt = &attempts[at];
            snprintf(attempt->name, sizeof attempt->name, "%s, seed %d", properties[i].name, seed);
            attempt->check = properties[i].check;
            tests[at] =
                (struct CMUnitTest){attempt->name, make_attempt, NULL, show_failed_scene, attempt};
        }
    }
    if (arguments[1])
        cmocka_set_test_filter(arguments[1]);
    const int failures =
        _cmocka_run_group_tests("properties", tests, total, scratch_enter, scratch_leave);
    free(tests);
    free(attempts);
    return failures != 0;
}

double dice_scale(Dice *dice, double low, double high)
{
    return fmin(high, fmax(low, low * pow(high / low, dice_between(dice, -0.25, 1.25))));
}
