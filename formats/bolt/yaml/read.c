/* Reading a file from start to end, a document at a time. */
#include "formats/bolt/yaml/draft.h"

/* Different unknown keys that get a warning each. */
enum {
    MAX_DROPPED_KEYS = 16
};

typedef struct reading {
    pfk_yaml in; /* first, so that drop_key() finds the rest */
    pfk_reader *reader;
    uint64_t dropped[MAX_DROPPED_KEYS];
    size_t dropped_count;
} reading;

static void drop_key(pfk_yaml *in, const char *key, const char *where)
{
    reading *r = (reading *)in;
    if (r->dropped_count == MAX_DROPPED_KEYS)
        return;
    uint64_t hash = pfk_hash(key, strlen(key)) + pfk_hash(where, strlen(where));
    for (size_t i = 0; i < r->dropped_count; i++)
        if (r->dropped[i] == hash)
            return;
    r->dropped[r->dropped_count++] = hash;
    in->failed |= !pfk_drop_unread(
        r->reader, pfk_yaml_line(in), PFK_NO_OFFSET, in->err, "the unknown key '%s' in %s%s", key,
        where, r->dropped_count == MAX_DROPPED_KEYS ? "; any more go unlisted" : "");
}

static bool read_documents(pfk_reader *reader, pfk_error *err)
{
    reading r = {.reader = reader};
    pfk_yaml *in = &r.in;
    pfk_yaml_open(in, reader->input, err);
    in->drop_key = drop_key;
    size_t documents = 0;
    do {
        if (++documents == 2)
            pfk_observe(reader->observer, PFK_DIAGNOSTIC_MISREAD, reader->pool, pfk_yaml_line(in),
                        "a second document, where llvm-bolt reads only the first");
        pfk_bolt_draft draft = {0};
        pfk_bolt_parse_document(in, reader->pool, &draft);
        in->failed = in->failed || !pfk_bolt_link(reader, &draft, 1, err);
        pfk_bolt_draft_free(&draft);
    } while (pfk_yaml_next_document(in));
    if (!pfk_yaml_close(in))
        return false;
    if (in->unterminated)
        pfk_warn_of_last_line(reader, 0);
    return true;
}

bool pfk_bolt_yaml_read(pfk_reader *reader, pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(reader->input, &size);
    if (size < 4 || memcmp(head, "---\n", 4) != 0)
        pfk_observe(reader->observer, PFK_DIAGNOSTIC_REJECTED, reader->pool, 1,
                    "the file does not start with exactly '---' and a newline, so llvm-bolt takes "
                    "it for fdata and refuses it");
    bool was_read = false;
    return (reader->threads == 1 || pfk_bolt_read_pieces(reader, &was_read, err)) &&
           (was_read || read_documents(reader, err));
}
