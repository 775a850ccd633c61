/* Comparing what a sample profile uses with what a format holds, and reducing a copy to fit. */
#include "formats/sample/loss.h"

#include "formats/loss.h"
#include "model/sample/rewriting/flatten.h"
#include "model/sample/rewriting/rewrite.h"
#include "model/sample/rewriting/scale.h"
#include "model/sample/variants.h"

#include <stdio.h>

enum {
    NARROW_DISCRIMINATOR = 0xffff,
    HINT_FLAGS = PFK_FS_DISCRIMINATORS | PFK_PARTIAL | PFK_PREINLINED,
    /* llvm-profdata drops these as a matter of course, and scripts count on that. */
    DROPPED_BY_LLVM = PFK_KEEPS_FLAGS | PFK_KEEPS_SYMBOLS,
};

typedef struct fitting {
    const pfk_profile *profile;
    const pfk_usage *usage;
    const pfk_write_options *options;
    const pfk_format *format;
    uint32_t lost;      /* of pfk_keeps */
    uint8_t *bad_roles; /* by name id: where it cannot be written; NULL if all can */
} fitting;

static bool has_wide_discriminators(const pfk_profile *profile)
{
    uint64_t keys = 0;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        for (const pfk_record *record = function->records; record < pfk_end(function); record++)
            keys |= record->key;
    }
    return (uint32_t)keys > NARROW_DISCRIMINATOR;
}

static const char *describe_flags(uint32_t flags)
{
    switch (flags & HINT_FLAGS) {
    case PFK_FS_DISCRIMINATORS:
        return "the flag for flow-sensitive discriminators";
    case PFK_PARTIAL:
        return "the partial flag";
    case PFK_PREINLINED:
        return "the pre-inlined flag";
    default:
        return "the flow-sensitive, partial or pre-inlined flags";
    }
}

/* No compiler needs this, and the formats that GCC and LLVM's scripts ask for have no room. */
static bool announce_measurement(const fitting *job, uint32_t keeps, pfk_error *err)
{
    const pfk_measurement *measurement = &job->profile->measurement;
    if (keeps & PFK_KEEPS_FLAGS || pfk_format_is_view(job->format) ||
        !pfk_has_measurement(measurement))
        return true;
    char what[512];
    snprintf(
        what, sizeof what,
        "the note that it was made from %s, which keeps it apart from other profiles in a merge",
        pfk_describe_measurement(measurement).text);
    return pfk_announce_loss(job->options, true, what, err);
}

static bool check_features(fitting *job, pfk_error *err)
{
    const pfk_usage *usage = job->usage;
    uint32_t flags = job->profile->flags;
    uint32_t keeps = job->format->keeps;
    bool llvm = job->options->llvm_conventions;
    uint32_t waived = (llvm ? DROPPED_BY_LLVM : 0) | (job->options->allow_loss ? UINT32_MAX : 0);
    if (job->options->drop_vtables) {
        keeps &= ~(uint32_t)PFK_KEEPS_VTABLES;
        waived |= PFK_KEEPS_VTABLES;
    }
    if (llvm) {
        keeps &= ~job->format->keeps_in_directives;
        /* Text shows this flag by its attributes. */
        if (keeps & PFK_KEEPS_ATTRIBUTES && usage->attributes & PFK_SHOULD_INLINE)
            flags &= ~(uint32_t)PFK_PREINLINED;
    }
    const struct {
        uint32_t feature;
        bool present;
        const char *what;
    } features[] = {
        {PFK_KEEPS_CONTEXTS, flags & PFK_CONTEXTS, "calling contexts"},
        {PFK_KEEPS_PROBES, flags & PFK_PROBES || usage->has_checksums,
         "probe checksums, without which probe ids pass for line offsets"},
        {PFK_KEEPS_ATTRIBUTES, usage->attributes, "attributes"},
        {PFK_KEEPS_VTABLES, usage->all_roles & PFK_AS_VTABLE, "vtables"},
        {PFK_KEEPS_METAS_UNDER_CONTEXTS,
         flags & PFK_CONTEXTS && keeps & PFK_KEEPS_CONTEXTS && usage->inlinees_have_metas,
         "the checksums and attributes of inlinees inside a context"},
        {PFK_KEEPS_WIDE_DISCRIMINATORS,
         !(keeps & PFK_KEEPS_WIDE_DISCRIMINATORS) && has_wide_discriminators(job->profile),
         "discriminator bits above the 16th"},
        {PFK_KEEPS_FLAGS, flags & HINT_FLAGS, describe_flags(flags)},
        {PFK_KEEPS_FLAGS, flags & PFK_SPLIT && !(job->format->keeps & PFK_KEEPS_FLAGS),
         "the split layout, which marks functions as flat (!Flat)"},
        {PFK_KEEPS_SYMBOLS, usage->all_roles & PFK_AS_SYMBOL, "the symbol list"},
    };
    for (size_t i = 0; i < PFK_COUNT_OF(features); i++) {
        uint32_t feature = features[i].feature;
        if (!features[i].present || keeps & feature)
            continue;
        job->lost |= feature;
        if (!pfk_announce_loss(job->options, waived & feature, features[i].what, err))
            return false;
    }
    return announce_measurement(job, keeps, err);
}

static bool check_names(fitting *job, pfk_error *err)
{
    uint32_t dropped = (job->lost & PFK_KEEPS_SYMBOLS ? PFK_AS_SYMBOL : 0) |
                       (job->lost & PFK_KEEPS_VTABLES ? PFK_AS_VTABLE : 0);
    pfk_name_roles roles = {job->usage->roles, job->usage->name_end, ~dropped};
    return pfk_find_unspellable(job->profile, roles, job->options, &job->bad_roles, err);
}

static bool keep_record(void *context, const pfk_record *record)
{
    const fitting *job = context;
    pfk_kind kind = pfk_kind_of(record);
    return !(kind == PFK_VTABLE && job->lost & PFK_KEEPS_VTABLES) &&
           !(job->bad_roles && job->bad_roles[record->name] & 1 << kind);
}

static bool keep_function(const fitting *job, const pfk_function *function)
{
    pfk_frames frames = pfk_context_frames(job->profile->pool, function->context);
    for (size_t i = 0; job->bad_roles && i < frames.count; i++)
        if (job->bad_roles[frames.items[i].name] & PFK_AS_KEY)
            return false;
    return true;
}

static void drop_names(fitting *job, pfk_profile *profile)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        pfk_function function = profile->sample->functions.items[i];
        pfk_filter_records(&function, keep_record, job);
        if (keep_function(job, &function))
            profile->sample->functions.items[kept++] = function;
    }
    profile->sample->functions.count = kept;
    kept = 0;
    for (size_t i = 0; i < profile->sample->symbols.count && !(job->lost & PFK_KEEPS_SYMBOLS); i++)
        if (!job->bad_roles || !(job->bad_roles[profile->sample->symbols.items[i]] & PFK_AS_SYMBOL))
            profile->sample->symbols.items[kept++] = profile->sample->symbols.items[i];
    profile->sample->symbols.count = kept;
}

static bool drop_inlinee_metas(void *context, pfk_workspace *work, pfk_function *function)
{
    (void)context;
    for (pfk_record *record = pfk_head(function); record < pfk_end(function); record++)
        record->meta = 0;
    return pfk_canonicalize(work, function);
}

static bool reduce(fitting *job, pfk_profile *profile)
{
    uint32_t lost = job->lost;
    unsigned threads = job->options->threads;
    drop_names(job, profile);
    if (lost & PFK_KEEPS_PROBES)
        profile->flags &= ~(uint32_t)PFK_PROBES;
    /* As in LLVM, the summary still leaves out what a base counts, unless that parts two variants.
     */
    uint32_t unwritten =
        lost & (PFK_KEEPS_CONTEXTS | PFK_KEEPS_WIDE_DISCRIMINATORS) ? 0 : PFK_COUNTED_IN_BASE;
    return (!(lost & PFK_KEEPS_CONTEXTS) || pfk_flatten_contexts(profile, threads)) &&
           (!(lost & (PFK_KEEPS_PROBES | PFK_KEEPS_ATTRIBUTES)) ||
            pfk_mask_metas(profile, lost & PFK_KEEPS_ATTRIBUTES ? unwritten : UINT32_MAX,
                           !(lost & PFK_KEEPS_PROBES), threads)) &&
           (!(lost & PFK_KEEPS_METAS_UNDER_CONTEXTS) ||
            pfk_for_each_function(profile, threads, drop_inlinee_metas, NULL)) &&
           (!(lost & PFK_KEEPS_WIDE_DISCRIMINATORS) ||
            pfk_mask_discriminators(profile, NARROW_DISCRIMINATOR, threads));
}

/* A reader of most formats would add variants up. */
static bool check_finished(const fitting *job, pfk_error *err)
{
    bool has_variants = false;
    if (!(job->format->keeps & PFK_KEEPS_VARIANTS) &&
        !pfk_has_variants(job->profile, &has_variants))
        return pfk_fail_memory(err);
    return !has_variants ||
           (pfk_check_one_version(job->profile, "merge or finalize the profile first", err) &&
            pfk_fail(err, PFK_E_VERSIONS,
                     "variants of a function differ in the attribute counted-in-base; merge or "
                     "finalize the profile first"));
}

bool pfk_fit_to_format(const pfk_profile *profile, const pfk_usage *usage,
                       const pfk_write_options *options, pfk_profile **reduced, pfk_error *err)
{
    fitting job = {profile, usage, options, options->format};
    *reduced = NULL;
    bool ok = check_finished(&job, err) && check_features(&job, err) && check_names(&job, err);
    /* Writers leave out the flags and symbols they cannot hold, so those need no copy. */
    if (ok && (job.lost & ~(uint32_t)DROPPED_BY_LLVM || job.bad_roles)) {
        *reduced = pfk_profile_clone(profile);
        ok = (*reduced && reduce(&job, *reduced)) || pfk_fail_memory(err);
    }
    free(job.bad_roles);
    return ok;
}
