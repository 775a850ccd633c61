#!/usr/bin/env bash
# Usage: run-script.sh BUILD-FOLDER [CRAM-OPTION...] TEST.t...
# Runs script tests with cram, which compares what each command prints with the lines below it.
# Each file starts in an empty directory. With -iy, cram rewrites the expected lines instead.
set -euo pipefail
build=$(realpath "$1")
SOURCE_DIR=$(realpath "$(dirname "$0")/..")
export SOURCE_DIR SUPPORT=$SOURCE_DIR/tests/support PATH=$build:$build/peers:$PATH
# A sanitizer's own status must not look like one of profkit's.
export ASAN_OPTIONS=${ASAN_OPTIONS:-exitcode=99:allocator_may_return_null=1}
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-exitcode=99}
exec cram3 --shell=/bin/bash --shell-opts='-o pipefail' "${@:2}"
