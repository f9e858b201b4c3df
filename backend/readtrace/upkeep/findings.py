"""What `check` reports. The fields are the keys of its `--json`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

MAX_ITEMS = 1000


@dataclass
class Finding:
    level: Literal["fault", "warning"]
    code: str
    problem: str
    advice: str
    count: int = 0  # of the things concerned, of which `items` names the first
    items: list[str] = field(default_factory=list)

    def add(self, item: str) -> None:
        self.count += 1
        if len(self.items) < MAX_ITEMS:
            self.items.append(item)

    def if_any(self, items: Iterable[str] = ()) -> Iterator["Finding"]:
        for item in items:
            self.add(item)
        if self.count:
            yield self


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    files_checked: int = 0

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "fault"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "warning"]


def fault(code: str, problem: str, advice: str) -> Finding:
    """Something is lost, unsafe, or will not work until somebody acts."""
    return Finding("fault", code, problem, advice)


def warning(code: str, problem: str, advice: str) -> Finding:
    return Finding("warning", code, problem, advice)
