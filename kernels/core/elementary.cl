/* Logarithm, sine and cosine in plain arithmetic: the built-in ones are ten times slower on CPU
 * runtimes. */
#include "core/lanes.cl"

typedef struct SinCos {
    Real sin, cos;
} SinCos;

/* Within 4e-4, as a CPU's one instruction gives it. CPU runtimes compile native_rsqrt to a square
 * root and a division, which are many times slower. */
INLINE Real rough_inverse_root(Real x)
{
    /* AVX-512's gives other bits than AVX's, so a device takes the same one at both widths. */
#if WIDTH == 16 && defined(__AVX512VL__)
    return __builtin_ia32_rsqrt14ps512_mask(x, x, 0xffff);
#elif WIDTH == 8 && defined(__AVX512VL__)
    return __builtin_ia32_rsqrt14ps256_mask(x, x, 0xff);
#elif WIDTH == 8 && defined(__AVX__)
    return __builtin_ia32_rsqrtps256(x);
#elif WIDTH == 16 && defined(__AVX__)
    return (Real)(__builtin_ia32_rsqrtps256(x.lo), __builtin_ia32_rsqrtps256(x.hi));
#else
    return rsqrt(x);
#endif
}

/* For positive normal numbers. */
INLINE Real logarithm(Real x)
{
    const int root_half_bits = 0x3f3504f3;
    const Int exponent = (as_bits(x) - root_half_bits) >> 23;
    const Real mantissa = as_real(as_bits(x) - (exponent << 23));
    /* log m = 2 artanh s, and |s| < 0.172 for m between the roots of a half and of two. */
    const Real s = (mantissa - 1.0f) / (mantissa + 1.0f);
    const Real t = s * s;
    const Real series =
        2.0f + t * (2.0f / 3.0f + t * (2.0f / 5.0f + t * (2.0f / 7.0f + t * (2.0f / 9.0f))));
    return to_real(exponent) * M_LN2_F + s * series;
}

/* For |x| below 2^22: adding 1.5 * 2^23 leaves no bits for a fraction. */
INLINE Real nearest_whole(Real x)
{
    return (x + 12582912.0f) - 12582912.0f;
}

/* Of an angle in whole turns. Taylor series of the half angle, then the doubling formulas. */
INLINE SinCos sincos_turns(Real turns)
{
    const Real x = (turns - nearest_whole(turns)) * M_PI_F;
    const Real t = x * x;
    const Real sine_tail = -1.0f / 5040.0f + t * (1.0f / 362880.0f + t * (-1.0f / 39916800.0f));
    const Real cosine_tail = 1.0f / 40320.0f + t * (-1.0f / 3628800.0f + t * (1.0f / 479001600.0f));
    const Real sine = x + x * t * (-1.0f / 6.0f + t * (1.0f / 120.0f + t * sine_tail));
    const Real cosine =
        1.0f + t * (-0.5f + t * (1.0f / 24.0f + t * (-1.0f / 720.0f + t * cosine_tail)));
    return (SinCos){2.0f * sine * cosine, cosine * cosine - sine * sine};
}

/* The angle of (x, y) in whole turns, from -1/2 to 1/2. It is folded to within a sixteenth of a
 * turn of an axis or a diagonal, where the Taylor series is short. */
INLINE Real turns_of(Real x, Real y)
{
    const Real small = lesser(magnitude(x), magnitude(y));
    const Real large = greater(greater(magnitude(x), magnitude(y)), FLT_MIN);
    const Mask is_diagonal = small > 0.41421356f * large;
    const Real s =
        choose(is_diagonal, small - large, small) / choose(is_diagonal, small + large, large);
    const Real t = s * s;
    const Real tail = 1.0f / 9.0f + t * (-1.0f / 11.0f + t * (1.0f / 13.0f - t * (1.0f / 15.0f)));
    const Real series = s + s * t * (-1.0f / 3.0f + t * (0.2f + t * (-1.0f / 7.0f + t * tail)));
    Real turns = series * (0.5f * M_1_PI_F) + choose(is_diagonal, 0.125f, 0.0f);
    turns = choose(magnitude(y) > magnitude(x), 0.25f - turns, turns);
    return sign_of(y) * choose(x < 0.0f, 0.5f - turns, turns);
}
