#include "tools/viewer/render/camera.h"

#define FIELD_OF_VIEW (28 * DEGREE)
#define STEEPEST_PITCH (0.5 * M_PI)
/* Of the picture's width or height. */
#define FRAMED_SHARE 0.86
/* As multiples of the distance to the target. */
#define NEAREST 0.02
#define FURTHEST 20.0

enum {
    OUTLINE_POINTS = 32
};

CameraAxes camera_axes(const Camera *camera)
{
    const double level = cos(camera->pitch);
    const Vector right = {{cos(camera->yaw), sin(camera->yaw), 0}};
    const Vector back = {{level * right.at[1], -level * right.at[0], sin(camera->pitch)}};
    return (CameraAxes){right, vector_cross(back, right), back};
}

Vector camera_eye(const Camera *camera)
{
    return vector_add_scaled(camera->target, camera_axes(camera).back, camera->distance);
}

double camera_focal_length(PixelSize size)
{
    return 0.5 * size.height / tan(0.5 * FIELD_OF_VIEW);
}

mat4s camera_to_clip(const Camera *camera, PixelSize size, Bounds bounds)
{
    const CameraAxes axes = camera_axes(camera);
    const Vector eye = camera_eye(camera);
    const double beyond_bounds =
        vector_length(vector_sub(eye, bounds_centre(bounds))) + 4 * bounds_radius(bounds);
    const mat4s lens =
        glms_perspective((float)FIELD_OF_VIEW, (float)size.width / (float)size.height,
                         (float)(NEAREST * camera->distance),
                         (float)fmax(FURTHEST * camera->distance, beyond_bounds));
    return glms_mat4_mul(
        lens, glms_look(vec3_of(eye), vec3_of(vector_scale(axes.back, -1)), vec3_of(axes.up)));
}

bool camera_project(const Camera *camera, PixelSize size, Vector point, Spot *spot)
{
    const CameraAxes axes = camera_axes(camera);
    const Vector from_eye = vector_sub(point, camera_eye(camera));
    const double scale = camera_focal_length(size) / -vector_dot(from_eye, axes.back);
    *spot = (Spot){0.5 * size.width + scale * vector_dot(from_eye, axes.right),
                   0.5 * size.height - scale * vector_dot(from_eye, axes.up)};
    return scale > 0 && isfinite(scale);
}

Vector camera_unproject(const Camera *camera, PixelSize size, Spot spot, Vector beside)
{
    const CameraAxes axes = camera_axes(camera);
    const Vector eye = camera_eye(camera);
    const double depth = vector_dot(vector_sub(eye, beside), axes.back);
    const double pixel = depth / camera_focal_length(size);
    const Vector across = vector_add(vector_scale(axes.right, spot.x - 0.5 * size.width),
                                     vector_scale(axes.up, 0.5 * size.height - spot.y));
    return vector_add_scaled(vector_add_scaled(eye, axes.back, -depth), across, pixel);
}

/* Around the top and the bottom of the bounds, whose corners are as round as the tanks. */
static Vector outline_point(const Backdrop *backdrop, int index)
{
    const double angle = 4 * M_PI * (index + 0.5) / OUTLINE_POINTS, radius = backdrop->tank_radius;
    Vector point = {{cos(angle), sin(angle)}};
    for (int axis = 0; axis < 2; axis++)
        point.at[axis] =
            radius * point.at[axis] + (point.at[axis] > 0 ? backdrop->bounds.high.at[axis] - radius
                                                          : backdrop->bounds.low.at[axis] + radius);
    point.at[2] = (index < OUTLINE_POINTS / 2 ? backdrop->bounds.low : backdrop->bounds.high).at[2];
    return point;
}

/* On each axis of the picture, the two sides of the frustum are slid in until they touch. */
void camera_frame(Camera *camera, PixelSize size, const Backdrop *backdrop)
{
    const CameraAxes axes = camera_axes(camera);
    const Vector centre = bounds_centre(backdrop->bounds), across[2] = {axes.right, axes.up};
    const int pixels[2] = {size.width, size.height};
    camera->target = centre;
    camera->distance = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double slope = 0.5 * FRAMED_SHARE * pixels[axis] / camera_focal_length(size);
        double high = -INFINITY, low = INFINITY;
        for (int i = 0; i < OUTLINE_POINTS; i++) {
            const Vector point = vector_sub(outline_point(backdrop, i), centre);
            const double widening = slope * vector_dot(point, axes.back);
            high = fmax(high, vector_dot(point, across[axis]) + widening);
            low = fmin(low, vector_dot(point, across[axis]) - widening);
        }
        camera->target = vector_add_scaled(camera->target, across[axis], 0.5 * (high + low));
        camera->distance = fmax(camera->distance, 0.5 * (high - low) / slope);
    }
}

void camera_orbit(Camera *camera, double yaw, double pitch)
{
    camera->yaw = remainder(camera->yaw + yaw, 2 * M_PI);
    camera->pitch = fmin(fmax(camera->pitch + pitch, -STEEPEST_PITCH), STEEPEST_PITCH);
}

void camera_pan(Camera *camera, PixelSize size, Spot shift)
{
    const Spot from = {0.5 * size.width - shift.x, 0.5 * size.height - shift.y};
    camera->target = camera_unproject(camera, size, from, camera->target);
}

void camera_zoom(Camera *camera, PixelSize size, Spot spot, double factor, const Backdrop *backdrop)
{
    const double distance = fmin(fmax(camera->distance * factor, 0.1 * backdrop->body_size),
                                 1000 * bounds_radius(backdrop->bounds));
    const Vector fixed = camera_unproject(camera, size, spot, camera->target);
    camera->target =
        vector_add_scaled(fixed, vector_sub(camera->target, fixed), distance / camera->distance);
    camera->distance = distance;
}
