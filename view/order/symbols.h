/* The symbols that an order may name, grouped by the function that a profile knows them as. */
#ifndef PFK_VIEW_ORDER_SYMBOLS_H
#define PFK_VIEW_ORDER_SYMBOLS_H

#include "model/program/program.h"

typedef struct pfk_linked_symbol {
    uint32_t name;
    uint32_t next; /* one more than the index of the next of its group, or 0 */
    uint64_t size; /* 0 if unknown */
} pfk_linked_symbol;

typedef struct pfk_symbol_groups {
    const pfk_profile *profile;
    const pfk_pool *pool; /* of the symbols' names */
    pfk_pool *own_pool;
    PFK_VEC(pfk_linked_symbol)
    symbols; /* in name order. A group's number is one more than the index of its first. */
    pfk_table by_guid;
    uint32_t *by_name; /* in the profile's pool: the number of its group, or 0 */
} pfk_symbol_groups;

/*
 * The symbols are those of `program`, or without one the profile's own names. A function's clones
 * and outlined parts are one group, unless the profile counts machine code and so tells them apart.
 * False for lack of memory. Free the groups either way.
 */
PFK_NODISCARD bool pfk_group_symbols(const pfk_profile *profile, const pfk_program *program,
                                     pfk_symbol_groups *groups);

void pfk_symbol_groups_free(pfk_symbol_groups *groups);

#endif
