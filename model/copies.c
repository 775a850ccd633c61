#include "model/copies.h"

#include "model/sum.h"

#include <inttypes.h>

enum {
    NAMED_CONFLICTS = 3
};

/* `last` has room for the latest record at each depth. */
static bool visit_inlined_copies(const pfk_pool *pool, pfk_function *function, pfk_record **last,
                                 pfk_copies_visitor *visit, void *context)
{
    last[1] = pfk_head(function);
    for (pfk_record *record = pfk_head(function) + 1, *end = pfk_end(function); record < end;
         record++) {
        size_t depth = pfk_depth_of(record);
        pfk_record *sibling = last[depth];
        last[depth] = record;
        last[depth + 1] = pfk_root(function); /* which equals no inlinee */
        if (pfk_likely((sibling->key != record->key) | (sibling->name != record->name)))
            continue;
        pfk_copies copies = {function, sibling, record, false};
        for (size_t above = 1; above < depth && pool->attributes & PFK_COUNTED_IN_BASE; above++)
            if (pfk_meta_of(pool, last[above]).attributes & PFK_COUNTED_IN_BASE)
                copies.under_duplicate = true;
        if (!visit(context, &copies))
            return false;
    }
    return true;
}

bool pfk_visit_copies(const pfk_profile *profile, pfk_copies_visitor *visit, void *context)
{
    if (!profile->pool->has_copies)
        return true;
    pfk_record **last = pfk_allocate(PFK_DEPTHS, sizeof(pfk_record *));
    bool ok = last;
    for (size_t i = 0; ok && i < profile->functions.count; i++) {
        pfk_function *function = &profile->functions.items[i];
        if (i && function[-1].context == function->context)
            ok = visit(context,
                       &(pfk_copies){function, pfk_root(function - 1), pfk_root(function), false});
        ok = ok && visit_inlined_copies(profile->pool, function, last, visit, context);
    }
    free(last);
    return ok;
}

static bool canonicalize(void *context, pfk_workspace *work, pfk_function *function)
{
    (void)context;
    return pfk_canonicalize(work, function);
}

bool pfk_join_copies(pfk_profile *profile, unsigned threads)
{
    return pfk_for_each_function(profile, threads, canonicalize, NULL) && pfk_fold_repeats(profile);
}

/*
 * The copies at a place come in order: up to two without a checksum, then the versions. So a choice
 * is made at the first version and withdrawn if a second one follows.
 */
typedef struct adoption {
    pfk_pool *pool;
    struct choice {
        pfk_record *orphans[2];
        pfk_record *latest; /* the last copy seen at this place */
        uint64_t checksum;
        bool withdrawn;
    } *open; /* by depth */
    PFK_VEC(struct choice) made;
    size_t depths;
} adoption;

static bool close_choice(adoption *job, struct choice *choice)
{
    bool chosen = choice->orphans[0] && choice->checksum && !choice->withdrawn;
    bool ok = !chosen || pfk_vec_push(&job->made, *choice);
    *choice = (struct choice){0};
    return ok;
}

static bool consider(void *context, const pfk_copies *copies)
{
    adoption *job = context;
    if (!job->open && !(job->open = pfk_allocate_zeroed(PFK_DEPTHS, sizeof *job->open)))
        return false;
    size_t depth = pfk_depth_of(copies->first);
    job->depths = PFK_MAX(job->depths, depth + 1);
    struct choice *choice = &job->open[depth];
    if (choice->latest != copies->first) {
        if (!close_choice(job, choice))
            return false;
        if (!pfk_meta_of(job->pool, copies->first).checksum)
            choice->orphans[0] = copies->first;
    }
    choice->latest = copies->second;
    uint64_t checksum = pfk_meta_of(job->pool, copies->second).checksum;
    if (!checksum)
        choice->orphans[1] = copies->second;
    choice->withdrawn |= choice->checksum && choice->checksum != checksum;
    choice->checksum = checksum;
    return true;
}

static bool adopt(pfk_pool *pool, pfk_record *orphan, uint64_t checksum)
{
    return !orphan ||
           pfk_set_meta(pool, orphan, (pfk_meta){checksum, pfk_meta_of(pool, orphan).attributes});
}

bool pfk_adopt_checksums(pfk_profile *profile, unsigned threads)
{
    adoption job = {.pool = profile->pool};
    bool ok = true;
    /* Joining two nodes can bring their inlinees together, hence the rounds. */
    do {
        job.made.count = 0;
        ok = pfk_visit_copies(profile, consider, &job);
        for (size_t depth = 0; ok && depth < job.depths; depth++)
            ok = close_choice(&job, &job.open[depth]);
        for (size_t i = 0; ok && i < job.made.count; i++)
            ok = adopt(job.pool, job.made.items[i].orphans[0], job.made.items[i].checksum) &&
                 adopt(job.pool, job.made.items[i].orphans[1], job.made.items[i].checksum);
        ok = ok && (!job.made.count || pfk_join_copies(profile, threads));
    } while (ok && job.made.count);
    free(job.open);
    free(job.made.items);
    return ok;
}

typedef struct conflict {
    uint32_t name;
    uint64_t checksums[2];
} conflict;

typedef struct conflicts {
    const pfk_pool *pool;
    PFK_VEC(conflict) found;
} conflicts;

static bool note_conflict(void *context, const pfk_copies *copies)
{
    conflicts *job = context;
    conflict found = {copies->first->name,
                      {pfk_meta_of(job->pool, copies->first).checksum,
                       pfk_meta_of(job->pool, copies->second).checksum}};
    return found.checksums[0] == found.checksums[1] || pfk_vec_push(&job->found, found);
}

static int compare_conflicts(const void *a, const void *b, void *pool)
{
    const conflict *first = a;
    const conflict *second = b;
    if (first->name != second->name)
        return pfk_compare_names(pool, first->name, second->name);
    size_t i = first->checksums[0] == second->checksums[0];
    return (first->checksums[i] > second->checksums[i]) -
           (first->checksums[i] < second->checksums[i]);
}

static bool fail_naming(conflicts *job, const char *advice, pfk_error *err)
{
    conflict *found = job->found.items;
    qsort_r(found, job->found.count, sizeof *found, compare_conflicts, (void *)job->pool);
    pfk_buffer list = {0};
    size_t functions = 0;
    for (size_t i = 0; i < job->found.count; i++) {
        if (i && found[i].name == found[i - 1].name)
            continue;
        if (++functions <= NAMED_CONFLICTS)
            pfk_put_format(&list, "%s%.150s (%" PRIu64 " and %" PRIu64 ")", i ? ", " : "",
                           pfk_name_excerpt(job->pool, found[i].name).text, found[i].checksums[0],
                           found[i].checksums[1]);
    }
    if (functions > NAMED_CONFLICTS)
        pfk_put_format(&list, " and %zu more", functions - NAMED_CONFLICTS);
    pfk_error_set(err, PFK_E_VERSIONS, 0, PFK_NO_OFFSET,
                  "different versions of the code: %zu function%s with more than one checksum: "
                  "%.*s; %s",
                  functions, pfk_plural(functions), (int)list.size, list.size ? list.data : "",
                  advice);
    pfk_buffer_free(&list);
    return false;
}

bool pfk_check_one_version(const pfk_profile *profile, const char *advice, pfk_error *err)
{
    conflicts job = {.pool = profile->pool};
    bool ok = (pfk_visit_copies(profile, note_conflict, &job) || pfk_fail_memory(err)) &&
              (!job.found.count || fail_naming(&job, advice, err));
    free(job.found.items);
    return ok;
}

static bool note_copies(void *context, const pfk_copies *copies)
{
    (void)copies;
    *(bool *)context = true;
    return true;
}

bool pfk_has_copies(const pfk_profile *profile, bool *has_copies)
{
    *has_copies = false;
    return pfk_visit_copies(profile, note_copies, has_copies);
}
