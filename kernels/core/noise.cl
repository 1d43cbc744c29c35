/* Counter-based noise: the same counter and seed give the same bits wherever they are computed. */
#include "core/elementary.cl"
#include "core/vector.cl"

typedef struct Draw {
    Uint word[4];
} Draw;

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), across lanes, which Random123's own is
 * not. The tests hold the two to the same bits. */
INLINE Draw philox(Uint c0, Uint c1, Uint c2, Uint c3, uint key0, uint key1)
{
    UNROLL
    for (uint round = 0; round < 10; round++) {
        const Ulong first = WIDE(convert_ulong)(c0) * 0xD2511F53ul;
        const Ulong second = WIDE(convert_ulong)(c2) * 0xCD9E8D57ul;
        c0 = WIDE(convert_uint)(second >> 32) ^ c1 ^ (key0 + round * 0x9E3779B9u);
        c2 = WIDE(convert_uint)(first >> 32) ^ c3 ^ (key1 + round * 0xBB67AE85u);
        c1 = WIDE(convert_uint)(second);
        c3 = WIDE(convert_uint)(first);
    }
    return (Draw){{c0, c1, c2, c3}};
}

/* Strictly between 0 and 1. */
INLINE Real uniform(Uint bits)
{
    return to_real(as_bits(bits >> 9)) * 0x1p-23f + 0x1p-24f;
}

/* Four independent standard normal numbers, by the Box-Muller transform. */
INLINE Vec4 gaussians(Draw draw)
{
    const Real first_radius = sqrt(-2.0f * logarithm(uniform(draw.word[0])));
    const Real second_radius = sqrt(-2.0f * logarithm(uniform(draw.word[1])));
    const SinCos first = sincos_turns(uniform(draw.word[2]));
    const SinCos second = sincos_turns(uniform(draw.word[3]));
    return vec4(vec3(first_radius * first.cos, first_radius * first.sin, second_radius * second.cos),
                second_radius * second.sin);
}
