/* The options of merge and convert that concern instrumentation profiles. */
#ifndef CLI_INSTR_H
#define CLI_INSTR_H

#include "cli/common.h"

typedef struct instr_settings {
    number for_llvm;
    bool previous_version, sparse, keep_vtable_names, complete_raws;
    string_list binaries, debug_directories;
    int correlation;
    number max_trace_length, max_traces;
    const char *samples, *max_zero_share;
    number min_counters, cold_threshold;
    /* For what profkit does not do. */
    bool debuginfod, memprof_flag;
    string_list memprof_values;
} instr_settings;

extern const option_group instr_options;

/*
 * Put the settings into the options. `*correlator` is the caller's to free. Returns EXIT_DONE, or
 * the status after reporting a mistake.
 */
int prepare_instr(const instr_settings *settings, const input_settings *input,
                  const pfk_inputs *inputs, pfk_merge_options *merging, pfk_write_options *writing,
                  pfk_correlator **correlator);

/* Change the merged profile as the options say, or warn that it is of another family. */
bool apply_instr_options(const instr_settings *settings, const input_settings *input,
                         pfk_profile *profile, pfk_error *err);

#endif
