"""Rows of an xlsx workbook."""

import itertools
import re
import zlib
from collections.abc import Container, Iterator
from datetime import datetime, time
from pathlib import Path
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from readtrace.core.errors import InvalidError, TooLargeError
from readtrace.sheets import limits
from readtrace.sheets.headers import HEAD_ROWS, Row, find_header

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")
_MOST_PARTS = 1_000


def workbook_rows(path: Path, name: str, known: Container[str], notes: list[str]) -> Iterator[Row]:
    """Of the visible worksheet that has the most expected names, or else of the first that has rows."""
    try:
        if unreadable := _measure(path, name):
            notes.append(
                f"{name}: cells with an error such as #N/A, or a formula with no saved result, "
                f"were read as blank: {unreadable:,}."
            )
        # As a stream, since calamine would go by the ending of a path.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            merits = {}
            for each in workbook.sheets_metadata:
                if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
                    rows = (row for row in _rows(workbook, each.name) if any(row.cells))
                    if head := list(itertools.islice(rows, HEAD_ROWS)):
                        merits[each.name] = find_header(head, known).known
            if not merits:
                return
            chosen = max(merits, key=merits.__getitem__)
            if len(merits) > 1:
                notes.append(
                    f"{name} has {len(merits)} worksheets, and only {chosen!r} was read. "
                    "To read another, save it as a file of its own."
                )
            yield from _rows(workbook, chosen)
    except (CalamineError, BadZipFile, expat.ExpatError, zlib.error, EOFError, RuntimeError, ValueError):
        raise InvalidError(f"{name} is a damaged workbook. Open it and save it again, or as CSV.") from None


def _rows(workbook: CalamineWorkbook, name: str) -> Iterator[Row]:
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    if sheet.start is None:
        return
    # A cell merged down over several rows, such as a patient's over their images, belongs to each of them.
    merged: dict[int, dict[int, int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merged.setdefault(top, {})[left - sheet.start[1]] = bottom
    running: dict[int, tuple[int, str]] = {}
    for number, values in enumerate(sheet.iter_rows()):
        cells = [_text(value) for value in values]
        if any(cells):
            for column, (bottom, text) in running.items():
                if number <= bottom:
                    cells[column] = text
        for column, bottom in merged.get(number, {}).items():
            if 0 <= column < len(cells):
                running[column] = bottom, cells[column]
        yield Row(number + 1, cells)


def _text(value: object) -> str:
    if isinstance(value, float):
        # Excel keeps 15 digits. A longer number gets an exponent, as there, which shows the loss.
        return f"{value:.15G}"
    if isinstance(value, datetime):
        return value.isoformat(" ")
    return value.isoformat() if isinstance(value, time) else str(value).replace("\0", "")


def _measure(path: Path, name: str) -> int:
    """Returns how many cells have lost their value, which calamine would pass off as blank.

    It also fills the whole rectangle around a worksheet's values, and copies a shared text into each of its
    cells. So a file of 2 kB can ask for more memory than there is, which ends the process.
    """
    with ZipFile(path) as archive:
        parts = archive.infolist()
        if not any(part.filename.lower() == "xl/workbook.xml" for part in parts):
            raise InvalidError(f"{name} is a zip file, but not an xlsx workbook. Save it as xlsx or CSV.")
        most = limits.most_unpacked(path.stat().st_size, limits.MAX_WORKBOOK_BYTES)
        if sum(part.file_size for part in parts) > most or len(parts) > _MOST_PARTS:
            raise TooLargeError(f"{name} unpacks to more than {most // 1024**2:,} MB. Save it as CSV.")
        size = _Size(name)
        for part in sorted(parts, key=lambda part: "sharedstrings" not in part.filename.lower()):
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartDoctypeDeclHandler = size.doctype
            parser.StartElementHandler, parser.CharacterDataHandler = size.element, size.text
            size.row = size.rows = size.columns = 0
            with archive.open(part) as xml:
                try:
                    parser.ParseFile(xml)
                except expat.ExpatError:
                    if size.row or part.filename.lower().endswith(".xml"):  # else a picture or the like
                        raise
            size.cells += size.rows * size.columns
    return size.lost


class _Size:
    def __init__(self, name: str) -> None:
        self._name, self._tag, self._shared = name, "", False
        self._lengths: list[int] = []  # of the shared texts
        self._column = self._chars = 0
        self.row = self.rows = self.columns = self.cells = self.lost = 0
        self._awaits_result = self._is_number = False

    def doctype(self, *_: object) -> None:
        raise ValueError("no workbook has one, and it can define entities that expand")

    def element(self, tag: str, attributes: dict[str, str]) -> None:
        tag = self._tag = tag.rpartition(":")[2]
        if tag == "c":
            self.lost += attributes.get("t") == "e"
            self._awaits_result, self._is_number = False, attributes.get("t", "n") == "n"
            self._shared, self._column = attributes.get("t") == "s", self._column + 1
            if "r" in attributes:
                if not (place := _REFERENCE.fullmatch(attributes["r"])):
                    raise ValueError("not a cell's reference")
                self.row, self._column = int(place[2]), 0
                for letter in place[1].upper():
                    self._column = self._column * 26 + ord(letter) - ord("@")
        elif tag in ("v", "is"):
            self.rows, self.columns = max(self.rows, self.row), max(self.columns, self._column)
            if self.cells + self.rows * self.columns > limits.MAX_WORKBOOK_CELLS:
                raise TooLargeError(
                    f"{self._name} spans more than {limits.MAX_WORKBOOK_CELLS:,} cells, down to row "
                    f"{self.rows:,} and across {self.columns:,} columns. "
                    "Delete stray cells, or save as CSV."
                )
        elif tag == "f" and self.row and self._is_number:
            self._awaits_result, self.lost = True, self.lost + 1
        elif tag == "row":
            self.row, self._column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self._lengths.append(0)
        elif tag == "sst" and int(attributes.get("uniqueCount", 0)) > limits.MAX_WORKBOOK_CELLS:
            raise ValueError("room for that many texts would be set aside")

    def text(self, text: str) -> None:
        if self._tag == "v" and self._awaits_result:
            self._awaits_result, self.lost = False, self.lost - 1
        if self._tag == "t" and self._lengths and not self.row:
            self._lengths[-1] += len(text)
        elif self._tag == "v" and self._shared and text.strip():
            if not 0 <= int(text) < len(self._lengths):
                raise ValueError("no such shared text")
            self._chars += self._lengths[int(text)]
            if self._chars > limits.MAX_WORKBOOK_BYTES:
                raise TooLargeError(f"{self._name} holds too much text for a workbook. Save it as CSV.")
