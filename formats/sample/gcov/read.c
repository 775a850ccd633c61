/* Reading gcov of any version. Inlinees are read with a stack of their own, not by recursion. */
#include "formats/sample/gcov/gcov.h"

#include "base/files/cursor.h"

#include <inttypes.h>

/* A function or inlinee that has more inlinees to come. */
typedef struct open_node {
    size_t index; /* of its record */
    uint32_t inlinees_left;
} open_node;

typedef struct reading {
    pfk_reader *reader;
    pfk_builder *builder;
    pfk_cursor in;
    unsigned version;
    pfk_ids names;
    PFK_VEC(open_node) stack;
    /* In version 3. */
    pfk_ids files;
    PFK_VEC(pfk_gcov_note) notes; /* by index in `names` */
} reading;

static inline pfk_location load_location(const uint8_t *bytes)
{
    uint32_t word = pfk_load_u32(bytes);
    return pfk_location_at(word >> 16, word & 0xffff);
}

static bool read_header(reading *r)
{
    const uint8_t *header;
    if (!pfk_take_bytes(&r->in, "the header", 12, &header))
        return false;
    uint32_t word = pfk_load_u32(header + 4);
    r->version = word == PFK_GCOV_LLVM_VERSION_WORD ? 1 : word;
    static const uint32_t flags[] = {
        [1] = PFK_GCOV_OF_GCC_11, PFK_GCOV_OF_GCC_12, PFK_GCOV_OF_GCC_16};
    if (r->version >= 1 && r->version <= PFK_GCOV_LATEST_VERSION) {
        r->reader->profile->flags |= word == r->version ? flags[word] : PFK_GCOV_OF_LLVM;
        return true;
    }
    /* Instrumented programs write the same magic, and their compiler's version as four letters. */
    if (word >> 24)
        return pfk_cursor_fail(&r->in, header + 4, PFK_E_UNSUPPORTED,
                               "this is GCC's instrumentation data (.gcda), not a sample profile");
    return pfk_cursor_fail(
        &r->in, header + 4, PFK_E_UNSUPPORTED,
        "gcov version %" PRIu32 " is not supported; profkit reads versions 1 to 3", word);
}

static bool take_tag(reading *r, uint32_t tag, const char *region)
{
    r->in.region = region;
    uint32_t word;
    return pfk_take_u32(&r->in, "the tag", &word) &&
           (word == tag ||
            pfk_cursor_fail(&r->in, r->in.at - 4, PFK_E_MALFORMED,
                            "the tag is 0x%08" PRIx32 ", not 0x%08" PRIx32, word, tag));
}

/* Writers disagree on the length that follows the tag, and no compiler uses it. */
static bool start_section(reading *r, uint32_t tag, const char *region)
{
    uint32_t length;
    return take_tag(r, tag, region) && pfk_take_u32(&r->in, "the length", &length);
}

static bool read_summary(reading *r)
{
    pfk_cursor *in = &r->in;
    pfk_summary *summary = &r->reader->summary;
    uint64_t count;
    if (!take_tag(r, PFK_GCOV_SUMMARY, "summary") ||
        !pfk_take_u64(in, "the total", &summary->total) ||
        !pfk_take_u64(in, "the largest count", &summary->max_count) ||
        !pfk_take_u64(in, "the largest head count", &summary->max_head) ||
        !pfk_take_u64(in, "the number of counts", &summary->counts) ||
        !pfk_take_u64(in, "the number of functions", &summary->functions) ||
        !pfk_take_u64(in, "the number of cutoffs", &count))
        return false;
    if (count > PFK_MAX_CUTOFFS)
        return pfk_cursor_fail(in, in->at - 8, PFK_E_LIMIT, "more than %d cutoffs",
                               PFK_MAX_CUTOFFS);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *entry;
        if (!pfk_take_bytes(in, "a cutoff", 20, &entry))
            return false;
        summary->cutoffs[i] =
            (pfk_cutoff){pfk_load_u32(entry), pfk_load_u64(entry + 4), pfk_load_u64(entry + 12)};
    }
    summary->cutoff_count = (size_t)count;
    r->reader->has_summary = true;
    return true;
}

static bool take_string(reading *r, const char **string, size_t *size)
{
    const uint8_t *start = r->in.at;
    const uint8_t *bytes;
    uint32_t length;
    if (!pfk_take_u32(&r->in, "a name's length", &length))
        return false;
    uint64_t stored = r->version == 1 ? 4 * (uint64_t)length : length;
    if (!pfk_take_bytes(&r->in, "a name", stored, &bytes))
        return false;
    *string = (const char *)bytes;
    *size = strnlen(*string, (size_t)stored);
    if (*size > PFK_MAX_NAME_SIZE)
        return pfk_cursor_fail(&r->in, start, PFK_E_LIMIT, "a name is longer than %llu bytes",
                               PFK_MAX_NAME_SIZE);
    bool terminated = !stored || *size < stored;
    for (size_t i = *size; i < stored; i++)
        terminated &= !bytes[i];
    return terminated || pfk_cursor_fail(&r->in, start, PFK_E_MALFORMED,
                                         "a name does not end where its length says");
}

static bool take_name(reading *r, pfk_ids *names)
{
    const char *string;
    size_t size;
    if (!take_string(r, &string, &size))
        return false;
    uint32_t name = pfk_intern_string(r->reader->pool, string, size);
    return (name && pfk_vec_push(names, name)) || pfk_fail_memory(r->in.err);
}

static bool read_source_files(reading *r)
{
    uint32_t count;
    if (!pfk_take_u32(&r->in, "the number of source files", &count))
        return false;
    for (; count; count--)
        if (!take_name(r, &r->files))
            return false;
    return true;
}

static bool take_file_index(reading *r)
{
    uint32_t file;
    if (!pfk_take_u32(&r->in, "a source file's index", &file))
        return false;
    if (file != PFK_GCOV_NO_FILE && file >= r->files.count)
        return pfk_cursor_fail(&r->in, r->in.at - 4, PFK_E_MALFORMED,
                               "source file %" PRIu32 " is past the end of their table", file);
    return pfk_vec_push(&r->notes,
                        (pfk_gcov_note){file == PFK_GCOV_NO_FILE ? 0 : r->files.items[file]}) ||
           pfk_fail_memory(r->in.err);
}

static bool read_names(reading *r)
{
    uint32_t count;
    if (!start_section(r, PFK_GCOV_NAMES, "name table") ||
        (r->version == 3 && !read_source_files(r)) ||
        !pfk_take_u32(&r->in, "the number of names", &count))
        return false;
    for (; count; count--)
        if (!take_name(r, &r->names) || (r->version == 3 && !take_file_index(r)))
            return false;
    return true;
}

static inline bool look_up_name(reading *r, const uint8_t *where, uint64_t index, uint32_t *name)
{
    if (pfk_unlikely(index >= r->names.count))
        return pfk_cursor_fail(&r->in, where, PFK_E_MALFORMED,
                               "name %" PRIu64 " is past the end of the name table", index);
    *name = r->names.items[index];
    return true;
}

static inline void add_to_total(reading *r, size_t node, uint64_t count)
{
    uint64_t *total = &r->builder->start[node].count;
    r->builder->work.saturated |= *total + count < count;
    pfk_add_to(total, count);
}

static inline bool read_target(reading *r, uint64_t key)
{
    const uint8_t *target;
    uint32_t name;
    if (!pfk_take_bytes(&r->in, "a call target", PFK_GCOV_TARGET_SIZE, &target))
        return false;
    if (pfk_load_u32(target) != PFK_GCOV_CALL_HISTOGRAM)
        return pfk_cursor_fail(&r->in, target, PFK_E_MALFORMED,
                               "a line has a value of type %" PRIu32 ", which is not a call target",
                               pfk_load_u32(target));
    return look_up_name(r, target + 4, pfk_load_u64(target + 4), &name) &&
           (pfk_builder_add(r->builder, key, pfk_load_u64(target + 12), name) ||
            pfk_fail_memory(r->in.err));
}

static inline bool read_line(reading *r, size_t node, size_t depth)
{
    const uint8_t *line;
    if (!pfk_take_bytes(&r->in, "a line", PFK_GCOV_LINE_SIZE, &line))
        return false;
    uint64_t key = pfk_key(depth, PFK_LINE, load_location(line));
    uint64_t count = pfk_load_u64(line + 8);
    if (!pfk_builder_add(r->builder, key, count, 0))
        return pfk_fail_memory(r->in.err);
    add_to_total(r, node, count);
    for (uint32_t targets = pfk_load_u32(line + 4); targets; targets--)
        if (!read_target(r, key))
            return false;
    return true;
}

/* Name the record at `node`, read its lines and put it on the stack. */
static bool open_instance(reading *r, size_t node, uint64_t timestamp)
{
    const uint8_t *heading;
    if (!pfk_take_bytes(&r->in, "a function", 12, &heading) ||
        !look_up_name(r, heading, pfk_load_u32(heading), &r->builder->start[node].name))
        return false;
    if (r->version == 3) {
        pfk_gcov_note *note = &r->notes.items[pfk_load_u32(heading)];
        note->has_body = true;
        note->first_run = note->first_run ? note->first_run : timestamp;
    }
    if (!pfk_vec_push(&r->stack, (open_node){node, pfk_load_u32(heading + 8)}))
        return pfk_fail_memory(r->in.err);
    for (uint32_t lines = pfk_load_u32(heading + 4); lines; lines--)
        if (!read_line(r, node, r->stack.count))
            return false;
    return true;
}

static bool open_inlinee(reading *r)
{
    const uint8_t *location;
    if (!pfk_take_bytes(&r->in, "an inlinee", 4, &location))
        return false;
    if (r->stack.count > PFK_MAX_DEPTH)
        return pfk_cursor_fail(&r->in, location, PFK_E_LIMIT, "inlining is more than %d deep",
                               PFK_MAX_DEPTH);
    size_t node = pfk_builder_size(r->builder);
    uint64_t key = pfk_key(r->stack.count, PFK_NODE, load_location(location));
    return pfk_builder_add(r->builder, key, 0, 0) ? open_instance(r, node, 0)
                                                  : pfk_fail_memory(r->in.err);
}

static bool read_function(reading *r)
{
    pfk_builder *builder = r->builder;
    uint64_t head;
    uint64_t timestamp = 0;
    uint64_t offset = (uint64_t)(r->in.at - r->in.start);
    if (!pfk_take_u64(&r->in, "a head count", &head) ||
        (r->version == 3 && !pfk_take_u64(&r->in, "a timestamp", &timestamp)))
        return false;
    if (!pfk_builder_begin(builder, 0, 0, 0, head))
        return pfk_fail_memory(r->in.err);
    if (!open_instance(r, 0, timestamp))
        return false;
    while (r->stack.count) {
        open_node *top = &r->stack.items[r->stack.count - 1];
        if (top->inlinees_left) {
            top->inlinees_left--;
            if (!open_inlinee(r))
                return false;
        } else if (--r->stack.count) {
            add_to_total(r, top[-1].index, builder->start[top->index].count);
        }
    }
    builder->context = pfk_plain_context(r->reader->pool, builder->start->name);
    return (builder->context && pfk_builder_end(builder) &&
            pfk_builder_locate(builder, builder->context, offset)) ||
           pfk_fail_memory(r->in.err);
}

static bool read_functions(reading *r)
{
    uint32_t count;
    if (!start_section(r, PFK_GCOV_FUNCTIONS, "functions") ||
        !pfk_take_u32(&r->in, "the number of functions", &count))
        return false;
    for (; count; count--)
        if (!read_function(r))
            return false;
    return true;
}

/* Either section may be absent. The working set only sums up the counts. */
static bool read_ending(reading *r)
{
    pfk_cursor *in = &r->in;
    uint32_t modules = 0;
    if (pfk_cursor_left(in) && (!start_section(r, PFK_GCOV_MODULES, "module groups") ||
                                !pfk_take_u32(in, "the number of modules", &modules)))
        return false;
    if (modules)
        return pfk_drop_unread(r->reader, 0, (uint64_t)(in->at - 4 - in->start), in->err,
                               "the module groups of LIPO, which no current compiler reads");
    const uint8_t *table;
    return !pfk_cursor_left(in) ||
           (start_section(r, PFK_GCOV_WORKING_SET, "working set") &&
            pfk_take_bytes(in, "the table", PFK_GCOV_WORKING_SET_SIZE, &table) && pfk_take_end(in));
}

static bool read_sections(reading *r)
{
    if (!read_header(r) || (r->version == 3 && !read_summary(r)) || !read_names(r) ||
        !read_functions(r) || !read_ending(r))
        return false;
    for (size_t i = 0; i < r->notes.count; i++) {
        pfk_gcov_note note = r->notes.items[i];
        if ((note.file || note.first_run) &&
            !pfk_add_gcov_note(r->reader->pool, r->names.items[i], note))
            return pfk_fail_memory(r->in.err);
    }
    return true;
}

bool pfk_gcov_read(pfk_reader *reader, pfk_error *err)
{
    reading r = {.reader = reader, .builder = reader->builders};
    pfk_buffer scratch = {0};
    bool ok = pfk_input_cursor(reader->input, &scratch, &r.in, err) && read_sections(&r);
    pfk_buffer_free(&scratch);
    free(r.names.items);
    free(r.files.items);
    free(r.notes.items);
    free(r.stack.items);
    return ok;
}
