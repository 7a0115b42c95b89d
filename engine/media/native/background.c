/* The twins of instances/segmenters/background.py, with its constants. They give its very bits, since a note
   is found or lost by comparing levels. */

#include "filters.h"

enum { BATCH = 16, BLOCK_STEPS = 40, LONGEST_BLOCKS = 5, DEEPEST_ROW_DB = 25, DYNAMIC_RANGE_DB = 70 };
static const float SILENCE = 1e-20f, SILENCE_DB = -200, SAME_DB = 2.5f, DB_PER_LOG = 4.342944819032518f;
static const double NOISE_QUANTILE = 0.3;

/* Blurs (2 * steps, rows) of power into `fine`, of that shape, and `smooth`, of (steps, rows). */
KERNEL int blur_power(const float *power, whole steps, whole rows, float *fine, float *smooth) {
    float *one = malloc(4 * BATCH * rows * sizeof(float)), *other = one + 2 * BATCH * rows;
    if (!one) return 0;
    for (whole first = 0; first < steps; first += BATCH) {
        const span own = {first, least(steps, first + BATCH)}, near = widened(own, 1, steps),
                   far = widened(own, 2, steps);
        const whole count = own.stop - first;
        float *out = fine + 2 * first * rows;
        blur_along(power + 2 * first * rows, (span){2 * first, 2 * own.stop}, 2 * steps, rows, 0.17f, one);
        blur_up(one, 2 * count, rows, 0.04f, out);
        for (whole at = 0; at < 2 * count * rows; at++) out[at] += SILENCE;

        for (whole step = far.start; step < far.stop; step++) {
            const float *frame = power + 2 * step * rows;
            float *restrict sum = one + (step - far.start) * rows;
            for (whole row = 0; row < rows; row++) sum[row] = frame[row] + frame[rows + row];
        }
        blur_along(one + (near.start - far.start) * rows, near, steps, rows, 0.3f, other);
        blur_along(other + (first - near.start) * rows, own, steps, rows, 0.3f, one);
        blur_up(one, count, rows, 0.25f, other);
        blur_up(other, count, rows, 0.2f, out = smooth + first * rows);
        for (whole at = 0; at < count * rows; at++) out[at] = out[at] / 2 + SILENCE;
    }
    free(one);
    return 1;
}

/* Finds, in every other one of `length` steps, each row's level of a rank from the lowest. */
INLINE void ranked_level(const float *level, whole length, whole rows, whole rank, float *out) {
    enum { WIDE = 32 };
    for (whole next = 0; next < rows; next += WIDE) {
        const whole row = most(0, least(next, rows - WIDE)), wide = least(WIDE, rows);
        float lowest[BLOCK_STEPS / 2][WIDE], own[WIDE] = {0};
        for (whole place = 0; place <= rank; place++)
            for (int at = 0; at < WIDE; at++) lowest[place][at] = INFINITY;
        for (whole step = 0; step < length; step += 2) {
            if (wide == WIDE) memcpy(own, level + step * rows + row, sizeof own);
            else memcpy(own, level + step * rows + row, wide * sizeof(float));
            for (whole place = rank; place > 0; place--)
                for (int at = 0; at < WIDE; at++)
                    lowest[place][at] = lower(lowest[place][at], higher(lowest[place - 1][at], own[at]));
            for (int at = 0; at < WIDE; at++) lowest[0][at] = lower(lowest[0][at], own[at]);
        }
        memcpy(out + row, lowest[rank], wide * sizeof(float));
    }
}

INLINE void add_if_alike(const float *quiet, const float *held, whole rows, float *restrict sums,
                         float *restrict counts) {
    for (whole row = 0; row < rows; row++) {
        float alike = fabsf(quiet[row] - held[row]) < SAME_DB ? 1.0f : 0.0f;
        sums[row] += alike * quiet[row], counts[row] += alike;
    }
}

/* Sums and counts the blocks whose level is about that held. The order is that of NumPy's pairwise sum.
   `sums` has room for a row for each halving of the blocks, and 8 more. */
static void sum_alike(const float *quiet, whole blocks, whole rows, const float *held, float *sums,
                      float *counts) {
    whole done = 0;
    if (blocks > 128) {
        done = blocks / 16 * 8;
        sum_alike(quiet, done, rows, held, sums, counts);
        sum_alike(quiet + done * rows, blocks - done, rows, held, sums + rows, counts);
        for (whole row = 0; row < rows; row++) sums[row] += sums[rows + row];
        return;
    }
    memset(sums, 0, 8 * rows * sizeof(float));
    for (; done < blocks / 8 * 8; done++)
        add_if_alike(quiet + done * rows, held, rows, sums + done % 8 * rows, counts);
    for (whole apart = rows; done && apart < 8 * rows; apart *= 2)
        for (float *sum = sums; sum < sums + 8 * rows; sum += 2 * apart)
            for (whole row = 0; row < rows; row++) sum[row] += sum[apart + row];
    for (; done < blocks; done++) add_if_alike(quiet + done * rows, held, rows, sums, counts);
}

INLINE float median_of(const float *values, whole count, int32_t *restrict below) {
    memset(below, 0, count * sizeof(int32_t));
    for (whole other = 0; other < count; other++)
        for (whole at = 0; at < count; at++) below[at] += values[other] < values[at];
    float middle[2] = {-INFINITY, -INFINITY};
    for (whole at = 0; at < count; at++)
        for (int side = 0; side < 2; side++)
            middle[side] = higher(middle[side], below[at] <= (count - 1 + side) / 2 ? values[at] : -INFINITY);
    return (middle[0] + middle[1]) / 2;
}

INLINE float highest_of(const float *values, whole steps, whole rows, float *restrict spare) {
    float highest = -INFINITY;
    memcpy(spare, values, rows * sizeof(float));
    for (whole step = 1; step < steps; step++)
        for (whole row = 0; row < rows; row++) spare[row] = higher(spare[row], values[step * rows + row]);
    for (whole row = 0; row < rows; row++) highest = higher(highest, spare[row]);
    return highest;
}

INLINE void raise_above(float *restrict logs, const float *background, whole steps, whole rows) {
    for (whole step = 0; step < steps; step++, logs += rows)
        for (whole row = 0; row < rows; row++) logs[row] = logs[row] * DB_PER_LOG - background[row];
}

/* Finds the background, (blocks, rows), and turns the logarithms of `blur_power`'s results into dB above it.
 */
KERNEL int subtract_background(float *fine, float *smooth, whole steps, whole rows, float *background) {
    const whole length = least(BLOCK_STEPS, steps), blocks = steps / length, cells = blocks * rows;
    float *quiet = malloc((3 * cells + 74 * rows) * sizeof(float));
    if (!quiet) return 0;
    float *held = quiet + cells, *spare = held + cells, *counts = spare + cells, *sums = counts + rows;
    for (whole block = 0; block < blocks; block++)
        ranked_level(smooth + (block < blocks - 1 ? block * length : steps - length) * rows, length, rows,
                     (whole)(NOISE_QUANTILE * ((length + 1) / 2)), quiet + block * rows);
    for (whole at = 0; at < cells; at++) quiet[at] *= DB_PER_LOG, held[at] = -quiet[at];
    int fits = spread_maximum(held, blocks, rows, LONGEST_BLOCKS / 2, 0, spare);
    for (whole at = 0; fits && at < cells; at++) spare[at] = -spare[at];
    fits = fits && spread_maximum(spare, blocks, rows, LONGEST_BLOCKS / 2 + 1, 0, held);
    const float lowest =
        higher(highest_of(smooth, steps, rows, sums) * DB_PER_LOG - DYNAMIC_RANGE_DB, SILENCE_DB);
    for (whole block = 0; fits && block < blocks; block++) {
        float *own = held + block * rows, *out = background + block * rows;
        memset(counts, 0, rows * sizeof(float));
        sum_alike(quiet, blocks, rows, own, sums, counts);
        for (whole row = 0; row < rows; row++)
            own[row] = higher(own[row], (sums[row] + own[row]) / (counts[row] + 1));
        blur_up(own, 1, rows, 0.3f, out);
        for (whole row = 0; row < rows; row++) out[row] = higher(own[row], out[row]);
        const float deepest =
            higher(median_of(out, rows, (int32_t *)(sums + 72 * rows)) - DEEPEST_ROW_DB, lowest);
        for (whole row = 0; row < rows; row++) out[row] = higher(out[row], deepest);
        const whole first = block * length, count = block < blocks - 1 ? length : steps - first;
        raise_above(smooth + first * rows, out, count, rows);
        raise_above(fine + 2 * first * rows, out, 2 * count, rows);
    }
    free(quiet);
    return fits;
}
