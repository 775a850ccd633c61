/* pfk_report(): reads and checks the profiles, and writes the page with its data. */
#include "formats/format.h"
#include "remap/identity.h"
#include "view/layout.h"
#include "view/report/page.h"
#include "view/report/subject.h"

#include <profkit/merge.h>

#include <stdio.h>
#include <sys/stat.h>

enum {
    LISTED_FINDINGS = 100
};

/* What `merge` would write, which is what there is to check of a directory. */
static bool merge_into_memory(pfk_report_side *side, const pfk_read_options *options,
                              pfk_error *err)
{
    pfk_write_options writing = {.threads = options->threads,
                                 .warnings = options->warnings,
                                 .allow_loss = true,
                                 .allow_empty = true};
    pfk_profile *merged;
    bool ok = pfk_read_path(side->path, options, &merged, err) &&
              pfk_write_memory(merged, &writing, &side->contents.data, &side->contents.size, err);
    pfk_profile_free(merged);
    return ok;
}

static const char *contents_of(const pfk_report_side *side)
{
    return side->contents.size ? side->contents.data : "";
}

/* The checks read a file for themselves, so what is no regular file is kept in memory. */
static bool read_side(pfk_report_side *side, const pfk_read_options *options, pfk_error *err)
{
    struct stat status = {0};
    if (strcmp(side->path, "-") != 0 && (stat(side->path, &status) || S_ISREG(status.st_mode)))
        return pfk_read_file(side->path, options, &side->profile, err);
    side->is_in_memory = true;
    side->is_merged = S_ISDIR(status.st_mode);
    const char *name = pfk_input_name(side->path);
    pfk_input *input = NULL;
    bool ok = (side->is_merged ? merge_into_memory(side, options, err)
                               : pfk_load_file(side->path, &side->contents, err)) &&
              pfk_input_open_memory(contents_of(side), side->contents.size, &input, err) &&
              pfk_read_input(input, name, options, &side->profile, err);
    pfk_input_close(input);
    return ok || pfk_fail_in(err, name);
}

static void note_stale(void *user, const pfk_stale_function *stale)
{
    pfk_report_side *side = user;
    const pfk_name *name = &stale->name;
    const pfk_interner *names = &side->profile->pool->names;
    uint32_t id = name->string
                      ? pfk_interner_find(names, PFK_NAME_STRING, name->string, name->size)
                      : pfk_interner_find(names, PFK_NAME_GUID, &name->guid, sizeof name->guid);
    side->functions[side->numbers[id]].stale = stale->samples;
    side->functions[side->numbers[id]].stale_cause = stale->cause;
}

static bool check_side(const pfk_subject *subject, pfk_report_side *side, pfk_error *err)
{
    pfk_validate_options options = {
        .read = subject->options->read,
        .program = subject->program,
        .baseline = side == subject->sides ? NULL : subject->sides->profile,
        .max_findings = LISTED_FINDINGS,
        .stale = {note_stale, side},
    };
    if (!side->is_in_memory)
        return pfk_validate_files(&side->path, 1, &options, &side->validation, err);
    return pfk_validate_memory(contents_of(side), side->contents.size, side->path, &options,
                               &side->validation, err);
}

static bool study(pfk_subject *subject, pfk_error *err)
{
    for (size_t i = 0; i < subject->side_count; i++)
        if (!read_side(&subject->sides[i], &subject->options->read, err))
            return false;
    const pfk_profile *newest = subject->sides[subject->side_count - 1].profile;
    subject->program = subject->options->program;
    if (!pfk_provide_program(&subject->options->provider, newest->flags, &subject->program, err) ||
        (subject->program &&
         !pfk_check_belongs(newest, subject->program, subject->options->read.threads, err)) ||
        !pfk_number_names(subject, err))
        return false;
    pfk_numbered_profile numbered[PFK_TREE_SIDES];
    for (size_t i = 0; i < subject->side_count; i++) {
        pfk_report_side *side = &subject->sides[i];
        numbered[i] = (pfk_numbered_profile){side->profile, side->numbers};
        if (!pfk_tally_functions(side, subject->names.count))
            return pfk_fail_memory(err);
        if (!check_side(subject, side, err))
            return false;
    }
    return (pfk_stack_tree_of(numbered, subject->side_count, &subject->frames) &&
            pfk_prune_subject(subject)) ||
           pfk_fail_memory(err);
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

static bool write_page(const void *subject, pfk_output *output, pfk_buffer *text, pfk_error *err)
{
    pfk_buffer json = {0};
    pfk_put_bytes(text, pfk_page, pfk_page_size);
    pfk_put_string(text, "<script type=\"application/json\" id=\"data\">");
    bool ok = pfk_put_subject(subject, &json, err) && write_as_script(&json, output, text, err);
    pfk_put_string(text, "</script>\n");
    pfk_buffer_free(&json);
    return ok;
}

static void warn_of_pruning(const pfk_subject *subject)
{
    char list[256] = "";
    for (size_t i = 0, size = 0; i < PFK_PORTIONS; i++) {
        const pfk_portion *portion = &subject->portions[i];
        if (portion->kept < portion->all)
            size += (size_t)snprintf(list + size, sizeof list - size, "%s%s of %s %s",
                                     size ? ", " : "", pfk_figure_of(portion->kept).text,
                                     pfk_figure_of(portion->all).text, portion->things);
    }
    if (list[0])
        pfk_warn(&subject->options->read.warnings, PFK_E_LIMIT, NULL, 0,
                 "the page has only the hottest %s; --max-functions 0 keeps everything", list);
}

static void free_subject(pfk_subject *subject)
{
    for (size_t i = 0; i < subject->side_count; i++) {
        pfk_report_side *side = &subject->sides[i];
        pfk_buffer_free(&side->contents);
        pfk_profile_free(side->profile);
        pfk_validation_free(side->validation);
        free(side->numbers);
        free(side->functions);
        free(side->details.items);
    }
    free(subject->names.items);
    free(subject->frames.items);
    free(subject->is_listed);
}

bool pfk_report(const char *input, const char *path, const pfk_report_options *options,
                pfk_error *err)
{
    static const pfk_report_options defaults;
    pfk_subject subject = {.options = options ? options : &defaults};
    if (subject.options->baseline)
        subject.sides[subject.side_count++].path = subject.options->baseline;
    subject.sides[subject.side_count++].path = input;
    bool ok = study(&subject, err) && pfk_write_report(path, write_page, &subject, err);
    if (ok)
        warn_of_pruning(&subject);
    free_subject(&subject);
    return ok;
}
