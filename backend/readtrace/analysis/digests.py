"""Keeping reads' digests. The `assess` job makes them, and an analysis any that are missing or stale."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import and_, delete, select, tuple_
from sqlalchemy.orm import Session

from readtrace.analysis.digest_models import Digest
from readtrace.analysis.material import DigestPart, Material
from readtrace.analysis.sections import PARTS
from readtrace.core.database import insert_missing
from readtrace.core.installation import Installation
from readtrace.protocols.models import ProtocolVersion
from readtrace.protocols.schema import Protocol
from readtrace.reads.fixations import fixation_method
from readtrace.reads.models import Read, ReadState
from readtrace.transcripts.models import Transcript
from readtrace.transcripts.versions import current_transcript


class Digests:
    """Those of one project, as one session sees it."""

    def __init__(
        self,
        installation: Installation,
        session: Session,
        project_id: str,
        parts: Sequence[DigestPart] = PARTS,
    ) -> None:
        self._installation, self._session, self._parts = installation, session, parts
        versions = select(ProtocolVersion).filter_by(project_id=project_id).order_by(ProtocolVersion.version)
        self.protocols: dict[str, Protocol] = {row.id: row.protocol for row in session.scalars(versions)}
        *_, self.latest = self.protocols.values()
        self._methods = {part.name: f"{part.method(self.latest)} {fixation_method()}" for part in parts}

    def of(self, read_ids: Collection[str]) -> Mapping[str, Mapping[str, bytes]]:
        """By read, then by part."""
        connection = self._session.connection()
        current = and_(Transcript.read_id == Read.id, Transcript.is_current)
        versions = select(Read.id, Transcript.id, Transcript.revision).outerjoin(Transcript, current)
        texts = {
            read_id: f"{transcript_id} {revision}"
            for read_id, transcript_id, revision in connection.execute(versions.where(Read.id.in_(read_ids)))
        }
        found: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
        stored = select(Digest.read_id, Digest.part, Digest.stamp, Digest.content)
        stored = stored.where(Digest.part.in_(list(self._methods)))
        for read_id, name, stamp, content in connection.execute(stored.where(Digest.read_id.in_(read_ids))):
            if stamp == f"{self._methods[name]} {texts[read_id]}":
                found[read_id][name] = content

        made = []
        for read_id in (read_id for read_id in read_ids if len(found[read_id]) < len(self._parts)):
            read = self._session.get_one(Read, read_id)
            own = self.protocols[read.protocol_version_id]
            material = Material(self._session, self._installation.storage, read, own, self.latest)
            for part in (part for part in self._parts if part.name not in found[read_id]):
                found[read_id][part.name] = content = part.make(material)
                stamp = f"{self._methods[part.name]} {texts[read_id]}"
                made.append({"read_id": read_id, "part": part.name, "stamp": stamp, "content": content})
        if made:
            self._keep(made)
        return found

    def _keep(self, made: list[dict[str, Any]]) -> None:
        with self._installation.db.write() as session:
            reads = select(Read.id).where(Read.id.in_({row["read_id"] for row in made})).order_by(Read.id)
            not_erased = set(session.scalars(reads.with_for_update(key_share=True)))
            keys = [(row["read_id"], row["part"]) for row in made]
            outdated = Digest.read_id.in_(not_erased), tuple_(Digest.read_id, Digest.part).in_(keys)
            session.execute(delete(Digest).where(*outdated))
            insert_missing(session, Digest, [row for row in made if row["read_id"] in not_erased])


def keep_digests(installation: Installation, read_id: str, *more: DigestPart) -> None:
    """Not before the read has a transcript, which would make them stale and runs the job again."""
    # Erasing takes a read's files before its rows.
    with suppress(FileNotFoundError), installation.db.read() as session:
        read = session.get(Read, read_id)
        if read and read.state == ReadState.SEALED and current_transcript(session, read_id):
            Digests(installation, session, read.project_id, (*PARTS, *more)).of([read_id])
