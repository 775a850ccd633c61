/* Runs a parser on each thread, and sums up their findings. */
#include "base/files/lines.h"
#include "base/memory/sort.h"
#include "formats/sample/text/parse.h"
#include "model/sample/rewriting/rewrite.h"

typedef struct text_file {
    pfk_reader *reader;
    pfk_stream stream;
    pfk_text_preamble preamble;
    pfk_text_parser *parsers;
} text_file;

/* Nearly all lines are indented. The compiler looks through a whole vector of them at a time. */
static size_t trim_indented_lines(const char *text, size_t size)
{
    enum {
        STRETCH = 128
    };
    for (; size > STRETCH; size -= STRETCH) {
        const char *stretch = text + size - STRETCH - 1;
        uint8_t found = 0;
        for (size_t i = 0; i < STRETCH; i++)
            found |= (stretch[i] == '\n') & (stretch[i + 1] != ' ');
        if (found)
            break;
    }
    return size;
}

/* Where the last line that has to be a header starts, or 0. */
static size_t last_header(const char *text, size_t size)
{
    size = trim_indented_lines(text, size);
    for (const char *newline; size && (newline = memrchr(text, '\n', size - 1));) {
        size = (size_t)(newline - text);
        if (newline[1] != ' ' && !strchr("#\n\r\t" PFK_BOM, newline[1]))
            return size + 1;
        size++;
    }
    return 0;
}

static bool parse_block(void *context, unsigned worker, pfk_text_block *block, pfk_error *err)
{
    pfk_text_parser *parser = &((text_file *)context)->parsers[worker];
    parser->err = err;
    parser->place = block->place;
    parser->lines_before = block->lines_before;
    bool ok = pfk_text_parse(parser, block->text, block->end);
    block->place = parser->place;
    parser->err = NULL;
    return ok;
}

static uint64_t order_of(pfk_text_place place)
{
    return (uint64_t)place.block << 32 | place.line;
}

/* In the order of the file, which a limit on their number goes by. */
static bool gather_symbols(const text_file *file)
{
    PFK_VEC(pfk_sort_item) symbols = {0};
    bool ok = true;
    for (unsigned i = 0; i < file->reader->threads; i++) {
        const pfk_text_mentions *found = &file->parsers[i].symbols;
        for (size_t j = 0; ok && j < found->count; j++)
            ok = pfk_vec_push(&symbols,
                              (pfk_sort_item){order_of(found->items[j].place), found->items[j].id});
    }
    ok = ok && pfk_sort(symbols.items, symbols.count);
    for (size_t i = 0; ok && i < symbols.count; i++)
        ok =
            pfk_vec_push(&file->reader->profile->sample->symbols, (uint32_t)symbols.items[i].value);
    free(symbols.items);
    return ok;
}

/* Mark the contexts for which some entry gives a checksum. */
static bool *find_checksums(const pfk_reader *reader)
{
    bool *has_checksum =
        pfk_allocate_zeroed(pfk_interner_end(&reader->pool->contexts), sizeof(bool));
    for (unsigned i = 0; has_checksum && i < reader->threads; i++) {
        const pfk_functions *functions = &pfk_builders_of(reader)[i].functions;
        for (size_t j = 0; j < functions->count; j++)
            if (pfk_meta_of(reader->pool, pfk_root(&functions->items[j])).checksum)
                has_checksum[functions->items[j].context] = true;
    }
    return has_checksum;
}

static void describe_missing_checksum(const pfk_pool *pool, uint64_t line, uint32_t context,
                                      pfk_error *err)
{
    pfk_error_set(err, PFK_E_MISMATCH, line, PFK_NO_OFFSET,
                  "'%s' has no !CFGChecksum, but others do: the file is cut short, or mixes "
                  "line-based and probe-based functions",
                  pfk_context_excerpt(pool, context).text);
}

static bool check_all_have_checksums(const text_file *file, pfk_error *err)
{
    const pfk_reader *reader = file->reader;
    pfk_text_mention first = {0};
    bool *has_checksum = NULL;
    for (unsigned i = 0; i < reader->threads; i++) {
        const pfk_text_mentions *headers = &file->parsers[i].without_checksum;
        if (headers->count && !has_checksum && !(has_checksum = find_checksums(reader)))
            return pfk_fail_memory(err);
        for (size_t j = 0; j < headers->count; j++) {
            pfk_text_place place = headers->items[j].place;
            uint32_t context =
                pfk_builders_of(reader)[i].functions.items[headers->items[j].id].context;
            if (has_checksum[context])
                continue;
            if (reader->observer) {
                uint64_t line =
                    pfk_builders_of(reader)[i].positions.items[headers->items[j].id].key;
                describe_missing_checksum(reader->pool, line, context, err);
                reader->observer->see(reader->observer->user, PFK_DIAGNOSTIC_BY_CODE, err,
                                      reader->pool, 0);
            } else if (!first.id || order_of(place) < order_of(first.place)) {
                first = (pfk_text_mention){place, context};
            }
        }
    }
    free(has_checksum);
    if (first.id)
        describe_missing_checksum(reader->pool, pfk_line_number(&file->stream, first.place),
                                  first.id, err);
    return !first.id;
}

/* For a file in which every name is a number. */
static bool take_names_as_guids(const pfk_reader *reader)
{
    pfk_profile *profile = reader->profile;
    pfk_usage usage;
    if (!pfk_usage_of(profile, &usage))
        return false;
    uint32_t *renamed = pfk_allocate_zeroed(usage.name_end, sizeof *renamed);
    bool ok = renamed;
    for (uint32_t name = 1; ok && name < usage.name_end; name++) {
        uint64_t guid;
        if (!(usage.roles[name] & PFK_IN_FUNCTIONS))
            continue;
        const pfk_interned *entry = pfk_name_entry(profile->pool, name);
        if (pfk_parse_guid(entry->bytes, entry->size, &guid))
            ok = (renamed[name] = pfk_intern_guid(profile->pool, guid)) != 0;
    }
    ok = ok && pfk_rename(profile, renamed, reader->threads) &&
         pfk_gather_positions(reader->observer, reader->builders, reader->threads);
    for (size_t i = 0; ok && reader->observer && i < reader->observer->positions.count; i++) {
        uint64_t *value = &reader->observer->positions.items[i].value;
        uint32_t context = (uint32_t)*value;
        ok = pfk_rename_context(profile->pool, renamed, &context);
        *value = context;
    }
    profile->flags |= PFK_MD5;
    free(renamed);
    pfk_usage_free(&usage);
    return ok;
}

static bool conclude(const text_file *file, pfk_error *err)
{
    pfk_reader *reader = file->reader;
    pfk_profile *profile = reader->profile;
    const pfk_text_preamble *preamble = &file->preamble;
    bool has_directives = preamble->has_version || preamble->has_flags;
    if (!preamble->complete && !has_directives && !file->parsers->skipped_lines)
        return pfk_fail(err, PFK_E_EMPTY, "the file is empty but for blank lines and comments");

    uint32_t implied = 0;
    bool has_plain_name = false;
    bool has_hash_name = false;
    for (unsigned i = 0; i < reader->threads; i++) {
        implied |= file->parsers[i].implied_flags;
        has_plain_name |= file->parsers[i].has_plain_name;
        has_hash_name |= file->parsers[i].has_hash_name;
    }
    if (preamble->has_flags)
        implied &= ~(uint32_t)PFK_PREINLINED;
    profile->flags = preamble->flags | implied;
    profile->measurement = preamble->measurement;

    if (implied & PFK_PROBES && !check_all_have_checksums(file, err))
        return false;
    if (!gather_symbols(file) || !pfk_builders_flush(reader->builders, reader->threads, profile))
        return pfk_fail_memory(err);
    /* That is how LLVM writes an MD5 profile as text. */
    if (!has_directives && has_hash_name && !has_plain_name && !take_names_as_guids(reader))
        return pfk_fail_memory(err);
    pfk_report_last_line(&file->stream);
    return true;
}

bool pfk_text_read(pfk_reader *reader, pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(reader->input, &size);
    if (!pfk_refuse_other_files(head, size, err))
        return false;

    text_file file = {reader, {reader, last_header, parse_block, &file, &file.preamble.complete}};
    file.parsers = pfk_allocate_per_thread(reader->threads, sizeof *file.parsers);
    if (!file.parsers)
        return pfk_fail_memory(err);
    const char *wanted = reader->options->only_function;
    pfk_selection only[2] = {0};
    bool ok = !wanted ||
              (pfk_selection_of(wanted, 0, &only[0]) &&
               pfk_selection_of(wanted, PFK_CONTEXTS, &only[1])) ||
              pfk_fail_memory(err);
    for (unsigned i = 0; i < reader->threads; i++)
        file.parsers[i] = (pfk_text_parser){.builder = &pfk_builders_of(reader)[i],
                                            .pool = reader->pool,
                                            .numbered.pool = reader->pool,
                                            .preamble = &file.preamble,
                                            .only = wanted ? only : NULL,
                                            .observer = reader->observer};
    ok = ok && pfk_stream_lines(&file.stream, err) && conclude(&file, err);
    pfk_selection_free(&only[0]);
    pfk_selection_free(&only[1]);
    for (unsigned i = 0; i < reader->threads; i++) {
        pfk_count_unshown(reader->observer, &file.parsers[i].diagnostics);
        pfk_text_parser_free(&file.parsers[i]);
    }
    free(file.parsers);
    free(file.stream.line_counts.items);
    return ok;
}
