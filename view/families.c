/* The rows of the table of views. */
#include "view/families.h"

#include "view/annotate/bolt/lines.h"
#include "view/annotate/instr/lines.h"
#include "view/annotate/sample/lines.h"
#include "view/compare/bolt/overlap.h"
#include "view/order/call_graph.h"
#include "view/order/instr/traces.h"
#include "view/show/bolt/show.h"
#include "view/show/instr/overview.h"
#include "view/show/sample/show.h"

static const char *sample_location(uint32_t flags)
{
    return flags & PFK_PROBES ? "Probe" : "Line offset";
}

static const char *bolt_location(uint32_t flags)
{
    return flags & PFK_BLOCKS ? "Block" : "Offset";
}

static const char *instr_location(uint32_t flags)
{
    (void)flags;
    return "Counter";
}

static const pfk_family_view views[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] =
        {
            .count_title = "Samples",
            .location_word = sample_location,
            .has_stacks = true,
            .prepare = pfk_prepare_sample_show,
            .release = pfk_release_sample_show,
            .put_facts = pfk_put_sample_facts,
            .show_functions = pfk_show_sample_functions,
            .show_symbols = pfk_show_symbol_list,
            .put_sections = pfk_put_section_table,
            .max_count = pfk_max_line_count,
            .entry_count = pfk_sample_entry_count,
            .collect_lines = pfk_collect_sample_lines,
            .write_order = pfk_write_call_graph_order,
        },
    [PFK_FAMILY_BOLT] =
        {
            .count_title = "Samples",
            .location_word = bolt_location,
            .prepare = pfk_prepare_bolt_show,
            .release = pfk_release_bolt_show,
            .put_facts = pfk_put_bolt_facts,
            .show_functions = pfk_show_bolt_functions,
            .max_count = pfk_max_listed_count,
            .entry_count = pfk_bolt_entry_count,
            .collect_lines = pfk_collect_bolt_lines,
            .write_order = pfk_write_call_graph_order,
            .add_overlap = pfk_add_edge_overlap,
        },
    [PFK_FAMILY_INSTR] =
        {
            .count_title = "Counts",
            .location_word = instr_location,
            .prepare = pfk_prepare_instr_show,
            .put_facts = pfk_put_instr_facts,
            .show_functions = pfk_show_instr_records,
            .max_count = pfk_max_listed_count,
            .entry_count = pfk_instr_entry_count,
            .collect_lines = pfk_collect_instr_lines,
            .write_order = pfk_write_trace_order,
        },
};

const pfk_family_view *pfk_view_of(const pfk_profile *profile)
{
    return &views[profile->family->id];
}
