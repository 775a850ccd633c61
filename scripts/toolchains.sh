# shellcheck shell=bash
# What the slower tests and the linters need and Debian 12 lacks. ./dev sources this file.

need_npm_test_packages() {
    cmp -s tests/package-lock.json build/npm/installed && return
    # Node's own packages have npm too, and conflict with Debian's.
    command -v npm >/dev/null || need npm ca-certificates
    echo "dev: installing the npm packages of tests/package.json in build/npm" >&2
    install -D -m 644 -t build/npm tests/package.json tests/package-lock.json
    (cd build/npm && npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --silent)
    cp tests/package-lock.json build/npm/installed
}

# from_conda_forge create|install PREFIX ARGUMENT...
from_conda_forge() {
    micromamba "$1" --yes --prefix "$2" --override-channels --channel conda-forge "${@:3}" \
        >"$2.log" 2>&1 && return
    tail "$2.log" >&2
    echo "dev: micromamba failed; see $2.log" >&2
    exit 1
}

# Spark and the scripts' linters come from conda-forge. Without micromamba this fails in CI, where
# nothing may be left out, and elsewhere returns false after saying that it leaves out $1.
conda=$PWD/build/conda
conda_packages=(python=3.12 py4j=0.10.9.9 ruff=0.16 mypy=1.20 biome=2.4)
spark_package=pyspark=4.1
have_conda_packages() {
    local wanted="${conda_packages[*]} $spark_package"
    [[ $(cat "$conda/installed" 2>/dev/null) != "$wanted" ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "dev: leaving out $1. Install micromamba (https://mamba.readthedocs.io), and" \
            "./dev will fetch these from conda-forge into build/conda: $wanted" >&2
        [[ -z ${CI:-} ]] || exit 1
        return 1
    fi
    echo "dev: installing $wanted from conda-forge in build/conda" >&2
    rm -rf "$conda"
    mkdir -p build
    from_conda_forge create "$conda" "${conda_packages[@]}"
    # Spark's other dependencies, pandas and Arrow, are for data frames.
    from_conda_forge install "$conda" --no-deps "$spark_package"
    echo "$wanted" >"$conda/installed"
}

have_spark() {
    have_conda_packages "$1" || return
    need openjdk-17-jre-headless || exit
}

# The toolchains that Debian 12 lacks take 2 GB, so all checkouts share them.
toolchains=${PROFKIT_TOOLCHAINS:-${XDG_CACHE_HOME:-$HOME/.cache}/profkit/toolchains}

# need_toolchain NAME COMMAND...: once, fill that folder by running the command with it.
need_toolchain() (
    mkdir -p "$toolchains"
    exec 9>"$toolchains/lock"
    flock 9
    [[ ! -e $toolchains/$1/installed ]] || return 0
    echo "dev: installing $1 in $toolchains" >&2
    rm -rf "${toolchains:?}/$1"
    "${@:2}" "$toolchains/$1"
    touch "$toolchains/$1/installed"
)

# conda_toolchain PACKAGE... FOLDER
conda_toolchain() {
    command -v micromamba >/dev/null ||
        { echo "dev: this needs micromamba (https://mamba.readthedocs.io)" >&2 && exit 1; }
    from_conda_forge create "${@: -1}" "${@:1:$#-1}"
}

# need_client_toolchains REGEX: for those of the matching tests that skip themselves without one.
need_client_toolchains() {
    export PROFKIT_TOOLCHAINS=$toolchains
    if [[ -z ${CI:-} ]] && ! command -v micromamba >/dev/null; then
        echo "dev: without micromamba, leaving out the tests with clang 23 and Rust" >&2
        return 0
    fi
    [[ ! interop_instr_clang23 =~ $1 ]] || need_clang_23
    # Rust links with the system's compiler.
    [[ ! interop_instr_rust =~ $1 && ! generate_rust =~ $1 ]] ||
        need_toolchain rust-1.95 conda_toolchain --no-deps \
            rust=1.95 "rust-std-$(uname -m)-unknown-linux-gnu=1.95" cargo-llvm-cov=0.8
}

need_clang_23() {
    need_toolchain clang-23 conda_toolchain clang=23 clangxx=23
}

# Unpacks Debian's newer perf beside the installed one, with package lists of its own.
backported_perf() (
    local mirror
    # shellcheck disable=SC2016 # the variable is apt's
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p)
    mkdir -p "$1/apt/lists/partial"
    cd "$1/apt" || exit
    echo "deb $mirror bookworm-backports main" >sources.list
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" download linux-perf/bookworm-backports
    dpkg-deb --extract linux-perf_6.12*.deb ..
    rm -r "$PWD"
)
