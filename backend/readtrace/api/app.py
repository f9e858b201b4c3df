from importlib.metadata import version

from fastapi import APIRouter, FastAPI

from readtrace.api import (
    accounts,
    adjudicating,
    admin,
    analysis,
    case_images,
    columns,
    dashboard,
    disagreement,
    flags,
    health,
    holds,
    home,
    imports,
    joining,
    lists,
    members,
    planning,
    protocols,
    provider,
    rating,
    reading,
    releases,
    replay,
    standing,
    transcripts,
    uploads,
    verifying,
)
from readtrace.api.batching import Batching
from readtrace.api.errors import Problem, handle_errors
from readtrace.api.guard import Guard
from readtrace.api.limits.admission import Admission
from readtrace.api.observed import Observed
from readtrace.api.pages import serve_pages
from readtrace.api.v1 import importing, leading, protocol_schema
from readtrace.core.installation import Installation


def create_app(installation: Installation | None) -> FastAPI:
    """Without an installation, the app can only describe itself."""
    app = FastAPI(
        title="readtrace",
        version=version("readtrace"),
        description="Routes under /api/v1 are stable. Those under /api/ui serve the pages and may change.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's own pages load scripts from elsewhere
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        responses={"4XX": {"model": Problem}},
        # A monitoring agent on the host would otherwise be handed paths, queries and exceptions' messages.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.installation = installation
    app.state.readiness = health.Readiness()
    app.add_middleware(Batching)
    app.add_middleware(Admission)
    app.add_middleware(Guard)
    app.add_middleware(Observed)  # last, and so outermost
    handle_errors(app)

    app.include_router(health.router)
    app.include_router(provider.router)
    for router in (uploads.router, importing.router, leading.router, protocol_schema.router):
        app.include_router(router, prefix="/api/v1")
    internal: list[APIRouter] = [
        accounts.router,
        admin.router,
        home.router,
        joining.router,
        reading.router,
        replay.router,
        transcripts.router,
        flags.router,
        standing.router,
        dashboard.router,
        lists.router,
        members.router,
        planning.router,
        releases.router,
        imports.router,
        holds.router,
        columns.router,
        protocols.router,
        case_images.router,
        verifying.router,
        adjudicating.router,
        rating.router,
        analysis.router,
        disagreement.router,
    ]
    for router in internal:
        app.include_router(router, prefix="/api/ui")
    serve_pages(app)
    return app
