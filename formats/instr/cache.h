/* What a thread's readers keep from one input of a merge to the next. */
#ifndef PFK_FORMATS_INSTR_CACHE_H
#define PFK_FORMATS_INSTR_CACHE_H

#include "formats/format.h"
#include "model/instr/guids.h"

typedef struct pfk_reader_cache {
    pfk_instr_cache base;
    pfk_buffer file, window;            /* bytes of the latest input */
    pfk_guid_index names;               /* each with the GUID that it really has */
    pfk_ids call_targets;               /* scratch, for indices of values */
    struct pfk_raw_template *templates; /* a list, the most recently used first */
} pfk_reader_cache;

/* The cache of the reader's profile. */
PFK_NODISCARD bool pfk_cache_of(pfk_reader *reader, pfk_reader_cache **cache, pfk_error *err);

/* The same, and a cursor over the whole input. */
PFK_NODISCARD bool pfk_open_instr_input(pfk_reader *reader, pfk_reader_cache **cache,
                                        pfk_cursor *file, pfk_error *err);

#endif
