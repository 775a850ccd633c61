/*
 * One module of LLVM IR text, cut into functions, blocks and instructions. All text is borrowed
 * from the input, and is taken apart further only by whoever needs it. Indices are within the
 * module.
 */
#ifndef PFK_PROGRAM_IR_MODULE_H
#define PFK_PROGRAM_IR_MODULE_H

#include "base/text/scan.h"
#include "model/pool.h"

typedef struct pfk_ir_span {
    const char *bytes;
    size_t size;
} pfk_ir_span;

typedef struct pfk_ir_instruction {
    pfk_ir_span result;   /* its name without '%'; empty if it has none */
    pfk_ir_span opcode;   /* "call" also for a tail call */
    pfk_ir_span operands; /* all that follows, which may span lines */
} pfk_ir_instruction;

typedef struct pfk_ir_successor {
    uint32_t block;
    pfk_ir_span label;
    pfk_ir_span value; /* of a switch's case; else empty */
} pfk_ir_successor;

typedef struct pfk_ir_block {
    uint32_t first_instruction, instruction_count; /* the last is its terminator */
    uint32_t first_successor, successor_count;     /* in the terminator's order */
} pfk_ir_block;

typedef struct pfk_ir_function {
    pfk_ir_span name;    /* without '@', as written; see pfk_ir_intern_name() */
    pfk_ir_span header;  /* its line, after "define" */
    uint32_t attributes; /* PFK_ALWAYS_INLINE, PFK_NOINLINE */
    uint32_t first_block, block_count;
    uint64_t group; /* one more than the number of its attribute group, or 0 */
    uint64_t line;
} pfk_ir_function;

/*
 * A map from local names, such as 12 or if.then, to numbers that only ever rise. So it need not be
 * emptied between functions. Zero it to start.
 */
typedef struct pfk_ir_locals {
    PFK_VEC(uint64_t) numbered;
    pfk_table named;
} pfk_ir_locals;

/* Zero it to start. It can be parsed into again, which reuses its memory. */
typedef struct pfk_ir_module {
    bool is_ir;                         /* it has a line that only IR has */
    pfk_ir_span source_file;            /* with its quotes; may be empty */
    PFK_VEC(pfk_ir_function) functions; /* the definitions */
    PFK_VEC(pfk_ir_block) blocks;
    PFK_VEC(pfk_ir_instruction) instructions; /* without debug records */
    PFK_VEC(pfk_ir_successor) successors;
    PFK_VEC(pfk_ir_span) globals;  /* the lines that start with '@', after it */
    PFK_VEC(pfk_ir_span) metadata; /* the lines that start with '!', after it */
    pfk_table groups;              /* the attributes of each attribute group */
    pfk_ir_locals labels;
} pfk_ir_module;

/* What is left of a text. It ends in a newline, after which PFK_SCAN_MARGIN bytes can be read. */
typedef struct pfk_ir_text {
    const char *at, *end;
    uint64_t line; /* how many came before */
} pfk_ir_text;

/*
 * Parse the text up to where another module starts. Outside functions, lines that are not IR are
 * skipped, so the log of a build will do.
 */
PFK_NODISCARD bool pfk_parse_ir_module(pfk_ir_text *text, pfk_ir_module *module, pfk_error *err);

void pfk_ir_module_free(pfk_ir_module *module);

/* Letters, digits and "-$._". */
static inline bool pfk_is_ir_word_part(char c)
{
    unsigned char byte = (unsigned char)c;
    return byte < 128 && (byte < 64 ? 0x03ff601000000000 : 0x07fffffe87fffffe) >> (byte & 63) & 1;
}

/*
 * Take from `rest` a word, a string with its quotes, or one other character. It is empty at the end
 * and at a comment.
 */
static inline pfk_ir_span pfk_ir_token(pfk_ir_span *rest)
{
    static const char nothing[PFK_SCAN_MARGIN]; /* can be scanned, like any token */
    const char *at = rest->bytes;
    const char *end = at + rest->size;
    while (at < end && pfk_ends_word(*at))
        at++;
    const char *start = at;
    if (at == end || *at == ';')
        return (pfk_ir_span){nothing, 0};
    if (*at++ == '"') {
        const char *quote = memchr(at, '"', (size_t)(end - at));
        at = quote ? quote + 1 : end;
    } else if (pfk_is_ir_word_part(*start)) {
        while (at < end && pfk_is_ir_word_part(*at))
            at++;
    }
    *rest = (pfk_ir_span){at, (size_t)(end - at)};
    return (pfk_ir_span){start, (size_t)(at - start)};
}

#define pfk_ir_is(token, literal)                                                                  \
    ((token).size == sizeof(literal) - 1 && !memcmp((token).bytes, "" literal, sizeof(literal) - 1))

#define pfk_ir_starts(token, literal)                                                              \
    ((token).size >= sizeof(literal) - 1 && !memcmp((token).bytes, "" literal, sizeof(literal) - 1))

typedef enum pfk_ir_call_kind {
    PFK_IR_NO_CALL, /* another instruction, or inline assembly */
    PFK_IR_DIRECT_CALL,
    PFK_IR_INDIRECT_CALL,
} pfk_ir_call_kind;

/* For a call or an invoke, also give the callee without its '@' or '%', and what follows its '('.
 */
pfk_ir_call_kind pfk_ir_call_of(const pfk_ir_instruction *instruction, pfk_ir_span *callee,
                                pfk_ir_span *arguments);

/* The bytes that a word or a string stands for, without a leading \01. 0 for lack of memory. */
uint32_t pfk_ir_intern_string(pfk_pool *pool, pfk_ir_span token, pfk_buffer *scratch);

/* The same, but as a sample profile names a function: without the ".llvm.42" that LTO adds. */
uint32_t pfk_ir_intern_name(pfk_pool *pool, pfk_ir_span token, pfk_buffer *scratch);

/* Where the number for a name is kept; it is 0 for a new one. NULL for lack of memory. */
uint64_t *pfk_ir_local(pfk_ir_locals *locals, pfk_ir_span name);

void pfk_ir_locals_free(pfk_ir_locals *locals);

#endif
