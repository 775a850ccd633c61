/*
 * A merge in progress. merge.c reads files and merger.c takes profiles from memory. Both go through
 * add.c for each input, and end in finish.c; outcomes.c notes what became of each input.
 */
#ifndef PFK_MERGE_JOB_H
#define PFK_MERGE_JOB_H

#include "formats/format.h"
#include "merge/align.h"
#include "merge/outcomes.h"

typedef struct pfk_merge_worker {
    _Alignas(PFK_CACHE_LINE) pfk_profile *profile;
    pfk_code_version version;
} pfk_merge_worker;

typedef struct pfk_merge_job {
    pfk_inputs *inputs;
    const pfk_merge_options *options;
    unsigned threads_per_input;
    pfk_input_outcome *outcomes;
    pfk_merge_worker *workers;
    pfk_merge_aligner aligner;
    unsigned worker_count;
    bool has_several_inputs; /* a single input is read straight into the result */
    pthread_mutex_t lock;    /* guards the rest, and what is added to `inputs` */
    pfk_profile *result;
    pfk_version_policy versions; /* its program is set by the first input with functions */
    const pfk_input_outcome *first_with_functions;
    uint32_t flags, flags_of_empty_inputs;
    void *sums[PFK_FAMILY_COUNT]; /* inputs without functions may be of any family */
    size_t done;
    size_t first_undone;        /* among the inputs */
    pthread_cond_t turn_passed; /* that has changed */
    uint64_t merged;            /* inputs with functions; a partial merge stands for its own */
    bool mixes_kinds;
} pfk_merge_job;

/* An input without functions has a say in the flags only if all are like it. */
static inline uint32_t pfk_merged_flags(const pfk_merge_job *job)
{
    return job->first_with_functions ? job->flags : job->flags_of_empty_inputs;
}

/*
 * The steps of a merge, whether its inputs are files or profiles in memory. After the first, the
 * caller provides `outcomes`, one for each input. The first two are false for lack of memory.
 */
PFK_NODISCARD bool pfk_begin_merge(pfk_merge_job *job, pfk_inputs *inputs,
                                   const pfk_merge_options *options);
PFK_NODISCARD bool pfk_make_workers(pfk_merge_job *job, unsigned count);
void pfk_free_workers(pfk_merge_job *job);
/* How to read the input at `index`: with its share of the threads, and its warnings held back. */
pfk_read_options pfk_options_for_input(const pfk_merge_job *job, size_t index);
/* For a merge in input order: let the inputs after this one be added. */
void pfk_pass_turn(pfk_merge_job *job, size_t index);
/* Align, weigh and add the input at `index`, which is in the result's pool and may be spoilt. */
PFK_NODISCARD bool pfk_add_to_merge(pfk_merge_job *job, pfk_merge_worker *own, size_t index,
                                    pfk_profile *profile, pfk_error *err);
PFK_NODISCARD bool pfk_finish_merge(pfk_merge_job *job, pfk_profile **merged, pfk_error *err);
void pfk_end_merge(pfk_merge_job *job);

/* The flags in which two inputs must not differ. */
uint32_t pfk_strict_kinds(const pfk_read_options *read);

/* Fail, naming the first two inputs that differ in those, whichever two the threads came upon. */
PFK_NODISCARD bool pfk_fail_mixing(const pfk_merge_job *job, pfk_error *err);

/*
 * Let the inputs of a partial merge that was just read stand for it. One that is scaled as a whole
 * counts as one input instead, and its history ends there. False for lack of memory.
 */
PFK_NODISCARD bool pfk_inherit_provenance(pfk_merge_job *job, size_t index,
                                          const pfk_profile *profile, bool has_counts);

/* Deal with an input that could not be read because of `err`. False if it stops the merge. */
PFK_NODISCARD bool pfk_handle_unreadable(pfk_merge_job *job, size_t index, pfk_error *err);

/* Once all are read: decide about the blank ones, and then pfk_conclude_inputs(). */
PFK_NODISCARD bool pfk_report_outcomes(pfk_merge_job *job, pfk_error *err);

/* The input's name for a message; for a part of a merge, that of one of the part's own inputs. */
const char *pfk_name_of_outcome(const pfk_merge_job *job, const pfk_input_outcome *of_input);

/* Remember what an input was sampled on. False for lack of memory. */
PFK_NODISCARD bool pfk_note_measurement(const pfk_merge_job *job, pfk_input_outcome *of_input,
                                        const pfk_profile *profile);

/* Once all are read: refuse inputs of different events, and give the result their measurement. */
PFK_NODISCARD bool pfk_sum_measurements(pfk_merge_job *job, pfk_error *err);

#endif
