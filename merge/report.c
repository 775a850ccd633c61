/* The report of a merge, as JSON. */
#include "base/files/output.h"
#include "merge/outcomes.h"

enum {
    REPORT_VERSION = 1,
};

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_causes(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

static int compare_rows(const void *first, const void *second)
{
    const pfk_input_record *a = first;
    const pfk_input_record *b = second;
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

static void put_input(pfk_json *json, const pfk_input_record *input, double total_mass)
{
    char weight[PFK_WEIGHT_SIZE];
    pfk_json_open_object(json, NULL, PFK_JSON_INLINE);
    pfk_json_string(json, "path", input->path);
    pfk_json_raw(json, "weight", pfk_format_weight(input->weight, weight));
    pfk_json_integer(json, "samples", input->samples);
    pfk_json_double(json, "share", total_mass > 0 ? input->mass / total_mass : 0, 9);
    pfk_json_string(json, "skipped", input->skipped);
    if (input->repaired)
        pfk_json_string(json, "repaired", input->repaired);
    pfk_json_close_object(json);
}

bool pfk_write_inputs_report(const pfk_inputs *inputs,
                             void (*put_details)(pfk_json *json, const void *job), const void *job,
                             const char *path, pfk_error *err)
{
    size_t skipped = pfk_count_skipped_rows(inputs);
    double total_mass = 0;
    for (size_t i = 0; i < inputs->rows.count; i++)
        total_mass += inputs->rows.items[i].mass;
    pfk_buffer out = {0};
    pfk_json json = {.out = &out};
    pfk_json_open_object(&json, NULL, PFK_JSON_LINES);
    pfk_json_integer(&json, "version", REPORT_VERSION);
    pfk_json_integer(&json, "merged", inputs->rows.count - skipped);
    pfk_json_integer(&json, "skipped", skipped);
    put_details(&json, job);
    pfk_json_open_array(&json, "inputs", PFK_JSON_LINES);
    for (size_t i = 0; i < inputs->rows.count; i++)
        put_input(&json, &inputs->rows.items[i], total_mass);
    pfk_json_close_array(&json);
    pfk_json_close_object(&json);
    pfk_put_char(&out, '\n');
    bool ok = pfk_save_file(path, &out, err);
    pfk_buffer_free(&out);
    return ok;
}

static void put_carried(pfk_json *json, const void *statistics)
{
    const pfk_remap_statistics *remapped = statistics;
    pfk_json_open_object(json, "carried", PFK_JSON_INLINE);
    pfk_json_integer(json, "functions", remapped->functions);
    pfk_json_integer(json, "moved", remapped->moved);
    pfk_json_integer(json, "renamed", remapped->renamed);
    pfk_json_integer(json, "dropped", remapped->dropped);
    pfk_json_close_object(json);
}

bool pfk_write_merge_report(const pfk_inputs *inputs, const char *path, pfk_error *err)
{
    return pfk_write_inputs_report(inputs, put_carried, &inputs->remapped, path, err);
}
