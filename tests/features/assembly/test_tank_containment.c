/* No cube leaves the tank, or passes into the structure or into another cube. */
#include "support/tank_rig.h"

/* In cube edges. */
static const double allowed_overlap = 0.1;
/* A cube that locks jumps up to 0.15 edges and turns up to 15 degrees, which moves a corner by 0.38
 * edges at most. Its neighbours have a second to be pushed clear. */
static const double snap_overlap = 0.38;
static const double snap_seconds = 1;

/* The deepest seen, in metres. */
typedef struct Overlaps {
    double vessel, structure, fresh_lock;
    double cubes; /* A snap can drive one free cube into the next. */
} Overlaps;

static double overlap_if_near(const Solid *a, const Solid *b)
{
    const Vec apart = minus(a->position, b->position);
    return dot(apart, apart) < 3 * EDGE * EDGE ? solid_overlap(a, b) : 0;
}

static void inspect_structure(const TankRig *rig, uint32_t run, const Solid *cubes, uint32_t count,
                              Overlaps *deepest)
{
    ShoalLock locks[MOST_CUBES];
    const double now = tank_result(rig, run).simulated_seconds;
    for (uint32_t lock = tank_locks(rig, run, locks); lock-- > 0;) {
        const Solid placed = tank_placed_cube(rig, &locks[lock]);
        double *record =
            now - locks[lock].seconds < snap_seconds ? &deepest->fresh_lock : &deepest->structure;
        for (uint32_t i = 0; i < count; i++)
            *record = fmax(*record, overlap_if_near(&cubes[i], &placed));
    }
}

static void inspect(const TankRig *rig, uint32_t run, Overlaps *deepest)
{
    static Solid cubes[MOST_CUBES];
    const uint32_t count = tank_cubes(rig, run, cubes);
    for (uint32_t i = 0; i < count; i++) {
        for (int corner = 0; corner < BOX_CORNERS; corner++)
            deepest->vessel = fmax(deepest->vessel, -tank_clearance(solid_corner(&cubes[i], corner),
                                                                    TANK_RADIUS, TANK_HEIGHT));
        for (uint32_t j = 0; j < i; j++)
            deepest->cubes = fmax(deepest->cubes, overlap_if_near(&cubes[i], &cubes[j]));
    }
    inspect_structure(rig, run, cubes, count, deepest);
}

/* Returns the mean completion. */
static double check_containment(const char *settings, uint32_t runs, double duration)
{
    TankRig rig = tank_start(
        (TankPlan){.shape = "wrench", .settings = settings, .runs = runs, .duration = duration});
    Overlaps deepest = {0};
    for (; shoal_assembly_info(rig.assembly).finished_runs < runs; tank_step(&rig, 20))
        for (uint32_t run = 0; run < runs; run++)
            inspect(&rig, run, &deepest);
    const double completion = tank_summary(&rig).completion.mean;
    tank_free(&rig);
    assert_below(deepest.vessel / EDGE, allowed_overlap);
    assert_below(deepest.structure / EDGE, allowed_overlap);
    assert_below(deepest.fresh_lock / EDGE, allowed_overlap + snap_overlap);
    assert_below(deepest.cubes / EDGE, allowed_overlap + snap_overlap);
    return completion;
}

static void cubes_are_contained_at_a_quarter_percent(UNUSED void **state)
{
    assert_above(check_containment("concentration=0.25%", 8, 2000), 0.02);
}

static void cubes_are_contained_at_one_percent(UNUSED void **state)
{
    assert_above(check_containment("concentration=1%", 4, 1500), 0.2);
}

static void cubes_are_contained_at_four_percent(UNUSED void **state)
{
    assert_above(check_containment("concentration=4%", 2, 600), 0.2);
}

static void cubes_are_contained_at_eight_percent(UNUSED void **state)
{
    assert_above(check_containment("concentration=8%", 2, 300), 0.2);
}

/* A cube moves over half an edge in a step. */
static void cubes_are_contained_under_violent_agitation(UNUSED void **state)
{
    check_containment("agitation=4e-2mJ", 2, 300);
    check_containment("agitation=4e-2mJ concentration=8%", 1, 60);
}

/* Such agitation alone builds nothing to run into, so the forces are raised to match it. */
static void structure_keeps_out_violently_agitated_cubes(UNUSED void **state)
{
    assert_above(check_containment(
                     "agitation=4e-2mJ flow=7000cm/s near_field=0.7mN concentration=4%", 2, 200),
                 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cubes_are_contained_at_a_quarter_percent),
        cmocka_unit_test(cubes_are_contained_at_one_percent),
        cmocka_unit_test(cubes_are_contained_at_four_percent),
        cmocka_unit_test(cubes_are_contained_at_eight_percent),
        cmocka_unit_test(cubes_are_contained_under_violent_agitation),
        cmocka_unit_test(structure_keeps_out_violently_agitated_cubes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
