"""How much of the gain of branch records a profile from timer samples keeps, and at what size."""

import itertools
from pathlib import Path
from statistics import fmean

from builds import SAMPLE_MODES, TOLERATE_STALENESS, Builder
from options import Options
from speedup import Row, Savings, gain_cells, measure, measures_of
from store import shell
from tables import row, start_table

SAMPLES = 100_000
HELD_OUT = ["mujs", "pugixml"]  # nothing in generate/timer may be fitted to these
RECORDERS = {"stacks": Builder.timer_recording, "no-stacks": Builder.timer_samples}  # by column


def build_with(builder: Builder, mode: str, profile: Path | None = None) -> Path:
    flags = f"{SAMPLE_MODES[mode]} -fno-omit-frame-pointer"
    if not profile:
        return builder.build(builder.case.latest, flags)
    flags += " -fprofile-sample-use=$PROFILE"
    return builder.build(builder.case.latest, flags, TOLERATE_STALENESS, profile=profile)


def builds_of(builder: Builder, mode: str, columns: list[str]) -> dict[str, Path]:
    """The fresh profile, which the others are measured against, is from branch records."""
    plain = build_with(builder, mode)
    profiles = {"fresh": builder.sample_profile(plain)} | {
        column: builder.store.output_of(
            "generate {0} --program {1} --text",
            [RECORDERS[column](builder, plain, SAMPLES), plain / "program"],
        )
        for column in columns
    }
    return {"none": plain} | {c: build_with(builder, mode, p) for c, p in profiles.items()}


def code_size(build: Path) -> int:
    sections = map(str.split, shell(f"size -A {build}/program").stdout.splitlines())
    return sum(int(words[1]) for words in sections if words and words[0].startswith(".text"))


def report(builders: list[Builder], options: Options) -> list[str]:
    columns = list(filter(options.wants, RECORDERS))
    figures = ["Branch records save", *columns, *(f"size, {column}" for column in columns)]
    start_table(f"Timer profiles: {measures_of(options)}", ["Program", "Profile"], figures)
    groups: dict[str, list[tuple[Savings, list[float]]]] = {"tuning": [], "held-out": [], "all": []}
    for builder, mode in itertools.product(builders, options.modes):
        name, builds = builder.case.name, builds_of(builder, mode, columns)
        savings = measure(Row(builder, mode, builds), options.rounds)
        growths = [code_size(builds[c]) / code_size(builds["fresh"]) - 1 for c in columns]
        row(name, mode, *gain_cells([savings], columns), *(f"{g:+.1%}" for g in growths))
        for group in "held-out" if name in HELD_OUT else "tuning", "all":
            groups[group].append((savings, growths))
    for group, rows in groups.items():
        if rows:
            means = map(fmean, zip(*(growths for _, growths in rows), strict=True))
            gains = gain_cells([savings for savings, _ in rows], columns)
            row(f"**{group}**", "", *gains, *(f"{mean:+.1%}" for mean in means))
    return []
