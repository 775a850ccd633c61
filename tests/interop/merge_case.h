/* One random run of `merge --sample`: its inputs and options. */
#ifndef TESTS_INTEROP_MERGE_CASE_H
#define TESTS_INTEROP_MERGE_CASE_H

#include "tests/interop/merge_text.h"

enum {
    MAX_INPUTS = 3
};

typedef enum encoding {
    AS_TEXT,
    AS_RAW,
    AS_EXTBINARY,
} encoding;

/* How extbinary is stored, as a set. */
enum storage {
    STORE_MD5 = 1,
    STORE_COMPRESSED = 2,
    STORE_PARTIAL = 4,
    STORE_SPLIT = 8,
    STORE_VTABLES = 16,
};

/* The options that ask for it, each after a space. */
char *storage_options(unsigned storage);

typedef struct case_input {
    text_recipe recipe;
    text_facts facts; /* after renaming */
    encoding encoding;
    unsigned storage;
    bool symbols;
    uint64_t weight;
    enum {
        AS_OPERAND,
        AS_WEIGHTED_INPUT,
        IN_LIST,
        IN_DIRECTORY
    } naming;
} case_input;

typedef struct case_filter {
    const char *pattern; /* NULL if there is none */
    bool is_name;        /* the pattern is the name of a function */
} case_filter;

typedef struct merge_case {
    program_traits program;
    case_input inputs[MAX_INPUTS];
    size_t input_count;
    enum {
        NO_INTRUDER,
        UNREADABLE_INPUT,
        INPUT_OF_ANOTHER_KIND
    } intruder;
    bool skips_bad_inputs;

    /* Of all the inputs together. */
    text_facts facts;
    unsigned any_storage, all_storage;

    bool renames;
    unsigned renamed[ALL_NAMES];
    unsigned fs_bits;         /* that are kept; 32 for all */
    const char *cold_options; /* "" if there are none */
    bool merges_cold, trims_cold;
    enum {
        SAME_LAYOUT,
        NEST,
        FLAT
    } layout;
    case_filter keep, drop;
    unsigned size_percent; /* the size limit, as a share of the whole output; 0 for none */

    encoding output;
    unsigned storage;
    const char *other_options; /* those that no known difference depends on */
    bool in_response_file;
} merge_case;

/* Also writes the side files that the options name. */
merge_case random_merge_case(uint64_t seed);

#endif
