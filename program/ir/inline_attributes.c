/*
 * Only two kinds of line matter:
 *
 *     define internal i32 @name(i32 %x) #3 !dbg !12 {
 *     attributes #3 = { alwaysinline nounwind "key"="value" }
 */
#include "program/ir/inline_attributes.h"

#include "base/files/lines.h"
#include "base/memory/table.h"
#include "base/text/scan.h"
#include "model/attributes.h"
#include "program/description/description.h"

#include <profkit/preinline.h>

#include <ctype.h>

typedef struct definition {
    uint32_t name, attributes;
    uint64_t group, line; /* the group is one more than its number, or 0 */
} definition;

typedef struct module {
    pfk_program *program;
    PFK_VEC(definition) definitions;
    pfk_table groups; /* the attributes of each */
    pfk_buffer name;
    bool is_ir;
    const char *at, *end; /* the rest of a line */
    uint64_t line;
    pfk_error *err;
} module;

static bool is_word_part(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("-$._", c));
}

/* A word, a string with its quotes, or one other character; empty at the end and at a comment. */
static pfk_bytes next_token(module *self)
{
    while (self->at < self->end && pfk_ends_word(*self->at))
        self->at++;
    const char *start = self->at;
    if (start == self->end || *start == ';')
        return (pfk_bytes){"", 0};
    self->at++;
    if (*start == '"') {
        const char *quote = memchr(self->at, '"', (size_t)(self->end - self->at));
        self->at = quote ? quote + 1 : self->end;
    }
    while (is_word_part(*start) && self->at < self->end && is_word_part(*self->at))
        self->at++;
    return (pfk_bytes){start, (size_t)(self->at - start)};
}

static bool is(pfk_bytes token, const char *word)
{
    return token.size == strlen(word) && !memcmp(token.bytes, word, token.size);
}

static bool take_group(module *self, uint64_t *group)
{
    pfk_bytes token = next_token(self);
    return (token.size && pfk_parse_guid(token.bytes, token.size, group) && ++*group) ||
           pfk_fail_at_line(self->err, PFK_E_MALFORMED, self->line,
                            "expected the number of an attribute group after '#'");
}

/* Up to the end of the line. `*group` is the last that is referred to. */
static bool take_attributes(module *self, uint32_t *attributes, uint64_t *group)
{
    for (pfk_bytes token; (token = next_token(self)).size;) {
        if (is(token, "%") || is(token, "@") || is(token, "$"))
            next_token(self);
        else if (is(token, "#") && !take_group(self, group))
            return false;
        *attributes |= is(token, "alwaysinline") ? PFK_ALWAYS_INLINE
                       : is(token, "noinline")   ? PFK_NOINLINE
                                                 : 0;
    }
    return true;
}

/* A profile has no ".llvm.42", which link-time optimisation adds, and no leading \01. */
static uint32_t intern_name(module *self, pfk_bytes token)
{
    const char *text = token.bytes;
    size_t quote = *text == '"';
    pfk_buffer *name = &self->name;
    name->size = 0;
    for (size_t i = quote; i + quote < token.size; i++) {
        char c = text[i];
        if (c == '\\' && i + 3 < token.size && pfk_hex_digit(text[i + 1]) < 16 &&
            pfk_hex_digit(text[i + 2]) < 16) {
            c = (char)(pfk_hex_digit(text[i + 1]) << 4 | pfk_hex_digit(text[i + 2]));
            i += 2;
        } else if (c == '\\') {
            i++;
        }
        if (c != 1 || name->size)
            pfk_put_char(name, c);
    }
    pfk_put_char(name, 0);
    const char *suffix = name->failed ? NULL : strstr(name->data, ".llvm.");
    return name->failed
               ? 0
               : pfk_intern_string(self->program->pool, name->data,
                                   suffix ? (size_t)(suffix - name->data) : name->size - 1);
}

static bool read_definition(module *self)
{
    pfk_bytes token;
    while ((token = next_token(self)).size && !is(token, "@"))
        continue;
    token = next_token(self);
    if (!token.size || token.size > PFK_MAX_NAME_SIZE)
        return pfk_fail_at_line(self->err, PFK_E_MALFORMED, self->line,
                                "expected the name of the function after 'define'");
    definition found = {intern_name(self, token), .line = self->line};
    return take_attributes(self, &found.attributes, &found.group) &&
           ((found.name && pfk_vec_push(&self->definitions, found)) || pfk_fail_memory(self->err));
}

static bool read_line(module *self)
{
    pfk_bytes first = next_token(self);
    self->is_ir |= is(first, "define") || is(first, "declare") || is(first, "source_filename") ||
                   is(first, "target");
    if (is(first, "define"))
        return read_definition(self);
    if (!is(first, "attributes") || !is(next_token(self), "#"))
        return true;
    uint64_t group;
    uint64_t ignored;
    uint32_t attributes = 0;
    if (!take_group(self, &group) || !take_attributes(self, &attributes, &ignored))
        return false;
    uint64_t *known = pfk_table_at(&self->groups, group, 0);
    if (known)
        *known = attributes;
    return known || pfk_fail_memory(self->err);
}

static bool give(pfk_program *program, uint32_t name, uint32_t attributes)
{
    pfk_program_function *function = name ? pfk_program_define(program, name) : NULL;
    if (function)
        function->attributes = pfk_with_function_attributes(0, function->attributes | attributes);
    return function;
}

static bool give_definitions(module *self)
{
    for (size_t i = 0; i < self->definitions.count; i++) {
        const definition *found = &self->definitions.items[i];
        const uint64_t *shared =
            found->group ? pfk_table_find(&self->groups, found->group, 0) : NULL;
        if (found->group && !shared)
            return pfk_fail_at_line(
                self->err, PFK_E_TRUNCATED, found->line,
                "the attribute group #%llu is missing; the file may be cut short",
                (unsigned long long)found->group - 1);
        if (!give(self->program, found->name, found->attributes | (shared ? (uint32_t)*shared : 0)))
            return pfk_fail_memory(self->err);
    }
    return true;
}

bool pfk_read_ir_attributes(pfk_program *program, const char *text, size_t size, pfk_error *err)
{
    module self = {program, .err = err};
    bool is_text = !memchr(text, 0, size);
    bool ok = pfk_check_not_utf16(text, size, err);
    size_t start = pfk_bom_size(text, size);
    for (; ok && is_text && start < size; start = (size_t)(self.end + 1 - text)) {
        const char *newline = memchr(text + start, '\n', size - start);
        self.at = text + start;
        self.end = newline ? newline : text + size;
        self.line++;
        ok = read_line(&self);
    }
    ok = ok &&
         (self.is_ir || pfk_fail(err, PFK_E_UNSUPPORTED,
                                 "neither LLVM IR text nor a program description; write it with "
                                 "clang -S -emit-llvm -Xclang -disable-llvm-passes")) &&
         give_definitions(&self);
    free(self.definitions.items);
    free(self.groups.entries);
    pfk_buffer_free(&self.name);
    return ok;
}

static bool read_description(pfk_program *attributes, const pfk_buffer *text, pfk_error *err)
{
    pfk_program *described;
    bool ok = pfk_program_parse(text->data, text->size, &described, err);
    for (size_t i = 0; ok && i < described->functions.count; i++) {
        const pfk_program_function *function = &described->functions.items[i];
        ok = give(attributes, pfk_import_name(attributes->pool, described->pool, function->name),
                  function->attributes) ||
             pfk_fail_memory(err);
    }
    pfk_program_free(described);
    return ok;
}

static bool read_file(pfk_program *attributes, const char *path, pfk_error *err)
{
    pfk_buffer text = {0};
    bool ok =
        pfk_load_file(path, &text, err) &&
        (text.size && pfk_is_description(text.data, PFK_MIN(text.size, PFK_INPUT_HEAD_SIZE))
             ? read_description(attributes, &text, err)
             : pfk_read_ir_attributes(attributes, text.size ? text.data : "", text.size, err));
    pfk_buffer_free(&text);
    return ok || pfk_fail_in(err, pfk_input_name(path));
}

bool pfk_read_inline_attributes(const char *const *paths, size_t count, pfk_program **attributes,
                                pfk_error *err)
{
    bool ok = (*attributes = pfk_program_new()) || pfk_fail_memory(err);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_file(*attributes, paths[i], err);
    return pfk_program_conclude(attributes, ok, err);
}
