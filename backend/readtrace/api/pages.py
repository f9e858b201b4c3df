"""The built frontend. Any path that is not a file or a route is one of its pages."""

from pathlib import Path
from secrets import token_urlsafe

from fastapi import FastAPI, Response
from fastapi.responses import HTMLResponse
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from readtrace.api import policy
from readtrace.core.errors import NotFoundError, UnavailableError

_BUILD = Path(__file__).with_name("static")


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(policy.asset_headers(path))
        return response


def serve_pages(app: FastAPI) -> None:
    app.mount(
        "/assets", GZipMiddleware(_Assets(directory=_BUILD / "assets", check_dir=False), compresslevel=5)
    )

    @app.get("/{path:path}", include_in_schema=False)
    async def page(path: str) -> HTMLResponse:
        if path.startswith("api/"):
            raise NotFoundError("There is no such route. /api/openapi.json lists them.")
        if not (_BUILD / "index.html").is_file():
            raise UnavailableError("The pages are not built. Run `uv sync --reinstall-package readtrace`.")
        nonce, html = token_urlsafe(16), (_BUILD / "index.html").read_text()
        return HTMLResponse(html.replace("STYLE_NONCE", nonce), headers=policy.page_headers(nonce))
