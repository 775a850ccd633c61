/* The rules about the file itself. The reader does the looking; this names what it sees. */
#include "validate/families.h"

static pfk_where where_of(const pfk_error *what, uint32_t name)
{
    bool has_position = what->line || what->offset != PFK_NO_OFFSET;
    uint64_t position = what->line ? what->line : has_position ? what->offset : 0;
    return (pfk_where){has_position, what->line, position, .name = name};
}

static pfk_rule_id rule_of_code(pfk_code code)
{
    switch (code) {
    case PFK_E_IO:
        return PFK_RULE_UNREADABLE;
    case PFK_E_NOT_FOUND:
    case PFK_E_UNSUPPORTED:
        return PFK_RULE_UNSUPPORTED;
    case PFK_E_LIMIT:
        return PFK_RULE_LIMIT;
    case PFK_E_EMPTY:
    case PFK_E_TRUNCATED:
        return PFK_RULE_TRUNCATED;
    case PFK_E_MISMATCH:
        return PFK_RULE_MIXED_KINDS;
    default:
        return PFK_RULE_SYNTAX;
    }
}

static pfk_rule_id rule_of(const pfk_audit *audit, pfk_diagnostic diagnostic, pfk_code code)
{
    static const pfk_rule_id rules[PFK_DIAGNOSTIC_KINDS] = {
        [PFK_DIAGNOSTIC_SECTION_TABLE] = PFK_RULE_SECTION_TABLE,
        [PFK_DIAGNOSTIC_SECTION_ORDER] = PFK_RULE_SECTION_ORDER,
        [PFK_DIAGNOSTIC_OFFSET_TABLE] = PFK_RULE_OFFSET_TABLE,
        [PFK_DIAGNOSTIC_UNIQUE_FLAG] = PFK_RULE_UNIQ_FLAG,
    };
    const pfk_family *family = audit->observer.family ? audit->observer.family : pfk_family_of(0);
    if (diagnostic == PFK_DIAGNOSTIC_REJECTED || diagnostic == PFK_DIAGNOSTIC_MISREAD)
        return diagnostic == PFK_DIAGNOSTIC_REJECTED ? pfk_rules_of(family)->rejects
                                                     : pfk_rules_of(family)->misreads;
    return diagnostic == PFK_DIAGNOSTIC_BY_CODE ? rule_of_code(code) : rules[diagnostic];
}

static void report(pfk_audit *audit, pfk_rule_id rule, const pfk_error *what, uint32_t name)
{
    /* Allowing the loss is an option of the commands that write. */
    bool has_advice = audit->options->advice_for && what->remedy != PFK_REMEDY_ALLOW_LOSS;
    const char *advice = has_advice ? audit->options->advice_for(what->remedy) : NULL;
    pfk_find(audit, rule, where_of(what, name), "%s%s%s", what->cause, advice ? "; " : "",
             advice ? advice : "");
}

/* Of the faults that would have stopped an ordinary reader, keep the first in the file. */
static void note_fault(pfk_audit *audit, const pfk_error *fault)
{
    if (audit->is_complete || where_of(fault, 0).position < where_of(&audit->fault, 0).position)
        audit->fault = *fault;
    audit->is_complete = false;
}

static void see_diagnostic(void *user, pfk_diagnostic diagnostic, const pfk_error *what,
                           pfk_pool *pool, uint32_t name)
{
    pfk_audit *audit = user;
    pthread_mutex_lock(&audit->lock);
    if (!audit->pool)
        audit->pool = pfk_pool_share(pool);
    if (diagnostic == PFK_DIAGNOSTIC_BY_CODE)
        note_fault(audit, what);
    pthread_mutex_unlock(&audit->lock);
    report(audit, rule_of(audit, diagnostic, what->code), what, name);
}

/* What an overflow leaves behind, the content rules find and locate. */
static void see_warning(void *user, const pfk_error *warning)
{
    pfk_audit *audit = user;
    if (audit->warnings.warn)
        audit->warnings.warn(audit->warnings.user, warning);
    pfk_rule_id if_cut =
        audit->observer.positions_are_lines ? PFK_RULE_FINAL_NEWLINE : PFK_RULE_NO_VALUES;
    if (warning->code != PFK_E_OVERFLOW)
        report(audit, warning->code == PFK_E_TRUNCATED ? if_cut : PFK_RULE_IGNORED_DATA, warning,
               0);
}

bool pfk_audit_failure(pfk_audit *audit, const pfk_error *err)
{
    if (err->code == PFK_E_MEMORY)
        return false;
    note_fault(audit, err);
    report(audit, rule_of(audit, audit->observer.failure, err->code), err, 0);
    return true;
}

static bool is_named_for_a_compiler(const char *path)
{
    const char *ending = path ? strrchr(path, '.') : NULL;
    for (size_t id = 0; ending && id < PFK_FAMILY_COUNT; id++) {
        const pfk_family_rules *rules = pfk_rules_of(pfk_families[id]);
        for (size_t i = 0; i < PFK_COUNT_OF(rules->endings) && rules->endings[i]; i++)
            if (!strcmp(ending, rules->endings[i]))
                return true;
    }
    return false;
}

static void check_format(pfk_audit *audit, const pfk_input *input)
{
    const pfk_format *format = audit->profile->source->format;
    /* YAML and compressed files are how profiles are kept, and are fine if their names say so. */
    bool is_packed = pfk_input_is_packed(input);
    if ((is_packed || format == pfk_format_named("yaml")) && is_named_for_a_compiler(audit->path))
        pfk_find(audit, PFK_RULE_COMPILER_FORMAT, (pfk_where){true},
                 "despite its name the file is %s, which no compiler reads",
                 is_packed ? "zstd or gzip" : "YAML");
    if (format == pfk_format_named("partial"))
        pfk_find(audit, PFK_RULE_COMPILER_FORMAT, (pfk_where){true},
                 "no compiler reads an unfinished merge, from --keep-versions");
}

bool pfk_audit_file(pfk_audit *audit, pfk_input *input)
{
    pfk_read_options options = audit->options->read;
    options.threads = audit->threads;
    options.warnings = (pfk_warnings){see_warning, audit};
    /* The stored summary and the offset table are those of the whole file. */
    options.fs_discriminator_bits = 0;
    options.only_function = NULL;
    options.only_sections = options.as_stored = false;
    audit->observer = (pfk_observer){see_diagnostic, audit, audit->most_findings,
                                     .wants_records = pfk_wants_program(audit->options)};
    audit->is_from_file = true;
    pfk_error err;
    bool ok = pfk_read_observed(input, pfk_input_name(audit->path), &options, &audit->observer,
                                &audit->own, &err);
    audit->profile = audit->own;
    /* What the reader understood, and dropped as useless, stops no other command either. */
    if (!audit->observer.has_unread_data)
        audit->found[PFK_RULE_IGNORED_DATA].severity = PFK_WARNING;
    for (pfk_diagnostic diagnostic = 0; diagnostic < PFK_DIAGNOSTIC_KINDS; diagnostic++)
        if (!audit->is_off[rule_of(audit, diagnostic, PFK_OK)])
            audit->found[rule_of(audit, diagnostic, PFK_OK)].count +=
                audit->observer.unshown[diagnostic];
    if (!ok)
        return pfk_audit_failure(audit, &err);
    if (!audit->pool)
        audit->pool = pfk_pool_share(audit->profile->pool);
    check_format(audit, input);
    return pfk_audit_index(audit);
}
