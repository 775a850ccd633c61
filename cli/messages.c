/* Messages on standard error. */
#include "cli/common.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static bool is_colored;

void color_messages(const void *flag)
{
    is_colored = *(const bool *)flag;
}

__attribute__((format(printf, 1, 0))) static void say_list(const char *format, va_list args)
{
    char text[MESSAGE_SIZE];
    vsnprintf(text, sizeof text, format, args);
    /* File names and arguments can hold anything. */
    char shown[4 * MESSAGE_SIZE];
    pfk_escape(shown, sizeof shown, text, strlen(text));
    erase_progress();
    fprintf(stderr, "%s %s\n", is_colored ? "\033[1;35mprofkit:\033[0m" : "profkit:", shown);
}

void say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say_list(format, args);
    va_end(args);
}

int usage_error(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    say_list(format, args);
    va_end(args);
    return EXIT_USAGE;
}

int fail(const pfk_error *err)
{
    char text[MESSAGE_SIZE];
    say("%s", describe_error(err, text));
    return EXIT_FAILED;
}

void exit_for_lack_of_memory(void)
{
    say("out of memory");
    exit(EXIT_FAILED);
}

static void print_warning(void *user, const pfk_error *warning)
{
    (void)user;
    char text[MESSAGE_SIZE];
    say("warning: %s", describe_error(warning, text));
}

const pfk_warnings printed_warnings = {print_warning, NULL};
