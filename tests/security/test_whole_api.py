"""Schemathesis over every operation, signed in with a role that may use it, on real ids."""

import json
import re
import traceback
from collections import Counter
from functools import cache
from random import Random
from urllib.parse import quote

import httpx2
import pytest
from sqlalchemy import select

from readtrace.core.tables import Base
from readtrace.projects.models import Role
from tests.api.test_access import RULES, furnish
from tests.security import generating
from tests.security.generating import VALID, Draw
from tests.support.site import on_both_databases

DRAWS = 2
# A browser runs none of these.
INERT = {
    "",
    "application/json",
    "application/zip",
    "text/csv",
    "audio/flac",
    "image/png",
    "image/jpeg",
    "image/jphc",
}


@pytest.fixture(scope="module")
def operations(app):
    return generating.load(app)


@pytest.fixture(scope="module")
def draws(operations, depth):
    return cache(lambda route: generating.drawn(operations[route], DRAWS * depth, depth))


class Run:
    def __init__(self, site, depth):
        self.site, self.chance = site, Random(depth)
        self.people = {"owner": site.member(), "reviewer": site.member(Role.REVIEWER), "lead": site.lead}
        self.people["admin"] = site.member(None, admin=True)
        self.ids = furnish(site, self.people["owner"])
        self.ids |= {"reader_id": self.people["owner"].id, "finished": self.ids["read_id"]}
        self.statuses, self.faults, self.replies = Counter(), {}, bytearray()

    def person(self, route):
        allowed = RULES[route][0]
        return self.people[next((who for who in ("lead", "owner", "admin") if who in allowed), "owner")]

    def valid(self, route):
        ids, body = dict(self.ids), RULES[route][1]
        if callable(body):
            try:
                ids, body = body(ids)
            except (AssertionError, LookupError):  # earlier draws have used up what it acts on
                body = None
        if not isinstance(body, bytes):
            text = json.dumps(body).replace("WHO", f"n{self.statuses.total()}")
            text = text.replace("TRANSCRIPT_ID", ids["transcript_id"]).replace("USER_ID", ids["user_id"])
            body = json.loads(text.replace("LATEST_ID", "0" * 32))
        return ids, body

    def send(self, route, draw, *, blend=False):
        method, path = route.split()
        ids, body = self.valid(route)
        if draw.body is not VALID:
            body = generating.realistic(draw.body, body, ids, self.chance) if blend else draw.body
        if route.endswith("/server-paths") and isinstance(body, dict) and isinstance(body.get("path"), str):
            body["path"] = f"{self.site.folder}/{body['path'].replace('..', '')}"  # only the test's own files
        if not blend or self.chance.random() < 0.5:
            ids |= {
                name: quote(str(v), "", errors="replace").replace(".", "%2E") for name, v in draw.path.items()
            }
        kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
        content = body if isinstance(body, bytes) else json.dumps(body, default=repr).encode()
        query = {name: json.dumps(v) if isinstance(v, dict) else v for name, v in draw.query.items()}
        sent = f"{draw.path} {query} {content[:300]}"
        try:
            response = self.person(route).http.request(
                method,
                path.format(**ids),
                params=query,
                content=None if method == "GET" else content,
                headers={"content-type": kind},
                follow_redirects=False,
            )
        except httpx2.InvalidURL:  # too long for the client
            return 414
        except Exception as error:
            place = [f for f in traceback.extract_tb(error.__traceback__) if "/readtrace/" in f.filename][-1]
            self.faults[route, place.filename, place.lineno] = f"{error!r:.300} for {sent}"
            return 500
        self.statuses[route, response.status_code] += 1
        self.replies += response.content
        if (kind := response.headers.get("content-type", "").partition(";")[0]) not in INERT:
            self.faults[route] = f"{kind} for {sent}"
        elif response.headers["x-content-type-options"] != "nosniff":
            self.faults[route] = "its type may be sniffed"
        elif response.status_code >= 500:
            self.faults[route] = f"{response.status_code} {response.text} for {sent}"
        elif response.status_code >= 400 and not isinstance(response.json()["detail"], str):
            self.faults[route] = f"no sentence for {sent}"
        return response.status_code

    def look_at_what_was_stored(self, count):
        """An odd value that was accepted may break a page that shows it."""
        for route in self.chance.sample([route for route in RULES if route.startswith("GET")], count):
            self.send(route, Draw())


def secrets_of(site):
    columns = (column for table in Base.metadata.tables.values() for column in table.columns)
    with site.db.read() as session:
        kept = [
            session.scalars(select(each)).all() for each in columns if re.search("_hash$|secret", each.name)
        ]
    return [
        value.encode() if isinstance(value, str) else value for values in kept for value in values if value
    ]


def succeeded(statuses):
    return {route for route, status in statuses if status < 400}


@on_both_databases
def test_no_request_gets_a_server_error_a_page_or_a_secret(site, operations, draws, depth):
    assert set(operations) == set(RULES)
    run, by_schemathesis = Run(site, depth), set()
    for route in RULES:
        for draw in generating.edges(operations[route], run.valid(route)[1]):
            # SQLite holds whatever PostgreSQL does, but its driver has its own way with a huge number.
            if (
                depth > 1
                or site.installation.settings.database_url
                or 10**30 in (draw.path | draw.query).values()
            ):
                run.send(route, draw)
        statuses = [run.send(route, draw, blend=True) for draw in draws(route)]
        if any(status < 400 for status in statuses):
            by_schemathesis.add(route)
        elif route not in succeeded(run.statuses):
            run.send(route, Draw())
        if depth > 1 and not route.startswith("GET") and len(statuses) > 1:
            run.look_at_what_was_stored(min(depth // 2, 30))
    print(f"{run.statuses.total()} requests; {len(by_schemathesis)} of {len(RULES)} operations took a draw")
    assert run.faults == {}, "\n".join(f"{where}: {what}" for where, what in run.faults.items())
    assert [secret in run.replies for secret in secrets_of(site)].count(False) == len(secrets_of(site)) > 5
    assert len(by_schemathesis) >= 0.85 * len(RULES)
    assert len(succeeded(run.statuses)) >= 0.95 * len(RULES), set(RULES) - succeeded(run.statuses)
