/* Validating and reporting profiles that are in memory. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

#include <profkit/profkit.h>

#include <stdio.h>

static const char old_text[] = "f:100:1\n 1: 60\n 2: 40 g:40\ng:50:40\n 1: 50\n";
static const char new_text[] = "f:1:1\n 4: 60\n 5: 40 g:40\n";

static const pfk_finding *finding_of(const pfk_validation *validation, const char *rule)
{
    for (size_t i = 0; i < validation->files->finding_count; i++)
        if (validation->files->findings[i].rule == pfk_rule_named(rule))
            return &validation->files->findings[i];
    ck_abort_msg("no finding of %s", rule);
    return NULL;
}

TEST(a_profile_in_memory_is_checked_and_stays_as_it_is)
{
    pfk_profile *old = profile_from(old_text), *new = profile_from(new_text);
    pfk_program *program;
    pfk_validation *validation;
    pfk_error err;
    assert_ok(pfk_program_of_profile(old, &program, &err), &err);
    pfk_validate_options options = {.program = program, .baseline = old};
    assert_ok(pfk_validate_profile(new, "agent", &options, &validation, &err), &err);
    ck_assert_str_eq(validation->files->path, "agent");
    ck_assert_str_eq(finding_of(validation, "total-below-parts")->function, "f");
    ck_assert(finding_of(validation, "total-below-parts")->offset == PFK_NO_OFFSET);
    ck_assert_str_eq(finding_of(validation, "hot-vanished")->function, "g");
    ck_assert(validation->files->has_match && validation->files->match.locations < 1);
    assert_ok(pfk_write_file(new, "after.txt", NULL, &err), &err);
    ck_assert_str_eq(read_file("after.txt", NULL), new_text);
    pfk_validation_free(validation);
    pfk_program_free(program);
}

TEST(the_report_of_profiles_in_memory_has_the_figures_of_their_files)
{
    const char *clean = "f:200:1\n 1: 160\n 2: 40 g:40\ng:50:40\n 1: 50\n";
    write_file("old", old_text);
    write_file("new", clean);
    pfk_error err;
    pfk_report_options options = {.baseline = "old"};
    assert_ok(pfk_report("new", "files.html", &options, &err), &err);
    ck_assert(!remove("old") && !remove("new"));
    options.baseline_profile = profile_from(old_text);
    assert_ok(pfk_report_profile(profile_from(clean), "new", "memory.html", &options, &err), &err);
    ck_assert(!strcmp(read_file("memory.html", NULL), read_file("files.html", NULL)));
}
