/*
 * Address spaces as persistent lists: an event makes a new version, so readers of old ones need no
 * lock.
 */
#include "generate/recordings/processes.h"

enum {
    MAX_MAPPINGS = 1024, /* in a list; then the older half is forgotten */
    MAX_FILES = 4096,    /* to search for a message */
};

typedef struct pfk_mapped_file {
    uint64_t start, size;
    uint32_t name;
    const struct pfk_mapped_file *next;
} mapped_file;

static const pfk_address_space nothing;
static const pfk_address_space unknown_thread = {.is_unknown_thread = true};

static const pfk_mapping *linked(pfk_processes *processes, pfk_mapping mapping,
                                 const pfk_mapping *next)
{
    uint64_t end = mapping.start + mapping.size;
    mapping.low = next ? PFK_MIN(mapping.start, next->low) : mapping.start;
    mapping.extent = (next ? PFK_MAX(end, next->low + next->extent) : end) - mapping.low;
    mapping.length = next ? next->length + 1 : 1;
    mapping.next = next;
    return pfk_arena_copy(&processes->arena, &mapping, sizeof mapping);
}

static bool cover(pfk_processes *processes, pfk_address_space *space, pfk_mapping mapping)
{
    if (space->mappings && space->mappings->length == MAX_MAPPINGS) {
        const pfk_mapping *kept[MAX_MAPPINGS / 2];
        for (size_t i = 0; i < PFK_COUNT_OF(kept); i++)
            kept[i] = i ? kept[i - 1]->next : space->mappings;
        space->mappings = NULL;
        for (size_t i = PFK_COUNT_OF(kept); i--;)
            if (!(space->mappings = linked(processes, *kept[i], space->mappings)))
                return false;
    }
    return (space->mappings = linked(processes, mapping, space->mappings));
}

/* The part that is within the code, of `size` bytes that are `address` in the binary. */
static pfk_mapping mapping_onto(const pfk_code_map *map, uint64_t start, uint64_t address,
                                uint64_t size)
{
    uint64_t code_start = map->origin + PFK_FIRST_PC;
    uint64_t skipped = address < code_start ? code_start - address : 0;
    pfk_pc first = pfk_pc_of(map, address + skipped);
    size = first && skipped < size ? PFK_MIN(size - skipped, map->end - first) : 0;
    return (pfk_mapping){start + skipped, size, .first = first};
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

static bool replace_space(pfk_processes *processes, uint32_t pid, pfk_address_space space,
                          uint64_t time)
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
    const pfk_address_space *copy = pfk_arena_copy(&processes->arena, &space, sizeof space);
    processes->newest.items[index] = copy ? copy : &nothing;
    return copy;
}

/* Until a mapping says otherwise, the binary is taken to be where it asks to be. */
bool pfk_processes_begin(pfk_processes *processes)
{
    pfk_lock_init(&processes->lock);
    const pfk_code_map *map = processes->map;
    uint64_t start = map->origin + PFK_FIRST_PC;
    pfk_address_space space = {0};
    return pfk_vec_push(&processes->newest, NULL) &&
           (!processes->lacks_forks || processes->options->kernel ||
            cover(processes, &space, mapping_onto(map, start, start, map->end))) &&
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

static pfk_address_space inherited(const pfk_processes *processes, uint32_t pid)
{
    size_t index = index_of(processes, pid);
    return index || processes->lacks_forks ? *processes->newest.items[index] : nothing;
}

static bool is_wanted(const pfk_processes *processes, uint32_t pid)
{
    return !processes->options->one_process || pid == processes->options->pid || pid == PFK_NO_PID;
}

static pfk_file_match match_file(const pfk_processes *processes, const pfk_process_event *file)
{
    const pfk_generate_options *options = processes->options;
    pfk_file_match match =
        pfk_match_file(processes->target, file->path, file->build_id, options->kernel);
    return match == PFK_SAME_NAME_ONLY && (options->ignore_build_id || options->allow_mismatch)
               ? pfk_match_file(processes->target, file->path, (pfk_bytes){0}, options->kernel)
               : match;
}

bool pfk_note_listed_build(pfk_processes *processes, const pfk_process_event *file)
{
    pfk_file_match match = match_file(processes, file);
    processes->lists_own_build |= match == PFK_SAME_BUILD;
    return match != PFK_SAME_NAME_ONLY ||
           (processes->other_build = pfk_intern_string(processes->map->symbol_index->pool,
                                                       file->path.bytes, file->path.size));
}

/*
 * perf lists one build ID for a path, though containers or an upgrade may have put several files
 * there. Devices are not compared, since each container has its own for one shared file.
 */
static bool note_inode(pfk_processes *processes, pfk_file_match match, uint64_t inode,
                       uint32_t name)
{
    uint64_t *first = pfk_table_at(&processes->inodes, match, match == PFK_SAME_BUILD ? name : 0);
    if (first && *first && inode && *first != inode)
        processes->ambiguous_file = name;
    if (first && !*first)
        *first = inode;
    return first;
}

static bool note_loader(pfk_processes *processes, const pfk_process_event *event)
{
    uint64_t *loaders = pfk_table_at(&processes->loaders, 1, event->start);
    if (loaders && (*loaders |= is_wanted(processes, event->pid) ? 1 : 2) == 3)
        processes->shares_addresses = true;
    return loaders;
}

/* perf gives the address of the symbol after the name as the offset. Old versions give no other. */
static pfk_mapping kernel_mapping(const pfk_processes *processes, const pfk_process_event *event)
{
    const pfk_target *target = processes->target;
    bool is_stext = target->text && pfk_starts_with(event->path, PFK_KERNEL_NAME "_stext");
    return mapping_onto(processes->map, event->start > INT64_MAX ? event->start : event->offset,
                        is_stext ? target->text : target->segments.items->address, UINT64_MAX);
}

/* The size of `*own` stays 0 unless the event maps code of the binary. */
static bool find_own_mapping(pfk_processes *processes, const pfk_process_event *event,
                             uint32_t name, pfk_mapping *own)
{
    const pfk_target *target = processes->target;
    pfk_file_match match = match_file(processes, event);
    bool is_kernel = pfk_starts_with(event->path, PFK_KERNEL_NAME);
    const pfk_segment *segment =
        is_kernel ? target->segments.items : pfk_mapped_segment(target, event->offset, event->size);
    processes->has_user_mappings |= event->start <= INT64_MAX && !is_kernel;
    if (match == PFK_SAME_NAME_ONLY)
        processes->other_build = name;
    if (match < PFK_SAME_NAME || (is_kernel && !processes->options->kernel) ||
        (match == PFK_SAME_NAME && (processes->only_by_path || processes->seen[PFK_SAME_PATH])))
        return true;
    if (!segment) {
        processes->maps_more_code |=
            event->offset >= target->loaded_size && is_wanted(processes, event->pid);
        return true;
    }
    if (processes->options->one_process && !note_loader(processes, event))
        return false;
    if (!is_wanted(processes, event->pid))
        return true;
    processes->seen[match] = true;
    *own = is_kernel
               ? kernel_mapping(processes, event)
               : mapping_onto(processes->map, event->start,
                              segment->address + event->offset - segment->offset,
                              event->offset == segment->offset ? PFK_MAX(event->size, segment->size)
                                                               : event->size);
    return note_inode(processes, match, event->inode, name);
}

/* Programs move their own code to huge pages, which then have no file. */
static bool hides(const pfk_process_event *event, const pfk_mapping *mappings)
{
    if (pfk_starts_with(event->path, "//anon") || pfk_starts_with(event->path, "/anon_hugepage") ||
        pfk_starts_with(event->path, "/memfd:"))
        return false;
    for (; mappings; mappings = mappings->next)
        if (mappings->first && (event->start - mappings->start < mappings->size ||
                                mappings->start - event->start < event->size))
            return true;
    return false;
}

static bool add_mapping(pfk_processes *processes, pfk_address_space *space,
                        const pfk_process_event *event, uint32_t name, pfk_mapping own,
                        bool may_hide)
{
    mapped_file file = {event->start, event->size, name, space->files};
    if (!(space->files = pfk_arena_copy(&processes->arena, &file, sizeof file)))
        return false;
    if (own.size)
        return cover(processes, space, own);
    return !may_hide || !hides(event, space->mappings) ||
           cover(processes, space, (pfk_mapping){event->start, event->size});
}

/* Among all processes together, another file hides only the guess with which they began. */
static bool map_file(pfk_processes *processes, const pfk_process_event *event)
{
    uint32_t name =
        pfk_intern_string(processes->map->symbol_index->pool, event->path.bytes, event->path.size);
    bool was_found = is_found(processes);
    pfk_mapping own = {0};
    if (!name || !find_own_mapping(processes, event, name, &own))
        return false;
    pfk_address_space all = *processes->newest.items[0];
    pfk_address_space space = inherited(processes, event->pid);
    if (own.size && !was_found)
        all.mappings = space.mappings = NULL;
    return add_mapping(processes, &all, event, name, own, !was_found) &&
           replace_space(processes, PFK_NO_PID, all, event->time) &&
           (event->pid == PFK_NO_PID || (add_mapping(processes, &space, event, name, own, true) &&
                                         replace_space(processes, event->pid, space, event->time)));
}

bool pfk_apply_event(pfk_processes *processes, const pfk_process_event *event)
{
    bool ok = true;
    pthread_mutex_lock(&processes->lock);
    if (event->kind == PFK_MAPS)
        ok = map_file(processes, event);
    else if (event->kind == PFK_STARTS_THREAD)
        ok = replace_space(processes, event->pid, (pfk_address_space){.leader = event->parent},
                           event->time);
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
static const pfk_address_space *space_at(pfk_processes *processes, uint32_t id, uint64_t time,
                                         uint64_t *until)
{
    pthread_mutex_lock(&processes->lock);
    size_t index = index_of(processes, id);
    const pfk_address_space *space =
        index || id == PFK_NO_PID ? processes->newest.items[index] : NULL;
    pthread_mutex_unlock(&processes->lock);
    for (; space && space->since > time; space = space->older)
        *until = PFK_MIN(*until, space->since);
    return space;
}

/* Unless told otherwise, perf script gives a sample the ID of its thread. */
const pfk_address_space *pfk_space_of(pfk_processes *processes, uint32_t pid, uint64_t time,
                                      uint64_t *until)
{
    *until = UINT64_MAX;
    const pfk_address_space *space = space_at(processes, pid, time, until);
    if (space && space->leader) {
        pid = space->leader;
        space = space_at(processes, pid, time, until);
    }
    if (!is_wanted(processes, pid))
        return !space && pid && processes->lacks_forks ? &unknown_thread : &nothing;
    if (processes->options->kernel || (!space && processes->lacks_forks))
        space = space_at(processes, PFK_NO_PID, time, until);
    return space ? space : &nothing;
}

uint32_t pfk_file_at(const pfk_address_space *space, uint64_t address)
{
    const mapped_file *file = space->files;
    for (size_t i = 0; file && i < MAX_FILES; i++, file = file->next)
        if (address - file->start < file->size)
            return file->name;
    return 0;
}
