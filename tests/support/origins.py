"""Fails a browser test if anything leaves the origin, or breaks the content security policy."""

import re
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from playwright.sync_api import Error

_POLICY = re.compile(r"Content.Security.Policy|Trusted ?(Type|HTML|Script)", re.IGNORECASE)


def _address(url):
    """None for `data:`, `blob:` and the like, which reach no server."""
    parts = urlsplit(url)
    return parts.netloc if parts.scheme in ("http", "https", "ws", "wss") else None


class Border:
    """Watches every tab and worker of a browser profile. Its origin is the first that it opens."""

    def __init__(self, context, breaches):
        self._context, self._breaches = context, breaches
        self._home, self.allowed = None, set()
        context.border = self
        context.on("request", self._on_request)
        context.on("page", self._watch)
        for page in context.pages:
            self._watch(page)

    def allow(self, url):
        self.allowed.add(_address(url))

    def _watch(self, page):
        page.on("websocket", lambda socket: self._check(socket.url))
        with suppress(Error):  # the tab has closed already
            # Playwright's own console events leave out what the browser says about a worker.
            devtools = self._context.new_cdp_session(page)
            devtools.on("Log.entryAdded", lambda logged: self._on_log(logged["entry"]["text"]))
            devtools.send("Log.enable")

    def _on_request(self, request):
        self._home = self._home or _address(request.url)
        # What an identity provider's own page loads is not ours to answer for.
        if request.is_navigation_request() or _address(request.frame.url) not in self.allowed - {None}:
            self._check(request.url)

    def _check(self, url):
        if _address(url) not in {None, self._home, *self.allowed}:
            self._breaches.append(f"left the origin: {url}")

    def _on_log(self, text):
        if _POLICY.search(text):
            self._breaches.append(f"broke the policy: {text}")


@contextmanager
def guarded():
    """Gives the function that puts a context under watch."""
    breaches = []
    yield lambda context: Border(context, breaches)
    assert not breaches, "\n".join(dict.fromkeys(breaches))
