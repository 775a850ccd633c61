"""Scores a sample profile by the block counts that LLVM's sample loader derives from it.

judge.cpp tags the blocks and calls of the source, and prints their counts after the loader has
inlined and inferred. Profiles inline differently, so the counts are then inlined again, on paper,
to the shape that the true profile gave. The overlap is the sum over all blocks, in each of their
contexts, of the smaller of the two shares.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from builds import NO_SALVAGE, TOLERATE_STALENESS
from store import HERE, Store, digest, made, shell

# Flow inference, as clang asks for, and fresh weights for the copies of a recursive function.
LOADER = f"-sample-profile-use-profi -overwrite-existing-weights {TOLERATE_STALENESS}"
MAX_CALL_DEPTH = 40

Call = tuple[str, str]  # the tag of a call, and its callee
Copy = tuple[str, int]  # a function, and the number of an inlined copy or 0 for the one out of line
Shape = dict[tuple[Copy, Call], Copy]
Shares = dict[tuple[Copy, str], float]  # by the tag of a block


@dataclass
class Body:
    """A function, or an inlined copy of one."""

    entries: int = 0
    blocks: Counter[str] = field(default_factory=Counter)
    calls: Counter[Call] = field(default_factory=Counter)
    inlined: dict[Call, "Body"] = field(default_factory=dict)


def opt_with_judge(store: Store) -> str:
    source = HERE / "judge.cpp"
    command = 'clang++-22 $(llvm-config-22 --cxxflags) -shared -fPIC "$SOURCE" -o judge.so'
    folder = made(
        store.root / "tools" / digest(source), lambda to: shell(command, to, SOURCE=source)
    )
    return f"opt-22 -load-pass-plugin {folder}/judge.so"


def load(store: Store, tagged: Path, profile: Path, options: str) -> dict[str, Body]:
    passes = "-passes='sample-profile,function(judge-counts)' -disable-output"
    command = f"{opt_with_judge(store)} {passes} {LOADER} {options} -sample-profile-file={profile}"
    functions: dict[str, Body] = {}
    bodies: list[Body] = []
    for kind, number, *rest in map(str.split, shell(f"{command} {tagged}").stdout.splitlines()):
        if kind == "F":
            bodies = [functions.setdefault(rest[0], Body(int(number)))]
        elif kind == "I":
            bodies.append(bodies[int(number)].inlined.setdefault((rest[0], rest[1]), Body()))
        elif kind == "B":
            bodies[int(number)].blocks[rest[0]] += int(rest[1])
        else:
            bodies[int(number)].calls[rest[0], rest[2]] += int(rest[1])
    return functions


def shape_of(functions: dict[str, Body]) -> Shape:
    shape: Shape = {}

    def number_copies(body: Body, copy: Copy) -> None:
        for call, callee in body.inlined.items():
            number_copies(callee, shape.setdefault((copy, call), (call[1], len(shape) + 1)))

    for name, body in functions.items():
        number_copies(body, (name, 0))
    return shape


def shares_in(shape: Shape, functions: dict[str, Body]) -> Shares:
    """As when LLVM inlines later, a function's counts are split among its calls by their counts."""
    counts: Shares = defaultdict(float)
    callers: dict[str, dict[Copy, float]] = defaultdict(lambda: defaultdict(float))

    def add(body: Body, copy: Copy, weight: float) -> None:
        for block, count in body.blocks.items():
            counts[copy, block] += weight * count
        for call, count in body.calls.items():
            callers[call[1]][shape.get((copy, call), (call[1], 0))] += weight * count
        for call, callee in body.inlined.items():
            add(callee, shape.get((copy, call), (call[1], 0)), weight)

    def split_of(name: str) -> dict[Copy, float]:
        calls = callers[name]
        unclaimed = max(0, functions[name].entries - sum(calls.values())) if calls else 1
        calls[name, 0] += unclaimed
        total = sum(calls.values())
        return {copy: round(count / total, 6) for copy, count in calls.items() if count}

    splits = {name: {(name, 0): 1.0} for name in functions}
    for _ in range(MAX_CALL_DEPTH):  # each round settles one more level of calls
        counts.clear()
        callers.clear()
        for name, body in functions.items():
            for copy, weight in splits[name].items():
                add(body, copy, weight)
        previous, splits = splits, {name: split_of(name) for name in functions}
        if splits == previous:
            break
    total = sum(counts.values())
    return {block: count / total for block, count in counts.items() if count}


@dataclass
class Judge:
    store: Store
    tagged: Path  # the new source's IR, up to the sample loader and after judge-mark
    truth: Path  # a profile of the new build
    loaded: tuple[Shape, Shares] | None = None

    def overlap(self, profile: Path, options: str) -> float:
        def fill(folder: Path) -> None:
            if not self.loaded:
                functions = load(self.store, self.tagged, self.truth, NO_SALVAGE)
                shape = shape_of(functions)
                self.loaded = shape, shares_in(shape, functions)
            shape, truth = self.loaded
            got = shares_in(shape, load(self.store, self.tagged, profile, options))
            shared = sum(min(share, got.get(block, 0)) for block, share in truth.items())
            (folder / "overlap").write_text(str(shared))

        key = digest(str(self.tagged), str(self.truth), profile, options)
        return float((made(self.store.root / "overlaps" / key, fill) / "overlap").read_text())
