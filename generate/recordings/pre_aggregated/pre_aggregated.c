/* The records that perf2bolt reads with --pa. docs/reference/generate.md has the grammar. */
#include "base/files/lines.h"
#include "formats/stream.h"
#include "generate/recordings/recording.h"

enum {
    LONGEST_BUILD_ID = 128
};

/* A kind of record: its letter, then a letter for each field. */
typedef struct shape {
    char letter;
    const char *fields; /* Branch, From, To, Count, and Mispredictions, which may be missing */
    uint64_t branch;    /* if that is no field */
    const char *example;
} shape;

static const shape shapes[] = {
    {'T', "bftcm", 0, "T BRANCH FROM TO COUNT [MISPREDICTIONS]"},
    {'R', "bftcm", 0, "R BRANCH FROM TO COUNT [MISPREDICTIONS]"},
    {'B', "bfcm", 0, "B BRANCH FROM COUNT [MISPREDICTIONS]"},
    {'F', "ftc", PFK_AFTER_ANYTHING, "F FROM TO COUNT"},
    {'f', "ftc", PFK_AFTER_ENTERING, "f FROM TO COUNT"},
    {'r', "ftc", PFK_AFTER_RETURNING, "r FROM TO COUNT"},
    {'S', "fc", 0, "S ADDRESS COUNT"},
    {'E', "", 0, "E EVENT"},
};

static const shape *shape_at(const char *line)
{
    for (size_t i = 0; i < PFK_COUNT_OF(shapes); i++)
        if (line[0] == shapes[i].letter)
            return pfk_is_blank(line[1]) ? &shapes[i] : NULL;
    return NULL;
}

/* Of perf script's words, those that end in a colon or have a slash are in no record. */
static bool is_record(const shape *kind, const char *at, const char *end, bool is_indented)
{
    size_t words = 0;
    for (; at < end; at++) {
        bool ends_word = at + 1 == end || pfk_ends_word(at[1]);
        if (*kind->fields && (*at == '/' || (*at == ':' && ends_word)))
            return false;
        words += !pfk_ends_word(*at) && ends_word;
    }
    if (!*kind->fields)
        return words == 1;
    return is_indented ? words == strlen(kind->fields) || words == strcspn(kind->fields, "m")
                       : words > 1;
}

/*
 * The text of perf script may start with such a letter too, if that is the command's name, and so
 * only a record that has addresses decides. Comments are passed over, to be refused by their line.
 */
bool pfk_is_pre_aggregated(const char *head, size_t size)
{
    const char *end = head + size;
    head += pfk_bom_size(head, size);
    bool names_event = false;
    for (const char *line = head, *line_end; line < end; line = line_end + (line_end < end)) {
        line_end = memchr(line, '\n', (size_t)(end - line));
        line_end = line_end ? line_end : end;
        const char *at = line;
        while (at < line_end && pfk_is_blank(*at))
            at++;
        if (at == line_end || *at == '#')
            continue;
        const shape *kind = line_end - at > 2 ? shape_at(at) : NULL;
        if (!kind || !is_record(kind, at + 1, line_end, at > line))
            return names_event;
        if (*kind->fields)
            return true;
        names_event = at == line && !pfk_is_digit(at[2]);
    }
    return names_event;
}

static bool is_own_build(const pfk_target *target, const char *id, size_t size)
{
    const uint8_t *own = target->build_id.bytes;
    for (size_t i = 0; i < PFK_MIN(size, 2 * target->build_id.size); i++)
        if ((id[i] | 0x20) != "0123456789abcdef"[own[i / 2] >> (i % 2 ? 0 : 4) & 0xf])
            return false;
    return target->build_id.size;
}

/* "BUILD-ID:" or "X:", up to `colon`. */
static bool take_prefix(const char **at, const char *colon, const pfk_target *target, bool *is_own)
{
    const char *id = *at;
    size_t size = (size_t)(colon - id);
    *at = colon + 1;
    *is_own = *id != 'X' && is_own_build(target, id, size);
    return (size == 1 && *id == 'X') ||
           (size && size <= LONGEST_BUILD_ID && strspn(id, "0123456789abcdefABCDEF") == size);
}

/* As a trace has its branch. */
static bool take_address(const char **at, const pfk_counter *binary, uint64_t *place,
                         unsigned *past_code)
{
    const char *start = *at;
    uint64_t address;
    bool is_own = true;
    if (pfk_unlikely(!pfk_scan_address(at, &address) || !pfk_ends_word(**at))) {
        const char *colon = memchr(start, ':', (size_t)(pfk_word_end(start) - start));
        *at = start;
        if (start[0] == '-' && start[1] >= '1' && start[1] <= '3') {
            address = -(uint64_t)(start[1] - '0');
            *at += 2;
        } else if (!colon || !take_prefix(at, colon, binary->target, &is_own) ||
                   !pfk_scan_address(at, &address)) {
            return false;
        }
    }
    pfk_pc pc = is_own ? pfk_pc_of(binary->map, address) : PFK_OUTSIDE;
    *past_code += !pc && is_own && pfk_is_just_past_code(binary->map, address);
    *place = pc ? pc : PFK_ELSEWHERE | address;
    return true;
}

static bool take_field(const char **at, char field, const pfk_counter *binary,
                       pfk_aggregated_record *record)
{
    if (field == 'c' || field == 'm')
        return pfk_scan_decimal(at, field == 'c' ? &record->count : &record->mispredictions);
    uint64_t place;
    if (!take_address(at, binary, &place, &record->past_code))
        return false;
    pfk_pc pc = pfk_branch_pc((pfk_trace){place});
    if (field == 'b')
        record->trace.branch = place;
    else if (field == 'f')
        record->trace.from = pc;
    else
        record->trace.to = place == UINT64_MAX ? PFK_NO_END : pc;
    return true;
}

static bool parse_record(const char *at, const shape *kind, const pfk_counter *binary,
                         pfk_aggregated_record *record)
{
    *record = (pfk_aggregated_record){{kind->branch, .to = PFK_NO_END},
                                      .is_return = kind->letter == 'R',
                                      .is_sample = kind->letter == 'S'};
    for (const char *field = kind->fields; *field; field++) {
        at = pfk_skip_blanks(at);
        if (*field == 'm' && *at == '\n')
            break;
        if (!take_field(&at, *field, binary, record) || !pfk_ends_word(*at))
            return false;
    }
    if (record->is_return && record->trace.branch == PFK_ELSEWHERE)
        record->trace.branch = PFK_AFTER_RETURNING;
    return *pfk_skip_blanks(at) == '\n';
}

static bool refuse(const shape *kind, const char *line, const char *end, pfk_error *err)
{
    return pfk_fail(err, PFK_E_MALFORMED, "expected %s%s, not '%s'",
                    kind ? kind->example : "a pre-aggregated record (T, R, B, F, f, r, S or E)",
                    kind && *kind->fields ? ", with hexadecimal addresses" : "",
                    pfk_excerpt_of(line, (size_t)(end - line - (end[-1] == '\r'))).text);
}

typedef struct record_reader {
    const pfk_recording *recording;
    bool has_begun;          /* a file of one block starts no thread */
    pfk_sampled_event event; /* the latest; only kept if one is to be chosen, on one thread */
} record_reader;

static bool start_event(record_reader *self, pfk_counter *counter, pfk_bytes label)
{
    const pfk_generate_options *options = self->recording->processes.options;
    pfk_sampled_event event = {0};
    if (!pfk_name_event(&event, self->recording->processes.targets->pool, options, label))
        return false;
    if (options->event)
        self->event = event;
    return (options->event && !event.is_chosen) ||
           pfk_add_use(&counter->events, event.label, PFK_EVENT_COUNTED, 0);
}

/* The line is not blank, and starts with no space. */
static bool parse_line(record_reader *self, pfk_counter *counter, const char *line, const char *end,
                       pfk_error *err)
{
    const shape *kind = shape_at(line);
    const char *word = pfk_skip_blanks(line + 1);
    if (kind && !*kind->fields && word < end && pfk_skip_blanks(pfk_word_end(word)) == end)
        return start_event(self, counter, (pfk_bytes){word, (size_t)(pfk_word_end(word) - word)}) ||
               pfk_fail_memory(err);
    pfk_aggregated_record record;
    if (!kind || !*kind->fields || !parse_record(word, kind, counter, &record))
        return refuse(kind, line, end, err);
    return (counter->options->event && !self->event.is_chosen
                ? pfk_add_use(&counter->events, self->event.label, PFK_EVENT_NOT_CHOSEN,
                              record.count)
                : pfk_count_aggregate(counter, counter->options, &record)) ||
           pfk_fail_memory(err);
}

static bool parse_block(void *context, unsigned worker, pfk_text_block *block, pfk_error *err)
{
    record_reader *self = context;
    const pfk_recording *recording = self->recording;
    const char *at = block->text;
    pfk_counter *counter;
    if (!pfk_counter_for(&recording->counters[worker], 0, &counter))
        return pfk_fail_memory(err);
    if (!block->place.block) {
        (void)pfk_skip_literal(&at, PFK_BOM);
        self->has_begun = true;
    }
    for (const char *end; at < block->end; at = end + 1) {
        block->place.line++;
        end = memchr(at, '\n', (size_t)(block->end - at));
        at = pfk_skip_blanks(at);
        if (at < end && !parse_line(self, counter, at, end, err))
            return false;
    }
    return true;
}

static void keep_warning(void *recording, const pfk_error *warning)
{
    ((pfk_recording *)recording)->warning = *warning;
}

bool pfk_read_pre_aggregated(pfk_recording *recording, pfk_error *err)
{
    record_reader self = {recording};
    pfk_read_options options = {.warnings = {keep_warning, recording}};
    pfk_reader reader = {recording->input, .options = &options,
                         .threads = recording->processes.options->event ? 1 : recording->threads};
    pfk_stream stream = {&reader, pfk_last_line, parse_block, &self, &self.has_begun};
    size_t size;
    const char *head = pfk_input_head(recording->input, &size);
    bool ok = pfk_sole_binary(recording, err) && pfk_check_text(head, size, err) &&
              pfk_stream_lines(&stream, err);
    if (ok)
        pfk_report_last_line(&stream);
    free(stream.line_counts.items);
    return ok;
}
