/* An output is replaced whole or not at all. */
#include "tests/support/profiles.h"
#include "tests/support/shell.h"

static const char small[] = "f:10:1\n 1: 10\n";

static void prepare(void)
{
    write_file("small", small);
    write_file("large", random_text(1, 0, 2000));
    write_file("out.txt", "old");
}

static void expect_untouched(void)
{
    ck_assert_str_eq(read_file("out.txt", NULL), "old");
    expect_output("ls -A", "large\nout.txt\nsmall\n");
}

TEST(the_output_may_be_an_input)
{
    prepare();
    expect_same_output("profkit convert large -o total; profkit merge total large -o total;"
                       "profkit merge total large -o total; profkit convert total --text",
                       "profkit merge 3,large --text");
}

TEST(the_mode_is_kept_and_links_are_followed)
{
    prepare();
    expect_output("chmod 604 out.txt; mkdir d; ln -s ../out.txt d/one; ln -s d/one two;"
                  "profkit convert small --text -o two; stat -c '%a %F' out.txt two; cat out.txt",
                  formatted("604 regular file\n777 symbolic link\n%s", small));
    expect_output(
        "umask 027; ln -s new dangling; profkit convert small -o dangling; stat -c %a new",
        "640\n");
    expect_message("ln -s loop loop; profkit convert small -o loop", 1, "loop: cannot write");
}

TEST(a_replaced_file_is_synced_before_the_rename)
{
    prepare();
    const char *trace = "ASAN_OPTIONS=detect_leaks=0 strace -qq -e trace=fsync,/rename -o calls "
                        "profkit convert small -o %s; grep -oE '^(fsync|rename)' calls";
    expect_output(formatted(trace, "out.txt"), "fsync\nrename\n");
    expect_output(formatted(trace, "new.txt"), "rename\n");
}

TEST(devices_and_pipes_are_written_directly)
{
    prepare();
    expect_output("mkfifo fifo; profkit convert small -o fifo & profkit convert fifo --text; wait; "
                  "test -p fifo",
                  small);
    expect_output("profkit convert small -o /dev/null; test -c /dev/null", "");
    expect_output("{ echo a; profkit convert small --text -o /dev/stdout; echo z; } >log; cat log",
                  formatted("a\n%sz\n", small));
    expect_message("profkit convert small -o /dev/full", 1,
                   "/dev/full: cannot write: No space left");
    expect_message("profkit convert large --text >/dev/full", 1,
                   "<stdout>: cannot write: No space left");
}

TEST(binary_output_does_not_go_to_a_terminal)
{
    prepare();
    outcome result = run("script -qec 'profkit convert small' /dev/null");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.out, "extbinary is not for a terminal");
}

TEST(a_failed_write_leaves_the_old_file)
{
    prepare();
    expect_message("ulimit -f 8; profkit convert large -o out.txt", 1,
                   "out.txt: cannot write: File too large");
    expect_untouched();
}

TEST(a_refused_job_leaves_the_old_file)
{
    prepare();
    expect_message(
        "printf 'f:1:1\\n !CFGChecksum: 1\\n' | profkit merge --sample --binary - -o out.txt", 1,
        "binary cannot hold probe checksums");
    expect_message("profkit merge small --prof-sym-list=absent -o out.txt", 1,
                   "absent: cannot open");
    expect_message("profkit merge small --report no/such/report -o out.txt", 1,
                   "no/such/report: cannot");
    expect_message("profkit convert small -o .", 1, "Is a directory");
    expect_untouched();
}

TEST(a_killed_run_leaves_the_old_file_and_no_other)
{
    prepare();
    outcome result =
        run("strace -qq -o /dev/null -e trace=write -e inject=write:signal=KILL:when=3 "
            "profkit convert -j1 large -o out.txt; exit $?");
    ck_assert_int_eq(result.status, 128 + 9);
    expect_untouched();
}

static const char *const choices[][2] = {
    {"-o x.txt", "f:10"},
    {"-o x.PROFTEXT", "f:10"},
    {"-o x.yml", "form"},
    {"-o x.afdo", "\x84\xe4\xd0\xb1"},
    {"--sample -o x.txt", "\x84\xe4\xd0\xb1"},
    {"--to yaml -o x.txt", "form"},
    {"--text --binary -o y -o x", "\xff\xe5\xd0\xb1"},
};

TEST_LOOP(the_format_comes_from_the_option_or_the_extension, PFK_COUNT_OF(choices))
{
    write_file("in", small);
    expect_output(formatted("profkit convert in %s; head -c 4 x*", choices[_i][0]), choices[_i][1]);
}

TEST(a_large_output_takes_no_more_room_than_it_needs)
{
    write_file("in", formatted("%s:1:1\n", repeated("name", 3 << 20)));
    expect_output(
        "profkit convert in -o out.txt; cmp in out.txt; test $(du -k out.txt | cut -f1) -lt 13000",
        "");
}
