"""Turns qemu's trace of an AArch64 program into what a recorder would give of the same run.

usage: arm_recorder.py KIND DISASSEMBLY [BASE] <TRACE
  brbe        perf script: 32 branch records for every third taken branch
  spe         perf script: each branch alone, taken or not, with the previous branch's target
  spe-taken   the same, with only the taken branches
  timer       perf script: every seventh instruction
  simpleperf  simpleperf inject: ranges and branches, less the hexadecimal BASE
"""

import itertools
import re
import sys
from collections import Counter
from pathlib import Path

kind = sys.argv[1]
BRANCH = r"^ *([0-9a-f]+):.*\t(?:b|bl|br|blr|ret|b\.\w+|[ct]bn?z)\b"
branches = {int(at, 16) for at in re.findall(BRANCH, Path(sys.argv[2]).read_text(), re.MULTILINE)}
steps = [int(line.split("/")[1], 16) for line in sys.stdin if line.startswith("Trace")]
edges = [(at, to) for at, to in itertools.pairwise(steps) if at in branches]
taken = [(at, to) for at, to in edges if to != at + 4]


def record(at: int, to: int, flags: str = "P") -> str:
    return f"0x{at:x}/0x{to:x}/{flags}/-/-/0 "


if kind == "brbe":
    for end in range(32, len(taken), 3):
        print(f" {taken[end - 1][1]:16x}", *(record(*each) for each in taken[end - 32 : end][::-1]))
elif kind == "spe":
    target = steps[0]
    for at, to in edges:
        # The target of a branch that was not taken cannot be relied on.
        own = record(at, 0, "PN") if to == at + 4 else record(at, to)
        print(f" {at:16x}", own, record(0, target, "-"))
        target = target if to == at + 4 else to
elif kind == "spe-taken":
    for at, to in taken:
        print(f" {at:16x}", record(at, to))
elif kind == "timer":
    for at in steps[::7]:
        print(f" {at:16x}")
else:
    base = int(sys.argv[3], 16)
    ranges = Counter((before[1], after[0]) for before, after in itertools.pairwise(edges))
    for pairs, arrow in (ranges, "-"), (Counter(), ""), (Counter(taken), "->"):
        print(len(pairs))
        for (first, second), count in sorted(pairs.items()):
            print(f"{first - base:x}{arrow}{second - base:x}:{count}")
