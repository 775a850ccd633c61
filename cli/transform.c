/* The options for transforms, and the order in which they apply. */
#include "cli/transform.h"

#include <stdlib.h>
#include <string.h>

enum layout {
    LAYOUT_UNCHANGED,
    LAYOUT_NEST,
    LAYOUT_FLAT,
};

#define FIELD(name) offsetof(transform_settings, name)

const option_group transform_options = {
    "Transforms, in the order in which they apply",
    (const option[]){
        {"r|rename|remapping-file", OPTION_STRING, FIELD(renames), "FILE",
         "rename functions by the 'OLD NEW' lines of FILE"},
        {"merge-cold|sample-merge-cold-context", OPTION_FLAG, FIELD(merge_cold), NULL,
         "cut cold contexts short, and add up those that become equal"},
        {"cold-frames|sample-frame-depth-for-cold-context", OPTION_NUMBER, FIELD(cold_frames), "N",
         "how many frames --merge-cold keeps (default: 1)", .max = UINT32_MAX},
        {"trim-cold|sample-trim-cold-context", OPTION_FLAG, FIELD(trim_cold), NULL,
         "drop cold contexts"},
        {"layout|convert-sample-profile-layout", OPTION_CHOICE, FIELD(layout), "nest|flat",
         "turn contexts into inlinees, or leave one plain profile for each function"},
        {"merged-bases|generate-merged-base-profiles", OPTION_FLAG, FIELD(merged_bases), NULL,
         "with --layout=nest, also add each inlinee to its function's own profile"},
        {"merge-inlinees", OPTION_FLAG, FIELD(merge_inlinees), NULL,
         "add each inlinee that --program does not inline to its function's own profile"},
        {"function", OPTION_STRING, FIELD(keep), "REGEX",
         "keep only the functions or contexts that match"},
        {"no-function", OPTION_STRING, FIELD(drop), "REGEX", "drop those that match"},
        {"defined-in", OPTION_STRING, FIELD(defined_in), "P",
         "keep only the functions that this program defines"},
        {"keep-hottest", OPTION_NUMBER, FIELD(hottest), "N", "keep only the N hottest functions"},
        {"keep-share", OPTION_STRING, FIELD(share), "PCT",
         "keep only the hottest functions that hold this percentage of the samples"},
        {"drop-call-targets", OPTION_FLAG, FIELD(drop_call_targets), NULL,
         "drop the targets of calls"},
        {"drop-symbols|drop-profile-symbol-list", OPTION_FLAG, FIELD(drop_symbols), NULL,
         "drop the inputs' symbol lists"},
        {"add-symbols|prof-sym-list", OPTION_STRING, FIELD(symbol_list), "FILE",
         "add each line of FILE to the symbol list"},
        {"size-limit|output-size-limit", OPTION_NUMBER, FIELD(size_limit), "BYTES",
         "drop the coldest functions until the output fits"},
        {0},
    },
};

bool has_transforms(const transform_settings *settings)
{
    return is_given(settings->renames) || is_given(settings->keep) || is_given(settings->drop) ||
           is_given(settings->symbol_list) || settings->trim_cold || settings->merge_cold ||
           settings->drop_symbols || settings->layout || settings->merge_inlinees ||
           settings->size_limit.value || is_given(settings->defined_in) ||
           settings->hottest.given || is_given(settings->share) || settings->drop_call_targets;
}

/* "99.5" or "99.5%" in millionths; 0 if it is no percentage above 0. */
static uint32_t parse_share(const char *text)
{
    char *end;
    double percent = strtod(text, &end);
    bool is_valid = end == text + strspn(text, "0123456789.") && !strcmp(end, *end ? "%" : "") &&
                    percent <= 100;
    return is_valid ? (uint32_t)(percent * PFK_WHOLE_SHARE / 100 + 0.5) : 0;
}

int prepare_transforms(const transform_settings *settings, const summary_settings *summary,
                       transforms *prepared)
{
    *prepared = (transforms){.settings = settings,
                             .cold = {.merge = settings->merge_cold,
                                      .trim = settings->trim_cold,
                                      .kept_frames = (uint32_t)settings->cold_frames.value,
                                      .thresholds = thresholds_from(summary)}};
    if (settings->merge_cold && settings->cold_frames.given && !settings->cold_frames.value)
        return usage_error("a cold context has to keep at least 1 frame");
    if (settings->cold_frames.given && !settings->merge_cold)
        say("warning: --cold-frames has no effect without --merge-cold");
    if (settings->merged_bases && settings->layout != LAYOUT_NEST)
        say("warning: --merged-bases has no effect without --layout=nest");
    if (settings->hottest.given && !settings->hottest.value)
        return usage_error("--keep-hottest has to keep at least 1 function");
    if (is_given(settings->share) && !(prepared->share = parse_share(settings->share)))
        return usage_error("--keep-share takes a percentage above 0 and up to 100, such as 99.5");
    pfk_error err;
    if (is_given(settings->defined_in) &&
        !pfk_provider_open(settings->defined_in,
                           &(pfk_program_options){.warnings = printed_warnings},
                           &prepared->definitions, &err))
        return fail(&err);
    if (!pfk_filter_new(settings->keep, settings->drop, &prepared->filter, &err))
        return err.code == PFK_E_ARGUMENT ? usage_error("%s", err.cause) : fail(&err);
    if (is_given(settings->renames) &&
        !pfk_read_renames(settings->renames, &printed_warnings, &prepared->renames, &err))
        return fail(&err);
    if (is_given(settings->symbol_list) &&
        !pfk_read_symbol_list(settings->symbol_list, &prepared->symbols, &err))
        return fail(&err);
    return EXIT_DONE;
}

void free_transforms(transforms *prepared)
{
    pfk_renames_free(prepared->renames);
    pfk_filter_free(prepared->filter);
    pfk_symbol_list_free(prepared->symbols);
    pfk_provider_close(&prepared->definitions);
}

static bool convert_layout(const transform_settings *settings, const pfk_transform_options *options,
                           pfk_profile *profile, pfk_error *err)
{
    if (settings->layout == LAYOUT_NEST)
        return pfk_nest_profile(profile, settings->merged_bases, options, err);
    return settings->layout != LAYOUT_FLAT || pfk_flatten_profile(profile, options, err);
}

static bool merge_inlinees(const pfk_transform_options *options, pfk_profile *profile,
                           pfk_error *err)
{
    return pfk_merge_inlinees(profile, options->versions.program, options->threads, err) &&
           pfk_finalize_profile(profile, options, err);
}

static bool cut(const transforms *prepared, const pfk_transform_options *options,
                pfk_profile *profile, pfk_error *err)
{
    size_t hottest = prepared->settings->hottest.value;
    const pfk_program *program = NULL;
    return pfk_provide_program(&prepared->definitions, pfk_profile_flags(profile), &program, err) &&
           (!program || pfk_keep_defined(profile, program, options, err)) &&
           (!(hottest || prepared->share) ||
            pfk_keep_hottest(profile, hottest, prepared->share, options, err)) &&
           (!prepared->settings->drop_call_targets || pfk_drop_call_targets(profile, options, err));
}

bool apply_transforms(const transforms *prepared, const pfk_transform_options *options,
                      pfk_profile *profile, pfk_error *err)
{
    const transform_settings *settings = prepared->settings;
    if (pfk_profile_flags(profile) & PFK_INSTRUMENTED &&
        (settings->layout || settings->drop_symbols))
        say("warning: --%s has no effect on instrumentation profiles",
            settings->layout ? "layout" : "drop-symbols");
    if (settings->drop_symbols)
        pfk_drop_symbol_list(profile);
    return (!prepared->renames || pfk_apply_renames(profile, prepared->renames, options, err)) &&
           pfk_reduce_cold_contexts(profile, &prepared->cold, options, err) &&
           convert_layout(settings, options, profile, err) &&
           (!settings->merge_inlinees || merge_inlinees(options, profile, err)) &&
           pfk_apply_filter(profile, prepared->filter, options, err) &&
           cut(prepared, options, profile, err) &&
           (!prepared->symbols || pfk_add_symbol_list(profile, prepared->symbols, err));
}

bool apply_size_limit(const transforms *prepared, const pfk_transform_options *options,
                      const pfk_write_options *write, pfk_profile *profile, pfk_error *err)
{
    uint64_t limit = prepared->settings->size_limit.value;
    return !limit || pfk_limit_size(profile, limit, write, options, err);
}
