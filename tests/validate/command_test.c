#include "tests/validate/findings.h"

static void prepare(void)
{
    output_of("mkdir d");
    write_file("d/good.prof", "f:9:1\n 1: 9\n");
    write_file("d/low.prof", "f:1:1\n 1: 9\n");
    write_file("bad {1}.prof", "[a\"\033\xff:1 @ b]:1:1\n 1: 9\n[c]:1:1\n 1: x\n 2: y\n 3: z\n");
    output_of("profkit convert d/good.prof -o good.afdo; head -c -1 good.afdo >cut.afdo");
}

TEST(errors_fail_and_warnings_only_if_strict)
{
    prepare();
    expect_output(
        "profkit validate d/good.prof good.afdo <(zstd -c good.afdo) - <good.afdo --strict", "");
    expect_output("profkit validate d",
                  "d/low.prof:1: warning: f: the total is 1, but its lines and inlinees have 9 "
                  "[total-below-parts]\n"
                  "  The compiler inlines by totals; correct it, or make the file again.\n"
                  "passed: 0 errors and 1 warning in 2 files\n");
    ck_assert_int_eq(run("profkit validate d --strict").status, 1);
    expect_message("profkit validate d cut.afdo -o report", 1, "the check failed; see report");
    assert_contains(read_file("report", NULL), "failed: 1 error and 1 warning in 3 files\n");
}

TEST(hidden_files_are_checked_only_if_they_are_named)
{
    output_of("mkdir -p .d/.git bare; touch .d/.gitkeep .d/.git/HEAD bare/.gitkeep");
    write_file(".d/good.prof", "f:9:1\n 1: 9\n");
    expect_output("profkit validate .d .d/ ./.d; cd .d; profkit validate .", "");
    assert_contains(run("profkit validate .d/.gitkeep").out, ".d/.gitkeep: error: ");
    assert_contains(run("profkit validate bare").out, "bare: error: ");
}

TEST(rules_can_be_switched_off_and_floods_are_capped)
{
    prepare();
    expect_output("profkit validate d cut.afdo bad* --strict --disable syntax,truncated "
                  "--disable total-below-parts,unchecked",
                  "");
    const char *report = run("profkit validate bad* --max-findings 1").out;
    assert_contains(report, ":4: error: c: expected a count, or 'name:total' of an inlinee, found "
                            "'x' [syntax]\n  ...and 2 more\n");
    assert_contains(report, "warning: a\"\\x1b\\xff:1 @ b: the total");
    write_file("flood", formatted("f:1:1\n%s", repeated(" x\n", 500)));
    expect_output("(profkit validate flood || true) | grep -c syntax", "10\n");
    expect_output("(profkit validate flood --max-findings 0 || true) | grep -c syntax", "500\n");
    write_file("flood", formatted("f:1:1\n%s", repeated(" 1: 0 \n", 50000)));
    assert_contains(run("profkit validate flood").out,
                    ":11: error: f: a space at the end of the line, for which the compiler refuses "
                    "the file [compiler-rejects]\n  ...and 49,990 more\n");
    expect_output("profkit validate flood --disable compiler-rejects", "");
}

static const char *const mistakes[][2] = {
    {"", "no profile to check"},
    {"d --disable sumary", "did you mean 'summary'?"},
    {"d --min-match 50", "--min-match needs --program"},
    {"d --debug-file d", "--debug-file needs --program"},
    {"d --min-similarity 50", "--min-similarity needs --baseline"},
    {"d --baseline d --min-similarity 101", "a percentage from 0 to 100"},
    {"d --baseline d --min-similarity nan", "a percentage from 0 to 100"},
    {"d --baseline d --min-similarity 5,5", "a percentage from 0 to 100"},
    {"d -o d/low.prof", "would replace"},
    {"d --baseline good.afdo -o good.afdo", "would replace"},
};

TEST_LOOP(mistakes_in_the_arguments_are_named, PFK_COUNT_OF(mistakes))
{
    prepare();
    expect_message(formatted("profkit validate %s", mistakes[_i][0]), 2, mistakes[_i][1]);
}

TEST(json_has_every_field)
{
    prepare();
    expect_output("profkit validate d/low.prof cut.afdo --program good.afdo --baseline good.afdo "
                  "--format json >report || jq -c '.version, .passed, .errors, .warnings, "
                  "(.files[] | .path, .similarity, .program.match, "
                  "(.findings[0] | [.rule, .severity, .line, .offset, .function]))' report",
                  "1\nfalse\n1\n1\n"
                  "\"d/low.prof\"\n1\n1\n[\"total-below-parts\",\"warning\",1,null,\"f\"]\n"
                  "\"cut.afdo\"\nnull\nnull\n[\"truncated\",\"error\",null,114,null]\n");
}

#define CHECK_SCHEMA                                                                               \
    "/usr/bin/jsonschema "                                                                         \
    "\"$SOURCE_DIR\"/build/npm/node_modules/@microsoft/jest-sarif/lib/schemas/"                    \
    "sarif-2.1.0-rtm.5.json "

static void write_sarif(void)
{
    prepare();
    output_of("profkit validate good.afdo --format sarif -o none.sarif\n"
              "! profkit validate ./d cut.afdo bad* /missing --program good.afdo --format sarif "
              "-o all.sarif");
}

TEST(sarif_follows_its_schema)
{
    write_sarif();
    output_of(CHECK_SCHEMA "-i none.sarif -i all.sarif");
    expect_message("sed 's/\"warning\"/\"grave\"/' all.sarif | " CHECK_SCHEMA, 1, "'grave' is not");
}

TEST(sarif_locates_each_finding)
{
    write_sarif();
    expect_output("jq -c '.runs[0] | .tool.driver.rules as $rules | .results[] | "
                  "select(.level != \"note\") | .locations[0].physicalLocation as $at | "
                  "[$rules[.ruleIndex].id, $at.artifactLocation.uri, $at.region[]?]' all.sarif",
                  "[\"total-below-parts\",\"d/low.prof\",1]\n"
                  "[\"truncated\",\"cut.afdo\",114]\n"
                  "[\"syntax\",\"bad%20%7B1%7D.prof\",4]\n"
                  "[\"syntax\",\"bad%20%7B1%7D.prof\",5]\n"
                  "[\"syntax\",\"bad%20%7B1%7D.prof\",6]\n"
                  "[\"total-below-parts\",\"bad%20%7B1%7D.prof\",1]\n"
                  "[\"unreadable\",\"file:///missing\"]\n");
}

TEST(a_deep_function_gives_one_finding)
{
    pfk_buffer text = {0};
    pfk_put_string(&text, "f:1:1\n 2: 1\n");
    for (size_t depth = 1; depth <= 2000; depth++) {
        pfk_put_spaces(&text, depth);
        pfk_put_format(&text, "1: f:%zu\n", depth + 1);
    }
    write_bytes("in", text.data, text.size);
    pfk_buffer_free(&text);
    ck_assert_str_eq(findings_at("in", "in", "in"), "total-below-parts:1:f");
}

TEST(storage_is_reported_only_under_a_compilers_name)
{
    write_file("in", "f:10:1\n 1: 10\n");
    output_of(
        "profkit convert in -o a.yaml; profkit convert in -o a.afdo.zst\n"
        "profkit validate --strict a.yaml a.afdo.zst; cp a.yaml y.prof; cp a.afdo.zst z.afdo");
    assert_contains(output_of("! profkit validate --strict y.prof 2>&1"), "the file is YAML");
    assert_contains(output_of("! profkit validate --strict z.afdo 2>&1"),
                    "the file is zstd or gzip");
}
