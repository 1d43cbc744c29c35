/* Particles that are driven faster, or pressed harder, than the start of their scene foretells. */
#include "base/count_of.h"
#include "support/dice.h"
#include "support/matter.h"
#include "support/message.h"
#include "support/scratch.h"

#define STEER(speed)                                                                               \
    "'script': {'lua': 'function step(self) self:steer([[b]], {velocity = " speed "}) end'}"

static uint32_t most_substeps(const Workshop *shop)
{
    uint32_t substeps = 0;
    ShoalError error;
    assert_succeeds(shoal_sim_most_substeps(shop->sim, 0, &substeps, &error), error);
    return substeps;
}

static Workshop *bat_and(const char *kind, double speed)
{
    return WORKSHOP("{'gravity': [0, 0, 0], 'bodies': [{'name': 'b', 'shape': {'box': [0.04, 4, "
                    "4]}, 'kinematic': true, 'position': [-0.12, 0, 0]}], 'particles': [{'type': "
                    "'%s', 'shape': {'box': [0.1, 0.1, 0.1]}}], " STEER("{%g, 0, 0}") "}",
                    kind, speed);
}

/* Seen from the bat, they strike a wall, which can give them no energy. */
static void nothing_passes_through_a_bat_that_a_script_swings(UNUSED void **state)
{
    static const char *const kinds[] = {"water", "sand", "soft"};
    Dice dice = {4};
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        const double speed = 10 + dice_roll(&dice, 30);
        Workshop *shop = bat_and(kinds[i / 2], speed);
        workshop_step(shop, 4);
        const Cloud all = cloud_of(shop, 0);
        double energy = 0;
        for (const ShoalParticleState *p = all.particles; p < all.particles + all.count; p++)
            energy += p->mass * pow(distance_between(p->velocity, (double[]){speed, 0, 0}), 2);
        assert_above(all.low.at[0], workshop_body(shop, "b").position[0] + 0.02);
        assert_below(energy, all.mass * speed * speed);
        workshop_close(shop);
    }
}

static void checkpoint_of_a_driven_scene_gives_the_same_bits(UNUSED void **state)
{
    Workshop *whole = bat_and("sand", 3), *first = bat_and("sand", 3),
             *resumed = bat_and("sand", 3);
    ShoalError error;
    workshop_step(whole, 40);
    assert_above(most_substeps(whole), 4 * shoal_sim_info(whole->sim).substeps);
    for (int i = 0; i < 5; i++)
        workshop_step(first, 1);
    assert_succeeds(shoal_sim_save_checkpoint(first->sim, "bat.ckpt", &error), error);
    assert_succeeds(shoal_sim_load_checkpoint(resumed->sim, "bat.ckpt", &error), error);
    workshop_step(resumed, 35);
    assert_int_equal(workshop_hash(resumed), workshop_hash(whole));
    workshop_close(whole);
    workshop_close(first);
    workshop_close(resumed);
}

/* The piston starts on a cube of water. */
static Workshop *press_with(const char *piston, const char *joints)
{
    return WORKSHOP("{'ground': {}, 'bodies': [{'name': 'b', 'shape': {'box': [0.078, 0.078, "
                    "0.04]}, 'position': [0.04, 0.04, 0.1], %s}, %s], 'joints': [%s], 'particles': "
                    "[{'type': 'water', 'shape': {'box': [0.08, 0.08, 0.08]}, 'position': [0.04, "
                    "0.04, 0.04]}]}",
                    piston, walls_round(0.08, 0.08), joints);
}

static void water_keeps_its_volume_under_a_strong_motor(UNUSED void **state)
{
    Workshop *shop =
        press_with("'mass': 2", "{'name': 'ram', 'type': 'slider', 'a': 'world', 'b': 'b', 'axis': "
                                "[0, 0, -1], 'motor': {'velocity': 0.1, 'max_force': 3000}}");
    workshop_run(shop, 0.4);
    assert_relative(fabs(workshop_joint(shop, 0, "ram").effort), 3000, 0.01);
    assert_relative(workshop_body(shop, "b").position[2] - 0.02, 0.08, 0.04);
    assert_below(cloud_of(shop, 0).high.at[2], 0.08);
    workshop_close(shop);
}

static void run_stops_when_particles_are_crushed_or_outrun(UNUSED void **state)
{
    Workshop *shops[] = {press_with("'kinematic': true, 'velocity': [0, 0, -0.2]", ""),
                         bat_and("sand", 900)};
    static const char *const reasons[] = {"crushes particles", "too fast to follow"};
    for (size_t i = 0; i < COUNT_OF(shops); i++) {
        ShoalError error;
        assert_false(shoal_sim_step(shops[i]->sim, 30, &error));
        assert_contains(error.message, reasons[i]);
        workshop_close(shops[i]);
    }
}

/* The ball strikes a lone particle, a metre from the tank. */
static void sand_and_water_at_rest_do_not_feel_a_blow_elsewhere(UNUSED void **state)
{
    static const char *const kinds[] = {"sand", "water"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Workshop *shop = WORKSHOP(
            "{'ground': {}, 'bodies': [{'name': 'b', 'shape': {'sphere': 0.03}, 'kinematic': true, "
            "'position': [1, 0, 0.02]}, %s], 'particles': [{'type': '%s', 'drag': 5, 'shape': "
            "{'box': [0.1, 0.1, 0.2]}, 'position': [0.05, 0.05, 0.1]}, {'type': '%s', 'shape': "
            "{'sphere': 0.012}, 'position': [1.1, 0, 0.015]}], " STEER(
                "{self:time() > 0.995 and 20 or 0, 0, 0}") "}",
            walls_round(0.1, 0.1), kinds[i], kinds[i]);
        workshop_run(shop, 1);
        const double height = cloud_of(shop, 0).centre.at[2];
        for (int k = 0; k < 8; k++) {
            workshop_step(shop, 1);
            assert_relative(cloud_of(shop, 0).centre.at[2], height, 0.01);
            assert_below(cloud_of(shop, 0).top_speed, 0.05);
        }
        assert_above(most_substeps(shop), 8 * shoal_sim_info(shop->sim).substeps);
        workshop_close(shop);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_passes_through_a_bat_that_a_script_swings),
        cmocka_unit_test(checkpoint_of_a_driven_scene_gives_the_same_bits),
        cmocka_unit_test(water_keeps_its_volume_under_a_strong_motor),
        cmocka_unit_test(run_stops_when_particles_are_crushed_or_outrun),
        cmocka_unit_test(sand_and_water_at_rest_do_not_feel_a_blow_elsewhere),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
