/*
 * Heckel's algorithm finds the lines that have moved, also to another file: a text that is removed
 * once and added once is a pair, and so are its equal neighbours. White space plays no part.
 *
 * Edited lines are then paired by the words that they share, as the best chain in order: first in
 * the gaps of moved code, and then within each change.
 */
#include "remap/sample/patch/line_pairing.h"

#include "remap/match/chain.h"
#include "remap/match/evidence.h"
#include "remap/match/tuning.h"
#include "remap/sample/patch/words.h"

typedef struct line_summary {
    uint64_t hash;
    uint64_t words;      /* a set: each word sets one bit */
    bool is_distinctive; /* unlike a brace or a `break`, it is unlikely to be added by chance */
} line_summary;

typedef struct line_pairing {
    pfk_patch *patch;
    line_summary *removed, *added;
    PFK_VEC(pfk_candidate) candidates;
    pfk_chainer chainer;
} line_pairing;

/* Lines by their indices. */
typedef struct line_run {
    uint32_t first, end;
} line_run;

static line_summary *summarize(const pfk_patch_lines *lines)
{
    line_summary *summaries = pfk_allocate_zeroed(lines->count, sizeof *summaries);
    for (size_t i = 0; summaries && i < lines->count; i++) {
        line_summary *summary = &summaries[i];
        size_t letters = 0;
        for (const char *at = lines->items[i].text; *at; at++)
            if (!pfk_is_blank(*at))
                summary->hash = pfk_mix(summary->hash, (unsigned char)*at);
        for (pfk_word word = {lines->items[i].text}; pfk_next_word(&word); letters += word.size)
            summary->words |= 1ULL << pfk_hash(word.text, word.size) % 64;
        summary->is_distinctive = letters >= MIN_MOVED_LINE_LETTERS;
    }
    return summaries;
}

static void pair(pfk_patch *patch, uint32_t removed, uint32_t added)
{
    patch->removed.items[removed].pair = added;
    patch->added.items[added].pair = removed;
}

/* Whether the line next to `index`, a step of 1 or -1 away, adjoins it and has no pair yet. */
static bool has_free_neighbour(const pfk_patch_lines *lines, uint32_t index, int step)
{
    uint32_t other = index + (uint32_t)step;
    return other < lines->count && lines->items[other].pair == PFK_UNPAIRED &&
           lines->items[other].file == lines->items[index].file &&
           lines->items[other].number == lines->items[index].number + (uint32_t)step;
}

static void extend(line_pairing *job, uint32_t removed, int step)
{
    pfk_patch *patch = job->patch;
    uint32_t added = patch->removed.items[removed].pair;
    while (has_free_neighbour(&patch->removed, removed, step) &&
           has_free_neighbour(&patch->added, added, step)) {
        removed += (uint32_t)step;
        added += (uint32_t)step;
        if (job->removed[removed].hash != job->added[added].hash)
            return;
        pair(patch, removed, added);
    }
}

/* By hash: one more than the index of the only such line, or else UINT64_MAX. */
static bool index_lines(pfk_table *table, uint64_t side, const line_summary *lines, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t *only = pfk_table_at(table, side, lines[i].hash);
        if (!only)
            return false;
        *only = *only ? UINT64_MAX : i + 1;
    }
    return true;
}

static bool pair_moved(line_pairing *job)
{
    enum {
        REMOVED = 1,
        ADDED
    };
    pfk_patch *patch = job->patch;
    pfk_table table = {0};
    bool ok = index_lines(&table, REMOVED, job->removed, patch->removed.count) &&
              index_lines(&table, ADDED, job->added, patch->added.count);
    for (uint32_t i = 0; ok && i < patch->removed.count; i++) {
        const uint64_t *added = pfk_table_find(&table, ADDED, job->removed[i].hash);
        if (job->removed[i].is_distinctive && added && *added != UINT64_MAX &&
            *pfk_table_find(&table, REMOVED, job->removed[i].hash) != UINT64_MAX)
            pair(patch, i, (uint32_t)*added - 1);
    }
    free(table.entries);
    for (uint32_t i = 0; i < patch->removed.count; i++)
        if (patch->removed.items[i].pair != PFK_UNPAIRED) {
            extend(job, i, 1);
            extend(job, i, -1);
        }
    return ok;
}

static float similarity(const line_summary *old, const line_summary *new)
{
    if (old->hash == new->hash)
        return old->words ? SAME_LINE_SCORE : MIN_LINE_SCORE;
    return old->words && new->words ? pfk_jaccard_similarity(old->words, new->words) : 0;
}

/* In long runs, a line is compared only with those at about the same share of the other run. */
static bool add_candidates(line_pairing *job, uint32_t old, line_run removed, line_run added)
{
    uint64_t old_count = removed.end - removed.first;
    uint64_t new_count = added.end - added.first;
    uint64_t reach = old_count * new_count > MAX_ALL_PAIRS ? LINE_BAND_REACH : new_count;
    uint64_t centre = old * new_count / old_count;
    for (uint64_t new = centre > reach ? centre - reach : 0;
         new < PFK_MIN(centre + reach, new_count); new++) {
        if (job->patch->added.items[added.first + new].pair != PFK_UNPAIRED)
            continue;
        float score =
            similarity(&job->removed[removed.first + old], &job->added[added.first + new]);
        score += old_count == new_count && old == new ? SAME_POSITION_BONUS : 0;
        if (score >= MIN_LINE_SCORE &&
            !pfk_vec_push(&job->candidates, (pfk_candidate){old, (uint32_t)new, score, new - old}))
            return false;
    }
    return true;
}

static bool pair_similar(line_pairing *job, line_run removed, line_run added)
{
    job->candidates.count = 0;
    for (uint32_t i = removed.first; i < removed.end; i++)
        if (job->patch->removed.items[i].pair == PFK_UNPAIRED &&
            !add_candidates(job, i - removed.first, removed, added))
            return false;
    if (!job->candidates.count)
        return true;
    if (!pfk_best_chain(&job->chainer, job->candidates.items, job->candidates.count,
                        added.end - added.first, 0))
        return false;
    for (size_t i = 0; i < job->chainer.chain.count; i++) {
        pfk_candidate chosen = job->candidates.items[job->chainer.chain.items[i]];
        pair(job->patch, removed.first + chosen.old, added.first + chosen.new);
    }
    return true;
}

/* The lines without a pair that adjoin a line in one direction. */
static line_run gap_beside(const pfk_patch_lines *lines, uint32_t index, int step)
{
    uint32_t last = index;
    for (int size = 0; size < LINE_BAND_REACH && has_free_neighbour(lines, last, step); size++)
        last += (uint32_t)step;
    return step > 0 ? (line_run){index + 1, last + 1} : (line_run){last, index};
}

static bool pair_edited(line_pairing *job)
{
    pfk_patch *patch = job->patch;
    for (uint32_t i = 0; i < patch->removed.count; i++) {
        uint32_t added = patch->removed.items[i].pair;
        /* Only equal lines guide, so that one doubtful pair does not lead to the next. */
        if (added == PFK_UNPAIRED || job->removed[i].hash != job->added[added].hash)
            continue;
        for (int step = -1; step <= 1; step += 2)
            if (!pair_similar(job, gap_beside(&patch->removed, i, step),
                              gap_beside(&patch->added, added, step)))
                return false;
    }
    for (size_t i = 0; i < patch->changes.count; i++) {
        const pfk_patch_change *change = &patch->changes.items[i];
        if (!pair_similar(
                job,
                (line_run){change->first_removed, change->first_removed + change->removed_count},
                (line_run){change->first_added, change->first_added + change->added_count}))
            return false;
    }
    return true;
}

bool pfk_pair_lines(pfk_patch *patch)
{
    line_pairing job = {patch, summarize(&patch->removed), summarize(&patch->added)};
    bool ok = job.removed && job.added && pair_moved(&job) && pair_edited(&job);
    free(job.removed);
    free(job.added);
    free(job.candidates.items);
    pfk_chainer_free(&job.chainer);
    return ok;
}
