/* Matching a POSIX regular expression on function keys in parallel, by name or by GUID. */
#include "convert/pattern.h"

#include <errno.h>
#include <regex.h>
#include <stdio.h>

enum {
    FUNCTIONS_PER_PIECE = 256
};

#define REGEX_FLAGS (REG_EXTENDED | REG_NOSUB)

/* What separates the names that an expression spells out. */
#define NAME_ENDS "|()^$: @"

bool pfk_check_pattern(const char *pattern, pfk_error *err)
{
    regex_t regex;
    int problem = regcomp(&regex, pattern, REGEX_FLAGS);
    if (!problem) {
        regfree(&regex);
        return true;
    }
    char cause[128];
    regerror(problem, &regex, cause, sizeof cause);
    return pfk_fail(err, problem == REG_ESPACE ? PFK_E_MEMORY : PFK_E_ARGUMENT,
                    "'%s' is not a regular expression: %s",
                    pfk_excerpt_of(pattern, strlen(pattern)).text, cause);
}

static bool has_back_references(const char *pattern)
{
    for (const char *at = pattern; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (at[1] >= '1' && at[1] <= '9')
            return true;
    return false;
}

/*
 * The C library starts afresh at each position of a key, which makes "a.*b" quadratic. Skipping to
 * the match within the expression takes one pass. NULL if that is no use or could change its
 * meaning.
 */
static char *in_one_pass(const char *pattern)
{
    char *enclosed;
    if (*pattern == '^' || !strpbrk(pattern, "*+{") || has_back_references(pattern) ||
        asprintf(&enclosed, "^([^a]|a)*(%s)", pattern) < 0)
        return NULL;
    /* If it compiles without its last parenthesis, the pattern has a literal one. */
    char *last = enclosed + strlen(enclosed) - 1;
    pfk_error err;
    *last = '\0';
    if (pfk_check_pattern(enclosed, &err)) {
        free(enclosed);
        return NULL;
    }
    *last = ')';
    return enclosed;
}

/* Each thread compiles the expression for itself, since matching takes a lock on it. */
typedef struct matcher {
    _Alignas(PFK_CACHE_LINE) regex_t regex;
    bool compiled;
    pfk_buffer key;
} matcher;

typedef struct search {
    const pfk_profile *profile;
    const char *pattern;
    char *quicker; /* the same expression, or NULL */
    bool is_literal;
    /* By name id: the name in its other spelling, string or GUID, where the pattern has that. */
    uint32_t *other_spellings;
    uint32_t exact; /* the GUID of the pattern's whole text, if the pool has it */
    matcher *matchers;
    bool *matches;
} search;

static uint32_t find_guid(const pfk_pool *pool, uint64_t guid)
{
    return pfk_interner_find(&pool->names, PFK_NAME_GUID, &guid, sizeof guid);
}

/* Pair each GUID with the word of the pattern that hashes to it. */
static bool find_strings_of_guids(search *job)
{
    pfk_pool *pool = job->profile->pool;
    job->exact = find_guid(pool, pfk_guid_of(job->pattern, strlen(job->pattern)));
    uint32_t name_end = pfk_interner_end(&pool->names);
    pfk_buffer word = {0};
    bool ok = true;
    for (const char *at = job->pattern; ok && *at; at += strspn(at, NAME_ENDS)) {
        for (word.size = 0; *at && !strchr(NAME_ENDS, *at); at++)
            pfk_put_char(&word, *(at += *at == '\\' && at[1]));
        uint32_t guid = word.size ? find_guid(pool, pfk_guid_of(word.data, word.size)) : 0;
        if (guid && guid < name_end)
            ok = (job->other_spellings[guid] = pfk_intern_string(pool, word.data, word.size)) != 0;
    }
    ok = ok && !word.failed;
    pfk_buffer_free(&word);
    return ok;
}

/* Pair the string that hashes to `guid` with it. */
static bool find_guid_of_string(search *job, uint32_t name_end, uint64_t guid)
{
    pfk_pool *pool = job->profile->pool;
    for (uint32_t name = 1; name < name_end; name++)
        if (!pfk_name_is_guid(pool, name) && pfk_name_guid(pool, name) == guid)
            return (job->other_spellings[name] = pfk_intern_guid(pool, guid));
    return true;
}

static bool find_other_spellings(search *job)
{
    const pfk_pool *pool = job->profile->pool;
    uint32_t name_end = pfk_interner_end(&pool->names);
    uint64_t guid;
    bool is_guid = pfk_parse_guid(job->pattern, strlen(job->pattern), &guid);
    if (!pool->has_guids && !is_guid)
        return true;
    job->other_spellings = pfk_allocate_zeroed(name_end, sizeof *job->other_spellings);
    return job->other_spellings &&
           (is_guid ? find_guid_of_string(job, name_end, guid) : find_strings_of_guids(job));
}

/* Try the pattern on what `own->key` holds. False for lack of memory. */
static bool try_key(const search *job, matcher *own, bool *matches)
{
    size_t size = own->key.size;
    pfk_put_char(&own->key, '\0');
    own->key.size = 0;
    if (own->key.failed)
        return false;
    if (job->is_literal) {
        *matches = memmem(own->key.data, size, job->pattern, strlen(job->pattern));
        return true;
    }
    if (!own->compiled &&
        regcomp(&own->regex, job->quicker ? job->quicker : job->pattern, REGEX_FLAGS))
        return false;
    own->compiled = true;
    /* The explicit extent is for names that hold a NUL. */
    regmatch_t extent = {0, (regoff_t)PFK_MIN(size, INT32_MAX)};
    errno = 0;
    int result = regexec(&own->regex, own->key.data, 1, &extent, REG_STARTEND);
    *matches = !result;
    /* glibc reports lack of memory as no match. */
    return !result || (result == REG_NOMATCH && errno != ENOMEM);
}

static bool try_context(const search *job, matcher *own, uint32_t context, bool *matches)
{
    pfk_pool *pool = job->profile->pool;
    pfk_frames frames = pfk_context_frames(pool, context);
    bool has_other_spellings = false;
    for (size_t i = 0; job->other_spellings && i < frames.count; i++) {
        *matches = frames.items[i].name == job->exact;
        if (*matches)
            return true;
        has_other_spellings |= job->other_spellings[frames.items[i].name] != 0;
    }
    pfk_put_context(&own->key, pool, context);
    if (!try_key(job, own, matches))
        return false;
    if (*matches || !has_other_spellings)
        return true;
    if (!pfk_rename_context(pool, job->other_spellings, &context))
        return false;
    pfk_put_context(&own->key, pool, context);
    return try_key(job, own, matches);
}

static bool try_function(void *context, unsigned worker, size_t index)
{
    const search *job = context;
    pfk_function_header function = pfk_function_header_at(job->profile, index);
    uint32_t key =
        function.context ? function.context : pfk_plain_context(job->profile->pool, function.name);
    return key && try_context(job, &job->matchers[worker], key, &job->matches[index]);
}

bool *pfk_match_keys(const pfk_profile *profile, const char *pattern, unsigned threads)
{
    size_t count = pfk_profile_function_count(profile);
    threads = pfk_thread_count(threads);
    search job = {.profile = profile,
                  .pattern = pattern,
                  .quicker = in_one_pass(pattern),
                  .is_literal = !strpbrk(pattern, "\\^$.[]|()*+?{}"),
                  .matchers = pfk_allocate_per_thread(threads, sizeof(matcher)),
                  .matches = pfk_allocate(count, sizeof(bool))};
    bool ok = job.matchers && job.matches && find_other_spellings(&job) &&
              pfk_for_each_item(count, FUNCTIONS_PER_PIECE, threads, try_function, &job);
    for (unsigned i = 0; job.matchers && i < threads; i++) {
        if (job.matchers[i].compiled)
            regfree(&job.matchers[i].regex);
        pfk_buffer_free(&job.matchers[i].key);
    }
    free(job.matchers);
    free(job.quicker);
    free(job.other_spellings);

    if (ok)
        return job.matches;
    free(job.matches);
    return NULL;
}
