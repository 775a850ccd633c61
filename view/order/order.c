/* pfk_write_order(): each family has its own evidence for an order. */
#include "view/families.h"

bool pfk_write_order(const pfk_profile *profile, const char *path, const pfk_order_options *options,
                     pfk_error *err)
{
    static const pfk_order_options defaults;
    return pfk_view_of(profile)->write_order(profile, path, options ? options : &defaults, err);
}
