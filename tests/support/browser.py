"""Chromium with a recording for a microphone, and the steps that every reader takes."""

import io
import time
import wave
import zipfile
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import numpy as np
import pyarrow.parquet as pq
from playwright.sync_api import expect, sync_playwright

from tests.support.origins import guarded
from tests.support.services import require_program

RATE = 16_000
PATIENCE_MS = 90_000
SCREEN = {"width": 1366, "height": 768}

expect.set_options(timeout=PATIENCE_MS)


def chromium_path():
    names = ["chromium", "chromium-browser", "google-chrome"]
    return require_program(names, "install Chromium (Debian: apt-get install chromium)")


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.float32)


def hum(seconds=2):
    """Enough sound to pass the microphone check, and no word."""
    return (0.05 * np.sin(2 * np.pi * 200 * np.arange(round(seconds * RATE)) / RATE)).astype(np.float32)


@contextmanager
def chromium(sound, *flags):
    """The microphone plays `sound` from the moment that it is opened, over and over.

    It fails on closing if any request left the origin (see `allow`), or broke the content security policy.
    """
    with TemporaryDirectory() as folder, guarded() as watch, sync_playwright() as playwright:
        path = Path(folder, "microphone.wav")
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((sound * 32767).astype("<i2").tobytes())
        browser = playwright.chromium.launch(
            executable_path=chromium_path(),
            args=[
                "--use-fake-device-for-media-stream",
                f"--use-file-for-fake-audio-capture={path}",
                "--enable-unsafe-swiftshader",  # WebGL on a machine with no GPU
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                *flags,
            ],
        )
        browser.on("context", watch)
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, *, ratio=1, microphone=True, script=None, **options):
    """A browser profile of its own. `page.problems` gathers script errors."""
    context = browser.new_context(
        viewport=SCREEN,
        device_scale_factor=ratio,
        permissions=["microphone"] if microphone else [],
        **options,
    )
    context.set_default_timeout(PATIENCE_MS)
    if script:
        context.add_init_script(script)
    page = context.new_page()
    page.problems = []
    page.on("pageerror", lambda error: page.problems.append(error.stack or error.message))
    return page


def allow(page, url):
    """Lets the page's profile reach another loopback server: an identity provider, or a tracker's bridge."""
    assert urlsplit(url).hostname in ("127.0.0.1", "localhost")
    page.context.border.allow(url)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def enter_room(page, link):
    page.goto(link)
    page.get_by_role("link", name="Start reading").click()


def start(page, name="Start"):
    button(page, name).click()
    expect(page.get_by_role("timer")).to_be_visible()


def record_for(page, seconds):
    """Wait until the read's own clock shows this many seconds."""
    # Always give a function: Playwright would `eval` a bare expression anew, which the pages' policy forbids.
    page.wait_for_function(
        "wanted => +document.querySelector('[role=timer]')?.innerText.split(':')[1] >= wanted", arg=seconds
    )


def submit(page):
    button(page, "Finish dictation").click()
    button(page, "Submit").click()


def settle(page):
    """Until two more frames have been drawn."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def sharp(page):
    """Until every pane shows its frame at full resolution."""
    settle(page)
    expect(page.get_by_test_id("pane").first).to_be_attached()
    expect(page.locator("[data-testid=pane]:not([data-resolution='1'])")).to_have_count(0)


def colour_at(canvas, x, y):
    """Red, green, blue and opacity, at a position on the screen."""
    script = """(canvas, [x, y]) => {
        const { left, top } = canvas.getBoundingClientRect();
        const at = [x - left, y - top].map((value) => value * devicePixelRatio);
        return [...canvas.getContext('2d').getImageData(...at, 1, 1).data];
    }"""
    return canvas.evaluate(script, [x, y])


def api(page, path):
    return page.evaluate("path => fetch('/api/ui' + path).then(reply => reply.json())", path)


def wait_until_ready(page, reads=1):
    """The project's reads, once that many have a transcript."""
    (project,) = api(page, "/projects")
    deadline = time.monotonic() + 2 * PATIENCE_MS / 1000
    while True:
        items = api(page, f"/projects/{project['id']}/reads")["items"]
        if sum(item["stage"] == "ready" for item in items) >= reads:
            return items
        assert time.monotonic() < deadline, items
        page.wait_for_timeout(300)


def download_export(page, url):
    """A native release's tables as lists of rows, fetched as a lead would."""
    page.goto(url)
    page.get_by_role("link", name="Manage").click()
    page.get_by_role("tab", name="Export").click()
    button(page, "Make the release").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        return {
            name.removesuffix(".parquet"): pq.read_table(io.BytesIO(archive.read(name))).to_pylist()
            for name in archive.namelist()
            if name.endswith(".parquet")
        }
