/*
 * The locations of all functions, gathered from wherever their copies are met. The result does not
 * depend on the order of that, so each thread fills a table of its own.
 */
#ifndef PFK_PROGRAM_LOCATIONS_SITE_TABLE_H
#define PFK_PROGRAM_LOCATIONS_SITE_TABLE_H

#include "model/program/program.h"

/* Orders the copies of a function's code. Where copies differ, the one of lowest rank is used. */
typedef uint64_t pfk_copy_rank;

typedef struct pfk_found_site {
    pfk_site site;
    uint32_t function;
    uint8_t scheme;
    bool lacks_edges;                       /* in some copy, so that the function gets no graph */
    pfk_copy_rank hash_rank, position_rank; /* of the copies that gave those */
    uint64_t last_block; /* tells the block and the instance in which it was last met */
    uint32_t last_callee, last_next[2]; /* keep most repeats out of the links */
} pfk_found_site;

/* To a callee's name, or to the next site. */
typedef struct pfk_site_link {
    uint32_t site, other;
    bool is_edge;
} pfk_site_link;

/* Zero it to start. */
typedef struct pfk_site_table {
    pfk_arena arena;
    PFK_VEC(struct pfk_site_index) by_function; /* by name */
    PFK_VEC(pfk_found_site) sites;              /* what is noted of item 0 is ignored */
    PFK_VEC(pfk_site_link) links;
} pfk_site_table;

void pfk_site_table_free(pfk_site_table *table);

/* An index into `sites`, for a site that is added if new; 0 for lack of memory. */
uint32_t pfk_find_site(pfk_site_table *table, pfk_scheme scheme, uint32_t function,
                       pfk_location location);

/* Within one copy, the first position that is given stays. */
void pfk_note_position(pfk_found_site *found, pfk_copy_rank copy, uint32_t line, uint32_t column);

/* Add the hash, not 0, of one instruction. */
void pfk_note_code(pfk_found_site *found, pfk_copy_rank copy, uint64_t hash);

/* These are false only for lack of memory. */

PFK_NODISCARD bool pfk_note_callee(pfk_site_table *table, uint32_t site, uint32_t name);
PFK_NODISCARD bool pfk_note_edge(pfk_site_table *table, uint32_t from, uint32_t to);

PFK_NODISCARD bool pfk_join_site_tables(pfk_site_table *table, const pfk_site_table *other);

/* Make the bodies of the program's functions. */
PFK_NODISCARD bool pfk_make_bodies(const pfk_site_table *table, pfk_program *program,
                                   unsigned threads);

#endif
