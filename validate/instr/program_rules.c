/*
 * How much of an instrumentation profile the compiler will use for a program. It takes a record
 * only if name, hash and number of counters all agree, and has no way to salvage the others.
 */
#include "formats/instr/versions.h"
#include "model/instr/program.h"
#include "model/measure/ranking.h"
#include "validate/instr/rules.h"

typedef enum fit {
    FITS,
    OTHER_HASH,
    MISSING,
    FIT_KINDS
} fit;

typedef struct comparison {
    pfk_audit *audit;
    bool has_records[2]; /* the program has plain ones; it has context-sensitive ones */
    pfk_u128 counts[FIT_KINDS];
    uint64_t records[FIT_KINDS];
    struct loss {
        uint64_t counts;
        fit cause;
        bool has_fitting;   /* another record of that name fits */
        uint64_t hashes[2]; /* of a record that does not, and of the program's first */
    } *losses;              /* by name id */
    pfk_buffer scratch;
} comparison;

/* Up to clang 17 a local function was "file:name". A compiler that says "file;name" tries both. */
static const pfk_instr_record *records_named(comparison *job, uint32_t name, size_t *count)
{
    const pfk_program *program = job->audit->program;
    const pfk_instr_record *found =
        pfk_instrumented_records(program, job->audit->pool, name, count);
    const pfk_interned *entry = pfk_name_entry(job->audit->pool, name);
    const char *colon = *count ? NULL : memrchr(entry->bytes, ':', entry->size);
    job->scratch.size = 0;
    if (colon)
        pfk_put_bytes(&job->scratch, entry->bytes, entry->size);
    if (!colon || job->scratch.failed)
        return found;
    job->scratch.data[colon - entry->bytes] = ';';
    uint32_t newer = pfk_interner_find(&program->pool->names, PFK_NAME_STRING, job->scratch.data,
                                       job->scratch.size);
    return newer ? pfk_instrumented_records(program, program->pool, newer, count) : found;
}

static bool has_record(const pfk_instr_record *known, size_t count, uint64_t hash,
                       uint32_t counter_count)
{
    const pfk_instr_key *nearest = &known[pfk_last_up_to(known, count, key.hash, hash)].key;
    return nearest->hash == hash && nearest->counter_count == counter_count;
}

/*
 * Clang 22 and later instrument with short front-end hashes, but compute the long ones again for a
 * profile of version 7 to 12.
 */
static bool selects_long_hashes(const pfk_profile *profile)
{
    unsigned version = profile->instr->hash_versions.oldest;
    return !(profile->flags & PFK_IR_LEVEL) && version < PFK_INDEXED_WITH_SHORT_HASHES &&
           (!version || version >= PFK_INDEXED_BASELINE);
}

static fit fit_of(comparison *job, const pfk_instr_key *key)
{
    size_t count;
    const pfk_instr_record *known = records_named(job, key->name, &count);
    if (!count)
        return MISSING;
    bool fits = has_record(known, count, key->hash, key->counter_count) ||
                (selects_long_hashes(job->audit->profile) &&
                 has_record(known, count, pfk_shorten_hash(key->hash), key->counter_count));
    return fits ? FITS : OTHER_HASH;
}

/* A build has either plain or context-sensitive counters, and says nothing of the other records. */
static void add_up(comparison *job)
{
    const pfk_profile *profile = job->audit->profile;
    for (uint32_t i = 0; i < profile->instr->records.count; i++) {
        const pfk_instr_record *record = &profile->instr->records.items[i];
        if (!job->has_records[pfk_instr_is_cs(profile, record)])
            continue;
        pfk_u128 total = pfk_instr_total(profile->instr, record);
        fit found = fit_of(job, &record->key);
        job->counts[found] += total;
        job->records[found]++;
        struct loss *loss = &job->losses[record->key.name];
        loss->has_fitting |= found == FITS;
        if (found == FITS)
            continue;
        size_t count;
        const pfk_instr_record *known = records_named(job, record->key.name, &count);
        loss->hashes[0] = count ? PFK_MAX(loss->hashes[0], record->key.hash) : 0;
        loss->hashes[1] = count ? known->key.hash : 0;
        loss->counts = pfk_saturated(loss->counts + total);
        loss->cause = found;
    }
}

static pfk_u128 all_counts(const comparison *job)
{
    return job->counts[FITS] + job->counts[OTHER_HASH] + job->counts[MISSING];
}

static void report_match(const comparison *job)
{
    pfk_audit *audit = job->audit;
    pfk_u128 all = all_counts(job);
    double fitting = pfk_share_of(job->counts[FITS], all);
    audit->verdict->match =
        (pfk_code_match){.functions = pfk_share_of(all - job->counts[MISSING], all),
                         .checksums = fitting,
                         .match = fitting};
    audit->verdict->has_match = true;
    if (pfk_deny_match(audit))
        return;
    pfk_find(audit, PFK_RULE_MATCH, (pfk_where){0},
             "%s of the counts fit the program; the compiler will drop %s for a changed hash (%s "
             "record%s) and %s for a name that is gone (%s)",
             pfk_share_figure(fitting).text,
             pfk_share_figure(pfk_share_of(job->counts[OTHER_HASH], all)).text,
             pfk_figure_of(job->records[OTHER_HASH]).text, pfk_plural(job->records[OTHER_HASH]),
             pfk_share_figure(pfk_share_of(job->counts[MISSING], all)).text,
             pfk_figure_of(job->records[MISSING]).text);
    double least = pfk_gate_share(audit->options->min_match, PFK_DEFAULT_MIN_MATCH);
    if (pfk_is_below_gate(fitting, least))
        pfk_find(audit, PFK_RULE_LOW_MATCH, (pfk_where){0},
                 "%s of the counts fit the program, below %s", pfk_share_figure(fitting).text,
                 pfk_share_figure(least).text);
}

static const char *cause_of(const struct loss *loss)
{
    return loss->cause == MISSING ? PFK_NO_SUCH_FUNCTION : "its hash is not the program's";
}

static bool report_losses(const comparison *job, uint32_t name_end)
{
    pfk_audit *audit = job->audit;
    pfk_ranking worst = {0};
    pfk_arena names = {0};
    bool ok = true;
    for (uint32_t name = 1; ok && name < name_end; name++) {
        const struct loss *loss = &job->losses[name];
        if (loss->cause == FITS)
            continue;
        pfk_stale_function stale = {.samples = loss->counts,
                                    .cause = cause_of(loss),
                                    .ignored = pfk_share_of(loss->counts, all_counts(job))};
        pfk_note_misfit(audit, (pfk_misfit_function){name,
                                                     stale,
                                                     loss->cause == MISSING,
                                                     !loss->has_fitting,
                                                     {loss->hashes[0], loss->hashes[1]}});
        ok = !loss->counts || pfk_vec_push(&worst, (pfk_ranked){(double)loss->counts, name});
    }
    size_t stale = worst.count;
    ok = ok && pfk_rank_names(&worst, audit->most_findings, audit->pool, &names);
    for (size_t i = 0; ok && i < worst.count; i++) {
        const struct loss *loss = &job->losses[worst.items[i].item];
        pfk_find(audit, PFK_RULE_STALE_FUNCTION,
                 (pfk_where){.rank = i + 1, .name = worst.items[i].item},
                 "%s, which affects %s of the counts", cause_of(loss),
                 pfk_share_figure(pfk_share_of(loss->counts, all_counts(job))).text);
    }
    pfk_omit_findings(audit, PFK_RULE_STALE_FUNCTION, stale - worst.count);
    pfk_arena_free(&names);
    free(worst.items);
    return ok;
}

/* Why the program cannot say what fits; or NULL. */
static const char *find_obstacle(comparison *job)
{
    const pfk_profile *profile = job->audit->profile;
    const pfk_program *program = job->audit->program;
    const pfk_profile *build = program->instrumented;
    if (!build)
        return "the program is not instrumented; give an instrumented binary, or a raw profile of "
               "one";
    if (!program->lacks_instr_flags && (build->flags ^ profile->flags) & PFK_IR_LEVEL)
        return profile->flags & PFK_IR_LEVEL
                   ? "the profile is IR-level, and the program has front-end instrumentation"
                   : "the profile is a front-end one, and the program has IR-level instrumentation";
    for (size_t i = 0; i < build->instr->records.count; i++)
        job->has_records[pfk_instr_is_cs(profile, &build->instr->records.items[i])] = true;
    for (size_t i = 0; i < profile->instr->records.count; i++)
        if (job->has_records[pfk_instr_is_cs(profile, &profile->instr->records.items[i])])
            return NULL;
    return "only one of the profile and the program is context-sensitive";
}

bool pfk_audit_instr_program(pfk_audit *audit)
{
    comparison job = {audit};
    const char *obstacle = find_obstacle(&job);
    if (obstacle) {
        pfk_find(audit, PFK_RULE_PROGRAM_KIND, (pfk_where){0}, "%s", obstacle);
        return true;
    }
    uint32_t name_end = pfk_interner_end(&audit->pool->names);
    job.losses = pfk_allocate_zeroed(name_end, sizeof *job.losses);
    if (!job.losses)
        return false;
    add_up(&job);
    report_match(&job);
    bool ok = !job.scratch.failed && report_losses(&job, name_end);
    pfk_buffer_free(&job.scratch);
    free(job.losses);
    return ok;
}
