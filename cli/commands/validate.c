/* profkit validate, which checks profiles against rules. */
#include "cli/files.h"
#include "cli/inspecting.h"
#include "cli/program.h"

#include <stdlib.h>
#include <string.h>

typedef struct validate_settings {
    input_settings input;
    report_settings report;
    const char *function, *old_program, *debug_file, *baseline, *min_match, *min_similarity;
    bool strict, list_rules, json;
    int format;
    string_list programs, disabled, binaries;
    number max_findings, for_llvm;
} validate_settings;

#define FIELD(name) offsetof(validate_settings, name)

static const option_group validate_options = {
    "Checking",
    (const option[]){
        {"program", OPTION_LIST, FIELD(programs), "P",
         "also check against this code: an ELF file, its description or a profile; repeat it for "
         "an executable and its libraries"},
        {"function", OPTION_STRING, FIELD(function), "NAME",
         "say whether the compiler will use this function's profile for P, and if not why"},
        {"old-program", OPTION_STRING, FIELD(old_program), "OLD",
         "with --function: the build that was profiled, as remap takes it"},
        DEBUG_FILE_OPTION(FIELD(debug_file)),
        DEBUG_DIR_OPTION(FIELD(input)),
        ALLOW_MISMATCH_OPTION(FIELD(input)),
        {"min-match", OPTION_STRING, FIELD(min_match), "PCT",
         "fail if under this percentage of the samples fits P (default: 50)"},
        {"baseline", OPTION_STRING, FIELD(baseline), "OLD",
         "also check against the last good profile"},
        {"min-similarity", OPTION_STRING, FIELD(min_similarity), "PCT",
         "fail if the similarity to OLD is under this percentage (default: warn below 10)"},
        {"for-llvm", OPTION_NUMBER, FIELD(for_llvm), "N",
         "also check that LLVM N reads the files as they are meant"},
        {"binary-file|debug-info", OPTION_LIST, FIELD(binaries), "ELF",
         "the binary, or its debug file, for raw profiles that have only counters"},
        {"strict", OPTION_FLAG, FIELD(strict), NULL, "fail on warnings too"},
        {"disable", OPTION_LIST, FIELD(disabled), "RULE,...", "switch these rules off"},
        {"list-rules", OPTION_FLAG, FIELD(list_rules), NULL, "print the rules, and check nothing"},
        {"max-findings", OPTION_NUMBER, FIELD(max_findings), "N",
         "list N findings for each rule and file; 0 is all (default: 10)"},
        /* In the order of pfk_validation_format. */
        {"format", OPTION_CHOICE, FIELD(format), "text|json|sarif", "default: text"},
        {"json", OPTION_FLAG, FIELD(json), NULL, "the same as --format json"},
        {"o|output", OPTION_STRING, FIELD(report.path), "FILE", "write here instead of to stdout",
         .role = FILE_WRITTEN},
        {0},
    },
};

static int list_rules(void)
{
    for (size_t i = 0; pfk_rule_at(i); i++)
        printf("%-19s %-8s %s\n", pfk_rule_at(i)->name, pfk_severity_name(pfk_rule_at(i)->severity),
               pfk_rule_at(i)->summary);
    return EXIT_DONE;
}

/* This and the next are false after reporting a mistake. */
static bool parse_gate(const char *name, const char *text, const char *needed, bool has_needed,
                       pfk_gate *gate)
{
    if (!text)
        return true;
    char *end;
    double percent = strtod(text, &end);
    *gate = (pfk_gate){true, percent / 100};
    if (!has_needed)
        say("--%s needs --%s", name, needed);
    else if (end == text || end != text + strspn(text, "0123456789.") || end[*end == '%'] ||
             percent > 100)
        say("--%s takes a percentage from 0 to 100, not '%s'", name, text);
    else
        return true;
    return false;
}

static bool parse_rules(string_list lists, pfk_validate_options *options)
{
    string_list names = {0};
    for (size_t i = 0; i < lists.count; i++) {
        size_t size = strlen(lists.items[i]) + 1;
        char *rest = memcpy(lasting_memory(size, 1), lists.items[i], size);
        for (char *name; (name = strsep(&rest, ", "));)
            if (*name)
                append_string(&names, name);
    }
    const pfk_rule **rules = lasting_memory(names.count + 1, sizeof(pfk_rule *));
    options->disabled = rules;
    options->disabled_count = names.count;
    for (size_t i = 0; i < names.count; i++) {
        if ((rules[i] = pfk_rule_named(names.items[i])))
            continue;
        suggestion search = {.typed = names.items[i]};
        for (size_t j = 0; pfk_rule_at(j); j++)
            consider_words(&search, pfk_rule_at(j)->name);
        if (search.best)
            say("unknown rule '%s'; did you mean '%s'?", search.typed, search.best);
        else
            say("unknown rule '%s'; --list-rules prints them", search.typed);
        return false;
    }
    return true;
}

static bool options_from(const validate_settings *settings, pfk_validate_options *options)
{
    number most = settings->max_findings;
    *options = (pfk_validate_options){
        .read = read_options_from(&settings->input, NULL),
        .strict = settings->strict,
        .for_llvm = (unsigned)settings->for_llvm.value,
        .advice_for = advice_for,
        .function = is_given(settings->function) ? settings->function : NULL,
        .max_findings = most.given && !most.value ? SIZE_MAX : most.value,
    };
    return parse_gate("min-match", settings->min_match, "program", settings->programs.count,
                      &options->min_match) &&
           parse_gate("min-similarity", settings->min_similarity, "baseline", settings->baseline,
                      &options->min_similarity) &&
           parse_rules(settings->disabled, options);
}

static int check_files(const validate_settings *settings, pfk_validate_options options,
                       string_list files)
{
    pfk_profile *baseline = NULL;
    size_t count = settings->programs.count;
    pfk_program_provider *providers = lasting_memory(count + 1, sizeof *providers);
    pfk_validation *validation = NULL;
    pfk_error err;
    pfk_correlator *correlator = NULL;
    string_list binaries = settings->binaries;
    bool ok =
        !binaries.count || pfk_correlator_load(binaries.items, binaries.count, &correlator, &err);
    options.read.instr.correlator = correlator;
    given_program old = program_from(settings->old_program, NULL, &settings->input);
    /* As in remap, machine code is compared with its sources only if both binaries are there. */
    old.options.machine_sources = true;
    ok = ok && open_program(&old, &err);
    options.old_provider = old.path ? &old.provider : NULL;
    for (size_t i = 0; ok && i < count; i++) {
        given_program program =
            program_from(settings->programs.items[i], settings->debug_file, &settings->input);
        program.options.machine_sources = old.path;
        ok = open_program(&program, &err);
        providers[i] = program.provider;
    }
    ok = ok &&
         (!settings->baseline || pfk_read_path(settings->baseline, &options.read, &baseline, &err));
    options.baseline = baseline;
    options.providers = providers;
    options.provider_count = count;
    pfk_validation_format format =
        settings->json ? PFK_VALIDATION_JSON
                       : (pfk_validation_format)(settings->format ? settings->format - 1 : 0);
    /* Only JSON gives a similarity that passes. */
    options.rough_similarity = format != PFK_VALIDATION_JSON;
    ok = ok && pfk_validate_files(files.items, files.count, &options, &validation, &err) &&
         pfk_write_validation(validation, output_path(settings->report.path), format, &err);
    int status = !ok ? fail(&err) : validation->passed ? EXIT_DONE : EXIT_FAILED;
    if (ok && !validation->passed && strcmp(output_path(settings->report.path), "-") != 0)
        say("the check failed; see %s", settings->report.path);
    pfk_validation_free(validation);
    for (size_t i = 0; i < count; i++)
        pfk_provider_close(&providers[i]);
    close_program(&old);
    pfk_profile_free(baseline);
    pfk_correlator_free(correlator);
    return status;
}

static int run(const void *context, string_list operands)
{
    const validate_settings *settings = context;
    if (settings->list_rules)
        return list_rules();
    if (!operands.count)
        return usage_error("no profile to check; see 'profkit validate --help'");
    if ((settings->debug_file || is_given(settings->function)) && !settings->programs.count)
        return usage_error("%s needs --program",
                           settings->debug_file ? "--debug-file" : "--function");
    if (is_given(settings->old_program) && !is_given(settings->function))
        return usage_error("--old-program needs --function");
    if (settings->debug_file && settings->programs.count > 1)
        return usage_error("--debug-file is for one program; for several, use --debug-dir");
    if (settings->json && settings->format && settings->format - 1 != PFK_VALIDATION_JSON)
        return usage_error("give --json or another --format, not both");
    if (is_given(settings->function) && settings->format - 1 == PFK_VALIDATION_SARIF)
        return usage_error("SARIF has no place for what --function says; use text or JSON");
    number release = settings->for_llvm;
    if (release.given && (release.value < PFK_OLDEST_LLVM || release.value > PFK_NEWEST_LLVM))
        return usage_error("--for-llvm takes a release from %d to %d", PFK_OLDEST_LLVM,
                           PFK_NEWEST_LLVM);
    pfk_validate_options options;
    if (!options_from(settings, &options))
        return EXIT_USAGE;
    pfk_inputs *inputs = new_inputs();
    string_list files = {0};
    pfk_error err;
    int status = find_files(operands, inputs, &files, &err) ? check_files(settings, options, files)
                                                            : fail(&err);
    pfk_inputs_free(inputs);
    return status;
}

const command validate_command = {
    .name = "validate",
    .summary = "check profiles before a compiler or a repository gets them",
    .usage = "IN... [--program P]... [--baseline OLD] [OPTION...]",
    .description =
        "Check each file, or each file below a directory, and report every finding with\n"
        "its rule, place, cause and remedy. The exit status is 1 if there is an error.\n",
    .examples = "profkit validate profiles/\n"
                "profkit validate app.afdo --program ./app --min-match 80\n"
                "profkit validate app.afdo --program ./app --function Parser::next\n"
                "profkit validate app.afdo --baseline <(git show HEAD:app.afdo)\n"
                "profkit validate app.profdata --for-llvm 19 --program ./app-instrumented\n"
                "profkit validate profiles/ --strict --format sarif -o profkit.sarif\n",
    .groups = {{&validate_options, 0}, {&input_options, FIELD(input)}},
    .settings_size = sizeof(validate_settings),
    .max_operands = SIZE_MAX,
    .run = run,
};
