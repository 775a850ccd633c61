/* Applying a recording's events to the address spaces, and noting what they show of each binary. */
#include "generate/recordings/placement.h"

/* Indices into `newest`. */
enum {
    ALL_PROCESSES,
    KERNEL,
};

static const pfk_address_space nothing;
static const pfk_address_space unknown_thread = {.is_unknown_thread = true};

bool pfk_processes_init(pfk_processes *processes, const pfk_targets *targets)
{
    *processes =
        (pfk_processes){targets, targets->options,
                        pfk_allocate_zeroed(targets->list.count, sizeof(pfk_binary_sighting))};
    pfk_lock_init(&processes->lock);
    return processes->sightings && pfk_vec_push(&processes->newest, &nothing) &&
           pfk_vec_push(&processes->newest, &nothing);
}

void pfk_processes_free(pfk_processes *processes)
{
    free(processes->sightings);
    free(processes->by_pid.entries);
    free(processes->inodes.entries);
    free(processes->loaders.entries);
    free(processes->names.entries);
    free(processes->matches.items);
    free(processes->newest.items);
    pfk_arena_free(&processes->arena);
}

/* ALL_PROCESSES for PFK_NO_PID, and for a process that is not known. */
static size_t index_of(const pfk_processes *processes, uint32_t pid)
{
    const uint64_t *index = pfk_table_find(&processes->by_pid, 1, pid);
    return index ? *index : ALL_PROCESSES;
}

static bool add_version(pfk_processes *processes, size_t index, pfk_address_space space,
                        uint64_t time)
{
    space.since = time;
    space.older = processes->newest.items[index];
    const pfk_address_space *copy = pfk_arena_copy(&processes->arena, &space, sizeof space);
    processes->newest.items[index] = copy ? copy : &nothing;
    return copy;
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
    return add_version(processes, index, space, time);
}

/* Until a mapping says otherwise, a sole binary is taken to be where it asks to be. */
static bool is_guessing(const pfk_processes *processes)
{
    return processes->lacks_forks && processes->targets->list.count == 1 &&
           !processes->targets->list.items[0]->in_kernel && !pfk_was_mapped(processes->sightings);
}

bool pfk_processes_begin(pfk_processes *processes)
{
    pfk_address_space space = {0};
    return !is_guessing(processes) ||
           (pfk_add_mapping(&space, &processes->arena, 0,
                            pfk_preferred_mapping(processes->targets->list.items[0])) &&
            add_version(processes, ALL_PROCESSES, space, 0));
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

static uint32_t name_of(const pfk_processes *processes, pfk_bytes text)
{
    return pfk_intern_string(processes->targets->pool, text.bytes, text.size);
}

/* Leaves in `binaries` those that the file is taken for. */
static bool match_file(pfk_processes *processes, pfk_bytes path, pfk_bytes build_id,
                       pfk_ids *binaries, pfk_file_match *match)
{
    uint32_t name = name_of(processes, path);
    if (!name || !pfk_best_matches(processes->targets, path, build_id, binaries, match))
        return false;
    pfk_target *const *targets = processes->targets->list.items;
    size_t kept = 0;
    for (size_t i = 0; i < binaries->count; i++) {
        uint32_t binary = binaries->items[i];
        pfk_binary_sighting *sighting = &processes->sightings[binary];
        if (*match == PFK_SAME_NAME_ONLY)
            sighting->other_build = name;
        else if (*match != PFK_SAME_NAME ||
                 !(sighting->seen[PFK_SAME_PATH] ||
                   (processes->only_by_path && processes->only_by_path[binary])))
            binaries->items[kept++] = binary;
    }
    binaries->count = kept;
    for (size_t i = 1; i < kept && *match != PFK_SAME_BUILD; i++)
        if (!pfk_is_same_build(targets[binaries->items[0]], targets[binaries->items[i]]))
            processes->sightings[binaries->items[0]].contested_file =
                processes->sightings[binaries->items[i]].contested_file = name;
    return true;
}

bool pfk_note_listed_build(pfk_processes *processes, const pfk_process_event *file)
{
    pfk_file_match match;
    if (!match_file(processes, file->path, file->build_id, &processes->matches, &match))
        return false;
    for (size_t i = 0; i < processes->matches.count; i++)
        processes->sightings[processes->matches.items[i]].lists_own_build |=
            match == PFK_SAME_BUILD;
    return true;
}

bool pfk_identify_file(pfk_processes *processes, pfk_bytes path, pfk_bytes build_id,
                       pfk_ids *binaries)
{
    pfk_file_match match;
    if (!match_file(processes, path, build_id, binaries, &match))
        return false;
    processes->has_user_mappings = true;
    for (size_t i = 0; i < binaries->count; i++)
        processes->sightings[binaries->items[i]].seen[match] = true;
    return true;
}

/* A mapping while it is applied. */
typedef struct new_mapping {
    const pfk_process_event *event;
    pfk_mapped_file file;
    pfk_address_space own; /* of the process, or of the kernel */
    pfk_address_space all; /* of all processes; nothing hides a binary there */
} new_mapping;

/*
 * perf lists one build ID for a path, though containers or an upgrade may have put several files
 * there. Devices are not compared, since each container has its own for one shared file.
 */
static bool note_inode(pfk_processes *processes, uint32_t binary, pfk_file_match match,
                       const new_mapping *mapped)
{
    uint64_t inode = mapped->event->inode;
    uint64_t *first = pfk_table_at(&processes->inodes, pfk_pair(binary, match),
                                   match == PFK_SAME_BUILD ? mapped->file.name : 0);
    if (first && *first && inode && *first != inode)
        processes->sightings[binary].ambiguous_file = mapped->file.name;
    if (first && !*first)
        *first = inode;
    return first;
}

static bool note_loader(pfk_processes *processes, uint32_t binary, const pfk_process_event *event)
{
    uint64_t *loaders = pfk_table_at(&processes->loaders, binary + 1ULL, event->start);
    if (loaders && (*loaders |= is_wanted(processes, event->pid) ? 1 : 2) == 3)
        processes->shares_addresses = true;
    return loaders;
}

/* Call before the sighting is noted. */
static bool place(pfk_processes *processes, new_mapping *mapped, uint32_t binary, pfk_mapping code)
{
    if (is_guessing(processes)) {
        mapped->all.binaries = mapped->own.binaries = NULL;
        mapped->all.current = mapped->own.current = 0;
    }
    return pfk_add_mapping(&mapped->own, &processes->arena, binary, code) &&
           pfk_add_mapping(&mapped->all, &processes->arena, binary, code);
}

static bool place_file(pfk_processes *processes, new_mapping *mapped)
{
    const pfk_process_event *event = mapped->event;
    pfk_file_match match;
    if (!match_file(processes, event->path, event->build_id, &processes->matches, &match))
        return false;
    for (size_t i = 0; i < processes->matches.count; i++) {
        uint32_t binary = processes->matches.items[i];
        const pfk_target *target = processes->targets->list.items[binary];
        pfk_binary_sighting *sighting = &processes->sightings[binary];
        pfk_mapping code = pfk_file_mapping(target, event, &mapped->own);
        bool is_counted = is_wanted(processes, event->pid);
        if (!code.size) {
            sighting->maps_more_code |=
                is_counted && event->start <= INT64_MAX && event->offset >= target->loaded_size;
            continue;
        }
        if ((processes->options->one_process && !note_loader(processes, binary, event)) ||
            (is_counted && !(place(processes, mapped, binary, code) &&
                             note_inode(processes, binary, match, mapped))))
            return false;
        sighting->seen[match] |= is_counted;
    }
    return true;
}

/* perf lists the mappings of a running process by address, which puts its executable first. */
static bool place_moved_code(pfk_processes *processes, new_mapping *mapped, uint32_t process_name)
{
    const pfk_targets *targets = processes->targets;
    const pfk_interned *name = pfk_name_entry(targets->pool, process_name);
    for (uint32_t binary = 0; binary < targets->list.count; binary++) {
        pfk_mapping code =
            pfk_moved_mapping(targets->list.items[binary], mapped->event,
                              (pfk_bytes){name->bytes, name->size}, targets->list.count == 1);
        if (code.size && !place(processes, mapped, binary, code))
            return false;
        processes->sightings[binary].seen_moved |= code.size != 0;
    }
    return true;
}

/* Anonymous memory hides nothing, since it may be a copy of the code that was there. */
static bool map_into_process(pfk_processes *processes, new_mapping *mapped)
{
    const pfk_process_event *event = mapped->event;
    pfk_arena *arena = &processes->arena;
    uint64_t *name = pfk_table_find(&processes->names, 1, event->pid);
    uint32_t process_name = name && is_wanted(processes, event->pid) ? (uint32_t)*name : 0;
    if (name)
        *name = 0;
    processes->has_user_mappings = true;
    mapped->own = inherited(processes, event->pid);
    bool ok = mapped->file.is_anonymous
                  ? !process_name || place_moved_code(processes, mapped, process_name)
                  : pfk_hide_binaries(&mapped->own, arena, event->start, event->size) &&
                        (!is_guessing(processes) ||
                         pfk_hide_binaries(&mapped->all, arena, event->start, event->size));
    return ok && place_file(processes, mapped) && pfk_add_file(&mapped->all, arena, mapped->file) &&
           add_version(processes, ALL_PROCESSES, mapped->all, event->time) &&
           (event->pid == PFK_NO_PID ||
            (pfk_add_file(&mapped->own, arena, mapped->file) &&
             replace_space(processes, event->pid, mapped->own, event->time)));
}

/* Nothing hides anything here: the size of a module includes its data, which may lie elsewhere. */
static bool map_into_kernel(pfk_processes *processes, new_mapping *mapped)
{
    mapped->own = *processes->newest.items[KERNEL];
    return place_file(processes, mapped) &&
           pfk_add_file(&mapped->own, &processes->arena, mapped->file) &&
           add_version(processes, KERNEL, mapped->own, mapped->event->time);
}

static bool map_file(pfk_processes *processes, const pfk_process_event *event)
{
    new_mapping mapped = {event,
                          {event->start, event->size, name_of(processes, event->path),
                           event->build_id.size ? name_of(processes, event->build_id) : 0,
                           pfk_is_anonymous(event->path)},
                          .all = *processes->newest.items[ALL_PROCESSES]};
    if (!mapped.file.name || !mapped.file.build_id != !event->build_id.size)
        return false;
    return event->start > INT64_MAX || pfk_starts_with(event->path, PFK_KERNEL_NAME)
               ? map_into_kernel(processes, &mapped)
               : map_into_process(processes, &mapped);
}

static bool note_name(pfk_processes *processes, const pfk_process_event *event)
{
    uint64_t *name = pfk_table_at(&processes->names, 1, event->pid);
    return name && (*name = name_of(processes, event->path));
}

bool pfk_apply_event(pfk_processes *processes, const pfk_process_event *event)
{
    bool ok = true;
    pthread_mutex_lock(&processes->lock);
    if (event->kind == PFK_MAPS)
        ok = map_file(processes, event);
    else if (event->kind == PFK_IS_NAMED)
        ok = note_name(processes, event);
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

/* NULL if the space is younger than that. */
static const pfk_address_space *version_at(const pfk_address_space *space, uint64_t time,
                                           uint64_t *until)
{
    for (; space && space->since > time; space = space->older)
        *until = PFK_MIN(*until, space->since);
    return space;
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
    return version_at(space, time, until);
}

/* Unless told otherwise, perf script gives a sample the ID of its thread. */
pfk_spaces pfk_spaces_of(pfk_processes *processes, uint32_t pid, uint64_t time)
{
    uint64_t until = UINT64_MAX;
    const pfk_address_space *space = space_at(processes, pid, time, &until);
    if (space && space->leader) {
        pid = space->leader;
        space = space_at(processes, pid, time, &until);
    }
    if (!is_wanted(processes, pid))
        return (pfk_spaces){!space && pid && processes->lacks_forks ? &unknown_thread : &nothing,
                            &nothing, until, .is_left_out = true};
    if (!space && processes->lacks_forks)
        space = space_at(processes, PFK_NO_PID, time, &until);
    pthread_mutex_lock(&processes->lock);
    const pfk_address_space *kernel = processes->newest.items[KERNEL];
    pthread_mutex_unlock(&processes->lock);
    kernel = version_at(kernel, time, &until);
    return (pfk_spaces){space ? space : &nothing, kernel ? kernel : &nothing, until};
}
