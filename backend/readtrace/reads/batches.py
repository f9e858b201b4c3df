"""Many readers' chunks in one transaction, which also checks that each sender may still send."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from sqlalchemy import and_, select

from readtrace.accounts.hashing import token_hash
from readtrace.accounts.logins import valid_login
from readtrace.accounts.models import ApiToken, Login, User
from readtrace.accounts.tokens import IN_USE
from readtrace.core.at_once import among, fetch_at_once
from readtrace.core.errors import ReadtraceError, TooManyError
from readtrace.core.installation import Installation
from readtrace.projects.members import TAKES_PART
from readtrace.projects.models import Member
from readtrace.reads.chunk_rows import Held, Upload, add_chunks
from readtrace.reads.models import Read, ReadState

# "undecided": nothing was stored, and the checks for a lone chunk will store it or say why not.
Outcome = ReadtraceError | Literal["stored", "undecided"]

_TOKENS = select(ApiToken.token_hash, User.id).join(User).where(among(ApiToken.token_hash, "hashes"), IN_USE)
# A batch waits for no lock, so that it can neither deadlock nor be held up by one reader's submission.
_READS = (
    select(Read.id, Read.reader_id, Read.state, Read.seen_at.is_not(None))
    .join(Member, and_(Member.project_id == Read.project_id, Member.user_id == Read.reader_id, TAKES_PART))
    .where(among(Read.id, "reads"))
    .with_for_update(of=Read, key_share=True, skip_locked=True)
)


class Arrival(NamedTuple):
    credential: str
    is_api_token: bool
    user_id: str | None  # whom the page takes its user to be
    read_id: str
    take_id: str
    seq: int
    body: bytes


class Batches:
    def __init__(self, installation: Installation, count_bytes: Callable[[str, int], None]) -> None:
        """`count_bytes` takes a reader's id and a chunk's size, and may raise `TooManyError`."""
        self.installation, self._count_bytes = installation, count_bytes
        logins = select(Login.token_hash, User.id).join(User).where(among(Login.token_hash, "hashes"))
        self._owners = {False: logins.where(valid_login(installation.settings)), True: _TOKENS}

    def store(self, arrivals: Sequence[Arrival]) -> list[Outcome]:
        """It has committed when it returns."""
        outcomes: list[Outcome] = ["undecided"] * len(arrivals)
        uploads: dict[int, Upload] = {}
        for at, (*_, read_id, take_id, seq, body) in enumerate(arrivals):
            with suppress(ReadtraceError):  # only its reader is told what is wrong with it
                uploads[at] = Upload.checked(read_id, take_id, seq, body)
        senders = {at: (arrivals[at].is_api_token, token_hash(arrivals[at].credential)) for at in uploads}
        if not uploads:
            return outcomes

        with self.installation.db.write() as session:
            connection = session.connection()
            owners: dict[tuple[bool, str], str] = {}
            for kind, statement in self._owners.items():
                if hashes := [hashed for own, hashed in senders.values() if own == kind]:
                    rows = fetch_at_once(connection, statement, {"hashes": hashes})
                    owners |= {(kind, hashed): user_id for hashed, user_id in rows}
            named = [upload.read_id for at, upload in uploads.items() if senders[at] in owners]
            reads = {row[0]: row[1:] for row in fetch_at_once(connection, _READS, {"reads": named})}
            admitted, held = {}, {}
            for at, upload in uploads.items():
                read, sender_id = reads.get(upload.read_id), owners.get(senders[at])
                if read and read[0] == sender_id and arrivals[at].user_id in (None, sender_id):
                    try:
                        self._count_bytes(read[0], len(upload.body))
                    except TooManyError as error:
                        outcomes[at] = error
                    else:
                        admitted[at], held[upload.read_id] = upload, Held(ReadState(read[1]), bool(read[2]))
            for at, refusal in zip(admitted, add_chunks(session, [*admitted.values()], held), strict=True):
                outcomes[at] = refusal or "stored"
        return outcomes
