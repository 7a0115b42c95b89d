/* The inner loops of analysis, in C11 for GCC, Clang and MSVC. Each has a NumPy twin, which says what it
   means and is tested against it. Arrays are C-ordered float32 unless said otherwise. A function that
   allocates returns 0 if it cannot. Each KERNEL is declared again in kernels.py, which checks its arguments.
 */

#ifndef KERNELS_H
#define KERNELS_H

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Raise this, and its like in kernels.py, whenever a kernel's arguments or meaning change. */
enum { EDITION = 2 };

#ifdef _WIN32
#define KERNEL __declspec(dllexport)
#else
#define KERNEL
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define INLINE static __forceinline
#pragma fp_contract(off)
#else
#define INLINE static inline __attribute__((always_inline))
#endif

typedef int64_t whole;

INLINE whole least(whole a, whole b) { return a < b ? a : b; }
INLINE whole most(whole a, whole b) { return a > b ? a : b; }
INLINE float lower(float a, float b) { return a < b ? a : b; }
INLINE float higher(float a, float b) { return a > b ? a : b; }
INLINE double smaller(double a, double b) { return a < b ? a : b; }
INLINE double larger(double a, double b) { return a > b ? a : b; }

/* Returns the first address in some memory at which a line of the cache begins. Allow LINE bytes for it. */
enum { LINE = 64 };
INLINE void *aligned(void *memory) { return (char *)memory + LINE - (uintptr_t)memory % LINE; }

typedef struct {
    whole start, stop;
} span;

/* Returns what is left of some weights, which lie `apart`, without the zeros at either end. */
INLINE span nonzero_span(const float *weights, whole count, whole apart) {
    span left = {0, count};
    while (left.start < left.stop && !weights[left.start * apart]) left.start++;
    while (left.start < left.stop && !weights[(left.stop - 1) * apart]) left.stop--;
    return left;
}

#endif
