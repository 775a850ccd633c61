/* `show`: our overview of any profile, or what llvm-profdata show prints. */
#include "cli/inspecting.h"
#include "cli/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct show_settings {
    input_settings input;
    report_settings report;
    summary_settings summary;
    const char *function, *program, *program_debug_file;
    bool overview, all_functions, json, symbols, detailed_summary, hot_list, sections;
    int format;
    number top, hot_list_rows;
    /* For instrumentation profiles. */
    pfk_instr_show_options instr;
    number value_cutoff;
    string_list cutoffs;
    const char *debug_file, *profiled_binary;
    bool memory;
} show_settings;

#define FIELD(name) offsetof(show_settings, name)

static const option_group show_options = {
    "What to show",
    (const option[]){
        {"overview", OPTION_FLAG, FIELD(overview), NULL,
         "the kind, totals and hottest functions (default)"},
        {"top", OPTION_NUMBER, FIELD(top), "N",
         "N functions in the overview; 0 is all (default: 10)"},
        {"function", OPTION_STRING, FIELD(function), "NAME",
         "the counts of this function or context; in an instrumentation profile, of all functions "
         "whose name contains NAME"},
        {"all-functions", OPTION_FLAG, FIELD(all_functions), NULL, "the counts of every function"},
        {"json", OPTION_FLAG, FIELD(json), NULL,
         "the counts as JSON, or the figures of the overview, summary or hot list"},
        {"program", OPTION_STRING, FIELD(program), "P",
         "give files and lines in place of probe ids and offsets"},
        DEBUG_FILE_OPTION(FIELD(program_debug_file)),
        DEBUG_DIR_OPTION(FIELD(input)),
        ALLOW_MISMATCH_OPTION(FIELD(input)),
        {"show-format|format", OPTION_CHOICE, FIELD(format), "text|json", "default: text"},
        {"show-prof-sym-list", OPTION_FLAG, FIELD(symbols), NULL, "the symbol list"},
        {"detailed-summary", OPTION_FLAG, FIELD(detailed_summary), NULL,
         "how the counts are distributed"},
        {"hot-func-list", OPTION_FLAG, FIELD(hot_list), NULL,
         "the functions that have a hot count"},
        {"topn", OPTION_NUMBER, FIELD(hot_list_rows), "N", "only the first N of the hot functions"},
        {"show-sec-info-only", OPTION_FLAG, FIELD(sections), NULL,
         "only the section table of an extbinary file"},
        {0},
    },
};

static const option_group record_options = {
    "Instrumentation profiles",
    (const option[]){
        {"counts", OPTION_FLAG, FIELD(instr.counts), NULL, "the counters of the shown functions"},
        {"ic-targets", OPTION_FLAG, FIELD(instr.values[PFK_VALUE_CALL_TARGET]), NULL,
         "the targets of their indirect calls"},
        {"memop-sizes", OPTION_FLAG, FIELD(instr.values[PFK_VALUE_MEMOP_SIZE]), NULL,
         "the lengths of their memory operations"},
        {"show-vtables", OPTION_FLAG, FIELD(instr.values[PFK_VALUE_VTABLE]), NULL, "their vtables"},
        {"text", OPTION_FLAG, FIELD(instr.as_text), NULL, "only the shown functions, as proftext"},
        {"showcs", OPTION_FLAG, FIELD(instr.cs), NULL,
         "the context-sensitive records instead of the plain ones"},
        {"covered", OPTION_FLAG, FIELD(instr.covered), NULL,
         "only the names of the functions that ran"},
        {"value-cutoff", OPTION_NUMBER, FIELD(value_cutoff), "N",
         "leave out the functions whose counters are all below N"},
        {"list-below-cutoff", OPTION_FLAG, FIELD(instr.below_min_count), NULL,
         "list only the functions below --value-cutoff"},
        {"detailed-summary-cutoffs", OPTION_LIST, FIELD(cutoffs), "VALUE",
         "the rows of the summary, in millionths, such as 800000,999999"},
        {"binary-ids", OPTION_FLAG, FIELD(instr.binary_ids), NULL,
         "the build IDs of the profiled binaries"},
        {"profile-version", OPTION_FLAG, FIELD(instr.version), NULL, "the version of the file"},
        {"temporal-profile-traces", OPTION_FLAG, FIELD(instr.traces), NULL, "the temporal traces"},
        {"debug-info", OPTION_STRING, FIELD(debug_file), "ELF",
         "instead of a profile, how many functions this file describes for correlation"},
        /* Correlation succeeds or fails, and has no warnings to limit. */
        {"max-debug-info-correlation-warnings", OPTION_IGNORED, 0, "N"},
        {"memory", OPTION_FLAG, FIELD(memory)},
        {"profiled-binary", OPTION_STRING, FIELD(profiled_binary), "VALUE"},
        {0},
    },
};

/* Whether an option was given that only llvm-profdata's report of instrumentation answers. */
static bool has_record_option(const show_settings *settings)
{
    const pfk_instr_show_options *instr = &settings->instr;
    return instr->counts || instr->values[PFK_VALUE_CALL_TARGET] ||
           instr->values[PFK_VALUE_MEMOP_SIZE] || instr->values[PFK_VALUE_VTABLE] ||
           instr->as_text || instr->cs || instr->covered || instr->below_min_count ||
           instr->binary_ids || instr->version || instr->traces || settings->value_cutoff.given ||
           settings->cutoffs.count;
}

static bool prints_names(const show_settings *settings)
{
    return settings->all_functions || is_given(settings->function) || settings->instr.covered ||
           settings->instr.below_min_count || settings->hot_list_rows.value || settings->hot_list ||
           settings->instr.traces;
}

static int compare_cutoffs(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* False unless these are lists of at most PFK_MAX_CUTOFFS numbers below a million. */
static bool parse_cutoffs(string_list lists, uint32_t *cutoffs, size_t *count)
{
    for (size_t i = 0; i < lists.count; i++) {
        for (const char *text = lists.items[i];; text++) {
            size_t digits = strspn(text, "0123456789");
            if (!digits || digits > 6 || *count == PFK_MAX_CUTOFFS)
                return false;
            cutoffs[(*count)++] = (uint32_t)strtoul(text, NULL, 10);
            text += digits;
            if (!*text)
                break;
            if (*text != ',')
                return false;
        }
    }
    qsort(cutoffs, *count, sizeof *cutoffs, compare_cutoffs);
    return true;
}

/* A demangled name is part of no record's, so it stands for the record that it finds, if only one.
 */
static const char *record_name_for(const show_settings *settings, const pfk_profile *profile,
                                   const char *typed)
{
    pfk_name found;
    size_t count;
    pfk_error ignored;
    return typed && !follows_llvm(&settings->input) &&
                   (strstr(typed, "::") || strpbrk(typed, "(<")) &&
                   pfk_profile_search(profile, typed, &found, 1, &count, &ignored) && count == 1
               ? found.string
               : typed;
}

static int show_records(const show_settings *settings, const pfk_show_options *common,
                        const pfk_profile *profile)
{
    uint32_t cutoffs[PFK_MAX_CUTOFFS];
    pfk_instr_show_options options = settings->instr;
    if (!parse_cutoffs(settings->cutoffs, cutoffs, &options.cutoff_count))
        return usage_error("--detailed-summary-cutoffs takes up to %d numbers from 0 to 999999, "
                           "with commas between them",
                           PFK_MAX_CUTOFFS);
    if (settings->symbols || settings->top.given)
        say("warning: --%s has no effect on this report of an instrumentation profile",
            settings->symbols ? "show-prof-sym-list" : "top");
    options.cutoffs = cutoffs;
    options.style = report_style_from(&settings->report, &settings->input, false);
    options.style.llvm_conventions = true;
    options.all_functions = settings->all_functions;
    options.name_contains = record_name_for(settings, profile, common->only_function);
    options.min_count = settings->value_cutoff.value;
    options.top = settings->hot_list_rows.value;
    options.hot_list = settings->hot_list;
    options.detailed_summary = settings->detailed_summary;
    options.thresholds = thresholds_from(&settings->summary);
    options.threads = common->threads;
    pfk_error err;
    return pfk_instr_show(profile, output_path(settings->report.path), &options, &err) ? EXIT_DONE
                                                                                       : fail(&err);
}

static int show_debug_file(const show_settings *settings)
{
    if (settings->json || settings->format == FORMAT_JSON)
        return usage_error("--debug-info cannot be shown as JSON; leave out --json");
    pfk_correlator *correlator;
    pfk_error err;
    bool ok = pfk_correlator_load(&settings->debug_file, 1, &correlator, &err) &&
              pfk_correlator_show(correlator, output_path(settings->report.path), settings->symbols,
                                  settings->detailed_summary, &err);
    pfk_correlator_free(correlator);
    return ok ? EXIT_DONE : fail(&err);
}

static const char *function_from(const show_settings *settings)
{
    if (!is_given(settings->function) || settings->sections)
        return NULL;
    if (settings->all_functions)
        say("--all-functions overrides --function");
    return settings->all_functions ? NULL : settings->function;
}

static uint32_t parts_from(const show_settings *settings, bool one_function)
{
    if (settings->sections)
        return PFK_SHOW_SECTIONS;
    uint32_t parts = (settings->symbols ? PFK_SHOW_SYMBOLS : 0U) |
                     (settings->detailed_summary ? PFK_SHOW_SUMMARY : 0U) |
                     (settings->hot_list || settings->hot_list_rows.value ? PFK_SHOW_HOT_LIST : 0U);
    bool has_figures = settings->overview ||
                       (!follows_llvm(&settings->input) &&
                        (settings->top.given || parts & (PFK_SHOW_SUMMARY | PFK_SHOW_HOT_LIST)));
    if (settings->json || settings->format == FORMAT_JSON)
        return parts | (has_figures ? PFK_SHOW_FIGURES : 0U) |
               (!has_figures || one_function || settings->all_functions ? PFK_SHOW_JSON : 0U);
    parts |= settings->overview ? PFK_SHOW_OVERVIEW : 0U;
    if (follows_llvm(&settings->input) || settings->all_functions || one_function)
        return parts | PFK_SHOW_FUNCTIONS;
    return parts ? parts : PFK_SHOW_OVERVIEW;
}

static size_t top_from(const show_settings *settings)
{
    if (settings->hot_list_rows.value || !settings->top.given)
        return settings->hot_list_rows.value;
    return settings->top.value ? settings->top.value : SIZE_MAX;
}

/* A file is first read for an exact name only, which is quick, and again if it has to be searched.
 */
static bool read_profile(const show_settings *settings, const char *path, pfk_read_options reading,
                         pfk_profile **profile, pfk_error *err)
{
    struct stat status;
    bool can_reread = strcmp(path, "-") != 0 && !stat(path, &status) &&
                      (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
    if (follows_llvm(&settings->input))
        return pfk_read_path(path, &reading, profile, err);
    if (reading.only_function && can_reread && !settings->program) {
        if (pfk_read_path(path, &reading, profile, err))
            return true;
        if (err->code != PFK_E_NOT_FOUND)
            return false;
    }
    reading.only_function = NULL;
    return pfk_read_path(path, &reading, profile, err);
}

static bool show_profile(const show_settings *settings, pfk_show_options options,
                         const pfk_profile *profile, pfk_error *err)
{
    given_program program =
        program_from(settings->program, settings->program_debug_file, &settings->input);
    program.options.source_lines = true;
    bool ok =
        open_program(&program, err) &&
        pfk_provide_program(&program.provider, pfk_profile_flags(profile), &options.program, err) &&
        pfk_show(profile, output_path(settings->report.path), &options, err);
    close_program(&program);
    return ok;
}

static int run(const void *context, string_list operands)
{
    const show_settings *settings = context;
    if (check_report_options(&settings->report, settings->json && !settings->input.llvm,
                             settings->format))
        return EXIT_USAGE;
    if (settings->memory || (is_given(settings->profiled_binary) && !settings->input.llvm))
        return usage_error("--memory and --profiled-binary are for MemProf's heap profiles, which "
                           "profkit does not read");
    if (is_given(settings->debug_file))
        return show_debug_file(settings);
    if (!operands.count)
        return usage_error("too few files; usage: profkit show IN [OPTION...]");
    if (settings->program_debug_file && !settings->program)
        return usage_error("--debug-file needs --program");
    const char *function = function_from(settings);
    uint32_t parts = parts_from(settings, function);
    pfk_read_options reading = read_options_from(&settings->input, NULL);
    pfk_show_options options = {
        .parts = parts,
        .style = report_style_from(&settings->report, &settings->input,
                                   parts == PFK_SHOW_OVERVIEW || parts & PFK_SHOW_FIGURES),
        .only_function = function,
        .top = top_from(settings),
        .thresholds = thresholds_from(&settings->summary),
        .threads = reading.threads,
    };
    /* No option moves LLVM's hot list. */
    if (settings->input.llvm)
        options.thresholds.hot = (struct pfk_threshold){0};
    /* The other parts describe the whole profile. */
    if (parts == PFK_SHOW_FUNCTIONS || parts == PFK_SHOW_JSON)
        reading.only_function = function;
    reading.only_sections = settings->sections;
    /* Any of LLVM's options gets LLVM's report, if this turns out to be instrumentation. */
    reading.as_stored = !(parts & (PFK_SHOW_JSON | PFK_SHOW_FIGURES | PFK_SHOW_SECTIONS)) &&
                        !settings->program && !settings->overview &&
                        (parts != PFK_SHOW_OVERVIEW || has_record_option(settings) ||
                         settings->hot_list_rows.given || settings->format);
    reading.instr.skips_names = reading.as_stored && !prints_names(settings);
    /* Scripts ask this of a correlated raw profile in order to find its binary. */
    reading.instr.skips_correlated = reading.as_stored && settings->instr.binary_ids;

    pfk_profile *profile;
    pfk_error err;
    if (!read_profile(settings, operands.items[0], reading, &profile, &err))
        return fail(&err);
    const pfk_source *source = pfk_profile_source(profile);
    if (settings->sections && !(source && source->section_count))
        say("%s has no sections: it is not an extbinary file", operands.items[0]);
    bool lists_records = reading.as_stored && pfk_profile_flags(profile) & PFK_INSTRUMENTED;
    /* llvm-profdata takes these with --sample too, and scripts pass them. */
    if (has_record_option(settings) && !lists_records && !settings->input.llvm)
        say("warning: the options for listing an instrumentation profile have no effect here");
    int status = EXIT_DONE;
    if (lists_records)
        status = show_records(settings, &options, profile);
    else if (!show_profile(settings, options, profile, &err))
        status = fail(&err);
    pfk_profile_free(profile);
    return status;
}

const command show_command = {
    .name = "show",
    .summary = "describe a profile, or print its counts",
    .usage = "IN [OPTION...]",
    .description =
        "Print an overview of a profile: its kind, flags, totals and hottest functions.\n"
        "Options ask for other parts instead. With --sample the output is that of\n"
        "llvm-profdata show, which starts with the counts of every function.\n"
        "Of an instrumentation profile, --instr or any other option of llvm-profdata show\n"
        "gives that program's output.\n",
    .examples = "profkit show app.afdo\n"
                "profkit show app.afdo --function main --program ./app\n"
                "profkit show app.afdo --overview --json\n"
                "profkit show app.afdo --function 'main:3 @ parse' --json\n"
                "profkit show --sample app.afdo --detailed-summary --topn 20\n"
                "profkit show app.profdata --all-functions --counts --ic-targets\n",
    .groups = {{&show_options, 0},
               {&record_options, 0},
               {&report_options, FIELD(report)},
               {&summary_options, FIELD(summary)},
               {&input_options, FIELD(input)}},
    .settings_size = sizeof(show_settings),
    .max_operands = 1,
    .run = run,
};
