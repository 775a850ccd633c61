/*
 * Reading YAML documents, value by value, with libyaml.
 *
 * The reader stands at a value. A caller takes it whole, as a scalar or by going through a list or
 * mapping to its end:
 *
 *     pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &schema);
 *     while (pfk_yaml_next_key(in, &mapping))
 *         if (mapping.key == SIZE)
 *             size = pfk_yaml_number(in, "size", UINT32_MAX);
 *         else
 *             for (bool list = pfk_yaml_list(in, "tags"); list && pfk_yaml_next_item(in);)
 *                 add_tag(pfk_yaml_string(in, "a tag"));
 *
 * The first failure fills in the error, with its line, and sets `failed`. From then on loops end at
 * once and values are zero or empty, so check `failed` only before relying on what was read.
 */
#ifndef PFK_BASE_TEXT_YAML_IN_H
#define PFK_BASE_TEXT_YAML_IN_H

#include "base/files/input.h"

#include <yaml.h>

enum {
    /* Open brackets and braces. libyaml's time grows with the square of this. */
    PFK_YAML_MAX_FLOW_DEPTH = 256,
    PFK_YAML_MAX_KEYS = 32,
};

/* Must not move while it is open. */
typedef struct pfk_yaml {
    bool failed;
    pfk_error *err;
    pfk_input *input;
    size_t chunk_size;  /* the most that libyaml is given at once */
    size_t since_event; /* bytes read since the last event */
    char last_byte;     /* of the input so far */
    /* Once closed. */
    bool has_end_marker; /* the last document ends with "..." */
    bool unterminated;   /* the end is neither that, a newline nor a closing brace */
    unsigned flow_depth;
    yaml_parser_t parser;
    yaml_event_t event;
    pfk_buffer decoded;
    /* If set, an unknown key is shown to this, and then skipped with its value. */
    void (*drop_key)(struct pfk_yaml *in, const char *key, const char *where);
} pfk_yaml;

/* Stand at the document's top value. Always follow with pfk_yaml_close(). */
void pfk_yaml_open(pfk_yaml *in, pfk_input *input, pfk_error *err);

/* After a top value, stand at that of the next document. False if there is none. */
bool pfk_yaml_next_document(pfk_yaml *in);

/* Check that nothing follows the top value, and release everything. False if anything failed. */
PFK_NODISCARD bool pfk_yaml_close(pfk_yaml *in);

static inline uint64_t pfk_yaml_line(const pfk_yaml *in)
{
    return in->event.start_mark.line + 1;
}

/* These do nothing after an earlier failure. */
__attribute__((cold)) PFK_PRINTF(4) void pfk_yaml_fail_at(pfk_yaml *in, uint64_t line,
                                                          pfk_code code, const char *format, ...);
#define pfk_yaml_fail(in, ...) pfk_yaml_fail_at(in, pfk_yaml_line(in), __VA_ARGS__)

/* Fail for lack of memory unless `allocated`. False if anything has failed. */
static inline bool pfk_yaml_allocated(pfk_yaml *in, bool allocated)
{
    if (pfk_unlikely(!allocated))
        pfk_yaml_fail_at(in, 0, PFK_E_MEMORY, "out of memory");
    return allocated && !in->failed;
}

/* Mappings. A repeated or missing key is a failure, and by default an unknown one. */

typedef struct pfk_yaml_schema {
    const char *what;                    /* for messages, such as "a function" */
    uint32_t required;                   /* 1 << the index of each such key */
    const char *keys[PFK_YAML_MAX_KEYS]; /* may have gaps, so that schemas can share indices */
} pfk_yaml_schema;

typedef struct pfk_yaml_mapping {
    const pfk_yaml_schema *schema;
    unsigned key;  /* the index of the current one */
    uint32_t seen; /* 1 << the index of each so far */
    uint64_t line; /* where the mapping starts */
} pfk_yaml_mapping;

pfk_yaml_mapping pfk_yaml_mapping_of(pfk_yaml *in, const pfk_yaml_schema *schema);

/* Stand at the next key's value. False at the end of the mapping, or after a failure. */
bool pfk_yaml_next_key(pfk_yaml *in, pfk_yaml_mapping *mapping);

/* Lists. In these and the rest, `what` names the value for a message. */

/* Whether there is a list to go through. No value at all, or null, is an empty one. */
bool pfk_yaml_list(pfk_yaml *in, const char *what);

/* Stand at the next item. False at the end of the list, or after a failure. */
bool pfk_yaml_next_item(pfk_yaml *in);

/* Scalars. */

/* Decimal, or hexadecimal after 0x; quoted or not. */
uint64_t pfk_yaml_number(pfk_yaml *in, const char *what, uint64_t max);

bool pfk_yaml_bool(pfk_yaml *in, const char *what);

/* Followed by a NUL, and valid until the reader moves. */
typedef struct pfk_yaml_text {
    const char *bytes;
    size_t size;
} pfk_yaml_text;

/* Any scalar, or what pfk_put_yaml_string() wrote; at most PFK_MAX_NAME_SIZE bytes. */
pfk_yaml_text pfk_yaml_string(pfk_yaml *in, const char *what);

/*
 * For telling formats apart: whether the start of a file (see pfk_input_head) is a YAML mapping
 * with this key. `value` is then its value, or empty if that is not a scalar. If memory runs out
 * the answer is no, and errno is ENOMEM.
 */
bool pfk_yaml_peek(const char *head, size_t size, const char *key, pfk_excerpt *value);

#endif
