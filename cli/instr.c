/* The options of merge and convert that concern instrumentation profiles. */
#include "cli/instr.h"

#include <stdlib.h>

enum {
    JUDGING_LLVM = 22 /* the release whose options these are */
};

#define FIELD(name) offsetof(instr_settings, name)

const option_group instr_options = {
    "Instrumentation profiles",
    (const option[]){
        {"for-llvm", OPTION_NUMBER, FIELD(for_llvm), "N",
         "write what llvm-profdata N would (default: the oldest version that holds the profile)"},
        {"write-prev-version", OPTION_FLAG, FIELD(previous_version), NULL,
         "write indexed version 11, which LLVM 18 reads"},
        {"sparse", OPTION_FLAG, FIELD(sparse), NULL, "leave out the functions that never ran"},
        {"binary-file|debug-info", OPTION_LIST, FIELD(binaries), "ELF",
         "the binary, or its debug file, for raw profiles that have only counters; may be "
         "repeated"},
        {"debug-file-directory", OPTION_LIST, FIELD(debug_directories), "DIR",
         "find such debug files by build ID, under DIR/.build-id; may be repeated"},
        /* The debug file shows which it is. */
        {"correlate", OPTION_CHOICE, FIELD(correlation), "binary|debug-info"},
        {"complete-raws", OPTION_FLAG, FIELD(complete_raws), NULL,
         "take a raw profile that is cut short after its counters, with the names from another "
         "input of the same binary"},
        {"keep-vtable-symbols", OPTION_FLAG, FIELD(keep_vtable_names), NULL,
         "keep the names of vtables even with --for-llvm or --instr"},
        {"temporal-profile-max-trace-length", OPTION_NUMBER, FIELD(max_trace_length), "N",
         "cut each temporal trace to N functions"},
        {"temporal-profile-trace-reservoir-size", OPTION_NUMBER, FIELD(max_traces), "N",
         "keep at most N temporal traces (default: 100)"},
        {"supplement-instr-with-sample", OPTION_STRING, FIELD(samples), "FILE",
         "raise the counts of functions that look cold, but are not cold in the sample profile "
         "FILE"},
        {"suppl-min-size-threshold", OPTION_NUMBER, FIELD(min_counters), "N",
         "supplement only functions with at least N counters (default: 10)"},
        {"instr-prof-cold-threshold", OPTION_NUMBER, FIELD(cold_threshold), "N",
         "supplement only functions with no counter above N (default: the summary's cold "
         "threshold)"},
        {"zero-counter-threshold", OPTION_STRING, FIELD(max_zero_share), "VALUE",
         "if more than this share of a function's counters is 0, mark it hot or warm instead of "
         "scaling them (default: 0.7)"},
        /* Correlation succeeds or fails, and has no warnings to limit. */
        {"max-debug-info-correlation-warnings", OPTION_IGNORED, 0, "N"},
        {"debuginfod", OPTION_FLAG, FIELD(debuginfod)},
        {"memprof-full-schema|memprof-random-hotness", OPTION_FLAG, FIELD(memprof_flag)},
        {"memprof-random-hotness-seed|memprof-version|profiled-binary", OPTION_LIST,
         FIELD(memprof_values), "VALUE"},
        {0},
    },
};

static string_list without_empty(string_list list)
{
    string_list given = {0};
    for (size_t i = 0; i < list.count; i++)
        if (is_given(list.items[i]))
            append_string(&given, list.items[i]);
    return given;
}

/* False if the share is not a number from 0 to 1. */
static bool supplement_options_from(const instr_settings *settings, pfk_supplement_options *options)
{
    *options = PFK_DEFAULT_SUPPLEMENT;
    options->warnings = printed_warnings;
    options->cold_threshold = settings->cold_threshold.value;
    if (settings->min_counters.given)
        options->min_counters = settings->min_counters.value;
    if (!is_given(settings->max_zero_share))
        return true;
    char *end;
    options->max_zero_share = (float)strtod(settings->max_zero_share, &end);
    return !*end && options->max_zero_share >= 0 && options->max_zero_share <= 1;
}

static int check_options(const instr_settings *settings)
{
    if (settings->memprof_flag || without_empty(settings->memprof_values).count)
        return usage_error("--profiled-binary and the --memprof options are for MemProf's heap "
                           "profiles, which profkit does not read");
    if (settings->debuginfod)
        return usage_error("profkit does not download debug files; fetch them with "
                           "debuginfod-find, and give them with --debug-info");
    bool searches = without_empty(settings->debug_directories).count;
    if (searches && without_empty(settings->binaries).count)
        return usage_error("give --debug-file-directory, or --binary-file and --debug-info, not "
                           "both");
    if (settings->correlation && !searches)
        return usage_error("--correlate needs --debug-file-directory");
    if (!supplement_options_from(settings, &(pfk_supplement_options){0}))
        return usage_error("--zero-counter-threshold takes a number from 0 to 1, not '%s'",
                           settings->max_zero_share);
    if (!is_given(settings->samples) &&
        (settings->min_counters.given || settings->cold_threshold.given ||
         is_given(settings->max_zero_share)))
        say("warning: the thresholds of --supplement-instr-with-sample have no effect without it");
    return EXIT_DONE;
}

static bool open_correlator(const instr_settings *settings, pfk_correlator **correlator,
                            pfk_error *err)
{
    string_list binaries = without_empty(settings->binaries);
    string_list directories = without_empty(settings->debug_directories);
    if (binaries.count)
        return pfk_correlator_load(binaries.items, binaries.count, correlator, err);
    return !directories.count ||
           pfk_correlator_search(directories.items, directories.count, correlator, err);
}

int prepare_instr(const instr_settings *settings, const input_settings *input,
                  const pfk_inputs *inputs, pfk_merge_options *merging, pfk_write_options *writing,
                  pfk_correlator **correlator)
{
    number release = settings->for_llvm;
    if (release.given && (release.value < PFK_OLDEST_LLVM || release.value > PFK_NEWEST_LLVM))
        return usage_error("--for-llvm takes a release from %d to %d", PFK_OLDEST_LLVM,
                           PFK_NEWEST_LLVM);
    if (settings->previous_version && !release.given)
        release = (number){true, JUDGING_LLVM};
    writing->allow_empty |= input->instr;
    writing->instr = (pfk_instr_write_options){
        .for_llvm = (unsigned)release.value,
        .previous_version = settings->previous_version,
        .sparse = settings->sparse,
        .keeps_vtable_names = settings->keep_vtable_names,
        .keeps_long_traces = settings->max_trace_length.given,
    };
    merging->in_input_order |= release.given;
    /* With --sample, llvm-profdata takes these options and never looks at them. */
    int status = input->llvm ? EXIT_DONE : check_options(settings);
    if (status != EXIT_DONE)
        return status;
    pfk_error err;
    if (!input->llvm && !open_correlator(settings, correlator, &err))
        return fail(&err);
    string_list donors = {0};
    for (size_t i = 0; settings->complete_raws && i < pfk_inputs_count(inputs); i++)
        append_string(&donors, pfk_inputs_at(inputs, i)->path);
    merging->read.instr = (pfk_instr_read_options){
        .correlator = *correlator,
        .completes_raws = settings->complete_raws,
        .donors = donors.items,
        .donor_count = donors.count,
        .cuts_traces = settings->max_trace_length.given,
        .max_trace_length = settings->max_trace_length.value,
        .has_max_traces = settings->max_traces.given,
        .max_traces = settings->max_traces.value,
    };
    return EXIT_DONE;
}

static void warn_of_unused_options(const instr_settings *settings, const input_settings *input)
{
    const struct {
        bool is_given;
        const char *name;
    } options[] = {
        /* The name of a link gives this one. */
        {settings->for_llvm.given && !input->instr, "for-llvm"},
        {settings->previous_version, "write-prev-version"},
        {settings->sparse, "sparse"},
        {without_empty(settings->binaries).count, "binary-file"},
        {without_empty(settings->debug_directories).count, "debug-file-directory"},
        {settings->complete_raws, "complete-raws"},
        {settings->keep_vtable_names, "keep-vtable-symbols"},
        {settings->max_trace_length.given, "temporal-profile-max-trace-length"},
        {settings->max_traces.given, "temporal-profile-trace-reservoir-size"},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (options[i].is_given)
            say("warning: --%s has an effect only on instrumentation profiles", options[i].name);
}

bool apply_instr_options(const instr_settings *settings, const input_settings *input,
                         pfk_profile *profile, pfk_error *err)
{
    /* llvm-profdata takes these with --sample too, and scripts pass them. */
    if (!input->llvm && pfk_profile_function_count(profile) &&
        !(pfk_profile_flags(profile) & PFK_INSTRUMENTED))
        warn_of_unused_options(settings, input);
    if (!is_given(settings->samples))
        return true;
    pfk_read_options reading = read_options_from(input, NULL);
    pfk_supplement_options options;
    supplement_options_from(settings, &options);
    pfk_profile *samples;
    bool ok = pfk_read_path(settings->samples, &reading, &samples, err) &&
              pfk_supplement_with_samples(profile, samples, &options, err);
    pfk_profile_free(samples);
    return ok;
}
