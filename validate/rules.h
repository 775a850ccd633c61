/* The rules, in the order of their table and of a report. */
#ifndef PFK_VALIDATE_RULES_H
#define PFK_VALIDATE_RULES_H

#include <profkit/validate.h>

typedef enum pfk_rule_id {
    /* The file. */
    PFK_RULE_UNREADABLE,
    PFK_RULE_UNSUPPORTED,
    PFK_RULE_SYNTAX,
    PFK_RULE_LIMIT,
    PFK_RULE_TRUNCATED,
    PFK_RULE_FINAL_NEWLINE,
    PFK_RULE_SECTION_TABLE,
    PFK_RULE_SECTION_ORDER,
    PFK_RULE_OFFSET_TABLE,
    PFK_RULE_SUMMARY,
    PFK_RULE_GUID_NAMES,
    PFK_RULE_UNIQ_FLAG,
    PFK_RULE_COMPILER_REJECTS,
    PFK_RULE_COMPILER_MISREADS,
    PFK_RULE_COMPILER_FORMAT,
    PFK_RULE_UNCHECKED,
    PFK_RULE_IGNORED_DATA,
    /* The content. */
    PFK_RULE_EMPTY,
    PFK_RULE_SATURATED,
    PFK_RULE_TOTAL_BELOW_PARTS,
    PFK_RULE_MIXED_KINDS,
    PFK_RULE_CHECKSUM_CONFLICT,
    PFK_RULE_SEVERAL_CHECKSUMS,
    PFK_RULE_ATTRIBUTE_CONFLICT,
    PFK_RULE_ATTRIBUTE_MISMATCH,
    /* Against the code. */
    PFK_RULE_PROGRAM_KIND,
    PFK_RULE_BUILD_STOPS,
    PFK_RULE_LOW_MATCH,
    PFK_RULE_MATCH,
    PFK_RULE_STALE_FUNCTION,
    PFK_RULE_FLOW_IMBALANCE,
    /* Against the last good profile. */
    PFK_RULE_KIND_CHANGED,
    PFK_RULE_FLAGS_CHANGED,
    PFK_RULE_LOW_SIMILARITY,
    PFK_RULE_TOTAL_COLLAPSED,
    PFK_RULE_HOT_VANISHED,
    PFK_RULES
} pfk_rule_id;

extern const pfk_rule pfk_rules[PFK_RULES];

static inline size_t pfk_rule_index(const pfk_rule *rule)
{
    return (size_t)(rule - pfk_rules);
}

#endif
