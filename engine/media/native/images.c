/* Filters on an image of (steps, rows), as in instances/filters.py. */

#include "filters.h"

/* Gives `share` of each cell to either neighbour along an axis. */
KERNEL void blur(const float *values, whole steps, whole rows, float share, whole axis, float *out) {
    if (axis) blur_up(values, steps, rows, share, out);
    else blur_along(values, (span){0, steps}, steps, rows, share, out);
}

INLINE void highest_of_three(const float *values, whole apart, whole count, float *restrict out) {
    for (whole at = 0; at < count; at++)
        out[at] = higher(higher(values[at], values[at + apart]), values[at + 2 * apart]);
}

/* Gives each cell of a run the highest of itself and the next `2 * reach` that lie `apart`, and returns the
   buffer that then holds the run. Each pass nearly triples the reach. */
INLINE float *spread_forward(float *run, float *spare, whole count, whole reach, whole apart) {
    for (whole done = 0, more; done < reach; done += more) {
        more = least(2 * done + 1, reach - done);
        highest_of_three(run, more * apart, count -= 2 * more * apart, spare);
        float *spread = spare;
        spare = run, run = spread;
    }
    return run;
}

/* Finds the highest value within `along` steps and `up` rows of each cell.
   Each batch of steps is framed by cells that never win, so that it can be treated as one long run. */
KERNEL int spread_maximum(const float *values, whole steps, whole rows, whole along, whole up, float *out) {
    const whole batch = least(steps, most(32, 8 * along)), wide = rows + up,
                room = (batch + 2 * along) * wide + 2 * up;
    float *one = malloc(2 * room * sizeof(float)), *other = one + room;
    if (!one) return 0;
    for (whole first = 0; first < steps; first += batch) {
        const span own = {first, least(steps, first + batch)}, read = widened(own, along, steps);
        const whole count = (own.stop - first) * wide + 2 * up;
        for (whole at = 0; at < room; at++) one[at] = -INFINITY;
        for (whole step = read.start; step < read.stop; step++)
            memcpy(one + up + (step - first + along) * wide, values + step * rows, rows * sizeof(float));
        float *run = spread_forward(one, other, count + 2 * along * wide, along, wide);
        run = spread_forward(run, run == one ? other : one, count, up, 1);
        for (whole step = first; step < own.stop; step++)
            memcpy(out + step * rows, run + (step - first) * wide, rows * sizeof(float));
    }
    free(one);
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
