/*
 * Only what the optimiser leaves alone is evidence of an edit: which function a location calls, and
 * its source columns. The Viterbi algorithm divides a function into stretches that stay and
 * stretches that follow the alignment, at a cost for each switch. The function was edited if any
 * stretch follows the alignment.
 */
#include "remap/sample/planning/edits.h"

#include "remap/match/tuning.h"

static float call_evidence(const pfk_sequence_item *old, const pfk_sequence_item *new)
{
    const pfk_anchor *a = old->anchor;
    const pfk_anchor *b = new->anchor;
    if ((a->kind == PFK_SITE_BLOCK) != (b->kind == PFK_SITE_BLOCK))
        return a->kind == PFK_SITE_BLOCK && !a->site ? 0 : -LOCATION_EVIDENCE;
    /* The optimiser replaces calls of the C library by others, such as fputs() by fwrite(). */
    bool has_own_callee = false;
    for (const pfk_call *call = pfk_calls_of(old); call < pfk_calls_of(old) + a->call_count;
         call++) {
        if (pfk_call_to(new->variant, b, call->callee->match))
            return CALLEE_EVIDENCE;
        has_own_callee |= call->sampled || call->callee->function;
    }
    if (b->kind == PFK_SITE_INDIRECT_CALL && (a->kind == b->kind || !a->site))
        return INDIRECT_CALL_EVIDENCE;
    bool is_contradicted =
        has_own_callee && !pfk_calls_anything(b) && !(a->site && pfk_calls_anything(a));
    return is_contradicted ? -CALLEE_EVIDENCE : LOCATION_EVIDENCE;
}

/* For the two anchors being the same source; negative if it is against that. */
static float evidence(pfk_scheme scheme, const pfk_sequence_item *old, const pfk_sequence_item *new)
{
    if (!new->anchor || pfk_is_above_start(new->anchor))
        return 0;
    float sum = call_evidence(old, new);
    if (!old->anchor->site || !new->anchor->site)
        return sum;
    const pfk_fingerprint *a = &old->anchor->site->fingerprint;
    const pfk_fingerprint *b = &new->anchor->site->fingerprint;
    /* Instructions move from one probe's block to another's, so only equal code counts there. */
    if (scheme == PFK_BY_PROBE)
        return sum + (a->hash && a->hash == b->hash ? PROBE_CODE_EVIDENCE : 0);
    if (a->columns && b->columns)
        sum += a->columns & b->columns ? COLUMN_EVIDENCE : -COLUMN_EVIDENCE;
    return sum;
}

static bool is_matched_in_place(const pfk_aligner *aligner, const pfk_sequence_item *item)
{
    const pfk_sequence_item *match =
        item->matched == PFK_NONE ? NULL : &aligner->new.items[item->matched];
    return match && !item->frame && !match->frame &&
           match->anchor->location == item->anchor->location;
}

/* The nearest old items on either side of the current one that are matched in place; or NULL. */
typedef struct fixed_points {
    const pfk_sequence_item *before, *after;
} fixed_points;

static void find_fixed_points(const pfk_aligner *aligner, const pfk_sequence_item *item,
                              fixed_points *points)
{
    const pfk_sequence_item *end = aligner->old.items + aligner->old.count;
    if (item != aligner->old.items && points->after != item)
        return;
    points->before = is_matched_in_place(aligner, item) ? item : NULL;
    for (item++; item < end && !is_matched_in_place(aligner, item);)
        item++;
    points->after = item < end ? item : NULL;
}

/*
 * Code that moves displaces what it passes, and code that leaves or joins the function displaces
 * all after it. If those locations have stayed, the match is rather of similar code, such as
 * another use of a macro, of which each build hides a different copy.
 */
static bool is_implausible(const pfk_sequence_item *item, const pfk_sequence_item *match,
                           fixed_points points)
{
    if (item->frame || match->frame)
        return points.after;
    pfk_location to = match->anchor->location;
    return (points.before && to < points.before->anchor->location) ||
           (points.after && to > points.after->anchor->location);
}

static uint32_t line_shift(const pfk_aligner *aligner, const pfk_sequence_item *item)
{
    return pfk_line_of(aligner->new.items[item->matched].anchor->location) -
           pfk_line_of(item->anchor->location);
}

bool pfk_shows_edit(const pfk_aligner *aligner, const pfk_variant *new)
{
    /* The gains over staying throughout, of the best paths that now stay and now follow. */
    float staying = 0;
    float following = -EDIT_COST;
    fixed_points points = {0};
    uint32_t last_shift = 0;
    for (size_t i = 0; i < aligner->old.count && staying <= 0; i++) {
        const pfk_sequence_item *item = &aligner->old.items[i];
        find_fixed_points(aligner, item, &points);
        if (pfk_is_above_start(item->anchor))
            continue;
        pfk_sequence_item same = {new,
                                  item->frame ? NULL : pfk_anchor_at(new, item->anchor->location)};
        const pfk_sequence_item *match =
            item->matched == PFK_NONE ? NULL : &aligner->new.items[item->matched];
        float in_place = evidence(aligner->scheme, item, &same);
        /* Under an equal checksum every probe is still there, whether or not it shows. */
        bool is_hidden = !same.anchor && pfk_have_same_checksum(aligner->old.items->variant, new);
        /* Both sides inline a callee virtually if one build merged its calls. It has not moved. */
        bool is_in_same_callee =
            match && item->frame && item->variant->symbol->match == match->variant->symbol;
        bool has_moved = match && match->anchor != same.anchor && !is_hidden &&
                         !is_in_same_callee &&
                         (in_place < 0 || !is_implausible(item, match, points));
        float moved = has_moved ? PFK_MAX(evidence(aligner->scheme, item, match), 0) : 0;
        /* Some line is always there to match, which says nothing unless it has moved as the last.
         */
        if (has_moved && line_shift(aligner, item) != last_shift) {
            moved = PFK_MAX(moved - LOCATION_EVIDENCE, 0);
            last_shift = line_shift(aligner, item);
        }
        following = PFK_MAX(following, staying - EDIT_COST) + moved - in_place;
        staying = PFK_MAX(staying, following - EDIT_COST);
    }
    return staying > 0 || following > 0;
}

static bool is_in_own_frames(const pfk_aligner *aligner, const pfk_sequence_item *item)
{
    return item->matched != PFK_NONE && !item->frame && !aligner->new.items[item->matched].frame;
}

void pfk_drop_stray_matches(pfk_aligner *aligner)
{
    pfk_sequence_item *before = NULL;
    pfk_sequence_item *stray = NULL;
    for (size_t i = 0; i < aligner->old.count; i++) {
        pfk_sequence_item *item = &aligner->old.items[i];
        if (item->matched == PFK_NONE)
            continue;
        if (before && stray->score < STRONG_SCORE && is_in_own_frames(aligner, before) &&
            is_in_own_frames(aligner, item) &&
            line_shift(aligner, before) == line_shift(aligner, item) &&
            line_shift(aligner, stray) != line_shift(aligner, item))
            pfk_unmatch(aligner, stray);
        else
            before = stray;
        stray = item;
    }
}

typedef enum visibility {
    NOT_CALLED,
    MAY_BE_HIDDEN,
    REPLACED, /* by a rename or an edit */
} visibility;

static bool lacks_same_name(const pfk_call *call)
{
    return call->sampled && !call->callee->same_name;
}

/* By new symbol: one more than the index of the last caller whose callees were marked. */
static void mark_callees(const pfk_remapping *remapping, const pfk_variant *caller, uint32_t *marks)
{
    for (size_t i = 0; i < caller->call_count; i++)
        marks[caller->calls[i].callee - remapping->new.symbols] = caller->index + 1;
}

/* What the calls of a function that both builds have say of its callees. */
static bool judge_callees(pfk_remapping *remapping, const pfk_version_symbol *caller,
                          visibility *verdicts, uint32_t *marks)
{
    const pfk_variant *old = caller->variant;
    const pfk_variant *new = caller->match->variant;
    const pfk_plan *plan = NULL;
    for (const pfk_anchor *at = old->anchors; at != old->anchors + old->anchor_count; at++) {
        for (size_t i = at->first_call; i < at->first_call + at->call_count; i++) {
            if (!lacks_same_name(&old->calls[i]))
                continue;
            const pfk_version_symbol *callee = old->calls[i].callee;
            visibility *verdict = &verdicts[callee - remapping->old.symbols];
            const pfk_anchor *same = pfk_anchor_at(new, at->location);
            if (!caller->same_name || !new->body ||
                (same && same->kind != PFK_SITE_BLOCK &&
                 (pfk_calls_anything(same) || at->call_count == 1)))
                *verdict = REPLACED;
            if (*verdict == REPLACED)
                continue;
            if (!plan)
                mark_callees(remapping, new, marks);
            if (!plan && !(plan = pfk_plan_to(remapping, old, caller->match)))
                return false;
            bool calls_match =
                callee->match && marks[callee->match - remapping->new.symbols] == new->index + 1;
            *verdict = plan->is_unedited && !calls_match ? MAY_BE_HIDDEN : REPLACED;
        }
    }
    return true;
}

typedef PFK_VEC(pfk_version_symbol *) symbol_list;

static bool hide(pfk_version_symbol *symbol, symbol_list *hidden)
{
    if (symbol->match)
        symbol->match->match = NULL;
    symbol->match = NULL;
    symbol->is_hidden = true;
    return pfk_vec_push(hidden, symbol);
}

/* What only hidden functions call is hidden with them. */
static bool hide_all(pfk_code_version *old, const visibility *verdicts, symbol_list *hidden)
{
    for (size_t i = 0; i < old->symbol_count; i++)
        if (verdicts[i] == MAY_BE_HIDDEN && !hide(&old->symbols[i], hidden))
            return false;
    for (size_t next = 0; next < hidden->count; next++) {
        const pfk_variant *caller = hidden->items[next]->variant;
        for (size_t i = 0; i < caller->call_count; i++) {
            pfk_version_symbol *callee = caller->calls[i].callee;
            if (lacks_same_name(&caller->calls[i]) && !callee->is_hidden &&
                verdicts[callee - old->symbols] != REPLACED && !hide(callee, hidden))
                return false;
        }
    }
    return true;
}

bool pfk_find_hidden_functions(pfk_remapping *remapping)
{
    pfk_code_version *old = &remapping->old;
    /* A probe build describes every function, even one that left no code. */
    if (!remapping->planner.given.compiled || old->scheme != PFK_BY_LINE)
        return true;
    visibility *verdicts = pfk_allocate_zeroed(old->symbol_count, sizeof *verdicts);
    uint32_t *marks = pfk_allocate_zeroed(remapping->new.symbol_count, sizeof *marks);
    symbol_list hidden = {0};
    bool ok = verdicts && marks;
    for (size_t i = 0; ok && i < old->symbol_count; i++)
        ok = !old->symbols[i].match || judge_callees(remapping, &old->symbols[i], verdicts, marks);
    ok = ok && hide_all(old, verdicts, &hidden);
    if (hidden.count)
        pfk_forget_plans(&remapping->planner);
    free(verdicts);
    free(marks);
    free(hidden.items);
    return ok;
}
