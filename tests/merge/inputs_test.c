#include "tests/support/shell.h"

#include <profkit/merge.h>

#include <errno.h>
#include <sys/resource.h>

TEST(an_input_is_not_skipped_for_lack_of_descriptors)
{
    write_file("a", "f:10:1\n 1: 10\n");
    pfk_error err;
    pfk_inputs *inputs = pfk_inputs_new();
    assert_ok(pfk_inputs_add_entry(inputs, "a", &err), &err);
    struct rlimit limit;
    ck_assert(!getrlimit(RLIMIT_NOFILE, &limit));
    pfk_profile *merged;
    bool limited = !setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, limit.rlim_max});
    bool ok = pfk_merge(inputs, &(pfk_merge_options){.skip_bad_inputs = true}, &merged, &err);
    ck_assert(!setrlimit(RLIMIT_NOFILE, &limit) && limited && !ok);
    ck_assert_int_eq(err.os_errno, EMFILE);
    pfk_inputs_free(inputs);
}
