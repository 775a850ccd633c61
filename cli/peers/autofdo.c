/* The options of create_llvm_prof and create_gcov, and what they mean for generate. */
#include "cli/peers/autofdo.h"

#include <string.h>

#define FIELD(name) offsetof(autofdo_settings, name)

const option_group autofdo_options = {
    "As create_llvm_prof and create_gcov spell it",
    (const option[]){
        {"profile", OPTION_STRING, FIELD(recording), "FILE",
         "the recording (default, with --out or --gcov: perf.data)"},
        {"out", OPTION_STRING, FIELD(out), "FILE", "-o, with --format=text as the default",
         .role = FILE_RESULT},
        {"gcov", OPTION_STRING, FIELD(gcov), "FILE", "-o, with --to gcov as the default",
         .role = FILE_RESULT},
        {"gcov_version", OPTION_CHOICE, FIELD(gcov_version), "1|2|3", "--gcov-version"},
        {"use_lbr", OPTION_TOGGLE, FIELD(use_lbr), NULL, "=false: --basic-events"},
        {"prof_sym_list", OPTION_FLAG, FIELD(symbol_list), NULL, "--populate-profile-symbol-list"},
        /* The recording and the binary show what these say. */
        {"profiler", OPTION_CHOICE, FIELD(profiler), "perf|perf_spe|text"},
        {"use_fs_discriminator|use_discriminator_encoding", OPTION_IGNORED},
        {"disassemble_arm_branches|logtostderr|alsologtostderr", OPTION_IGNORED},
        {0},
    },
};

static bool contradicts(const char *first, const char *second)
{
    return first && second && strcmp(first, second) != 0;
}

int follow_autofdo(const autofdo_settings *autofdo, planning_settings *settings,
                   bool has_recordings, string_list *recordings)
{
    output_settings *output = &settings->output;
    const char *path = autofdo->out ? autofdo->out : autofdo->gcov;
    if (contradicts(path, autofdo->gcov) || contradicts(path, output->path))
        return usage_error("-o, --out and --gcov all name the output; pass one");
    if (autofdo->gcov_version && output->gcov_version &&
        autofdo->gcov_version != output->gcov_version)
        return usage_error(
            "--gcov_version and --gcov-version contradict each other; give only one");
    if (autofdo->gcov_version)
        output->gcov_version = autofdo->gcov_version;
    if (autofdo->recording || (path && !has_recordings))
        append_string(recordings, autofdo->recording ? autofdo->recording : "perf.data");
    if (!path)
        return EXIT_DONE;
    output->path = path;
    if (!output->format && !settings->plan.format)
        settings->plan.format = autofdo->out ? "text" : "gcov";
    return EXIT_DONE;
}
