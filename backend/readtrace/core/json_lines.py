"""A JSON Lines file as objects, one at a time and within limits."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from readtrace.core.errors import InvalidError, TooLargeError

GIB = 2**30
MAX_DEPTH = 32
_UNREADABLE_AT_MOST = 1000
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class LineError(InvalidError):
    """One line cannot be used. `field` is the path to the value at fault, like `answers.lesions[0].box`."""

    def __init__(self, field: str | None, reason: str) -> None:
        super().__init__(reason)
        self.field = field


def require_size(size_bytes: int, *, file_gib: int = 1) -> None:
    if size_bytes > file_gib * GIB:
        raise TooLargeError(f"A file may hold at most {file_gib} GiB. Split it, and import the parts.")


def read_lines(
    file: IO[bytes], *, first_line: int = 1, line_mib: int = 1, file_gib: int = 1
) -> Iterator[tuple[int, int, dict[str, Any] | LineError]]:
    """Each line that is not blank: its number, its length, and its object or its fault."""
    number, size, unreadable, has_object = first_line - 1, 0, 0, first_line > 1
    longest = line_mib * 2**20
    while line := file.readline(longest + 2):
        number += 1
        require_size(size := size + len(line), file_gib=file_gib)
        too_long = len(line.removesuffix(b"\n").removesuffix(b"\r")) > longest
        line = line.removeprefix(codecs.BOM_UTF8)  # files that were joined have one each
        if not has_object and not unreadable:
            _require_lines(line)
        if too_long:
            while not line.endswith(b"\n") and (line := file.readline(longest)):
                require_size(size := size + len(line), file_gib=file_gib)
            found: dict[str, Any] | LineError = LineError(None, f"The line is longer than {line_mib} MiB.")
        elif not line.strip():
            continue
        else:
            found = _parse(line)
        has_object |= isinstance(found, dict)
        if not has_object and (unreadable := unreadable + 1) >= _UNREADABLE_AT_MOST:
            raise InvalidError(
                f"This is not JSON Lines: none of its first {unreadable:,} lines is a JSON object."
            )
        yield number, len(line), found


def text_at(value: Any, at: str, *, most: int) -> str:
    if not isinstance(value, str):
        raise LineError(at, "This has to be text.")
    if len(value) > most:
        raise LineError(at, f"This may hold at most {most:,} characters.")
    if found := UNSTORABLE.search(value):
        raise LineError(at, f"This holds U+{ord(found[0]):04X}, which cannot be stored. Remove it.")
    return value.strip()


def quote(value: Any) -> str:
    """For a message: short, and with nothing unprintable."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    shown = repr(value[:200]) if isinstance(value, str) else json.dumps(value)
    return shown if len(shown) <= 120 else f"{shown[:119]}…"


def within(at: str, key: str) -> str:
    return f"{at}.{repr(key[:80])[1:-1]}"


def first_of(line: dict[str, Any], *keys: str) -> tuple[str, Any]:
    """The first of these keys that has a value, and that value."""
    return next(((key, line[key]) for key in keys if line.get(key) not in (None, "")), (keys[0], None))


def _require_lines(start: bytes) -> None:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InvalidError("This file is in UTF-16. Save it as UTF-8.")
    if re.match(rb"\s*\[\s*(\{|\]|$)", start):
        raise InvalidError(
            "This file is a JSON array. Write one object a line: jq -c '.[]' FILE.json > FILE.jsonl"
        )


def _parse(line: bytes) -> dict[str, Any] | LineError:
    too_deep = LineError(None, f"The line is nested more than {MAX_DEPTH} levels deep.")
    try:
        value = json.loads(line.rstrip(b"\r\n").decode())
    except UnicodeDecodeError as error:
        return LineError(None, f"The line is not UTF-8, at byte {error.start + 1}.")
    except json.JSONDecodeError as error:
        return LineError(
            None, f"The line is not JSON. {error.msg.removesuffix(' at')} at column {error.pos + 1}."
        )
    except RecursionError:
        return too_deep
    except ValueError:
        return LineError(None, "The line holds a number with too many digits.")
    if is_too_deep(value):
        return too_deep
    return value if isinstance(value, dict) else LineError(None, "The line is not a JSON object.")


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        inner = (each.values() if isinstance(each, dict) else each for each in level if _nests(each))
        if not (level := [each for values in inner for each in values if _nests(each)]):
            return False
    return True


def _nests(value: Any) -> bool:
    return isinstance(value, dict | list)
