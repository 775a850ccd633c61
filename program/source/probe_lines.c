/*
 * A binary says where its probes are, but not which instructions a block probe counts. Merging
 * blocks, and peeling or unrolling loops, leaves probes with different counts in one machine block.
 * The optimiser copies a probe together with the code that it counts, though. So an instruction
 * goes to that probe before it in its block whose copies are spread most like those of its own line
 * and column. Each inlined instance of a function has its own probes and positions.
 */
#include "program/source/probe_lines.h"

enum {
    MAX_CANDIDATES = 64 /* for one instruction; keeps the time linear in a huge block */
};

typedef enum copied {
    POSITION = 1,
    PROBE,
} copied;

/* Where the copies of a probe, or the instructions of a source position, are. */
typedef struct spread {
    uint32_t last_block; /* one more than the machine block of the latest */
    uint32_t blocks;
    uint64_t hash; /* of those */
    uint32_t count;
    uint32_t transfers; /* of a position: how many of them are calls, branches or returns */
} spread;

/* A block probe that was passed. Numbers are one more than indices. */
typedef struct passed_probe {
    uint32_t id, spread, block;
    uint32_t previous; /* the number of the one before it in its instance and block, or 0 */
} passed_probe;

/* An instruction that follows a block probe. */
typedef struct counted_code {
    uint32_t instruction, spread;
    uint32_t latest; /* the number of the last probe before it */
} counted_code;

typedef struct probe_mapping {
    pfk_mapped_code *code;
    const uint32_t *functions;
    pfk_table numbers; /* of the spreads: by kind and instance, and by probe id or position */
    PFK_VEC(spread) spreads;
    PFK_VEC(passed_probe) passed;
    pfk_ids latest; /* by instance: the number of its last passed probe */
    PFK_VEC(counted_code) counted;
} probe_mapping;

static bool add_line(const probe_mapping *job, size_t instruction, uint32_t probe)
{
    pfk_code_line position = pfk_position_of(job->code, instruction);
    uint32_t function = job->functions[job->code->tree.origins.items[instruction].scope];
    return pfk_add_code_line(job->code->map, (pfk_code_line){function, PFK_KEY_PROBE, probe,
                                                             position.line, position.column});
}

static uint32_t block_of(const probe_mapping *job, size_t instruction)
{
    return job->code->cfg.roles.items[instruction].block + 1;
}

/* Count one more copy in `block`. Gives the number of its spread, or 0 for lack of memory. */
static uint32_t add_copy(probe_mapping *job, copied kind, uint32_t instance, uint64_t key,
                         uint32_t block)
{
    uint64_t *number = pfk_table_at(&job->numbers, pfk_pair(kind, instance), key);
    if (!number || (!*number && !pfk_vec_push(&job->spreads, (spread){0})))
        return 0;
    *number = *number ? *number : job->spreads.count;
    spread *own = &job->spreads.items[*number - 1];
    if (own->last_block != block) {
        own->last_block = block;
        own->blocks++;
        own->hash = pfk_mix(own->hash, block);
    }
    own->count++;
    return (uint32_t)*number;
}

/* The number of the instance's last probe, if that is in `block`; else 0. */
static uint32_t latest_in(const probe_mapping *job, uint32_t instance, uint32_t block)
{
    uint32_t latest = instance < job->latest.count ? job->latest.items[instance] : 0;
    return latest && job->passed.items[latest - 1].block == block ? latest : 0;
}

/* The probe of a call covers only this instruction. */
static bool pass_probe(probe_mapping *job, size_t instruction, const pfk_probe *probe)
{
    uint32_t instance, block = block_of(job, instruction);
    if (!pfk_instance_of_node(&job->code->tree, probe->node, &instance))
        return false;
    if (probe->kind != PFK_SITE_BLOCK)
        return instance != job->code->tree.origins.items[instruction].instance ||
               add_line(job, instruction, probe->id);
    const uint64_t *known = pfk_table_find(&job->numbers, pfk_pair(PROBE, instance), probe->id);
    bool is_repeat = known && job->spreads.items[*known - 1].last_block == block;
    passed_probe passed = {probe->id, add_copy(job, PROBE, instance, probe->id, block), block,
                           latest_in(job, instance, block)};
    if (!passed.spread || is_repeat)
        return passed.spread;
    while (instance >= job->latest.count)
        if (!pfk_vec_push(&job->latest, 0))
            return false;
    job->latest.items[instance] = (uint32_t)job->passed.count + 1;
    return pfk_vec_push(&job->passed, passed);
}

static bool pass_instruction(probe_mapping *job, size_t i)
{
    const pfk_mapped_code *code = job->code;
    const pfk_origin *origin = &code->tree.origins.items[i];
    pfk_effect effect = code->cfg.code.items[i].effect;
    /* Where the compiler writes no call probes, the discriminator still has the id. */
    uint32_t call =
        !code->symbol_index->probes.has_calls && origin->row && code->cfg.roles.items[i].kind
            ? pfk_probe_in(origin->row->discriminator)
            : 0;
    if (call && !add_line(job, i, call))
        return false;
    uint32_t block = block_of(job, i), latest = latest_in(job, origin->instance, block);
    if (!latest || effect == PFK_PADS)
        return true;
    pfk_code_line position = pfk_position_of(code, i);
    uint32_t number =
        add_copy(job, POSITION, origin->instance, pfk_pair(position.line, position.column), block);
    if (number)
        job->spreads.items[number - 1].transfers += effect != PFK_GOES_ON;
    return number && pfk_vec_push(&job->counted, (counted_code){(uint32_t)i, number, latest});
}

/* 1 if they are equal, and more the further apart they are. */
static double ratio_of(uint32_t a, uint32_t b)
{
    return (double)PFK_MAX(a, b) / PFK_MIN(a, b);
}

/*
 * Whether `probe` is spread more like the position than `other` is. The blocks decide, and then the
 * number of copies. Calls and branches tell how many a position has; other instructions only hint.
 */
static bool is_closer(const spread *position, const spread *probe, const spread *other)
{
    if ((probe->hash == position->hash) != (other->hash == position->hash))
        return probe->hash == position->hash;
    if (probe->blocks != other->blocks)
        return ratio_of(probe->blocks, position->blocks) <
               ratio_of(other->blocks, position->blocks);
    uint32_t copies = position->transfers ? position->transfers : position->count;
    return ratio_of(probe->count, copies) < ratio_of(other->count, copies);
}

/* Of probes that are as close, the last wins. */
static uint32_t closest_probe(const probe_mapping *job, const counted_code *counted)
{
    const spread *spreads = job->spreads.items;
    const passed_probe *best = &job->passed.items[counted->latest - 1], *each = best;
    for (int seen = 1; each->previous && seen < MAX_CANDIDATES; seen++) {
        each = &job->passed.items[each->previous - 1];
        if (is_closer(&spreads[counted->spread - 1], &spreads[each->spread - 1],
                      &spreads[best->spread - 1]))
            best = each;
    }
    return best->id;
}

bool pfk_map_probes(pfk_mapped_code *code, const uint32_t *functions)
{
    const pfk_probes *probes = &code->symbol_index->probes;
    const pfk_sort_item *placed = probes->by_address.items;
    size_t count = probes->by_address.count;
    probe_mapping job = {code, functions};
    bool ok = true;
    for (size_t i = 0, next = 0; ok && count && i < code->cfg.code.count; i++) {
        uint64_t address = code->cfg.code.items[i].address;
        if (next < count && placed[next].key < address)
            next = pfk_count_below(placed, count, address);
        for (; ok && next < count && placed[next].key == address; next++)
            ok = pass_probe(&job, i, &probes->probes.items[placed[next].value]);
        ok = ok && pass_instruction(&job, i);
    }
    for (size_t i = 0; ok && i < job.counted.count; i++)
        ok = add_line(&job, job.counted.items[i].instruction,
                      closest_probe(&job, &job.counted.items[i]));
    free(job.numbers.entries);
    free(job.spreads.items);
    free(job.passed.items);
    free(job.latest.items);
    free(job.counted.items);
    return ok;
}
