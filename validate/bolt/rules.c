/* The rules about what one of BOLT's profiles holds, one function at a time. */
#include "validate/bolt/rules.h"
#include "model/bolt/spelling.h"
#include "validate/bolt/balance.h"
#include "validate/bolt/staleness.h"

#include <inttypes.h>

/* The hot functions of real profiles stay below these. Blocks that are guessed balance worse. */
#define TOLERANCE (1 / 3.0)
#define TOLERANCE_BY_GUESS 0.5

typedef struct worker {
    _Alignas(PFK_CACHE_LINE) const pfk_bolt_body *body;
    pfk_flow_balance balance;
    bool has_counts, has_block_hashes;
} worker;

typedef struct checker {
    pfk_audit *audit;
    pfk_table arrivals;
    pfk_u128 hot_from;
    worker *workers;
    pfk_code_pairing *pairings; /* by function; NULL unless there is a program to compare with */
} checker;

static void check_indices(pfk_audit *audit, pfk_where where, const pfk_bolt_body *body)
{
    uint32_t end = body->blocks.count ? body->blocks.items[body->blocks.count - 1].index + 1 : 0;
    for (size_t i = 0; i < body->successors.count; i++)
        end = PFK_MAX(end, body->successors.items[i] + 1);
    if (end > body->block_count)
        pfk_find(audit, PFK_RULE_BLOCK_INDEX, where,
                 "it names block %" PRIu32 ", but its nblocks is %" PRIu32, end - 1,
                 body->block_count);
}

static void check_counts(pfk_audit *audit, pfk_where where, worker *self)
{
    const pfk_bolt_body *body = self->body;
    uint32_t flags = audit->profile->flags;
    uint64_t most = flags & PFK_BLOCKS ? UINT64_MAX : INT64_MAX;
    const pfk_bolt_record *saturated = NULL;
    const pfk_bolt_record *mispredicted = NULL;
    self->has_counts |= body->head != 0;
    for (size_t i = body->records.count; i--;) {
        const pfk_bolt_record *record = &body->records.items[i];
        self->has_counts |= record->count != 0;
        saturated = record->count >= most ? record : saturated;
        mispredicted = record->mispredictions > record->count ? record : mispredicted;
    }
    if (saturated || body->head >= most)
        pfk_find(audit, PFK_RULE_SATURATED, where, "the count of the %s has reached 2^%d-1",
                 saturated ? pfk_bolt_record_excerpt(audit->pool, flags, saturated).text
                           : "function",
                 flags & PFK_BLOCKS ? 64 : 63);
    if (mispredicted)
        pfk_find(audit, PFK_RULE_MISPREDICTIONS, where,
                 "the %s has a count of %" PRIu64 ", but %" PRIu64 " misprediction%s",
                 pfk_bolt_record_excerpt(audit->pool, flags, mispredicted).text,
                 mispredicted->count, mispredicted->mispredictions,
                 pfk_plural(mispredicted->mispredictions));
}

/* `code` may be NULL. False for lack of memory. */
static bool check_balance(pfk_audit *audit, pfk_where where, worker *self,
                          const pfk_machine_function *code)
{
    double share;
    if (!pfk_imbalance_of(&self->balance, self->body, code, &share))
        return false;
    bool knows_blocks = audit->profile->flags & PFK_BLOCKS || (code && code->block_count);
    if (share > (knows_blocks ? TOLERANCE : TOLERANCE_BY_GUESS))
        pfk_find(audit, PFK_RULE_FLOW_IMBALANCE, where,
                 "%s of the flow through its blocks comes from nowhere or goes nowhere",
                 pfk_share_figure(share).text);
    return true;
}

static bool check_function(void *context, unsigned thread, size_t index)
{
    const checker *job = context;
    worker *self = &job->workers[thread];
    pfk_audit *audit = job->audit;
    const pfk_bolt_body *function = &audit->profile->bolt->functions.items[index];
    pfk_where where = pfk_where_is_name(audit, function->name);
    self->body = function;
    self->balance.flags = audit->profile->flags;
    self->balance.arrivals = &job->arrivals;
    check_counts(audit, where, self);
    check_indices(audit, where, self->body);
    for (size_t i = 0; i < self->body->blocks.count; i++)
        self->has_block_hashes |= self->body->blocks.items[i].hash != 0;
    const pfk_code_pairing *pairing = job->pairings ? &job->pairings[index] : NULL;
    return function->total < job->hot_from || audit->profile->flags & PFK_NO_BRANCHES ||
           (pairing && pairing->misfit) ||
           check_balance(audit, where, self, pairing ? pairing->code : NULL);
}

static void check_whole(const checker *job)
{
    pfk_audit *audit = job->audit;
    bool has_counts = false;
    bool has_block_hashes = false;
    for (const worker *each = job->workers; each < job->workers + audit->threads; each++) {
        has_counts |= each->has_counts;
        has_block_hashes |= each->has_block_hashes;
    }
    /* YAML has them scaled. */
    if ((audit->profile->flags & (PFK_NO_BRANCHES | PFK_BLOCKS)) == PFK_NO_BRANCHES)
        pfk_check_timer_samples(audit, pfk_profile_samples(audit->profile));
    if (!has_counts)
        pfk_report_empty(audit);
    else if (audit->profile->flags & PFK_STD_HASH && !has_block_hashes)
        pfk_find(audit, PFK_RULE_OLD_HASHES, (pfk_where){0},
                 "it has neither xxh3 nor block hashes, as up to LLVM 16; llvm-bolt 22 calls "
                 "every function of such a profile stale");
}

/* In fdata a function may go on anywhere. YAML lists it once in each document. */
static void check_repeats(pfk_audit *audit)
{
    const pfk_positions *positions = &audit->observer.positions;
    if (!pfk_is_stored_as(audit, "bolt-yaml") || audit->found[PFK_RULE_BOLT_MISREADS].count)
        return;
    for (size_t i = 0; i < positions->count; i++) {
        uint32_t context = (uint32_t)positions->items[i].value;
        uint32_t first = audit->ranks[context] - 1;
        if (first != i)
            pfk_find(audit, PFK_RULE_BOLT_MISREADS,
                     (pfk_where){true, true, positions->items[i].key, .context = context},
                     "it is listed at line %" PRIu64 " too, and llvm-bolt does not add the two up",
                     positions->items[first].key);
    }
}

bool pfk_audit_bolt(pfk_audit *audit)
{
    const pfk_profile *profile = audit->profile;
    checker job = {
        .audit = audit,
        .hot_from = pfk_balanced_from(profile),
        .workers = pfk_allocate_per_thread(audit->threads, sizeof *job.workers),
    };
    check_repeats(audit);
    bool ok = job.workers && pfk_count_arrivals(profile, &job.arrivals) &&
              (!audit->program || pfk_audit_staleness(audit, &job.arrivals, &job.pairings)) &&
              pfk_for_each_function_index(profile, audit->threads, check_function, &job);
    if (ok)
        check_whole(&job);
    for (unsigned i = 0; job.workers && i < audit->threads; i++)
        free(job.workers[i].balance.entries.items);
    free(job.workers);
    free(job.pairings);
    free(job.arrivals.entries);
    return ok;
}
