"""How close BOLT's profiles come to the true edge counts, once remapped or inferred.

BOLT's instrumentation gives the truth. Every profile is compared as llvm-bolt has read it.
"""

import itertools
import re
from pathlib import Path
from statistics import fmean

from builds import REMAP, Builder
from options import Options
from sparse import branch_samples
from store import HERE, digest, made, shell
from tables import row, start_table

EDGE_OVERLAP = HERE.parents[1] / "tests/support/edge-overlap.awk"
# BOLT's ways of finding a function under another name.
BY_HASH = "--match-profile-with-function-hash"
BY_NAME = "--name-similarity-function-matching-threshold"
MATCHING = [
    f"--infer-stale-profile {by_hash} {otherwise}"
    for by_hash in ("", BY_HASH, f"{BY_HASH} --profile-ignore-hash")
    for otherwise in ("", "--match-with-call-graph", f"{BY_NAME}=10", f"{BY_NAME}=1000")
]
COLUMNS = ["BOLT", "YAML", "Both binaries", "With debug information"]


def relocatable(builder: Builder, version: str) -> Path:
    """A build that BOLT can instrument. `bare/program` in it has no debug information."""
    build = builder.build(version, "-g -Wl,--emit-relocs,--build-id")
    made(build / "bare", lambda to: shell("llvm-objcopy-22 --strip-debug ../program program", to))
    return build


def exact_profile(builder: Builder, build: Path) -> Path:
    command = (
        f"llvm-bolt-22 {build}/bare/program -instrument -o $OUT/copy "
        "-instrumentation-file=$OUT/fdata\n"
        f"setarch -R $OUT/copy {builder.case.train}; rm $OUT/copy"
    )
    return made(build / "exact", lambda to: shell(command, builder.inputs(), OUT=to)) / "fdata"


def as_read(build: Path, profile: Path, options: str = "") -> Path:
    """The YAML that llvm-bolt writes of a profile. Its messages are beside it, in `log`."""
    command = f"llvm-bolt-22 ../bare/program -data {profile} {options} -w yaml -o /dev/null >log"
    return made(build / f"read-{digest(profile, options)}", lambda to: shell(command, to)) / "yaml"


def overlap(builder: Builder, build: Path, profile: Path, options: str = "") -> float:
    files = f"{as_read(build, exact_profile(builder, build))} {as_read(build, profile, options)}"
    return float(shell(f'awk -f "$SCRIPT" {files}', SCRIPT=EDGE_OVERLAP).stdout) / 100


def overlaps_of(builder: Builder) -> list[float]:
    step = builder.case.steps[-1]
    old, new = relocatable(builder, step.old), relocatable(builder, step.new)
    stale = exact_profile(builder, old)
    yamls = [as_read(old, stale), as_read(new, exact_profile(builder, new))]
    remapped = [builder.store.output_of("remap {0} --program {1}", yamls)] + [
        builder.store.output_of(REMAP, [stale, old / program, new / program])
        for program in ("bare/program", "program")
    ]
    return [
        max(overlap(builder, new, yamls[0], options) for options in MATCHING),
        *(overlap(builder, new, profile) for profile in remapped),
    ]


def loss_ratios(rows: list[list[float]]) -> list[float]:
    losses = [sum(1 - value for value in column) for column in zip(*rows, strict=True)]
    return [each / losses[0] for each in losses]


def loss(builders: list[Builder]) -> float:
    return fmean(loss_ratios([overlaps_of(builder) for builder in builders])[1:])


def report_remap(builders: list[Builder], _: Options) -> list[str]:
    start_table("Overlap of BOLT's profiles", ["Case"], COLUMNS)
    for group, members in itertools.groupby(builders, lambda builder: builder.case.group):
        rows = []
        for builder in members:
            rows.append(overlaps_of(builder))
            row(builder.case.name, *(f"{value:.3f}" for value in rows[-1]))
        row(f"**Loss ratio, {group}**", *(f"**{ratio:.2f}**" for ratio in loss_ratios(rows)))
    return []


def quality_of(builder: Builder, build: Path, profile: Path) -> list[str]:
    log = as_read(build, profile).with_name("log").read_text()
    metrics = ("CFG discontinuity", "call graph flow conservation gap", "CFG flow conservation gap")
    gaps = (re.findall(rf"{metric} ([\d.]+)%", log) for metric in metrics)
    shares = [f"{float(gap[0]):.0f}%" if gap else "-" for gap in gaps]
    return [*shares, f"{overlap(builder, build, profile):.3f}"]


def report_infer(builders: list[Builder], _: Options) -> list[str]:
    columns = ["CFG discontinuity", "Call graph gap", "Flow gap", "Overlap", "Overlap from a timer"]
    start_table("BOLT's profiles before and after inference", ["Case"], columns)
    for builder in builders:
        build = relocatable(builder, builder.case.latest)
        store, program = builder.store, build / "program"
        branches, timer = (
            store.output_of("generate {0} --program {1} --to fdata", [samples, program])
            for samples in (
                branch_samples(builder, build, 2000),
                builder.timer_samples(build, 5000),
            )
        )
        inferred, from_timer = (
            store.output_of("infer {0} --program {1}", [profile, program])
            for profile in (branches, timer)
        )
        pairs = zip(
            quality_of(builder, build, branches), quality_of(builder, build, inferred), strict=True
        )
        row(
            builder.case.name,
            *map(" to ".join, pairs),
            f"{overlap(builder, build, from_timer):.3f}",
        )
    return []
