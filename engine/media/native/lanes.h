/* Arithmetic on eight floats at once, in three forms that give the same bits: for AVX, for SSE, and in plain
   C for other processors. Define PLAIN_LANES to try the last on any. A `lanes` in memory must be aligned. */

#ifndef LANES_H
#define LANES_H

#include "kernels.h"

enum { LANES = 8 };

#if defined(__AVX__) && !defined(PLAIN_LANES)

#include <immintrin.h>
typedef __m256 lanes;
INLINE lanes all(float value) { return _mm256_set1_ps(value); }
INLINE lanes loaded(const float *floats) { return _mm256_loadu_ps(floats); }
INLINE void store(float *floats, lanes a) { _mm256_storeu_ps(floats, a); }
INLINE lanes plus(lanes a, lanes b) { return _mm256_add_ps(a, b); }
INLINE lanes minus(lanes a, lanes b) { return _mm256_sub_ps(a, b); }
INLINE lanes times(lanes a, lanes b) { return _mm256_mul_ps(a, b); }

/* Gives `out[j]` the float at `at + j` of each of eight sources. */
INLINE void transpose(const float *const *sources, whole at, lanes *out) {
    for (int half = 0; half < LANES; half += 4) {
        lanes rows[4];
        for (int j = 0; j < 4; j++)
            rows[j] = _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(sources[j] + at + half)),
                                           _mm_loadu_ps(sources[j + 4] + at + half), 1);
        const lanes a = _mm256_unpacklo_ps(rows[0], rows[1]), b = _mm256_unpacklo_ps(rows[2], rows[3]);
        const lanes c = _mm256_unpackhi_ps(rows[0], rows[1]), d = _mm256_unpackhi_ps(rows[2], rows[3]);
        out[half] = _mm256_shuffle_ps(a, b, 0x44), out[half + 1] = _mm256_shuffle_ps(a, b, 0xEE);
        out[half + 2] = _mm256_shuffle_ps(c, d, 0x44), out[half + 3] = _mm256_shuffle_ps(c, d, 0xEE);
    }
}

#elif (defined(__SSE2__) || defined(_M_X64)) && !defined(PLAIN_LANES)

#include <xmmintrin.h>
typedef struct {
    __m128 low, high;
} lanes;
INLINE lanes all(float value) { return (lanes){_mm_set1_ps(value), _mm_set1_ps(value)}; }
INLINE lanes loaded(const float *floats) { return (lanes){_mm_loadu_ps(floats), _mm_loadu_ps(floats + 4)}; }
INLINE void store(float *floats, lanes a) { _mm_storeu_ps(floats, a.low), _mm_storeu_ps(floats + 4, a.high); }
INLINE lanes plus(lanes a, lanes b) { return (lanes){_mm_add_ps(a.low, b.low), _mm_add_ps(a.high, b.high)}; }
INLINE lanes minus(lanes a, lanes b) { return (lanes){_mm_sub_ps(a.low, b.low), _mm_sub_ps(a.high, b.high)}; }
INLINE lanes times(lanes a, lanes b) { return (lanes){_mm_mul_ps(a.low, b.low), _mm_mul_ps(a.high, b.high)}; }
INLINE void transpose(const float *const *sources, whole at, lanes *out) {
    for (int half = 0; half < LANES; half += 4) {
        for (int j = 0; j < 4; j++)
            out[half + j] =
                (lanes){_mm_loadu_ps(sources[j] + at + half), _mm_loadu_ps(sources[j + 4] + at + half)};
        _MM_TRANSPOSE4_PS(out[half].low, out[half + 1].low, out[half + 2].low, out[half + 3].low);
        _MM_TRANSPOSE4_PS(out[half].high, out[half + 1].high, out[half + 2].high, out[half + 3].high);
    }
}

#else

typedef struct {
    float each[LANES];
} lanes;
INLINE lanes all(float value) { return (lanes){{value, value, value, value, value, value, value, value}}; }
INLINE lanes loaded(const float *floats) {
    lanes a;
    memcpy(&a, floats, sizeof a);
    return a;
}
INLINE void store(float *floats, lanes a) { memcpy(floats, &a, sizeof a); }
INLINE lanes plus(lanes a, lanes b) {
    for (int at = 0; at < LANES; at++) a.each[at] += b.each[at];
    return a;
}
INLINE lanes minus(lanes a, lanes b) {
    for (int at = 0; at < LANES; at++) a.each[at] -= b.each[at];
    return a;
}
INLINE lanes times(lanes a, lanes b) {
    for (int at = 0; at < LANES; at++) a.each[at] *= b.each[at];
    return a;
}
INLINE void transpose(const float *const *sources, whole at, lanes *out) {
    for (int j = 0; j < LANES; j++)
        for (int source = 0; source < LANES; source++) out[j].each[source] = sources[source][at + j];
}

#endif

INLINE lanes scaled(lanes values, float factor) { return times(values, all(factor)); }

#endif
