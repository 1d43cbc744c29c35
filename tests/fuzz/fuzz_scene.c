/* JSON scenes, as far as the particles that they seed. */
// Seeds: tests/fixtures/scene-*.json tests/gpu/*.json examples/bounce.json examples/colliders.json
// Seeds: examples/docking.json examples/smores-tree.json examples/twist.json
// Seeds: tests/fixtures/particles-v1/scene.json examples/soft-carry.json
// Seeds: examples/under-a-cloth.json
#include "features/particles/pace.h"
#include "fuzz/support.h"
#include "model/identity.h"

static void seed(const ShoalScene *scene)
{
    ShoalError error = {0};
    Seeding seeding;
    Pace pace = {0};
    if (fuzz_check(seeding_create(&seeding, scene, scene->seed, &error) &&
                       pace_choose(&seeding, &pace, &error),
                   &error))
        fuzz_require(pace.substeps >= 1, "particles take a substep");
    seeding_free(&seeding);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ShoalError error = {0};
    ShoalScene *scene = shoal_scene_load(fuzz_file("scene.json", data, size), &error);
    fuzz_check(scene != NULL, &error);
    if (!scene)
        return 0;
    fuzz_require(shoal_scene_info(scene).timestep > 0, "a scene has a timestep");
    Text identity = {0};
    identity_of_scene(&identity, scene);
    text_free(&identity);
    if (scene->particles.group_count > 0)
        seed(scene);
    shoal_scene_free(scene);
    return 0;
}
