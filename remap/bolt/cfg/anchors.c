/* Lists the anchors of a machine function: its calls and the ends of its blocks. */
#include "remap/bolt/cfg/anchors.h"

#include "base/memory/table.h"
#include "remap/match/feature_set.h"

const pfk_machine_fingerprint *pfk_fingerprint_at(const pfk_machine_function *function,
                                                  pfk_cfg_anchor anchor)
{
    if (!function->fingerprints)
        return NULL;
    return &function->fingerprints[anchor.call == PFK_NONE ? anchor.block
                                                           : function->block_count + anchor.call];
}

uint64_t pfk_machine_checksum(const pfk_machine_symbol *code)
{
    const pfk_machine_function *function = code->machine;
    if (!pfk_is_from_elf(code))
        return pfk_bolt_checksum(function->hash, function->block_count);
    uint64_t sum = function->size;
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        sum = pfk_mix(sum, pfk_pair(block->offset, block->last));
        if (block->list_owner)
            sum = pfk_mix(sum, block->list_owner);
        for (uint32_t k = 0; !block->list_owner && k < block->successor_count; k++)
            sum = pfk_mix(sum, function->successors[block->first_successor + k]);
    }
    for (uint32_t i = 0; i < function->transfer_count; i++)
        sum = pfk_mix(sum, pfk_pair(function->transfers[i].offset, function->transfers[i].kind));
    for (uint32_t i = 0;
         function->fingerprints && i < function->block_count + function->transfer_count; i++)
        sum = pfk_mix(
            sum, pfk_pair(function->fingerprints[i].hash, function->fingerprints[i].condition));
    return sum | 1;
}

static bool list_anchors(const pfk_machine_function *function, pfk_cfg_anchors *cfg_anchors)
{
    cfg_anchors->count = 0;
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_machine_block *block = &function->blocks[i];
        const pfk_cfg_anchor end = {i, PFK_NONE};
        for (uint32_t k = block->first_transfer; k < block->first_transfer + block->transfer_count;
             k++) {
            const pfk_machine_transfer *call = &function->transfers[k];
            if (pfk_is_call(call) && ((call->is_conditional && !pfk_vec_push(cfg_anchors, end)) ||
                                      !pfk_vec_push(cfg_anchors, (pfk_cfg_anchor){i, k})))
                return false;
        }
        if (!pfk_vec_push(cfg_anchors, end))
            return false;
    }
    return true;
}

/* Of BOLT's hash only the part for the mnemonics is steady enough. */
static pfk_fingerprint comparable_fingerprint(const pfk_build_pair *builds,
                                              const pfk_machine_function *function,
                                              pfk_cfg_anchor anchor)
{
    const pfk_machine_fingerprint *fingerprint = pfk_fingerprint_at(function, anchor);
    const pfk_machine_block *block = &function->blocks[anchor.block];
    if (fingerprint && builds->shares_fingerprints)
        return (pfk_fingerprint){fingerprint->hash, fingerprint->code};
    if (builds->shares_hashes && block->hash && anchor.call == PFK_NONE)
        return (pfk_fingerprint){pfk_pair(block->instructions, pfk_opcode_digest(block->hash))};
    return (pfk_fingerprint){0};
}

/*
 * Locations have to ascend. A call's is its offset in the block, and the block's end and any
 * conditional tail call after it take the last three.
 */
static pfk_location location_of(const pfk_machine_function *function, const pfk_cfg_anchor *anchor,
                                pfk_location before)
{
    pfk_location end = pfk_location_at(anchor->block, UINT32_MAX - 2);
    if (before >= end)
        return before + 1;
    if (anchor->call == PFK_NONE)
        return end;
    return pfk_location_at(anchor->block, function->transfers[anchor->call].offset -
                                              function->blocks[anchor->block].offset);
}

bool pfk_describe_anchors(const pfk_build_pair *builds, const pfk_build *build,
                          pfk_variant *variant, pfk_cfg_anchors *cfg_anchors, pfk_arena *arena)
{
    const pfk_machine_symbol *code = pfk_code_of(build, variant->symbol);
    const pfk_machine_function *function = code->machine;
    if (!list_anchors(function, cfg_anchors))
        return false;
    pfk_anchor *anchors = pfk_arena_allocate(arena, (cfg_anchors->count + 1) * sizeof *anchors);
    pfk_site *sites = pfk_arena_allocate(arena, (cfg_anchors->count + 1) * sizeof *sites);
    pfk_body *body = pfk_arena_allocate(arena, sizeof *body);
    variant->calls = pfk_arena_allocate(arena, (function->transfer_count + 1) * sizeof(pfk_call));
    if (!anchors || !sites || !body || !variant->calls)
        return false;
    for (size_t i = 0; i < cfg_anchors->count; i++) {
        const pfk_cfg_anchor *anchor = &cfg_anchors->items[i];
        pfk_site *site = &sites[i];
        *site = (pfk_site){location_of(function, anchor, i ? site[-1].location : 0),
                           .fingerprint = comparable_fingerprint(builds, function, *anchor)};
        pfk_version_symbol *callee = NULL;
        if (anchor->call != PFK_NONE) {
            const pfk_machine_transfer *call = &function->transfers[anchor->call];
            site->kind = call->is_indirect ? PFK_SITE_INDIRECT_CALL : PFK_SITE_CALL;
            callee = pfk_symbol_in(build, code->program->pool, call->callee);
        }
        anchors[i] = (pfk_anchor){site->location, site, site->kind,
                                  .first_call = variant->call_count, .call_count = callee != NULL};
        if (callee)
            variant->calls[variant->call_count++] = (pfk_call){callee};
    }
    *body = (pfk_body){sites, .site_count = (uint32_t)cfg_anchors->count};
    variant->body = code->program->sampled ? NULL : body;
    variant->anchors = anchors;
    variant->anchor_count = body->site_count;
    variant->checksum = function->block_count ? pfk_machine_checksum(code) : 0;
    return true;
}
