// Comes before every shader. The block is `Uniforms` in host/tools/viewer/render/uniforms.h.
layout(std140) uniform Uniforms {
    mat4 to_clip;
    mat4 to_shadow;
    vec4 eye; // With w = 0, the direction toward an eye that is infinitely far.
    vec3 toward_light;
    float light;
    vec3 background;
    float ambient;
    vec2 screen;
    float focal_length; // Pixels that a unit length covers, where clip space's w is 1.
    float line_scale;
    float shadow_texel;
    float ground_shade;
    float ramp_top;
    float body_size;
    uint colour_by;
    uint selected;
    float point_size; // In pixels. A smaller piece is drawn as a point.
    float seconds;
    vec4 ramp[RAMP_STOPS];
    vec4 guise_colours[GUISE_COUNT];
    vec4 neutral;
    vec4 highlight;
};

const float FAR = 1e20;
const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

vec3 on_ramp(float value)
{
    float at = clamp(value / ramp_top, 0.0, 0.9999) * float(RAMP_STOPS - 1);
    return mix(ramp[int(at)].rgb, ramp[int(at) + 1].rgb, fract(at));
}

// The share of a pixel that a line covers. Both lengths are in pixels.
float coverage(float from_middle, float half_width)
{
    return clamp(half_width + 0.5 - from_middle, 0.0, 1.0);
}
