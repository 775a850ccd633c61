#include <profkit/profkit.h>

const char *pfk_version(void)
{
    return PFK_VERSION;
}
