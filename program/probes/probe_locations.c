/*
 * Locations by probe. An inlined call has no probe of its own: its inlinee's first stands for it.
 */
#include "program/dwarf/discriminators.h"
#include "program/locations/locations.h"

enum {
    MAX_REORDERING = 64, /* of occurrences at one instruction */
};

/* What is known of an instance's entry. */
enum {
    UNSEEN,
    HAS_ENTRY_PROBE,
    WAS_PASSED,
};

static uint32_t id_at(const pfk_locator *locator, uint32_t site)
{
    return pfk_line_of(locator->table.sites.items[site].site.location);
}

/* The site of an instance's call, in `*site`; 0 if that is not known. */
static bool locate_call(pfk_locator *locator, uint32_t instance, uint32_t *site)
{
    const pfk_instance *call = &locator->tree.instances.items[instance];
    *site = 0;
    if (!call->called_at[PFK_BY_PROBE])
        return true;
    *site = pfk_locate(locator, PFK_BY_PROBE, call->parent, call->called_at[PFK_BY_PROBE]);
    return *site && pfk_note_call(locator, *site, PFK_SITE_CALL, call->name);
}

/* Some inlined calls leave code but no probe. */
static bool locate_inlined_calls(pfk_locator *locator)
{
    const pfk_binary_function *binary_function = locator->binary_function;
    for (size_t i = 1; binary_function->unit && i < pfk_inlining_of(binary_function)->scope_count;
         i++) {
        uint32_t site;
        if (!locate_call(locator, locator->tree.scope_instances.items[i], &site))
            return false;
        pfk_note_inlined_call(locator, site, &pfk_scopes_of(binary_function)[i]);
    }
    return true;
}

static bool locate_probe(pfk_locator *locator, pfk_occurrence occurrence, uint32_t id,
                         pfk_site_kind kind)
{
    occurrence.site =
        pfk_locate(locator, PFK_BY_PROBE, occurrence.instance, pfk_location_at(id, 0));
    if (!occurrence.site || !pfk_vec_push(&locator->probes, occurrence))
        return false;
    if (kind == PFK_SITE_BLOCK)
        return true;
    if (locator->tree.origins.items[occurrence.instruction].instance == occurrence.instance)
        pfk_note_instruction(locator, occurrence.site, occurrence.instruction);
    return pfk_note_call(locator, occurrence.site, kind,
                         locator->cfg.roles.items[occurrence.instruction].callee);
}

/* For AArch64, clang 22 writes no call probes. The calls' discriminators still tell their ids. */
static bool locate_unwritten_probe(pfk_locator *locator, uint32_t instruction)
{
    const pfk_origin *origin = &locator->tree.origins.items[instruction];
    uint32_t discriminator = origin->row ? origin->row->discriminator : 0;
    return !locator->cfg.roles.items[instruction].kind || !pfk_probe_in(discriminator) ||
           locate_probe(locator, (pfk_occurrence){instruction, origin->instance},
                        pfk_probe_in(discriminator),
                        pfk_marks_indirect_call(discriminator) ? PFK_SITE_INDIRECT_CALL
                                                               : PFK_SITE_CALL);
}

/* List the probes of the binary function's instructions. */
static bool locate_own_probes(pfk_locator *locator)
{
    const pfk_probes *probes = &locator->symbol_index->probes;
    const pfk_sort_item *placed = probes->by_address.items;
    size_t count = probes->by_address.count;
    size_t next = 0;
    locator->probes.count = 0;
    for (uint32_t i = 0; i < locator->cfg.code.count; i++) {
        uint64_t address = locator->cfg.code.items[i].address;
        if (next < count && placed[next].key < address)
            next = pfk_count_below(placed, count, address);
        for (; next < count && placed[next].key == address; next++) {
            const pfk_probe *probe = &probes->probes.items[placed[next].value];
            pfk_occurrence occurrence = {i};
            if (!pfk_instance_of_node(&locator->tree, probe->node, &occurrence.instance) ||
                !locate_probe(locator, occurrence, probe->id, probe->kind))
                return false;
        }
        if (!probes->has_calls && !locate_unwritten_probe(locator, i))
            return false;
    }
    return true;
}

/*
 * At one instruction the file lists inlinees last. So a call goes after the probe with the next
 * lower id, which is of its own block, or else before them all.
 */
static bool pass_call(pfk_locator *locator, pfk_occurrence call)
{
    if (!pfk_vec_push(&locator->graph.occurrences, call))
        return false;
    pfk_occurrence *occurrences = locator->graph.occurrences.items;
    size_t last = locator->graph.occurrences.count - 1;
    size_t place = last;
    uint32_t lower = 0;
    for (size_t i = last;
         i-- && last - i < MAX_REORDERING && occurrences[i].instruction == call.instruction;) {
        uint32_t id = id_at(locator, occurrences[i].site);
        if (occurrences[i].instance != call.instance)
            continue;
        if (id > lower && id < id_at(locator, call.site)) {
            lower = id;
            place = i + 1;
        } else if (!lower) {
            place = i;
        }
    }
    memmove(occurrences + place + 1, occurrences + place, (last - place) * sizeof call);
    occurrences[place] = call;
    return true;
}

/* Pass a probe, and the inlined calls that it begins. */
static bool pass_probe(pfk_locator *locator, pfk_occurrence occurrence, uint32_t *entries)
{
    if (!pfk_vec_push(&locator->graph.occurrences, occurrence))
        return false;
    bool begins = id_at(locator, occurrence.site) == PFK_ENTRY_PROBE;
    for (; occurrence.instance && (begins || entries[occurrence.instance] == UNSEEN);
         begins = false) {
        entries[occurrence.instance] = WAS_PASSED;
        if (!locate_call(locator, occurrence.instance, &occurrence.site))
            return false;
        occurrence.instance = locator->tree.instances.items[occurrence.instance].parent;
        if (occurrence.site && !pass_call(locator, occurrence))
            return false;
    }
    return true;
}

static bool pass_probes(pfk_locator *locator)
{
    const pfk_occurrence *probes = locator->probes.items;
    uint32_t *entries = pfk_zeroed_scratch(locator, locator->tree.instances.count);
    for (size_t i = 0; entries && i < locator->probes.count; i++)
        if (id_at(locator, probes[i].site) == PFK_ENTRY_PROBE)
            entries[probes[i].instance] = HAS_ENTRY_PROBE;
    for (size_t i = 0; entries && i < locator->probes.count; i++)
        if (!pass_probe(locator, probes[i], entries))
            return false;
    return entries;
}

static void enter(const pfk_locator *locator, const pfk_occurrence *probe, uint32_t *current)
{
    if (locator->table.sites.items[probe->site].site.kind == PFK_SITE_BLOCK)
        current[probe->instance] = probe->site;
}

/*
 * An instruction belongs to the latest block probe of its instance; but to the next one, if that is
 * the first in its machine block, because scheduling moves instructions past probes.
 */
static bool take_fingerprints(pfk_locator *locator)
{
    const pfk_occurrence *probes = locator->probes.items;
    uint32_t *current = pfk_zeroed_scratch(locator, locator->tree.instances.count);
    size_t next = 0;
    for (size_t b = 0; current && b < locator->cfg.blocks.count; b++) {
        const pfk_cfg_block *block = &locator->cfg.blocks.items[b];
        size_t end = next;
        while (end < locator->probes.count && probes[end].instruction < block->end)
            end++;
        for (size_t i = end; i-- > next;)
            enter(locator, &probes[i], current);
        for (uint32_t i = block->first; i < block->end; i++) {
            for (; next < end && probes[next].instruction == i; next++)
                enter(locator, &probes[next], current);
            pfk_note_instruction(locator, current[locator->tree.origins.items[i].instance], i);
        }
    }
    return current;
}

bool pfk_locate_probes(pfk_locator *locator)
{
    const pfk_unit *unit = locator->binary_function->unit;
    return !locator->symbol_index->probes.probes.count || (unit && unit->gcc_version) ||
           (locate_own_probes(locator) && locate_inlined_calls(locator) &&
            (!locator->probes.count || (pass_probes(locator) && take_fingerprints(locator) &&
                                        pfk_connect_occurrences(locator))));
}
