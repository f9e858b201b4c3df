"""`readtrace` with an app of one empty route in place of its own, so that uvicorn's settings are the same."""

from contextlib import nullcontext
from types import SimpleNamespace

from fastapi import FastAPI

from readtrace.api import app
from readtrace.cli.main import main
from readtrace_worker import embedded

empty = FastAPI(openapi_url=None)
empty.state.readiness = SimpleNamespace()


@empty.put("/api/v1/reads/{read_id}/takes/{take_id}/chunks/{seq}", status_code=204)
async def nothing():
    pass


@empty.get("/healthz")
@empty.get("/readyz")
async def health():
    pass


if __name__ == "__main__":
    app.create_app = lambda *_, **__: empty
    embedded.embedded_worker = nullcontext
    main()
