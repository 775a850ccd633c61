/* A pull reader over libyaml's events, which checks keys, types and limits. */
#include "base/text/yaml_in.h"

#include "base/files/compress.h"
#include "base/text/scan.h"

#include <profkit/limits.h>

#include <inttypes.h>
#include <stdio.h>

/* An escape such as \x01 takes four bytes for one. */
#define MAX_VALUE_SIZE (4 * PFK_MAX_NAME_SIZE + (1 << 20))

#define STANDARD_TAG "tag:yaml.org,2002:"

/* libyaml rejects a whole chunk for one bad byte, which a peek should get as close to as it can. */
enum {
    PEEK_CHUNK_SIZE = 16
};

void pfk_yaml_fail_at(pfk_yaml *in, uint64_t line, pfk_code code, const char *format, ...)
{
    if (in->failed)
        return;
    in->failed = true;
    va_list args;
    va_start(args, format);
    pfk_error_set_list(in->err, code, line, PFK_NO_OFFSET, format, args);
    va_end(args);
}

static int read_chunk(void *context, unsigned char *bytes, size_t size, size_t *got)
{
    pfk_yaml *in = context;
    in->failed = !pfk_input_read(in->input, bytes, PFK_MIN(size, in->chunk_size), got, in->err);
    if (!in->failed && *got)
        in->last_byte = (char)bytes[*got - 1];
    /* libyaml buffers a whole value, however long. */
    if (!in->failed && (in->since_event += *got) > MAX_VALUE_SIZE)
        pfk_yaml_fail_at(in, in->parser.mark.line + 1, PFK_E_LIMIT,
                         "a name or other value is longer than 16 MiB");
    return !in->failed;
}

/* Decoding runs ahead of scanning, and its errors come without a line. */
static uint64_t line_of_bad_byte(const yaml_parser_t *parser)
{
    uint64_t line = parser->mark.line + 1;
    for (const yaml_char_t *at = parser->buffer.pointer; at < parser->buffer.last; at++)
        line += *at == '\n';
    return line;
}

__attribute__((cold)) static void fail_to_parse(pfk_yaml *in)
{
    const yaml_parser_t *parser = &in->parser;
    uint64_t line = parser->problem_mark.line + 1;
    if (!pfk_yaml_allocated(in, parser->error != YAML_MEMORY_ERROR && parser->problem))
        return;
    bool at_end = parser->eof && parser->unread <= 1;
    if (parser->error == YAML_READER_ERROR)
        pfk_yaml_fail_at(in, line_of_bad_byte(parser), PFK_E_MALFORMED, "invalid YAML: %s",
                         parser->problem);
    else if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t')
        pfk_yaml_fail_at(in, line, PFK_E_MALFORMED, "invalid YAML: a tab; indent with spaces");
    else if (parser->context)
        pfk_yaml_fail_at(in, line, PFK_E_MALFORMED, "invalid YAML: %s %s that starts on line %zu%s",
                         parser->problem, parser->context, parser->context_mark.line + 1,
                         at_end ? "; the file may be cut short" : "");
    else
        pfk_yaml_fail_at(in, line, PFK_E_MALFORMED, "invalid YAML: %s", parser->problem);
}

/* Any other tag would change what a value means. */
__attribute__((cold)) static void check_tag(pfk_yaml *in, const char *tag)
{
    static const char *const harmless[] = {
        "!",
        STANDARD_TAG "str",
        STANDARD_TAG "int",
        STANDARD_TAG "bool",
        STANDARD_TAG "seq",
        STANDARD_TAG "map",
    };
    for (size_t i = 0; i < PFK_COUNT_OF(harmless); i++)
        if (!strcmp(tag, harmless[i]))
            return;
    pfk_yaml_fail(in, PFK_E_UNSUPPORTED, "the tag '%s' is not supported",
                  pfk_excerpt_of(tag, strlen(tag)).text);
}

static void enter_collection(pfk_yaml *in, bool is_flow)
{
    if (is_flow && ++in->flow_depth > PFK_YAML_MAX_FLOW_DEPTH)
        pfk_yaml_fail(in, PFK_E_LIMIT, "brackets and braces nest more than %d deep",
                      PFK_YAML_MAX_FLOW_DEPTH);
}

static bool advance(pfk_yaml *in)
{
    yaml_event_t *event = &in->event;
    if (pfk_unlikely(in->failed))
        return false;
    yaml_event_delete(event);
    in->since_event = 0;
    if (pfk_unlikely(!yaml_parser_parse(&in->parser, event))) {
        fail_to_parse(in);
        return false;
    }
    const yaml_char_t *tag = NULL;
    if (pfk_likely(event->type == YAML_SCALAR_EVENT)) {
        tag = event->data.scalar.tag;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        tag = event->data.mapping_start.tag;
        enter_collection(in, event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        tag = event->data.sequence_start.tag;
        enter_collection(in, event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
    } else if (event->type == YAML_ALIAS_EVENT) {
        pfk_yaml_fail(in, PFK_E_UNSUPPORTED, "aliases are not supported; write the value out");
    } else if (in->flow_depth) { /* an end; and a flow collection holds only its like */
        in->flow_depth--;
    }
    if (pfk_unlikely(tag))
        check_tag(in, (const char *)tag);
    return !in->failed;
}

static void open_by_chunks(pfk_yaml *in, pfk_input *input, size_t chunk_size, pfk_error *err)
{
    *in = (pfk_yaml){.err = err, .input = input, .chunk_size = chunk_size};
    if (!pfk_yaml_allocated(in, yaml_parser_initialize(&in->parser)))
        return;
    yaml_parser_set_input(&in->parser, read_chunk, in);
    advance(in); /* the start of the stream */
    if (advance(in) && in->event.type != YAML_DOCUMENT_START_EVENT)
        pfk_yaml_fail(in, PFK_E_MALFORMED, "there is no YAML document");
    advance(in);
}

void pfk_yaml_open(pfk_yaml *in, pfk_input *input, pfk_error *err)
{
    open_by_chunks(in, input, SIZE_MAX, err);
}

static void release(pfk_yaml *in)
{
    yaml_event_delete(&in->event);
    yaml_parser_delete(&in->parser);
    pfk_buffer_free(&in->decoded);
}

/* From the end of a top value, go to the start of a document (true) or the end of the stream. */
static bool leave_document(pfk_yaml *in)
{
    if (in->event.type == YAML_STREAM_END_EVENT)
        return false;
    /* The end of a block takes no room in the text. */
    bool is_block = in->event.start_mark.index == in->event.end_mark.index;
    in->has_end_marker = advance(in) && !in->event.data.document_end.implicit;
    bool has_more = advance(in) && in->event.type != YAML_STREAM_END_EVENT;
    in->unterminated = is_block && !in->has_end_marker &&
                       in->parser.encoding == YAML_UTF8_ENCODING && in->last_byte != '\n';
    return has_more;
}

bool pfk_yaml_next_document(pfk_yaml *in)
{
    return leave_document(in) && advance(in);
}

bool pfk_yaml_close(pfk_yaml *in)
{
    if (leave_document(in))
        pfk_yaml_fail(in, PFK_E_MALFORMED, "a second YAML document; a file holds one");
    release(in);
    return !in->failed;
}

static bool at_scalar(const pfk_yaml *in)
{
    return !in->failed && in->event.type == YAML_SCALAR_EVENT;
}

static pfk_yaml_text scalar_text(const pfk_yaml *in)
{
    return (pfk_yaml_text){(const char *)in->event.data.scalar.value, in->event.data.scalar.length};
}

static pfk_excerpt scalar_excerpt(const pfk_yaml *in)
{
    return pfk_excerpt_of(in->event.data.scalar.value, in->event.data.scalar.length);
}

/* Most words are a few letters long and differ in the first, so this beats strcmp(). */
static inline bool text_is(pfk_yaml_text text, const char *word)
{
    size_t same = 0;
    while (word[same] && word[same] == text.bytes[same])
        same++;
    return !word[same] && same == text.size;
}

static bool at_plain(const pfk_yaml *in, const char *word)
{
    return at_scalar(in) && in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           text_is(scalar_text(in), word);
}

__attribute__((cold)) static void fail_type(pfk_yaml *in, const char *what, const char *type)
{
    if (at_plain(in, ""))
        pfk_yaml_fail(in, PFK_E_MALFORMED, "%s must be %s, but has no value", what, type);
    else if (at_scalar(in))
        pfk_yaml_fail(in, PFK_E_MALFORMED, "%s must be %s, not '%s'", what, type,
                      scalar_excerpt(in).text);
    else
        pfk_yaml_fail(in, PFK_E_MALFORMED, "%s must be %s, not a %s", what, type,
                      in->event.type == YAML_MAPPING_START_EVENT ? "mapping" : "list");
}

pfk_yaml_mapping pfk_yaml_mapping_of(pfk_yaml *in, const pfk_yaml_schema *schema)
{
    if (in->event.type != YAML_MAPPING_START_EVENT)
        fail_type(in, schema->what, "a mapping");
    return (pfk_yaml_mapping){.schema = schema, .line = pfk_yaml_line(in)};
}

__attribute__((cold)) static void fail_unknown_key(pfk_yaml *in, const pfk_yaml_schema *schema)
{
    char known[512] = "";
    size_t size = 0;
    for (size_t i = 0; i < PFK_YAML_MAX_KEYS && size < sizeof known; i++)
        if (schema->keys[i])
            size += (size_t)snprintf(known + size, sizeof known - size, "%s%s", size ? ", " : "",
                                     schema->keys[i]);
    pfk_yaml_fail(in, PFK_E_MALFORMED, "unknown key '%s' in %s, which may have: %s",
                  scalar_excerpt(in).text, schema->what, known);
}

static void skip_value(pfk_yaml *in)
{
    size_t depth = 0;
    do {
        yaml_event_type_t type = in->event.type;
        depth += type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
    } while (depth && advance(in));
}

/* False for an unknown one. */
static bool take_key(pfk_yaml *in, pfk_yaml_mapping *mapping)
{
    const pfk_yaml_schema *schema = mapping->schema;
    pfk_yaml_text text = scalar_text(in);
    for (unsigned key = 0; key < PFK_YAML_MAX_KEYS; key++) {
        if (!schema->keys[key] || !text_is(text, schema->keys[key]))
            continue;
        if (mapping->seen & 1U << key)
            pfk_yaml_fail(in, PFK_E_MALFORMED, "%s has '%s' twice", schema->what, text.bytes);
        mapping->key = key;
        mapping->seen |= 1U << key;
        return true;
    }
    if (in->drop_key)
        in->drop_key(in, scalar_excerpt(in).text, schema->what);
    else
        fail_unknown_key(in, schema);
    return false;
}

bool pfk_yaml_next_key(pfk_yaml *in, pfk_yaml_mapping *mapping)
{
    while (advance(in) && in->event.type == YAML_SCALAR_EVENT) {
        if (pfk_likely(take_key(in, mapping)))
            return advance(in);
        advance(in);
        skip_value(in);
    }
    if (in->failed)
        return false;
    const pfk_yaml_schema *schema = mapping->schema;
    uint32_t missing = schema->required & ~mapping->seen;
    if (in->event.type != YAML_MAPPING_END_EVENT)
        fail_type(in, "a key", "a word");
    else if (missing)
        pfk_yaml_fail_at(in, mapping->line, PFK_E_MALFORMED, "%s lacks '%s'", schema->what,
                         schema->keys[__builtin_ctz(missing)]);
    return false;
}

bool pfk_yaml_list(pfk_yaml *in, const char *what)
{
    if (in->event.type == YAML_SEQUENCE_START_EVENT)
        return !in->failed;
    if (!at_plain(in, "") && !at_plain(in, "null") && !at_plain(in, "~"))
        fail_type(in, what, "a list");
    return false;
}

bool pfk_yaml_next_item(pfk_yaml *in)
{
    return advance(in) && in->event.type != YAML_SEQUENCE_END_EVENT;
}

uint64_t pfk_yaml_number(pfk_yaml *in, const char *what, uint64_t max)
{
    pfk_yaml_text text = at_scalar(in) ? scalar_text(in) : (pfk_yaml_text){"", 0};
    bool is_hex = text.size > 2 && text.bytes[0] == '0' && text.bytes[1] == 'x';
    unsigned base = is_hex ? 16 : 10;
    uint64_t value = 0;
    bool too_large = false;
    size_t end = is_hex ? 2 : 0;
    for (unsigned digit; (digit = pfk_hex_digit(text.bytes[end])) < base; end++) {
        too_large |= __builtin_mul_overflow(value, base, &value);
        too_large |= __builtin_add_overflow(value, digit, &value);
    }
    if (!text.size || end != text.size)
        fail_type(in, what, "a whole number from 0 up");
    else if (!is_hex && text.size > 1 && text.bytes[0] == '0') /* octal, but only in YAML 1.1 */
        fail_type(in, what, "a number without leading zeros");
    else if (too_large || value > max)
        pfk_yaml_fail(in, PFK_E_LIMIT, "%s is %s, but must be at most %" PRIu64, what,
                      scalar_excerpt(in).text, max);
    return in->failed ? 0 : value;
}

bool pfk_yaml_bool(pfk_yaml *in, const char *what)
{
    const char *word = at_scalar(in) && !memchr(scalar_text(in).bytes, 0, scalar_text(in).size)
                           ? scalar_text(in).bytes
                           : "";
    if (!strcasecmp(word, "true"))
        return true;
    if (strcasecmp(word, "false") != 0)
        fail_type(in, what, "true or false");
    return false;
}

static void decode_hex(pfk_yaml *in)
{
    pfk_yaml_text text = at_scalar(in) ? scalar_text(in) : (pfk_yaml_text){"?", 1};
    for (size_t i = 0; i < text.size && !in->failed; i += 2) {
        unsigned high = pfk_hex_digit(text.bytes[i]);
        unsigned low = pfk_hex_digit(text.bytes[i + 1]);
        if (high > 15 || low > 15)
            fail_type(in, "hex", "pairs of hexadecimal digits");
        pfk_put_char(&in->decoded, (char)(high << 4 | low));
    }
}

static pfk_yaml_text take_encoded(pfk_yaml *in)
{
    static const pfk_yaml_schema schema = {"a string of bytes", 1, {"hex"}};
    in->decoded.size = 0;
    pfk_yaml_mapping mapping = pfk_yaml_mapping_of(in, &schema);
    while (pfk_yaml_next_key(in, &mapping))
        decode_hex(in);
    pfk_put_char(&in->decoded, '\0');
    pfk_yaml_allocated(in, !in->decoded.failed);
    return (pfk_yaml_text){in->decoded.data, in->decoded.size - 1};
}

pfk_yaml_text pfk_yaml_string(pfk_yaml *in, const char *what)
{
    pfk_yaml_text text = {"", 0};
    if (at_scalar(in) && !at_plain(in, ""))
        text = scalar_text(in);
    else if (in->event.type == YAML_MAPPING_START_EVENT)
        text = take_encoded(in);
    else
        fail_type(in, what, "a string");
    if (text.size > PFK_MAX_NAME_SIZE)
        pfk_yaml_fail(in, PFK_E_LIMIT, "%s is longer than %llu bytes", what, PFK_MAX_NAME_SIZE);
    return in->failed ? (pfk_yaml_text){"", 0} : text;
}

static bool find_key(pfk_yaml *in, const char *key)
{
    if (in->event.type != YAML_MAPPING_START_EVENT)
        return false;
    while (advance(in) && at_scalar(in)) {
        bool found = text_is(scalar_text(in), key);
        advance(in);
        if (found)
            return true;
        skip_value(in);
    }
    return false;
}

bool pfk_yaml_peek(const char *head, size_t size, const char *key, pfk_excerpt *value)
{
    pfk_input *input;
    pfk_error err;
    size = PFK_MIN(size, PFK_INPUT_HEAD_SIZE);
    /* An input would unpack these, though whoever reads the file will not do so a second time. */
    if (pfk_is_zstd(head, size) || pfk_is_gzip(head, size) ||
        !pfk_input_open_memory(head, size, &input, &err))
        return false;
    pfk_yaml in;
    open_by_chunks(&in, input, PEEK_CHUNK_SIZE, &err);
    bool found = find_key(&in, key);
    *value = found && at_scalar(&in) ? scalar_excerpt(&in) : (pfk_excerpt){""};
    release(&in);
    pfk_input_close(input);
    return found;
}
