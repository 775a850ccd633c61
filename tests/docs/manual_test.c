/* The README and docs/ are true: their commands run, and their links and options exist. */
#include "tests/support/shell.h"

#define HERE "\"$SOURCE_DIR/tests/docs/\""
#define RUN_PAGE HERE "run-page.sh "
#define REFERENCES HERE "check-references.sh "

TEST(the_commands_of_each_page_run)
{
    output_of("mkdir fixture; cd fixture; " HERE "fixture.sh");
    expect_output("for page in \"$SOURCE_DIR\"/{README,docs/*}.md; do\n"
                  "  cp -a fixture copy; (cd copy; " RUN_PAGE
                  "\"$page\") || failed=1; rm -rf copy\n"
                  "done; exit ${failed:-0}",
                  "");
}

TEST(links_and_options_exist)
{
    expect_output("cd \"$SOURCE_DIR\"; " REFERENCES "*.md docs/*.md", "");
}

TEST(a_page_runs_in_order_and_in_one_shell)
{
    write_file("page.md",
               "```sh\nword=one\n# a comment\necho \"it's\" \\\n  $word |\n  cat >a\n```\n"
               "<!-- not run: a reason; covered by dev -->\n```sh\nfalse\n```\n"
               "- In a list:\n\n  ```console\n  $ cat a; echo; echo $word >&2\n"
               "  it's one\n\n  one\n  $ touch b\n  ```\n"
               "```yaml\nrepos:\n    deep: 1\n```\n");
    expect_output(RUN_PAGE "page.md; cat a b", "it's one\n");
}

static const struct {
    const char *check, *page, *complaint;
} bad_pages[] = {
    {RUN_PAGE, "```sh\ntrue\nprofkit show absent\ntrue\n```\n", "page.md:3: failed: profkit show"},
    {RUN_PAGE, "```sh\nfalse && true\ntrue\n```\n", "page.md:2: failed"},
    {RUN_PAGE, "```sh\nfalse; true\n```\n", "page.md:2: failed"},
    {RUN_PAGE, "```sh\nfalse | true\n```\n", "page.md:2: failed"},
    {RUN_PAGE, "```console\n$ false\n```\n", "page.md:2: failed"},
    {RUN_PAGE, "```console\n$ echo a\nb\n$ true\n```\n", "\n-b\n+a\n"},
    {RUN_PAGE, "```console\n$ echo a >&2\n```\n", "page.md:2: other output"},
    {RUN_PAGE, "```console\nprofkit show a\n```\n", "starts with '$ '"},
    {RUN_PAGE, "```yaml\nformat: profkit-program\nformat-version: 9\n```\n", "shown.yaml:2: "},
    {RUN_PAGE, "Run:\n\n    profkit show a\n", "page.md:3: an example that is not in a fenced"},
    {RUN_PAGE, "~~~sh\nfalse\n~~~\n", "not in a fenced"},
    {RUN_PAGE, "> ```sh\n> false\n> ```\n", "not in a fenced"},
    {RUN_PAGE, "```\nprofkit show a\n```\n", "page.md:1: tag this block"},
    {RUN_PAGE, "```bash\nfalse\n```\n", "tag this block"},
    {RUN_PAGE, "```text\n$ profkit show a\n```\n", "page.md:2: a command in a block that is not"},
    {RUN_PAGE, "```sh\ntrue\n", "not closed"},
    {RUN_PAGE, "<!-- not run: slow -->\n```sh\nfalse\n```\n", "covered by FILE"},
    {RUN_PAGE, "<!-- not run: slow; covered by tests/no.c -->\n```sh\n```\n", "no test tests/no.c"},
    {RUN_PAGE, "<!-- not run: slow; covered by dev -->\n\n```sh\n```\n", "no commands follow"},
    {REFERENCES, "[a](page.md) and [b](absent.md)\n", "page.md:1: there is no absent.md"},
    {REFERENCES, "# A b\n```sh\n# c\n```\n[a](#a-b) [c](page.md#c)\n", "page.md has no #c"},
    {REFERENCES, "`--heaviest` or `--lightest`\n", "page.md:1: profkit has no --lightest"},
    {REFERENCES, "`show\n--normalize`\n", "page.md:2: show has no --normalize"},
    {REFERENCES, "`profkit merge --emit-relocs`\n", "merge has no --emit-relocs"},
    {REFERENCES, "```sh\ncat a | profkit diff \\\n  --to=text\n```\n", "diff has no --to"},
};

TEST_LOOP(a_bad_page_fails, PFK_COUNT_OF(bad_pages))
{
    write_file("page.md", bad_pages[_i].page);
    expect_message(formatted("%s page.md", bad_pages[_i].check), 1, bad_pages[_i].complaint);
}
