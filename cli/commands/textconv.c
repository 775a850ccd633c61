/* profkit textconv: a profile as text, for git's diff driver. */
#include "cli/common.h"

#include <inttypes.h>
#include <sys/stat.h>

/* Git gives the file a temporary name, which would differ between the two sides. */
static void print_comment(void *label, const pfk_error *message)
{
    pfk_error nameless = *message;
    nameless.path[0] = '\0';
    char text[MESSAGE_SIZE];
    printf("# %s: %s\n", (const char *)label, describe_error(&nameless, text));
    fflush(stdout);
}

/* Without this, git would show no change between two files that are damaged in the same way. */
static void print_digest(const char *path)
{
    struct {
        uint64_t digest;
        char bytes[1 << 16];
    } block = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return;
    for (size_t size = sizeof block.bytes; size == sizeof block.bytes;)
        if ((size = fread(block.bytes, 1, sizeof block.bytes, file)))
            block.digest = pfk_guid_of((const char *)&block, sizeof block.digest + size);
    printf("# digest of its bytes: %016" PRIx64 "\n", block.digest);
    fclose(file);
}

/* Damage is content to show, and must not end git's diff. Any other failure is one. */
static int describe_damage(const char *path, const pfk_error *err)
{
    if (err->code == PFK_E_IO || err->code == PFK_E_MEMORY)
        return fail(err);
    printed_warnings.warn(printed_warnings.user, err);
    print_comment("not a readable profile", err);
    struct stat status;
    if (!stat(path, &status) && S_ISREG(status.st_mode))
        print_digest(path);
    return EXIT_DONE;
}

static int run(const void *settings, string_list operands)
{
    pfk_read_options reading = read_options_from(settings, NULL);
    reading.warnings = (pfk_warnings){print_comment, "warning"};
    pfk_write_options writing = {.format = pfk_format_named("text"),
                                 .threads = reading.threads,
                                 .allow_empty = true,
                                 .by_name = true};
    pfk_profile *profile;
    pfk_error err;
    if (!pfk_read_file(operands.items[0], &reading, &profile, &err))
        return describe_damage(operands.items[0], &err);
    bool ok = true;
    /* BOLT's formats are text already, and are written in a fixed order. */
    if (pfk_profile_flags(profile) & PFK_BOLT)
        writing.format = NULL;
    if (!pfk_write_file(profile, "-", &writing, &err)) {
        /* YAML can spell any name. */
        bool may_retry = writing.format && err.code == PFK_E_LOSS;
        writing.format = pfk_format_named("yaml");
        ok = may_retry && pfk_write_file(profile, "-", &writing, &err);
    }
    pfk_profile_free(profile);
    return ok ? EXIT_DONE : fail(&err);
}

const command textconv_command = {
    .name = "textconv",
    .summary = "print a profile for git diff",
    .usage = "IN",
    .description =
        "Print a profile as text, sorted by name so that a diff shows only what changed.\n"
        "The text of a damaged file is its error and a digest of its bytes, with exit\n"
        "status 0, because any other status would end the whole diff.\n",
    .examples = "git config diff.profkit.textconv 'profkit textconv'\n"
                "echo '*.afdo diff=profkit -text' >> .gitattributes\n",
    .groups = {{&input_options, 0}},
    .settings_size = sizeof(input_settings),
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
