#!/bin/bash -eu
exec "$SRC/profkit/fuzz/build.sh"
