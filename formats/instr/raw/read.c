/* Reading a raw profile, or several that follow each other, through the template of each. */
#include "formats/instr/raw/template.h"
#include "formats/instr/versions.h"
#include "model/instr/traces.h"

#include <inttypes.h>
#include <sys/stat.h>

#define MEMPROF_MAGIC 0xff6d70726f667281ULL

typedef struct first_call {
    uint64_t time, guid;
} first_call;

typedef struct reading {
    const pfk_read_options *options;
    const char *path;
    pfk_profile *profile;
    pfk_reader_cache *cache;
    pfk_cursor file;
    PFK_VEC(first_call) first_calls;
    const char *completion; /* what was missing, if it was completed */
} reading;

static bool append_records(pfk_instr_profile *body, const pfk_raw_template *template)
{
    if (!pfk_instr_reserve(body, template->records.count, template->counter_count,
                           template->bitmap_size, template->site_count))
        return false;
    pfk_instr_record *records = body->records.items + body->records.count;
    memcpy(records, template->records.items, template->records.count * sizeof *records);
    for (size_t i = 0; body->records.count && i < template->records.count; i++) {
        records[i].counters += (uint32_t)body->counters.count;
        records[i].bitmap += (uint32_t)body->bitmaps.count;
        records[i].sites += (uint32_t)body->sites.count;
        records[i].rank += body->records.count;
    }
    body->records.count += template->records.count;
    for (size_t i = 0; i < template->vtable_names.count; i++)
        if (!pfk_vec_push(&body->vtable_names, template->vtable_names.items[i]))
            return false;
    return true;
}

/* Returns the union of their bits. */
static uint64_t copy_counters(uint64_t *restrict to, const uint8_t *restrict from, size_t count,
                              bool big_endian)
{
    uint64_t bits = 0;
    if (big_endian)
        for (size_t i = 0; i < count; i++)
            bits |= to[i] = pfk_load_ordered_u64(from + i * sizeof *to, true);
    else
        for (size_t i = 0; i < count; i++)
            bits |= to[i] = pfk_load_u64(from + i * sizeof *to);
    return bits;
}

static bool take_counters(pfk_instr_profile *body, const pfk_raw_template *template,
                          const pfk_raw *raw)
{
    const pfk_cursor *section = &raw->sections[PFK_RAW_COUNTERS];
    for (size_t r = 0; r < template->counter_runs.count; r++) {
        const uint8_t *from = section->at + template->counter_runs.items[r].offset;
        size_t count = template->counter_runs.items[r].size;
        uint64_t *to = body->counters.items + body->counters.count;
        if (raw->encoding.flags & PFK_BYTE_COVERAGE) {
            for (size_t i = 0; i < count; i++)
                to[i] = !from[i];
        } else {
            count /= sizeof *to;
            uint64_t bits = copy_counters(to, from, count, raw->encoding.big_endian);
            for (size_t i = 0; bits >= PFK_MAX_PLAUSIBLE_COUNT && i < count; i++)
                if (to[i] > PFK_MAX_PLAUSIBLE_COUNT)
                    return pfk_cursor_fail(section, from + i * sizeof *to, PFK_E_MALFORMED,
                                           "a counter is %" PRIu64 ", above 2^56, so the "
                                           "program has overwritten it or the file is damaged",
                                           to[i]);
        }
        body->counters.count += count;
    }
    for (size_t r = 0; r < template->bitmap_runs.count; r++) {
        pfk_raw_run run = template->bitmap_runs.items[r];
        memcpy(body->bitmaps.items + body->bitmaps.count,
               raw->sections[PFK_RAW_BITMAPS].at + run.offset, run.size);
        body->bitmaps.count += run.size;
    }
    return true;
}

static bool take_first_calls(reading *r, const pfk_raw_template *template, const pfk_raw *raw)
{
    for (size_t i = 0; i < template->timestamps.count; i++) {
        const pfk_raw_timestamp *stamp = &template->timestamps.items[i];
        uint64_t time = pfk_load_ordered_u64(raw->sections[PFK_RAW_COUNTERS].at + stamp->offset,
                                             raw->encoding.big_endian);
        if (time && time != UINT64_MAX &&
            !pfk_vec_push(&r->first_calls, (first_call){time, stamp->guid}))
            return false;
    }
    return true;
}

static int compare_first_calls(const void *left, const void *right)
{
    const first_call *a = left;
    const first_call *b = right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1)
                              : (a->guid > b->guid) - (a->guid < b->guid);
}

static bool add_trace(reading *r)
{
    size_t length = r->first_calls.count;
    if (!length)
        return true;
    pfk_instr_trace *trace = pfk_instr_add_trace(r->profile->instr, length, 1);
    if (!trace)
        return false;
    qsort(r->first_calls.items, length, sizeof(first_call), compare_first_calls);
    for (size_t i = 0; i < length; i++)
        trace->guids[i] = r->first_calls.items[i].guid;
    trace->takes_weight = true;
    r->profile->instr->traces_seen = 1;
    return true;
}

/* The values of a record's sites of one kind are adjacent. Returns the first, and sets the end. */
static pfk_instr_value *values_of(const pfk_instr_profile *body, const pfk_instr_site *sites,
                                  size_t count, pfk_instr_value **end)
{
    *end = pfk_instr_values(body, &sites[count - 1]) + sites[count - 1].count;
    return pfk_instr_values(body, sites);
}

/* Among the latest sites, name the vtables, and list the call targets to be named all at once. */
static void note_targets(const pfk_instr_profile *body, const pfk_instr_key *key,
                         const pfk_raw_template *template, uint64_t vtable_shift, pfk_ids *targets)
{
    const pfk_instr_site *sites_end = body->sites.items + body->sites.count;
    size_t calls = key->site_counts[PFK_VALUE_CALL_TARGET];
    size_t vtables = key->site_counts[PFK_VALUE_VTABLE];
    pfk_instr_value *end;
    if (calls)
        for (pfk_instr_value *value =
                 values_of(body, sites_end - pfk_instr_site_count(key), calls, &end);
             value < end; value++)
            targets->items[targets->count++] = (uint32_t)(value - body->values.items);
    if (vtables)
        for (pfk_instr_value *value = values_of(body, sites_end - vtables, vtables, &end);
             value < end; value++)
            value->value = pfk_vtable_at(template, value->value - vtable_shift);
}

static bool take_block(reading *r, const pfk_instr_key *key, bool big_endian)
{
    const uint8_t *start = r->file.at;
    uint32_t site_counts[PFK_VALUE_KINDS];
    return pfk_take_values(&r->file, big_endian, r->profile->instr, site_counts) &&
           (!memcmp(site_counts, key->site_counts, sizeof site_counts) ||
            pfk_cursor_fail(&r->file, start, PFK_E_MALFORMED,
                            "these values are not for the sites that '%s' has",
                            pfk_name_excerpt(r->profile->pool, key->name).text));
}

/* After a failure, the body has the values of the records before it. */
static bool take_values(reading *r, pfk_raw_template *template, const pfk_raw *raw)
{
    pfk_instr_profile *body = r->profile->instr;
    pfk_ids *targets = &r->cache->call_targets;
    pfk_load_shifts shifts;
    size_t most = PFK_MIN(pfk_cursor_left(&r->file) / (2 * sizeof(uint64_t)),
                          template->site_count * PFK_MAX_STORED_VALUES);
    targets->count = 0;
    if (!pfk_locate_symbols(template, raw, &shifts) || !pfk_vec_reserve(targets, most) ||
        !pfk_vec_reserve(&body->values, most))
        return pfk_fail_memory(r->file.err);
    bool ok = true;
    for (size_t i = 0; ok && i < template->with_sites.count; i++) {
        __builtin_prefetch(
            &template->records.items[template->with_sites
                                         .items[PFK_MIN(i + 8, template->with_sites.count - 1)]]);
        const pfk_instr_key *key = &template->records.items[template->with_sites.items[i]].key;
        ok = take_block(r, key, raw->encoding.big_endian);
        if (ok)
            note_targets(body, key, template, shifts.vtables, targets);
    }
    pfk_name_functions(template, shifts.functions, body->values.items, targets);
    return ok;
}

static const uint8_t *skip_zeros(const pfk_cursor *file)
{
    const uint8_t *at = file->at;
    while (at < file->end && !*at)
        at++;
    return at;
}

/* In continuous mode the runtime writes no values, though the records declare sites. */
static bool lacks_values(const pfk_cursor *file)
{
    const uint8_t *next = skip_zeros(file);
    return file->at == file->end || pfk_is_raw_profile(next, (size_t)(file->end - next));
}

static bool fail_cut(pfk_error *err)
{
    pfk_suggest(err, PFK_REMEDY_COMPLETE_RAWS);
    return false;
}

static bool take_sites(reading *r, pfk_raw_template *template, const pfk_raw *raw)
{
    pfk_instr_profile *body = r->profile->instr;
    size_t end = body->sites.count + template->site_count;
    if (!template->site_count || raw->lacks_names) {
        /* There is nothing to take. */
    } else if (lacks_values(&r->file)) {
        pfk_warn(
            &r->options->warnings, PFK_E_TRUNCATED, r->path, 0,
            "it has counters but no values, as in continuous mode; its value sites stay empty");
    } else if (!take_values(r, template, raw)) {
        if (r->file.err->code != PFK_E_TRUNCATED)
            return false;
        if (!r->options->instr.completes_raws)
            return fail_cut(r->file.err);
        r->completion = "it is cut short in its values; its counters are whole, and were taken";
        r->file.at = r->file.end;
    }
    memset(body->sites.items + body->sites.count, 0,
           (end - body->sites.count) * sizeof *body->sites.items);
    body->sites.count = end;
    return true;
}

static bool read_profiles(reading *r);

/* Whether the first profile of a file could be of the same binary, to judge by its first bytes. */
static bool may_complete(const pfk_input *input, const reading *r, const pfk_raw *raw)
{
    size_t size;
    const char *head = pfk_input_head(input, &size);
    if (!pfk_is_raw_profile(head, size))
        return false;
    const uint8_t *first_record = raw->sections[PFK_RAW_RECORDS].at;
    size_t offset = (size_t)(first_record - r->file.start);
    /* The GUID and hash of the first record. */
    return r->profile->instr->records.count || offset + PFK_RAW_COUNTER_POINTER_OFFSET > size ||
           !memcmp(head + offset, first_record, PFK_RAW_COUNTER_POINTER_OFFSET);
}

/* Read another file for the sake of its templates. */
static bool learn_from(reading *r, const pfk_raw *raw, const char *path, pfk_error *err)
{
    struct stat status;
    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return true;
    pfk_input *input = NULL;
    pfk_buffer bytes = {0};
    reading other = {&(pfk_read_options){0}, .cache = r->cache,
                     .profile = pfk_profile_new(&pfk_instr_family, r->profile->pool)};
    bool ok = (other.profile || pfk_fail_memory(err)) && pfk_input_open(path, &input, err) &&
              (!may_complete(input, r, raw) ||
               (pfk_input_cursor(input, &bytes, &other.file, err) && read_profiles(&other)));
    pfk_profile_free(other.profile);
    free(other.first_calls.items);
    pfk_buffer_free(&bytes);
    pfk_input_close(input);
    return ok || pfk_fail_in(err, path);
}

/* The error of `r->file` already says where the file ends. */
static bool borrow_template(reading *r, const pfk_raw *raw, pfk_raw_template **template)
{
    const pfk_instr_read_options *options = &r->options->instr;
    if (!options->completes_raws)
        return fail_cut(r->file.err);
    pfk_cursor_error(&r->file, r->file.end, PFK_E_TRUNCATED,
                     "the file is cut short after its counters, and no other raw profile of the "
                     "same binary has its names");
    for (size_t i = 0; !*template && i < options->donor_count; i++) {
        /* A damaged file is passed over. One that could not be read may have been the right one. */
        pfk_error why;
        if (!learn_from(r, raw, options->donors[i], &why) &&
            (why.code == PFK_E_MEMORY || why.code == PFK_E_IO))
            *r->file.err = why;
        *template = pfk_find_template(r->cache, raw);
    }
    r->completion = "it is cut short after its counters; it was completed with the names of "
                    "another raw profile of the same binary, and has no values";
    return *template;
}

static bool check_flags(reading *r, const uint8_t *start, uint32_t flags)
{
    const pfk_profile_kind *kind = pfk_instr_family.kinds;
    while (kind->flag && !((flags ^ r->profile->flags) & kind->flag))
        kind++;
    bool has = flags & kind->flag;
    return !kind->flag || !r->profile->instr->records.count ||
           pfk_cursor_fail(&r->file, start, PFK_E_MISMATCH,
                           "this %s profile cannot be added to the %s one before it in the file",
                           has ? kind->with : kind->without, has ? kind->without : kind->with);
}

static bool read_profile(reading *r)
{
    pfk_instr_profile *body = r->profile->instr;
    const uint8_t *start = r->file.at;
    pfk_raw raw;
    if (!pfk_take_raw(&r->file, &raw))
        return false;
    pfk_cursor ids = raw.sections[PFK_RAW_IDS];
    if (!pfk_take_binary_ids(&ids, raw.encoding.big_endian, body))
        return false;
    if (start == r->file.start)
        body->source = (struct pfk_instr_source){raw.encoding.version, .is_raw = true};
    bool is_skipped = pfk_is_correlated(&raw) && r->options->instr.skips_correlated;
    if (is_skipped)
        pfk_warn(&r->options->warnings, PFK_E_LOSS, r->path, 0,
                 "left out its counters, whose records are in its binary or debug file");
    if (is_skipped || (!pfk_raw_size(&raw, PFK_RAW_RECORDS) && !pfk_is_correlated(&raw))) {
        r->profile->flags = body->records.count ? r->profile->flags : raw.encoding.flags;
        return !raw.lacks_names;
    }
    if (!check_flags(r, start, raw.encoding.flags))
        return false;
    r->profile->flags = raw.encoding.flags | (body->records.count ? r->profile->flags : 0);
    pfk_instr_note_versions(body, pfk_hashes_of_raw(raw.encoding.version), raw.encoding.version);

    pfk_raw_template *template = pfk_find_template(r->cache, &raw);
    if (raw.lacks_names
            ? !borrow_template(r, &raw, &template)
            : !template && !pfk_make_template(r->cache, r->profile->pool, &raw,
                                              r->options->instr.correlator, &template, r->file.err))
        return false;
    if (template->bitmap_size)
        body->bitmap_layouts |=
            raw.encoding.version < 10 ? PFK_BITMAPS_OF_LLVM_18 : PFK_CURRENT_BITMAPS;
    if (!append_records(body, template) || !take_first_calls(r, template, &raw))
        return pfk_fail_memory(r->file.err);
    return take_counters(body, template, &raw) && take_sites(r, template, &raw);
}

/* A process writes one for each instrumented shared library. */
static bool read_profiles(reading *r)
{
    pfk_cursor *file = &r->file;
    do {
        if (!pfk_is_raw_profile(file->at, pfk_cursor_left(file)) ||
            pfk_padding((uint64_t)(file->at - file->start)))
            return pfk_cursor_fail(file, file->at,
                                   pfk_cursor_left(file) < sizeof(uint64_t) ? PFK_E_TRUNCATED
                                                                            : PFK_E_MALFORMED,
                                   "what follows a raw profile here is not another");
        if (!read_profile(r))
            return false;
        file->at = skip_zeros(file);
    } while (file->at < file->end);
    return add_trace(r) || pfk_fail_memory(file->err);
}

static bool is_memprof(const char *head, size_t size)
{
    return size >= sizeof(uint64_t) && pfk_load_u64(head) == MEMPROF_MAGIC;
}

static bool sniff(const char *head, size_t size)
{
    return pfk_is_raw_profile(head, size) || is_memprof(head, size);
}

static bool read_raw(pfk_reader *reader, pfk_error *err)
{
    size_t size;
    const char *head = pfk_input_head(reader->input, &size);
    if (is_memprof(head, size))
        return pfk_fail(err, PFK_E_UNSUPPORTED,
                        "this is a MemProf heap profile, which only llvm-profdata reads");
    reading r = {reader->options, reader->path, reader->profile};
    bool ok = pfk_open_instr_input(reader, &r.cache, &r.file, err) && read_profiles(&r);
    free(r.first_calls.items);
    if (ok && r.completion)
        pfk_warn(&reader->options->warnings, PFK_E_REPAIRED, reader->path, 0, "%s", r.completion);
    return ok;
}

const pfk_format pfk_format_profraw = {
    .name = "profraw",
    .family = &pfk_instr_family,
    .extensions = {".profraw"},
    .is_binary = true,
    .sniff = sniff,
    .read = read_raw,
};
