/* Collects the findings of one file from any thread, and puts them in order. */
#include "validate/audit.h"

#include "model/measure/measures.h"
#include "validate/families.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct pfk_held_finding {
    pfk_where where;
    uint64_t arrival;
    char *cause;
} held_finding;

void pfk_audit_start(pfk_audit *audit, const pfk_validate_options *options, unsigned threads,
                     pfk_verdict *verdict)
{
    *audit = (pfk_audit){options, threads, .is_complete = true, .verdict = verdict};
    audit->most_findings = options->max_findings ? options->max_findings : PFK_DEFAULT_MAX_FINDINGS;
    pfk_lock_init(&audit->lock);
    for (size_t rule = 0; rule < PFK_RULES; rule++)
        audit->found[rule].severity = pfk_rules[rule].severity;
    for (size_t i = 0; i < options->disabled_count; i++)
        audit->is_off[pfk_rule_index(options->disabled[i])] = true;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_places(const pfk_where *a, const pfk_where *b)
{
    return a->position != b->position ? compare_numbers(a->position, b->position)
                                      : compare_numbers(a->rank, b->rank);
}

static int compare_held(const void *a, const void *b)
{
    const held_finding *first = a;
    const held_finding *second = b;
    int order = compare_places(&first->where, &second->where);
    return order ? order : compare_numbers(first->arrival, second->arrival);
}

static void keep_first(struct pfk_rule_findings *found, size_t count)
{
    if (found->held.count > 1 && count)
        qsort(found->held.items, found->held.count, sizeof *found->held.items, compare_held);
    while (found->held.count > count)
        free(found->held.items[--found->held.count].cause);
}

void pfk_find(pfk_audit *audit, pfk_rule_id rule, pfk_where where, const char *format, ...)
{
    if (audit->is_off[rule])
        return;
    char cause[PFK_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);

    pthread_mutex_lock(&audit->lock);
    struct pfk_rule_findings *found = &audit->found[rule];
    held_finding finding = {where, found->count++, strdup(cause)};
    if (!finding.cause || !pfk_vec_push(&found->held, finding)) {
        audit->out_of_memory = true;
        free(finding.cause);
    }
    if (found->held.count / 4 > audit->most_findings)
        keep_first(found, audit->most_findings);
    pthread_mutex_unlock(&audit->lock);
}

void pfk_omit_findings(pfk_audit *audit, pfk_rule_id rule, uint64_t count)
{
    audit->found[rule].count += audit->is_off[rule] ? 0 : count;
}

void pfk_note_misfit(pfk_audit *audit, pfk_misfit_function misfit)
{
    const struct pfk_stale_listener *listener = &audit->options->stale;
    misfit.stale.name = pfk_public_name(audit->pool, misfit.name);
    if (listener->hear && misfit.stale.samples)
        listener->hear(listener->user, &misfit.stale);
    audit->out_of_memory |= !pfk_vec_push(&audit->misfits, misfit);
}

bool pfk_mark_functions(pfk_audit *audit)
{
    pfk_ids names = {0};
    audit->name_end = pfk_interner_end(&audit->pool->names);
    audit->is_function = pfk_allocate_zeroed(audit->name_end, sizeof(bool));
    bool ok = audit->is_function &&
              audit->profile->family->measures->list_names(audit->profile, false, &names);
    for (size_t i = 0; ok && i < names.count; i++)
        audit->is_function[names.items[i]] = true;
    free(names.items);
    return ok;
}

uint32_t pfk_id_of(const pfk_audit *audit, pfk_name name)
{
    const pfk_interner *names = &audit->pool->names;
    uint32_t id = name.string
                      ? pfk_interner_find(names, PFK_NAME_STRING, name.string, name.size)
                      : pfk_interner_find(names, PFK_NAME_GUID, &name.guid, sizeof name.guid);
    return id < audit->name_end && audit->is_function[id] ? id : 0;
}

bool pfk_deny_match(pfk_audit *audit)
{
    const pfk_rule_id fatal[] = {
        PFK_RULE_SECTION_ORDER,
        PFK_RULE_OFFSET_TABLE,
        PFK_RULE_GUID_NAMES,
        PFK_RULE_UNIQ_FLAG,
        pfk_rules_of(audit->profile->family)->rejects,
        PFK_RULE_COMPILER_VERSION,
    };
    for (size_t i = 0; i < PFK_COUNT_OF(fatal); i++) {
        if (!audit->found[fatal[i]].count)
            continue;
        pfk_find(audit, PFK_RULE_MATCH, (pfk_where){0},
                 "the compiler cannot use the file as it is (see %s); apart from that, the match "
                 "would be %s",
                 pfk_rules[fatal[i]].name, pfk_share_figure(audit->verdict->match.match).text);
        audit->verdict->match.match = 0;
        audit->is_refused = true;
        return true;
    }
    return false;
}

pfk_u128 pfk_balanced_from(const pfk_profile *profile)
{
    /* Colder functions are mostly noise, and matter little. */
    enum {
        MIN_SAMPLES = 1000,
        MIN_SHARE_INVERSE = 1000,
    };
    pfk_u128 share = pfk_profile_samples(profile) / MIN_SHARE_INVERSE;
    return PFK_MAX(share, MIN_SAMPLES);
}

void pfk_report_empty(pfk_audit *audit)
{
    if (audit->is_complete)
        pfk_find(audit, PFK_RULE_EMPTY, (pfk_where){0}, "%s",
                 pfk_profile_function_count(audit->profile) ? "every count is 0"
                                                            : "there are no functions");
}

void pfk_check_timer_samples(pfk_audit *audit, pfk_u128 count)
{
    if (count && count < PFK_ENOUGH_TIMER_SAMPLES)
        pfk_find(audit, PFK_RULE_TOO_FEW_SAMPLES, (pfk_where){0},
                 "the counts rest on %u timer sample%s, too few: at least %d are needed",
                 (unsigned)count, pfk_plural((uint64_t)count), PFK_ENOUGH_TIMER_SAMPLES);
}

bool pfk_audit_index(pfk_audit *audit)
{
    const pfk_positions *positions = &audit->observer.positions;
    audit->rank_count = pfk_interner_end(&audit->profile->pool->contexts);
    audit->ranks = pfk_allocate_zeroed(audit->rank_count, sizeof *audit->ranks);
    for (size_t i = positions->count; audit->ranks && i; i--)
        audit->ranks[positions->items[i - 1].value] = (uint32_t)i;
    return audit->ranks;
}

/* For a function whose position is not known. Unlike ids, this is the same in every run. */
static uint64_t rank_by_names(const pfk_pool *pool, pfk_frames frames)
{
    uint64_t rank = 0;
    for (size_t i = 0; i < frames.count; i++) {
        const pfk_interned *name = pfk_name_entry(pool, frames.items[i].name);
        const uint64_t parts[] = {rank, pfk_hash(name->bytes, name->size),
                                  pfk_frame_location(&frames.items[i])};
        rank = pfk_hash(parts, sizeof parts);
    }
    return rank | 1;
}

pfk_where pfk_where_is(const pfk_audit *audit, uint32_t context)
{
    uint32_t rank = context < audit->rank_count ? audit->ranks[context] : 0;
    if (rank)
        return (pfk_where){true, audit->observer.positions_are_lines,
                           audit->observer.positions.items[rank - 1].key, rank, context};
    pfk_frames frames = pfk_context_frames(audit->pool, context);
    return (pfk_where){.rank = rank_by_names(audit->pool, frames), .context = context};
}

pfk_where pfk_where_is_name(const pfk_audit *audit, uint32_t name)
{
    pfk_frame frame = {name};
    uint32_t context = pfk_interner_find(&audit->pool->contexts, 0, &frame, sizeof frame);
    return context ? pfk_where_is(audit, context)
                   : (pfk_where){.rank = rank_by_names(audit->pool, (pfk_frames){&frame, 1}),
                                 .name = name};
}

void pfk_keep_earlier(pfk_where *where, pfk_where other)
{
    if (!where->rank || compare_places(&other, where) < 0)
        *where = other;
}

/* `text` ends up empty. */
static const char *keep_text(pfk_arena *arena, pfk_buffer *text)
{
    const char *copy = text->failed ? NULL : pfk_arena_copy(arena, text->data, text->size);
    text->failed |= !copy;
    text->size = 0;
    return copy;
}

const char *pfk_keep_text(pfk_audit *audit, pfk_buffer *text)
{
    const char *copy = keep_text(&audit->arena, text);
    audit->out_of_memory |= !copy;
    pfk_buffer_free(text);
    return copy;
}

static pfk_finding publish(const pfk_audit *audit, const held_finding *held, pfk_arena *arena,
                           pfk_buffer *text)
{
    const pfk_where *where = &held->where;
    pfk_finding finding = {
        .line = where->is_line ? where->position : 0,
        .offset = where->has_position && !where->is_line ? where->position : PFK_NO_OFFSET,
    };
    pfk_spelling spelling = {.escape = true};
    if (where->name)
        pfk_spell_name(text, spelling, audit->pool, where->name);
    else if (where->context)
        pfk_spell_context(text, spelling, audit->pool, where->context);
    if (where->name || where->context)
        finding.function = keep_text(arena, text);
    pfk_put_printable(text, held->cause, strlen(held->cause));
    finding.cause = keep_text(arena, text);
    return finding;
}

bool pfk_audit_conclude(pfk_audit *audit, pfk_arena *arena)
{
    pfk_verdict *verdict = audit->verdict;
    if (!pfk_arena_absorb(arena, &audit->arena))
        return false;
    /* An explanation takes the place of the notes on all the other functions. */
    for (size_t rule = 0; rule < PFK_RULES; rule++) {
        if (verdict->explanation_count &&
            (rule == PFK_RULE_MATCH || rule == PFK_RULE_STALE_FUNCTION)) {
            keep_first(&audit->found[rule], 0);
            audit->found[rule].count = 0;
        }
        keep_first(&audit->found[rule], audit->most_findings);
        verdict->finding_count += audit->found[rule].held.count;
        verdict->counts[audit->found[rule].severity] += audit->found[rule].count;
    }
    if (!verdict->finding_count)
        return !audit->out_of_memory;
    pfk_finding *next = pfk_arena_allocate(arena, verdict->finding_count * sizeof *next);
    verdict->findings = next;
    pfk_buffer text = {0};
    for (size_t rule = 0; next && rule < PFK_RULES; rule++) {
        const struct pfk_rule_findings *found = &audit->found[rule];
        for (size_t i = 0; i < found->held.count; i++, next++) {
            *next = publish(audit, &found->held.items[i], arena, &text);
            next->rule = &pfk_rules[rule];
            next->severity = found->severity;
            next->omitted = i + 1 == found->held.count ? found->count - found->held.count : 0;
        }
    }
    bool ok = next && !text.failed && !audit->out_of_memory;
    pfk_buffer_free(&text);
    return ok;
}

void pfk_audit_free(pfk_audit *audit)
{
    for (size_t rule = 0; rule < PFK_RULES; rule++) {
        keep_first(&audit->found[rule], 0);
        free(audit->found[rule].held.items);
    }
    free(audit->observer.positions.items);
    free(audit->observer.records.items);
    free(audit->ranks);
    free(audit->is_function);
    free(audit->misfits.items);
    free(audit->explained.items);
    pfk_arena_free(&audit->arena);
    pfk_pool_release(audit->spellings);
    pfk_profile_free(audit->own);
    pfk_pool_release(audit->pool);
}
