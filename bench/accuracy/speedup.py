"""How much of a fresh profile's gain a stale one keeps, with and without remapping.

Each experiment yields rows of builds of one version. A build's gain is what it saves on the test
input against the build `none`, which has no profile. All profiles come from the training input.
"""

import itertools
import json
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from builds import REMAP, SALVAGE, Builder
from options import Options
from store import Failed
from tables import row, start_table

MISMATCH = re.compile(r"hash mismatch|control flow change|[Ii]nconsistent number|counter mismatch")

Savings = dict[str, dict[str, float]]  # the share that each build saves, by measure and column


@dataclass
class Row:
    builder: Builder
    label: str
    builds: dict[str, Path]  # by column
    files: dict[str, Path] = field(default_factory=dict)  # what the remap was given
    total: str = ""  # names the row of totals that it counts in, if any

    def add_remap(
        self, column: str, build: Callable[[Path], Path], command: str, *inputs: Path
    ) -> None:
        """If profkit fails, the other columns are still worth having."""
        try:
            self.files[column] = self.builder.store.output_of(command, list(inputs))
            self.builds[column] = build(self.files[column])
        except Failed as error:
            print(f"{self.builder.case.name}, {self.label}, {column}: {error}", file=sys.stderr)


def instrumentation_rows(builder: Builder, options: Options) -> Iterator[Row]:
    for step in options.steps_of(builder.case):

        def build(profile: Path | None, version: str = step.new) -> Path:
            return builder.with_counters(version, profile)

        stale, fresh = builder.counter_profile(step.old), builder.counter_profile(step.new)
        old, new = builder.instrumented(step.old), builder.instrumented(step.new)
        result = Row(
            builder,
            step.age + ", ThinLTO" * builder.case.thin_lto,
            {"none": build(None), "fresh": build(fresh), "stale": build(stale)},
            {
                "old profile": stale,
                "old IR": old / "ir",
                "new IR": new / "ir",
                "fresh profile": fresh,
            },
        )
        result.total = builder.case.group
        if options.wants("renamed"):
            result.add_remap("renamed", build, "remap {0} --program {1}", stale, new / "program")
        if options.wants("remap"):
            result.add_remap("remap", build, REMAP, stale, old / "ir", new / "ir")
        yield result


def shipped(builder: Builder, version: str, mode: str) -> Path:
    """A release as it is built in production: with ThinLTO and a profile of its own source."""
    profile = builder.sample_profile(builder.with_samples(version, mode))
    return builder.with_samples(version, mode, profile, thin_lto=True)


def sample_row(
    builder: Builder, options: Options, mode: str, label: str, versions: tuple[str, str], lto: bool
) -> Row:
    """With LTO, the builds that are profiled are shipped ones."""
    old, new = (
        shipped(builder, version, mode) if lto else builder.with_samples(version, mode)
        for version in versions
    )

    def build(profile: Path | None) -> Path:
        return builder.with_samples(versions[1], mode, profile, thin_lto=lto)

    stale, target = builder.sample_profile(old), build(None) / "program"
    result = Row(
        builder,
        f"{label}, {mode}",
        {"none": build(None), "fresh": build(builder.sample_profile(new)), "stale": build(stale)},
        {"old profile": stale, "old program": old / "program", "new program": target},
    )
    if old != new:
        result.total = f"all, {mode}"
        if options.wants("llvm"):
            result.builds["llvm"] = builder.with_samples(versions[1], mode, stale, SALVAGE, lto)
    if options.wants("remap"):
        result.add_remap("remap", build, f"{REMAP} --text", stale, old / "program", target)
    return result


def sample_rows(builder: Builder, options: Options) -> Iterator[Row]:
    for mode, step in itertools.product(options.modes, options.steps_of(builder.case)):
        result = sample_row(builder, options, mode, step.age, (step.old, step.new), lto=False)
        if mode == "line" and options.wants("diff"):

            def build(profile: Path, version: str = step.new) -> Path:
                return builder.with_samples(version, "line", profile)

            result.files["patch"] = builder.patch(step)
            inputs = (result.files[name] for name in ("old profile", "old program", "patch"))
            result.add_remap(
                "diff", build, "remap {0} --old-program {1} --diff {2} --text", *inputs
            )
        yield result


def production_rows(builder: Builder, options: Options) -> Iterator[Row]:
    step = builder.case.steps[-1]
    for mode in options.modes:
        yield sample_row(builder, options, mode, "no change", (step.new, step.new), lto=True)
        yield sample_row(builder, options, mode, step.age, (step.old, step.new), lto=True)


def measure(result: Row, rounds: int) -> Savings:
    builder = result.builder
    counts = {
        column: builder.run(build, builder.case.test) for column, build in result.builds.items()
    }
    if len({count.output for count in counts.values()}) > 1:
        raise Failed(f"the builds of {builder.case.name} print different results")
    costs: dict[str, dict[str, float]] = {
        "instructions": {column: count.instructions for column, count in counts.items()},
        "taken branches": {column: count.taken_branches for column, count in counts.items()},
    }
    if rounds:
        times = builder.cpu_times(list(result.builds.values()), rounds)
        costs["CPU time"] = {column: times[build] for column, build in result.builds.items()}
    return {
        name: {column: 1 - cost / by_column["none"] for column, cost in by_column.items()}
        for name, by_column in costs.items()
    }


def instrumentation_loss(builders: list[Builder]) -> float:
    """The share of the fresh profiles' gain that remapping loses, over both exact measures."""
    options = Options(columns=["remap"])
    rows = (each for builder in builders for each in instrumentation_rows(builder, options))
    savings = [saved for each in rows for saved in measure(each, 0).values()]
    kept = sum(saved.get("remap", 0) for saved in savings)
    return 1 - kept / sum(saved["fresh"] for saved in savings)


def share_kept(savings: list[dict[str, float]], column: str) -> str:
    """Over several rows it is a ratio of sums, so that a row with little to gain has little say."""
    rows = [saved for saved in savings if column in saved]
    gain = sum(saved["fresh"] for saved in rows)
    return f"{sum(saved[column] for saved in rows) / gain:.0%}" if gain > 0 else "-"


def gain_cells(rows: list[Savings], columns: list[str]) -> list[str]:
    """What the fresh profile saves in the mean, and the share of that which each column keeps."""
    measures = [[savings[name] for savings in rows] for name in rows[0]]
    fresh = " / ".join(f"{fmean(saved['fresh'] for saved in each):.1%}" for each in measures)
    return [fresh, *(" / ".join(share_kept(each, c) for each in measures) for c in columns)]


def measures_of(options: Options) -> str:
    return "instructions / taken branches" + " / CPU time" * bool(options.rounds)


def report_gains(
    title: str,
    experiment: Callable[[Builder, Options], Iterator[Row]],
    columns: list[str],
    builders: list[Builder],
    options: Options,
) -> list[str]:
    """Prints the table. Returns what went wrong."""
    columns = ["stale", *filter(options.wants, columns)]
    start_table(f"{title}: {measures_of(options)}", ["Program", "Step"], ["fresh saves", *columns])
    groups: dict[str, list[Savings]] = {}
    faults = []
    for builder in builders:
        for result in experiment(builder, options):
            savings = measure(result, options.rounds)
            row(builder.case.name, result.label, *gain_cells([savings], columns))
            if result.total:
                groups.setdefault(result.total, []).append(savings)
            faults += faults_of(result, options)
    for group, rows in groups.items():
        row(f"**{group}**", "", *gain_cells(rows, columns))
    return faults


def faults_of(result: Row, options: Options) -> list[str]:
    name = f"{result.builder.case.name}, {result.label}"
    if options.verbose:
        for role, path in result.files.items():
            print(f"    {role}: {path}")
    remaps = [
        "remap",
        *["diff"] * ("patch" in result.files),
        *["renamed"] * ("old IR" in result.files),
    ]
    faults = [
        f"{name}: no result for {c}" for c in remaps if options.wants(c) and c not in result.builds
    ]
    if "remap" in result.builds and MISMATCH.search((result.builds["remap"] / "log").read_text()):
        faults.append(f"{name}: the compiler warns of a mismatch in {result.builds['remap']}/log")
    return faults


def report_unchanged(builders: list[Builder], options: Options) -> list[str]:
    """Remaps between builds of one source, where nothing should move."""
    title = "Unchanged source: samples dropped, moved or renamed"
    start_table(
        title,
        ["Program", "Profile", "Profiled build"],
        ["onto plain", "onto PGO", "onto LTO", "onto both"],
    )
    for builder, mode in itertools.product(builders, options.modes):
        version = builder.case.latest
        plain = builder.with_samples(version, mode)
        builds = {
            "plain": plain,
            "PGO": builder.with_samples(version, mode, builder.sample_profile(plain)),
            "LTO": builder.with_samples(version, mode, thin_lto=True),
            "both": shipped(builder, version, mode),
        }
        for name, old in builds.items():
            cells = []
            for new in builds.values():
                inputs = [builder.sample_profile(old), old / "program", new / "program"]
                output = builder.store.output_of(f"{REMAP} --text --report report", inputs)
                samples = json.loads(output.with_name("report").read_text())["samples"]
                cells.append(f"{1 - samples['unchanged'] / samples['total']:.2%}")
                cells[-1] += f" {output.parent}" * options.verbose
            row(builder.case.name, mode, name, *cells)
    return []
