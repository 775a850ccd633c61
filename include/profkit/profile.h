/* A profile in memory, and how to look at it. */
#ifndef PROFKIT_PROFILE_H
#define PROFKIT_PROFILE_H

#include <profkit/error.h>

/* Any number of threads may use a profile at once through calls that take it as const. */
typedef struct pfk_profile pfk_profile;

/* `profile` may be NULL. */
PFK_API void pfk_profile_free(pfk_profile *profile);

/* A deep copy, which can be changed and freed on its own. NULL for lack of memory. */
PFK_API pfk_profile *pfk_profile_clone(const pfk_profile *profile);

/*
 * A call that changes a profile keeps a copy meanwhile, so that a failure leaves the profile as it
 * was. This saves that time and memory; after a failure the profile is then only fit to be freed.
 */
PFK_API void pfk_profile_waive_rollback(pfk_profile *profile);

/*
 * Check the invariants of the in-memory model. Every profile that the library hands out passes, so
 * this is for tests. pfk_validate() is what judges a profile's contents.
 */
PFK_API PFK_NODISCARD bool pfk_profile_check(const pfk_profile *profile, pfk_error *err);

enum pfk_flag {
    /* What kind of profile it is. */
    PFK_CONTEXTS = 1 << 0,          /* functions are keyed by calling context */
    PFK_PROBES = 1 << 1,            /* locations are pseudo probes, and functions have checksums */
    PFK_FS_DISCRIMINATORS = 1 << 2, /* discriminators are flow-sensitive */
    /* What a compiler should make of it. */
    PFK_PARTIAL = 1 << 3,      /* a function that is absent need not be cold */
    PFK_PREINLINED = 1 << 4,   /* the attributes are a pre-inliner's decisions */
    PFK_UNIQUE_NAMES = 1 << 5, /* with PFK_MD5: some hashed name had a ".__uniq." suffix */
    /* How extbinary stores it. */
    PFK_MD5 = 1 << 6,        /* names as GUIDs; always set while some name is known only so */
    PFK_COMPRESSED = 1 << 7, /* sections compressed */
    PFK_SPLIT = 1 << 8,      /* functions without inlinees in a section of their own */
    /*
     * Which compilers read the gcov files that it came from, or built the binary that it is of.
     * This chooses the version of a gcov output. A merge may have several.
     */
    PFK_GCOV_OF_LLVM = 1 << 16,
    PFK_GCOV_OF_GCC_11 = 1 << 17, /* and earlier */
    PFK_GCOV_OF_GCC_12 = 1 << 18, /* to 15 */
    PFK_GCOV_OF_GCC_16 = 1 << 19,
    /* One of BOLT's: it counts the edges and calls of machine code. None of the above applies. */
    PFK_BOLT = 1 << 9,
    PFK_BLOCKS = 1 << 10,      /* by block, with hashes, as in YAML; else by offset, as in fdata */
    PFK_NO_BRANCHES = 1 << 11, /* it has samples instead of edges */
    PFK_BOLTED = 1 << 12,      /* taken from an optimised binary, and translated back */
    PFK_DEPTH_FIRST = 1 << 13, /* blocks are numbered in that order, not by address */
    PFK_STD_HASH = 1 << 14,    /* the hashes are those of the C++ library, not XXH3 */
    PFK_MEMORY_EVENTS = 1 << 15, /* what was sampled includes accesses to memory */
    /* One of LLVM's instrumentation profiles; see instr.h. None of the above applies. */
    PFK_INSTRUMENTED = 1 << 23,
    PFK_IR_LEVEL = 1 << 24,      /* its counters are on CFG edges; else it is a front-end profile */
    PFK_CS_RECORDS = 1 << 25,    /* with PFK_IR_LEVEL: it has context-sensitive records */
    PFK_ENTRY_FIRST = 1 << 26,   /* counter 0 of an IR-level record counts calls */
    PFK_LOOP_ENTRIES = 1 << 27,  /* the entries of loops have counters */
    PFK_BYTE_COVERAGE = 1 << 28, /* a counter is the number of runs that covered its block */
    PFK_ENTRIES_ONLY = 1 << 29,  /* the same, but only functions have one */
    PFK_TEMPORAL = 1 << 30,      /* it has temporal traces */
};

enum pfk_attribute {
    /* Of one context or inlined copy. */
    PFK_WAS_INLINED = 1,
    PFK_SHOULD_INLINE = 2,
    PFK_COUNTED_IN_BASE = 4, /* its samples are also in the function's own profile */
    /* Of a function, wherever it appears. */
    PFK_ALWAYS_INLINE = 8,
    PFK_NOINLINE = 16,
};

/* The word for one flag or attribute bit in files and messages, or NULL if it has none. */
PFK_API const char *pfk_flag_name(uint32_t flag);
PFK_API const char *pfk_attribute_name(uint32_t attribute);

PFK_API uint32_t pfk_profile_flags(const pfk_profile *profile);

/*
 * Set and clear PFK_PARTIAL, PFK_MD5, PFK_COMPRESSED and PFK_SPLIT. Clearing PFK_MD5 fails with
 * PFK_E_LOSS if some name is known only as a GUID.
 */
PFK_API PFK_NODISCARD bool pfk_profile_change_flags(pfk_profile *profile, uint32_t set,
                                                    uint32_t clear, pfk_error *err);

/* Top-level functions, or contexts. */
PFK_API size_t pfk_profile_function_count(const pfk_profile *profile);

/* From the library, it is borrowed from its profile. To it, a `size` of 0 means up to the NUL. */
typedef struct pfk_name {
    const char *string; /* followed by a NUL, and may hold some; NULL if only the GUID is known */
    size_t size;
    uint64_t guid; /* only if `string` is NULL; see pfk_guid_of() */
} pfk_name;

/* LLVM's GUID of a name: the first eight bytes of its MD5, little-endian. */
PFK_API uint64_t pfk_guid_of(const char *string, size_t size);

/* The parts of a sample profile. */
typedef enum pfk_entry_kind {
    PFK_ENTRY_CALLER,   /* an outer frame of the next function's context: name, location */
    PFK_ENTRY_FUNCTION, /* name, count (its total), head, checksum, attributes */
    PFK_ENTRY_LINE,     /* location, count */
    PFK_ENTRY_TARGET,   /* a call from the line before: location, name, count */
    PFK_ENTRY_VTABLE,   /* location, name, count */
    PFK_ENTRY_INLINEE,  /* location, name, count (its total), checksum, attributes */
    PFK_ENTRY_SYMBOL,   /* a name in the symbol list */
} pfk_entry_kind;

typedef struct pfk_entry {
    pfk_entry_kind kind;
    uint32_t depth; /* 0 for a function; one more than its own for what a function or inlinee has */
    uint32_t line, discriminator;
    pfk_name name;
    uint64_t count, head, checksum;
    uint32_t attributes;
} pfk_entry;

/* Return false to stop. */
typedef bool pfk_visitor(void *user, const pfk_entry *entry);

/*
 * Visit the functions from the hottest down. In a sample profile each is followed by its contents
 * in pre-order, and the symbols come last, by name. The other families' contents have types and
 * calls of their own, such as pfk_bolt_visit(). Fails only for lack of memory.
 */
PFK_API PFK_NODISCARD bool pfk_profile_visit(const pfk_profile *profile, pfk_visitor *visit,
                                             void *user, pfk_error *err);

/*
 * The same for the functions of one name, or of its GUID: one, or its contexts or versions.
 * PFK_E_NOT_FOUND if there is none at the top level. The first lookup makes an index of the
 * profile, and later ones take constant time.
 */
PFK_API PFK_NODISCARD bool pfk_profile_visit_function(const pfk_profile *profile, const char *name,
                                                      pfk_visitor *visit, void *user,
                                                      pfk_error *err);

/* Only their entry: that of the hottest, with the totals and heads of all of them added up. */
PFK_API PFK_NODISCARD bool pfk_profile_find(const pfk_profile *profile, const char *name,
                                            pfk_entry *function, pfk_error *err);

/*
 * Find functions, inlined ones too, by a name as a person types it: a symbol, a GUID, a symbol
 * without its file or suffix, or a demangled name, whose outer scopes, template arguments and
 * parameters may be left out. `*count` is how many the closest of those readings finds, and the
 * first `room` of them go to `names`, borrowed from the profile. If there is none it fails with
 * PFK_E_NOT_FOUND, and suggests a name that is near. It takes time in proportion to all the names.
 */
PFK_API PFK_NODISCARD bool pfk_profile_search(const pfk_profile *profile, const char *text,
                                              pfk_name *names, size_t room, size_t *count,
                                              pfk_error *err);

/* The `counts` largest line counts, each at least `min_count`, hold cutoff/10^6 of the total. */
typedef struct pfk_cutoff {
    uint64_t cutoff, min_count, counts;
} pfk_cutoff;

enum {
    PFK_MAX_CUTOFFS = 64
};

/* LLVM's profile summary. It is about line counts; totals and call counts play no part. */
typedef struct pfk_summary {
    uint64_t total; /* saturates */
    uint64_t max_count, max_head, counts, functions;
    size_t cutoff_count;
    pfk_cutoff cutoffs[PFK_MAX_CUTOFFS];
} pfk_summary;

/*
 * Compute the summary, on `threads` threads (0: all cores). The contexts of one function are added
 * up first, as LLVM does by default, unless `per_context` is set.
 */
PFK_API PFK_NODISCARD bool pfk_profile_summary(const pfk_profile *profile, bool per_context,
                                               unsigned threads, pfk_summary *summary,
                                               pfk_error *err);

/* The line counts from which code is hot, and below which it is cold. All zero: LLVM's. */
typedef struct pfk_thresholds {
    struct pfk_threshold {
        bool has_count; /* then the threshold is `count` */
        uint64_t count;
        bool has_cutoff; /* else it is the summary's at this cutoff, by default 990000 or 999999 */
        uint32_t cutoff;
    } hot, cold;
    bool per_context; /* for the summary, where it has to be computed */
    PFK_ROOM_TO_GROW(2);
} pfk_thresholds;

PFK_API uint64_t pfk_hot_threshold(const pfk_summary *summary, const pfk_thresholds *thresholds);
PFK_API uint64_t pfk_cold_threshold(const pfk_summary *summary, const pfk_thresholds *thresholds);

#endif
