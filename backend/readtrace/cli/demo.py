"""`demo`: from nothing to a sign-in link. Running it again carries on with the same project."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from readtrace.cli.data import import_with_progress
from readtrace.cli.output import err, out
from readtrace.cli.samples import RADIOGRAPH, SAMPLES
from readtrace.cli.serve import DEFAULT_PORT, LOOPBACK, Port, base_url, check_own_worker, listen, run_server
from readtrace.core.errors import InvalidError, UnavailableError
from readtrace.core.settings import Settings, load_settings

if TYPE_CHECKING:
    from readtrace.core.installation import Installation
    from readtrace.protocols.documents import ProtocolDocument

_FIRST = "chest-xray"


def demo(
    path: Annotated[Path | None, typer.Argument(help="Images to use in place of the sample.")] = None,
    port: Port = DEFAULT_PORT,
    protocol: Annotated[str, typer.Option(help=f"{', '.join(SAMPLES)}, or a file.")] = _FIRST,
) -> None:
    """Make a sample project, serve it, and print a sign-in link."""
    from readtrace.cases.imports.sources import Root, require_paths, walk
    from readtrace.core.installation import open_installation

    settings = load_settings()
    sample = SAMPLES.get(protocol.lower(), RADIOGRAPH)
    source, document = path or sample.path, _protocol(protocol, None if path else sample.caveat)
    require_paths([source])
    if not any(walk(Root.at(source))):
        raise InvalidError(f"{path} holds no files. Name a folder of images, or none for the sample.")
    check_own_worker(settings)
    with listen(LOOPBACK, port) as listener, open_installation(settings) as installation:
        name = _project_name(path, document.protocol.name)
        link = _set_up(installation, name, document, source, is_sample=path is None)
        if others := [other for other in SAMPLES if other != document.protocol.name and not path]:
            err.print(f"`readtrace demo --protocol NAME` tries another kind of study: {', '.join(others)}.")
        if not settings.broker_url:
            _fetch_speech_models(settings)
        err.print("\nreadtrace is running; Ctrl+C stops it. Sign in here:\n")
        out.print(base_url(settings, listener.getsockname()[1]) + link, style="bold")
        run_server(installation, listener)


def _protocol(name_or_file: str, caveat: str | None) -> "ProtocolDocument":
    from readtrace.protocols.documents import load_protocol, parse_protocol

    document, opening = load_protocol(name_or_file), "\ninstructions: >-\n"
    if caveat is None:
        return document
    return parse_protocol(document.source.replace(opening, f"{opening}  {caveat}\n\n"), origin=name_or_file)


def _project_name(path: Path | None, protocol_name: str) -> str:
    """A folder's own name may be a patient's, and readers see the project's name."""
    name = "demo" if protocol_name == _FIRST else f"demo-{protocol_name}"
    return f"{name}-{hashlib.sha256(bytes(path.resolve())).hexdigest()[:6]}" if path else name


def _set_up(
    installation: "Installation", name: str, protocol: "ProtocolDocument", source: Path, *, is_sample: bool
) -> str:
    from sqlalchemy import update

    from readtrace.accounts.logins import issue_link
    from readtrace.accounts.users import ensure_user
    from readtrace.assignments.bulk import change_plan
    from readtrace.assignments.planning import assign_to_reader
    from readtrace.assignments.plans import Plan
    from readtrace.assignments.progress import project_progress
    from readtrace.cases.imports.direct import import_paths
    from readtrace.cases.models import Image
    from readtrace.projects.members import ensure_member
    from readtrace.projects.models import Role
    from readtrace.projects.projects import create_project, find_project

    with installation.db.write() as session:
        found = find_project(session, name)
        project = found or create_project(session, name=name, protocol=protocol)
    if not found:
        change_plan(installation.db, project.id, Plan(shuffled=False))
    # A sample needs no progress bar, and no warning that it is held: it is known to name no patient.
    report = (import_paths if is_sample else import_with_progress)(installation, project.id, [source])
    cases = report.cases
    if not cases:
        raise InvalidError("None of the files is an image that can be read, so there is nothing to show.")
    err.print(f"Cases in the project {name!r}: {cases}. Its data is in {installation.settings.data_dir}.")
    with installation.db.write() as session:
        lead = ensure_user(session, email="demo@localhost", name="Demo lead")
        ensure_member(session, project.id, lead, Role.LEAD)
        if is_sample and not found:
            session.execute(update(Image).filter_by(project_id=project.id).values(hold=None))
        assign_to_reader(session, project.id, lead.id)
        if (held := project_progress(session, project.id).held_cases) and not report.held:
            err.print(f"Cases that are still held: {held}. Release them under Manage > Held images.")
        return issue_link(session, lead, reusable=True, by_operator=True)


def _fetch_speech_models(settings: Settings) -> None:
    from readtrace_worker.models.store import ensure_speech_models

    try:
        ensure_speech_models(settings)
    except UnavailableError as error:
        err.print(str(error), style="yellow")
        err.print(
            "You can read meanwhile: recordings are kept, and are transcribed once the models are here."
        )
