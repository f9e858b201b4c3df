"""Installed away from the checkout and with no Node, `readtrace demo FOLDER` does the whole job."""

import math
import os
import shutil
import subprocess
import sys
import tarfile
from importlib.metadata import distributions

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support import browser as web
from tests.support.landmarks import LANDMARKS, find_on_screen, write_marked_radiograph
from tests.support.services import require_program
from tests.support.shared import CHECKOUT
from tests.support.voice import phrases


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs uv or git with a PATH on which `node` and `npm` fail."""
    programs = {name: require_program([name], f"install {name}") for name in ("uv", "git")}
    no_node = tmp_path_factory.mktemp("no-node")
    for name in ("node", "npm"):
        (no_node / name).symlink_to(shutil.which("false"))
    env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    env["PATH"] = f"{no_node}{os.pathsep}{env['PATH']}"

    def run(program, *args, cwd):
        done = subprocess.run(
            ["nice", programs[program], *map(str, args)], cwd=cwd, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="module")
def repository(run, tmp_path_factory):
    """The working tree as a repository of its own: what a clone would hold, and nothing built."""
    folder = tmp_path_factory.mktemp("repository")
    for name in run(
        "git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT
    ).splitlines():
        if (CHECKOUT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "-m", "All", cwd=folder)
    return folder


def test_the_source_distribution_holds_all_that_the_wheel_is_built_from(run, repository, tmp_path):
    run("uv", "build", "--sdist", "--out-dir", tmp_path, cwd=repository)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    sources = ["backend", "worker", "migrations", "frontend", "hatch_build.py", "pyproject.toml", "README.md"]
    assert set(run("git", "ls-files", *sources, cwd=repository).splitlines()) - packed == set()


def test_the_wheel_that_git_builds_gives_a_demo_which_ties_spoken_words_to_the_place_pointed_at(
    run, repository, make_stack, tmp_path
):
    web.chromium_path()
    run("uv", "venv", "--python", sys.executable, "venv", cwd=tmp_path)
    run("uv", "pip", "install", "--python", "venv", f"git+{repository.as_uri()}", cwd=tmp_path)
    packages = [str(path) for path in tmp_path.glob("venv/lib/*/site-packages")]
    (package,) = distributions(name="readtrace", path=packages)
    assert any(file.name == "index.html" for file in package.files)
    assert not any("node_modules" in file.parts for file in package.files)
    installed = run("uv", "pip", "freeze", "--python", "venv", cwd=tmp_path)
    assert not any(name in installed for name in ("torch", "nvidia", "pydicom-data", "nodejs"))

    stack = make_stack("embedded", program=tmp_path / "venv" / "bin" / "readtrace")
    assert "`samples` extra" in stack.run("demo", check=False).stderr
    write_marked_radiograph(tmp_path / "cases" / "chest.dcm")
    phrase = phrases()[0]
    with web.chromium(np.concatenate([phrase.samples, web.silence(1)])) as browser:
        page = web.new_page(browser)
        web.enter_room(page, stack.start("demo", tmp_path / "cases").link)
        page.get_by_label("I will speak").select_option("en")
        web.start(page)
        web.settle(page)
        x, y, zoom = find_on_screen(page, "heart")
        page.mouse.move(x, y)
        page.wait_for_timeout(8000)  # the phrase, twice over
        web.submit(page)
        page.get_by_role("link", name="Replay your last read").click()
        expect(page.get_by_role("button").filter(has_text="normal").first).to_be_visible()
        assert page.problems == []
        words = web.download_export(page, stack.url)["words"]
    places = [(word["pointer_x"], word["pointer_y"]) for word in words if "normal" in word["text"]]
    assert any(None not in place and math.dist(place, LANDMARKS["heart"][0]) * zoom <= 1 for place in places)
