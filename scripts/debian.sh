# shellcheck shell=bash disable=SC2034 # the lists are for ./dev, which sources this file
# The Debian packages that each command of ./dev needs, and how they are installed.

build_packages=(gcc libc6-dev cmake ninja-build pkgconf libzstd-dev libdeflate-dev libmd-dev
    libxxhash-dev zlib1g-dev libyaml-dev libiberty-dev libelf-dev libdw-dev libzydis-dev
    libbz2-dev liblzma-dev)
packaging_packages=(dpkg-dev file patchelf)
# Check, and the small tools that the test scripts are written in.
test_packages=(check python3-cram jq zstd git bsdutils)
test_all_packages=(strace yq g++ clang-14 llvm-14 libclang-rt-14-dev clang-19 llvm-19
    libclang-rt-19-dev pre-commit python3-jsonschema linux-perf bolt-22 libbolt-22-dev chromium
    firefox-esr golang-go libgoogle-perftools-dev qemu-user libdevel-nytprof-perl man-db zsh dwz)
install_test_packages=(git g++)
fuzz_packages=(zip libstdc++-12-dev)
matrix_packages=(clang-14 lld-14 llvm-14-linker-tools clang-19 lld-19 llvm-19-linker-tools
    llvm-22-linker-tools g++ binutils mold linux-perf libtraceevent1 libdebuginfod1 python3)
accuracy_packages=(python3 git g++ llvm-22-dev bolt-22 libbolt-22-dev linux-perf xz-utils
    valgrind)
lint_packages=(check clang-format-22 clang-tidy-22 shellcheck)

# The releases of LLVM that the tests work with. The first is the one that profkit's output is
# compared with, and the one that the linters and benchmarks use.
supported_llvms=(22 21 20 19)

is_installed() {
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

is_offered() {
    [[ -n $(apt-cache madison "$1" 2>/dev/null) ]]
}

apt_get() {
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -y "$@" >&2
}

# need PACKAGE...
need() {
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "dev: not Debian; assuming you have the likes of: ${missing[*]}" >&2
        return 0
    fi
    if [[ -n ${PROFKIT_INSTALL_NOTHING:-} ]]; then
        echo "dev: first run: sudo apt-get install ${missing[*]}" >&2
        exit 1
    fi
    echo "dev: installing ${missing[*]}" >&2
    apt_get update
    apt_get install --no-install-recommends "${missing[@]}"
}

# llvm_with FORMAT: prints the newest supported release for which the package of that printf format
# is installed, or else the newest for which it can be. Fails if there is none.
# shellcheck disable=SC2059
llvm_with() {
    local check version
    for check in is_installed is_offered; do
        for version in "${supported_llvms[@]}"; do
            ! "$check" "$(printf "$1" "$version")" || { echo "$version" && return; }
        done
        [[ $check == is_offered ]] || ! command -v apt-get >/dev/null || apt_get update
    done
    return 1
}

# need_llvm [RELEASE]: installs clang and LLVM's tools, and sets $llvm to their release.
need_llvm() {
    llvm=${1:-${PROFKIT_LLVM:-$(llvm_with clang-%s || echo "${supported_llvms[0]}")}}
    need "clang-$llvm" "libclang-rt-$llvm-dev" "lld-$llvm" "llvm-$llvm"
}

# Installs what profkit is built with. Sets $demangler to the CMake option that says whether LLVM's
# demangler is among that, since some distributions have none that is recent enough.
need_libraries() {
    need "${build_packages[@]}"
    local version
    demangler=-DPROFKIT_LLVM_DEMANGLER=OFF
    [[ -z ${PROFKIT_INSTALL_NOTHING:-} ]] || return 0
    version=$(llvm_with libc++abi-%s-dev) || return 0
    need "libc++abi-$version-dev"
    demangler=-DPROFKIT_LLVM_DEMANGLER=ON
}
