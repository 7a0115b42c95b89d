/* Sums and spectra of the patches around some places in an image of (steps, rows), as in
   instances/descriptors/patches.py. Each patch is centred on one of `moments` and `middles`, and beyond its
   edges the image is blank. */

#include "fourier.h"

/* Sums `steps` runs of `vectors * LANES` values, which lie `rows` apart, with weights that lie `stride`
 * apart. */
INLINE void sum_runs(const float *values, whole steps, whole rows, const float *weights, whole stride,
                     const int vectors, float *out) {
    lanes sums[4] = {all(0), all(0), all(0), all(0)};
    for (whole step = 0; step < steps; step++)
        for (int at = 0; at < vectors; at++)
            sums[at] =
                plus(sums[at], scaled(loaded(values + step * rows + at * LANES), weights[step * stride]));
    for (int at = 0; at < vectors; at++) store(out + at * LANES, sums[at]);
}

/* Adds four long runs to some sums. Memory is read faster along a few runs than across many. */
INLINE void add_four_runs(const float *values, whole rows, const float *weights, whole stride, whole wide,
                          float *restrict sums) {
    const float a = weights[0], b = weights[stride], c = weights[2 * stride], d = weights[3 * stride];
    for (whole at = 0; at < wide; at++)
        sums[at] += (a * values[at] + b * values[rows + at]) +
                    (c * values[2 * rows + at] + d * values[3 * rows + at]);
}

/* As `sum_runs`, for any width. The last is moved back to fit, and writes some sums a second time. */
INLINE void sum_steps(const float *values, whole steps, whole rows, const float *weights, whole stride,
                      whole wide, float *out) {
    if (wide >= 4 * LANES)
        for (whole next = 0, row; row = least(next, wide - 4 * LANES), next < wide; next += 4 * LANES)
            sum_runs(values + row, steps, rows, weights, stride, 4, out + row);
    else if (wide >= LANES)
        for (whole next = 0, row; row = least(next, wide - LANES), next < wide; next += LANES)
            sum_runs(values + row, steps, rows, weights, stride, 1, out + row);
    else
        for (whole row = 0; row < wide; row++) {
            out[row] = 0;
            for (whole step = 0; step < steps; step++)
                out[row] += weights[step * stride] * values[step * rows + row];
        }
}

INLINE void sum_long_steps(const float *values, whole steps, whole rows, const float *weights, whole stride,
                           whole wide, float *out) {
    const whole first = wide < 16 * LANES ? steps : steps % 4;
    sum_steps(values, first, rows, weights, stride, wide, out);
    for (whole step = first; step < steps; step += 4)
        add_four_runs(values + step * rows, rows, weights + step * stride, stride, wide, out);
}

/* Sums each patch of an image of (steps, rows, depth) with `taps` (count, length) in time, in which its steps
   lie `stride` apart, and with `row_taps` (height, samples). `sums` is (places, count, samples, depth). */
KERNEL int weighted_sums(const float *image, whole steps, whole rows, whole depth, const whole *moments,
                         const whole *middles, whole places, const float *taps, whole count, whole length,
                         whole stride, const float *row_taps, whole height, whole samples, float *sums) {
    const whole wider = most(samples, LANES);
    span *spans =
        calloc(1, count * sizeof(span) + (count * height * depth + (height + 1) * wider) * sizeof(float));
    if (!spans) return 0;
    for (whole tap = 0; tap < count; tap++) spans[tap] = nonzero_span(taps + tap * length, length, 1);
    float *in_time = (float *)(spans + count), *padded = in_time + count * height * depth,
          *pooled = padded + height * wider;
    for (whole row = 0; row < height; row++)
        memcpy(padded + row * wider, row_taps + row * samples, samples * sizeof(float));
    for (whole place = 0; place < places; place++) {
        const whole first = moments[place] - length / 2, bottom = middles[place] - height / 2;
        const whole low = most(0, bottom), tall = least(rows, bottom + height) - low;
        for (whole tap = 0; tap < count; tap++) {
            const whole start = least(steps, (most(0, first + spans[tap].start) + stride - 1) / stride);
            const whole stop = least(steps, (first + spans[tap].stop + stride - 1) / stride);
            sum_long_steps(image + (start * rows + low) * depth, stop - start, rows * depth,
                           taps + tap * length + start * stride - first, stride, tall * depth,
                           in_time + tap * height * depth);
        }
        const float *weights = padded + (low - bottom) * wider;
        for (whole tap = 0; tap < count; tap++, sums += samples * depth) {
            const float *own = in_time + tap * height * depth;
            if (depth == 1)
                sum_steps(weights, tall, wider, own, 1, wider, pooled),
                    memcpy(sums, pooled, samples * sizeof(float));
            else
                for (whole sample = 0; sample < samples; sample++)
                    sum_steps(own, tall, depth, weights + sample, wider, depth, sums + sample * depth);
        }
    }
    free(spans);
    return 1;
}

/* Takes each patch's 2-D spectrum, with a lane for each of its bins in frequency, and pools its sizes in
   time. `waves` is (height, 2, LANES): the real and imaginary weights of each row. `length` is a power of 2.
   `taps` is (count, length), from the most negative bin up, and `pooled` is (places, count, LANES). */
KERNEL int ripples(const float *image, whole steps, whole rows, const whole *moments, const whole *middles,
                   whole places, const float *waves, whole height, const float *taper, const turn *turns,
                   const float *taps, whole count, whole length, float *pooled) {
    void *memory =
        malloc(LINE + 2 * length * sizeof(point) + length * LANES * sizeof(float) + count * sizeof(span));
    if (!memory) return 0;
    point *one = aligned(memory), *other = one + length;
    float *sizes = (float *)(other + length);
    span *spans = (span *)(sizes + length * LANES);
    for (whole tap = 0; tap < count; tap++) spans[tap] = nonzero_span(taps + tap * length, length, 1);
    for (whole place = 0; place < places; place++) {
        const whole first = moments[place] - length / 2, bottom = middles[place] - height / 2,
                    top = least(rows, bottom + height);
        for (whole at = 0; at < length; at += 4) {
            const float *own[4];
            lanes re[4], im[4];
            for (int j = 0; j < 4; j++)
                own[j] = image + least(most(0, first + at + j), steps - 1) * rows, re[j] = im[j] = all(0);
            for (whole row = most(0, bottom); row < top; row++)
                for (int j = 0; j < 4; j++) {
                    re[j] = plus(re[j], scaled(loaded(waves + (row - bottom) * 2 * LANES), own[j][row]));
                    im[j] =
                        plus(im[j], scaled(loaded(waves + (row - bottom) * 2 * LANES + LANES), own[j][row]));
                }
            for (int j = 0; j < 4; j++) {
                float weight = 0 <= first + at + j && first + at + j < steps ? taper[at + j] : 0;
                one[at + j].re = scaled(re[j], weight), one[at + j].im = scaled(im[j], weight);
            }
        }
        const point *spectrum = transform(one, other, turns, length, 0);
        for (whole bin = 0; bin < length; bin++)
            store(sizes + (bin ^ length / 2) * LANES, SQUARED(spectrum[bin].re, spectrum[bin].im));
        for (whole at = 0; at < length * LANES; at++) sizes[at] = sqrtf(sizes[at]);
        for (whole tap = 0; tap < count; tap++) {
            const whole start = spans[tap].start;
            sum_runs(sizes + start * LANES, spans[tap].stop - start, LANES, taps + tap * length + start, 1, 1,
                     pooled + (place * count + tap) * LANES);
        }
    }
    free(memory);
    return 1;
}

enum { BANDS = 3, TALLEST = 3 * LANES };

/* Sums each patch, less `usual` (rows), into bands, and pools the power spectrum of each band's course in
   time. Each lane has one place, whose steps alternate between the real and imaginary parts of a series half
   as long. `taps` is (BANDS, height), and height <= TALLEST <= rows. `length` is a power of 2. `rates` is
   (length / 2 + 1, count), and `pooled` is (places, count, BANDS). */
KERNEL int rhythms(const float *image, whole steps, whole rows, const whole *moments, const whole *middles,
                   whole places, const float *usual, const float *taps, whole height, const float *taper,
                   const turn *turns, const float *rates, whole count, whole length, float *pooled) {
    const whole half = length / 2;
    void *memory = malloc(LINE + (BANDS + 1) * half * sizeof(point) + (half + 1) * LANES * sizeof(float) +
                          half * sizeof(turn) + count * sizeof(span));
    if (!memory) return 0;
    point *series = aligned(memory), *spare = series + BANDS * half;
    float *power = (float *)(spare + half);
    turn *half_turns = (turn *)(power + (half + 1) * LANES);
    span *spans = (span *)(half_turns + half);
    for (whole at = 0; at < half; at++) half_turns[at] = turns[2 * at];
    for (whole rate = 0; rate < count; rate++) spans[rate] = nonzero_span(rates + rate, half + 1, count);
    for (whole batch = 0; batch < places; batch += LANES) {
        /* Near an edge, the rows that are read stay in the image and the weights move. */
        whole first[LANES], low[LANES];
        float weights[TALLEST][BANDS][LANES], usuals[TALLEST][LANES];
        for (int lane = 0; lane < LANES; lane++) {
            const whole place = least(batch + lane, places - 1), bottom = middles[place] - height / 2;
            first[lane] = moments[place] - length / 2, low[lane] = least(most(0, bottom), rows - TALLEST);
            for (whole row = 0, tap = low[lane] - bottom; row < TALLEST; row++, tap++) {
                usuals[row][lane] = usual[low[lane] + row];
                for (int band = 0; band < BANDS; band++)
                    weights[row][band][lane] = 0 <= tap && tap < height ? taps[band * height + tap] : 0;
            }
        }
        for (whole at = 0; at < length; at++) {
            const float *own[LANES];
            lanes sums[BANDS] = {all(0), all(0), all(0)}, values[LANES];
            for (int lane = 0; lane < LANES; lane++) {
                const whole step = first[lane] + at;
                own[lane] = (0 <= step && step < steps ? image + step * rows : usual) + low[lane];
            }
            for (int row = 0; row < TALLEST; row += LANES) {
                transpose(own, row, values);
                for (int j = 0; j < LANES; j++)
                    for (int band = 0; band < BANDS; band++)
                        sums[band] = plus(sums[band], times(minus(values[j], loaded(usuals[row + j])),
                                                            loaded(weights[row + j][band])));
            }
            for (int band = 0; band < BANDS; band++)
                store((float *)(series + band * half) + at * LANES, scaled(sums[band], taper[at]));
        }
        for (int band = 0; band < BANDS; band++) {
            const point *spectrum = transform(series + band * half, spare, half_turns, half, 0);
            for (whole bin = 0; bin <= half; bin++) {
                const point *a = spectrum + (bin & (half - 1)), *b = spectrum + ((half - bin) & (half - 1));
                point sum = SUM(*a, *b), gap = GAP(*a, *b), odd;
                put(&odd, &(point){sum.im, scaled(gap.re, -1)}, turns, bin);
                point both = {plus(sum.re, odd.re), plus(gap.im, odd.im)};
                store(power + bin * LANES, scaled(SQUARED(both.re, both.im), 0.25f));
            }
            for (whole rate = 0; rate < count; rate++) {
                const whole start = spans[rate].start;
                float totals[LANES];
                sum_runs(power + start * LANES, spans[rate].stop - start, LANES, rates + start * count + rate,
                         count, 1, totals);
                for (whole lane = 0; lane < least(LANES, places - batch); lane++)
                    pooled[((batch + lane) * count + rate) * BANDS + band] = totals[lane];
            }
        }
    }
    free(memory);
    return 1;
}
