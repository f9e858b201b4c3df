"""The recordings of a release: only of readers who agreed, and with every redaction made."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import tee
from pathlib import Path

from sqlalchemy import func
from sqlalchemy.orm import Session

from readtrace.analysis.selection import ReadChoice, chosen_ids
from readtrace.core.storage import Storage
from readtrace.projects.models import Member
from readtrace.reads.models import Read
from readtrace.releases.formats.projection import audio_path
from readtrace.transcripts.redaction.audio import released_audio_key


@dataclass(frozen=True)
class Audio:
    files: int
    without_consent: int
    voices: set[str]  # readers' accounts


def write_audio(
    session: Session,
    storage: Storage,
    project_id: str,
    choice: ReadChoice,
    folder: Path,
    progress: Callable[[int, int], None],
) -> Audio:
    recorded = chosen_ids(project_id, choice).where(Read.duration_s > 0)
    agreed = recorded.where(Member.voice_released)
    total, wanted = (
        session.scalars(each.with_only_columns(func.count())).one() for each in (recorded, agreed)
    )
    reads, ahead = tee(session.scalars(agreed.with_only_columns(Read).execution_options(yield_per=200)))
    contents = storage.get_many(released_audio_key(session, read) for read in ahead)
    for done, (read, content) in enumerate(zip(reads, contents, strict=True), 1):
        path = folder / audio_path(read.id)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        progress(done, wanted)
    return Audio(
        wanted, total - wanted, set(session.scalars(agreed.with_only_columns(Read.reader_id).distinct()))
    )
