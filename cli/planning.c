/* The pre-inliner's options, and the run that generate and preinline share. */
#include "cli/planning.h"

#include <string.h>

#define FIELD(name) offsetof(plan_settings, name)

const option_group plan_options = {
    "Pre-inlining, for profiles with calling contexts",
    (const option[]){
        {"inline-attributes", OPTION_LIST, FIELD(attribute_files), "FILE",
         "obey always_inline and noinline, from LLVM IR text or a program description; may be "
         "repeated"},
        {"preinliner-use-inline-attributes", OPTION_FLAG, FIELD(descriptor_attributes), NULL,
         "obey always_inline and noinline in the probe descriptors (provisional)"},
        {"preinliner-charge-always-inline-size", OPTION_FLAG, FIELD(charge), NULL,
         "count always_inline callees against the budget"},
        {"no-preinline", OPTION_FLAG, FIELD(no_planning), NULL, "plan no inlining"},
        {"csspgo-preinliner", OPTION_TOGGLE, FIELD(planning), NULL,
         "=false: plan no inlining, and merge cold contexts"},
        {"sample-profile-inline-growth-limit", OPTION_NUMBER, FIELD(growth), "N",
         "let a function grow to N times its size (default: 12)", .max = UINT32_MAX},
        {"sample-profile-inline-limit-min", OPTION_NUMBER, FIELD(min_size), "N",
         "let any function grow to at least N bytes (default: 100)", .max = UINT32_MAX},
        {"sample-profile-inline-limit-max", OPTION_NUMBER, FIELD(max_size), "N",
         "let no function grow past N bytes (default: 50000)", .max = UINT32_MAX},
        {"sample-profile-cold-inline-threshold", OPTION_NUMBER, FIELD(cold_threshold), "N",
         "inline a cold call if the callee is under N bytes (default: 0)", .max = UINT32_MAX},
        {"sample-profile-hot-inline-threshold", OPTION_NUMBER, FIELD(hot_threshold), "N",
         "inline the hottest calls if the callee is under 100 times N bytes (default: 1500)",
         .max = UINT32_MAX},
        {"csspgo-preinliner-multiplier-for-previous-inlining", OPTION_NUMBER, FIELD(multiplier),
         "N", "multiply that limit by N if the binary had the call inlined (default: 100)",
         .max = UINT32_MAX},
        {"csspgo-replay-preinline", OPTION_FLAG, FIELD(replay), NULL,
         "inline just what the binary had inlined"},
        {"use-context-cost-for-preinliner", OPTION_TOGGLE, FIELD(size_by_code), NULL,
         "=false: estimate the size of a context from its number of locations"},
        {"merge-cold|csprof-merge-cold-context", OPTION_TOGGLE, FIELD(merge_cold), NULL,
         "cut contexts that are not hot short, and add them up"},
        {"cold-frames|csprof-max-cold-context-depth", OPTION_NUMBER, FIELD(cold_frames), "N",
         "how many frames of a cold context to keep (default: 1)", .max = UINT32_MAX},
        {"trim-cold|trim-cold-profile", OPTION_FLAG, FIELD(trim_cold), NULL,
         "drop cold functions, or contexts that are not hot"},
        {"keep-contexts", OPTION_FLAG, FIELD(keep_contexts), NULL,
         "write contexts instead of inlinees"},
        {"gen-cs-nested-profile", OPTION_TOGGLE, FIELD(nest), NULL, "=false: the same"},
        {"merged-bases|generate-merged-base-profiles", OPTION_FLAG, FIELD(merged_bases), NULL,
         "also add each inlinee to its function's own profile"},
        {"mark-all-context-preinlined", OPTION_FLAG, FIELD(mark_all), NULL,
         "mark everything to be inlined"},
        {"format", OPTION_STRING, FIELD(format), "FORMAT", "--to, with llvm-profgen's conventions"},
        {0},
    },
};

static void override(uint32_t *value, number given)
{
    if (given.given)
        *value = (uint32_t)given.value;
}

static pfk_inline_budget budget_from(const plan_settings *plan)
{
    pfk_inline_budget budget = PFK_DEFAULT_INLINE_BUDGET;
    override(&budget.growth, plan->growth);
    override(&budget.min_size, plan->min_size);
    override(&budget.max_size, plan->max_size);
    override(&budget.cold_threshold, plan->cold_threshold);
    override(&budget.hot_threshold, plan->hot_threshold);
    override(&budget.previous_multiplier, plan->multiplier);
    return budget;
}

static int prepare_writing(const planning_settings *settings, pfk_write_options *writing)
{
    output_settings output = settings->output;
    input_settings input = settings->input;
    if (settings->plan.format) {
        if (output.format && strcmp(output.format, settings->plan.format) != 0)
            return usage_error("--format and --to name different formats; pass one");
        output.format = strcmp(settings->plan.format, "gcc") ? settings->plan.format : "gcov";
        input.llvm = true;
    }
    return write_options_from(&output, &input, writing);
}

int prepare_planning(const planning_settings *settings, planning *prepared)
{
    const plan_settings *plan = &settings->plan;
    *prepared = (planning){.budget = budget_from(plan),
                           .descriptor_attributes =
                               plan->descriptor_attributes || plan->attribute_files.count};
    if (plan->cold_frames.given && !plan->cold_frames.value)
        return usage_error("a cold context has to keep at least 1 frame");
    int status = prepare_writing(settings, &prepared->writing);
    pfk_error err;
    if (status == EXIT_DONE && plan->attribute_files.count &&
        !pfk_read_inline_attributes(plan->attribute_files.items, plan->attribute_files.count,
                                    &prepared->attributes, &err))
        return fail(&err);
    if (prepared->attributes && settings->input.allow_mismatch)
        pfk_program_allow_mismatch(prepared->attributes);
    prepared->options = (pfk_preinline_options){
        .threads = prepared->writing.threads,
        .warnings = printed_warnings,
        .thresholds = thresholds_from(&settings->summary),
        .attributes = prepared->attributes,
        .no_planning = plan->no_planning || plan->planning == TOGGLE_OFF,
        .budget = &prepared->budget,
        .charge_always_inline = plan->charge,
        .replay = plan->replay,
        .size_by_locations = plan->size_by_code == TOGGLE_OFF,
        .merge_cold =
            plan->merge_cold ? plan->merge_cold == TOGGLE_ON : plan->planning == TOGGLE_OFF,
        .trim_cold = plan->trim_cold,
        .cold_frames = (uint32_t)plan->cold_frames.value,
        .keep_contexts = plan->keep_contexts || plan->nest == TOGGLE_OFF,
        .merged_bases = plan->merged_bases,
        .mark_all = plan->mark_all,
    };
    return status;
}

bool write_planned(const planning_settings *settings, const planning *prepared,
                   pfk_profile *profile, pfk_error *err)
{
    pfk_write_options writing = prepared->writing;
    output_settings output = settings->output;
    if (settings->plan.format)
        output.format = pfk_format_name(writing.format);
    return apply_output_flags(&output, &writing, profile, err) &&
           pfk_write_file(profile, output_path(settings->output.path), &writing, err);
}

int preinline_file(const char *path, const char *program_path, const char *debug_file,
                   const planning_settings *settings)
{
    planning prepared;
    int status = prepare_planning(settings, &prepared);
    if (status != EXIT_DONE)
        return status;
    pfk_read_options reading = read_options_from(&settings->input, &settings->output);
    pfk_program_options loading = {reading.threads,
                                   printed_warnings,
                                   debug_file,
                                   prepared.descriptor_attributes,
                                   .allow_mismatch = settings->input.allow_mismatch,
                                   .debug_directories = debug_directories_from(&settings->input)};
    pfk_profile *profile = NULL;
    pfk_program *program = NULL;
    pfk_error err;
    bool ok = pfk_read_path(path, &reading, &profile, &err);
    if (ok)
        pfk_profile_waive_rollback(profile);
    ok = ok && (!program_path || pfk_program_load(program_path, &loading, &program, &err)) &&
         pfk_preinline(profile, program, &prepared.options, &err) &&
         write_planned(settings, &prepared, profile, &err);
    pfk_program_free(program);
    pfk_program_free(prepared.attributes);
    pfk_profile_free(profile);
    return ok ? EXIT_DONE : fail(&err);
}
