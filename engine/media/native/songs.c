/* The twin of instances/songs/grouping.py, with its constants. All is in float64. */

#include "kernels.h"

static const double SAME_ONSET = 5, TOUCHING = 0.06, LONGEST_PAUSE = 69, WIDEST_JUMP = 0.8,
                    LOUDNESS_RATIO = 0.9;
static const double OTHER_BAND_COST = 0.35, AT_ONCE_COST = 0.5, CLEAR_DB = 14;
static const double SURE_COST = 0.3, FAINTEST_SHARE = 0.45, USUAL_LENGTH = 345, LENGTH_SLACK = 690;
static const double MOST_AT_ONCE = 0.25, FAR_APART = 0.25, LONG_TOGETHER = 43;

/* A note, or some that have been linked so far. `sounding` has a bit for each window. */
typedef struct {
    double start, end, low, high, loudness_db;
    whole notes;
    uint64_t *sounding;
} run;

typedef struct {
    double cost;
    whole louder, fainter;
} note_link;

INLINE double pause_between(const run *one, const run *other) {
    return larger(one->start, other->start) - smaller(one->end, other->end);
}
INLINE double band_shared(const run *one, const run *other) {
    return smaller(one->high, other->high) - larger(one->low, other->low);
}

/* Tells whether a note is a piece or an overtone of a louder one, given also their boxes. */
INLINE int is_part(const run *louder, const run *fainter, const double *louder_box,
                   const double *fainter_box) {
    const double together = -pause_between(louder, fainter);
    if (!(fabs(louder->start - fainter->start) < SAME_ONSET &&
          together > 0.6 * (fainter->end - fainter->start) && together > 0.3 * (louder->end - louder->start)))
        return 0;
    for (int times = 2; times <= 3; times++) {
        const double overtone_hz = times * (louder_box[2] + louder_box[3]) / 2;
        if (fainter_box[2] < overtone_hz && overtone_hz < fainter_box[3]) return 1;
    }
    return band_shared(louder, fainter) > -TOUCHING;
}

INLINE double link_cost(const run *louder, const run *fainter) {
    const double pause = pause_between(louder, fainter), shared = band_shared(louder, fainter);
    const double clarity = smaller(fainter->loudness_db / CLEAR_DB, 1);
    const double unshared =
        1 - larger(shared, 0) / ((louder->high - louder->low) + (fainter->high - fainter->low) - shared);
    const double at_once =
        larger(-pause, 0) / smaller(louder->end - louder->start, fainter->end - fainter->start);
    const double apart = larger(pause, 0) / (LONGEST_PAUSE * sqrt(clarity)) +
                         OTHER_BAND_COST * (unshared * unshared) / clarity +
                         larger(-shared, 0) / (WIDEST_JUMP * (clarity * clarity));
    if (apart >= 1) return apart;
    const double unequal = log(louder->loudness_db / fainter->loudness_db) / LOUDNESS_RATIO;
    return apart + unequal * unequal + AT_ONCE_COST * at_once * (shared < 0);
}

static int cheapest_first(const void *one, const void *other) {
    const note_link *a = one, *b = other;
    if (a->cost != b->cost) return a->cost < b->cost ? -1 : 1;
    return (int)(a->louder != b->louder ? a->louder - b->louder : a->fainter - b->fainter);
}

/* Gives each note the louder one that it is part of, or itself, and lists the links that cost less than 1.
   Returns how many those are. With no room for `links`, it only counts the pairs that are near in time. */
static whole pair_up(const run *notes, const double *boxes, whole count, whole *main_parts,
                     note_link *links) {
    whole found = 0;
    for (whole louder = 0; louder < count; louder++) {
        const run *one = notes + louder;
        for (whole fainter = 0; fainter < count; fainter++) {
            const run *other = notes + fainter;
            if (!((other->start < one->end + LONGEST_PAUSE) & (one->start < other->end + LONGEST_PAUSE)))
                continue;
            if (!links) {
                found += louder < fainter;
                continue;
            }
            if (!(other->loudness_db > 0 && (one->loudness_db > other->loudness_db ||
                                             (one->loudness_db == other->loudness_db && louder < fainter))))
                continue;
            if (is_part(one, other, boxes + 4 * louder, boxes + 4 * fainter) &&
                one->loudness_db >= notes[main_parts[fainter]].loudness_db)
                main_parts[fainter] = louder;
            const double cost = link_cost(one, other);
            if (cost < 1) links[found++] = (note_link){cost, louder, fainter};
        }
    }
    return found;
}

INLINE whole windows_in_both(const run *one, const run *other, whole words) {
    whole count = 0;
    for (whole at = 0; at < words; at++)
        for (uint64_t bits = one->sounding[at] & other->sounding[at]; bits; bits &= bits - 1) count++;
    return count;
}

INLINE int may_join(const run *one, const run *other, double cost, whole words) {
    if (smaller(one->loudness_db, other->loudness_db) <
        FAINTEST_SHARE * larger(one->loudness_db, other->loudness_db))
        return 0;
    const double length = larger(one->end, other->end) - smaller(one->start, other->start);
    if (cost + (length - USUAL_LENGTH) / LENGTH_SLACK > 1) return 0;
    const double shared_band = band_shared(one, other);
    if (2 * shared_band > smaller(one->high - one->low, other->high - other->low)) return 1;
    const whole at_once = windows_in_both(one, other, words);
    if (at_once && at_once > MOST_AT_ONCE * least(windows_in_both(one, one, words),
                                                  windows_in_both(other, other, words)))
        return 0;
    const int interleaved = -pause_between(one, other) > LONG_TOGETHER;
    return !(interleaved && -shared_band > FAR_APART && least(one->notes, other->notes) > 2);
}

INLINE void absorb(run *one, const run *other, whole words) {
    one->notes += other->notes;
    const double share = (double)other->notes / one->notes;
    one->low += share * (other->low - one->low), one->high += share * (other->high - one->high);
    one->start = smaller(one->start, other->start), one->end = larger(one->end, other->end);
    one->loudness_db = larger(one->loudness_db, other->loudness_db);
    for (whole at = 0; at < words; at++) one->sounding[at] |= other->sounding[at];
}

INLINE whole leader_of(const whole *leaders, whole note) {
    while (leaders[note] != note) note = leaders[note];
    return note;
}

/* Follows the links between whole notes in turn. Each note's leader then leads to one that stands for its
 * song. */
static void follow_links(note_link *links, whole count, const whole *main_parts, run *runs, whole words,
                         whole *leaders) {
    qsort(links, count, sizeof(note_link), cheapest_first);
    for (const note_link *link = links; link < links + count; link++) {
        if (main_parts[link->louder] != link->louder || main_parts[link->fainter] != link->fainter) continue;
        const whole one = leader_of(leaders, link->louder), other = leader_of(leaders, link->fainter);
        if (one == other ||
            !(link->cost < SURE_COST || may_join(runs + one, runs + other, link->cost, words)))
            continue;
        const whole longer = runs[one].notes < runs[other].notes ? other : one,
                    shorter = one + other - longer;
        absorb(runs + longer, runs + shorter, words);
        leaders[shorter] = longer;
    }
}

/* Numbers the song of each of (5, count) `notes`, which have finite times from 0 up. `boxes` is (count, 4).
 */
KERNEL int find_songs(const double *notes, const double *boxes, whole count, whole *songs) {
    double last = 0;
    for (whole at = 0; at < 2 * count; at++) last = larger(last, notes[at]);
    const whole words = (whole)(last + 4) / 64 + 1;
    run *runs = calloc(count, sizeof(run) + (3 + words) * sizeof(whole));
    if (!runs) return 0;
    whole *main_parts = (whole *)(runs + count), *leaders = main_parts + count, *numbers = leaders + count;
    for (whole note = 0; note < count; note++) {
        const double *own = notes + note, start = own[0], end = own[count];
        uint64_t *sounding = (uint64_t *)(numbers + count) + note * words;
        const whole first = (whole)(start + 2), windows = (whole)larger(0.7 * (end - start) - 2, 1);
        for (whole at = first; at < first + windows; at++) sounding[at / 64] |= (uint64_t)1 << at % 64;
        runs[note] = (run){start, end, own[2 * count], own[3 * count], own[4 * count], 1, sounding};
        main_parts[note] = leaders[note] = note;
    }
    note_link *links = malloc((pair_up(runs, boxes, count, main_parts, NULL) + 1) * sizeof(note_link));
    const int fits = links != NULL;
    if (fits)
        follow_links(links, pair_up(runs, boxes, count, main_parts, links), main_parts, runs, words, leaders);
    for (whole note = 0, found = 0; note < count; note++) {
        whole *number = numbers + leader_of(leaders, leader_of(main_parts, note));
        if (!*number) *number = ++found;
        songs[note] = *number - 1;
    }
    free(runs), free(links);
    return fits;
}
