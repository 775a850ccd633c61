# The shared library, and how the program is linked for use.

# It is made of the static library's objects, in which all but the PFK_API functions are hidden.
# Until version 1, each minor version may change the ABI.
set(abi_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(version_script ${PROJECT_BINARY_DIR}/libprofkit.map)
file(CONFIGURE OUTPUT ${version_script}
     CONTENT "PROFKIT_${abi_version} { global: pfk_*; local: *; };\n")
add_library(libprofkit_shared SHARED $<TARGET_OBJECTS:libprofkit> ${demangler_object})
add_library(profkit::profkit ALIAS libprofkit_shared)
set_target_properties(libprofkit_shared PROPERTIES
                      OUTPUT_NAME profkit EXPORT_NAME profkit
                      VERSION ${PROJECT_VERSION} SOVERSION ${abi_version}
                      LINK_DEPENDS ${version_script})
target_include_directories(libprofkit_shared
                           INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
add_dependencies(libprofkit_shared libprofkit) # which makes the demangler's object
target_link_libraries(libprofkit_shared PRIVATE demangler_table ${dependencies})
target_link_options(libprofkit_shared PRIVATE
                    LINKER:--version-script=${version_script},--no-undefined,--as-needed)

# find_archives(RESULT NAME...): the static libraries of those names that are installed.
function(find_archives result)
  set(archives)
  foreach(name ${ARGN})
    find_library(${name}_archive lib${name}.a HINTS ${LIBRARIES_LIBRARY_DIRS} NO_CACHE)
    if(${name}_archive)
      list(APPEND archives ${${name}_archive})
    endif()
  endforeach()
  set(${result} ${archives} PARENT_SCOPE)
endfunction()

# Loading libraries is most of the time that a small profile takes. Debian has no static Zydis.
if(PROFKIT_STATIC_ELFUTILS AND PROFKIT_BINARIES)
  find_archives(archives dw elf z lzma bz2)
  # Debian 13's static elfutils calls functions that none of its archives has.
  include(CheckFunctionExists)
  block()
    set(CMAKE_REQUIRED_LIBRARIES ${archives} ${LIBRARIES_LINK_LIBRARIES})
    check_function_exists(dwarf_begin STATIC_ELFUTILS_LINKS)
  endblock()
  if(STATIC_ELFUTILS_LINKS)
    target_link_libraries(profkit PRIVATE ${archives})
  endif()
endif()
if(PROFKIT_STATIC_LIBRARIES)
  find_archives(archives zstd deflate md yaml)
  target_link_libraries(profkit PRIVATE ${archives})
endif()
# Exported, our copy of zstd would stand in for the one that a newer libelf loads.
target_link_options(profkit PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
