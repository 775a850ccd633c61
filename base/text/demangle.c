/*
 * libiberty reads Rust and most C++, and can leave out a function's parameters. What it cannot
 * read, such as the constraints and template parameter declarations that clang mangles since
 * version 18, goes to LLVM's demangler if the build has it.
 */
#include "base/text/demangle.h"

#include "base/text/llvm_demangler.h"

#include <libiberty/demangle.h>
#include <setjmp.h>

enum {
    /* libiberty needs stack in proportion. Its own limit, 1,024 bytes, is below real names. */
    MAX_SYMBOL_SIZE = 8 << 10,
};

typedef struct sink {
    pfk_buffer *out;
    size_t room;
    jmp_buf full; /* libiberty has no other way to be stopped */
} sink;

typedef int demangler(const char *symbol, int options, demangle_callbackref take, void *context);

static void take_text(const char *text, size_t size, void *context)
{
    sink *to = context;
    if (size > to->room)
        longjmp(to->full, 1);
    to->room -= size;
    pfk_put_bytes(to->out, text, size);
}

static bool run_into(sink *to, demangler *demangle, const char *symbol, int options)
{
    if (setjmp(to->full))
        return false;
    return demangle(symbol, options, take_text, to);
}

static bool attempt(pfk_buffer *out, demangler *demangle, const char *symbol, int options)
{
    size_t start = out->size;
    sink to = {.out = out, .room = PFK_MAX_DEMANGLED_SIZE};
    if (run_into(&to, demangle, symbol, options))
        return true;
    out->size = start;
    return false;
}

bool pfk_put_demangled(pfk_buffer *out, const char *symbol, size_t size, pfk_demangling detail)
{
    const char *slash = memchr(symbol, '/', size);
    size = slash ? (size_t)(slash - symbol) : size;
    if (size < 3 || size > MAX_SYMBOL_SIZE || symbol[0] != '_' || memchr(symbol, '\0', size))
        return false;
    char copy[MAX_SYMBOL_SIZE + 1];
    *pfk_encode_bytes(copy, symbol, size) = '\0';

    /* Rust goes first, since its legacy symbols are valid C++ too. */
    int options = DMGL_NO_RECURSE_LIMIT | (detail == PFK_DEMANGLE_SIGNATURE ? DMGL_PARAMS : 0);
    return attempt(out, rust_demangle_callback, copy, 0) ||
           (copy[1] == 'Z' && (attempt(out, cplus_demangle_v3_callback, copy, options) ||
                               pfk_put_demangled_by_llvm(out, copy, detail)));
}
