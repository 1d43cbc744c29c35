/* A camera that orbits a point, with z up. */
#ifndef SHOAL_RENDER_CAMERA_H
#define SHOAL_RENDER_CAMERA_H

#include <cglm/struct.h>

#include "tools/viewer/playback/backdrop.h"

#define DEGREE (M_PI / 180)

typedef struct Camera {
    Vector target;
    double yaw;   /* Radians anticlockwise from the south, which is -y. */
    double pitch; /* Radians above the horizon. */
    double distance;
} Camera;

typedef struct PixelSize {
    int width, height;
} PixelSize;

/* In pixels from the picture's top left corner. */
typedef struct Spot {
    double x, y;
} Spot;

typedef struct CameraAxes {
    Vector right, up, back;
} CameraAxes;

CameraAxes camera_axes(const Camera *camera);
Vector camera_eye(const Camera *camera);
/* Pixels that a unit length covers at a depth of 1. */
double camera_focal_length(PixelSize size);
mat4s camera_to_clip(const Camera *camera, PixelSize size, Bounds bounds);

/* False if the point is behind the camera. */
bool camera_project(const Camera *camera, PixelSize size, Vector point, Spot *spot);
/* The point under a spot that is as deep in the picture as `beside`. */
Vector camera_unproject(const Camera *camera, PixelSize size, Spot spot, Vector beside);

/* Keeps its direction, and comes as near as shows the whole backdrop. */
void camera_frame(Camera *camera, PixelSize size, const Backdrop *backdrop);
void camera_orbit(Camera *camera, double yaw, double pitch);
/* So that what is at the target's depth moves by this many pixels. */
void camera_pan(Camera *camera, PixelSize size, Spot shift);
/* Toward the point under `spot`, for a factor below 1. */
void camera_zoom(Camera *camera, PixelSize size, Spot spot, double factor,
                 const Backdrop *backdrop);

static inline vec3s vec3_of(Vector v)
{
    return (vec3s){{(float)v.at[0], (float)v.at[1], (float)v.at[2]}};
}

#endif
