/* What reading and writing leave to the family of a profile. */
#ifndef PFK_FORMATS_FAMILIES_H
#define PFK_FORMATS_FAMILIES_H

#include "formats/format.h"

#define PFK_VERSION2_FLAG_BITS 16

typedef struct pfk_family_io {
    /* What to write a profile with these flags as, if neither an option nor the path says. */
    const pfk_format *(*default_format)(uint32_t flags);
    /* Why a format that is not for these flags cannot be written, to follow its name. May be NULL.
     */
    const char *(*why_not)(const pfk_format *format, uint32_t flags, pfk_remedy *remedy);
    /* Run one of the family's formats, with all that they have in common around it. */
    bool (*read)(pfk_reader *reader, const pfk_format *format, pfk_error *err);
    /* Apply the options to what was read, from any format. May be NULL. */
    bool (*apply_options)(pfk_profile *profile, const pfk_format *format,
                          const pfk_read_options *options, pfk_error *err);
    /* Finish a profile that is read alone. False for lack of memory. May be NULL. */
    bool (*complete)(pfk_profile *profile, unsigned threads);
    /* Refuse or drop what the format cannot hold, and call pfk_run_writer(). */
    bool (*write)(pfk_writer *writer, pfk_error *err);
    /* The body, as a part of a partial merge; docs/reference/partial-merge.md specifies it. */
    bool (*save)(const pfk_writer *writer, pfk_error *err);
    bool (*load)(pfk_reader *reader, pfk_cursor *in);
    /* Version 2 of that format: the flag of each bit, and the body. Empty in a later family. */
    uint32_t version2_flags[PFK_VERSION2_FLAG_BITS];
    bool (*load_version2)(pfk_reader *reader, pfk_cursor *in);
    /* The whole document of the json format, of which the end may stay in `json->out`. */
    bool (*write_json)(const pfk_writer *writer, pfk_json *json, pfk_error *err);
} pfk_family_io;

const pfk_family_io *pfk_io_of(const pfk_family *family);

PFK_NODISCARD bool pfk_run_writer(const pfk_writer *writer, pfk_error *err);

#endif
