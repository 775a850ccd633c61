/* Reading and writing profiles. */
#ifndef PROFKIT_IO_H
#define PROFKIT_IO_H

#include <profkit/profile.h>

typedef struct pfk_format pfk_format;

/* The formats are numbered from 0; past the last this gives NULL. */
PFK_API const pfk_format *pfk_format_at(size_t index);

/* NULL if there is none of that name. */
PFK_API const pfk_format *pfk_format_named(const char *name);

/*
 * The format that a file name's extension asks for, a final .zst or .gz aside; or NULL. For BOLT's
 * profiles pfk_write_format() takes .yaml for bolt-yaml.
 */
PFK_API const pfk_format *pfk_format_for_path(const char *path);

PFK_API const char *pfk_format_name(const pfk_format *format);
/* The extension that selects it for output, with its dot; or NULL if none does. */
PFK_API const char *pfk_format_extension(const pfk_format *format);
PFK_API bool pfk_format_can_read(const pfk_format *format);
PFK_API bool pfk_format_can_write(const pfk_format *format);
/* Whether it is for viewers and scripts, so that a profile cannot be read back whole from it. */
PFK_API bool pfk_format_is_view(const pfk_format *format);

/* Whether it is for profiles of this kind: samples, or BOLT's by offsets or by blocks. */
PFK_API bool pfk_format_takes(const pfk_format *format, uint32_t flags);

/* For instrumentation profiles; see instr.h. */
typedef struct pfk_instr_read_options {
    /* For raw profiles that have only counters. Default: PFK_E_UNSUPPORTED. */
    const struct pfk_correlator *correlator;
    /*
     * Take, with the warning PFK_E_REPAIRED, a raw profile that is cut short after its counters.
     * Names that it lacks come from a raw profile with the same records among the files `donors`.
     */
    bool completes_raws;
    const char *const *donors;
    size_t donor_count;
    /*
     * For pfk_instr_show() and pfk_write_instr_overlap(), if they are to print no names: do not
     * read those of an indexed file, which takes most of the time. The profile is of no other use
     * then.
     */
    bool skips_names;
    /* Of a raw profile that has only counters, take just the flags and binary IDs, and warn. */
    bool skips_correlated;
    /* If `cuts_traces`, keep only the first `max_trace_length` functions of each temporal trace. */
    bool cuts_traces;
    uint64_t max_trace_length;
    /* If `has_max_traces`, sample the traces down to `max_traces`. Default: 100. */
    bool has_max_traces;
    uint64_t max_traces;
    PFK_ROOM_TO_GROW(4);
} pfk_instr_read_options;

typedef struct pfk_read_options {
    unsigned threads; /* default: all cores */
    pfk_warnings warnings;
    /* Take input as flow-sensitive if its format cannot say so. */
    bool assume_fs;
    /* Keep this many low bits of flow-sensitive discriminators. Default: all. */
    unsigned fs_discriminator_bits;
    /* If `limit_symbols`, read only the first `symbol_limit` names of the symbol list. */
    bool limit_symbols;
    uint64_t symbol_limit;
    /*
     * Read only the functions of this name or decimal GUID; in a context-sensitive profile, the
     * contexts that end in it, or the one context that is spelt like it, with or without brackets.
     * Finding none is PFK_E_NOT_FOUND. Extbinary is then read, and checked, only where needed.
     * Fdata is always kept whole, since the entries of a function are lines of its callers.
     */
    const char *only_function;
    /* Of an extbinary file, read only the section table; the profile is then empty. */
    bool only_sections;
    /* Drop with a warning, instead of refusing, what is not understood: unknown sections and keys.
     */
    bool allow_loss;
    /*
     * Leave an instrumentation profile as its file has it, for listing it only: repeated records
     * stay apart, and `only_function` does not apply.
     */
    bool as_stored;
    pfk_instr_read_options instr;
    /* Take an empty file, with a warning, as a profile in this format. Default: PFK_E_EMPTY. */
    const pfk_format *format_of_empty;
    /* Asked for the first lines of functions that a pprof profile gives none. May be NULL. */
    const struct pfk_program_provider *provider;
    PFK_ROOM_TO_GROW(6);
} pfk_read_options;

/*
 * Read a profile, recognising its format, and zstd or gzip compression, by content. `path` may be
 * a pipe, or "-" for standard input. `options` may be NULL. On failure `*profile` is NULL.
 */
PFK_API PFK_NODISCARD bool pfk_read_file(const char *path, const pfk_read_options *options,
                                         pfk_profile **profile, pfk_error *err);

/* The same, from `data`, which is borrowed for the call. */
PFK_API PFK_NODISCARD bool pfk_read_memory(const void *data, size_t size,
                                           const pfk_read_options *options, pfk_profile **profile,
                                           pfk_error *err);

/* An entry of an extbinary file's section table. */
typedef struct pfk_section {
    uint64_t type, flags, offset, size;
} pfk_section;

/* What a file said of itself. It does not follow later changes to the profile. */
typedef struct pfk_source {
    const pfk_format *format;
    const pfk_summary *summary; /* as stored, or NULL */
    const pfk_section *sections;
    size_t section_count;
} pfk_source;

/* Borrowed from the profile. NULL unless it was read from one file. */
PFK_API const pfk_source *pfk_profile_source(const pfk_profile *profile);

/* For instrumentation profiles. */
typedef struct pfk_instr_write_options {
    /*
     * Write what this release of llvm-profdata would, from PFK_OLDEST_LLVM to PFK_NEWEST_LLVM.
     * Default: the oldest indexed version that holds the profile.
     */
    unsigned for_llvm;
    /* With `for_llvm`: no indexed version above 11, as llvm-profdata --write-prev-version does. */
    bool previous_version;
    /* Leave out the functions that never ran. */
    bool sparse;
    /* Keep the names of vtables even with `for_llvm` or `llvm_conventions`. */
    bool keeps_vtable_names;
    /* Keep traces whole even with `for_llvm`, which cuts them to 10,000 functions. */
    bool keeps_long_traces;
    PFK_ROOM_TO_GROW(4);
} pfk_instr_write_options;

typedef struct pfk_write_options {
    /* Default: by the path's extension; else extbinary, or for BOLT's profiles their own. */
    const pfk_format *format;
    unsigned threads; /* default: all cores */
    pfk_warnings warnings;
    /* Drop, with a warning, what the format cannot hold. Default: PFK_E_LOSS. */
    bool allow_loss;
    /* Write a profile without functions. Default: PFK_E_EMPTY. */
    bool allow_empty;
    /*
     * Do as llvm-profdata does: ignore the extension, write no #!profkit directives, and only warn
     * of flags and symbol lists that the format cannot hold.
     */
    bool llvm_conventions;
    /* Text: order the functions by name instead of by total, which keeps diffs small. */
    bool by_name;
    /* See pfk_profile_summary(). */
    bool per_context_summary;
    /* Extbinary: 103 (the default) or 104, which is the same but needs LLVM 23. */
    unsigned extbinary_version;
    /* Extbinary: GUIDs as ULEB128, as LLVM 11 wrote them. */
    bool variable_length_md5;
    /* Extbinary: use the layout with vtables even if there are none. */
    bool vtable_layout;
    /* Leave vtables out, with a warning, as compilers before LLVM 22 need. */
    bool drop_vtables;
    /*
     * Gcov: 1 for LLVM, 2 for GCC 12 to 15, 3 for GCC 16. By default it is the version that the
     * profile's flags call for, or else 2.
     */
    unsigned gcov_version;
    pfk_instr_write_options instr;
    /* Pprof and json: give the files and lines of this program. Load it with `source_lines`. */
    const struct pfk_program *program;
    PFK_ROOM_TO_GROW(7);
} pfk_write_options;

/* The format that writing a profile with these flags to `path`, which may be NULL, gives. */
PFK_API const pfk_format *pfk_write_format(uint32_t flags, const char *path,
                                           const pfk_write_options *options);

/*
 * Write a profile. A regular file is replaced whole or not at all; devices, pipes and "-" (standard
 * output) are written directly. A path that ends in .zst or .gz is compressed. `options` may be
 * NULL. The bytes depend on the profile and the options alone.
 */
PFK_API PFK_NODISCARD bool pfk_write_file(const pfk_profile *profile, const char *path,
                                          const pfk_write_options *options, pfk_error *err);

/* The same, into `*data`, which the caller releases with free(). On failure it is NULL. */
PFK_API PFK_NODISCARD bool pfk_write_memory(const pfk_profile *profile,
                                            const pfk_write_options *options, char **data,
                                            size_t *size, pfk_error *err);

/*
 * Whether two paths lead to one regular file, through any links, or would once it is created.
 * Devices and pipes are the same as nothing, since writing to them destroys nothing.
 */
PFK_API bool pfk_same_file(const char *path, const char *other);

#endif
