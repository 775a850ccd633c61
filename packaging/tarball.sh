#!/usr/bin/env bash
# usage: packaging/tarball.sh BUILD-FOLDER
# Packs the installed tree with each shared library that it loads, glibc's aside, so that it runs
# from any folder. The libraries stay shared, as the licence of elfutils asks.
set -euo pipefail
build=$1
name=profkit-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")-linux-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
tree=$stage/$name

cmake --install "$build" --prefix "$tree" --strip >/dev/null
program=$tree/bin/profkit
library=$(find "$tree" -type f -name 'libprofkit.so.*')
bundled=$(dirname "$library")/profkit
licences=$tree/share/doc/profkit/bundled
mkdir "$bundled" "$licences"

ldd "$program" "$library" | awk '$2 == "=>" { print $3 }' | sort -u | while read -r file; do
    package=$(dpkg -S "*/$(gcc -print-multiarch)/${file##*/}" | sed -n '1s/:.*//p')
    [[ $package != libc6 ]] || continue
    install -m 644 "$file" "$bundled"
    install -m 644 "/usr/share/doc/$package/copyright" "$licences/$package.txt"
    # shellcheck disable=SC2016 # the variables are dpkg's
    dpkg-query -W -f="${file##*/}"' is from the source package ${source:Package} ${source:Version}\n' \
        "$package:$(dpkg --print-architecture)" >>"$licences/SOURCES.txt"
done
install -m 644 -t "$licences" /usr/share/common-licenses/{GPL-2,GPL-3,LGPL-3}

# Unlike a RUNPATH, an RPATH also holds for the libraries that these load in turn.
for file in "$program" "$library"; do
    patchelf --force-rpath --set-rpath "\$ORIGIN/$(realpath --relative-to="${file%/*}" "$bundled")" "$file"
done
tar -czf "$build/$name.tar.gz" --sort=name --owner=0 --group=0 --numeric-owner -C "$stage" "$name"
