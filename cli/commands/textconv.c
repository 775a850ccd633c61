#include "cli/common.h"

/* Git gives the file a temporary name, which would differ between the two sides. */
static void print_comment(void *label, const pfk_error *message)
{
    pfk_error nameless = *message;
    nameless.path[0] = '\0';
    char text[MESSAGE_SIZE];
    printf("# %s: %s\n", (const char *)label, describe_error(&nameless, text));
    fflush(stdout);
}

static int run(const void *settings, string_list operands)
{
    pfk_read_options reading = read_options_from(settings);
    reading.warnings = (pfk_warnings){print_comment, "warning"};
    pfk_write_options writing = {.format = pfk_format_named("text"),
                                 .threads = reading.threads,
                                 .allow_empty = true,
                                 .by_name = true};
    pfk_profile *profile;
    pfk_error err;
    bool ok = pfk_read_file(operands.items[0], &reading, &profile, &err);
    /* BOLT's formats are text already, and are written in a fixed order. */
    if (ok && pfk_profile_flags(profile) & PFK_FLOW)
        writing.format = NULL;
    if (ok && !pfk_write_file(profile, "-", &writing, &err)) {
        /* YAML can spell any name. */
        bool may_retry = writing.format && err.code == PFK_E_LOSS;
        writing.format = pfk_format_named("yaml");
        ok = may_retry && pfk_write_file(profile, "-", &writing, &err);
    }
    if (!ok)
        print_comment("not a readable profile", &err);
    pfk_profile_free(profile);
    return EXIT_DONE;
}

const command textconv_command = {
    .name = "textconv",
    .summary = "print a profile for git diff",
    .usage = "IN",
    .description =
        "Print a profile as text, sorted by name so that a diff shows only what changed.\n"
        "A damaged file gives its error as the text and exit status 0, because any other\n"
        "status would end the whole diff.\n",
    .examples = "git config diff.profkit.textconv 'profkit textconv'\n"
                "echo '*.afdo diff=profkit -text' >> .gitattributes\n",
    .groups = {{&input_options, 0}},
    .settings_size = sizeof(input_settings),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
