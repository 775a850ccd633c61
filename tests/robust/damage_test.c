/* Damaged files are refused with a cause, or read as something that the tools can work on. */
/* Needs: clang 14. */
#include "base/files/compress.h"
#include "tests/robust/samples.h"
#include "tests/support/shell.h"

#include <profkit/profkit.h>

#include <unistd.h>

enum {
    DAMAGED_FILES = 100000,
    MOST_MEMORY = 32 << 20, /* the files have under 2 KB */
};

/* What a frame may have reserved, untouched, at each reading. */
#define ZSTD_WINDOW ((size_t)1 << 31)

/* NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((weak)) int __sanitizer_install_malloc_and_free_hooks(
    void (*on_malloc)(const volatile void *block, size_t size),
    void (*on_free)(const volatile void *block));
/* NOLINTEND(bugprone-reserved-identifier) */

static size_t allocated;

static void count_allocation(const volatile void *block, size_t size)
{
    (void)block;
    allocated += size;
}

static void ignore_release(const volatile void *block)
{
    (void)block;
}

/* What is wrong with how the file was handled, or NULL. */
static const char *complaint_about(const char *data, size_t size, bool also_convert)
{
    pfk_validation *validation;
    pfk_error err;
    /* Compilers skip an unknown section or key, so that passes; converting it needs consent. */
    pfk_validate_options options = {.read = {.threads = 1, .allow_loss = true}};
    if (!pfk_validate_memory(data, size, "file", &options, &validation, &err))
        return "validation ran out of memory";
    bool passed = validation->passed;
    pfk_validation_free(validation);
    pfk_profile *profile;
    if (!also_convert)
        return NULL;
    if (!pfk_read_memory(data, size, &options.read, &profile, &err))
        return passed ? "it passed, but cannot be read" : !err.cause[0] ? "no cause" : NULL;
    char *written;
    bool ok = pfk_write_memory(profile, &(pfk_write_options){.threads = 1}, &written, &size, &err);
    free(written);
    pfk_profile_free(profile);
    return ok || err.code != PFK_E_MEMORY ? NULL : "writing ran out of memory";
}

TEST_LOOP(damaged_files_give_no_crash_and_take_little_memory, SAMPLE_FILES)
{
    bytes intact = sample_file((size_t)_i);
    if (__sanitizer_install_malloc_and_free_hooks)
        __sanitizer_install_malloc_and_free_hooks(count_allocation, ignore_release);
    uint64_t random = (uint64_t)_i;
    char *work = kept(malloc(intact.size));
    for (int round = 0; round < DAMAGED_FILES / SAMPLE_FILES; round++) {
        size_t size = damage(memcpy(work, intact.data, intact.size), intact.size, &random);
        size = size && round % 3 == 0 ? damage(work, size, &random) : size;
        /* At the block's end, so that a read past the file is caught. */
        const char *data = memmove(work + intact.size - size, work, size);
        allocated = 0;
        const char *complaint = complaint_about(data, size, round % 8 == 0);
        if (complaint || allocated > MOST_MEMORY + (pfk_is_zstd(data, size) ? 2 * ZSTD_WINDOW : 0))
            ck_abort_msg("round %d: %s", round, complaint ? complaint : "too much memory");
    }
}

static const char *const commands[] = {
    "convert cut -o out",
    "merge whole cut -o out",
    "merge whole whole --program cut -o out",
    "remap cut --program whole -o out",
    "remap whole --program cut -o out",
    "infer cut --program whole -o out",
    "validate cut",
    "validate whole --baseline cut",
    "show cut",
    "show cut --function main",
    "show cut --show-sec-info-only",
    "overlap whole cut",
    "diff cut whole",
};

/* Commands read through the same few calls, each of which gets every length. */
TEST_LOOP(every_cut_of_extbinary_is_refused_however_it_is_read, 5)
{
    bytes file = sample_file(3 + (size_t)_i);
    for (size_t size = 0; size < file.size; size++) {
        pfk_profile *profile;
        pfk_validation *validation;
        pfk_error err;
        for (int way = 0; way < 3; way++) {
            pfk_read_options options = {.only_function = way == 1 ? "main" : NULL,
                                        .only_sections = way == 2};
            ck_assert(!pfk_read_memory(file.data, size, &options, &profile, &err) &&
                      err.code == (size ? PFK_E_TRUNCATED : PFK_E_EMPTY));
        }
        assert_ok(pfk_validate_memory(file.data, size, "cut", NULL, &validation, &err), &err);
        ck_assert_str_eq(validation->files->findings->rule->name, "truncated");
        pfk_validation_free(validation);
    }
}

TEST_LOOP(every_command_refuses_a_cut_file, PFK_COUNT_OF(commands))
{
    bytes file = sample_file(4);
    write_bytes("whole", file.data, file.size);
    const size_t sizes[] = {5, 100, file.size - 1};
    for (size_t i = 0; i < PFK_COUNT_OF(sizes); i++) {
        write_bytes("cut", file.data, sizes[i]);
        outcome result = run(formatted("profkit %s", commands[_i]));
        ck_assert_int_eq(result.status, 1);
        assert_contains(formatted("%s%s", result.out, result.err), "cut: offset 0x");
        ck_assert(access("out", F_OK));
    }
}
