/* What profiles and programs share of attributes. The other rules are in sample/attributes.h. */
#ifndef PFK_MODEL_ATTRIBUTES_H
#define PFK_MODEL_ATTRIBUTES_H

#include <profkit/profile.h>

/* These describe a function, and belong on every context and inlined copy of it. */
#define PFK_FUNCTION_ATTRIBUTES (PFK_ALWAYS_INLINE | PFK_NOINLINE)

/* `attributes` with these function attributes instead: noinline beats always and should inline. */
static inline uint32_t pfk_with_function_attributes(uint32_t attributes, uint32_t of_function)
{
    attributes &= ~(uint32_t)PFK_FUNCTION_ATTRIBUTES;
    if (of_function & PFK_NOINLINE)
        return (attributes | PFK_NOINLINE) & ~(uint32_t)PFK_SHOULD_INLINE;
    return attributes | (of_function & PFK_ALWAYS_INLINE);
}

/* The attribute with this name, or 0. */
uint32_t pfk_attribute_named(const char *name, size_t size);

#endif
