/* A file, and perhaps another that serves as its baseline and its program. Both are also shown. */
#include "fuzz/support.h"

#include "validate/rules.h"

#include <profkit/compare.h>

#include <unistd.h>

static pfk_validation *validate(pfk_bytes file, const pfk_validate_options *options)
{
    pfk_validation *validation;
    pfk_error err;
    fuzz_require(pfk_validate_memory(file.bytes, file.size, "file", options, &validation, &err),
                 err.cause);
    return validation;
}

static void require_reports(const pfk_validation *validation)
{
    fuzz_file report = fuzz_save((pfk_bytes){"", 0});
    pfk_error err;
    for (pfk_validation_format format = 0; format <= PFK_VALIDATION_SARIF; format++)
        fuzz_require(pfk_write_validation(validation, report.path, format, &err), err.cause);
    close(report.fd);
}

/* Findings about the file advise rewriting it, so that has to help. */
static void require_sound_rewrite(const pfk_profile *profile)
{
    char *data;
    size_t size;
    pfk_error err;
    if (!pfk_write_memory(profile, &(pfk_write_options){.threads = 1}, &data, &size, &err))
        return;
    pfk_validation *validation =
        validate((pfk_bytes){data, size}, &(pfk_validate_options){.read.threads = 1});
    for (size_t i = 0; i < validation->files->finding_count; i++) {
        const pfk_finding *finding = &validation->files->findings[i];
        size_t rule = pfk_rule_index(finding->rule);
        fuzz_require(rule > PFK_RULE_IGNORED_DATA || rule == PFK_RULE_GUID_NAMES, finding->cause);
    }
    pfk_validation_free(validation);
    free(data);
}

static bool ignore_entry(void *user, const pfk_entry *entry)
{
    (void)user;
    return entry;
}

static void require_views(const pfk_profile *profile, const pfk_profile *other)
{
    fuzz_file report = fuzz_save((pfk_bytes){"", 0});
    pfk_show_options options = {PFK_SHOW_OVERVIEW | PFK_SHOW_FUNCTIONS | PFK_SHOW_JSON |
                                    PFK_SHOW_SUMMARY | PFK_SHOW_HOT_LIST,
                                {.demangle = true},
                                .threads = 1};
    pfk_error err;
    fuzz_require(pfk_show(profile, report.path, &options, &err) &&
                     pfk_profile_visit(profile, ignore_entry, NULL, &err),
                 err.cause);
    close(report.fd);
    pfk_overlap *overlap;
    if (pfk_overlap_of(other, profile, &(pfk_overlap_options){.threads = 1}, &overlap, &err))
        fuzz_require(overlap->by_edge.edges.share < 1.000001, "an overlap is a share");
    else
        fuzz_require_refusal(&err);
    pfk_overlap_free(overlap);
    pfk_diff *diff;
    if (pfk_diff_of(other, profile, &(pfk_diff_options){.threads = 1}, &diff, &err))
        fuzz_require(diff->unchanged_count <= diff->base_count, "functions pair one to one");
    else
        fuzz_require_refusal(&err);
    pfk_diff_free(diff);
}

static void require_explanation(pfk_bytes file, const pfk_program *program)
{
    pfk_validate_options options = {{.threads = 1}, program, .function = "f"};
    pfk_validation *validation;
    pfk_error err;
    if (pfk_validate_memory(file.bytes, file.size, "file", &options, &validation, &err))
        for (size_t i = 0; i < validation->files->explanation_count; i++)
            fuzz_require(validation->files->explanations[i].function, "an explanation has a name");
    else
        fuzz_require(err.code == PFK_E_NOT_FOUND, err.cause);
    pfk_validation_free(validation);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_bytes files[2];
    bool has_other = fuzz_split(data, size, files, PFK_COUNT_OF(files)) == 2;
    pfk_profile *baseline = has_other ? fuzz_profile_from(files[1]) : NULL;
    pfk_program *program = has_other ? fuzz_program_from(files[1]) : NULL;
    pfk_validation *validation = validate(
        files[0], &(pfk_validate_options){{.threads = 1}, program, baseline, .max_findings = 2});
    require_reports(validation);
    if (program)
        require_explanation(files[0], program);
    pfk_profile *profile = fuzz_profile_from(files[0]);
    if (profile) {
        require_sound_rewrite(profile);
        require_views(profile, baseline ? baseline : profile);
    }
    pfk_profile_free(profile);
    pfk_validation_free(validation);
    pfk_program_free(program);
    pfk_profile_free(baseline);
    return 0;
}
