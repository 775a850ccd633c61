/* pfk_show(): works out what the parts share, and writes them in order. */
#include "formats/select.h"
#include "view/show/heat.h"
#include "view/show/parts.h"

#include <inttypes.h>

enum {
    FUNCTION_PARTS = PFK_SHOW_FUNCTIONS | PFK_SHOW_JSON,
    NEEDS_LISTING = PFK_SHOW_FUNCTIONS | PFK_SHOW_HOT_LIST,
    NEEDS_USAGE = NEEDS_LISTING | PFK_SHOW_OVERVIEW | PFK_SHOW_JSON | PFK_SHOW_SYMBOLS,
    NEEDS_SUMMARY = PFK_SHOW_OVERVIEW | PFK_SHOW_SUMMARY | PFK_SHOW_HOT_LIST,
};

static bool show_symbols(const pfk_showing *show, pfk_error *err)
{
    const pfk_pool *pool = show->profile->pool;
    pfk_ids symbols = {0};
    bool ok = pfk_sorted_names(pool, &show->usage, PFK_AS_SYMBOL, &symbols);
    pfk_put_string(show->text, "======== Dump profile symbol list ========\n");
    for (size_t i = 0; i < symbols.count; i++) {
        pfk_spell_name(show->text, show->spelling, pool, symbols.items[i]);
        pfk_put_char(show->text, '\n');
    }
    free(symbols.items);
    return ok || pfk_fail_memory(err);
}

/* Millionths as a percentage, without trailing zeros. */
static void put_cutoff(pfk_buffer *out, uint64_t cutoff)
{
    pfk_put_decimal(out, cutoff / 10000);
    if (cutoff % 10000)
        pfk_put_char(out, '.');
    for (uint64_t place = 10000; cutoff % place; place /= 10)
        pfk_put_decimal(out, cutoff % place / (place / 10));
}

static void show_summary(const pfk_summary *summary, pfk_buffer *out)
{
    pfk_put_format(out,
                   "Total functions: %" PRIu64 "\nMaximum function count: %" PRIu64
                   "\nMaximum internal block count: 0\nTotal number of blocks: %" PRIu64
                   "\nTotal count: %" PRIu64 "\nDetailed summary:\n",
                   summary->functions, summary->max_head, summary->counts, summary->total);
    for (size_t i = 0; i < summary->cutoff_count; i++) {
        const pfk_cutoff *entry = &summary->cutoffs[i];
        /* LLVM divides in single precision, which shows in the last digit. */
        float percent =
            summary->counts ? 100.0F * (float)entry->counts / (float)summary->counts : 0;
        pfk_put_format(out, "%" PRIu64 " blocks (", entry->counts);
        pfk_put_percent(out, percent, 2);
        pfk_put_format(out, ") with count >= %" PRIu64 " account for ", entry->min_count);
        put_cutoff(out, entry->cutoff);
        pfk_put_string(out, "% of the total counts.\n");
    }
}

/* Past the format's checks: a look at a profile is not refused for a name that is not UTF-8. */
static bool show_json(const pfk_showing *show, pfk_error *err)
{
    pfk_write_options options = {.format = pfk_format_named("json"),
                                 .llvm_conventions = show->options->style.llvm_conventions};
    pfk_writer writer = {.profile = show->profile,
                         .pool = show->profile->pool,
                         .usage = &show->usage,
                         .options = &options,
                         .output = show->output,
                         .threads = show->threads};
    return pfk_output_drain(show->output, show->text, err) && options.format->write(&writer, err);
}

static bool prepare(pfk_showing *show, uint32_t parts, pfk_error *err)
{
    const pfk_profile *profile = show->profile;
    if ((parts & NEEDS_USAGE && !pfk_usage_of(profile, &show->usage)) ||
        (parts & NEEDS_LISTING && !pfk_listing_by_total(profile, &show->usage, &show->listing)))
        return pfk_fail_memory(err);
    if (parts & NEEDS_SUMMARY && !pfk_stated_summary(profile, show->options->thresholds.per_context,
                                                     show->threads, &show->summary, err))
        return false;
    show->hot_from = pfk_hot_threshold(&show->summary, &show->options->thresholds);
    return true;
}

static bool show_parts(pfk_showing show, uint32_t parts, pfk_error *err)
{
    bool is_flow = show.profile->flags & PFK_FLOW;
    bool ok = prepare(&show, parts, err) &&
              (!(parts & PFK_SHOW_OVERVIEW) || pfk_show_overview(&show, err)) &&
              (!(parts & PFK_SHOW_FUNCTIONS) ||
               (is_flow ? pfk_show_flow_functions : pfk_show_functions)(&show, err)) &&
              (!(parts & PFK_SHOW_JSON) || show_json(&show, err)) &&
              (!(parts & PFK_SHOW_SYMBOLS) || show_symbols(&show, err));
    if (ok && parts & PFK_SHOW_SUMMARY)
        show_summary(&show.summary, show.text);
    ok = ok && (!(parts & PFK_SHOW_HOT_LIST) || pfk_show_hot_list(&show, err));
    if (ok && parts & PFK_SHOW_SECTIONS)
        pfk_show_sections(show.profile->source, show.text);
    pfk_listing_free(&show.listing);
    pfk_usage_free(&show.usage);
    return ok;
}

typedef struct request {
    const pfk_profile *profile;
    const pfk_profile *chosen; /* just the functions to print, or NULL for all */
    const pfk_show_options *options;
} request;

static bool write_parts(const void *context, pfk_output *output, pfk_buffer *text, pfk_error *err)
{
    const request *asked = context;
    uint32_t parts = asked->options->parts ? asked->options->parts : PFK_SHOW_OVERVIEW;
    pfk_table arrivals = {0};
    pfk_showing whole = {.profile = asked->profile,
                         .options = asked->options,
                         .spelling = pfk_spelling_for(asked->options->style, output),
                         .threads = pfk_thread_count(asked->options->threads),
                         .output = output,
                         .text = text,
                         .arrivals = &arrivals};
    bool ok = (!(parts & NEEDS_LISTING) || pfk_count_arrivals(asked->profile, &arrivals)) &&
              (!asked->options->style.demangle ||
               (whole.spelling.demangled = pfk_demangle_cache_new(asked->profile->pool)));
    pfk_showing chosen = whole;
    chosen.profile = asked->chosen;
    ok = !ok ? pfk_fail_memory(err)
         : !asked->chosen
             ? show_parts(whole, parts, err)
             : show_parts(whole, parts & PFK_SHOW_OVERVIEW, err) &&
                   show_parts(chosen, parts & FUNCTION_PARTS, err) &&
                   show_parts(whole, parts & ~(uint32_t)(PFK_SHOW_OVERVIEW | FUNCTION_PARTS), err);
    free(arrivals.entries);
    pfk_demangle_cache_free(whole.spelling.demangled);
    return ok;
}

bool pfk_put_shown(pfk_buffer *out, const pfk_profile *profile, const pfk_show_options *options,
                   pfk_error *err)
{
    return pfk_put_report(out, write_parts, &(request){.profile = profile, .options = options},
                          err);
}

bool pfk_show(const pfk_profile *profile, const char *path, const pfk_show_options *options,
              pfk_error *err)
{
    static const pfk_show_options defaults;
    request asked = {.profile = profile, .options = options ? options : &defaults};
    if (profile->flags & PFK_FLOW && asked.options->parts & PFK_SHOW_SYMBOLS)
        return pfk_fail(err, PFK_E_MISMATCH, "BOLT's profiles have no symbol list");
    if (!asked.options->only_function)
        return pfk_write_report(path, write_parts, &asked, err);

    /* A view: it borrows all but its list of functions. */
    pfk_profile chosen = {profile->family,
                          .sample = &(pfk_sample_profile){.symbols = profile->sample->symbols},
                          .pool = profile->pool, .flags = profile->flags};
    if (!pfk_vec_reserve(&chosen.sample->functions, profile->sample->functions.count))
        return pfk_fail_memory(err);
    for (size_t i = 0; i < profile->sample->functions.count; i++)
        chosen.sample->functions.items[chosen.sample->functions.count++] =
            profile->sample->functions.items[i];
    asked.chosen = &chosen;
    bool ok = pfk_keep_selected(&chosen, asked.options->only_function, err) &&
              pfk_write_report(path, write_parts, &asked, err);
    free(chosen.sample->functions.items);
    return ok;
}
