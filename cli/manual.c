/* The man page, from the commands' tables. */
#include "cli/common.h"

#include <string.h>

static void print_escaped(const char *text, size_t size)
{
    static const char special[] = "\\-'`^~\"";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(ha", "\\(ti", "\\(dq"};
    for (size_t i = 0; i < size; i++) {
        const char *found = strchr(special, text[i]);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(text[i]);
    }
}

/* Each line starts with a character of no width, so that none is taken for a request. */
static void print_text(const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        fputs(length ? "\\&" : ".sp", stdout);
        print_escaped(text, length);
        putchar('\n');
        text += length + (text[length] == '\n');
    }
}

static void print_spellings(const char *names)
{
    while (names) {
        const char *name = names;
        size_t length = next_word(&names);
        fputs("\\fB", stdout);
        print_escaped(dashes_for(length), strlen(dashes_for(length)));
        print_escaped(name, length);
        fputs(names ? "\\fR, " : "\\fR", stdout);
    }
}

static void print_options(const option_group *group)
{
    for (const option *each = group->options; each->names; each++) {
        if (!each->help)
            continue;
        puts(".TP");
        print_spellings(each->names);
        if (each->value) {
            fputs(" \\fI", stdout);
            print_escaped(each->value, strlen(each->value));
        }
        puts("\\fR");
        print_text(each->help);
    }
}

/* The first command from `from` on that uses the group, or NULL. */
static const command *const *next_user(const command *const *from, const option_group *group)
{
    for (; *from; from++)
        for (const group_use *use = (*from)->groups; use->group; use++)
            if (use->group == group)
                return from;
    return NULL;
}

static bool is_shared(const option_group *group)
{
    return next_user(next_user(commands, group) + 1, group);
}

static void print_shared_titles(const command *each)
{
    const char *lead = ".PP\nAlso the shared options under";
    for (const group_use *use = each->groups; use->group; use++) {
        if (!is_shared(use->group))
            continue;
        printf("%s\n\\fB%s\\fR", lead, use->group->title);
        if (use->except) {
            fputs(" (but for ", stdout);
            print_spellings(use->except);
            putchar(')');
        }
        lead = ";";
    }
    if (*lead == ';')
        puts(".");
}

static void print_command(const command *each)
{
    printf(".SS %s\n.B profkit %s\n", each->name, each->name);
    print_text(each->usage);
    puts(".PP");
    print_text(each->description);
    puts(".PP\n.RS 4\n.EX");
    print_text(each->examples);
    puts(".EE\n.RE");
    for (const group_use *use = each->groups; use->group; use++)
        if (!is_shared(use->group))
            print_options(use->group);
    print_shared_titles(each);
}

static void print_shared_options(void)
{
    for (const command *const *each = commands; *each; each++) {
        for (const group_use *use = (*each)->groups; use->group; use++) {
            if (is_shared(use->group) && next_user(commands, use->group) == each) {
                printf(".SS \"%s\"\n", use->group->title);
                print_options(use->group);
            }
        }
    }
}

static const char opening[] =
    ".nh\n.ad l\n.SH NAME\n"
    "profkit \\- tools for the profiles that drive compiler optimisation\n"
    ".SH SYNOPSIS\n"
    "\\fBprofkit\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR...]\n.br\n"
    "\\fBprofkit\\fR [\\fICOMMAND\\fR] \\fB\\-\\-help\\fR\n.br\n"
    "\\fBprofkit \\-\\-version\\fR\n"
    ".SH DESCRIPTION\n"
    "Profiles are recognised by content, and may be compressed with zstd or gzip.\n"
    "\\fB\\-\\fR is standard input or output.\n.PP\n"
    "An option takes one dash or two, may stand anywhere among the files, and is never\n"
    "abbreviated. Its value follows \\fB=\\fR or a space.\n"
    "\\fB@\\fIFILE\\fR inserts the arguments in \\fIFILE\\fR.\n"
    "\\fB\\-\\-help\\-hidden\\fR also lists what a command accepts only for the sake of scripts\n"
    "written for LLVM's tools.";

static const char closing[] =
    ".SH \"EXIT STATUS\"\n"
    ".TP\n0\nDone.\n"
    ".TP\n1\nBad input, a failed write or a failed check.\n"
    ".TP\n2\nBad usage.\n"
    ".SH \"SEE ALSO\"\n"
    "\\fBllvm\\-profdata\\fR(1), \\fBperf\\-record\\fR(1), and the guides in\n"
    "\\fIshare/doc/profkit/docs\\fR under the prefix where profkit is installed.";

static int run_manual(const void *settings, string_list operands)
{
    (void)settings, (void)operands;
    printf(".TH PROFKIT 1 \"\" \"profkit %s\"\n%s\n", pfk_version(), opening);
    for (const command *const *each = commands; *each; each++) {
        printf(".TP 12\n.B %s\n", (*each)->name);
        print_text((*each)->summary);
    }
    puts(".SH COMMANDS");
    for (const command *const *each = commands; *each; each++)
        print_command(*each);
    puts(".SH \"SHARED OPTIONS\"");
    print_shared_options();
    puts(closing);
    return EXIT_DONE;
}

const command manual_command = {
    .name = "manual",
    .summary = "print the man page",
    .usage = "[>FILE]",
    .description = "Print the man page, which describes every command and option.\n",
    .examples = "profkit manual | man -l -\n",
    .run = run_manual,
};
