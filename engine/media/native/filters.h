/* The filters that several kernels apply to an image of (steps, rows). A loop over a long run of memory is
   much faster than many over short rows, so each treats some steps as one run. */

#include "kernels.h"

INLINE float blurred(float before, float own, float after, float share) {
    return own + (after - own) * share - (own - before) * share;
}

INLINE void blur_run(const float *before, const float *own, const float *after, whole count, float share,
                     float *restrict out) {
    for (whole at = 0; at < count; at++) out[at] = blurred(before[at], own[at], after[at], share);
}

/* Blurs some of an image's steps in time. `own` is the first of them, and their neighbours lie beside them.
 */
INLINE void blur_along(const float *own, span wanted, whole steps, whole rows, float share, float *out) {
    const whole count = wanted.stop - wanted.start, start = wanted.start == 0,
                stop = count - (wanted.stop == steps);
    const float *last = own + (count - 1) * rows;
    if (start < stop)
        blur_run(own + (start - 1) * rows, own + start * rows, own + (start + 1) * rows,
                 (stop - start) * rows, share, out + start * rows);
    if (start) blur_run(own, own, own + rows * (steps > 1), rows, share, out);
    if (stop < count) blur_run(last - rows * (steps > 1), last, last, rows, share, out + stop * rows);
}

INLINE void blur_up(const float *values, whole steps, whole rows, float share, float *out) {
    if (rows > 2) blur_run(values, values + 1, values + 2, steps * rows - 2, share, out + 1);
    for (whole at = 0, top = rows - 1, next = rows > 1; at < steps * rows; at += rows) {
        out[at] = blurred(values[at], values[at], values[at + next], share);
        out[at + top] = blurred(values[at + top - next], values[at + top], values[at + top], share);
    }
}

/* Returns some steps with `more` on either side, as far as the image has them. */
INLINE span widened(span own, whole more, whole steps) {
    return (span){most(0, own.start - more), least(steps, own.stop + more)};
}

KERNEL int spread_maximum(const float *values, whole steps, whole rows, whole along, whole up, float *out);
