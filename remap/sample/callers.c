#include "remap/sample/callers.h"

static uint64_t key_of(const pfk_callers *callers, const pfk_symbol *caller,
                       const pfk_symbol *callee)
{
    const pfk_symbol *symbols = callers->version->symbols;
    return pfk_pair((uint32_t)(caller - symbols) + 1, (uint32_t)(callee - symbols));
}

static bool index_outline(pfk_callers *callers, const pfk_outline *outline)
{
    for (size_t i = 0; i < outline->spot_count; i++) {
        const pfk_spot *spot = &outline->spots[i];
        for (size_t k = 0; k < spot->call_count; k++) {
            uint64_t key =
                key_of(callers, outline->symbol, outline->calls[spot->first_call + k].callee);
            if (!pfk_table_find(&callers->checksums, key, spot->location) &&
                !pfk_table_add(&callers->checksums, key, spot->location, outline->checksum))
                return false;
        }
    }
    return true;
}

bool pfk_index_callers(pfk_callers *callers)
{
    for (size_t i = 0; i < callers->version->symbol_count; i++) {
        const pfk_outline *first = callers->version->symbols[i].outline;
        for (const pfk_outline *outline = first; first->next && outline; outline = outline->next)
            if (!index_outline(callers, outline))
                return false;
    }
    return true;
}

pfk_outline *pfk_outline_calling(const pfk_callers *callers, const pfk_symbol *symbol,
                                 pfk_location location, const pfk_symbol *callee)
{
    const uint64_t *checksum =
        symbol->outline->next
            ? pfk_table_find(&callers->checksums, key_of(callers, symbol, callee), location)
            : NULL;
    return checksum ? pfk_outline_with(symbol, *checksum) : symbol->outline;
}
