/* Auditing many files side by side. */
#include "validate/validate.h"
#include "formats/families.h"
#include "remap/identity.h"
#include "validate/explanation.h"
#include "validate/families.h"
#include "validate/programs.h"

typedef struct result {
    pfk_validation validation; /* first, since this is what the caller gets */
    pfk_verdict *files;
    pthread_mutex_t lock; /* guards the arena */
    pfk_arena arena;
} result;

typedef struct batch {
    const char *const *paths;
    const pfk_bytes *contents; /* of the one file, if it is in memory */
    const pfk_validate_options *options;
    unsigned threads_per_file;
    const pfk_profile *profile; /* the one profile, if there is no file */
    pfk_profile *
        *kept; /* if not NULL, this gets the one file's profile, which has to be readable */
    pfk_name_map *kept_pairing;
    result *out;
} batch;

/*
 * The other rules still say how little fits, so they get `accepted`: a view of the program that
 * allows the mismatch. They also report a program of the wrong kind. False for lack of memory.
 */
static bool check_identity(pfk_audit *audit, pfk_program *accepted)
{
    if (!audit->program)
        return true;
    pfk_error err;
    bool belongs = pfk_check_belongs(audit->profile, audit->program, audit->threads, &err);
    if (!belongs && err.remedy == PFK_REMEDY_ALLOW_MISMATCH)
        pfk_find(audit, PFK_RULE_WRONG_PROGRAM, (pfk_where){0}, "%s", err.cause);
    *accepted = *audit->program;
    pfk_program_allow_mismatch(accepted);
    audit->program = accepted;
    return belongs || err.code != PFK_E_MEMORY;
}

/* The rules against the program run last, since they may change the profile. */
static bool run_rules(pfk_audit *audit, bool has_baseline, pfk_error *err)
{
    const pfk_family_rules *rules = pfk_rules_of(audit->profile->family);
    bool explains = audit->program && audit->options->function;
    if (audit->program && !pfk_mark_functions(audit))
        return pfk_fail_memory(err);
    if (explains && !pfk_start_explanations(audit, err))
        return false;
    return (rules->check_content(audit) && (!has_baseline || pfk_audit_baseline(audit)) &&
            (!audit->program || !rules->check_program || rules->check_program(audit)) &&
            pfk_audit_directory(audit) && (!explains || pfk_finish_explanations(audit))) ||
           pfk_fail_memory(err);
}

static bool check_profile(pfk_audit *audit, pfk_error *err)
{
    audit->verdict->flags = audit->profile->flags;
    bool is_comparable = audit->is_complete && pfk_profile_function_count(audit->profile);
    pfk_program *joined = NULL;
    pfk_program accepted;
    bool ok = (!is_comparable || pfk_choose_program(audit, &joined, err)) &&
              (check_identity(audit, &accepted) || pfk_fail_memory(err)) &&
              run_rules(audit, is_comparable && audit->options->baseline, err);
    audit->program = NULL;
    pfk_program_free(joined);
    return ok;
}

/* Give the audit its profile, unless the file is too damaged for that. */
static bool load(const batch *job, pfk_audit *audit, pfk_error *err)
{
    if (job->profile) {
        audit->profile = job->profile;
        audit->pool = pfk_pool_share(job->profile->pool);
        return true;
    }
    pfk_input *input;
    bool opened = job->contents ? pfk_input_open_memory(job->contents->bytes, job->contents->size,
                                                        &input, err)
                                : pfk_input_open(audit->path, &input, err);
    audit->warnings = job->kept ? job->options->read.warnings : (pfk_warnings){0};
    bool ok = (opened ? pfk_audit_file(audit, input) : pfk_audit_failure(audit, err)) ||
              pfk_fail_memory(err);
    pfk_input_close(input);
    if (!ok || !job->kept)
        return ok;
    *job->kept = audit->own;
    audit->own = NULL;
    if (!audit->is_complete)
        *err = audit->fault;
    return audit->is_complete;
}

/* Switching one rule off must not switch off, in silence, all that its fault keeps from running. */
static void report_skipped_checks(pfk_audit *audit)
{
    for (size_t rule = 0; rule < PFK_RULES; rule++)
        if (audit->found[rule].severity == PFK_ERROR && audit->found[rule].count)
            return;
    const pfk_validate_options *options = audit->options;
    bool lacks_match = pfk_wants_program(options) && !audit->verdict->has_match;
    bool lacks_similarity = options->baseline && !audit->verdict->has_similarity;
    if ((lacks_match && options->min_match.is_set) ||
        (lacks_similarity && options->min_similarity.is_set))
        audit->found[PFK_RULE_UNCHECKED].severity = PFK_ERROR;
    const char *skipped = !audit->profile || !audit->is_complete ? "read in full"
                          : lacks_match                          ? "compared with the program"
                          : lacks_similarity                     ? "compared with the baseline"
                                                                 : NULL;
    if (skipped)
        pfk_find(audit, PFK_RULE_UNCHECKED, (pfk_where){0},
                 "the file was not %s, because of a fault whose rule is off", skipped);
}

static bool audit_file(void *context, unsigned worker, size_t index, pfk_error *err)
{
    (void)worker;
    const batch *job = context;
    const char *path = job->paths[index];
    pfk_verdict *verdict = &job->out->files[index];
    pfk_audit audit;
    pfk_audit_start(&audit, job->options, job->threads_per_file, verdict);
    audit.path = path;
    audit.kept_pairing = job->kept_pairing;
    bool ok = load(job, &audit, err) && (!audit.profile || check_profile(&audit, err));
    report_skipped_checks(&audit);

    const char *name = pfk_input_name(path);
    pthread_mutex_lock(&job->out->lock);
    ok = ok && (((verdict->path = pfk_arena_copy(&job->out->arena, name, strlen(name))) &&
                 pfk_audit_conclude(&audit, &job->out->arena)) ||
                pfk_fail_memory(err));
    pthread_mutex_unlock(&job->out->lock);
    pfk_audit_free(&audit);
    return ok || pfk_fail_in(err, name);
}

static void sum_up(pfk_validation *validation, bool strict)
{
    for (size_t i = 0; i < validation->file_count; i++)
        for (size_t severity = 0; severity < PFK_SEVERITIES; severity++)
            validation->counts[severity] += validation->files[i].counts[severity];
    validation->passed =
        !validation->counts[PFK_ERROR] && !(strict && validation->counts[PFK_WARNING]);
}

static bool validate(batch job, size_t count, pfk_validation **validation, pfk_error *err)
{
    *validation = NULL;
    job.options = job.options ? job.options : &(const pfk_validate_options){0};
    job.out = calloc(1, sizeof *job.out);
    if (!job.out)
        return pfk_fail_memory(err);
    pfk_lock_init(&job.out->lock);
    job.out->files = pfk_allocate_zeroed(count, sizeof *job.out->files);
    job.out->validation = (pfk_validation){job.out->files, count};
    unsigned threads = pfk_thread_count(job.options->read.threads);
    job.threads_per_file = count ? (unsigned)((threads + count - 1) / count) : 1;
    if (!(job.out->files || pfk_fail_memory(err)) ||
        !pfk_parallel_for(count, threads, audit_file, &job, err) ||
        !(pfk_check_raws(job.out->files, count, job.options, &job.out->arena) ||
          pfk_fail_memory(err))) {
        pfk_validation_free(&job.out->validation);
        return false;
    }
    *validation = &job.out->validation;
    sum_up(*validation, job.options->strict);
    return true;
}

bool pfk_validate_files(const char *const *paths, size_t count, const pfk_validate_options *options,
                        pfk_validation **validation, pfk_error *err)
{
    return validate((batch){paths, NULL, options}, count, validation, err);
}

bool pfk_validate_memory(const void *data, size_t size, const char *path,
                         const pfk_validate_options *options, pfk_validation **validation,
                         pfk_error *err)
{
    return validate((batch){&path, &(pfk_bytes){data, size}, options}, 1, validation, err);
}

bool pfk_validate_profile(const pfk_profile *profile, const char *name,
                          const pfk_validate_options *options, pfk_validation **validation,
                          pfk_error *err)
{
    return validate((batch){&name, NULL, options, .profile = profile}, 1, validation, err);
}

bool pfk_read_and_validate(const char *path, const pfk_validate_options *options,
                           pfk_profile **profile, pfk_name_map *pairing,
                           pfk_validation **validation, pfk_error *err)
{
    *profile = NULL;
    if (!validate((batch){&path, NULL, options, .kept = profile, pairing}, 1, validation, err))
        return false;
    /* The rules saw the whole file, so the options that leave some of it out apply only now. */
    const pfk_family_io *io = pfk_io_of((*profile)->family);
    return !io->apply_options ||
           io->apply_options(*profile, (*profile)->source->format, &options->read, err);
}

void pfk_validation_free(pfk_validation *validation)
{
    if (!validation)
        return;
    result *whole = (result *)validation;
    pfk_arena_free(&whole->arena);
    free(whole->files);
    free(whole);
}
