FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
    cmake ninja-build pkgconf zip libzstd-dev libdeflate-dev libmd-dev \
    libxxhash-dev libyaml-dev libiberty-dev libelf-dev libdw-dev libzydis-dev zlib1g-dev \
    libbz2-dev liblzma-dev libc++abi-dev
COPY . $SRC/profkit
WORKDIR $SRC/profkit
COPY .clusterfuzzlite/build.sh $SRC/
