/* Writing a profile: what is the same for every format. */
#include "formats/families.h"
#include "model/measure/source_lines.h"
#include "model/scale.h"

bool pfk_run_writer(const pfk_writer *writer, pfk_error *err)
{
    const pfk_write_options *options = writer->options;
    /* The other parts of the merge may have functions. */
    bool is_part =
        writer->profile->merge.provenance.count && options->format->keeps & PFK_KEEPS_FRACTIONS;
    if (!pfk_profile_function_count(writer->profile) && !options->allow_empty && !is_part)
        return pfk_fail_with(err, PFK_REMEDY_ALLOW_EMPTY, PFK_E_EMPTY,
                             "the result has no functions");
    return options->format->write(writer, err);
}

static bool fail_for_kind(const pfk_profile *profile, const pfk_format *format, pfk_error *err)
{
    const pfk_family_io *io = pfk_io_of(profile->family);
    pfk_remedy remedy = PFK_REMEDY_NONE;
    const char *why = io->why_not ? io->why_not(format, profile->flags, &remedy) : NULL;
    return why ? pfk_fail_with(err, remedy, PFK_E_LOSS, "%s %s", format->name, why)
               : pfk_fail(err, PFK_E_LOSS, "%s holds %s profiles, and not %s profiles",
                          format->name, format->family->name, profile->family->name);
}

/* A merge of blank files is of no family yet, so it takes that of the format. */
static bool write_blank(pfk_output *output, const pfk_write_options *options, pfk_error *err)
{
    const pfk_format *format = options->format;
    pfk_profile *blank = pfk_profile_new(format->family, NULL);
    if (!blank)
        return pfk_fail_memory(err);
    blank->flags |= format->kind;
    bool ok = pfk_write_to(blank, output, options, err);
    pfk_profile_free(blank);
    return ok;
}

/* A program may serve for other things and have no lines, so the output can do without them. */
static bool find_lines(pfk_writer *writer, pfk_source_lines *lines, pfk_error *err)
{
    pfk_error cause;
    if (!writer->options->program)
        return true;
    if (pfk_source_lines_of(writer->profile, writer->options->program, lines, &cause))
        writer->lines = lines;
    else if (cause.code == PFK_E_MEMORY)
        return pfk_fail_memory(err);
    else
        pfk_warn(&writer->options->warnings, cause.code, NULL, 0,
                 "the output has no source lines: %s", cause.cause);
    return true;
}

bool pfk_write_to(const pfk_profile *profile, pfk_output *output, const pfk_write_options *options,
                  pfk_error *err)
{
    if (!options->format->write)
        return pfk_fail(err, PFK_E_ARGUMENT, "the %s format can only be read",
                        options->format->name);
    const pfk_format *format = options->format;
    if (!pfk_format_takes(format, profile->flags))
        return profile->flags || profile->source || pfk_profile_function_count(profile)
                   ? fail_for_kind(profile, format, err)
                   : write_blank(output, options, err);
    if (!(format->keeps & PFK_KEEPS_FRACTIONS) && pfk_needs_rounding(profile))
        return pfk_fail(err, PFK_E_LOSS, "only the partial format can hold an unfinished merge");
    pfk_source_lines lines = {0};
    pfk_writer writer = {.profile = profile,
                         .pool = profile->pool,
                         .options = options,
                         .output = output,
                         .threads = pfk_thread_count(options->threads)};
    bool ok = find_lines(&writer, &lines, err) && pfk_io_of(profile->family)->write(&writer, err);
    pfk_source_lines_free(&lines);
    return ok;
}

static pfk_write_options with_format(const pfk_profile *profile, const char *path,
                                     const pfk_write_options *options)
{
    pfk_write_options result = options ? *options : (pfk_write_options){0};
    result.format = pfk_write_format(profile->flags, path, options);
    return result;
}

bool pfk_write_file(const pfk_profile *profile, const char *path, const pfk_write_options *options,
                    pfk_error *err)
{
    pfk_write_options chosen = with_format(profile, path, options);
    pfk_output output;
    bool ok = pfk_output_open(&output, path, err);
    if (ok && chosen.format->is_binary && pfk_output_is_terminal(&output))
        ok = pfk_fail_with(err, PFK_REMEDY_WRITE_TO_FILE, PFK_E_ARGUMENT,
                           "%s is a binary format, so it is not written to a terminal",
                           chosen.format->name);
    ok = ok && pfk_write_to(profile, &output, &chosen, err) && pfk_output_commit(&output, err);
    pfk_output_close(&output);
    return ok;
}

bool pfk_write_memory(const pfk_profile *profile, const pfk_write_options *options, char **data,
                      size_t *size, pfk_error *err)
{
    pfk_write_options chosen = with_format(profile, NULL, options);
    pfk_buffer bytes = {0};
    pfk_output output = pfk_output_to(&bytes);
    bool ok = pfk_write_to(profile, &output, &chosen, err);
    if (!ok)
        pfk_buffer_free(&bytes);
    *data = bytes.data;
    *size = bytes.size;
    return ok;
}
