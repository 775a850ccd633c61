#include "tests/generate/recorded.h"

#define BUILD PROBES "-fno-unique-internal-linkage-names -x c " HERE "decisions.c.in "

#define ATTRIBUTES "--inline-attributes app.ll "
#define NO_BUDGET                                                                                  \
    "--sample-profile-inline-limit-min=0 --sample-profile-inline-limit-max=0 "                     \
    "--sample-profile-hot-inline-threshold=0 "                                                     \
    "--csspgo-preinliner-multiplier-for-previous-inlining=1 "

static void record_decisions(void)
{
    record(BUILD, 64);
    output_of(BUILD "-Xclang -disable-llvm-passes -S -emit-llvm -w -o app.ll");
}

/* Each context of the three callees that is called from work(), or their base, with its attributes.
 */
static char *decisions(const char *options)
{
    return output_of(formatted(
        GENERATE "stacks --profile-summary-cold-count=0 --keep-contexts %s |\n"
                 "awk '/^\\[/ { sub(/\\].*/, \"\"); name = $NF; sub(/^\\[/, \"\", name); how[name] "
                 "= NF > 1 ? \"inlined\" : \"called\" }\n"
                 "  /!Attributes/ { bits[name] = $2 }\n"
                 "  END { split(\"must never may\", all); for (i = 1; i <= 3; i++) printf \"%%s%%s "
                 "%%d\", (i > 1 ? \", \" : \"\"), how[all[i]], bits[all[i]] }'",
        options));
}

TEST(the_budget_and_the_attributes_decide)
{
    record_decisions();
    /* This leaves room for the small callees, unless the large one is charged. */
    char *limit = output_of("size=$(nm -S app | awk '$4 == \"work\" { print $2 }')\n"
                            "echo -n --sample-profile-inline-limit-{min,max}=$((0x$size - 20))");
    ck_assert_str_eq(decisions(""), "inlined 3, inlined 2, inlined 3");
    ck_assert_str_eq(decisions(ATTRIBUTES), "inlined 11, called 16, inlined 3");
    ck_assert_str_eq(decisions(ATTRIBUTES NO_BUDGET), "inlined 11, called 16, called 1");
    ck_assert_str_eq(decisions(NO_BUDGET), "called 1, called 0, called 1");
    ck_assert_str_eq(decisions(formatted(ATTRIBUTES "%s", limit)),
                     "inlined 11, called 16, inlined 3");
    ck_assert_str_eq(
        decisions(formatted(ATTRIBUTES "%s --preinliner-charge-always-inline-size", limit)),
        "inlined 11, called 16, called 1");
}

TEST(probe_descriptors_give_attributes_only_on_request)
{
    record_decisions();
    /* A name follows its length, and that the top byte of its checksum. */
    output_of("objcopy --dump-section .pseudo_probe_desc=section app\n"
              "LC_ALL=C sed -i 's/\\x00\\x04must/\\x10\\x04must/; "
              "s/\\x00\\x05never/\\x20\\x05never/' section\n"
              "objcopy --update-section .pseudo_probe_desc=section app");
    ck_assert_str_eq(decisions(""), "inlined 3, inlined 2, inlined 3");
    ck_assert_str_eq(decisions("--preinliner-use-inline-attributes"),
                     "inlined 11, called 16, inlined 3");
    expect_same_output(
        GENERATE "stacks --no-preinline --keep-contexts |\n"
                 "profkit preinline - --program app --preinliner-use-inline-attributes --to text",
        GENERATE "stacks " ATTRIBUTES);
}
