/* The command lines of AutoFDO's create_llvm_prof and create_gcov, as options of generate. */
#ifndef CLI_PEERS_AUTOFDO_H
#define CLI_PEERS_AUTOFDO_H

#include "cli/planning.h"

typedef struct autofdo_settings {
    const char *recording, *out, *gcov;
    int profiler, gcov_version;
    toggle use_lbr;
    bool symbol_list;
} autofdo_settings;

extern const option_group autofdo_options;

/* Whether the command line is one of those tools'. They know nothing of calling contexts. */
static inline bool is_autofdo(const autofdo_settings *autofdo)
{
    return autofdo->out || autofdo->gcov;
}

/* Set the output and add the recording, with those tools' defaults. Returns an exit status. */
int follow_autofdo(const autofdo_settings *autofdo, planning_settings *settings,
                   bool has_recordings, string_list *recordings);

#endif
