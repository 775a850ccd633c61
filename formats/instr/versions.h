/*
 * Which release of LLVM reads which indexed version, and which version to write.
 *
 * The version of a front-end profile also tells clang how to hash a function, so it is part of the
 * profile's meaning. The hash changed with versions 5, 6, 7 and 13; a *hash version* is the first
 * of the versions that have one hash, with 4 for all before 5.
 */
#ifndef PFK_FORMATS_INSTR_VERSIONS_H
#define PFK_FORMATS_INSTR_VERSIONS_H

#include "model/instr/body.h"

enum {
    PFK_INDEXED_WITH_SUMMARY = 4,
    PFK_INDEXED_BASELINE = 7, /* read since LLVM 12 */
    PFK_INDEXED_WITH_MEMPROF = 8,
    PFK_INDEXED_WITH_IDS = 9,
    PFK_INDEXED_WITH_TRACES = 10,
    PFK_INDEXED_WITH_BITMAPS = 11,
    PFK_INDEXED_WITH_CURRENT_BITMAPS = 12, /* see pfk_bitmap_layout */
    PFK_INDEXED_WITH_VTABLES = 12,
    PFK_INDEXED_WITH_SHORT_HASHES = 13, /* front-end hashes have 60 bits */
    PFK_INDEXED_WITH_PACKED_BITMAPS = 14,
    PFK_NEWEST_INDEXED_VERSION = 14,

    /* In place of a hash version: 7 or 13. Neither text nor raw version 10 tells which. */
    PFK_HASH_VERSION_UNSTATED = 12,

    /* With fewer digests, all may lack the top four bits by chance. */
    PFK_TELLING_DIGESTS = 4,
};

/* What version 13 makes of a front-end hash of versions 7 to 12. */
static inline uint64_t pfk_shorten_hash(uint64_t hash)
{
    return hash & UINT64_MAX >> 4;
}

/* What a release from PFK_OLDEST_LLVM to PFK_NEWEST_LLVM writes. It reads all before that too. */
unsigned pfk_indexed_version_of_llvm(unsigned release);

/* The first release that reads an indexed version. */
unsigned pfk_llvm_for_indexed_version(unsigned version);

pfk_hash_versions pfk_hashes_of_raw(unsigned version);
pfk_hash_versions pfk_hashes_of_indexed(unsigned version);

/* Whether a file of profkit's own may give this number as a hash version. */
bool pfk_is_hash_version(uint64_t version);

/* What the hashes of a front-end profile say of the clang that made them. */
typedef struct pfk_hash_evidence {
    size_t digests;      /* hashes of larger functions, which come from MD5 */
    size_t long_digests; /* those with one of the top four bits, which rule out version 13 */
    unsigned version;    /* the hash version: from the inputs, or else from the above */
} pfk_hash_evidence;

pfk_hash_evidence pfk_weigh_hashes(const pfk_profile *profile);

/* Something in a profile that old compilers cannot read, or would misread. */
typedef struct pfk_instr_feature {
    const char *name;          /* such as "MC/DC bitmaps" */
    unsigned release, version; /* the first that have it */
    bool can_be_dropped;       /* the counters keep their meaning without it */
} pfk_instr_feature;

enum {
    PFK_MAX_INSTR_FEATURES = 8
};

/* Those that the profile has, the newest first. Binary IDs and vtable names are not among them. */
size_t pfk_instr_features(const pfk_profile *profile,
                          const pfk_instr_feature *features[PFK_MAX_INSTR_FEATURES]);

/* Refuse the features that a release lacks, or warn that they are dropped. Release 0 has all. */
PFK_NODISCARD bool pfk_check_release_reads(const pfk_profile *profile,
                                           const pfk_write_options *options, unsigned release,
                                           pfk_error *err);

/* A record without the sites and bitmaps that an indexed version lacks. */
static inline pfk_instr_record pfk_record_in_version(const pfk_instr_profile *body,
                                                     pfk_instr_record record, unsigned version)
{
    if (version < PFK_INDEXED_WITH_VTABLES)
        record.key.site_counts[PFK_VALUE_VTABLE] = 0;
    if (version < (body->bitmap_layouts == PFK_BITMAPS_OF_LLVM_18
                       ? PFK_INDEXED_WITH_BITMAPS
                       : PFK_INDEXED_WITH_CURRENT_BITMAPS))
        record.key.bitmap_size = 0;
    return record;
}

/* The version to write. It refuses, or warns of, what that version leaves out. */
PFK_NODISCARD bool pfk_choose_indexed_version(const pfk_profile *profile,
                                              const pfk_write_options *options, unsigned *version,
                                              pfk_error *err);

/* Whether an indexed file of the chosen version lists the names of vtables. */
bool pfk_writes_vtable_names(const pfk_write_options *options, unsigned version);

#endif
