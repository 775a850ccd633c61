# Run by CPack on the installed tree: what Debian wants otherwise than `cmake --install` has it.
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)
set(doc ${share}/doc/profkit)

# Debian's zsh looks for site-functions only under /usr/local.
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

file(READ ${doc}/NOTICES.md notices)
file(WRITE ${doc}/copyright
     "On Debian, the Apache License, the GPL and the LGPL are in /usr/share/common-licenses:\n"
     "see /usr/share/common-licenses/Apache-2.0 for profkit's own terms.\n\n"
     "${notices}")
file(CHMOD ${doc}/copyright PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)

file(COPY_FILE ${doc}/CHANGELOG.md ${doc}/changelog)
execute_process(COMMAND gzip -9n ${doc}/changelog ${share}/man/man1/profkit.1
                COMMAND_ERROR_IS_FATAL ANY)
