#include "infer/machine.h"

enum {
    MOST_TRANSFERS = 64 /* of a function that only reports an error */
};

/* BOLT appends "@PLT", "/2" or "(*2)". */
static bool is_named_so(const pfk_interned *name)
{
    return pfk_is_known_noreturn(name->bytes, strcspn(name->bytes, "@/("));
}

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

bool pfk_is_dead_end(const pfk_program *program, const pfk_machine_function *function,
                     const pfk_machine_block *block)
{
    for (uint32_t i = 0; i < block->transfer_count; i++) {
        const pfk_machine_transfer *call = &function->transfers[block->first_transfer + i];
        if (call->callee && !call->is_conditional &&
            (is_named_so(pfk_name_entry(program->pool, call->callee)) ||
             has_no_way_out(pfk_machine_function_named(program, program->pool, call->callee))))
            return true;
    }
    return false;
}
