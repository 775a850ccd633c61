/*
 * A sample is an optional repeat count, a heading such as "comm pid [cpu] time: period event: ip
 * symbol (file)" of which any part may be missing, indented lines of stack, and branch records.
 * Without a stack, the records are on the heading's line.
 */
#include "generate/recordings/perf_script/script.h"

enum {
    IP_WIDTH = 16 /* perf pads the ip to this, and no other number */
};

typedef struct heading {
    uint32_t pid;
    uint32_t first_number; /* the pid, if the line turns out to have no ip */
    bool has_ip;
    bool is_tracepoint; /* whose fields follow its name, and need not hold an ip */
    uint64_t ip;
    size_t words;
    pfk_bytes event; /* with its colon, as BOLT keeps it */
} heading;

typedef struct parser {
    pfk_processes *processes;
    pfk_counter_set *counters;
    pfk_line_statistics *report;
    unsigned flags;
    /* The open sample. */
    pfk_sample sample;
    heading heading;
    bool has_tabs;   /* its stack is certainly one */
    pfk_bytes event; /* the last that was noted */
    PFK_VEC(uint64_t) stack;
    PFK_VEC(pfk_branch) branches;
} parser;

static const heading no_heading = {PFK_NO_PID, PFK_NO_PID};

static void note_unreadable(parser *self)
{
    if (!self->report->unreadable++)
        self->report->first_unreadable = self->report->lines;
}

static void forget_lines(parser *self)
{
    self->heading = no_heading;
    self->has_tabs = false;
    self->sample.leaf_file.size = 0;
    self->stack.count = self->branches.count = 0;
}

static bool note_event(parser *self, pfk_bytes event)
{
    if (event.size == self->event.size &&
        (!event.size || !memcmp(event.bytes, self->event.bytes, event.size)))
        return true;
    self->event = event;
    return pfk_name_event(&self->sample.event, self->processes->targets->pool,
                          self->processes->options, event);
}

static bool end_sample(parser *self)
{
    pfk_sample *sample = &self->sample;
    bool ok = true;
    if (self->heading.has_ip || self->stack.count || self->branches.count ||
        self->heading.is_tracepoint) {
        sample->pid = self->heading.pid;
        sample->ip = self->stack.count ? self->stack.items[0] : self->heading.ip;
        sample->stack = self->stack.items;
        sample->depth = self->stack.count;
        sample->branches = self->branches.items;
        sample->branch_count = self->branches.count;
        ok = note_event(self, self->heading.event) &&
             (!sample->weight || pfk_count_sample(self->counters, self->processes, sample));
        sample->weight = 1;
    }
    forget_lines(self);
    return ok;
}

/* With the field `dso`, each address is followed by its file in parentheses; newer perf puts a
 * space first. */
static inline bool starts_file(const char *at)
{
    return at[*at == ' '] == '(';
}

static const char *after_file(const char *at)
{
    while (*at != '\n' && (at[0] != ')' || at[1] != '/'))
        at++;
    return at + (*at == ')');
}

/* "0xFROM/0xTO", and perhaps more fields. */
static inline bool scan_branch(const char **at, pfk_branch *branch)
{
    if (!pfk_skip_literal(at, "0x") || !pfk_scan_hex(at, &branch->from))
        return false;
    if (pfk_unlikely(**at != '/' && starts_file(*at)))
        *at = after_file(*at);
    if (!pfk_skip_literal(at, "/0x") || !pfk_scan_hex(at, &branch->to))
        return false;
    if (pfk_unlikely(**at != '/' && starts_file(*at)))
        *at = after_file(*at);
    branch->is_mispredicted = (*at)[0] == '/' && (*at)[1] == 'M';
    branch->is_untaken = (*at)[0] == '/' && !pfk_ends_word((*at)[1]) && (*at)[2] == 'N';
    return pfk_likely(**at == '/') || pfk_ends_word(**at);
}

static inline bool starts_branches(const char *at)
{
    if (at[0] != '0' || at[1] != 'x')
        return false;
    const char *end = pfk_word_end(at);
    return memchr(at, '/', (size_t)(end - at)) || (starts_file(end) && *after_file(end) == '/');
}

/* A bad record ends the line; those before it are kept. */
static bool parse_branches(parser *self, const char *at, const char *end)
{
    if (!pfk_vec_reserve(&self->branches, (size_t)(end - at) / strlen("0x0/0x0") + 1))
        return false;
    pfk_branch *branch = self->branches.items;
    for (; at < end; branch++) {
        /* Found from the start, so that the next record need not wait for this one's numbers. */
        const char *word_end = pfk_word_end(at);
        if (!scan_branch(&at, branch)) {
            note_unreadable(self);
            break;
        }
        if (pfk_unlikely(at > word_end))
            word_end = pfk_word_end(at);
        for (at = word_end; *at == ' '; at++)
            continue;
        if (pfk_unlikely(*at != '0'))
            at = pfk_skip_blanks(at);
    }
    self->branches.count = (size_t)(branch - self->branches.items);
    return end_sample(self);
}

/* "12", or "12/13" with the thread. */
static bool is_process(const char *at, const char *end, uint32_t *pid)
{
    uint64_t value;
    uint64_t thread;
    if (!pfk_scan_decimal(&at, &value) || value >= PFK_NO_PID ||
        (pfk_skip_literal(&at, "/") && !pfk_scan_decimal(&at, &thread)) || at != end)
        return false;
    *pid = (uint32_t)value;
    return true;
}

static bool is_cpu_or_time(const char *at, const char *end)
{
    return (at[0] == '[' && pfk_is_digit(at[1]) && end[-1] == ']') ||
           (pfk_is_digit(at[0]) && end[-1] == ':');
}

/* A name such as "add" is a hexadecimal number too. */
static bool has_digit(const char *at, const char *end)
{
    while (at < end && !pfk_is_digit(*at))
        at++;
    return at < end;
}

/* A tracepoint is "system:some_name:", while an event's modifiers have no underscore. */
static bool is_tracepoint(pfk_bytes event)
{
    const char *colon = memchr(event.bytes, ':', event.size);
    return memchr(colon, '_', event.size - (size_t)(colon - (const char *)event.bytes));
}

/* Stops at the branch records, or at the end of the line. */
static heading parse_heading(const char **line)
{
    heading found = no_heading;
    bool ip_is_padded = false;
    bool pid_is_sure = false;
    uint32_t previous = PFK_NO_PID;
    const char *field = *line;
    const char *at = pfk_skip_blanks(field);
    for (; !pfk_ends_word(*at) && !starts_branches(at);
         at = pfk_skip_blanks(field), found.words++) {
        const char *end = pfk_word_end(at);
        const char *digits = at;
        uint64_t value;
        bool is_padded = end - field >= IP_WIDTH;
        if (pfk_scan_address(&digits, &value) && digits == end && (is_padded || !ip_is_padded) &&
            (has_digit(at, end) || (is_padded && found.words))) {
            found.has_ip = true;
            found.ip = value;
            found.pid = found.first_number;
            ip_is_padded = is_padded;
        } else if (!pid_is_sure && is_cpu_or_time(at, end)) {
            found.has_ip = found.is_tracepoint = ip_is_padded = false;
            found.first_number = previous;
            found.event.size = 0; /* it was part of the command's name */
            pid_is_sure = true;
        } else if (end[-1] == ':' && !ip_is_padded) {
            found.has_ip = false;
            found.event = found.is_tracepoint ? found.event : (pfk_bytes){at, (size_t)(end - at)};
            found.is_tracepoint = is_tracepoint(found.event);
        }
        if (!is_process(at, end, &previous))
            previous = PFK_NO_PID;
        if (!pid_is_sure && found.first_number == PFK_NO_PID)
            found.first_number = previous;
        field = end;
    }
    if (!found.has_ip)
        found.pid = found.first_number;
    *line = at;
    return found;
}

/* perf repeats an address for each function that is inlined there. */
static bool is_inlined_frame(const char *at, const char *end)
{
    return end - at > 1 && memmem(at, (size_t)(end - at), " (inlined)", strlen(" (inlined)"));
}

/* A frame ends in "(FILE)" with the field `dso`. */
static pfk_bytes file_of_frame(const char *at, const char *end)
{
    const char *open = memmem(at, (size_t)(end - at), " (/", strlen(" (/"));
    const char *close = open ? memrchr(open, ')', (size_t)(end - open)) : NULL;
    return close ? (pfk_bytes){open + 2, (size_t)(close - open - 2)} : (pfk_bytes){0};
}

static bool parse_frame(parser *self, const char *at, const char *end)
{
    if (!self->has_tabs) {
        self->heading = (heading){self->heading.first_number, self->heading.first_number,
                                  .event = self->heading.event};
        self->stack.count = 0;
        self->has_tabs = true;
    }
    uint64_t address;
    if (!pfk_scan_address(&at, &address) || !pfk_ends_word(*at)) {
        note_unreadable(self);
        self->stack.count = 0;
        return true;
    }
    if (!self->stack.count && !(self->flags & PFK_HAS_BRANCHES))
        self->sample.leaf_file = file_of_frame(at, end);
    return is_inlined_frame(at, end) || pfk_vec_push(&self->stack, address);
}

/* A long pid also starts its line, but perf puts a space after it. */
static bool parse_repeat_count(parser *self, const char *at)
{
    uint64_t count;
    if (!(self->flags & PFK_HAS_BRANCHES) || !pfk_scan_decimal(&at, &count) ||
        *pfk_skip_blanks(at) != '\n' ||
        (*at == ' ' && count < PFK_NO_PID && pfk_has_process(self->processes, (uint32_t)count)))
        return false;
    forget_lines(self);
    self->sample.weight = count;
    return true;
}

/* Indented by spaces, a lone address is a frame, or a sample without records, or a pid. */
static bool parse_plain_line(parser *self, const char *at, const char *end)
{
    heading found = parse_heading(&at);
    if (at < end && pfk_ends_word(*at)) {
        note_unreadable(self);
        return true;
    }
    if (at < end) {
        if (found.words && !self->has_tabs && !end_sample(self))
            return false;
        if (!self->has_tabs)
            self->heading = found.words ? found : no_heading;
        return parse_branches(self, at, end);
    }
    if (self->flags & PFK_HAS_BRANCHES && found.has_ip && found.words == 1) {
        if (self->heading.has_ip && !end_sample(self))
            return false;
        if (!self->has_tabs)
            self->heading = (heading){PFK_NO_PID, found.first_number};
        return pfk_vec_push(&self->stack, found.ip);
    }
    if (!found.has_ip && found.pid == PFK_NO_PID && !found.is_tracepoint && end[1] != '\t')
        note_unreadable(self);
    bool ok = end_sample(self);
    self->heading = found;
    return ok;
}

static bool is_event(parser *self, const char *line, const char *end)
{
    const char *at =
        self->flags & PFK_HAS_EVENTS
            ? memmem(line, (size_t)(end - line), PFK_EVENT_PREFIX, strlen(PFK_EVENT_PREFIX))
            : NULL;
    pfk_process_event event;
    uint8_t build_id[PFK_MAX_BUILD_ID];
    if (at && pfk_parse_event(at + strlen(PFK_EVENT_PREFIX), end, &event, build_id) ==
                  PFK_EVENT_UNREADABLE)
        note_unreadable(self);
    return at;
}

/* The field `srcline` adds a line "  FILE:LINE" or "  FILE[OFFSET]" after an address. */
static bool is_source_line(const char *line, const char *at)
{
    if (at != line + 2 || *line != ' ')
        return false;
    const char *end = pfk_word_end(at);
    const char *rest = pfk_skip_blanks(end);
    const char *digits = end;
    while (pfk_is_digit(digits[-1]))
        digits--;
    return (*rest == '\n' || *rest == '(') && (digits < end ? digits[-1] == ':' : end[-1] == ']');
}

static bool parse_line(parser *self, const char *line, const char *end)
{
    const char *at = pfk_skip_blanks(line);
    if (at == end || *at == '#' || is_event(self, at, end))
        return end_sample(self);
    if (is_source_line(line, at))
        return true;
    if (*line == '\t' && !starts_branches(at) &&
        !starts_branches(pfk_skip_blanks(pfk_word_end(at))))
        return parse_frame(self, at, end);
    return parse_repeat_count(self, line) || parse_plain_line(self, line, end);
}

bool pfk_count_script(const pfk_chunk *chunk, pfk_processes *processes, pfk_counter_set *counters,
                      pfk_line_statistics *report)
{
    parser self = {processes,
                   counters,
                   report,
                   chunk->flags,
                   {.time = chunk->offset, .weight = 1, .may_have_offsets = true},
                   no_heading};
    const char *start = chunk->bytes.data;
    bool ok = true;
    for (size_t at = 0; ok && at < chunk->bytes.size;) {
        const char *end = memchr(start + at, '\n', chunk->bytes.size - at);
        report->lines++;
        if (!self.heading.has_ip && !self.stack.count)
            self.sample.time = chunk->offset + at;
        ok = parse_line(&self, start + at, end);
        at = (size_t)(end + 1 - start);
    }
    ok = ok && end_sample(&self);
    free(self.stack.items);
    free(self.branches.items);
    return ok;
}
