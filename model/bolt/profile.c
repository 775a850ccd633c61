/* Building the list of functions in one of BOLT's profiles, and going over all of them. */
#include "model/bolt/profile.h"

#include "model/bolt/code.h"
#include "model/bolt/sum.h"

pfk_bolt_builder *pfk_bolt_builders_new(pfk_profile *profile, unsigned count)
{
    pfk_bolt_builder *builders = pfk_allocate_per_thread(count, sizeof *builders);
    for (unsigned i = 0; builders && i < count; i++)
        builders[i].pool = profile->pool;
    /* The first takes over the memory of a profile that was cleared for its next use. */
    if (builders && !profile->bolt->probe_tables.count && !profile->merge.provenance.count) {
        builders->arena = profile->arena;
        builders->functions = profile->bolt->functions;
        profile->arena = (pfk_arena){0};
        profile->bolt->functions = (pfk_bolt_functions){0};
    }
    return builders;
}

/* Make `list` a copy, in the arena, of `source`. */
#define store_list(arena, list, source)                                                            \
    (!((list).count = (source).count) ||                                                           \
     ((list).items =                                                                               \
          pfk_arena_copy(arena, (source).items, (source).count * sizeof *(source).items)))

static bool store_code(pfk_arena *arena, pfk_bolt_body *stored, const pfk_bolt_body *body)
{
    pfk_bolt_body sorted = {.id = body->id};
    bool is_canonical = pfk_is_code_canonical(body);
    const pfk_bolt_body *code = is_canonical ? body : &sorted;
    stored->id = body->id;
    stored->hash = body->hash;
    stored->block_count = body->block_count;
    bool ok = (is_canonical || pfk_join_code(&sorted, body)) &&
              store_list(arena, stored->blocks, code->blocks) &&
              store_list(arena, stored->successors, code->successors) &&
              store_list(arena, stored->tree, code->tree) &&
              store_list(arena, stored->probes, code->probes);
    pfk_bolt_body_free(&sorted);
    return ok;
}

bool pfk_add_bolt_function(pfk_bolt_builder *builder, uint32_t flags, const pfk_bolt_body *body)
{
    pfk_arena *arena = &builder->arena;
    size_t count = body->records.count;
    pfk_bolt_body stored = {
        .name = body->name,
        .records.items = pfk_arena_allocate(arena, count * sizeof(pfk_bolt_record)),
        .fractions =
            body->fractions ? pfk_arena_allocate(arena, count * sizeof *body->fractions) : NULL,
        /* By offsets, a function is entered only by the calls of others. */
        .head = flags & PFK_BLOCKS ? body->head : 0,
        .head_fraction = flags & PFK_BLOCKS ? body->head_fraction : 0,
    };
    if (!stored.name || !stored.records.items || !stored.fractions != !body->fractions ||
        !pfk_sort_bolt_records_into(builder->pool, body, &stored, &builder->saturated))
        return false;
    builder->saturated |= !pfk_count_total(&stored);
    return (!(flags & PFK_BLOCKS) || store_code(arena, &stored, body)) &&
           pfk_vec_push(&builder->functions, stored);
}

static bool hand_over(pfk_bolt_builder *builder, pfk_profile *profile)
{
    pfk_bolt_functions *functions = &profile->bolt->functions;
    profile->saturated |= builder->saturated;
    builder->saturated = false;
    if (!pfk_arena_absorb(&profile->arena, &builder->arena))
        return false;
    if (!functions->items) {
        *functions = builder->functions;
        builder->functions = (pfk_bolt_functions){0};
    }
    bool ok = pfk_vec_append(functions, builder->functions.items, builder->functions.count);
    builder->functions.count = 0;
    return ok;
}

bool pfk_bolt_builders_flush(pfk_bolt_builder *builders, unsigned count, pfk_profile *profile)
{
    for (unsigned i = 0; i < count; i++)
        if (!hand_over(&builders[i], profile))
            return false;
    return pfk_fold_bolt_repeats(profile);
}

void pfk_bolt_builders_free(pfk_bolt_builder *builders, unsigned count)
{
    for (unsigned i = 0; builders && i < count; i++) {
        pfk_arena_free(&builders[i].arena);
        free(builders[i].functions.items);
    }
    free(builders);
}

static int compare_versions(const void *a, const void *b, void *pool)
{
    const pfk_bolt_body *first = *(const pfk_bolt_body *const *)a;
    const pfk_bolt_body *second = *(const pfk_bolt_body *const *)b;
    if (first->name != second->name)
        return pfk_compare_names(pool, first->name, second->name);
    if (first->total != second->total)
        return first->total > second->total ? -1 : 1;
    return pfk_bolt_checksum(first->hash, first->block_count) <
                   pfk_bolt_checksum(second->hash, second->block_count)
               ? -1
               : 1;
}

const pfk_bolt_body **pfk_versions_in_order(const pfk_profile *profile)
{
    const pfk_bolt_functions *functions = &profile->bolt->functions;
    const pfk_bolt_body **order = pfk_allocate(functions->count, sizeof(pfk_bolt_body *));
    for (size_t i = 0; order && i < functions->count; i++)
        order[i] = &functions->items[i];
    if (order)
        qsort_r(order, functions->count, sizeof(pfk_bolt_body *), compare_versions, profile->pool);
    return order;
}

uint8_t *pfk_bolt_name_roles(const pfk_profile *profile, uint32_t *name_end)
{
    *name_end = pfk_interner_end(&profile->pool->names);
    uint8_t *roles = pfk_allocate_zeroed(*name_end, 1);
    for (size_t i = 0; roles && i < profile->bolt->functions.count; i++) {
        const pfk_bolt_body *body = &profile->bolt->functions.items[i];
        roles[body->name] |= PFK_AS_KEY;
        for (size_t j = 0; j < body->records.count; j++)
            roles[body->records.items[j].target] |= PFK_AS_TARGET;
        roles[0] = 0;
    }
    return roles;
}

uint64_t *pfk_count_calls(const pfk_profile *profile)
{
    uint64_t *calls = pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof *calls);
    for (size_t i = 0; calls && i < profile->bolt->functions.count; i++) {
        const pfk_bolt_body *body = &profile->bolt->functions.items[i];
        for (size_t j = 0; j < body->records.count; j++) {
            const pfk_bolt_record *call = &body->records.items[j];
            if (call->kind == PFK_BOLT_CALL && !call->to_foreign && !call->entry &&
                (!call->to || profile->flags & PFK_BLOCKS))
                pfk_add_to(&calls[call->target], call->count);
        }
    }
    return calls;
}
