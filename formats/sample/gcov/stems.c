/* Fitting names to GCC up to version 15, which knows a function by the stem before its first dot.
 */
#include "formats/sample/gcov/gcov.h"

#include "model/sample/rewriting/rewrite.h"
#include "model/suffixes.h"

static size_t stem_size(const pfk_interned *name)
{
    const char *dot = memchr(name->bytes, '.', name->size);
    return dot ? (size_t)(dot - name->bytes) : name->size;
}

/* By name id, the totals of the functions and inlinees of that name. To free(); or NULL. */
static uint64_t *samples_by_name(const pfk_writer *writer)
{
    const pfk_functions *functions = &writer->profile->sample->functions;
    uint64_t *samples = pfk_allocate_zeroed(writer->usage->name_end, sizeof *samples);
    for (size_t i = 0; samples && i < functions->count; i++) {
        const pfk_record *end = pfk_end(&functions->items[i]);
        for (const pfk_record *record = functions->items[i].records; record < end; record++)
            if (pfk_is_node(record))
                pfk_add_to(&samples[record->name], record->count);
    }
    return samples;
}

typedef struct ordering {
    const pfk_writer *writer;
    uint64_t *samples; /* made when the first two names collide */
    pfk_hidden_names hidden;
} ordering;

/* Of two names with one stem, leave the hotter in `*later`. */
static bool order_pair(ordering *o, uint32_t *earlier, uint32_t *later)
{
    if (!o->samples)
        o->samples = samples_by_name(o->writer);
    if (!o->samples)
        return false;
    if (o->samples[*earlier] >= o->samples[*later]) {
        uint32_t hotter = *earlier;
        *earlier = *later;
        *later = hotter;
    }
    o->hidden.count += o->samples[*earlier] != 0;
    if (o->samples[*earlier] > o->samples[o->hidden.hottest])
        o->hidden.hottest = *earlier;
    return true;
}

bool pfk_gcov_order_stems(const pfk_writer *writer, pfk_ids *names, pfk_hidden_names *hidden)
{
    ordering o = {.writer = writer};
    pfk_interner stems;
    pfk_interner_init(&stems);
    /* By stem id, one more than the index of its last name so far. */
    uint32_t *last = pfk_allocate_zeroed(names->count + 1, sizeof *last);
    bool ok = last && pfk_interner_reserve(&stems, names->count);
    for (uint32_t i = 0; ok && i < names->count; i++) {
        const pfk_interned *name = pfk_name_entry(writer->pool, names->items[i]);
        uint32_t stem = pfk_intern(&stems, 0, name->bytes, stem_size(name));
        ok = stem &&
             (!last[stem] || order_pair(&o, &names->items[last[stem] - 1], &names->items[i]));
        last[stem] = i + 1;
    }
    *hidden = o.hidden;
    pfk_interner_free(&stems);
    free(last);
    free(o.samples);
    return ok;
}

pfk_profile *pfk_gcov_join_clones(const pfk_writer *writer)
{
    pfk_profile *joined = pfk_profile_clone(writer->profile);
    uint32_t *renamed = pfk_allocate_zeroed(writer->usage->name_end, sizeof *renamed);
    bool ok = joined && renamed;
    for (uint32_t name = 1; ok && name < writer->usage->name_end; name++)
        if (writer->usage->roles[name] & PFK_IN_FUNCTIONS)
            ok = (renamed[name] = pfk_function_of_symbol(
                      joined->pool, pfk_name_entry(joined->pool, name)->bytes));
    ok = ok && pfk_rename(joined, renamed, writer->threads);
    free(renamed);
    if (!ok)
        pfk_profile_free(joined);
    return ok ? joined : NULL;
}
