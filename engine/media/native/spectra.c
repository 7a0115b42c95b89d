/* Power in bands, for sixteen frames at a time: one in the real and one in the imaginary part of each lane.
 */

#include "fourier.h"

/* Returns a frame's samples, with LANES more that may be read. Beyond its ends the audio is mirrored. */
INLINE const float *frame_at(const float *samples, whole count, whole start, whole window, float *spare) {
    if (start >= 0 && start + window + LANES <= count) return samples + start;
    for (whole at = 0, period = most(1, 2 * count - 2); at < window + LANES; at++) {
        whole place = llabs(start + at);
        if (place >= period) place %= period;
        spare[at] = samples[least(place, period - place)];
    }
    return spare;
}

/* Sums the power spectrum of each frame into bands. `bands` is (bins, rows), and `power` is (frames, rows).
 */
KERNEL int band_power(const float *samples, whole count, float offset, const whole *starts, whole frames,
                      const float *taper, whole window, const turn *turns, whole size, const float *bands,
                      whole bins, whole rows, float *power) {
    const whole longer = window + LANES;
    void *memory = malloc(LINE + 2 * size * sizeof(point) + 2 * LANES * (rows + longer) * sizeof(float) +
                          rows * sizeof(span));
    if (!memory) return 0;
    point *one = aligned(memory), *other = one + size;
    float *sums = (float *)(other + size), *spare = sums + 2 * LANES * rows;
    span *spans = (span *)(spare + 2 * LANES * longer);
    for (whole row = 0; row < rows; row++) spans[row] = nonzero_span(bands + row, bins, rows);
    for (whole first = 0; first < frames; first += 2 * LANES) {
        const float *own[2][LANES];
        for (whole at = 0; at < 2 * LANES; at++)
            own[at % 2][at / 2] =
                frame_at(samples, count, starts[least(first + at, frames - 1)], window, spare + at * longer);
        for (whole at = 0; at < window; at += LANES) {
            lanes values[LANES];
            transpose(own[0], at, values);
            for (int j = 0; j < LANES; j++)
                if (at + j < window) one[at + j].re = scaled(minus(values[j], all(offset)), taper[at + j]);
            transpose(own[1], at, values);
            for (int j = 0; j < LANES; j++)
                if (at + j < window) one[at + j].im = scaled(minus(values[j], all(offset)), taper[at + j]);
        }
        memset(one + window, 0, (size - window) * sizeof(point));
        point *spectrum = transform(one, other, turns, size, 1), *squared = spectrum == one ? other : one;
        for (whole bin = 0; bin < bins; bin++) {
            const point *a = spectrum + bin, *b = spectrum + (bin ? size - bin : 0);
            point sum = SUM(*a, *b), gap = GAP(*a, *b);
            squared[bin].re = scaled(SQUARED(sum.re, gap.im), 0.25f);
            squared[bin].im = scaled(SQUARED(sum.im, gap.re), 0.25f);
        }
        for (whole row = 0; row < rows; row++) {
            lanes even = all(0), odd = all(0);
            for (whole bin = spans[row].start; bin < spans[row].stop; bin++) {
                even = plus(even, scaled(squared[bin].re, bands[bin * rows + row]));
                odd = plus(odd, scaled(squared[bin].im, bands[bin * rows + row]));
            }
            store(sums + 2 * LANES * row, even), store(sums + 2 * LANES * row + LANES, odd);
        }
        float *out = power + first * rows;
        if (rows < LANES || first + 2 * LANES > frames) {
            for (whole at = 0; at < least(2 * LANES, frames - first); at++)
                for (whole row = 0; row < rows; row++)
                    out[at * rows + row] = sums[(2 * row + at % 2) * LANES + at / 2];
            continue;
        }
        for (whole next = 0; next < rows; next += LANES) {
            const whole row = least(next, rows - LANES);
            const float *sources[LANES];
            lanes values[LANES];
            for (int j = 0; j < LANES; j++) sources[j] = sums + 2 * LANES * (row + j);
            for (int odd = 0; odd < 2; odd++) {
                transpose(sources, odd * LANES, values);
                for (int j = 0; j < LANES; j++) store(out + (2 * j + odd) * rows + row, values[j]);
            }
        }
    }
    free(memory);
    return 1;
}
