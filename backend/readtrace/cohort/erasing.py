"""Erasing all that a project has recorded of a reader who withdrew. Any step can be run again."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from readtrace.analysis.digest_models import Digest
from readtrace.analysis.job import erase_forgotten
from readtrace.assignments.models import Assignment, Bookmark, SeenPrior, Skip, Turns
from readtrace.assignments.plans import lock_desk
from readtrace.cases.models import Case
from readtrace.core.installation import Installation
from readtrace.core.tables import now
from readtrace.jobs.models import Job
from readtrace.jobs.queue import Lease, enqueue, finishing, require_held
from readtrace.projects.models import Member
from readtrace.projects.withdrawal_models import Withdrawal
from readtrace.quality.exclusion_models import ReaderExclusion
from readtrace.quality.flag_models import Assessment, Flag
from readtrace.quality.score_models import Score
from readtrace.reads.models import Read, StoredChunk, Take, TakeTally
from readtrace.reads.sealing import storing_for
from readtrace.releases.recall import erase_recalled
from readtrace.reviews.rating_models import Rating, RatingClaim
from readtrace.reviews.ruling_models import RulingRead
from readtrace.reviews.verification_models import Unverifiable, Verification
from readtrace.transcripts.answer_models import AnswerVersion
from readtrace.transcripts.models import (
    Caption,
    Correction,
    LanguageChoice,
    Redaction,
    Segment,
    Transcript,
    Translation,
)

READS_AT_ONCE = 20  # on SQLite, other readers' uploads wait for each transaction
TRY_AGAIN_AFTER = timedelta(seconds=30)

# By their `read_id`, each before those that it refers to.
_REVIEWS = (Verification, Unverifiable, RulingRead, RatingClaim, Rating)
_TEXTS = (AnswerVersion, Redaction, Correction, Transcript, LanguageChoice, Caption)
_OF_A_READ = (*_REVIEWS, *_TEXTS, Digest, Flag, Assessment, Score, Take, StoredChunk, TakeTally)
_OF_A_READER = (Assignment, Turns, Bookmark, ReaderExclusion)


def erase_recordings(installation: Installation, lease: Lease) -> None:
    db = installation.db
    with db.read() as session:
        withdrawal = session.get_one(Withdrawal, lease.subject_id)
    theirs = {"project_id": withdrawal.project_id, "reader_id": withdrawal.user_id}

    with storing_for(db, withdrawal.user_id):
        pass  # a seal that was storing files has now ended, and a later one stores none
    while True:
        with db.read() as session:
            read_ids = session.scalars(select(Read.id).filter_by(**theirs).limit(READS_AT_ONCE)).all()
        if not read_ids:
            break
        for read_id in read_ids:  # first, since only the rows say where they are
            installation.storage.erase_folder(f"reads/{read_id}")
        with db.write() as session:
            require_held(session, lease)
            _erase_reads(session, read_ids)
    with db.write() as session:
        _erase_part(session, withdrawal.project_id, withdrawal.user_id)
    erase_recalled(installation, withdrawal.project_id)
    erase_forgotten(installation, withdrawal.project_id)

    forgotten = db.forget_deleted()
    with finishing(db, lease) as session:
        if forgotten:
            session.get_one(Withdrawal, withdrawal.id).erased_at = now()
        else:  # an export may take longer than all of a job's tries
            enqueue(session, lease.kind, withdrawal.id, project_id=withdrawal.project_id)
            session.execute(update(Job).filter_by(id=lease.job_id).values(due_at=now() + TRY_AGAIN_AFTER))


def _erase_reads(session: Session, read_ids: Sequence[str]) -> None:
    """A job whose row is gone can store nothing, and nothing can be added to a read that is locked."""
    transcripts = select(Transcript.id).where(Transcript.read_id.in_(read_ids))
    segments = select(Segment.id).where(Segment.transcript_id.in_(transcripts))

    def erase_jobs() -> None:
        session.execute(delete(Job).where(Job.subject_id.in_([*read_ids, *session.scalars(transcripts)])))

    erase_jobs()  # before the reads, which is the order in which a finishing job locks them
    session.execute(select(Read.id).where(Read.id.in_(read_ids)).with_for_update())
    erase_jobs()  # those that it has queued meanwhile
    session.execute(delete(Translation).where(Translation.segment_id.in_(segments)))
    session.execute(delete(Segment).where(Segment.transcript_id.in_(transcripts)))
    for table in _OF_A_READ:
        session.execute(delete(table).where(table.read_id.in_(read_ids)))
    session.execute(delete(Read).where(Read.id.in_(read_ids)))


def _erase_part(session: Session, project_id: str, reader_id: str) -> None:
    """The pseudonym stays, by which the holder of a release finds the rows to delete."""
    member = session.get_one(Member, (project_id, reader_id), with_for_update={"key_share": True})
    member.country = member.level = member.years = member.profile_given_at = None
    member.practised_at = member.qualified = member.excluded_at = member.cap = None
    member.languages = []

    lock_desk(session, project_id)
    theirs = {"project_id": project_id, "reader_id": reader_id}
    session.execute(delete(Skip).where(Skip.assignment_id.in_(select(Assignment.id).filter_by(**theirs))))
    for table in _OF_A_READER:
        session.execute(delete(table).filter_by(**theirs))
    cases = select(Case.id).where(Case.project_id == project_id)
    session.execute(delete(SeenPrior).where(SeenPrior.reader_id == reader_id, SeenPrior.case_id.in_(cases)))
