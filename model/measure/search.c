/* A linear search of names in their readable forms. A suggestion goes by edit distance. */
#include "model/measure/search.h"

#include "base/error.h"
#include "base/text/demangle.h"
#include "model/measure/stacks.h"
#include "model/spelling.h"
#include "model/suffixes.h"

typedef enum closeness {
    UNRELATED,
    WITHOUT_SCOPES,
    WHOLE,
} closeness;

typedef struct search {
    pfk_buffer wanted; /* condensed */
    bool has_parameters, has_arguments;
    pfk_buffer readable, form;
} search;

/* The size of an operator's sign at `at`, such as "<<" or "()", whose brackets are not brackets. */
static size_t sign_size(const pfk_buffer *before, const char *at, const char *end)
{
    static const char word[] = "operator";
    size_t size = 0;
    if (before->size < sizeof word - 1 ||
        memcmp(before->data + before->size - (sizeof word - 1), word, sizeof word - 1) != 0)
        return 0;
    if (end - at >= 2 && !memcmp(at, "()", 2))
        return 2;
    while (at + size < end && at[size] && strchr("<>=-", at[size]))
        size++;
    return size;
}

/*
 * Set `out` to the text without spaces and ABI tags, and without the parts that the typed name
 * leaves out. With `learn`, this is the typed name: keep those parts, and note which it has.
 */
static void condense(search *job, pfk_buffer *out, const char *text, size_t size, bool learn)
{
    static const char anonymous[] = "(anonymous namespace)::";
    const char *end = text + size;
    size_t depth = 0, parentheses = 0;
    out->size = 0;
    for (const char *at = text; at < end; at++) {
        size_t rest = (size_t)(end - at);
        size_t sign = depth ? 0 : sign_size(out, at, end);
        if (sign) {
            pfk_put_bytes(out, at, sign);
            at += sign - 1;
        } else if (rest > 5 && !memcmp(at, "[abi:", 5) && memchr(at, ']', rest)) {
            at = memchr(at, ']', rest);
        } else if (rest >= sizeof anonymous && !memcmp(at, anonymous, sizeof anonymous - 1)) {
            at += sizeof anonymous - 2;
        } else if (*at != ' ') {
            /* Rust's "<Type as Trait>::f" starts with brackets that hold no arguments. */
            bool opens = *at == '<' && at > text && !parentheses;
            job->has_arguments |= learn && opens;
            job->has_parameters |= learn && *at == '(' && !depth;
            parentheses += *at == '(' && !depth;
            parentheses -= *at == ')' && !depth && parentheses;
            /* Rust writes "f::<T>" for "f<T>". */
            if (opens && (!depth || job->has_arguments) && out->size >= 2 &&
                !memcmp(out->data + out->size - 2, "::", 2))
                out->size -= 2;
            depth += opens;
            if (!depth || job->has_arguments)
                pfk_put_char(out, *at);
            depth -= depth && *at == '>';
        }
    }
}

/* The first of `stops` that is outside the angle brackets opened from `at` on; or else `end`. */
static const char *find_outside_brackets(const char *at, const char *end, const char *stops)
{
    for (size_t depth = 0; at < end && (depth || !*at || !strchr(stops, *at)); at++)
        depth += (size_t)(*at == '<') - (*at == '>' && depth);
    return at;
}

/* Append the text with each "const T" of a list as "T const", which is how demanglers write it. */
static void put_const_last(pfk_buffer *out, const char *text)
{
    static const char word[] = "const ";
    const char *end = text + strlen(text);
    bool starts_type = false;
    PFK_VEC(const char *) due = {0}; /* where the open types end */
    for (const char *at = text; at < end; at++) {
        for (; due.count && due.items[due.count - 1] <= at; due.count--)
            pfk_put_string(out, " const");
        if (starts_type && !strncmp(at, word, sizeof word - 1)) {
            out->failed |= !pfk_vec_push(&due, find_outside_brackets(at, end, "*&,)>"));
            at += sizeof word - 2;
            continue;
        }
        starts_type = *at == ' ' ? starts_type : strchr("(,<", *at) != NULL;
        pfk_put_char(out, *at);
    }
    free(due.items);
}

static bool start_search(search *job, const char *typed)
{
    *job = (search){0};
    typed += strncmp(typed, "::", 2) ? 0 : 2;
    put_const_last(&job->readable, typed);
    if (job->readable.size)
        condense(job, &job->wanted, job->readable.data, job->readable.size, true);
    return !job->wanted.failed;
}

static bool finish_search(search *job)
{
    bool ok = !job->wanted.failed && !job->readable.failed && !job->form.failed;
    pfk_buffer_free(&job->wanted);
    pfk_buffer_free(&job->readable);
    pfk_buffer_free(&job->form);
    return ok;
}

/* Set `job->form` to the symbol's readable form. False, with the symbol there, if it has none. */
static bool make_form(search *job, pfk_name symbol, pfk_demangling detail)
{
    job->readable.size = 0;
    bool is_mangled =
        pfk_put_demangled(&job->readable, symbol.string, symbol.size, detail) && job->readable.size;
    condense(job, &job->form, is_mangled ? job->readable.data : symbol.string,
             is_mangled ? job->readable.size : symbol.size, false);
    return is_mangled;
}

/* How the wanted name compares with `size` bytes of a form. */
static closeness compare_end(const search *job, const char *form, size_t size)
{
    size_t wanted = job->wanted.size;
    if (!wanted || size < wanted || memcmp(form + size - wanted, job->wanted.data, wanted) != 0)
        return UNRELATED;
    if (size == wanted)
        return WHOLE;
    return form[size - wanted - 1] == ':' ? WITHOUT_SCOPES : UNRELATED;
}

/* A signature may have a return type before the name, and qualifiers after the parameters. */
static closeness compare_signature(search *job, pfk_name symbol)
{
    if (!job->form.size)
        return UNRELATED;
    pfk_buffer name = job->form;
    job->form = (pfk_buffer){0};
    make_form(job, symbol, PFK_DEMANGLE_SIGNATURE);
    const char *form = job->form.data, *end = form + job->form.size;
    const char *start = form ? memmem(form, job->form.size, name.data, name.size) : NULL;
    job->form.failed |= name.failed;
    pfk_buffer_free(&name);
    if (!start)
        return UNRELATED;
    if (compare_end(job, form, job->form.size) == WHOLE)
        return WHOLE;
    const char *close = memrchr(start, ')', (size_t)(end - start));
    bool is_unqualified = close && job->wanted.data[job->wanted.size - 1] == ')';
    return compare_end(job, start, (size_t)((is_unqualified ? close + 1 : end) - start));
}

/*
 * Rust's methods read "<Type>::f" or "<Type as Trait>::f", and people write "Type::f" or
 * "Trait::f". `job->readable` has the demangled name.
 */
static closeness compare_method(search *job)
{
    const char *text = job->readable.data, *end = text + job->readable.size;
    const char *close = *text == '<' ? find_outside_brackets(text + 1, end, ">") : end;
    closeness best = UNRELATED;
    pfk_buffer path = {0};
    for (const char *owner = text + 1; close < end && owner < close;) {
        const char *after = find_outside_brackets(owner, close, " ");
        path.size = 0;
        pfk_put_bytes(&path, owner, (size_t)(after - owner));
        pfk_put_bytes(&path, close + 1, (size_t)(end - close - 1));
        if (path.size)
            condense(job, &job->form, path.data, path.size, false);
        closeness each = compare_end(job, job->form.data, job->form.size);
        best = PFK_MAX(best, each);
        owner = after + 1;
    }
    job->form.failed |= path.failed;
    pfk_buffer_free(&path);
    return best;
}

static closeness compare(search *job, const pfk_interned *name)
{
    pfk_name symbol = pfk_bare_symbol(name);
    if (compare_end(job, symbol.string, symbol.size) == WHOLE)
        return WHOLE;
    bool is_mangled = make_form(job, symbol, PFK_DEMANGLE_NAME);
    closeness found = compare_end(job, job->form.data, job->form.size);
    if (found || !is_mangled)
        return found;
    return job->has_parameters ? compare_signature(job, symbol) : compare_method(job);
}

static bool find_exactly(const pfk_candidates *among, const char *typed, pfk_ids *found)
{
    size_t size = strlen(typed);
    uint64_t hash = pfk_guid_of(typed, size), number;
    bool is_number = pfk_parse_guid(typed, size, &number);
    /* Reports print a file or a suffix with the demangled name, and only that tells those apart. */
    bool is_as_printed = strchr(typed, ';') || strstr(typed, " [clone ");
    pfk_buffer printed = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < among->names.count; i++) {
        uint32_t id = among->names.items[i];
        pfk_name name = pfk_public_name(among->pool, id);
        bool is_it = name.string ? name.size == size && !memcmp(name.string, typed, size)
                                 : name.guid == hash;
        printed.size = 0;
        if (is_as_printed && name.string &&
            pfk_put_readable(&printed, pfk_name_entry(among->pool, id)))
            is_it |= printed.size == size && !memcmp(printed.data, typed, size);
        is_it |= is_number && pfk_name_guid(among->pool, id) == number;
        ok = !printed.failed && (!is_it || pfk_vec_push(found, id));
    }
    pfk_buffer_free(&printed);
    return ok;
}

bool pfk_search_names(const pfk_candidates *among, const char *typed, pfk_ids *found)
{
    size_t first = found->count;
    if (!find_exactly(among, typed, found))
        return false;
    if (found->count > first)
        return true;
    search job;
    bool ok = start_search(&job, typed);
    closeness best = WITHOUT_SCOPES;
    for (size_t i = 0; ok && i < among->names.count; i++) {
        uint32_t id = among->names.items[i];
        closeness each = pfk_name_is_guid(among->pool, id)
                             ? UNRELATED
                             : compare(&job, pfk_name_entry(among->pool, id));
        if (each > best)
            found->count = first;
        best = PFK_MAX(best, each);
        ok = each < best || pfk_vec_push(found, id);
    }
    return finish_search(&job) && ok;
}

/* The end of `job->form` that has as many scopes as the wanted name. */
static pfk_name scopes_as_wanted(const search *job)
{
    size_t colons = 0, start = job->form.size;
    for (size_t i = 0; i < job->wanted.size; i++)
        colons += job->wanted.data[i] == ':';
    while (start && (job->form.data[start - 1] != ':' || colons--))
        start--;
    return (pfk_name){job->form.data + start, job->form.size - start};
}

static bool is_mangled_symbol(const char *typed)
{
    return typed[0] == '_' && (typed[1] == 'Z' || typed[1] == 'R');
}

/* The candidate whose name is the fewest slips away, or 0. Parameters and arguments are ignored. */
static uint32_t nearest(search *job, const pfk_candidates *among, const char *typed)
{
    job->has_arguments = false;
    condense(job, &job->wanted, typed, strlen(typed), false);
    const char *open = job->has_parameters ? memchr(job->wanted.data, '(', job->wanted.size) : NULL;
    job->wanted.size = open ? (size_t)(open - job->wanted.data) : job->wanted.size;
    uint32_t best = 0;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; job->wanted.size && i < among->names.count; i++) {
        uint32_t id = among->names.items[i];
        if (pfk_name_is_guid(among->pool, id))
            continue;
        pfk_name form = pfk_bare_symbol(pfk_name_entry(among->pool, id));
        if (!is_mangled_symbol(typed) && make_form(job, form, PFK_DEMANGLE_NAME) && job->form.size)
            form = scopes_as_wanted(job);
        size_t slips = pfk_typing_slips(job->wanted.data, job->wanted.size, form.string, form.size);
        best = slips < fewest ? id : best;
        fewest = PFK_MIN(fewest, slips);
    }
    return best;
}

/* The name as it reads, which can be typed again; or its symbol, if `typed` is one. */
static void put_choice(pfk_buffer *out, const pfk_pool *pool, uint32_t name, const char *typed)
{
    pfk_buffer readable = {0};
    bool reads = !is_mangled_symbol(typed) &&
                 pfk_put_readable(&readable, pfk_name_entry(pool, name)) && readable.size;
    pfk_put_format(out, "'%s'",
                   reads ? pfk_excerpt_of(readable.data, readable.size).text
                         : pfk_name_excerpt(pool, name).text);
    out->failed |= readable.failed;
    pfk_buffer_free(&readable);
}

bool pfk_fail_not_found(const pfk_candidates *among, const char *typed, pfk_error *err)
{
    search job;
    uint32_t near = start_search(&job, typed) ? nearest(&job, among, typed) : 0;
    pfk_buffer text = {.failed = !finish_search(&job)};
    pfk_put_format(&text, "there is no function '%s'", pfk_excerpt_of(typed, strlen(typed)).text);
    if (near) {
        pfk_put_string(&text, "; did you mean ");
        put_choice(&text, among->pool, near, typed);
        pfk_put_char(&text, '?');
    } else if (among->names.count && pfk_name_is_guid(among->pool, among->names.items[0])) {
        pfk_put_string(&text, "; only its exact symbol finds a name that is stored as a hash");
    }
    bool ok = text.failed ? pfk_fail_memory(err)
                          : pfk_fail(err, PFK_E_NOT_FOUND, "%.*s", (int)text.size, text.data);
    pfk_buffer_free(&text);
    return ok;
}

bool pfk_search_functions(const pfk_profile *profile, const char *typed, pfk_ids *found,
                          pfk_error *err)
{
    pfk_candidates among = {profile->pool};
    bool ok =
        (pfk_stack_names(profile, false, &among.names) && pfk_search_names(&among, typed, found)) ||
        pfk_fail_memory(err);
    ok = ok && (found->count || pfk_fail_not_found(&among, typed, err));
    free(among.names.items);
    return ok;
}

bool *pfk_mark_found(const pfk_profile *profile, const char *typed)
{
    pfk_ids found = {0};
    pfk_error err;
    bool ok =
        !typed || pfk_search_functions(profile, typed, &found, &err) || err.code != PFK_E_MEMORY;
    bool *marks =
        ok ? pfk_allocate_zeroed(pfk_interner_end(&profile->pool->names), sizeof(bool)) : NULL;
    for (size_t i = 0; marks && i < found.count; i++)
        marks[found.items[i]] = true;
    free(found.items);
    return marks;
}

bool pfk_profile_search(const pfk_profile *profile, const char *text, pfk_name *names, size_t room,
                        size_t *count, pfk_error *err)
{
    pfk_ids found = {0};
    bool ok = pfk_search_functions(profile, text, &found, err);
    *count = ok ? found.count : 0;
    for (size_t i = 0; i < PFK_MIN(*count, room); i++)
        names[i] = pfk_public_name(profile->pool, found.items[i]);
    free(found.items);
    return ok;
}
