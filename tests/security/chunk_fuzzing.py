"""The property of the chunk parser, and a coverage-guided run of it.

uv run --with atheris python -m tests.security.chunk_fuzzing -max_total_time=300 -rss_limit_mb=2048
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.chunks import Take, empty_pane, pack, silence

IMAGE_ID = "a" * 32


def full_header(codec):
    """A short chunk with one of everything: its header and its audio."""
    take = Take(silence(0.06), codec=codec)
    take.show(0, IMAGE_ID, magnifier=2)
    take.views.append(empty_pane(take.ms(0.05)))
    take.note(0.01, "stage", stage="look")
    take.calibrate()
    for seconds in (0.01, 0.02, 0.03):
        take.point(seconds, 10, 20)
        take.look(seconds, 30, 40, pupil_mm=3)
    header, audio = take.parts()[0]
    header["anchors"].insert(0, [320, take.ms(0.02)])
    return header | {"mutes": [[100, "typed"], [200, None]]}, audio


def is_taken(body, *, longest_s=None):
    """False if it is refused with a sentence. One that is taken is sealed here, between two sound chunks."""
    from readtrace.core.errors import InvalidError, TooLargeError
    from readtrace.reads import sealing
    from readtrace.reads.chunk import parse_chunk
    from readtrace.reads.chunk_rows import Upload
    from readtrace.reads.tables import AUDIO_FILE

    try:
        upload = Upload.checked("0" * 32, "1" * 32, 1, body)
    except (InvalidError, TooLargeError) as refusal:
        assert 20 < len(str(refusal)) < 500  # noqa: PT017
        return False
    if longest_s and upload.tally.last_sample > longest_s * 16_000:  # hours of silence take seconds to encode
        return True
    sound = parse_chunk(SOUND)
    takes = {"1" * 32: {1: parse_chunk(body), 2: sound}, "2" * 32: {0: sound}}
    records = sealing._line_up("0" * 32, takes)
    for take_id, record in records.items():
        row = sealing._take_row("0" * 32, take_id, 0, record, b"")
        assert 0 <= row.start_s <= row.end_s <= 2 * 3600 + 1
    assert sealing._files(records, {IMAGE_ID: (64, 48)})[AUDIO_FILE].startswith(b"fLaC")
    return True


SOUND = pack(*full_header("pcm16"))


def main():
    import atheris

    with atheris.instrument_imports(include=["readtrace.reads", "readtrace.signals"]):
        import readtrace.reads.chunk_rows
        import readtrace.reads.sealing  # noqa: F401

    def run(data):
        """The header ends at a NUL, so that a change of its length keeps the framing whole."""
        text, _, audio = data.partition(b"\0")
        is_taken(len(text).to_bytes(4, "little") + text + audio, longest_s=60)
        is_taken(data, longest_s=60)

    with TemporaryDirectory() as corpus:
        for codec in ("pcm16", "opus"):
            header, audio = full_header(codec)
            Path(corpus, codec).write_bytes(pack(header)[4:] + b"\0" + audio)
        atheris.Setup([*sys.argv, corpus], run)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
