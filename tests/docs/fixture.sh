#!/usr/bin/env bash
# Fills the current directory with the files that the manual's commands mention.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")

make_fleet() {
    cp -r "$root/examples" .
    cp -r examples/fleet hosts
    printf '%s\n' '# weight,file' 3,hosts/host-1.txt hosts/host-2.txt >hosts.list
    mkdir rack1 rack2
    cp hosts/host-[12].txt rack1
    cp hosts/host-[34].txt rack2
    sed 's/^ 7:/ 9:/; s/^ 8:/ 10:/' hosts/host-1.txt >june.txt
    profkit merge rack1 -o total.afdo
    profkit merge rack2 -o today.afdo
}

# build SOURCE OUTPUT FLAG: with the recorder, which stands in for `perf record -b`.
build() {
    clang -O2 -g -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -fuse-ld=lld \
        -Wl,--emit-relocs "$3" -x c "$1" "$root/tests/generate/recorder.c.in" -o "$2"
}

# profile PROGRAM OUTPUT
profile() {
    "./$1" 20 3 | profkit generate - --program "$1" -o "$2"
}

# Two versions of one program; app is the old one.
make_programs() {
    mkdir old new lines
    cp "$root/tests/generate/calls.c.in" old/app.c
    sed 's/first_hop/opening_hop/; s/^    return x + sink;/    if (x > 9)\n        sink = 0;\n&/' \
        old/app.c >new/app.c
    { cat old/app.c && echo 'int main(void) { sink = work(1000); }'; } >app.c
    build old/app.c old/app -fpseudo-probe-for-profiling
    build new/app.c new/app -fpseudo-probe-for-profiling
    build old/app.c lines/app -fdebug-info-for-profiling
    cp old/app app

    ./app 20 3 stacks >stacks.data
    ./app 20 3 >branches.data
    profile old/app old.afdo
    profile old/app old.fdata
    profile new/app new.afdo
    profile lines/app clang.afdo
    cp old.afdo app.afdo
    cp old.fdata app.fdata
    llvm-bolt app -data app.fdata -w bolt.yaml -o /dev/null
    profkit generate stacks.data --program app --no-preinline --keep-contexts -o contexts.afdo
}

# What a page shows the output for must not depend on the compiler, so these are written out.
make_small_files() {
    cat >tiny.s <<'END'
    .globl main, draw
    .type main, @function
    .type draw, @function
main:
    call draw
    ret
    .size main, . - main
draw:
    xor %eax, %eax
1:  inc %eax
    cmp $10, %eax
    jne 1b
    ret
    .size draw, . - draw
    .section .note.GNU-stack
END
    clang -fuse-ld=lld tiny.s -o tiny
    printf '%s\n' '1 main 0 1 draw 0 0 10' '1 draw 7 1 draw 2 9 90' >tiny.fdata
    printf '%s\n' '1 main 0 1 draw 0 0 10' '1 draw 7 1 draw 4 9 90' >stale.fdata
}

# Two versions of a CMake project.
make_projects() {
    for version in 1 2; do
        mkdir v$version
        cp "$root/tests/remap/instr/words.c.in" v$version/app.c
        printf '%s\n' 'cmake_minimum_required(VERSION 3.20)' 'project(app C)' \
            'add_executable(app app.c)' "add_compile_definitions(VERSION=$version)" \
            >v$version/CMakeLists.txt
    done
}

make_repository() {
    git init -q
    mkdir profiles damaged
    cp app.afdo profiles
    head -c -1 total.afdo >damaged/app.afdo
    printf 'parse:10:1\n 1: 10 \n' >damaged/lib.prof
}

unset "${!GIT_@}"
make_fleet
make_programs
make_small_files
make_projects
make_repository
mkdir bin
printf '#!/bin/sh\nexec perl /usr/share/perl5/Devel/NYTProf/flamegraph.pl\n' >bin/flamegraph.pl
chmod +x bin/flamegraph.pl
