"""Reads, from a compiler's own output, the odds that it gave to each branch of the test programs.

A branch is found by the functions that its arms call: often_NAME() and seldom_NAME().
"""

import re
from collections import defaultdict

CALL = re.compile(r"\b(often|seldom)_(\w+?)(?:\.[\w.]+)? ?\(")


def odds_in(blocks, branches):
    """Maps each NAME to the probability of reaching often_NAME, in the branch's hottest copy.

    `blocks` has the text of each block by its label. `branches` has, for each conditional branch,
    the label and the count of both targets.
    """
    copies = defaultdict(list)
    for targets in branches:
        counts = defaultdict(dict)
        for label, count in targets:
            for arm, name in CALL.findall(blocks[label]):
                counts[name][arm] = count
        for name, arms in counts.items():
            if len(arms) == 2:
                total = sum(arms.values())
                copies[name].append((total, arms["often"] / (total or 1)))
    return {name: max(found)[1] for name, found in copies.items()}


def from_llvm_ir(text):
    """A branch without weights is even."""
    weights = {
        node: (int(first), int(second))
        for node, first, second in re.findall(
            r'^(!\d+) = !\{!"branch_weights", i32 (\d+), i32 (\d+)\}', text, re.MULTILINE
        )
    }
    blocks, branches = {}, []
    for function, body in enumerate(re.findall(r"^define .*?^}", text, re.MULTILINE | re.DOTALL)):
        for label, code in re.findall(r"^(\S+):(.*?)(?=^\S)", body, re.MULTILINE | re.DOTALL):
            blocks[function, label] = code
        for *labels, rest in re.findall(r"br i1 \S+, label %([^\s,]+), label %([^\s,]+)(.*)", body):
            node = re.search(r"!prof (!\d+)", rest)
            pair = weights.get(node and node[1], (1, 1))
            branches.append([((function, labels[i]), pair[i]) for i in (0, 1)])
    return odds_in(blocks, branches)


def from_gimple(text):
    """Reads what GCC writes for -fdump-tree-optimized. A guessed count is taken for 1."""
    blocks, branches = {}, []
    for function, body in enumerate(text.split("\n;; Function ")):
        for block in body.split("\n  <bb ")[1:]:
            label, count = re.match(r"(\d+)>(?: \[count: (\d+))?", block).groups()
            blocks[function, label] = block
            targets = re.findall(r"goto <bb (\d+)>; \[([\d.]+)%\]", block)
            branches.append([((function, to), int(count or 1) * float(p)) for to, p in targets])
    return odds_in(blocks, branches)
