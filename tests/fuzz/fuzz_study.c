// Seeds: examples/studies/approach.json examples/studies/weighting.json
// Seeds: tests/fixtures/sweep-v1/study.json tests/fixtures/scene-sweep-v1/study.json
#include <string.h>

#include "fuzz/support.h"
#include "tools/sweep/study.h"

/* A study names other files, and those of this machine are none of its business. */
static bool may_leave_folder(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i + 1 < size; i++)
        if (!memcmp(data + i, "\"/", 2) || !memcmp(data + i, "..", 2) || data[i] == '\\' ||
            !data[i])
            return true;
    return false;
}

static void parse_as(const char *path, const uint8_t *data, size_t size)
{
    ShoalError error = {0};
    Programme programme = {0};
    const bool ok =
        programme_parse(&programme, (const char *)data, size, path, &(Overrides){0}, &error);
    if (fuzz_check(ok, &error))
        fuzz_require(programme.point_count > 0 && programme.run_count >= programme.point_count,
                     "every point has a run");
    programme_free(&programme);
}

/* The second folder has a scene, over which the study's keys are laid. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (may_leave_folder(data, size))
        return 0;
    parse_as(SOURCE_DIR "/examples/studies/fuzz.json", data, size);
    parse_as(SOURCE_DIR "/tests/fixtures/scene-sweep-v1/fuzz.json", data, size);
    return 0;
}
