/* The pairs that the sorted grid finds, against trying every pair in double precision. */
#include <stdlib.h>

#include "base/count_of.h"
#include "simulation/sim.h"
#include "support/crowd.h"
#include "support/random_solid.h"
#include "support/shared_device.h"

/* Pairs this near the limit, as a share of it, may fall either way in 32 bits. */
#define DOUBT 2e-5

typedef struct Cloud {
    size_t count;
    double width;        /* Of the cube that the bodies lie in. */
    double size_octaves; /* Most are small, and a few up to this much larger. */
    double offset;       /* Every other body is moved this far, to make two clusters. */
} Cloud;

static void scatter(ShoalScene *scene, Cloud cloud, Dice *dice)
{
    for (size_t i = 0; i < scene->body_count; i++) {
        SceneBody *body = &scene->bodies[i];
        const double size = exp2(cloud.size_octaves * pow(random_between(dice, 0, 1), 12));
        const Solid solid =
            random_solid(dice, size, random_vec(dice, -cloud.width / 2, cloud.width / 2));
        const Vec edges = solid.edges, at = solid.position;
        body->collider =
            solid.radius > 0
                ? (Collider){.kind = COLLIDER_SPHERE, .radius = solid.radius}
                : (Collider){.kind = COLLIDER_BOX, .size = {edges.x, edges.y, edges.z}};
        body->is_static = dice_roll(dice, 6) == 0;
        body->state = (ShoalBodyState){
            .position = {at.x + (double)(i % 2) * cloud.offset, at.y,
                         at.z - (double)(i % 2) * cloud.offset},
            .orientation = {solid.orientation.w, solid.orientation.v.x, solid.orientation.v.y,
                            solid.orientation.v.z},
        };
    }
}

static double outer_radius(const Solid *solid)
{
    return solid->radius + length(solid->edges) / 2;
}

static double distance_to(const Solid *solid, Vec point)
{
    const Vec own = rotate(inverse(solid->orientation), minus(point, solid->position));
    return length(vec(fmax(fabs(own.x) - solid->edges.x / 2, 0),
                      fmax(fabs(own.y) - solid->edges.y / 2, 0),
                      fmax(fabs(own.z) - solid->edges.z / 2, 0))) -
           solid->radius;
}

/* Below 1 for a pair: the balls round them and their skins meet, and that of a moving body reaches
 * a static one itself. */
static double apartness(const Solid *bodies, const float *skins, size_t a, size_t b)
{
    if (bodies[a].is_static && bodies[b].is_static)
        return INFINITY;
    const size_t mover = bodies[a].is_static ? b : a, other = a + b - mover;
    const double reach = outer_radius(bodies + mover) + skins[mover];
    const double as_balls = length(minus(bodies[a].position, bodies[b].position)) /
                            (reach + outer_radius(bodies + other) + skins[other]);
    return bodies[other].is_static
               ? fmax(as_balls, distance_to(bodies + other, bodies[mover].position) / reach)
               : as_balls;
}

static void check_cloud(Cloud cloud, uint64_t seed)
{
    Dice dice = {seed};
    ShoalScene *scene =
        scene_printf("{'gravity': [0, 0, 0], 'generators': [{'grid': {'count': [%zu, 1, 1]}, "
                     "'body': {'shape': {'sphere': 1}}}]}",
                     cloud.count);
    scatter(scene, cloud, &dice);
    /* With no speed and no gravity, nothing moves in the first step. */
    Crowd crowd = crowd_start(scene, "grid");
    crowd_step(&crowd, 1);
    Storage *storage = &crowd.sim->batch->storage;
    const Pair *pairs = storage_fetch(storage, FIELD_pairs, NULL);
    const float *skins = storage_fetch(storage, FIELD_slack, NULL);
    const size_t found = shoal_sim_usage(crowd.sim).pairs;

    uint8_t *times_found = calloc(cloud.count, cloud.count);
    for (size_t i = 0; i < found; i++) {
        const size_t a = pairs[i].a, b = pairs[i].b;
        assert_true(a < cloud.count && b < cloud.count && a != b && !crowd.bodies[a].is_static);
        times_found[a > b ? a * cloud.count + b : b * cloud.count + a]++;
    }
    size_t certain = 0;
    for (size_t a = 0; a < cloud.count; a++)
        for (size_t b = 0; b < a; b++) {
            const double apart = apartness(crowd.bodies, skins, a, b);
            assert_in_range(times_found[a * cloud.count + b], apart < 1 - DOUBT, apart < 1 + DOUBT);
            certain += apart < 1 - DOUBT;
        }
    assert_between((double)certain, fmax(0.999 * (double)found - 1, 1), (double)found);
    free(times_found);
    crowd_free(&crowd);
}

static void grid_finds_each_brute_force_pair_once(UNUSED void **state)
{
    static const Cloud clouds[] = {
        {12, 2, 0, 0},    {40, 5, 3, 0},    {64, 6, 0, 0},     {300, 12, 2, 0},    {1000, 14, 0, 0},
        {1500, 90, 1, 0}, {2000, 60, 5, 0}, {1000, 600, 9, 0}, {1200, 20, 2, 3e3},
    };
    for (uint64_t seed = 1; seed <= 3; seed++)
        for (size_t i = 0; i < COUNT_OF(clouds); i++)
            check_cloud(clouds[i], 100 * seed + i);
}

static void huge_wall_is_paired_only_with_what_is_near_it(UNUSED void **state)
{
    Crowd crowd = crowd_start(
        scene_printf(
            "{'gravity': [0, 0, 0], 'bodies': [{'shape': {'box': [900, 900, 1]}, 'position': "
            "[0, 0, -1], 'static': true}], 'generators': [{'grid': {'count': [20, 20, 10], "
            "'spacing': [3, 3, 3]}, 'body': {'shape': {'box': [1, 1, 1]}}}]}"),
        "grid");
    crowd_step(&crowd, 1);
    assert_int_equal(shoal_sim_usage(crowd.sim).pairs, 20 * 20);
    crowd_free(&crowd);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grid_finds_each_brute_force_pair_once),
        cmocka_unit_test(huge_wall_is_paired_only_with_what_is_near_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
