/* The options of merge and convert that concern instrumentation profiles. */
#include "cli/instr.h"

#define FIELD(name) offsetof(instr_settings, name)

const option_group instr_options = {
    "Instrumentation profiles",
    (const option[]){
        {"for-llvm", OPTION_NUMBER, FIELD(for_llvm), "N",
         "write what llvm-profdata N would (default: the oldest version that holds the profile)"},
        {"sparse", OPTION_FLAG, FIELD(sparse), NULL, "leave out the functions that never ran"},
        {"binary-file|debug-info", OPTION_LIST, FIELD(binaries), "ELF",
         "the binary, or its debug file, for raw profiles that have only counters; may be "
         "repeated"},
        {"complete-raws", OPTION_FLAG, FIELD(complete_raws), NULL,
         "take a raw profile that is cut short after its counters, with the names from another "
         "input of the same binary"},
        {"keep-vtable-symbols", OPTION_FLAG, FIELD(keep_vtable_names), NULL,
         "keep the names of vtables even with --for-llvm"},
        {0},
    },
};

int prepare_instr(const instr_settings *settings, const pfk_inputs *inputs,
                  pfk_merge_options *merging, pfk_write_options *writing,
                  pfk_correlator **correlator)
{
    number release = settings->for_llvm;
    if (release.given && (release.value < PFK_OLDEST_LLVM || release.value > PFK_NEWEST_LLVM))
        return usage_error("--for-llvm takes a release from %d to %d", PFK_OLDEST_LLVM,
                           PFK_NEWEST_LLVM);
    writing->instr = (pfk_instr_write_options){(unsigned)release.value, settings->sparse,
                                               settings->keep_vtable_names};
    merging->in_input_order = release.given;

    /* With --sample, llvm-profdata takes these and never opens them. */
    string_list binaries = {0};
    for (size_t i = 0; !writing->llvm_conventions && i < settings->binaries.count; i++)
        if (is_given(settings->binaries.items[i]))
            append_string(&binaries, settings->binaries.items[i]);
    pfk_error err;
    if (binaries.count && !pfk_correlator_load(binaries.items, binaries.count, correlator, &err))
        return fail(&err);
    string_list donors = {0};
    for (size_t i = 0; settings->complete_raws && i < pfk_inputs_count(inputs); i++)
        append_string(&donors, pfk_inputs_at(inputs, i)->path);
    merging->read.instr =
        (pfk_instr_read_options){*correlator, settings->complete_raws, donors.items, donors.count};
    return EXIT_DONE;
}

void warn_of_unused_instr_options(const instr_settings *settings, const pfk_profile *profile)
{
    /* llvm-profdata takes the others for any profile, and scripts pass them. */
    const char *name = settings->for_llvm.given  ? "for-llvm"
                       : settings->complete_raws ? "complete-raws"
                                                 : NULL;
    if (name && pfk_profile_function_count(profile) &&
        !(pfk_profile_flags(profile) & PFK_INSTRUMENTED))
        say("warning: --%s has an effect only on instrumentation profiles", name);
}
