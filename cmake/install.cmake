# What `cmake --install` puts where. No installed file names the prefix, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The program describes itself from its option tables.
function(install_output_of arguments file destination)
  set(path ${PROJECT_BINARY_DIR}/manuals/${file})
  add_custom_command(OUTPUT ${path} COMMAND profkit ${arguments} > ${path} DEPENDS profkit VERBATIM)
  target_sources(manuals PRIVATE ${path})
  install(FILES ${path} DESTINATION ${destination})
endfunction()

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manuals)
add_custom_target(manuals ALL)
install_output_of("manual" profkit.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_output_of("completion;--shell=bash" profkit
                  ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install_output_of("completion;--shell=zsh" _profkit ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

install(TARGETS profkit)
install(TARGETS libprofkit_shared libprofkit EXPORT profkit
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/profkit TYPE INCLUDE)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE NOTICES.md SECURITY.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS)
install(DIRECTORY contrib/ci DESTINATION ${CMAKE_INSTALL_DOCDIR}/contrib)
install(FILES contrib/spark/merge.py DESTINATION ${CMAKE_INSTALL_DATADIR}/profkit/spark)

# Users of the static library link its dependencies by name, wherever they have them.
list(TRANSFORM CMAKE_C_IMPLICIT_LINK_DIRECTORIES PREPEND -L OUTPUT_VARIABLE searched_anyway)
foreach(flags LIBRARIES_LDFLAGS LIBRARIES_STATIC_LDFLAGS)
  list(REMOVE_ITEM ${flags} ${searched_anyway})
  list(APPEND ${flags} -liberty -pthread -lm)
  if(PROFKIT_BINARIES)
    list(APPEND ${flags} -lZydis)
  endif()
endforeach()
target_link_libraries(libprofkit INTERFACE "$<INSTALL_INTERFACE:${LIBRARIES_LDFLAGS}>")

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/profkit)
install(EXPORT profkit NAMESPACE profkit:: FILE profkitConfig.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(profkitConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/profkitConfigVersion.cmake DESTINATION ${cmake_folder})

# Requires.private would make users of the shared library install the dependencies' headers.
string(JOIN " " private_libraries ${LIBRARIES_STATIC_LDFLAGS})
file(RELATIVE_PATH libraries_to_headers
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/profkit.pc.in profkit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/profkit.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
