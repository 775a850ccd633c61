/* The rules on which functions of a profile llvm-bolt would call stale. */
#include "validate/bolt/staleness.h"

#include "formats/bolt/io.h"
#include "model/bolt/spelling.h"
#include "model/bolt/totals.h"
#include "model/measure/ranking.h"

#include <stdio.h>

typedef struct assessment {
    pfk_audit *audit;
    pfk_code_pairing *pairings;
    pfk_u128 samples, missing, stale; /* of all functions but the foreign ones */
    pfk_ranking unmatched;
} assessment;

static const char *why_unusable(const pfk_program *program, uint32_t flags)
{
    if (program->profile_flags && !(flags & PFK_BLOCKS))
        return "fdata has offsets, so the program has to be an ELF file";
    if (!program->machine_functions.count)
        return "the program has no machine code; give an ELF file, or for YAML a YAML profile";
    if (program->profile_flags &&
        (program->profile_flags ^ flags) & (PFK_DEPTH_FIRST | PFK_STD_HASH))
        return "the profile and the program differ in dfs-order or hash-func; give an ELF file";
    return NULL;
}

/* The first line of each stale function that does not fit becomes its culprit. */
static bool locate_culprits(const assessment *job)
{
    const pfk_audit *audit = job->audit;
    uint32_t *function_of =
        pfk_allocate_zeroed(pfk_interner_end(&audit->pool->names), sizeof(uint32_t));
    if (!function_of)
        return false;
    for (uint32_t i = 0; i < audit->profile->bolt->functions.count; i++)
        function_of[audit->profile->bolt->functions.items[i].name] = i;
    for (size_t i = 0; i < audit->observer.records.count; i++) {
        const pfk_observed_record *seen = &audit->observer.records.items[i];
        pfk_code_pairing *pairing = &job->pairings[function_of[seen->source]];
        if (!pairing->misfit || pairing->line)
            continue;
        pfk_misfit misfit =
            pfk_fit_of_record(pairing->code, audit->profile->flags, seen->source, &seen->record)
                .misfit;
        if (misfit) {
            pairing->misfit = misfit;
            pairing->culprit = seen->record;
            pairing->line = seen->line;
        }
    }
    free(function_of);
    return true;
}

static void count_profiled(const assessment *job, const pfk_machine_function *code,
                           bool *is_counted)
{
    if (!code || !pfk_is_optimisable(code))
        return;
    bool *mark = &is_counted[code - job->audit->program->machine_functions.items];
    job->audit->verdict->staleness.functions += !*mark;
    *mark = true;
}

/* A function that fdata only calls has a profile too. */
static void count_callees(const assessment *job, const pfk_table *arrivals, bool *is_counted)
{
    const pfk_audit *audit = job->audit;
    for (const pfk_table_entry *each = arrivals->entries;
         each && each < arrivals->entries + arrivals->capacity; each++)
        count_profiled(
            job, pfk_machine_function_named(audit->program, audit->pool, (uint32_t)each->major),
            is_counted);
}

static bool is_stale_to_bolt(const pfk_code_pairing *pairing)
{
    return pairing->misfit && pairing->misfit != PFK_MISFIT_SAMPLE;
}

static bool add_up(assessment *job, const pfk_table *arrivals)
{
    const pfk_audit *audit = job->audit;
    pfk_staleness *figures = &audit->verdict->staleness;
    bool *is_counted = pfk_allocate_zeroed(audit->program->machine_functions.count, sizeof(bool));
    bool ok = is_counted;
    for (uint32_t i = 0; ok && i < audit->profile->bolt->functions.count; i++) {
        const pfk_code_pairing *pairing = &job->pairings[i];
        if (!pairing->code && pairing->is_foreign)
            continue;
        count_profiled(job, pairing->code, is_counted);
        job->samples += pairing->samples;
        job->missing += pairing->code ? 0 : pairing->samples;
        job->stale += pairing->misfit ? pairing->samples : 0;
        figures->missing_functions += !pairing->code;
        if (is_stale_to_bolt(pairing)) {
            figures->stale_functions++;
            pfk_add_to(&figures->stale_samples, pairing->samples);
        }
        /* BOLT uses fdata that it finds under another name, but forgets to count it. */
        bool is_forgotten = pairing->is_relative && pfk_is_by_offsets(audit->profile->flags);
        if (pairing->code && pfk_is_optimisable(pairing->code) && !is_forgotten)
            pfk_add_to(&figures->samples, pairing->samples);
        if (!pairing->code || pairing->misfit)
            ok = pfk_vec_push(&job->unmatched, (pfk_ranked){(double)pairing->samples, i});
    }
    if (ok)
        count_callees(job, arrivals, is_counted);
    free(is_counted);
    return ok;
}

static void report_match(const assessment *job)
{
    pfk_audit *audit = job->audit;
    pfk_verdict *verdict = audit->verdict;
    const pfk_staleness *figures = &verdict->staleness;
    /* Where only functions without edges ran, each weighs the same. */
    double fitting = job->samples
                         ? pfk_share_of(job->samples - job->missing - job->stale, job->samples)
                         : pfk_share_of(figures->functions -
                                            PFK_MIN(figures->stale_functions, figures->functions),
                                        figures->functions + figures->missing_functions);
    verdict->match = (pfk_code_match){.match = fitting};
    verdict->has_match = verdict->has_staleness = true;
    if (pfk_deny_match(audit))
        return;
    pfk_find(audit, PFK_RULE_MATCH, (pfk_where){0},
             "%s of the samples fit the program; llvm-bolt would call %s of %s profiled function%s "
             "stale (%s), with %s of %s samples (%s), and find no code for %s",
             pfk_share_figure(fitting).text, pfk_figure_of(figures->stale_functions).text,
             pfk_figure_of(figures->functions).text, pfk_plural(figures->functions),
             pfk_share_figure(pfk_share_of(figures->stale_functions, figures->functions)).text,
             pfk_figure_of(figures->stale_samples).text, pfk_figure_of(figures->samples).text,
             pfk_share_figure(pfk_share_of(figures->stale_samples, figures->samples)).text,
             pfk_figure_of(figures->missing_functions).text);
    double least = pfk_gate_share(audit->options->min_match, PFK_DEFAULT_MIN_MATCH);
    if (pfk_is_below_gate(fitting, least))
        pfk_find(audit, PFK_RULE_LOW_MATCH, (pfk_where){0},
                 "%s of the samples fit the program, below %s", pfk_share_figure(fitting).text,
                 pfk_share_figure(least).text);
}

typedef struct cause {
    char text[sizeof(pfk_excerpt) + 80];
} cause;

static cause cause_of(const pfk_audit *audit, const pfk_code_pairing *pairing)
{
    if (!pairing->code)
        return (cause){PFK_NO_SUCH_FUNCTION};
    cause out;
    if (pairing->has_culprit)
        snprintf(
            out.text, sizeof out.text, "the %s %s",
            pfk_bolt_record_excerpt(audit->pool, audit->profile->flags, &pairing->culprit).text,
            pfk_misfit_phrase(pairing->misfit));
    else
        snprintf(out.text, sizeof out.text, "its code %s", pfk_misfit_phrase(pairing->misfit));
    return out;
}

static void put_name(const void *context, uint32_t index, pfk_buffer *out)
{
    const pfk_profile *profile = context;
    pfk_put_name(out, profile->pool, profile->bolt->functions.items[index].name);
}

static void note_misfit(const assessment *job, const pfk_bolt_body *function,
                        const pfk_code_pairing *pairing)
{
    pfk_audit *audit = job->audit;
    pfk_misfit_function misfit = {function->name,
                                  {.samples = pairing->samples,
                                   .cause = !pairing->code ? PFK_NO_SUCH_FUNCTION
                                            : is_stale_to_bolt(pairing)
                                                ? "BOLT calls it stale"
                                                : "its samples are of other code",
                                   .ignored = pfk_share_of(pairing->samples, job->samples)},
                                  .is_missing = !pairing->code,
                                  .is_ignored_whole = !pairing->code || is_stale_to_bolt(pairing)};
    if (pairing->misfit == PFK_MISFIT_HASH && pairing->code && pairing->code->hash) {
        misfit.checksums[0] = function->hash;
        misfit.checksums[1] = pairing->code->hash;
    }
    if (is_stale_to_bolt(pairing) && audit->profile->flags & PFK_BLOCKS)
        misfit.salvage = "llvm-bolt --infer-stale-profile guesses where its blocks went";
    if (audit->options->function) {
        pfk_buffer text = {0};
        pfk_put_string(&text, cause_of(audit, pairing).text);
        misfit.detail = pfk_keep_text(audit, &text);
    }
    pfk_note_misfit(audit, misfit);
}

static bool report_unmatched(assessment *job)
{
    pfk_audit *audit = job->audit;
    pfk_arena names = {0};
    bool ok = pfk_rank(&job->unmatched, 0, put_name, audit->profile, &names);
    for (size_t i = 0; ok && i < job->unmatched.count; i++) {
        uint32_t index = job->unmatched.items[i].item;
        const pfk_code_pairing *pairing = &job->pairings[index];
        const pfk_bolt_body *function = &audit->profile->bolt->functions.items[index];
        note_misfit(job, function, pairing);
        pfk_where where = pfk_where_is_name(audit, function->name);
        where.position = pairing->line ? pairing->line : where.position;
        if (i < audit->most_findings)
            pfk_find(audit, PFK_RULE_STALE_FUNCTION, where, "%s, which affects %s of the samples",
                     cause_of(audit, pairing).text,
                     pfk_share_figure(pfk_share_of(pairing->samples, job->samples)).text);
        else
            pfk_omit_findings(audit, PFK_RULE_STALE_FUNCTION, 1);
    }
    pfk_arena_free(&names);
    return ok;
}

bool pfk_audit_staleness(pfk_audit *audit, const pfk_table *arrivals, pfk_code_pairing **pairings)
{
    const char *obstacle = why_unusable(audit->program, audit->profile->flags);
    if (obstacle) {
        pfk_find(audit, PFK_RULE_PROGRAM_KIND, (pfk_where){0}, "%s", obstacle);
        return true;
    }
    assessment job = {audit, *pairings = pfk_pair_with_code(audit)};
    bool ok =
        job.pairings && locate_culprits(&job) && add_up(&job, arrivals) && report_unmatched(&job);
    if (ok)
        report_match(&job);
    free(job.unmatched.items);
    return ok;
}
