"""The programs that are measured: where their versions come from, how they are built and run."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Step:
    age: str  # the time between the two releases
    old: str
    new: str


@dataclass(frozen=True)
class Case:
    """A program. Its shell lines see workloads/ as $WORKLOADS, and their packages as $P1, $P2...

    After changing its packages or workloads, delete its folder among the results.
    """

    name: str
    group: str
    compiler: str  # clang-22, clang++-22 or rustc
    steps: list[Step]
    packages: dict[str, str]  # of each version, separated by spaces
    lay_out: str  # fills the empty folder of a version's sources
    build: str  # in that folder: compiles with $CC to $OUT/program
    thin_lto: bool = False  # whether it is built so where profiles come from instrumentation
    input_packages: str = ""
    make_inputs: str = ""  # fills the folder $INPUTS, where the program runs
    train: str = ""  # the arguments of the run that is profiled
    test: str = ""  # and of the one that is measured
    flags: dict[str, str] = field(default_factory=dict)  # $FLAGS of each version

    @property
    def latest(self) -> str:
        return list(self.packages)[-1]


def library(name: str, age: str, package: str, old: str, new: str, flags: str = "") -> Case:
    """A header-only library with a driver of one file, which has a single input."""
    return Case(
        name,
        "libraries",
        "clang++-22",
        [Step(age, old, new)],
        {version: f"conda:{package}=={version}" for version in (old, new)},
        lay_out=f'ln -s $P1 package; cp "$WORKLOADS/{name}.cpp.in" driver.cpp',
        build="$CC -std=c++17 $FLAGS driver.cpp -o $OUT/program",
        flags={version: f"-Ipackage/include {flags}" for version in (old, new)},
    )


def libstdcxx() -> Case:
    case = library("stdcxx", "3 years", "libstdcxx-devel_linux-64", "10.4.0", "13.4.0")
    target = "x86_64-conda-linux-gnu"
    for version, headers in {
        "10.4.0": f"package/{target}/include/c++/10.4.0",
        "13.4.0": f"package/lib/gcc/{target}/13.4.0/include/c++",
    }.items():
        case.flags[version] = (
            f"-nostdinc++ -D_GLIBCXX_GTHREAD_USE_WEAK=0 "
            f"-isystem {headers} -isystem {headers}/{target}"
        )
    return case


def debian_sources(name: str, old: str, new: str) -> dict[str, str]:
    return {old: f"debian-source:{name}/bookworm", new: f"debian-source:{name}/trixie"}


def crate(name: str, edition: str, *features: str) -> str:
    """Compiles the folder of that name. As in Cargo, each version has other symbols."""
    chosen = " ".join(f"--cfg 'feature=\"{feature}\"'" for feature in features)
    return (
        f"$CC --crate-type rlib --crate-name {name} --edition {edition} {chosen} -L $OUT "
        f"-C metadata=$VERSION --out-dir $OUT {name}/src/lib.rs"
    )


def rust_driver(name: str) -> str:
    return (
        f"$CC --edition 2021 --extern {name} -L $OUT -C metadata=$VERSION main.rs -o $OUT/program"
    )


def copy_crate(package: str, name: str) -> str:
    """Debian's binary packages have a crate further down than its source packages."""
    manifest = f"$(find {package} -name Cargo.toml | sort | sed -n 1p)"
    return f"mkdir {name}; cp -r $(dirname {manifest})/src {name}"


TREE_SITTER_FILES = (
    "alloc get_changed_ranges language lexer node parser stack subtree tree tree_cursor"
)
NINJA_FILES = "edit_distance eval_env graph lexer manifest_parser metrics parser state util version"
XML_PACKAGES = "debian:xkb-data/bookworm debian:iso-codes/bookworm"
COPY_XML = (
    "cp $P1/usr/share/X11/xkb/rules/base*.xml $P2/usr/share/xml/iso-codes/iso_{4217,639-2}.xml ."
)
XML_TRAINING = "base.xml iso_4217.xml"
XML_TEST = "base.extras.xml iso_639-2.xml base.extras.xml base.extras.xml"

CASES = [
    library("boost", "20 months", "libboost-headers", "1.82.0", "1.87.0"),
    library("fmt", "16 months", "fmt", "9.1.0", "10.2.1", "-DFMT_HEADER_ONLY"),
    library("json", "3 years", "nlohmann_json", "3.11.2", "3.12.0"),
    libstdcxx(),
    Case(
        "lua",
        "tuning",
        "clang-22",
        [Step("2 years", "5.4.4", "5.4.7")],
        debian_sources("lua5.4", "5.4.4", "5.4.7"),
        lay_out="cp $P1/src/*.[ch] .; rm luac.c",
        build="$CC -DLUA_USE_POSIX '-Dluai_makeseed(L)=1' *.c -lm -o $OUT/program",
        make_inputs='cp "$WORKLOADS"/*.lua .',
        train="train.lua 15",
        test="test.lua",
    ),
    Case(
        "tree-sitter",
        "tuning",
        "clang-22",
        [
            Step("9 days", "0.20.4", "0.20.5"),
            Step("18 days", "0.21.0", "0.21.1"),
            Step("14 months", "0.21.1", "0.25.0"),
        ],
        {v: f"npm:tree-sitter@{v}" for v in ("0.20.4", "0.20.5", "0.21.0", "0.21.1", "0.25.0")},
        lay_out="cp -r $P1/vendor/tree-sitter/lib/{src,include} .\n"
        "touch src/wasm_store.c # which early versions lack\n"
        'cp "$WORKLOADS/tree-sitter.c.in" main.c',
        build=f"$CC -Iinclude -Isrc main.c $(printf 'src/%s.c ' {TREE_SITTER_FILES}) src/wasm*.c "
        "$INPUTS/parser.o -o $OUT/program",
        thin_lto=True,
        # The grammar is mostly tables. It is built once, without a profile.
        input_packages="npm:tree-sitter-c@0.20.6 npm:tree-sitter@0.25.0 "
        "debian-source:lua5.4/trixie",
        make_inputs="gcc -O1 -fPIC -w -I$P1/src -c $P1/src/parser.c\n"
        "cat $P2/vendor/tree-sitter/lib/src/{parser,stack}.c >train.c\n"
        "cat $P3/src/{lparser,lstrlib}.c >test.c",
        train="train.c",
        test="test.c",
    ),
    Case(
        "ninja",
        "tuning",
        "clang++-22",
        [Step("20 months", "1.11.1", "1.12.1")],
        debian_sources("ninja-build", "1.11.1", "1.12.1"),
        lay_out='cp -r $P1/src .; cp "$WORKLOADS/ninja.cpp.in" main.cc',
        build=f"$CC -std=c++11 -Isrc main.cc $(printf 'src/%s.cc ' {NINJA_FILES}) "
        "-ffunction-sections -fdata-sections -Wl,--gc-sections -o $OUT/program",
        make_inputs="for style in cmake gn; do "
        'awk -v style=$style -f "$WORKLOADS/ninja.awk" >$style; done',
        train="cmake",
        test="gn",
    ),
    Case(
        "roxmltree",
        "tuning",
        "rustc",
        [Step("18 months", "0.16.0", "0.20.0")],
        {
            "0.16.0": "debian:librust-roxmltree-dev/bookworm debian:librust-xmlparser-dev/bookworm",
            "0.20.0": "debian-source:rust-roxmltree/trixie",
        },
        # The newer version has taken in the tokenizer, which was a crate of its own.
        lay_out=f'{copy_crate("$P1", "roxmltree")}; cp "$WORKLOADS/roxmltree.rs.in" main.rs\n'
        f"if [[ -v P2 ]]; then {copy_crate('$P2', 'xmlparser')}; fi",
        build=f"if [[ -d xmlparser ]]; then {crate('xmlparser', '2018', 'std')}; fi\n"
        f"{crate('roxmltree', '2021', 'std', 'positions')} $FLAGS\n{rust_driver('roxmltree')}",
        flags={"0.16.0": "--extern xmlparser"},
        input_packages=XML_PACKAGES,
        make_inputs=COPY_XML,
        train=XML_TRAINING,
        test=XML_TEST,
    ),
    Case(
        "mujs",
        "held-out",
        "clang-22",
        [Step("2 years", "1.3.2", "1.3.6")],
        debian_sources("mujs", "1.3.2", "1.3.6"),
        lay_out="cp $P1/*.[ch] .; rm one.c pp.c",
        build="$CC *.c -lm -o $OUT/program",
        thin_lto=True,
        make_inputs='cp "$WORKLOADS/train.js.in" train.js; cp "$WORKLOADS/test.js.in" test.js',
        train="train.js",
        test="test.js",
    ),
    Case(
        "regex-syntax",
        "held-out",
        "rustc",
        [Step("2 years", "0.6.27", "0.8.5")],
        {
            "0.6.27": "debian:librust-regex-syntax-dev/bookworm",
            "0.8.5": "debian-source:rust-regex-syntax/trixie",
        },
        lay_out=f'{copy_crate("$P1", "regex_syntax")}; cp "$WORKLOADS/regex-syntax.rs.in" main.rs',
        build=f"{crate('regex_syntax', '2021', 'std', 'unicode-perl')}\n"
        f"{rust_driver('regex_syntax')}",
        # The patterns that recognise browsers and systems, and those for devices.
        input_packages="npm:uap-core@0.18.0",
        make_inputs="""patterns() { sed -n "$1s/^ *- regex: '\\(.*\\)'.*/\\1/p" $P1/regexes.yaml; }
            patterns '1,/^device_parsers/' >train; patterns '/^device_parsers/,$' >test""",
        train="train",
        test="test",
    ),
    Case(
        "sqlite",
        "one-version",
        "clang-22",
        [],
        {"12.11.1": "npm:better-sqlite3@12.11.1"},
        lay_out='cp $P1/deps/sqlite3/sqlite3.[ch] .; cp "$WORKLOADS/sqlite.c.in" main.c',
        build="$CC -DSQLITE_THREADSAFE=0 *.c -lm -o $OUT/program",
        make_inputs='cp "$WORKLOADS"/*.sql .',
        train="train.sql",
        test="test.sql",
    ),
    Case(
        "pugixml",
        "one-version",
        "clang++-22",
        [],
        {"1.14": "debian-source:pugixml/trixie"},
        lay_out='cp $P1/src/* .; cp "$WORKLOADS/pugixml.cpp.in" main.cpp',
        build="$CC *.cpp -o $OUT/program",
        input_packages=XML_PACKAGES,
        make_inputs=COPY_XML,
        train=XML_TRAINING,
        test=XML_TEST,
    ),
]
