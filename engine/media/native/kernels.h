/* The inner loops of analysis. Each has a NumPy twin, which says what it means and is tested against it.
   Arrays are C-ordered float32 unless said otherwise. A function that allocates returns 0 if it cannot.
   Each KERNEL is declared again in kernels.py, which checks its arguments. */

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) && defined(__GLIBC__) && __has_attribute(target_clones)
#define KERNEL __attribute__((target_clones("avx2", "default")))
#else
#define KERNEL
#endif
#define INLINE static inline __attribute__((always_inline))

typedef int64_t whole;

INLINE whole least(whole a, whole b) { return a < b ? a : b; }
INLINE whole most(whole a, whole b) { return a > b ? a : b; }
