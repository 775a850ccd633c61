/* Undoes the scaling that llvm-bolt applies to timer samples. */
#include "infer/bolt/sample_scale.h"

enum divisor {
    BY_NOTHING,
    BY_CALLS,
    BY_INSTRUCTIONS
};

static bool mentions(const pfk_labels *events, const char *word)
{
    for (size_t i = 0; i < events->count; i++)
        if (memmem(events->items[i].bytes, events->items[i].size, word, strlen(word)))
            return true;
    return false;
}

static uint64_t length_of(const pfk_machine_function *code, const pfk_machine_block *block,
                          enum divisor divisor)
{
    uint64_t length = divisor == BY_INSTRUCTIONS ? PFK_MAX(block->instructions, 1) : 1;
    for (uint32_t i = 0; divisor == BY_CALLS && i < block->transfer_count; i++)
        length += pfk_is_call(&code->transfers[block->first_transfer + i]);
    return length;
}

/* The fewest samples that give a count. */
static uint64_t samples_for_count(uint64_t count, uint64_t length)
{
    pfk_u128 samples =
        ((pfk_u128)count * length + PFK_BOLT_COUNT_PER_SAMPLE - 1) / PFK_BOLT_COUNT_PER_SAMPLE;
    return (uint64_t)PFK_MIN(samples, UINT64_MAX);
}

static void unscale(pfk_bolt_body *body, const pfk_machine_function *code, enum divisor divisor)
{
    for (size_t i = 0; i < body->records.count; i++) {
        pfk_bolt_record *record = &body->records.items[i];
        const pfk_machine_block *block = code ? pfk_machine_block_at(code, record->from) : NULL;
        if (record->kind == PFK_BOLT_SAMPLE)
            record->count =
                samples_for_count(record->count, block ? length_of(code, block, divisor) : 1);
    }
    pfk_count_total(body);
}

bool pfk_unscale_samples(pfk_profile *profile, const pfk_program *program)
{
    pfk_labels events = {0};
    bool ok = pfk_labels_of(profile, PFK_LABEL_EVENT, &events);
    enum divisor divisor = mentions(&events, "cycles") || mentions(&events, "instructions")
                               ? BY_INSTRUCTIONS
                           : mentions(&events, "branches") ? BY_CALLS
                                                           : BY_NOTHING;
    free(events.items);
    for (size_t i = 0; ok && profile->flags & PFK_NO_BRANCHES && i < profile->bolt->functions.count;
         i++) {
        pfk_bolt_body *body = &profile->bolt->functions.items[i];
        unscale(body, pfk_machine_function_named(program, profile->pool, body->name), divisor);
    }
    return ok;
}
