/* Loading a checkpoint into scenes of bodies, robots and particles, and into tanks. */
// Seeds: tests/fixtures/*-v[12]/*.ckpt
#include <stdlib.h>
#include <string.h>

#include "base/count_of.h"
#include "base/error.h"
#include "base/hash.h"
#include "fuzz/support.h"
#include "shoal/shoal.h"

#define FIXTURES SOURCE_DIR "/tests/fixtures/"

/* The runs that the fixtures were saved from. */
static struct {
    const char *scene, *checkpoint;
    ShoalSim *sim;
} runs[] = {{FIXTURES "recordings-v1/scene.json", FIXTURES "recordings-v1/scene.ckpt", NULL},
            {FIXTURES "robots-v1/scene.json", FIXTURES "robots-v1/step-10.ckpt", NULL},
            {FIXTURES "particles-v1/scene.json", FIXTURES "particles-v1/step-10.ckpt", NULL}};
static ShoalDevice *device;
static ShoalAssembly *assembly;

static void start(void)
{
    ShoalError error = {0};
    ShoalShape *shape = shoal_shape_load(FIXTURES "recordings-v1/target.txt", &error);
    ShoalTank *tank = shoal_tank_create("recommended", &error);
    ShoalAssemblyOptions options = shoal_assembly_default_options();
    options.runs = 2;
    fuzz_require(
        shape && tank && (device = shoal_device_open("cpu", &error)) &&
            (assembly = shoal_assembly_create(shape, tank, &options, device, &error)) &&
            shoal_assembly_load_checkpoint(assembly, FIXTURES "recordings-v1/tanks.ckpt", &error),
        error.message);
    shoal_tank_free(tank);
    shoal_shape_free(shape);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        ShoalScene *scene = shoal_scene_load(runs[i].scene, &error);
        fuzz_require(scene && (runs[i].sim = shoal_sim_create(scene, device, &error)) &&
                         shoal_sim_load_checkpoint(runs[i].sim, runs[i].checkpoint, &error),
                     error.message);
        shoal_scene_free(scene);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!device)
        start();
    /* With a wrong checksum, nothing but the checksum would be tried. */
    uint8_t *bytes = allocate(size, 1, NULL);
    memcpy(bytes, data, size);
    if (size >= sizeof(uint64_t) && data[size - 1] != 0) {
        const uint64_t checksum = hash_bytes(HASH_START, data, size - sizeof checksum);
        memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
    }
    const char *path = fuzz_file("run.ckpt", bytes, size);
    free(bytes);
    ShoalError error = {0};
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        if (fuzz_check(shoal_sim_load_checkpoint(runs[i].sim, path, &error), &error))
            return 0;
    fuzz_check(shoal_assembly_load_checkpoint(assembly, path, &error), &error);
    return 0;
}
