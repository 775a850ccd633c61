"""How to build with each compiler, and how to ask it what it makes of a profile."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import verdicts

HERE = Path(__file__).resolve().parent


class Failure(Exception):
    pass


def run(folder, *command, may_fail=False):
    result = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env=os.environ | {"RUSTC_BOOTSTRAP": "1"},  # rustc's options for AutoFDO are unstable
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    if result.returncode and not may_fail:
        raise Failure(f"{' '.join(result.args)}\n{result.stderr[-1500:]}")
    return result


@dataclass(frozen=True)
class Mode:
    flags: str
    uses_profile: bool = False  # the recorded build was itself optimised with a profile
    is_refused: bool = False  # generate has to refuse it, and name flags that work
    blind_to: tuple[str, ...] = ()  # branches whose arms its debug information does not tell apart


@dataclass(frozen=True)
class Compiler:
    name: str
    command: str
    lld: str = "ld.lld-22"
    lto_linkers: tuple[str, ...] = ("lld", "bfd", "mold")
    blind_to: tuple[str, ...] = ()  # branches whose arms it cannot tell apart in any profile

    profile_name = "profile.afdo"
    languages = ("c", "c++")

    def driver(self, folder, flags):
        """The recorder has full debug information from another compiler, as a library might."""
        is_lto = any(flag.startswith("-flto") for flag in flags)
        compiler = [self.command, *flags] if is_lto else ["gcc", "-O2", "-g"]
        source = HERE / "driver.c.in"
        run(folder, *compiler, "-fPIC", "-I", HERE.parent.parent, "-xc", source, "-c", "-odriver.o")
        return "driver.o"

    def compile(self, folder, language, flags, *rest):
        run(
            folder, self.command, "-O2", *flags, "-x", language, HERE / "odds.c.in", "-xnone", *rest
        )

    def build(self, folder, language, flags, linking):
        self.compile(folder, language, flags, self.driver(folder, flags), *linking, "-oapp")

    def advised_flags(self, message):
        advice = re.search(r"rebuild with (.*?) \(clang\)", message)
        return advice and advice[1].split()


class Clang(Compiler):
    LINES = "-g -fdebug-info-for-profiling"
    modes: ClassVar = {
        "plain": Mode(LINES),
        "probes": Mode("-g -fpseudo-probe-for-profiling"),
        "LTO": Mode(f"{LINES} -flto=thin"),
        "split": Mode(f"{LINES} -fsplit-machine-functions", uses_profile=True),
        "rebuilt": Mode(LINES, uses_profile=True),
        "line tables": Mode("-gline-tables-only", is_refused=True),
    }

    def using(self, profile):
        return [f"-fprofile-sample-use={profile}"]

    def odds(self, folder, language, flags):
        self.compile(folder, language, flags, "-S", "-emit-llvm", "-oodds.ll")
        return verdicts.from_llvm_ir((folder / "odds.ll").read_text())


class Gcc(Compiler):
    profile_name = "profile.gcov"
    modes: ClassVar = {
        "plain": Mode("-g -fno-reorder-blocks-and-partition -fno-partial-inlining"),
        "LTO": Mode("-g -flto -ffat-lto-objects"),
        "split": Mode("-g -O3 -funroll-loops"),
        "rebuilt": Mode("-g", uses_profile=True),
        "line tables": Mode("-g1", blind_to=("hoisted",)),
    }

    def using(self, profile):
        return [f"-fauto-profile={profile}"]

    def odds(self, folder, language, flags):
        self.compile(folder, language, flags, "-c", "-oodds.o", "-fdump-tree-optimized=odds.gimple")
        return verdicts.from_gimple((folder / "odds.gimple").read_text())


class Rustc(Compiler):
    languages = ("rust",)
    modes: ClassVar = {
        "plain": Mode("-Cdebuginfo=1"),
        "LTO": Mode("-Cdebuginfo=1 -Clto=thin"),
        "split": Mode(
            "-Cdebuginfo=1 -Cllvm-args=-enable-split-machine-functions", uses_profile=True
        ),
        "rebuilt": Mode("-Cdebuginfo=2", uses_profile=True),
        "line tables": Mode("-Cdebuginfo=line-tables-only", is_refused=True),
        "no debug info": Mode("-Cdebuginfo=0", is_refused=True),
    }

    def using(self, profile):
        return [f"-Zprofile-sample-use={profile}"]

    def compile(self, folder, language, flags, *rest):
        run(folder, self.command, "-O", "--edition=2021", *flags, HERE / "odds.rs", *rest)

    def build(self, folder, language, flags, linking):
        arguments = [self.driver(folder, flags), "-lc", *linking]
        self.compile(folder, language, flags, *(f"-Clink-arg={a}" for a in arguments), "-oapp")

    def odds(self, folder, language, flags):
        # The profile is applied before link-time optimisation, which only takes longer.
        flags = [flag for flag in flags if not flag.startswith("-Clto")]
        self.compile(folder, language, flags, "--emit=llvm-ir", "-oodds.ll")
        return verdicts.from_llvm_ir((folder / "odds.ll").read_text())

    def advised_flags(self, message):
        advice = re.search(r"(\S+) \(rustc\)", message)
        return advice and [advice[1]]


def compilers(toolchains):
    """`toolchains` is the folder in which ./dev keeps those that Debian does not have."""
    conda_gcc = "bin/x86_64-conda-linux-gnu-gcc"
    return [
        Clang("clang-14", "clang-14", lld="ld.lld-14"),
        Clang("clang-19", "clang-19", lld="ld.lld-19"),
        Clang("clang-22", "clang-22"),
        # No linker for its LTO objects is packaged yet.
        Clang("clang-23", f"{toolchains}/clang-23/bin/clang", lto_linkers=()),
        # lld cannot load GCC's plugin.
        Gcc("gcc-12", "gcc-12", lto_linkers=("mold",), blind_to=("one_line",)),
        Gcc("gcc-14", f"{toolchains}/gcc-14/{conda_gcc}", lto_linkers=("bfd",)),
        Gcc("gcc-16", f"{toolchains}/gcc-16/{conda_gcc}", lto_linkers=("bfd",)),
        Rustc("rustc", "rustc"),
    ]


def perfs(toolchains):
    return {"6.1": "perf", "6.12": f"{toolchains}/perf-6.12/usr/bin/perf"}
