/* The rules for BOLT's profiles. */
#ifndef PFK_VALIDATE_BOLT_RULES_H
#define PFK_VALIDATE_BOLT_RULES_H

#include "validate/audit.h"

/* Those against the program too, since the balance of flow depends on which functions are stale. */
PFK_NODISCARD bool pfk_audit_bolt(pfk_audit *audit);

#endif
