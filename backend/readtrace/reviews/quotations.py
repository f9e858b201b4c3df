"""What reviewers typed about a read, which may quote a name that is being redacted from it."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session

from readtrace.protocols.answers import Answers, entries
from readtrace.protocols.models import ProtocolVersion
from readtrace.reads.models import Read
from readtrace.reviews.rating_models import Rating
from readtrace.reviews.ruling_models import Ruling, RulingRead
from readtrace.reviews.verification_models import Unverifiable
from readtrace.transcripts.answer_models import AnswerVersion
from readtrace.transcripts.answers.showing import own_words, with_texts
from readtrace.transcripts.models import Redaction
from readtrace.transcripts.redaction.words import TOKEN


def forget_quotations(session: Session, read_id: str, keys: Collection[str] = ()) -> None:
    """`keys` are of the typed answers that held the name, which a review may have taken over."""
    ratings = update(Rating).filter_by(read_id=read_id)
    session.execute(ratings.values(reason=None, corrected_reasoning=[], text_cleared=True))
    session.execute(update(Unverifiable).filter_by(read_id=read_id).values(note=""))
    saw_it = Ruling.id.in_(select(RulingRead.ruling_id).filter_by(read_id=read_id))
    session.execute(update(Ruling).where(saw_it).values(note=""))
    if not keys:
        return
    for rating in session.scalars(select(Rating).filter_by(read_id=read_id)).all():
        _forget_answers(session, rating, keys)
    for ruling in session.scalars(select(Ruling).where(saw_it)).all():
        ruling.answers = _without(session, ruling, ruling.answers, read_id, keys)


def redactions_in(session: Session, read_ids: Collection[str]) -> list[str]:
    """Names each redaction of these reads, of speech or of a typed answer."""
    spoken = select(Redaction.id).where(Redaction.read_id.in_(read_ids))
    typed = select(AnswerVersion.read_id, AnswerVersion.key, AnswerVersion.number)
    typed = typed.where(AnswerVersion.read_id.in_(read_ids), AnswerVersion.is_redaction)
    return sorted([*session.scalars(spoken), *(" ".join(map(str, row)) for row in session.execute(typed))])


def forget_since(session: Session, rating: Rating, shown_at: datetime) -> None:
    """For a rating that is being saved, of an item that was shown before a redaction."""
    spoken = exists().where(Redaction.read_id == rating.read_id, Redaction.created_at >= shown_at)
    typed = select(AnswerVersion.key).filter_by(read_id=rating.read_id, is_redaction=True)
    keys = session.scalars(typed.where(AnswerVersion.created_at >= shown_at)).all()
    if keys or session.scalar(select(spoken)):
        rating.reason, rating.corrected_reasoning, rating.text_cleared = None, [], True
        _forget_answers(session, rating, keys)


def _forget_answers(session: Session, rating: Rating, keys: Collection[str]) -> None:
    if rating.read_id and rating.corrected_answers:
        rating.corrected_answers = _without(session, rating, rating.corrected_answers, rating.read_id, keys)


def _without(
    session: Session, review: Rating | Ruling, answers: Answers, read_id: str, keys: Collection[str]
) -> dict[str, Any]:
    """Reviews number a group's items afresh, so the field goes in every item."""
    protocol = session.get_one(ProtocolVersion, review.protocol_version_id).protocol
    texts = own_words(entries(protocol, answers), session.get_one(Read, read_id))
    fields = set(map(_unnumbered, keys))
    return with_texts(answers, {entry.key: TOKEN for entry in texts if _unnumbered(entry.key) in fields})


def _unnumbered(key: str) -> tuple[str, ...]:
    return tuple(key.split(".")[::2])
