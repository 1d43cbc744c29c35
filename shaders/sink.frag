// The three states differ in shape as well as colour: a disc, a dot and a ring.
#include "piece.glsl"

out vec4 colour;

void main()
{
    uint guise = identity.x >> GUISE_SHIFT;
    float radius = length(local.xy) / (2.0 * min(limit.x, limit.y)), pixel = fwidth(radius) + 1e-6;
    float middle = guise == GUISE_REVERSED_SINK ? 0.24 : 0.0;
    float half_width = guise == GUISE_OPEN_SINK ? 0.27 : guise == GUISE_CLOSED_SINK ? 0.13 : 0.08;
    float beyond = (abs(radius - middle) - half_width) / pixel;
    vec3 paint = mix(vec3(1.0), guise_colours[guise].rgb, coverage(beyond, 0.0));
    colour = vec4(paint, coverage(beyond, 0.04 / pixel));
}
