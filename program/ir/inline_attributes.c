/* Collects always_inline and noinline from IR text and from descriptions. */
#include "base/files/walk.h"
#include "model/attributes.h"
#include "program/description/description.h"
#include "program/ir/read.h"

#include <profkit/preinline.h>

static bool read_description(pfk_program *attributes, pfk_input *input, pfk_error *err)
{
    pfk_program *described = pfk_program_new();
    bool ok = described ? pfk_read_description(described, input, err) : pfk_fail_memory(err);
    for (size_t i = 0; ok && i < described->functions.count; i++) {
        const pfk_program_function *found = &described->functions.items[i];
        uint32_t name = pfk_import_name(attributes->pool, described->pool, found->name);
        pfk_program_function *function = name ? pfk_program_define(attributes, name) : NULL;
        if (function)
            function->attributes =
                pfk_with_function_attributes(0, function->attributes | found->attributes);
        ok = function || pfk_fail_memory(err);
    }
    pfk_program_free(described);
    return ok;
}

static bool read_path(pfk_program *attributes, const char *path, pfk_error *err)
{
    const pfk_ir_options options = {.only_attributes = true};
    bool is_ir;
    if (pfk_is_directory(path))
        return pfk_read_ir_directory(attributes, path, &options, &is_ir, err) &&
               (is_ir ||
                pfk_fail(err, PFK_E_UNSUPPORTED,
                         "this directory has no LLVM IR text; write it with clang -S -emit-llvm"));
    pfk_input *input = NULL;
    if (!pfk_input_open(path, &input, err))
        return false;
    size_t size;
    const char *head = pfk_input_head(input, &size);
    bool ok = size && pfk_is_description(head, size)
                  ? read_description(attributes, input, err)
                  : pfk_read_ir(attributes, input, &options, err);
    pfk_input_close(input);
    return ok;
}

bool pfk_read_inline_attributes(const char *const *paths, size_t count, pfk_program **attributes,
                                pfk_error *err)
{
    bool ok = (*attributes = pfk_program_new()) || pfk_fail_memory(err);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_path(*attributes, paths[i], err) || pfk_fail_in(err, pfk_input_name(paths[i]));
    return pfk_program_conclude(attributes, ok, err);
}
