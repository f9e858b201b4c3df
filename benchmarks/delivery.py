"""Images over a slow connection: `uv run python -m benchmarks.delivery`

Chromium reads three cases from the real server, through a relay that gives all its connections one line of
2 Mbit/s each way with 200 ms for a round trip. Workers, uploads and new connections are slowed alike, which
the browser's own throttle does not promise. The baseline is the radiograph's raw file over the same relay.
The images are pydicom's radiograph RG1 and its CT slice 693, enlarged and given back their noise.
"""

import asyncio
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import httpx2
import numpy as np
import pydicom
from PIL import Image

from tests.support import browser as web
from tests.support.dicoms import packaged, write_dicom
from tests.support.services import free_port
from tests.support.stack import Stack

BYTES_A_SECOND, ROUND_TRIP_S = 2e6 / 8, 0.2
SLICES, TARGET = 300, 15
_PACKET = 4096

# On the page's own clock: when it asked for the case, and when its pane had each resolution.
WATCH = """
window.seen = {};
new MutationObserver(() => {
    const resolution = document.querySelector('[data-testid=pane]')?.dataset.resolution;
    if (resolution) seen[resolution] ??= performance.now();
}).observe(document, { subtree: true, attributes: true, attributeFilter: ['data-resolution'] });
addEventListener('click', () => { window.clicked = performance.now(); }, true);
"""


@contextmanager
def slow_line(port: int) -> Iterator[str]:
    """The address of a relay to a port of this machine."""
    free_at = {"up": 0.0, "down": 0.0}

    def deliver(sink: asyncio.StreamWriter, packet: bytes) -> None:
        if not sink.is_closing():
            sink.write(packet)

    async def carry(way: str, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        loop = asyncio.get_running_loop()
        with suppress(ConnectionError):
            while (packet := await source.read(_PACKET)) and not sink.is_closing():
                free_at[way] = max(free_at[way], loop.time()) + len(packet) / BYTES_A_SECOND
                loop.call_at(free_at[way] + ROUND_TRIP_S / 2, deliver, sink, packet)
                await asyncio.sleep(free_at[way] - loop.time() - 0.01)
        await asyncio.sleep(ROUND_TRIP_S)
        sink.close()

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        await asyncio.sleep(ROUND_TRIP_S)  # TCP's handshake
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", port)
        with suppress(asyncio.CancelledError):  # when the relay ends
            await asyncio.gather(carry("up", reader, server_writer), carry("down", server_reader, writer))

    async def run() -> None:
        server = await asyncio.start_server(relay, "127.0.0.1", own_port)
        listening.set()
        await asyncio.to_thread(done.wait)
        server.close()

    own_port, listening, done = free_port(), threading.Event(), threading.Event()
    thread = threading.Thread(target=asyncio.run, args=(run(),))
    thread.start()
    listening.wait()
    try:
        yield f"http://127.0.0.1:{own_port}"
    finally:
        done.set()
        thread.join()


def write_cases(folder: Path) -> None:
    random = np.random.default_rng(0)

    def like(name: str, size: tuple[int, int], noise: float) -> Any:
        pixels = pydicom.dcmread(packaged(name)).pixel_array.astype(np.float32)
        return np.asarray(Image.fromarray(pixels).resize(size)) + random.normal(0, noise, size[::-1])

    for name in ("1", "2"):
        pixels = like("RG1_UNCR.dcm", (2500, 3000), 16).clip(0).astype(np.uint16)
        write_dicom(folder / name / "chest.dcm", pixels, photometric="MONOCHROME1", Modality="DX")
    series = {"PatientID": "3", "StudyInstanceUID": "1.3", "SeriesInstanceUID": "1.3.1", "Modality": "CT"}
    for z in range(SLICES):
        placed = {"ImagePositionPatient": [0, 0, z], "ImageOrientationPatient": [1, 0, 0, 0, 1, 0]}
        pixels = like("693_UNCR.dcm", (512, 512), 8).astype(np.int16)
        write_dicom(
            folder / "3" / f"{z}.dcm", pixels, **series, **placed, RescaleSlope=1, RescaleIntercept=-1024
        )


def raw_file_s(path: Path) -> float:
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=path.parent)
    ) as files:
        threading.Thread(target=files.handle_request).start()
        with slow_line(files.server_port) as url:
            begun = time.monotonic()
            assert httpx2.get(f"{url}/{path.name}", trust_env=False).content == path.read_bytes()
            return time.monotonic() - begun


def first_picture_s(page: Any, name: str) -> float:
    """From a click that leads to a case, until its pane has drawn a picture."""
    page.evaluate("seen = {}")
    page.get_by_role("link" if name == "Start reading" else "button", name=name).click()
    page.wait_for_function("() => Object.keys(seen).length")
    return float(page.evaluate("(Math.min(...Object.values(seen)) - clicked) / 1000"))


def wait(page: Any, condition: Callable[[], object]) -> None:
    while not condition():
        page.wait_for_timeout(100)


def measure(browser: Any, link: str) -> dict[str, Any]:
    page, found = web.new_page(browser, script=WATCH), {}
    frames: list[Any] = []
    pending: set[Any] = set()
    uploads_s: list[float] = []

    def on_request(request: Any) -> None:
        if "/frames/" in request.url:
            frames.append(request)
            pending.add(request)

    def on_end(request: Any) -> None:
        pending.discard(request)
        if "/chunks/" in request.url:
            uploads_s.append(request.timing["responseEnd"] / 1000)

    page.on("request", on_request)
    page.on("requestfinished", on_end)
    page.on("requestfailed", on_end)
    page.goto(link)
    found["first visit"] = first_picture_s(page, "Start reading")

    # The same again, with the app's code in the cache. Another login may use none of the cached frames.
    page.goto(link.partition("/join")[0])
    page.context.add_cookies([{"name": "visit", "value": "2", "url": page.url}])
    found["first picture"] = first_picture_s(page, "Start reading")
    asked = page.evaluate("clicked")
    web.start(page)
    page.wait_for_function("() => seen[1]")
    found["resolutions"] = {k: round((ms - asked) / 1000, 1) for k, ms in page.evaluate("seen").items()}

    def all_fetched() -> bool:
        return len({request.url for request in frames}) == 2 and not pending

    wait(page, all_fetched)
    # With no reservation the CT gets no head start.
    page.route("**/upcoming", lambda route: route.fulfill(json={"images": None}))
    web.button(page, "Finish dictation").click()
    before = len(frames)
    found["prefetched"] = first_picture_s(page, "Submit")
    web.start(page)
    found["prefetched requests"], found["prefetched seen"] = len(frames) - before, page.evaluate("seen")

    web.button(page, "Finish dictation").click()
    before = len(frames)
    found["first slice"] = first_picture_s(page, "Submit")
    web.start(page)
    page.mouse.move(683, 400)
    waits = []
    for shown, key in [*((n, "ArrowDown") for n in range(2, 102)), (SLICES, "End")]:
        pressed = time.monotonic()
        page.keyboard.press(key)
        page.wait_for_function(
            f"() => document.querySelector('[data-testid=position]').innerText.startsWith('{shown} ')"
        )
        waits.append(time.monotonic() - pressed)
    found["waits"] = waits
    web.sharp(page)
    found["sharp s"] = time.monotonic() - pressed
    ended = [request for request in frames[before:] if request not in pending and request.response()]
    ranges = [request.response().headers["content-range"].replace("/", "-").split("-") for request in ended]
    found["whole slices"] = sum(int(last) + 1 == int(size) for _, last, size in ranges)
    found["slice bytes"], found["uploads"] = int(ranges[0][2]), uploads_s
    return found


def main() -> None:
    with Stack("embedded") as stack, web.chromium(web.hum()) as browser:
        write_cases(stack.folder / "cases")
        raw = stack.folder / "cases" / "1" / "chest.dcm"
        raw_s, raw_mb = raw_file_s(raw), raw.stat().st_size / 1e6
        stack.env["READTRACE_SPEECH_MODEL"] = "tiny"
        stack.start("demo", stack.folder / "cases")
        with slow_line(stack.port) as url:
            found = measure(browser, stack.link.replace(stack.url, url))
            browser.close()

    print(f"3000 x 2500 radiograph; its raw file of {raw_mb:.1f} MB takes {raw_s:.1f} s")
    for name, label in (
        ("first picture", "first picture"),
        ("first visit", "  with the viewer's code to fetch"),
    ):
        print(f"{label:34}{found[name]:6.2f} s, {raw_s / found[name]:.1f} times sooner")
    print(f"  seconds to each resolution: {found['resolutions']}")
    print(f"Prefetched case: {found['prefetched requests']} image requests")
    print(f"  {found['prefetched']:.2f} s from Submit, at resolutions {list(found['prefetched seen'])}")
    (*steps, jump), uploads = found["waits"], found["uploads"]
    print(f"CT of {SLICES} slices of {found['slice bytes'] / 1000:.0f} kB")
    print(f"  first slice {found['first slice']:.2f} s from Submit")
    print(f"  {len(steps)} slices one by one in {sum(steps):.1f} s; longest wait {max(steps):.2f} s")
    print(f"  the last slice {jump:.2f} s after a jump to it, and lossless after {found['sharp s']:.2f} s")
    print(f"  {found['whole slices']} slices had arrived whole by then")
    print(f"{len(uploads)} chunk uploads: median {np.median(uploads):.2f} s, longest {max(uploads):.2f} s")
    met = raw_s / found["first picture"] >= TARGET and not found["prefetched requests"]
    sys.exit(int(not met or found["whole slices"] >= SLICES))


if __name__ == "__main__":
    main()
