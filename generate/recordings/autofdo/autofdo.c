/* For each binary: its ranges, addresses and branches, and then the comments that name it. */
#include "generate/recordings/autofdo/autofdo.h"

#include "base/text/scan.h"
#include "generate/recordings/unsymbolized/unsymbolized.h"
#include "program/code/instructions.h"

enum {
    BRANCHES_TRIED = 1000
};

/* What the file says of one binary. */
typedef struct section {
    pfk_listed_counts runs; /* ranges, then branches */
    pfk_listed_counts addresses;
    pfk_bytes path, build_id;
    uint8_t build_id_bytes[PFK_MAX_BUILD_ID];
} section;

/* The second list decides, or if that is empty, what follows it. */
bool pfk_is_autofdo_text(pfk_list_text text)
{
    uint64_t length;
    if (!pfk_is_at_number(&text, &length))
        return pfk_is_at_comment(&text);
    for (pfk_next_list_line(&text); length && text.at < text.end; length--)
        pfk_next_list_line(&text);
    if (!pfk_is_at_number(&text, &length))
        return false;
    pfk_next_list_line(&text);
    if (length)
        return text.at < text.end && !memchr(text.at, '-', (size_t)(text.end - text.at));
    if (!pfk_is_at_number(&text, &length))
        return false;
    pfk_next_list_line(&text);
    return length ? memchr(text.at, '>', (size_t)(text.end - text.at)) != NULL
                  : text.at == text.end || pfk_is_at_comment(&text);
}

/* Any comment after the path is for people. */
static void read_comments(pfk_list_text *text, section *out)
{
    out->path = out->build_id = (pfk_bytes){"", 0};
    for (; pfk_is_at_comment(text); pfk_next_list_line(text)) {
        const char *at = PFK_MIN(pfk_skip_blanks(text->at + 2), text->end);
        if (out->path.size)
            continue;
        if (pfk_skip_literal(&at, "build_id:")) {
            at = PFK_MIN(pfk_skip_blanks(at), text->end);
            out->build_id =
                pfk_parse_build_id((pfk_bytes){at, (size_t)(text->end - at)}, out->build_id_bytes);
        } else {
            out->path = (pfk_bytes){at, (size_t)(text->end - at)};
        }
    }
}

static bool read_section(pfk_list_text *text, section *out)
{
    out->runs.count = out->addresses.count = 0;
    bool ok = pfk_read_list(text, PFK_LISTED_RANGE, &out->runs) &&
              pfk_read_list(text, PFK_LISTED_ADDRESS, &out->addresses) &&
              pfk_read_list(text, PFK_LISTED_BRANCH, &out->runs);
    if (ok)
        read_comments(text, out);
    return ok;
}

/*
 * The numbers are meant as offsets in the file. But older versions of simpleperf count from the
 * address of the first segment, and in a kernel all do. A branch to 0 leaves the binary.
 */
static uint64_t address_of(const pfk_target *target, bool from_first_segment, uint64_t offset)
{
    return !offset              ? 0
           : from_first_segment ? target->image_base + offset
                                : pfk_address_at_offset(target, offset);
}

/* How many of the first branches are branches of the binary, if the numbers are taken so. */
static bool count_fitting(const pfk_counter *counter, const section *given, bool from_first_segment,
                          size_t *fitting)
{
    enum {
        LONGEST_INSTRUCTION = 16
    };
    pfk_instructions code = {0};
    bool ok = true;
    for (size_t i = given->runs.count, tried = 0; ok && i-- && tried++ < BRANCHES_TRIED;) {
        const pfk_listed_count *item = &given->runs.items[i];
        bool is_branch = item->kind == PFK_LISTED_BRANCH;
        uint64_t from =
            address_of(counter->target, from_first_segment, is_branch ? item->from : item->to);
        uint64_t to = is_branch ? address_of(counter->target, from_first_segment, item->to) : 0;
        code.count = 0;
        ok =
            pfk_decode(&counter->map->symbol_index->image, from, from + LONGEST_INSTRUCTION, &code);
        *fitting += code.count && code.items->effect >= PFK_CALLS &&
                    code.items->effect <= PFK_STOPS &&
                    (!to || !code.items->target || code.items->target == to);
    }
    free(code.items);
    return ok;
}

static bool choose_base(const pfk_counter *counter, const section *given, bool *from_first_segment)
{
    size_t as_offsets = 0;
    size_t from_segment = 0;
    bool ok = count_fitting(counter, given, false, &as_offsets) &&
              count_fitting(counter, given, true, &from_segment);
    *from_first_segment =
        from_segment == as_offsets ? counter->target->in_kernel : from_segment > as_offsets;
    return ok;
}

static bool count_runs(pfk_counter *counter, const section *given, bool from_first_segment)
{
    pfk_counts counts = {.ranges = counter->ranges, .branches = counter->branches};
    pfk_unsymbolized form = {&counts, counter->map};
    bool ok = true;
    for (size_t i = 0; ok && i < given->runs.count; i++) {
        pfk_listed_count item = given->runs.items[i];
        item.from = address_of(counter->target, from_first_segment, item.from);
        item.to = address_of(counter->target, from_first_segment, item.to);
        ok = pfk_add_listed_count(&form, &item, 0);
    }
    counter->ranges = counts.ranges;
    counter->branches = counts.branches;
    pfk_add_statistics(&counter->statistics, &form.statistics);
    return ok;
}

static bool count_addresses(pfk_counter *counter, const section *given, bool from_first_segment)
{
    for (size_t i = 0; i < given->addresses.count; i++) {
        const pfk_listed_count *item = &given->addresses.items[i];
        pfk_pc pc =
            pfk_pc_of(counter->map, address_of(counter->target, from_first_segment, item->from));
        pfk_aggregated_record record = {
            {.from = pc, .to = PFK_NO_END}, item->count, .is_sample = true};
        if (!pfk_count_aggregate(counter, counter->options, &record))
            return false;
    }
    return true;
}

/* Where there are both, the addresses are those of the same samples. */
static bool uses_runs(const pfk_recording *recording, const section *given)
{
    return given->runs.count && !recording->processes.options->ignore_branches;
}

static uint64_t samples_of(const pfk_recording *recording, const section *given)
{
    const pfk_listed_counts *list = uses_runs(recording, given) ? &given->runs : &given->addresses;
    uint64_t sum = 0;
    for (size_t i = 0; i < list->count && list->items[i].kind != PFK_LISTED_BRANCH; i++)
        pfk_add_to(&sum, list->items[i].count);
    return sum;
}

static bool count_in_binary(pfk_recording *recording, const section *given, uint32_t binary)
{
    pfk_counter *counter;
    bool from_first_segment;
    if (!pfk_counter_for(recording->counters, binary, &counter))
        return false;
    if (!counter->map) { /* whether it has samples decides whether its failure to load matters */
        pfk_add_to(&counter->statistics.timer.mapped, samples_of(recording, given));
        return true;
    }
    return choose_base(counter, given, &from_first_segment) &&
           (uses_runs(recording, given) ? count_runs : count_addresses)(counter, given,
                                                                        from_first_segment);
}

static bool note_other_file(pfk_recording *recording, const section *given)
{
    pfk_counter *common = &recording->counters->common;
    uint64_t samples = samples_of(recording, given);
    pfk_add_to(uses_runs(recording, given) ? &common->statistics.branch.read
                                           : &common->statistics.timer.read,
               samples);
    pfk_pool *pool = recording->processes.targets->pool;
    pfk_bytes id = given->build_id;
    uint32_t name = pfk_intern_string(pool, given->path.bytes, given->path.size);
    uint32_t build = id.size ? pfk_intern_string(pool, id.bytes, id.size) : 0;
    return name && (build || !id.size) &&
           pfk_table_add(&common->files, name + 1ULL, build, samples);
}

static bool count_section(pfk_recording *recording, const section *given, pfk_ids *binaries,
                          pfk_error *err)
{
    if (!given->path.size && !given->build_id.size)
        return pfk_sole_binary(recording, err) &&
               (count_in_binary(recording, given, 0) || pfk_fail_memory(err));
    bool ok = pfk_identify_file(&recording->processes, given->path, given->build_id, binaries) &&
              (binaries->count || note_other_file(recording, given));
    for (size_t i = 0; ok && i < binaries->count; i++)
        ok = count_in_binary(recording, given, binaries->items[i]);
    return ok || pfk_fail_memory(err);
}

bool pfk_read_autofdo_text(pfk_recording *recording, pfk_list_text *text)
{
    const pfk_generate_options *options = recording->processes.options;
    if (options->one_process || options->event)
        return pfk_fail(text->err, PFK_E_ARGUMENT,
                        "AutoFDO's text names no process or event, so none can be chosen");
    section given = {0};
    pfk_ids binaries = {0};
    bool ok = true;
    read_comments(text, &given);
    while (ok && text->at < text->end)
        ok = read_section(text, &given) && count_section(recording, &given, &binaries, text->err);
    free(given.runs.items);
    free(given.addresses.items);
    free(binaries.items);
    return ok;
}
