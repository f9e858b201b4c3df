"""The guard that every browser test runs under can fail."""

import pytest
from fastapi import FastAPI, Response

from tests.support import browser as web
from tests.support.viewing import serving

REACH = """(other, by) => Promise.all([
    fetch(`${other}/fetch-by-${by}`, { mode: 'no-cors' }).catch(() => {}),
    new Promise((done) => (new WebSocket(`${other.replace('http', 'ws')}/socket-by-${by}`).onerror = done)),
])"""
IN_A_WORKER = """([other, kind]) => new Promise((done) => {
    const worker = new Worker(`/${kind}.js`);
    worker.onmessage = done;
    worker.postMessage([other, `${kind}-worker`]);
})"""


def two_sites():
    app = FastAPI()

    @app.get("/{name}")
    def anything(name: str):
        policy = {"content-security-policy": "default-src 'self'"} if name.startswith("strict") else {}
        if name.endswith(".js"):
            script = f"onmessage = ({{ data }}) => ({REACH})(...data).then(() => postMessage(0))"
            return Response(script, media_type="text/javascript", headers=policy)
        return Response("<p>A page", media_type="text/html", headers=policy)

    return serving(app), serving(app)


def wander(home, other):
    with web.chromium(web.silence(1)) as browser:
        allowed = web.new_page(browser)
        allowed.goto(f"{home}/lax")
        web.allow(allowed, other)
        allowed.evaluate(f"other => ({REACH})(other, 'permission')", other)

        page = web.new_page(browser).context.new_page()
        page.goto(f"{home}/lax")
        page.evaluate(f"home => ({REACH})(home, 'right')", home)
        page.evaluate(f"other => ({REACH})(other, 'page')", other)
        for kind in ("lax", "strict"):
            page.evaluate(IN_A_WORKER, [other, kind])
        page.goto(f"{home}/strict")
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), { text: '1' }))")
        page.goto(f"{other}/visit")


def test_a_request_to_another_origin_or_against_the_policy_fails_the_test():
    first, second = two_sites()
    with first as home, second as other, pytest.raises(AssertionError) as failure:
        wander(home, other)
    breaches = str(failure.value).splitlines()
    left = {line.rpartition("/")[2] for line in breaches if "left the origin" in line}
    assert {name for name in left if "strict" not in name} == {
        "fetch-by-page",
        "socket-by-page",
        "fetch-by-lax-worker",
        "socket-by-lax-worker",
        "visit",
    }
    broken = "\n".join(line for line in breaches if "broke the policy" in line)
    for what in ("fetch-by-strict-worker", "socket-by-strict-worker", "inline script"):
        assert what in broken
