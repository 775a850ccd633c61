# The demangler of libc++abi, as one object that becomes part of our library. Its symbols are
# renamed, so that it cannot clash with a program's own C++ runtime and so that it allocates through
# base/text/llvm_demangler.c. What it wants from that runtime serves only exceptions, which it never
# throws, so those references are made weak.

# Debian's LLVM 19 has the archive only in LLVM's own directory.
file(GLOB llvm_library_directories /usr/lib/llvm-*/lib)
list(REVERSE llvm_library_directories) # the newest first
find_library(CXXABI_ARCHIVE libc++abi.a PATHS ${llvm_library_directories} REQUIRED)
set(demangler_object ${PROJECT_BINARY_DIR}/llvm_demangler.o)
add_custom_command(
  OUTPUT ${demangler_object}
  COMMAND ${CMAKE_AR} x ${CXXABI_ARCHIVE} cxa_demangle.cpp.o
  COMMAND ${CMAKE_OBJCOPY} cxa_demangle.cpp.o ${demangler_object}
          --redefine-sym __cxa_demangle=pfk_llvm_demangle
          --redefine-sym malloc=pfk_llvm_demangler_malloc
          --redefine-sym realloc=pfk_llvm_demangler_realloc
          --redefine-sym free=pfk_llvm_demangler_free
          --redefine-sym __clang_call_terminate=pfk_llvm_demangler_terminate
          --redefine-sym DW.ref.__gxx_personality_v0=pfk_llvm_demangler_personality
          --wildcard -W _Z* -W _Unwind_* -W __cxa_* -W __gxx_* -W *abort_message
  DEPENDS ${CXXABI_ARCHIVE} ${CMAKE_CURRENT_LIST_FILE}
  VERBATIM)
list(APPEND library_sources ${demangler_object})
set_source_files_properties(base/text/llvm_demangler.c PROPERTIES
                            COMPILE_DEFINITIONS PFK_LLVM_DEMANGLER)
