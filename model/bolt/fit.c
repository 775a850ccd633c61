/* Checks each record of a function against its machine CFG, by llvm-bolt's rules. */
#include "model/bolt/fit.h"

const char *pfk_misfit_phrase(pfk_misfit misfit)
{
    static const char *const phrases[] = {
        [PFK_FITS] = "fits",
        [PFK_MISFIT_OUTSIDE] = "lies outside the function",
        [PFK_MISFIT_TARGET] = "ends inside a block",
        [PFK_MISFIT_SOURCE] = "starts neither at a branch nor at the end of a block",
        [PFK_MISFIT_EDGE] = "is not an edge of the control-flow graph",
        [PFK_MISFIT_CALL] = "does not start at a call",
        [PFK_MISFIT_SAMPLE] = "lies inside an instruction",
        [PFK_MISFIT_BLOCK_COUNT] = "has a different number of blocks",
        [PFK_MISFIT_HASH] = "has a different hash",
        [PFK_MISFIT_INSTRUCTIONS] = "has different instructions",
    };
    return phrases[misfit];
}

size_t pfk_lto_family_size(const pfk_interned *name)
{
    static const char *const marks[] = {PFK_UNIQUE_SUFFIX, ".lto_priv.", ".constprop.", ".llvm."};
    for (size_t i = 0; i < PFK_COUNT_OF(marks); i++) {
        const char *mark = memmem(name->bytes, name->size, marks[i], strlen(marks[i]));
        if (mark)
            return (size_t)(mark - name->bytes) + strlen(marks[i]);
    }
    return 0;
}

static pfk_fit verdict(pfk_misfit misfit, uint32_t from)
{
    return (pfk_fit){misfit, from, PFK_NO_BLOCK, PFK_NO_BLOCK};
}

static uint32_t block_index_at(const pfk_machine_function *function, uint64_t offset)
{
    const pfk_machine_block *block = pfk_machine_block_at(function, offset);
    return block ? (uint32_t)(block - function->blocks) : PFK_NO_BLOCK;
}

/* An edge may skip the block that a branch falls into, if that has only one way on. */
static pfk_fit fit_of_edge(const pfk_machine_function *function, uint32_t from, uint32_t to)
{
    const pfk_machine_block *block = &function->blocks[from];
    if (block->is_unknown || pfk_leads_to(function, from, to))
        return (pfk_fit){PFK_FITS, from, to, PFK_NO_BLOCK};
    if (block->successor_count == 2) {
        uint32_t through = function->successors[block->first_successor + 1];
        if (function->blocks[through].successor_count == 1 && pfk_leads_to(function, through, to))
            return (pfk_fit){PFK_FITS, from, to, through};
    }
    return verdict(PFK_MISFIT_EDGE, from);
}

/* BOLT keeps the targets of calls and of indirect jumps. `transfer` may be NULL. */
static bool may_call(const pfk_machine_transfer *transfer)
{
    return transfer && (pfk_is_call(transfer) || transfer->is_indirect);
}

static bool ends_in_direct_jump(const pfk_machine_function *function, uint32_t block)
{
    const pfk_machine_transfer *last =
        pfk_machine_transfer_at(function, function->blocks[block].last);
    return last && last->kind == PFK_TRANSFER_JUMP && !last->is_indirect;
}

/* A line whose ends both name the function. That includes a call to itself. */
static pfk_fit fit_within(const pfk_machine_function *function, uint32_t flags,
                          const pfk_bolt_record *line)
{
    uint32_t from = block_index_at(function, line->from);
    uint32_t to = block_index_at(function, line->to);
    if (from == PFK_NO_BLOCK || to == PFK_NO_BLOCK)
        return verdict(PFK_MISFIT_OUTSIDE, from);
    const pfk_machine_block *source = &function->blocks[from];
    if (line->from == line->to || !source->successor_count)
        return verdict(PFK_FITS, from);
    const pfk_machine_block *target = &function->blocks[to];
    /* Old profiles take a block to start after its no-ops. */
    if (line->to != target->offset && line->to != target->offset + target->leading_nops) {
        if (line->to == target->last && ends_in_direct_jump(function, to))
            return verdict(PFK_FITS, from);
        /* The padding at the end of a block stands for the next. */
        if (line->to <= target->last || ++to == function->block_count)
            return verdict(PFK_MISFIT_TARGET, from);
    }
    const pfk_machine_transfer *transfer = pfk_machine_transfer_at(function, line->from);
    bool is_bolted = flags & PFK_BOLTED;
    if (!transfer && line->from != source->last && !pfk_is_nop_position(function, line->from) &&
        !(is_bolted && line->from == source->offset))
        return verdict(PFK_MISFIT_SOURCE, from);
    if (!pfk_leads_to(function, from, to) &&
        ((function->blocks[to].is_entry && may_call(transfer)) || (is_bolted && from == to)))
        return verdict(PFK_FITS, from);
    return fit_of_edge(function, from, to);
}

static bool is_inside_instruction(const pfk_machine_function *function, uint64_t offset)
{
    return function->instruction_starts && offset < function->size &&
           !(function->instruction_starts[offset / 8] >> offset % 8 & 1);
}

static pfk_fit fit_by_offsets(const pfk_machine_function *function, uint32_t flags, uint32_t name,
                              const pfk_bolt_record *line)
{
    if (line->kind == PFK_BOLT_EDGE || (line->kind == PFK_BOLT_CALL && line->target == name))
        return fit_within(function, flags, line);
    /* A sample that was translated back from an optimised binary is only in the right block. */
    if (line->kind == PFK_BOLT_SAMPLE && !(flags & PFK_BOLTED) &&
        is_inside_instruction(function, line->from))
        return verdict(PFK_MISFIT_SAMPLE, block_index_at(function, line->from));
    bool fits = line->kind != PFK_BOLT_CALL || flags & PFK_BOLTED ||
                pfk_machine_transfer_at(function, line->from);
    return verdict(fits ? PFK_FITS : PFK_MISFIT_CALL, block_index_at(function, line->from));
}

static pfk_fit fit_by_blocks(const pfk_machine_function *function, uint32_t flags,
                             const pfk_bolt_record *record)
{
    if (record->from >= function->block_count ||
        (record->kind == PFK_BOLT_EDGE && record->to >= function->block_count))
        return verdict(PFK_MISFIT_OUTSIDE, PFK_NO_BLOCK);
    if (flags & PFK_DEPTH_FIRST)
        return verdict(PFK_FITS, PFK_NO_BLOCK);
    uint32_t from = (uint32_t)record->from;
    if (record->kind == PFK_BOLT_EDGE)
        return fit_of_edge(function, from, (uint32_t)record->to);
    /* A profile lists only the calls that ran, so it takes an ELF file to rule one out. */
    const pfk_machine_block *block = &function->blocks[from];
    bool fits = record->kind != PFK_BOLT_CALL || !function->size ||
                (record->to < block->size &&
                 may_call(pfk_machine_transfer_at(function, block->offset + record->to)));
    return verdict(fits ? PFK_FITS : PFK_MISFIT_CALL, from);
}

pfk_fit pfk_fit_of_record(const pfk_machine_function *function, uint32_t flags, uint32_t name,
                          const pfk_bolt_record *record)
{
    if (!function->block_count)
        return verdict(PFK_FITS, PFK_NO_BLOCK);
    return flags & PFK_BLOCKS ? fit_by_blocks(function, flags, record)
                              : fit_by_offsets(function, flags, name, record);
}

const pfk_machine_transfer *pfk_call_of_record(const pfk_machine_function *function, uint32_t flags,
                                               const pfk_bolt_record *record)
{
    if (record->from_foreign)
        return NULL;
    if (!(flags & PFK_BLOCKS)) {
        const pfk_machine_transfer *call = pfk_machine_transfer_at(function, record->from);
        return call && pfk_is_call(call) ? call : NULL;
    }
    if (record->from >= function->block_count)
        return NULL;
    return pfk_call_in_block(function, (uint32_t)record->from,
                             function->blocks[record->from].offset + record->to);
}

/*
 * The low 16 bits of a block's hash are those of its offset. A profile that was translated back
 * from an optimised binary counts no instructions.
 */
static bool looks_the_same(const pfk_listed_block *listed, const pfk_machine_block *block)
{
    return (!listed->instructions || listed->instructions == block->instructions) &&
           (!listed->hash || (uint16_t)listed->hash == (uint16_t)block->offset);
}

static pfk_misfit misfit_of_code(const pfk_machine_function *function, uint32_t flags,
                                 const pfk_bolt_body *body)
{
    if (body->block_count != function->block_count)
        return PFK_MISFIT_BLOCK_COUNT;
    if (!function->size && body->hash != function->hash)
        return PFK_MISFIT_HASH;
    bool compares_blocks = function->size && !(flags & PFK_DEPTH_FIRST);
    for (size_t i = 0; i < body->blocks.count; i++) {
        const pfk_listed_block *block = &body->blocks.items[i];
        if (block->index >= function->block_count)
            return PFK_MISFIT_BLOCK_COUNT;
        if (compares_blocks && !looks_the_same(block, &function->blocks[block->index]))
            return PFK_MISFIT_INSTRUCTIONS;
    }
    return PFK_FITS;
}

pfk_misfit pfk_misfit_of_body(const pfk_machine_function *function, uint32_t flags,
                              const pfk_bolt_body *body, const pfk_bolt_record **culprit)
{
    *culprit = NULL;
    pfk_misfit misfit = flags & PFK_BLOCKS && function->block_count
                            ? misfit_of_code(function, flags, body)
                            : PFK_FITS;
    for (size_t i = 0; !misfit && i < body->records.count; i++) {
        misfit = pfk_fit_of_record(function, flags, body->name, &body->records.items[i]).misfit;
        *culprit = misfit ? &body->records.items[i] : NULL;
    }
    return misfit;
}

bool pfk_is_stale_bolt_function(const pfk_machine_function *function, uint32_t flags,
                                const pfk_bolt_body *body)
{
    const pfk_bolt_record *culprit;
    if (flags & PFK_BLOCKS)
        return pfk_misfit_of_body(function, flags, body, &culprit);
    pfk_u128 misplaced = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        if (pfk_is_counted(record->kind) &&
            pfk_fit_of_record(function, flags, body->name, record).misfit)
            misplaced += record->count;
    }
    return 10 * misplaced > body->total;
}

bool pfk_count_misfits(const pfk_profile *profile, const pfk_program *program, pfk_misfits *misfits)
{
    *misfits = (pfk_misfits){0};
    for (size_t i = 0; i < profile->bolt->functions.count; i++) {
        const pfk_bolt_body *body = &profile->bolt->functions.items[i];
        if (pfk_is_foreign(body))
            continue;
        const pfk_bolt_record *culprit;
        const pfk_machine_function *code =
            pfk_machine_function_named(program, profile->pool, body->name);
        misfits->unknown += !code;
        bool is_stale = code && pfk_is_optimisable(code) &&
                        pfk_misfit_of_body(code, profile->flags, body, &culprit);
        uint64_t samples = body->total;
        misfits->stale += is_stale;
        misfits->samples += samples;
        misfits->stale_samples += is_stale ? samples : 0;
    }
    return true;
}
