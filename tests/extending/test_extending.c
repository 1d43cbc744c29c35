/* The force that docs/extending.md adds. */
#include <stdlib.h>
#include <string.h>

#include "support/crowd.h"
#include "support/property.h"
#include "support/scratch.h"
#include "support/trial.h"

static void tethered_ball_follows_the_ellipse_of_theory(Dice *dice)
{
    const double mass = dice_scale(dice, 1e-2, 1e2), rate = dice_between(dice, 2, 6);
    const Vec point = dice_direction(dice), launch = dice_direction(dice);
    Crowd crowd = CROWD("{'timestep': '2ms', 'bodies': [{'shape': {'sphere': 0.1}, 'mass': %.17g, "
                        "'velocity': " VEC "}], 'forces': [{'type': 'tether', 'point': " VEC
                        ", 'stiffness': '%.17gN/m'}]}",
                        mass, XYZ(launch), XYZ(point), mass * rate * rate);
    const Vec rest = minus(point, vec(0, 0, GRAVITY / (rate * rate)));
    double time = 0;
    for (int look = 0; look < 8; look++) {
        time += crowd_run(&crowd, 0.4);
        const Vec expected =
            plus(times(rest, 1 - cos(rate * time)), times(launch, sin(rate * time) / rate));
        assert_below(distance(crowd.bodies->position, expected), 1e-3);
    }
    crowd_free(&crowd);
}

static void page_shows_the_files_as_they_are(UNUSED Dice *dice)
{
    static const char *const paths[] = {SOURCE_DIR "/examples/extending/tether.c",
                                        SOURCE_DIR "/examples/extending/tether.cl"};
    char *page = scratch_read(SOURCE_DIR "/docs/extending.md");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        char *code = scratch_read(paths[i]);
        if (!strstr(page, code))
            fail_msg("docs/extending.md should show %s", paths[i]);
        free(code);
    }
    free(page);
}

int main(UNUSED int count, char **arguments)
{
    const Property properties[] = {
        PROPERTY(tethered_ball_follows_the_ellipse_of_theory, 3),
        PROPERTY(page_shows_the_files_as_they_are, 1),
    };
    return run_properties(properties, COUNT_OF(properties), arguments);
}
