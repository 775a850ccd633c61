/*
 * A pprof profile as a recording of timer samples. Each of its locations names its own mapping, and
 * those of different processes may overlap. So every mapping is given a place of its own, in one
 * imaginary process.
 */
#include "formats/pprof/pprof.h"
#include "generate/recordings/recording.h"

#define FIRST_PLACE (1ULL << 56) /* above the addresses of any process, and below the kernel's */
#define PLACE_SIZE (1ULL << 36)
#define LARGEST_MAPPING (PLACE_SIZE / 2)
#define PLACES ((INT64_MAX - FIRST_PLACE) / PLACE_SIZE)

typedef struct pprof_reader {
    pfk_recording *recording;
    pfk_pprof pprof;
    pfk_table places; /* by file, and part of it */
    uint64_t *starts; /* by mapping ID, in the imaginary process; 0 if it is not placed */
    pfk_pprof_numbers stack;
} pprof_reader;

/* A profiler that has turned addresses into the file's own gives no extent, or all there is. */
static bool has_file_addresses(const pfk_pprof_mapping *mapping)
{
    return mapping->limit <= mapping->start ||
           (!mapping->start && !mapping->offset && mapping->limit == UINT64_MAX);
}

/* `id` counts from 1. 0 is for the locations that have no mapping. */
static const pfk_pprof_mapping *mapping_of(const pprof_reader *self, size_t id)
{
    static const pfk_pprof_mapping none;
    return id ? &self->pprof.mappings.items[id - 1] : &none;
}

static bool names_file(const pfk_pprof *pprof, const pfk_pprof_mapping *mapping)
{
    return pprof->strings.items[mapping->path].size || pprof->strings.items[mapping->build_id].size;
}

static bool names_any_file(const pfk_pprof *pprof)
{
    for (size_t i = 0; i < pprof->mappings.count; i++)
        if (names_file(pprof, &pprof->mappings.items[i]))
            return true;
    return false;
}

static bool place_mapping(pprof_reader *self, size_t id, pfk_bytes path)
{
    const pfk_pprof_mapping *mapping = mapping_of(self, id);
    uint8_t room[PFK_MAX_BUILD_ID];
    bool is_by_address = has_file_addresses(mapping);
    pfk_process_event event = {
        PFK_MAPS,
        PFK_NO_PID,
        .start = mapping->start,
        .size = is_by_address ? UINT64_MAX : mapping->limit - mapping->start,
        .offset = is_by_address ? 0 : mapping->offset,
        .path = path,
        .build_id = pfk_parse_build_id(self->pprof.strings.items[mapping->build_id], room),
        .is_by_address = is_by_address};
    if (mapping->start <= INT64_MAX || is_by_address) {
        uint64_t *place = pfk_table_at(&self->places, pfk_mix(mapping->path, mapping->build_id) | 1,
                                       pfk_mix(event.offset, event.size));
        if (!place)
            return false;
        self->starts[id] = *place;
        if (*place)
            return true;
        event.start = *place = FIRST_PLACE + self->places.count % PLACES * PLACE_SIZE;
        event.size = PFK_MIN(event.size, LARGEST_MAPPING);
    }
    self->starts[id] = event.start;
    return pfk_apply_event(&self->recording->processes, &event);
}

/* If no file is named, the binary that was given is the main one, whose mapping comes first. */
static bool place_mappings(pprof_reader *self)
{
    const pfk_pprof *pprof = &self->pprof;
    const pfk_targets *targets = self->recording->processes.targets;
    bool ok = true;
    if (!names_any_file(pprof) && targets->list.count == 1) {
        const char *path = targets->list.items[0]->path;
        for (size_t id = 0; ok && id <= PFK_MIN(pprof->mappings.count, 1); id++)
            ok = place_mapping(self, id, (pfk_bytes){path, strlen(path)});
    }
    for (size_t id = 1; ok && id <= pprof->mappings.count; id++)
        ok = !names_file(pprof, mapping_of(self, id)) ||
             place_mapping(self, id, pprof->strings.items[mapping_of(self, id)->path]);
    return ok;
}

/* 0 if it is in no file. */
static uint64_t address_of(const pprof_reader *self, const pfk_pprof_location *location)
{
    const pfk_pprof_mapping *mapping = mapping_of(self, location->mapping);
    uint64_t start = self->starts[location->mapping];
    bool is_by_address = has_file_addresses(mapping);
    uint64_t offset = location->address - (is_by_address ? 0 : mapping->start);
    bool is_inside = is_by_address || offset < mapping->limit - mapping->start;
    return start && is_inside && offset < LARGEST_MAPPING ? start + offset : 0;
}

static bool count_sample(pprof_reader *self, const pfk_pprof_sample *given, pfk_sample *sample)
{
    self->stack.count = 0;
    for (size_t i = 0; i < given->depth; i++)
        if (!pfk_vec_push(&self->stack, address_of(self, pfk_pprof_frame(&self->pprof, given, i))))
            return false;
    sample->stack = self->stack.items;
    sample->depth = self->stack.count;
    sample->ip = sample->depth ? *sample->stack : 0;
    return pfk_count_sample(self->recording->counters, &self->recording->processes, sample);
}

static bool count_samples(pprof_reader *self, const pfk_pprof_column *column)
{
    const pfk_pprof *pprof = &self->pprof;
    pfk_processes *processes = &self->recording->processes;
    pfk_sample sample = {PFK_NO_PID};
    pfk_bytes event = {column->event.text, strlen(column->event.text)};
    self->starts = pfk_allocate_zeroed(pprof->mappings.count + 1, sizeof *self->starts);
    bool ok = self->starts && pfk_processes_begin(processes) &&
              (!event.size || pfk_name_event(&sample.event, processes->targets->pool,
                                             processes->options, event)) &&
              place_mappings(self);
    for (size_t i = 0; ok && i < pprof->samples.count; i++) {
        sample.weight = pfk_pprof_weight(pprof, column, i);
        ok = !sample.weight || count_sample(self, &pprof->samples.items[i], &sample);
    }
    return ok;
}

/* Its header is the words 0, 3 and 0. */
static bool is_of_gperftools(const char *head, size_t size)
{
    return size >= 24 && !pfk_load_u64(head) && pfk_load_u64(head + 8) == 3 &&
           !pfk_load_u64(head + 16);
}

bool pfk_is_pprof_recording(const char *head, size_t size)
{
    return pfk_is_pprof(head, size) || is_of_gperftools(head, size);
}

bool pfk_read_pprof_recording(pfk_recording *recording, pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(recording->input, &size);
    if (is_of_gperftools(head, size))
        return pfk_fail(
            err, PFK_E_UNSUPPORTED,
            "this is gperftools' own format; run: pprof -proto BINARY FILE >FILE.pb.gz");
    const pfk_generate_options *options = recording->processes.options;
    pprof_reader self = {recording};
    pfk_pprof_column column;
    bool ok = (!options->one_process ||
               pfk_fail(err, PFK_E_ARGUMENT, "a pprof profile names no process to choose")) &&
              pfk_decode_pprof(&self.pprof, recording->input, err) &&
              pfk_choose_pprof_column(&self.pprof, options->event, &column, err) &&
              (!self.pprof.samples.count || pfk_pprof_has_addresses(&self.pprof) ||
               pfk_fail_with(err, PFK_REMEDY_READ_AS_PROFILE, PFK_E_UNSUPPORTED,
                             "this pprof profile has source lines but no addresses")) &&
              (recording->processes.targets->list.count < 2 || !self.pprof.samples.count ||
               names_any_file(&self.pprof) || pfk_sole_binary(recording, err)) &&
              (count_samples(&self, &column) || pfk_fail_memory(err));
    free(self.places.entries);
    free(self.starts);
    free(self.stack.items);
    pfk_pprof_free(&self.pprof);
    return ok;
}
