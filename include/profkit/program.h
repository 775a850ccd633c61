/* A program: what the tools need to know of one version of the code. */
#ifndef PROFKIT_PROGRAM_H
#define PROFKIT_PROGRAM_H

#include <profkit/io.h>

/* It never changes, so any number of threads may use it at once. */
typedef struct pfk_program pfk_program;

/* Whether to read an ELF file's functions and blocks as BOLT sees them, as its profiles need. */
typedef enum pfk_machine_code {
    PFK_MACHINE_CODE_NONE,
    PFK_MACHINE_CODE_ALSO,
    PFK_MACHINE_CODE_ONLY, /* the file then needs neither debug information nor probes */
} pfk_machine_code;

/* Where distributions install debug files. It is searched after the directories that are given. */
#define PFK_SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

/* Directories that hold debug files, by build ID or under the name in a binary's debug link. */
typedef struct pfk_debug_directories {
    const char *const *paths;
    size_t count;
} pfk_debug_directories;

typedef struct pfk_program_options {
    unsigned threads; /* default: all cores */
    pfk_warnings warnings;
    /* The symbols and debug information of a stripped ELF file. By default they are searched for.
     */
    const char *debug_file;
    /*
     * Take bit 60 of a probe descriptor's checksum for always_inline, and bit 61 for noinline. This
     * is provisional: no released compiler sets them.
     */
    bool descriptor_attributes;
    pfk_machine_code machine_code;
    /* Also note where the machine code is in the source, which helps to match two binaries. */
    bool machine_sources;
    bool allow_mismatch; /* as by pfk_program_allow_mismatch() */
    /* Read from an ELF file only the records of its instrumentation, as those profiles need. */
    bool instrumentation;
    /* Also note the source lines of the code, and the files' checksums, for annotating. */
    bool source_lines;
    /* Read from an ELF file only the names and sizes of its functions' symbols, for ordering. */
    bool symbols_only;
    pfk_debug_directories debug_directories;
    PFK_ROOM_TO_GROW(6);
} pfk_program_options;

/*
 * Load an ELF file, LLVM IR text (also a directory of it), a program description or a profile,
 * recognised by content. This call needs elfutils and Zydis. `options` may be NULL. On failure
 * `*program` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_program_load(const char *path, const pfk_program_options *options,
                                            pfk_program **program, pfk_error *err);

/*
 * Loads a program on demand, for a call that learns only as it reads which family of profile needs
 * it. Given a profile's flags, `provide` gives a program that lasts for the rest of the call, the
 * same one for each profile of a family. Its failure ends the call. Any thread may call it.
 */
typedef struct pfk_program_provider {
    bool (*provide)(void *user, uint32_t flags, const pfk_program **program, pfk_error *err);
    void *user;
} pfk_program_provider;

/*
 * A provider that does pfk_program_load() once for each kind of profile that asks, and itself
 * chooses `machine_code`. Warnings come on the thread that asks. `path` and the strings in
 * `options`, which may be NULL, are borrowed until it is closed. On failure `*provider` is all
 * zero.
 */
PFK_API PFK_NODISCARD bool pfk_provider_open(const char *path, const pfk_program_options *options,
                                             pfk_program_provider *provider, pfk_error *err);

/* Free its programs. `*provider` comes from pfk_provider_open(), or is all zero. */
PFK_API void pfk_provider_close(pfk_program_provider *provider);

/* Get the program for a profile with these flags. An all-zero provider leaves `*program` as it is.
 */
PFK_API PFK_NODISCARD bool pfk_provide_program(const pfk_program_provider *provider, uint32_t flags,
                                               const pfk_program **program, pfk_error *err);

/* Read a YAML description from `data`, which is borrowed for the call. */
PFK_API PFK_NODISCARD bool pfk_program_parse(const void *data, size_t size, pfk_program **program,
                                             pfk_error *err);

/* What a profile shows of the code that it was taken from. The profile is not needed afterwards. */
PFK_API PFK_NODISCARD bool pfk_program_of_profile(const pfk_profile *profile, pfk_program **program,
                                                  pfk_error *err);

/*
 * A call that is given a profile and a program fails with PFK_E_MISMATCH if the profile is not of
 * some version of that program. This turns the check off. Call it before the program is first used.
 */
PFK_API void pfk_program_allow_mismatch(pfk_program *program);

/* Replace the file at `path` ("-": standard output) with the YAML description. */
PFK_API PFK_NODISCARD bool pfk_program_write(const pfk_program *program, const char *path,
                                             unsigned threads, pfk_error *err);

PFK_API size_t pfk_program_function_count(const pfk_program *program);

/* `program` may be NULL. */
PFK_API void pfk_program_free(pfk_program *program);

#endif
