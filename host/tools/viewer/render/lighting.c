#include "tools/viewer/render/lighting.h"

/* In radians; the bearing is from the camera's. */
#define SUN_BEARING (-0.75)
#define SUN_HEIGHT 0.95
#define SUN_RADIUS 0.06
/* Of the horizon. Light from behind would fall on little that can be seen. */
#define SKY_SPAN 0.6
#define GOLDEN_ANGLE 2.399963229728653

static Vector direction_to(double yaw, double pitch)
{
    return camera_axes(&(Camera){.yaw = yaw, .pitch = pitch}).back;
}

Lighting lighting_live(const Camera *camera)
{
    return (Lighting){.toward_light = direction_to(camera->yaw + SUN_BEARING, SUN_HEIGHT),
                      .light = 0.46,
                      .ambient = 0.72,
                      .ground_shade = 0.16,
                      .point_size = 2.5f};
}

/* Every third pass is the sun's. The points lie on spirals, which cover a disc or a dome evenly. */
Lighting lighting_of_still(const Camera *camera, int pass, int passes)
{
    const bool is_sun = pass % 3 == 0;
    const int index = is_sun ? pass / 3 : pass - pass / 3 - 1;
    const double share = (index + 0.5) * (is_sun ? 3.0 : 1.5) / passes, turn = index * GOLDEN_ANGLE;
    const double off_centre = SUN_RADIUS * sqrt(share);
    return (Lighting){
        .toward_light = is_sun ? direction_to(camera->yaw + SUN_BEARING + off_centre * cos(turn),
                                              SUN_HEIGHT + off_centre * sin(turn))
                               : direction_to(camera->yaw + SKY_SPAN * remainder(turn, 2 * M_PI),
                                              asin(0.1 + 0.9 * share)),
        .light = is_sun ? 0.85 : 0.95,
        .ambient = 0.56,
        .ground_shade = is_sun ? 0.33 : 0.4 * share * share,
        .point_size = 1,
        .jitter = {remainder(0.7548777 * pass, 1), remainder(0.5698403 * pass, 1)},
    };
}
