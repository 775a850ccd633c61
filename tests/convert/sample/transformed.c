#include "tests/convert/sample/transformed.h"

#include <inttypes.h>
#include <profkit/profile.h>

void expect_transformed(transform_case expected)
{
    write_file("in", expected.input);
    const char *command = formatted("profkit convert in --to text %s", expected.options);
    outcome result = run(command);
    ck_assert_msg(!result.status, "%s\nended with %d: %s", command, result.status, result.err);
    ck_assert_str_eq(result.out, expected.output);
    if (expected.message)
        assert_contains(result.err, expected.message);
    else
        ck_assert_str_eq(result.err, "");
}

void expect_same_as_llvm(const char *options, const char *input)
{
    write_file("in", input);
    output_of(formatted(LLVM_MERGE " --text in %s -o theirs\n"
                                   "for threads in 1 3; do\n"
                                   "  profkit merge --sample --text in %s -j $threads -o ours\n"
                                   "  cmp ours theirs\n"
                                   "done\n"
                                   "test -s ours && ! cmp -s ours <(" LLVM_MERGE " --text in)",
                        options, options));
}

char *guid_text(const char *name)
{
    return formatted("%" PRIu64, pfk_guid_of(name, strlen(name)));
}
