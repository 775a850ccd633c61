/* The rows of the table of rules by family. */
#include "validate/families.h"

#include "validate/bolt/rules.h"
#include "validate/instr/rules.h"
#include "validate/sample/rules.h"

static const pfk_family_rules rows[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] = {PFK_RULE_COMPILER_REJECTS, PFK_RULE_COMPILER_MISREADS,
                           pfk_audit_sample_content, pfk_audit_sample_program},
    [PFK_FAMILY_BOLT] = {PFK_RULE_BOLT_REJECTS, PFK_RULE_BOLT_MISREADS, pfk_audit_bolt},
    [PFK_FAMILY_INSTR] = {PFK_RULE_COMPILER_REJECTS, PFK_RULE_COMPILER_MISREADS,
                          pfk_audit_instr_content, pfk_audit_instr_program},
};

const pfk_family_rules *pfk_rules_of(const pfk_family *family)
{
    return &rows[family->id];
}
