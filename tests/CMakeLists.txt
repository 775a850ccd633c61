pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
include(peers.cmake)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               PROGRAM_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC libprofkit PkgConfig::CHECK m)

# tests/tools/A_B.c is the program A-B, which scripts can call.
add_custom_target(test_tools)
file(GLOB tool_sources CONFIGURE_DEPENDS tools/*.c)
foreach(source ${tool_sources})
  cmake_path(GET source STEM stem)
  string(REPLACE _ - name ${stem})
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(test_tools ${name})
endforeach()

# So is the benchmark's inventor of raw profiles.
add_executable(random-raws ${PROJECT_SOURCE_DIR}/bench/raws.c
                           ${PROJECT_SOURCE_DIR}/bench/support/names.c
                           ${PROJECT_SOURCE_DIR}/bench/support/random.c)
set_target_properties(random-raws PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(random-raws PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(random-raws PRIVATE libprofkit m)
add_dependencies(test_tools random-raws)

# A test that needs more than a compiler, Check and any LLVM says so on a line "Needs: perf, BOLT".
# That becomes its label, by which ./dev leaves it to test-all. "Needs: LLVM 22" alone means that it
# compares with that release, and is left out only where the LLVM is another.
function(label_by_needs name source)
  file(STRINGS ${source} line REGEX "^(/\\* )?Needs: ")
  if(line MATCHES "Needs: ([^*]*[^* .])")
    set_tests_properties(${name} PROPERTIES LABELS "${CMAKE_MATCH_1}")
  endif()
endfunction()

# A script skips itself by exit status 80, which CI does not allow.
set(if_skipped SKIP_REGULAR_EXPRESSION)
if(DEFINED ENV{CI})
  set(if_skipped FAIL_REGULAR_EXPRESSION)
endif()

# tests/A/B/NAME.t is a script that drives the command line, and becomes the test A_B_NAME.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.t)
foreach(script ${scripts})
  string(REGEX REPLACE "\\.t$" "" name ${script})
  string(REPLACE / _ name ${name})
  add_custom_target(${name})
  add_dependencies(${name} profkit test_tools)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-script.sh ${PROJECT_BINARY_DIR}
                                ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES ${if_skipped} "# Ran 1 tests, 1 skipped")
  label_by_needs(${name} ${script})
endforeach()

# tests/A/B/NAME_test.c calls the library, and becomes the program and the test A_B_NAME_test. Any
# other C file in that folder is shared by the folder's tests.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(source ${test_sources})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET source STEM stem)
  string(REPLACE / _ prefix ${folder})
  set(name ${prefix}_${stem})
  add_executable(${name} ${source})

  file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
  list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
  if(helpers AND NOT TARGET ${prefix}_helpers)
    add_library(${prefix}_helpers STATIC ${helpers})
    target_link_libraries(${prefix}_helpers PUBLIC test_support)
  endif()
  target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:${prefix}_helpers> test_support)
  add_dependencies(${name} profkit test_tools)
  add_test(NAME ${name} COMMAND ${name})
  label_by_needs(${name} ${source})
endforeach()

# What tests/headers/together_test.c includes.
set(header_patterns ${library_folders} include cli)
list(TRANSFORM header_patterns REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.h")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${header_patterns})
list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
list(JOIN headers "" includes)
file(CONFIGURE OUTPUT generated/all_headers.h CONTENT "${includes}")
target_include_directories(headers_together_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

if(PROFKIT_LLVM_DEMANGLER)
  target_compile_definitions(base_text_demangle_test PRIVATE PFK_LLVM_DEMANGLER)
endif()

# The random graphs and their judge are the benchmark's.
foreach(name graphs opt random)
  target_sources(infer_solver_flow_test PRIVATE ${PROJECT_SOURCE_DIR}/bench/support/${name}.c)
endforeach()

# What tests/robust/faults_test.c makes fail, besides malloc() and its kin.
foreach(call pfk_arena_allocate pfk_arena_copy pfk_intern pfk_intern_batch regcomp
             read pread64 write fsync close linkat rename)
  target_link_options(robust_faults_test PRIVATE LINKER:--wrap=${call})
endforeach()
target_sources(robust_faults_test PRIVATE robust/faults/inject.c)

set(PROFKIT_SPARK_PYTHON "" CACHE STRING "A Python that has pyspark, to test contrib/spark")
if(PROFKIT_SPARK_PYTHON)
  add_custom_target(spark_test DEPENDS profkit)
  add_test(NAME spark_test
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/spark/with-cluster.sh ${PROFKIT_SPARK_PYTHON}
                   ${CMAKE_CURRENT_SOURCE_DIR}/spark/spark_test.py $<TARGET_FILE:profkit>)
  # It takes longest, so it starts first.
  set_tests_properties(spark_test PROPERTIES COST 100 LABELS Spark)
endif()
