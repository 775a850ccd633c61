/* A file, and perhaps another that serves as its baseline and its program. */
#include "fuzz/support.h"

#include "validate/rules.h"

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
static void require_sound_rewrite(const pfk_profile *profile, const char *format)
{
    char *data;
    size_t size;
    pfk_error err;
    if (!pfk_write_memory(profile, &(pfk_write_options){pfk_format_named(format), 1}, &data, &size,
                          &err))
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pfk_bytes files[2];
    bool has_other = fuzz_split(data, size, files, PFK_COUNT_OF(files)) == 2;
    pfk_profile *baseline = has_other ? fuzz_profile_from(files[1]) : NULL;
    pfk_program *program = has_other ? fuzz_program_from(files[1]) : NULL;
    pfk_validation *validation = validate(
        files[0], &(pfk_validate_options){{.threads = 1}, program, baseline, .max_findings = 2});
    require_reports(validation);
    pfk_profile *profile = fuzz_profile_from(files[0]);
    if (profile)
        require_sound_rewrite(profile, "extbinary");
    pfk_profile_free(profile);
    pfk_validation_free(validation);
    pfk_program_free(program);
    pfk_profile_free(baseline);
    return 0;
}
