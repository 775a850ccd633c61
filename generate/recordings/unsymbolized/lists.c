/* Reading lists of counted ranges, addresses and branches. */
#include "generate/recordings/unsymbolized/lists.h"

#include "base/files/lines.h"
#include "base/text/scan.h"

#include <profkit/limits.h>

void pfk_next_list_line(pfk_list_text *text)
{
    text->at = text->end;
    while (text->at == text->end && text->next < text->text_end) {
        text->at = pfk_skip_blanks(text->next);
        text->end = memchr(text->at, '\n', (size_t)(text->text_end - text->at));
        text->next = text->end + 1;
        text->line++;
        while (text->end > text->at && pfk_is_blank(text->end[-1]))
            text->end--;
    }
}

void pfk_begin_lists(pfk_list_text *text, char *bytes, size_t size)
{
    bytes[size++] = '\n';
    memset(bytes + size, ' ', PFK_SCAN_MARGIN);
    text->next = bytes;
    text->text_end = bytes + size;
    (void)pfk_skip_literal(&text->next, PFK_BOM);
    pfk_next_list_line(text);
}

bool pfk_load_lists(pfk_list_text *text, pfk_input *input, pfk_buffer *bytes, pfk_error *err)
{
    pfk_line_gauge gauge = {0};
    for (size_t got = PFK_INPUT_HEAD_SIZE; got == PFK_INPUT_HEAD_SIZE; bytes->size += got) {
        char *room = pfk_buffer_reserve(bytes, PFK_INPUT_HEAD_SIZE + 1 + PFK_SCAN_MARGIN);
        if (!room)
            return pfk_fail_memory(err);
        if (bytes->size > PFK_MAX_LOAD_SIZE)
            return pfk_fail(err, PFK_E_LIMIT, "more than 4 GiB of counts");
        if (!pfk_input_read(input, room, PFK_INPUT_HEAD_SIZE, &got, err) ||
            !pfk_gauge_piece(&gauge, room, got, err))
            return false;
    }
    *text = (pfk_list_text){.err = err};
    pfk_begin_lists(text, bytes->data, bytes->size);
    return true;
}

bool pfk_is_at_number(const pfk_list_text *text, uint64_t *value)
{
    const char *at = text->at;
    return at < text->end && pfk_scan_decimal(&at, value) && at == text->end;
}

bool pfk_fail_expecting(const pfk_list_text *text, const char *what)
{
    if (text->at == text->end)
        return pfk_fail_at_line(text->err, PFK_E_TRUNCATED, text->line,
                                "the file ends where %s should be", what);
    return pfk_fail_at_line(text->err, PFK_E_MALFORMED, text->line, "expected %s, not '%s'", what,
                            pfk_excerpt_of(text->at, (size_t)(text->end - text->at)).text);
}

static bool parse_item(const pfk_list_text *text, pfk_listed_count *item)
{
    const char *at = text->at;
    return at < text->end && pfk_scan_hex(&at, &item->from) &&
           (item->kind == PFK_LISTED_ADDRESS ||
            (pfk_skip_literal(&at, "-") &&
             pfk_skip_literal(&at, ">") == (item->kind == PFK_LISTED_BRANCH) &&
             pfk_scan_hex(&at, &item->to))) &&
           pfk_skip_literal(&at, ":") && pfk_scan_decimal(&at, &item->count) && at == text->end;
}

bool pfk_read_list(pfk_list_text *text, pfk_listed_kind kind, pfk_listed_counts *list)
{
    static const struct {
        const char *length, *item;
    } words[] = {
        [PFK_LISTED_RANGE] = {"the number of ranges", "a range such as 190-1ac:7"},
        [PFK_LISTED_ADDRESS] = {"the number of addresses", "an address such as 190:7"},
        [PFK_LISTED_BRANCH] = {"the number of branches", "a branch such as 1ac->190:14"},
    };
    uint64_t left;
    if (!pfk_is_at_number(text, &left))
        return pfk_fail_expecting(text, words[kind].length);
    for (pfk_next_list_line(text); left--; pfk_next_list_line(text)) {
        pfk_listed_count item = {.kind = kind};
        if (!parse_item(text, &item))
            return pfk_fail_expecting(text, words[kind].item);
        if (!pfk_vec_push(list, item))
            return pfk_fail_memory(text->err);
    }
    return true;
}
