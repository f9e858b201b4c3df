"""`backup`, `restore` and `check`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.filesize import decimal

from readtrace.cli.output import JsonFlag, err, out, print_json
from readtrace.core.errors import InvalidError, UnavailableError
from readtrace.core.settings import load_settings

if TYPE_CHECKING:
    from readtrace.core.installation import Installation
    from readtrace.upkeep.findings import Finding
    from readtrace.upkeep.layout import Manifest

_SHOWN = 10

Tell = Callable[[str, int], None]


def backup(
    path: Annotated[Path, typer.Argument(help="A new or empty folder, or an earlier backup to renew.")],
) -> None:
    """Save the database and the stored files to a folder. The server may go on running."""
    from readtrace.upkeep.backing_up import back_up

    with _working("backup") as (installation, tell):
        manifest, lost = back_up(installation, path, tell)
    out.print(f"Backed up to the folder {path}. {_contents(manifest)}")
    if manifest.origin is None:
        err.print("This installation is empty. Check READTRACE_DATA_DIR and READTRACE_DATABASE_URL.")
    if lost.count:
        _print_finding(lost)
        raise typer.Exit(1)


def restore(path: Annotated[Path, typer.Argument(help="The folder that `backup` wrote.")]) -> None:
    """Bring a backup into an installation that has no project and no account. Its server may be running."""
    from readtrace.upkeep import restoring

    with _working("restore") as (installation, tell):
        restored = restoring.restore(installation, path, tell)
    manifest = restored.manifest
    out.print(f"Restored the backup of {manifest.made_at:%Y-%m-%d %H:%M %Z}. {_contents(manifest)}")
    if manifest.lost_files:
        err.print(
            f"Files that were lost before the backup: {manifest.lost_files}. `readtrace check` names them."
        )
    if restored.ended_imports:
        err.print(f"Unfinished imports whose files must be uploaded again: {restored.ended_imports}.")
    for column, count in restored.replaced_nuls.items():
        err.print(f"Texts in {column} whose NUL, which PostgreSQL cannot hold, is now U+FFFD: {count}.")
    err.print("Enter again any withdrawal, redaction, mask or deactivation that came after the backup.")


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
            _print_finding(finding)
        counts = f"Faults: {len(report.faults)}. Warnings: {len(report.warnings)}."
        out.print(f"Files checked: {report.files_checked:,}. {counts}")
    if report.faults:
        raise typer.Exit(1)


def _contents(manifest: "Manifest") -> str:
    rows = {name: part.rows for name, part in manifest.tables.items()}
    counts = (
        f"Projects: {rows['project']:,}. Images: {rows['image']:,}. Reads, finished or not: {rows['read']:,}."
    )
    return f"{counts} Files: {manifest.files.rows:,} ({decimal(manifest.size_bytes)})."


def _print_finding(finding: "Finding") -> None:
    style = "red" if finding.level == "fault" else "yellow"
    out.print(f"{finding.level.title()}: {finding.problem}", style=style)
    for item in finding.items[:_SHOWN]:
        out.print(f"    {item if item.isprintable() else repr(item)}")
    if finding.count > _SHOWN:
        out.print(f"    and {finding.count - _SHOWN:,} more")
    out.print(f"  {finding.advice}\n")


@contextmanager
def _working(what: str) -> Iterator[tuple["Installation", Tell]]:
    import sqlite3

    import psycopg
    from sqlalchemy.exc import DBAPIError

    from readtrace.core.installation import open_installation

    with open_installation(load_settings()) as installation, _telling() as tell:
        try:
            yield installation, tell
        except (DBAPIError, sqlite3.Error, psycopg.Error, OSError) as error:
            cause = str(error.orig if isinstance(error, DBAPIError) else error).splitlines()[0]
            raise UnavailableError(f"The {what} broke off: {cause}. Mend that, and run it again.") from None


@contextmanager
def _telling() -> Iterator[Tell]:
    with err.status("Starting") as status:
        yield lambda step, done: status.update(f"{step}: {done:,}")
