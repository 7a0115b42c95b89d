/* Flags as the bits of a word, so that a sparse mask is searched 64 cells at a time. */

#include "kernels.h"

/* Packs 64 bytes that are each 0 or 1. The product gathers eight in its top byte, on a little-endian
 * processor. */
INLINE uint64_t packed(const uint8_t *flags) {
    uint64_t bits = 0, eight;
    for (int at = 0; at < 64; at += 8) {
        memcpy(&eight, flags + at, 8);
        bits |= eight * 0x0102040810204080u >> 56 << at;
    }
    return bits;
}

#if defined(__GNUC__) || defined(__clang__)
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the kernels need a little-endian processor"
#endif
INLINE int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
#else
#include <intrin.h>
INLINE int lowest_bit(uint64_t bits) {
    unsigned long place;
    _BitScanForward64(&place, bits);
    return (int)place;
}
#endif
