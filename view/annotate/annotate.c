/* pfk_annotate(): chooses the functions, lists each, and warns of the source that it cannot show.
 */
#include "model/measure/measures.h"
#include "model/measure/search.h"
#include "view/annotate/listing.h"
#include "view/layout.h"

typedef struct request {
    const pfk_annotation *annotation;
    const pfk_annotate_options *options;
    pfk_ids chosen; /* indices of the annotation's functions */
    const char *output_path;
} request;

static bool fail_without_counts(const char *typed, pfk_error *err)
{
    return pfk_fail(err, PFK_E_NOT_FOUND, "the profile has no counts for '%s' in this program",
                    pfk_excerpt_of(typed, strlen(typed)).text);
}

/* The profile lacks the name, as `err` says. If the program has it, it is no typing error. False.
 */
static bool explain_absence(const pfk_annotation *annotation, const char *typed, pfk_error *err)
{
    pfk_candidates among = {annotation->program->pool};
    pfk_ids found = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < annotation->map->functions.count; i++)
        ok = pfk_vec_push(&among.names, annotation->map->functions.items[i].name);
    ok = ok && pfk_search_names(&among, typed, &found);
    free(among.names.items);
    free(found.items);
    return ok ? found.count && fail_without_counts(typed, err) : pfk_fail_memory(err);
}

/* Mark the names that `typed` finds: those in the source, or else those in the profile. */
static bool mark_found(const pfk_annotation *annotation, const char *typed, bool *is_found,
                       pfk_error *err)
{
    pfk_candidates among = {annotation->pool};
    pfk_ids found = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < annotation->functions.count; i++) {
        uint32_t name = annotation->functions.items[i].name;
        ok = is_found[name] || pfk_vec_push(&among.names, name);
        is_found[name] = true;
    }
    memset(is_found, 0, pfk_interner_end(&annotation->pool->names));
    ok = (ok && pfk_sort_names(among.pool, &among.names) &&
          pfk_search_names(&among, typed, &found)) ||
         pfk_fail_memory(err);
    for (size_t i = 0; i < found.count; i++)
        is_found[found.items[i]] = true;
    if (ok && !found.count) {
        ok = pfk_search_functions(annotation->profile, typed, &found, err) ||
             (err->code == PFK_E_NOT_FOUND && explain_absence(annotation, typed, err));
        for (size_t i = 0; ok && i < found.count; i++) {
            const pfk_annotated_function *function =
                pfk_annotated_function_named(annotation, found.items[i]);
            is_found[function ? function->name : 0] = true;
        }
    }
    free(among.names.items);
    free(found.items);
    return ok;
}

/* A function of one of BOLT's profiles may have run without a branch of its own. */
static bool has_run(const pfk_annotated_function *function)
{
    bool has_count = function->samples;
    for (size_t i = 0; !has_count && i < function->line_count; i++)
        has_count = function->lines[i].count;
    return has_count;
}

static bool choose_functions(request *job, pfk_error *err)
{
    const pfk_annotation *annotation = job->annotation;
    const char *typed = job->options->only_function;
    size_t top = job->options->top ? job->options->top : SIZE_MAX;
    bool *is_found = pfk_allocate_zeroed(pfk_interner_end(&annotation->pool->names), sizeof(bool));
    bool ok = (is_found || pfk_fail_memory(err)) &&
              (!typed || mark_found(annotation, typed, is_found, err));
    for (uint32_t i = 0; ok && i < annotation->functions.count && job->chosen.count < top; i++) {
        const pfk_annotated_function *function = &annotation->functions.items[i];
        if (typed ? is_found[function->name] : has_run(function))
            ok = pfk_vec_push(&job->chosen, i) || pfk_fail_memory(err);
    }
    free(is_found);
    return ok && (job->chosen.count || !typed || fail_without_counts(typed, err));
}

/* The functions whose source file cannot be shown for one reason. */
typedef struct hidden_source {
    size_t functions;
    const char *first_path;
} hidden_source;

static void warn_of_hidden(const request *job, const hidden_source *hidden)
{
    for (pfk_source_status status = PFK_SOURCE_MISSING; status <= PFK_SOURCE_NEWER; status++)
        if (hidden[status].functions)
            pfk_warn_with(&job->options->warnings, PFK_REMEDY_GIVE_SOURCE, PFK_E_NOT_FOUND,
                          hidden[status].first_path, 0,
                          "%s; for that reason, %zu function%s only line numbers",
                          pfk_source_status_phrase(status), hidden[status].functions,
                          hidden[status].functions == 1 ? " has" : "s have");
}

static bool write_listings(const void *context, pfk_output *output, pfk_buffer *text,
                           pfk_error *err)
{
    const request *job = context;
    const pfk_annotation *annotation = job->annotation;
    const pfk_annotate_options *options = job->options;
    pfk_sources sources = {annotation, options->source_directories};
    pfk_source_listing listing = {
        annotation, {.escape = true}, options->only_function || options->json};
    hidden_source hidden[PFK_SOURCE_NEWER + 1] = {0};
    pfk_json json = {text};
    bool ok = !options->style.demangle ||
              (listing.spelling.demangled = pfk_demangle_cache_new(annotation->pool)) ||
              pfk_fail_memory(err);
    if (options->json) {
        pfk_json_open_object(&json, NULL, PFK_JSON_LINES);
        pfk_json_integer(&json, "version", 1);
        pfk_json_integer(&json, "samples", pfk_saturated(annotation->samples));
        pfk_json_bool(&json, "lower_bounds", annotation->has_lower_bounds);
        pfk_json_open_array(&json, "functions", PFK_JSON_LINES);
    } else if (annotation->has_lower_bounds) {
        pfk_put_string(
            text,
            "Debug information places only some counters, so each line ran at least as often as\n"
            "shown. The IR of this build gives exact counts.\n\n");
    }
    for (size_t i = 0; ok && i < job->chosen.count; i++) {
        listing.function = &annotation->functions.items[job->chosen.items[i]];
        ok = pfk_source_of(&sources, listing.function, &listing.source) || pfk_fail_memory(err);
        if (!ok)
            break;
        if (!hidden[listing.source.status].functions++)
            hidden[listing.source.status].first_path = listing.source.path;
        pfk_put_string(text, i && !options->json ? "\n" : "");
        if (options->json)
            pfk_json_source_listing(&json, &listing);
        else
            pfk_put_source_listing(text, &listing);
        ok = pfk_output_drain(output, text, err);
    }
    if (options->json) {
        pfk_json_close_array(&json);
        pfk_json_close_object(&json);
        pfk_put_char(text, '\n');
    }
    ok = ok && pfk_check_spares_sources(&sources, job->output_path, err);
    if (ok)
        warn_of_hidden(job, hidden);
    pfk_demangle_cache_free(listing.spelling.demangled);
    pfk_sources_free(&sources);
    return ok;
}

bool pfk_annotate(const pfk_profile *profile, const pfk_program *program, const char *path,
                  const pfk_annotate_options *options, pfk_error *err)
{
    static const pfk_annotate_options defaults;
    pfk_annotation annotation;
    request job = {&annotation, options ? options : &defaults, .output_path = path};
    bool ok = pfk_annotation_of(profile, program, job.options->threads, &annotation, err) &&
              choose_functions(&job, err) && pfk_write_report(path, write_listings, &job, err);
    free(job.chosen.items);
    pfk_annotation_free(&annotation);
    return ok;
}
