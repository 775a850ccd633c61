/*
 * LLVM numbers the uses of a line before it reads a profile. The first block that has the line gets
 * discriminator 0, and each further block the next. Then each call that follows another of its
 * line in its block gets the next again. tests/program/ir/sample.t compares this with `opt`.
 */
#include "program/ir/sample/placed_code.h"

#include "program/dwarf/discriminators.h"

enum {
    MAX_BASE_DISCRIMINATOR = 0xfff /* LLVM leaves an instruction as it is rather than pass this */
};

static bool place(pfk_placed_code *code, const pfk_ir_metadata *metadata,
                  const pfk_ir_instruction *instruction, uint32_t block)
{
    pfk_placed_instruction placed = {.block = block};
    placed.call = pfk_ir_call_of(instruction, &placed.callee, &placed.arguments);
    if (placed.call == PFK_IR_DIRECT_CALL && pfk_ir_starts(placed.callee, "llvm.")) {
        if (pfk_ir_starts(placed.callee, "llvm.lifetime.") ||
            pfk_ir_starts(placed.callee, "llvm.dbg."))
            return true;
        placed.call = PFK_IR_NO_CALL;
        placed.is_intrinsic = true;
        code->has_probes |= placed.is_probe = pfk_ir_is(placed.callee, "llvm.pseudoprobe");
    }
    placed.location = pfk_ir_debug_node(metadata, instruction->operands);
    const pfk_ir_node *scope =
        placed.location ? pfk_ir_parsed(metadata, placed.location->scope) : NULL;
    placed.discriminator = scope ? scope->discriminator : 0;
    placed.base = pfk_decode_discriminator(PFK_LLVM_PREFIX_ENCODING, placed.discriminator).base;
    return (!scope && !placed.is_probe) || pfk_vec_push(&code->instructions, placed);
}

static bool takes_discriminator(const pfk_placed_instruction *instruction)
{
    return !instruction->is_intrinsic || pfk_ir_starts(instruction->callee, "llvm.memcpy.") ||
           pfk_ir_starts(instruction->callee, "llvm.memmove.") ||
           pfk_ir_starts(instruction->callee, "llvm.memset.");
}

/* The line's last discriminator, above one more than the block that it was last met in. */
static uint64_t *state_of_line(pfk_placed_code *code, const pfk_ir_metadata *metadata,
                               const pfk_ir_node *location)
{
    const pfk_ir_node *file = pfk_ir_parsed(metadata, location->scope->file);
    uint64_t path = file && file->name.size ? pfk_hash(file->name.bytes, file->name.size) : 0;
    return pfk_table_at(&code->lines, path | 1, location->line);
}

static bool add_discriminators(pfk_placed_code *code, const pfk_ir_metadata *metadata,
                               uint32_t block_count)
{
    free(code->lines.entries);
    code->lines = (pfk_table){0};
    for (int for_calls = false; for_calls <= true; for_calls++) {
        for (size_t i = 0; i < code->instructions.count; i++) {
            pfk_placed_instruction *instruction = &code->instructions.items[i];
            if (for_calls ? !instruction->call : !takes_discriminator(instruction))
                continue;
            uint64_t *state = state_of_line(code, metadata, instruction->location);
            if (!state)
                return false;
            uint32_t block = (for_calls ? block_count : 0) + instruction->block + 1;
            bool is_same_block = (uint32_t)*state == block;
            uint32_t last =
                (uint32_t)(*state >> 32) + (for_calls ? is_same_block : *state && !is_same_block);
            *state = pfk_pair(last, block);
            if ((!for_calls || is_same_block) && last <= MAX_BASE_DISCRIMINATOR)
                instruction->base = last;
        }
    }
    return true;
}

bool pfk_place_code(pfk_placed_code *code, const pfk_ir_module *module,
                    const pfk_ir_metadata *metadata, const pfk_ir_function *function)
{
    code->instructions.count = 0;
    code->has_probes = false;
    for (uint32_t i = 0; i < function->block_count; i++) {
        const pfk_ir_block *block = &module->blocks.items[function->first_block + i];
        for (size_t k = 0; k < block->instruction_count; k++)
            if (!place(code, metadata, &module->instructions.items[block->first_instruction + k],
                       i))
                return false;
    }
    bool is_from_front_end = !code->has_probes;
    for (size_t i = 0; is_from_front_end && i < code->instructions.count; i++)
        is_from_front_end = !code->instructions.items[i].discriminator &&
                            !code->instructions.items[i].location->inlined_at;
    return !is_from_front_end || add_discriminators(code, metadata, function->block_count);
}

void pfk_placed_code_free(pfk_placed_code *code)
{
    free(code->instructions.items);
    free(code->lines.entries);
}
