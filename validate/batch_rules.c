/* The rule that looks at several files together, once each has its verdict. */
#include "base/text/printable.h"
#include "validate/audit.h"

static bool is_in_same_directory(const char *a, const char *b)
{
    const char *slash = strrchr(a, '/');
    size_t size = slash ? (size_t)(slash - a) + 1 : 0;
    return !strncmp(a, b, size) && !strchr(b + size, '/');
}

/* Findings go by rule, so this one goes before those of later rules. */
static bool add_finding(pfk_arena *arena, pfk_verdict *file, pfk_rule_id rule,
                        const pfk_buffer *cause)
{
    pfk_finding added = {&pfk_rules[rule], pfk_rules[rule].severity, .offset = PFK_NO_OFFSET,
                         .cause = cause->failed ? NULL
                                                : pfk_arena_copy(arena, cause->data, cause->size)};
    pfk_finding *all = pfk_arena_allocate(arena, (file->finding_count + 1) * sizeof *all);
    if (!all || !added.cause)
        return false;
    size_t place = 0;
    for (size_t i = 0; i < file->finding_count; i++) {
        bool is_before = file->findings[i].rule <= added.rule;
        place += is_before;
        all[i + !is_before] = file->findings[i];
    }
    all[place] = added;
    file->findings = all;
    file->finding_count++;
    file->counts[added.severity]++;
    return true;
}

bool pfk_check_raws(pfk_verdict *files, size_t count, const pfk_validate_options *options,
                    pfk_arena *arena)
{
    for (size_t i = 0; i < options->disabled_count; i++)
        if (options->disabled[i] == &pfk_rules[PFK_RULE_MIXED_KINDS])
            return true;
    const pfk_verdict *first = NULL;
    bool ok = true;
    for (pfk_verdict *file = files; ok && file < files + count; file++) {
        if (!file->is_raw)
            continue;
        first = first && is_in_same_directory(first->path, file->path) ? first : file;
        const pfk_profile_kind *kind = pfk_family_of(file->flags)->kinds;
        while (kind->flag && !((first->flags ^ file->flags) & kind->flag))
            kind++;
        if (!kind->flag)
            continue;
        bool has = file->flags & kind->flag;
        pfk_buffer cause = {0};
        pfk_put_format(&cause, "this is a raw profile of the kind '%s', and ",
                       has ? kind->with : kind->without);
        pfk_put_printable(&cause, first->path, strlen(first->path));
        pfk_put_format(&cause, " of the kind '%s'", has ? kind->without : kind->with);
        ok = add_finding(arena, file, PFK_RULE_MIXED_KINDS, &cause);
        pfk_buffer_free(&cause);
    }
    return ok;
}
