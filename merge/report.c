/* The JSON account of a merge. */
#include "base/json.h"
#include "base/output.h"
#include "merge/inputs.h"

#include <inttypes.h>

enum {
    REPORT_VERSION = 1,
    SHARE_SCALE = 1000000000,
};

static void put_input(pfk_buffer *out, const pfk_merge_input *input)
{
    char weight[PFK_WEIGHT_SIZE];
    /* Not %f, whose decimal point depends on the caller's locale. */
    uint64_t share = (uint64_t)(input->share * 2 * (double)SHARE_SCALE + 1) / 2;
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
    size_t skipped = 0;
    for (size_t i = 0; i < inputs->list.count; i++)
        skipped += inputs->list.items[i].skipped != NULL;
    pfk_buffer out = {0};
    pfk_put_format(&out, "{\n  \"version\": %d,\n  \"merged\": %zu,\n  \"skipped\": %zu,\n",
                   REPORT_VERSION, inputs->list.count - skipped, skipped);
    const pfk_carried *carried = &inputs->carried;
    pfk_put_format(&out,
                   "  \"carried\": {\"functions\": %" PRIu64 ", \"moved\": %" PRIu64
                   ", \"renamed\": %" PRIu64 ", \"dropped\": %" PRIu64 "},\n  \"inputs\": [",
                   carried->functions, carried->moved, carried->renamed, carried->dropped);
    for (size_t i = 0; i < inputs->list.count; i++) {
        pfk_put_string(&out, i ? ",\n" : "\n");
        put_input(&out, &inputs->list.items[i]);
    }
    pfk_put_string(&out, "\n  ]\n}\n");
    bool ok = pfk_save_file(path, &out, err);
    pfk_buffer_free(&out);
    return ok;
}
