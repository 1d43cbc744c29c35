/* What every shader knows about a pass. It is the block in shaders/common.glsl. */
#ifndef SHOAL_RENDER_UNIFORMS_H
#define SHOAL_RENDER_UNIFORMS_H

#include "tools/viewer/render/camera.h"
#include "tools/viewer/render/look.h"

typedef struct Uniforms {
    mat4s to_clip;
    mat4s to_shadow;
    Float4 eye;
    vec3s toward_light;
    float light;
    vec3s background;
    float ambient;
    float screen[2];
    float focal_length;
    float line_scale;
    float shadow_texel;
    float ground_shade;
    float ramp_top;
    float body_size;
    uint32_t colour_by;
    uint32_t selected;
    float point_size;
    float seconds;
    Float4 ramp[RAMP_STOPS];
    Float4 guise_colours[GUISE_COUNT];
    Float4 neutral;
    Float4 highlight;
} Uniforms;

#endif
