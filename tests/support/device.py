"""A reader's computer, as the tests of saving need it: its microphone, its clocks and what it has stored."""

import io
import json
from dataclasses import dataclass

import numpy as np

from readtrace.reads.models import Read, Take
from readtrace.reads.tables import AUDIO_FILE, load_table
from readtrace_worker.speech.audio import load_audio
from tests.support import browser as web
from tests.support.services import wait_for

SWEEP_S, LOWEST_HZ, HZ_A_SECOND = 140, 300, 50

# It listens beside the recorder, notes how slow the computer is, and lets a test move the clocks.
TAPPED = """
    const connect = AudioContext.prototype.createMediaStreamSource;
    AudioContext.prototype.createMediaStreamSource = function (stream) {
        const source = connect.call(this, stream);
        Object.assign(window, { audio: this, stream, ear: new AnalyserNode(this, { fftSize: 4096 }) });
        ear.smoothingTimeConstant = 0;
        source.connect(ear);
        return source;
    };
    window.delays = [];
    const trueNow = performance.now.bind(performance);
    let tickedMs = trueNow();
    setInterval(() => delays.push([tickedMs + 50, (tickedMs = trueNow())]), 50);
    const begin = IDBDatabase.prototype.transaction;
    IDBDatabase.prototype.transaction = function (...what) {
        const [transaction, delay] = [begin.apply(this, what), [trueNow(), null]];
        for (const end of ['complete', 'abort'])
            transaction.addEventListener(end, () => (delay[1] = trueNow()));
        delays.push(delay);
        return transaction;
    };
    window.longestDelayS = (now = trueNow()) => Math.max(
        ...delays.map(([from, to]) => ((to ?? now) > now - 3000 ? (to ?? now) - from : 0))) / 1000;
    window.ahead = { wall: 0, event: 0 };
    const [wallNow, eventNow] = [Date.now, performance.now.bind(performance)];
    Date.now = () => wallNow() + ahead.wall;
    performance.now = () => eventNow() + ahead.event;
    const alter = (owner, name, change) => {
        const { get } = Object.getOwnPropertyDescriptor(owner, name);
        Object.defineProperty(owner, name, { get() { return change(get.call(this)); } });
    };
    alter(Event.prototype, 'timeStamp', (ms) => ms + ahead.event);
    alter(MessageEvent.prototype, 'data', (data) =>
        data?.wallMs ? { ...data, wallMs: data.wallMs + ahead.wall } : data);
"""
_PITCH = """() => {
    const levels = new Float32Array(ear.frequencyBinCount);
    ear.getFloatFrequencyData(levels);
    const loudest = Math.max(...levels);
    return loudest > -60 && (levels.indexOf(loudest) * audio.sampleRate) / ear.fftSize;
}"""
# Chromium will not freeze a page that Playwright keeps in focus. A dialog stops its scripts as well.
_SLEEP = """([ms, eventClockRuns, audioWakes]) => {
    audio.suspend();
    alert('Asleep');
    ahead.wall += ms;
    if (eventClockRuns) ahead.event += ms;
    if (audioWakes) audio.resume();
}"""
_STORED = """async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const db = await done(indexedDB.open('readtrace'));
    const transaction = db.transaction(['drafts', 'chunks']);
    const [drafts, chunks] = await Promise.all(
        ['drafts', 'chunks'].map((name) => done(transaction.objectStore(name).getAll())));
    db.close();
    return { version: db.version, drafts, chunks: chunks.map((c) => ({ ...c, body: c.body.toBase64() })) };
}"""


def sweep():
    """A rising tone, so that any moment of a recording tells when it was fed in."""
    t = np.arange(SWEEP_S * web.RATE) / web.RATE
    return (0.1 * np.sin(2 * np.pi * (LOWEST_HZ * t + HZ_A_SECOND * t**2 / 2))).astype(np.float32)


def pitch_now(page):
    return page.wait_for_function(_PITCH, polling=20).json_value()


def allowance_s(page):
    """A second, unless the computer is starved: saving takes five turns of the page and the disk."""
    return max(1, 0.25 + 5 * page.evaluate("longestDelayS()"))


def sleep(page, hours, *, event_clock_runs, audio_wakes):
    page.evaluate(_SLEEP, [hours * 3_600_000, event_clock_runs, audio_wakes])


def stored(page):
    return page.evaluate(_STORED)


def wait_until_empty(page):
    wait_for(lambda: not any(stored(page)[name] for name in ("drafts", "chunks")), "an empty device")


@dataclass
class Record:
    read: Read
    takes: list[Take]
    sound: np.ndarray
    events: list[dict]
    pointer: list[dict]

    def of_kind(self, *kinds):
        return [event for event in self.events if event["kind"] in kinds]

    def lost_s(self, number, fed_hz):
        """How long before the microphone gave this pitch the take's sound ends. Negative if it runs on."""
        take = self.takes[number]
        sound = self.sound[round(take.start_s * web.RATE) : round(take.end_s * web.RATE)]
        last = sound[: np.flatnonzero(abs(sound) > 0.03)[-1]][-1600:]
        kept_hz = abs(np.fft.rfft(last, web.RATE)).argmax()
        return float((fed_hz - kept_hz) / HZ_A_SECOND)


def received(page, site):
    """The one submitted read, sealed, once the device has let go of it. Nothing that it made is missing."""
    wait_until_empty(page)
    site.run_jobs()
    (read,) = (each for each in site.all(Read) if each.submitted_at)
    storage = site.installation.storage
    events, pointer = (load_table(storage, read, name).to_pylist() for name in ("events", "pointer"))
    events = [event | json.loads(event["data"]) for event in events]
    # A page that is closed takes with it what its encoder held.
    cut_off = {event["take"] for event in events if event.get("cause") == "page_closed"}
    assert {event["take"] for event in events if event.get("cause") == "not_received"} <= cut_off
    return Record(
        read,
        sorted(site.all(Take), key=lambda take: take.number),
        load_audio(io.BytesIO(storage.get(read.files[AUDIO_FILE]["key"]))),
        events,
        pointer,
    )
