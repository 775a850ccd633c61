/* Calls LLVM's demangler within a memory limit, and cuts a function's name out of its signature. */
#include "base/text/llvm_demangler.h"

#ifdef PFK_LLVM_DEMANGLER

#include <setjmp.h>

enum {
    MAX_HEAP_SIZE = 8 * PFK_MAX_DEMANGLED_SIZE
};

/*
 * LLVM's demangler has no limits, and aborts if memory runs out. So cmake/demangler.cmake binds its
 * allocations to the functions below, which draw on a bounded arena and jump out when that is
 * spent. They get no context, so they find that of the calling thread's current call here.
 */
typedef struct bounded_heap {
    pfk_arena arena;
    size_t room;
    bool out_of_memory;
    jmp_buf spent;
} bounded_heap;

static _Thread_local bounded_heap *current_heap;

#pragma GCC visibility push(hidden)
char *pfk_llvm_demangle(const char *symbol, char *buffer, size_t *size, int *status);
void *pfk_llvm_demangler_malloc(size_t size);
void *pfk_llvm_demangler_realloc(void *block, size_t size);
void pfk_llvm_demangler_free(void *block);
#pragma GCC visibility pop

/* A block is aligned as malloc() would, and is preceded by its size. */
void *pfk_llvm_demangler_malloc(size_t size)
{
    const size_t alignment = _Alignof(max_align_t);
    bounded_heap *heap = current_heap;
    char *start = size <= heap->room ? pfk_arena_allocate(&heap->arena, size + alignment) : NULL;
    if (!start) {
        heap->out_of_memory = size <= heap->room;
        longjmp(heap->spent, 1);
    }
    heap->room -= size;
    char *block = start + alignment - (uintptr_t)start % alignment;
    memcpy(block - sizeof size, &size, sizeof size);
    return block;
}

void *pfk_llvm_demangler_realloc(void *block, size_t size)
{
    void *grown = pfk_llvm_demangler_malloc(size);
    if (block)
        memcpy(grown, block, PFK_MIN(size, ((const size_t *)block)[-1]));
    return grown;
}

void pfk_llvm_demangler_free(void *block)
{
    (void)block;
}

static const char *demangle_within(bounded_heap *heap, const char *symbol)
{
    if (setjmp(heap->spent))
        return NULL;
    return pfk_llvm_demangle(symbol, NULL, NULL, NULL);
}

static bool ends_with(const char *text, const char *end, const char *word)
{
    return (size_t)(end - text) >= strlen(word) && !memcmp(end - strlen(word), word, strlen(word));
}

/* The end of the brackets that open at `at`. LLVM puts spaces around a comparison. */
static const char *skip_brackets(const char *at)
{
    size_t depth = 0, angles = 0;
    do {
        depth += *at == '(' || *at == '[';
        depth -= depth && (*at == ')' || *at == ']');
        angles += !depth && *at == '<' && at[1] != ' ' && at[1] != '<' && at[1] != '=';
        angles -= angles && !depth && *at == '>' && at[-1] != '-';
        at++;
    } while (*at && (depth || angles));
    return at;
}

/* The sign after the word "operator". Template arguments follow it without a space. */
static size_t operator_size(const char *sign)
{
    if (!strncmp(sign, "()", 2))
        return 2;
    size_t size = strspn(sign, "+-*/%^&|~!=<>,");
    return size - (size > 1 && sign[size - 1] == '<' && sign[size] != '(');
}

/* In a signature, the name is the last word before the parameters, outside of all brackets. */
static void put_name_in(pfk_buffer *out, const char *signature)
{
    const char *name = signature, *at = signature;
    for (bool is_operator = false; *at;) {
        if (ends_with(name, at, "operator") && !is_operator) {
            is_operator = true;
            at += operator_size(at);
        } else if (strchr("(<[", *at)) {
            const char *end = skip_brackets(at);
            /* What a function holds is named after its whole signature. */
            const char *next = end + (strncmp(end, " const::", 8) ? 0 : 6);
            bool is_scope = !strncmp(next, "::", 2);
            if (*at == '(' && !is_scope && !ends_with(name, at, "decltype"))
                break;
            is_operator &= !is_scope;
            at = next;
        } else if (*at++ == ' ' && !is_operator) {
            name = at;
        }
    }
    name = name < at ? name : signature;
    pfk_put_bytes(out, name, (size_t)(at - name));
}

bool pfk_put_demangled_by_llvm(pfk_buffer *out, const char *symbol, pfk_demangling detail)
{
    bounded_heap heap = {.room = MAX_HEAP_SIZE};
    current_heap = &heap;
    const char *text = demangle_within(&heap, symbol);
    current_heap = NULL;
    bool done = text && strlen(text) <= PFK_MAX_DEMANGLED_SIZE;
    if (done && detail == PFK_DEMANGLE_NAME)
        put_name_in(out, text);
    else if (done)
        pfk_put_string(out, text);
    out->failed |= heap.out_of_memory;
    pfk_arena_free(&heap.arena);
    return done;
}

#else

bool pfk_put_demangled_by_llvm(pfk_buffer *out, const char *symbol, pfk_demangling detail)
{
    (void)out, (void)symbol, (void)detail;
    return false;
}

#endif
