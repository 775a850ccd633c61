/* The library's remedies, worded with this program's options. */
#include "cli/common.h"

#include <string.h>

/* Each follows its cause after "; ". */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each entry is designated. */
static const char *const advice[] = {
    [PFK_REMEDY_ALLOW_LOSS] = "pass --allow-loss to accept that loss",
    [PFK_REMEDY_OTHER_FORMAT] = "write another format, such as yaml, or pass --allow-loss",
    [PFK_REMEDY_ALLOW_EMPTY] = "pass --allow-empty to write it anyway",
    [PFK_REMEDY_CHOOSE_GCOV_VERSION] = "choose one with --gcov-version",
    [PFK_REMEDY_WRITE_TO_FILE] = "name a file with -o, or ask for --to text",
    [PFK_REMEDY_MANGLED_NAME] = "give its mangled name, which --no-demangle shows",
    [PFK_REMEDY_USE_AS_PROGRAM] = "give it as --program, or to 'profkit inspect'",
    [PFK_REMEDY_READ_AS_PROFILE] = "'profkit convert FILE --program BINARY' reads it as a profile",
    [PFK_REMEDY_GENERATE] = "'profkit generate FILE --program BINARY' makes one from it",

    [PFK_REMEDY_GIVE_PROGRAM] = "give the binary with --program",
    [PFK_REMEDY_GIVE_OLD_PROGRAM] = "give the binary that was profiled with --old-program",
    [PFK_REMEDY_REMAP_FROM_OLD_PROGRAM] =
        "give 'profkit remap' the profiled binary with --old-program, or pass --allow-loss",
    [PFK_REMEDY_REMAP_FIRST] =
        "carry the profile over with 'profkit remap' first, or pass --allow-loss",
    [PFK_REMEDY_ALLOW_MISMATCH] = "pass --allow-mismatch to go on anyway",
    [PFK_REMEDY_GIVE_DEBUG_FILE] =
        "pass its debug file with --debug-file, or its directory with --debug-dir",
    [PFK_REMEDY_GIVE_DEBUG_DIRECTORY] = "pass its directory with --debug-dir",
    [PFK_REMEDY_SKIP_DESCRIPTION] = "give the binary or BOLT's YAML itself as --program",

    [PFK_REMEDY_CHOOSE_VERSION] =
        "name it with --program (the newest input will do), or pass --heaviest",
    [PFK_REMEDY_DROP_REMOVED] = "pass --allow-loss to drop such functions",
    [PFK_REMEDY_NORMALIZE] = "pass --normalize",
    [PFK_REMEDY_MIX_EVENTS] = "merge each kind by itself, or pass --allow-mismatch",
    [PFK_REMEDY_RECONCILE_FS] = "pass --fs-discriminator-pass=Base to keep what they share, or "
                                "--profile-isfs if both are flow-sensitive",
    [PFK_REMEDY_ASSUME_FS] = "pass --profile-isfs if the profile is text that does not say so",

    [PFK_REMEDY_CONVERT_TO_PROBES] =
        "if the binary has pseudo probes, 'profkit convert --program BINARY --to extbinary' turns "
        "BOLT's profile into a sample profile",
    [PFK_REMEDY_CONVERT_TO_OFFSETS] =
        "'profkit convert --program BINARY --to fdata' turns BOLT's YAML into fdata",
    [PFK_REMEDY_KEEP_CONTEXTS] =
        "generate it from samples with stacks, with --no-preinline and --keep-contexts",

    [PFK_REMEDY_GIVE_CORRELATED_BINARY] =
        "give that file to merge or convert with --binary-file or --debug-info",
    [PFK_REMEDY_COMPLETE_RAWS] = "its counters are whole, so merge --complete-raws can take them",
    [PFK_REMEDY_NAME_LLVM] = "name a later release with --for-llvm to keep them",
    [PFK_REMEDY_KEEP_VTABLE_NAMES] = "--keep-vtable-symbols keeps them",

    [PFK_REMEDY_CHOOSE_PROCESS] = "choose a process with --pid",
    [PFK_REMEDY_CHOOSE_EVENT] = "choose one with --perf-event",
    [PFK_REMEDY_ACCEPT_EVENT] = "to count such an event anyway, name it with --perf-event",
    [PFK_REMEDY_IGNORE_BRANCHES] = "or pass --basic-events to count only where samples were taken",
    [PFK_REMEDY_TELL_BUILDS_APART] = "or choose a process with --pid; if the files are copies of "
                                     "one build, pass --allow-mismatch",
    [PFK_REMEDY_GIVE_KERNEL] = "for vmlinux, pass --kernel",
    [PFK_REMEDY_SKIP_BINARIES] = "pass --failure-mode=all to go on without this binary",
    [PFK_REMEDY_FIND_OR_SKIP_BINARY] = "name the directory of its debug file with --debug-dir, or "
                                       "pass --failure-mode=all to go on without this binary",

    [PFK_REMEDY_ALL_FUNCTIONS] = "--max-functions 0 keeps everything",
    [PFK_REMEDY_GIVE_SOURCE] = "point --source-dir at the source of this build",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

const char *advice_for(pfk_remedy remedy)
{
    return remedy < sizeof advice / sizeof *advice ? advice[remedy] : NULL;
}

/*
 * The next step after an error, or NULL. What is wrong at some byte of a binary file means little
 * to a user, so such an error gets general advice, unless its cause has its own after a semicolon.
 */
static const char *next_step(const pfk_error *err)
{
    bool is_damage = err->code == PFK_E_MALFORMED || err->code == PFK_E_TRUNCATED;
    if (!err->remedy && is_damage && err->offset != PFK_NO_OFFSET && !strstr(err->cause, "; "))
        return "get an undamaged copy of the file, or make it again";
    return advice_for(err->remedy);
}

const char *describe_error(const pfk_error *err, char text[MESSAGE_SIZE])
{
    size_t length = strlen(pfk_error_format(err, text, MESSAGE_SIZE));
    const char *step = next_step(err);
    if (step)
        snprintf(text + length, MESSAGE_SIZE - length, "; %s", step);
    return text;
}
