"""What the adjudication page is told of a case. No name, id, time or language of a read is in it."""

from datetime import date
from functools import cache
from typing import Any, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.accounts.models import User
from readtrace.assignments.plans import lock_desk
from readtrace.assignments.priors import note_seen
from readtrace.cases.columns import ContextValue, question_cells, shown_context
from readtrace.cases.images import priors_of
from readtrace.core.database import Database
from readtrace.protocols.models import ProtocolVersion
from readtrace.protocols.schema import Protocol
from readtrace.reviews.adjudication.aligning import Answered, Block, align
from readtrace.reviews.adjudication.panel import Panel, panel_of, require_case
from readtrace.reviews.adjudication.sides import majority
from readtrace.reviews.adjudication.table import ComparedField, fitting, side_by_side
from readtrace.reviews.ruling_models import Comparison, Ruling
from readtrace.transcripts.answers.showing import shown_answers


class ShownRuling(BaseModel):
    number: int
    is_mine: bool
    day: date
    protocol_version: int
    answers: dict[str, Any]
    undecidable: bool
    note: str
    letters: list[str]


class Adjudication(BaseModel):
    case_number: int
    position: int | None = Field(description="In the queue.")
    fingerprint: str
    redacted: str | None = Field(description="Changes with each redaction of one of the reads.")
    letters: list[str]
    protocol: Protocol
    protocol_version: int
    earlier_protocols: dict[int, Protocol] = Field(description="Those of the rulings, by version.")
    context: list[ContextValue]
    questions: dict[str, list[str]]
    fields: list[ComparedField]
    majority: dict[str, Any]
    rulings: list[ShownRuling] = Field(description="The one that stands is first.")


class Aligned(NamedTuple):
    current: Protocol
    questions: dict[str, list[str]]
    reads: list[Answered]
    blocks: list[Block]


def open_case(db: Database, project_id: str, case_id: str, reviewer: User) -> Adjudication:
    """Having seen others' answers, the reviewer is not given the case to read, nor its priors."""
    with db.read() as session:
        panel = panel_of(session, project_id, case_id, reviewer)
        shown = _describe(session, panel, reviewer)
        priors = priors_of(session, panel.case)[: shown.protocol.priors] if shown.protocol.priors else []
        seen = {case_id, *(image.case_id for prior in priors for image in prior.images)}
    with db.write() as session:
        lock_desk(session, project_id)  # or they could be claiming it at this moment
        require_case(session, project_id, case_id, reviewer)
        note_seen(session, project_id, reviewer.id, seen)
    return shown


def aligned(session: Session, panel: Panel) -> Aligned:
    protocol_of = cache(lambda version_id: session.get_one(ProtocolVersion, version_id).protocol)
    current = protocol_of(panel.version.id)
    questions = {field: cells.values for field, cells in question_cells(session, panel.case, current).items()}
    reads = [
        Answered(protocol_of(read.protocol_version_id), shown_answers(session, read, in_english=True))
        for read in panel.reads.values()
    ]
    return Aligned(current, questions, reads, align(current, reads, questions))


def _describe(session: Session, panel: Panel, reviewer: User) -> Adjudication:
    case, (current, questions, reads, blocks) = panel.case, aligned(session, panel)
    versions = {
        key: session.get_one(ProtocolVersion, key)
        for key in {each.protocol_version_id for each in panel.rulings}
    }

    def shown(ruling: Ruling) -> ShownRuling:
        return ShownRuling(
            **vars(ruling),
            is_mine=ruling.reviewer_id == reviewer.id,
            day=ruling.created_at.date(),
            protocol_version=versions[ruling.protocol_version_id].version,
        )

    earlier = [version for key, version in versions.items() if key != panel.version.id]
    return Adjudication(
        case_number=case.number,
        position=session.scalar(select(Comparison.position).filter_by(case_id=case.id)),
        fingerprint=panel.fingerprint,
        redacted=panel.redacted,
        letters=list(panel.reads),
        protocol=_form_of(current),
        protocol_version=panel.version.version,
        earlier_protocols={each.version: _form_of(each.protocol) for each in earlier},
        context=shown_context(session, case, current),
        questions=questions,
        fields=side_by_side(current, blocks, reads),
        majority=fitting(current, majority(current, blocks, reads)),
        rulings=[shown(ruling) for ruling in reversed(panel.rulings)],
    )


def _form_of(protocol: Protocol) -> Protocol:
    return protocol.model_copy(update={"glossary": {}, "word_lists": {}, "translations": {}})
