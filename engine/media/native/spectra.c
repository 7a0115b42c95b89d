/* Power in bands, for sixteen frames at a time: one in the real and one in the imaginary part of each lane.
 */

#include "lanes.h"

enum { WIDEST_RADIX = 11 };
typedef struct {
    lanes re, im;
} point;
typedef struct {
    float re, im;
} turn;

#define SUM(a, b) ((point){plus((a).re, (b).re), plus((a).im, (b).im)})
#define GAP(a, b) ((point){minus((a).re, (b).re), minus((a).im, (b).im)})

INLINE void put(point *to, const point *value, turn by) {
    to->re = minus(scaled(value->re, by.re), scaled(value->im, by.im));
    to->im = plus(scaled(value->re, by.im), scaled(value->im, by.re));
}

/* The passes of Stockham's transform: `done` is the product of the radices so far, and `left` of those to
 * come. */
INLINE void pass_2(const point *from, point *to, const turn *turns, whole done, whole left) {
    for (whole p = 0; p < left; p++)
        for (whole q = 0; q < done; q++) {
            const point *a = from + done * p + q, *b = a + done * left;
            point *out = to + 2 * done * p + q;
            out->re = plus(a->re, b->re), out->im = plus(a->im, b->im);
            put(out + done, &GAP(*a, *b), turns[done * p]);
        }
}

INLINE void pass_4(const point *from, point *to, const turn *turns, whole done, whole left) {
    for (whole p = 0; p < left; p++) {
        turn one = turns[done * p], two = turns[2 * done * p], three = turns[3 * done * p];
        for (whole q = 0; q < done; q++) {
            const point *a = from + done * p + q, *b = a + done * left, *c = b + done * left,
                        *d = c + done * left;
            point s = SUM(*a, *c), t = GAP(*a, *c), u = SUM(*b, *d), v = GAP(*b, *d);
            point *out = to + 4 * done * p + q;
            out->re = plus(s.re, u.re), out->im = plus(s.im, u.im);
            put(out + done, &(point){plus(t.re, v.im), minus(t.im, v.re)}, one);
            put(out + 2 * done, &GAP(s, u), two);
            put(out + 3 * done, &(point){minus(t.re, v.im), plus(t.im, v.re)}, three);
        }
    }
}

INLINE void pass_odd(const point *from, point *to, const turn *turns, whole done, whole left,
                     const int radix) {
    const whole apart = done * left;
    for (whole p = 0; p < left; p++)
        for (whole q = 0; q < done; q++) {
            const point *in = from + done * p + q;
            point sums[WIDEST_RADIX / 2 + 1], gaps[WIDEST_RADIX / 2 + 1], *out = to + radix * done * p + q;
            lanes re = in->re, im = in->im;
            for (int j = 1; j <= radix / 2; j++) {
                const point *a = in + j * apart, *b = in + (radix - j) * apart;
                sums[j].re = plus(a->re, b->re), sums[j].im = plus(a->im, b->im);
                gaps[j].re = minus(a->re, b->re), gaps[j].im = minus(a->im, b->im);
                re = plus(re, sums[j].re), im = plus(im, sums[j].im);
            }
            out->re = re, out->im = im;
            for (int k = 1; k <= radix / 2; k++) {
                point even = {in->re, in->im}, odd = {all(0), all(0)};
                for (int j = 1; j <= radix / 2; j++) {
                    turn by = turns[j * k % radix * apart];
                    even.re = plus(even.re, scaled(sums[j].re, by.re));
                    even.im = plus(even.im, scaled(sums[j].im, by.re));
                    odd.re = minus(odd.re, scaled(gaps[j].im, by.im));
                    odd.im = plus(odd.im, scaled(gaps[j].re, by.im));
                }
                put(out + k * done, &SUM(even, odd), turns[k * done * p]);
                put(out + (radix - k) * done, &GAP(even, odd), turns[(radix - k) * done * p]);
            }
        }
}

/* Returns whichever of the two buffers ends up with the spectrum. No prime factor of `size` is above 11. */
INLINE point *transform(point *from, point *to, const turn *turns, whole size) {
    for (whole done = 1, left = size; left > 1; done = size / left) {
        if (left % 4 == 0) pass_4(from, to, turns, done, left /= 4);
        else if (left % 2 == 0) pass_2(from, to, turns, done, left /= 2);
        else if (left % 3 == 0) pass_odd(from, to, turns, done, left /= 3, 3);
        else if (left % 5 == 0) pass_odd(from, to, turns, done, left /= 5, 5);
        else if (left % 7 == 0) pass_odd(from, to, turns, done, left /= 7, 7);
        else pass_odd(from, to, turns, done, left /= 11, 11);
        point *spare = from;
        from = to, to = spare;
    }
    return from;
}

INLINE const float *frame_at(const float *samples, whole count, whole start, whole window, float *spare) {
    if (start >= 0 && start + window <= count) return samples + start;
    for (whole at = 0, period = most(1, 2 * count - 2); at < window; at++) {
        whole place = llabs(start + at) % period;
        spare[at] = samples[least(place, period - place)];
    }
    return spare;
}

#define ACROSS(frames, at)                                                                                   \
    lanes_of((frames)[0][at], (frames)[2][at], (frames)[4][at], (frames)[6][at], (frames)[8][at],            \
             (frames)[10][at], (frames)[12][at], (frames)[14][at])

/* Sums the power spectrum of each frame into bands. `bands` is (bins, rows), and `power` is (frames, rows). */
KERNEL int band_power(const float *samples, whole count, float offset, const whole *starts, whole frames,
                      const float *taper, whole window, const turn *turns, whole size, const float *bands,
                      whole bins, whole rows, float *power) {
    char *memory = malloc(64 + 2 * size * sizeof(point) + 2 * rows * sizeof(whole) + 2 * LANES * window * 4);
    if (!memory) return 0;
    point *one = (point *)(memory + 64 - (uintptr_t)memory % 64), *other = one + size;
    whole *lowest = (whole *)(other + size), *above = lowest + rows;
    float *spare = (float *)(above + rows);
    for (whole row = 0; row < rows; row++) {
        for (lowest[row] = 0; lowest[row] < bins && !bands[lowest[row] * rows + row];) lowest[row]++;
        for (above[row] = bins; above[row] > 0 && !bands[(above[row] - 1) * rows + row];) above[row]--;
    }
    for (whole first = 0; first < frames; first += 2 * LANES) {
        const float *own[2 * LANES];
        for (whole at = 0; at < 2 * LANES; at++)
            own[at] =
                frame_at(samples, count, starts[least(first + at, frames - 1)], window, spare + at * window);
        for (whole at = 0; at < window; at++) {
            one[at].re = scaled(minus(ACROSS(own, at), all(offset)), taper[at]);
            one[at].im = scaled(minus(ACROSS(own + 1, at), all(offset)), taper[at]);
        }
        memset(one + window, 0, (size - window) * sizeof(point));
        point *spectrum = transform(one, other, turns, size), *squared = spectrum == one ? other : one;
        for (whole bin = 0; bin < bins; bin++) {
            const point *a = spectrum + bin, *b = spectrum + (bin ? size - bin : 0);
            point sum = SUM(*a, *b), gap = GAP(*a, *b);
            squared[bin].re = scaled(plus(times(sum.re, sum.re), times(gap.im, gap.im)), 0.25f);
            squared[bin].im = scaled(plus(times(sum.im, sum.im), times(gap.re, gap.re)), 0.25f);
        }
        for (whole row = 0; row < rows; row++) {
            lanes even = all(0), odd = all(0);
            for (whole bin = lowest[row]; bin < above[row]; bin++) {
                even = plus(even, scaled(squared[bin].re, bands[bin * rows + row]));
                odd = plus(odd, scaled(squared[bin].im, bands[bin * rows + row]));
            }
            float *out = power + first * rows + row, sums[2][LANES];
            memcpy(sums[0], &even, sizeof even), memcpy(sums[1], &odd, sizeof odd);
            if (first + 2 * LANES <= frames)
                for (int at = 0; at < LANES; at++)
                    out[2 * at * rows] = sums[0][at], out[(2 * at + 1) * rows] = sums[1][at];
            else
                for (int at = 0; first + at < frames; at++) out[at * rows] = sums[at % 2][at / 2];
        }
    }
    free(memory);
    return 1;
}
