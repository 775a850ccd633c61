/* Describes two builds' machine functions to the function matcher, and runs it. */
#include "remap/bolt/builds.h"

#include "base/error.h"
#include "base/memory/table.h"
#include "infer/bolt/entries.h"
#include "model/bolt/fit.h"
#include "remap/bolt/cfg/anchors.h"
#include "remap/bolt/versions.h"
#include "remap/match/pairing.h"

typedef struct build_matcher {
    pfk_build_pair *builds;
    const pfk_bolt_body *body;       /* the function being worked on */
    const pfk_bolt_body **functions; /* in a defined order */
    size_t function_count;
    PFK_VEC(pfk_machine_symbol) repeats;
    pfk_ids names; /* those of functions and callees, in name order */
    pfk_cfg_anchors cfg_anchors;
    pfk_buffer text;
} build_matcher;

void pfk_build_pair_free(pfk_build_pair *builds)
{
    pfk_code_version_free(&builds->old.version);
    pfk_code_version_free(&builds->new.version);
    free(builds->old.codes);
    free(builds->new.codes);
    pfk_program_free(builds->own_code);
}

pfk_version_symbol *pfk_symbol_in(const pfk_build *build, const pfk_pool *pool, uint32_t name)
{
    const pfk_program *program = build->version.program;
    const pfk_machine_function *found =
        program ? pfk_machine_function_named(program, pool, name) : NULL;
    return found ? &build->version.symbols[found - program->machine_functions.items] : NULL;
}

uint32_t pfk_new_name(const pfk_build_pair *builds, const pfk_version_symbol *new)
{
    uint32_t spelling = pfk_code_of(&builds->new, new)->spelling;
    return spelling ? spelling : pfk_import_name(builds->profile->pool, new->pool, new->name);
}

bool pfk_may_be_unchanged(const pfk_build_pair *builds, const pfk_machine_symbol *old,
                          const pfk_machine_symbol *new)
{
    uint32_t differing = builds->profile->flags ^ builds->flags;
    if (differing & PFK_DEPTH_FIRST || (differing & builds->flags & PFK_BLOCKS))
        return false;
    if (!pfk_is_from_elf(new))
        return builds->shares_hashes && old->machine &&
               pfk_machine_checksum(old) == pfk_machine_checksum(new);
    return !pfk_is_from_elf(old) || pfk_machine_checksum(old) == pfk_machine_checksum(new);
}

static pfk_version_symbol *add_symbol(pfk_build *build, const pfk_pool *pool, uint32_t name,
                                      pfk_machine_symbol code)
{
    build->codes[build->version.symbol_count] = code;
    return pfk_add_version_symbol(&build->version, pool, name, true);
}

static bool list_program(pfk_build *build, const pfk_program *program, size_t extra)
{
    size_t count = program ? program->machine_functions.count : 0;
    build->version = (pfk_code_version){
        program, PFK_BY_MACHINE_BLOCK, .hashes_code = true, .name_suffixes = "/(",
        .symbols = pfk_allocate(count + extra, sizeof(pfk_version_symbol))};
    build->codes = pfk_allocate(count + extra, sizeof *build->codes);
    bool ok = build->version.symbols && build->codes;
    for (size_t i = 0; ok && i < count; i++) {
        const pfk_machine_function *function = &program->machine_functions.items[i];
        ok = add_symbol(build, program->pool, function->name,
                        (pfk_machine_symbol){function, program});
    }
    return ok;
}

static bool name_symbol(pfk_build_pair *builds, uint32_t name)
{
    const pfk_pool *pool = builds->profile->pool;
    pfk_version_symbol **named = &builds->old.version.by_profile_name[name];
    *named = pfk_symbol_in(&builds->old, pool, name);
    if (!*named)
        *named = add_symbol(&builds->old, pool, name, (pfk_machine_symbol){0});
    if (*named && !(*named)->profile_name)
        (*named)->profile_name = name;
    return *named;
}

static bool list_name(build_matcher *job, pfk_table *seen, uint32_t name)
{
    uint64_t *mentions = pfk_table_at(seen, 1, name);
    job->builds->old.name_end = PFK_MAX(job->builds->old.name_end, name + 1);
    return mentions && ((*mentions)++ || pfk_vec_push(&job->names, name));
}

static bool list_names(build_matcher *job)
{
    pfk_pool *pool = job->builds->profile->pool;
    pfk_table seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < job->function_count; i++) {
        job->body = job->functions[i];
        ok = list_name(job, &seen, job->body->name);
        for (size_t k = 0; ok && k < job->body->records.count; k++) {
            const pfk_bolt_record *call = &job->body->records.items[k];
            ok = call->kind != PFK_BOLT_CALL || call->to_foreign ||
                 list_name(job, &seen, call->target);
        }
    }
    free(seen.entries);
    return ok && (!job->names.count || pfk_sort_names(pool, &job->names));
}

static bool list_old_symbols(build_matcher *job, const pfk_program *old)
{
    pfk_build *build = &job->builds->old;
    if (!job->functions || !list_names(job) ||
        !list_program(build, old, job->names.count + job->function_count))
        return false;
    build->version.by_profile_name =
        pfk_allocate_zeroed(build->name_end, sizeof(pfk_version_symbol *));
    bool ok = build->version.by_profile_name;
    for (size_t i = 0; ok && i < job->names.count; i++)
        ok = name_symbol(job->builds, job->names.items[i]);
    return ok;
}

/* By blocks, the profile describes the code itself if the old program has it otherwise. */
static pfk_machine_symbol code_for_body(const build_matcher *job, size_t index,
                                        pfk_machine_symbol code)
{
    const pfk_build_pair *builds = job->builds;
    const pfk_bolt_record *culprit;
    code.profiled = job->functions[index];
    if (!builds->own_code)
        return code;
    code.entries = job->body->head;
    if (!code.machine || code.program == builds->own_code ||
        code.machine->block_count != job->body->block_count ||
        pfk_misfit_of_body(code.machine, builds->profile->flags, job->body, &culprit)) {
        code.machine = &builds->own_code->machine_functions.items[index];
        code.program = builds->own_code;
    }
    return code;
}

/* By offsets, a function is entered by the calls to any of its names. */
static bool count_entries(const build_matcher *job)
{
    const pfk_build_pair *builds = job->builds;
    const pfk_program *old = builds->old.version.program;
    uint64_t *calls = pfk_count_entries(builds->profile, old ? old : builds->new.version.program);
    for (size_t i = 0; calls && i < job->names.count; i++) {
        uint32_t name = job->names.items[i];
        pfk_machine_symbol *callee = pfk_code_of(&builds->old, pfk_profiled_symbol(builds, name));
        pfk_add_to(&callee->entries, calls[name]);
    }
    free(calls);
    return calls;
}

static bool attach_functions(build_matcher *job)
{
    pfk_build_pair *builds = job->builds;
    for (size_t i = 0; i < job->function_count; i++) {
        job->body = job->functions[i];
        pfk_version_symbol *symbol = pfk_profiled_symbol(builds, job->body->name);
        pfk_machine_symbol *code = pfk_code_of(&builds->old, symbol);
        pfk_machine_symbol found =
            code_for_body(job, i, (pfk_machine_symbol){code->machine, code->program});
        if (!symbol->profiled) {
            *code = found;
            symbol->profiled = true;
            symbol->profile_name = job->body->name;
        } else if (!pfk_vec_push(&job->repeats, found)) {
            return false;
        } else {
            code->is_repeated = true;
        }
    }
    return builds->own_code || count_entries(job);
}

/* Where "/N" ends a local's name, the offset of N; else 0. */
static size_t number_start(const pfk_interned *name)
{
    const char *aliases = memmem(name->bytes, name->size, "(*", 2);
    size_t end = aliases ? (size_t)(aliases - name->bytes) : name->size;
    size_t start = end;
    while (start && name->bytes[start - 1] >= '0' && name->bytes[start - 1] <= '9')
        start--;
    return start && start < end && name->bytes[start - 1] == '/' ? start : 0;
}

static bool has_name(const pfk_pool *pool, const pfk_buffer *name)
{
    return pfk_interner_find(&pool->names, PFK_NAME_STRING, name->data, name->size);
}

/* Whether either version has several locals of this name, whose numbers may then have changed. */
static bool is_numbered(build_matcher *job, const pfk_pool *pool, uint32_t name)
{
    const pfk_interned *entry = pfk_name_entry(pool, name);
    size_t start = number_start(entry);
    if (!start)
        return false;
    job->text.size = 0;
    pfk_put_bytes(&job->text, entry->bytes, start);
    pfk_put_char(&job->text, '2');
    return job->text.failed || entry->bytes[start] != '1' || has_name(pool, &job->text) ||
           has_name(job->builds->new.version.program->pool, &job->text);
}

static bool try_name(build_matcher *job, pfk_version_symbol *old, uint32_t name,
                     bool trusts_numbers)
{
    pfk_build_pair *builds = job->builds;
    pfk_version_symbol *new = pfk_symbol_in(&builds->new, old->pool, name);
    if (!new || new->match)
        return false;
    const pfk_machine_symbol *from = pfk_code_of(&builds->old, old);
    const pfk_machine_symbol *to = pfk_code_of(&builds->new, new);
    if (!trusts_numbers && from->machine && is_numbered(job, old->pool, name) &&
        pfk_machine_checksum(from) != pfk_machine_checksum(to))
        return false;
    old->same_name = old->match = new;
    new->same_name = new->match = old;
    return true;
}

/* The name with the source file, which an alias has, says more than the plain number. */
static void match_by_name(build_matcher *job, bool trusts_numbers)
{
    pfk_build *build = &job->builds->old;
    for (int by_own_name = 0; by_own_name < 2; by_own_name++) {
        for (uint32_t i = 0; i < build->version.symbol_count; i++) {
            pfk_version_symbol *old = &build->version.symbols[i];
            const pfk_machine_symbol *code = &build->codes[i];
            size_t aliases = !by_own_name && pfk_is_from_elf(code) ? code->machine->alias_count : 0;
            for (size_t k = 0; k < aliases && !old->match; k++)
                if (number_start(pfk_name_entry(old->pool, old->name)))
                    try_name(job, old, code->machine->aliases[k], trusts_numbers);
            if (by_own_name && !old->match)
                try_name(job, old, old->name, trusts_numbers);
        }
    }
}

/* All that a profile by offsets shows of a function is what it calls. */
static bool describe_calls(build_matcher *job, pfk_variant *variant, const pfk_bolt_body *function)
{
    pfk_build_pair *builds = job->builds;
    job->body = function;
    variant->calls = pfk_arena_allocate(&builds->old.version.arena,
                                        (job->body->records.count + 1) * sizeof(pfk_call));
    for (size_t i = 0; variant->calls && i < job->body->records.count; i++) {
        const pfk_bolt_record *call = &job->body->records.items[i];
        if (call->kind == PFK_BOLT_CALL && !call->to_foreign && !call->from_foreign)
            variant->calls[variant->call_count++] =
                (pfk_call){pfk_profiled_symbol(builds, call->target)};
    }
    return variant->calls;
}

/* The function matcher needs the functions that no name matched, and all that were profiled. */
static bool describe_build(build_matcher *job, pfk_build *build)
{
    for (uint32_t i = 0; i < build->version.symbol_count; i++) {
        pfk_version_symbol *symbol = &build->version.symbols[i];
        const pfk_machine_symbol *code = &build->codes[i];
        if (symbol->same_name && !symbol->profiled && !symbol->same_name->profiled)
            continue;
        if (code->machine ? !pfk_describe_anchors(job->builds, build, symbol->variant,
                                                  &job->cfg_anchors, &build->version.arena)
                          : code->profiled && !describe_calls(job, symbol->variant, code->profiled))
            return false;
    }
    return true;
}

static bool lacks_a_name(const pfk_code_version *old)
{
    for (const pfk_version_symbol *symbol = old->symbols; symbol < old->symbols + old->symbol_count;
         symbol++)
        if (symbol->profile_name && !symbol->same_name &&
            strcmp(pfk_name_entry(symbol->pool, symbol->name)->bytes, PFK_UNKNOWN_PLACE) != 0)
            return true;
    return false;
}

/* From here on, `same_name` is set only if the match answers to the name in the profile. */
static void finalize_names(pfk_build_pair *builds)
{
    const pfk_code_version *version = &builds->old.version;
    for (pfk_version_symbol *old = version->symbols; old < version->symbols + version->symbol_count;
         old++) {
        pfk_version_symbol *new = old->match;
        if (!new || !old->profile_name)
            continue;
        pfk_machine_symbol *code = pfk_code_of(&builds->old, old);
        code->may_be_unchanged = pfk_may_be_unchanged(builds, code, pfk_code_of(&builds->new, new));
        bool keeps_name =
            pfk_symbol_in(&builds->new, builds->profile->pool, old->profile_name) == new;
        old->same_name = keeps_name ? new : NULL;
        new->same_name = keeps_name ? old : NULL;
        if (keeps_name && !builds->new.version.program->profile_flags)
            pfk_code_of(&builds->new, new)->spelling = old->profile_name;
    }
}

static bool add_repeats(build_matcher *job)
{
    pfk_build_pair *builds = job->builds;
    for (size_t i = 0; i < job->repeats.count; i++) {
        uint32_t name = job->repeats.items[i].profiled->name;
        const pfk_version_symbol *first = pfk_profiled_symbol(builds, name);
        pfk_version_symbol *added =
            add_symbol(&builds->old, first->pool, first->name, job->repeats.items[i]);
        if (!added)
            return false;
        pfk_variant *variant = added->variant;
        *added = *first;
        added->variant = variant;
        added->profile_name = name;
    }
    return true;
}

/* Unlike samples, hashes show for sure that a profile is of another build. */
static pfk_build_relation relation_of(const pfk_build_pair *builds)
{
    const pfk_code_version *old = &builds->old.version;
    pfk_build_relation relation = pfk_relation_between(old, &builds->new.version);
    bool differs =
        pfk_compare_build_ids(builds->profile, builds->new.version.program) == PFK_OTHER_BUILD_ID;
    for (size_t i = 0; !differs && builds->shares_hashes && i < old->symbol_count; i++) {
        const pfk_version_symbol *symbol = &old->symbols[i];
        differs = symbol->profiled && symbol->same_name &&
                  symbol->variant->checksum != symbol->same_name->variant->checksum;
    }
    return relation == PFK_SIMILAR_BUILD && differs ? PFK_UNKNOWN_BUILD : relation;
}

static bool pair(build_matcher *job, unsigned threads)
{
    pfk_code_version *old = &job->builds->old.version;
    pfk_code_version *new = &job->builds->new.version;
    match_by_name(job,
                  job->repeats.count); /* in a sum of builds, only names hold versions together */
    if (lacks_a_name(old)) {
        if (!describe_build(job, &job->builds->old) || !describe_build(job, &job->builds->new))
            return false;
        new->relation = relation_of(job->builds);
        if (!pfk_match_functions(old, new, threads))
            return false;
        match_by_name(job, true);
    }
    finalize_names(job->builds);
    return add_repeats(job);
}

/* Two profiles are best compared by their hashes, and an ELF file's blocks go by address. */
static bool is_of_use(const pfk_program *old, const pfk_profile *profile, const pfk_program *new)
{
    if (!old || !(profile->flags & PFK_BLOCKS))
        return old;
    if (old->profile_flags)
        return !((old->profile_flags ^ profile->flags) & PFK_NUMBERING_FLAGS);
    return !new->profile_flags && !(profile->flags & PFK_DEPTH_FIRST);
}

bool pfk_match_builds(pfk_build_pair *builds, const pfk_profile *profile, const pfk_program *old,
                      const pfk_program *new, unsigned threads, pfk_error *err)
{
    *builds = (pfk_build_pair){profile};
    if (profile->flags & PFK_BLOCKS && !pfk_program_of_profile(profile, &builds->own_code, err))
        return false;
    builds->shares_hashes = profile->flags & new->profile_flags & PFK_BLOCKS &&
                            !((profile->flags ^ new->profile_flags) & PFK_STD_HASH);
    builds->flags = (profile->flags & ~(uint32_t)PFK_NUMBERING_FLAGS) |
                    (new->profile_flags & PFK_NUMBERING_FLAGS);
    if (builds->flags & PFK_BLOCKS) /* only offsets can have been translated */
        builds->flags &= ~(uint32_t)PFK_BOLTED;
    builds->keeps_unknown_functions = new->sampled && builds->flags == profile->flags;
    builds->is_one_build = pfk_compare_build_ids(profile, new) == PFK_SAME_BUILD_ID;
    old = is_of_use(old, profile, new) ? old : builds->own_code;
    builds->shares_fingerprints = old && !old->profile_flags && !new->profile_flags;
    build_matcher job = {builds, .functions = pfk_versions_in_order(profile),
                         .function_count = profile->bolt->functions.count};
    bool ok = list_old_symbols(&job, old) && list_program(&builds->new, new, 0) &&
              attach_functions(&job) && pair(&job, threads);
    free(job.functions);
    free(job.repeats.items);
    free(job.names.items);
    free(job.cfg_anchors.items);
    pfk_buffer_free(&job.text);
    return ok || pfk_fail_memory(err);
}
