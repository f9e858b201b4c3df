"""Adding chunks to reads that are locked. Any number of new chunks take the same few statements."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from readtrace.core.at_once import among, fetch_at_once, insert_at_once
from readtrace.core.errors import ConflictError, ReadtraceError
from readtrace.core.tables import now
from readtrace.reads.chunk import check_chunk
from readtrace.reads.limits import Tally, excess_of, tally_of
from readtrace.reads.models import Read, ReadState, StoredChunk, Take, TakeTally, chunk_checksum

_CHUNK_COLUMNS, _TALLY_COLUMNS = ("read_id", "take_id", "seq", "body"), ("read_id", "take_id", *Tally._fields)
_TALLIES = select(*TakeTally.__table__.c[_TALLY_COLUMNS]).where(among(TakeTally.read_id, "reads"))
_BODY = select(StoredChunk.body).filter_by(
    read_id=bindparam("read"), take_id=bindparam("take"), seq=bindparam("seq")
)
_SET_SEEN = update(Read).where(among(Read.id, "reads")).values(seen_at=bindparam("at"))


class Upload(NamedTuple):
    read_id: str
    take_id: str
    seq: int
    body: bytes
    tally: Tally

    @classmethod
    def checked(cls, read_id: str, take_id: str, seq: int, body: bytes) -> "Upload":
        header, audio_at = check_chunk(body)
        tally = tally_of(header, seq=seq, size_bytes=len(body), audio_bytes=len(body) - audio_at)
        return cls(read_id, take_id, seq, body, tally)


class Held(NamedTuple):
    """A read as it is under its lock."""

    state: ReadState
    is_seen: bool


def add_chunks(
    session: Session, uploads: Sequence[Upload], reads: Mapping[str, Held]
) -> list[ReadtraceError | None]:
    """Why each was refused, or None. A chunk from a second device is kept even after sealing."""
    connection = session.connection()
    tallies: dict[str, dict[str, Tally]] = defaultdict(dict)
    for read_id, take_id, *tally in fetch_at_once(connection, _TALLIES, {"reads": list(reads)}):
        tallies[read_id][take_id] = Tally(*tally)
    new: dict[tuple[str, str, int], bytes] = {}

    def is_same(upload: Upload) -> bool | None:
        """None if its number is free."""
        read_id, take_id, seq, body, _ = upload
        earlier, tally = new.get((read_id, take_id, seq)), tallies[read_id].get(take_id)
        if is_sealed := reads[read_id].state == ReadState.SEALED:
            take = session.get(Take, (read_id, take_id))
            if take and take.checksum(seq):
                return take.checksum(seq) == chunk_checksum(body)
        if earlier is None and (is_sealed or (tally and seq <= tally.last_seq)):
            earlier = connection.scalar(_BODY, {"read": read_id, "take": take_id, "seq": seq})
        return None if earlier is None else earlier == body

    def add(upload: Upload) -> ReadtraceError | None:
        read_id, take_id, seq, body, tally = upload
        if (same := is_same(upload)) is not None:
            problem = f"Chunk {seq} of this take was already received with other content."
            return None if same else ConflictError(problem)
        takes = tallies[read_id]
        takes = takes | {take_id: takes[take_id].plus(tally) if take_id in takes else tally}
        if not (excess := excess_of(takes.values())):
            tallies[read_id], new[read_id, take_id, seq] = takes, body
        return excess

    refusals = [add(upload) for upload in uploads]
    if new:
        insert_at_once(connection, StoredChunk, _CHUNK_COLUMNS, [(*key, body) for key, body in new.items()])
        changed = [(*take, *tallies[take[0]][take[1]]) for take in {key[:2] for key in new}]
        insert_at_once(connection, TakeTally, _TALLY_COLUMNS, changed, replacing=True)
    if begun := [read_id for read_id, _, seq in new if seq == 0 and not reads[read_id].is_seen]:
        connection.execute(_SET_SEEN, {"reads": begun, "at": now()})
    return refusals
