/* The page's data, in the layout that page/data.js describes. */
#include "base/text/json.h"
#include "model/bolt/body.h"
#include "model/program/program.h"
#include "validate/json.h"
#include "view/report/subject.h"
#include "view/show/parts.h"

#include <profkit/profkit.h>

enum {
    LISTED_CHANGES = 50
};

/* Each value is followed by a comma, which the end of its array or object takes back. */
typedef struct writing {
    const pfk_subject *subject;
    pfk_buffer *out;
    pfk_buffer text; /* of the string that is being made */
} writing;

static void put_end(pfk_buffer *out, char bracket)
{
    if (!out->failed && out->data[out->size - 1] == ',')
        out->size--;
    pfk_put_char(out, bracket);
    pfk_put_char(out, ',');
}

/* JavaScript would round a larger number. */
static void put_count(pfk_buffer *out, uint64_t count)
{
    if (count >> 53)
        pfk_put_char(out, '"');
    pfk_put_decimal(out, count);
    pfk_put_string(out, count >> 53 ? "\"," : ",");
}

static void put_text(writing *job)
{
    pfk_put_json_string(job->out, job->text.size ? job->text.data : "", job->text.size);
    pfk_put_char(job->out, ',');
    job->out->failed |= job->text.failed;
    job->text.size = 0;
}

static void put_string(writing *job, const char *before, const char *string)
{
    pfk_put_string(job->out, before);
    pfk_put_printable(&job->text, string, strlen(string));
    put_text(job);
}

static pfk_pooled_name unhashed(pfk_pooled_name name, const pfk_program *program)
{
    uint32_t known = program && pfk_name_is_guid(name.pool, name.id)
                         ? pfk_program_name(program, name.pool, name.id)
                         : 0;
    return known ? (pfk_pooled_name){program->pool, known} : name;
}

/* Leave `text` empty if the symbol is all there is to say. */
static void make_readable(writing *job, pfk_pooled_name symbol)
{
    const pfk_report_options *options = job->subject->options;
    pfk_pooled_name name = unhashed(symbol, job->subject->program);
    const pfk_interned *entry = pfk_name_entry(name.pool, name.id);
    if (entry->kind == PFK_NAME_STRING &&
        (options->mangled || !pfk_put_readable(&job->text, entry)) && name.pool != symbol.pool)
        pfk_put_printable(&job->text, entry->bytes, entry->size);
}

static bool put_names(writing *job)
{
    const pfk_subject *subject = job->subject;
    bool *is_callee = pfk_allocate_zeroed(subject->names.count, sizeof *is_callee);
    if (!is_callee)
        return false;
    for (size_t side = 0; side < subject->side_count; side++)
        for (size_t i = 0; i < subject->sides[side].details.count; i++)
            is_callee[subject->sides[side].details.items[i].callee] = true;
    pfk_put_string(job->out, "\"names\":[0,");
    for (size_t number = 1; number < subject->names.count; number++) {
        pfk_pooled_name name = subject->names.items[number];
        if (!subject->is_listed[number] && !is_callee[number]) {
            pfk_put_string(job->out, "0,");
            continue;
        }
        pfk_put_string(job->out, "\n[");
        pfk_spell_name(&job->text, (pfk_spelling){.escape = true}, name.pool, name.id);
        put_text(job);
        make_readable(job, name);
        put_text(job);
        put_end(job->out, ']');
    }
    put_end(job->out, ']');
    free(is_callee);
    return true;
}

static void put_frames(const pfk_subject *subject, pfk_buffer *out)
{
    pfk_put_string(out, "\n\"frames\":[");
    for (size_t i = 0; i < subject->frames.count; i++) {
        const pfk_stack_node *frame = &subject->frames.items[i];
        put_count(out, frame->depth);
        put_count(out, frame->number);
        for (size_t side = 0; side < subject->side_count; side++) {
            put_count(out, frame->self[side]);
            put_count(out, frame->total[side]);
        }
    }
    put_end(out, ']');
}

static void put_detail(writing *job, uint32_t flags, const pfk_detail *detail)
{
    if (flags & PFK_FLOW)
        pfk_put_flow_location(&job->text, flags, detail->location);
    else
        pfk_put_location(&job->text, detail->location);
    put_text(job);
    put_count(job->out, detail->kind);
    put_count(job->out, detail->callee);
    put_count(job->out, detail->count);
}

static void put_functions(writing *job, const pfk_report_side *side)
{
    pfk_put_string(job->out, "\"functions\":[");
    size_t next = 0;
    for (uint32_t number = 1; number < job->subject->names.count; number++) {
        const pfk_function_figures *figures = &side->functions[number];
        if (!job->subject->is_listed[number] || !pfk_is_function(figures))
            continue;
        const uint64_t counts[] = {number,        figures->self,   figures->total,
                                   figures->head, figures->places, figures->stale};
        pfk_put_string(job->out, "\n[");
        for (size_t i = 0; i < PFK_COUNT_OF(counts); i++)
            put_count(job->out, counts[i]);
        put_string(job, "", figures->stale ? figures->stale_cause : "");
        pfk_put_char(job->out, '[');
        for (; next < side->details.count && side->details.items[next].function == number; next++)
            put_detail(job, side->profile->flags, &side->details.items[next]);
        put_end(job->out, ']');
        put_end(job->out, ']');
    }
    put_end(job->out, ']');
}

static const char *place_word(uint32_t flags)
{
    if (flags & PFK_FLOW)
        return flags & PFK_BLOCKS ? "Block" : "Offset";
    return flags & PFK_PROBES ? "Probe" : "Line";
}

static bool put_side(writing *job, const pfk_report_side *side, pfk_error *err)
{
    put_string(job, "\n{\"path\":", side->validation->files[0].path);
    put_string(job, "\"place\":", place_word(side->profile->flags));
    pfk_put_format(job->out,
                   "\"merged\":%d,\"flat\":%d,\"contexts\":%d,\"samples\":", side->is_merged,
                   !!(side->profile->flags & PFK_FLOW), !!(side->profile->flags & PFK_CONTEXTS));
    put_count(job->out, side->samples);
    pfk_show_options overview = {.top = 1, .threads = job->subject->options->read.threads};
    if (!pfk_put_shown(&job->text, side->profile, &overview, err))
        return false;
    pfk_put_string(job->out, "\"overview\":");
    put_text(job);
    pfk_put_string(job->out, "\"validation\":");
    if (!pfk_put_validation_json(job->out, side->validation, err))
        return false;
    pfk_put_char(job->out, ',');
    put_functions(job, side);
    put_end(job->out, '}');
    return true;
}

static bool put_diff(const pfk_subject *subject, pfk_grouping grouping, pfk_buffer *out,
                     pfk_error *err)
{
    const pfk_report_side *base = &subject->sides[0], *test = &subject->sides[1];
    pfk_diff_options options = {grouping, LISTED_CHANGES, subject->options->read.threads};
    pfk_diff *diff;
    bool ok = pfk_diff_of(base->profile, test->profile, &options, &diff, err) &&
              pfk_put_diff_json(out, diff, &(pfk_comparison_report){base->path, test->path}, err);
    pfk_put_char(out, ',');
    pfk_diff_free(diff);
    return ok;
}

static void put_portions(const pfk_portion *portions, pfk_buffer *out)
{
    pfk_put_string(out, "\"kept\":{");
    for (size_t i = 0; i < PFK_PORTIONS; i++)
        pfk_put_format(out, "\"%s\":[%zu,%zu],", portions[i].things, portions[i].kept,
                       portions[i].all);
    put_end(out, '}');
}

bool pfk_put_subject(const pfk_subject *subject, pfk_buffer *out, pfk_error *err)
{
    writing job = {subject, out};
    put_string(&job, "{\"profkit\":", pfk_version());
    put_portions(subject->portions, out);
    bool ok = put_names(&job) || pfk_fail_memory(err);
    put_frames(subject, out);
    pfk_put_string(out, "\n\"profiles\":[");
    for (size_t i = 0; ok && i < subject->side_count; i++)
        ok = put_side(&job, &subject->sides[i], err);
    put_end(out, ']');
    pfk_put_string(out, "\n\"diffs\":[");
    ok = ok && (subject->side_count == 1 || (put_diff(subject, PFK_BY_SOURCE, out, err) &&
                                             put_diff(subject, PFK_BY_FUNCTION, out, err)));
    put_end(out, ']');
    put_end(out, '}');
    pfk_buffer_free(&job.text);
    if (!ok || out->failed)
        return ok && pfk_fail_memory(err);
    out->size--; /* the last comma */
    return true;
}
