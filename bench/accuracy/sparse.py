"""What a profile of few samples does to the number of instructions that a program executes."""

import itertools
from pathlib import Path

from builds import Builder
from options import Options
from store import made
from tables import row, start_table

SIZES = [12, 100, 1000]


def branch_samples(builder: Builder, build: Path, count: int) -> Path:
    folder = build / f"branches-{count}"
    return made(folder, lambda to: builder.record_branches(build, to / "script", count)) / "script"


def change_with(builder: Builder, mode: str, timer: bool, count: int) -> float:
    version = builder.case.latest
    plain = builder.with_samples(version, mode)
    samples = (
        builder.timer_samples(plain, count) if timer else branch_samples(builder, plain, count)
    )
    profile = builder.store.output_of("generate {0} --program {1}", [samples, plain / "program"])
    before, after = (
        builder.run(build, builder.case.test).instructions
        for build in (plain, builder.with_samples(version, mode, profile))
    )
    return after / before - 1


def report(builders: list[Builder], options: Options) -> list[str]:
    columns = list(itertools.product(builders, options.modes))
    titles = [f"{builder.case.name}, by {mode}" for builder, mode in columns]
    start_table("Instructions with a profile of few samples, against none", ["Samples"], titles)
    for timer, count in itertools.product([True, False], SIZES):
        changes = (change_with(builder, mode, timer, count) for builder, mode in columns)
        row(f"{count:,}, {'timer' if timer else 'branch records'}", *(f"{c:+.1%}" for c in changes))
    return []
