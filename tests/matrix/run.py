#!/usr/bin/env python3
"""The toolchain matrix, which `./dev test-matrix` runs.

Each cell builds a program whose branches go one way 99 times in 100, records it, generates a
profile from each recording, and asks the compiler what odds it then gives to those branches.
Every compiler meets each of its build modes, each linker and each version of perf at least once.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import toolchains
from toolchains import HERE, Compiler, Failure, run

# What a 99% branch must come out as. Real timer samples give 91% to 98% from run to run, so a run
# that must not fail by chance sets a lower limit for them.
LEAST_ODDS = 0.9
LEAST_TIMER_ODDS = float(os.environ.get("PROFKIT_LEAST_TIMER_ODDS", LEAST_ODDS))
TRACED_ROUNDS, BRANCH_PERIOD = 150, 1
TIMED_ROUNDS, TIMER_PERIOD_NS = 4_000_000, 50_000

# What each linker leaves in the .comment section. bfd leaves nothing.
LINKER_MARKS = {"lld": b"Linker: ", "bfd": None, "mold": b"mold "}


@dataclass(frozen=True)
class Cell:
    compiler: Compiler
    mode: str
    linker: str
    language: str
    perf: str

    def __str__(self):
        return (
            f"{self.compiler.name}, {self.mode}, {self.linker}, {self.language}, perf {self.perf}"
        )


def cells_of(compiler, shift, perf_versions):
    """Linkers, languages and perfs take turns. `shift` pairs them differently for each compiler."""
    for i, mode in enumerate(compiler.modes):
        linkers = compiler.lto_linkers if mode == "LTO" else list(LINKER_MARKS)
        if not linkers:
            continue
        linker = linkers[(i + shift) % len(linkers)]
        language = compiler.languages[(i + shift) % len(compiler.languages)]
        yield Cell(compiler, mode, linker, language, perf_versions[(i + shift // 2) % 2])


class Trial:
    """One cell, in a folder of its own."""

    def __init__(self, cell, folder, profkit, perf):
        self.cell, self.folder, self.profkit, self.perf = cell, folder, profkit, perf
        self.compiler = cell.compiler
        (folder / "ld.lld").symlink_to(shutil.which(self.compiler.lld))
        for name in "ld.bfd", "ld.mold":
            (folder / name).symlink_to(shutil.which(name))

    def build(self, flags):
        linker = self.cell.linker
        self.compiler.build(self.folder, self.cell.language, flags, ["-B.", f"-fuse-ld={linker}"])
        comment = run(self.folder, "readelf", "-p.comment", "app").stdout.encode()
        for name, mark in LINKER_MARKS.items():
            if mark and (mark in comment) != (name == linker):
                raise Failure(f"the program was not linked by {linker}")

    def record_branches(self):
        trace = run(self.folder, "./app", TRACED_ROUNDS, BRANCH_PERIOD).stdout
        (self.folder / "branches").write_text(trace)
        return "branches"

    def record_time(self):
        options = ["-ecpu-clock:u", "-c", TIMER_PERIOD_NS, "-N", "--no-bpf-event", "-operf.data"]
        run(self.folder, self.perf, "record", *options, "./app", TIMED_ROUNDS)
        text = run(self.folder, self.perf, "script", "-iperf.data", "--show-mmap-events").stdout
        (self.folder / "perf.txt").write_text(text)
        return "perf.data", "perf.txt"

    def generate(self, recording, may_fail=False):
        command = ["generate", recording, "--program", "app", "-o", self.compiler.profile_name]
        return run(self.folder, self.profkit, *command, may_fail=may_fail)

    def follow_advice(self):
        """The flags that profkit advises when it refuses the build."""
        for recording in self.record_branches(), *self.record_time():
            refusal = self.generate(recording, may_fail=True)
            advice = self.compiler.advised_flags(refusal.stderr)
            if refusal.returncode != 1 or not advice:
                raise Failure(f"{recording} was not refused with advice: {refusal.stderr}")
        return advice

    def branch_names(self):
        source = HERE / ("odds.rs" if self.cell.language == "rust" else "odds.c.in")
        text = source.read_text()
        if self.cell.language == "c":
            text = re.sub(r"#ifdef __cplusplus.*?#e(lse|ndif)", "", text, flags=re.DOTALL)
        names = re.findall(r"(?:^ARMS\(|^ +often_)(\w+)", text, re.MULTILINE)
        return set(names) - {*self.compiler.blind_to, *self.compiler.modes[self.cell.mode].blind_to}

    def least_odds(self, recording, flags):
        """Of all the branches. The profile also has to pass `validate --program`."""
        profile = self.compiler.profile_name
        self.generate(recording)
        run(self.folder, self.profkit, "validate", profile, "--program", "app")
        using = flags + self.compiler.using(profile)
        odds = self.compiler.odds(self.folder, self.cell.language, using)
        odds = {name: odds.get(name, 0) for name in sorted(self.branch_names())}
        least = LEAST_ODDS if recording == "branches" else LEAST_TIMER_ODDS
        if wrong := [f"{name} {p:.1%}" for name, p in odds.items() if p < least]:
            raise Failure(f"from {recording}, 99% branches got: {', '.join(wrong)}")
        return min(odds.values())

    def verdict(self):
        mode = self.compiler.modes[self.cell.mode]
        flags = mode.flags.split()
        self.build(flags)
        remark = ""
        if mode.is_refused:
            flags = self.follow_advice()
            remark = f"refused; with {' '.join(flags)}: "
            self.build(flags)
        if mode.uses_profile:
            self.generate(self.record_branches())
            earlier = (self.folder / self.compiler.profile_name).rename(self.folder / "earlier")
            self.build(flags + self.compiler.using(earlier))
        recordings = self.record_branches(), *self.record_time()
        return remark + ", ".join(f"{r} {self.least_odds(r, flags):.1%}" for r in recordings)


def main():
    parser = argparse.ArgumentParser(prog="./dev test-matrix", description=__doc__)
    parser.add_argument("--profkit", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--toolchains", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--list", action="store_true", help="only print the cells' names")
    parser.add_argument("--keep", type=Path, help="leave each cell's files in this folder")
    parser.add_argument("regex", nargs="?", default="", help="run the cells whose names match")
    options = parser.parse_args()
    perfs = toolchains.perfs(options.toolchains)
    cells = [
        cell
        for shift, compiler in enumerate(toolchains.compilers(options.toolchains))
        for cell in cells_of(compiler, shift, list(perfs))
        if re.search(options.regex, str(cell))
    ]
    if options.list:
        print(*cells, sep="\n")
        return 0

    def passes(cell):
        with tempfile.TemporaryDirectory() as folder:
            try:
                trial = Trial(cell, Path(folder), options.profkit.resolve(), perfs[cell.perf])
                passed, outcome = True, trial.verdict()
            except Failure as failure:
                passed, outcome = False, f"FAILED: {failure}"
            if options.keep:
                kept = options.keep / re.sub(r",? ", "-", str(cell))
                shutil.rmtree(kept, ignore_errors=True)
                shutil.copytree(folder, kept, symlinks=True)
        print(f"{cell!s:<50} {outcome}\n", end="", flush=True)
        return passed

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(passes, cells))
    print(f"{passed} of {len(cells)} cells passed")
    return 0 if cells and passed == len(cells) else 1


if __name__ == "__main__":
    sys.exit(main())
