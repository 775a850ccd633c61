#include "tests/validate/findings.h"

#include "tests/support/programs.h"

#include <profkit/validate.h>

char *findings_at(const char *path, const char *program, const char *baseline)
{
    pfk_validate_options options = {
        .program = program ? program_at(program) : NULL,
        .baseline = baseline ? profile_from(read_file(baseline, NULL)) : NULL,
    };
    pfk_validation *validation;
    pfk_error err;
    assert_ok(pfk_validate_files(&path, 1, &options, &validation, &err), &err);
    char *list = "";
    for (size_t i = 0; i < validation->files->finding_count; i++) {
        const pfk_finding *finding = &validation->files->findings[i];
        if (finding->severity != PFK_NOTE)
            list = formatted("%s%s%s%s%s", list, *list ? " " : "", finding->rule->name,
                             finding->line ? formatted(":%d", (int)finding->line) : "",
                             finding->function ? formatted(":%s", finding->function) : "");
    }
    pfk_validation_free(validation);
    return list;
}

char *findings_in(const char *text)
{
    write_file("in", text);
    return findings_at("in", NULL, NULL);
}
