/* profkit generate, which makes profiles from recordings and their binaries. */
#include "cli/commands/generate_output.h"
#include "cli/files.h"
#include "cli/peers/autofdo.h"
#include "cli/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct generate_settings {
    planning_settings shared;
    many_inputs_settings many;
    autofdo_settings autofdo;
    const char *debug_file, *profile, *bolt_yaml, *llvm_bolt, *event;
    string_list programs, recordings;
    bool kernel, by_line, ignore_stacks, zero_all, sum_totals, symbol_list, unsymbolized,
        from_first_segment, pre_aggregated, ignore_branches, impute, ignore_build_id, keep_samples;
    int bolt_format;
    toggle symbol_functions, missing_frames, offsets, skip_interrupts;
    number pid;
    const char *recursion, *depth, *stack_depth, *search_depth;
} generate_settings;

enum {
    BOLT_FORMAT_YAML = 2
};

#define FIELD(name) offsetof(generate_settings, name)

static const option_group generate_options = {
    "Generating",
    (const option[]){
        {"program|binary", OPTION_LIST, FIELD(programs), "ELF",
         "an executable, library, vmlinux or module that was recorded, or a directory of them; may "
         "be repeated",
         .role = FILE_FOUND},
        {"debug-file|debug-binary", OPTION_STRING, FIELD(debug_file), "FILE",
         "the symbols and debug information, if ELF is stripped"},
        DEBUG_DIR_OPTION(FIELD(shared.input)),
        {"p|perfscript|ps|perfdata|pd|unsymbolized-profile|up", OPTION_LIST, FIELD(recordings),
         "FILE", "one more recording, of any kind"},
        {"llvm-sample-profile", OPTION_STRING, FIELD(profile), "FILE",
         "do as 'profkit preinline FILE'", .role = FILE_UPDATED},
        ALLOW_MISMATCH_OPTION(FIELD(shared.input)),
        {"kernel", OPTION_FLAG, FIELD(kernel), NULL,
         "ELF is the kernel, although its addresses do not show it"},
        {"ignore-build-id|ignore_build_id", OPTION_FLAG, FIELD(ignore_build_id), NULL,
         "accept a binary with another build ID, but keep the other checks"},
        {"perf-event", OPTION_STRING, FIELD(event), "EVENT",
         "count only the samples of this event"},
        {"pid", OPTION_NUMBER, FIELD(pid), "PID", "count only this process", .max = INT32_MAX},
        {"ignore-stack-samples", OPTION_FLAG, FIELD(ignore_stacks), NULL,
         "make no calling contexts, although there are stacks"},
        {"basic-events|ba|nl", OPTION_FLAG, FIELD(ignore_branches), NULL,
         "count only where samples were taken, although there are branch records"},
        {"pa", OPTION_FLAG, FIELD(pre_aggregated), NULL,
         "the recordings are pre-aggregated, whatever they look like"},
        {"impute-trace-fall-through", OPTION_FLAG, FIELD(impute), NULL,
         "for fdata, guess how far control ran after each sample's newest branch"},
        {"no-infer", OPTION_FLAG, FIELD(keep_samples), NULL,
         "for BOLT, write timer samples as they are (no_lbr), and infer no edges"},
        {"llvm-bolt", OPTION_STRING, FIELD(llvm_bolt), "NAME",
         "the llvm-bolt that computes the hashes of BOLT's YAML (default: that on the PATH)"},
        {"use-dwarf-correlation", OPTION_FLAG, FIELD(by_line), NULL,
         "count source lines, although there are probes"},
        {"load-function-from-symbol", OPTION_TOGGLE, FIELD(symbol_functions), NULL,
         "=false: with probes, know only the functions that the debug information has"},
        {"fill-zero-for-all-funcs", OPTION_FLAG, FIELD(zero_all), NULL,
         "list functions without samples too"},
        {"update-total-samples", OPTION_FLAG, FIELD(sum_totals), NULL,
         "make each total the sum of its locations"},
        {"populate-profile-symbol-list", OPTION_FLAG, FIELD(symbol_list), NULL,
         "put all functions in the symbol list"},
        {"compress-recursion", OPTION_STRING, FIELD(recursion), "N",
         "remove repeats of up to N frames from contexts (default, for this and the next three: "
         "-1, no limit)"},
        {"csprof-max-context-depth", OPTION_STRING, FIELD(depth), "N",
         "keep the last N callers of a context"},
        {"csprof-max-unsymbolized-context-depth", OPTION_STRING, FIELD(stack_depth), "N",
         "with probes, keep the last N return addresses"},
        {"max-search-depth", OPTION_STRING, FIELD(search_depth), "N",
         "restore the missing frames of up to N tail calls in a row"},
        {"infer-missing-frames", OPTION_TOGGLE, FIELD(missing_frames), NULL,
         "=false: do not restore the frames of tail calls"},
        {"skip-symbolization", OPTION_FLAG, FIELD(unsymbolized), NULL,
         "write the counts of ranges and branches instead of a profile"},
        {"use-offset", OPTION_TOGGLE, FIELD(offsets), NULL,
         "=false: such counts have addresses, not offsets from the code segment"},
        {"use-first-loadable-segment-as-base", OPTION_FLAG, FIELD(from_first_segment), NULL,
         "the offsets of such counts are from the first loadable segment"},
        {"profile-format", OPTION_CHOICE, FIELD(bolt_format), "fdata|yaml"},
        {"w", OPTION_STRING, FIELD(bolt_yaml), "FILE", .role = FILE_WRITTEN},
        {"show-detailed-warning|show-mmap-events|show-density", OPTION_IGNORED},
        {"strict|time-aggr|filter-mem-profile|spe", OPTION_IGNORED},
        {"ignore-interrupt-lbr", OPTION_TOGGLE, FIELD(skip_interrupts)},
        {"v", OPTION_IGNORED, .value = "N"},
        {"profile-density-threshold|profile-density-cutoff-hot", OPTION_IGNORED, .value = "N"},
        {0},
    },
};

static bool parse_limit(const char *text, struct pfk_context_limit *limit)
{
    if (!text || !strcmp(text, "-1"))
        return true;
    char *end;
    unsigned long long value = strtoull(text, &end, 10);
    *limit = (struct pfk_context_limit){true, (uint32_t)value};
    if (*text >= '0' && *text <= '9' && !*end && value <= UINT32_MAX)
        return true;
    usage_error("a limit on frames must be a whole number, or -1 for none, not '%s'", text);
    return false;
}

static bool options_from(const generate_settings *settings, pfk_generate_options *options)
{
    *options = (pfk_generate_options){
        .debug_file = settings->debug_file,
        .by_line = settings->by_line,
        .only_debug_functions = settings->symbol_functions == TOGGLE_OFF,
        .kernel = settings->kernel,
        .allow_mismatch = settings->shared.input.allow_mismatch,
        .allow_loss = settings->shared.output.allow_loss,
        .ignore_build_id = settings->ignore_build_id,
        .event = settings->event,
        .one_process = settings->pid.given,
        .pid = (uint32_t)settings->pid.value,
        .ignore_stacks = settings->ignore_stacks || is_autofdo(&settings->autofdo),
        .ignore_branches = settings->ignore_branches || settings->autofdo.use_lbr == TOGGLE_OFF,
        .keep_samples = settings->keep_samples || settings->ignore_branches,
        .pre_aggregated = settings->pre_aggregated,
        .impute_fall_throughs = settings->impute,
        .no_missing_frames = settings->missing_frames == TOGGLE_OFF,
        .zero_all_functions = settings->zero_all,
        .sum_totals = settings->sum_totals,
        .symbol_list = settings->symbol_list || settings->autofdo.symbol_list,
        .address_form = settings->offsets == TOGGLE_OFF ? PFK_ABSOLUTE
                        : settings->from_first_segment  ? PFK_FROM_FIRST_SEGMENT
                                                        : PFK_FROM_CODE_SEGMENT,
        .debug_directories = debug_directories_from(&settings->shared.input),
        .skip_bad_inputs = skips_bad_inputs(&settings->many),
        .progress = show_progress,
    };
    return parse_limit(settings->recursion, &options->recursion) &&
           parse_limit(settings->depth, &options->depth) &&
           parse_limit(settings->stack_depth, &options->stack_depth) &&
           parse_limit(settings->search_depth, &options->search_depth);
}

/* The output's format says which optimiser the profile is for. */
static int choose_optimiser(const generate_settings *settings, const pfk_format *format,
                            pfk_generate_options *options)
{
    bool writes_yaml = format == pfk_format_named("bolt-yaml");
    options->for_bolt = writes_yaml || format == pfk_format_named("fdata");
    if (settings->bolt_format &&
        (!options->for_bolt || writes_yaml != (settings->bolt_format == BOLT_FORMAT_YAML)))
        return usage_error("--profile-format and the output's format differ; pass one");
    if (settings->llvm_bolt && !writes_yaml && !settings->bolt_yaml)
        return usage_error("--llvm-bolt is for BOLT's YAML; pass --to bolt-yaml");
    if (format == pfk_format_named("gcov")) /* which holds neither contexts nor totals */
        options->ignore_stacks = options->sum_totals = true;
    if (options->for_bolt && settings->unsymbolized)
        return usage_error("--skip-symbolization writes no fdata; choose one");
    if (settings->skip_interrupts == TOGGLE_OFF)
        return usage_error(
            "the records of interrupts are always ignored; leave out --ignore-interrupt-lbr");
    const char *for_bolt = settings->impute         ? "--impute-trace-fall-through"
                           : settings->keep_samples ? "--no-infer"
                           : settings->bolt_yaml    ? "-w"
                                                    : NULL;
    if (for_bolt && !options->for_bolt)
        return usage_error("%s is for BOLT; pass --to fdata", for_bolt);
    return EXIT_DONE;
}

/* Each binary that has samples stays open, with its debug files, until all recordings are read. */
static void allow_many_open_files(void)
{
    struct rlimit limit;
    if (!getrlimit(RLIMIT_NOFILE, &limit))
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static bool has_several_programs(const generate_settings *settings)
{
    return settings->programs.count > 1 ||
           (settings->programs.count && is_directory(settings->programs.items[0]));
}

/* Source lines cannot be added to addresses, so the file must be alone. It is read a second time.
 */
static bool can_read_as_profile(const generate_settings *settings, const pfk_inputs *recordings,
                                const generate_output *output)
{
    struct stat status;
    const char *path = pfk_inputs_at(recordings, 0)->path;
    return pfk_inputs_count(recordings) == 1 && strcmp(path, "-") != 0 && !stat(path, &status) &&
           S_ISREG(status.st_mode) && settings->programs.count && !output->to_directory &&
           !output->for_bolt && !output->unsymbolized;
}

/* For a pprof file that has source lines in place of addresses. */
static int read_as_profile(const generate_settings *settings, pfk_inputs *recordings,
                           const generate_output *output)
{
    const planning_settings *shared = &settings->shared;
    given_program program =
        program_from(settings->programs.items[0], settings->debug_file, &shared->input);
    pfk_merge_options merging = {.read = read_options_from(&shared->input, &shared->output)};
    pfk_profile *profile = NULL;
    pfk_error err;
    bool ok = open_program(&program, &err);
    merging.provider = program.provider;
    ok = ok && pfk_merge(recordings, &merging, &profile, &err) &&
         (!is_given(settings->many.report) ||
          pfk_write_merge_report(recordings, settings->many.report, &err)) &&
         write_planned(shared, output->prepared, profile, &err);
    pfk_profile_free(profile);
    close_program(&program);
    if (ok)
        say("there are no addresses, so the profile has the samples of each source line");
    return ok ? EXIT_DONE : fail(&err);
}

/* The report also tells why there is no profile. */
static int read_and_write(const generate_settings *settings, pfk_inputs *recordings,
                          const pfk_generate_options *options, const generate_output *output)
{
    pfk_fleet *fleet;
    pfk_error err;
    if (output->to_directory)
        allow_many_open_files();
    start_progress();
    bool ok = pfk_fleet_read(recordings, settings->programs.items, settings->programs.count,
                             options, &fleet, &err);
    erase_progress();
    if (!ok && err.remedy == PFK_REMEDY_READ_AS_PROFILE &&
        can_read_as_profile(settings, recordings, output))
        return read_as_profile(settings, recordings, output);
    int status = !ok                        ? fail(&err)
                 : settings->programs.count ? write_profiles(fleet, output)
                                            : list_sampled_files(fleet, output);
    if (!ok && err.code == PFK_E_NOT_FOUND &&
        output->prepared->writing.format == pfk_format_named("yaml"))
        say("this YAML would be a sample profile, for a compiler; for BOLT, pass --to fdata");
    if (fleet && is_given(settings->many.report) && status != EXIT_USAGE &&
        !pfk_fleet_write_report(fleet, settings->many.report, &err))
        status = fail(&err);
    pfk_fleet_free(fleet);
    return status;
}

static int choose_output(const generate_settings *settings, generate_output *output)
{
    const char *path = output_path(settings->shared.output.path);
    bool is_stdout = !strcmp(path, "-");
    bool asks_for_profile = !is_stdout || settings->shared.output.format ||
                            settings->shared.plan.format || settings->unsymbolized;
    if (!settings->programs.count && asks_for_profile &&
        output->prepared->writing.format != pfk_format_named("json"))
        return usage_error("pass --program with the executable or library that was recorded");
    bool are_several = has_several_programs(settings);
    output->to_directory =
        are_several || is_directory(path) || (*path && path[strlen(path) - 1] == '/');
    if (are_several && (settings->debug_file || settings->kernel))
        return usage_error(settings->kernel ? "--kernel is for one binary, and vmlinux needs none"
                                            : "--debug-file is for one binary; use --debug-dir");
    if (are_several && settings->bolt_yaml)
        return usage_error("-w is for one binary; use --to bolt-yaml");
    if (are_several && !is_directory(path) &&
        (is_stdout || !access(path, F_OK) || pfk_format_for_path(path)))
        return usage_error("each binary gets a profile of its own, so pass a directory with -o");
    return EXIT_DONE;
}

static int generate(const generate_settings *settings, pfk_inputs *recordings)
{
    pfk_generate_options options;
    planning prepared;
    int status = options_from(settings, &options) ? prepare_planning(&settings->shared, &prepared)
                                                  : EXIT_USAGE;
    if (status != EXIT_DONE)
        return status;
    options.plan = prepared.options;
    options.descriptor_attributes = prepared.descriptor_attributes;
    status = choose_optimiser(settings, prepared.writing.format, &options);
    generate_output output = {&settings->shared,
                              &prepared,
                              .unsymbolized = settings->unsymbolized,
                              .for_bolt = options.for_bolt,
                              settings->bolt_yaml,
                              settings->llvm_bolt};
    if (status == EXIT_DONE)
        status = choose_output(settings, &output);
    if (status == EXIT_DONE)
        status = read_and_write(settings, recordings, &options, &output);
    pfk_program_free(prepared.attributes);
    return status;
}

/* "ELF -p RECORDING" is how perf2bolt is called, and that writes BOLT's formats under any name. */
static void follow_perf2bolt(generate_settings *settings, string_list *operands)
{
    bool is_its_form =
        !settings->programs.count && operands->count == 1 && settings->recordings.count;
    if (is_its_form)
        append_string(&settings->programs, operands->items[--operands->count]);
    output_settings *output = &settings->shared.output;
    if (!(is_its_form || settings->pre_aggregated || settings->bolt_format) || output->format ||
        settings->shared.plan.format || settings->unsymbolized)
        return;
    const pfk_format *named = pfk_format_for_path(output_path(output->path));
    if (settings->bolt_format)
        output->format = settings->bolt_format == BOLT_FORMAT_YAML ? "bolt-yaml" : "fdata";
    else if (named == pfk_format_named("yaml"))
        output->format = "bolt-yaml";
    else if (!named && is_its_form)
        output->format = "fdata";
}

/* Only the ELF files in a directory of programs are read, so an output may lie in it. */
static int guard_files(const generate_settings *settings, pfk_inputs *recordings)
{
    for (size_t i = 0; i < settings->programs.count; i++)
        if (!is_directory(settings->programs.items[i]))
            declare_file(settings->programs.items[i], FILE_READ);
    int status = check_inputs(recordings, FILE_READ);
    return status == EXIT_DONE ? lock_result() : status;
}

static int run_generate(const void *context, string_list operands)
{
    generate_settings own = *(const generate_settings *)context;
    const generate_settings *settings = &own;
    follow_perf2bolt(&own, &operands);
    for (size_t i = 0; i < settings->recordings.count; i++)
        append_string(&operands, settings->recordings.items[i]);
    if (follow_autofdo(&own.autofdo, &own.shared, names_inputs(&settings->many, operands),
                       &operands) != EXIT_DONE)
        return EXIT_USAGE;
    if (!settings->profile == !names_inputs(&settings->many, operands))
        return usage_error(settings->profile
                               ? "pass either recordings or --llvm-sample-profile"
                               : "pass a recording: perf.data, or the text of perf script");
    if (settings->profile && (!settings->programs.count || has_several_programs(settings)))
        return usage_error("pass --program with the one binary that the profile is of");
    pfk_inputs *recordings = new_inputs();
    int status = gather_inputs(&settings->many, operands, recordings);
    if (status == EXIT_DONE)
        status = guard_files(settings, recordings);
    if (status == EXIT_DONE)
        status = settings->profile ? preinline_file(settings->profile, settings->programs.items[0],
                                                    settings->debug_file, &settings->shared)
                                   : generate(settings, recordings);
    pfk_inputs_free(recordings);
    return status;
}

const command generate_command = {
    .name = "generate",
    .summary = "turn what perf recorded into a profile",
    .usage = "[W,]RECORDING... -o OUT --program ELF... [OPTION...]",
    .description =
        "A recording is perf.data, the text of perf script or of simpleperf inject, a\n"
        "pprof profile, unsymbolized counts, or BOLT's pre-aggregated records. Branch\n"
        "records give exact counts, and with stacks also calling contexts, whose inlining\n"
        "is then planned. From plain timer samples the counts are inferred. With --to\n"
        "fdata, or an output so named, the profile is for BOLT. The options of\n"
        "llvm-profgen, perf2bolt, create_llvm_prof and create_gcov are understood.\n"
        "\n"
        "With several binaries, OUT is a directory that gets a profile for each one that\n"
        "has samples. Without --program, the sampled files are listed; --to json gives\n"
        "that list as JSON.\n",
    .examples =
        "perf record -b ./app && profkit generate perf.data --program ./app -o app.afdo\n"
        "perf record -e cpu-clock -o - ./app | profkit generate - --program ./app -o app.afdo\n"
        "profkit generate perf.data --program ./app -o app.fdata\n"
        "profkit generate hosts/ --program build/ --failure-mode=all -o profiles\n",
    .groups = {{&generate_options, 0},
               {&many_inputs_options, FIELD(many)},
               {&plan_options, FIELD(shared.plan)},
               {&summary_options, FIELD(shared.summary)},
               {&output_options, FIELD(shared.output), .except = "binary"},
               {&input_options, FIELD(shared.input)},
               {&autofdo_options, FIELD(autofdo)}},
    .settings_size = sizeof(generate_settings),
    .max_operands = SIZE_MAX,
    .checks_own_files = true,
    .run = run_generate,
};
