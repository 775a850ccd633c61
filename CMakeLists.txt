cmake_minimum_required(VERSION 3.25)
project(profkit VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "tools for the profiles that drive compiler optimisation")

option(PROFKIT_TESTS "Build the tests, which need Check" OFF)
option(PROFKIT_BENCH "Build the benchmark programs" OFF)
option(PROFKIT_WERROR "Treat compiler warnings as errors" OFF)
option(PROFKIT_INSTALL "Define what to install and package" ${PROJECT_IS_TOP_LEVEL})
option(PROFKIT_BINARIES "Read ELF files, which needs elfutils and Zydis" ON)
option(PROFKIT_STATIC_LIBRARIES "Link the program with the static zstd and its like, to start sooner" OFF)
option(PROFKIT_STATIC_ELFUTILS "And with the static elfutils; mind its licence before you distribute that" OFF)
option(PROFKIT_LLVM_DEMANGLER "Demangle C++20 constraints too; needs libc++abi.a of LLVM 18 or later" OFF)
set(PROFKIT_SANITIZE "" CACHE STRING "The value for -fsanitize, such as address,undefined")
set(PROFKIT_FUZZ_ENGINE "" CACHE STRING "Build the fuzz targets and link them with this")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PROFKIT_WERROR})

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
# Without contraction, results in floating point are the same on every processor.
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wvla -Wno-missing-field-initializers -ffp-contract=off)
if(PROFKIT_SANITIZE)
  add_compile_options(-fsanitize=${PROFKIT_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${PROFKIT_SANITIZE})
  # An empty array is a null pointer here, and its end is that plus 0. C defines this since N3322,
  # for older standards too, but clang 19 still reports it.
  if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_LESS 20)
    add_compile_options(-fno-sanitize=pointer-overflow)
  endif()
endif()

if(PROFKIT_FUZZ_ENGINE)
  add_compile_definitions(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION) # OSS-Fuzz's name for it
  # The targets run where no library is installed.
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
  set(PKG_CONFIG_ARGN --static)
endif()

set(library_folders base model formats program infer remap convert merge validate view generate)
list(TRANSFORM library_folders APPEND /*.c OUTPUT_VARIABLE library_patterns)
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${library_patterns})
set(packages libzstd libdeflate zlib libmd yaml-0.1)
include(cmake/binaries.cmake)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET ${packages})
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)

if(PROFKIT_LLVM_DEMANGLER)
  include(cmake/demangler.cmake)
endif()
include(cmake/report.cmake)

add_library(libprofkit STATIC ${library_sources})
add_library(profkit::static ALIAS libprofkit)
set_target_properties(libprofkit PROPERTIES OUTPUT_NAME profkit EXPORT_NAME static)
target_compile_definitions(libprofkit PRIVATE PFK_VERSION="${PROJECT_VERSION}")
target_include_directories(libprofkit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                      PRIVATE .)
target_include_directories(libprofkit SYSTEM PRIVATE ${XXHASH_INCLUDE})
set(dependencies PkgConfig::LIBRARIES ${IBERTY_LIBRARY} ${zydis} Threads::Threads m)
target_link_libraries(libprofkit PRIVATE "$<BUILD_INTERFACE:${dependencies}>")

add_library(demangler_table OBJECT cmake/demangler_table.c)

# The program sees the public headers only.
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(profkit ${program_sources})
target_link_libraries(profkit PRIVATE demangler_table libprofkit)
target_include_directories(profkit PRIVATE .)

if(NOT PROFKIT_SANITIZE AND NOT PROFKIT_FUZZ_ENGINE)
  include(cmake/link.cmake)
  if(PROFKIT_INSTALL)
    include(cmake/install.cmake)
    include(cmake/package.cmake)
  endif()
endif()

if(PROFKIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  foreach(name merge in_memory)
    add_executable(example_${name} examples/${name}.c)
    target_link_libraries(example_${name} PRIVATE libprofkit)
    add_dependencies(examples_examples example_${name})
  endforeach()
  # For the warnings and for clang-tidy.
  add_library(without_binaries OBJECT cmake/without_binaries.c)
  target_include_directories(without_binaries PRIVATE . include)
  add_executable(example_machine examples/machine/machine.c)
endif()
if(PROFKIT_TESTS OR PROFKIT_FUZZ_ENGINE)
  add_subdirectory(fuzz)
endif()
if(PROFKIT_BENCH)
  add_subdirectory(bench)
endif()
