/* What instances/descriptors/pattern.py makes of a whole spectrogram of (frames, rows). */

#include "bits.h"
#include "filters.h"

enum { DIRECTIONS = 8, BATCH = 16 };

/* Draws the ink, and `halved`, which is the sum of each step's two frames of it. */
KERNEL void draw_ink(const float *restrict fine, const float *restrict smooth, const float *restrict nearby,
                     whole steps, whole rows, float depth, float *restrict ink, float *restrict halved) {
    for (whole step = 0; step < steps; step++) {
        const float *restrict second = fine + rows;
        float *restrict second_ink = ink + rows;
        for (whole row = 0; row < rows; row++) {
            float faintest = higher(nearby[row] - depth, 0.5f),
                  gate = lower(higher((smooth[row] - 1) / 3, 0), 1);
            ink[row] = higher(fine[row] - faintest, 0) * gate;
            second_ink[row] = higher(second[row] - faintest, 0) * gate;
            halved[row] = ink[row] + second_ink[row];
        }
        fine += 2 * rows, ink += 2 * rows, smooth += rows, nearby += rows, halved += rows;
    }
}

/* The angle of a complex number in eighths of a circle, from 4 to 12. Before rounding, the polynomial is
   within 2e-8 of the arctangent from 0 to 1. */
INLINE float direction_of(float real, float imaginary) {
    float x = fabsf(real), y = fabsf(imaginary), t = lower(x, y) / (higher(x, y) + 1e-37f), s = t * t;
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

INLINE void subtract(const float *from, const float *taken, whole count, float *restrict out) {
    for (whole at = 0; at < count; at++) out[at] = from[at] - taken[at];
}

/* The gradient in some frames, squared as a complex number. */
INLINE void squared_gradient(const float *ink, span wanted, whole frames, whole rows, float *restrict real,
                             float *restrict imaginary) {
    const whole count = (wanted.stop - wanted.start) * rows;
    const float *own = ink + wanted.start * rows;
    const whole start = wanted.start ? 0 : rows, stop = wanted.stop < frames ? count : count - rows;
    if (start < stop) subtract(own + start + rows, own + start - rows, stop - start, real + start);
    if (start) subtract(own + rows, own, rows, real);
    if (stop < count) subtract(own + stop, own + stop - rows, rows, real + stop);
    subtract(own + 2, own, count - 2, imaginary + 1);
    for (whole at = 0, top = rows - 1; at < count; at += rows)
        imaginary[at] = own[at + 1] - own[at], imaginary[at + top] = own[at + top] - own[at + top - 1];
    for (whole at = 0; at < count; at++) {
        float along = real[at], up = imaginary[at];
        real[at] = along * along - up * up, imaginary[at] = 2 * along * up;
    }
}

/* Lists the places of the values that are above a limit, and returns how many there are. Most are not. */
INLINE whole places_above(const float *values, whole count, float limit, int32_t *restrict places) {
    whole found = 0;
    for (whole first = 0; first < count; first += 64) {
        const whole size = least(64, count - first);
        uint8_t above[64] = {0};
        if (size == 64)
            for (int at = 0; at < 64; at++) above[at] = values[first + at] > limit;
        else
            for (int at = 0; at < size; at++) above[at] = values[first + at] > limit;
        for (uint64_t bits = packed(above); bits; bits &= bits - 1)
            places[found++] = (int32_t)(first + lowest_bit(bits));
    }
    return found;
}

/* Shares each gradient's strength between the two directions nearest to its own, in place of its two parts.
 */
INLINE void share_out(float *restrict real, float *restrict imaginary, whole count,
                      int32_t *restrict directions) {
    for (whole at = 0; at < count; at++) {
        const int finite = real[at] * real[at] + imaginary[at] * imaginary[at] < INFINITY;
        const float x = finite ? real[at] : 0, y = finite ? imaginary[at] : 0;
        const float strength = sqrtf(sqrtf(x * x + y * y)), way = direction_of(x, y);
        directions[at] = (int32_t)way;
        imaginary[at] = (way - directions[at]) * strength, real[at] = strength - imaginary[at];
    }
}

/* Adds up how much of each cell is a line in each direction. There are at least two frames and two rows.
   `totals` is (frames / 4, rows, directions). Only the cells with ink are looked at. */
KERNEL int slopes(const float *ink, whole frames, whole rows, float share, float faintest, float *totals) {
    const whole room = (BATCH + 2) * rows;
    float *real = malloc(8 * room * sizeof(float));
    if (!real) return 0;
    float *imaginary = real + room, *across = real + 2 * room, *smooth = real + 3 * room;
    int32_t *cells = (int32_t *)(real + 5 * room), *directions = cells + room, *targets = cells + 2 * room;
    for (whole at = 0; at < BATCH * rows; at++)
        targets[at] = (int32_t)((at / rows / 4 * rows + at % rows) * DIRECTIONS);
    for (whole first = 0; first < frames; first += BATCH) {
        const span own = {first, least(frames, first + BATCH)}, read = widened(own, 1, frames);
        const whole count = own.stop - first;
        float *out = totals + first / 4 * rows * DIRECTIONS;
        memset(out, 0, (count + 3) / 4 * rows * DIRECTIONS * sizeof(float));
        whole inked = places_above(ink + first * rows, count * rows, faintest, cells);
        if (!inked) continue;
        squared_gradient(ink, read, frames, rows, real, imaginary);
        for (int part = 0; part < 2; part++) {
            blur_along(real + part * room + (first - read.start) * rows, own, frames, rows, share, across);
            blur_up(across, count, rows, share, smooth + part * room);
        }
        for (whole at = 0; at < inked; at++)
            real[at] = smooth[cells[at]], imaginary[at] = smooth[room + cells[at]];
        share_out(real, imaginary, inked, directions);
        for (whole at = 0; at < inked; at++) {
            float *cell = out + targets[cells[at]];
            cell[directions[at] & (DIRECTIONS - 1)] += real[at];
            cell[(directions[at] + 1) & (DIRECTIONS - 1)] += imaginary[at];
        }
    }
    free(real);
    return 1;
}

/* Takes the square roots of each note's values, and scales each group of them to the length of its weight. */
KERNEL void scale_roots(float *values, whole notes, const whole *sizes, const float *weights, whole groups) {
    for (whole note = 0; note < notes; note++)
        for (whole group = 0; group < groups; values += sizes[group++]) {
            const whole size = sizes[group];
            float parts[8] = {0}, total = 0;
            for (whole at = 0; at + 8 <= size; at += 8)
                for (int part = 0; part < 8; part++) parts[part] += values[at + part];
            for (whole at = size / 8 * 8; at < size; at++) total += values[at];
            for (int part = 0; part < 8; part++) total += parts[part];
            const float factor = weights[group] / higher(sqrtf(total), 1e-9f);
            for (whole at = 0; at < size; at++) values[at] = sqrtf(values[at]) * factor;
        }
}

/* Gives (notes, notes) `logs` of how alike and how near each two notes are. */
KERNEL void repeat_logs(const float *products, const float *scales, const float *frames, const float *rows,
                        whole notes, float frames_width, float rows_width, float likeness,
                        float *restrict logs) {
    for (whole one = 0; one < notes; one++, products += notes, logs += notes)
        for (whole other = 0; other < notes; other++) {
            float along = (frames[one] - frames[other]) / frames_width,
                  up = (rows[one] - rows[other]) / rows_width;
            along *= along, up *= up;
            const float near =
                (products[other] * scales[other] * scales[one] - 1) / likeness - (along + up) / 2;
            logs[other] = higher(along, up) < 16 ? near : -INFINITY;
        }
}
