/* profkit inspect, which writes a program's description. */
#include "cli/program.h"

typedef struct inspect_settings {
    const char *output;
    const char *debug_file;
    input_settings input;
} inspect_settings;

static const option_group inspect_options = {
    "Options",
    (const option[]){
        {"o|output", OPTION_STRING, offsetof(inspect_settings, output), "FILE",
         "write here (default: standard output); .zst and .gz compress", .role = FILE_WRITTEN},
        DEBUG_FILE_OPTION(offsetof(inspect_settings, debug_file)),
        DEBUG_DIR_OPTION(offsetof(inspect_settings, input)),
        {"allow-mismatch", OPTION_FLAG, offsetof(inspect_settings, input.allow_mismatch), NULL,
         "accept a debug file that seems to be of another build"},
        {"j|num-threads", OPTION_NUMBER, offsetof(inspect_settings, input.threads), "N",
         "use N threads (default: all cores)", .max = UINT32_MAX},
        {0},
    },
};

static int run_inspect(const void *given, string_list operands)
{
    const inspect_settings *settings = given;
    pfk_program *program;
    pfk_error err;
    pfk_program_options options =
        program_from(NULL, settings->debug_file, &settings->input).options;
    bool ok = pfk_program_load(operands.items[0], &options, &program, &err) &&
              pfk_program_write(program, output_path(settings->output), options.threads, &err);
    pfk_program_free(program);
    return ok ? EXIT_DONE : fail(&err);
}

const command inspect_command = {
    .name = "inspect",
    .summary = "describe a binary's functions, for use with --program",
    .usage = "PROGRAM [-o program.yaml]",
    .description =
        "Describe an executable or shared library for x86-64 or AArch64, in YAML: its\n"
        "functions with their checksums, locations, calls, control flow and inlining.\n"
        "The description serves wherever the binary does as --program or --old-program,\n"
        "so keep it with the profiles of that build. Given a profile instead, it\n"
        "describes the code that was sampled. Given LLVM IR text, as a file or a\n"
        "directory, it keeps what a remap needs of that.\n"
        "\n"
        "Build with -g and either -fdebug-info-for-profiling or\n"
        "-fpseudo-probe-for-profiling.\n",
    .examples = "profkit inspect build/server -o server.yaml.zst\n"
                "profkit inspect /usr/bin/server --debug-file server.debug -o server.yaml\n",
    .groups = {{&inspect_options}},
    .settings_size = sizeof(inspect_settings),
    .min_operands = 1,
    .max_operands = 1,
    .run = run_inspect,
};
