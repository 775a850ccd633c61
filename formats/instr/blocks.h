/* What raw and indexed files share: the version word, and the blocks of names, IDs and values. */
#ifndef PFK_FORMATS_INSTR_BLOCKS_H
#define PFK_FORMATS_INSTR_BLOCKS_H

#include "base/files/cursor.h"
#include "model/instr/sites.h"

/* The bit of a raw's version word that IR-level builds set for correlation through debug
 * information. Front-end builds do not, so it decides nothing. */
#define PFK_WORD_NEEDS_DEBUG_INFO (1ULL << 59)

/* The bit of an indexed file's that announces a MemProf section. */
#define PFK_WORD_HAS_MEMPROF (1ULL << 62)

/* The flags that a version word stands for. It fails for a bit that is unknown or not `allowed`. */
PFK_NODISCARD bool pfk_flags_of_version_word(const pfk_cursor *at_word, uint64_t word,
                                             uint64_t allowed, uint32_t *flags);
uint64_t pfk_version_word(unsigned version, uint32_t flags);

/* The zeros that follow `size` bytes, up to a multiple of 8. */
static inline uint64_t pfk_padding(uint64_t size)
{
    return -size & 7;
}

static inline uint64_t pfk_load_ordered_u64(const void *bytes, bool big_endian)
{
    return big_endian ? __builtin_bswap64(pfk_load_u64(bytes)) : pfk_load_u64(bytes);
}

static inline uint32_t pfk_load_ordered_u32(const void *bytes, bool big_endian)
{
    return big_endian ? __builtin_bswap32(pfk_load_u32(bytes)) : pfk_load_u32(bytes);
}

/* These take all that is left of `block`. */

/* Intern the names, and append their ids. */
PFK_NODISCARD bool pfk_take_names(pfk_cursor *block, pfk_pool *pool, pfk_ids *names);

PFK_NODISCARD bool pfk_take_binary_ids(pfk_cursor *block, bool big_endian, pfk_instr_profile *body);

/*
 * Take one record's values, and append its sites to the body's. After a failure the body has a part
 * of them.
 */
PFK_NODISCARD bool pfk_take_values(pfk_cursor *cursor, bool big_endian, pfk_instr_profile *body,
                                   uint32_t site_counts[PFK_VALUE_KINDS]);

/* The writers are little-endian, and keep the PFK_MAX_STORED_VALUES largest counts of a site. */

uint64_t pfk_size_of_values(const pfk_instr_profile *body, const pfk_instr_record *record);
void pfk_put_values(pfk_buffer *out, const pfk_instr_profile *body, const pfk_instr_record *record,
                    pfk_instr_value_list *scratch);

void pfk_put_names(pfk_buffer *out, const pfk_pool *pool, const pfk_ids *names);
void pfk_put_binary_ids(pfk_buffer *out, const pfk_instr_profile *body);

/* The zeros that follow `size` bytes. */
static inline void pfk_put_padding(pfk_buffer *out, uint64_t size)
{
    pfk_put_bytes(out, &(uint64_t){0}, (size_t)pfk_padding(size));
}

#endif
