#include "support/robot_text.h"

#include <stdio.h>

#include "support/scratch.h"
#include "support/shared_device.h"

ShoalScene *try_robot(const char *path, const char *inside, ShoalError *error)
{
    char text[4096];
    snprintf(text, sizeof text, "<robot name='r'>\n%s</robot>", inside);
    scratch_write(path, text);
    return shoal_scene_load(path, error);
}

ShoalScene *load_robot(const char *path, const char *inside)
{
    ShoalError error;
    ShoalScene *scene = try_robot(path, inside, &error);
    assert_succeeds(scene != NULL, error);
    return scene;
}
