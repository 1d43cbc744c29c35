/* The limits on input keep a state finite, so these tests write into the device's arrays. */
#include "features/assembly/assembly.h"
#include "support/message.h"
#include "support/tank_rig.h"

static void spoil_first_cube(const TankRig *rig, uint32_t run, Field field, float value)
{
    Storage *storage = &rig->assembly->batch->storage;
    const Buffer buffer = storage->buffers[field];
    Float4 values[4 * MOST_CUBES];
    assert_true(buffer.size <= sizeof values);
    assert_true(buffer_read(storage->device, buffer, values, buffer.size, NULL));
    values[(size_t)world_of_run(rig->assembly, run) * storage->layout.body_slots].x = value;
    assert_true(buffer_write(storage->device, buffer, values, buffer.size, NULL));
}

static void check_stops(Field field, float value)
{
    TankRig rig = tank_start((TankPlan){.shape = "wrench", .runs = 3, .duration = 100});
    tank_step(&rig, 10);
    spoil_first_cube(&rig, 1, field, value);
    for (int attempt = 0; attempt < 2; attempt++) {
        ShoalError error;
        assert_false(shoal_assembly_step(rig.assembly, UINT64_MAX, &error));
        assert_int_equal(error.status, SHOAL_FAILURE);
        assert_contains(error.message, "run 1: ");
        assert_contains(error.message, "no longer finite after step 11;");
    }
    assert_true(isfinite(tank_result(&rig, 0).mean_kinetic_energy));
    assert_true(isfinite(tank_result(&rig, 2).mean_kinetic_energy));
    tank_free(&rig);
}

static void speed_that_is_not_finite_stops_the_run_and_names_it(UNUSED void **state)
{
    check_stops(FIELD_velocity, NAN);
    check_stops(FIELD_velocity, INFINITY);
    check_stops(FIELD_spin, NAN);
}

static void pose_that_is_not_finite_stops_the_run_and_names_it(UNUSED void **state)
{
    check_stops(FIELD_position, NAN);
    check_stops(FIELD_position, -INFINITY);
    check_stops(FIELD_orientation, NAN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speed_that_is_not_finite_stops_the_run_and_names_it),
        cmocka_unit_test(pose_that_is_not_finite_stops_the_run_and_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
