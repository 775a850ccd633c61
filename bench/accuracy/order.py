"""How many pages of code a program touches when it is linked with profkit's order, and without.

The order comes from the training input. Callgrind lists every instruction that the test input runs.
"""

import re
from collections import Counter
from pathlib import Path

from builds import SAMPLE_MODES, SAMPLES, Builder
from options import Options
from store import Failed, digest, made, shell
from tables import row, start_table

PAGE_SIZE = 4096
HOT_SHARE = 0.99
# Valgrind 3.19 cannot read clang's DWARF 5. Without the last flag, lld may choose an order itself.
FLAGS = f"{SAMPLE_MODES['line']} -gdwarf-4 -ffunction-sections -Wl,--no-call-graph-profile-sort"


def instructions_by_page(builder: Builder, build: Path) -> Counter[int]:
    """Of the program's own code, without its libraries."""

    def fill(folder: Path) -> None:
        plain = "--dump-instr=yes --dump-line=no --compress-pos=no --compress-strings=no"
        trace = f"valgrind --tool=callgrind {plain} --callgrind-out-file={folder}/trace"
        shell(f"{trace} {build}/program {builder.case.test}", builder.inputs())

    pages: Counter[int] = Counter()
    is_own = is_call = False
    with (made(build / f"trace-{digest(builder.case.test)}", fill) / "trace").open() as trace:
        for line in trace:
            if line.startswith("ob="):
                is_own = line.rstrip().endswith("/program")
            # The line after a call has the cost of the callee.
            elif is_own and not is_call and (cost := re.fullmatch(r"0x(\w+) (\d+)\n", line)):
                pages[int(cost[1], 16) // PAGE_SIZE] += int(cost[2])
            is_call = line.startswith("calls=")
    if not pages:
        raise Failed(f"callgrind saw no code of {build}/program")
    return pages


def hot_pages(pages: Counter[int]) -> int:
    """The fewest pages that hold the hot share of the instructions."""
    left = HOT_SHARE * pages.total()
    for count, (_, instructions) in enumerate(pages.most_common(), 1):
        left -= instructions
        if left <= 0:
            return count
    return len(pages)


def orders_of(builder: Builder, plain: Path) -> dict[str, Path]:
    script = made(
        plain / "branches", lambda to: builder.record_branches(plain, to / "script", SAMPLES)
    )
    inputs = [script / "script", plain / "program"]
    profiles = {
        "sample profile": builder.store.output_of("generate {0} --program {1}", inputs),
        "BOLT profile": builder.store.output_of("generate {0} --program {1} --to fdata", inputs),
    }
    return {
        kind: builder.store.output_of("order {0} --program {1}", [profile, plain / "program"])
        for kind, profile in profiles.items()
    }


def report(builders: list[Builder], _: Options) -> list[str]:
    title = f"Pages of {PAGE_SIZE // 1024} KiB that the test input runs code in"
    start_table(title, ["Program", "Order"], ["All", f"With {HOT_SHARE:.0%} of the instructions"])
    faults = []
    for builder in builders:
        version = list(builder.case.packages)[-1]
        builds = {"none": builder.build(version, FLAGS)}
        for kind, order in orders_of(builder, builds["none"]).items():
            flags = f"{FLAGS} -Wl,--symbol-ordering-file=$PROFILE,--fatal-warnings"
            builds[kind] = builder.build(version, flags, profile=order)
        pages = {kind: instructions_by_page(builder, build) for kind, build in builds.items()}
        for kind, touched in pages.items():
            row(builder.case.name, kind, len(touched), hot_pages(touched))
            if kind != "none" and hot_pages(touched) >= hot_pages(pages["none"]):
                faults.append(f"the order from a {kind} saves {builder.case.name} no hot page")
    return faults
