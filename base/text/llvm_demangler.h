/* The demangler of LLVM's libc++abi, which the CMake option PROFKIT_LLVM_DEMANGLER builds in. */
#ifndef PFK_BASE_TEXT_LLVM_DEMANGLER_H
#define PFK_BASE_TEXT_LLVM_DEMANGLER_H

#include "base/text/demangle.h"

/* As pfk_put_demangled(), for C++ alone. Always false in a build without this demangler. */
bool pfk_put_demangled_by_llvm(pfk_buffer *out, const char *symbol, pfk_demangling detail);

#endif
