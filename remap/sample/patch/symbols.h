/* What a patch does to the names of functions, as far as that shows without a compiler. */
#ifndef PFK_REMAP_SAMPLE_PATCH_SYMBOLS_H
#define PFK_REMAP_SAMPLE_PATCH_SYMBOLS_H

#include "model/program/program.h"
#include "remap/sample/patch/patch.h"

static inline bool pfk_is_mangled(const char *symbol)
{
    return symbol[0] == '_' && (symbol[1] == 'Z' || symbol[1] == 'R');
}

/* Replacements that apply to every name. Zero it to start. */
typedef struct pfk_respelling {
    pfk_arena arena;
    PFK_VEC(struct pfk_name_replacement) namespaces;
    PFK_VEC(const char *) numbers; /* of the new unique suffixes */
    pfk_table unique_suffixes;     /* by the hash of an old number: an index into those */
} pfk_respelling;

/*
 * Find the inline namespaces that are renamed, and the suffixes of -funique-internal-linkage-names
 * that change with a file's path. `files` is as from pfk_find_patched_sources(). False for lack of
 * memory.
 */
PFK_NODISCARD bool pfk_find_respellings(pfk_respelling *respelling, const pfk_patch *patch,
                                        const pfk_program *program,
                                        const pfk_patch_file *const *files);

void pfk_respelling_free(pfk_respelling *respelling);

/* Make `out` the symbol's new name, given the fate of the line that declares it. */
void pfk_respell(const pfk_respelling *respelling, const char *symbol, pfk_line_fate declaration,
                 pfk_buffer *out);

/* Whether the old line calls or declares the symbol by a name that the new line does not have. */
bool pfk_line_loses_name(pfk_line_fate line, const char *symbol);

#endif
