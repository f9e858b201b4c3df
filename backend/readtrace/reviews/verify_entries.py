"""Keeping a read's entry in the queues up to date."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.core.installation import Installation
from readtrace.jobs.queue import Lease
from readtrace.quality.assessing import assess_read
from readtrace.quality.flag_models import Assessment
from readtrace.reads.models import Read
from readtrace.reviews.verification_models import Unverifiable, Verification, VerifyEntry, VerifyOutcome
from readtrace.transcripts.models import Transcript
from readtrace.transcripts.versions import current_transcript, segments_of

NO_LANGUAGE = "und"  # none was declared, and nothing was said


def assess_and_queue(installation: Installation, lease: Lease) -> None:
    """The job that follows every change of a read's text."""
    with installation.db.write() as session:  # first, so that it can be verified even if its flags fail
        _refresh(session, lease.subject_id)
    assess_read(installation, lease, then=_refresh)


def _refresh(session: Session, read_id: str) -> None:
    read = session.get(Read, read_id, with_for_update={"key_share": True})  # it may have been erased
    if read and (transcript := current_transcript(session, read_id)):
        enter(session, read, transcript)


def enter(session: Session, read: Read, transcript: Transcript) -> None:
    """Call this under `lock_text`, with the current transcript."""
    assessment = session.get(Assessment, read.id)
    doubts_english = any(english and english.flags for _, english in segments_of(session, transcript.id))
    entry = VerifyEntry(
        read_id=read.id,
        project_id=read.project_id,
        language=queue_of(transcript),
        outcome=outcome_of(session, transcript),
        flagged=doubts_english or bool(assessment and assessment.flagged),
        awaiting_translation=transcript.awaiting_translation,
        reader_id=read.reader_id,
        submitted_at=read.submitted_at,
    )
    session.merge(entry)


def queue_of(transcript: Transcript | None) -> str:
    return (transcript and transcript.language) or NO_LANGUAGE


def outcome_of(session: Session, transcript: Transcript) -> VerifyOutcome:
    this = {"transcript_id": transcript.id, "revision": transcript.revision}
    if session.scalar(select(Verification.id).filter_by(**this).limit(1)):
        return VerifyOutcome.VERIFIED
    if session.scalar(select(Unverifiable.id).filter_by(**this).limit(1)):
        return VerifyOutcome.SET_ASIDE
    return VerifyOutcome.WAITING
