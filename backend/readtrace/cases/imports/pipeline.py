"""An import from end to end. The command and the job differ only in how they keep its report."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from readtrace.cases.columns import store_columns, store_values
from readtrace.cases.imports.attaching import Attacher
from readtrace.cases.imports.batches import MAX_FILES, Batch, erase_open_batches
from readtrace.cases.imports.filing import File, Filer
from readtrace.cases.imports.grouping import Grouping
from readtrace.cases.imports.pool import Decoders, in_order
from readtrace.cases.imports.preparing import Encoded, prepare, sheet_keys_of
from readtrace.cases.imports.report import Tally
from readtrace.cases.imports.sources import Root, Source, identity_of, walk
from readtrace.cases.models import Case, Image
from readtrace.cases.search import index_cases
from readtrace.core.errors import InvalidError, TooLargeError
from readtrace.core.installation import Installation
from readtrace.imaging.decoded import Hints
from readtrace.imaging.pseudonyms import keyed
from readtrace.projects.projects import lock_project
from readtrace.protocols.versions import current_version
from readtrace.sheets.facts import FileFacts, RowProblem, Sheet
from readtrace.sheets.index import SheetIndex, open_sheets

_SHEET_ENDINGS = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".xlsx", ".jsonl")
_NO_FACTS = FileFacts()
_BY_HASH = select(Image.id).filter_by(project_id=bindparam("project"), source_sha256=bindparam("hash"))

# Called inside each of an import's transactions, with the files that it settles. Raising undoes it.
Recorder = Callable[[Session, Sequence[File]], None]


@dataclass(frozen=True)
class Plan:
    project_id: str
    roots: Sequence[Root]
    sheets: Sequence[Sheet] = ()
    dry_run: bool = False
    scan_pixels: bool = False


@contextmanager
def open_import(
    here: Installation, plan: Plan, tally: Tally, decoders: Decoders | None = None
) -> Iterator["Importer"]:
    """Wait for the project's other imports, count the files into `tally`, and read the sheets."""
    if plan.scan_pixels:
        from readtrace.imaging.ocr import require_ocr

        require_ocr()
    with ExitStack() as stack:
        if not plan.dry_run:
            stack.enter_context(here.db.exclusively(f"import-{plan.project_id}"))
            erase_open_batches(here, plan.project_id)
            stack.callback(erase_open_batches, here, plan.project_id)
        decoders = decoders or stack.enter_context(closing(Decoders()))
        yield Importer(here, plan, tally, decoders, stack)


class Importer:
    def __init__(
        self, here: Installation, plan: Plan, tally: Tally, decoders: Decoders, stack: ExitStack
    ) -> None:
        self._here, self._plan, self._tally, self._decoders = here, plan, tally, decoders
        self._key = key = here.secret("source keys", keep=not plan.dry_run)
        with here.db.read() as session:
            case_is_study = current_version(session, plan.project_id).protocol.case == "study"
            tally.cases = session.scalars(
                select(func.count()).where(Case.project_id == plan.project_id)
            ).one()
        self._had_cases = tally.cases > 0
        self._filer = Filer(Grouping(plan.project_id, key, case_is_study), tally, dry_run=plan.dry_run)
        self._attacher = Attacher(self._filer)
        self._described: set[str] = set()
        data_dir = here.settings.data_dir
        own = (data_dir, *data_dir.glob("files"), *(sheet.path for sheet in plan.sheets))
        self._leave_out = set(map(identity_of, own))
        self.files_by_root = [0] * len(plan.roots)

        names = []
        for root, source in self._sources():
            self.files_by_root[root] += 1
            if plan.sheets:
                names.append(source.names.full)
        tally.files += sum(self.files_by_root)
        earlier = (path for page in self._earlier_images() for _, path, _ in page)
        sheets = open_sheets(plan.sheets, names, earlier=earlier, hashed=lambda text: keyed(key, text))
        self._index: SheetIndex = stack.enter_context(sheets)
        self._index_lock = threading.Lock()

    def run(self, record: Recorder) -> Iterator[Sequence[File]]:
        """Yields the files of each batch once it is committed, in the order of the roots."""
        with self._transaction(record, ()) as session:
            if not self._plan.dry_run:
                store_columns(session, self._plan.project_id, self._index.columns)
        for page in self._earlier_images():
            found = [(id_, self._index.lookup(path, keys, earlier=True)) for id_, path, keys in page]
            with self._transaction(record, ()) as session:
                self._describe(session, [(id_, facts, False) for id_, facts in found])

        batch, files = Batch(self._here, self._plan.project_id), []
        with closing(in_order(self._read, self._sources(), lambda item: item[1].size)) as results:
            for _, (file, encoded) in results:
                files.append(file)
                if encoded:
                    file.image_id = batch.store(encoded)
                if batch.is_full(len(files)):
                    yield self._commit(batch, files, record)
                    batch, files = Batch(self._here, self._plan.project_id), []
        if files:
            yield self._commit(batch, files, record)
        self._tally.notes = self._attacher.notes()
        self._tally.sheets = self._index.report() if self._plan.sheets else None

    def unmatched_rows(self) -> Iterator[RowProblem]:
        return self._index.unmatched()

    def _sources(self) -> Iterator[tuple[int, Source]]:
        for number, root in enumerate(self._plan.roots):
            for source in walk(root, leave_out=self._leave_out):
                yield number, source

    def _earlier_images(self) -> Iterator[Sequence[tuple[str, str, dict[str, str]]]]:
        """A page at a time, and only if there is a sheet that could describe them."""
        images = select(Image.source_key, Image.id, Image.source_path, Image.sheet_keys)
        images = (
            images.filter_by(project_id=self._plan.project_id).order_by(Image.source_key).limit(MAX_FILES)
        )
        last = ""
        while self._plan.sheets:
            with self._here.db.read() as session:
                page = session.execute(images.where(Image.source_key > last)).all()
            if not page:
                return
            last = page[-1].source_key
            yield [(id_, path, keys) for _, id_, path, keys in page]

    def _read(self, item: tuple[int, Source]) -> tuple[File, Encoded | None]:
        """On one of the pool's threads."""
        (root, source), plan = item, self._plan
        file, encoded = File(root, source.names), None
        try:
            content, file.sha256 = source.load()
            if plan.sheets:
                keys = {}
                if self._index.needs_identifiers:
                    keys = self._decoders.call(sheet_keys_of, content, self._key, size=source.size)
                with self._index_lock:
                    file.facts = self._index.lookup(source.names.full, keys)
            if self._had_cases:  # duplicates within this run are found as they are filed
                with self._here.db.read() as session:
                    wanted = {"project": plan.project_id, "hash": file.sha256}
                    file.image_id = session.connection().scalar(_BY_HASH, wanted) or ""
            if not file.image_id:
                arguments = (content, self._key, _hints(file.facts), plan.scan_pixels, not plan.dry_run)
                file.prepared, encoded = self._decoders.call(prepare, *arguments, size=source.size)
        except (InvalidError, TooLargeError) as error:
            with self._index_lock:
                self._index.refused(source.names.full)
            is_sheet = source.names.inner.lower().endswith(_SHEET_ENDINGS)
            file.refusal = f"{error}; if it is a sheet, give it as one" if is_sheet else str(error)
        return file, encoded

    def _commit(self, batch: Batch, files: list[File], record: Recorder) -> list[File]:
        batch.sync()
        with self._transaction(record, files) as session:
            self._filer.file(session, files)
            batch.close(session, kept={file.image_id for file in files if file.is_new})
            self._describe(session, [(f.image_id, f.facts, f.is_new) for f in files if not f.refusal])
        return files

    def _describe(self, session: Session, images: Sequence[tuple[str, FileFacts, bool]]) -> None:
        """The first word on an image counts, so a duplicate's row does not replace the original's."""
        values, earlier = {}, {}
        for image_id, facts, is_new in images:
            if image_id and facts != _NO_FACTS and image_id not in self._described:
                self._described.add(image_id)
                values[image_id] = facts.values
                if not is_new:
                    earlier[image_id] = facts
        if earlier:
            self._attacher.attach(session, earlier)
        if not self._plan.dry_run:
            store_values(session, self._plan.project_id, values)
            new = {image_id for image_id, _, is_new in images if is_new}
            index_cases(session, self._plan.project_id, new | values.keys())

    @contextmanager
    def _transaction(self, record: Recorder, files: Sequence[File]) -> Iterator[Session]:
        with self._here.db.write() as session:
            lock_project(session, self._plan.project_id)
            yield session
            record(session, files)


def _hints(facts: FileFacts) -> Hints:
    return Hints(
        patient_id=facts.patient_id,
        rescale=facts.rescale,
        study_time=facts.study_time,
        view=facts.view,
        spacing_mm=facts.spacing_mm,
    )
