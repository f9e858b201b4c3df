"""What no route takes in JSON. Python's parser allows more than the standard and the databases do."""

import json
import math
from typing import Any

from readtrace.core.errors import InvalidError, TooLargeError
from readtrace.core.json_lines import MAX_DEPTH, UNSTORABLE

MAX_VALUES = 100_000
MAX_INTEGER = 2**63 - 1

_TOO_DEEP = f"JSON may be nested at most {MAX_DEPTH} levels deep."
_NO_NUMBER = "This number is too large, or is not a number."


def check_json(body: bytes) -> None:
    """What is not JSON at all is left to the route, which may take it as bytes."""
    try:
        document = json.loads(body)
    except (json.JSONDecodeError, UnicodeDecodeError):
        return
    except RecursionError:
        raise InvalidError(_TOO_DEEP) from None
    except ValueError:  # more digits than Python converts
        raise InvalidError(f"body: {_NO_NUMBER}") from None
    _check(document, ("body",), MAX_VALUES)


def _check(value: Any, at: tuple[object, ...], values_left: int) -> int:
    """The number of values that may still follow."""
    if isinstance(value, dict | list):
        if len(at) > MAX_DEPTH:
            raise InvalidError(_TOO_DEEP)
        if (values_left := values_left - len(value)) < 0:
            raise TooLargeError(f"JSON may hold at most {MAX_VALUES:,} values.")
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(key, str):
                _check_text(key, at)
            values_left = _check(inner, (*at, key), values_left)
    elif isinstance(value, str):
        _check_text(value, at)
    elif value and not (math.isfinite(value) if isinstance(value, float) else abs(value) <= MAX_INTEGER):
        raise _fault(at, _NO_NUMBER)
    return values_left


def _check_text(text: str, at: tuple[object, ...]) -> None:
    if found := UNSTORABLE.search(text):
        line, code = text.count("\n", 0, found.start()) + 1, ord(found[0])
        raise _fault(at, f"Line {line} holds U+{code:04X}, which is not printable and cannot be stored.")


def _fault(at: tuple[object, ...], reason: str) -> InvalidError:
    return InvalidError(f"{'.'.join(map(str, at))[:100]}: {reason}")
