/*
 * A profile of any family as counts on source lines. All the copies and contexts of a function are
 * added up. Where several locations share a line, it has the count of the hottest.
 */
#ifndef PFK_VIEW_ANNOTATE_ANNOTATION_H
#define PFK_VIEW_ANNOTATE_ANNOTATION_H

#include "model/program/program.h"

typedef struct pfk_annotated_line {
    uint32_t line;
    uint64_t count;
} pfk_annotated_line;

typedef struct pfk_annotated_call {
    uint32_t line;
    uint32_t callee;  /* in the annotation's pool */
    uint64_t count;   /* never 0 */
    uint64_t inlined; /* the part of that count that went to inlined copies */
} pfk_annotated_call;

typedef struct pfk_annotated_function {
    uint32_t name;                     /* in the annotation's pool */
    const pfk_source_function *source; /* NULL if the program does not say where it is */
    uint64_t samples;                  /* its own, without those of what is inlined in it */
    /* The parts of those that the lines leave out. */
    uint64_t stale_samples;          /* they were taken from another build of the function */
    uint64_t unplaced_samples;       /* their code has no line in its file */
    const pfk_annotated_line *lines; /* those that have code, ascending */
    const pfk_annotated_call *calls; /* by line, and there the hottest first */
    size_t line_count, call_count;
} pfk_annotated_function;

typedef struct pfk_annotation {
    const pfk_profile *profile;
    const pfk_program *program;
    const pfk_source_map *map;
    pfk_pool *pool; /* of its own, since some names are only the profile's and some the program's */
    PFK_VEC(pfk_annotated_function) functions; /* the hottest first, and then by name */
    pfk_u128 samples;
    bool has_lower_bounds; /* the program places only some counts, so a line may have run more often
                            */

    uint32_t *by_profile_name; /* one more than an index, or 0 */
    uint32_t name_end;
    pfk_source_map own_map; /* for a program that has none */
    pfk_arena arena;
} pfk_annotation;

/*
 * The profile and the program are borrowed. Fails if the one does not belong to the other, or with
 * PFK_E_NOT_FOUND if the program has no source lines. Free the annotation either way.
 */
PFK_NODISCARD bool pfk_annotation_of(const pfk_profile *profile, const pfk_program *program,
                                     unsigned threads, pfk_annotation *annotation, pfk_error *err);

void pfk_annotation_free(pfk_annotation *annotation);

/* By a name in the profile's pool; or NULL. */
const pfk_annotated_function *pfk_annotated_function_named(const pfk_annotation *annotation,
                                                           uint32_t name);

#endif
