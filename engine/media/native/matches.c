/* The twin of `Prototypes.matches` in concepts/call_types/prototypes.py. */

#include "kernels.h"

/* Turns (instances, prototypes) `similarities` into (instances, concepts) `matches`.
   `sizes` are how many prototypes each concept has, and `halfway` how many steps give a match of 0.75. */
KERNEL int grade_matches(const float *similarities, whole instances, whole prototypes,
                         const float *thresholds, const float *scales, const whole *sizes, whole concepts,
                         float halfway, float *restrict matches) {
    float *steps = malloc(prototypes * (sizeof(float) + sizeof(int32_t)));
    if (!steps) return 0;
    int32_t *concept_of = (int32_t *)(steps + prototypes);
    for (whole concept = 0, at = 0; concept < concepts; concept++)
        for (whole left = sizes[concept]; left; left--) concept_of[at++] = (int32_t)concept;
    for (whole instance = 0; instance < instances;
         instance++, similarities += prototypes, matches += concepts) {
        for (whole at = 0; at < prototypes; at++)
            steps[at] = (similarities[at] - thresholds[at]) / scales[at];
        for (whole at = 0; at < concepts; at++) matches[at] = -INFINITY;
        for (whole at = 0; at < prototypes; at++)
            matches[concept_of[at]] = higher(matches[concept_of[at]], steps[at]);
        for (whole at = 0; at < concepts; at++)
            matches[at] = 0.5f + 0.5f * matches[at] / (halfway + fabsf(matches[at]));
    }
    free(steps);
    return 1;
}
