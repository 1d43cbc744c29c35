/* The profile of a device's kernels. */
#include "device/kernel.h"
#include "shoal/assembly.h"
#include "support/shared_device.h"

static const char source[] = "kernel void first(global uint *count) { atomic_inc(count); }\n"
                             "kernel void second(global uint *count) { atomic_inc(count); }\n";

typedef struct Pair {
    Program program;
    Kernel kernels[2];
    Buffer count;
} Pair;

static int build_pair(void **state)
{
    static Pair pair;
    ShoalError error;
    assert_succeeds(program_build(shared_device(), source, 1, &pair.program, &error) &&
                        buffer_create(shared_device(), sizeof(uint32_t), &pair.count, &error),
                    error);
    for (int i = 0; i < 2; i++)
        assert_succeeds(
            kernel_create(shared_device(), pair.program, i ? "second" : "first", &pair.kernels[i],
                          &error) &&
                kernel_bind(pair.kernels[i], 0, &BUFFER_ARGUMENT(pair.count), 1, &error),
            error);
    *state = &pair;
    return 0;
}

static int free_pair(void **state)
{
    Pair *pair = *state;
    kernel_free(&pair->kernels[0]);
    kernel_free(&pair->kernels[1]);
    buffer_free(&pair->count);
    program_free(&pair->program);
    return 0;
}

static void launch(Kernel kernel, int times)
{
    ShoalError error;
    while (times-- > 0)
        assert_succeeds(kernel_launch(shared_device(), kernel, 1, &error), error);
}

static uint64_t launches_of(char initial)
{
    for (size_t i = 0; shoal_device_profile(shared_device(), i); i++)
        if (shoal_device_profile(shared_device(), i)->name[0] == initial)
            return shoal_device_profile(shared_device(), i)->launches;
    return 0;
}

static void profile_counts_the_launches_between_start_and_stop(void **state)
{
    const Pair *pair = *state;
    ShoalDevice *device = shared_device();
    ShoalError error;
    assert_null(shoal_device_profile(device, 0));
    launch(pair->kernels[0], 7);
    assert_succeeds(shoal_device_profile_start(device, &error), error);
    launch(pair->kernels[0], 3);
    launch(pair->kernels[1], 10000); /* More events than a profile holds at once. */
    assert_succeeds(shoal_device_profile_stop(device, &error), error);
    launch(pair->kernels[0], 7);

    assert_int_equal(launches_of('f'), 3);
    assert_int_equal(launches_of('s'), 10000);
    assert_null(shoal_device_profile(device, 2));
    assert_true(shoal_device_profile(device, 0)->seconds > 0);
    assert_true(shoal_device_profile(device, 0)->seconds >=
                shoal_device_profile(device, 1)->seconds);
    uint32_t count;
    assert_succeeds(buffer_read(device, pair->count, &count, sizeof count, &error), error);
    assert_int_equal(count, 10017);
}

static void starting_again_discards_the_earlier_profile(void **state)
{
    const Pair *pair = *state;
    ShoalError error;
    for (int i = 0; i < 2; i++) {
        assert_succeeds(shoal_device_profile_start(shared_device(), &error), error);
        launch(pair->kernels[i], 2);
    }
    assert_succeeds(shoal_device_profile_stop(shared_device(), &error), error);
    assert_int_equal(launches_of('f'), 0);
    assert_int_equal(launches_of('s'), 2);
}

/* The tank is so cheap that the clock alone would allow the second launch all the steps. */
static void a_launch_is_at_most_twice_as_long_as_the_last(UNUSED void **state)
{
    ShoalError error;
    ShoalShape *shape = shoal_shape_load("wrench", &error);
    const ShoalAssemblyOptions options = {.strategy = "greedy", .runs = 1};
    ShoalAssembly *assembly = shoal_assembly_create(shape, NULL, &options, shared_device(), &error);
    assert_succeeds(assembly && shoal_device_profile_start(shared_device(), &error) &&
                        shoal_assembly_step(assembly, 1 << 10, &error) &&
                        shoal_device_profile_stop(shared_device(), &error),
                    error);
    assert_above((double)launches_of('s'), 10);
    shoal_assembly_free(assembly);
    shoal_shape_free(shape);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(profile_counts_the_launches_between_start_and_stop),
        cmocka_unit_test(starting_again_discards_the_earlier_profile),
        cmocka_unit_test(a_launch_is_at_most_twice_as_long_as_the_last),
    };
    return cmocka_run_group_tests(tests, build_pair, free_pair);
}
