"""`backup`, `restore` and `check`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

import typer

from readtrace.cli.output import JsonFlag, err, out, print_json
from readtrace.core.errors import InvalidError
from readtrace.core.settings import load_settings

_SHOWN = 10


def check(as_json: JsonFlag = False) -> None:
    """Audit the stored files, the database, the jobs and the settings. It changes nothing."""
    from readtrace.upkeep.checking import check_at
    from readtrace.upkeep.findings import Report, fault
    from readtrace_worker.checks import check_worker_needs

    try:
        settings = load_settings()
    except InvalidError as error:
        report = Report([fault("settings.invalid", str(error), "Correct it: nothing else was checked.")])
    else:
        with _telling() as tell:
            report = check_at(settings, lambda files: tell("Checking files", files))
        report.findings += check_worker_needs(settings)
    findings = [*report.faults, *report.warnings]
    if as_json:
        found = [asdict(finding) for finding in findings]
        print_json({"ok": not report.faults, "files_checked": report.files_checked, "findings": found})
    else:
        for finding in findings:
            style = "red" if finding.level == "fault" else "yellow"
            out.print(f"{finding.level.title()}: {finding.problem}", style=style)
            _print_some(finding.items, finding.count)
            out.print(f"  {finding.advice}\n")
        counts = f"Faults: {len(report.faults)}. Warnings: {len(report.warnings)}."
        out.print(f"Files checked: {report.files_checked:,}. {counts}")
    if report.faults:
        raise typer.Exit(1)


def _print_some(items: list[str], count: int) -> None:
    for item in items[:_SHOWN]:
        out.print(f"    {item if item.isprintable() else repr(item)}")
    if count > _SHOWN:
        out.print(f"    and {count - _SHOWN:,} more")


@contextmanager
def _telling() -> Iterator[Callable[[str, int], None]]:
    with err.status("Starting") as status:
        yield lambda step, done: status.update(f"{step}: {done:,}")
