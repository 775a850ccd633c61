#include "generate/recordings/processes.h"

enum {
    MAX_WINDOWS = 1024, /* in a list; then the older half is forgotten */
    MAX_FILES = 4096,   /* to search for a message */
};

typedef struct pfk_mapped_file {
    uint64_t start, size;
    uint32_t name;
    const struct pfk_mapped_file *next;
} mapped_file;

static const pfk_space nothing;
static const pfk_space stranger = {.is_stranger = true};

static const pfk_window *linked(pfk_processes *processes, pfk_window window, const pfk_window *next)
{
    uint64_t end = window.start + window.size;
    window.low = next ? PFK_MIN(window.start, next->low) : window.start;
    window.extent = (next ? PFK_MAX(end, next->low + next->extent) : end) - window.low;
    window.length = next ? next->length + 1 : 1;
    window.next = next;
    return pfk_arena_copy(&processes->arena, &window, sizeof window);
}

static bool cover(pfk_processes *processes, pfk_space *space, pfk_window window)
{
    if (space->windows && space->windows->length == MAX_WINDOWS) {
        const pfk_window *kept[MAX_WINDOWS / 2];
        for (size_t i = 0; i < PFK_COUNT_OF(kept); i++)
            kept[i] = i ? kept[i - 1]->next : space->windows;
        space->windows = NULL;
        for (size_t i = PFK_COUNT_OF(kept); i--;)
            if (!(space->windows = linked(processes, *kept[i], space->windows)))
                return false;
    }
    return (space->windows = linked(processes, window, space->windows));
}

/* The part that is within the code, of `size` bytes that are `address` in the binary. */
static pfk_window window_onto(const pfk_code_map *map, uint64_t start, uint64_t address,
                              uint64_t size)
{
    uint64_t code_start = map->origin + PFK_FIRST_SPOT;
    uint64_t skipped = address < code_start ? code_start - address : 0;
    pfk_spot first = pfk_spot_of(map, address + skipped);
    size = first && skipped < size ? PFK_MIN(size - skipped, map->end - first) : 0;
    return (pfk_window){start + skipped, size, .first = first};
}

static bool is_found(const pfk_processes *processes)
{
    return processes->seen[PFK_SAME_NAME] || processes->seen[PFK_SAME_PATH] ||
           processes->seen[PFK_SAME_BUILD];
}

/* 0 is that of PFK_NO_PID, and of a process that is not known. */
static size_t index_of(const pfk_processes *processes, uint32_t pid)
{
    const uint64_t *index = pfk_table_find(&processes->by_pid, 1, pid);
    return index ? *index : 0;
}

static bool replace_space(pfk_processes *processes, uint32_t pid, pfk_space space, uint64_t time)
{
    size_t index = index_of(processes, pid);
    if (!index && pid != PFK_NO_PID) {
        index = processes->newest.count;
        if (!pfk_vec_push(&processes->newest, NULL) ||
            !pfk_table_add(&processes->by_pid, 1, pid, index))
            return false;
    }
    space.since = time;
    space.older = processes->newest.items[index];
    const pfk_space *copy = pfk_arena_copy(&processes->arena, &space, sizeof space);
    processes->newest.items[index] = copy ? copy : &nothing;
    return copy;
}

/* Until a mapping says otherwise, the binary is taken to be where it asks to be. */
bool pfk_processes_begin(pfk_processes *processes)
{
    pfk_lock_init(&processes->lock);
    const pfk_code_map *map = processes->map;
    uint64_t start = map->origin + PFK_FIRST_SPOT;
    pfk_space space = {0};
    return pfk_vec_push(&processes->newest, NULL) &&
           (!processes->lacks_forks || processes->options->kernel ||
            cover(processes, &space, window_onto(map, start, start, map->end))) &&
           replace_space(processes, PFK_NO_PID, space, 0);
}

void pfk_processes_free(pfk_processes *processes)
{
    free(processes->by_pid.entries);
    free(processes->inodes.entries);
    free(processes->loaders.entries);
    free(processes->newest.items);
    pfk_arena_free(&processes->arena);
}

static pfk_space inherited(const pfk_processes *processes, uint32_t pid)
{
    size_t index = index_of(processes, pid);
    return index || processes->lacks_forks ? *processes->newest.items[index] : nothing;
}

static bool is_wanted(const pfk_processes *processes, uint32_t pid)
{
    return !processes->options->one_process || pid == processes->options->pid || pid == PFK_NO_PID;
}

static pfk_likeness likeness_of(const pfk_processes *processes, const pfk_event *file)
{
    const pfk_generate_options *options = processes->options;
    pfk_likeness likeness =
        pfk_likeness_of(processes->target, file->path, file->build_id, options->kernel);
    return likeness == PFK_OTHER_BUILD && (options->ignore_build_id || options->allow_mismatch)
               ? pfk_likeness_of(processes->target, file->path, (pfk_bytes){0}, options->kernel)
               : likeness;
}

bool pfk_note_listed_build(pfk_processes *processes, const pfk_event *file)
{
    pfk_likeness likeness = likeness_of(processes, file);
    processes->lists_own_build |= likeness == PFK_SAME_BUILD;
    return likeness != PFK_OTHER_BUILD ||
           (processes->other_build = pfk_intern_string(processes->map->catalog->pool,
                                                       file->path.bytes, file->path.size));
}

/*
 * perf lists one build ID for a path, though containers or an upgrade may have put several files
 * there. Devices are not compared, since each container has its own for one shared file.
 */
static bool note_inode(pfk_processes *processes, pfk_likeness likeness, uint64_t inode,
                       uint32_t name)
{
    uint64_t *first =
        pfk_table_at(&processes->inodes, likeness, likeness == PFK_SAME_BUILD ? name : 0);
    if (first && *first && inode && *first != inode)
        processes->ambiguous_file = name;
    if (first && !*first)
        *first = inode;
    return first;
}

static bool note_loader(pfk_processes *processes, const pfk_event *event)
{
    uint64_t *loaders = pfk_table_at(&processes->loaders, 1, event->start);
    if (loaders && (*loaders |= is_wanted(processes, event->pid) ? 1 : 2) == 3)
        processes->shares_addresses = true;
    return loaders;
}

/* perf gives the address of the symbol after the name as the offset. Old versions give no other. */
static pfk_window kernel_window(const pfk_processes *processes, const pfk_event *event)
{
    const pfk_target *target = processes->target;
    bool is_stext = target->text && pfk_starts_with(event->path, PFK_KERNEL_NAME "_stext");
    return window_onto(processes->map, event->start > INT64_MAX ? event->start : event->offset,
                       is_stext ? target->text : target->segments.items->address, UINT64_MAX);
}

/* The size of `*own` stays 0 unless the event maps code of the binary. */
static bool find_own_window(pfk_processes *processes, const pfk_event *event, uint32_t name,
                            pfk_window *own)
{
    const pfk_target *target = processes->target;
    pfk_likeness likeness = likeness_of(processes, event);
    bool is_kernel = pfk_starts_with(event->path, PFK_KERNEL_NAME);
    const pfk_segment *segment =
        is_kernel ? target->segments.items : pfk_mapped_segment(target, event->offset, event->size);
    processes->has_user_mappings |= event->start <= INT64_MAX && !is_kernel;
    if (likeness == PFK_OTHER_BUILD)
        processes->other_build = name;
    if (likeness < PFK_SAME_NAME || !segment || (is_kernel && !processes->options->kernel) ||
        (likeness == PFK_SAME_NAME && (processes->only_by_path || processes->seen[PFK_SAME_PATH])))
        return true;
    if (processes->options->one_process && !note_loader(processes, event))
        return false;
    if (!is_wanted(processes, event->pid))
        return true;
    processes->seen[likeness] = true;
    *own = is_kernel
               ? kernel_window(processes, event)
               : window_onto(processes->map, event->start,
                             segment->address + event->offset - segment->offset,
                             event->offset == segment->offset ? PFK_MAX(event->size, segment->size)
                                                              : event->size);
    return note_inode(processes, likeness, event->inode, name);
}

/* Programs move their own code to huge pages, which then have no file. */
static bool hides(const pfk_event *event, const pfk_window *windows)
{
    if (pfk_starts_with(event->path, "//anon") || pfk_starts_with(event->path, "/anon_hugepage") ||
        pfk_starts_with(event->path, "/memfd:"))
        return false;
    for (; windows; windows = windows->next)
        if (windows->first && (event->start - windows->start < windows->size ||
                               windows->start - event->start < event->size))
            return true;
    return false;
}

static bool add_mapping(pfk_processes *processes, pfk_space *space, const pfk_event *event,
                        uint32_t name, pfk_window own, bool may_hide)
{
    mapped_file file = {event->start, event->size, name, space->files};
    if (!(space->files = pfk_arena_copy(&processes->arena, &file, sizeof file)))
        return false;
    if (own.size)
        return cover(processes, space, own);
    return !may_hide || !hides(event, space->windows) ||
           cover(processes, space, (pfk_window){event->start, event->size});
}

/* Among all processes together, another file hides only the guess with which they began. */
static bool map_file(pfk_processes *processes, const pfk_event *event)
{
    uint32_t name =
        pfk_intern_string(processes->map->catalog->pool, event->path.bytes, event->path.size);
    bool was_found = is_found(processes);
    pfk_window own = {0};
    if (!name || !find_own_window(processes, event, name, &own))
        return false;
    pfk_space all = *processes->newest.items[0];
    pfk_space space = inherited(processes, event->pid);
    if (own.size && !was_found)
        all.windows = space.windows = NULL;
    return add_mapping(processes, &all, event, name, own, !was_found) &&
           replace_space(processes, PFK_NO_PID, all, event->time) &&
           (event->pid == PFK_NO_PID || (add_mapping(processes, &space, event, name, own, true) &&
                                         replace_space(processes, event->pid, space, event->time)));
}

bool pfk_apply_event(pfk_processes *processes, const pfk_event *event)
{
    bool ok = true;
    pthread_mutex_lock(&processes->lock);
    if (event->kind == PFK_MAPS)
        ok = map_file(processes, event);
    else if (event->kind == PFK_STARTS_THREAD)
        ok =
            replace_space(processes, event->pid, (pfk_space){.leader = event->parent}, event->time);
    else if (event->pid != PFK_NO_PID &&
             (event->kind == PFK_EXECUTES || event->pid != event->parent))
        ok = replace_space(processes, event->pid,
                           event->kind == PFK_FORKS ? inherited(processes, event->parent) : nothing,
                           event->time);
    pthread_mutex_unlock(&processes->lock);
    return ok;
}

bool pfk_has_process(pfk_processes *processes, uint32_t pid)
{
    pthread_mutex_lock(&processes->lock);
    bool is_known = index_of(processes, pid);
    pthread_mutex_unlock(&processes->lock);
    return is_known;
}

/* NULL if no event until then names the ID. */
static const pfk_space *space_at(pfk_processes *processes, uint32_t id, uint64_t time,
                                 uint64_t *until)
{
    pthread_mutex_lock(&processes->lock);
    size_t index = index_of(processes, id);
    const pfk_space *space = index || id == PFK_NO_PID ? processes->newest.items[index] : NULL;
    pthread_mutex_unlock(&processes->lock);
    for (; space && space->since > time; space = space->older)
        *until = PFK_MIN(*until, space->since);
    return space;
}

/* Unless told otherwise, perf script gives a sample the ID of its thread. */
const pfk_space *pfk_space_of(pfk_processes *processes, uint32_t pid, uint64_t time,
                              uint64_t *until)
{
    *until = UINT64_MAX;
    const pfk_space *space = space_at(processes, pid, time, until);
    if (space && space->leader) {
        pid = space->leader;
        space = space_at(processes, pid, time, until);
    }
    if (!is_wanted(processes, pid))
        return !space && pid && processes->lacks_forks ? &stranger : &nothing;
    if (processes->options->kernel || (!space && processes->lacks_forks))
        space = space_at(processes, PFK_NO_PID, time, until);
    return space ? space : &nothing;
}

uint32_t pfk_file_at(const pfk_space *space, uint64_t address)
{
    const mapped_file *file = space->files;
    for (size_t i = 0; file && i < MAX_FILES; i++, file = file->next)
        if (address - file->start < file->size)
            return file->name;
    return 0;
}
