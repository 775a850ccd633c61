"""Refits a matcher's constants by coordinate descent, and leaves the result in its header.

Each fractional constant in turn is raised and lowered by a quarter, for as long as the loss falls.
profkit is rebuilt for every trial. Whole numbers are limits on time and memory, and stay.
"""

import re
from collections.abc import Callable

from builds import Builder
from options import Options
from store import HERE, Failed, shell
from tables import row, start_table

CONSTANT = re.compile(r"^#define (\w+)[\s\\]+\(?-?(\d+\.\d+)", re.MULTILINE)
FACTORS = [1.25, 0.8]
MIN_GAIN = 0.002  # another set of samples moves the loss ratio by about as much
MAX_STEPS = 6  # in one direction


def with_value(text: str, name: str, value: float) -> str:
    found = next(match for match in CONSTANT.finditer(text) if match[1] == name)
    return text[: found.start(2)] + str(value) + text[found.end(2) :]


def descend(text: str, name: str, loss_of: Callable[[str], float]) -> str:
    """Returns the header with the best value for one constant."""
    start = float(dict(CONSTANT.findall(text))[name])
    value, least = start, loss_of(text)
    for factor in FACTORS:
        for _ in range(MAX_STEPS):
            trial = float(f"{value * factor:.2g}")
            if start < 1 <= trial:  # most constants below 1 are shares
                break
            loss = loss_of(with_value(text, name, trial))
            row(name, trial, f"{loss:.4f}")
            if loss > least - MIN_GAIN:
                break
            value, least = trial, loss
        if value != start:
            return with_value(text, name, value)
    return text


def refit(
    header: str, loss: Callable[[list[Builder]], float], builders: list[Builder], options: Options
) -> list[str]:
    path = HERE.parents[1] / header
    best = path.read_text()
    names = [name for name, _ in CONSTANT.findall(best)]
    if unknown := {*options.constants} - {*names}:
        raise Failed(f"{header} has no fractional constant {min(unknown)}")

    def install(text: str) -> None:
        if path.read_text() != text:
            path.write_text(text)
        shell(f"cmake --build {builders[0].store.profkit.parent} --target profkit")

    def loss_of(text: str) -> float:
        install(text)
        return loss(builders)

    start_table(f"Trials for {header}", ["Constant"], ["Value", "Loss"])
    try:
        row("before", "", f"{loss_of(best):.4f}")
        for name in options.constants or names:
            best = descend(best, name, loss_of)
        row("after", "", f"{loss_of(best):.4f}")
    finally:
        install(best)
    return []
