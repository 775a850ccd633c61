/*
 * Commands and their options, as tables. Options follow LLVM's rules: one dash or two, "=value" or
 * a separate value, anywhere among the operands, never abbreviated; "@file" inserts arguments.
 * Only a list may be given twice with different values.
 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum exit_status {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
};

typedef struct string_list {
    const char **items;
    size_t count;
} string_list;

/* Scripts pass an empty variable for an option that they do not want. */
static inline bool is_given(const char *value)
{
    return value && *value;
}

typedef enum toggle {
    TOGGLE_UNSET,
    TOGGLE_ON,
    TOGGLE_OFF,
} toggle;

typedef struct number {
    bool given;
    uint64_t value;
} number;

/* Each names the type of the field that the option sets. Fields start as zero. */
typedef enum option_type {
    OPTION_FLAG,    /* bool; takes =0, =1, =false, =true */
    OPTION_TOGGLE,  /* toggle; likewise */
    OPTION_STRING,  /* const char * */
    OPTION_PRESET,  /* const char *, set to `preset`; takes no value */
    OPTION_LIST,    /* string_list; may be repeated */
    OPTION_NUMBER,  /* number, at most `max` unless that is 0 */
    OPTION_CHOICE,  /* int: which of `value`, "a|b|c", counting from 1 */
    OPTION_IGNORED, /* no field; takes a value if it has a `value` */
} option_type;

/* What a command does with a file; see files.h. */
typedef enum file_role {
    FILE_READ,    /* no output may replace it */
    FILE_UPDATED, /* a profile that is read, and that the result may replace */
    FILE_FOUND,   /* read because it lies in an input directory */
    FILE_RESULT,  /* the profile that is written */
    FILE_WRITTEN, /* any other output */
    FILE_ROLES
} file_role;

typedef struct option {
    const char *names; /* without dashes; "o|output" is two spellings */
    option_type type;
    size_t field;      /* offset in the group's settings */
    const char *value; /* what help calls the value; NULL if it takes none */
    const char *help;  /* NULL hides the option from all but --help-hidden */
    const char *preset;
    uint64_t max;
    void (*on_set)(const void *field); /* for an option that acts at once; may be NULL */
    file_role role;                    /* of its value, if names_file() */
} option;

/* Whether the option's value is a path. This goes by what help calls the value. */
bool names_file(const option *each);

typedef struct option_group {
    const char *title;
    const option *options; /* ends with one that has no names */
} option_group;

typedef struct group_use {
    const option_group *group;
    size_t settings;    /* offset of the group's settings in the command's */
    const char *except; /* the `names` of an option to leave out, or NULL */
} group_use;

/* The option after `previous`, or the first if that is NULL. Past the last this gives NULL. */
const option *next_option(const group_use *use, const option *previous);

typedef struct command {
    const char *name;
    const char *summary;     /* one line, for the list of commands */
    const char *usage;       /* what follows the name */
    const char *description; /* paragraphs, wrapped at 80 columns */
    const char *examples;    /* lines */
    group_use groups[12];    /* the last stays empty */
    size_t settings_size;
    size_t min_operands, max_operands;
    file_role operands;
    bool checks_own_files; /* it declares its operands and makes the calls in files.h itself */
    int (*run)(const void *settings, string_list operands);
} command;

/* Ends with NULL. */
extern const command *const commands[];

/* Parse the arguments after the command's name and run it. Returns the exit status. */
int run_command(const command *chosen, string_list arguments);

/* Returns the exit status. */
int print_version(void);

void print_command_help(const command *chosen, bool with_hidden, FILE *out);

/* What goes before a spelling of this length. */
static inline const char *dashes_for(size_t length)
{
    return length > 1 ? "--" : "-";
}

/* Step through "a|b|c": the length of the word at `*words`, which moves on to the next or NULL. */
size_t next_word(const char **words);

/* Finds which of several words someone most likely meant. Start it as {.typed = ...}. */
typedef struct suggestion {
    const char *typed;
    const char *best; /* NULL if none is close */
    size_t best_length, best_distance;
} suggestion;

/* `words` is "a|b|c". */
void consider_words(suggestion *search, const char *words);

/* Memory that lasts until the program ends. If there is none, the program ends now. */
void *lasting_memory(size_t count, size_t size);

void append_string(string_list *list, const char *string);

/* Replace each "@file" by the arguments in that file. False after reporting an error. */
bool expand_response_files(string_list *arguments);

#endif
