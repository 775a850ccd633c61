/* Unpacking the records of perf.data: events, samples, mappings and build IDs. */
#include "generate/recordings/perf_data/records.h"

#include <inttypes.h>
#include <stdio.h>

/* Bits of `fields`. */
enum {
    IP = 1 << 0,
    TID = 1 << 1,
    TIME = 1 << 2,
    ADDRESS = 1 << 3,
    READ = 1 << 4,
    CALLCHAIN = 1 << 5,
    ID = 1 << 6,
    CPU = 1 << 7,
    PERIOD = 1 << 8,
    STREAM_ID = 1 << 9,
    RAW = 1 << 10,
    BRANCH_STACK = 1 << 11,
    IDENTIFIER = 1 << 16,
};

enum {
    /* Bits of `read_format`. */
    READ_TIMES = 1 << 0 | 1 << 1,
    READ_GROUP = 1 << 3,
    READ_PER_VALUE = 1 << 2 | 1 << 4,
    /* Of `branch_types`. */
    ANY_BRANCH = 1 << 3,
    SOME_BRANCHES = 0xf << 4 | 1 << 10 | 3 << 12, /* calls, returns, aborts, and kinds of jumps */
    ONLY_IN_TRANSACTIONS = 1 << 8,
    CALL_STACK = 1 << 11,
    BRANCH_INDEX = 1 << 17,
    /* Of a record's flags. */
    MODE_BITS = 7,
    KERNEL_MODE = 1,
    FIRST_GUEST_MODE = 4,
    MAPS_DATA = 1 << 13,
    IS_EXEC = 1 << 13,
    MAPS_BUILD_ID = 1 << 14,
    HAS_ID_SIZE = 1 << 15,
    /* In a perf_event_attr. */
    CONFIG_AT = 8,
    FIELDS_AT = 24,
    READ_FORMAT_AT = 32,
    OPTIONS_AT = 40,
    BRANCH_TYPES_AT = 72,
    IDENTIFIES_ALL = 1 << 18,
    NO_USER_FRAMES = 1 << 22,

    /* Its types. */
    HARDWARE = 0,
    SOFTWARE = 1,
    RAW_EVENT = 4,
    BREAKPOINT = 5,

    WORD = 8,
    BRANCH_WORDS = 3,
    FLAGS_AT = 16, /* in a branch record */
    MISPREDICTED = 1,
    UNTAKEN_AT = FLAGS_AT + 4, /* the flag not_taken is bit 33 */
    UNTAKEN = 2,
    BUILD_ID_SIZE = 20,
    BUILD_ID_ROOM = 24,
    EXECUTABLE = 4,
};

/* A callchain's entries from here up say whose addresses follow. */
#define FIRST_MARKER (UINT64_MAX - 4094)
#define COOKIE_MARKER (UINT64_MAX - 639)

static size_t words_of(uint64_t bits)
{
    return (size_t)__builtin_popcountll(bits);
}

/* 0 past the end. */
static uint64_t word_at(pfk_cursor bytes, size_t offset)
{
    return offset < pfk_cursor_left(&bytes) && pfk_cursor_left(&bytes) - offset >= WORD
               ? pfk_load_u64(bytes.at + offset)
               : 0;
}

/* perf inject names no kind of branch, and gives all. */
static pfk_branch_filter filter_of(const pfk_perf_layout *layout)
{
    uint64_t types = layout->branch_types;
    if (!(layout->fields & BRANCH_STACK))
        return PFK_BRANCHES_UNKNOWN;
    if (types & CALL_STACK)
        return PFK_OPEN_CALLS;
    return types & ONLY_IN_TRANSACTIONS || (types & SOME_BRANCHES && !(types & ANY_BRANCH))
               ? PFK_SOME_BRANCHES
               : PFK_ALL_BRANCHES;
}

/* With a colon, as perf script prints it and BOLT keeps it. */
static bool set_name(const pfk_perf_events *events, pfk_perf_layout *layout, pfk_bytes name)
{
    pfk_buffer label = {0};
    uint8_t class = layout->event.class;
    pfk_put_bytes(&label, name.bytes, name.size);
    pfk_put_char(&label, ':');
    bool ok = !label.failed && pfk_name_event(&layout->event, events->pool, events->options,
                                              (pfk_bytes){label.data, label.size});
    layout->event.class = layout->has_known_class ? class : layout->event.class;
    pfk_buffer_free(&label);
    return ok;
}

/* The name that holds until the file gives one, which it need not. */
static bool name_by_type(const pfk_perf_events *events, pfk_perf_layout *layout, uint32_t type,
                         uint64_t config)
{
    static const char *const generic[][10] = {
        [HARDWARE] = {"cycles", "instructions", "cache-references", "cache-misses", "branches",
                      "branch-misses", "bus-cycles", "stalled-cycles-frontend",
                      "stalled-cycles-backend", "ref-cycles"},
        [SOFTWARE] = {"cpu-clock", "task-clock", "page-faults", "context-switches",
                      "cpu-migrations", "minor-faults", "major-faults", "alignment-faults",
                      "emulation-faults", "dummy"}};
    static const char *const types[] = {"hardware", "software", "tracepoint",
                                        "cache",    "",         "breakpoint"};
    char name[48];
    /* The upper half of a generic event's config says on which kind of core it counts. */
    if (type <= SOFTWARE && (uint32_t)config < PFK_COUNT_OF(*generic))
        snprintf(name, sizeof name, "%s", generic[type][(uint32_t)config]);
    else if (type <= BREAKPOINT && type != RAW_EVENT)
        snprintf(name, sizeof name, "%s:%" PRIu64, types[type], config);
    else
        snprintf(name, sizeof name, "r%" PRIx64, config);
    bool ok = set_name(events, layout, (pfk_bytes){name, strlen(name)});
    layout->has_known_class = type <= BREAKPOINT && type != RAW_EVENT;
    return ok;
}

bool pfk_add_perf_event(pfk_perf_events *events, pfk_cursor attributes, pfk_cursor ids)
{
    uint64_t options = word_at(attributes, OPTIONS_AT);
    pfk_perf_layout layout = {word_at(attributes, FIELDS_AT), word_at(attributes, READ_FORMAT_AT),
                              word_at(attributes, BRANCH_TYPES_AT), options & IDENTIFIES_ALL,
                              options & NO_USER_FRAMES};
    layout.event.filter = (uint8_t)filter_of(&layout);
    if (!name_by_type(events, &layout, (uint32_t)word_at(attributes, 0),
                      word_at(attributes, CONFIG_AT)))
        return pfk_fail_memory(attributes.err);
    for (size_t at = 0; at + WORD <= pfk_cursor_left(&ids); at += WORD) {
        uint64_t *index = pfk_table_at(&events->by_id, 1, word_at(ids, at));
        if (!index)
            return pfk_fail_memory(attributes.err);
        *index = events->layouts.count;
    }
    return pfk_vec_push(&events->layouts, layout) || pfk_fail_memory(attributes.err);
}

/* All events have their ID in the same place. What perf made up itself has none that is known. */
static const pfk_perf_layout *layout_of(const pfk_perf_events *events,
                                        const pfk_perf_record *record)
{
    const pfk_perf_layout *first = events->layouts.items;
    if (!events->layouts.count) {
        pfk_cursor_error(&record->body, record->body.at, PFK_E_MALFORMED,
                         "a record comes before the description of its event");
        return NULL;
    }
    if (events->layouts.count == 1 || !(first->fields & (ID | IDENTIFIER)))
        return first;
    bool is_sample = record->type == PFK_RECORD_SAMPLE;
    size_t others =
        first->fields & IDENTIFIER
            ? 0
            : words_of(first->fields & (is_sample ? IP | TID | TIME | ADDRESS : STREAM_ID | CPU));
    size_t offset =
        is_sample ? others * WORD : pfk_cursor_left(&record->body) - (others + 1) * WORD;
    const uint64_t *index = pfk_table_find(&events->by_id, 1, word_at(record->body, offset));
    return index ? first + *index : first;
}

static bool take_words(pfk_cursor *in, const char *what, uint64_t count, const uint8_t **words)
{
    return pfk_take_bytes(in, what, pfk_saturating_multiply(count, WORD), words);
}

static bool skip_counter_values(pfk_cursor *in, uint64_t format)
{
    uint64_t count = 1;
    const uint8_t *skipped;
    return (!(format & READ_GROUP) || pfk_take_u64(in, "number of counters", &count)) &&
           take_words(in, "counter times", words_of(format & READ_TIMES), &skipped) &&
           take_words(in, "counter values",
                      pfk_saturating_multiply(count, 1 + words_of(format & READ_PER_VALUE)),
                      &skipped);
}

static bool take_fixed_fields(pfk_cursor *in, uint64_t fields, pfk_sample *sample)
{
    const uint8_t *words;
    if (!take_words(in, "sample",
                    words_of(fields & (IDENTIFIER | IP | TID | TIME | ADDRESS | ID | STREAM_ID |
                                       CPU | PERIOD)),
                    &words))
        return false;
    if (fields & IP)
        sample->ip = pfk_load_u64(words + WORD * words_of(fields & IDENTIFIER));
    if (fields & TID)
        sample->pid = (uint32_t)pfk_load_u64(words + WORD * words_of(fields & (IDENTIFIER | IP)));
    if (fields & TIME)
        sample->time = pfk_load_u64(words + WORD * words_of(fields & (IDENTIFIER | IP | TID)));
    return true;
}

static bool take_branches(pfk_cursor *in, uint64_t types, size_t *count, const uint8_t **branches)
{
    uint64_t stored;
    uint64_t index;
    if (!pfk_take_u64(in, "number of branches", &stored) ||
        (types & BRANCH_INDEX && !pfk_take_u64(in, "branch index", &index)) ||
        !take_words(in, "branches", pfk_saturating_multiply(stored, BRANCH_WORDS), branches))
        return false;
    *count = stored;
    return true;
}

static void put_sample(pfk_buffer *out, pfk_sample sample, const uint8_t *chain, size_t length,
                       const uint8_t *branches)
{
    char *start = pfk_buffer_reserve(out, sizeof sample + length * WORD +
                                              sample.branch_count * sizeof(pfk_branch));
    if (!start)
        return;
    char *at = start + sizeof sample;
    for (size_t i = 0; i < length; i++) {
        uint64_t address = pfk_load_u64(chain + i * WORD);
        if (address < FIRST_MARKER) {
            at = pfk_encode_bytes(at, &address, sizeof address);
            sample.depth++;
        }
    }
    for (size_t i = 0; i < sample.branch_count; i++, branches += (size_t)BRANCH_WORDS * WORD)
        at = pfk_encode_bytes(at,
                              &(pfk_branch){pfk_load_u64(branches), pfk_load_u64(branches + WORD),
                                            branches[FLAGS_AT] & MISPREDICTED,
                                            branches[UNTAKEN_AT] & UNTAKEN},
                              sizeof(pfk_branch));
    memcpy(start, &sample, sizeof sample);
    pfk_buffer_commit(out, at);
}

void pfk_put_with_frames(pfk_buffer *out, const pfk_buffer *unpacked, pfk_cursor frames)
{
    pfk_sample sample;
    memcpy(&sample, unpacked->data, sizeof sample);
    size_t branches_at = sizeof sample + sample.depth * WORD;
    sample.depth += pfk_cursor_left(&frames) / WORD;
    pfk_put_bytes(out, &sample, sizeof sample);
    pfk_put_bytes(out, unpacked->data + sizeof sample, branches_at - sizeof sample);
    for (size_t at = 0; at + WORD <= pfk_cursor_left(&frames); at += WORD)
        pfk_put_bytes(out, &(uint64_t){word_at(frames, at)}, WORD);
    pfk_put_bytes(out, unpacked->data + branches_at, unpacked->size - branches_at);
}

bool pfk_unpack_sample(const pfk_perf_events *events, pfk_perf_record record, uint64_t *time,
                       uint64_t *cookie, pfk_buffer *out)
{
    const pfk_perf_layout *layout = layout_of(events, &record);
    pfk_cursor *in = &record.body;
    pfk_sample sample = {PFK_NO_PID, *time, .weight = 1};
    uint64_t length = 0;
    uint32_t raw_size;
    const uint8_t *chain = NULL;
    const uint8_t *branches = NULL;
    if (!layout || !take_fixed_fields(in, layout->fields, &sample) ||
        (layout->fields & READ && !skip_counter_values(in, layout->read_format)) ||
        (layout->fields & CALLCHAIN &&
         !(pfk_take_u64(in, "stack depth", &length) && take_words(in, "stack", length, &chain))) ||
        (layout->fields & RAW && !(pfk_take_u32(in, "size of raw data", &raw_size) &&
                                   pfk_take_bytes(in, "raw data", raw_size, &branches))) ||
        (layout->fields & BRANCH_STACK &&
         !take_branches(in, layout->branch_types, &sample.branch_count, &branches)))
        return false;
    *time = sample.time;
    sample.event = layout->event;
    /* The mappings are those of the host. */
    if ((record.flags & MODE_BITS) >= FIRST_GUEST_MODE)
        sample.ip = sample.branch_count = length = 0;
    sample.lacks_user_frames = layout->lacks_user_frames;
    if (length >= 2 && pfk_load_u64(chain + (length - 2) * WORD) == COOKIE_MARKER)
        *cookie = pfk_load_u64(chain + --length * WORD);
    put_sample(out, sample, chain, length, branches);
    return !out->failed || pfk_fail_memory(in->err);
}

static bool take_path(pfk_cursor *in, pfk_bytes *path)
{
    const char *string;
    if (!pfk_take_string(in, "file name", &string, &path->size))
        return false;
    path->bytes = string;
    return true;
}

static bool take_mapping(pfk_perf_record *record, pfk_process_event *event, bool *matters)
{
    pfk_cursor *in = &record->body;
    uint32_t thread;
    uint32_t protection = record->flags & MAPS_DATA ? 0 : EXECUTABLE;
    uint32_t options;
    const uint8_t *identity = NULL;
    if (!pfk_take_u32(in, "thread", &thread) || !pfk_take_u64(in, "address", &event->start) ||
        !pfk_take_u64(in, "length", &event->size) ||
        !pfk_take_u64(in, "file offset", &event->offset) ||
        (record->type == PFK_RECORD_MMAP2 &&
         !(pfk_take_bytes(in, "file identity", BUILD_ID_ROOM, &identity) &&
           pfk_take_u32(in, "protection", &protection) && pfk_take_u32(in, "flags", &options))))
        return false;
    if (identity && record->flags & MAPS_BUILD_ID)
        event->build_id = (pfk_bytes){identity + BUILD_ID_ROOM - BUILD_ID_SIZE,
                                      PFK_MIN(identity[0], BUILD_ID_SIZE)};
    else if (identity)
        event->inode = pfk_load_u64(identity + WORD);
    /* Some kernels and versions of perf leave the protection 0. */
    *matters = protection & EXECUTABLE || !(record->flags & MAPS_DATA);
    return take_path(in, &event->path);
}

/* Only the name of a process matters, and not those of its other threads. */
static bool take_name(pfk_cursor *in, pfk_process_event *event, bool *matters)
{
    uint32_t thread;
    if (!pfk_take_u32(in, "thread", &thread))
        return false;
    event->kind = PFK_IS_NAMED;
    *matters = thread == event->pid;
    return take_path(in, &event->path);
}

bool pfk_unpack_event(const pfk_perf_events *events, pfk_perf_record record,
                      pfk_process_event *event, bool *matters)
{
    const pfk_perf_layout *layout = layout_of(events, &record);
    if (!layout || !pfk_take_u32(&record.body, "process", &event->pid))
        return false;
    if (layout->identifies_all && layout->fields & TIME)
        event->time =
            word_at(record.body, pfk_cursor_left(&record.body) -
                                     WORD * words_of(layout->fields &
                                                     (TIME | ID | STREAM_ID | CPU | IDENTIFIER)));
    if (record.type == PFK_RECORD_COMM && !(record.flags & IS_EXEC))
        return take_name(&record.body, event, matters);
    *matters = true;
    event->kind = record.type == PFK_RECORD_COMM   ? PFK_EXECUTES
                  : record.type == PFK_RECORD_FORK ? PFK_FORKS
                                                   : PFK_MAPS;
    if (event->kind == PFK_FORKS)
        return pfk_take_u32(&record.body, "parent", &event->parent);
    return event->kind == PFK_EXECUTES || take_mapping(&record, event, matters);
}

/* Where perf found a vmlinux, it lists the kernel under that path. Modules have its mode too. */
bool pfk_unpack_build_id(pfk_perf_record record, pfk_process_event *file, bool *is_kernel)
{
    const uint8_t *id;
    if (!pfk_take_u32(&record.body, "process", &file->pid) ||
        !pfk_take_bytes(&record.body, "build ID", BUILD_ID_ROOM, &id))
        return false;
    file->build_id = (pfk_bytes){
        id, record.flags & HAS_ID_SIZE ? PFK_MIN(id[BUILD_ID_SIZE], BUILD_ID_SIZE) : BUILD_ID_SIZE};
    if (!take_path(&record.body, &file->path))
        return false;
    *is_kernel = (record.flags & MODE_BITS) == KERNEL_MODE && !pfk_starts_with(file->path, "[") &&
                 !memmem(file->path.bytes, file->path.size, ".ko", strlen(".ko"));
    return true;
}

/* perf inject may have removed events, so their IDs decide which is which, if there are any. */
bool pfk_unpack_event_names(pfk_perf_events *events, pfk_cursor in)
{
    uint32_t count;
    uint32_t attributes_size;
    if (!pfk_take_u32(&in, "number of events", &count) ||
        !pfk_take_u32(&in, "size of an event", &attributes_size))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        const uint8_t *name;
        const uint8_t *ids;
        uint32_t id_count;
        uint32_t room;
        if (!pfk_take_bytes(&in, "event", attributes_size, &name) ||
            !pfk_take_u32(&in, "number of IDs", &id_count) ||
            !pfk_take_u32(&in, "size of a name", &room) ||
            !pfk_take_bytes(&in, "name", room, &name) || !take_words(&in, "IDs", id_count, &ids))
            return false;
        const uint64_t *index =
            id_count ? pfk_table_find(&events->by_id, 1, pfk_load_u64(ids)) : &i;
        if (index && *index < events->layouts.count &&
            !set_name(events, &events->layouts.items[*index],
                      (pfk_bytes){name, strnlen((const char *)name, room)}))
            return pfk_fail_memory(in.err);
    }
    return true;
}
