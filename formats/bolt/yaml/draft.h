/*
 * A document as it was parsed. Calls and inline trees point at what may come later in the file, so
 * its functions are drafts until it ends.
 */
#ifndef PFK_FORMATS_BOLT_YAML_DRAFT_H
#define PFK_FORMATS_BOLT_YAML_DRAFT_H

#include "base/text/yaml_in.h"
#include "formats/bolt/yaml/bolt_yaml.h"
#include "formats/bolt/yaml/probe_table.h"

/* The target of a call is still a fid, and the GUID of a node an index into the probe table. */
typedef struct pfk_drafted_function {
    pfk_bolt_body body; /* its lists are in the draft's arena */
    uint64_t line;
} pfk_drafted_function;

/* Zero it to start. */
typedef struct pfk_bolt_draft {
    uint64_t line, header_line, table_line; /* 0 where there is no such thing */
    uint64_t comma_line, no_value_line;     /* of what llvm-bolt refuses in the header */
    uint32_t flags;
    PFK_VEC(struct pfk_bolt_label {
        pfk_label_kind kind;
        pfk_bytes text;
    }) labels;
    PFK_VEC(pfk_drafted_function) functions;
    pfk_probe_table table;
    pfk_arena arena;
    bool ends_in_functions; /* in a list of them that is laid out as BOLT's */
} pfk_bolt_draft;

void pfk_bolt_draft_free(pfk_bolt_draft *draft);

/* Take the document at which `in` stands into an empty draft. It need not have a header. */
void pfk_bolt_parse_document(pfk_yaml *in, pfk_pool *pool, pfk_bolt_draft *draft);

/* Take the function at which `in` stands into `body`, as a draft has it. */
void pfk_bolt_parse_function(pfk_yaml *in, pfk_pool *pool, pfk_bolt_body *body);

/* Append a list of numbers. */
void pfk_bolt_parse_numbers(pfk_yaml *in, const char *what, uint64_t max, pfk_numbers *numbers);

/*
 * Give the reader a document whose functions are in `count` drafts. The first has its header, and
 * the last its probe table. They are only fit to be freed afterwards.
 */
PFK_NODISCARD bool pfk_bolt_link(pfk_reader *reader, pfk_bolt_draft *drafts, size_t count,
                                 pfk_error *err);

/*
 * Read a large file on several threads, if it is one document in BOLT's layout. Unless `*was_read`,
 * the input and the profile are as they were.
 */
PFK_NODISCARD bool pfk_bolt_read_pieces(pfk_reader *reader, bool *was_read, pfk_error *err);

#endif
