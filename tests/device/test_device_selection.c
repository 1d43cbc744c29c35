/* Choosing among devices, on a stand-in for a machine with several. The linker sends the library's
 * calls here, and the first real device does the work of each. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "device/device.h"
#include "shoal/shoal.h"
#include "support/message.h"
#include "support/scratch.h"
#include "support/shared_device.h"
#include "tools/sweep/device_choice.h"

typedef struct Card {
    const char *name;
    cl_uint units;
    bool is_cpu, is_old, rejects_kernels, is_busy;
    const char *mesa; /* Its version, if that is the driver. */
} Card;

static const Card cpu = {"Processor", 64, .is_cpu = true};
static Card cards[8];
static cl_uint card_count;
static cl_device_id real;
static const Card *last_opened;

#define INSTALL(...) install((Card[]){__VA_ARGS__}, COUNT_OF(((Card[]){__VA_ARGS__})))
static void install(const Card *machine, size_t count)
{
    memcpy(cards, machine, count * sizeof *machine);
    card_count = (cl_uint)count;
}

static cl_int answer(const void *bytes, size_t size, void *value)
{
    memcpy(value, bytes, size);
    return CL_SUCCESS;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(clGetPlatformIDs);
WRAP(clGetPlatformInfo);
WRAP(clGetDeviceIDs);
WRAP(clGetDeviceInfo);
WRAP(clCreateContext);
WRAP(clCreateCommandQueue);
WRAP(clCreateProgramWithBinary);
WRAP(clBuildProgram);
WRAP(clGetProgramBuildInfo);
WRAP(clGetKernelWorkGroupInfo);

cl_int __wrap_clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count)
{
    const cl_int code = __real_clGetPlatformIDs(room, ids, count);
    for (cl_uint i = 0; i < *count && i < room && !real; i++)
        __real_clGetDeviceIDs(ids[i], CL_DEVICE_TYPE_ALL, 1, &real, NULL);
    *count = 1;
    return code;
}

/* The list of cards stands for Mesa's platform. */
cl_int __wrap_clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room,
                                void *value, size_t *size)
{
    return platform == (cl_platform_id)cards
               ? answer("rusticl", sizeof "rusticl", value)
               : __real_clGetPlatformInfo(platform, what, room, value, size);
}

cl_int __wrap_clGetDeviceIDs(UNUSED cl_platform_id platform, UNUSED cl_device_type type,
                             UNUSED cl_uint room, cl_device_id *ids, cl_uint *count)
{
    for (*count = 0; *count < card_count; ++*count)
        ids[*count] = (cl_device_id)&cards[*count];
    return CL_SUCCESS;
}

cl_int __wrap_clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t room, void *value,
                              size_t *size)
{
    static const char old[] = "OpenCL C 1.1 Mesa";
    const Card *card = (const Card *)id;
    const cl_device_type type = card->is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    if (what == CL_DEVICE_NAME)
        return answer(card->name, strlen(card->name) + 1, value);
    if (what == CL_DEVICE_TYPE)
        return answer(&type, sizeof type, value);
    if (what == CL_DEVICE_MAX_COMPUTE_UNITS)
        return answer(&card->units, sizeof card->units, value);
    if (what == CL_DRIVER_VERSION && card->mesa)
        return answer(card->mesa, strlen(card->mesa) + 1, value);
    if (what == CL_DEVICE_PLATFORM && card->mesa)
        return answer(&(cl_platform_id){(cl_platform_id)cards}, sizeof(cl_platform_id), value);
    if (what == CL_DEVICE_OPENCL_C_VERSION && card->is_old)
        return answer(old, sizeof old, value);
    return __real_clGetDeviceInfo(real, what, room, value, size);
}

cl_context __wrap_clCreateContext(const cl_context_properties *properties, UNUSED cl_uint count,
                                  const cl_device_id *ids,
                                  void (*notify)(const char *, const void *, size_t, void *),
                                  void *data, cl_int *code)
{
    last_opened = (const Card *)ids[0];
    *code = CL_DEVICE_NOT_AVAILABLE;
    return last_opened->is_busy ? NULL
                                : __real_clCreateContext(properties, 1, &real, notify, data, code);
}

cl_command_queue __wrap_clCreateCommandQueue(cl_context context, UNUSED cl_device_id id,
                                             cl_command_queue_properties properties, cl_int *code)
{
    return __real_clCreateCommandQueue(context, real, properties, code);
}

cl_program __wrap_clCreateProgramWithBinary(cl_context context, UNUSED cl_uint count,
                                            UNUSED const cl_device_id *ids, const size_t *sizes,
                                            const unsigned char **binaries, cl_int *status,
                                            cl_int *code)
{
    return __real_clCreateProgramWithBinary(context, 1, &real, sizes, binaries, status, code);
}

cl_int __wrap_clBuildProgram(cl_program program, UNUSED cl_uint count, const cl_device_id *ids,
                             const char *options, void (*notify)(cl_program, void *), void *data)
{
    return ((const Card *)ids[0])->rejects_kernels
               ? CL_BUILD_PROGRAM_FAILURE
               : __real_clBuildProgram(program, 1, &real, options, notify, data);
}

cl_int __wrap_clGetProgramBuildInfo(cl_program program, UNUSED cl_device_id id,
                                    cl_program_build_info what, size_t room, void *value,
                                    size_t *size)
{
    return __real_clGetProgramBuildInfo(program, real, what, room, value, size);
}

cl_int __wrap_clGetKernelWorkGroupInfo(cl_kernel kernel, UNUSED cl_device_id id,
                                       cl_kernel_work_group_info what, size_t room, void *value,
                                       size_t *size)
{
    return __real_clGetKernelWorkGroupInfo(kernel, real, what, room, value, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void devices_that_cannot_build_the_kernels_are_passed_over_and_named(UNUSED void **state)
{
    INSTALL({"Clover", 90, .is_old = true}, cpu, {"Buggy", 80, .rejects_kernels = true},
            {"Taken", 70, .is_busy = true});
    ShoalError error;
    ShoalDevice *device = shoal_device_open(NULL, &error);
    assert_succeeds(device, error);
    assert_string_equal(shoal_device_info(device)->name, "Processor");
    const char *notes = shoal_device_notes(device);
    assert_contains(notes, "Passed over Clover: its driver offers only OpenCL C 1.1");
    assert_contains(notes, "\nPassed over Buggy: ");
    assert_contains(notes, "rejected the kernels\nPassed over Taken: ");
    shoal_device_close(device);

    for (size_t i = 0; i < card_count; i++) {
        ShoalDeviceInfo info;
        assert_true(shoal_device_describe(i, &info, NULL));
        assert_int_equal(info.is_default, i == 1);
        assert_int_equal(*info.problem == '\0', i == 1);
    }
}

static void a_device_that_is_asked_for_is_never_swapped_for_another_kind(UNUSED void **state)
{
    INSTALL({"Clover", 90, .is_old = true}, cpu);
    ShoalError error;
    assert_null(shoal_device_open("gpu", &error));
    assert_contains(error.message, "OpenCL C 1.1");
    assert_null(shoal_device_open("0", &error));
    assert_contains(error.message, "device 0, Clover, cannot be used");
}

static void a_driver_that_is_known_to_miscompile_is_refused(UNUSED void **state)
{
    INSTALL({"Radeon", 80, .mesa = "25.0.7"}, {"Radeon", 80, .mesa = "26.0.2"},
            {"Radeon", 8, .mesa = "26.1.6"});
    ShoalError error;
    assert_null(shoal_device_open("0", &error));
    assert_contains(error.message, "Mesa 25.0");
    ShoalDevice *device = shoal_device_open(NULL, &error);
    assert_succeeds(device, error);
    assert_string_equal(shoal_device_info(device)->driver, "26.1.6");
    shoal_device_close(device);
}

static void turns_go_round_the_devices_like_the_best_one(UNUSED void **state)
{
    INSTALL({"Onboard", .units = 8}, {"Large", .units = 100}, cpu, {"Clover", 200, .is_old = true},
            {"Large", .units = 100}, {"Small", .units = 20});
    for (size_t turn = 0; turn < 5; turn++) {
        ShoalDevice *device = device_open_in_turn(turn < 3 ? NULL : "gpu", turn, NULL);
        assert_non_null(device);
        assert_ptr_equal(last_opened, &cards[turn % 2 ? 4 : 1]);
        shoal_device_close(device);
    }
}

static void assert_opened(ShoalDevice *device, const char *name)
{
    assert_non_null(device);
    assert_string_equal(shoal_device_info(device)->name, name);
    shoal_device_close(device);
}

static ShoalDevice *default_for(uint64_t worlds, uint64_t items)
{
    return device_open_for_job((JobSize){worlds, items}, NULL, 0, NULL);
}

static void only_a_small_job_takes_the_cpu(UNUSED void **state)
{
    INSTALL({"Large", .units = 100}, cpu);
    assert_opened(default_for(20, 19), "Processor");
    assert_opened(default_for(1, 1024), "Processor");
    assert_opened(default_for(1, 1025), "Large");
    assert_opened(default_for(10000, 19), "Large");
    assert_opened(shoal_device_open(NULL, NULL), "Large");
    setenv("SHOAL_SMALL_ON_CPU", "0", 1);
    assert_opened(default_for(20, 19), "Large");
    unsetenv("SHOAL_SMALL_ON_CPU");

    INSTALL({"Large", .units = 100}, {"One core", 1, .is_cpu = true});
    assert_opened(default_for(100, 19), "Large");
    INSTALL({"Large", .units = 100}, {"Broken", 64, .is_cpu = true, .rejects_kernels = true});
    assert_opened(default_for(1, 19), "Large");
}

static ShoalSim *start_ball(void)
{
    ShoalError error;
    ShoalScene *scene = shoal_scene_parse(
        "{\"version\": 1, \"bodies\": [{\"shape\": {\"sphere\": 1}}]}", "ball", &error);
    assert_succeeds(scene, error);
    ShoalSim *sim = shoal_sim_create(scene, NULL, &error);
    assert_succeeds(sim, error);
    shoal_scene_free(scene);
    return sim;
}

static void a_checkpoint_goes_on_where_it_was_made_or_says_that_it_does_not(UNUSED void **state)
{
    INSTALL({"Large", .units = 100}, cpu);
    ShoalSim *sim = start_ball();
    assert_string_equal(shoal_device_info(shoal_sim_device(sim))->name, "Processor");
    assert_true(shoal_sim_save_checkpoint(sim, "ball.ckpt", NULL));
    assert_true(shoal_sim_load_checkpoint(sim, "ball.ckpt", NULL));
    assert_string_equal(shoal_device_notes(shoal_sim_device(sim)), "");
    /* Renaming it saves compiling for another. */
    ((ShoalDeviceInfo *)shoal_device_info(shoal_sim_device(sim)))->name[0] = 'X';
    assert_true(shoal_sim_load_checkpoint(sim, "ball.ckpt", NULL));
    assert_contains(shoal_device_notes(shoal_sim_device(sim)), "was made on Processor, ");
    shoal_sim_free(sim);
    assert_opened(shoal_checkpoint_open_device("ball.ckpt", NULL), "Processor");
    const char *older = SOURCE_DIR "/tests/fixtures/checkpoints-v2/scene.ckpt";
    assert_opened(shoal_checkpoint_open_device(older, NULL), "Large");
    INSTALL({"Large", .units = 100}, {"Newer", 64, .is_cpu = true});
    assert_opened(shoal_checkpoint_open_device("ball.ckpt", NULL), "Large");
}

static void a_sweep_stays_on_the_device_of_its_journal(UNUSED void **state)
{
    INSTALL({"Large", .units = 100}, cpu);
    Point point = {.scene.bodies = 20};
    static SceneKeys keys;
    Study study = {.points = &point, .point_count = 1, .scene_keys = &keys};
    Sweep sweep = {.ranks = &(Communicator){.size = 1},
                   .programme = {.studies = &study, .study_count = 1, .run_count = 2}};
    ShoalDevice *first = sweep_open_device(&sweep, "", NULL);
    Text line = {0};
    journal_write_maker(shoal_device_info(first), &line);
    assert_true(journal_take_line(&sweep.journal, line.data, line.length - 1, NULL));
    assert_opened(first, "Processor");

    sweep.programme.run_count = 10000;
    assert_opened(sweep_open_device(&sweep, "", NULL), "Large");
    assert_opened(sweep_open_device(&sweep, journal_last_device(&sweep.journal).text, NULL),
                  "Processor");
    assert_contains(sweep.device_notes.data, "Staying on Processor");
    text_free(&line);
    text_free(&sweep.device_notes);
    journal_close(&sweep.journal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_that_cannot_build_the_kernels_are_passed_over_and_named),
        cmocka_unit_test(a_device_that_is_asked_for_is_never_swapped_for_another_kind),
        cmocka_unit_test(a_driver_that_is_known_to_miscompile_is_refused),
        cmocka_unit_test(turns_go_round_the_devices_like_the_best_one),
        cmocka_unit_test(only_a_small_job_takes_the_cpu),
        cmocka_unit_test(a_checkpoint_goes_on_where_it_was_made_or_says_that_it_does_not),
        cmocka_unit_test(a_sweep_stays_on_the_device_of_its_journal),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
