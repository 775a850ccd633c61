"""Prints Markdown tables, a row at a time, since rows can be minutes apart."""

from collections.abc import Iterable


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def start_table(title: str, labels: Iterable[str], figures: Iterable[str]) -> None:
    columns = {**dict.fromkeys(labels, "---"), **dict.fromkeys(figures, "--:")}
    print(f"\n### {title}\n")
    row(*columns)
    print(f"|{'|'.join(columns.values())}|")
