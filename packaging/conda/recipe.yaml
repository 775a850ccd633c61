# A conda package of the tarball that `./dev package` makes. It repacks that rather than compiling,
# because conda-forge has no libiberty to compile against.
#   rattler-build build --recipe packaging/conda --output-dir build/conda-package
context:
  version: 0.1.0

package:
  name: profkit
  version: ${{ version }}

source:
  path: ../../build/profkit-${{ version }}-linux-${{ "aarch64" if aarch64 else "x86_64" }}.tar.gz

build:
  script: cp -a bin include lib share "$PREFIX"
  dynamic_linking:
    binary_relocation: false # the tarball finds its libraries wherever it is

requirements:
  run:
    - __glibc >=2.36

tests:
  - script:
      - profkit merge "$PREFIX/share/doc/profkit/examples/fleet" -o fleet.afdo
      - profkit validate fleet.afdo

about:
  summary: Tools for the profiles that drive compiler optimisation
  license: Apache-2.0 AND LGPL-3.0-or-later AND MIT AND BSD-3-Clause AND Zlib AND bzip2-1.0.6
  license_file:
    - share/doc/profkit/LICENSE
    - share/doc/profkit/NOTICES.md
    - share/doc/profkit/bundled/
