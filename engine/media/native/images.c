/* Filters on a spectrogram of (steps, rows), and sums around places in it. */

#include "kernels.h"

enum { DIRECTIONS = 8 };

INLINE float blurred(float before, float own, float after, float share) {
    return own + (after - own) * share - (own - before) * share;
}

INLINE void blur_across(const float *before, const float *own, const float *after, float *restrict out,
                        whole rows, float share) {
    for (whole row = 0; row < rows; row++) out[row] = blurred(before[row], own[row], after[row], share);
}

INLINE void blur_up(const float *own, float *restrict out, whole rows, float share) {
    if (rows > 2) blur_across(own, own + 1, own + 2, out + 1, rows - 2, share);
    out[0] = blurred(own[0], own[0], own[rows > 1], share);
    out[rows - 1] = blurred(own[most(0, rows - 2)], own[rows - 1], own[rows - 1], share);
}

/* Gives `share` of each cell to either neighbour along an axis. */
KERNEL void blur(const float *values, whole steps, whole rows, float share, whole axis, float *out) {
    for (whole step = 0; step < steps; step++) {
        const float *own = values + step * rows;
        if (axis) blur_up(own, out + step * rows, rows, share);
        else
            blur_across(own - rows * (step > 0), own, own + rows * (step < steps - 1), out + step * rows,
                        rows, share);
    }
}

INLINE void raise_to(float *restrict highest, const float *restrict values, whole count) {
    for (whole at = 0; at < count; at++) highest[at] = values[at] > highest[at] ? values[at] : highest[at];
}

/* Finds the highest value within `along` steps and `up` rows of each cell.
   Rows are set apart by `up` cells that never win, so that many of them can be treated as one long run. */
KERNEL int spread_maximum(const float *values, whole steps, whole rows, whole along, whole up, float *out) {
    const whole batch = 32, wide = rows + up;
    float *run = malloc((2 * batch * wide + batch * rows + 2 * up) * sizeof(float));
    if (!run) return 0;
    float *spread = run + batch * wide + 2 * up, *tall = spread + batch * wide;
    for (whole at = 0; at < batch * wide + 2 * up; at++) run[at] = -INFINITY;
    for (whole first = 0; first < steps; first += batch) {
        whole count = least(batch, steps - first);
        memcpy(tall, values + first * rows, count * rows * sizeof(float));
        for (whole shift = -along; shift <= along; shift++) {
            whole start = most(first, -shift), stop = least(first + count, steps - shift);
            if (shift && start < stop)
                raise_to(tall + (start - first) * rows, values + (start + shift) * rows,
                         (stop - start) * rows);
        }
        for (whole at = 0; at < count; at++)
            memcpy(run + up + at * wide, tall + at * rows, rows * sizeof(float));
        memcpy(spread, run, count * wide * sizeof(float));
        for (whole shift = 1; shift <= 2 * up; shift++) raise_to(spread, run + shift, count * wide);
        for (whole at = 0; at < count; at++)
            memcpy(out + (first + at) * rows, spread + at * wide, rows * sizeof(float));
    }
    free(run);
    return 1;
}

INLINE int32_t root_of(int32_t *parents, int32_t region) {
    while (parents[region] != region) region = parents[region] = parents[parents[region]];
    return region;
}

/* Numbers the connected regions of a mask from 0. `cells` are its sorted flat places. */
KERNEL void number_regions(const whole *cells, whole count, whole rows, int32_t *regions) {
    for (whole at = 0, earlier = 0; at < count; at++) {
        regions[at] =
            at && cells[at - 1] == cells[at] - 1 && cells[at] % rows ? root_of(regions, at - 1) : at;
        while (cells[earlier] < cells[at] - rows) earlier++;
        if (cells[earlier] == cells[at] - rows) {
            int32_t one = root_of(regions, earlier), other = regions[at];
            regions[most(one, other)] = least(one, other);
        }
    }
    for (whole at = 0, found = 0; at < count; at++)
        regions[at] = regions[at] == at ? found++ : regions[regions[at]];
}

/* The angle of a complex number in eighths of a circle, from 4 to 12. Before rounding, the polynomial is
   within 2e-8 of the arctangent from 0 to 1. */
INLINE float direction_of(float real, float imaginary) {
    float x = fabsf(real), y = fabsf(imaginary), t = (x < y ? x : y) / ((x < y ? y : x) + 1e-37f), s = t * t;
    float angle =
        t *
        (1 + s * (-0.3333314528f +
                  s * (0.1999355085f +
                       s * (-0.1420889944f +
                            s * (0.1065626393f +
                                 s * (-0.0752896400f +
                                      s * (0.0429096138f + s * (-0.0161657367f + s * 0.0028662257f))))))));
    angle *= 1.2732395447f;
    angle = x < y ? 2 - angle : angle;
    return DIRECTIONS + copysignf(real < 0 ? 4 - angle : angle, imaginary);
}

/* One frame's gradient, squared as a complex number: its real parts, then its imaginary ones. */
INLINE void squared_gradient(const float *ink, whole frames, whole rows, whole frame, float *restrict out) {
    const float *own = ink + frame * rows, *before = own - rows * (frame > 0),
                *after = own + rows * (frame < frames - 1);
    float *restrict ups = out + rows;
    for (whole row = 1; row < rows - 1; row++) ups[row] = own[row + 1] - own[row - 1];
    ups[0] = own[1] - own[0], ups[rows - 1] = own[rows - 1] - own[rows - 2];
    for (whole row = 0; row < rows; row++) {
        float along = after[row] - before[row], up = ups[row];
        out[row] = along * along - up * up, ups[row] = 2 * along * up;
    }
}

/* Adds up how much of each cell is a line in each direction.
   `totals` is (frames / 4, rows, directions), and starts as zeros. Frames with no ink are passed over. */
KERNEL int slopes(const float *ink, whole frames, whole rows, float share, float faintest, float *totals) {
    float *squares = malloc(10 * rows * sizeof(float));
    if (!squares) return 0;
    float *across = squares + 6 * rows, *smooth = across + 2 * rows;
    for (whole frame = 0, known = 0; frame < frames; frame++) {
        const float *own = ink + frame * rows;
        int inked = 0;
        for (whole row = 0; row < rows; row++) inked |= own[row] > faintest;
        if (!inked) continue;
        whole before = most(0, frame - 1), after = least(frames - 1, frame + 1);
        for (known = most(known, before); known <= after; known++)
            squared_gradient(ink, frames, rows, known, squares + known % 3 * 2 * rows);
        blur_across(squares + before % 3 * 2 * rows, squares + frame % 3 * 2 * rows,
                    squares + after % 3 * 2 * rows, across, 2 * rows, share);
        blur_up(across, smooth, rows, share), blur_up(across + rows, smooth + rows, rows, share);
        for (whole row = 0; row < rows; row++) {
            float real = smooth[row], imaginary = smooth[rows + row];
            if (!(own[row] > faintest && real * real + imaginary * imaginary < INFINITY)) continue;
            float strength = sqrtf(sqrtf(real * real + imaginary * imaginary)),
                  way = direction_of(real, imaginary);
            float *cell = totals + (frame / 4 * rows + row) * DIRECTIONS, upper = (way - (int)way) * strength;
            cell[(int)way % DIRECTIONS] += strength - upper, cell[((int)way + 1) % DIRECTIONS] += upper;
        }
    }
    free(squares);
    return 1;
}

/* Copies a patch of the image for each place.
   `patches` is (places, length, height), and starts as zeros. A place is the corner of its patch. */
KERNEL void cut(const float *image, whole steps, whole rows, const whole *firsts, const whole *bottoms,
                whole places, whole length, whole height, float *patches) {
    for (whole place = 0; place < places; place++) {
        whole first = firsts[place], bottom = bottoms[place], low = most(0, bottom),
              top = least(rows, bottom + height);
        for (whole step = most(0, first); step < least(steps, first + length) && low < top; step++)
            memcpy(patches + (place * length + step - first) * height + low - bottom,
                   image + step * rows + low, (top - low) * sizeof(float));
    }
}

/* Multiplies each patch, whose steps lie `stride` taps apart, by `taps` (count, length).
   `sums` starts as zeros. */
KERNEL void weighted_sums(const float *image, whole steps, whole rows, const whole *firsts,
                          const whole *bottoms, whole places, const float *taps, whole count, whole length,
                          whole stride, whole height, float *sums) {
    for (whole place = 0; place < places; place++) {
        whole first = firsts[place], bottom = bottoms[place], low = most(0, bottom),
              top = least(rows, bottom + height);
        for (whole step = (most(0, first) + stride - 1) / stride;
             step < steps && step * stride < first + length; step++)
            for (whole tap = 0; tap < count; tap++) {
                const float weight = taps[tap * length + step * stride - first], *restrict own = image +
                                                                                                 step * rows +
                                                                                                 low;
                float *restrict sum = sums + (place * count + tap) * height + low - bottom;
                if (weight)
                    for (whole row = 0; row < top - low; row++) sum[row] += weight * own[row];
            }
    }
}
