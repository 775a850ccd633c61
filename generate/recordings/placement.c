/*
 * The rules that place a binary: a program, a kernel that KASLR has moved, a module, and code that
 * a server copied to huge pages. Such a copy is anonymous memory at the addresses of the original.
 * If perf attaches afterwards, it sees only the ends of the file's mapping, or nothing of it.
 */
#include "generate/recordings/placement.h"

enum {
    PAGE_SIZE = 4 << 10,
    HUGE_PAGE_SIZE = 2 << 20,
    LONGEST_PROCESS_NAME = 15,
};

bool pfk_is_anonymous(pfk_bytes path)
{
    static const char *const starts[] = {"//anon",  "[anon:", "/anon_hugepage",
                                         "/memfd:", "/SYSV",  "/dev/hugepages/"};
    for (size_t i = 0; i < PFK_COUNT_OF(starts); i++)
        if (pfk_starts_with(path, starts[i]))
            return true;
    return memmem(path.bytes, path.size, "/libhugetlbfs.tmp", strlen("/libhugetlbfs.tmp"));
}

/* The part that is within the code, of `size` bytes that are `address` in the binary. */
static pfk_mapping mapping_onto(const pfk_target *target, uint64_t start, uint64_t address,
                                uint64_t size)
{
    uint64_t first = PFK_MAX(address, target->code.start);
    uint64_t skipped = first - address;
    if (first >= target->code.end || skipped >= size)
        return (pfk_mapping){0};
    return (pfk_mapping){start + skipped, PFK_MIN(size - skipped, target->code.end - first),
                         .first = (pfk_pc)(first - target->code.start) + PFK_FIRST_PC};
}

pfk_mapping pfk_preferred_mapping(const pfk_target *target)
{
    return mapping_onto(target, target->code.start, target->code.start, UINT64_MAX);
}

/*
 * For the kernel, perf gives the address of the symbol after the name as the offset, and old
 * versions give no other. A module starts with its code, whatever size is given.
 */
static pfk_mapping kernel_mapping(const pfk_target *target, const pfk_process_event *event)
{
    bool is_stext = target->text && pfk_starts_with(event->path, PFK_KERNEL_NAME "_stext");
    uint64_t start = event->start > INT64_MAX || target->is_module ? event->start : event->offset;
    if (!start) /* kernel.kptr_restrict hid it */
        return (pfk_mapping){0};
    return mapping_onto(target, start, is_stext ? target->text : target->segments.items->address,
                        UINT64_MAX);
}

/* Whether anonymous memory ends where the event starts, and holds at most the `before` bytes. */
static bool follows_copy(const pfk_address_space *space, const pfk_process_event *event,
                         uint64_t before)
{
    const pfk_mapped_file *last = space->files;
    return last && last->is_anonymous && last->start + last->size == event->start &&
           last->start >= ((event->start - before) & -(uint64_t)HUGE_PAGE_SIZE);
}

/* Either end of a segment stands for all of it, since the rest may have been copied. */
pfk_mapping pfk_file_mapping(const pfk_target *target, const pfk_process_event *event,
                             const pfk_address_space *before)
{
    if (target->in_kernel)
        return kernel_mapping(target, event);
    if (event->is_by_address)
        return mapping_onto(target, event->start, 0, event->size);
    const pfk_segment *segment = pfk_mapped_segment(target, event->offset, event->size);
    if (!segment || pfk_starts_with(event->path, PFK_KERNEL_NAME))
        return (pfk_mapping){0};
    uint64_t skipped = event->offset - segment->offset;
    if (!skipped || (skipped < segment->size && follows_copy(before, event, skipped)))
        return mapping_onto(target, event->start - skipped, segment->address,
                            PFK_MAX(skipped + event->size, segment->size));
    return mapping_onto(target, event->start, segment->address + skipped, event->size);
}

static bool is_called(const char *path, pfk_bytes name)
{
    return path && strnlen(basename(path), LONGEST_PROCESS_NAME) == name.size &&
           !memcmp(basename(path), name.bytes, name.size);
}

/* Whether the event has just the pages that a segment at `start` would lie on. */
static bool has_pages_of(const pfk_process_event *event, uint64_t start, uint64_t size,
                         uint64_t page)
{
    return event->start == (start & -page) &&
           event->start + event->size == ((start + size + page - 1) & -page);
}

/* It takes two of three signs: the name of the process, the address and the exact size. */
pfk_mapping pfk_moved_mapping(const pfk_target *target, const pfk_process_event *event,
                              pfk_bytes name, bool is_sole)
{
    const pfk_segment *segment = target->segments.items;
    bool has_name = is_called(target->path, name) || is_called(target->real_path, name);
    uint64_t start = target->is_fixed ? segment->address : event->start;
    bool fits = has_pages_of(event, start, segment->size, PAGE_SIZE)
                    ? has_name || (is_sole && target->is_fixed)
                    : has_name && (target->is_fixed || !(segment->address % HUGE_PAGE_SIZE)) &&
                          has_pages_of(event, start, segment->size, HUGE_PAGE_SIZE);
    return fits && !target->in_kernel ? mapping_onto(target, start, segment->address, segment->size)
                                      : (pfk_mapping){0};
}
