/* The listings of `profkit annotate` for the hottest functions of the latest profile. */
#include "view/annotate/listing.h"
#include "view/report/data.h"

enum {
    BYTES_PER_FUNCTION = 200 /* of listings, for each function that the page may hold */
};

/* By the index of an annotated function: its number if the page has it, or 0. To free(). */
static uint32_t *numbers_of(const pfk_report_data *data, const pfk_annotation *annotation)
{
    const pfk_report_side *side = &data->sides[data->side_count - 1];
    uint32_t *numbers = pfk_allocate_zeroed(annotation->functions.count, sizeof *numbers);
    for (uint32_t name = 1; numbers && name < annotation->name_end; name++) {
        const pfk_annotated_function *function = pfk_annotated_function_named(annotation, name);
        if (function && function->source && data->is_listed[side->numbers[name]])
            numbers[function - annotation->functions.items] = side->numbers[name];
    }
    return numbers;
}

static void put_listing(pfk_json *json, uint32_t number, const pfk_source_listing *listing)
{
    pfk_json_break(json, 0);
    pfk_json_open_array(json, NULL, PFK_JSON_INLINE);
    pfk_json_integer(json, NULL, number);
    pfk_json_string(json, NULL, pfk_source_status_phrase(listing->source.status));
    pfk_json_source_listing(json, listing);
    pfk_json_close_array(json);
}

static bool put_listings(pfk_report_data *data, const pfk_annotation *annotation, pfk_error *err)
{
    pfk_sources sources = {annotation, data->options->source_directories};
    pfk_demangle_cache *demangled = pfk_demangle_cache_new(annotation->pool);
    pfk_source_listing listing = {annotation, {data->options->mangled ? NULL : demangled}};
    pfk_json json = {&data->sources, .is_compact = true};
    pfk_portion *portion = &data->portions[PFK_SOURCE_PORTION];
    uint32_t *numbers = numbers_of(data, annotation);
    bool ok = numbers && demangled;
    for (size_t i = 0; ok && i < annotation->functions.count; i++) {
        portion->all += numbers[i] != 0;
        if (!numbers[i] || data->sources.size / BYTES_PER_FUNCTION >= pfk_most_functions(data))
            continue;
        portion->kept++;
        listing.function = &annotation->functions.items[i];
        ok = pfk_source_of(&sources, listing.function, &listing.source);
        if (ok)
            put_listing(&json, numbers[i], &listing);
    }
    ok = ok && !data->sources.failed ? pfk_check_spares_sources(&sources, data->output_path, err)
                                     : pfk_fail_memory(err);
    free(numbers);
    pfk_demangle_cache_free(demangled);
    pfk_sources_free(&sources);
    return ok;
}

bool pfk_list_report_sources(pfk_report_data *data, pfk_error *err)
{
    const pfk_report_options *options = data->options;
    data->portions[PFK_SOURCE_PORTION].things = "listings";
    if (!data->program || options->omit_source)
        return true;
    pfk_annotation annotation;
    bool ok = pfk_annotation_of(data->sides[data->side_count - 1].profile, data->program,
                                options->read.threads, &annotation, err);
    if (ok)
        ok = put_listings(data, &annotation, err);
    else /* A program without source lines still shows what is stale. */
        ok = err->code != PFK_E_MEMORY && !options->source_directories.count;
    pfk_annotation_free(&annotation);
    return ok;
}
