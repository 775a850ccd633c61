/* Reading a profile: what is the same for every format. */
#include "formats/families.h"
#include "model/scale.h"

#include <errno.h>

void pfk_warn_of_last_line(const pfk_reader *reader, uint64_t line)
{
    pfk_warn(&reader->options->warnings, PFK_E_TRUNCATED, reader->path, line,
             "the last line has no newline, so the file may be cut short");
}

bool pfk_drop_unread(const pfk_reader *reader, uint64_t line, uint64_t offset, pfk_error *err,
                     const char *format, ...)
{
    pfk_error what;
    va_list args;
    va_start(args, format);
    pfk_error_set_list(&what, PFK_E_LOSS, line, offset, format, args);
    va_end(args);
    /* A check of the file reports the warning as a finding, and goes on. */
    if (reader->observer)
        reader->observer->has_unread_data = true;
    if (reader->options->allow_loss || reader->observer) {
        pfk_warn_at(&reader->options->warnings, PFK_E_LOSS, reader->path, line, offset,
                    "dropped %s", what.cause);
        return true;
    }
    pfk_error_set(err, PFK_E_LOSS, line, offset, "cannot keep %s", what.cause);
    return pfk_suggest(err, PFK_REMEDY_ALLOW_LOSS);
}

static bool keep_source(const pfk_reader *reader, const pfk_format *format)
{
    return pfk_set_source(reader->profile,
                          (pfk_source){.format = format,
                                       .summary = reader->has_summary ? &reader->summary : NULL,
                                       .sections = reader->sections.items,
                                       .section_count = reader->sections.count});
}

/* The reader of a format that holds any family sets the profile's family itself. */
static bool run_reader(pfk_reader *reader, const pfk_format *format, pfk_error *err)
{
    const pfk_family *family = format->family;
    if (family && !pfk_profile_set_family(reader->profile, family))
        return pfk_fail_memory(err);
    if (reader->observer) {
        reader->observer->positions_are_lines = !format->is_binary;
        reader->observer->family = family;
    }
    bool ok = (family ? pfk_io_of(family)->read(reader, format, err) : format->read(reader, err)) &&
              (keep_source(reader, format) || pfk_fail_memory(err));
    free(reader->sections.items);
    return ok;
}

static bool take_empty_file(pfk_profile *profile, const char *path, const pfk_read_options *options,
                            pfk_error *err)
{
    const pfk_format *format = options->format_of_empty;
    if (!format || !format->family)
        return pfk_fail(err, PFK_E_EMPTY, "the file is empty");
    pfk_warn(&options->warnings, PFK_E_EMPTY, path, 0, "the file is empty");
    return pfk_profile_set_family(profile, format->family) || pfk_fail_memory(err);
}

static bool read_input(pfk_profile *profile, pfk_input *input, const char *path,
                       const pfk_read_options *options, pfk_observer *observer, pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(input, &size);
    if (!size)
        return take_empty_file(profile, path, options, err);
    errno = 0;
    const pfk_format *format = pfk_format_of(head, size);
    if (errno == ENOMEM)
        return pfk_fail_memory(err);
    pfk_reader reader = {.input = input,
                         .path = path,
                         .options = options,
                         .profile = profile,
                         .pool = profile->pool,
                         .threads = pfk_thread_count(options->threads),
                         .observer = observer};
    if (!run_reader(&reader, format, err))
        return false;
    const pfk_family_io *io = pfk_io_of(profile->family);
    if (io->apply_options && !io->apply_options(profile, format, options, err))
        return false;
    pfk_report_saturation(profile, path, &options->warnings);
    return true;
}

bool pfk_read_into(pfk_profile *profile, const char *path, const pfk_read_options *options,
                   pfk_error *err)
{
    pfk_input *input;
    bool ok = pfk_input_open(path, &input, err) &&
              read_input(profile, input, pfk_input_name(path), options, NULL, err);
    pfk_input_close(input);
    return ok || pfk_fail_in(err, pfk_input_name(path));
}

/* What a merge does once for all its inputs. */
static bool complete(pfk_profile *profile, const pfk_read_options *options)
{
    const pfk_family *family = profile->family;
    unsigned threads = options->threads;
    if (family->fold && !options->as_stored && !family->fold(profile, false))
        return false;
    if (family->unify_names && !family->unify_names(profile, threads))
        return false;
    return pfk_round_counts(profile) &&
           (!pfk_io_of(family)->complete || pfk_io_of(family)->complete(profile, threads));
}

bool pfk_read_observed(pfk_input *input, const char *path, const pfk_read_options *options,
                       pfk_observer *observer, pfk_profile **profile, pfk_error *err)
{
    options = options ? options : &(const pfk_read_options){0};
    pfk_profile *result = pfk_profile_new(&pfk_sample_family, NULL);
    bool ok = (result || pfk_fail_memory(err)) &&
              read_input(result, input, path, options, observer, err) &&
              (complete(result, options) || pfk_fail_memory(err));
    if (ok)
        *profile = result;
    else
        pfk_profile_free(result);
    return ok;
}

bool pfk_read_input(pfk_input *input, const char *path, const pfk_read_options *options,
                    pfk_profile **profile, pfk_error *err)
{
    return pfk_read_observed(input, path, options, NULL, profile, err);
}

bool pfk_read_file(const char *path, const pfk_read_options *options, pfk_profile **profile,
                   pfk_error *err)
{
    *profile = NULL;
    pfk_input *input;
    const char *name = pfk_input_name(path);
    bool ok =
        pfk_input_open(path, &input, err) && pfk_read_input(input, name, options, profile, err);
    pfk_input_close(input);
    return ok || pfk_fail_in(err, name);
}

bool pfk_read_memory(const void *data, size_t size, const pfk_read_options *options,
                     pfk_profile **profile, pfk_error *err)
{
    *profile = NULL;
    pfk_input *input;
    bool ok = pfk_input_open_memory(data, size, &input, err) &&
              pfk_read_input(input, NULL, options, profile, err);
    pfk_input_close(input);
    return ok;
}
