import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readtrace.core.errors import InvalidError, TooLargeError
from readtrace.reads.chunk import parse_chunk
from tests.support.chunks import Take, pack, silence, view


def header_and_audio():
    take = Take(silence(0.01), events=[{"at_ms": 1, "kind": "pause", "data": {"why": "key"}}])
    take.show(0, "a" * 32)
    take.point(0, 1.5, 2.5)
    return take.parts()[0]


def test_a_chunk_is_read_as_it_was_written():
    header, audio = header_and_audio()
    chunk = parse_chunk(pack(header, audio))
    rest = json.loads(json.dumps(header | {"pointer": []}))
    assert chunk.header.model_dump(mode="json", exclude_unset=True) == rest
    assert chunk.pointer.samples.tolist() == [[5000, 1.5, 2.5, 0, 0]]
    assert (chunk.audio, chunk.audio_end) == (audio, 160)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"format": 2}, "format"),
        ({"video": []}, "video"),
        ({"audio_start": -1}, "audio_start"),
        ({"anchors": [[0, float("nan")]]}, "anchors.0.1"),
        ({"pointer": [[0, float("inf"), 0, 0, "mouse"]]}, "pointer.0.1"),
        ({"pointer": [[0, 0, 0, 0, "gaze"]]}, "pointer.0.4"),
        ({"views": [view(0, "../secret")]}, "views.0.View.image_id"),
        ({"events": [{"at_ms": 0, "kind": "x", "data": {"nested": {}}}]}, "events.0.data"),
        ({"events": [{"at_ms": 0, "kind": "x", "data": {"half": "\ud800"}}]}, "not valid"),
        ({"packets": [320]}, "16-bit samples"),
    ],
)
def test_a_faulty_header_is_refused_with_the_place_of_the_fault(change, named):
    header, audio = header_and_audio()
    with pytest.raises(InvalidError, match=named):
        parse_chunk(pack(header | change, audio))


@pytest.mark.parametrize("codec", ["pcm16", "opus"])
def test_audio_that_lost_a_byte_is_refused(codec):
    with pytest.raises(InvalidError, match="audio"):
        parse_chunk(Take(codec=codec).chunks()[0][:-1])


def test_audio_may_end_at_two_hours_and_no_later():
    header, _ = header_and_audio()
    header["audio_start"] = 2 * 3600 * 16_000 - 1
    assert parse_chunk(pack(header, bytes(2))).audio_end == 115_200_000
    with pytest.raises(TooLargeError, match="120 minutes"):
        parse_chunk(pack(header, bytes(4)))


@given(st.integers(0, 1000), st.integers(0, 1000), st.binary(max_size=8))
def test_damaged_bytes_are_refused_or_make_a_whole_chunk(at, cut, insert):
    body = pack(*header_and_audio())
    body = body[:at] + insert + body[at + cut :]
    with suppress(InvalidError):
        chunk = parse_chunk(body)
        assert body.endswith(chunk.audio)
        assert len(chunk.audio) == 2 * (chunk.audio_end - chunk.header.audio_start)
