/* The one table of formats. */
#include "formats/format.h"

extern const pfk_format pfk_format_extbinary;
extern const pfk_format pfk_format_binary;
extern const pfk_format pfk_format_compact;
extern const pfk_format pfk_format_partial;
extern const pfk_format pfk_format_gcov;
extern const pfk_format pfk_format_bolt_yaml;
extern const pfk_format pfk_format_yaml;
extern const pfk_format pfk_format_fdata;
extern const pfk_format pfk_format_text;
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
    &pfk_format_fdata,
    &pfk_format_bolt_yaml,
    &pfk_format_yaml,
    /* Last, because it takes whatever no other claims. */
    &pfk_format_text,
    &pfk_format_json,
    &pfk_format_folded,
    &pfk_format_pprof,
};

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

const pfk_format *pfk_format_for_path(const char *path)
{
    size_t length = pfk_uncompressed_name_length(path);
    for (size_t i = 0; i < PFK_COUNT_OF(formats); i++) {
        for (size_t j = 0; j < PFK_COUNT_OF(formats[i]->extensions); j++) {
            const char *extension = formats[i]->extensions[j];
            size_t size = extension ? strlen(extension) : 0;
            if (size && size <= length && !strncasecmp(path + length - size, extension, size))
                return formats[i];
        }
    }
    return NULL;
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
    if (options && options->format)
        return options->format;
    const pfk_format *format =
        path && !(options && options->llvm_conventions) ? pfk_format_for_path(path) : NULL;
    if (!(flags & PFK_FLOW))
        return format ? format : &pfk_format_extbinary;
    if (format ? format == &pfk_format_yaml : flags & PFK_BLOCKS)
        return &pfk_format_bolt_yaml;
    return format ? format : &pfk_format_fdata;
}

const char *pfk_format_name(const pfk_format *format)
{
    return format->name;
}

bool pfk_format_can_write(const pfk_format *format)
{
    return format->write;
}

bool pfk_format_takes(const pfk_format *format, uint32_t flags)
{
    if (!(flags & PFK_FLOW))
        return !format->only_flow;
    return format->keeps &
           (flags & PFK_BLOCKS ? PFK_KEEPS_FLOW_BY_BLOCK : PFK_KEEPS_FLOW_BY_OFFSET);
}
