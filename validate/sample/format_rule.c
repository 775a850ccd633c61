/* What the compiler cannot read, or loses, in the format that a sample profile is stored in. */
#include "formats/sample/text/text.h"
#include "validate/sample/rules.h"

enum {
    FIRST_WITH_VTABLES = 22,
    FIRST_WITH_VERSION_104 = 23,
};

static bool has_vtables(const pfk_profile *profile)
{
    const pfk_functions *functions = &profile->sample->functions;
    for (size_t i = 0; i < functions->count; i++)
        for (const pfk_record *record = functions->items[i].records;
             record < pfk_end(&functions->items[i]); record++)
            if (pfk_kind_of(record) == PFK_VTABLE)
                return true;
    return false;
}

void pfk_audit_sample_format(pfk_audit *audit)
{
    const pfk_format *format = audit->profile->source->format;
    if (format == pfk_format_named("compact"))
        pfk_find(audit, PFK_RULE_COMPILER_FORMAT, (pfk_where){true},
                 "current compilers no longer read the compact binary format");
    unsigned release = audit->options->for_llvm;
    if (release && release < FIRST_WITH_VTABLES && has_vtables(audit->profile))
        pfk_find(audit, PFK_RULE_COMPILER_VERSION, (pfk_where){true},
                 "compilers before LLVM %d refuse a profile with vtables", FIRST_WITH_VTABLES);
    if (audit->observer.is_newest_version && release < FIRST_WITH_VERSION_104)
        pfk_find(audit, release ? PFK_RULE_COMPILER_VERSION : PFK_RULE_COMPILER_FORMAT,
                 (pfk_where){true}, "compilers before LLVM 23 refuse format version 104");
    if (!(format->keeps_in_directives & PFK_KEEPS_FLAGS))
        return;
    uint32_t flags = audit->profile->flags;
    if (audit->options->read.assume_fs) /* so the compiler is told too */
        flags &= ~(uint32_t)PFK_FS_DISCRIMINATORS;
    static const uint32_t unseen[] = {PFK_FS_DISCRIMINATORS, PFK_PARTIAL};
    for (size_t i = 0; i < PFK_COUNT_OF(unseen); i++)
        if (flags & unseen[i])
            pfk_find(audit, PFK_RULE_COMPILER_FORMAT, (pfk_where){true, true, 1},
                     "the compiler skips " PFK_DIRECTIVE " lines, and so misses the flag '%s'",
                     pfk_flag_name(unseen[i]));
}
