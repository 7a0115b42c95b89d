/* The twin of `_humps` in instances/segmenters/drones.py, with its constants. All is in float64. */

#include "kernels.h"

enum { REACH = 15, PEAK_REACH = 4 };
static const double PROMINENCE_DB = 3.5;

/* Finds the humps in (sections, rows) of `spectra`, and sets `found` to how many there are.
   `humps` is (sections * rows, 4): each one's section, strongest row, lowest row and row above the highest.
 */
KERNEL int find_humps(const double *spectra, whole sections, whole rows, whole *humps, whole *found) {
    const whole wide = rows + 2 * REACH;
    double *padded = malloc((3 * wide + 2 * REACH) * sizeof(double));
    if (!padded) return 0;
    double *restrict lowest = padded + wide + 2 * REACH, *restrict height = lowest + wide;
    *found = 0;
    for (whole section = 0; section < sections; section++, spectra += rows) {
        for (whole at = 0; at < wide + 2 * REACH; at++)
            padded[at] = spectra[least(most(0, at - 2 * REACH), rows - 1)];
        memcpy(lowest, padded, wide * sizeof(double));
        for (int shift = 1; shift <= 2 * REACH; shift++)
            for (whole at = 0; at < wide; at++) lowest[at] = smaller(lowest[at], padded[at + shift]);
        memcpy(height, lowest, rows * sizeof(double));
        for (int shift = 1; shift <= 2 * REACH; shift++)
            for (whole row = 0; row < rows; row++) height[row] = larger(height[row], lowest[row + shift]);
        for (whole row = 0; row < rows; row++) height[row] = spectra[row] - height[row];

        const whole first = *found;
        for (whole row = 0; row < rows; row++) {
            int is_new = height[row] > PROMINENCE_DB;
            for (whole other = most(0, row - PEAK_REACH); is_new && other < least(rows, row + PEAK_REACH + 1);
                 other++)
                is_new = height[other] <= height[row];
            if (!is_new) continue;
            whole bottom = row, top = row + 1;
            while (bottom > 0 && height[bottom - 1] >= height[row] / 2) bottom--;
            while (top < rows && height[top] >= height[row] / 2) top++;
            for (whole earlier = first; earlier < *found; earlier++) is_new &= humps[4 * earlier + 3] != top;
            if (is_new)
                memcpy(humps + 4 * (*found)++, (whole[]){section, row, bottom, top}, 4 * sizeof(whole));
        }
    }
    free(padded);
    return 1;
}
