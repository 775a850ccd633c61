/* The one table of formats, and of what each family does around its formats. */
#include "formats/families.h"

extern const pfk_family_io pfk_sample_io, pfk_bolt_io, pfk_instr_io;

static const pfk_family_io *const families[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] = &pfk_sample_io,
    [PFK_FAMILY_BOLT] = &pfk_bolt_io,
    [PFK_FAMILY_INSTR] = &pfk_instr_io,
};

extern const pfk_format pfk_format_extbinary;
extern const pfk_format pfk_format_binary;
extern const pfk_format pfk_format_compact;
extern const pfk_format pfk_format_partial;
extern const pfk_format pfk_format_gcov;
extern const pfk_format pfk_format_bolt_yaml;
extern const pfk_format pfk_format_yaml;
extern const pfk_format pfk_format_fdata;
extern const pfk_format pfk_format_text;
extern const pfk_format pfk_format_profraw;
extern const pfk_format pfk_format_profdata;
extern const pfk_format pfk_format_proftext;
extern const pfk_format pfk_format_instr_yaml;
extern const pfk_format pfk_format_json;
extern const pfk_format pfk_format_folded;
extern const pfk_format pfk_format_pprof;

/* In the order in which they are offered an input. */
static const pfk_format *const formats[] = {
    &pfk_format_extbinary,
    &pfk_format_binary,
    &pfk_format_compact,
    &pfk_format_partial,
    &pfk_format_gcov,
    &pfk_format_profraw,
    &pfk_format_profdata,
    &pfk_format_pprof,
    &pfk_format_instr_yaml,
    &pfk_format_fdata,
    &pfk_format_proftext,
    &pfk_format_bolt_yaml,
    &pfk_format_yaml,
    /* Last, because it takes whatever no other claims. */
    &pfk_format_text,
    &pfk_format_json,
    &pfk_format_folded,
};

const pfk_family_io *pfk_io_of(const pfk_family *family)
{
    return families[family->id];
}

const pfk_format *pfk_format_at(size_t index)
{
    return index < PFK_COUNT_OF(formats) ? formats[index] : NULL;
}

const pfk_format *pfk_format_named(const char *name)
{
    for (size_t i = 0; i < PFK_COUNT_OF(formats); i++)
        if (!strcmp(formats[i]->name, name))
            return formats[i];
    return NULL;
}

const char *pfk_format_extension(const pfk_format *format)
{
    return format->extensions[0];
}

static bool has_extension(const pfk_format *format, const char *path)
{
    size_t length = pfk_uncompressed_name_length(path);
    for (size_t i = 0; i < PFK_COUNT_OF(format->extensions) && format->extensions[i]; i++) {
        size_t size = strlen(format->extensions[i]);
        if (size <= length && !strncasecmp(path + length - size, format->extensions[i], size))
            return true;
    }
    return false;
}

/* An extension that several families use means this family's format, or else the sample one. */
static const pfk_format *format_for_path(const char *path, const pfk_family *family)
{
    const pfk_format *found = NULL;
    for (size_t i = 0; i < PFK_COUNT_OF(formats); i++) {
        if (!has_extension(formats[i], path))
            continue;
        if (formats[i]->family == family)
            return formats[i];
        if (!found || formats[i]->family == &pfk_sample_family)
            found = formats[i];
    }
    return found;
}

const pfk_format *pfk_format_for_path(const char *path)
{
    return format_for_path(path, &pfk_sample_family);
}

/* The format of `family` that `asked` stands for, or else `asked`. */
static const pfk_format *counterpart(const pfk_format *asked, const pfk_family *family)
{
    for (size_t i = 0; i < PFK_COUNT_OF(formats); i++) {
        const pfk_format *format = formats[i];
        for (size_t j = 0; j < PFK_COUNT_OF(format->also_named) && format->also_named[j]; j++)
            if (format->family == family && !strcmp(format->also_named[j], asked->name))
                return format;
    }
    return asked;
}

const pfk_format *pfk_format_of(const char *head, size_t size)
{
    for (size_t i = 0; i < PFK_COUNT_OF(formats); i++)
        if (formats[i]->sniff && formats[i]->sniff(head, size))
            return formats[i];
    return &pfk_format_text;
}

const pfk_format *pfk_write_format(uint32_t flags, const char *path,
                                   const pfk_write_options *options)
{
    const pfk_family *family = pfk_family_of(flags);
    if (options && options->format)
        return counterpart(options->format, family);
    const pfk_format *format =
        path && !(options && options->llvm_conventions) ? format_for_path(path, family) : NULL;
    return format ? format : pfk_io_of(family)->default_format(flags);
}

const char *pfk_format_name(const pfk_format *format)
{
    return format->name;
}

bool pfk_format_can_read(const pfk_format *format)
{
    return format->read;
}

bool pfk_format_is_view(const pfk_format *format)
{
    return format->write && (!format->read || format == &pfk_format_pprof);
}

bool pfk_format_can_write(const pfk_format *format)
{
    return format->write;
}

bool pfk_format_takes(const pfk_format *format, uint32_t flags)
{
    return (!format->family || format->family == pfk_family_of(flags)) &&
           (flags & format->kind_mask) == format->kind;
}
