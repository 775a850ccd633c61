#include "model/measure/instr/values.h"

pfk_value_totals pfk_total_values(const pfk_instr_profile *body, pfk_value_kind kind)
{
    pfk_value_totals totals = {0};
    for (size_t i = 0; body->sites.count && i < body->records.count; i++) {
        const pfk_instr_record *record = &body->records.items[i];
        const pfk_instr_site *sites = pfk_instr_sites(body, record, kind);
        totals.sites += record->key.site_counts[kind];
        for (const pfk_instr_site *site = sites; site < sites + record->key.site_counts[kind];
             site++) {
            for (uint32_t j = 0; j < site->count; j++) {
                const pfk_instr_value *value = &pfk_instr_values(body, site)[j];
                totals.count += value->count;
                totals.unknown += value->value ? 0 : value->count;
            }
        }
    }
    return totals;
}
