# The page of `profkit report`, view/report/page/, as a C array in libprofkit.
set(report_page ${PROJECT_BINARY_DIR}/report/page.c)
file(GLOB page_files CONFIGURE_DEPENDS view/report/page/*)
add_custom_command(
  OUTPUT ${report_page}
  COMMAND ${CMAKE_COMMAND} -DPAGE=${PROJECT_SOURCE_DIR}/view/report/page -DOUTPUT=${report_page}
          -P ${CMAKE_CURRENT_LIST_DIR}/report-embed.cmake
  DEPENDS ${page_files} ${CMAKE_CURRENT_LIST_DIR}/report-embed.cmake
  VERBATIM)
list(APPEND library_sources ${report_page})
