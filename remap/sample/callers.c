/* A hash table from a call to the checksum of the first of the caller's variants that makes it. */
#include "remap/sample/callers.h"

static uint64_t key_of(const pfk_callers *callers, const pfk_version_symbol *caller,
                       const pfk_version_symbol *callee)
{
    const pfk_version_symbol *symbols = callers->version->symbols;
    return pfk_pair((uint32_t)(caller - symbols) + 1, (uint32_t)(callee - symbols));
}

static bool index_variant(pfk_callers *callers, const pfk_variant *variant)
{
    for (size_t i = 0; i < variant->anchor_count; i++) {
        const pfk_anchor *anchor = &variant->anchors[i];
        for (size_t k = 0; k < anchor->call_count; k++) {
            uint64_t key =
                key_of(callers, variant->symbol, variant->calls[anchor->first_call + k].callee);
            if (!pfk_table_find(&callers->checksums, key, anchor->location) &&
                !pfk_table_add(&callers->checksums, key, anchor->location, variant->checksum))
                return false;
        }
    }
    return true;
}

bool pfk_index_callers(pfk_callers *callers)
{
    for (size_t i = 0; i < callers->version->symbol_count; i++) {
        const pfk_variant *first = callers->version->symbols[i].variant;
        for (const pfk_variant *variant = first; first->next && variant; variant = variant->next)
            if (!index_variant(callers, variant))
                return false;
    }
    return true;
}

pfk_variant *pfk_variant_calling(const pfk_callers *callers, const pfk_version_symbol *symbol,
                                 pfk_location location, const pfk_version_symbol *callee)
{
    const uint64_t *checksum =
        symbol->variant->next
            ? pfk_table_find(&callers->checksums, key_of(callers, symbol, callee), location)
            : NULL;
    return checksum ? pfk_variant_with(symbol, *checksum) : symbol->variant;
}
