"""The job that gives a read its flags. It runs after sealing, and again whenever the current text changes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict

from sqlalchemy import delete
from sqlalchemy.orm import Session

from readtrace.core.installation import Installation
from readtrace.jobs.queue import Lease, LeaseLostError, finish
from readtrace.projects.models import Member
from readtrace.protocols.models import ProtocolVersion
from readtrace.protocols.thresholds import FlagKind
from readtrace.quality.evidence import gather
from readtrace.quality.flag_models import Assessment, Flag
from readtrace.quality.flags.judging import METHOD, judge, limits_of
from readtrace.quality.flags.timeline import MAX_MOMENTS
from readtrace.quality.flags.verdicts import Raised, Unchecked, Verdict
from readtrace.reads.fixations import keep_fixations
from readtrace.reads.models import Read


def assess_read(
    installation: Installation, lease: Lease, then: Callable[[Session, str], None] = lambda *_: None
) -> None:
    """`then` is given the read's id, and commits together with its flags."""
    db, verdicts = installation.db, {}
    try:
        with db.read() as session:
            read = _unless_withdrawn(session, lease.subject_id)
            version = read and session.get_one(ProtocolVersion, read.protocol_version_id)
        if read and version:
            keep_fixations(installation, read)  # here, since this job follows sealing and reprocessing
            protocol = version.protocol
            verdicts = judge(gather(installation, read, protocol), limits_of(protocol))
    except FileNotFoundError:
        with db.read() as session:  # erasing takes a read's files before its rows
            if _unless_withdrawn(session, lease.subject_id):
                raise
    # A new text starts this job over, and erasing deletes it. Neither is a failure.
    with suppress(LeaseLostError), db.write() as session:
        session.get(Read, lease.subject_id, with_for_update={"key_share": True})  # before its job
        finish(session, lease)
        if read := _unless_withdrawn(session, lease.subject_id):
            _store(session, read, verdicts)
            then(session, read.id)


def _unless_withdrawn(session: Session, read_id: str) -> Read | None:
    read = session.get(Read, read_id)
    member = read and session.get(Member, (read.project_id, read.reader_id))
    return None if member and member.withdrawn_at else read


def _store(session: Session, read: Read, verdicts: Mapping[FlagKind, Verdict]) -> None:
    for table in (Flag, Assessment):
        session.execute(delete(table).filter_by(read_id=read.id))
    about = {
        "read_id": read.id,
        "project_id": read.project_id,
        "reader_id": read.reader_id,
        "submitted_at": read.submitted_at,
    }
    flags = [
        Flag(**about, kind=kind, detail=found.detail, moments=list(map(asdict, found.moments[:MAX_MOMENTS])))
        for kind, found in verdicts.items()
        if isinstance(found, Raised)
    ]
    unchecked = {kind: found.reason for kind, found in verdicts.items() if isinstance(found, Unchecked)}
    session.add_all([Assessment(**about, flagged=bool(flags), method=METHOD, unchecked=unchecked), *flags])
