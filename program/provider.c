/* Each family of profile needs other parts of an ELF file, so a program is loaded for each on
 * demand. */
#include "base/error.h"
#include "model/family.h"

#include <profkit/program.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct loaded_program {
    pfk_program *program;
    bool has_failed;
    pfk_error err;
} loaded_program;

typedef struct program_cache {
    const char *path;
    pfk_program_options options;
    pthread_mutex_t lock;
    loaded_program by_family[PFK_FAMILY_COUNT];
} program_cache;

static bool provide(void *user, uint32_t flags, const pfk_program **program, pfk_error *err)
{
    program_cache *from = user;
    const pfk_family *family = pfk_family_of(flags);
    loaded_program *wanted = &from->by_family[family->id];
    pfk_program_options options = from->options;
    options.machine_code =
        family->needs_machine_code ? PFK_MACHINE_CODE_ONLY : PFK_MACHINE_CODE_NONE;
    options.instrumentation = family->needs_instrumentation;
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

bool pfk_provider_open(const char *path, const pfk_program_options *options,
                       pfk_program_provider *provider, pfk_error *err)
{
    *provider = (pfk_program_provider){0};
    if (strcmp(path, "-") != 0 && access(path, R_OK))
        return pfk_fail_io(err, path, "cannot open");
    program_cache *made = malloc(sizeof *made);
    if (!made)
        return pfk_fail_memory(err);
    *made = (program_cache){path, options ? *options : (pfk_program_options){0},
                            PTHREAD_MUTEX_INITIALIZER};
    *provider = (pfk_program_provider){provide, made};
    return true;
}

void pfk_provider_close(pfk_program_provider *provider)
{
    program_cache *from = provider->user;
    if (!from)
        return;
    for (size_t i = 0; i < PFK_FAMILY_COUNT; i++)
        pfk_program_free(from->by_family[i].program);
    free(from);
}
