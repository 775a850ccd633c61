/*
 * Cuts LLVM IR text up, line by line, as LLVM prints it. It knows the layout and the terminators
 * but no types, which is why it reads the IR of every release.
 */
#include "program/ir/module.h"

#include "model/attributes.h"

#include <profkit/limits.h>

enum {
    MAX_INDEXED_LOCAL = 1 << 20 /* higher numbers are hashed, like names */
};

#define MIXED_UP                                                                                   \
    "; if compilers wrote to this file at the same time, give each its own with -mllvm "           \
    "-ir-dump-directory=DIR"

typedef struct parser {
    pfk_ir_text *text;
    pfk_ir_module *module;
    pfk_error *err;
} parser;

uint64_t *pfk_ir_local(pfk_ir_locals *locals, pfk_ir_span name)
{
    uint64_t number;
    if (pfk_scan_number(name.bytes, &number) != name.bytes + name.size ||
        number >= MAX_INDEXED_LOCAL)
        return pfk_table_at(&locals->named, 1, pfk_hash(name.bytes, name.size));
    while (locals->numbered.count <= number)
        if (!pfk_vec_push(&locals->numbered, 0))
            return NULL;
    return &locals->numbered.items[number];
}

void pfk_ir_locals_free(pfk_ir_locals *locals)
{
    free(locals->numbered.items);
    free(locals->named.entries);
    *locals = (pfk_ir_locals){0};
}

static pfk_ir_span unescape(pfk_ir_span token, pfk_buffer *scratch)
{
    const char *text = token.bytes;
    if (token.size < 2 || *text != '"')
        return token;
    scratch->size = 0;
    for (size_t i = 1; i + 1 < token.size; i++) {
        char c = text[i];
        if (c == '\\' && i + 3 < token.size && pfk_hex_digit(text[i + 1]) < 16 &&
            pfk_hex_digit(text[i + 2]) < 16) {
            c = (char)(pfk_hex_digit(text[i + 1]) << 4 | pfk_hex_digit(text[i + 2]));
            i += 2;
        } else if (c == '\\') {
            i++;
        }
        if (c != 1 || scratch->size)
            pfk_put_char(scratch, c);
    }
    return (pfk_ir_span){scratch->size ? scratch->data : "", scratch->size};
}

uint32_t pfk_ir_intern_string(pfk_pool *pool, pfk_ir_span token, pfk_buffer *scratch)
{
    pfk_ir_span text = unescape(token, scratch);
    return scratch->failed ? 0 : pfk_intern_string(pool, text.bytes, text.size);
}

uint32_t pfk_ir_intern_name(pfk_pool *pool, pfk_ir_span token, pfk_buffer *scratch)
{
    pfk_ir_span text = unescape(token, scratch);
    const char *suffix = memmem(text.bytes, text.size, ".llvm.", strlen(".llvm."));
    return scratch->failed ? 0
                           : pfk_intern_string(pool, text.bytes,
                                               suffix ? (size_t)(suffix - text.bytes) : text.size);
}

pfk_ir_call_kind pfk_ir_call_of(const pfk_ir_instruction *instruction, pfk_ir_span *callee,
                                pfk_ir_span *arguments)
{
    if (!pfk_ir_is(instruction->opcode, "call") && !pfk_ir_is(instruction->opcode, "invoke"))
        return PFK_IR_NO_CALL;
    pfk_ir_span rest = instruction->operands;
    for (pfk_ir_span token; (token = pfk_ir_token(&rest)).size && !pfk_ir_is(token, "asm");) {
        bool is_global = *token.bytes == '@';
        if (!is_global && *token.bytes != '%')
            continue;
        /* A named type looks like a local, but no '(' touches it. A global may be in a cast. */
        *callee = pfk_ir_token(&rest);
        bool is_called = rest.size && *rest.bytes == '(';
        if (is_called || is_global) {
            *arguments = (pfk_ir_span){rest.bytes + is_called, rest.size - is_called};
            return is_global ? PFK_IR_DIRECT_CALL : PFK_IR_INDIRECT_CALL;
        }
    }
    return PFK_IR_NO_CALL;
}

static pfk_ir_span take_line(pfk_ir_text *text)
{
    const char *start = text->at;
    const char *end = memchr(start, '\n', (size_t)(text->end - start));
    text->at = end + 1;
    text->line++;
    return (pfk_ir_span){start, (size_t)(end - start)};
}

static bool fail(parser *p, const char *cause)
{
    return pfk_fail_at_line(p->err, PFK_E_MALFORMED, p->text->line, "%s", cause);
}

static bool take_group(parser *p, pfk_ir_span *rest, uint64_t *group)
{
    pfk_ir_span token = pfk_ir_token(rest);
    return (token.size && pfk_parse_guid(token.bytes, token.size, group) && ++*group) ||
           fail(p, "expected the number of an attribute group after '#'");
}

/* Up to the end of the line. It notes the last group that is referred to, and the last token. */
static bool take_attributes(parser *p, pfk_ir_span rest, pfk_ir_function *function,
                            pfk_ir_span *last)
{
    for (pfk_ir_span token; (token = pfk_ir_token(&rest)).size; *last = token) {
        if (*token.bytes == '%' || *token.bytes == '@' || pfk_ir_is(token, "$"))
            pfk_ir_token(&rest);
        else if (*token.bytes == '#' && !take_group(p, &rest, &function->group))
            return false;
        function->attributes |= pfk_ir_is(token, "alwaysinline") ? PFK_ALWAYS_INLINE
                                : pfk_ir_is(token, "noinline")   ? PFK_NOINLINE
                                                                 : 0;
    }
    return true;
}

static bool is_terminator(pfk_ir_span opcode)
{
    return pfk_ir_is(opcode, "br") || pfk_ir_is(opcode, "ret") || pfk_ir_is(opcode, "invoke") ||
           pfk_ir_is(opcode, "switch") || pfk_ir_is(opcode, "unreachable") ||
           pfk_ir_is(opcode, "resume") || pfk_ir_is(opcode, "indirectbr") ||
           pfk_ir_is(opcode, "callbr") || pfk_ir_is(opcode, "catchswitch") ||
           pfk_ir_is(opcode, "catchret") || pfk_ir_is(opcode, "cleanupret");
}

static bool list_successors(pfk_ir_module *module, const pfk_ir_instruction *terminator)
{
    pfk_ir_span rest = terminator->operands;
    const char *last_line = memrchr(rest.bytes, '\n', rest.size);
    if (last_line && pfk_ir_is(terminator->opcode, "invoke"))
        rest = (pfk_ir_span){last_line, (size_t)(rest.bytes + rest.size - last_line)};
    bool in_cases = false;
    pfk_ir_span word = {0};
    for (pfk_ir_span token; (token = pfk_ir_token(&rest)).size;) {
        if (*token.bytes == '[') {
            in_cases = pfk_ir_is(terminator->opcode, "switch");
        } else if (*token.bytes == '%') {
            pfk_ir_token(&rest);
        } else if (pfk_ir_is(token, "label") && *pfk_ir_token(&rest).bytes == '%') {
            pfk_ir_successor successor = {0, pfk_ir_token(&rest),
                                          in_cases ? word : (pfk_ir_span){0}};
            if (!pfk_vec_push(&module->successors, successor))
                return false;
        } else if (*token.bytes != ',') {
            word = token;
        }
    }
    return true;
}

static bool close_block(parser *p, const pfk_ir_function *function)
{
    pfk_ir_module *module = p->module;
    if (module->blocks.count == function->first_block)
        return true;
    pfk_ir_block *block = &module->blocks.items[module->blocks.count - 1];
    block->instruction_count = (uint32_t)module->instructions.count - block->first_instruction;
    if (!block->instruction_count ||
        !is_terminator(module->instructions.items[module->instructions.count - 1].opcode))
        return fail(p, "the block before this line has no terminator" MIXED_UP);
    if (!list_successors(module, &module->instructions.items[module->instructions.count - 1]))
        return pfk_fail_memory(p->err);
    block->successor_count = (uint32_t)module->successors.count - block->first_successor;
    return true;
}

/* The entry block may have an empty `label`. */
static bool open_block(parser *p, const pfk_ir_function *function, pfk_ir_span label)
{
    pfk_ir_module *module = p->module;
    if (!close_block(p, function))
        return false;
    pfk_ir_block block = {(uint32_t)module->instructions.count, 0,
                          (uint32_t)module->successors.count};
    if (!pfk_vec_push(&module->blocks, block))
        return pfk_fail_memory(p->err);
    if (!label.size)
        return true;
    uint64_t *known = pfk_ir_local(&module->labels, label);
    if (!known)
        return pfk_fail_memory(p->err);
    if (*known > function->first_block)
        return fail(p, "the function has this label twice" MIXED_UP);
    *known = module->blocks.count;
    return true;
}

static bool resolve_labels(parser *p, const pfk_ir_function *function)
{
    pfk_ir_module *module = p->module;
    size_t first = function->block_count
                       ? module->blocks.items[function->first_block].first_successor
                       : module->successors.count;
    for (size_t i = first; i < module->successors.count; i++) {
        pfk_ir_successor *successor = &module->successors.items[i];
        const uint64_t *known = pfk_ir_local(&module->labels, successor->label);
        if (!known)
            return pfk_fail_memory(p->err);
        if (*known <= function->first_block)
            return pfk_fail_at_line(p->err, PFK_E_MALFORMED, function->line,
                                    "this function branches to a block that it lacks" MIXED_UP);
        successor->block = (uint32_t)*known - 1;
    }
    return true;
}

/* Whether a line that starts with `first` belongs to the instruction before it. */
static bool continues(const pfk_ir_instruction *last, pfk_ir_span first)
{
    if (pfk_ir_is(last->opcode, "switch"))
        return *first.bytes == ']' || (*first.bytes == 'i' && pfk_is_digit(first.bytes[1]));
    return pfk_ir_is(first, "to") || pfk_ir_is(first, "cleanup") || pfk_ir_is(first, "catch") ||
           pfk_ir_is(first, "filter");
}

static bool add_instruction(parser *p, const pfk_ir_function *function, pfk_ir_span first,
                            pfk_ir_span rest)
{
    pfk_ir_module *module = p->module;
    if (module->blocks.count == function->first_block && !open_block(p, function, (pfk_ir_span){0}))
        return false;
    pfk_ir_instruction added = {.opcode = first};
    if (module->instructions.count >
        module->blocks.items[module->blocks.count - 1].first_instruction) {
        pfk_ir_instruction *last = &module->instructions.items[module->instructions.count - 1];
        if (continues(last, first)) {
            last->operands.size = (size_t)(rest.bytes + rest.size - last->operands.bytes);
            return true;
        }
        if (is_terminator(last->opcode))
            return fail(p, "expected a label after the terminator" MIXED_UP);
    }
    if (*first.bytes == '%') {
        added.result = pfk_ir_token(&rest);
        added.opcode = *pfk_ir_token(&rest).bytes == '=' ? pfk_ir_token(&rest) : first;
    }
    if (pfk_ir_is(added.opcode, "tail") || pfk_ir_is(added.opcode, "musttail") ||
        pfk_ir_is(added.opcode, "notail"))
        added.opcode = pfk_ir_token(&rest);
    if (*added.opcode.bytes < 'a' || *added.opcode.bytes > 'z' || pfk_ir_is(first, "define"))
        return fail(p, "expected an instruction" MIXED_UP);
    added.operands = rest;
    return (module->instructions.count < UINT32_MAX - 1 &&
            pfk_vec_push(&module->instructions, added)) ||
           pfk_fail_memory(p->err);
}

static bool read_body(parser *p, pfk_ir_function *function)
{
    while (p->text->at < p->text->end) {
        pfk_ir_span rest = take_line(p->text);
        pfk_ir_span first = pfk_ir_token(&rest);
        if (!first.size || *first.bytes == '#' || pfk_ir_starts(first, "uselistorder"))
            continue;
        if (*first.bytes == '}') {
            function->block_count = (uint32_t)p->module->blocks.count - function->first_block;
            return close_block(p, function) && resolve_labels(p, function);
        }
        if (!(rest.size && *rest.bytes == ':' ? open_block(p, function, first)
                                              : add_instruction(p, function, first, rest)))
            return false;
    }
    return pfk_fail_at_line(p->err, PFK_E_TRUNCATED, function->line,
                            "this function has no end; the file may be cut short");
}

static bool read_definition(parser *p, pfk_ir_span rest)
{
    pfk_ir_function function = {
        .header = rest, .first_block = (uint32_t)p->module->blocks.count, .line = p->text->line};
    pfk_ir_span token;
    while ((token = pfk_ir_token(&rest)).size && *token.bytes != '@')
        continue;
    function.name = pfk_ir_token(&rest);
    if (!function.name.size || function.name.size > PFK_MAX_NAME_SIZE)
        return fail(p, "expected the name of the function after 'define'");
    return take_attributes(p, rest, &function, &token) &&
           (*token.bytes != '{' || read_body(p, &function)) &&
           (pfk_vec_push(&p->module->functions, function) || pfk_fail_memory(p->err));
}

static bool read_group(parser *p, pfk_ir_span rest)
{
    uint64_t group;
    pfk_ir_function shared = {0};
    pfk_ir_span last;
    if (!take_group(p, &rest, &group) || !take_attributes(p, rest, &shared, &last))
        return false;
    uint64_t *known = pfk_table_at(&p->module->groups, group, 0);
    if (known)
        *known = shared.attributes;
    return known || pfk_fail_memory(p->err);
}

static bool read_line(parser *p, pfk_ir_span rest)
{
    pfk_ir_module *module = p->module;
    pfk_ir_span first = pfk_ir_token(&rest);
    if (*first.bytes == '!')
        return pfk_vec_push(&module->metadata, rest) || pfk_fail_memory(p->err);
    if (*first.bytes == '@')
        return pfk_vec_push(&module->globals, rest) || pfk_fail_memory(p->err);
    bool names_source = pfk_ir_is(first, "source_filename");
    module->is_ir |= names_source || pfk_ir_is(first, "define") ||
                     (pfk_ir_is(first, "declare") && memchr(rest.bytes, '@', rest.size)) ||
                     (pfk_ir_is(first, "target") && memchr(rest.bytes, '"', rest.size));
    if (pfk_ir_is(first, "define"))
        return read_definition(p, rest);
    if (names_source && *pfk_ir_token(&rest).bytes == '=')
        module->source_file = pfk_ir_token(&rest);
    return !pfk_ir_is(first, "attributes") || *pfk_ir_token(&rest).bytes != '#' ||
           read_group(p, rest);
}

static bool apply_groups(pfk_ir_module *module, pfk_error *err)
{
    for (size_t i = 0; i < module->functions.count; i++) {
        pfk_ir_function *function = &module->functions.items[i];
        if (!function->group)
            continue;
        const uint64_t *shared = pfk_table_find(&module->groups, function->group, 0);
        if (!shared)
            return pfk_fail_at_line(
                err, PFK_E_TRUNCATED, function->line,
                "the attribute group #%llu is missing; the file may be cut short",
                (unsigned long long)function->group - 1);
        function->attributes |= (uint32_t)*shared;
    }
    return true;
}

static void empty(pfk_ir_module *module)
{
    module->is_ir = false;
    module->source_file = (pfk_ir_span){"", 0};
    module->functions.count = module->blocks.count = module->instructions.count = 0;
    module->successors.count = module->globals.count = module->metadata.count = 0;
    free(module->groups.entries);
    module->groups = (pfk_table){0};
    pfk_ir_locals_free(&module->labels);
}

bool pfk_parse_ir_module(pfk_ir_text *text, pfk_ir_module *module, pfk_error *err)
{
    parser p = {text, module, err};
    empty(module);
    while (text->at < text->end) {
        const char *at = text->at;
        if (module->source_file.size && pfk_skip_literal(&at, "source_filename"))
            break;
        if (!read_line(&p, take_line(text)))
            return false;
    }
    return apply_groups(module, err);
}

void pfk_ir_module_free(pfk_ir_module *module)
{
    empty(module);
    free(module->functions.items);
    free(module->blocks.items);
    free(module->instructions.items);
    free(module->successors.items);
    free(module->globals.items);
    free(module->metadata.items);
}
