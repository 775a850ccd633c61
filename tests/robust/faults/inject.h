/* Making one call fail: an allocation anywhere in the process, or a system call of the library. */
#ifndef TESTS_ROBUST_FAULTS_INJECT_H
#define TESTS_ROBUST_FAULTS_INJECT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum fault {
    FAULT_NONE,
    FAULT_MEMORY,     /* also within libyaml, zstd, libdeflate and the C library */
    FAULT_OWN_MEMORY, /* only where profkit itself asks */
    FAULT_IO,
} fault;

/* Let `successes` calls of that sort succeed, and the next one fail. For one thread. */
void arm_fault(fault sort, size_t successes);

/* Whether the fault has happened. */
bool disarm_fault(void);

#endif
