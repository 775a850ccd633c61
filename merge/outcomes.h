/*
 * What became of each input, for any job that adds up a list of them: its warnings, whether it was
 * skipped, and its row of the report.
 */
#ifndef PFK_MERGE_OUTCOMES_H
#define PFK_MERGE_OUTCOMES_H

#include "base/text/json.h"
#include "merge/inputs.h"

/* A warning about an input, held back so that all come in the order of the inputs. */
typedef struct pfk_held_warning {
    struct pfk_held_warning *next;
    pfk_code code;
    pfk_remedy remedy;
    uint64_t line, offset;
    char cause[];
} pfk_held_warning;

typedef struct pfk_input_outcome {
    pfk_held_warning *warnings, *last_warning;
    bool lost_warning; /* for lack of memory */
    bool is_blank;     /* and then its one warning says so */
    pfk_code why_skipped;
    bool has_functions;
    double weighted_samples;

    /* The rest is for a merge of profiles. */
    bool is_done; /* it has been added or skipped */
    uint32_t flags;
    uint32_t events; /* with `timer_samples`, its measurement: a name in the pool, or 0 */
    uint64_t timer_samples;
    bool has_own_rows;   /* it is a partial merge, whose inputs stand for it in the report */
    const char *example; /* the first of those that has functions */
} pfk_input_outcome;

/* Warn of what the directories left out, and forget any earlier job. Fails if there is no input. */
PFK_NODISCARD bool pfk_begin_inputs(pfk_inputs *inputs, const pfk_warnings *warnings,
                                    pfk_error *err);

/* How many inputs to read at once, with this many threads. */
unsigned pfk_count_readers(const pfk_inputs *inputs, unsigned threads);

/* For pfk_warnings; `user` is the input's outcome. */
void pfk_hold_warning(void *user, const pfk_error *warning);
void pfk_pass_on_warnings(const pfk_input_outcome *of_input, const char *path,
                          const pfk_warnings *warnings);
void pfk_drop_warnings(pfk_input_outcome *of_input);

/* Such a failure says nothing of the input, and which input meets it is a matter of timing. */
bool pfk_is_lack_of_resources(const pfk_error *err);

/* Leave out an input because of `err`. False if that has to stop the job. One thread at a time. */
PFK_NODISCARD bool pfk_skip_input(pfk_inputs *inputs, size_t index, pfk_input_outcome *of_input,
                                  pfk_error *err);

/*
 * Once all are read: pass on the warnings, work out the shares, and complete the rows. Fails if
 * all were skipped, unless `may_skip_all`.
 */
PFK_NODISCARD bool pfk_conclude_inputs(pfk_inputs *inputs, const pfk_input_outcome *outcomes,
                                       const pfk_warnings *warnings, bool may_skip_all,
                                       pfk_error *err);

/* Replace the file at `path` with the report. `put_details` adds the job's own members. */
PFK_NODISCARD bool pfk_write_inputs_report(const pfk_inputs *inputs,
                                           void (*put_details)(pfk_json *json, const void *job),
                                           const void *job, const char *path, pfk_error *err);

#endif
