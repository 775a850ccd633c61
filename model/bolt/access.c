/* The public calls that look at one of BOLT's profiles, and that make one. */
#include "base/error.h"
#include "model/bolt/check.h"

typedef PFK_VEC(pfk_bolt_count) public_counts;

static bool publish(const pfk_pool *pool, const pfk_bolt_body *body, public_counts *counts,
                    pfk_bolt_function *function)
{
    if (!pfk_vec_reserve(counts, body->records.count))
        return false;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        counts->items[i] = (pfk_bolt_count){
            record->kind,  record->from,           record->to,
            record->count, record->mispredictions, pfk_public_name(pool, record->target),
            record->entry, record->from_foreign,   record->to_foreign};
    }
    *function = (pfk_bolt_function){pfk_public_name(pool, body->name),
                                    body->total,
                                    counts->items,
                                    body->records.count,
                                    body->head,
                                    body->hash,
                                    body->id,
                                    body->block_count,
                                    body->blocks.items,
                                    body->successors.items,
                                    body->tree.items,
                                    body->probes.items,
                                    body->blocks.count,
                                    body->successors.count,
                                    body->tree.count,
                                    body->probes.count};
    return true;
}

bool pfk_bolt_visit(const pfk_profile *profile, const pfk_bolt_visitor *visitor, pfk_error *err)
{
    if (profile->family != &pfk_bolt_family)
        return pfk_fail(err, PFK_E_MISMATCH, "this needs a BOLT profile, not a %s profile",
                        profile->family->name);
    const pfk_bolt_functions *functions = &profile->bolt->functions;
    const uint32_t *order = NULL;
    size_t count = functions->count;
    if (visitor->only_function &&
        !pfk_functions_named(profile, visitor->only_function, &order, &count, err))
        return false;
    uint32_t *all = order ? NULL : pfk_functions_by_total(profile);
    order = order ? order : all;
    public_counts counts = {0};
    pfk_labels labels = {0};
    bool ok = order;
    bool goes_on = true;
    for (size_t i = 0; ok && goes_on && visitor->function && i < count; i++) {
        pfk_bolt_function function;
        ok = publish(profile->pool, &functions->items[order[i]], &counts, &function);
        goes_on = ok && visitor->function(visitor->user, &function);
    }
    for (int kind = 0; ok && visitor->label && kind < PFK_LABEL_KINDS; kind++) {
        ok = pfk_labels_of(profile, (pfk_label_kind)kind, &labels);
        for (size_t i = 0; ok && goes_on && i < labels.count; i++)
            goes_on = visitor->label(visitor->user, (pfk_label_kind)kind,
                                     (pfk_name){labels.items[i].bytes, labels.items[i].size});
    }
    free(labels.items);
    free(counts.items);
    free(all);
    return ok || pfk_fail_memory(err);
}

static bool intern(pfk_pool *pool, pfk_name name, uint32_t *id, pfk_error *err)
{
    *id = 0;
    return !name.string || pfk_intern_public_name(pool, name, id, err);
}

static bool add_function(pfk_bolt_builder *builder, uint32_t flags,
                         const pfk_bolt_function *function, pfk_bolt_body *body, pfk_error *err)
{
    pfk_bolt_body_clear(body);
    if (!intern(builder->pool, function->name, &body->name, err))
        return false;
    bool is_sound = body->name;
    for (size_t i = 0; i < function->listed_block_count; i++)
        is_sound &=
            (size_t)function->blocks[i].first_successor + function->blocks[i].successor_count <=
            function->successor_count;
    for (size_t i = 0; i < function->count_count; i++) {
        const pfk_bolt_count *count = &function->counts[i];
        pfk_bolt_record record = {
            count->from,  count->to,   count->count,        count->mispredictions, 0,
            count->entry, count->kind, count->from_foreign, count->to_foreign};
        if (!intern(builder->pool, count->target, &record.target, err))
            return false;
        is_sound &= (unsigned)record.kind <= PFK_BOLT_ACCESS;
        if (!(flags & PFK_BLOCKS))
            pfk_classify_branch(body->name, &record);
        if (!pfk_vec_push(&body->records, record))
            return pfk_fail_memory(err);
    }
    if (!is_sound)
        return pfk_fail(
            err, PFK_E_ARGUMENT,
            "a function lacks its name or a block's successors, or has a count of no known kind");
    body->head = function->head;
    body->hash = function->hash;
    body->id = function->id;
    body->block_count = function->block_count;
    if (!pfk_vec_append(&body->blocks, function->blocks, function->listed_block_count) ||
        !pfk_vec_append(&body->successors, function->successors, function->successor_count) ||
        !pfk_vec_append(&body->tree, function->inline_tree, function->inline_node_count) ||
        !pfk_vec_append(&body->probes, function->probes, function->probe_count) ||
        !pfk_add_bolt_function(builder, flags, body))
        return pfk_fail_memory(err);
    const char *broken = pfk_check_bolt_function(
        builder->pool, flags, &builder->functions.items[builder->functions.count - 1]);
    return !broken || pfk_fail(err, PFK_E_ARGUMENT, "%s: %s",
                               pfk_name_excerpt(builder->pool, body->name).text, broken);
}

bool pfk_bolt_build(uint32_t flags, const pfk_bolt_function *functions, size_t count,
                    pfk_profile **profile, pfk_error *err)
{
    *profile = NULL;
    if (flags & ~pfk_bolt_family.flags)
        return pfk_fail(err, PFK_E_ARGUMENT, "BOLT's profiles have no such flags");
    pfk_profile *result = pfk_profile_new(&pfk_bolt_family, NULL);
    pfk_bolt_builder *builder = result ? pfk_bolt_builders_new(result, 1) : NULL;
    pfk_bolt_body body = {0};
    bool ok = builder || pfk_fail_memory(err);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_function(builder, flags, &functions[i], &body, err);
    ok = ok && (pfk_bolt_builders_flush(builder, 1, result) || pfk_fail_memory(err));
    pfk_bolt_builders_free(builder, 1);
    pfk_bolt_body_free(&body);
    if (!ok) {
        pfk_profile_free(result);
        return false;
    }
    result->flags |= flags;
    *profile = result;
    return true;
}
