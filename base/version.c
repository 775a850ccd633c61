/* The library's version, which the build defines. */
#include <profkit/profkit.h>

const char *pfk_version(void)
{
    return PFK_VERSION;
}
