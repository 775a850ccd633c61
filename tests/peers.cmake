# The tests call their peers by plain names, such as clang and llvm-profdata. This is the one place
# that says which programs those are: it fills the folder `peers`, which comes first on their PATH.
set(PROFKIT_LLVM_VERSION 22 CACHE STRING "The release of LLVM that the tests take as the judge")

set(peers_folder ${PROJECT_BINARY_DIR}/peers)
file(MAKE_DIRECTORY ${peers_folder})

function(add_peer name program)
  find_program(peer ${program} NO_CACHE)
  file(REMOVE ${peers_folder}/${name})
  if(peer)
    file(CREATE_LINK ${peer} ${peers_folder}/${name} SYMBOLIC)
  endif()
endfunction()

foreach(name clang clang++ FileCheck ld.lld llvm-bolt llvm-cov llvm-cxxfilt llvm-dwarfdump llvm-nm
             llvm-objcopy llvm-objdump llvm-profdata llvm-profgen llvm-readelf llvm-symbolizer
             merge-fdata opt perf2bolt)
  add_peer(${name} ${name}-${PROFKIT_LLVM_VERSION})
endforeach()
# A release that still writes the compact binary format.
add_peer(old-llvm-profdata llvm-profdata-14)
# The release of GCC whose reading of profiles the tests know.
add_peer(gcc gcc-12)
