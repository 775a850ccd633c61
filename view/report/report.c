/* pfk_report(): reads and checks the profiles, and writes the page with its data. */
#include "model/measure/measures.h"
#include "remap/identity.h"
#include "validate/validate.h"
#include "view/layout.h"
#include "view/report/data.h"
#include "view/report/page.h"

#include <profkit/merge.h>

#include <stdio.h>
#include <sys/stat.h>

enum {
    LISTED_FINDINGS = 100
};

static void note_stale(void *user, const pfk_stale_function *stale)
{
    pfk_report_side *side = user;
    side->lacks_memory |= !pfk_vec_push(&side->stale, *stale);
}

static void mark_stale(pfk_report_side *side)
{
    const pfk_interner *names = &side->profile->pool->names;
    for (size_t i = 0; i < side->stale.count; i++) {
        const pfk_stale_function *stale = &side->stale.items[i];
        const pfk_name *name = &stale->name;
        uint32_t id = name->string
                          ? pfk_interner_find(names, PFK_NAME_STRING, name->string, name->size)
                          : pfk_interner_find(names, PFK_NAME_GUID, &name->guid, sizeof name->guid);
        side->functions[side->numbers[id]].stale = stale;
    }
}

/* A file is read and checked in one pass. What there is to check of a directory is its merge. */
static bool read_and_check(pfk_report_data *data, pfk_report_side *side, pfk_error *err)
{
    pfk_validate_options options = {
        .read = data->options->read,
        .program = data->options->program,
        .baseline = side == data->sides ? NULL : data->sides->profile,
        .max_findings = LISTED_FINDINGS,
        .stale = {note_stale, side},
        .provider = data->options->provider,
    };
    struct stat status;
    bool ok;
    if (side->profile)
        ok = pfk_validate_profile(side->profile, side->path, &options, &side->validation, err);
    else if (strcmp(side->path, "-") != 0 && !stat(side->path, &status) && S_ISDIR(status.st_mode))
        ok = pfk_read_path(side->path, &options.read, &side->own, err) &&
             pfk_validate_profile(side->own, side->path, &options, &side->validation, err);
    else
        ok = pfk_read_and_validate(side->path, &options, &side->own, &data->pairing,
                                   &side->validation, err);
    side->profile = side->own ? side->own : side->profile;
    return ok && (!side->lacks_memory || pfk_fail_memory(err));
}

static bool gather(pfk_report_data *data, pfk_error *err)
{
    for (size_t i = 0; i < data->side_count; i++)
        if (!read_and_check(data, &data->sides[i], err))
            return false;
    const pfk_profile *newest = data->sides[data->side_count - 1].profile;
    data->program = data->options->program;
    if (!pfk_check_comparable(data->sides->profile->flags, newest->flags, PFK_UNRELATED, err) ||
        !pfk_provide_program(&data->options->provider, newest->flags, &data->program, err) ||
        (data->program &&
         !pfk_check_belongs(newest, data->program, data->options->read.threads, err)) ||
        !pfk_number_names(data, err))
        return false;
    pfk_numbered_profile numbered[PFK_TREE_SIDES];
    for (size_t i = 0; i < data->side_count; i++) {
        pfk_report_side *side = &data->sides[i];
        numbered[i] = (pfk_numbered_profile){side->profile, side->numbers};
        if (!pfk_total_report_side(side, data->names.count))
            return pfk_fail_memory(err);
        mark_stale(side);
    }
    if (!pfk_stack_tree_of(numbered, data->side_count, &data->frames))
        return pfk_fail_memory(err);
    pfk_count_copies(data);
    return (pfk_prune_report(data) || pfk_fail_memory(err)) && pfk_list_report_sources(data, err);
}

/* Within a script element, HTML heeds only "</" and "<!". In JSON, "<" is always in a string. */
static bool write_as_script(const pfk_buffer *json, pfk_output *output, pfk_buffer *text,
                            pfk_error *err)
{
    const char *plain = json->data, *end = plain + json->size;
    for (const char *at = plain; (at = memchr(at, '<', (size_t)(end - at))); at++) {
        if (at[1] != '/' && at[1] != '!')
            continue;
        pfk_put_bytes(text, plain, (size_t)(at - plain));
        pfk_put_string(text, "\\u003c");
        plain = at + 1;
    }
    return pfk_output_drain(output, text, err) &&
           pfk_output_write(output, plain, (size_t)(end - plain), err);
}

static bool write_page(const void *data, pfk_output *output, pfk_buffer *text, pfk_error *err)
{
    pfk_buffer json = {0};
    pfk_put_bytes(text, pfk_report_template, pfk_report_template_size);
    pfk_put_string(text, "<script type=\"application/json\" id=\"data\">");
    bool ok = pfk_put_report_data(data, &json, err) && write_as_script(&json, output, text, err);
    pfk_put_string(text, "</script>\n");
    pfk_buffer_free(&json);
    return ok;
}

static void warn_of_pruning(const pfk_report_data *data)
{
    char list[256] = "";
    for (size_t i = 0, size = 0; i < PFK_PORTIONS; i++) {
        const pfk_portion *portion = &data->portions[i];
        if (portion->kept < portion->all)
            size += (size_t)snprintf(list + size, sizeof list - size, "%s%s of %s %s",
                                     size ? ", " : "", pfk_figure_of(portion->kept).text,
                                     pfk_figure_of(portion->all).text, portion->things);
    }
    if (list[0])
        pfk_warn_with(&data->options->read.warnings, PFK_REMEDY_ALL_FUNCTIONS, PFK_E_LIMIT, NULL, 0,
                      "the page has only the hottest %s", list);
}

static void free_data(pfk_report_data *data)
{
    for (size_t i = 0; i < data->side_count; i++) {
        pfk_report_side *side = &data->sides[i];
        free(side->stale.items);
        pfk_profile_free(side->own);
        pfk_validation_free(side->validation);
        free(side->numbers);
        free(side->functions);
        free(side->details.items);
    }
    pfk_name_map_free(&data->pairing);
    free(data->names.items);
    free(data->frames.items);
    free(data->is_listed);
    pfk_buffer_free(&data->sources);
}

/* Without a `profile`, that at `name` is read. */
static bool report(const pfk_profile *profile, const char *name, const char *path,
                   const pfk_report_options *options, pfk_error *err)
{
    static const pfk_report_options defaults;
    options = options ? options : &defaults;
    pfk_report_data data = {options};
    if (options->baseline || options->baseline_profile)
        data.sides[data.side_count++] = (pfk_report_side){
            options->baseline ? options->baseline : "baseline", options->baseline_profile};
    data.sides[data.side_count++] = (pfk_report_side){name, profile};
    data.output_path = path;
    bool ok = gather(&data, err) && pfk_write_report(path, write_page, &data, err);
    if (ok)
        warn_of_pruning(&data);
    free_data(&data);
    return ok;
}

bool pfk_report(const char *input, const char *path, const pfk_report_options *options,
                pfk_error *err)
{
    return report(NULL, input, path, options, err);
}

bool pfk_report_profile(const pfk_profile *profile, const char *name, const char *path,
                        const pfk_report_options *options, pfk_error *err)
{
    return report(profile, name, path, options, err);
}
