#include "program.h"

static bool lend(void *user, uint32_t flags, const pfk_program **program, pfk_error *err)
{
    program_shelf *shelf = user;
    struct shelved_program *wanted = flags & PFK_FLOW ? &shelf->for_bolt : &shelf->for_samples;
    pfk_program_options options = {shelf->threads, printed_warnings, shelf->debug_file,
                                   .machine_code = flags & PFK_FLOW ? PFK_MACHINE_CODE_ONLY
                                                                    : PFK_MACHINE_CODE_NONE};
    pthread_mutex_lock(&shelf->lock);
    if (!wanted->was_tried &&
        !pfk_program_load(shelf->path, &options, &wanted->program, &wanted->err))
        wanted->program = NULL;
    wanted->was_tried = true;
    pthread_mutex_unlock(&shelf->lock);
    *program = wanted->program;
    if (!*program)
        *err = wanted->err;
    return *program;
}

pfk_program_lender lender_from(program_shelf *shelf)
{
    shelf->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    return (pfk_program_lender){shelf->path ? lend : NULL, shelf};
}

void free_shelf(program_shelf *shelf)
{
    pfk_program_free(shelf->for_samples.program);
    pfk_program_free(shelf->for_bolt.program);
}
