#!/usr/bin/env bash
# Meet profkit as a new user does, outside the checkout: clone it, build it, install it, package it,
# and build programs against it.
set -euo pipefail
source=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -o errtrace
cd "$work"
unset "${!GIT_@}" LD_LIBRARY_PATH
cmake -DPROJECT_BINARY_DIR="$work" -P "$source/tests/peers.cmake"
PATH=$work/peers:$PATH

clone=$work/clone
prefix=$work/moved
fleet=$clone/examples/fleet
strict=(-Wall -Wextra -pedantic -Werror)

# must_not COMMAND...: `!` would not stop the script.
must_not() {
    if "$@"; then
        echo "$0: should have failed: $*" >&2
        exit 1
    fi
}

# What is cloned is the working tree as `git add --all` would commit it.
a_clone_runs_the_demo_and_installs() {
    local git=(git --git-dir=origin.git --work-tree="$source" -c user.name=test -c user.email=)
    git init -q --bare origin.git
    "${git[@]}" add --all
    "${git[@]}" commit -q --no-verify --no-gpg-sign -m "The tree under test"
    git clone -q "file://$work/origin.git" "$clone"
    # GCC warns of other things than clang, some of them only when it optimises.
    cmake -S "$clone" -B "$clone/build" -G Ninja -DCMAKE_C_COMPILER=gcc -DPROFKIT_WERROR=ON >log
    "$clone/dev" demo >log || { cat log && false; }
    llvm-profdata merge --sample --text "$fleet" -o expected.txt
    cmp expected.txt "$clone/build/demo/fleet.txt"
    "$clone/dev" build all
    "$clone/dev" package >log
    DESTDIR=$work/stage cmake --install "$clone/build" --prefix /opt/profkit >log
    [[ -z $(git -C "$clone" status --porcelain) ]]
}

the_tarball_needs_only_glibc() {
    mkdir 'an odd place'
    tar -xzf "$clone"/build/profkit-*.tar.gz --strip-components=1 -C 'an odd place'
    ln -s "$work/an odd place/bin/profkit" linked
    runs_the_main_job ./linked
    ldd 'an odd place/bin/profkit' 'an odd place'/lib*/libprofkit.so | grep ' => ' >found
    grep -q 'libZydis.* => .*an odd place' found
    must_not grep -vE 'an odd place|^\s*lib[cm]\.so' found
    grep -q '^libdw.* elfutils ' 'an odd place/share/doc/profkit/bundled/SOURCES.txt'
}

# reconfigure CMAKE-OPTION...: the defaults and these, with the objects that are already there.
reconfigure() {
    cmake "$clone/build" -U 'PROFKIT_STATIC_*' -U PROFKIT_LLVM_DEMANGLER -U PROFKIT_BENCH "$@" >log
    cmake --build "$clone/build" -- --quiet
    runs_the_main_job "$clone/build/profkit"
    needed_by "$clone/build/profkit" >found
}

by_default_the_libraries_are_shared() {
    reconfigure
    [[ $(grep -cE '^lib(zstd|deflate|md|yaml|dw|elf)' found) == 6 ]]
}

one_option_leaves_out_elfutils_and_zydis() {
    local profkit=$clone/build/profkit
    reconfigure -DPROFKIT_BINARIES=OFF
    must_not grep -E 'lib(dw|elf|Zy)' found
    ninja -C "$clone/build" -t inputs profkit | grep '\.c\.o$' | xargs ninja -C "$clone/build" -t deps >found
    grep -q /zstd.h found
    must_not grep -E '/(libelf|gelf|dwarf)\.h|/elfutils/|/Zy' found
    "$profkit" validate fleet.afdo --program "$fleet/host-1.txt" >log 2>&1
    must_not "$profkit" validate fleet.afdo --program "$profkit" 2>found
    must_not "$profkit" generate fleet.afdo --program "$profkit" -o out.afdo 2>>found
    [[ $(grep -c 'built without elfutils and Zydis' found) == 2 ]]
}

# Afterwards the build is gone, so nothing can lean on it.
the_installed_tree_can_be_moved() {
    mv stage/opt/profkit "$prefix"
    [[ -z $(find stage -type f) ]]
    mv "$clone"/build/profkit_*.deb profkit.deb
    rm -rf "$clone/build"
    must_not grep -rIl -e "$work" -e /opt/profkit -e /usr/local "$prefix"/lib* "$prefix/include"
    libraries=$(dirname "$(find "$prefix" -name libprofkit.a)")

    runs_the_main_job "$prefix/bin/profkit"
    "$prefix/bin/profkit" manual | cmp - "$prefix/share/man/man1/profkit.1"
    grep -q '^complete ' "$prefix/share/bash-completion/completions/profkit"
    grep -q '^#compdef profkit' "$prefix/share/zsh/site-functions/_profkit"
}

runs_the_main_job() {
    rm -f fleet.afdo
    "$1" merge "$fleet" -o fleet.afdo
    "$1" convert fleet.afdo --to text | cmp expected.txt -
}

needed_by() {
    readelf -d "$@" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u
}

the_package_holds_all_that_it_needs() {
    dpkg-deb -x profkit.deb root
    runs_the_main_job root/usr/bin/profkit
    gzip -t root/usr/share/man/man1/profkit.1.gz
    [[ -s root/usr/share/zsh/vendor-completions/_profkit ]]
    cmp "$clone/contrib/spark/merge.py" root/usr/share/profkit/spark/merge.py
    grep -q 'Eric Biggers' root/usr/share/doc/profkit/copyright

    local depends library owner
    depends=" $(dpkg-deb -f profkit.deb Depends | tr , ' ') "
    for library in $(needed_by root/usr/bin/profkit "$(find root -name libprofkit.so)"); do
        owner=$(dpkg -S "*/$(gcc -print-multiarch)/$library" | cut -d: -f1)
        [[ $depends == *" $owner "* ]]
    done
    build_with_pkg_config "$(dirname "$(find "$work/root" -name libprofkit.a)")" gcc g++
}

only_the_api_is_exported() {
    gcc -E -P -I"$prefix/include" "$prefix"/include/profkit/*.h | tr '\n;' ' \n' |
        sed -n 's/.*visibility("default")[^;]*\b\(pfk_[a-z0-9_]*\)(.*/\1/p' | sort -u >declared
    grep -qx pfk_merge declared
    nm -D --defined-only "$libraries/libprofkit.so" | awk '$2 != "A" { print $3 }' >exported
    must_not grep -v '@@PROFKIT_' exported
    sed 's/@.*//' exported | sort | diff declared -
    nm -g --defined-only "$libraries/libprofkit.a" | awk 'NF == 3 { print $3 }' >defined
    grep -qx pfk_merge defined
    must_not grep -v ^pfk_ defined
}

# See NOTICES.md.
linking_keeps_to_the_licences() {
    local file
    for file in "$prefix/bin/profkit" "$libraries/libprofkit.so"; do
        needed_by "$file" | grep -c -e '^libdw\.' -e '^libelf\.' | grep -qx 2
        # Of libiberty, only the demanglers are there.
        nm --defined-only "$file" | awk '{ print $3 }' | sort -u >linked
        nm -A -g --defined-only "$(gcc -print-file-name=libiberty.a)" 2>/dev/null |
            awk '!/:(cp|rust)-demangle\.o:/ { print $3 }' | sort -u | comm -12 - linked >found
        echo _sch_istable | diff - found
    done
    # Between them, these ask our table for each class that the Rust demangler knows.
    printf '%s:9:1\n 1: 9\n' _RNvCsaZ09zA_7mycrateu8gdel_5qa _ZN4core3Fmt17h0123456789abcdefE >rust.txt
    "$prefix/bin/profkit" show rust.txt | grep -c -e ' mycrate::gödel$' -e ' core::Fmt$' | grep -qx 2
}

the_program_loads_no_more_than_it_must() {
    needed_by "$prefix/bin/profkit" >found
    grep -q '^libc\.' found
    must_not grep -E 'zstd|deflate|libmd|yaml' found
}

each_header_stands_alone_in_c_and_cxx() {
    local compiler header
    for header in "$prefix"/include/profkit/*.h; do
        printf '#include <profkit/%s>\ntypedef int unit;\n' "${header##*/}" >"unit-${header##*/}.c"
    done
    for compiler in 'gcc -x c -std=c11' 'g++ -x c++ -std=c++11' 'g++ -x c++ -std=c++20' \
        'clang++ -x c++ -std=c++11' 'clang++ -x c++ -std=c++20'; do
        $compiler "${strict[@]}" -fsyntax-only -I"$prefix/include" unit-*.c
    done
}

# check_examples FOLDER shared|static
check_examples() {
    rm -f merged.txt
    "$1/merge" "$fleet" merged.txt >log
    cmp expected.txt merged.txt
    "$1/hottest" merged.txt >hottest.txt
    awk -F: '/^[^ ]/ && n++ < 5 { print $2, $1 }' expected.txt | diff - hottest.txt
    local kind=static
    [[ $(needed_by "$1/merge" "$1/hottest") != *libprofkit.so.0* ]] || kind=shared
    [[ $kind == "$2" ]]
}

examples_build_with_find_package() {
    cmake -S "$prefix/share/doc/profkit/examples" -B found_by_cmake -G Ninja \
        -DCMAKE_PREFIX_PATH="$prefix" >log
    cmake --build found_by_cmake -- --quiet
    check_examples found_by_cmake shared
    # With every function pulled in, no dependency can be missing unnoticed.
    cmake found_by_cmake -DLIBRARY=profkit::static -DCMAKE_EXE_LINKER_FLAGS="$(whole_api)" >log
    cmake --build found_by_cmake -- --quiet
    check_examples found_by_cmake static
}

whole_api() {
    sed 's/^/-u/' declared | tr '\n' ' '
}

# build_with_pkg_config LIBRARY-FOLDER CC CXX
# shellcheck disable=SC2046 # pkg-config gives lists of words
build_with_pkg_config() {
    local -x PKG_CONFIG_PATH=$1/pkgconfig
    rm -rf shared static
    mkdir shared static
    "$2" "${strict[@]}" $(pkg-config --cflags profkit) -c "$clone/examples/merge.c"
    "$3" "${strict[@]}" $(pkg-config --cflags profkit) -c "$clone/examples/hottest.cpp"
    local pair
    for pair in "$2 merge" "$3 hottest"; do
        ${pair% *} "${pair#* }.o" $(pkg-config --libs profkit) -o "shared/${pair#* }"
        ${pair% *} "${pair#* }.o" $(whole_api) -Wl,--as-needed -l:libprofkit.a \
            $(pkg-config --static --libs profkit) -o "static/${pair#* }"
    done
    LD_LIBRARY_PATH=$1 check_examples shared shared
    check_examples static static
}

examples_build_with_pkg_config() {
    build_with_pkg_config "$libraries" clang clang++
}

checks=(
    a_clone_runs_the_demo_and_installs
    the_tarball_needs_only_glibc
    by_default_the_libraries_are_shared
    one_option_leaves_out_elfutils_and_zydis
    the_installed_tree_can_be_moved
    only_the_api_is_exported
    linking_keeps_to_the_licences
    the_program_loads_no_more_than_it_must
    each_header_stands_alone_in_c_and_cxx
    examples_build_with_find_package
    examples_build_with_pkg_config
    the_package_holds_all_that_it_needs
)
for check in "${checks[@]}"; do
    echo "install: ${check//_/ }"
    $check
done
