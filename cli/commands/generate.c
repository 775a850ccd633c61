/* profkit generate, which makes a profile from recordings and their binary. */
#include "cli/files.h"
#include "cli/planning.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct generate_settings {
    planning_settings shared;
    const char *program, *debug_file, *profile, *bolt_yaml, *event;
    string_list recordings;
    bool kernel, by_line, ignore_stacks, zero_all, sum_totals, symbol_list, unsymbolized,
        from_first_segment, pre_aggregated, ignore_branches, impute, ignore_build_id;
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
        {"program|binary", OPTION_STRING, FIELD(program), "ELF",
         "the executable, library or vmlinux that was recorded"},
        {"debug-file|debug-binary", OPTION_STRING, FIELD(debug_file), "FILE",
         "the symbols and debug information, if ELF is stripped"},
        {"p|perfscript|ps|perfdata|pd|unsymbolized-profile|up", OPTION_LIST, FIELD(recordings),
         "FILE", "one more recording, of any kind"},
        {"llvm-sample-profile", OPTION_STRING, FIELD(profile), "FILE",
         "do as 'profkit preinline FILE'", .role = FILE_UPDATED},
        ALLOW_MISMATCH_OPTION(FIELD(shared.input)),
        {"kernel", OPTION_FLAG, FIELD(kernel), NULL,
         "ELF is the kernel, although its addresses do not show it"},
        {"ignore-build-id", OPTION_FLAG, FIELD(ignore_build_id), NULL,
         "the part of --allow-mismatch that accepts another build ID"},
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
         "put back up to N tail calls in a row"},
        {"infer-missing-frames", OPTION_TOGGLE, FIELD(missing_frames), NULL,
         "=false: put back none"},
        {"skip-symbolization", OPTION_FLAG, FIELD(unsymbolized), NULL,
         "write the counts of ranges and branches instead of a profile"},
        {"use-offset", OPTION_TOGGLE, FIELD(offsets), NULL,
         "=false: such counts have addresses, not offsets from the code segment"},
        {"use-first-loadable-segment-as-base", OPTION_FLAG, FIELD(from_first_segment), NULL,
         "their offsets are from the first segment"},
        {"profile-format", OPTION_CHOICE, FIELD(bolt_format), "fdata|yaml"},
        {"w", OPTION_STRING, FIELD(bolt_yaml), "FILE", .role = FILE_WRITTEN},
        {"show-detailed-warning|show-mmap-events|show-density", OPTION_IGNORED},
        {"strict|time-aggr|filter-mem-profile", OPTION_IGNORED},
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
    usage_error("a limit on frames is a whole number, or -1 for none, not '%s'", text);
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
        .ignore_stacks = settings->ignore_stacks,
        .ignore_branches = settings->ignore_branches,
        .pre_aggregated = settings->pre_aggregated,
        .impute_fall_throughs = settings->impute,
        .no_missing_frames = settings->missing_frames == TOGGLE_OFF,
        .zero_all_functions = settings->zero_all,
        .sum_totals = settings->sum_totals,
        .symbol_list = settings->symbol_list,
        .address_form = settings->offsets == TOGGLE_OFF ? PFK_ABSOLUTE
                        : settings->from_first_segment  ? PFK_FROM_FIRST_SEGMENT
                                                        : PFK_FROM_CODE_SEGMENT,
    };
    return parse_limit(settings->recursion, &options->recursion) &&
           parse_limit(settings->depth, &options->depth) &&
           parse_limit(settings->stack_depth, &options->stack_depth) &&
           parse_limit(settings->search_depth, &options->search_depth);
}

static void summarize(const pfk_generate_report *statistics, bool for_bolt)
{
    if (for_bolt && statistics->mapped < statistics->read)
        say("%" PRIu64 " samples read, %" PRIu64 " mapped to the binary", statistics->read,
            statistics->mapped);
    if (!for_bolt && (statistics->attributed < statistics->read || !statistics->has_branches))
        say("%" PRIu64 " samples read, %" PRIu64 " mapped to the binary, %" PRIu64 " %s, %" PRIu64
            " attributed",
            statistics->read, statistics->mapped, statistics->valid,
            statistics->has_branches ? "in valid ranges" : "on instructions",
            statistics->attributed);
    if (statistics->in_prologue)
        say("dropped %" PRIu64 " in prologues and epilogues, where the stack lacks a frame",
            statistics->in_prologue);
    if (statistics->invalid_ranges)
        say("skipped %" PRIu64 " of %" PRIu64 " ranges, which cannot have run without a branch",
            statistics->invalid_ranges, statistics->ranges);
    if (!statistics->has_branches && !for_bolt)
        say("there are no branch records, so the counts are inferred from where the time went");
}

/* The output's format says which optimiser the profile is for. */
static int choose_optimiser(const generate_settings *settings, const pfk_format *format,
                            pfk_generate_options *options)
{
    options->for_bolt = format == pfk_format_named("fdata");
    if (format == pfk_format_named("bolt-yaml") || settings->bolt_yaml ||
        settings->bolt_format == BOLT_FORMAT_YAML)
        return usage_error("only BOLT can compute the hashes in its YAML; write fdata, and pass "
                           "that through 'llvm-bolt ELF -data FDATA -w YAML -o /dev/null'");
    if (format == pfk_format_named("gcov")) /* which holds neither contexts nor totals */
        options->ignore_stacks = options->sum_totals = true;
    if (options->for_bolt && settings->unsymbolized)
        return usage_error("--skip-symbolization writes no fdata; choose one");
    if (settings->skip_interrupts == TOGGLE_OFF)
        return usage_error(
            "the records of interrupts are always passed over; leave out --ignore-interrupt-lbr");
    if (settings->impute && !options->for_bolt)
        return usage_error("--impute-trace-fall-through is for BOLT; pass --to fdata");
    return EXIT_DONE;
}

static int generate(const generate_settings *settings, string_list recordings)
{
    pfk_generate_options options;
    planning prepared;
    int status = options_from(settings, &options) ? prepare_planning(&settings->shared, &prepared)
                                                  : EXIT_USAGE;
    if (status != EXIT_DONE)
        return status;
    status = choose_optimiser(settings, prepared.writing.format, &options);
    if (status != EXIT_DONE) {
        pfk_program_free(prepared.attributes);
        return status;
    }
    options.plan = prepared.options;
    options.descriptor_attributes = prepared.descriptor_attributes;
    pfk_profile *profile = NULL;
    pfk_generate_report statistics;
    pfk_error err;
    bool ok = settings->unsymbolized
                  ? pfk_generate_unsymbolized(settings->program, recordings.items, recordings.count,
                                              &options, output_path(settings->shared.output.path),
                                              &statistics, &err)
                  : pfk_generate(settings->program, recordings.items, recordings.count, &options,
                                 &profile, &statistics, &err) &&
                        write_planned(&settings->shared, &prepared, profile, &err);
    if (ok)
        summarize(&statistics, options.for_bolt);
    pfk_profile_free(profile);
    pfk_program_free(prepared.attributes);
    status = ok ? EXIT_DONE : fail(&err);
    if (!ok && err.code == PFK_E_NOT_FOUND && prepared.writing.format == pfk_format_named("yaml"))
        say("this YAML would be a sample profile, for a compiler; for BOLT, pass --to fdata");
    return status;
}

/* "ELF -p RECORDING" is how perf2bolt is called, and that writes BOLT's formats under any name. */
static void follow_perf2bolt(generate_settings *settings, string_list *operands)
{
    bool is_its_form = !settings->program && operands->count == 1 && settings->recordings.count;
    if (is_its_form)
        settings->program = operands->items[--operands->count];
    output_settings *output = &settings->shared.output;
    if (!(is_its_form || settings->pre_aggregated || settings->bolt_format) || output->format ||
        settings->shared.plan.format || settings->unsymbolized)
        return;
    const pfk_format *named = pfk_format_for_path(output_path(output->path));
    if (named == pfk_format_named("yaml"))
        output->format = "bolt-yaml";
    else if (!named && (is_its_form || settings->bolt_format))
        output->format = "fdata";
}

static int generate_from(const generate_settings *settings, string_list operands)
{
    pfk_inputs *inputs = new_inputs();
    string_list files = {0};
    pfk_error err;
    int status =
        find_files(operands, inputs, &files, &err) ? generate(settings, files) : fail(&err);
    pfk_inputs_free(inputs);
    return status;
}

static int run_generate(const void *context, string_list operands)
{
    generate_settings own = *(const generate_settings *)context;
    const generate_settings *settings = &own;
    follow_perf2bolt(&own, &operands);
    for (size_t i = 0; i < settings->recordings.count; i++)
        append_string(&operands, settings->recordings.items[i]);
    if (!settings->program)
        return usage_error("pass --program with the executable or library that was recorded");
    if (!settings->profile == !operands.count)
        return usage_error(settings->profile
                               ? "pass either recordings or --llvm-sample-profile"
                               : "pass a recording: perf.data, or the text of perf script");
    return settings->profile ? preinline_file(settings->profile, settings->program,
                                              settings->debug_file, &settings->shared)
                             : generate_from(settings, operands);
}

const command generate_command = {
    .name = "generate",
    .summary = "turn what perf recorded into a profile",
    .usage = "RECORDING... -o OUT --program ELF [OPTION...]",
    .description =
        "A recording is perf.data, the text of perf script, unsymbolized counts, or\n"
        "BOLT's pre-aggregated records. Branch records give exact counts, and with stacks\n"
        "also calling contexts, whose inlining is then planned. From plain timer samples\n"
        "the counts are inferred. With --to fdata, or an output so named, the profile is\n"
        "for BOLT. The options of llvm-profgen and perf2bolt are understood.\n",
    .examples =
        "perf record -b ./app && profkit generate perf.data --program ./app -o app.afdo\n"
        "perf record -e cpu-clock -o - ./app | profkit generate - --program ./app -o app.afdo\n"
        "profkit generate perf.data --program ./app -o app.fdata\n",
    .groups = {{&generate_options, 0},
               {&plan_options, FIELD(shared.plan)},
               {&summary_options, FIELD(shared.summary)},
               {&output_options, FIELD(shared.output), .except = "binary"},
               {&input_options, FIELD(shared.input)}},
    .settings_size = sizeof(generate_settings),
    .max_operands = SIZE_MAX,
    .run = run_generate,
};
