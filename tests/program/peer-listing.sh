#!/usr/bin/env bash
# Usage: peer-listing.sh probes|owners
# Prints what LLVM's tools find in the file "binary", in the form of peers_test.c's own listings.
set -euo pipefail

# "NAME has CHECKSUM" for each function, and "NAME ID KIND" for each probe that the file "unwritten"
# does not list.
probes() {
    llvm-profgen --binary binary --show-disassembly-only --show-pseudo-probe -o unused |
        awk '/^GUID:/ { name = $4 }
             /^Hash:/ { print name, "has", $2 }
             /Probe.:/ { print $3, $5, $($6 == "Type:" ? 7 : 9) }' |
        grep -vxFf unwritten
}

# "ADDRESS NAME FILE LINE" of the innermost function at each address that starts a line of "ours".
owners() {
    cut -d ' ' -f 1 ours | llvm-symbolizer -e binary -a --verbose --no-demangle |
        awk '/^0x/ { at = $1; getline name }
             /start filename/ { file = $4; sub(".*/", "", file) }
             /start line/ && at { print at, name, file, $4; at = "" }'
}

case $1 in
probes) probes ;;
owners) owners ;;
*) exit 2 ;;
esac
