/* Reading llvm-profgen's unsymbolized counts of ranges and branches. */
#include "generate/recordings/unsymbolized/unsymbolized.h"

#include "base/files/lines.h"
#include "base/text/scan.h"

typedef struct reader {
    pfk_unsymbolized *form;
    const char *at, *end; /* of the current line, trimmed; equal after the last */
    const char *next, *text_end;
    uint64_t line;
    pfk_frame_list frames;
    pfk_error *err;
} reader;

static void next_line(reader *self)
{
    self->at = self->end;
    while (self->at == self->end && self->next < self->text_end) {
        self->at = pfk_skip_blanks(self->next);
        self->end = memchr(self->at, '\n', (size_t)(self->text_end - self->at));
        self->next = self->end + 1;
        self->line++;
        while (self->end > self->at && pfk_is_blank(self->end[-1]))
            self->end--;
    }
}

/* The text has room to be ended as scan.h needs it. */
static void begin(reader *self, char *text, size_t size)
{
    text[size++] = '\n';
    memset(text + size, ' ', PFK_SCAN_MARGIN);
    self->next = text;
    self->text_end = text + size;
    (void)pfk_skip_literal(&self->next, PFK_BOM);
    next_line(self);
}

static bool is_number(const reader *self, uint64_t *value)
{
    const char *at = self->at;
    return at < self->end && pfk_scan_decimal(&at, value) && at == self->end;
}

static bool is_context(const reader *self)
{
    return self->at < self->end && *self->at == '[' && self->end[-1] == ']';
}

/* In the text of perf script, a number is a repeat count, and brackets hold a processor's. */
bool pfk_is_unsymbolized(const char *head, size_t size)
{
    char text[PFK_INPUT_HEAD_SIZE + 1 + PFK_SCAN_MARGIN];
    reader self = {0};
    uint64_t count = 0;
    uint64_t value;
    size = PFK_MIN(size, PFK_INPUT_HEAD_SIZE);
    begin(&self, memcpy(text, head, size), size);
    if (!is_number(&self, &count))
        return is_context(&self) && (!pfk_is_digit(self.at[1]) || self.at[2] == 'x');
    next_line(&self);
    return self.at < self.end &&
           (count ? pfk_scan_hex(&self.at, &value) && *self.at == '-' : is_number(&self, &value));
}

static bool fail_expecting(const reader *self, const char *what)
{
    if (self->at == self->end)
        return pfk_fail_at_line(self->err, PFK_E_TRUNCATED, self->line,
                                "the file ends where %s should be", what);
    return pfk_fail_at_line(self->err, PFK_E_MALFORMED, self->line, "expected %s, not '%s'", what,
                            pfk_excerpt_of(self->at, (size_t)(self->end - self->at)).text);
}

static bool parse_call(const reader *self, const char *at, const char *end, pfk_frame *frame)
{
    uint64_t address;
    if (!pfk_skip_literal(&at, "0x") || !pfk_scan_hex(&at, &address) || at != end)
        return fail_expecting(self, "a context of addresses, since the binary has probes");
    pfk_pc pc = pfk_pc_of(self->form->map, self->form->base + address);
    *frame = (pfk_frame){pc ? pc : PFK_LOST_CALL};
    return true;
}

static bool parse_frame(const reader *self, const char *at, const char *end, pfk_frame *frame)
{
    uint64_t line = 0;
    uint64_t discriminator = 0;
    const char *name_end = end;
    if (end < self->end - 1) {
        name_end = memrchr(at, ':', (size_t)(end - at));
        const char *digits = name_end ? name_end + 1 : NULL;
        if (!digits || !pfk_scan_decimal(&digits, &line) ||
            (pfk_skip_literal(&digits, ".") && !pfk_scan_decimal(&digits, &discriminator)) ||
            digits != end || line > PFK_MAX_LINE || discriminator > UINT32_MAX)
            name_end = at;
    }
    if (name_end == at || pfk_is_digit(*at) || (size_t)(name_end - at) > PFK_MAX_NAME_SIZE)
        return fail_expecting(self,
                              "a context such as [main:3 @ f], since the binary has no probes");
    *frame = (pfk_frame){
        pfk_intern_string(self->form->map->symbol_index->pool, at, (size_t)(name_end - at)),
        (uint32_t)line, (uint32_t)discriminator};
    return frame->name || pfk_fail_memory(self->err);
}

static bool read_context(reader *self, uint32_t *key)
{
    pfk_frame_list *frames = &self->frames;
    const char *last = self->end - 1;
    frames->count = 0;
    for (const char *at = self->at + 1; at < last && !self->form->ignore_contexts;) {
        const char *separator = memmem(at, (size_t)(last - at), " @ ", 3);
        const char *end = separator ? separator : last;
        pfk_frame frame;
        if (!(self->form->map->by_probe ? parse_call : parse_frame)(self, at, end, &frame))
            return false;
        if (frames->count == PFK_MAX_DEPTH)
            return pfk_fail_at_line(self->err, PFK_E_LIMIT, self->line,
                                    "a context of more than %d frames", PFK_MAX_DEPTH);
        if (!pfk_vec_push(frames, frame))
            return pfk_fail_memory(self->err);
        at = separator ? separator + 3 : last;
    }
    next_line(self);
    self->form->counts->has_contexts |= !self->form->ignore_contexts;
    return !frames->count ||
           (*key = pfk_trie_descend(&self->form->counts->keys, frames->items, frames->count)) ||
           pfk_fail_memory(self->err);
}

static pfk_pc instruction_at(pfk_unsymbolized *form, uint64_t offset)
{
    pfk_pc pc = pfk_pc_of(form->map, form->base + offset);
    form->statistics.addresses += pc != PFK_OUTSIDE;
    form->statistics.past_code += pfk_is_just_past_code(form->map, form->base + offset);
    form->statistics.misaligned += pfk_kind_at(form->map, pc) == PFK_MID_INSTRUCTION;
    return pfk_is_instruction(form->map, pc) ? pc : PFK_OUTSIDE;
}

static bool add_range(pfk_unsymbolized *form, pfk_pc first, pfk_pc last, uint32_t key,
                      uint64_t count)
{
    bool is_valid = pfk_is_valid_range(form->map, first, last);
    bool is_described = is_valid && pfk_mark_at(form->map, first) & PFK_DESCRIBED;
    pfk_add_statistics(
        &form->statistics,
        &(pfk_sample_statistics){.branch = {count, first || last ? count : 0, is_valid ? count : 0,
                                            is_described ? count : 0, .ranges = count,
                                            .invalid_ranges = is_valid ? 0 : count}});
    return !is_valid || pfk_table_add(&form->counts->ranges, pfk_pair(first, last), key, count);
}

static bool read_list(reader *self, uint32_t key, bool of_branches)
{
    uint64_t left;
    if (!is_number(self, &left))
        return fail_expecting(self,
                              of_branches ? "the number of branches" : "the number of ranges");
    for (next_line(self); left--; next_line(self)) {
        const char *at = self->at;
        uint64_t from;
        uint64_t to;
        uint64_t count;
        if (at == self->end || !pfk_scan_hex(&at, &from) || !pfk_skip_literal(&at, "-") ||
            pfk_skip_literal(&at, ">") != of_branches || !pfk_scan_hex(&at, &to) ||
            !pfk_skip_literal(&at, ":") || !pfk_scan_decimal(&at, &count) || at != self->end)
            return fail_expecting(self, of_branches ? "a branch such as 1ac->190:14"
                                                    : "a range such as 190-1ac:7");
        pfk_pc first = instruction_at(self->form, from);
        pfk_pc second = instruction_at(self->form, to);
        if (!(of_branches ? !second || pfk_table_add(&self->form->counts->branches,
                                                     pfk_pair(first, second), key, count)
                          : add_range(self->form, first, second, key, count)))
            return pfk_fail_memory(self->err);
    }
    return true;
}

static bool read_all(pfk_input *input, pfk_buffer *text, pfk_error *err)
{
    pfk_line_gauge gauge = {0};
    for (size_t got = PFK_INPUT_HEAD_SIZE; got == PFK_INPUT_HEAD_SIZE; text->size += got) {
        char *room = pfk_buffer_reserve(text, PFK_INPUT_HEAD_SIZE + 1 + PFK_SCAN_MARGIN);
        if (!room)
            return pfk_fail_memory(err);
        if (text->size > PFK_MAX_LOAD_SIZE)
            return pfk_fail(err, PFK_E_LIMIT, "more than 4 GiB of counts");
        if (!pfk_input_read(input, room, PFK_INPUT_HEAD_SIZE, &got, err) ||
            !pfk_gauge_piece(&gauge, room, got, err))
            return false;
    }
    return true;
}

bool pfk_read_unsymbolized(pfk_unsymbolized *form, pfk_input *input, pfk_error *err)
{
    pfk_buffer text = {0};
    reader self = {form, .err = err};
    bool ok = read_all(input, &text, err);
    if (ok)
        begin(&self, text.data, text.size);
    while (ok && self.at < self.end) {
        uint32_t key = 0;
        bool has_context = is_context(&self);
        uint64_t mapped = form->statistics.branch.mapped;
        ok = (!has_context || read_context(&self, &key)) && read_list(&self, key, false) &&
             read_list(&self, key, true);
        if (has_context && !form->ignore_contexts)
            form->statistics.with_stacks += form->statistics.branch.mapped - mapped;
    }
    free(self.frames.items);
    pfk_buffer_free(&text);
    return ok;
}
