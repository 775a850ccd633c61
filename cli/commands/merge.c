/* `merge`, and `convert`, which is a merge of one input. */
#include "cli/files.h"
#include "cli/instr.h"
#include "cli/listing.h"
#include "cli/parts.h"
#include "cli/program.h"
#include "cli/transform.h"

#include <string.h>
#include <sys/stat.h>

typedef struct merge_settings {
    input_settings input;
    output_settings output;
    summary_settings summary;
    transform_settings transform;
    parts_settings parts;
    listing_settings listing;
    instr_settings instr;
    many_inputs_settings many;
    const char *program, *debug_file;
    bool normalize, keep_versions, list_inputs, heaviest;
} merge_settings;

#define FIELD(name) offsetof(merge_settings, name)

static const option_group merge_options = {
    "Merging",
    (const option[]){
        {"normalize", OPTION_FLAG, FIELD(normalize), NULL,
         "give every input the same say, however many samples it has; weights still apply"},
        {"keep-versions", OPTION_FLAG, FIELD(keep_versions), NULL,
         "write a partial merge, to be an input of a later merge; the final result is that of one "
         "big merge"},
        {"dump-input-file-list", OPTION_FLAG, FIELD(list_inputs), NULL,
         "only print the inputs and their weights"},
        {0},
    },
};

static const option_group version_options = {
    "Versions of the code",
    (const option[]){
        {"program", OPTION_STRING, FIELD(program), "P",
         "the current version: its binary, its description from inspect, or a profile of it. merge "
         "remaps every input onto it"},
        DEBUG_FILE_OPTION(FIELD(debug_file)),
        DEBUG_DIR_OPTION(FIELD(input)),
        ALLOW_MISMATCH_OPTION(FIELD(input)),
        {"heaviest", OPTION_FLAG, FIELD(heaviest), NULL,
         "where checksums conflict, remap onto the version with the most samples; --sample implies "
         "this"},
        {0},
    },
};

static int list_inputs(const pfk_inputs *inputs)
{
    for (size_t i = 0; i < pfk_inputs_count(inputs); i++) {
        const pfk_merge_input *input = pfk_inputs_at(inputs, i);
        char weight[PFK_WEIGHT_SIZE];
        printf("%s,%s\n", pfk_format_weight(input->weight, weight), input->path);
    }
    return EXIT_DONE;
}

/* Everything that can be checked or loaded before the inputs are read. */
typedef struct plan {
    pfk_merge_options merging;
    pfk_write_options writing;
    transforms steps;
    given_program program;
    pfk_correlator *correlator;
} plan;

/* That format has places for the program's files and lines. */
static bool writes_pprof(const pfk_write_options *writing)
{
    return writing->format == pfk_format_named("pprof");
}

static int make_plan(const merge_settings *settings, plan *job)
{
    int status = write_options_from(&settings->output, &settings->input, &job->writing);
    if (status != EXIT_DONE)
        return status;
    job->writing.per_context_summary = thresholds_from(&settings->summary).per_context;
    if (settings->keep_versions && settings->output.format)
        return usage_error("--keep-versions writes a format of its own, not %s",
                           settings->output.format);
    if (settings->keep_versions)
        job->writing.format = pfk_format_named("partial");
    bool is_partial = job->writing.format == pfk_format_named("partial");
    if (is_partial && has_transforms(&settings->transform))
        return usage_error("a partial merge cannot be transformed; give that option to the merge "
                           "that finishes it");
    if (settings->parts.count.given && !settings->parts.split && !is_later_step(&settings->parts))
        return usage_error("--parts needs --split");
    const summary_settings *summary = &settings->summary;
    if ((summary->hot_count.given || summary->hot_cutoff.given || summary->cold_count.given ||
         summary->cold_cutoff.given) &&
        !settings->transform.merge_cold && !settings->transform.trim_cold && !settings->input.llvm)
        say("warning: the hot and cold thresholds have no effect without --merge-cold or "
            "--trim-cold");
    if (settings->program && settings->heaviest)
        return usage_error("--program and --heaviest each choose the version; give only one");
    if (!settings->program && (settings->transform.merge_inlinees || settings->debug_file))
        return usage_error("%s needs --program",
                           settings->debug_file ? "--debug-file" : "--merge-inlinees");
    if (!settings->parts.output)
        status = prepare_transforms(&settings->transform, &settings->summary, &job->steps);
    if (status != EXIT_DONE)
        return status;

    pfk_read_options reading = read_options_from(&settings->input, &settings->output);
    if (!settings->input.threads.given)
        reading.threads = (unsigned)settings->parts.threads.value;
    pfk_error err;
    job->program = program_from(settings->program, settings->debug_file, &settings->input);
    job->program.options.threads = reading.threads;
    job->program.options.source_lines = writes_pprof(&job->writing);
    if (!open_program(&job->program, &err))
        return fail(&err);
    job->merging = (pfk_merge_options){
        .read = reading,
        .versions.heaviest = settings->heaviest || follows_llvm(&settings->input),
        .versions.allow_loss = settings->output.allow_loss,
        .provider = job->program.provider,
        .skip_bad_inputs = skips_bad_inputs(&settings->many),
        .normalize = settings->normalize,
        .mix_events = settings->input.allow_mismatch,
        .keep_versions = is_partial,
        .progress = show_progress,
    };
    return EXIT_DONE;
}

/* A running total that could not be read must not be replaced by a merge without it. */
static bool output_was_skipped(const merge_settings *settings, const pfk_inputs *inputs)
{
    const char *output = output_path(settings->output.path);
    struct stat old;
    bool has_contents = strcmp(output, "-") != 0 && !stat(output, &old) && old.st_size;
    for (size_t i = 0; has_contents && i < pfk_inputs_count(inputs); i++) {
        const pfk_merge_input *input = pfk_inputs_at(inputs, i);
        if (input->skipped && pfk_same_file(output, input->path))
            return true;
    }
    return false;
}

/* Whether `err` is about one damaged input among several. Other parts of a split have the rest. */
static bool is_damage_in_fleet(const merge_settings *settings, const pfk_inputs *inputs,
                               const pfk_error *err)
{
    bool is_damage = !err->remedy && (err->code == PFK_E_MALFORMED || err->code == PFK_E_TRUNCATED);
    size_t count = pfk_inputs_count(inputs);
    bool has_others = settings->parts.part || (count > 1 && !settings->parts.joined.count);
    for (size_t i = 0; is_damage && has_others && i < count; i++) {
        if (!strcmp(pfk_inputs_at(inputs, i)->path, err->path))
            return true;
    }
    return false;
}

/* Scripts parse what llvm-profdata merge --text prints of an instrumentation profile. */
static bool prints_llvm_text(const output_settings *output)
{
    return output->format && !strcmp(output->format, "text") &&
           !strcmp(output_path(output->path), "-");
}

static bool transform_and_write(const merge_settings *settings, plan *job, pfk_profile **profile,
                                pfk_error *err)
{
    const output_settings *output = &settings->output;
    pfk_transform_options changing = {job->merging.read.threads, printed_warnings,
                                      job->merging.versions};
    if (job->merging.align && prints_llvm_text(output) &&
        pfk_profile_flags(*profile) & PFK_INSTRUMENTED)
        job->writing.llvm_conventions = true;
    pfk_profile_waive_rollback(*profile);
    return apply_instr_options(&settings->instr, &settings->input, *profile, err) &&
           list_functions(&settings->listing, *profile, err) &&
           convert_bolt_profile(output, &job->program, &job->writing, profile, err) &&
           (!has_transforms(&settings->transform) ||
            pfk_provide_program(&job->program.provider, pfk_profile_flags(*profile),
                                &changing.versions.program, err)) &&
           apply_transforms(&job->steps, &changing, *profile, err) &&
           apply_output_flags(output, &job->writing, *profile, err) &&
           (!writes_pprof(&job->writing) ||
            pfk_provide_program(&job->program.provider, pfk_profile_flags(*profile),
                                &job->writing.program, err)) &&
           apply_size_limit(&job->steps, &changing, &job->writing, *profile, err) &&
           (is_silenced(&settings->listing, output, *profile) ||
            pfk_write_file(*profile, output_path(output->path), &job->writing, err));
}

/* The caller frees `*profile`, whatever the status. */
static int produce(const merge_settings *settings, pfk_inputs *inputs, plan *job,
                   pfk_profile **profile)
{
    pfk_error err;
    start_progress();
    bool ok = settings->parts.output
                  ? pfk_merge_part(inputs, &job->merging, profile, &err)
                  : pfk_merge(inputs, &job->merging, profile, &err) &&
                        pfk_check_joined_output(inputs, output_path(settings->output.path), &err);
    erase_progress();
    /*
     * The report goes first: if it cannot be written, a running total has not yet taken in its
     * inputs, and the job can be run again. It also tells why all inputs were skipped.
     */
    if (settings->many.report && !settings->parts.output &&
        (ok || (err.code == PFK_E_EMPTY && !err.path[0])))
        ok = pfk_write_merge_report(inputs, settings->many.report, &err) && ok;
    if (ok && output_was_skipped(settings, inputs)) {
        say("%s: not replaced, since it is also an input and could not be read",
            settings->output.path);
        return EXIT_FAILED;
    }
    ok = ok && (settings->parts.output
                    ? write_part(&settings->parts, *profile, job->merging.read.threads, &err)
                    : transform_and_write(settings, job, profile, &err));
    if (ok)
        return EXIT_DONE;
    int status = fail(&err);
    /* convert, which does not align, has no such option. */
    if (job->merging.align && !job->merging.skip_bad_inputs &&
        is_damage_in_fleet(settings, inputs, &err))
        say("to skip damaged files and merge the rest, pass --failure-mode=all");
    return status;
}

static int merge_and_write(const merge_settings *settings, pfk_inputs *inputs, bool align)
{
    plan job = {0};
    pfk_profile *profile = NULL;
    bool writes_result = !settings->parts.split && !settings->parts.output;
    /* The parts may have read a running total. */
    if (settings->parts.joined.count)
        declare_file(settings->output.path, FILE_UPDATED);
    int status = writes_result ? lock_result() : EXIT_DONE;
    if (status == EXIT_DONE)
        status = make_plan(settings, &job);
    job.merging.align = align;
    job.merging.in_input_order = align && prints_llvm_text(&settings->output);
    if (status == EXIT_DONE)
        status = prepare_instr(&settings->instr, &settings->input, inputs, &job.merging,
                               &job.writing, &job.correlator);
    if (status == EXIT_DONE)
        status = settings->parts.split
                     ? split_inputs(&settings->parts, inputs, output_path(settings->output.path))
                     : produce(settings, inputs, &job, &profile);
    pfk_profile_free(profile);
    free_transforms(&job.steps);
    close_program(&job.program);
    pfk_correlator_free(job.correlator);
    return status;
}

static int run_merge(const void *context, string_list operands)
{
    const merge_settings *settings = context;
    if (!is_later_step(&settings->parts) && !names_inputs(&settings->many, operands))
        return usage_error("no input files; see 'profkit merge --help'");
    pfk_inputs *inputs = new_inputs();
    int status = is_later_step(&settings->parts) ? gather_step_inputs(&settings->parts, inputs)
                                                 : gather_inputs(&settings->many, operands, inputs);
    if (status == EXIT_DONE)
        status = check_inputs(inputs, FILE_UPDATED);
    if (status == EXIT_DONE)
        status =
            settings->list_inputs ? list_inputs(inputs) : merge_and_write(settings, inputs, true);
    pfk_inputs_free(inputs);
    return status;
}

static int run_convert(const void *settings, string_list operands)
{
    pfk_inputs *inputs = new_inputs();
    pfk_error err;
    int status = pfk_inputs_add(inputs, operands.items[0], (pfk_weight){0}, &err)
                     ? check_inputs(inputs, FILE_UPDATED)
                     : fail(&err);
    if (status == EXIT_DONE)
        status = merge_and_write(settings, inputs, false);
    pfk_inputs_free(inputs);
    return status;
}

const command merge_command = {
    .name = "merge",
    .summary = "add up any number of profiles",
    .usage = "[W,]IN... -o OUT [OPTION...]",
    .description =
        "Add up profiles in any mix of formats. An input is a file, a directory, a pipe\n"
        "or - for standard input, and may be compressed with zstd or gzip. OUT is\n"
        "replaced whole or not at all, and may be one of the inputs.\n",
    .examples = "profkit merge hosts/ -o fleet.afdo\n"
                "profkit merge 0.9,total.afdo today.afdo -o total.afdo\n"
                "profkit merge old.afdo new.afdo --program new.afdo -o both.afdo\n"
                "profkit merge -f hosts.list --normalize --failure-mode=all -o fleet.afdo\n",
    .groups = {{&many_inputs_options, FIELD(many)},
               {&merge_options, 0},
               {&output_options, FIELD(output)},
               {&version_options, 0},
               {&instr_options, FIELD(instr)},
               {&transform_options, FIELD(transform)},
               {&input_options, FIELD(input)},
               {&summary_options, FIELD(summary)},
               {&parts_options, FIELD(parts)},
               {&listing_options, FIELD(listing)}},
    .settings_size = sizeof(merge_settings),
    .max_operands = SIZE_MAX,
    .checks_own_files = true,
    .run = run_merge,
};

const command convert_command = {
    .name = "convert",
    .summary = "write a profile in another format or layout",
    .usage = "IN -o OUT [OPTION...]",
    .description =
        "Write a profile in another format. The input's format is recognised by its\n"
        "content. If the output's format cannot hold a part of the profile, convert says\n"
        "which part and stops.\n",
    .examples = "profkit convert app.afdo -o app.txt\n"
                "profkit convert app.txt --use-md5 --compress-all-sections -o app.afdo\n"
                "profkit convert app.afdo.zst --to yaml | less\n"
                "profkit convert bolt.yaml --program app -o app.fdata\n"
                "profkit convert app.fdata --program app --to extbinary -o app.afdo\n",
    .groups = {{&output_options, FIELD(output)},
               {&version_options, 0},
               {&instr_options, FIELD(instr)},
               {&transform_options, FIELD(transform)},
               {&input_options, FIELD(input)},
               {&summary_options, FIELD(summary)}},
    .settings_size = sizeof(merge_settings),
    .min_operands = 1,
    .max_operands = 1,
    .checks_own_files = true,
    .run = run_convert,
};
