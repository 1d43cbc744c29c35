/* Parts that a stirred fluid brings together. */
#include <stdlib.h>

#include "base/count_of.h"
#include "io/scene/scene_json.h"
#include "support/scratch.h"
#include "support/trial.h"
#include "support/workshop.h"

enum {
    READINGS = 600
};

/* Two elastic balls in a box, each with a connector on its surface. */
#define RADIUS 0.02
#define BOX 0.1
#define RANGE 0.06
#define ANGLE M_PI
#define KT 1e-4
#define BALLS                                                                                      \
    "{'gravity': [0, 0, 0], 'container': {'width': %g, 'length': %g, 'height': %g, 'friction': "   \
    "0, 'restitution': 1}, "                                                                       \
    "'fluid': {'density': 0, 'viscosity': 0.2, 'agitation': %g}, 'robots': [{'codes': 'A', "       \
    "'modules': [{'position': [-0.025, 0, 0.05]}, {'position': [0.025, 0, 0.05]}], 'type': "       \
    "{'bodies': [{'shape': {'sphere': %g}, 'mass': 0.03, 'friction': 0, 'restitution': 1}], "      \
    "'connectors': [{'position': [0, 0, %g], 'symmetry': 0}]}}], "                                 \
    "'bonds': {'energy': %g, 'pull_range': %g, 'angle': %.9g, 'pairs': [['A', 'A']]}}"

static Vector random_way(Dice *dice, bool is_level)
{
    const double z = is_level ? 0 : dice_between(dice, -1, 1),
                 round = dice_between(dice, 0, 2 * M_PI);
    return (Vector){{sqrt(1 - z * z) * cos(round), sqrt(1 - z * z) * sin(round), z}};
}

/* Its turn about its own z axis, on which the connector lies, makes no difference. */
static Pose random_ball(Dice *dice)
{
    const Vector z = random_way(dice, false);
    Pose ball = {.turn = rotation_onto(z, vector_across(z))};
    for (int axis = 0; axis < 3; axis++)
        ball.at.at[axis] = dice_between(dice, RADIUS, BOX - RADIUS);
    return ball;
}

static bool has_room(Vector centre, Vector other)
{
    bool fits = vector_length(vector_sub(centre, other)) >= 2 * RADIUS;
    for (int axis = 0; axis < 3; axis++)
        fits &= fabs(centre.at[axis] - BOX / 2) <= BOX / 2 - RADIUS;
    return fits;
}

/* The configuration integral over the well, as a share of that over all poses with room. The well
 * is sampled evenly in distance and in misfit, and weighted by the measure of each. */
static double boltzmann_share(double depth)
{
    Dice dice = {11};
    const Vector face = {{0, 0, RADIUS}};
    double anywhere = 0, well = 0, bound = 0;
    for (int sample = 0; sample < 400000; sample++) {
        const Pose a = random_ball(&dice);
        anywhere += has_room(random_ball(&dice).at, a.at);
        const double distance = dice_between(&dice, 0, RANGE),
                     misfit = dice_between(&dice, 0, M_PI);
        const Rotation turn = rotation_product(pose_reversed(a).turn,
                                               rotation_about(random_way(&dice, true), misfit));
        const Vector mate =
            vector_add_scaled(pose_apply(a, face), random_way(&dice, false), distance);
        const double q = pow(distance / RANGE, 2) + pow(sin(misfit / 2) / sin(ANGLE / 2), 2);
        if (q >= 1 || !has_room(vector_sub(mate, rotation_apply(turn, face)), a.at))
            continue;
        const double weight = 4 * M_PI * distance * distance * RANGE / pow(BOX - 2 * RADIUS, 3) *
                              M_PI_2 * sin(misfit);
        well += weight;
        bound += weight * exp(depth * (1 - q) * (1 - q));
    }
    return bound / (bound + anywhere - well);
}

typedef struct Average {
    double mean, error;
} Average;

/* Over the last two thirds of a run. The standard error is from the spread between worlds. */
static Average time_average(ShoalScene *scene, uint32_t worlds, const char *name, double seconds)
{
    Workshop *shop = workshop_open(scene, worlds);
    double *means = test_calloc(worlds, sizeof *means), sum = 0, squares = 0;
    workshop_run(shop, seconds / 3);
    for (int i = 0; i < READINGS; i++) {
        workshop_run(shop, seconds * 2 / 3 / READINGS);
        for (shop->world = 0; shop->world < worlds; shop->world++)
            means[shop->world] += workshop_measure(shop, name) / READINGS;
    }
    for (uint32_t i = 0; i < worlds; i++) {
        sum += means[i];
        squares += means[i] * means[i];
    }
    test_free(means);
    workshop_close(shop);
    return (Average){sum / worlds, sqrt((squares - sum * sum / worlds) / (worlds - 1) / worlds)};
}

static void bound_share_of_an_elastic_pair_follows_boltzmann(UNUSED void **state)
{
    static const double depths[] = {2, 5}; /* In kT. */
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        ShoalScene *scene = scene_printf(BALLS, BOX, BOX, BOX, 1.5 * KT, RADIUS, RADIUS,
                                         depths[i] * KT, RANGE, ANGLE);
        const Average share = time_average(scene, 32, "bonds", 150);
        const double expected = boltzmann_share(depths[i]);
        print_message("%g kT: bound %.3f +- %.3f of the time, against %.3f\n", depths[i],
                      share.mean, share.error, expected);
        assert_relative(share.mean, expected, 0.1);
    }
}

static void eight_coded_cubes_find_their_block_from_any_seed(UNUSED void **state)
{
    ShoalError error;
    ShoalScene *scene = shoal_scene_load(SOURCE_DIR "/examples/coded-cubes.json", &error);
    assert_succeeds(scene, error);
    const uint64_t last_step = shoal_scene_info(scene).steps;
    const uint32_t worlds = 4;
    Workshop *shop = workshop_open(scene, worlds);
    assert_near(workshop_measure(shop, "clusters"), 8, 0);
    for (; shop->world < worlds; shop->world++) {
        while (workshop_measure(shop, "bonds") < 12 && shoal_sim_info(shop->sim).steps < last_step)
            workshop_run(shop, 5);
        assert_near(workshop_measure(shop, "yield"), 1, 0);
    }
    workshop_close(shop);
}

static double chain_length(const char *agitation)
{
    char *text = scratch_read(SOURCE_DIR "/examples/magnetic-chains.json");
    cJSON *json = cJSON_Parse(text);
    assert_true(cJSON_ReplaceItemInObject(cJSON_GetObjectItem(json, "fluid"), "agitation",
                                          cJSON_CreateString(agitation)));
    ShoalError error;
    ShoalScene *scene = scene_json_read(json, "magnetic-chains.json", "", &error);
    assert_succeeds(scene, error);
    cJSON_Delete(json);
    free(text);
    const double length = time_average(scene, 2, "mean_cluster", 15).mean;
    print_message("%s: chains of %.2f cubes\n", agitation, length);
    return length;
}

static void magnetic_chains_shorten_as_stirring_rises(UNUSED void **state)
{
    const double calm = chain_length("5uJ"), brisk = chain_length("12uJ"),
                 wild = chain_length("20uJ");
    assert_above(calm, 4);
    assert_between(brisk, wild, calm);
    assert_below(wild, 1.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bound_share_of_an_elastic_pair_follows_boltzmann),
        cmocka_unit_test(eight_coded_cubes_find_their_block_from_any_seed),
        cmocka_unit_test(magnetic_chains_shorten_as_stirring_rises),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
