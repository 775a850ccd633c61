/* The call graph of the new version, whose nodes are the primary variants of its symbols. */
#ifndef PFK_REMAP_INSTR_CALL_GRAPH_H
#define PFK_REMAP_INSTR_CALL_GRAPH_H

#include "remap/instr/versions.h"

/* Of several new functions of one name, let the one most like its old match stand for it. */
void pfk_choose_primaries(const pfk_instr_version *new);

/* The indices of the symbols in post-order, to free(); or NULL. */
uint32_t *pfk_callees_first(const pfk_code_version *code);

#endif
