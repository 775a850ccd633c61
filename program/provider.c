/* Sample profiles and BOLT's need different parts of an ELF file, so each is read when wanted. */
#include "base/error.h"

#include <profkit/program.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct loan {
    pfk_program *program;
    bool has_failed;
    pfk_error err;
} loan;

typedef struct shelf {
    const char *path;
    pfk_program_options options;
    pthread_mutex_t lock;
    loan for_samples, for_bolt, for_instr;
} shelf;

static bool lend(void *user, uint32_t flags, const pfk_program **program, pfk_error *err)
{
    shelf *from = user;
    loan *wanted = flags & PFK_BOLT           ? &from->for_bolt
                   : flags & PFK_INSTRUMENTED ? &from->for_instr
                                              : &from->for_samples;
    pfk_program_options options = from->options;
    options.machine_code = flags & PFK_BOLT ? PFK_MACHINE_CODE_ONLY : PFK_MACHINE_CODE_NONE;
    options.instrumentation = flags & PFK_INSTRUMENTED;
    pthread_mutex_lock(&from->lock);
    if (!wanted->program && !wanted->has_failed)
        wanted->has_failed =
            !pfk_program_load(from->path, &options, &wanted->program, &wanted->err);
    pthread_mutex_unlock(&from->lock);
    *program = wanted->program;
    if (wanted->has_failed)
        *err = wanted->err;
    return !wanted->has_failed;
}

bool pfk_lender_open(const char *path, const pfk_program_options *options,
                     pfk_program_lender *lender, pfk_error *err)
{
    *lender = (pfk_program_lender){0};
    if (strcmp(path, "-") != 0 && access(path, R_OK))
        return pfk_fail_io(err, path, "cannot open");
    shelf *made = malloc(sizeof *made);
    if (!made)
        return pfk_fail_memory(err);
    *made = (shelf){path, options ? *options : (pfk_program_options){0}, PTHREAD_MUTEX_INITIALIZER};
    *lender = (pfk_program_lender){lend, made};
    return true;
}

void pfk_lender_close(pfk_program_lender *lender)
{
    shelf *from = lender->user;
    if (!from)
        return;
    pfk_program_free(from->for_samples.program);
    pfk_program_free(from->for_bolt.program);
    pfk_program_free(from->for_instr.program);
    free(from);
}
