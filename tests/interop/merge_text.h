/* Random profiles of one imaginary program, as LLVM text, with an account of what is in them. */
#ifndef TESTS_INTEROP_MERGE_TEXT_H
#define TESTS_INTEROP_MERGE_TEXT_H

#include "tests/support/test.h"

/* Functions are numbered. No name is a part of another. */
enum {
    FAMILIES = 8, /* numbers that are equal modulo this have the same checksum and attributes */
    USED_NAMES = 2 * FAMILIES,
    STALE_NAME = 3 * FAMILIES, /* those between the two come from renaming */
    ALL_NAMES,
};

typedef enum attribute_style {
    NO_ATTRIBUTES,
    AGREEING,          /* the same on all copies of a function, and none says "should inline" */
    AGREEING_INLINING, /* the same on all copies; every profile has "should inline" somewhere */
    MIXED,             /* "was inlined" and "should inline" vary from copy to copy */
} attribute_style;

typedef struct program_traits {
    bool contexts, probes, fs, vtables;
    bool unique_names; /* some names have a .__uniq. suffix */
    bool loose_totals; /* totals have nothing to do with the lines */
    bool marks;        /* some inlinees are counted in the base; needs agreeing attributes */
    attribute_style attributes;
} program_traits;

const char *function_name(const program_traits *program, unsigned number);

/* The same seed gives the same profile, apart from what the other fields change. */
typedef struct text_recipe {
    uint64_t seed;
    uint64_t stale_checksum;  /* if not 0, STALE_NAME is there, with this checksum */
    const unsigned *renamed;  /* by number: the function to name instead; may be NULL */
    uint32_t dropped_fs_bits; /* cleared in the discriminators of bodies */
} text_recipe;

typedef struct text_facts {
    uint32_t attributes; /* all that any copy has */
    bool inlinees, vtables;
    /* Sets of function numbers. */
    uint32_t with_heads; /* top-level, with a head count */
    uint32_t marked;     /* inlined with the mark "counted in the base", or below that mark */
} text_facts;

char *profile_text(const program_traits *program, const text_recipe *recipe, text_facts *facts);

#endif
