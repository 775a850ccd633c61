/*
 * New functions are taken callers first, so that each knows how often it is called. One whose code
 * has not changed gets a copy of its record, and any other is solved from the evidence. Without
 * graphs there are only the copies, where the hash is the same.
 */
#include "remap/instr/transfer.h"

#include "model/count.h"
#include "model/instr/listing.h"
#include "remap/instr/call_graph.h"
#include "remap/instr/graph.h"
#include "remap/instr/origins.h"
#include "remap/instr/solve.h"
#include "remap/instr/tuning.h"
#include "remap/report.h"

typedef enum fate {
    DROPPED,
    MOVED,
    COPIED,
} fate;

typedef struct transfer {
    pfk_profile *profile;
    pfk_instr_version *old, *new;
    pfk_instr_profile made;
    uint8_t *fates;       /* by old function */
    bool has_kind[2];     /* the new version has plain records; it has context-sensitive ones */
    bool keeps_placement; /* its flags put the counters where the profile's do */
    double cold_count;    /* the highest that the compiler takes for cold */
    double hot_count;     /* the lowest that it takes for hot */
    double highest_count; /* of any old block */
    pfk_evidence_collector collector;
    pfk_origin_index origins;
    pfk_count_solver solver;
    pfk_remap_report *report;
} transfer;

static bool is_cs(const transfer *t, const pfk_instr_key *key)
{
    return t->profile->flags & PFK_IR_LEVEL && key->hash & PFK_INSTR_CS_BIT;
}

static double entries_of(const pfk_counted_function *old)
{
    return old && old->block_counts ? old->block_counts[0] : 0;
}

static double count_of_call(const pfk_counted_function *function, size_t anchor)
{
    return function->block_counts[function->block_of[function->operation_of[anchor]]];
}

static bool recover_old_counts(transfer *t)
{
    const pfk_instr_profile *body = t->profile->instr;
    for (size_t i = 0; i < t->old->functions.count; i++) {
        pfk_counted_function *old = &t->old->functions.items[i];
        if (!old->cfg || !old->record || old->record->pseudo ||
            pfk_instr_is_zero(body, old->record))
            continue;
        if (!pfk_recover_counts(old, pfk_instr_counters(body, old->record), t->collector.arena,
                                &t->collector.scratch) ||
            !pfk_learn_odds(&t->solver, old, body))
            return false;
        for (size_t k = 0; k < old->variant.anchor_count; k++) {
            double count = count_of_call(old, k);
            ((pfk_anchor *)old->variant.anchors)[k].samples = pfk_nearest_count(count);
            t->highest_count = PFK_MAX(t->highest_count, count);
            if (pfk_callee_of_anchor(old, k))
                pfk_instr_symbol_of(t->old, pfk_callee_of_anchor(old, k))->calls += count;
        }
    }
    return true;
}

static uint64_t scaled(uint64_t count, double factor)
{
    return factor == 1 ? count
                       : PFK_MIN(pfk_nearest_count(factor * (double)count), PFK_INSTR_MAX_COUNT);
}

/* The key of a new function's record, with its name in the profile's pool; 0 for lack of memory. */
static pfk_instr_key key_for(transfer *t, const pfk_counted_function *new,
                             const pfk_instr_key *shape)
{
    pfk_instr_key key = *shape;
    key.name = pfk_import_name(t->profile->pool, new->variant.symbol->pool, new->name);
    return key;
}

static pfk_instr_record *last_record(transfer *t)
{
    return &t->made.records.items[t->made.records.count - 1];
}

static void scale_site(transfer *t, const pfk_instr_site *site, double factor)
{
    pfk_instr_value *values = pfk_instr_values(&t->made, site);
    for (size_t i = 0; i < site->count; i++)
        values[i].count = scaled(values[i].count, factor);
}

static bool copy_record(transfer *t, const pfk_counted_function *old,
                        const pfk_counted_function *new, double factor)
{
    pfk_instr_key key = key_for(t, new, old->key);
    if (!key.name || !pfk_instr_append_copy(&t->made, &key, t->profile->instr, old->record))
        return false;
    const pfk_instr_record *record = last_record(t);
    uint64_t *counters = pfk_instr_counters(&t->made, record);
    for (size_t i = 0; i < key.counter_count; i++)
        counters[i] = scaled(counters[i], factor);
    for (size_t i = 0; i < pfk_instr_site_count(&key); i++)
        scale_site(t, pfk_instr_sites(&t->made, record, 0) + i, factor);
    t->fates[old->variant.index] = COPIED;
    return true;
}

static bool carry_values(transfer *t, const pfk_operation *operation,
                         const pfk_operation_evidence *evidence, double runs)
{
    const pfk_instr_profile *body = t->profile->instr;
    unsigned kind = pfk_value_kind_of(operation);
    if (kind == PFK_VALUE_KINDS || !evidence->site_record || evidence->site_runs <= 0 || runs <= 0)
        return true;
    const pfk_instr_site *from =
        pfk_instr_sites(body, evidence->site_record, kind) + evidence->site;
    pfk_instr_site *to = pfk_instr_sites(&t->made, last_record(t), kind) + operation->operand;
    if (!from->count)
        return true;
    pfk_instr_value *values = pfk_instr_fill_site(&t->made, to, from->count);
    if (!values)
        return false;
    memcpy(values, pfk_instr_values(body, from), from->count * sizeof *values);
    scale_site(t, to, runs / evidence->site_runs);
    return true;
}

static bool write_solution(transfer *t, const pfk_counted_function *new)
{
    const pfk_instr_cfg *cfg = new->cfg;
    const pfk_flow_block *blocks = t->solver.graph.blocks;
    pfk_instr_key key = key_for(t, new, new->key);
    if (!key.name || !pfk_instr_append(&t->made, &key))
        return false;
    uint64_t *counters = pfk_instr_counters(&t->made, last_record(t));
    for (size_t b = 0; b < cfg->block_count; b++)
        if (cfg->blocks[b].counter != PFK_NO_INDEX)
            counters[cfg->blocks[b].counter] = PFK_MIN(blocks[b].count.flow, PFK_INSTR_MAX_COUNT);
    for (uint32_t i = 0; i < cfg->operation_count; i++) {
        const pfk_operation *operation = &cfg->operations[i];
        uint64_t runs = PFK_MIN(blocks[new->block_of[i]].count.flow, PFK_INSTR_MAX_COUNT);
        if (pfk_is_select(operation)) {
            double odds = pfk_odds_of(&t->solver, new, i, 0.5);
            counters[operation->operand] =
                scaled(runs, operation->kind == PFK_OP_SELECT ? odds : 1 - odds);
        }
        if (!carry_values(t, operation, &new->evidence->operations[i], (double)runs))
            return false;
    }
    return true;
}

/* Tell the callees of a function how often it calls them. */
static void pass_calls_on(transfer *t, const pfk_counted_function *new,
                          const pfk_counted_function *copied, double factor)
{
    if (new->variant.symbol->variant != &new->variant || (copied && !copied->block_counts))
        return;
    for (size_t i = 0; i < new->variant.anchor_count; i++) {
        const pfk_version_symbol *callee = pfk_callee_of_anchor(new, i);
        if (!callee)
            continue;
        pfk_instr_symbol *symbol = pfk_instr_symbol_of(t->new, callee);
        uint32_t operation = new->operation_of[i];
        double count = copied ? factor * count_of_call(copied, i)
                              : (double)t->solver.graph.blocks[new->block_of[operation]].count.flow;
        symbol->calls += count;
        if (copied)
            continue;
        const pfk_operation_evidence *evidence = &new->evidence->operations[operation];
        bool is_firm =
            t->solver.graph.blocks[new->block_of[operation]].count.known && evidence->score > 0;
        symbol->inlined_calls += evidence->is_inlined ? count : 0;
        symbol->guessed_calls += evidence->is_inlined || is_firm ? 0 : count;
        if (!evidence->is_inlined && evidence->old_callee &&
            evidence->old_callee != callee->match && count > symbol->donor_calls) {
            symbol->donor = evidence->old_callee;
            symbol->donor_calls = count;
        }
    }
}

static bool has_same_code(const pfk_counted_function *old, const pfk_counted_function *new)
{
    bool same = old->variant.checksum == new->variant.checksum &&
                old->variant.anchor_count == new->variant.anchor_count &&
                old->variant.call_count == new->variant.call_count &&
                old->key->counter_count == new->key->counter_count;
    for (size_t i = 0; same && i < old->variant.call_count; i++)
        same = old->variant.calls[i].callee->match == new->variant.calls[i].callee;
    return same;
}

/* The function of an old symbol whose record serves a new function best; or NULL. */
static pfk_counted_function *source_in(const transfer *t, const pfk_version_symbol *symbol,
                                       const pfk_counted_function *new)
{
    if (!symbol)
        return NULL;
    pfk_counted_function *same = pfk_function_with_key(t->old, symbol, new->key);
    if (same && same->record)
        return same;
    const pfk_instr_symbol *own = pfk_instr_symbol_of(t->old, symbol);
    pfk_counted_function *best = pfk_function_of(symbol->variant);
    if (best->record && is_cs(t, best->key) != is_cs(t, new->key))
        best = &own->functions[own->function_count - 1];
    return best->record && is_cs(t, best->key) == is_cs(t, new->key) ? best : NULL;
}

static bool is_certain(const transfer *t, const pfk_counted_function *old,
                       const pfk_counted_function *new)
{
    return old && old->variant.symbol == new->variant.symbol->match &&
           pfk_instr_symbol_of(t->old, old->variant.symbol)->is_certain;
}

static bool is_cold(const transfer *t, const pfk_instr_record *record, double factor)
{
    const uint64_t *counters = pfk_instr_counters(t->profile->instr, record);
    for (size_t i = 0; i < record->key.counter_count; i++)
        if (factor * (double)counters[i] > t->cold_count)
            return false;
    return !record->pseudo;
}

/* A function without a record is optimised as usual, so that is better than a guess at cold. */
static bool copy_unless_guessed_cold(transfer *t, const pfk_counted_function *old,
                                     const pfk_counted_function *new, double factor)
{
    return (!is_certain(t, old, new) && is_cold(t, old->record, factor)) ||
           copy_record(t, old, new, factor);
}

/* What is still unmatched may have come from other functions. */
static bool search_other_functions(transfer *t, const pfk_counted_function *old,
                                   pfk_counted_function *new)
{
    const pfk_counted_function *tried[MAX_ORIGINS + 1] = {old};
    for (size_t count = 1; count <= MAX_ORIGINS; count++) {
        if (!pfk_find_origin(&t->origins, new, tried, count, &tried[count]))
            return false;
        if (!tried[count])
            break;
        if (!pfk_fill_in_evidence(&t->collector, tried[count], new))
            return false;
    }
    return true;
}

static double highest_flow(const transfer *t, const pfk_counted_function *new)
{
    uint64_t highest = 0;
    for (size_t b = 0; b < new->cfg->block_count; b++)
        highest = PFK_MAX(highest, t->solver.graph.blocks[b].count.flow);
    return (double)highest;
}

/* `old` may be NULL. Its counts are multiplied by `factor`, and then all evidence by `scale`. */
static bool solve(transfer *t, const pfk_counted_function *old, pfk_counted_function *new,
                  double entries, double factor, double scale)
{
    pfk_evidence_collector *collector = &t->collector;
    if (!pfk_evidence_of(new, collector->arena) ||
        !pfk_find_loops(new, collector->arena, &collector->scratch) ||
        (old && !pfk_collect_evidence(collector, old, new, factor)) ||
        !search_other_functions(t, old, new) ||
        !pfk_solve_counts(&t->solver, new, entries, !old, scale))
        return false;
    /* Guessed loops would multiply down the call graph, until the hot code no longer seemed hot. */
    bool is_guess = !old && pfk_instr_symbol_of(t->new, new->variant.symbol)->inlined_calls <= 0;
    double limit = PFK_MAX(MAX_GUESSED_SHARE * t->highest_count, t->hot_count);
    double excess = is_guess && limit > 0 ? highest_flow(t, new) / limit : 0;
    if (excess > 1 && !pfk_solve_counts(&t->solver, new, entries / excess, true, scale / excess))
        return false;
    pass_calls_on(t, new, NULL, 1);
    /* Lukewarm guesses have cold blocks, so a function that is new has to be hot to be written. */
    double highest = highest_flow(t, new);
    if (is_guess ? excess <= 1 && highest < PFK_MAX(t->hot_count, 1)
                 : highest <= (is_certain(t, old, new) ? 0 : t->cold_count))
        return true;
    if (!write_solution(t, new))
        return false;
    if (old && !t->fates[old->variant.index])
        t->fates[old->variant.index] = MOVED;
    if (!old)
        pfk_add_to(&t->report->inferred_samples,
                   (uint64_t)PFK_MIN(pfk_instr_total(&t->made, last_record(t)), UINT64_MAX));
    return true;
}

/* Counts are never scaled down: a caller that went unnoticed would make hot code cold. */
static bool transfer_with_graphs(transfer *t, pfk_counted_function *old, pfk_counted_function *new)
{
    const pfk_version_symbol *match = new->variant.symbol->match;
    const pfk_instr_symbol *symbol = pfk_instr_symbol_of(t->new, new->variant.symbol);
    double entries = entries_of(old);
    double more = symbol->calls - symbol->inlined_calls -
                  (old ? pfk_instr_symbol_of(t->old, match)->calls : 0);
    /* Guesses do not change a measurement, but they do cast doubt on one that says cold. */
    if (old) {
        if (more > t->cold_count &&
            more - symbol->guessed_calls + symbol->inlined_calls <= t->cold_count &&
            is_cold(t, old->record, 1))
            return true;
        more -= symbol->guessed_calls;
    }
    if (entries + more < MIN_GROWTH * entries)
        more = 0;
    pfk_counted_function *donor = source_in(t, symbol->donor, new);
    double factor = entries > 0 ? 1 + more / entries : 1;
    if (more > entries && symbol->donor_calls > entries && entries_of(donor) > 0) {
        old = donor;
        factor = (entries + more) / entries_of(donor);
    }
    entries += more;
    if (old && has_same_code(old, new) &&
        (old->block_counts || entries + symbol->inlined_calls <= 0)) {
        if (entries > 0 && entries + symbol->inlined_calls >= MIN_GROWTH * entries)
            factor *= 1 + symbol->inlined_calls / entries;
        pass_calls_on(t, new, old, factor);
        return copy_unless_guessed_cold(t, old, new, factor);
    }
    if (old && old->block_counts)
        return solve(t, old, new, entries + symbol->inlined_calls, factor, 1);
    entries += symbol->inlined_calls;
    return entries <= 0 || solve(t, NULL, new, entries, 1,
                                 symbol->inlined_calls > 0 ? entries / symbol->inlined_calls : 1);
}

static bool transfer_function(transfer *t, pfk_counted_function *new)
{
    pfk_counted_function *old = source_in(t, new->variant.symbol->match, new);
    if (old && old->record->pseudo) {
        pfk_instr_key key = key_for(t, new, new->key);
        pfk_instr_record *record = key.name ? pfk_instr_append(&t->made, &key) : NULL;
        if (record)
            record->pseudo = old->record->pseudo;
        t->fates[old->variant.index] = COPIED;
        return record;
    }
    if (new->cfg && (!old || old->cfg))
        return transfer_with_graphs(t, old, new);
    return !old || old->key->hash != new->key->hash ||
           old->key->counter_count != new->key->counter_count || !t->keeps_placement ||
           copy_unless_guessed_cold(t, old, new, 1);
}

static bool transfer_functions(transfer *t)
{
    pfk_choose_primaries(t->new);
    uint32_t *order = pfk_callees_first(&t->new->code);
    bool ok = order;
    for (size_t i = t->new->code.symbol_count; ok && i--;) {
        const pfk_instr_symbol *symbol = &t->new->symbols[order[i]];
        for (size_t k = 0; ok && k < symbol->function_count && symbol->functions[k].key; k++) {
            t->has_kind[is_cs(t, symbol->functions[k].key)] = true;
            ok = transfer_function(t, &symbol->functions[k]);
        }
    }
    free(order);
    return ok;
}

/*
 * A build has either plain or context-sensitive counters. Records of the other kind stay if their
 * function is there and is not known to have changed.
 */
static bool keep_undescribed(transfer *t, const pfk_counted_function *old, bool keep_missing)
{
    const pfk_version_symbol *symbol = old->variant.symbol;
    if (!t->keeps_placement)
        return true;
    if (!symbol->match)
        return !keep_missing || copy_record(t, old, old, 1);
    /* It is still called, so it lies outside of the dump. */
    if (symbol->same_name && !pfk_function_of(symbol->match->variant)->key)
        return copy_record(t, old, old, 1);
    const pfk_counted_function *primary = pfk_function_of(symbol->variant);
    bool is_stale =
        t->has_kind[is_cs(t, primary->key)] && t->fates[primary->variant.index] != COPIED;
    return t->has_kind[is_cs(t, old->key)] || is_stale ||
           copy_unless_guessed_cold(t, old, pfk_function_of(symbol->match->variant), 1);
}

static bool report_symbol(transfer *t, const pfk_version_symbol *symbol)
{
    const pfk_instr_symbol *own = pfk_instr_symbol_of(t->old, symbol);
    const pfk_counted_function *new =
        symbol->match ? pfk_function_of(symbol->match->variant) : NULL;
    pfk_remapped_function function = {pfk_public_name(t->profile->pool, symbol->profile_name),
                                      .confidence = own->is_certain};
    bool is_renamed = new && new->name != own->functions->name;
    if (is_renamed) {
        uint32_t name = key_for(t, new, own->functions->key).name;
        if (!name)
            return false;
        function.new_name = pfk_public_name(t->profile->pool, name);
    }
    bool is_stale = false;
    for (size_t i = 0; i < own->function_count; i++) {
        const pfk_counted_function *old = &own->functions[i];
        if (!old->record)
            continue;
        fate end = t->fates[old->variant.index];
        pfk_remapped_samples *samples = &function.samples;
        is_stale |= end == MOVED || (new && end == DROPPED &&
                                     !pfk_function_with_key(t->new, symbol->match, old->key));
        pfk_add_to(end == DROPPED ? &samples->dropped
                   : is_renamed   ? &samples->renamed
                   : end == MOVED ? &samples->moved
                                  : &samples->unchanged,
                   (uint64_t)PFK_MIN(pfk_instr_total(t->profile->instr, old->record), UINT64_MAX));
    }
    t->report->functions.total++;
    t->report->functions.stale += new && is_stale;
    t->report->functions.renamed += is_renamed;
    t->report->functions.missing += !new;
    return pfk_report_function(t->report, &function);
}

static bool find_thresholds(transfer *t)
{
    pfk_summary summary;
    uint64_t ignored;
    if (!pfk_instr_summarize(t->profile, NULL, PFK_ALL_RECORDS, &summary, &ignored))
        return false;
    for (size_t i = 0; i < summary.cutoff_count && !(t->profile->flags & PFK_BYTE_COVERAGE); i++) {
        if (summary.cutoffs[i].cutoff == COLD_CUTOFF)
            t->cold_count = (double)summary.cutoffs[i].min_count;
        if (summary.cutoffs[i].cutoff == HOT_CUTOFF)
            t->hot_count = (double)summary.cutoffs[i].min_count;
    }
    return true;
}

bool pfk_transfer_records(pfk_profile *profile, pfk_instr_versions *versions, bool keep_missing,
                          pfk_remap_report *report)
{
    uint32_t moved_flags =
        versions->has_graphs ? (profile->flags ^ versions->new.code.program->instrumented->flags) &
                                   (PFK_ENTRY_FIRST | PFK_LOOP_ENTRIES)
                             : 0;
    transfer t = {
        profile,
        &versions->old,
        &versions->new,
        .fates = pfk_allocate_zeroed(versions->old.functions.count, sizeof *t.fates),
        .keeps_placement = !moved_flags,
        .collector = {profile->instr, &versions->new.code.arena, {.scheme = PFK_BY_PROBE}},
        .report = report};
    bool ok = t.fates && find_thresholds(&t) && recover_old_counts(&t) &&
              pfk_index_origins(&t.origins, t.old) && transfer_functions(&t);
    for (size_t i = 0; ok && i < t.old->functions.count; i++)
        if (t.old->functions.items[i].record && t.fates[i] == DROPPED)
            ok = keep_undescribed(&t, &t.old->functions.items[i], keep_missing);
    for (size_t i = 0; ok && i < t.old->code.symbol_count; i++) {
        const pfk_version_symbol *symbol = &t.old->code.symbols[i];
        /* Call targets and traces may still need its name. */
        ok = !symbol->profile_name ||
             (report_symbol(&t, symbol) &&
              pfk_vec_push(&profile->instr->other_names, symbol->profile_name));
    }
    if (ok) {
        pfk_instr_swap_records(profile->instr, &t.made);
        profile->flags ^= moved_flags;
    }
    pfk_instr_release(&t.made);
    pfk_evidence_collector_free(&t.collector);
    pfk_origin_index_free(&t.origins);
    pfk_count_solver_free(&t.solver);
    free(t.fates);
    return ok;
}
