/* The inner loops of analysis, in C11 for GCC, Clang and MSVC. Each has a NumPy twin, which says what it means
   and is tested against it. Arrays are C-ordered float32 unless said otherwise. A function that allocates
   returns 0 if it cannot. Each KERNEL is declared again in kernels.py, which checks its arguments. */

#ifndef KERNELS_H
#define KERNELS_H

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Raise this, and its like in kernels.py, whenever a kernel's arguments or meaning change. */
enum { EDITION = 1 };

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif

/* Only GCC with glibc can keep a second copy of a function, for newer processors, under the same name. */
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__)
#define KERNEL __attribute__((target_clones("avx2", "default")))
#else
#define KERNEL EXPORTED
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

#endif
