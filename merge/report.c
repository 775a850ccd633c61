/* The JSON account of a merge. */
#include "base/files/output.h"
#include "base/text/json.h"
#include "merge/inputs.h"

#include <inttypes.h>

enum {
    REPORT_VERSION = 1,
    SHARE_SCALE = 1000000000,
};

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_causes(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_rows(const void *first, const void *second)
{
    const pfk_ledger_row *a = first;
    const pfk_ledger_row *b = second;
    int order = strcmp(a->path, b->path);
    order = order ? order : COMPARE(pfk_weight_value(a->weight), pfk_weight_value(b->weight));
    order = order ? order : COMPARE(a->samples, b->samples);
    order = order ? order : COMPARE(a->mass, b->mass);
    order = order ? order : COMPARE(a->has_functions, b->has_functions);
    order = order ? order : compare_causes(a->skipped, b->skipped);
    return order ? order : compare_causes(a->blank, b->blank);
}

void pfk_sort_rows(pfk_inputs *inputs)
{
    if (inputs->rows.count)
        qsort(inputs->rows.items, inputs->rows.count, sizeof *inputs->rows.items, compare_rows);
}

size_t pfk_count_skipped_rows(const pfk_inputs *inputs)
{
    size_t skipped = 0;
    for (size_t i = 0; i < inputs->rows.count; i++)
        skipped += inputs->rows.items[i].skipped != NULL;
    return skipped;
}

static void put_input(pfk_buffer *out, const pfk_ledger_row *input, double total_mass)
{
    char weight[PFK_WEIGHT_SIZE];
    double part = total_mass > 0 ? input->mass / total_mass : 0;
    /* Not %f, whose decimal point depends on the caller's locale. */
    uint64_t share = (uint64_t)(part * 2 * (double)SHARE_SCALE + 1) / 2;
    pfk_put_string(out, "    {\"path\": ");
    pfk_put_json_string(out, input->path, strlen(input->path));
    pfk_put_format(out,
                   ", \"weight\": %s, \"samples\": %" PRIu64 ", \"share\": %" PRIu64 ".%09" PRIu64
                   ", \"skipped\": ",
                   pfk_format_weight(input->weight, weight), input->samples, share / SHARE_SCALE,
                   share % SHARE_SCALE);
    if (input->skipped)
        pfk_put_json_string(out, input->skipped, strlen(input->skipped));
    else
        pfk_put_string(out, "null");
    pfk_put_char(out, '}');
}

bool pfk_write_merge_report(const pfk_inputs *inputs, const char *path, pfk_error *err)
{
    size_t skipped = pfk_count_skipped_rows(inputs);
    double total_mass = 0;
    for (size_t i = 0; i < inputs->rows.count; i++)
        total_mass += inputs->rows.items[i].mass;
    pfk_buffer out = {0};
    pfk_put_format(&out, "{\n  \"version\": %d,\n  \"merged\": %zu,\n  \"skipped\": %zu,\n",
                   REPORT_VERSION, inputs->rows.count - skipped, skipped);
    const pfk_carried *carried = &inputs->carried;
    pfk_put_format(&out,
                   "  \"carried\": {\"functions\": %" PRIu64 ", \"moved\": %" PRIu64
                   ", \"renamed\": %" PRIu64 ", \"dropped\": %" PRIu64 "},\n  \"inputs\": [",
                   carried->functions, carried->moved, carried->renamed, carried->dropped);
    for (size_t i = 0; i < inputs->rows.count; i++) {
        pfk_put_string(&out, i ? ",\n" : "\n");
        put_input(&out, &inputs->rows.items[i], total_mass);
    }
    pfk_put_string(&out, "\n  ]\n}\n");
    bool ok = pfk_save_file(path, &out, err);
    pfk_buffer_free(&out);
    return ok;
}
