/* Checks that all copies of a function agree on its checksum and attributes. */
#include "validate/sample/variant_rules.h"

#include "model/sample/attributes.h"
#include "model/sample/variants.h"

#include <inttypes.h>

typedef struct pfk_name_marks {
    _Atomic uint64_t checksum; /* the first that was seen */
    _Atomic uint32_t marks;    /* PFK_ALWAYS_INLINE, PFK_NOINLINE and those below */
    uint32_t suspect;          /* one more than its index among the suspects, or 0 */
} name_marks;

enum mark {
    WITHOUT_ATTRIBUTES = 1,
    OTHER_CHECKSUM = 2,
    CONTRADICTION = 4,
};

/* All the nodes of one name. */
typedef struct suspect {
    uint32_t name;
    uint64_t lowest, highest; /* checksum */
    uint32_t contradiction;   /* the attributes that one has beside noinline */
    pfk_where first, first_contradiction;
} suspect;

typedef PFK_VEC(suspect) suspects;

static uint32_t contradiction_in(uint32_t attributes)
{
    return attributes & PFK_NOINLINE ? attributes & (PFK_ALWAYS_INLINE | PFK_SHOULD_INLINE) : 0;
}

static bool attributes_differ(uint32_t marks)
{
    return __builtin_popcount(marks & (WITHOUT_ATTRIBUTES | PFK_FUNCTION_ATTRIBUTES)) > 1;
}

static bool is_suspect(uint32_t marks)
{
    return marks & (OTHER_CHECKSUM | CONTRADICTION) || attributes_differ(marks);
}

bool pfk_variant_check_start(pfk_variant_check *check, pfk_audit *audit)
{
    check->audit = audit;
    return !pfk_pool_has_metas(audit->pool) ||
           (check->names =
                pfk_allocate_zeroed(pfk_interner_end(&audit->pool->names), sizeof *check->names));
}

static void scan_node(pfk_variant_check *check, const pfk_record *node)
{
    name_marks *seen = &check->names[node->name];
    pfk_meta meta = pfk_meta_of(check->audit->pool, node);
    uint64_t first = atomic_load_explicit(&seen->checksum, memory_order_relaxed);
    if (meta.checksum && !first)
        atomic_compare_exchange_strong(&seen->checksum, &first, meta.checksum);
    uint32_t marks = meta.attributes & PFK_NOINLINE        ? PFK_NOINLINE
                     : meta.attributes & PFK_ALWAYS_INLINE ? (uint32_t)PFK_ALWAYS_INLINE
                                                           : (uint32_t)WITHOUT_ATTRIBUTES;
    marks |= meta.checksum && first && first != meta.checksum ? OTHER_CHECKSUM : 0;
    marks |= contradiction_in(meta.attributes) ? CONTRADICTION : 0;
    if (marks & ~atomic_load_explicit(&seen->marks, memory_order_relaxed) &&
        is_suspect(atomic_fetch_or(&seen->marks, marks) | marks))
        pfk_note(&check->has_suspects);
}

void pfk_scan_variants(pfk_variant_check *check, const pfk_function *function)
{
    for (const pfk_record *record = function->records; check->names && record < pfk_end(function);
         record++)
        if (pfk_is_node(record))
            scan_node(check, record);
}

static bool examine(pfk_variant_check *check, const pfk_function *function, suspects *found)
{
    for (const pfk_record *node = function->records; node < pfk_end(function); node++) {
        name_marks *seen = &check->names[node->name];
        if (!pfk_is_node(node) || !is_suspect(seen->marks))
            continue;
        if (!pfk_vec_reserve(found, 1))
            return false;
        if (!seen->suspect) {
            found->items[found->count++] = (suspect){node->name, UINT64_MAX};
            seen->suspect = (uint32_t)found->count;
        }
        suspect *it = &found->items[seen->suspect - 1];
        pfk_meta meta = pfk_meta_of(check->audit->pool, node);
        pfk_where where = pfk_where_is(check->audit, function->context);
        where.name = node->name;
        pfk_keep_earlier(&it->first, where);
        it->lowest = meta.checksum ? PFK_MIN(it->lowest, meta.checksum) : it->lowest;
        it->highest = PFK_MAX(it->highest, meta.checksum);
        it->contradiction |= contradiction_in(meta.attributes);
        if (contradiction_in(meta.attributes))
            pfk_keep_earlier(&it->first_contradiction, where);
    }
    return true;
}

static void report(const pfk_variant_check *check, const suspect *it)
{
    pfk_audit *audit = check->audit;
    uint32_t marks = check->names[it->name].marks;
    if (it->contradiction)
        pfk_find(audit, PFK_RULE_ATTRIBUTE_CONFLICT, it->first_contradiction,
                 "it is marked both noinline and %s",
                 pfk_attribute_name(it->contradiction & PFK_ALWAYS_INLINE ? PFK_ALWAYS_INLINE
                                                                          : PFK_SHOULD_INLINE));
    if (marks & OTHER_CHECKSUM)
        pfk_find(audit, PFK_RULE_SEVERAL_CHECKSUMS, it->first,
                 "its copies have different checksums, such as %" PRIu64 " and %" PRIu64,
                 it->lowest, it->highest);
    if (attributes_differ(marks))
        pfk_find(audit, PFK_RULE_ATTRIBUTE_MISMATCH, it->first,
                 "some of its copies are marked %s, and others are not",
                 pfk_attribute_name(marks & PFK_NOINLINE ? PFK_NOINLINE : PFK_ALWAYS_INLINE));
}

static int compare_suspects(const void *a, const void *b, void *pool)
{
    return pfk_compare_names(pool, ((const suspect *)a)->name, ((const suspect *)b)->name);
}

static bool report_conflict(void *context, const pfk_variant_pair *copies)
{
    pfk_audit *audit = context;
    uint64_t first = pfk_meta_of(audit->pool, copies->first).checksum;
    uint64_t second = pfk_meta_of(audit->pool, copies->second).checksum;
    if (first != second)
        pfk_find(audit, PFK_RULE_CHECKSUM_CONFLICT, pfk_where_is(audit, copies->function->context),
                 "%s is listed with the checksums %" PRIu64 " and %" PRIu64
                 ", and the compiler adds the two up",
                 pfk_name_excerpt(audit->pool, copies->first->name).text, first, second);
    return true;
}

bool pfk_report_variants(pfk_variant_check *check)
{
    if (!check->has_suspects)
        return true;
    pfk_audit *audit = check->audit;
    const pfk_profile *profile = audit->profile;
    suspects found = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++)
        ok = examine(check, &profile->sample->functions.items[i], &found);
    if (found.count)
        qsort_r(found.items, found.count, sizeof *found.items, compare_suspects, audit->pool);
    for (size_t i = 0; ok && i < found.count; i++)
        report(check, &found.items[i]);
    free(found.items);
    /* An unfinished merge keeps versions apart on purpose. */
    return ok && (pfk_is_stored_as(audit, "partial") ||
                  pfk_visit_variants(profile, report_conflict, audit));
}

void pfk_variant_check_free(pfk_variant_check *check)
{
    free(check->names);
}
