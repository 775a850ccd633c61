/* The audit of one file: what the rules look at, and where their findings go. */
#ifndef PFK_VALIDATE_AUDIT_H
#define PFK_VALIDATE_AUDIT_H

#include "base/text/figures.h"
#include "formats/format.h"
#include "model/measure/name_map.h"
#include "validate/rules.h"

/* Where a finding is. All zero is the file as a whole. */
typedef struct pfk_where {
    bool has_position, is_line;
    uint64_t position;
    uint64_t rank;          /* orders the functions of one position, as in a compressed section */
    uint32_t context, name; /* the function: one of these, or neither */
} pfk_where;

/* A function that does not fit the program. */
typedef struct pfk_misfit_function {
    uint32_t name;
    pfk_stale_function stale; /* but for its name */
    bool is_missing, is_ignored_whole;
    uint64_t checksums[2]; /* the profile's and the program's, if they are the cause */
    const char *detail;    /* a fuller cause, which lasts as long as the audit's arena; or NULL */
    const char *salvage;   /* static; see pfk_explanation */
    uint32_t relocated;    /* its name in a program that was compiled from another path, or 0 */
} pfk_misfit_function;

typedef struct pfk_explained {
    uint32_t name;  /* 0 if only the program has it */
    uint64_t calls; /* to it, from the profile's functions */
    pfk_explanation facts;
} pfk_explained;

typedef struct pfk_audit {
    const pfk_validate_options *options;
    unsigned threads;
    const pfk_program *program; /* NULL unless the profile is to be compared with one */
    const char *path;           /* may be NULL */
    pfk_pool *pool;             /* the file's; it outlasts a reader that fails after a finding */
    bool is_from_file;          /* else the caller gave the profile, and the observer is empty */
    pfk_observer observer;
    const pfk_profile *profile; /* NULL if the file could not be read */
    pfk_profile *own; /* the same, if the last rules may change it; it is freed with the audit */
    bool is_complete; /* no function was dropped for a bad line */
    pfk_error fault;  /* if not, why an ordinary reader fails */
    pfk_warnings warnings; /* also hears the reader's, beside their findings */
    uint32_t *ranks;       /* by context: one more than its first index in the positions, or 0 */
    size_t rank_count;
    pfk_verdict *verdict;
    pfk_name_map *kept_pairing; /* if not NULL, this gets the pairing with the baseline */

    /* For the rules against the program, which run on one thread. */
    /* By name id: the functions that the profile had before a trial remap. */
    bool *is_function;
    uint32_t name_end;
    bool is_refused; /* see pfk_deny_match() */
    PFK_VEC(pfk_misfit_function) misfits;
    PFK_VEC(pfk_explained) explained;
    pfk_pool *spellings; /* for explaining; or NULL */
    pfk_arena arena;     /* what the verdict points to, beside its findings */

    size_t most_findings;
    bool is_off[PFK_RULES];
    pthread_mutex_t lock; /* guards the rest */
    bool out_of_memory;
    struct pfk_rule_findings {
        PFK_VEC(struct pfk_held_finding) held;
        uint64_t count;
        pfk_severity severity;
    } found[PFK_RULES];
} pfk_audit;

void pfk_audit_start(pfk_audit *audit, const pfk_validate_options *options, unsigned threads,
                     pfk_verdict *verdict);

/*
 * Add a finding, from any thread. Of a flood, the first in the file are kept; findings at one place
 * keep their order. Lack of memory shows in pfk_audit_conclude().
 */
PFK_PRINTF(4)
void pfk_find(pfk_audit *audit, pfk_rule_id rule, pfk_where where, const char *format, ...);

#define PFK_NO_SUCH_FUNCTION "the program has no such function"

/* Keep it for the later rules, and tell the options' listener. */
void pfk_note_misfit(pfk_audit *audit, pfk_misfit_function misfit);

/* Count findings that are not worth making, since they would not be listed. */
void pfk_omit_findings(pfk_audit *audit, pfk_rule_id rule, uint64_t count);

/* Fill in `is_function`. False for lack of memory. */
PFK_NODISCARD bool pfk_mark_functions(pfk_audit *audit);

/* The profile's id for a name, or 0 if it had no such function. */
uint32_t pfk_id_of(const pfk_audit *audit, pfk_name name);

/* A copy in the audit's arena; NULL for lack of memory, which is noted. `text` is freed. */
const char *pfk_keep_text(pfk_audit *audit, pfk_buffer *text);

/*
 * Call this once the verdict has its match. If a finding shows that the compiler refuses the file,
 * or cannot find its functions, this makes the match 0, reports that, and is true.
 */
bool pfk_deny_match(pfk_audit *audit);

/* Index the positions of the functions, once the file is read. False for lack of memory. */
PFK_NODISCARD bool pfk_audit_index(pfk_audit *audit);

/* The place of a top-level function, by its context or by its name. */
pfk_where pfk_where_is(const pfk_audit *audit, uint32_t context);
pfk_where pfk_where_is_name(const pfk_audit *audit, uint32_t name);

/* Make `*where` the earlier of itself and `other`. It starts as all zero. */
void pfk_keep_earlier(pfk_where *where, pfk_where other);

/* Fill in the verdict's findings, in `arena`. False if memory ran out, now or before. */
PFK_NODISCARD bool pfk_audit_conclude(pfk_audit *audit, pfk_arena *arena);

void pfk_audit_free(pfk_audit *audit);

static inline double pfk_gate_share(pfk_gate gate, double by_default)
{
    return gate.is_set ? gate.share : by_default;
}

/* Rounding errors must not fail a share that is exactly at its gate. */
static inline bool pfk_is_below_gate(double share, double gate)
{
    return share < gate - 1e-9;
}

static inline bool pfk_is_stored_as(const pfk_audit *audit, const char *format)
{
    return audit->is_from_file && audit->profile->source->format == pfk_format_named(format);
}

static inline bool pfk_wants_program(const pfk_validate_options *options)
{
    return options->program || options->provider.provide || options->provider_count;
}

/* The samples from which a function's flow has to balance. */
pfk_u128 pfk_balanced_from(const pfk_profile *profile);

/* The finding for a profile whose counts are all 0. */
void pfk_report_empty(pfk_audit *audit);

/* The finding for a profile that rests on few timer samples. 0 means that it rests on none. */
void pfk_check_timer_samples(pfk_audit *audit, pfk_u128 count);

/* The rules that all families share. False only for lack of memory. The first reads the profile. */
PFK_NODISCARD bool pfk_audit_file(pfk_audit *audit, pfk_input *input);
PFK_NODISCARD bool pfk_audit_baseline(pfk_audit *audit);
PFK_NODISCARD bool pfk_audit_directory(pfk_audit *audit); /* after the family's rules */

/* The raw profiles of one directory are there to be merged, so they have to be of one kind. */
PFK_NODISCARD bool pfk_check_raws(pfk_verdict *files, size_t count,
                                  const pfk_validate_options *options, pfk_arena *arena);

/* The finding for an error of the reader or the input. False if it is lack of memory. */
PFK_NODISCARD bool pfk_audit_failure(pfk_audit *audit, const pfk_error *err);

#endif
