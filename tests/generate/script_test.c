/* The forms that the text of perf script takes, whose samples are whose, and what is said of them.
 */
#include "tests/generate/recorded.h"

#define QUIETLY GENERATE "2>/dev/null "

/* An awk program that rewrites each sample of "branches"; $1 becomes its ip. */
#define EACH_SAMPLE(action)                                                                        \
    "awk '/^PERF/ { print; next } { split($1, ends, \"/\"); ip = substr(ends[2], 3); " action      \
    " }' branches"

TEST(other_fields_and_spacing_give_the_same_profile)
{
    static const char *const flat[] = {
        EACH_SAMPLE("printf \" %16s%s\\n\", ip, $0"),
        EACH_SAMPLE("printf \"%16s %5d/%-5d [003] 12.5: %10d cycles:u:  %16s add+0x1 (/a "
                    "b/app)%s\\n\", \"my app\", 77, 78, 1009, ip, $0"),
        EACH_SAMPLE("printf \"%16s %7d %16s%s\\n\", \"dd\", 77, ip, $0"),
        EACH_SAMPLE("$1 = $1; gsub(/ /, \"\\t\"); print 77, ip, $0"),
        "sed -E '/^PERF/!s/(0x[0-9a-f]+)/\\1(\\/a b\\/app)/g' branches",
        "sed 's|/P/-/-/0||g; s/^PERF/  app 77 12.5: PERF/' branches",
        "{ printf '\\xef\\xbb\\xbf# captured on\\n'; sed 's/$/ \\r/' branches; } | head -c -3",
        "zstd -c branches",
    };
    static const char *const with_stacks[] = {
        "sed 's/^ 0x/0x/' stacks",
        "sed 's/^ 0x/  401190 0x/' stacks",
        "sed 's/^$/\\napp    77/; /^\\t/s/$/ f(int, long)+0x4 (\\/bin\\/app)/' stacks",
        "sed 's/^$/   77 /; /^\\t/s/.*/& g (inlined)\\n&/' stacks",
        "sed 's/^\\t/  /; s/$/\\r/' stacks",
    };
    record(PROBES CALLS, 16);
    output_of(QUIETLY "branches -o flat; " QUIETLY "stacks -o nested");
    for (size_t i = 0; i < PFK_COUNT_OF(flat); i++)
        expect_output(formatted("%s | " QUIETLY "- | cmp - flat", flat[i]), "");
    for (size_t i = 0; i < PFK_COUNT_OF(with_stacks); i++)
        expect_output(formatted("%s | " QUIETLY "- | cmp - nested", with_stacks[i]), "");
}

/* "moved" is the same run in process 88, at other addresses. "mixed" takes turns between the two.
 */
static void record_two_processes(void)
{
    record(PROBES CALLS, 16);
    output_of("sed -E 's/0x5[56]/0x1&/g; s/0x10x/0x1/g; s|77/77|88/88|' branches >moved\n"
              "tag() { sed \"/^PERF/!s/^/ $1 401190/\" \"$2\"; }\n"
              "paste -d '\\n' <(tag 77 branches) <(tag 88 moved) >mixed\n" QUIETLY
              "branches -o once; " QUIETLY "branches branches -o twice");
}

TEST(each_process_has_its_own_mappings)
{
    record_two_processes();
    expect_output(QUIETLY "mixed | cmp - twice", "");
    expect_output("paste -d '\\n' branches moved | " QUIETLY "- | cmp - twice", "");
    expect_output(QUIETLY "mixed --pid 88 | cmp - once", "");
    expect_message(GENERATE "mixed --pid 5", 1, "it did not run in the process that --pid names");

    /* Another program at the same address, and a child that inherits the binary. */
    expect_output("sed '/^PERF.* 77.77/{p; s|77/77|99/99|; s|/app$|/other|}; /^ 77/{p; s/77/99/}' "
                  "mixed | " QUIETLY "- | cmp - twice",
                  "");
    expect_output("sed '/^ 77/{s/77/5/; i PERF_RECORD_FORK(5:5):(77:77)\n}' mixed | " QUIETLY
                  "- | cmp - twice",
                  "");
    expect_output("sed '/^ 77/i PERF_RECORD_COMM exec: sh:77/77' mixed | " QUIETLY "- | cmp - once",
                  "");
}

TEST(a_thread_belongs_to_its_process)
{
    record_two_processes();
    output_of("sed '/^ 77/s/77/78/' mixed >threads\n"
              "sed '1i PERF_RECORD_FORK(77:78):(77:77)' threads >named");
    expect_output(QUIETLY "named --pid 77 | cmp - once", "");
    expect_output(QUIETLY "named --pid 88 | cmp - once", "");
    expect_message(GENERATE "threads --pid 88", 0, "which may be threads of process 88");

    /* The threads of another program at the same address. */
    expect_output("sed '/^PERF.* 77.77/{p; s|77/77|99/99|; s|/app$|/other|}; /^ 78/{p; s/78/98/}; "
                  "1i PERF_RECORD_FORK(99:98):(99:99)' named | " QUIETLY "- | cmp - twice",
                  "");
}

TEST(the_binary_is_found_by_build_id_then_path_then_name)
{
    record_two_processes();
    output_of("readelf -n app | sed -n 's/.*Build ID: //p' >id; test -s id");
    expect_output("sed \"/\\/app$/{s/00:00 0 0/<$(cat id)>/; s/app$/renamed/}\" branches | " QUIETLY
                  "- | cmp - once",
                  "");
    expect_message("sed '/\\/app$/s/00:00 0 0/<0123456789abcdef>/' branches | " GENERATE "-", 1,
                   "the build IDs differ");
    expect_output("sed 's| /.*/app$| /usr/bin/app (deleted)|' branches | " QUIETLY "- | cmp - once",
                  "");
    output_of("sed '/77.77/s| /.*/app$| /old/app|' mixed >namesake");
    expect_output(QUIETLY "namesake | cmp - once", "");
    expect_message("cat namesake | " GENERATE "-", 1, "another file of its name");

    /* llvm-profgen stops at a mapping below the code. */
    expect_output("sed -E '/\\/app$/{h; s/\\[[^ ]* @ [^ ]*/[0x1000(0x100) @ 0/; s/r-xp/r--p/; p; "
                  "g}' branches | " QUIETLY "- | cmp - once",
                  "");
}

TEST(the_kernel_is_where_its_text_was_mapped)
{
    record(LINES "-no-pie " CALLS, 16);
    output_of(
        "text=$(readelf -SW app | sed -n 's/.* \\.text *PROGBITS *0*\\([0-9a-f]*\\).*/\\1/p')\n"
        "{ echo \"PERF_RECORD_MMAP -1/0: [0xffffffff81$text(0x9000) @ 0]: x "
        "[kernel.kallsyms]_stext\"\n"
        "  sed -E '/^PERF/d; s/0x(......)\\//0xffffffff81\\1\\//g' branches; } >kernel");
    expect_same_output(QUIETLY "kernel --kernel", QUIETLY "branches");
    expect_message(GENERATE "kernel", 1,
                   "(for vmlinux, pass --kernel); the samples are in [kernel.kallsyms]_stext (");
    expect_message("grep -v PERF branches | " GENERATE "- >unmapped", 0,
                   "taken to be at its preferred address");
    expect_same_output("cat unmapped", QUIETLY "branches");
}

TEST(what_is_not_counted_is_explained)
{
    record(PROBES CALLS, 16);
    char *samples = output_of("printf %d $(grep -vc PERF branches)");
    expect_message("{ cat branches; echo ' 0x1/0x2'; } | " GENERATE "-", 0,
                   formatted("%ld samples read, ", strtol(samples, NULL, 10) + 1));
    expect_message("sed '30s/P.*/P 0xzz/; 40s/.*/what?/' branches | " GENERATE "-", 0,
                   "<stdin>:30: not a sample, a stack frame or an event as perf script prints "
                   "them; skipped all or the rest of 2 such lines");
    expect_message("sed 's|/app$|/other|' branches | " GENERATE "-", 1, "/other (");
    expect_message("grep -v PERF branches | " GENERATE "-", 1,
                   "run perf script with --show-mmap-events");
    expect_message("grep PERF branches | " GENERATE "-", 1, "<stdin>: there are no samples");
    expect_message("sed -E '/^PERF/!s/(0 ) .*/\\1/' branches | " GENERATE "-", 1,
                   "have no valid range of instructions");
    expect_message("tr '\\n' '\\r' <branches | " GENERATE "-", 1, "end lines with LF or CRLF");
    expect_message(GENERATE "app", 1, "app: not perf.data, the text of perf script, unsymbolized");
    expect_message("printf '2\\n10-20:1\\n30->40:1\\n' | " GENERATE "-", 1,
                   "<stdin>:3: expected a range such as");
    expect_message(GENERATE "branches stacks", 0, "the others count without their callers");
    output_of("profkit generate stacks --program app --skip-symbolization -o counts");
    expect_message(GENERATE "branches counts", 0, "the others count without their callers");
    expect_output(GENERATE "stacks counts 2>&1 | sed -n /warning/p", "");
    expect_message(GENERATE "branches --format extbinary", 2, "--format and --to");
    expect_message("profkit generate branches", 2, "pass --program");
    expect_message(PROBES "-O1 " CALLS RECORDER "-o app; " GENERATE "branches", 1,
                   "branches: this is of another build");
}
