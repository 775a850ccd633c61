/* The steps of one merge on several machines, here run one after another. */
#include "tests/support/shell.h"

#define IN_STEPS                                                                                   \
    "in_steps() {\n"                                                                               \
    "    local work list joins=()\n"                                                               \
    "    work=$(mktemp -d -p .)\n"                                                                 \
    "    profkit merge --split $work --parts $1 \"${@:2}\" || return\n"                            \
    "    for list in $work/*; do\n"                                                                \
    "        profkit merge --part $list --part-output $list.p \"${@:2}\" || return\n"              \
    "        joins+=(--join $list.p)\n"                                                            \
    "    done\n"                                                                                   \
    "    profkit merge \"${joins[@]}\" --part-output $work/all \"${@:2}\" || return\n"             \
    "    profkit merge --join $work/all \"${@:2}\"\n"                                              \
    "}\n"

static void write_fleet(void)
{
    output_of("mkdir hosts");
    write_file("hosts/a", "f:60:10\n 1.4097: 10\n 2: 20 a:20\n 3: 30 b:30\n#!profkit symbol x\n");
    write_file("hosts/2,b \n\"'\xff ", "f:10:1\n 1: 1\n 4: 4 a:4\n 5: 5 b:5\n#!profkit symbol y\n");
    write_file("hosts/bad", "f:1:1\n oops\n");
    write_file("-c", "f:10:1\n 1: 1\n 4: 4 a:4\n 5: 5 b:5\ng:3:1\n 1: 3\n");
    write_file("probes", "f:1:1\n 1: 1\n !CFGChecksum: 1\n");
    write_file("bolt", "1 main 4 1 main 8 1 3\n");
    write_file("blank", "");
    output_of("profkit convert hosts/a -o plain && profkit convert --profile-isfs ./-c -o fs");
}

static const char *const command_lines[] = {
    "hosts -o out",
    "0.3,hosts --failure-mode=all --normalize --function=f --use-md5 -o out -- -c",
    "hosts --failure-mode=all --program ./-c --to yaml -o out",
    "hosts --failure-mode=all --profile-symbol-list-cutoff=1 --sample -o out",
    "hosts 0.5,-c --failure-mode=all --keep-versions -o out",
    "plain fs --fs-discriminator-pass=Base -o out",
    "hosts/bad absent --failure-mode=all -o out",
    "hosts/a probes -o out",
    "hosts/a blank -o out",
    "blank hosts/a --failure-mode=all -o out",
    "blank blank --failure-mode=all -o out",
    "blank 0.5,bolt bolt -o out",
    "hosts --function='(' -o out",
};

static char *observed(const char *merge, const char *arguments)
{
    return formatted("%s --report report %s 2>&1 || echo status $?\n"
                     "for f in out report; do test ! -e $f || { md5sum $f; rm $f; } done",
                     merge, arguments);
}

TEST_LOOP(steps_do_and_say_what_one_merge_does, PFK_COUNT_OF(command_lines))
{
    write_fleet();
    for (int parts = 2; parts <= 4; parts += 2)
        expect_same_output(observed(formatted(IN_STEPS "in_steps %d", parts), command_lines[_i]),
                           observed("profkit merge", command_lines[_i]));
}

TEST(a_part_is_never_skipped)
{
    write_fleet();
    output_of("profkit merge hosts/a --keep-versions -o p");
    expect_message("profkit merge --join p --join lost hosts --failure-mode=all -o out", 1,
                   "lost: cannot open");
    expect_message("profkit merge --join p --join blank --failure-mode=all -o out", 1,
                   "blank: the file is empty");
    expect_message("profkit merge --part lost --part-output p hosts", 1, "lost: cannot open");
    expect_message("profkit merge --part hosts/a --part-output p hosts", 1, "not a list that");
    expect_message("profkit merge --split . --parts 1 hosts -o out; truncate -s -1 0;"
                   "profkit merge --part 0 --part-output p hosts",
                   1, "not a list that");
}

TEST(an_output_that_could_not_be_read_is_kept)
{
    write_fleet();
    expect_message(IN_STEPS "in_steps 3 hosts --failure-mode=all -o hosts/bad", 1, "not replaced");
    expect_message(IN_STEPS "in_steps 2 plain hosts/a -o out --report plain", 2, "also an input");
    expect_message("profkit merge hosts/a --program plain --report plain -o out", 2,
                   "also an input");
}

TEST(what_cannot_be_spread_is_refused)
{
    expect_message("profkit merge --split . --parts 2 - -o out", 2, "cannot read a pipe");
    expect_message("profkit merge --split . --parts 2 <(true) -o out", 2, "cannot read a pipe");
    expect_message("profkit merge --split . --parts 2 in", 2, "needs -o FILE");
    expect_message("profkit merge --split . in -o out", 2, "needs --parts");
    expect_message("profkit merge --part-output p in", 2, "one of --split, --part and --join");
    expect_message("profkit merge --part 0 in", 2, "needs --part-output");
}
