/* A frame of a context has no checksum, so its function's version is told by the call it makes. */
#ifndef PFK_REMAP_SAMPLE_CALLERS_H
#define PFK_REMAP_SAMPLE_CALLERS_H

#include "base/memory/table.h"
#include "remap/match/version.h"

/* Start it as {version}, and free() the table's entries. */
typedef struct pfk_callers {
    const pfk_code_version *version;
    pfk_table checksums; /* by caller, callee and location; only of callers with several variants */
} pfk_callers;

/* False for lack of memory. */
PFK_NODISCARD bool pfk_index_callers(pfk_callers *callers);

/* The symbol's first variant that makes this call, or else its primary one. */
pfk_variant *pfk_variant_calling(const pfk_callers *callers, const pfk_version_symbol *symbol,
                                 pfk_location location, const pfk_version_symbol *callee);

#endif
