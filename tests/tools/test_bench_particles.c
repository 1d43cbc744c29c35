/* The benchmark's scenes of particles: their measures, their checks, and the command. */
#include <stdlib.h>

#include "support/message.h"
#include "support/program.h"
#include "support/scratch.h"
#include "support/workshop.h"
#include "tools/bench/verdict.h"

static Measurement planned(WorkloadKind kind, size_t particles)
{
    Measurement result = {0};
    ShoalError error;
    assert_succeeds(workload_plan(&(WorkloadRequest){.kind = kind, .bodies = particles},
                                  &result.workload, &error),
                    error);
    return result;
}

/* Every thread hangs straight down from the rail with this strain. */
static bool accepts_cloth_hanging(double strain, double speed, ShoalError *reason)
{
    Measurement result = planned(WORKLOAD_CLOTH, 120);
    const ParticleScene *cloth = &result.workload.particles;
    ShoalBodyState states[120] = {0};
    for (size_t i = 0; i < 120; i++) {
        states[i].position[2] =
            2.5 - (1 + strain) * cloth->spacing * (double)(i % cloth->counts[0]);
        states[i].velocity[0] = speed;
    }
    particle_scene_sample(&result.quality, cloth, states);
    assert_near(result.quality.stretch, strain, 1e-12);
    return verdict_accepts(&result, reason);
}

static void cloth_must_stretch_as_its_weight_says_and_gain_no_energy(UNUSED void **state)
{
    const double strain = 0.4 * 9.81 * 2 / (2 * 300);
    ShoalError reason;
    assert_true(accepts_cloth_hanging(strain, 4, &reason));
    assert_false(accepts_cloth_hanging(strain, 5, &reason));
    assert_contains(reason.message, "energy");
    assert_false(accepts_cloth_hanging(0.8 * strain, 0, &reason));
    assert_contains(reason.message, "stretch");
    assert_false(accepts_cloth_hanging(0.3, 0, &reason));
    assert_contains(reason.message, "left the scene");
}

static void dam_must_reach_the_measured_front(UNUSED void **state)
{
    Measurement result = planned(WORKLOAD_DAM_BREAK, 100000);
    ShoalError reason;
    assert_int_equal(measurement_bodies(&result), 101088);
    result.quality.front = 2.4;
    assert_true(verdict_accepts(&result, &reason));
    result.quality.front = 1;
    assert_false(verdict_accepts(&result, &reason));
    assert_contains(reason.message, "front");
}

static void both_scenes_are_valid_at_a_small_size(UNUSED void **state)
{
    Outcome outcome = program_succeed("bench particles --sizes 500 --no-profile --json");
    const cJSON *dam = member_of(outcome.json, "results")->child, *cloth = dam->next;
    assert_between(number_of(dam, "front"), 1.8, 2.7);
    assert_relative(number_of(cloth, "stretch"), particle_scene_stretch_at_rest(), 0.1);
    assert_relative(number_of(cloth, "particle_substeps_per_second"),
                    number_of(cloth, "body_steps_per_second") * number_of(cloth, "substeps"), 1e-9);
    outcome_free(&outcome);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_must_stretch_as_its_weight_says_and_gain_no_energy),
        cmocka_unit_test(dam_must_reach_the_measured_front),
        cmocka_unit_test(both_scenes_are_valid_at_a_small_size),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
