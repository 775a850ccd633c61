/* Turns a function's machine code into a circulation, and gives each block its samples. */
#include "generate/timer/timing.h"

/* The odds of a block's choices before any sample is seen, against those of a taken branch. */
static const double falling_odds = 24, aborting_odds = 0.02;
/* The same for falling into a lone jump, and into a block that the branch only skips. */
static const double detour_odds = 0.33, skipped_odds = 2;

/* Whether the frame pointer is the function's own. Where paths disagree, the larger value holds. */
enum frame {
    UNREACHED,
    FRAMED,
    FRAMELESS,
};

static uint8_t frame_after(const pfk_instruction *instruction, uint8_t frame)
{
    return instruction->framing == PFK_ENTERS_FRAME   ? FRAMED
           : instruction->framing == PFK_LEAVES_FRAME ? FRAMELESS
                                                      : frame;
}

/* Forward dataflow, for the start of each block. A block is pending at most twice. */
static bool find_frames(pfk_timer *timer)
{
    const pfk_cfg *cfg = &timer->cfg;
    if (!pfk_vec_reserve(&timer->frames, cfg->blocks.count) ||
        !pfk_vec_reserve(&timer->pending, 2 * cfg->blocks.count))
        return false;
    uint8_t *frames = memset(timer->frames.items, UNREACHED, cfg->blocks.count);
    uint32_t *pending = timer->pending.items;
    frames[cfg->entry] = FRAMELESS;
    pending[0] = cfg->entry;
    for (size_t count = 1; count;) {
        const pfk_cfg_block *block = &cfg->blocks.items[pending[--count]];
        uint8_t frame = frames[pending[count]];
        for (uint32_t i = block->first; i < block->end; i++)
            frame = frame_after(&cfg->code.items[i], frame);
        for (uint32_t i = 0; i < block->successor_count; i++) {
            uint32_t next = cfg->successors.items[block->first_successor + i];
            if (frames[next] < frame) {
                frames[next] = frame;
                pending[count++] = next;
            }
        }
    }
    return true;
}

static pfk_skid_class skid_of(const pfk_cfg *cfg, uint32_t index)
{
    const pfk_instruction *code = cfg->code.items + index;
    if (index == cfg->blocks.items[cfg->entry].first || (index && code[-1].effect == PFK_CALLS))
        return PFK_AFTER_CALL;
    if (!index || code[-1].effect > PFK_CALLS)
        return PFK_AFTER_BRANCH;
    if (index > 1 && code[-2].effect > PFK_CALLS && code[-1].delay != PFK_DIVIDES &&
        index - 1 != cfg->blocks.items[cfg->entry].first)
        return code[-1].delay == PFK_MAY_WAIT ? PFK_AFTER_REFILL_AND_WAIT : PFK_AFTER_REFILL;
    if (code[-1].delay == PFK_QUICK && (!code[-1].operation || code->effect == PFK_BRANCHES))
        return PFK_AFTER_MOVE;
    return (pfk_skid_class)code[-1].delay;
}

typedef struct timing {
    pfk_timer *timer;
    pfk_timed_function *timed;
    const pfk_timer_samples *all;
    size_t next_hit; /* code ascends, like the hits */
} timing;

static bool take_samples(timing *job, pfk_pc pc, pfk_stacked_samples place, float *samples)
{
    const pfk_sort_item *hits = job->all->hits.items;
    size_t count = job->all->hits.count;
    if (job->next_hit < count && hits[job->next_hit].key >> 32 < pc)
        job->next_hit = pfk_count_below(hits, count, pfk_pair(pc, 0));
    for (; job->next_hit < count && hits[job->next_hit].key >> 32 == pc; job->next_hit++) {
        uint32_t caller = (uint32_t)hits[job->next_hit].key;
        place.call = caller - 1;
        place.samples = (float)((double)hits[job->next_hit].value * job->all->weight);
        *samples += place.samples;
        if (caller && !pfk_vec_push(&job->timer->stacked, place))
            return false;
    }
    return true;
}

/* A call of the PLT leaves the binary, and is no site. One through the GOT counts as indirect. */
static bool add_instruction(timing *job, uint32_t index, bool has_frame)
{
    pfk_timer *timer = job->timer;
    const pfk_instruction *instruction = &timer->cfg.code.items[index];
    const pfk_cfg_role *role = &timer->cfg.roles.items[index];
    pfk_timed_block *block = &job->timed->blocks[role->block];
    pfk_pc pc = pfk_pc_of(job->all->map, instruction->address);
    pfk_timed_instruction own = {0, (uint8_t)skid_of(&timer->cfg, index)};
    if (!take_samples(job, pc, (pfk_stacked_samples){0, role->block, 0, has_frame}, &own.samples))
        return false;
    block->instructions[own.skid]++;
    block->first = block->first ? block->first : pc;
    block->last = pc;
    block->sampled_count += own.samples > 0;
    job->timed->samples += own.samples;
    pfk_timed_site site = {
        pc, role->kind == PFK_SITE_CALL ? pfk_pc_of(job->all->map, instruction->target) : 0,
        role->block, instruction->effect != PFK_CALLS};
    bool is_site = role->kind == PFK_SITE_INDIRECT_CALL ||
                   (role->kind == PFK_SITE_CALL &&
                    (!instruction->target || pfk_is_instruction(job->all->map, site.to)));
    return (own.samples <= 0 || pfk_vec_push(&timer->sampled, own)) &&
           (!is_site || pfk_vec_push(&timer->sites, site));
}

#define copy_to(arena, vec) pfk_arena_copy(arena, (vec)->items, (vec)->count * sizeof *(vec)->items)

static bool add_blocks(pfk_timer *timer, pfk_timed_function *timed, const pfk_timer_samples *all)
{
    const pfk_cfg *cfg = &timer->cfg;
    timing job = {timer, timed, all};
    timer->sampled.count = timer->sites.count = timer->stacked.count = 0;
    for (uint32_t b = 0; b < timed->block_count; b++) {
        uint8_t frame = timer->frames.items[b];
        timed->blocks[b] = (pfk_timed_block){0};
        for (uint32_t i = cfg->blocks.items[b].first; i < cfg->blocks.items[b].end; i++) {
            if (!add_instruction(&job, i, frame == FRAMED))
                return false;
            frame = frame_after(&cfg->code.items[i], frame);
        }
    }
    timed->instructions = (double)cfg->code.count;
    timed->site_count = (uint32_t)timer->sites.count;
    timed->stacked_count = (uint32_t)timer->stacked.count;
    const pfk_timed_instruction *sampled = copy_to(&timer->arena, &timer->sampled);
    for (uint32_t b = 0; sampled && b < timed->block_count; b++) {
        timed->blocks[b].sampled = sampled;
        sampled += timed->blocks[b].sampled_count;
    }
    return sampled && (timed->sites = copy_to(&timer->arena, &timer->sites)) &&
           (timed->stacked = copy_to(&timer->arena, &timer->stacked));
}

static bool add_arc(pfk_timer *timer, uint32_t from, uint32_t to, double prior)
{
    return pfk_vec_push(&timer->arcs, (pfk_timed_arc){from, to, .prior = (float)prior});
}

/* The compiler laid the code out by its own guesses, or by an earlier profile. */
static double odds_of(const pfk_cfg *cfg, uint32_t from, uint32_t to)
{
    const pfk_cfg_block *target = &cfg->blocks.items[to];
    const pfk_instruction *last = &cfg->code.items[target->end - (target->end > 0)];
    if (!target->successor_count && last->effect != PFK_JUMPS && !last->returns)
        return aborting_odds;
    if (to != from + 1 || cfg->blocks.items[from].successor_count > 2)
        return 1;
    if (target->end == target->first + 1 && last->effect == PFK_JUMPS)
        return detour_odds;
    const uint32_t *successors = cfg->successors.items;
    bool is_skipped =
        target->successor_count == 1 &&
        successors[target->first_successor] == successors[cfg->blocks.items[from].first_successor];
    return is_skipped ? skipped_odds : falling_odds;
}

static bool have_same_successors(const pfk_cfg *cfg, const pfk_cfg_block *a, const pfk_cfg_block *b)
{
    return a->successor_count == b->successor_count && a->leaves == b->leaves &&
           !memcmp(cfg->successors.items + a->first_successor,
                   cfg->successors.items + b->first_successor,
                   a->successor_count * sizeof(uint32_t));
}

/*
 * Jumps through one table, as in a threaded interpreter, share the choices of the first of them,
 * which is `*hub`. That keeps the number of arcs linear.
 */
static bool add_choices(pfk_timer *timer, uint32_t b, const pfk_cfg_block **hub)
{
    const pfk_cfg *cfg = &timer->cfg;
    const pfk_cfg_block *block = &cfg->blocks.items[b];
    if (*hub && have_same_successors(cfg, block, *hub))
        return add_arc(timer, 2 * b + 2, 2 * (uint32_t)(*hub - cfg->blocks.items) + 2, 1);
    *hub = block->successor_count > 2 ? block : *hub;
    const uint32_t *successors = cfg->successors.items + block->first_successor;
    double total = block->leaves;
    for (uint32_t i = 0; i < block->successor_count; i++)
        total += odds_of(cfg, b, successors[i]);
    for (uint32_t i = 0; i < block->successor_count; i++)
        if (!add_arc(timer, 2 * b + 2, 2 * successors[i] + 1,
                     odds_of(cfg, b, successors[i]) / total))
            return false;
    return !block->leaves || add_arc(timer, 2 * b + 2, 0, 1 / total);
}

/*
 * Leaks are costly arcs from and to the outside. They put every block on some cycle, even a landing
 * pad or the way into an endless loop. Each loop has an edge that leads backwards.
 */
static bool add_leaks(pfk_timer *timer, uint32_t b)
{
    const pfk_cfg *cfg = &timer->cfg;
    const pfk_cfg_block *block = &cfg->blocks.items[b];
    bool may_head_loop = block->last_predecessor > b;
    bool is_unreached = b != cfg->entry && !block->last_predecessor;
    return (!(may_head_loop || is_unreached) || add_arc(timer, 0, 2 * b + 1, 0)) &&
           (!may_head_loop || add_arc(timer, 2 * b + 2, 0, 0));
}

static bool add_arcs(pfk_timer *timer, pfk_timed_function *timed)
{
    const pfk_cfg_block *hub = NULL;
    bool ok = true;
    timer->arcs.count = 0;
    for (uint32_t b = 0; ok && b < timed->block_count; b++)
        ok = add_arc(timer, 2 * b + 1, 2 * b + 2, 0);
    for (uint32_t b = 0; ok && b < timed->block_count; b++) {
        timed->blocks[b].first_choice = (uint32_t)timer->arcs.count;
        ok = add_choices(timer, b, &hub);
        timed->blocks[b].choice_count = (uint32_t)timer->arcs.count - timed->blocks[b].first_choice;
    }
    timed->entry_arc = (uint32_t)timer->arcs.count;
    ok = ok && add_arc(timer, 0, 2 * timer->cfg.entry + 1, 0);
    for (uint32_t b = 0; ok && b < timed->block_count; b++)
        ok = add_leaks(timer, b);
    timed->graph.arc_count = (uint32_t)timer->arcs.count;
    return ok && (timed->graph.arcs = copy_to(&timer->arena, &timer->arcs));
}

bool pfk_time_function(pfk_timer *timer, pfk_timed_function *timed, const pfk_timer_samples *all)
{
    if (!pfk_build_function_cfg(&timer->cfg, all->map->symbol_index, timed->binary_function))
        return false;
    timed->block_count = (uint32_t)timer->cfg.blocks.count;
    timed->blocks = pfk_arena_allocate(&timer->arena, timed->block_count * sizeof *timed->blocks);
    return timed->blocks && find_frames(timer) && add_blocks(timer, timed, all) &&
           add_arcs(timer, timed) &&
           pfk_plan_circulation(&timed->graph, 2 * timed->block_count + 1, &timer->planner,
                                &timer->arena);
}
