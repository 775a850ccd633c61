/* profkit remap, which carries a stale profile over to a new version of the code. */
#include "cli/program.h"

#include <inttypes.h>

typedef struct remap_settings {
    input_settings input;
    output_settings output;
    const char *program, *old_program, *diff;
    const char *debug_file, *old_debug_file;
    const char *report;
} remap_settings;

#define FIELD(name) offsetof(remap_settings, name)

static const option_group remap_options = {
    "Remapping",
    (const option[]){
        {"program", OPTION_STRING, FIELD(program), "NEW",
         "the version to remap onto: a binary, its LLVM IR, its description or a profile of it"},
        {"diff", OPTION_STRING, FIELD(diff), "PATCH",
         "instead of NEW, for a line-based profile: the diff from OLD's source to the new source"},
        {"old-program", OPTION_STRING, FIELD(old_program), "OLD",
         "the version that was profiled; with it the match is much better"},
        DEBUG_FILE_OPTION(FIELD(debug_file)),
        {"old-debug-file", OPTION_STRING, FIELD(old_debug_file), "FILE",
         "the symbols and debug information, if OLD is stripped"},
        DEBUG_DIR_OPTION(FIELD(input)),
        ALLOW_MISMATCH_OPTION(FIELD(input)),
        {"report", OPTION_STRING, FIELD(report), "FILE",
         "write what became of the samples, as JSON", .role = FILE_WRITTEN},
        {0},
    },
};

static bool has_changes(const pfk_remap_report *report)
{
    const pfk_remapped_samples *samples = &report->samples;
    return samples->moved || samples->renamed || samples->dropped || report->functions.stale ||
           report->functions.renamed;
}

static void summarize(const pfk_remap_report *report, bool is_instrumented)
{
    const pfk_remapped_samples *samples = &report->samples;
    if (report->dropped_accesses)
        say("memory lines: %" PRIu64 " accesses dropped, since their code has changed",
            report->dropped_accesses);
    if (report->functions.unchecked)
        say("functions: %" PRIu64
            " kept with their own hashes, since the program does not list them",
            report->functions.unchecked);
    if (!has_changes(report))
        return;
    double total = (double)samples->unchanged + (double)samples->moved + (double)samples->renamed +
                   (double)samples->dropped;
    say("%s: %" PRIu64 " unchanged, %" PRIu64 " moved, %" PRIu64 " renamed, %" PRIu64
        " dropped (%.1f%%)",
        is_instrumented ? "counts" : "samples", samples->unchanged, samples->moved,
        samples->renamed, samples->dropped, total > 0 ? 100 * (double)samples->dropped / total : 0);
    say("functions: %" PRIu64 " of %" PRIu64 " changed, %" PRIu64 " renamed, %" PRIu64 " not found",
        report->functions.stale, report->functions.total, report->functions.renamed,
        report->functions.missing);
    if (!is_instrumented)
        say("call sites: %" PRIu64 " of %" PRIu64 " did not fit, %" PRIu64 " recovered",
            report->call_sites.mismatched + report->call_sites.recovered, report->call_sites.total,
            report->call_sites.recovered);
}

static bool remap_by_diff(pfk_profile *profile, const char *path, const pfk_remap_options *options,
                          pfk_remap_report *report, pfk_error *err)
{
    pfk_patch *patch;
    bool ok = pfk_read_patch(path, &patch, err) &&
              pfk_remap_by_patch(profile, patch, options, report, err);
    pfk_patch_free(patch);
    return ok;
}

static int check_settings(const remap_settings *settings)
{
    if (!settings->program && !settings->diff)
        return usage_error("remap needs --program: the new binary, its LLVM IR, its description or "
                           "a profile; or else --diff");
    if (settings->program && settings->diff)
        return usage_error("--program and --diff each say what the new version is; give one");
    if (settings->diff && !settings->old_program)
        return usage_error("--diff needs --old-program: the binary that was profiled");
    if (settings->diff && is_given(settings->debug_file))
        return usage_error(
            "--debug-file needs --program; for the old program, use --old-debug-file");
    if (is_given(settings->old_debug_file) && !is_given(settings->old_program))
        return usage_error("--old-debug-file needs --old-program");
    return EXIT_DONE;
}

static int run_remap(const void *given, string_list operands)
{
    const remap_settings *settings = given;
    pfk_write_options writing;
    int status = check_settings(settings);
    if (status == EXIT_DONE)
        status = write_options_from(&settings->output, &settings->input, &writing);
    if (status != EXIT_DONE)
        return status;
    pfk_read_options reading = read_options_from(&settings->input, &settings->output);
    pfk_profile *profile = NULL;
    pfk_remap_report report;
    pfk_error err;
    if (!pfk_read_path(operands.items[0], &reading, &profile, &err))
        return fail(&err);
    pfk_profile_waive_rollback(profile);
    uint32_t flags = pfk_profile_flags(profile);
    given_program target = program_from(settings->program, settings->debug_file, &settings->input);
    given_program origin =
        program_from(settings->old_program, settings->old_debug_file, &settings->input);
    /* Machine code is compared with its sources only if both binaries are there. */
    target.options.machine_sources = origin.options.machine_sources = origin.path;
    const pfk_program *program = NULL;
    pfk_remap_changes changes = {0};
    pfk_remap_options options = {reading.threads, .full_report = settings->report,
                                 .allow_loss = settings->output.allow_loss,
                                 .changes = settings->report ? &changes : NULL};
    bool ok = open_program(&target, &err) && open_program(&origin, &err) &&
              pfk_provide_program(&target.provider, flags, &program, &err) &&
              pfk_provide_program(&origin.provider, flags, &options.old_program, &err) &&
              (settings->diff ? remap_by_diff(profile, settings->diff, &options, &report, &err)
                              : pfk_remap(profile, program, &options, &report, &err));
    if (ok && settings->diff && !has_changes(&report))
        say("the patch changes none of the code in the profile");
    if (ok)
        summarize(&report, flags & PFK_INSTRUMENTED);
    if (ok && flags & PFK_IR_LEVEL && report.functions.stale && !settings->old_program)
        say("the changed functions were left out; to save them, give both versions' LLVM IR as "
            "--old-program and --program");
    ok = ok && (!settings->report || pfk_write_remap_report(&report, settings->report, &err)) &&
         convert_bolt_profile(&settings->output, &target, &writing, &profile, &err) &&
         apply_output_flags(&settings->output, &writing, profile, &err) &&
         pfk_write_file(profile, output_path(settings->output.path), &writing, &err);
    pfk_remap_changes_free(&changes);
    close_program(&origin);
    close_program(&target);
    pfk_profile_free(profile);
    return ok ? EXIT_DONE : fail(&err);
}

const command remap_command = {
    .name = "remap",
    .summary = "carry a stale profile over to a new version of the code",
    .usage = "IN -o OUT (--program NEW | --diff PATCH) [--old-program OLD] [OPTION...]",
    .description = "Rewrite a profile of an older build so that it fits a new one: find renamed\n"
                   "functions, move counts to where their code now is, and write the new\n"
                   "checksums. Says what was moved, renamed and dropped. A profile that fits\n"
                   "already comes out unchanged.\n",
    .examples = "profkit remap v1.afdo --program v2/server --old-program v1/server -o v2.afdo\n"
                "git diff v1 | profkit remap v1.afdo --diff - --old-program v1/server -o v2.afdo\n"
                "profkit remap v1.fdata --program v2/server --old-program v1/server -o v2.fdata\n"
                "profkit remap v1.profdata --program v2-ir --old-program v1-ir -o v2.profdata\n"
                "profkit remap march.afdo --program june.afdo -o both.afdo --report remap.json\n",
    .groups = {{&remap_options, 0},
               {&output_options, FIELD(output)},
               {&input_options, FIELD(input)}},
    .settings_size = sizeof(remap_settings),
    .min_operands = 1,
    .max_operands = 1,
    .operands = FILE_UPDATED,
    .run = run_remap,
};
