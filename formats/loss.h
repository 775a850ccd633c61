/* What a format cannot hold is refused by name, or dropped with a warning. */
#ifndef PFK_FORMATS_LOSS_H
#define PFK_FORMATS_LOSS_H

#include "formats/format.h"

/* Warn that `what` is dropped if that is `allowed`, or else fail. */
PFK_NODISCARD bool pfk_announce_loss(const pfk_write_options *options, bool allowed,
                                     const char *what, pfk_error *err);

typedef struct pfk_name_roles {
    const uint8_t *of; /* by name id, below `name_end`: bits of pfk_role */
    uint32_t name_end;
    uint32_t written; /* the roles that matter */
} pfk_name_roles;

/*
 * Announce the names that the format cannot spell. `*bad_roles` starts as NULL, and stays so if
 * there are none. Else it has by name id the roles in which the name has to go, for the caller to
 * free().
 */
PFK_NODISCARD bool pfk_find_unspellable(const pfk_profile *profile, pfk_name_roles roles,
                                        const pfk_write_options *options, uint8_t **bad_roles,
                                        pfk_error *err);

#endif
