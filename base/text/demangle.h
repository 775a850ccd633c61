/* Symbol names as a programmer wrote them: C++ (Itanium) and Rust (legacy and v0). */
#ifndef PFK_BASE_TEXT_DEMANGLE_H
#define PFK_BASE_TEXT_DEMANGLE_H

#include "base/memory/buffer.h"

/* Back references let a short symbol stand for exponentially much text. */
enum {
    PFK_MAX_DEMANGLED_SIZE = 256 << 10
};

typedef enum pfk_demangling {
    PFK_DEMANGLE_SIGNATURE, /* "ns::A::f<int>(char) const [clone .cold]" */
    PFK_DEMANGLE_NAME,      /* "ns::A::f<int>" */
} pfk_demangling;

/*
 * Append the readable form of a symbol; BOLT's ending "/1" is no part of it. False, with nothing
 * appended, if it is not mangled, or is far longer than real symbols in either form. The text may
 * hold any bytes, and is spelled as GNU or LLVM would. Concurrent calls are safe.
 */
bool pfk_put_demangled(pfk_buffer *out, const char *symbol, size_t size, pfk_demangling detail);

#endif
