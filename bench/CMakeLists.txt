# Each C file here is a program; those in support/ are shared.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(bench_support STATIC ${support_sources})
target_include_directories(bench_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(bench_support PUBLIC libprofkit PkgConfig::LIBRARIES m)

file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(source ${programs})
  cmake_path(GET source STEM name)
  add_executable(bench_${name} ${source})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(bench_${name} PRIVATE bench_support)
endforeach()

# accuracy/store.py compiles lbrsim for itself. This is for the warnings and for clang-tidy.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  file(GLOB lbrsim_sources CONFIGURE_DEPENDS accuracy/lbrsim/*.c)
  add_library(lbrsim OBJECT ${lbrsim_sources})
  target_compile_options(lbrsim PRIVATE -mgeneral-regs-only -fno-builtin)
endif()
