/* The words for attributes in files and messages. */
#include "model/attributes.h"

#include "base/memory/memory.h"

static const char *const attribute_names[] = {
    "was-inlined", "should-inline", "counted-in-base", "always-inline", "noinline",
};

const char *pfk_attribute_name(uint32_t attribute)
{
    for (size_t i = 0; i < PFK_COUNT_OF(attribute_names); i++)
        if (attribute == 1U << i)
            return attribute_names[i];
    return NULL;
}

uint32_t pfk_attribute_named(const char *name, size_t size)
{
    for (size_t i = 0; i < PFK_COUNT_OF(attribute_names); i++)
        if (strlen(attribute_names[i]) == size && !memcmp(attribute_names[i], name, size))
            return 1U << i;
    return 0;
}
