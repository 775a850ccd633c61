/* Standing in for another tool, when profkit is run through a link of that tool's name. */
#ifndef CLI_PEERS_PROGRAM_NAME_H
#define CLI_PEERS_PROGRAM_NAME_H

#include "cli/options.h"

/* The arguments, with the command and the options that the name at the end of `path` implies. */
string_list apply_program_name(const char *path, string_list arguments);

#endif
