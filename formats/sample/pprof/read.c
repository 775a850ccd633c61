/*
 * A pprof profile as a line profile. Each sample counts on the source line of its leaf, within the
 * functions that this was inlined into. Its callers are left out: they say how long a call took,
 * where a profile says how often it was made.
 */
#include "formats/families.h"
#include "formats/pprof/pprof.h"
#include "formats/sample/io.h"
#include "model/program/program.h"

#include <inttypes.h>

typedef struct line_reader {
    pfk_reader *reader;
    pfk_pprof pprof;
    uint64_t *counts; /* by location */
    uint32_t *names;  /* by function, once it is needed */
    uint64_t kept, unnamed, unplaced;
    uint32_t unplaced_name;
    bool has_program;
} line_reader;

static const pfk_pprof_function *function_of(const line_reader *self, const pfk_pprof_line *line)
{
    return &self->pprof.functions.items[line->function - 1];
}

/* The compiler knows a function by its symbol. */
static pfk_bytes symbol_of(const line_reader *self, const pfk_pprof_line *line)
{
    if (!line->function)
        return (pfk_bytes){0};
    const pfk_pprof_function *function = function_of(self, line);
    pfk_bytes symbol = self->pprof.strings.items[function->system_name];
    return symbol.size ? symbol : self->pprof.strings.items[function->name];
}

static bool intern_name(line_reader *self, const pfk_pprof_line *line, pfk_error *err)
{
    uint32_t *name = &self->names[line->function - 1];
    pfk_bytes symbol = symbol_of(self, line);
    return *name || pfk_intern_public_name(self->reader->pool,
                                           (pfk_name){symbol.bytes, symbol.size}, name, err);
}

/* In a function that has no file, as profkit writes it, the lines are offsets already. */
static bool lacks_first_line(const line_reader *self, const pfk_pprof_line *line)
{
    const pfk_pprof_function *function = function_of(self, line);
    return line->line && !function->first_line &&
           (self->pprof.strings.items[function->file].size || line->line > PFK_MAX_LINE);
}

static bool ask_for_first_line(line_reader *self, const pfk_pprof_line *line, pfk_error *err)
{
    const pfk_program_provider *provider = self->reader->options->provider;
    const pfk_program *program = NULL;
    if (provider && provider->provide && !provider->provide(provider->user, 0, &program, err))
        return false;
    const pfk_program_function *known =
        program ? pfk_program_find(program, self->reader->pool, self->names[line->function - 1])
                : NULL;
    self->pprof.functions.items[line->function - 1].first_line = known ? known->line : 0;
    self->has_program |= program != NULL;
    return true;
}

/* As in LLVM, a line above its function's first wraps around. */
static pfk_location location_of(const line_reader *self, const pfk_pprof_line *line)
{
    return pfk_location_at((line->line - function_of(self, line)->first_line) & PFK_MAX_LINE, 0);
}

static bool build_function(line_reader *self, const pfk_pprof_line *lines, size_t depth,
                           uint64_t count)
{
    pfk_builder *builder = pfk_builders_of(self->reader);
    const pfk_pprof_line *line = lines + depth - 1;
    uint32_t name = self->names[line->function - 1];
    uint32_t context = pfk_plain_context(self->reader->pool, name);
    bool ok = context && pfk_builder_begin(builder, context, name, count, 0);
    for (size_t level = 1; ok && level < depth; level++, line--)
        ok = pfk_builder_add(builder, pfk_key(level, PFK_NODE, location_of(self, line)), count,
                             self->names[line[-1].function - 1]);
    /* Code on no line counts only towards the totals. */
    bool has_line = line->line || !function_of(self, line)->first_line;
    return ok &&
           (!has_line || pfk_builder_add(builder, pfk_key(depth, PFK_LINE, location_of(self, line)),
                                         count, 0)) &&
           pfk_builder_end(builder);
}

static bool add_location(line_reader *self, const pfk_pprof_location *location, uint64_t count,
                         pfk_error *err)
{
    if (!location->line_count) {
        pfk_add_to(&self->unnamed, count);
        return true;
    }
    if (location->line_count > PFK_MAX_DEPTH)
        return pfk_fail(err, PFK_E_LIMIT, "pprof: functions are inlined more than %d deep",
                        PFK_MAX_DEPTH);
    const pfk_pprof_line *lines = self->pprof.lines.items + location->first_line;
    for (const pfk_pprof_line *line = lines; line < lines + location->line_count; line++) {
        if (!symbol_of(self, line).size) {
            pfk_add_to(&self->unnamed, count);
            return true;
        }
        if (!intern_name(self, line, err) ||
            (lacks_first_line(self, line) && !ask_for_first_line(self, line, err)))
            return false;
        if (lacks_first_line(self, line)) {
            pfk_add_to(&self->unplaced, count);
            self->unplaced_name = self->names[line->function - 1];
            return true;
        }
    }
    pfk_add_to(&self->kept, count);
    return build_function(self, lines, location->line_count, count) || pfk_fail_memory(err);
}

static bool report_losses(const line_reader *self, pfk_error *err)
{
    const pfk_reader *reader = self->reader;
    bool needs_program = self->unplaced && !self->has_program && !reader->options->allow_loss;
    if ((needs_program || (self->unnamed && !self->kept)) && pfk_pprof_has_addresses(&self->pprof))
        return pfk_fail_with(err, PFK_REMEDY_GENERATE, PFK_E_UNSUPPORTED,
                             "this pprof profile has addresses, but not the lines on which its "
                             "functions start");
    if (needs_program)
        return pfk_fail_with(err, PFK_REMEDY_GIVE_PROGRAM, PFK_E_UNSUPPORTED,
                             "this pprof profile does not say on which line '%s' starts",
                             pfk_name_excerpt(reader->pool, self->unplaced_name).text);
    if (self->unnamed)
        pfk_warn(&reader->options->warnings, PFK_E_LOSS, reader->path, 0,
                 "left out %" PRIu64 " sample%s in no named function", self->unnamed,
                 pfk_plural(self->unnamed));
    if (self->unplaced)
        pfk_warn(&reader->options->warnings, PFK_E_LOSS, reader->path, 0,
                 "left out %" PRIu64 " sample%s in functions %s, such as '%s'", self->unplaced,
                 pfk_plural(self->unplaced),
                 self->has_program ? "that the program lacks" : "without a first line",
                 pfk_name_excerpt(reader->pool, self->unplaced_name).text);
    return true;
}

static bool add_samples(line_reader *self, const pfk_pprof_column *column, pfk_error *err)
{
    const pfk_pprof *pprof = &self->pprof;
    self->counts = pfk_allocate_zeroed(pprof->locations.count, sizeof *self->counts);
    self->names = pfk_allocate_zeroed(pprof->functions.count, sizeof *self->names);
    if (!self->counts || !self->names)
        return pfk_fail_memory(err);
    for (size_t i = 0; i < pprof->samples.count; i++) {
        const pfk_pprof_sample *sample = &pprof->samples.items[i];
        pfk_add_to(sample->depth ? &self->counts[pprof->frames.items[sample->first_frame] - 1]
                                 : &self->unnamed,
                   pfk_pprof_weight(pprof, column, i));
    }
    for (size_t i = 0; i < pprof->locations.count; i++)
        if (self->counts[i] &&
            !add_location(self, &pprof->locations.items[i], self->counts[i], err))
            return false;
    if (*column->event.text) {
        pfk_measurement *measurement = &self->reader->profile->measurement;
        measurement->timer_samples = self->kept;
        pfk_add_events(measurement, column->event.text, strlen(column->event.text));
    }
    return report_losses(self, err);
}

static bool has_comment(const pfk_pprof *pprof, const char *text)
{
    for (size_t i = 0; i < pprof->comments.count; i++) {
        pfk_bytes comment = pprof->strings.items[pprof->comments.items[i]];
        if (comment.size == strlen(text) && !memcmp(comment.bytes, text, comment.size))
            return true;
    }
    return false;
}

static bool follow_comments(const line_reader *self, pfk_error *err)
{
    self->reader->profile->flags |= has_comment(&self->pprof, PFK_PPROF_OF_PROBES) ? PFK_PROBES : 0;
    return !has_comment(&self->pprof, PFK_PPROF_OF_OTHER_FAMILY) ||
           pfk_fail(err, PFK_E_UNSUPPORTED,
                    "this pprof file was made from a profile that does not count by source line, "
                    "so it cannot be read back; pass the profile that it was made from");
}

static bool read_lines(pfk_reader *reader, pfk_error *err)
{
    line_reader self = {reader};
    pfk_pprof_column column;
    bool ok = pfk_decode_pprof(&self.pprof, reader->input, err) && follow_comments(&self, err) &&
              pfk_choose_pprof_column(&self.pprof, NULL, &column, err) &&
              add_samples(&self, &column, err);
    free(self.counts);
    free(self.names);
    pfk_pprof_free(&self.pprof);
    return ok;
}

/* The format is written for every family, so its row names none. */
bool pfk_read_pprof(pfk_reader *reader, pfk_error *err)
{
    static const pfk_format lines = {.read = read_lines};
    if (reader->observer)
        reader->observer->family = &pfk_sample_family;
    return pfk_profile_set_family(reader->profile, &pfk_sample_family)
               ? pfk_io_of(&pfk_sample_family)->read(reader, &lines, err)
               : pfk_fail_memory(err);
}
