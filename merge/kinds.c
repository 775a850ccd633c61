/* Refusing to merge profiles of different families, or of kinds whose counts do not add up. */
#include "merge/job.h"

enum {
    BASE_DISCRIMINATOR_BITS = 8
};

uint32_t pfk_strict_kinds(const pfk_read_options *read)
{
    bool fs_is_reconciled =
        read->assume_fs ||
        (read->fs_discriminator_bits && read->fs_discriminator_bits <= BASE_DISCRIMINATOR_BITS);
    return pfk_kind_flags() & ~(uint32_t)(fs_is_reconciled ? PFK_FS_DISCRIMINATORS : 0);
}

bool pfk_fail_mixing(const pfk_merge_job *job, pfk_error *err)
{
    const pfk_input_outcome *first = job->outcomes;
    while (!first->has_functions)
        first++;
    const pfk_input_outcome *other = first;
    uint32_t strict = pfk_strict_kinds(&job->options->read);
    while (!other->has_functions || !((other->flags ^ first->flags) & strict))
        other++;
    uint32_t differing = (other->flags ^ first->flags) & strict;
    const pfk_family *family = pfk_family_of(other->flags);
    const pfk_family *first_family = pfk_family_of(first->flags);
    if (family != first_family) {
        pfk_error_set(err, PFK_E_MISMATCH, 0, PFK_NO_OFFSET,
                      "cannot merge this %s profile with the %s one in %.600s", family->name,
                      first_family->name, pfk_name_of_outcome(job, first));
        /* A family's conversion gives a sample profile, which is the one without a mark. */
        if (!family->mark || !first_family->mark)
            err->remedy = family->conversion ? family->conversion : first_family->conversion;
        return pfk_fail_in(err, pfk_name_of_outcome(job, other));
    }
    const pfk_profile_kind *kind = family->kinds;
    while (!(differing & kind->flag))
        kind++;
    bool has = other->flags & kind->flag;
    pfk_error_set(err, PFK_E_MISMATCH, 0, PFK_NO_OFFSET,
                  "cannot merge this %s profile with the %s one in %.600s%s",
                  has ? kind->with : kind->without, has ? kind->without : kind->with,
                  pfk_name_of_outcome(job, first), kind->advice);
    err->remedy = kind->remedy;
    return pfk_fail_in(err, pfk_name_of_outcome(job, other));
}
