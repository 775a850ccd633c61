"""Builds a case's versions, profiles them, and counts what they execute."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from cases import Case, Step
from packages import unpacked
from store import HERE, Failed, Store, digest, made, shell

SAMPLES = 20_000  # with branch records, in a profile
SAMPLE_MODES = {
    "line": "-gline-tables-only -fdebug-info-for-profiling",
    "probe": "-g -fpseudo-probe-for-profiling",
}
NO_SALVAGE = "-salvage-stale-profile=0 -salvage-unused-profile=0"
SALVAGE = "-salvage-stale-profile -salvage-unused-profile"
# By default LLVM gives up on a very stale sample profile.
TOLERATE_STALENESS = "-min-functions-for-staleness-error=1000000000"
# And it is silent about an instrumentation profile that does not fit an inline function.
WARN_OF_ALL_MISMATCHES = "-no-pgo-warn-mismatch-comdat-weak=false"
DUMP_IR = "-print-after=ctx-instr-gen -ir-dump-directory=$OUT/ir"
REMAP = "remap {0} --old-program {1} --program {2}"
TIMER_RATE = 20_000  # samples a second
PERF_SCRIPT = "perf script -i data --comms program --hide-call-graph"


@dataclass(frozen=True)
class Counts:
    instructions: int
    taken_branches: int
    output: str  # a digest of what the program printed


@dataclass(frozen=True)
class Builder:
    """A build is a folder with `program`, the compiler's `log` and, if instrumented, `ir`."""

    store: Store
    case: Case

    @property
    def folder(self) -> Path:
        return self.store.root / self.case.name

    def from_packages(self, kind: str, packages: str, command: str) -> Path:
        def fill(folder: Path) -> None:
            names = enumerate(packages.split(), 1)
            paths = {f"P{number}": unpacked(self.store, name) for number, name in names}
            shell(command, folder, WORKLOADS=HERE / "workloads", **paths)

        return made(self.folder / kind, fill)

    def sources(self, version: str) -> Path:
        packages = self.case.packages[version]
        return self.from_packages(f"sources/{version}", packages, self.case.lay_out)

    def inputs(self) -> Path:
        return self.from_packages("inputs", self.case.input_packages, self.case.make_inputs)

    def patch(self, step: Step) -> Path:
        """What `git diff` prints between the two versions."""
        command = (
            "git init -q; tree() { git --work-tree=$1 add -A; git write-tree; }\n"
            f"git diff -M $(tree {self.sources(step.old)}) $(tree {self.sources(step.new)}) >patch"
        )
        folder = self.folder / "patches" / f"{step.old}-{step.new}"
        return made(folder, lambda to: shell(command, to, GIT_CONFIG_GLOBAL=os.devnull)) / "patch"

    def command(self, flags: str, llvm_options: str, thin_lto: bool) -> str:
        if self.case.compiler == "rustc":
            words = ["rustc -C opt-level=3 --cap-lints warn", "-C lto=thin" * thin_lto]
            prefixes = ["-Cllvm-args="]
        else:
            words = [f"{self.case.compiler} -O2 -DNDEBUG -fuse-ld=lld-22"]
            words += [
                "-Wno-everything -Wbackend-plugin",
                "-flto=thin -Wl,--thinlto-jobs=1" * thin_lto,
            ]
            # Sample profiles are read again when ThinLTO links.
            prefixes = [
                "-mllvm ",
                *["-Wl,-mllvm,"] * (thin_lto and "-fprofile-sample-use" in flags),
            ]
        words += [prefix + option for option in llvm_options.split() for prefix in prefixes]
        return " ".join([*words, flags])

    def build(
        self,
        version: str,
        flags: str = "",
        llvm_options: str = "",
        thin_lto: bool = False,
        profile: Path | None = None,
    ) -> Path:
        """The flags may name the profile as $PROFILE."""
        compiler = self.command(flags, llvm_options, thin_lto)
        own_flags = self.case.flags.get(version, "")

        def fill(folder: Path) -> None:
            done = shell(
                f'CC="{compiler}"\n{self.case.build}',
                self.sources(version),
                OUT=folder,
                INPUTS=self.inputs(),
                VERSION=version,
                FLAGS=own_flags,
                PROFILE=profile,
            )
            (folder / "log").write_text(done.stderr)

        key = digest(compiler, self.case.build, own_flags, profile)
        return made(self.folder / "builds" / f"{version}-{key}", fill)

    def run(self, build: Path, arguments: str) -> Counts:
        def fill(folder: Path) -> None:
            line = f"{self.store.under_lbrsim()} {build}/program {arguments}"
            done = shell(line, self.inputs())
            (folder / "counts").write_text(f"{done.stderr}{digest(done.stdout)}")

        text = (made(build / f"run-{digest(arguments)}", fill) / "counts").read_text()
        found = re.search(r"lbrsim: (\d+) instructions, (\d+) taken branches\n(\w+)$", text)
        if not found:
            raise Failed(f"lbrsim did not see the end of {build}/program")
        return Counts(int(found[1]), int(found[2]), found[3])

    def cpu_times(self, builds: list[Path], rounds: int) -> dict[Path, float]:
        """The least CPU time of each on the test input, over interleaved rounds."""
        best = dict.fromkeys(builds, float("inf"))
        silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        arguments = [
            str(self.inputs() / word) if (self.inputs() / word).exists() else word
            for word in self.case.test.split()
        ]
        for build in list(best) * rounds:
            program = str(build / "program")
            child = os.posix_spawn(program, [program, *arguments], {}, file_actions=silence)
            _, status, usage = os.wait4(child, 0)
            if status:
                raise Failed(f"{program} failed")
            best[build] = min(best[build], usage.ru_utime + usage.ru_stime)
        return best

    def instrumented(self, version: str) -> Path:
        flag = "-Cprofile-generate" if self.case.compiler == "rustc" else "-fprofile-generate"
        return self.build(version, flag, DUMP_IR, self.case.thin_lto)

    def counter_profile(self, version: str) -> Path:
        build = self.instrumented(version)
        command = (
            f"LLVM_PROFILE_FILE=$OUT/raw setarch -R {build}/program {self.case.train}\n"
            "llvm-profdata-22 merge $OUT/raw -o $OUT/profile"
        )
        return made(build / "trained", lambda to: shell(command, self.inputs(), OUT=to)) / "profile"

    def with_counters(self, version: str, profile: Path | None) -> Path:
        if not profile:
            return self.build(version, thin_lto=self.case.thin_lto)
        flag = "-Cprofile-use" if self.case.compiler == "rustc" else "-fprofile-use"
        lto = self.case.thin_lto
        return self.build(version, f"{flag}=$PROFILE", WARN_OF_ALL_MISMATCHES, lto, profile)

    def with_samples(
        self,
        version: str,
        mode: str,
        profile: Path | None = None,
        salvage: str = NO_SALVAGE,
        thin_lto: bool = False,
    ) -> Path:
        if not profile:
            return self.build(version, SAMPLE_MODES[mode], thin_lto=thin_lto)
        flags = f"{SAMPLE_MODES[mode]} -fprofile-sample-use=$PROFILE"
        return self.build(version, flags, f"{salvage} {TOLERATE_STALENESS}", thin_lto, profile)

    def record_branches(
        self, build: Path, script: Path, samples: int, seed: int = 1, stacks: bool = False
    ) -> None:
        """Spreads the samples over a training run."""
        period = self.run(build, self.case.train).taken_branches // samples
        lbrsim = self.store.under_lbrsim(period, seed, stacks, script)
        shell(f"{lbrsim} {build}/program {self.case.train}", self.inputs())

    def sample_profile(self, build: Path, seed: int = 1) -> Path:
        """It is made once, so that a new profkit does not mean building everything again."""

        def fill(folder: Path) -> None:
            self.record_branches(build, folder / "script", SAMPLES, seed)
            generate = f"{self.store.profkit} generate script --program {build}/program --text"
            shell(f"{generate} -o profile; rm script", folder)

        return made(build / f"sampled-{seed}", fill) / "profile"

    def timer_recording(self, build: Path, count: int) -> Path:
        """A perf.data with stacks, of as many training runs as give at least that many samples."""

        def fill(folder: Path) -> None:
            runs, taken = 1, 0
            while taken < count:
                loop = f"for _ in $(seq {runs}); do {build}/program {self.case.train}; done"
                record = f"perf record -q -N -g -e cpu-clock:u -F {TIMER_RATE} -o {folder}/data"
                shell(f"{record} sh -ec '{loop}'", self.inputs())
                taken = int(shell(f"{PERF_SCRIPT} -F pid | wc -l; rm -f data.old", folder).stdout)
                if not taken:
                    raise Failed(f"perf took no samples of {build}/program")
                runs = runs * count * 11 // (10 * taken) + 1

        return made(build / f"recorded-{count}", fill) / "data"

    def timer_samples(self, build: Path, count: int) -> Path:
        """The text of `perf script` for that many samples without stacks, picked evenly."""

        def fill(folder: Path) -> None:
            script = f"{PERF_SCRIPT} --show-mmap-events -F pid,ip"
            text = shell(script, self.timer_recording(build, count).parent).stdout
            lines = text.splitlines(keepends=True)
            samples = [n for n, line in enumerate(lines) if "PERF_RECORD" not in line]
            dropped = {*samples} - {samples[n * len(samples) // count] for n in range(count)}
            kept = (line for n, line in enumerate(lines) if n not in dropped)
            (folder / "script").write_text("".join(kept))

        return made(build / f"timer-{count}", fill) / "script"
