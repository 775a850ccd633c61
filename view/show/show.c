/* pfk_show(): works out what the parts share, and writes them in order. */
#include "formats/format.h"
#include "remap/identity.h"
#include "view/families.h"

#include <inttypes.h>

enum {
    FUNCTION_PARTS = PFK_SHOW_FUNCTIONS | PFK_SHOW_JSON,
    NEEDS_SUMMARY = PFK_SHOW_OVERVIEW | PFK_SHOW_SUMMARY | PFK_SHOW_HOT_LIST | PFK_SHOW_FIGURES,
};

/* Millionths as a percentage, without trailing zeros. */
static void put_cutoff(pfk_buffer *out, uint64_t cutoff)
{
    pfk_put_decimal(out, cutoff / 10000);
    if (cutoff % 10000)
        pfk_put_char(out, '.');
    for (uint64_t place = 10000; cutoff % place; place /= 10)
        pfk_put_decimal(out, cutoff % place / (place / 10));
}

void pfk_put_summary_totals(pfk_buffer *out, const pfk_summary *summary, uint64_t max_internal)
{
    pfk_put_format(out,
                   "Total functions: %" PRIu64 "\nMaximum function count: %" PRIu64
                   "\nMaximum internal block count: %" PRIu64 "\nTotal number of blocks: %" PRIu64
                   "\nTotal count: %" PRIu64 "\n",
                   summary->functions, summary->max_head, max_internal, summary->counts,
                   summary->total);
}

void pfk_put_summary_cutoffs(pfk_buffer *out, const pfk_summary *summary)
{
    pfk_put_string(out, "Detailed summary:\n");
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
                         .options = &options,
                         .output = show->output,
                         .threads = show->threads,
                         .lines = show->lines};
    return pfk_output_drain(show->output, show->text, err) && options.format->write(&writer, err);
}

static bool show_parts(pfk_showing show, uint32_t parts, pfk_error *err)
{
    const pfk_family_view *view = pfk_view_of(show.profile);
    const pfk_thresholds *thresholds = &show.options->thresholds;
    if (parts & NEEDS_SUMMARY && !pfk_stated_summary(show.profile, thresholds->per_context,
                                                     show.threads, &show.summary, err))
        return false;
    show.hot_from = pfk_hot_threshold(&show.summary, thresholds);
    bool ok = (view->prepare(&show, parts) || pfk_fail_memory(err)) &&
              (!(parts & PFK_SHOW_OVERVIEW) || pfk_show_overview(&show, err)) &&
              (!(parts & PFK_SHOW_FUNCTIONS) || view->show_functions(&show, err)) &&
              (!(parts & PFK_SHOW_JSON) || show_json(&show, err)) &&
              (!(parts & PFK_SHOW_SYMBOLS) || view->show_symbols(&show, err));
    if (parts & PFK_SHOW_FIGURES) {
        ok = ok && pfk_show_figures(&show, parts & PFK_SHOW_HOT_LIST, err);
        parts &= ~(uint32_t)(PFK_SHOW_SUMMARY | PFK_SHOW_HOT_LIST);
    }
    if (ok && parts & PFK_SHOW_SUMMARY) {
        pfk_put_summary_totals(show.text, &show.summary, 0);
        pfk_put_summary_cutoffs(show.text, &show.summary);
    }
    ok = ok && (!(parts & PFK_SHOW_HOT_LIST) || pfk_show_hot_list(&show, err));
    if (ok && parts & PFK_SHOW_SECTIONS && view->put_sections)
        view->put_sections(show.profile->source, show.text);
    if (view->release)
        view->release(&show);
    free(show.by_total);
    return ok;
}

typedef struct request {
    const pfk_profile *profile;
    const pfk_profile *chosen; /* just the functions to print, or NULL for all */
    const pfk_show_options *options;
    const pfk_source_lines *lines;
} request;

static bool write_parts(const void *context, pfk_output *output, pfk_buffer *text, pfk_error *err)
{
    const request *asked = context;
    uint32_t parts = asked->options->parts ? asked->options->parts : PFK_SHOW_OVERVIEW;
    pfk_showing whole = {.profile = asked->profile,
                         .whole = asked->profile,
                         .options = asked->options,
                         .spelling = pfk_spelling_for(asked->options->style, output),
                         .threads = pfk_thread_count(asked->options->threads),
                         .output = output,
                         .text = text,
                         .lines = asked->lines};
    if (asked->options->style.demangle &&
        !(whole.spelling.demangled = pfk_demangle_cache_new(asked->profile->pool)))
        return pfk_fail_memory(err);
    pfk_showing chosen = whole;
    chosen.profile = asked->chosen;
    bool ok =
        !asked->chosen
            ? show_parts(whole, parts, err)
            : show_parts(whole, parts & PFK_SHOW_OVERVIEW, err) &&
                  show_parts(chosen, parts & FUNCTION_PARTS, err) &&
                  show_parts(whole, parts & ~(uint32_t)(PFK_SHOW_OVERVIEW | FUNCTION_PARTS), err);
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
    if (asked.options->parts & PFK_SHOW_SYMBOLS && !pfk_view_of(profile)->show_symbols)
        return pfk_fail(err, PFK_E_MISMATCH, "%s profiles have no symbol list",
                        profile->family->name);
    const pfk_program *program = asked.options->program;
    pfk_source_lines lines = {0};
    pfk_profile *chosen =
        asked.options->only_function ? pfk_profile_new(profile->family, profile->pool) : NULL;
    asked.chosen = chosen;
    asked.lines = program ? &lines : NULL;
    bool ok =
        (!asked.options->only_function ||
         (chosen ? pfk_choose_shown(chosen, profile, asked.options, err) : pfk_fail_memory(err))) &&
        (!program ||
         (pfk_check_belongs(profile, program, pfk_thread_count(asked.options->threads), err) &&
          pfk_source_lines_of(profile, program, &lines, err))) &&
        pfk_write_report(path, write_parts, &asked, err);
    pfk_source_lines_free(&lines);
    pfk_profile_free(chosen);
    return ok;
}
