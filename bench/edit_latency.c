/* Times each kind of edit in a scene of 1,000 modules, from the command until there is a picture to
 * draw, and then its undoing. It exits with 1 if an edit fails. */
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/count_of.h"
#include "tools/viewer/edit/commands.h"
#include "tools/viewer/edit/palette.h"
#include "tools/viewer/edit/portrait.h"
#include "tools/viewer/edit/property.h"

enum {
    MODULES = 1000,
    REPEATS = 9
};

typedef struct Trial {
    const char *name;
    bool (*edit)(Document *document, ShoalError *error);
    bool takes_robot; /* Rather than its middle module. */
} Trial;

static bool move(Document *document, ShoalError *error)
{
    bool has_docked;
    return edit_move_and_dock(document, (Pose){{{0, 0, 1}}, {.w = 1}}, &has_docked, error);
}

static bool add(Document *document, ShoalError *error)
{
    return edit_add_stock(document, &(Stock){SHELF_MODULES, {"superbot"}, NULL}, error);
}

/* As one move of the mouse does it, for a module from the palette. */
static bool dock(Document *document, ShoalError *error)
{
    bool has_docked = false;
    document_begin_group(document);
    const bool ok =
        add(document, error) &&
        edit_move_and_dock(document, (Pose){{{-0.17, 0, 0.042}}, {.w = 1}}, &has_docked, error);
    document_end_group(document);
    return ok && has_docked;
}

static bool bend(Document *document, ShoalError *error)
{
    return edit_angle(document, "pitch_a", 0.5, error);
}

static bool choose_gait(Document *document, ShoalError *error)
{
    return edit_behaviour(document, "twist", error);
}

static bool set_key(Document *document, ShoalError *error)
{
    return edit_property(document, &(Property){.path = "velocity"}, "1, 0, 0", error);
}

static bool paint(Document *document, ShoalError *error)
{
    return edit_paint(document, &(Dab){STROKE_RAISE, {{0}}, 0.4, 0.1}, error);
}

static const Trial trials[] = {{"move", move, true},
                               {"add", add, false},
                               {"add and dock", dock, false},
                               {"next turn", edit_next_turn, false},
                               {"disconnect", edit_disconnect, false},
                               {"turn a joint", bend, false},
                               {"behaviour", choose_gait, false},
                               {"set a key", set_key, false},
                               {"paint", paint, false},
                               {"delete", edit_delete, false},
                               {"duplicate the robot", edit_duplicate, true}};

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool time_trial(Document *document, const Trial *trial, uint32_t length, ShoalError *error)
{
    Portrait portrait = {0};
    double times[2][REPEATS];
    bool ok = true;
    for (int i = 0; ok && i < REPEATS; i++) {
        document_select_none(document);
        document_select(document, (Address){THING_MODULE, 0, length / 2}, true);
        ok = !trial->takes_robot || document_select_assemblies(document, error);
        for (int undoes = 0; ok && undoes < 2; undoes++) {
            const double start = clock_seconds();
            ok = (undoes ? document_undo : trial->edit)(document, error) &&
                 portrait_update(&portrait, document, error);
            times[undoes][i] = 1e3 * (clock_seconds() - start);
        }
    }
    portrait_free(&portrait);
    if (!ok)
        return false;
    for (int i = 0; i < 2; i++)
        qsort(times[i], REPEATS, sizeof(double), compare_times);
    printf("  %-22s %6.1f %6.1f\n", trial->name, times[0][REPEATS / 2], times[1][REPEATS / 2]);
    return true;
}

static bool time_scene(uint32_t length, ShoalError *error)
{
    Text text = {0};
    Document document = {0};
    text_printf(&text, "{\"ground\": {}, \"robots\": [");
    for (uint32_t i = 0; i < MODULES / length; i++)
        text_printf(&text,
                    "%s{\"type\": \"superbot\", \"modules\": %u, \"chain\": {\"a\": \"front\", "
                    "\"b\": \"back\"}, "
                    "\"position\": [%u, %g, 0.042], \"behaviour\": \"caterpillar\"}",
                    i ? "," : "", length, i / 25, 0.3 * (i % 25));
    text_printf(&text, "]}");
    bool ok = text_check(&text, error) &&
              document_parse(&document, DOCUMENT_SCENE, text.data, NULL, error);
    printf("%u of %u modules: median ms of an edit, and of its undoing\n", MODULES / length,
           length);
    for (size_t i = 0; ok && i < COUNT_OF(trials); i++)
        ok = time_trial(&document, &trials[i], length, error);
    document_free(&document);
    text_free(&text);
    return ok;
}

int main(void)
{
    ShoalError error = {.message = "the new module did not dock"};
    if (time_scene(MODULES, &error) && time_scene(4, &error))
        return 0;
    fprintf(stderr, "edit-latency: %s\n", error.message);
    return 1;
}
