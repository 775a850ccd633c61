/* The options of a command that adds up many inputs: their weights, and what to do with bad ones.
 */
#include "cli/common.h"
#include "cli/files.h"

#define FIELD(name) offsetof(many_inputs_settings, name)

const option_group many_inputs_options = {
    "Many inputs",
    (const option[]){
        {"weighted-input", OPTION_LIST, FIELD(weighted), "W,FILE",
         "an input whose counts are multiplied by W, such as 3 or 0.9"},
        {"f|input-files", OPTION_LIST, FIELD(lists), "LIST",
         "read inputs from LIST: a FILE or W,FILE on each line"},
        {"failure-mode", OPTION_CHOICE, FIELD(failure_mode), "any|all|warn",
         "any: a bad input stops the run (default). all, warn: skip bad inputs, and fail only if "
         "all are bad"},
        {"report", OPTION_STRING, FIELD(report), "FILE", "write what became of each input, as JSON",
         .role = FILE_WRITTEN},
        {0},
    },
};

/* In LLVM's order. */
int gather_inputs(const many_inputs_settings *settings, string_list operands, pfk_inputs *inputs)
{
    pfk_error err;
    bool ok = true;
    for (size_t i = 0; ok && i < operands.count; i++)
        ok = pfk_inputs_add_entry(inputs, operands.items[i], &err);
    for (size_t i = 0; ok && i < settings->weighted.count; i++)
        ok = pfk_inputs_add_weighted(inputs, settings->weighted.items[i], &err);
    if (!ok && err.code == PFK_E_ARGUMENT)
        return usage_error("%s", err.cause);
    for (size_t i = 0; ok && i < settings->lists.count; i++)
        ok = !is_given(settings->lists.items[i]) ||
             pfk_inputs_add_list(inputs, settings->lists.items[i], &err);
    return ok ? EXIT_DONE : fail(&err);
}
