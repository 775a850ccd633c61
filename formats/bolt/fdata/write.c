/* Writes the lines as `LC_ALL=C sort` would order them, but for names that need escapes. */
#include "formats/bolt/fdata/fdata.h"
#include "formats/first_line.h"

#include "base/text/scan.h"

enum {
    NUMBERS_ROOM = 2 * 20 + 2 * PFK_DECIMAL_ROOM + 16 /* all of a line but its names */
};

typedef struct writing {
    unsigned kind; /* of the sources whose lines this pass writes */
    atomic_bool saturated;
} writing;

static unsigned kind_of(const pfk_bolt_record *record, bool is_foreign)
{
    return (record->kind == PFK_BOLT_ACCESS ? PFK_FDATA_MEMORY_KIND : 0U) + !is_foreign;
}

/* Sorts as the digits do, for up to 15 of them. */
static uint64_t hex_order(uint64_t value)
{
    unsigned digits = pfk_hex_length(value);
    return (value << (64 - 4 * digits) & ~0xfULL) | PFK_MIN(digits, 15);
}

typedef struct ordering {
    const pfk_pool *pool;
    const pfk_bolt_body *body;
} ordering;

static int compare_lines(const void *a, const void *b, void *context)
{
    const ordering *by = context;
    const pfk_bolt_record *first = &by->body->records.items[((const pfk_sort_item *)a)->value];
    const pfk_bolt_record *second = &by->body->records.items[((const pfk_sort_item *)b)->value];
    if (first->from != second->from)
        return first->from < second->from ? -1 : 1;
    if (first->to_foreign != second->to_foreign)
        return first->to_foreign ? -1 : 1;
    int order = pfk_compare_names(by->pool, first->target ? first->target : by->body->name,
                                  second->target ? second->target : by->body->name);
    if (order)
        return order;
    if (hex_order(first->to) != hex_order(second->to))
        return hex_order(first->to) < hex_order(second->to) ? -1 : 1;
    return (first->to > second->to) - (first->to < second->to);
}

/* Leave the records of one kind in `work->order`. */
static bool order_lines(pfk_bolt_scratch *work, const pfk_bolt_body *body, unsigned kind,
                        size_t *count)
{
    if (!pfk_vec_reserve(&work->order, body->records.count))
        return false;
    pfk_sort_item *order = work->order.items;
    *count = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_bolt_record *record = &body->records.items[i];
        order[*count] = (pfk_sort_item){hex_order(record->from), i};
        *count += kind_of(record, record->from_foreign) == kind;
    }
    if (!pfk_sort(order, *count))
        return false;
    ordering by = {work->pool, body};
    for (size_t first = 0, end = 0; first < *count; first = end) {
        bool is_sorted = true;
        for (end++; end < *count && order[end].key == order[first].key; end++)
            is_sorted = is_sorted && compare_lines(&order[end - 1], &order[end], &by) < 0;
        if (!is_sorted)
            qsort_r(order + first, end - first, sizeof *order, compare_lines, &by);
    }
    return true;
}

static bool needs_escapes(const pfk_interned *name)
{
    return memchr(name->bytes, ' ', name->size) || memchr(name->bytes, '\\', name->size);
}

static char *encode_place(char *at, unsigned kind, const pfk_interned *name, bool escapes,
                          uint64_t offset)
{
    *at++ = (char)('0' + kind);
    *at++ = ' ';
    if (!escapes)
        at = pfk_encode_bytes(at, name->bytes, name->size);
    for (size_t i = 0; escapes && i < name->size; i++) {
        *at = '\\';
        at += name->bytes[i] == ' ' || name->bytes[i] == '\\';
        *at++ = name->bytes[i];
    }
    *at = ' ';
    at = pfk_encode_hex(at + 1, offset, PFK_LOWER_HEX);
    *at = ' ';
    return at + 1;
}

/* BOLT reads counts as signed. */
static char *encode_count(writing *job, char *at, uint64_t count, char after)
{
    if (pfk_unlikely(count > INT64_MAX))
        job->saturated = true;
    at = pfk_encode_decimal(at, PFK_MIN(count, INT64_MAX));
    *at = after;
    return at + 1;
}

static void put_lines(writing *job, const pfk_bolt_scratch *work, const pfk_bolt_body *body,
                      size_t count, pfk_buffer *out)
{
    const pfk_interned *source = pfk_name_entry(work->pool, body->name);
    bool escapes = needs_escapes(source);
    for (size_t i = 0; i < count; i++) {
        const pfk_bolt_record *record = &body->records.items[work->order.items[i].value];
        const pfk_interned *target =
            record->target ? pfk_name_entry(work->pool, record->target) : source;
        char *at =
            pfk_buffer_reserve(out, 2 * ((size_t)source->size + target->size) + NUMBERS_ROOM);
        if (!at)
            return;
        at = encode_place(at, job->kind, source, escapes, record->from);
        if (record->kind != PFK_BOLT_SAMPLE)
            at = encode_place(at, kind_of(record, record->to_foreign), target,
                              target == source ? escapes : needs_escapes(target), record->to);
        if (record->kind == PFK_BOLT_EDGE || record->kind == PFK_BOLT_CALL)
            at = encode_count(job, at, record->mispredictions, ' ');
        pfk_buffer_commit(out, encode_count(job, at, record->count, '\n'));
    }
}

static void put_function(void *context, pfk_bolt_scratch *work, const pfk_bolt_body *body,
                         pfk_buffer *out)
{
    writing *job = context;
    size_t count;
    if (order_lines(work, body, job->kind, &count))
        put_lines(job, work, body, count, out);
    else
        out->failed = true;
}

/* Whether it has lines of other kinds than 1. */
static bool is_unusual(const pfk_bolt_body *body)
{
    for (size_t i = 0; i < body->records.count; i++)
        if (kind_of(&body->records.items[i], body->records.items[i].from_foreign) != 1)
            return true;
    return false;
}

/* In the one order that BOLT reads. An event is one word. */
static bool write_headers(const pfk_writer *writer, pfk_error *err)
{
    pfk_buffer out = {0};
    pfk_labels events = {0};
    if (writer->profile->flags & PFK_NO_BRANCHES) {
        out.failed = !pfk_labels_of(writer->profile, PFK_LABEL_EVENT, &events);
        pfk_put_string(&out, PFK_FDATA_SAMPLES);
        for (size_t i = 0; i < events.count; i++) {
            const char *event = events.items[i].bytes;
            pfk_put_char(&out, ' ');
            for (size_t j = 0; j < events.items[i].size; j++)
                pfk_put_char(&out, (char)(pfk_ends_word(event[j]) ? '_' : event[j]));
        }
        /* An event that ends in ":1:2" would make the line look like LLVM's text. */
        if (!out.failed && pfk_is_text_header((pfk_first_line){out.data, out.data + out.size}))
            pfk_put_char(&out, ':');
        pfk_put_char(&out, '\n');
    }
    if (writer->profile->flags & PFK_BOLTED)
        pfk_put_string(&out, PFK_FDATA_BOLTED "\n");
    bool ok = pfk_output_drain(writer->output, &out, err);
    pfk_buffer_free(&out);
    free(events.items);
    return ok;
}

bool pfk_fdata_write(const pfk_writer *writer, pfk_error *err)
{
    const pfk_bolt_functions *functions = &writer->profile->bolt->functions;
    uint32_t *by_name = pfk_functions_by_name(writer->profile);
    pfk_ids unusual = {0};
    bool ok = by_name;
    for (size_t i = 0; ok && i < functions->count; i++)
        ok = !is_unusual(&functions->items[by_name[i]]) || pfk_vec_push(&unusual, by_name[i]);
    ok = (ok || pfk_fail_memory(err)) && write_headers(writer, err);

    static const unsigned kinds[] = {0, 1, PFK_FDATA_MEMORY_KIND, PFK_FDATA_MEMORY_KIND + 1};
    writing job = {0};
    for (size_t i = 0; ok && i < PFK_COUNT_OF(kinds); i++) {
        job.kind = kinds[i];
        bool is_usual = job.kind == 1;
        ok = pfk_write_bolt_functions(writer, is_usual ? by_name : unusual.items,
                                      is_usual ? functions->count : unusual.count, put_function,
                                      &job, err);
    }
    if (ok && job.saturated)
        pfk_warn(&writer->options->warnings, PFK_E_OVERFLOW, NULL, 0,
                 "counter overflow: counts stopped at 2^63-1, the most that BOLT reads in fdata; a "
                 "weight below 1 scales an input down");
    free(unusual.items);
    free(by_name);
    return ok;
}
