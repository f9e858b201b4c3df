"""Requests for an operation: Schemathesis's, and the edges of each type, which a few draws would miss."""

import re
from dataclasses import dataclass, field
from random import Random
from typing import Any

import schemathesis
from hypothesis import Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode

from readtrace.core.tables import ID_PATTERN

VALID = object()
_NUMBERS = (2**31, 1 - 2**63)
_IN_ADDRESSES = {
    "integer": (*_NUMBERS, 10**30),
    "number": ("nan", "1e999"),
    "string": ("a\0", "\\'\"%_"),
    "date": ("0001-01-01", "9999-12-31"),
    "date-time": ("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-14:00"),
}


@dataclass
class Draw:
    """What differs from the operation's valid request."""

    path: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    body: Any = VALID


def load(app):
    schema = schemathesis.openapi.from_dict(app.openapi())
    schema.config.generation.update(with_security_parameters=False)
    return {each.ok().label: each.ok() for each in schema.get_all_operations()}


def drawn(operation, count, number):
    """`count` that fit the operation's schema. A deep run adds half as many that break it, at a high cost."""
    ids = {p["name"]: "0" * 32 for p in _parameters(operation) if p["schema"].get("pattern") == ID_PATTERN}
    if len(ids) == len(_parameters(operation)) and not operation.body:
        return [Draw()]
    draws = []
    modes = {GenerationMode.POSITIVE: count} | ({GenerationMode.NEGATIVE: count // 2} if number > 1 else {})
    for mode, examples in modes.items():

        @seed(number)
        @settings(max_examples=examples, phases=[Phase.generate], database=None)
        @given(operation.as_strategy(mode, path_parameters=dict(ids)))
        def keep(case):
            path = {name: value for name, value in (case.path_parameters or {}).items() if name not in ids}
            has_body = isinstance(case.body, dict | list | str | bytes | int | float | None)
            draws.append(Draw(path, dict(case.query or {}), case.body if has_body else VALID))

        try:
            keep()
        except Unsatisfiable:  # nothing breaks a schema that allows any bytes
            assert mode == GenerationMode.NEGATIVE
    return draws


def edges(operation, valid_body):
    """One value at a time at the edge of what Python, SQLite or PostgreSQL can hold."""
    for parameter in _parameters(operation):
        schema = next(iter(parameter["schema"].get("anyOf", [parameter["schema"]])))
        schema = schema.get("items", schema)
        if not schema.keys() & {"pattern", "enum", "maximum"}:
            for value in _IN_ADDRESSES.get(schema.get("format", schema.get("type")), ()):
                yield Draw(**{parameter["in"]: {parameter["name"]: value}})
    for body in _with_each_number_replaced(valid_body):
        yield Draw(body=body)


def realistic(body, valid, known, chance: Random):
    """Random ids and versions open nothing, so most are replaced by real ones."""
    if isinstance(body, bytes) and isinstance(valid, bytes) and chance.random() < 0.5:
        at = chance.randrange(len(valid) + 1)
        return valid[:at] + body + valid[at + chance.randrange(3) :]
    if isinstance(body, dict) and isinstance(valid, dict) and chance.random() < 0.75:
        some = dict(chance.sample(list(body.items()), min(len(body), chance.randint(1, 2))))
        return valid | _with_real_ids(some, "", known)
    return _with_real_ids(body, "", known)


def _with_real_ids(value, name, known):
    if isinstance(value, dict):
        return {key: _with_real_ids(inner, key, known) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_real_ids(inner, name.removesuffix("s"), known) for inner in value]
    is_id = isinstance(value, str) and re.fullmatch(ID_PATTERN, value)
    return known[name] if is_id and isinstance(known.get(name), str) else value


def _with_each_number_replaced(value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: other} for other in _with_each_number_replaced(inner))
    elif isinstance(value, list) and value:
        yield from ([other, *value[1:]] for other in _with_each_number_replaced(value[0]))
    elif type(value) in (int, float):
        yield from _NUMBERS


def _parameters(operation):
    return [p for p in operation.definition.raw.get("parameters", []) if p["in"] in ("path", "query")]
