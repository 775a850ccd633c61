/* Choosing the version of an indexed profile. docs/reference/instr-formats.md gives the rules in
 * words. */
#include "formats/instr/versions.h"

#include "base/error.h"
#include "base/memory/table.h"

/* From PFK_OLDEST_LLVM on. */
static const uint8_t indexed_versions[PFK_NEWEST_LLVM - PFK_OLDEST_LLVM + 1] = {
    6, 7, 7, 7, 8, 9, 10, 11, 12, 12, 12, 13, 14};

enum {
    LAST_RAW_OF_LLVM_14 = 8, /* whose compiler may be too old to read binary IDs */
    PREVIOUS_VERSION_LLVM = 18,
};

unsigned pfk_indexed_version_of_llvm(unsigned release)
{
    return indexed_versions[release - PFK_OLDEST_LLVM];
}

unsigned pfk_llvm_for_indexed_version(unsigned version)
{
    unsigned release = PFK_OLDEST_LLVM;
    while (release < PFK_NEWEST_LLVM && pfk_indexed_version_of_llvm(release) < version)
        release++;
    return release;
}

static pfk_hash_versions only(unsigned version)
{
    return (pfk_hash_versions){(uint8_t)version, (uint8_t)version};
}

pfk_hash_versions pfk_hashes_of_raw(unsigned version)
{
    return only(version == 5    ? 6
                : version < 10  ? PFK_INDEXED_BASELINE
                : version == 10 ? PFK_HASH_VERSION_UNSTATED
                                : PFK_INDEXED_WITH_SHORT_HASHES);
}

pfk_hash_versions pfk_hashes_of_indexed(unsigned version)
{
    return only(version >= PFK_INDEXED_WITH_SHORT_HASHES
                    ? PFK_INDEXED_WITH_SHORT_HASHES
                    : PFK_MAX(PFK_MIN(version, PFK_INDEXED_BASELINE), PFK_INDEXED_WITH_SUMMARY));
}

bool pfk_is_hash_version(uint64_t version)
{
    return version == PFK_HASH_VERSION_UNSTATED ||
           version == pfk_hashes_of_indexed((unsigned)version).oldest;
}

/*
 * Clang packs the kinds of up to ten statements into a hash, six bits each and from 1 to 32. Only
 * for more does it take MD5, which is next to never below 2^48.
 */
static bool is_digest(uint64_t hash)
{
    if (hash >> 60 || !(hash >> 48))
        return hash >> 60;
    for (; hash; hash >>= 6)
        if ((hash & 63) - 1 >= 32)
            return true;
    return false;
}

pfk_hash_evidence pfk_weigh_hashes(const pfk_profile *profile)
{
    const pfk_instr_profile *body = profile->instr;
    pfk_hash_evidence evidence = {0};
    for (size_t i = 0; i < body->records.count; i++) {
        evidence.digests += is_digest(body->records.items[i].key.hash);
        evidence.long_digests += body->records.items[i].key.hash >> 60 != 0;
    }
    pfk_hash_versions inputs =
        body->hash_versions.oldest ? body->hash_versions : only(PFK_HASH_VERSION_UNSTATED);
    bool is_short = !evidence.long_digests &&
                    (inputs.newest == PFK_INDEXED_WITH_SHORT_HASHES ||
                     (inputs.newest == PFK_HASH_VERSION_UNSTATED && evidence.digests));
    evidence.version = inputs.oldest < PFK_INDEXED_BASELINE ? inputs.oldest
                       : is_short                           ? PFK_INDEXED_WITH_SHORT_HASHES
                                                            : PFK_INDEXED_BASELINE;
    return evidence;
}

size_t pfk_instr_features(const pfk_profile *profile,
                          const pfk_instr_feature *features[PFK_MAX_INSTR_FEATURES])
{
    static const pfk_instr_feature all[] = {
        {"counters on loop entries", 20, PFK_INDEXED_WITH_VTABLES},
        {"vtable value sites", 19, PFK_INDEXED_WITH_VTABLES, .can_be_dropped = true},
        {"MC/DC bitmaps in the current layout", 19, PFK_INDEXED_WITH_CURRENT_BITMAPS,
         .can_be_dropped = true},
        {"MC/DC bitmaps", 18, PFK_INDEXED_WITH_BITMAPS, .can_be_dropped = true},
        {"temporal traces", 17, PFK_INDEXED_WITH_TRACES, .can_be_dropped = true},
        {"single-byte coverage", 14, PFK_INDEXED_BASELINE},
        {"counters on function entries", 12, PFK_INDEXED_BASELINE},
        {"context-sensitive records", PFK_OLDEST_LLVM, 5},
    };
    const pfk_instr_profile *body = profile->instr;
    bool has_vtables = false;
    for (size_t i = 0; body->sites.count && i < body->records.count; i++)
        has_vtables |= body->records.items[i].key.site_counts[PFK_VALUE_VTABLE] != 0;
    const bool has[PFK_COUNT_OF(all)] = {
        profile->flags & PFK_LOOP_ENTRIES,
        has_vtables,
        pfk_bitmap_layouts(body) & PFK_CURRENT_BITMAPS,
        pfk_bitmap_layouts(body) & PFK_BITMAPS_OF_LLVM_18,
        profile->flags & PFK_TEMPORAL,
        profile->flags & PFK_BYTE_COVERAGE,
        profile->flags & PFK_ENTRY_FIRST,
        profile->flags & PFK_CS_RECORDS,
    };
    size_t count = 0;
    for (size_t i = 0; i < PFK_COUNT_OF(all); i++)
        if (has[i])
            features[count++] = &all[i];
    return count;
}

bool pfk_writes_vtable_names(const pfk_write_options *options, unsigned version)
{
    return version >= PFK_INDEXED_WITH_VTABLES &&
           (options->instr.keeps_vtable_names ||
            !(options->instr.for_llvm || options->llvm_conventions));
}

/* The one that has to read the profile, or 0. */
static unsigned release_of(const pfk_write_options *options)
{
    return PFK_MIN(options->instr.for_llvm,
                   options->instr.previous_version ? PREVIOUS_VERSION_LLVM : PFK_NEWEST_LLVM);
}

typedef struct choice {
    const pfk_profile *profile;
    const pfk_write_options *options;
    const pfk_instr_feature *features[PFK_MAX_INSTR_FEATURES];
    size_t feature_count;
    unsigned needed;            /* by the features */
    pfk_hash_evidence evidence; /* all 0 for an IR profile */
} choice;

static unsigned oldest_that_holds(const choice *c)
{
    const pfk_instr_profile *body = c->profile->instr;
    unsigned oldest_input = body->hash_versions.oldest ? body->hash_versions.oldest : UINT8_MAX;
    unsigned version = PFK_MAX(PFK_MIN(oldest_input, PFK_INDEXED_BASELINE), c->evidence.version);
    version = PFK_MAX(version, c->needed);
    if (body->vtable_names.count && pfk_writes_vtable_names(c->options, PFK_INDEXED_WITH_VTABLES))
        version = PFK_MAX(version, PFK_INDEXED_WITH_VTABLES);
    /* The compiler that made the profile has to be able to read it. */
    bool may_lack_ids =
        version < PFK_INDEXED_BASELINE ||
        (body->oldest_raw_version && body->oldest_raw_version <= LAST_RAW_OF_LLVM_14);
    return body->binary_ids.count && !may_lack_ids ? PFK_MAX(version, PFK_INDEXED_WITH_IDS)
                                                   : version;
}

/* The release's own, unless under that its compiler would take the hashes for stale. */
static unsigned version_for_release(const choice *c, unsigned release)
{
    unsigned version = pfk_indexed_version_of_llvm(release);
    unsigned newest_input = c->profile->instr->hash_versions.newest;
    if (c->evidence.version && c->evidence.version < PFK_INDEXED_BASELINE &&
        newest_input == c->evidence.version && c->needed <= newest_input)
        return newest_input;
    return c->evidence.long_digests ? PFK_MIN(version, PFK_INDEXED_WITH_SHORT_HASHES - 1) : version;
}

bool pfk_check_release_reads(const pfk_profile *profile, const pfk_write_options *options,
                             unsigned release, pfk_error *err)
{
    const pfk_instr_feature *features[PFK_MAX_INSTR_FEATURES];
    size_t count = release ? pfk_instr_features(profile, features) : 0;
    for (size_t i = 0; i < count; i++) {
        const pfk_instr_feature *feature = features[i];
        if (feature->release <= release)
            continue;
        if (!feature->can_be_dropped || !options->allow_loss)
            return pfk_fail_with(
                err, feature->can_be_dropped ? PFK_REMEDY_ALLOW_LOSS : PFK_REMEDY_NONE, PFK_E_LOSS,
                "the profile has %s, which only LLVM %u and later can read", feature->name,
                feature->release);
        pfk_warn(&options->warnings, PFK_E_LOSS, NULL, 0,
                 "dropped the %s, which only LLVM %u and later can read", feature->name,
                 feature->release);
    }
    return true;
}

/*
 * Whether a function is there under both its long and its short hash. That is all that tells the
 * raw profiles of clang 22 from those of clang 19 to 21. False for lack of memory.
 */
static bool find_both_hashes(const pfk_instr_profile *body, bool *has_both)
{
    const pfk_instr_record *end = body->records.items + body->records.count;
    pfk_table short_ones = {0};
    bool ok = true;
    for (const pfk_instr_record *record = body->records.items; ok && record < end; record++)
        if (record->key.hash == pfk_shorten_hash(record->key.hash) && is_digest(record->key.hash))
            ok = pfk_table_at(&short_ones, record->key.name, record->key.hash);
    for (const pfk_instr_record *record = body->records.items; record < end; record++)
        *has_both |=
            record->key.hash != pfk_shorten_hash(record->key.hash) &&
            pfk_table_find(&short_ones, record->key.name, pfk_shorten_hash(record->key.hash));
    free(short_ones.entries);
    return ok;
}

/* False for lack of memory. */
static bool warn_of_hashes(const choice *c, unsigned version)
{
    pfk_hash_versions inputs = c->profile->instr->hash_versions;
    unsigned written = pfk_hashes_of_indexed(version).oldest;
    const pfk_hash_evidence *evidence = &c->evidence;
    bool spans_old_change = inputs.oldest < PFK_INDEXED_BASELINE && inputs.oldest != inputs.newest;
    bool spans_new_change = inputs.oldest == PFK_INDEXED_BASELINE && evidence->long_digests &&
                            inputs.newest == PFK_INDEXED_WITH_SHORT_HASHES;
    if (!spans_new_change && evidence->long_digests &&
        !find_both_hashes(c->profile->instr, &spans_new_change))
        return false;
    if (spans_old_change || spans_new_change)
        pfk_warn(&c->options->warnings, PFK_E_VERSIONS, NULL, 0,
                 "the inputs are from releases of clang that hash functions differently. Coverage "
                 "tools use all the records; for PGO, version %u selects those of LLVM %u%s. Merge "
                 "the profiles of each release separately",
                 version, pfk_llvm_for_indexed_version(written),
                 written == PFK_INDEXED_BASELINE ? " to 21" : "");
    else if (written < evidence->version &&
             (written < PFK_INDEXED_BASELINE || evidence->digests >= PFK_TELLING_DIGESTS))
        pfk_warn(&c->options->warnings, PFK_E_VERSIONS, NULL, 0,
                 "the profile is from a newer clang, which hashes functions differently. Coverage "
                 "tools use all the records; for PGO, LLVM %u will ignore larger functions. Train "
                 "with that release instead",
                 release_of(c->options));
    return true;
}

static void warn_of_lists(const choice *c, unsigned version)
{
    const pfk_instr_profile *body = c->profile->instr;
    size_t ids = version < PFK_INDEXED_WITH_IDS ? body->binary_ids.count : 0;
    if (ids)
        pfk_warn_with(&c->options->warnings,
                      c->options->instr.for_llvm ? PFK_REMEDY_NONE : PFK_REMEDY_NAME_LLVM,
                      PFK_E_LOSS, NULL, 0,
                      "left out %zu binary ID%s, so that LLVM before 16 can read the profile", ids,
                      pfk_plural(ids));
    size_t names = pfk_writes_vtable_names(c->options, version) ? 0 : body->vtable_names.count;
    if (names && version >= PFK_INDEXED_WITH_VTABLES)
        pfk_warn_with(&c->options->warnings, PFK_REMEDY_KEEP_VTABLE_NAMES, PFK_E_LOSS, NULL, 0,
                      "left out the name%s of %zu vtable%s, as llvm-profdata does; compilers need "
                      "only the GUIDs",
                      pfk_plural(names), names, pfk_plural(names));
}

bool pfk_choose_indexed_version(const pfk_profile *profile, const pfk_write_options *options,
                                unsigned *version, pfk_error *err)
{
    choice c = {profile, options};
    c.feature_count = pfk_instr_features(profile, c.features);
    c.needed = c.feature_count ? c.features[0]->version : 0;
    if (!(profile->flags & PFK_IR_LEVEL))
        c.evidence = pfk_weigh_hashes(profile);
    unsigned release = release_of(options);
    if (!pfk_check_release_reads(profile, options, release, err))
        return false;
    *version = release ? version_for_release(&c, release) : oldest_that_holds(&c);
    if (pfk_bitmap_layouts(profile->instr) == PFK_BITMAPS_OF_LLVM_18 &&
        *version > PFK_INDEXED_WITH_BITMAPS) {
        if (c.needed > PFK_INDEXED_WITH_BITMAPS)
            return pfk_fail(err, PFK_E_LOSS,
                            "no indexed version has both %s and the MC/DC bitmaps of LLVM 18",
                            c.features[0]->name);
        *version = PFK_INDEXED_WITH_BITMAPS;
    }
    if (c.evidence.version && !warn_of_hashes(&c, *version))
        return pfk_fail_memory(err);
    warn_of_lists(&c, *version);
    return true;
}
