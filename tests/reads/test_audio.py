import av
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from readtrace.reads.audio import decode_take
from readtrace.reads.chunk import parse_chunk
from tests.support.chunks import PACKET, Take, opus_packets, pack, recorded
from tests.support.voice import FOLDER

SPEECH = recorded(FOLDER / "heart.opus")[: 75 * PACKET]
PACKETS = opus_packets(SPEECH)


def decoded(*chunks):
    header, _ = Take(codec="opus").parts()[0]
    parsed, start = [], 0
    for packets in chunks:
        own = {"audio_start": start, "packets": list(map(len, packets))}
        parsed.append(parse_chunk(pack(header | own, b"".join(packets))))
        start += PACKET * len(packets)
    return decode_take(parsed, start)


def test_speech_is_as_close_to_what_was_said_as_through_ffmpegs_own_resampler():
    codec, resampler = av.AudioCodecContext.create("libopus", "r"), av.AudioResampler("s16", "mono", 16_000)
    codec.sample_rate, codec.layout = 48_000, "mono"
    frames = [
        out
        for packet in PACKETS
        for frame in codec.decode(av.Packet(packet))
        for out in resampler.resample(frame)
    ]
    reference = np.concatenate([frame.to_ndarray()[0] for frame in frames])[104:]
    own, theirs = (
        np.std(each[: len(SPEECH)] - SPEECH.astype(float)) for each in (decoded(PACKETS)[0], reference)
    )
    assert own < 1.05 * theirs < 0.4 * SPEECH.std()


@settings(max_examples=25)
@given(
    st.dictionaries(
        st.integers(0, 19),
        st.binary(min_size=1, max_size=4)
        | st.integers(0, 300).map(lambda size: PACKETS[5][:1] + bytes(size)),
        max_size=4,
    )
)
def test_decoding_packets_together_gives_the_samples_of_decoding_each_alone(odd):
    packets = [odd.get(at, packet) for at, packet in enumerate(PACKETS[:20])]
    assert np.array_equal(decoded(packets), decoded(*([packet] for packet in packets)))
