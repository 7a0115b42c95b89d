/* By this, kernels.py tells a library that was built from other source than its own. */

#include "kernels.h"

KERNEL int edition(void) { return EDITION; }
