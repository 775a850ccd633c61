# The libraries that read binaries, or else the build without the sources that use them.
if(PROFKIT_BINARIES)
  list(APPEND packages libelf libdw)
  find_library(ZYDIS_LIBRARY Zydis REQUIRED)
  set(zydis ${ZYDIS_LIBRARY})
else()
  set(need_binaries generate/ program/bolt/ program/code/ program/dwarf/ program/elf/ program/instr/
      program/probes/ program/load_binary program/locations/inline_tree program/locations/locations
      program/locations/site_graph program/source/from_dwarf program/source/probe_lines
      program/source/instr/increments)
  list(JOIN need_binaries | need_binaries)
  list(FILTER library_sources EXCLUDE REGEX "^(${need_binaries})")
  list(APPEND library_sources cmake/without_binaries.c)
endif()
