# The page of `profkit report`, as a C array in libprofkit. Our part is view/report/page/. The bundle of
# d3-flame-graph is fetched and made here, unless it is given.
set(PROFKIT_FLAME_GRAPH "" CACHE FILEPATH
    "The report/flame-graph.js of another build, so that this one needs no npm, esbuild or network")

set(report_build ${PROJECT_BINARY_DIR}/report)
if(PROFKIT_FUZZ_ENGINE) # no target writes a page
  set(flame_graph /dev/null)
elseif(PROFKIT_FLAME_GRAPH)
  set(flame_graph ${PROFKIT_FLAME_GRAPH})
else()
  find_program(NPM npm)
  find_program(ESBUILD esbuild)
  if(NOT NPM OR NOT ESBUILD)
    message(FATAL_ERROR "Install npm and esbuild, or set PROFKIT_FLAME_GRAPH; see docs/reference/report.md")
  endif()
  set(flame_graph ${report_build}/flame-graph.js)
  file(GLOB vendor_files view/report/vendor/*.js view/report/vendor/*.json)
  add_custom_command(
    OUTPUT ${flame_graph}
    COMMAND ${CMAKE_COMMAND} -E copy ${vendor_files} ${report_build}
    COMMAND ${CMAKE_COMMAND} -DNPM=${NPM} -DESBUILD=${ESBUILD} -DOUTPUT=${flame_graph}
            -P ${CMAKE_CURRENT_LIST_DIR}/report-bundle.cmake
    DEPENDS ${vendor_files} ${CMAKE_CURRENT_LIST_DIR}/report-bundle.cmake
    COMMENT "Fetching d3-flame-graph from npm"
    VERBATIM)
endif()

file(MAKE_DIRECTORY ${report_build})
file(GLOB page_files CONFIGURE_DEPENDS view/report/page/*)
add_custom_command(
  OUTPUT ${report_build}/page.c
  COMMAND ${CMAKE_COMMAND} -DPAGE=${PROJECT_SOURCE_DIR}/view/report/page -DBUNDLE=${flame_graph}
          -DOUTPUT=${report_build}/page.c -P ${CMAKE_CURRENT_LIST_DIR}/report-embed.cmake
  DEPENDS ${page_files} ${flame_graph} ${CMAKE_CURRENT_LIST_DIR}/report-embed.cmake
  VERBATIM)
list(APPEND library_sources ${report_build}/page.c)
