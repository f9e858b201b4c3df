"""Turning a submitted read's chunks into its record, which then never changes."""

import hashlib
import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from readtrace.cases.models import Image
from readtrace.core.database import Database
from readtrace.core.installation import Installation
from readtrace.core.storage import Storage
from readtrace.jobs.models import JobKind
from readtrace.jobs.queue import Lease, enqueue, finishing
from readtrace.projects.members import require_not_withdrawn
from readtrace.reads.audio import Samples, encode_flac
from readtrace.reads.case_images import priors_shown
from readtrace.reads.chunk import MAX_READ_S, SAMPLE_RATE, Chunk, parse_chunk
from readtrace.reads.gaze_input import Allowance
from readtrace.reads.models import Read, ReadState, StoredChunk, Take, TakeTally, chunk_checksum
from readtrace.reads.right_storage import require_right_storage
from readtrace.reads.tables import AUDIO_FILE, GAZE_FILE, GAZE_SCHEMAS, RECORD_FORMAT, to_parquet
from readtrace.reads.takes import TakeRecord, length_of
from readtrace.reads.view_rows import ImageSizes

Takes = dict[str, dict[int, Chunk]]

# In the order of the key, which the database gives without sorting the bodies.
_STORED = (
    select(StoredChunk.take_id, StoredChunk.seq, StoredChunk.body)
    .filter_by(read_id=bindparam("read"))
    .order_by(StoredChunk.take_id, StoredChunk.seq)
    .execution_options(yield_per=50)
)


def seal(installation: Installation, lease: Lease) -> None:
    require_right_storage(installation)
    read_id = lease.subject_id
    takes: Takes = defaultdict(dict)
    checksums: dict[str, list[bytes]] = defaultdict(list)
    with installation.db.read() as session:
        read = session.get_one(Read, read_id)
        image_sizes = _image_sizes(session, read)
        of_pointer, of_gaze = Allowance(), Allowance()
        for take_id, seq, body in session.connection().execute(_STORED, {"read": read_id}):
            takes[take_id][seq] = chunk = parse_chunk(body)
            of_pointer.admit(chunk.pointer)
            of_gaze.admit(chunk.gaze)
            if seq == len(checksums[take_id]):
                checksums[take_id].append(chunk_checksum(body))

    records = _line_up(read_id, takes)
    files = _store(installation, read, _files(records, image_sizes))

    with finishing(installation.db, lease) as session:
        read = session.get_one(Read, read_id)
        read.state, read.record_format, read.files = ReadState.SEALED, RECORD_FORMAT, files
        read.duration_s = max(record.end_s for record in records.values())
        for number, (take_id, record) in enumerate(records.items()):
            session.add(_take_row(read_id, take_id, number, record, b"".join(checksums[take_id])))
            # A chunk that has come meanwhile is kept. Only numbers with a gap need listing.
            seqs = takes[take_id].keys()
            sealed = StoredChunk.seq < len(seqs) if max(seqs) < len(seqs) else StoredChunk.seq.in_(seqs)
            session.execute(delete(StoredChunk).filter_by(read_id=read_id, take_id=take_id).where(sealed))
        session.execute(delete(TakeTally).filter_by(read_id=read_id))
        enqueue(session, JobKind.TRANSCRIBE, read_id, project_id=read.project_id)
        # The transcript brings the flags anew, so these early ones give way to other reads' sealing.
        enqueue(session, JobKind.ASSESS, read_id, project_id=read.project_id, backlog=True)


def storing_for(db: Database, reader_id: str) -> AbstractContextManager[None]:
    """Held while a reader's files are stored. Whoever has had it since they withdrew sees no more come."""
    return db.exclusively(f"sealing-{reader_id[0]}")  # sixteen locks, since on SQLite each is a file


def _store(installation: Installation, read: Read, contents: dict[str, bytes]) -> dict[str, dict[str, str]]:
    with storing_for(installation.db, read.reader_id):
        with installation.db.read() as session:
            require_not_withdrawn(session, read.project_id, read.reader_id)
        return put_files(installation.storage, read.id, contents)


def put_files(storage: Storage, read_id: str, contents: dict[str, bytes]) -> dict[str, dict[str, str]]:
    """Call this under `storing_for`. It gives `Read.files`."""
    files = {}
    for name, content in contents.items():
        # Named by content, so that a superseded attempt that is still running can overwrite nothing.
        sha256 = hashlib.sha256(content).hexdigest()
        files[name] = {"key": f"reads/{read_id}/{sha256[:16]}-{name}", "sha256": sha256}
        storage.put(files[name]["key"], content)
    return files


def _image_sizes(session: Session, read: Read) -> ImageSizes:
    """With the images that were held after the reader saw them, whose samples would otherwise be lost."""
    images = list(session.scalars(select(Image).where(Image.case_id == read.case_id)))
    images += [image for prior in priors_shown(session, read, with_held=True) for image in prior.images]
    return {image.id: (image.width_px, image.height_px) for image in images}


def _line_up(read_id: str, takes: Takes) -> dict[str, TakeRecord]:
    def order(take_id: str) -> tuple[int, float, str]:
        info = next(iter(takes[take_id].values())).header.take
        return info.index, info.time_origin_ms + info.started_ms, take_id

    chunks = {take_id: list(takes[take_id].values()) for take_id in sorted(takes, key=order)}
    records, start_s = {}, 0.0
    room_s = MAX_READ_S - sum(map(length_of, chunks.values())) / SAMPLE_RATE
    for number, (take_id, own) in enumerate(chunks.items()):
        records[take_id] = TakeRecord(own, read_id=read_id, number=number, start_s=start_s, room_s=room_s)
        start_s, room_s = records[take_id].end_s, room_s - records[take_id].stalled_s
    return records


def _files(records: dict[str, TakeRecord], image_sizes: ImageSizes) -> dict[str, bytes]:
    tables: dict[str, list[pa.Table]] = defaultdict(list)
    gaze_file, gaze_rows = io.BytesIO(), []
    with_gaze = any(record.has_gaze for record in records.values())  # then a take with none is a gap

    def one_take_at_a_time(gaze_writer: pq.ParquetWriter) -> Iterator[Samples]:
        for record in records.values():
            samples, gaps = record.audio()
            gaze = record.gaze(gaps) if with_gaze else None
            own = record.tables(image_sizes, gaps, gaze)
            for name, table in own.items():
                tables[name].append(table)
            for piece in record.gaze_pieces(gaze, own) if gaze else ():
                gaze_writer.write_table(piece)
                gaze_rows.append(len(piece))
            yield samples

    with pq.ParquetWriter(gaze_file, GAZE_SCHEMAS["gaze"], compression="zstd") as writer:
        files = {AUDIO_FILE: encode_flac(one_take_at_a_time(writer))}
    if gaze_rows:
        files[GAZE_FILE] = gaze_file.getvalue()
    return files | {f"{name}.parquet": to_parquet(pa.concat_tables(parts)) for name, parts in tables.items()}


def _take_row(read_id: str, take_id: str, number: int, record: TakeRecord, checksums: bytes) -> Take:
    info = record.info
    return Take(
        read_id=read_id,
        id=take_id,
        number=number,
        checksums=checksums,
        start_s=record.start_s,
        end_s=record.end_s,
        started_at=datetime.fromtimestamp((info.time_origin_ms + info.started_ms) / 1000, UTC),
        codec=info.codec,
        time_origin_ms=info.time_origin_ms,
        input_latency_ms=info.input_latency_ms,
    )
