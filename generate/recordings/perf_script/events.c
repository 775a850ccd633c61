/* The lines of --show-mmap-events and --show-task-events. */
#include "generate/recordings/perf_script/script.h"

static bool scan_pid(const char **at, uint32_t *pid)
{
    uint64_t value;
    bool is_negative = pfk_skip_literal(at, "-");
    if (!pfk_scan_decimal(at, &value))
        return false;
    *pid = is_negative ? PFK_NO_PID : (uint32_t)value;
    return true;
}

/* Step to just after the next `c` in the line, and its blanks. */
static bool skip_past(const char **at, const char *end, char c)
{
    const char *found = *at < end ? memchr(*at, c, (size_t)(end - *at)) : NULL;
    if (found)
        *at = pfk_skip_blanks(found + 1);
    return found;
}

/* "27/27: [0x5000(0x1000) @ 0x1000 fe:00 531 0]: r-xp /bin/x", or with <ID> for the device. */
static pfk_event_reading parse_mapping(const char *at, const char *end, pfk_process_event *event,
                                       uint8_t *build_id)
{
    at = pfk_skip_blanks(at);
    if (!scan_pid(&at, &event->pid) || !skip_past(&at, end, '[') ||
        !pfk_scan_address(&at, &event->start) || !skip_past(&at, end, '(') ||
        !pfk_scan_address(&at, &event->size) || !skip_past(&at, end, '@') ||
        !pfk_scan_address(&at, &event->offset))
        return PFK_EVENT_UNREADABLE;
    at = pfk_skip_blanks(at);
    if (*at == '<')
        event->build_id = pfk_parse_build_id((pfk_bytes){at + 1, strcspn(at + 1, ">\n")}, build_id);
    const char *inode = pfk_skip_blanks(pfk_word_end(at));
    if (*at != '<' && *at != ']')
        (void)pfk_scan_decimal(&inode, &event->inode);
    if (!skip_past(&at, end, ']') || !skip_past(&at, end, ':'))
        return PFK_EVENT_UNREADABLE;
    const char *protection = at;
    at = pfk_word_end(at);
    bool is_code = memchr(protection, 'x', (size_t)(at - protection));
    at = pfk_skip_blanks(at);
    while (end > at && pfk_is_blank(end[-1]))
        end--;
    event->path = (pfk_bytes){at, (size_t)(end - at)};
    return is_code ? PFK_EVENT_READ : PFK_EVENT_IGNORED;
}

/* "27:28):(27:27)": the new process and thread, and then the parent. */
static bool parse_fork(const char *at, const char *end, pfk_process_event *event)
{
    uint32_t thread;
    if (!scan_pid(&at, &event->pid) || !skip_past(&at, end, ':') || !scan_pid(&at, &thread) ||
        !skip_past(&at, end, '(') || !scan_pid(&at, &event->parent))
        return false;
    event->kind = PFK_FORKS;
    if (thread != event->pid && thread != PFK_NO_PID)
        *event = (pfk_process_event){PFK_STARTS_THREAD, thread, event->pid};
    return true;
}

/* "server:27/27". Only the name of a process matters, and not those of its other threads. */
static pfk_event_reading parse_name(const char *at, const char *end, pfk_process_event *event)
{
    const char *colon = memrchr(at, ':', (size_t)(end - at));
    if (!colon)
        return PFK_EVENT_IGNORED;
    *event = (pfk_process_event){PFK_IS_NAMED, .path = {at, (size_t)(colon - at)}};
    at = colon + 1;
    uint32_t thread;
    return scan_pid(&at, &event->pid) && pfk_skip_literal(&at, "/") && scan_pid(&at, &thread) &&
                   thread == event->pid
               ? PFK_EVENT_READ
               : PFK_EVENT_IGNORED;
}

pfk_event_reading pfk_parse_event(const char *at, const char *end, pfk_process_event *event,
                                  uint8_t build_id[PFK_MAX_BUILD_ID])
{
    *event = (pfk_process_event){PFK_MAPS};
    if (pfk_skip_literal(&at, "MMAP2") || pfk_skip_literal(&at, "MMAP"))
        return parse_mapping(at, end, event, build_id);
    bool is_read;
    if (pfk_skip_literal(&at, "FORK(")) {
        is_read = parse_fork(at, end, event);
    } else if (pfk_skip_literal(&at, "COMM exec:")) {
        event->kind = PFK_EXECUTES;
        const char *colon = memrchr(at, ':', (size_t)(end - at));
        is_read = colon && (at = colon + 1, scan_pid(&at, &event->pid));
    } else if (pfk_skip_literal(&at, "COMM: ")) {
        return parse_name(at, end, event);
    } else {
        return PFK_EVENT_IGNORED;
    }
    return is_read ? PFK_EVENT_READ : PFK_EVENT_UNREADABLE;
}
