"""What the command line selects within a part."""

from dataclasses import dataclass, field

from cases import Case, Step


@dataclass(frozen=True)
class Options:
    modes: list[str] = field(default_factory=lambda: ["line", "probe"])
    columns: list[str] = field(default_factory=list)  # empty for all
    old_versions: list[str] = field(default_factory=list)  # likewise
    constants: list[str] = field(default_factory=list)  # likewise
    rounds: int = 0
    verbose: bool = False

    def wants(self, column: str) -> bool:
        return not self.columns or column in self.columns

    def steps_of(self, case: Case) -> list[Step]:
        return [s for s in case.steps if not self.old_versions or s.old in self.old_versions]
