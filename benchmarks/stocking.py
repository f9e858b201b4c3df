"""A project of any size, whose reads are copies of the patterns, with all their rows and files.

A copy has ids of its own, in its files too, and another case and reader. It has no audio file.
"""

import hashlib
import json
import random
from collections import defaultdict
from datetime import timedelta

from sqlalchemy import cast, delete, select

from benchmarks.filling import DAYS, RAW, Filler, insert_rows, vacuum
from benchmarks.patterns import FINDINGS
from readtrace.analysis.digest_models import Digest
from readtrace.analysis.digests import keep_digests
from readtrace.assignments.models import Assignment, AssignmentState
from readtrace.cases.column_models import ImageCells, SheetColumn
from readtrace.cases.models import Case, Image, Patient, Series, Study
from readtrace.core.tables import Base
from readtrace.projects.projects import create_project
from readtrace.protocols.documents import load_protocol
from readtrace.protocols.versions import current_version
from readtrace.quality.flag_models import Assessment, Flag
from readtrace.reads.fixations import fixations_files, fixations_key
from readtrace.reads.models import Read, Take
from readtrace.reads.tables import AUDIO_FILE, GAZE_FILE, from_parquet
from readtrace.releases import native_digest
from readtrace.reviews.verification_models import Verification
from readtrace.sheets.mapping import ColumnKind
from readtrace.sheets.names import fold
from readtrace.transcripts.models import Segment, Transcript, Translation

READERS_A_CASE, READS_A_READER, VERIFIED = 4, 200, 0.25
_OF_A_READ = (Take, Transcript, Assessment, Flag, Digest)


class _Pattern:
    def __init__(self, session, storage, read):
        self.read, self.image_id = read, session.scalars(select(Image.id)).one()
        segments = select(Segment.id).join(Transcript).where(Transcript.read_id == read.id)
        own = {table: table.read_id == read.id for table in _OF_A_READ}
        own |= {Read: Read.id == read.id, Segment: Segment.id.in_(segments)}
        own[Translation] = Translation.segment_id.in_(segments)
        self.rows = {table: _as_stored(session, table, condition) for table, condition in own.items()}
        self.files = {
            name: storage.get(file["key"]) for name, file in read.files.items() if name != AUDIO_FILE
        }
        self.fixations = next(fixations_files(storage, [read])) if GAZE_FILE in read.files else None


def stock(installation, patterns, name, reads, *, linked=False):
    """Every third case is its patient's second, with a prior. With `linked`, files are hard links."""
    with patterns.db.read() as session:
        made = session.scalars(select(Read).order_by(Read.submitted_at))
        kinds = [_Pattern(session, patterns.storage, read) for read in made]
        image = dict(session.execute(select(Image.__table__)).one()._mapping)
    with installation.db.write() as session:
        project_id = create_project(session, name=name, protocol=load_protocol("chest-xray")).id
        stocker = _Stocker(project_id, current_version(session, project_id).id, random.Random(0))
    stocker.storage, stocker.linked, stocker.firsts = installation.storage, linked, {}
    lead_id, *readers = map(stocker.member, range(max(reads // READS_A_READER, 10) + 1))
    for at, field in enumerate(FINDINGS, 10):
        stocker.add(
            SheetColumn, key=fold(field.label), name=field.label, position=at, kind=ColumnKind.REFERENCE
        )
    stocker.add(SheetColumn, key="path", name="Path", position=9, kind=ColumnKind.KEY, releasable=True)
    cases = [stocker.radiograph(number, image) for number in range(1, -(-reads // READERS_A_CASE) + 1)]
    stocker.store(installation.db)

    turns = [(*case, reader) for case in cases for reader in stocker.rng.sample(readers, READERS_A_CASE)][
        :reads
    ]
    stocker.rng.shuffle(turns)
    for done, (case_id, image_id, reader_id) in enumerate(turns):
        at = stocker.start + timedelta(days=DAYS * done / reads)
        stocker.copy(kinds[done % len(kinds)], case_id, image_id, reader_id, at, reviewer_id=lead_id)
        if done % 1_000 == 999 or done == reads - 1:
            stocker.store(installation.db, raw=True)
    vacuum(session.get_bind())
    if not linked:
        _require_true_digests(installation, 2 * len(kinds))


def _require_true_digests(installation, count):
    """The first reads' copied digests must be what the worker would have made."""
    with installation.db.read() as session:
        read_ids = session.scalars(select(Read.id).order_by(Read.submitted_at).limit(count)).all()
        copied = select(Digest.read_id, Digest.part, Digest.stamp, Digest.content)
        copied = copied.where(Digest.read_id.in_(read_ids))
        before = set(session.execute(copied))
    with installation.db.write() as session:
        session.execute(delete(Digest).where(Digest.read_id.in_(read_ids)))
    for read_id in read_ids:
        keep_digests(installation, read_id, native_digest.PART)
    with installation.db.read() as session:
        differing = {row.part for row in before ^ set(session.execute(copied))}
    assert not differing, f"The digests {differing} are not the worker's. Delete the kept patterns."


class _Stocker(Filler):
    def radiograph(self, number, like):
        rng, key, path = self.rng, f"{number:064x}", f"train/patient{number:05}/view1_frontal.dcm"
        if number % 3:
            self.patient_id = self.add(Patient, source_key=key)
        study_id = self.add(Study, patient_id=self.patient_id, source_key=key, rank=number)
        own = {"source_key": key, "source_name": path}
        case_id = self.add(Case, number=number, study_id=study_id, is_planned=True, **own)
        own |= {
            "case_id": case_id,
            "series_id": self.add(Series, study_id=study_id, source_key=key, number=1),
        }
        own |= {"id": self.new_id(), "project_id": self.project_id, "source_sha256": key, "source_path": path}
        image_id = self.add(Image, **like | own)
        cells = {fold(field.label): rng.choices(["", "0.0", "1.0"], [5, 3, 2])[0] for field in FINDINGS}
        self.add(
            ImageCells, image_id=image_id, cells=cells | {"path": path, "age": str(rng.randrange(18, 95))}
        )
        return case_id, image_id

    def new_id(self):
        return f"{self.rng.getrandbits(128):032x}"

    def copy(self, pattern, case_id, image_id, reader_id, at, *, reviewer_id):
        ids = defaultdict(self.new_id, {pattern.image_id: image_id})
        (transcript,) = pattern.rows[Transcript]
        inside = [(old, ids[old]) for old in (pattern.read.id, pattern.image_id, transcript["id"])]
        whose = {"case_id": case_id, "reader_id": reader_id}
        assignment_id = self.add(Assignment, **whose, round=1, position=0, state=AssignmentState.SUBMITTED)
        given = whose | {"project_id": self.project_id, "protocol_version_id": self.protocol_version_id}
        given |= {"assignment_id": assignment_id, "submitted_at": at}
        given |= self.copy_files(pattern, ids[pattern.read.id], inside)
        sentences = [(row["id"], ids[row["id"]]) for row in pattern.rows[Segment]]
        for table, rows in pattern.rows.items():
            named = inside + sentences if table is Digest else inside
            for row in rows:
                copied = {name: _with_ids(value, named) for name, value in row.items()}
                keys = {name: ids[row[name]] for name in ("id", "segment_id") if name in row}
                self.rows[table.__table__].append(copied | keys | given)
        if self.rng.random() < VERIFIED:
            text = {"transcript_id": ids[transcript["id"]], "revision": transcript["revision"]}
            self.add(
                Verification, read_id=ids[pattern.read.id], **text, reviewer_id=reviewer_id, created_at=at
            )

    def copy_files(self, pattern, read_id, inside):
        files, kept = {}, None
        for name, original in pattern.files.items():
            content = original if self.linked else _with_ids(original, inside)
            sha256 = hashlib.sha256(content).hexdigest()
            files[name] = {"key": f"reads/{read_id}/{sha256[:16]}-{name}", "sha256": sha256}
            self.put(files[name]["key"], content, like=(pattern, name))
        if pattern.fixations:
            key = fixations_key(Read(id=read_id, files=files))
            content = pattern.fixations if self.linked else _with_ids(pattern.fixations, inside)
            self.put(key, content, like=(pattern, "fixations"))
            kept = json.dumps({"key": key, "sha256": hashlib.sha256(content).hexdigest()})
        return {"files": json.dumps(files), "kept_fixations": kept}

    def put(self, key, content, *, like):
        path = self.storage.folder / key
        if like in self.firsts and self.linked:
            path.parent.mkdir(exist_ok=True)
            path.hardlink_to(self.firsts[like])
        else:
            self.storage.put_unsynced(key, content)
            if self.firsts.setdefault(like, path) is path and not self.linked:
                assert set(from_parquet(content)["read_id"].to_pylist()) == {path.parent.name}

    def store(self, db, **options):
        with db.write() as session:
            for table in Base.metadata.sorted_tables:
                if rows := self.rows.pop(table, None):
                    insert_rows(session.connection(), table, rows, **options)


def _as_stored(session, table, condition):
    columns = table.__table__.columns
    stored = (
        cast(each, kind).label(each.name) if (kind := RAW.get(type(each.type))) else each for each in columns
    )
    return [row._asdict() for row in session.execute(select(*stored).where(condition))]


def _with_ids(value, pairs):
    """An id is too short to be compressed, so it stands in a Parquet file as it is."""
    if type(value) is str:
        for old, new in pairs:
            value = value.replace(old, new)
    elif type(value) is bytes:
        for old, new in pairs:
            value = value.replace(old.encode(), new.encode()).replace(bytes.fromhex(old), bytes.fromhex(new))
    return value
