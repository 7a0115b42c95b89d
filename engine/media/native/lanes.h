/* Arithmetic on eight floats at once. Its three forms give the same bits. Define SSE_LANES or PLAIN_LANES to
   try one that the compiler would not choose. */

#include "kernels.h"

enum { LANES = 8 };

#if (defined(__GNUC__) || defined(__clang__)) && !defined(SSE_LANES) && !defined(PLAIN_LANES)

/* These are macros, since a function that takes a vector is called in another way where there is AVX. */
typedef float lanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
#define lanes_of(...) ((lanes){__VA_ARGS__})
#define plus(a, b) ((a) + (b))
#define minus(a, b) ((a) - (b))
#define times(a, b) ((a) * (b))

#elif (defined(_M_X64) || defined(SSE_LANES)) && !defined(PLAIN_LANES)

/* These must lie on a multiple of 16 bytes. */
#include <xmmintrin.h>
typedef struct {
    __m128 low, high;
} lanes;
INLINE lanes lanes_of(float a, float b, float c, float d, float e, float f, float g, float h) {
    return (lanes){_mm_setr_ps(a, b, c, d), _mm_setr_ps(e, f, g, h)};
}
INLINE lanes plus(lanes a, lanes b) { return (lanes){_mm_add_ps(a.low, b.low), _mm_add_ps(a.high, b.high)}; }
INLINE lanes minus(lanes a, lanes b) { return (lanes){_mm_sub_ps(a.low, b.low), _mm_sub_ps(a.high, b.high)}; }
INLINE lanes times(lanes a, lanes b) { return (lanes){_mm_mul_ps(a.low, b.low), _mm_mul_ps(a.high, b.high)}; }

#else

typedef struct {
    float each[LANES];
} lanes;
INLINE lanes lanes_of(float a, float b, float c, float d, float e, float f, float g, float h) {
    return (lanes){{a, b, c, d, e, f, g, h}};
}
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

#endif

#define all(value) lanes_of(value, value, value, value, value, value, value, value)
#define scaled(values, factor) times(values, all(factor))
