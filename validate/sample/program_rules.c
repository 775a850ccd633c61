/* The rules that compare a profile with the code that it is for. */
#include "model/measure/hotness.h"
#include "model/measure/ranking.h"
#include "model/program/program.h"
#include "model/sample/attributes.h"
#include "remap/sample/collect.h"
#include "validate/sample/rules.h"

#include <profkit/remap.h>

enum {
    /* clang stops at a module with so many hot functions, of which so many percent are stale. */
    STOP_FUNCTIONS = 50,
    STOP_PERCENT = 80,
    STOP_HOT_CUTOFF = 800000,
};

/* What one name of the profile loses, over all its contexts and inlined copies. */
typedef struct usage {
    bool is_looked_up;
    uint32_t name; /* in the program, or 0 */
    const pfk_program_function *code;
    uint64_t unusable; /* the samples that the compiler ignores */
    const char *cause; /* of that; of several, the first in the alphabet */
    uint64_t
        at_missing_calls; /* the samples of its calls and inlinees that the program lacks there */
    pfk_remapped_samples remapped;
    bool has_usable;         /* the compiler takes one of its nodes */
    uint64_t stale_checksum; /* the highest of its nodes' that is not the program's */
    pfk_where where;         /* its rank is 0 unless the name has samples of its own */
} usage;

typedef struct comparison {
    pfk_audit *audit;
    const pfk_program *program;
    pfk_location mask;
    usage *names; /* by id */
    uint32_t name_end;
    uint32_t *callers; /* by depth: the name of the open node */
    pfk_u128 samples, missing, stale, at_missing_calls;
} comparison;

static usage *usage_of(const comparison *job, uint32_t name)
{
    usage *found = &job->names[name];
    if (!found->is_looked_up) {
        found->name = pfk_program_name(job->program, job->audit->pool, name);
        found->code = pfk_program_function_named(job->program, found->name);
        found->is_looked_up = true;
    }
    return found;
}

static bool is_stale(const comparison *job, const pfk_record *node)
{
    const pfk_program_function *code = usage_of(job, node->name)->code;
    return job->audit->profile->flags & PFK_PROBES && code && code->checksum &&
           code->checksum != pfk_meta_of(job->audit->pool, node).checksum;
}

/* Why the compiler ignores the samples of this node, even at the right locations; or NULL. */
static const char *why_ignored(const comparison *job, const pfk_function *function,
                               const pfk_record *node)
{
    const pfk_profile *profile = job->audit->profile;
    const pfk_program_function *code = usage_of(job, node->name)->code;
    if (!code)
        return PFK_NO_SUCH_FUNCTION;
    if (is_stale(job, node))
        return "its checksum is not the program's";
    if (profile->flags & PFK_PROBES && !code->checksum && !code->body[PFK_BY_PROBE].site_count &&
        code->body[PFK_BY_LINE].site_count)
        return "it was compiled without pseudo probes";
    if (!(profile->flags & PFK_PROBES) && code->lacks_lines)
        return "its debug information lacks first lines and linkage names";
    return pfk_root(function)->count ? NULL : "the compiler skips a function whose total is 0";
}

/* Whether the program may make this call. What it says nothing of gets the benefit of the doubt. */
static bool may_call(const comparison *job, uint32_t caller, pfk_location at, uint32_t callee)
{
    const pfk_program_function *code = usage_of(job, caller)->code;
    if (!code)
        return true;
    const pfk_body *body = &code->body[pfk_scheme_of(job->audit->profile)];
    const pfk_site *site = pfk_site_at(body, at & job->mask);
    if (!site)
        return job->program->sampled || !body->site_count;
    return pfk_site_may_call(job->program, site, usage_of(job, callee)->name);
}

static void add_missing_call(comparison *job, uint32_t caller, pfk_u128 samples)
{
    job->at_missing_calls += samples;
    job->names[caller].at_missing_calls =
        pfk_saturated(job->names[caller].at_missing_calls + samples);
}

/* The node's caller, if that does not make the call; else 0. */
static uint32_t wrong_caller(const comparison *job, const pfk_function *function,
                             const pfk_record *node)
{
    pfk_frames frames = pfk_context_frames(job->audit->pool, function->context);
    size_t depth = pfk_depth_of(node);
    if (!depth && frames.count == 1)
        return 0;
    const pfk_frame *frame = depth ? NULL : &frames.items[frames.count - 2];
    uint32_t caller = frame ? frame->name : job->callers[depth - 1];
    pfk_location at = frame ? pfk_frame_location(frame) : pfk_location_of(node);
    return may_call(job, caller, at, node->name) ? 0 : caller;
}

/* A canonical function has the lines of a node right after it. Returns the record after those. */
static const pfk_record *count_node(comparison *job, const pfk_function *function,
                                    const pfk_record *node)
{
    pfk_u128 samples = 0, at_wrong_calls = 0;
    const pfk_record *record = node + 1;
    while (record < pfk_end(function) && !pfk_is_node(record)) {
        const pfk_record *line = record;
        record += pfk_run_size(line, pfk_end(function));
        if (!pfk_is_line(line))
            continue;
        bool matches = record == line + 1;
        for (const pfk_record *target = line + 1; !matches && target < record; target++)
            matches = may_call(job, node->name, pfk_location_of(line), target->name);
        samples += line->count;
        at_wrong_calls += matches ? 0 : line->count;
    }
    job->samples += samples;
    uint32_t caller = wrong_caller(job, function, node);
    add_missing_call(job, caller ? caller : node->name, caller ? samples : at_wrong_calls);
    usage *name = usage_of(job, node->name);
    const char *cause = why_ignored(job, function, node);
    name->has_usable |= !cause;
    if (is_stale(job, node))
        name->stale_checksum =
            PFK_MAX(name->stale_checksum, pfk_meta_of(job->audit->pool, node).checksum);
    if (cause) {
        name->cause = name->cause && strcmp(name->cause, cause) < 0 ? name->cause : cause;
        *(name->code ? &job->stale : &job->missing) += samples;
        name->unusable = pfk_saturated(name->unusable + samples);
    }
    return record;
}

static void count_function(comparison *job, const pfk_function *function)
{
    pfk_where where = pfk_where_is(job->audit, function->context);
    const pfk_record *end = pfk_end(function);
    for (const pfk_record *node = function->records;
         (node = pfk_skip_duplicated(job->audit->pool, node, end)) < end;
         node = count_node(job, function, node)) {
        where.name = job->callers[pfk_depth_of(node)] = node->name;
        pfk_keep_earlier(&job->names[node->name].where, where);
    }
}

/* `hot` has each hot function, sorted by source file, with the value 1 if it is stale. */
static void report_stopping_files(const comparison *job, const pfk_sort_item *hot, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t stale = 0;
        for (; end < count && hot[end].key == hot[first].key; end++)
            stale += hot[end].value;
        if (end - first < STOP_FUNCTIONS || 100 * stale < STOP_PERCENT * (end - first))
            continue;
        uint32_t file = (uint32_t)hot[first].key;
        pfk_excerpt source = file ? pfk_name_excerpt(job->program->pool, file) : (pfk_excerpt){0};
        pfk_find(job->audit, PFK_RULE_BUILD_STOPS,
                 (pfk_where){.rank = pfk_hash(source.text, strlen(source.text))},
                 "%zu of %zu hot functions%s%s have another checksum; clang stops with an error "
                 "at a source file with %d hot functions of which %d%% do",
                 stale, end - first, file ? " in " : "", source.text, STOP_FUNCTIONS, STOP_PERCENT);
    }
}

/* Functions whose source file is unknown count as one module. */
static bool check_build_goes_on(const comparison *job)
{
    const pfk_profile *profile = job->audit->profile;
    pfk_summary summary;
    pfk_error err;
    if (!pfk_stated_summary(profile, false, job->audit->threads, &summary, &err))
        return false;
    pfk_thresholds thresholds = {.hot = {.has_cutoff = true, .cutoff = STOP_HOT_CUTOFF}};
    uint64_t hot_from = pfk_hot_threshold(&summary, &thresholds);
    PFK_VEC(pfk_sort_item) hot = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < profile->sample->functions.count; i++) {
        const pfk_record *root = pfk_root(&profile->sample->functions.items[i]);
        const pfk_program_function *code = job->names[root->name].code;
        if (code && root->count >= hot_from)
            ok = pfk_vec_push(&hot, (pfk_sort_item){code->file, is_stale(job, root)});
    }
    ok = ok && pfk_sort(hot.items, hot.count);
    if (ok)
        report_stopping_files(job, hot.items, hot.count);
    free(hot.items);
    return ok;
}

/* Hashes hide the suffix from the reader, but the program has the names. */
static void check_unique_flag(const comparison *job)
{
    const pfk_profile *profile = job->audit->profile;
    if ((profile->flags & (PFK_MD5 | PFK_UNIQUE_NAMES)) != PFK_MD5)
        return;
    for (size_t i = 0; i < profile->sample->functions.count; i++) {
        const pfk_function *function = &profile->sample->functions.items[i];
        uint32_t name = pfk_root(function)->name;
        const pfk_program_function *code = job->names[name].code;
        const pfk_interned *spelt = code ? pfk_name_entry(job->program->pool, code->name) : NULL;
        if (spelt && spelt->kind == PFK_NAME_STRING && pfk_name_is_guid(profile->pool, name) &&
            strstr(spelt->bytes, PFK_UNIQUE_SUFFIX))
            pfk_find(job->audit, PFK_RULE_UNIQ_FLAG, pfk_where_is(job->audit, function->context),
                     "this is %s, but the name table lacks the uniq flag, so the compiler does "
                     "not find it",
                     pfk_excerpt_of(spelt->bytes, spelt->size).text);
    }
}

static uint64_t misplaced_in(const usage *name)
{
    const pfk_remapped_samples *samples = &name->remapped;
    return pfk_saturated((pfk_u128)samples->dropped + samples->moved + samples->renamed);
}

static uint64_t lost_by(const usage *name)
{
    return PFK_MAX(PFK_MAX(name->unusable, name->at_missing_calls), misplaced_in(name));
}

static const char *cause_of(const usage *name)
{
    if (name->cause && (name->unusable || !name->has_usable))
        return name->cause;
    return misplaced_in(name) ? "its locations have changed" : "its calls have changed";
}

static void report_function(const comparison *job, const usage *name)
{
    pfk_find(job->audit, PFK_RULE_STALE_FUNCTION, name->where,
             "%s, which affects %s of the samples", cause_of(name),
             pfk_share_figure(pfk_share_of(lost_by(name), job->samples)).text);
}

/* What LLVM tries by default. It does so only with probes, and needs names for it. */
static const char *salvage_of(const comparison *job, const usage *name)
{
    if (!(job->audit->profile->flags & PFK_PROBES) || job->audit->profile->flags & PFK_MD5)
        return NULL;
    if (name->stale_checksum)
        return "clang 22 guesses where its probes went, by its calls alone";
    return name->remapped.renamed && !name->code
               ? "clang 22 finds some renamed functions, if a caller is in the same source file"
               : NULL;
}

static void note_misfit(const comparison *job, uint32_t id)
{
    const usage *name = usage_of(job, id);
    pfk_stale_function stale = {
        .samples = lost_by(name),
        .cause = cause_of(name),
        .ignored = pfk_share_of(name->unusable, job->samples),
        .at_missing_calls = pfk_share_of(name->at_missing_calls, job->samples),
        .misplaced = pfk_share_of(misplaced_in(name), job->samples),
    };
    pfk_note_misfit(job->audit, (pfk_misfit_function){
                                    id,
                                    stale,
                                    !name->code,
                                    name->cause && !name->has_usable,
                                    {name->stale_checksum,
                                     name->stale_checksum && name->code ? name->code->checksum : 0},
                                    .salvage = salvage_of(job, name)});
}

static bool report_worst(comparison *job, const pfk_remap_changes *changes)
{
    pfk_audit *audit = job->audit;
    for (size_t i = 0; i < changes->function_count; i++)
        job->names[pfk_id_of(audit, changes->functions[i].name)].remapped =
            changes->functions[i].samples;
    pfk_ranking worst = {0};
    pfk_arena names = {0};
    bool ok = true;
    for (uint32_t id = 1; ok && id < job->name_end; id++) {
        usage *name = &job->names[id];
        if (lost_by(name) || (name->cause && !name->has_usable))
            note_misfit(job, id);
        if (lost_by(name) && !name->where.rank) /* it is only a caller in contexts */
            name->where = pfk_where_is_name(audit, id);
        ok = !lost_by(name) || pfk_vec_push(&worst, (pfk_ranked){(double)lost_by(name), id});
    }
    size_t stale = worst.count;
    ok = ok && pfk_rank_names(&worst, audit->most_findings, audit->pool, &names);
    for (size_t i = 0; ok && i < worst.count; i++)
        report_function(job, &job->names[worst.items[i].item]);
    pfk_omit_findings(audit, PFK_RULE_STALE_FUNCTION, stale - worst.count);
    pfk_arena_free(&names);
    free(worst.items);
    return ok;
}

/* Without any samples, nothing shows that the profile fits. */
static double share_without(const comparison *job, pfk_u128 samples)
{
    return job->samples ? 1 - PFK_MIN((double)samples / (double)job->samples, 1) : 0;
}

static void report_match(const comparison *job, const pfk_remap_report *report)
{
    pfk_audit *audit = job->audit;
    const pfk_remapped_samples *fate = &report->samples;
    pfk_code_match match = {
        .functions = share_without(job, job->missing),
        .checksums = share_without(job, job->missing + job->stale),
        .call_sites = share_without(job, job->at_missing_calls),
        .locations = share_without(job, (pfk_u128)fate->moved + fate->renamed + fate->dropped),
        .after_remap = share_without(job, fate->dropped),
    };
    match.match = PFK_MIN(match.checksums, PFK_MIN(match.call_sites, match.locations));
    audit->verdict->match = match;
    audit->verdict->has_match = audit->verdict->has_locations = true;
    if (pfk_deny_match(audit))
        return;
    pfk_find(audit, PFK_RULE_MATCH, (pfk_where){0},
             "%s of the samples fit the program (functions %s, checksums %s, call sites %s, "
             "locations %s); remap would place %s",
             pfk_share_figure(match.match).text, pfk_share_figure(match.functions).text,
             pfk_share_figure(match.checksums).text, pfk_share_figure(match.call_sites).text,
             pfk_share_figure(match.locations).text, pfk_share_figure(match.after_remap).text);
    double least = pfk_gate_share(audit->options->min_match, PFK_DEFAULT_MIN_MATCH);
    if (pfk_is_below_gate(match.match, least))
        pfk_find(audit, PFK_RULE_LOW_MATCH, (pfk_where){0},
                 "%s of the samples fit the program, below %s; remap would place %s",
                 pfk_share_figure(match.match).text, pfk_share_figure(least).text,
                 pfk_share_figure(match.after_remap).text);
}

static bool compare(comparison *job)
{
    pfk_audit *audit = job->audit;
    for (size_t i = 0; i < audit->profile->sample->functions.count; i++)
        count_function(job, &audit->profile->sample->functions.items[i]);
    check_unique_flag(job);
    if (audit->profile->flags & PFK_PROBES && !check_build_goes_on(job))
        return false;

    pfk_remap_report report;
    pfk_remap_changes changes = {0};
    pfk_error err;
    pfk_profile *copy = audit->own ? NULL : pfk_profile_clone(audit->profile);
    if (!audit->own && !copy)
        return false;
    pfk_profile_waive_rollback(copy ? copy : audit->own);
    bool is_remapped =
        pfk_remap(copy ? copy : audit->own, job->program,
                  &(pfk_remap_options){audit->threads, .changes = &changes}, &report, &err);
    bool ok = is_remapped || err.code != PFK_E_MEMORY;
    if (is_remapped) {
        report_match(job, &report);
        ok = report_worst(job, &changes);
    } else {
        pfk_find(audit, PFK_RULE_PROGRAM_KIND, (pfk_where){0}, "%s", err.cause);
    }
    pfk_remap_changes_free(&changes);
    pfk_profile_free(copy);
    return ok;
}

bool pfk_audit_sample_program(pfk_audit *audit)
{
    if (audit->program->profile_flags || audit->program->instrumented) {
        pfk_find(audit, PFK_RULE_PROGRAM_KIND, (pfk_where){0},
                 "this is a sample profile, and the program is an instrumented build or another "
                 "kind of profile");
        return true;
    }
    comparison job = {audit, audit->program};
    job.name_end = pfk_interner_end(&audit->pool->names);
    job.names = pfk_allocate_zeroed(job.name_end, sizeof *job.names);
    job.mask = pfk_location_mask(audit->profile, job.program, NULL);
    job.callers = pfk_allocate(PFK_DEPTHS, sizeof *job.callers);
    bool ok = job.names && job.callers && pfk_audit_flow(audit) && compare(&job);
    free(job.callers);
    free(job.names);
    return ok;
}
