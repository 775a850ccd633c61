/* What validation finds, in brief. */
#ifndef TESTS_VALIDATE_FINDINGS_H
#define TESTS_VALIDATE_FINDINGS_H

#include "tests/support/profiles.h"
#include "tests/support/shell.h"

/* Such as "syntax:2:f empty": each finding's rule, line and function, as far as it has them. */
char *findings_in(const char *text);

/* The same for the file at `path`, and without notes. `program` and `baseline` may be NULL. */
char *findings_at(const char *path, const char *program, const char *baseline);

#endif
