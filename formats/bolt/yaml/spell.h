/* Keys and values as LLVM's YAML writer spells them. */
#ifndef PFK_FORMATS_BOLT_YAML_SPELL_H
#define PFK_FORMATS_BOLT_YAML_SPELL_H

#include "base/memory/buffer.h"

/* Each of these puts `before`, and then the value. */

void pfk_bolt_put_hex(pfk_buffer *out, const char *before, uint64_t value);

/* The bytes are UTF-8. */
void pfk_bolt_put_string(pfk_buffer *out, const char *before, const char *bytes, size_t size);

#endif
