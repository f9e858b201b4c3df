"""What holds for every request: no other site can act through a browser, and every reply has a policy."""

import re
from ipaddress import ip_address

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from readtrace.api import policy
from readtrace.api.errors import problem
from readtrace.core.settings import Settings

_HEADERS, _HTTPS_HEADERS = (
    [(name.encode(), value.encode()) for name, value in headers.items()]
    for headers in (policy.HEADERS, policy.HTTPS_HEADERS)
)
# Names that no stranger's DNS server answers for: an address, a name with no dot, and localhost.
_OWN_HOST = re.compile(rb"([\d.]+|\[.+\]|[^.:]*|([\w.-]+\.)?localhost\.?)(:\d+)?", re.IGNORECASE)
# These tell nothing, or need a login or token, which a rebound page does not have.
_ANY_HOST = ("/healthz", "/readyz", "/api/v1/")


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        settings: Settings = scope["app"].state.installation.settings
        standard = _HTTPS_HEADERS if settings.is_https else _HEADERS

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = message.get("headers", ())
                names = dict(own)
                message["headers"] = [*own, *[header for header in standard if header[0] not in names]]
            await send(message)

        app, headers = self._app, dict(scope["headers"])
        if _is_foreign(scope, headers, settings):
            app = problem(403, "This request came from another site.")
        elif not settings.public_url and _may_be_rebound(scope, headers):
            app = problem(403, "This server is not known by that name. Set READTRACE_PUBLIC_URL to use it.")
        await app(scope, receive, send_with_headers)


def _is_foreign(scope: Scope, headers: dict[bytes, bytes], settings: Settings) -> bool:
    """Another site may link to a page, and no more. Even a GET of the API can leave an audit entry."""
    site = headers.get(b"sec-fetch-site")
    if scope["method"] in ("GET", "HEAD"):
        is_api = scope["path"].startswith(("/api/ui/", "/api/v1/"))
        return is_api and site in (b"cross-site", b"same-site")
    if site:
        return site != b"same-origin"
    # Browsers leave that header out on plain HTTP; programs send neither.
    if (origin := headers.get(b"origin")) is None:
        return False
    public, host = (settings.public_url or "").rstrip("/").lower().encode(), headers.get(b"host", b"")
    if settings.is_https and origin == public.replace(b"https:", b"http:"):
        return True
    return not origin or origin not in (public, b"http://" + host, b"https://" + host)


def _may_be_rebound(scope: Scope, headers: dict[bytes, bytes]) -> bool:
    """A site can point its own name at 127.0.0.1, and is then the same origin as a server on a laptop.

    Its page is plain HTTP, so it sends no Sec-Fetch-Site, which tells it from a tunnel that ends HTTPS.
    It could forge X-Forwarded-Host and the like.
    """
    if scope["path"].startswith(_ANY_HOST) or b"sec-fetch-site" in headers:
        return False
    if _OWN_HOST.fullmatch(headers.get(b"host", b"")[:300]):
        return False
    try:
        return ip_address((scope.get("server") or ("",))[0]).is_loopback
    except ValueError:
        return False
