/* Passes over audio. */

#include "lanes.h"

/* Finds the largest size of any sample. Sizes are in the order of their bits, with NaN above infinity. */
KERNEL void largest_size(const float *samples, whole count, float *size) {
    int32_t highest = 0, bits;
    for (whole at = 0; at < count; at++) {
        memcpy(&bits, samples + at, sizeof bits);
        bits &= INT32_MAX;
        highest = bits > highest ? bits : highest;
    }
    memcpy(size, &highest, sizeof highest);
}

enum { SUMMED_AT_ONCE = 128 };

static float pairwise_sum(const float *values, whole count) {
    if (count > SUMMED_AT_ONCE) {
        const whole half = count / 16 * 8;
        return pairwise_sum(values, half) + pairwise_sum(values + half, count - half);
    }
    whole at = 0;
    lanes sums = all(0);
    for (; at + LANES <= count; at += LANES) sums = plus(sums, loaded(values + at));
    float parts[LANES];
    store(parts, sums);
    float sum =
        ((parts[0] + parts[1]) + (parts[2] + parts[3])) + ((parts[4] + parts[5]) + (parts[6] + parts[7]));
    while (at < count) sum += values[at++];
    return sum;
}

/* Adds up the samples in the order that NumPy does, and so to the same bits. */
KERNEL void add_up(const float *samples, whole count, float *sum) { *sum = pairwise_sum(samples, count); }
