/*
 * Decoding pprof's protocol buffer. Fields come in any order, so the references between messages
 * are resolved at the end. Unknown fields are passed over, as the encoding intends.
 */
#include "formats/pprof/pprof.h"

#include <inttypes.h>

/* clang-format off */
enum {
    WIRE_NUMBER, WIRE_64_BITS, WIRE_BYTES, WIRE_32_BITS = 5,
    SAMPLE_TYPE = 1, SAMPLE, MAPPING, LOCATION, FUNCTION, STRING, PERIOD_TYPE = 11, PERIOD, COMMENT,
    LAST_KNOWN_FIELD = 15,
    SAMPLE_LOCATIONS = 1, SAMPLE_VALUES,
    LOCATION_LINE = 4,
};
/* clang-format on */

typedef struct field {
    uint64_t number, value;
    bool has_bytes;
    pfk_cursor bytes; /* of its value, whatever its wire type */
} field;

static bool take_field(pfk_cursor *in, field *out)
{
    const uint8_t *start = in->at;
    uint64_t tag;
    if (!pfk_take_uleb(in, "a field's tag", &tag))
        return false;
    unsigned wire = tag & 7;
    *out = (field){tag >> 3, .has_bytes = wire == WIRE_BYTES, .bytes = *in};
    uint64_t size = wire == WIRE_64_BITS ? 8 : 4;
    if (!out->number || (wire > WIRE_BYTES && wire != WIRE_32_BITS))
        return pfk_cursor_fail(in, start, PFK_E_MALFORMED, "no field has the tag %" PRIu64, tag);
    bool ok = wire == WIRE_NUMBER
                  ? pfk_take_uleb(in, "a number", &out->value)
                  : (!out->has_bytes || pfk_take_uleb(in, "a field's length", &size)) &&
                        pfk_take_bytes(in, "a field", size, &out->bytes.at);
    out->bytes.end = in->at;
    return ok;
}

static bool is_message(uint64_t number)
{
    return number < STRING || number == PERIOD_TYPE;
}

static bool fail_wire_type(const field *wrong)
{
    return pfk_cursor_fail(&wrong->bytes, wrong->bytes.at, PFK_E_MALFORMED,
                           "field %" PRIu64 " has the wrong type", wrong->number);
}

bool pfk_is_pprof(const char *head, size_t size)
{
    pfk_error ignored = {0};
    pfk_cursor in = pfk_cursor_over(head, size, 0, NULL, &ignored);
    bool has_control_byte = false; /* as no text has */
    unsigned messages = 0;
    for (field each; messages < 8 && in.at < in.end && take_field(&in, &each);) {
        if (each.number > LAST_KNOWN_FIELD || (is_message(each.number) && !each.has_bytes))
            return false;
        if (each.number == STRING && each.has_bytes)
            has_control_byte |= !pfk_cursor_left(&each.bytes);
        for (field inner; is_message(each.number) && each.bytes.at < each.bytes.end;) {
            if (!take_field(&each.bytes, &inner) || inner.number > LAST_KNOWN_FIELD)
                return false;
            has_control_byte |= inner.number <= 2 && !inner.has_bytes;
        }
        messages += each.has_bytes;
    }
    return ignored.code != PFK_E_MALFORMED && messages > 1 && has_control_byte;
}

/* Fill the first `size` bytes of a message's struct from its first fields, which are numbers. */
static bool decode_numbers(const field *message, void *result, size_t size)
{
    pfk_cursor in = message->bytes;
    if (!message->has_bytes)
        return fail_wire_type(message);
    for (field each; in.at < in.end;) {
        if (!take_field(&in, &each))
            return false;
        if (each.number > size / sizeof each.value)
            continue;
        if (each.has_bytes)
            return fail_wire_type(&each);
        memcpy((char *)result + (each.number - 1) * sizeof each.value, &each.value,
               sizeof each.value);
    }
    return true;
}

#define decode_into(list, message)                                                                 \
    ((pfk_vec_reserve(list, 1) || pfk_fail_memory((message)->bytes.err)) &&                        \
     decode_numbers(message, memset((list)->items + (list)->count++, 0, sizeof *(list)->items),    \
                    sizeof *(list)->items))

/* A repeated field holds one number, or several that are packed. */
static bool append_numbers(field *repeated, pfk_pprof_numbers *numbers)
{
    for (uint64_t value; repeated->bytes.at < repeated->bytes.end;) {
        if (!pfk_take_uleb(&repeated->bytes, "a number", &value))
            return false;
        if (!pfk_vec_push(numbers, value))
            return pfk_fail_memory(repeated->bytes.err);
    }
    return true;
}

static bool decode_sample(pfk_pprof *pprof, const field *message)
{
    pfk_cursor in = message->bytes;
    size_t first_frame = pprof->frames.count;
    size_t first_value = pprof->values.count;
    for (field each; in.at < in.end;)
        if (!take_field(&in, &each) ||
            (each.number == SAMPLE_LOCATIONS && !append_numbers(&each, &pprof->frames)) ||
            (each.number == SAMPLE_VALUES && !append_numbers(&each, &pprof->values)))
            return false;
    if (pprof->samples.count &&
        pprof->values.count - first_value != first_value / pprof->samples.count)
        return pfk_cursor_fail(&in, message->bytes.at, PFK_E_MALFORMED,
                               "this sample has a different number of values from those before it");
    pfk_pprof_sample sample = {first_frame, pprof->frames.count - first_frame};
    return pfk_vec_push(&pprof->samples, sample) || pfk_fail_memory(in.err);
}

static bool decode_location(pfk_pprof *pprof, const field *message)
{
    pfk_cursor in = message->bytes;
    pfk_pprof_location location = {.first_line = pprof->lines.count};
    if (!decode_numbers(message, &location, offsetof(pfk_pprof_location, first_line)))
        return false;
    for (field each; in.at < in.end;)
        if (!take_field(&in, &each) ||
            (each.number == LOCATION_LINE && !decode_into(&pprof->lines, &each)))
            return false;
    location.line_count = pprof->lines.count - location.first_line;
    return pfk_vec_push(&pprof->locations, location) || pfk_fail_memory(in.err);
}

static bool decode_field(pfk_pprof *pprof, field *each)
{
    if (each->number <= STRING && !each->has_bytes)
        return fail_wire_type(each);
    pfk_bytes string = {each->bytes.at, pfk_cursor_left(&each->bytes)};
    switch (each->number) {
    case SAMPLE_TYPE:
        return decode_into(&pprof->types, each);
    case SAMPLE:
        return decode_sample(pprof, each);
    case MAPPING:
        return decode_into(&pprof->mappings, each);
    case LOCATION:
        return decode_location(pprof, each);
    case FUNCTION:
        return decode_into(&pprof->functions, each);
    case STRING:
        return pfk_vec_push(&pprof->strings, string) || pfk_fail_memory(each->bytes.err);
    case PERIOD_TYPE:
        return decode_numbers(each, &pprof->period_type, sizeof pprof->period_type);
    case PERIOD:
        pprof->period = each->value;
        return true;
    case COMMENT:
        return append_numbers(each, &pprof->comments);
    default:
        return true;
    }
}

typedef struct resolver {
    pfk_pprof *pprof;
    pfk_table indices; /* by kind of message, and id: one more than its index */
    pfk_error *err;
} resolver;

static const char *const kind_names[] = {
    [MAPPING] = "mapping", [LOCATION] = "location", [FUNCTION] = "function"};

static bool define(resolver *self, unsigned kind, uint64_t id, size_t index)
{
    uint64_t *slot = pfk_table_at(&self->indices, kind, id);
    if (!slot)
        return pfk_fail_memory(self->err);
    if (*slot || !id)
        return pfk_fail(self->err, PFK_E_MALFORMED,
                        "pprof: a %s has the id %" PRIu64 ", which is 0 or taken; profiles cannot "
                        "be joined with cat, so pass them one by one",
                        kind_names[kind], id);
    *slot = index + 1;
    return true;
}

static bool fail_missing(const resolver *self, const char *what, uint64_t id)
{
    return pfk_fail(self->err, PFK_E_MALFORMED,
                    "pprof: %s %" PRIu64 " is used but not defined; the file may be cut short",
                    what, id);
}

static bool resolve(const resolver *self, unsigned kind, uint64_t *id)
{
    const uint64_t *index = pfk_table_find(&self->indices, kind, *id);
    if (index)
        *id = *index;
    return index || (!*id && kind != LOCATION) || fail_missing(self, kind_names[kind], *id);
}

static bool check_strings(const resolver *self, uint64_t first, uint64_t second)
{
    uint64_t last = PFK_MAX(first, second);
    return last < self->pprof->strings.count || fail_missing(self, "string", last);
}

static bool resolve_all(resolver *self)
{
    pfk_pprof *pprof = self->pprof;
    bool ok = check_strings(self, pprof->period_type.type, pprof->period_type.unit);
    for (size_t i = 0; ok && i < pprof->comments.count; i++)
        ok = check_strings(self, pprof->comments.items[i], 0);
    for (size_t i = 0; ok && i < pprof->types.count; i++)
        ok = check_strings(self, pprof->types.items[i].type, pprof->types.items[i].unit);
    for (size_t i = 0; ok && i < pprof->mappings.count; i++) {
        const pfk_pprof_mapping *mapping = &pprof->mappings.items[i];
        ok = define(self, MAPPING, mapping->id, i) &&
             check_strings(self, mapping->path, mapping->build_id);
    }
    for (size_t i = 0; ok && i < pprof->functions.count; i++) {
        const pfk_pprof_function *function = &pprof->functions.items[i];
        ok = define(self, FUNCTION, function->id, i) &&
             check_strings(self, PFK_MAX(function->name, function->system_name), function->file);
    }
    for (size_t i = 0; ok && i < pprof->lines.count; i++)
        ok = resolve(self, FUNCTION, &pprof->lines.items[i].function);
    for (size_t i = 0; ok && i < pprof->locations.count; i++)
        ok = define(self, LOCATION, pprof->locations.items[i].id, i) &&
             resolve(self, MAPPING, &pprof->locations.items[i].mapping);
    for (size_t i = 0; ok && i < pprof->frames.count; i++)
        ok = resolve(self, LOCATION, &pprof->frames.items[i]);
    return ok && (pprof->values.count == (pfk_u128)pprof->samples.count * pprof->types.count ||
                  pfk_fail(self->err, PFK_E_MALFORMED,
                           "pprof: the samples do not have one value for each sample type"));
}

bool pfk_decode_pprof(pfk_pprof *pprof, pfk_input *input, pfk_error *err)
{
    pfk_cursor in;
    if (!pfk_input_cursor(input, &pprof->scratch, &in, err))
        return false;
    in.region = "pprof";
    for (field each; in.at < in.end;)
        if (!take_field(&in, &each) || !decode_field(pprof, &each))
            return false;
    resolver references = {pprof, .err = err};
    bool ok = resolve_all(&references);
    free(references.indices.entries);
    return ok;
}

void pfk_pprof_free(pfk_pprof *pprof)
{
    free(pprof->strings.items);
    free(pprof->types.items);
    free(pprof->mappings.items);
    free(pprof->functions.items);
    free(pprof->lines.items);
    free(pprof->locations.items);
    free(pprof->samples.items);
    free(pprof->frames.items);
    free(pprof->values.items);
    free(pprof->comments.items);
    pfk_buffer_free(&pprof->scratch);
}

bool pfk_pprof_has_addresses(const pfk_pprof *pprof)
{
    for (size_t i = 0; i < pprof->locations.count; i++)
        if (pprof->locations.items[i].address)
            return true;
    return false;
}
