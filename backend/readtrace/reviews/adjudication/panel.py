"""A case's reads as a reviewer may see them: each under a letter that says nothing about its reader."""

import hashlib
import hmac
from dataclasses import dataclass
from itertools import count, product
from string import ascii_uppercase

from sqlalchemy import select
from sqlalchemy.orm import Session

from readtrace.accounts.models import User
from readtrace.assignments.models import Assignment
from readtrace.assignments.plans import read_desk
from readtrace.cases.models import Case
from readtrace.core.errors import ConflictError, ForbiddenError, NotFoundError
from readtrace.protocols.models import ProtocolVersion
from readtrace.protocols.versions import current_version
from readtrace.reads.models import Read
from readtrace.reviews.adjudication.queue import counted_reads, is_enabled, own_cases
from readtrace.reviews.quotations import redactions_in
from readtrace.reviews.ruling_models import Ruling, RulingRead


@dataclass(frozen=True)
class Panel:
    case: Case
    version: ProtocolVersion  # the current one
    reads: dict[str, Read]  # by letter, in the letters' order
    rulings: list[Ruling]  # the latest last
    fingerprint: str  # differs once the reads, their letters or their redactions do
    redacted: str | None  # differs after each redaction

    def require_same(self, fingerprint: str) -> None:
        if fingerprint != self.fingerprint:
            raise ConflictError(
                "The reads of this case have changed since you opened it. Look at them again."
            )


def require_case(session: Session, project_id: str, case_id: str, reviewer: User) -> Case:
    case = session.get(Case, case_id)
    if case is None or case.project_id != project_id:
        raise NotFoundError("This project has no such case.")
    if session.scalar(own_cases(reviewer.id, Assignment.case_id == case_id).limit(1)):
        raise ForbiddenError("You have read this case, or have it to read, so somebody else must rule on it.")
    return case


def panel_of(
    session: Session, project_id: str, case_id: str, reviewer: User, opened_as: str | None = None
) -> Panel:
    case, version = require_case(session, project_id, case_id, reviewer), current_version(session, project_id)
    if not is_enabled(version.protocol):
        raise ConflictError("This project's protocol does not list `adjudicate` among its review steps.")
    reads = session.scalars(counted_reads([case_id])).all()
    if len(reads) < 2:
        raise ConflictError("This case has fewer than two reads that count, so there is nothing to compare.")
    secret = read_desk(session, project_id).stored.secret.encode()

    def keyed(text: str) -> str:
        return hmac.new(secret, f"adjudication {text}".encode(), hashlib.sha256).hexdigest()[:32]

    # A letter that a ruling has used is never given to another read, since its note may name it.
    rulings = list(session.scalars(select(Ruling).filter_by(case_id=case_id).order_by(Ruling.number)))
    links = select(RulingRead.read_id, RulingRead.letter).join(Ruling).where(Ruling.case_id == case_id)
    kept, used = dict(session.execute(links).all()), {each for ruling in rulings for each in ruling.letters}
    every = ("".join(each) for length in count(1) for each in product(ascii_uppercase, repeat=length))
    free = (letter for letter in every if letter not in used)
    lettered = {kept.get(read.id) or next(free): read for read in sorted(reads, key=lambda r: keyed(r.id))}
    lettered = {letter: lettered[letter] for letter in sorted(lettered, key=lambda each: (len(each), each))}
    redactions = redactions_in(session, [read.id for read in reads])
    fingerprint = keyed(
        " ".join([*(f"{letter} {read.id}" for letter, read in lettered.items()), *redactions])
    )
    redacted = keyed(" ".join(redactions)) if redactions else None
    panel = Panel(case, version, lettered, rulings, fingerprint, redacted)
    panel.require_same(opened_as or fingerprint)
    return panel
