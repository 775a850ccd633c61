/* The tools that profkit stands in for, and what each one's name implies. */
#include "cli/peers/program_name.h"

#include "cli/common.h"

#include <stdlib.h>
#include <string.h>

/* A tool that is one command of profkit's. */
typedef struct stand_in {
    const char *name, *command;
    struct {
        const char *option, *value;
    } defaults[2]; /* the tool's, where they are not the command's */
} stand_in;

static const stand_in stand_ins[] = {
    {"create_llvm_prof", "generate", {{"binary", "a.out"}, {"format", "text"}}},
    {"create_gcov", "generate", {{"gcov", "fbdata.afdo"}}},
    {"llvm-profgen", "generate"},
    {"perf2bolt", "generate"},
    {"merge-fdata", "merge"},
};

static bool has_option(string_list arguments, const char *name)
{
    for (size_t i = 0; i < arguments.count && strcmp(arguments.items[i], "--") != 0; i++) {
        const char *text = arguments.items[i] + strspn(arguments.items[i], "-");
        if (text > arguments.items[i] && strcspn(text, "=") == strlen(name) &&
            !strncmp(text, name, strlen(name)))
            return true;
    }
    return false;
}

/*
 * Called as llvm-profdata, its commands imply --instr as they do there, and called as
 * llvm-profdata-N, merge implies --for-llvm N too.
 */
static string_list as_llvm_profdata(const char *name, string_list arguments)
{
    static const char llvm_name[] = "llvm-profdata";
    const char *found = strstr(name, llvm_name);
    if (!found || !arguments.count || has_option(arguments, "sample"))
        return arguments;
    const char *chosen = arguments.items[0];
    bool merges = !strcmp(chosen, "merge");
    if (!merges && strcmp(chosen, "show") != 0 && strcmp(chosen, "overlap") != 0)
        return arguments;
    string_list result = {0};
    append_string(&result, chosen);
    append_string(&result, "--instr");
    const char *suffix = found + strlen(llvm_name);
    char *end = NULL;
    unsigned long release = *suffix == '-' ? strtoul(suffix + 1, &end, 10) : 0;
    if (merges && release >= PFK_OLDEST_LLVM && release <= PFK_NEWEST_LLVM && !*end &&
        !has_option(arguments, "for-llvm")) {
        append_string(&result, "--for-llvm");
        append_string(&result, suffix + 1);
    }
    for (size_t i = 1; i < arguments.count; i++)
        append_string(&result, arguments.items[i]);
    return result;
}

static string_list as_stand_in(const stand_in *tool, string_list arguments)
{
    string_list result = {0};
    append_string(&result, tool->command);
    for (size_t i = 0; i < sizeof tool->defaults / sizeof *tool->defaults; i++) {
        const char *name = tool->defaults[i].option;
        if (!name || has_option(arguments, name))
            continue;
        size_t size = sizeof "--" + strlen(name);
        char *spelling = lasting_memory(size, 1);
        snprintf(spelling, size, "--%s", name);
        append_string(&result, spelling);
        append_string(&result, tool->defaults[i].value);
    }
    for (size_t i = 0; i < arguments.count; i++)
        append_string(&result, arguments.items[i]);
    return result;
}

string_list apply_program_name(const char *path, string_list arguments)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (size_t i = 0; i < sizeof stand_ins / sizeof *stand_ins; i++)
        if (strstr(name, stand_ins[i].name))
            return as_stand_in(&stand_ins[i], arguments);
    return as_llvm_profdata(name, arguments);
}
