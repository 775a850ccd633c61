/* Runs a parser on each thread, and gathers their lines, which come in any order, by function. */
#include "formats/bolt/fdata/parse.h"

enum {
    /* Lines wait until there are this many, so that a shuffled file has few parts of a function. */
    WAITING_LINES = 16 << 10
};

typedef struct fdata_file {
    pfk_reader *reader;
    pfk_fdata_headers headers;
    pfk_fdata_parser *parsers;
} fdata_file;

/* Make one function of `count` runs, given as (its name, the index of the run). */
static bool add_runs(pfk_fdata_parser *parser, const pfk_sort_item *runs, size_t count)
{
    pfk_bolt_body body = {(uint32_t)runs->key};
    parser->joined.records.count = 0;
    for (size_t i = 0; i < count; i++) {
        const pfk_sort_item *run = &parser->runs.items[runs[i].value];
        body.records.items = parser->records.items + run->value;
        body.records.count = run[1].value - run->value;
        if (count > 1 &&
            !pfk_vec_append(&parser->joined.records, body.records.items, body.records.count))
            return false;
    }
    if (count > 1)
        body.records = parser->joined.records;
    return pfk_add_bolt_function(parser->builder, PFK_BOLT, &body);
}

static bool build_functions(pfk_fdata_parser *parser)
{
    size_t count = parser->runs.count;
    pfk_sort_item *order = pfk_allocate(count, sizeof *order);
    for (size_t i = 0; order && i < count; i++)
        order[i] = (pfk_sort_item){parser->runs.items[i].key, i};
    bool ok = order && pfk_sort(order, count) &&
              pfk_vec_push(&parser->runs, (pfk_sort_item){0, parser->records.count});
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && order[end].key == order[first].key)
            end++;
        ok = add_runs(parser, order + first, end - first);
    }
    free(order);
    parser->records.count = parser->runs.count = 0;
    return ok;
}

static bool parse_block(void *context, unsigned worker, pfk_text_block *block, pfk_error *err)
{
    const fdata_file *file = context;
    pfk_fdata_parser *parser = &file->parsers[worker];
    /* Growing by steps would cost each file of a fleet more page faults than parsing. */
    if (!parser->records.items && !pfk_vec_reserve(&parser->records, WAITING_LINES * 5 / 4))
        return pfk_fail_memory(err);
    return pfk_fdata_parse(parser, block, err) && (parser->records.count < WAITING_LINES ||
                                                   build_functions(parser) || pfk_fail_memory(err));
}

static bool conclude(const pfk_reader *reader, pfk_fdata_parser *parser)
{
    pfk_count_unshown(reader->observer, &parser->diagnostics);
    bool ok = build_functions(parser);
    for (size_t i = 0; ok && i < parser->events.count; i++) {
        const pfk_interned *event = pfk_name_entry(reader->pool, parser->events.items[i]);
        ok = pfk_add_label(reader->profile, PFK_LABEL_EVENT, event->bytes, event->size);
    }
    return ok;
}

bool pfk_fdata_read(pfk_reader *reader, pfk_error *err)
{
    fdata_file file = {.reader = reader};
    file.parsers = pfk_allocate_per_thread(reader->threads, sizeof *file.parsers);
    if (!file.parsers)
        return pfk_fail_memory(err);
    for (unsigned i = 0; i < reader->threads; i++)
        file.parsers[i] = (pfk_fdata_parser){.pool = reader->pool,
                                             .headers = &file.headers,
                                             .observer = reader->observer,
                                             .builder = &pfk_bolt_builders_of(reader)[i]};
    /* What BOLT makes of a line depends on all those before it, so an observer gets one thread. */
    static const bool never = false;
    pfk_stream stream = {reader, pfk_last_line, parse_block, &file,
                         reader->observer ? &never : &file.headers.complete};
    bool ok = pfk_stream_lines(&stream, err);
    for (unsigned i = 0; i < reader->threads; i++) {
        ok = ok && (conclude(reader, &file.parsers[i]) || pfk_fail_memory(err));
        pfk_fdata_parser_free(&file.parsers[i]);
    }
    reader->profile->flags = PFK_BOLT | file.headers.flags;
    if (ok)
        pfk_report_last_line(&stream);
    free(file.parsers);
    free(stream.line_counts.items);
    return ok;
}
