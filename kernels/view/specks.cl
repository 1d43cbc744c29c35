/* Puts each particle where it is to be drawn, and gives those of a surface their normals. */
#include "shared/particle.h"
#include "shared/view.h"

/* Of the way to the middle of the fans round it. It rounds off the steps of a soft body's lattice.
 */
#define ROUNDING 0.7f

/* The triangles round particle i are it and each of the edges from starts[i] to starts[i + 1]. */
typedef struct Fans {
    __global const Sample *samples;
    __global const uint *starts;
    __global const uint2 *edges;
    float lag;
} Fans;

INLINE float3 shown_place(const Fans *fans, uint index)
{
    return fans->samples[index].position.xyz - fans->lag * fans->samples[index].velocity.xyz;
}

INLINE float3 fan_area(const Fans *fans, uint index)
{
    const float3 hub = shown_place(fans, index);
    float3 area = 0.0f;
    for (uint k = fans->starts[index]; k < fans->starts[index + 1]; k++)
        area += cross_of(shown_place(fans, fans->edges[k].x) - hub,
                         shown_place(fans, fans->edges[k].y) - hub);
    return area;
}

INLINE float3 fan_middle(const Fans *fans, uint index)
{
    float3 sum = shown_place(fans, index);
    for (uint k = fans->starts[index]; k < fans->starts[index + 1]; k++)
        sum += shown_place(fans, fans->edges[k].x);
    return sum / (float)(fans->starts[index + 1] - fans->starts[index] + 1);
}

/* Cloth thins to nothing at its rim, where a fan is open, so that its two faces meet. */
INLINE Speck on_surface(const Fans *fans, uint index, bool is_soft, Speck speck)
{
    const uint first = fans->starts[index], end = fans->starts[index + 1];
    float3 area = fan_area(fans, index), middle = 0.0f;
    uint unpaired = 0;
    for (uint k = first; k < end; k++) {
        unpaired ^= fans->edges[k].x ^ fans->edges[k].y;
        if (is_soft) {
            area += fan_area(fans, fans->edges[k].x);
            middle += fan_middle(fans, fans->edges[k].x) - shown_place(fans, index);
        }
    }
    speck.position.xyz += ROUNDING / (float)(end - first) * middle;
    speck.position.w = unpaired ? 0.0f : speck.position.w;
    speck.normal.xyz = area / sqrt(squared_length(area) + 1e-36f);
    return speck;
}

/* As with bodies, one that an emitter has yet to let go counts toward the bounds. */
INLINE void count_speck(Speck speck, bool is_present, Census *census)
{
    const float3 low = speck.position.xyz - speck.position.w;
    const float3 high = speck.position.xyz + speck.position.w;
    census->low.xyz = low < census->low.xyz ? low : census->low.xyz;
    census->high.xyz = high > census->high.xyz ? high : census->high.xyz;
    census->squared_speeds += is_present ? speck.normal.w * speck.normal.w : 0.0f;
    census->bodies += is_present;
}

VIEW_KERNEL view_specks(SpeckQuery query, __global const Sample *samples,
                        __global const uint *first_steps, __global const float4 *traits,
                        __global const uint *starts, __global const uint2 *edges,
                        __global const uint *is_soft, __global Speck *specks,
                        __global Census *censuses)
{
    const Fans fans = {samples, starts, edges, query.lag};
    Census census = {(float4)(FAR), (float4)(-FAR), 0.0f, 0.0f, 0, 0};
    FOR_EACH_ITEM (item, 0, query.count) {
        const bool is_present = first_steps[item] <= query.step;
        Speck speck = {
            (float4)(shown_place(&fans, item) + query.origin.xyz, traits[item].y),
            (float4)(0.0f, 0.0f, 0.0f, sqrt(squared_length(samples[item].velocity.xyz)))};
        if (first_steps[item] != NEVER_PRESENT)
            count_speck(speck, is_present, &census);
        if (!is_present)
            speck.position.w = -1.0f;
        else if (item < query.knot_count && starts[item] < starts[item + 1])
            speck = on_surface(&fans, item, is_soft[(uint)samples[item].position.w], speck);
        specks[item] = speck;
    }
    censuses[get_global_id(0)] = census;
}
