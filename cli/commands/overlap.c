/* profkit overlap, which measures how alike two profiles are. */
#include "cli/inspecting.h"

#include <inttypes.h>
#include <string.h>

typedef struct overlap_settings {
    input_settings input;
    report_settings report;
    summary_settings summary;
    const char *function;
    number value_cutoff, similarity_cutoff;
    bool cs, json;
    int format;
} overlap_settings;

#define FIELD(name) offsetof(overlap_settings, name)

static const option_group overlap_options = {
    "Functions to list",
    (const option[]){
        {"function", OPTION_STRING, FIELD(function), "TEXT",
         "functions in both whose name or context contains TEXT, or whose name in the source is "
         "TEXT"},
        {"similarity-cutoff", OPTION_NUMBER, FIELD(similarity_cutoff), "N",
         "functions in both whose similarity is under N millionths"},
        {"value-cutoff", OPTION_NUMBER, FIELD(value_cutoff), "N",
         "functions with a count of at least N in TEST"},
        {"cs", OPTION_FLAG, FIELD(cs), NULL,
         "compare the context-sensitive records of instrumentation profiles"},
        {0},
    },
};

static const option_group format_options = {
    "Format",
    (const option[]){
        {"format", OPTION_CHOICE, FIELD(format), "text|json", "default: text"},
        {"json", OPTION_FLAG, FIELD(json), NULL, "the same as --format json"},
        {0},
    },
};

static bool wants_json(const overlap_settings *settings)
{
    return settings->json || settings->format > 1;
}

/* llvm-profdata looks only at symbols. */
static const char *source_name(const overlap_settings *settings)
{
    return is_given(settings->function) && !follows_llvm(&settings->input) ? settings->function
                                                                           : NULL;
}

typedef struct text_search {
    const char *text;
    bool is_found;
} text_search;

static bool look_for_text(void *user, const pfk_entry *entry)
{
    text_search *search = user;
    char guid[sizeof "18446744073709551615"];
    if (!entry->name.string)
        snprintf(guid, sizeof guid, "%" PRIu64, entry->name.guid);
    search->is_found = strstr(entry->name.string ? entry->name.string : guid, search->text);
    return !search->is_found;
}

/* Whether a name in the profile contains the text; true also if memory is too short to tell. */
static bool has_text(const pfk_profile *profile, const char *text)
{
    text_search search = {text};
    pfk_error ignored;
    return !pfk_profile_visit(profile, look_for_text, &search, &ignored) || search.is_found;
}

/* A frame of a context has a location, as in "main:3". */
static bool is_context(const char *name)
{
    const char *colon = strrchr(name, ':');
    return strpbrk(name, "@[") || (colon && colon[1] >= '0' && colon[1] <= '9');
}

/* Suggest a name if --function is neither one nor a part of one. A context is taken as it is. */
static void check_name(const char *name, const pfk_profile *base, const pfk_profile *test)
{
    size_t count;
    pfk_error err;
    if (name && !is_context(name) && !pfk_profile_search(test, name, NULL, 0, &count, &err) &&
        !has_text(test, name) && !has_text(base, name))
        say("warning: --function selects nothing: %s", err.cause);
}

static bool write_instr_overlap(const overlap_settings *settings, const pfk_profile *base,
                                const pfk_profile *test, pfk_comparison_report report,
                                pfk_error *err)
{
    if (settings->similarity_cutoff.given)
        say("warning: --similarity-cutoff has no effect on instrumentation profiles");
    pfk_instr_overlap_options options = {
        settings->cs,       settings->value_cutoff.given, settings->value_cutoff.value,
        settings->function, source_name(settings),        wants_json(settings)};
    report.style.llvm_conventions = true;
    return pfk_write_instr_overlap(base, test, &options, output_path(settings->report.path),
                                   &report, err);
}

static bool write_overlap(const void *context, const pfk_profile *base, const pfk_profile *test,
                          const pfk_comparison_report *report, pfk_error *err)
{
    const overlap_settings *settings = context;
    check_name(source_name(settings), base, test);
    if (pfk_profile_flags(base) & pfk_profile_flags(test) & PFK_INSTRUMENTED)
        return write_instr_overlap(settings, base, test, *report, err);
    pfk_overlap_options options = {
        .thresholds = thresholds_from(&settings->summary),
        .has_min_count = settings->value_cutoff.given,
        .min_count = settings->value_cutoff.value,
        .similarity_below = (double)settings->similarity_cutoff.value / 1e6,
        .key_contains = settings->function,
        .function = source_name(settings),
        .demangle = report->style.demangle,
        .threads = (unsigned)settings->input.threads.value,
    };
    pfk_overlap *overlap;
    bool ok = pfk_overlap_of(base, test, &options, &overlap, err) &&
              (wants_json(settings) ? pfk_write_overlap_json : pfk_write_overlap)(
                  overlap, output_path(settings->report.path), report, err);
    pfk_overlap_free(overlap);
    return ok;
}

static int run(const void *context, string_list operands)
{
    const overlap_settings *settings = context;
    if (check_report_options(&settings->report, settings->json, settings->format))
        return EXIT_USAGE;
    bool lists_functions = is_given(settings->function) || settings->value_cutoff.given;
    return run_on_pair(&(pair_command){&settings->input, &settings->report, false, write_overlap,
                                       settings, .test_as_stored = true,
                                       .skips_names = !lists_functions},
                       operands);
}

const command overlap_command = {
    .name = "overlap",
    .summary = "measure how alike two profiles are",
    .usage = "BASE TEST [OPTION...]",
    .description =
        "Compare the line counts of two profiles of one kind, as llvm-profdata overlap\n"
        "does. Similarity compares shares, so it ignores how long each was collected;\n"
        "overlap compares the counts themselves. A name and its MD5 hash are equal.\n"
        "Of instrumentation profiles, the shares of counters and of values are compared.\n",
    .examples = "profkit overlap old.afdo new.afdo\n"
                "profkit overlap old.afdo new.afdo --similarity-cutoff 800000 --demangle\n",
    .groups = {{&overlap_options, 0},
               {&format_options, 0},
               {&report_options, FIELD(report)},
               {&summary_options, FIELD(summary)},
               {&input_options, FIELD(input)}},
    .settings_size = sizeof(overlap_settings),
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
};
