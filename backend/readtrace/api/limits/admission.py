"""What every request passes before a route sees it. FastAPI reads a whole body before it asks who sent it."""

from collections import Counter

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from readtrace.api.limits.json_body import check_json
from readtrace.api.limits.rates import Rate
from readtrace.api.limits.senders import Credentials, address_of, credential_of
from readtrace.core.errors import NotSignedInError, TooLargeError, TooManyError

MAX_BODY_BYTES = 2 * 1024**2
MAX_STRANGERS_BODY_BYTES = 16 * 1024
MAX_HELD_BYTES = 16 * 1024**2  # in the bodies of one login's or token's unanswered requests
MEMBER_AT_ONCE, MEMBER_A_SECOND = 5000, 200
ADDRESS_AT_ONCE, ADDRESS_A_SECOND = 10_000, 100

_SIGN_IN_ROUTES = "/api/ui/login"


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._credentials = app, Credentials()
        self._members = Rate(at_once=MEMBER_AT_ONCE, a_second=MEMBER_A_SECOND)
        self._strangers = Rate(at_once=ADDRESS_AT_ONCE, a_second=ADDRESS_A_SECOND)
        # Apart, so that a flood from a hospital's address leaves its readers able to prove their logins.
        self._unproven = Rate(at_once=ADDRESS_AT_ONCE, a_second=ADDRESS_A_SECOND)
        self._held_bytes: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = dict(reversed(scope["headers"]))  # of two with one name, the routes see the first
        request = Request(scope)
        credential, held = credential_of(request), 0

        async def noting_refusals(message: Message) -> None:
            if message.get("status") == 401:
                self._credentials.forget(credential)
            await send(message)

        try:
            not_signed_in = await self._count(scope, credential)
            declared, is_chunked = int(headers.get(b"content-length", 0)), b"transfer-encoding" in headers
            _require_size(scope, declared, not_signed_in)
            if (declared or is_chunked) and not not_signed_in:
                held = self._hold(credential, declared or MAX_BODY_BYTES)
            if declared or is_chunked or scope["method"] not in ("GET", "HEAD"):
                body = await _whole_body(scope, receive, not_signed_in)
                if body and _is_json(headers):
                    check_json(body)
                receive = replaying(body, receive)
        except ClientDisconnect:
            pass
        except Exception as error:
            await (await refusal(request, error))(scope, receive, send)
        else:
            await self._app(scope, receive, noting_refusals)
        finally:
            if held:
                self._let_go(credential, held)

    async def _count(self, scope: Scope, credential: str) -> str | None:
        """Why the sender is not signed in, or None if they are."""
        if credential not in self._credentials:
            address = address_of(scope)
            if not (self._unproven if credential else self._strangers).take(address):
                raise _too_many("An address that is not signed in", ADDRESS_AT_ONCE, ADDRESS_A_SECOND)
            if not credential:
                return "Sign in to continue."
            try:
                await self._credentials.prove(scope["app"].state.installation, credential)
            except NotSignedInError as error:
                return str(error)
            self._unproven.give_back(address)
        if not self._members.take(credential):
            raise _too_many("A login or token", MEMBER_AT_ONCE, MEMBER_A_SECOND)
        return None

    def _hold(self, credential: str, size: int) -> int:
        if self._held_bytes[credential] + size > MAX_HELD_BYTES:
            raise TooManyError(f"A login or token may be sending {MAX_HELD_BYTES:,} bytes at once.", 1)
        self._held_bytes[credential] += size
        return size

    def _let_go(self, credential: str, size: int) -> None:
        self._held_bytes[credential] -= size
        if not self._held_bytes[credential]:
            del self._held_bytes[credential]


async def refusal(request: Request, error: Exception) -> Response:
    """The app's handlers catch only what is raised below the middleware."""
    handlers = request.app.exception_handlers
    for kind in type(error).__mro__[:-3]:  # Exception itself is a fault, to be logged
        if kind in handlers:
            response: Response = await handlers[kind](request, error)
            return response
    raise error


def _too_many(who: str, at_once: int, a_second: int) -> TooManyError:
    return TooManyError(f"{who} may make {at_once:,} requests at once, then {a_second} a second.", 1)


def _require_size(scope: Scope, size: int, not_signed_in: str | None) -> None:
    if size > MAX_STRANGERS_BODY_BYTES:
        if scope["path"].startswith(_SIGN_IN_ROUTES):
            raise TooLargeError(f"A request to sign in may hold at most {MAX_STRANGERS_BODY_BYTES:,} bytes.")
        if size > MAX_BODY_BYTES:
            raise TooLargeError(f"A request may hold at most {MAX_BODY_BYTES:,} bytes.")
        if not_signed_in:  # with 401, a reader whose login has ended keeps the chunk and signs in again
            raise NotSignedInError(not_signed_in)


async def _whole_body(scope: Scope, receive: Receive, not_signed_in: str | None) -> bytes:
    body = bytearray()
    while (message := await receive())["type"] == "http.request":
        body += message.get("body", b"")
        _require_size(scope, len(body), not_signed_in)
        if not message.get("more_body"):
            return bytes(body)
    raise ClientDisconnect


def _is_json(headers: dict[bytes, bytes]) -> bool:
    media_type = headers.get(b"content-type", b"").decode("latin-1").partition(";")[0]
    return media_type.strip().lower().endswith(("/json", "+json"))


def replaying(body: bytes, receive: Receive) -> Receive:
    waiting = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        return waiting.pop() if waiting else await receive()

    return replay
