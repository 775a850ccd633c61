/*
 * Changing a profile in place. llvm-profdata applies these in the order in which they are declared.
 * Each warns of what functions lose by it. A failure leaves the profile as it was.
 */
#ifndef PROFKIT_TRANSFORM_H
#define PROFKIT_TRANSFORM_H

#include <profkit/convert.h>

typedef struct pfk_transform_options {
    unsigned threads; /* default: all cores */
    pfk_warnings warnings;
    pfk_version_policy versions; /* for the copies of a function that are brought together */
    PFK_ROOM_TO_GROW(8);
} pfk_transform_options;

/*
 * Join the copies of a function that stayed apart, and spread the function attributes. Merges and
 * transforms end with this; call it yourself if writing a profile fails with PFK_E_VERSIONS.
 */
PFK_API PFK_NODISCARD bool
pfk_finalize_profile(pfk_profile *profile, const pfk_transform_options *options, pfk_error *err);

/* Rules for renaming. The first rule for a name wins, and rules do not chain. */
typedef struct pfk_renames pfk_renames;

/*
 * Read lines of the form "OLD NEW"; blank lines and those starting with # are skipped. A name and
 * its GUID in decimal stand for each other. `warnings` may be NULL. On failure `*renames` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_read_renames(const char *path, const pfk_warnings *warnings,
                                            pfk_renames **renames, pfk_error *err);
PFK_API void pfk_renames_free(pfk_renames *renames);

/* Rename functions, frames, inlinees, call targets and vtables, but not the symbol list. */
PFK_API PFK_NODISCARD bool pfk_apply_renames(pfk_profile *profile, const pfk_renames *renames,
                                             const pfk_transform_options *options, pfk_error *err);

/* A context is cold if its total is below the cold threshold. */
typedef struct pfk_cold_contexts {
    bool merge;           /* cut each to its last `kept_frames`, and add up what becomes equal */
    bool trim;            /* drop those that are cold, or still are after merging */
    uint32_t kept_frames; /* default: 1 */
    pfk_thresholds thresholds;
    PFK_ROOM_TO_GROW(2);
} pfk_cold_contexts;

/* A profile without contexts keeps all its functions, with a warning. */
PFK_API PFK_NODISCARD bool pfk_reduce_cold_contexts(pfk_profile *profile,
                                                    const pfk_cold_contexts *cold,
                                                    const pfk_transform_options *options,
                                                    pfk_error *err);

/*
 * Make each context an inlinee of the context that calls it, or without one, add it to the function
 * of its name. With `merged_bases`, inlinees are added there too, and get PFK_COUNTED_IN_BASE.
 */
PFK_API PFK_NODISCARD bool pfk_nest_profile(pfk_profile *profile, bool merged_bases,
                                            const pfk_transform_options *options, pfk_error *err);

/* Add up the contexts of each function; or, if there are none, turn inlinees into calls. */
PFK_API PFK_NODISCARD bool
pfk_flatten_profile(pfk_profile *profile, const pfk_transform_options *options, pfk_error *err);

/* Which top-level functions or contexts to keep. */
typedef struct pfk_filter pfk_filter;

/*
 * Keep what matches `keep` and does not match `drop`. Both are unanchored POSIX extended regular
 * expressions; NULL or "" leaves one out. They are tried on the name, or on the whole context
 * without brackets. A GUID matches in decimal, and as any name that the expression spells out.
 * Fails with PFK_E_ARGUMENT; `*filter` is then NULL.
 */
PFK_API PFK_NODISCARD bool pfk_filter_new(const char *keep, const char *drop, pfk_filter **filter,
                                          pfk_error *err);
PFK_API void pfk_filter_free(pfk_filter *filter);

PFK_API PFK_NODISCARD bool pfk_apply_filter(pfk_profile *profile, const pfk_filter *filter,
                                            const pfk_transform_options *options, pfk_error *err);

/* Keep the top-level functions, and the contexts that end in one, that `program` defines. */
PFK_API PFK_NODISCARD bool pfk_keep_defined(pfk_profile *profile, const pfk_program *program,
                                            const pfk_transform_options *options, pfk_error *err);

#define PFK_WHOLE_SHARE 1000000

/*
 * Keep the hottest functions: at most `most`, and no more than it takes to hold `share` millionths
 * of the samples. 0 sets no such limit. A function has the samples of all its contexts and
 * inlinees.
 */
PFK_API PFK_NODISCARD bool pfk_keep_hottest(pfk_profile *profile, size_t most, uint32_t share,
                                            const pfk_transform_options *options, pfk_error *err);

/* Drop the targets of calls, and keep all other counts. Not for BOLT's profiles. */
PFK_API PFK_NODISCARD bool
pfk_drop_call_targets(pfk_profile *profile, const pfk_transform_options *options, pfk_error *err);

/* Names for a profile's symbol list: the functions that the profiled program had. */
typedef struct pfk_symbol_list pfk_symbol_list;

/* Read one name per line that is not blank. On failure `*symbols` is NULL. */
PFK_API PFK_NODISCARD bool pfk_read_symbol_list(const char *path, pfk_symbol_list **symbols,
                                                pfk_error *err);
PFK_API void pfk_symbol_list_free(pfk_symbol_list *symbols);

PFK_API void pfk_drop_symbol_list(pfk_profile *profile);
PFK_API PFK_NODISCARD bool pfk_add_symbol_list(pfk_profile *profile, const pfk_symbol_list *symbols,
                                               pfk_error *err);

/*
 * Drop the coldest functions until the profile, written with `write` (which may be NULL), takes at
 * most `limit` bytes before any .zst or .gz compression. PFK_E_LIMIT if none would be left.
 */
PFK_API PFK_NODISCARD bool pfk_limit_size(pfk_profile *profile, uint64_t limit,
                                          const pfk_write_options *write,
                                          const pfk_transform_options *options, pfk_error *err);

#endif
