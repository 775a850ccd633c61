/* The public builder of sample profiles: it checks each entry, and turns it into a record. */
#include "base/error.h"
#include "model/sample/builder.h"
#include "model/sample/rewriting/rewrite.h"
#include "model/sample/variants.h"

#include <profkit/builder.h>

struct pfk_sample_builder {
    pfk_profile *profile;
    pfk_builder *records;
    PFK_VEC(pfk_frame) callers; /* of the next function */
    PFK_VEC(uint64_t) sums;     /* scratch space, by depth */
    size_t open_depth; /* the greatest that the next entry may have; 0 outside a function */
    bool has_failed;
    pfk_error err;
};

pfk_sample_builder *pfk_sample_builder_new(uint32_t flags)
{
    pfk_sample_builder *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->profile = pfk_profile_new(&pfk_sample_family, NULL);
    self->records = self->profile ? pfk_builders_new(self->profile, 1) : NULL;
    if (!self->records)
        self->has_failed = !pfk_fail_memory(&self->err);
    else if (flags & ~pfk_sample_family.flags)
        self->has_failed =
            !pfk_fail(&self->err, PFK_E_ARGUMENT, "sample profiles have no such flags");
    else
        self->profile->flags = flags;
    return self;
}

/* Backwards, a node comes after its contents, whose sum is then waiting one level below. */
static bool end_function(pfk_sample_builder *self)
{
    self->open_depth = 0;
    self->sums.count = 0;
    for (size_t i = pfk_builder_size(self->records); i--;) {
        pfk_record *record = &self->records->start[i];
        size_t depth = pfk_depth_of(record);
        while (self->sums.count < depth + 2)
            if (!pfk_vec_push(&self->sums, 0))
                return false;
        uint64_t *sums = self->sums.items;
        if (pfk_is_node(record) && !record->count)
            record->count = sums[depth + 1];
        sums[depth + 1] = 0;
        if (pfk_is_node(record) || pfk_is_line(record))
            pfk_add_to(&sums[depth], record->count);
    }
    return pfk_builder_end(self->records);
}

static bool describe_node(pfk_sample_builder *self, pfk_record *node, const pfk_entry *entry)
{
    self->open_depth = pfk_depth_of(node) + 1;
    self->profile->flags |= entry->checksum ? PFK_PROBES : 0;
    return pfk_set_meta(self->profile->pool, node, (pfk_meta){entry->checksum, entry->attributes});
}

static bool begin_function(pfk_sample_builder *self, const pfk_entry *entry, uint32_t name)
{
    self->profile->flags |= self->callers.count ? PFK_CONTEXTS : 0;
    if (!end_function(self) || !pfk_vec_push(&self->callers, (pfk_frame){name}))
        return false;
    uint32_t context =
        pfk_intern_context(self->profile->pool, self->callers.items, self->callers.count);
    self->callers.count = 0;
    return context && pfk_builder_begin(self->records, context, name, entry->count, entry->head) &&
           describe_node(self, self->records->start, entry);
}

static bool add_content(pfk_sample_builder *self, const pfk_entry *entry, size_t depth,
                        uint32_t name)
{
    pfk_builder *records = self->records;
    pfk_kind kind = entry->kind == PFK_ENTRY_INLINEE  ? PFK_NODE
                    : entry->kind == PFK_ENTRY_VTABLE ? PFK_VTABLE
                                                      : PFK_LINE;
    uint64_t key = pfk_key(depth, kind, pfk_location_at(entry->line, entry->discriminator));
    self->open_depth = depth;
    /* A call target needs a line, to which any other of that location is added. */
    return (entry->kind != PFK_ENTRY_TARGET || pfk_builder_add(records, key, 0, 0)) &&
           pfk_builder_add(records, key, entry->count, name) &&
           (kind != PFK_NODE || describe_node(self, records->next - 1, entry));
}

static bool add_entry(pfk_sample_builder *self, const pfk_entry *entry, pfk_error *err)
{
    uint32_t name = 0;
    if ((unsigned)entry->kind > PFK_ENTRY_SYMBOL)
        return pfk_fail(err, PFK_E_ARGUMENT, "an entry is of no known kind");
    if (entry->kind != PFK_ENTRY_LINE) {
        if (!entry->name.string && (!entry->name.guid || entry->kind == PFK_ENTRY_SYMBOL))
            return pfk_fail(err, PFK_E_ARGUMENT, "an entry lacks its name");
        if (!pfk_intern_public_name(self->profile->pool, entry->name, &name, err))
            return false;
        self->profile->flags |= entry->name.string ? 0 : PFK_MD5;
    }
    size_t depth = PFK_MAX(entry->depth, 1);
    if (entry->line > PFK_MAX_LINE)
        return pfk_fail(err, PFK_E_LIMIT, "a line offset is above %d", PFK_MAX_LINE);
    if ((entry->kind == PFK_ENTRY_INLINEE && depth > PFK_MAX_DEPTH) ||
        (entry->kind == PFK_ENTRY_CALLER && self->callers.count + 1 >= PFK_MAX_DEPTH))
        return pfk_fail(err, PFK_E_LIMIT, "calls are nested more than %d deep", PFK_MAX_DEPTH);
    switch (entry->kind) {
    case PFK_ENTRY_SYMBOL:
        return pfk_vec_push(&self->profile->sample->symbols, name) || pfk_fail_memory(err);
    case PFK_ENTRY_CALLER:
        self->open_depth = 0;
        return pfk_vec_push(&self->callers, (pfk_frame){name, entry->line, entry->discriminator}) ||
               pfk_fail_memory(err);
    case PFK_ENTRY_FUNCTION:
        return begin_function(self, entry, name) || pfk_fail_memory(err);
    default:
        if (depth > self->open_depth)
            return pfk_fail(
                err, PFK_E_ARGUMENT,
                "an entry of depth %zu does not follow a function or inlinee that could hold it",
                depth);
        return add_content(self, entry, depth, name) || pfk_fail_memory(err);
    }
}

void pfk_sample_builder_add(pfk_sample_builder *builder, const pfk_entry *entry)
{
    if (builder && !builder->has_failed)
        builder->has_failed = !add_entry(builder, entry, &builder->err);
}

bool pfk_sample_builder_finish(pfk_sample_builder *builder, pfk_profile **profile, pfk_error *err)
{
    *profile = NULL;
    if (!builder)
        return pfk_fail_memory(err);
    pfk_profile *result = builder->profile;
    if (builder->has_failed)
        *err = builder->err;
    bool ok = !builder->has_failed &&
              (!builder->callers.count ||
               pfk_fail(err, PFK_E_ARGUMENT, "the last callers have no function")) &&
              ((end_function(builder) && pfk_builders_flush(builder->records, 1, result)) ||
               pfk_fail_memory(err));
    pfk_builders_free(builder->records, 1, result);
    ok = ok &&
         ((pfk_unify_names(result, 1) && pfk_adopt_checksums(result, 1)) || pfk_fail_memory(err));
    free(builder->callers.items);
    free(builder->sums.items);
    free(builder);
    if (ok)
        *profile = result;
    else
        pfk_profile_free(result);
    return ok;
}
