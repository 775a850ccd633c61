#include "tests/support/profiles.h"
#include "tests/support/shell.h"

TEST_LOOP(reports_do_not_depend_on_the_thread_count, 2)
{
    unsigned traits = _i ? WITH_CONTEXTS | WITH_PROBES : WITH_VTABLES;
    write_file("a", random_text(1, traits, _i ? 8000 : 2500));
    write_file("b", random_text(2, traits, _i ? 8000 : 2500));
    if (_i)
        output_of("profkit convert b -o b --use-md5");
    const char *const commands[] = {"overlap a b --value-cutoff 0 --function 1",
                                    "diff a b --by context --json",
                                    "show --sample a --hot-func-list", "show b --json"};
    for (size_t i = 0; i < PFK_COUNT_OF(commands); i++)
        expect_same_output(formatted("profkit %s -j 1 | cksum", commands[i]),
                           formatted("profkit %s -j 4 | cksum", commands[i]));
} END_TEST
