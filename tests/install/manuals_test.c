/* The man page and the completions, in the real man, bash and zsh. */
#include "tests/support/shell.h"

#define EACH_COMMAND "for c in $(profkit --help | awk '/^  [a-z]/ {print $1}'); do "

/* Prints each option that some command's help shows and the file lacks. */
static char *missing_from(const char *file)
{
    return formatted(EACH_COMMAND
                     "profkit $c --help; done | grep -oE '^  (-., )?--[a-z0-9-]+' |"
                     " sed 's/.* //' | sort -u >options; test $(wc -l <options) -gt 50;"
                     " grep -oE -e '--[a-z0-9-]+' %s | sort -u | comm -13 - options",
                     file);
}

TEST(the_man_page_has_every_option_and_no_warnings)
{
    expect_output("profkit manual >profkit.1; LC_ALL=C.UTF-8 MANROFFSEQ= MANWIDTH=80"
                  " man --warnings=w -l profkit.1 >page",
                  "");
    expect_output(missing_from("page"), "");
    char *page = read_file("page", NULL);
    assert_contains(page, "profkit merge 0.9,total.afdo today.afdo -o total.afdo\n");
    assert_contains(page, "-j, --num-threads N\n");
    assert_contains(page, "Writing (but for --binary)");
}

/* What is typed after "profkit ", and the arguments that the shell then runs it with. */
static const char *const keystrokes[][2] = {
    {"mer\t", "merge"},
    {"help conv\t", "help convert"},
    {"merge --norm\t", "merge --normalize"},
    {"show --norm\t", "show --norm"},
    {"merge ho\t", "merge host 1.afdo"},
    {"merge --normalize ho\t", "merge --normalize host 1.afdo"},
    {"merge -o ho\t", "merge -o host 1.afdo"},
    {"merge --output=ho\t", "merge --output=host 1.afdo"},
    {"merge --to ext\t", "merge --to extbinary"},
    {"merge --to=ya\t", "merge --to=yaml"},
    {"merge --to=yaml ho\t", "merge --to=yaml host 1.afdo"},
    {"merge --failure-mode w\t", "merge --failure-mode warn"},
    {"merge --use-md5=f\t", "merge --use-md5=false"},
    {"merge --use-md5 ho\t", "merge --use-md5 host 1.afdo"},
    {"merge -j ho\t", "merge -j ho"},
    {"validate --format s\t", "validate --format sarif"},
    {"generate --binary ho\t", "generate --binary host 1.afdo"},
};

static const struct {
    const char *name, *start, *setup;
} shells[] = {
    {"bash", "bash --norc -i", "source ./_profkit"},
    {"zsh", "zsh -f -i", "fpath=($PWD $fpath); autoload compinit; compinit -uD"},
    {"zsh", "zsh -f -i", "autoload compinit; compinit -uD; source ./_profkit"},
};

TEST_LOOP(shells_complete_what_is_typed, PFK_COUNT_OF(shells))
{
    output_of(formatted("profkit completion --shell %s >_profkit", shells[_i].name));
    expect_output(missing_from("_profkit"), "");

    char *keys = formatted("%s; profkit() { echo \"$*\" >>ran; }\n", shells[_i].setup);
    char *expected = "";
    for (size_t i = 0; i < PFK_COUNT_OF(keystrokes); i++) {
        keys = formatted("%sprofkit %s\n", keys, keystrokes[i][0]);
        expected = formatted("%s%s\n", expected, keystrokes[i][1]);
    }
    write_file("keys", formatted("%sexit\n", keys));
    write_file("host 1.afdo", "");
    expect_output(formatted("HOME=$PWD INPUTRC=/dev/null TERM=xterm SHELL=/bin/sh"
                            " timeout 60 script -qec '%s' /dev/null <keys >screen; cat ran",
                            shells[_i].start),
                  expected);
}
