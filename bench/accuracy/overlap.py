"""How close remapped sample profiles, and profiles from a timer, come to the true block counts."""

import itertools
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from builds import NO_SALVAGE, REMAP, SALVAGE, Builder
from judge import Judge, opt_with_judge
from options import Options
from store import made, shell
from tables import row, start_table

SAMPLES = 50_000
LINES = "-g -fdebug-info-for-profiling"
PROBES = "-g -fpseudo-probe-for-profiling -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer"
FLAGS = {"CS": PROBES, "line": LINES, "probe": PROBES}
# What clang -O2 runs before the sample loader: a pass for each kind of build, then the common ones.
FIRST_PASS = {LINES: "function(add-discriminators)", PROBES: "pseudo-probe"}
EARLY_PASSES = "inferattrs,function(lower-expect,simplifycfg,sroa<modify-cfg>,early-cse)"
# LLVM's salvage of locations alone, then of functions too: by default, and ever more loosely.
SALVAGE_SETTINGS = [
    NO_SALVAGE,
    "-salvage-stale-profile -salvage-unused-profile=0",
    *(
        f"{SALVAGE} -func-profile-similarity-threshold={percent} "
        f"-min-func-count-for-cg-matching={blocks} -min-call-count-for-cg-matching={calls}"
        for percent, blocks, calls in [(80, 5, 3), (80, 0, 0), (20, 2, 1), (20, 0, 0)]
    ),
]


def llvm_profile(builder: Builder, build: Path, mode: str, seed: int) -> Path:
    def fill(folder: Path) -> None:
        builder.record_branches(build, folder / "script", SAMPLES, seed, stacks=mode == "CS")
        generate = f"llvm-profgen-22 --binary {build}/program --perfscript script --format=text"
        shell(f"{generate} -o profile; rm script", folder)

    return made(build / f"profgen-{mode}-{seed}", fill) / "profile"


def judge_of(builder: Builder, mode: str) -> Judge:
    """The case has to be one file."""
    version, flags = builder.case.latest, FLAGS[mode]
    ir = builder.build(
        version, f"{flags} -gline-tables-only -Xclang -disable-llvm-passes -emit-llvm -c"
    )
    passes = f"-passes='{FIRST_PASS[flags]},{EARLY_PASSES},function(judge-mark)'"
    mark = f"{opt_with_judge(builder.store)} {passes} ../program -o ir"
    tagged = made(ir / "tagged", lambda folder: shell(mark, folder)) / "ir"
    return Judge(
        builder.store, tagged, llvm_profile(builder, builder.build(version, flags), mode, 2)
    )


@dataclass(frozen=True)
class Overlaps:
    stale: float
    llvm: float
    new_binary: float
    both_binaries: float
    fresh: float


def overlaps_of(builder: Builder, mode: str) -> Overlaps:
    step, store, judge = builder.case.steps[-1], builder.store, judge_of(builder, mode)
    old, new = (builder.build(version, FLAGS[mode]) for version in (step.old, step.new))
    stale = llvm_profile(builder, old, mode, 1)
    with_new = store.output_of("remap {0} --program {1} --text", [stale, new / "program"])
    with_both = store.output_of(f"{REMAP} --text", [stale, old / "program", new / "program"])
    return Overlaps(
        judge.overlap(stale, NO_SALVAGE),
        max(judge.overlap(stale, setting) for setting in SALVAGE_SETTINGS),
        judge.overlap(with_new, NO_SALVAGE),
        judge.overlap(with_both, NO_SALVAGE),
        judge.overlap(llvm_profile(builder, new, mode, 3), NO_SALVAGE),
    )


def loss_ratios(rows: list[Overlaps]) -> tuple[float, float]:
    """Remapping's loss against a fresh profile, over LLVM's: with one binary, and with both."""
    llvm = sum(each.fresh - each.llvm for each in rows)
    return (
        sum(max(0, each.fresh - each.new_binary) for each in rows) / llvm,
        sum(max(0, each.fresh - each.both_binaries) for each in rows) / llvm,
    )


def loss(builders: list[Builder]) -> float:
    return fmean(loss_ratios([overlaps_of(*pair) for pair in itertools.product(builders, FLAGS)]))


def report_remap(builders: list[Builder], _: Options) -> list[str]:
    columns = ["Stale", "LLVM", "New binary", "Both binaries", "Fresh"]
    start_table("Overlap of remapped sample profiles", ["Case", "Profile"], columns)
    for group, members in itertools.groupby(builders, lambda builder: builder.case.group):
        rows = []
        for builder, mode in itertools.product(members, FLAGS):
            rows.append(overlaps_of(builder, mode))
            row(builder.case.name, mode, *(f"{value:.3f}" for value in vars(rows[-1]).values()))
        row(f"**Loss ratio, {group}**", "", "", 1, *(f"**{r:.3f}**" for r in loss_ratios(rows)), 0)
    return []


def report_timer(builders: list[Builder], options: Options) -> list[str]:
    start_table(
        "Overlap of profiles from a timer with those from branch records", ["Case"], options.modes
    )
    for builder in builders:
        cells = []
        for mode in options.modes:
            build = builder.build(builder.case.latest, FLAGS[mode])
            inputs = [builder.timer_samples(build, SAMPLES), build / "program"]
            profile = builder.store.output_of("generate {0} --program {1} --text", inputs)
            cells.append(f"{judge_of(builder, mode).overlap(profile, NO_SALVAGE):.3f}")
        row(builder.case.name, *cells)
    return []
