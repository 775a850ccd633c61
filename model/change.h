/*
 * A public call that changes a profile does so whole or not at all:
 *
 *     pfk_transaction change;
 *     return pfk_begin_change(&change, profile, err) &&
 *            pfk_end_change(&change, work(profile, err));
 *
 * Such calls may call each other; only the outermost keeps a copy to roll back to.
 */
#ifndef PFK_MODEL_CHANGE_H
#define PFK_MODEL_CHANGE_H

#include "model/profile.h"

typedef struct pfk_transaction {
    pfk_profile *profile;
    pfk_profile *backup; /* NULL if none is needed */
} pfk_transaction;

PFK_NODISCARD bool pfk_begin_change(pfk_transaction *change, pfk_profile *profile, pfk_error *err);

/* Roll the profile back unless the work `succeeded`, and return that. */
PFK_NODISCARD bool pfk_end_change(const pfk_transaction *change, bool succeeded);

#endif
