"""Measures what the documents claim of accuracy and of the speed of optimised programs."""

import argparse
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import bolt
import fit
import order
import overlap
import sparse
import speedup
import timer
from builds import Builder
from cases import CASES
from options import Options
from store import HERE, Failed, Store


@dataclass(frozen=True)
class Part:
    summary: str
    cases: str  # the groups and programs that it applies to
    report: Callable[[list[Builder], Options], list[str]]  # prints tables and returns faults


PARTS = {
    "instr": Part(
        "run time with remapped instrumentation profiles",
        "libraries tuning held-out",
        partial(
            speedup.report_gains,
            "Instrumentation profiles",
            speedup.instrumentation_rows,
            ["renamed", "remap"],
        ),
    ),
    "sample": Part(
        "run time with remapped sample profiles, beside LLVM's salvage",
        "lua tree-sitter ninja mujs",
        partial(
            speedup.report_gains, "Sample profiles", speedup.sample_rows, ["llvm", "remap", "diff"]
        ),
    ),
    "production": Part(
        "the same, if releases are built with a profile and ThinLTO",
        "lua tree-sitter",
        partial(
            speedup.report_gains,
            "Sample profiles of PGO and ThinLTO builds",
            speedup.production_rows,
            ["llvm", "remap"],
        ),
    ),
    "unchanged": Part(
        "what remapping does between builds of one source",
        "lua tree-sitter ninja mujs",
        speedup.report_unchanged,
    ),
    "overlap": Part("block counts of remapped sample profiles", "libraries", overlap.report_remap),
    "bolt": Part(
        "edge counts of BOLT's remapped profiles",
        "libraries lua tree-sitter ninja",
        bolt.report_remap,
    ),
    "infer": Part("BOLT's profiles after inference", "libraries", bolt.report_infer),
    "timer": Part(
        "run time and size with timer profiles, beside branch records",
        "lua tree-sitter sqlite mujs pugixml",
        timer.report,
    ),
    "timer-overlap": Part("block counts of timer profiles", "libraries", overlap.report_timer),
    "sparse": Part("run time with profiles of few samples", "lua tree-sitter", sparse.report),
    "order": Part("pages of code with a symbol order", "lua tree-sitter sqlite", order.report),
    "fit-sample": Part(
        "refit remap/match/tuning.h in place; only if named",
        "libraries",
        partial(fit.refit, "remap/match/tuning.h", overlap.loss),
    ),
    "fit-instr": Part(
        "refit remap/instr/tuning.h in place; only if named",
        "libraries tuning",
        partial(fit.refit, "remap/instr/tuning.h", speedup.instrumentation_loss),
    ),
    "fit-bolt": Part(
        "refit remap/bolt/constants.h in place; only if named",
        "libraries",
        partial(fit.refit, "remap/bolt/constants.h", bolt.loss),
    ),
}
MEASUREMENTS = [name for name in PARTS if not name.startswith("fit-")]


def parse_arguments() -> argparse.Namespace:
    def words(text: str) -> list[str]:
        return text.split(",")

    def absolute(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(
        prog="./dev bench accuracy",
        description=__doc__,
        epilog="parts:\n" + "".join(f"  {n:15}{part.summary}\n" for n, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    build = HERE.parents[1] / "build"
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help="default: all")
    add("--cases", type=words, default=[], help="programs or groups, as in lua,libraries")
    add("--modes", type=words, default=["line", "probe"], help="line, probe or both")
    add(
        "--columns", type=words, default=[], help="of llvm, renamed, remap, diff, stacks, no-stacks"
    )
    add("--old-versions", type=words, default=[], help="only the steps from these")
    add("--constants", type=words, default=[], help="refit only these")
    add("--rounds", type=int, default=0, help="also take CPU times: the least of so many runs")
    add("--verbose", action="store_true", help="name the files behind each row")
    add("--profkit", type=absolute, default=build / "profkit", help="the program to judge")
    add("--results", type=absolute, default=build / "accuracy", help="where results are kept")
    arguments = parser.parse_intermixed_args()
    known = {*PARTS, *(case.name for case in CASES), *(case.group for case in CASES)}
    for name in {*arguments.parts} - {*PARTS} | {*arguments.cases} - known:
        parser.error(f"there is no part or case '{name}'")
    for path in arguments.profkit, arguments.results:
        if not re.fullmatch(r"[\w./+-]+", str(path)):
            parser.error(f"{path} has characters that a compiler's flags cannot carry")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    store = Store(arguments.results, arguments.profkit)
    options = Options(
        arguments.modes,
        arguments.columns,
        arguments.old_versions,
        arguments.constants,
        arguments.rounds,
        arguments.verbose,
    )
    faults = []
    for part in (PARTS[name] for name in arguments.parts or MEASUREMENTS):
        builders = [
            Builder(store, case)
            for case in CASES
            if {case.name, case.group} & {*part.cases.split()}
            and (not arguments.cases or {case.name, case.group} & {*arguments.cases})
        ]
        try:
            faults += part.report(builders, options) if builders else []
        except Failed as error:
            faults.append(str(error))
    for fault in faults:
        print(f"accuracy: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
