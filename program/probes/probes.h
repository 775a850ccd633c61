/* LLVM's pseudo probes: the sections .pseudo_probe_desc and .pseudo_probe. */
#ifndef PFK_PROGRAM_PROBES_PROBES_H
#define PFK_PROGRAM_PROBES_PROBES_H

#include "program/elf/image.h"

typedef struct pfk_descriptor {
    uint64_t checksum;
    uint32_t name;
    uint32_t attributes; /* provisional; see pfk_program_options */
} pfk_descriptor;

/* The probe of a function's first block. */
#define PFK_ENTRY_PROBE 1

#define PFK_NO_PARENT UINT32_MAX

/* A function, or an inlined copy of one. */
typedef struct pfk_probe_node {
    uint32_t name;
    uint32_t parent; /* an earlier node, or PFK_NO_PARENT */
    uint32_t site;   /* the parent's call probe; 0 if unknown */
} pfk_probe_node;

typedef struct pfk_probe {
    uint32_t node;
    uint32_t discriminator; /* in flow-sensitive builds */
    uint16_t id;
    uint8_t kind; /* a pfk_site_kind */
} pfk_probe;

/* Zero it to start. */
typedef struct pfk_probes {
    PFK_VEC(pfk_descriptor) descriptors; /* in file order; a name may repeat */
    PFK_VEC(pfk_probe_node) nodes;
    PFK_VEC(pfk_probe) probes;
    PFK_VEC(pfk_sort_item) by_guid;    /* indices into `descriptors` */
    PFK_VEC(pfk_sort_item) by_address; /* indices into `probes`; in file order at one address */
    PFK_VEC(pfk_sort_item) entries;    /* by address: the name of a function that starts there */
    bool has_calls;                    /* some probe is of a call */
    pfk_ids unplaced;                  /* the names of missing symbols that probes hang on */
    pfk_ids ambiguous; /* the names that several functions with probes have as their symbol */
} pfk_probes;

PFK_NODISCARD bool pfk_read_descriptors(pfk_probes *probes, pfk_pool *pool, pfk_cursor section);

/* Probes name a symbol by the GUID of its name. */
typedef struct pfk_probe_symbols {
    const pfk_symbol *items;
    const pfk_sort_item *by_guid; /* sorted: an index into `items` */
    size_t count;
} pfk_probe_symbols;

/*
 * Call this after reading the descriptors. Probes are placed relative to a symbol. They are left
 * out if it is missing, as when the linker discarded the code, or if it is ambiguous.
 */
PFK_NODISCARD bool pfk_read_probes(pfk_probes *probes, pfk_pool *pool, pfk_cursor section,
                                   pfk_probe_symbols symbols);

void pfk_probes_free(pfk_probes *probes);

/* The name in the descriptor of this GUID, or else the GUID as a name. 0 for lack of memory. */
uint32_t pfk_name_of_probed(const pfk_probes *probes, pfk_pool *pool, uint64_t guid);

static inline bool pfk_has_probes_in(const pfk_probes *probes, pfk_range code)
{
    size_t next = pfk_count_below(probes->by_address.items, probes->by_address.count, code.start);
    return next < probes->by_address.count && probes->by_address.items[next].key < code.end;
}

#endif
