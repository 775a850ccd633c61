/* Invented C++ names. */
#ifndef BENCH_SUPPORT_NAMES_H
#define BENCH_SUPPORT_NAMES_H

#include "base/memory/buffer.h"

/* Append a mangled name, another for each `id`. Like real ones, many share long prefixes. */
void put_mangled_name(pfk_buffer *out, uint64_t seed, uint64_t id);

#endif
