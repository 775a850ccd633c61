/*
 * All of the product's headers compile together, so no two give one name different meanings. The
 * build lists them in all_headers.h.
 */
#include "all_headers.h"

#include "tests/support/test.h"

TEST(the_list_has_public_and_internal_headers)
{
    ck_assert_ptr_nonnull(pfk_format_named("extbinary"));
    ck_assert_uint_gt(sizeof(pfk_program_function), 0);
}
