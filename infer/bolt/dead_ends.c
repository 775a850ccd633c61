/* Recognises code that ends in an error or is split off as cold, by what it calls. */
#include "infer/bolt/function.h"

enum {
    MOST_TRANSFERS = 64 /* of a function that only reports an error */
};

static bool has_no_way_out(const pfk_machine_function *function)
{
    if (!function || !function->size || !function->block_count ||
        function->transfer_count > MOST_TRANSFERS)
        return false;
    for (uint32_t i = 0; i < function->transfer_count; i++) {
        const pfk_machine_transfer *transfer = &function->transfers[i];
        if (transfer->kind == PFK_TRANSFER_RETURN || transfer->kind == PFK_TRANSFER_TAIL_CALL ||
            (transfer->kind == PFK_TRANSFER_JUMP && transfer->is_indirect))
            return false;
    }
    return true;
}

bool pfk_calls_cold_part(const pfk_program *program, const pfk_machine_transfer *call)
{
    const char *name = call->callee ? pfk_name_entry(program->pool, call->callee)->bytes : "";
    const char *suffix = call->kind == PFK_TRANSFER_TAIL_CALL ? strstr(name, ".cold") : NULL;
    return suffix && strchr("./(", suffix[strlen(".cold")]); /* or the end of the name */
}

bool pfk_is_dead_end(const pfk_program *program, const pfk_machine_function *function,
                     const pfk_machine_block *block)
{
    for (uint32_t i = 0; i < block->transfer_count; i++) {
        const pfk_machine_transfer *call = &function->transfers[block->first_transfer + i];
        if (call->callee && !call->is_conditional &&
            (pfk_calls_noreturn(program, call) || pfk_calls_cold_part(program, call) ||
             has_no_way_out(pfk_machine_function_named(program, program->pool, call->callee))))
            return true;
    }
    return false;
}
