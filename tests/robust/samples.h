/* Small profiles that between them have everything, and a file of them in each format. */
#ifndef TESTS_ROBUST_SAMPLES_H
#define TESTS_ROBUST_SAMPLES_H

#include "tests/support/profiles.h"

extern const char sample_lines[], sample_probes[], sample_contexts[];

/* `index` is below SAMPLE_FILES. */
bytes sample_file(size_t index);

enum {
    SAMPLE_FILES = 16
};

#endif
