"""A chunk that was acknowledged and cannot be sealed would lose a read."""

import json
from collections import Counter

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from readtrace.core.errors import InvalidError
from readtrace.reads.chunk import parse_chunk
from tests.security.chunk_fuzzing import SOUND, full_header, is_taken
from tests.support.chunks import pack

HEADERS = [full_header(codec) for codec in ("pcm16", "opus")]
EDGES = [
    0,
    -0.0,
    1,
    -1,
    15,
    255,
    2000,
    5e-324,
    1e-300,
    1e5,
    -1e5,
    1e8,
    1e11,
    -1e11,
    1e12,
    -1e12,
    1e13,
    115_200_000,
]
numbers = st.sampled_from(EDGES) | st.integers(0, 20_000) | st.floats()
others = st.sampled_from(
    [
        None,
        True,
        10**400,
        "",
        "\0",
        "\ud800",
        "1",
        "opus",
        "left",
        "gap",
        "check",
        "b" * 32,
        [],
        {},
        [[]],
        [None] * 4,
    ]
)


def places(value):
    """Every container with each of its keys."""
    if isinstance(value, dict | list):
        for key, inner in list(value.items() if isinstance(value, dict) else enumerate(value)):
            yield value, key
            yield from places(inner)


@st.composite
def changed_values(draw):
    header, audio = draw(st.sampled_from(HEADERS))
    header = json.loads(json.dumps(header))
    for _ in range(draw(st.integers(1, 4))):
        within, key = draw(st.sampled_from(list(places(header))))
        match draw(st.integers(0, 9)):
            case 0:
                del within[key]
            case 1:
                within[key] = json.loads(json.dumps(draw(others)))
            case _ if type(within[key]) in (int, float):
                within[key] = draw(numbers)
            case _ if isinstance(within[key], list):
                within[key] = within[key] + json.loads(json.dumps(within[key][::-1]))
    return pack(header, draw(st.sampled_from([audio, audio[::-1], b"\xff" * len(audio)])))


@st.composite
def changed_bytes(draw):
    header, audio = draw(st.sampled_from(HEADERS))
    body = bytearray(pack(header, audio))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, max(len(body) - len(audio), 0) + 40))
        new = draw(st.sampled_from([bytes([each]) for each in b'09e-."[{,']) | st.binary(max_size=4))
        body[at : at + draw(st.sampled_from([len(new), len(new), 0, len(body)]))] = new
    return bytes(body)


@pytest.mark.parametrize(
    ("chunks", "least_taken"), [(changed_values(), 0.2), (changed_bytes(), 0.02)], ids=["values", "bytes"]
)
def test_a_chunk_is_refused_with_a_sentence_or_can_be_sealed(chunks, least_taken, depth):
    taken = Counter()

    @seed(depth)
    @settings(max_examples=70 * depth, database=None)
    @given(chunks)
    def check(body):
        taken[is_taken(body, longest_s=60 if depth == 1 else None)] += 1

    assert is_taken(SOUND)
    check()
    print(taken)
    assert least_taken < taken[True] / taken.total() < 0.95


@pytest.mark.parametrize("levels", [250, 900, 100_000])
def test_whether_deep_nesting_is_taken_does_not_depend_on_the_stack_of_whoever_parses(levels):
    text = (
        json.dumps(HEADERS[0][0] | {"gaze": "DEEP"}).replace('"DEEP"', "[" * levels + "]" * levels).encode()
    )
    with pytest.raises(InvalidError, match="nested at most 32 levels"):
        parse_chunk(len(text).to_bytes(4, "little") + text)
