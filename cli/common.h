/* What commands share: messages, and the options for reading and writing profiles. */
#ifndef CLI_COMMON_H
#define CLI_COMMON_H

#include "cli/options.h"

#include <profkit/profkit.h>

/* "profkit: ..." on stderr. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

enum {
    MESSAGE_SIZE = 2 * PFK_MESSAGE_SIZE
};

/* The error's place and cause, and then its remedy in terms of our options. Returns `text`. */
const char *describe_error(const pfk_error *err, char text[MESSAGE_SIZE]);

/* That advice alone, or NULL. */
const char *advice_for(pfk_remedy remedy);

/* Report the error and return EXIT_FAILED. */
int fail(const pfk_error *err);

/* Report a mistake in the arguments and return EXIT_USAGE. */
__attribute__((format(printf, 1, 2))) int usage_error(const char *format, ...);

_Noreturn void exit_for_lack_of_memory(void);

/* For --color: `flag` points to a bool. */
void color_messages(const void *flag);

/* Prints warnings on stderr. */
extern const pfk_warnings printed_warnings;

/* show_progress() suits pfk_merge_options. Messages erase the bar themselves. */
void start_progress(void);
void show_progress(void *unused, size_t done, size_t total);
void erase_progress(void);

/* -j, --sample and the options that say how to read a profile. */
typedef struct input_settings {
    number threads;
    bool llvm;  /* --sample */
    bool instr; /* --instr */
    bool color;
    bool assume_fs;
    bool allow_mismatch;           /* set by ALLOW_MISMATCH_OPTION */
    string_list debug_directories; /* set by DEBUG_DIR_OPTION */
    int fs_pass;
    number symbol_limit;
} input_settings;

extern const option_group input_options;

static inline bool follows_llvm(const input_settings *input)
{
    return input->llvm || input->instr;
}

static inline pfk_debug_directories debug_directories_from(const input_settings *input)
{
    return (pfk_debug_directories){input->debug_directories.items, input->debug_directories.count};
}

/* For the table of a command that takes a program; `field` is the offset of a string. */
#define DEBUG_FILE_OPTION(field)                                                                   \
    {"debug-file", OPTION_STRING, field, "FILE",                                                   \
     "the symbols and debug information, if the program is stripped"}

/* Likewise; in these two, `input` is the offset of the command's input_settings. */
#define DEBUG_DIR_OPTION(input)                                                                    \
    {"debug-dir", OPTION_LIST, (input) + offsetof(input_settings, debug_directories), "DIR",       \
     "look for debug files here, before " PFK_SYSTEM_DEBUG_DIRECTORY "; may be repeated"}
#define ALLOW_MISMATCH_OPTION(input)                                                               \
    {"allow-mismatch", OPTION_FLAG, (input) + offsetof(input_settings, allow_mismatch), NULL,      \
     "go on even if the profile seems to be of another program"}

/* LLVM's --profile-summary-* options. */
typedef struct summary_settings {
    number hot_cutoff, cold_cutoff, hot_count, cold_count;
    toggle contextless;
} summary_settings;

extern const option_group summary_options;

pfk_thresholds thresholds_from(const summary_settings *summary);

/* -o, --to and the options that say how to store a profile. */
typedef struct output_settings {
    const char *path;
    const char *format;
    bool allow_loss, allow_empty, variable_length_md5;
    toggle md5, compress, partial, split, vtables;
    number extbinary_version;
    int gcov_version;
} output_settings;

extern const option_group output_options;

/* `output` is NULL if the command writes no profile, and so can lose nothing of what it reads. */
pfk_read_options read_options_from(const input_settings *input, const output_settings *output);

/* Call before any work. EXIT_DONE, or the status after reporting a mistake. */
int write_options_from(const output_settings *output, const input_settings *input,
                       pfk_write_options *options);

/* The format is that of a sample profile until this is called with the flags of the one at hand. */
void choose_format(const output_settings *output, uint32_t flags, pfk_write_options *options);

/* Choose the format for this profile, and give the profile the flags that the options ask for. */
bool apply_output_flags(const output_settings *output, pfk_write_options *options,
                        pfk_profile *profile, pfk_error *err);

/* "-" if there was no -o. */
const char *output_path(const char *path);

#endif
