/* Reading llvm-profgen's unsymbolized counts of ranges and branches. */
#include "generate/recordings/unsymbolized/unsymbolized.h"

#include "base/text/scan.h"

typedef struct reader {
    pfk_unsymbolized *form;
    pfk_list_text *text;
    pfk_frame_list frames;
    pfk_listed_counts list;
} reader;

static bool is_context(const pfk_list_text *self)
{
    return self->at < self->end && *self->at == '[' && self->end[-1] == ']';
}

/* In the text of perf script, a number is a repeat count, and brackets hold a processor's. */
bool pfk_is_unsymbolized(const char *head, size_t size)
{
    char bytes[PFK_INPUT_HEAD_SIZE + 1 + PFK_SCAN_MARGIN];
    pfk_list_text text = {0};
    uint64_t count = 0;
    uint64_t value;
    size = PFK_MIN(size, PFK_INPUT_HEAD_SIZE);
    pfk_begin_lists(&text, memcpy(bytes, head, size), size);
    while (pfk_is_at_comment(&text))
        pfk_next_list_line(&text);
    if (!pfk_is_at_number(&text, &count))
        return is_context(&text) && (!pfk_is_digit(text.at[1]) || text.at[2] == 'x');
    pfk_next_list_line(&text);
    return text.at < text.end && (count ? pfk_scan_hex(&text.at, &value) && *text.at == '-'
                                        : pfk_is_at_number(&text, &value));
}

static bool parse_call(const reader *self, const char *at, const char *end, pfk_frame *frame)
{
    uint64_t address;
    if (!pfk_skip_literal(&at, "0x") || !pfk_scan_hex(&at, &address) || at != end)
        return pfk_fail_expecting(self->text,
                                  "a context of addresses, since the binary has probes");
    pfk_pc pc = pfk_pc_of(self->form->map, self->form->base + address);
    *frame = (pfk_frame){pc ? pc : PFK_LOST_CALL};
    return true;
}

static bool parse_frame(const reader *self, const char *at, const char *end, pfk_frame *frame)
{
    uint64_t line = 0;
    uint64_t discriminator = 0;
    const char *name_end = end;
    if (end < self->text->end - 1) {
        name_end = memrchr(at, ':', (size_t)(end - at));
        const char *digits = name_end ? name_end + 1 : NULL;
        if (!digits || !pfk_scan_decimal(&digits, &line) ||
            (pfk_skip_literal(&digits, ".") && !pfk_scan_decimal(&digits, &discriminator)) ||
            digits != end || line > PFK_MAX_LINE || discriminator > UINT32_MAX)
            name_end = at;
    }
    if (name_end == at || pfk_is_digit(*at) || (size_t)(name_end - at) > PFK_MAX_NAME_SIZE)
        return pfk_fail_expecting(self->text,
                                  "a context such as [main:3 @ f], since the binary has no probes");
    *frame = (pfk_frame){
        pfk_intern_string(self->form->map->symbol_index->pool, at, (size_t)(name_end - at)),
        (uint32_t)line, (uint32_t)discriminator};
    return frame->name || pfk_fail_memory(self->text->err);
}

static bool read_context(reader *self, uint32_t *key)
{
    pfk_frame_list *frames = &self->frames;
    const char *last = self->text->end - 1;
    frames->count = 0;
    for (const char *at = self->text->at + 1; at < last && !self->form->ignore_contexts;) {
        const char *separator = memmem(at, (size_t)(last - at), " @ ", 3);
        const char *end = separator ? separator : last;
        pfk_frame frame;
        if (!(self->form->map->by_probe ? parse_call : parse_frame)(self, at, end, &frame))
            return false;
        if (frames->count == PFK_MAX_DEPTH)
            return pfk_fail_at_line(self->text->err, PFK_E_LIMIT, self->text->line,
                                    "a context of more than %d frames", PFK_MAX_DEPTH);
        if (!pfk_vec_push(frames, frame))
            return pfk_fail_memory(self->text->err);
        at = separator ? separator + 3 : last;
    }
    pfk_next_list_line(self->text);
    self->form->counts->has_contexts |= !self->form->ignore_contexts;
    return !frames->count ||
           (*key = pfk_trie_descend(&self->form->counts->keys, frames->items, frames->count)) ||
           pfk_fail_memory(self->text->err);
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
    uint64_t inside = first || last ? count : 0; /* not so a range of the PLT */
    bool is_valid = pfk_is_valid_range(form->map, first, last);
    bool is_described = is_valid && pfk_mark_at(form->map, first) & PFK_DESCRIBED;
    pfk_add_statistics(&form->statistics,
                       &(pfk_sample_statistics){
                           .branch = {count, inside, is_valid ? count : 0, is_described ? count : 0,
                                      .ranges = inside, .invalid_ranges = is_valid ? 0 : inside}});
    return !is_valid || pfk_table_add(&form->counts->ranges, pfk_pair(first, last), key, count);
}

bool pfk_add_listed_count(pfk_unsymbolized *form, const pfk_listed_count *item, uint32_t key)
{
    pfk_pc first = instruction_at(form, item->from);
    pfk_pc second = instruction_at(form, item->to);
    if (item->kind == PFK_LISTED_RANGE)
        return add_range(form, first, second, key, item->count);
    return !second ||
           pfk_table_add(&form->counts->branches, pfk_pair(first, second), key, item->count);
}

bool pfk_read_unsymbolized(pfk_unsymbolized *form, pfk_list_text *text)
{
    reader self = {form, text};
    bool ok = true;
    while (ok && text->at < text->end) {
        uint32_t key = 0;
        bool has_context = is_context(text);
        uint64_t mapped = form->statistics.branch.mapped;
        self.list.count = 0;
        ok = (!has_context || read_context(&self, &key)) &&
             pfk_read_list(text, PFK_LISTED_RANGE, &self.list) &&
             pfk_read_list(text, PFK_LISTED_BRANCH, &self.list);
        for (size_t i = 0; ok && i < self.list.count; i++)
            ok = pfk_add_listed_count(form, &self.list.items[i], key) || pfk_fail_memory(text->err);
        if (has_context && !form->ignore_contexts)
            form->statistics.with_stacks += form->statistics.branch.mapped - mapped;
    }
    free(self.frames.items);
    free(self.list.items);
    return ok;
}
