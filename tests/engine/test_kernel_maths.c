/* The kernels' own noise, elementary functions and memory access, at every vector width. */
#include <Random123/philox.h>
#include <stdlib.h>

#include "base/count_of.h"
#include "device/kernel.h"
#include "support/dice.h"
#include "support/shared_device.h"

enum {
    ITEMS = 1 << 16,
    WORDS = 4 * ITEMS
};

/* What the probe computes from each item. */
typedef enum Task {
    PHILOX,
    ELEMENTARY,
    GAUSSIANS,
    SHUFFLE,
    SHUFFLE_MEMBERS
} Task;

static const char probe_source[] =
    "#include \"core/memory.cl\"\n"
    "#include \"core/noise.cl\"\n"
    "typedef struct Record { float4 unused, value; } Record;\n"
    "INLINE Draw draw_for(Vec4 v) {\n"
    "    return philox(as_unsigned(v.xyz.x), as_unsigned(v.xyz.y), as_unsigned(v.xyz.z),\n"
    "                  as_unsigned(v.w), 0xa4093822u, 0x299f31d0u);\n"
    "}\n"
    "__kernel void probe(__global float4 *in, __global uint *order, __global float4 *out,\n"
    "                    uint task, uint count) {\n"
    "    for (uint first = 0; first < count; first += WIDTH) {\n"
    "        const Index item = clamped(first, count);\n"
    "        const Index other = look_up(order, item);\n"
    "        Vec4 v = gather(in, item);\n"
    "        const Draw d = draw_for(v);\n"
    "        const SinCos turn = sincos_turns(v.xyz.y);\n"
    "        if (task == 0)\n"
    "            v = vec4(vec3(as_real(d.word[0]), as_real(d.word[1]), as_real(d.word[2])),\n"
    "                     as_real(d.word[3]));\n"
    "        if (task == 1)\n"
    "            v = vec4(vec3(logarithm(v.xyz.x), turn.sin, turn.cos), "
    "unit_random(as_unsigned(v.w)));\n"
    "        if (task == 2)\n"
    "            v = gaussians(d);\n"
    "        if (task == 3) {\n"
    "            v = gather(in, other);\n"
    "            v = vec4(vec3(v.xyz.z, v.xyz.x, to_real(index_values(other))),\n"
    "                     gather_real((__global float *)in, other));\n"
    "        }\n"
    "        if (task == 4)\n"
    "            scatter_member((__global Record *)out, value, other,\n"
    "                           gather_member((__global Record *)in, value, item));\n"
    "        else\n"
    "            scatter(out, item, v);\n"
    "    }\n"
    "}\n";

typedef union Words {
    float real[ITEMS][4];
    uint32_t bits[ITEMS][4];
} Words;

typedef struct Probe {
    ShoalDevice *device;
    Program program;
    Kernel kernel;
} Probe;

static const char *const widths[] = {"1", "4", "8", "16"};
static Probe probes[COUNT_OF(widths)];
static Words in, out;
static uint32_t order[ITEMS];

static int build_probes(UNUSED void **state)
{
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        ShoalError error;
        Probe *probe = &probes[i];
        setenv("SHOAL_WIDTH", widths[i], 1);
        probe->device = shoal_device_open(NULL, &error);
        assert_succeeds(probe->device != NULL, error);
        assert_int_equal(shoal_device_info(probe->device)->vector_width,
                         strtol(widths[i], NULL, 10));
        assert_succeeds(
            program_build(probe->device, probe_source, 1, &probe->program, &error) &&
                kernel_create(probe->device, probe->program, "probe", &probe->kernel, &error),
            error);
    }
    return 0;
}

static int free_probes(UNUSED void **state)
{
    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        kernel_free(&probes[i].kernel);
        program_free(&probes[i].program);
        shoal_device_close(probes[i].device);
    }
    return 0;
}

static Buffer upload(ShoalDevice *device, const void *data, size_t size)
{
    ShoalError error;
    Buffer buffer;
    assert_succeeds(buffer_create(device, size, &buffer, &error) &&
                        (!data || buffer_write(device, buffer, data, size, &error)),
                    error);
    return buffer;
}

/* From `in` and `order` to `out`, which is zero wherever the probe does not write. */
static void run_probe(const Probe *probe, uint32_t task, uint32_t count)
{
    ShoalError error;
    ShoalDevice *device = probe->device;
    Buffer buffers[] = {upload(device, &in, sizeof in), upload(device, order, sizeof order),
                        upload(device, NULL, sizeof out)};
    const KernelArgument arguments[] = {BUFFER_ARGUMENT(buffers[0]), BUFFER_ARGUMENT(buffers[1]),
                                        BUFFER_ARGUMENT(buffers[2]), VALUE_ARGUMENT(task),
                                        VALUE_ARGUMENT(count)};
    assert_succeeds(kernel_bind(probe->kernel, 0, arguments, COUNT_OF(arguments), &error) &&
                        kernel_launch(device, probe->kernel, 1, &error) &&
                        buffer_read(device, buffers[2], &out, sizeof out, &error),
                    error);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(&buffers[i]);
}

static void philox_gives_the_bits_of_random123(UNUSED void **state)
{
    Dice dice = {1};
    for (int i = 0; i < ITEMS; i++)
        for (int word = 0; word < 4; word++)
            in.bits[i][word] =
                i < 2 ? 0u - (uint32_t)i : (uint32_t)dice_roll(&dice, INT32_MAX) * 2654435761u;
    for (size_t width = 0; width < COUNT_OF(widths); width++) {
        run_probe(&probes[width], PHILOX, ITEMS);
        for (int i = 0; i < ITEMS; i++) {
            const uint32_t *c = in.bits[i];
            const philox4x32_ctr_t counter = {{c[0], c[1], c[2], c[3]}};
            const philox4x32_ctr_t expected =
                philox4x32(counter, ((philox4x32_key_t){{0xa4093822u, 0x299f31d0u}}));
            assert_memory_equal(out.bits[i], expected.v, sizeof expected.v);
        }
    }
}

/* Half of the logarithms span the normal floats, and half crowd around 1. */
static void fill_elementary_arguments(void)
{
    for (int i = 0; i < ITEMS; i++) {
        const double share = 2 * (i + 0.5) / ITEMS - 1;
        in.real[i][0] = (float)exp2(i % 2 ? 126 * share : pow(share, 3));
        in.real[i][1] = (float)(i % 2 ? 1000 * share : share);
        in.bits[i][3] = (uint32_t)i * 0x10001u;
    }
}

static void logarithm_sine_and_cosine_are_right_to_single_precision(UNUSED void **state)
{
    fill_elementary_arguments();
    for (size_t width = 0; width < COUNT_OF(widths); width++) {
        run_probe(&probes[width], ELEMENTARY, ITEMS);
        for (int i = 0; i < ITEMS; i++) {
            assert_relative(out.real[i][0], log((double)in.real[i][0]), 5e-7);
            assert_near(out.real[i][1], sin(2 * M_PI * in.real[i][1]), 1e-6);
            assert_near(out.real[i][2], cos(2 * M_PI * in.real[i][1]), 1e-6);
        }
    }
}

static void uniform_numbers_are_never_zero_or_one(UNUSED void **state)
{
    fill_elementary_arguments();
    for (size_t width = 0; width < COUNT_OF(widths); width++) {
        run_probe(&probes[width], ELEMENTARY, ITEMS);
        assert_true(out.real[0][3] > 0 && out.real[ITEMS - 1][3] < 1);
        for (int i = 0; i < ITEMS; i++)
            assert_near(out.real[i][3], in.bits[i][3] * 0x1p-32, 0x1p-23);
    }
}

/* The mean of a^power_a b^power_b, over words `lag` apart in the output, from word `part` of each
 * item. */
static double moment(int part, int power_a, int lag, int power_b)
{
    double sum = 0;
    for (int i = part; i < WORDS; i += 4) {
        const int j = (i + lag) % WORDS;
        sum += pow(out.real[i / 4][i % 4], power_a) * pow(out.real[j / 4][j % 4], power_b);
    }
    return sum / ITEMS;
}

/* Each tolerance is four standard errors, from the variance of that product of normal numbers. */
static void gaussians_have_normal_moments_and_are_independent(UNUSED void **state)
{
    const double margin = 4 / sqrt(ITEMS);
    for (uint32_t i = 0; i < WORDS; i++)
        in.bits[i / 4][i % 4] = i % 4 ? 0 : i / 4;
    for (size_t width = 0; width < COUNT_OF(widths); width++) {
        run_probe(&probes[width], GAUSSIANS, ITEMS);
        for (int part = 0; part < 4; part++) {
            assert_near(moment(part, 1, 0, 0), 0, margin);
            assert_near(moment(part, 2, 0, 0), 1, margin * sqrt(2));
            assert_near(moment(part, 3, 0, 0), 0, margin * sqrt(15));
            assert_near(moment(part, 4, 0, 0), 3, margin * sqrt(96));
            for (int lag = 1; lag <= 4; lag++) {
                assert_near(moment(part, 1, lag, 1), 0, margin);
                assert_near(moment(part, 2, lag, 2), 1, margin * sqrt(8));
            }
        }
    }
}

/* A prime, so that the last block is part full at every width. */
enum {
    SHUFFLED = 101
};

static void fill_shuffle(void)
{
    for (uint32_t i = 0; i < WORDS; i++)
        in.real[i / 4][i % 4] = (float)(i + 1);
    for (uint32_t i = 0; i < SHUFFLED; i++)
        order[i] = (37 * i + 5) % SHUFFLED;
}

static void gathers_put_each_item_in_its_lane(UNUSED void **state)
{
    fill_shuffle();
    for (size_t width = 0; width < COUNT_OF(widths); width++) {
        run_probe(&probes[width], SHUFFLE, SHUFFLED);
        for (int i = 0; i < SHUFFLED; i++) {
            const float *source = in.real[order[i]];
            const float expected[4] = {source[2], source[0], (float)order[i],
                                       (float)(order[i] + 1)};
            assert_memory_equal(out.real[i], expected, sizeof expected);
        }
        assert_int_equal(out.bits[SHUFFLED][0], 0);
    }
}

static void scatters_write_one_member_of_each_record(UNUSED void **state)
{
    const float untouched[4] = {0};
    fill_shuffle();
    for (size_t width = 0; width < COUNT_OF(widths); width++) {
        run_probe(&probes[width], SHUFFLE_MEMBERS, SHUFFLED);
        for (size_t i = 0; i < SHUFFLED; i++) {
            assert_memory_equal(out.real[2 * i], untouched, sizeof untouched);
            assert_memory_equal(out.real[2 * order[i] + 1], in.real[2 * i + 1], sizeof untouched);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_the_bits_of_random123),
        cmocka_unit_test(logarithm_sine_and_cosine_are_right_to_single_precision),
        cmocka_unit_test(uniform_numbers_are_never_zero_or_one),
        cmocka_unit_test(gaussians_have_normal_moments_and_are_independent),
        cmocka_unit_test(gathers_put_each_item_in_its_lane),
        cmocka_unit_test(scatters_write_one_member_of_each_record),
    };
    return cmocka_run_group_tests(tests, build_probes, free_probes);
}
