/* The list of commands, and the choice among them. */
#include "cli/common.h"
#include "cli/peers/program_name.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

extern const command annotate_command;
extern const command completion_command;
extern const command convert_command;
extern const command generate_command;
extern const command infer_command;
extern const command inspect_command;
extern const command manual_command;
extern const command merge_command;
extern const command preinline_command;
extern const command remap_command;
extern const command report_command;
extern const command show_command;
extern const command diff_command;
extern const command order_command;
extern const command overlap_command;
extern const command textconv_command;
extern const command validate_command;

const command *const commands[] = {
    &convert_command,  &merge_command,      &remap_command,
    &validate_command, &generate_command,   &preinline_command,
    &show_command,     &annotate_command,   &diff_command,
    &overlap_command,  &order_command,      &report_command,
    &infer_command,    &inspect_command,    &textconv_command,
    &manual_command,   &completion_command, NULL,
};

static void print_overview(FILE *out)
{
    fputs("profkit: tools for the profiles that drive compiler optimisation\n\n"
          "usage: profkit COMMAND [ARGUMENT...]\n\n",
          out);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "  %-10s %s\n", (*each)->name, (*each)->summary);
    fputs("\n'profkit COMMAND --help' gives a command's options and examples.\n", out);
}

int print_version(void)
{
    printf("profkit %s\n", pfk_version());
    return EXIT_DONE;
}

static bool is_option(const char *argument, const char *name)
{
    return argument[0] == '-' && !strcmp(argument + 1 + (argument[1] == '-'), name);
}

static int dispatch(string_list arguments)
{
    if (!arguments.count) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    const char *name = arguments.items[0];
    if (is_option(name, "version"))
        return print_version();
    bool wants_help = !strcmp(name, "help") || is_option(name, "help") || is_option(name, "h");
    if (wants_help && arguments.count == 1) {
        print_overview(stdout);
        return EXIT_DONE;
    }

    suggestion search = {.typed = arguments.items[wants_help]};
    for (const command *const *each = commands; *each; each++) {
        consider_words(&search, (*each)->name);
        if (strcmp((*each)->name, search.typed) != 0)
            continue;
        if (!wants_help)
            return run_command(*each, (string_list){arguments.items + 1, arguments.count - 1});
        print_command_help(*each, false, stdout);
        return EXIT_DONE;
    }
    if (search.best)
        return usage_error("unknown command '%s'; did you mean '%s'?", search.typed, search.best);
    return usage_error("unknown command '%s'; 'profkit --help' lists them", search.typed);
}

int main(int argc, char **argv)
{
    /* A file size limit is then a failed write, which is reported and cleaned up. */
    signal(SIGXFSZ, SIG_IGN);
    string_list arguments = {(const char **)argv + 1, argc > 0 ? (size_t)argc - 1 : 0};
    int status = expand_response_files(&arguments)
                     ? dispatch(apply_program_name(argc > 0 ? argv[0] : "", arguments))
                     : EXIT_USAGE;
    if (fflush(stdout) || ferror(stdout)) {
        say("<stdout>: cannot write");
        return EXIT_FAILED;
    }
    return status;
}
