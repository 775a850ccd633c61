/* A command's --help, from its tables. */
#include "cli/options.h"

#include <string.h>

enum {
    HELP_COLUMN = 28,
    WIDTH = 80,
};

/* Continues a line of which `column` columns are taken. */
static void print_wrapped(const char *text, int column, FILE *out)
{
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " ");
        if (first ? column + 2 > HELP_COLUMN : column + 1 + length > WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        int gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += fprintf(out, "%*s%.*s", gap, "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', out);
}

static void print_option(const option *each, FILE *out)
{
    int column = 0;
    for (const char *names = each->names; names;) {
        const char *name = names;
        size_t length = next_word(&names);
        column +=
            fprintf(out, "%s%s%.*s", column ? ", " : "  ", dashes_for(length), (int)length, name);
    }
    if (each->value)
        column += fprintf(out, " %s", each->value);
    const char *otherwise = each->type == OPTION_IGNORED ? "accepted and ignored" : "";
    print_wrapped(each->help ? each->help : otherwise, column, out);
}

static void print_lines(const char *text, const char *indent, FILE *out)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        fprintf(out, "%s%.*s\n", length ? indent : "", length, text);
        text += length + (text[length] == '\n');
    }
}

void print_command_help(const command *chosen, bool with_hidden, FILE *out)
{
    fprintf(out, "usage: profkit %s %s\n\n", chosen->name, chosen->usage);
    print_lines(chosen->description, "", out);
    fputs("\nExamples:\n", out);
    print_lines(chosen->examples, "  ", out);
    for (const group_use *use = chosen->groups; use->group; use++) {
        fprintf(out, "\n%s:\n", use->group->title);
        for (const option *each = NULL; (each = next_option(use, each));)
            if (each->help || with_hidden)
                print_option(each, out);
    }
}
