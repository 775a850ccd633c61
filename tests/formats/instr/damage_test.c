/* Cut and damaged instrumentation profiles, and what a reader's cache makes of them. */
#include "formats/format.h"
#include "model/instr/body.h"
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <sys/mman.h>
#include <unistd.h>

#define RAWS "random-raws a functions=6 counters=2 executed=100 "
#define INDEXED " && profkit convert a1.profraw -o a1.profraw --to profdata "

static const char *const binary_samples[] = {
    RAWS "ir values vtables temporal",
    RAWS "mcdc bytes temporal version=11 bits=32 big-endian",
    RAWS "ir values version=5",
    RAWS "mcdc version=9",
    RAWS "cs values vtables temporal" INDEXED,
    RAWS "mcdc" INDEXED "--for-llvm 23",
    RAWS "ir values" INDEXED "--for-llvm 14",
    RAWS "ir" INDEXED "--for-llvm 16",
};

static bytes sample(int index)
{
    output_of(binary_samples[index]);
    bytes file;
    file.data = read_file("a1.profraw", &file.size);
    return file;
}

static void count_warning(void *count, const pfk_error *warning)
{
    (void)warning;
    ++*(size_t *)count;
}

/* A raw profile that ends where its values start is what continuous mode writes. */
TEST_LOOP(every_cut_is_refused_except_just_before_the_values, PFK_COUNT_OF(binary_samples))
{
    bytes file = sample(_i);
    size_t accepted = 0;
    size_t warnings = 0;
    pfk_read_options options = {.threads = 1, .warnings = {count_warning, &warnings}};
    for (size_t size = sizeof(uint64_t); size < file.size; size++) {
        pfk_profile *profile;
        pfk_error err;
        if (pfk_read_memory(file.data, size, &options, &profile, &err)) {
            ck_assert(profile->instr->sites.count && !profile->instr->values.count);
            accepted++;
        } else if (err.code != PFK_E_TRUNCATED || err.offset > size) {
            ck_abort_msg("cut at %zu: %s", size, message_of(&err));
        }
        pfk_profile_free(profile);
    }
    ck_assert_uint_eq(accepted, _i == 0 || _i == 2);
    ck_assert_uint_eq(warnings, accepted);
}

/* The profile as YAML, or the message; to free(). It does not fold, so nothing hides a record. */
static char *verdict_on(pfk_profile *profile, const char *path)
{
    pfk_error err = {0};
    pfk_profile_clear(profile);
    if (!pfk_read_into(profile, path, &(pfk_read_options){.threads = 1}, &err))
        return err.code == PFK_E_MEMORY || !err.cause[0] ? NULL : strdup(err.cause);
    pfk_write_options options = {pfk_format_named("yaml"), .threads = 1, .allow_loss = true,
                                 .allow_empty = true};
    char *text;
    size_t size;
    if (!pfk_profile_check(profile, &err) ||
        !pfk_write_memory(profile, &options, &text, &size, &err))
        return NULL;
    char *copy = strndup(text, size);
    free(text);
    return copy;
}

/* Whatever a reader has seen before, it has to make the same of a file as a fresh one does. */
TEST_LOOP(a_cache_hides_no_damage, PFK_COUNT_OF(binary_samples))
{
    bytes intact = sample(_i);
    int fd = memfd_create("damaged", 0);
    const char *path = formatted("/proc/self/fd/%d", fd);
    pfk_profile *reused = pfk_profile_new(&pfk_instr_family, NULL);
    char *work = kept(malloc(intact.size));
    for (size_t at = 0; at < intact.size; at++) {
        memcpy(work, intact.data, intact.size);
        work[at] = (char)(work[at] ^ 1 << at * 5 / 8 % 8);
        ck_assert(pwrite(fd, work, intact.size, 0) == (ssize_t)intact.size);
        free(verdict_on(reused, "a1.profraw"));
        pfk_profile *fresh = pfk_profile_new(&pfk_instr_family, NULL);
        char *expected = verdict_on(fresh, path);
        char *actual = verdict_on(reused, path);
        if (!expected || !actual || strcmp(expected, actual) != 0)
            ck_abort_msg("byte %zu: %.500s\nis not\n%.500s", at, actual, expected);
        free(expected);
        free(actual);
        pfk_profile_free(fresh);
    }
    pfk_profile_free(reused);
    close(fd);
}

enum {
    DAMAGED_FILES = 100000
};

TEST_LOOP(damaged_files_give_no_crash, PFK_COUNT_OF(binary_samples))
{
    bytes intact = sample(_i);
    uint64_t random = (uint64_t)_i;
    char *work = kept(malloc(intact.size));
    for (size_t round = 0; round < DAMAGED_FILES / PFK_COUNT_OF(binary_samples); round++) {
        size_t size = damage(memcpy(work, intact.data, intact.size), intact.size, &random);
        size = size && round % 3 == 0 ? damage(work, size, &random) : size;
        /* At the block's end, so that a read past the file is caught. */
        const char *data = memmove(work + intact.size - size, work, size);
        pfk_profile *profile;
        pfk_error err = {0};
        char *written = NULL;
        bool ok = pfk_read_memory(data, size, &(pfk_read_options){.threads = 1}, &profile, &err);
        if (ok && !pfk_profile_check(profile, &err))
            ck_abort_msg("round %zu: %s", round, err.cause);
        ok = ok && (round % 8 || pfk_write_memory(profile, &(pfk_write_options){.threads = 1},
                                                  &written, &size, &err));
        if (!ok && (err.code == PFK_E_MEMORY || !err.cause[0]))
            ck_abort_msg("round %zu: code %d", round, err.code);
        free(written);
        pfk_profile_free(profile);
    }
}
