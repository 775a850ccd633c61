/* Rolling a profile back when a call that changes it fails. */
#include "model/change.h"

#include "base/error.h"

void pfk_profile_waive_rollback(pfk_profile *profile)
{
    profile->needs_no_rollback = true;
}

bool pfk_begin_change(pfk_transaction *change, pfk_profile *profile, pfk_error *err)
{
    *change = (pfk_transaction){profile};
    if (!profile->needs_no_rollback && !(change->backup = pfk_profile_clone(profile)))
        return pfk_fail_memory(err);
    profile->needs_no_rollback = true;
    free(atomic_exchange(&profile->name_index, NULL));
    return true;
}

bool pfk_end_change(const pfk_transaction *change, bool succeeded)
{
    if (!change->backup)
        return succeeded;
    change->profile->needs_no_rollback = false;
    if (succeeded) {
        pfk_profile_free(change->backup);
        return true;
    }
    change->profile->saturated = false;
    pfk_profile_replace(change->profile, change->backup);
    return false;
}
