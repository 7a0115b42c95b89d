/* Stockham's fast Fourier transform, of eight series at once. `turns` are the `size` roots of 1, clockwise.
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
#define SQUARED(re, im) plus(times(re, re), times(im, im))

/* Stores a value, turned by the root with that index. */
INLINE void put(point *to, const point *value, const turn *turns, whole index) {
    lanes re = value->re, im = value->im;
    if (index) {
        turn by = turns[index];
        to->re = minus(scaled(re, by.re), scaled(im, by.im));
        to->im = plus(scaled(re, by.im), scaled(im, by.re));
    } else to->re = re, to->im = im;
}

/* In each pass, `done` is the product of the radices so far, and `left` of those to come. */
INLINE void pass_2(const point *restrict from, point *restrict to, const turn *restrict turns, whole done,
                   whole left) {
    for (whole p = 0; p < left; p++)
        for (whole q = 0; q < done; q++) {
            const point *a = from + done * p + q, *b = a + done * left;
            point *out = to + 2 * done * p + q;
            put(out, &SUM(*a, *b), turns, 0);
            put(out + done, &GAP(*a, *b), turns, done * p);
        }
}

INLINE void pass_4(const point *restrict from, point *restrict to, const turn *restrict turns, whole done,
                   whole left) {
    for (whole p = 0; p < left; p++)
        for (whole q = 0; q < done; q++) {
            const point *a = from + done * p + q, *b = a + done * left, *c = b + done * left,
                        *d = c + done * left;
            point s = SUM(*a, *c), t = GAP(*a, *c), u = SUM(*b, *d), v = GAP(*b, *d);
            point *out = to + 4 * done * p + q;
            put(out, &SUM(s, u), turns, 0);
            put(out + done, &(point){plus(t.re, v.im), minus(t.im, v.re)}, turns, done * p);
            put(out + 2 * done, &GAP(s, u), turns, 2 * done * p);
            put(out + 3 * done, &(point){minus(t.re, v.im), plus(t.im, v.re)}, turns, 3 * done * p);
        }
}

INLINE void pass_odd(const point *restrict from, point *restrict to, const turn *restrict turns, whole done,
                     whole left, const int radix) {
    const whole apart = done * left;
    turn roots[WIDEST_RADIX];
    for (int j = 0; j < radix; j++) roots[j] = turns[j * apart];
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
                point even = {in->re, in->im};
                point odd = {scaled(gaps[1].im, -roots[k].im), scaled(gaps[1].re, roots[k].im)};
                for (int j = 1; j <= radix / 2; j++) {
                    turn by = roots[j * k % radix];
                    even.re = plus(even.re, scaled(sums[j].re, by.re));
                    even.im = plus(even.im, scaled(sums[j].im, by.re));
                    if (j == 1) continue;
                    odd.re = minus(odd.re, scaled(gaps[j].im, by.im));
                    odd.im = plus(odd.im, scaled(gaps[j].re, by.im));
                }
                put(out + k * done, &SUM(even, odd), turns, k * done * p);
                put(out + (radix - k) * done, &GAP(even, odd), turns, (radix - k) * done * p);
            }
        }
}

/* Returns whichever of the two buffers ends up with the spectrum. No prime factor of `size` is above 11, or
   above 2 unless it is `mixed`. */
INLINE point *transform(point *from, point *to, const turn *turns, whole size, const int mixed) {
    for (whole done = 1, left = size; left > 1; done = size / left) {
        if (left % 4 == 0) pass_4(from, to, turns, done, left /= 4);
        else if (left % 2 == 0 || !mixed) pass_2(from, to, turns, done, left /= 2);
        else if (left % 3 == 0) pass_odd(from, to, turns, done, left /= 3, 3);
        else if (left % 5 == 0) pass_odd(from, to, turns, done, left /= 5, 5);
        else if (left % 7 == 0) pass_odd(from, to, turns, done, left /= 7, 7);
        else pass_odd(from, to, turns, done, left /= 11, 11);
        point *spare = from;
        from = to, to = spare;
    }
    return from;
}
