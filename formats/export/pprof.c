/*
 * pprof's profile.proto, with a sample for each line that has a count. The fields of a message may
 * come in any order, so strings, functions and locations are written when they are first needed.
 */
#include "formats/pprof/pprof.h"
#include "base/memory/table.h"
#include "base/text/demangle.h"
#include "base/text/printable.h"
#include "model/measure/measures.h"

/* clang-format off */
enum field {
    PROFILE_SAMPLE_TYPE = 1, PROFILE_SAMPLE, PROFILE_MAPPING, PROFILE_LOCATION, PROFILE_FUNCTION,
        PROFILE_STRING, PROFILE_COMMENT = 13,
    VALUE_TYPE_TYPE = 1, VALUE_TYPE_UNIT,
    SAMPLE_LOCATIONS = 1, SAMPLE_VALUE,
    MAPPING_ID = 1, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_FILES, MAPPING_HAS_LINES,
    LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_LINE = 4,
    LINE_FUNCTION = 1, LINE_NUMBER,
    FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_FIRST_LINE,
};
/* clang-format on */

enum {
    WIRE_NUMBER = 0,
    WIRE_BYTES = 2,
    THE_MAPPING = 1,
};

typedef struct exporting {
    const pfk_writer *writer;
    const pfk_source_lines *lines; /* NULL without a program */
    pfk_error *err;
    pfk_buffer out, message, part;
    uint32_t *functions; /* by name id: its id in the file, or 0 */
    pfk_table locations; /* (function, line) to its id in the file */
    uint32_t function_count;
    uint64_t string_count;
    PFK_VEC(uint64_t) path; /* the locations of the outer frames, as far as they were needed */
    pfk_u128 samples;
} exporting;

static void put_number(pfk_buffer *out, enum field field, uint64_t value)
{
    pfk_put_uleb(out, (uint64_t)field << 3 | WIRE_NUMBER);
    pfk_put_uleb(out, value);
}

/* This empties `contents`. */
static void put_nested(pfk_buffer *out, enum field field, pfk_buffer *contents)
{
    pfk_put_uleb(out, (uint64_t)field << 3 | WIRE_BYTES);
    pfk_put_uleb(out, contents->size);
    pfk_put_bytes(out, contents->data, contents->size);
    out->failed |= contents->failed;
    contents->size = 0;
}

/* Returns its index. A string has to be UTF-8. */
static uint64_t add_string(exporting *job, const char *bytes, size_t size)
{
    pfk_buffer text = {0};
    pfk_put_printable(&text, bytes, size);
    put_nested(&job->out, PROFILE_STRING, &text);
    pfk_buffer_free(&text);
    return job->string_count++;
}

/* What keeps the file from being read back as a profile by line, or NULL if it is one. */
static const char *comment_for(const exporting *job)
{
    const pfk_profile *profile = job->writer->profile;
    if (profile->family->mark || (job->lines && profile->flags & PFK_PROBES))
        return PFK_PPROF_OF_OTHER_FAMILY;
    return profile->flags & PFK_PROBES ? PFK_PPROF_OF_PROBES : NULL;
}

/* Without a mapping that says it has names, pprof looks for a binary to get them from. */
static void put_heading(exporting *job)
{
    add_string(job, "", 0);
    put_number(&job->message, VALUE_TYPE_TYPE, add_string(job, "samples", strlen("samples")));
    put_number(&job->message, VALUE_TYPE_UNIT, add_string(job, "count", strlen("count")));
    put_nested(&job->out, PROFILE_SAMPLE_TYPE, &job->message);
    put_number(&job->message, MAPPING_ID, THE_MAPPING);
    put_number(&job->message, MAPPING_HAS_FUNCTIONS, true);
    if (job->lines) {
        put_number(&job->message, MAPPING_HAS_FILES, true);
        put_number(&job->message, MAPPING_HAS_LINES, true);
    }
    put_nested(&job->out, PROFILE_MAPPING, &job->message);
    const char *comment = comment_for(job);
    if (comment)
        put_number(&job->out, PROFILE_COMMENT, add_string(job, comment, strlen(comment)));
}

/* The string that `part` holds, which is then empty. */
static uint64_t add_part(exporting *job)
{
    size_t size = job->part.size;
    job->part.size = 0;
    return add_string(job, job->part.data, size);
}

static uint32_t function_of(exporting *job, uint32_t name)
{
    if (job->functions[name])
        return job->functions[name];
    const pfk_interned *entry = pfk_name_entry(job->writer->pool, name);
    pfk_put_name(&job->part, job->writer->pool, name);
    uint64_t symbol = add_part(job);
    bool is_mangled = entry->kind == PFK_NAME_STRING &&
                      pfk_put_demangled(&job->part, entry->bytes, entry->size, PFK_DEMANGLE_NAME);
    job->functions[name] = ++job->function_count;
    put_number(&job->message, FUNCTION_ID, job->functions[name]);
    put_number(&job->message, FUNCTION_NAME, is_mangled ? add_part(job) : symbol);
    put_number(&job->message, FUNCTION_SYSTEM_NAME, symbol);
    const pfk_source_function *source = pfk_located_function(job->lines, name);
    if (source) {
        pfk_put_name(&job->part, job->lines->program->pool, source->file.name);
        put_number(&job->message, FUNCTION_FILE, add_part(job));
        put_number(&job->message, FUNCTION_FIRST_LINE, source->line);
    }
    put_nested(&job->out, PROFILE_FUNCTION, &job->message);
    return job->functions[name];
}

/* 0 for lack of memory. */
static uint64_t location_of(exporting *job, uint32_t name, pfk_location location)
{
    uint64_t line = pfk_located_function(job->lines, name)
                        ? pfk_located_line(job->lines, name, location)
                        : job->writer->profile->family->measures->line_number(location);
    uint32_t function = function_of(job, name);
    uint64_t *id = pfk_table_at(&job->locations, function, line);
    if (!id || *id)
        return id ? *id : 0;
    *id = job->locations.count;
    put_number(&job->part, LINE_FUNCTION, function);
    put_number(&job->part, LINE_NUMBER, line);
    put_number(&job->message, LOCATION_ID, *id);
    put_number(&job->message, LOCATION_MAPPING, THE_MAPPING);
    put_nested(&job->message, LOCATION_LINE, &job->part);
    put_nested(&job->out, PROFILE_LOCATION, &job->message);
    return *id;
}

static bool locate_callers(exporting *job, pfk_frames frames)
{
    while (job->path.count + 1 < frames.count) {
        const pfk_frame *frame = &frames.items[job->path.count];
        uint64_t location = location_of(job, frame->name, pfk_frame_location(frame));
        if (!location || !pfk_vec_push(&job->path, location))
            return false;
    }
    return true;
}

static bool put_sample(exporting *job, const pfk_stack *stack, const pfk_located_count *line)
{
    uint64_t leaf =
        locate_callers(job, stack->frames)
            ? location_of(job, stack->frames.items[stack->frames.count - 1].name, line->location)
            : 0;
    if (!leaf)
        return false;
    job->samples += line->count;
    if (job->samples > INT64_MAX)
        return pfk_fail(
            job->err, PFK_E_LOSS,
            "pprof cannot hold more than 2^63-1 samples; merge the profile with a weight below 1");
    pfk_put_uleb(&job->part, leaf);
    for (size_t i = job->path.count; i--;)
        pfk_put_uleb(&job->part, job->path.items[i]);
    put_nested(&job->message, SAMPLE_LOCATIONS, &job->part);
    put_number(&job->message, SAMPLE_VALUE, line->count);
    put_nested(&job->out, PROFILE_SAMPLE, &job->message);
    return pfk_drain_if_long(job->writer->output, &job->out, job->err);
}

static bool put_samples(void *context, const pfk_stack *stack)
{
    exporting *job = context;
    /* The last frame that stays now calls from another line. */
    job->path.count = PFK_MIN(job->path.count, stack->first_new ? stack->first_new - 1 : 0);
    for (size_t i = 0; i < stack->count; i++)
        if (!stack->counts[i].callee && stack->counts[i].count &&
            !put_sample(job, stack, &stack->counts[i]))
            return false;
    return true;
}

static bool write_pprof(const pfk_writer *writer, pfk_error *err)
{
    pfk_error cause = {0}; /* stays so for lack of memory */
    exporting job = {.writer = writer, .lines = writer->lines, .err = &cause};
    job.functions =
        pfk_allocate_zeroed(pfk_interner_end(&writer->pool->names), sizeof *job.functions);
    put_heading(&job);
    pfk_stack_walk walk = {put_samples, &job, .with_counts = true, .in_order = true};
    bool ok = job.functions && pfk_visit_stacks(writer->profile, &walk) &&
              pfk_output_drain(writer->output, &job.out, &cause);
    if (cause.code)
        *err = cause;
    pfk_buffer_free(&job.out);
    pfk_buffer_free(&job.message);
    pfk_buffer_free(&job.part);
    free(job.functions);
    free(job.locations.entries);
    free(job.path.items);
    return ok || (!cause.code && pfk_fail_memory(err));
}

const pfk_format pfk_format_pprof = {
    .name = "pprof",
    .extensions = {".pb", ".pprof"},
    .keeps = PFK_KEEPS_AS_VIEW,
    .is_binary = true,
    .sniff = pfk_is_pprof,
    .read = pfk_read_pprof,
    .write = write_pprof,
};
