"""Auditing an installation, which may be in use. Nothing is written."""

from collections.abc import Callable, Iterator
from contextlib import closing

from sqlalchemy.exc import DBAPIError

from readtrace.core.errors import UnavailableError
from readtrace.core.installation import Installation, connect
from readtrace.core.settings import Settings
from readtrace.upkeep import schema
from readtrace.upkeep.database_checks import RESTORE, check_database
from readtrace.upkeep.file_checks import check_named, check_orphans
from readtrace.upkeep.findings import Finding, Report, fault, warning
from readtrace.upkeep.setting_checks import check_settings
from readtrace.upkeep.work_checks import check_admins, check_jobs, check_workers

Progress = Callable[[int], None]


def check(installation: Installation, progress: Progress = lambda _: None) -> Report:
    """`progress` is told how many files have been read."""
    report = Report(list(check_settings(installation.settings)))

    def checked(files: int) -> None:
        report.files_checked += files
        progress(report.files_checked)

    try:
        for finding in _check_data(installation, checked):
            report.findings.append(finding)
    except DBAPIError as error:
        advice = "See that its server runs, and check READTRACE_DATABASE_URL."
        problem = f"The database cannot be read: {str(error.orig).splitlines()[0]}"
        report.findings.append(
            fault("database.unreadable", problem, advice if installation.settings.database_url else RESTORE)
        )
    except (UnavailableError, OSError) as error:
        report.findings.append(_out_of_reach(error))
    return report


def check_at(settings: Settings, progress: Progress) -> Report:
    """`check`, without setting up or upgrading what the settings point to."""
    if not settings.database_url and not (settings.data_dir / "readtrace.db").exists():
        has_files = any(path.is_file() for path in (settings.data_dir / "files").rglob("*"))
        return Report([*check_settings(settings), _no_database(has_files=has_files)])
    installation = connect(settings)
    with closing(installation.db):
        return check(installation, progress)


def _check_data(installation: Installation, checked: Progress) -> Iterator[Finding]:
    db, storage = installation.db, installation.storage
    try:
        has_files = next(storage.listing(), None) is not None
    except (UnavailableError, OSError) as error:
        has_files = None
        yield _out_of_reach(error)
    with db.read() as session:
        revision, known = schema.revision_of(session.connection()), schema.revisions()
        if revision != known[0]:
            yield _other_revision(revision, known) if revision else _no_database(has_files=bool(has_files))
            return
        unsound = list(check_database(session.connection(), schema.schema_at(known[0])))
        yield from unsound
        if any(finding.code == "database.incomplete" for finding in unsound):
            return
        for part in (check_jobs, check_workers, check_admins):
            yield from part(session)
    if has_files is not None:
        yield from check_named(installation, checked)
        yield from check_orphans(installation)


def _out_of_reach(error: Exception) -> Finding:
    advice = "Run this again once it can be reached: the files have not all been checked."
    return fault("storage.unreachable", str(error), advice)


def _no_database(*, has_files: bool) -> Finding:
    where = "If there should be one, check READTRACE_DATA_DIR and READTRACE_DATABASE_URL"
    if has_files:
        return fault(
            "database.none", "There are stored files, but no database.", f"{where}, or restore a backup."
        )
    return warning("database.none", "No installation is set up here yet.", f"{where}.")


def _other_revision(revision: str, known: list[str]) -> Finding:
    if revision in known:
        problem, advice = "an earlier", "Run `readtrace migrate`, and check again."
    else:
        problem, advice = "a newer", "Upgrade this readtrace."
    return fault(
        "database.revision", f"The database is that of {problem} readtrace, and was not checked.", advice
    )
