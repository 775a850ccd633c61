/* Sample profiles and BOLT's need different parts of an ELF file, so each is read when wanted. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "common.h"

#include <pthread.h>

/* Set the first three members and zero the rest. Without a path there is no program. */
typedef struct program_shelf {
    const char *path, *debug_file;
    unsigned threads;
    pthread_mutex_t lock;
    struct shelved_program {
        bool was_tried;
        pfk_program *program;
        pfk_error err;
    } for_samples, for_bolt;
} program_shelf;

pfk_program_lender lender_from(program_shelf *shelf);
void free_shelf(program_shelf *shelf);

#endif
