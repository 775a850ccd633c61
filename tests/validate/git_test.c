/* The hook, the diff driver and the CI example, under the real git and pre-commit. */
#include "tests/support/shell.h"

static void make_repository(void)
{
    char *here = kept(realpath(".", NULL));
    setenv("HOME", here, 1);
    setenv("PRE_COMMIT_HOME", formatted("%s/cache", here), 1);
    unsetenv("GIT_DIR");
    unsetenv("GIT_INDEX_FILE");
    write_file(".gitconfig", "[user]\nname = test\nemail = test@example.invalid\n"
                             "[init]\ndefaultBranch = main\n");
    write_file("old", "b:90:1\n 1: 90\na:50:1\n 1: 50\nc:10:1\n 1: 10\n");
    write_file("new", "b:90:1\n 1: 90\na:50:1\n 1: 50\nc:99:1\n 1: 99\n");
    output_of("git init -q work; mkdir work/profiles; profkit convert old -o work/profiles/a.afdo\n"
              "cd work; git add .; git commit -qm first");
}

TEST(the_hook_stops_the_commit_of_a_bad_profile)
{
    make_repository();
    output_of("git init -q hooks; cp \"$SOURCE_DIR/.pre-commit-hooks.yaml\" hooks\n"
              "(cd hooks; git add .; git commit -qm hooks)\n"
              "echo \"repos: [{repo: $PWD/hooks, rev: '$(git -C hooks rev-parse HEAD)', "
              "hooks: [{id: profkit-validate}]}]\" >work/.pre-commit-config.yaml\n"
              "cd work; pre-commit install; echo 'not a profile' >notes.txt\n"
              "head -c -1 profiles/a.afdo >'cut one.afdo'; gzip <../new >new.prof.gz; git add .");
    expect_message("cd work; git commit -m second", 1, "cut one.afdo: offset 0x72: error: ");
    expect_message("cd work; git rm -qf cut*; git commit -m second", 0, "Passed");
}

TEST(git_diff_shows_what_changed_in_a_binary_profile)
{
    make_repository();
    output_of("cd work; git config diff.profkit.textconv 'profkit textconv'\n"
              "echo '*.afdo diff=profkit -text' >.gitattributes");
    expect_output("cd work; profkit convert ../new -o profiles/a.afdo; git diff -U0 | tail -n +6",
                  "-c:10:1\n- 1: 10\n+c:99:1\n+ 1: 99\n");
    assert_contains(output_of("cd work; truncate -s 99 profiles/a.afdo; git diff"),
                    "\n+# not a readable profile: offset 0x");
}

TEST(textconv_shows_names_that_text_cannot_spell)
{
    output_of(
        "printf 'f:1:1\\n' | profkit convert - --to yaml | sed 's/name: f/name: \"#f\"/' >in");
    assert_contains(output_of("profkit textconv in"), "name: \"#f\"");
}

TEST(the_steps_of_the_ci_example_work)
{
    make_repository();
    const char *steps = "cd work; git commit -qam change\n"
                        "yq -r '.jobs.validate.steps[].run // empty' "
                        "\"$SOURCE_DIR/contrib/ci/github-actions.yml\" >../steps; bash -e ../steps";
    expect_output(formatted("profkit convert new -o work/profiles/a.afdo; %s\n"
                            "jq .version profkit.sarif",
                            steps),
                  "\"2.1.0\"\n");
    outcome other = run(formatted("printf 'z:99:1\\n 1: 99\\n' >work/profiles/a.afdo; %s", steps));
    ck_assert_int_eq(other.status, 1);
    assert_contains(other.out, "[low-similarity]");
}
