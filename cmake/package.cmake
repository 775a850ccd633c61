# The Debian package that `cpack` makes.
set(CPACK_PACKAGE_CONTACT "The profkit project" CACHE STRING
    "The package's maintainer, as NAME <ADDRESS>")

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package-layout.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_DESCRIPTION
    "profkit converts, merges, checks and generates the profiles that LLVM, GCC
and BOLT optimise with, and carries stale ones over to new code.

This package holds the program, the C library with its headers, and a job for
Apache Spark.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Only linking with the static library needs these.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS libbz2-dev libdeflate-dev libdw-dev libiberty-dev
       libmd-dev libyaml-dev libzstd-dev libzydis-dev zlib1g-dev)
include(CPack)
