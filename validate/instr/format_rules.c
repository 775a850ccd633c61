/* Whether a compiler can read an instrumentation profile, and will take it for what it is. */
#include "formats/instr/versions.h"
#include "validate/instr/rules.h"

#include <inttypes.h>

/*
 * The version of a front-end profile selects how clang hashes a function. Coverage tools ignore
 * that, so this is a fault only if the file is for a compiler.
 */
static void check_hashes(pfk_audit *audit, unsigned version)
{
    pfk_hash_evidence evidence = pfk_weigh_hashes(audit->profile);
    if (version >= PFK_INDEXED_WITH_SHORT_HASHES && evidence.long_digests)
        pfk_find(audit, PFK_RULE_COMPILER_VERSION, (pfk_where){0},
                 "version %u tells clang to expect 60-bit hashes, but %s record%s from an older "
                 "compiler with 64-bit ones, which clang will ignore as out of date",
                 version, pfk_figure_of(evidence.long_digests).text,
                 evidence.long_digests == 1 ? " is" : "s are");
    if (version < PFK_INDEXED_WITH_SHORT_HASHES && !evidence.long_digests &&
        evidence.digests >= PFK_TELLING_DIGESTS)
        pfk_find(
            audit, PFK_RULE_COMPILER_VERSION, (pfk_where){0},
            "version %u tells clang to expect 64-bit hashes, but the records have the 60-bit ones "
            "of clang 22 and later, so it will ignore most larger functions as out of date",
            version);
}

static void check_release(pfk_audit *audit, unsigned release)
{
    const pfk_profile *profile = audit->profile;
    bool is_indexed = pfk_is_stored_as(audit, "profdata");
    unsigned version = profile->instr->source.version;
    unsigned newest =
        pfk_indexed_version_of_llvm(PFK_MIN(PFK_MAX(release, PFK_OLDEST_LLVM), PFK_NEWEST_LLVM));
    if (audit->is_from_file && !is_indexed)
        pfk_find(audit, PFK_RULE_COMPILER_VERSION, (pfk_where){0},
                 "this is %s, and compilers read only indexed profiles",
                 pfk_format_name(profile->source->format));
    if (is_indexed && version > newest) {
        pfk_find(audit, PFK_RULE_COMPILER_VERSION, (pfk_where){0},
                 "LLVM %u reads versions up to %u, and this is version %u, which needs LLVM %u",
                 release, newest, version, pfk_llvm_for_indexed_version(version));
    }
    const pfk_instr_feature *features[PFK_MAX_INSTR_FEATURES];
    size_t count = pfk_instr_features(profile, features);
    for (size_t i = 0; i < count && features[i]->release > release; i++)
        pfk_find(audit, PFK_RULE_COMPILER_VERSION, (pfk_where){0},
                 "the profile has %s, which only LLVM %u and later can read", features[i]->name,
                 features[i]->release);
    if (is_indexed && !(profile->flags & PFK_IR_LEVEL))
        check_hashes(audit, version);
}

/*
 * LLVM leaves a record with bit 60 in its hash out of the summary, even in a front-end profile,
 * and before version 5 it did not. So either sum will do.
 */
static void check_summary(pfk_audit *audit, const pfk_summary *stored)
{
    const pfk_instr_profile *body = audit->profile->instr;
    pfk_u128 all = 0, plain = 0;
    for (size_t i = 0; i < body->records.count; i++) {
        const pfk_instr_record *record = &body->records.items[i];
        pfk_u128 total = record->pseudo ? 0 : pfk_instr_total(body, record);
        all += total;
        plain += record->key.hash & PFK_INSTR_CS_BIT ? 0 : total;
    }
    if (all >= PFK_INSTR_MAX_COUNT)
        return;
    const pfk_summary *cs = body->source.cs_summary;
    bool in_cs = stored->total == plain && cs && cs->total != all - plain;
    if (in_cs || (stored->total != plain && stored->total != all))
        pfk_find(audit, PFK_RULE_SUMMARY, (pfk_where){0},
                 "the %ssummary's total count is %" PRIu64 ", but the functions give %" PRIu64,
                 in_cs ? "context-sensitive " : "", in_cs ? cs->total : stored->total,
                 (uint64_t)(in_cs ? all - plain
                            : cs  ? plain
                                  : all));
}

void pfk_audit_instr_format(pfk_audit *audit)
{
    if (audit->options->for_llvm)
        check_release(audit, audit->options->for_llvm);
    if (!audit->is_from_file)
        return;
    const pfk_source *source = audit->profile->source;
    if (source->summary)
        check_summary(audit, source->summary);
    const char *ending = audit->path ? strrchr(audit->path, '.') : NULL;
    if (ending && !strcmp(ending, ".profdata") && !pfk_is_stored_as(audit, "profdata"))
        pfk_find(audit, PFK_RULE_COMPILER_FORMAT, (pfk_where){0},
                 "despite its name the file is %s, which no compiler reads",
                 pfk_format_name(source->format));
}
