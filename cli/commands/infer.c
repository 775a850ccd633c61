/* profkit infer, which makes counts conserve flow. */
#include "cli/program.h"

#include <inttypes.h>

typedef struct infer_settings {
    input_settings input;
    output_settings output;
    const char *program, *debug_file, *report;
} infer_settings;

#define FIELD(name) offsetof(infer_settings, name)

static const option_group infer_options = {
    "Inferring",
    (const option[]){
        {"program", OPTION_STRING, FIELD(program), "P",
         "the ELF file that the profile was taken from, or its description"},
        DEBUG_FILE_OPTION(FIELD(debug_file)),
        DEBUG_DIR_OPTION(FIELD(input)),
        ALLOW_MISMATCH_OPTION(FIELD(input)),
        {"report", OPTION_STRING, FIELD(report), "FILE", "write what was inferred, as JSON",
         .role = FILE_WRITTEN},
        {0},
    },
};

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void summarize_changes(const pfk_infer_report *report, const char *unit)
{
    if (report->filled_counts || report->changed_counts)
        say("inferred %" PRIu64 " %s%s: filled in %" PRIu64 " count%s and changed %" PRIu64
            " (samples: +%" PRIu64 ", -%" PRIu64 ")",
            report->instances.inferred, unit, plural(report->instances.inferred),
            report->filled_counts, plural(report->filled_counts), report->changed_counts,
            report->added_samples, report->removed_samples);
}

static void summarize(const pfk_infer_report *report)
{
    summarize_changes(report, "instance");
    if (report->instances.stale)
        say("left alone %" PRIu64
            " instance%s whose checksum is not the program's, or whose lines have moved; run "
            "'profkit remap' first",
            report->instances.stale, plural(report->instances.stale));
    if (report->instances.no_graph)
        say("left alone %" PRIu64 " instance%s for which the program has no control-flow graph",
            report->instances.no_graph, plural(report->instances.no_graph));
    if (report->stray_samples)
        say("left alone %" PRIu64 " sample%s on no path from an entry to an exit",
            report->stray_samples, plural(report->stray_samples));
}

static void summarize_bolt(const pfk_infer_report *report)
{
    summarize_changes(report, "function");
    if (report->instances.stale)
        say("could not infer %" PRIu64 " function%s that BOLT would call stale; run "
            "'profkit remap' first",
            report->instances.stale, plural(report->instances.stale));
    if (report->instances.no_graph)
        say("could not infer %" PRIu64
            " function%s for which the program has no control-flow graph",
            report->instances.no_graph, plural(report->instances.no_graph));
    if (report->dropped_samples)
        say("dropped %" PRIu64 " sample%s outside the inferred functions", report->dropped_samples,
            plural(report->dropped_samples));
}

static int run_infer(const void *context, string_list operands)
{
    const infer_settings *settings = context;
    pfk_write_options writing;
    int status = write_options_from(&settings->output, &settings->input, &writing);
    if (status != EXIT_DONE)
        return status;
    pfk_read_options reading = read_options_from(&settings->input, &settings->output);
    pfk_infer_options inferring = {reading.threads, printed_warnings, settings->output.allow_loss};

    pfk_profile *profile = NULL;
    pfk_infer_report report;
    pfk_error err;
    if (!pfk_read_path(operands.items[0], &reading, &profile, &err))
        return fail(&err);
    pfk_profile_waive_rollback(profile);
    uint32_t flags = pfk_profile_flags(profile);
    if (!settings->program && !(flags & (PFK_BLOCKS | PFK_INSTRUMENTED))) {
        pfk_profile_free(profile);
        return usage_error("a profile has no control-flow graph; pass --program with the ELF file "
                           "that it was taken from%s",
                           flags & PFK_BOLT ? "" : ", or its description from 'profkit inspect'");
    }
    given_program given = program_from(settings->program, settings->debug_file, &settings->input);
    const pfk_program *program = NULL;
    bool ok = open_program(&given, &err) &&
              pfk_provide_program(&given.provider, flags, &program, &err) &&
              pfk_infer(profile, program, &inferring, &report, &err) &&
              (!settings->report || pfk_write_infer_report(&report, settings->report, &err)) &&
              convert_bolt_profile(&settings->output, &given, &writing, &profile, &err) &&
              apply_output_flags(&settings->output, &writing, profile, &err) &&
              pfk_write_file(profile, output_path(settings->output.path), &writing, &err);
    if (ok)
        (flags & PFK_BOLT ? summarize_bolt : summarize)(&report);
    if (ok && flags & PFK_NO_BRANCHES)
        say("note: the samples became edge and call counts, so the result is a profile of "
            "branches");
    close_program(&given);
    pfk_profile_free(profile);
    return ok ? EXIT_DONE : fail(&err);
}

const command infer_command = {
    .name = "infer",
    .summary = "fit counts to the control flow, and fill in missing ones",
    .usage = "IN -o OUT [--program P] [OPTION...]",
    .description =
        "Adjust the counts so that as much enters each block as leaves it, changing them\n"
        "as little as possible, and fill in those that are missing. This needs the\n"
        "program's control-flow graph, except for BOLT's YAML, which has its own. What\n"
        "does not fit the program is left alone, and reported. BOLT's samples (no_lbr)\n"
        "become edge counts.\n",
    .examples = "profkit infer app.afdo --program ./app -o smooth.afdo\n"
                "profkit infer perf.fdata --program ./app -o smooth.fdata\n"
                "profkit infer app.txt --program app.yaml --to text | less\n",
    .groups = {{&infer_options, 0},
               {&output_options, FIELD(output)},
               {&input_options, FIELD(input)}},
    .settings_size = sizeof(infer_settings),
    .min_operands = 1,
    .max_operands = 1,
    .operands = FILE_UPDATED,
    .run = run_infer,
};
