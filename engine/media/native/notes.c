/* The twin of instances/segmenters/notes.py, with its constants. It works on runs of cells, not single ones.
 */

#include "bits.h"
#include "filters.h"

enum { PEAK_REACH = 4, ECHO_STEPS = 3, ECHO_ROWS = 2, ECHO_DB = 12, APART_STEPS = 14, APART_ROWS = 12 };
enum { WHOLE_STEPS = 70, FEWEST_CELLS = 14, LOWEST_ROW = 2, NONE = -1 };
static const float EDGE_SHARE = 0.6f;
static const double MOST_PER_STEP = 0.16;

/* Some cells of one step, from row `low` to the one before `top`. The first run of a region stands for it,
   and has its number of cells, its last step and its first note. */
typedef struct {
    int32_t step, low, top, region, cells, last_step, note;
} run;

/* `next` is another note of its region. */
typedef struct {
    float height;
    int32_t step, row, region, next;
} peak;

INLINE int32_t region_of(run *runs, int32_t at) {
    while (runs[at].region != at) at = runs[at].region = runs[runs[at].region].region;
    return at;
}

/* Lists the runs of cells that are loud enough, joins those that touch, and returns how many there are.
   `flags` has room for the rows and 64 more, and starts as zeros. */
INLINE int32_t find_runs(const float *level, const float *nearby, whole steps, whole rows,
                         const float *thresholds, uint8_t *restrict flags, run *runs) {
    int32_t count = 0;
    for (int32_t step = 0, earlier = 0; step < steps; step++, level += rows, nearby += rows) {
        for (whole row = 0; row < rows; row++)
            flags[row] = level[row] > higher(nearby[row] - ECHO_DB, EDGE_SHARE * thresholds[row]);
        const int32_t first = count;
        int32_t ended = count;
        uint64_t carried = 0;
        for (int32_t row = 0; row <= rows; row += 64) {
            const uint64_t bits = packed(flags + row), below = bits << 1 | carried;
            for (uint64_t lows = bits & ~below; lows; lows &= lows - 1, count++)
                runs[count] = (run){step, row + lowest_bit(lows), 0, count, 0, step, NONE};
            for (uint64_t tops = below & ~bits; tops; tops &= tops - 1)
                runs[ended++].top = row + lowest_bit(tops);
            carried = bits >> 63;
        }
        for (int32_t own = first; own < count && earlier < first;) {
            if (runs[earlier].low < runs[own].top && runs[own].low < runs[earlier].top) {
                int32_t one = region_of(runs, earlier), other = region_of(runs, own);
                runs[most(one, other)].region = (int32_t)least(one, other);
            }
            if (runs[earlier].top < runs[own].top) earlier++;
            else own++;
        }
        earlier = first;
    }
    for (run *own = runs; own < runs + count; own++) {
        run *region = runs + (own->region = runs[own->region].region);
        region->cells += own->top - own->low, region->last_step = own->step;
    }
    return count;
}

INLINE int is_peak(const float *level, whole steps, whole rows, whole step, whole row) {
    const span along = widened((span){step, step + 1}, PEAK_REACH, steps),
               up = widened((span){row, row + 1}, PEAK_REACH, rows);
    const float height = level[step * rows + row];
    int topped = 0;
    for (whole at = along.start; at < along.stop && !topped; at++)
        for (whole other = up.start; other < up.stop; other++) topped |= level[at * rows + other] > height;
    return !topped;
}

static int by_place(const void *one, const void *other) {
    const peak *a = one, *b = other;
    return a->step != b->step ? a->step - b->step : a->row - b->row;
}

static int loudest_first(const void *one, const void *other) {
    const peak *a = one, *b = other;
    return a->height != b->height ? (a->height < b->height ? 1 : -1) : by_place(one, other);
}

/* Lists the peaks in the regions that are large enough, and returns how many there are. */
INLINE whole find_peaks(const float *level, whole steps, whole rows, const float *thresholds, const run *runs,
                        whole count, peak *peaks) {
    whole found = 0;
    for (const run *own = runs; own < runs + count; own++) {
        if (runs[own->region].cells < FEWEST_CELLS) continue;
        const float *now = level + own->step * rows, *before = now - rows * (own->step > 0),
                    *after = now + rows * (own->step < steps - 1);
        for (int32_t row = (int32_t)most(own->low, LOWEST_ROW); row < own->top; row++) {
            float beside =
                higher(higher(before[row], after[row]), higher(now[row - 1], now[least(row + 1, rows - 1)]));
            if ((now[row] >= beside) & (now[row] > thresholds[row]) &&
                is_peak(level, steps, rows, own->step, row))
                peaks[found++] = (peak){now[row], own->step, row, own->region, NONE};
        }
    }
    return found;
}

/* Keeps the peaks that are not part of a louder one's note, in the order of their places, and returns how
   many. Each region then leads to its notes in that order. */
INLINE int32_t keep_distinct(peak *peaks, whole count, whole steps, whole room, run *runs) {
    int32_t kept = 0;
    qsort(peaks, count, sizeof(peak), loudest_first);
    count = least(count, (whole)(4 * MOST_PER_STEP * steps) + 4);
    for (whole at = 0; at < count && kept < room; at++) {
        peak own = peaks[at];
        run *region = runs + own.region;
        const int brief = region->last_step - region->step <= WHOLE_STEPS;
        int32_t louder = own.next = region->note;
        while (louder != NONE && !(abs(peaks[louder].row - own.row) < APART_ROWS &&
                                   (brief || abs(peaks[louder].step - own.step) < APART_STEPS)))
            louder = peaks[louder].next;
        if (louder == NONE) region->note = kept, peaks[kept++] = own;
    }
    qsort(peaks, kept, sizeof(peak), by_place);
    for (int32_t at = 0; at < kept; at++) runs[peaks[at].region].note = NONE;
    for (int32_t at = kept; at--;)
        peaks[at].next = runs[peaks[at].region].note, runs[peaks[at].region].note = at;
    return kept;
}

INLINE whole distance(whole steps, whole rows) {
    return steps * steps * APART_ROWS * APART_ROWS + rows * rows * APART_STEPS * APART_STEPS;
}

/* Lists the notes of a run's region that may be the nearest to one of its cells, and returns how many. */
INLINE whole near_notes(const run *own, int32_t note, const peak *notes, int32_t *near) {
    whole count = 0, limit = INT64_MAX;
    for (; note != NONE; note = notes[note].next) {
        const whole along = notes[note].step - own->step, under = own->low - notes[note].row,
                    over = notes[note].row - own->top + 1;
        if (along > 0 && distance(along, 0) > limit) break;
        const whole nearest = distance(along, most(0, most(under, over))),
                    furthest = distance(along, least(under, over));
        if (nearest <= limit) near[count++] = note;
        limit = least(limit, furthest);
    }
    whole kept = 0;
    for (whole at = 0; at < count; at++)
        if (distance(notes[near[at]].step - own->step, 0) <= limit) near[kept++] = near[at];
    return kept;
}

/* Gives each cell to the nearest note in its region, and stretches that note's extent over it. */
INLINE void share_cells(const run *runs, whole count, whole rows, const peak *notes, int32_t *near,
                        int32_t *owners, whole *extents) {
    for (const run *own = runs; own < runs + count; own++) {
        const whole rivals = near_notes(own, runs[own->region].note, notes, near);
        for (whole row = own->low; rivals && row < own->top;) {
            int32_t owner = near[0];
            for (whole at = 0, best = INT64_MAX; rivals > 1 && at < rivals; at++) {
                whole far = distance(notes[near[at]].step - own->step, notes[near[at]].row - row);
                owner = far < best ? near[at] : owner, best = least(best, far);
            }
            const whole top = rivals > 1 ? row + 1 : own->top;
            whole *extent = extents + 4 * owner;
            extent[0] = least(extent[0], own->step), extent[1] = own->step + 1;
            extent[2] = least(extent[2], row), extent[3] = most(extent[3], top);
            while (row < top) owners[own->step * rows + row++] = owner;
        }
    }
}

/* Finds up to `room` notes, and sets `found` to how many. `places` is (room, 2) and `extents` (room, 4).
   `nearby` and `owners` have the shape of `level`. */
KERNEL int find_notes(const float *level, whole steps, whole rows, const float *thresholds, whole room,
                      float *nearby, int32_t *owners, whole *places, whole *extents, whole *found) {
    /* These are sized for the worst case, but only the part that is used is ever touched. */
    run *runs = malloc(steps * (rows + 1) / 2 * sizeof(run));
    peak *peaks = malloc(steps * rows * sizeof(peak));
    int32_t *near = malloc(room * sizeof(int32_t));
    uint8_t *flags = calloc(rows + 64, 1);
    const int fits =
        runs && peaks && near && flags &&
        spread_maximum(level, steps, rows, PEAK_REACH + ECHO_STEPS, PEAK_REACH + ECHO_ROWS, nearby);
    if (fits) {
        const whole count = find_runs(level, nearby, steps, rows, thresholds, flags, runs);
        *found = keep_distinct(peaks, find_peaks(level, steps, rows, thresholds, runs, count, peaks), steps,
                               room, runs);
        for (whole at = 0; at < *found; at++) {
            places[2 * at] = extents[4 * at] = peaks[at].step,
                       places[2 * at + 1] = extents[4 * at + 2] = peaks[at].row;
            extents[4 * at + 1] = extents[4 * at + 3] = 0;
        }
        memset(owners, NONE, steps * rows * sizeof(int32_t));
        share_cells(runs, count, rows, peaks, near, owners, extents);
    }
    free(runs), free(peaks), free(near), free(flags);
    return fits;
}
