/* What a format provides, and what it is given. A format knows the model and no other format. */
#ifndef PFK_FORMATS_FORMAT_H
#define PFK_FORMATS_FORMAT_H

#include "base/files/input.h"
#include "base/files/output.h"
#include "base/text/json.h"
#include "formats/observer.h"

/*
 * A reader makes functions with the builders, one per thread, and sets the profile's flags and
 * symbols itself. Afterwards the builders are flushed, and the options other than `threads` and
 * `warnings` are applied; a reader may look at them to save work. Errors need no path.
 */
typedef struct pfk_reader {
    pfk_input *input;
    const char *path; /* for warnings; may be NULL */
    const pfk_read_options *options;
    pfk_profile *profile;
    pfk_pool *pool; /* the profile's; other readers may be using it too */
    void *builders; /* one for each thread, of the family's type; see its io.h */
    unsigned threads;
    pfk_observer *observer; /* usually NULL */
    /* What the file says of itself; copied when the reader is done. */
    bool has_summary;
    pfk_summary summary;
    PFK_VEC(pfk_section) sections;
} pfk_reader;

/* A writer is given only what its format can hold. */
typedef struct pfk_writer {
    const pfk_profile *profile;
    const pfk_pool *pool;
    const struct pfk_usage *usage; /* of a sample profile */
    const pfk_write_options *options;
    pfk_output *output;
    unsigned threads;
    const struct pfk_source_lines *lines; /* for json and pprof to give source lines; or NULL */
} pfk_writer;

/* What a format can hold, beyond functions, lines, call targets and inlinees. */
enum pfk_keeps {
    PFK_KEEPS_CONTEXTS = 1 << 0,
    PFK_KEEPS_PROBES = 1 << 1, /* the flag, and checksums */
    PFK_KEEPS_ATTRIBUTES = 1 << 2,
    PFK_KEEPS_VTABLES = 1 << 3,
    PFK_KEEPS_FLAGS = 1 << 4, /* flow-sensitive, partial and pre-inlined */
    PFK_KEEPS_SYMBOLS = 1 << 5,
    PFK_KEEPS_GUIDS = 1 << 6,
    PFK_KEEPS_WIDE_DISCRIMINATORS = 1 << 7,  /* above 16 bits */
    PFK_KEEPS_METAS_UNDER_CONTEXTS = 1 << 8, /* checksums and attributes of a context's inlinees */
    PFK_KEEPS_SAMPLE_PROFILE = (1 << 9) - 1,
    PFK_KEEPS_VARIANTS = 1 << 9,   /* see model/sample/variants.h */
    PFK_KEEPS_FRACTIONS = 1 << 10, /* and the rest of an unfinished merge */
    /* For a viewer's format, which nobody takes for the profile: it shows a part of any. */
    PFK_KEEPS_AS_VIEW = PFK_KEEPS_SAMPLE_PROFILE | PFK_KEEPS_VARIANTS,
};

struct pfk_format {
    const char *name;
    const pfk_family *family; /* NULL: it holds a profile of any */
    uint32_t kind_mask, kind; /* it holds only profiles whose flags in the mask are these */
    /* Formats of other families that mean this one, when asked for a profile of its family. */
    const char *also_named[2];
    const char *extensions[3]; /* that select it for output, with their dot */
    uint32_t keeps;
    /* What it holds in directives, which llvm_conventions leaves out. */
    uint32_t keeps_in_directives;

    bool is_binary;      /* not for a terminal */
    bool derives_totals; /* stores none, so that they read back as sums */

    /* Whether the start of a file (see pfk_input_head) is of this format. May be NULL. */
    bool (*sniff)(const char *head, size_t size);
    /* Either may be NULL. */
    bool (*read)(pfk_reader *reader, pfk_error *err);
    bool (*write)(const pfk_writer *writer, pfk_error *err);
    /*
     * Why a string cannot be written in `role`, one bit of pfk_role, in a profile with these flags,
     * such as "starts with a digit"; or NULL if it can. May be NULL, for any bytes anywhere.
     */
    const char *(*unspellable)(const pfk_interned *name, uint32_t role, uint32_t flags);
};

/* `unspellable` for a format whose strings end at a NUL. */
const char *pfk_unspellable_with_nul(const pfk_interned *name, uint32_t role, uint32_t flags);

/*
 * The file has something that the profile cannot take in, worded as a noun phrase. Warn that it is
 * dropped if the options allow that, or else fail. `line` may be 0, and `offset` PFK_NO_OFFSET.
 */
PFK_PRINTF(5)
PFK_NODISCARD bool pfk_drop_unread(const pfk_reader *reader, uint64_t line, uint64_t offset,
                                   pfk_error *err, const char *format, ...);

/* Warn that the file does not end in a newline. `line` is its last, or 0 if that is not known. */
void pfk_warn_of_last_line(const pfk_reader *reader, uint64_t line);

/* The format of a file that starts so. Text takes whatever no other claims. */
const pfk_format *pfk_format_of(const char *head, size_t size);

/*
 * Read a file into an empty profile of any family, whose pool may be shared. GUIDs and strings are
 * not yet unified, which saves a merge doing it for each input. After a failure, clear or free the
 * profile.
 */
PFK_NODISCARD bool pfk_read_into(pfk_profile *profile, const char *path,
                                 const pfk_read_options *options, pfk_error *err);

/* pfk_read_file() from an input that is open. `path` is for warnings only, and may be NULL. */
PFK_NODISCARD bool pfk_read_input(pfk_input *input, const char *path,
                                  const pfk_read_options *options, pfk_profile **profile,
                                  pfk_error *err);

/* The same for an observer. The profile then lacks each function that has a bad line. */
PFK_NODISCARD bool pfk_read_observed(pfk_input *input, const char *path,
                                     const pfk_read_options *options, pfk_observer *observer,
                                     pfk_profile **profile, pfk_error *err);

/* Write to an output that is open. `options` is not NULL and names a format. */
PFK_NODISCARD bool pfk_write_to(const pfk_profile *profile, pfk_output *output,
                                const pfk_write_options *options, pfk_error *err);

#endif
