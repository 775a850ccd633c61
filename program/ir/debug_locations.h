/* The debug metadata of a module: where in the source each instruction is. */
#ifndef PFK_PROGRAM_IR_DEBUG_LOCATIONS_H
#define PFK_PROGRAM_IR_DEBUG_LOCATIONS_H

#include "base/memory/sort.h"
#include "program/ir/module.h"

/* One numbered node of metadata. It has those fields that matter here; a missing one is 0 or NULL.
 */
typedef struct pfk_ir_node {
    pfk_ir_span text; /* what follows its '=' */
    bool is_parsed, is_subprogram;
    bool is_unoptimised; /* of a compilation unit */
    uint32_t line, column, scope_line;
    uint32_t discriminator; /* as stored, of a scope */
    struct pfk_ir_node *scope, *inlined_at, *file, *unit;
    pfk_ir_span name; /* with its quotes: a linkage name, else a plain one; or a file's path */
    uint32_t name_id; /* for whoever interns that */
} pfk_ir_node;

/* Zero it to start. It can be used for one module after another. */
typedef struct pfk_ir_metadata {
    PFK_VEC(pfk_ir_node) nodes;
    PFK_VEC(pfk_sort_item) by_number;
    pfk_ir_span probe_descriptors; /* the list in !llvm.pseudo_probe_desc */
} pfk_ir_metadata;

/* False for lack of memory. */
PFK_NODISCARD bool pfk_ir_index_metadata(pfk_ir_metadata *metadata, const pfk_ir_module *module);

void pfk_ir_metadata_free(pfk_ir_metadata *metadata);

/* The node whose number a token is; or NULL. Its fields are not yet parsed. */
pfk_ir_node *pfk_ir_numbered_node(const pfk_ir_metadata *metadata, pfk_ir_span token);

/* Fill in a node's fields, once. Gives `node`, which may be NULL. */
pfk_ir_node *pfk_ir_parsed(const pfk_ir_metadata *metadata, pfk_ir_node *node);

/* The parsed node after "!dbg" in an instruction's operands or a function's header; or NULL. */
pfk_ir_node *pfk_ir_debug_node(const pfk_ir_metadata *metadata, pfk_ir_span text);

/* The parsed subprogram whose code a location is; or NULL. */
pfk_ir_node *pfk_ir_subprogram_of(const pfk_ir_metadata *metadata, const pfk_ir_node *location);

/* A token as a number, modulo 2^64; 0 if it is none. */
uint64_t pfk_ir_integer(pfk_ir_span token);

#endif
