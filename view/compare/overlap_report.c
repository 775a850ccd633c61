/* An overlap in the words of `llvm-profdata overlap --sample`, and as JSON. */
#include "view/compare/json.h"
#include "view/layout.h"

#include <inttypes.h>
#include <profkit/compare.h>

typedef struct request {
    const pfk_overlap *overlap;
    const pfk_comparison_report *report;
} request;

static void put_share(pfk_buffer *out, const char *label, double share)
{
    pfk_put_string(out, label);
    pfk_put_percent(out, share * 100, 3);
    pfk_put_char(out, '\n');
}

static void put_common(pfk_buffer *out, pfk_report_style style, const char *title,
                       const char *things, pfk_common common)
{
    pfk_put_format(out, "  %s overlap: ", title);
    pfk_put_portion(out, style, common.both, common.both + common.only_base + common.only_test, 3);
    pfk_put_format(out,
                   "\n    overlap %s: %" PRIu64 "\n    %s unique in base profile: %" PRIu64
                   "\n    %s unique in test profile: %" PRIu64 "\n",
                   things, common.both, things, common.only_base, things, common.only_test);
}

static void put_shared(pfk_buffer *out, const char *label, pfk_shared shared)
{
    if (shared.is_counted)
        put_share(out, label, shared.share);
}

static void put_by_edge(pfk_buffer *out, const pfk_edge_overlap *by_edge)
{
    put_shared(out, "  Edge overlap: ", by_edge->edges);
    put_shared(out, "  Call overlap: ", by_edge->calls);
    put_shared(out, "  Sampled-place overlap: ", by_edge->samples);
    if (by_edge->changed_functions)
        pfk_put_format(out, "    functions whose blocks are not the same code: %" PRIu64 "\n",
                       by_edge->changed_functions);
}

static void put_program(pfk_buffer *out, pfk_report_style style, const pfk_overlap *overlap)
{
    const pfk_overlap_scores *program = &overlap->program;
    pfk_put_string(out, "Program level:\n");
    put_by_edge(out, &overlap->by_edge);
    put_share(out, "  Whole program profile similarity: ", program->similarity);
    put_share(out, "  Whole program sample overlap: ", program->overlap);
    put_share(out, "    percentage of samples unique in base profile: ", program->base_unique);
    put_share(out, "    percentage of samples unique in test profile: ", program->test_unique);
    pfk_put_format(out,
                   "    total samples in base profile: %" PRIu64
                   "\n    total samples in test profile: %" PRIu64 "\n",
                   program->base_samples, program->test_samples);
    put_common(out, style, "Function", "functions", overlap->functions);
    put_common(out, style, "Hot-function", "hot functions", overlap->hot_functions);
    put_common(out, style, "Hot-block", "hot blocks", overlap->hot_lines);
}

static void put_detail(pfk_buffer *out, pfk_spelling spelling, const pfk_function_overlap *row)
{
    static const size_t next_columns[] = {15, 30, 43, 53, 67, 81, 96, 111};
    const pfk_overlap_scores *scores = &row->scores;
    const double shares[] = {row->base_share, row->test_share,     scores->similarity,
                             scores->overlap, scores->base_unique, scores->test_unique};
    const uint64_t samples[] = {scores->base_samples, scores->test_samples};
    size_t line = out->size;
    for (size_t i = 0; i < PFK_COUNT_OF(next_columns); i++) {
        if (i < PFK_COUNT_OF(shares))
            pfk_put_percent(out, shares[i] * 100, 2);
        else
            pfk_put_decimal(out, samples[i - PFK_COUNT_OF(shares)]);
        pfk_pad_to(out, line, next_columns[i]);
    }
    pfk_spell_text(out, spelling, row->key.string, row->key.size);
    pfk_put_char(out, '\n');
}

static void put_named(pfk_buffer *out, pfk_spelling spelling, const char *before, const char *name,
                      const char *after)
{
    pfk_put_string(out, before);
    pfk_spell_text(out, spelling, name, strlen(name));
    pfk_put_string(out, after);
}

static bool write_overlap(const void *context, pfk_output *output, pfk_buffer *text, pfk_error *err)
{
    const pfk_overlap *overlap = ((const request *)context)->overlap;
    const pfk_comparison_report *report = ((const request *)context)->report;
    pfk_spelling spelling = pfk_spelling_for(report->style, output);
    const char *sum = "Sum of sample counts for profile ";
    if (!overlap->program.base_samples)
        put_named(text, spelling, sum, report->base_name, " is 0.\n");
    if (!overlap->program.test_samples)
        put_named(text, spelling, sum, report->test_name, " is 0.\n");
    if (!overlap->program.base_samples || !overlap->program.test_samples)
        return true;

    put_named(text, spelling, "Profile overlap information for base_profile: ", report->base_name,
              "");
    put_named(text, spelling, " and test_profile: ", report->test_name, "\n");
    put_program(text, report->style, overlap);
    if (overlap->detail_count)
        pfk_put_string(text, "Function-level details:\n"
                             "Base weight    Test weight    Similarity   Overlap   Base unique   "
                             "Test unique   Base samples   Test samples   Function name\n");
    for (size_t i = 0; i < overlap->detail_count; i++) {
        put_detail(text, spelling, &overlap->details[i]);
        if (!pfk_drain_if_long(output, text, err))
            return false;
    }
    return true;
}

bool pfk_write_overlap(const pfk_overlap *overlap, const char *path,
                       const pfk_comparison_report *report, pfk_error *err)
{
    return pfk_write_report(path, write_overlap, &(request){overlap, report}, err);
}

static void put_json_scores(pfk_json *json, const pfk_overlap_scores *scores)
{
    pfk_json_share(json, "similarity", scores->similarity);
    pfk_json_share(json, "overlap", scores->overlap);
    pfk_json_share(json, "base_unique", scores->base_unique);
    pfk_json_share(json, "test_unique", scores->test_unique);
    pfk_json_integer(json, "base_samples", scores->base_samples);
    pfk_json_integer(json, "test_samples", scores->test_samples);
}

static void put_json_common(pfk_json *json, const char *key, pfk_common common)
{
    pfk_json_open_object(json, key, PFK_JSON_INLINE);
    pfk_json_integer(json, "both", common.both);
    pfk_json_integer(json, "only_base", common.only_base);
    pfk_json_integer(json, "only_test", common.only_test);
    pfk_json_close_object(json);
}

static void put_json_shared(pfk_json *json, const char *key, pfk_shared shared)
{
    if (shared.is_counted)
        pfk_json_share(json, key, shared.share);
}

static bool write_json(const void *context, pfk_output *output, pfk_buffer *text, pfk_error *err)
{
    const pfk_overlap *overlap = ((const request *)context)->overlap;
    pfk_json json = pfk_open_overlap_json(text, ((const request *)context)->report);
    put_json_scores(&json, &overlap->program);
    put_json_shared(&json, "edge_overlap", overlap->by_edge.edges);
    put_json_shared(&json, "call_overlap", overlap->by_edge.calls);
    put_json_shared(&json, "sampled_place_overlap", overlap->by_edge.samples);
    pfk_json_nonzero(&json, "changed_functions", overlap->by_edge.changed_functions);
    put_json_common(&json, "functions", overlap->functions);
    put_json_common(&json, "hot_functions", overlap->hot_functions);
    put_json_common(&json, "hot_blocks", overlap->hot_lines);
    pfk_json_open_array(&json, "details", PFK_JSON_LINES);
    for (size_t i = 0; i < overlap->detail_count; i++) {
        const pfk_function_overlap *row = &overlap->details[i];
        pfk_json_open_object(&json, NULL, PFK_JSON_INLINE);
        pfk_json_bytes(&json, "name", row->key.string, row->key.size);
        pfk_json_share(&json, "base_share", row->base_share);
        pfk_json_share(&json, "test_share", row->test_share);
        put_json_scores(&json, &row->scores);
        pfk_json_close_object(&json);
        if (!pfk_drain_if_long(output, text, err))
            return false;
    }
    pfk_json_close_array(&json);
    pfk_close_comparison_json(&json);
    return true;
}

bool pfk_write_overlap_json(const pfk_overlap *overlap, const char *path,
                            const pfk_comparison_report *report, pfk_error *err)
{
    return pfk_write_report(path, write_json, &(request){overlap, report}, err);
}
