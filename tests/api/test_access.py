"""Every route in the OpenAPI document, as everybody. A new route fails here until it is given a rule."""

import json
import re
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from readtrace.accounts.audit_models import AuditEntry
from readtrace.core.tables import now
from readtrace.projects.models import Role
from tests.api.rules import (
    EVERYBODY,
    PROJECT,
    READ,
    REVIEWERS,
    SIGNED_IN,
    VIEWERS,
    accounts,
    adjudicating,
    analysis,
    case_images,
    client,
    columns,
    dashboard,
    editing,
    flags,
    holds,
    imports,
    joining,
    members,
    planning,
    protocols,
    rating,
    releases,
    standing,
    verifying,
    viewing,
)
from tests.cases.importing import png, write
from tests.support.chunks import Take
from tests.support.site import make_past, on_one_database

# The routes that end or replace a login come last.
AREAS = (
    viewing,
    imports,
    holds,
    columns,
    releases,
    client,
    dashboard,
    flags,
    case_images,
    editing,
    verifying,
    adjudicating,
    rating,
    protocols,
    planning,
    standing,
    joining,
    members,
    accounts,
)
# Who may, and a valid body.
RULES = {
    "GET /healthz": (EVERYBODY, None),
    "GET /readyz": (EVERYBODY, None),
    "GET /api/ui/projects": (SIGNED_IN, None),
    "GET /api/ui/languages": (SIGNED_IN, None),
    "PUT /api/v1/reads/{read_id}/takes/{take_id}/chunks/{seq}": ({"owner"}, Take().chunks()[0]),
    "PUT /api/v1/reads/{read_id}/submission": ({"owner"}, {"takes": {}, "answers": {}, "language": None}),
    f"GET {READ}": (VIEWERS, None),
    f"GET {READ}/task": (VIEWERS, None),
    f"GET {READ}/replay": (VIEWERS, None),
    f"GET {READ}/audio": (VIEWERS, None),
    f"GET {READ}/images/{{image_id}}/frames/{{number}}": (VIEWERS, None),
    f"POST {READ}/retry": (VIEWERS, None),
    f"POST {READ}/corrections": (
        VIEWERS,
        {"text": "WHO", "based_on_id": "TRANSCRIPT_ID", "replaces_id": "LATEST_ID"},
    ),
    f"POST {READ}/rerun": (REVIEWERS, {"language": "de"}),
    **analysis.RULES,  # tried before a withdrawal ends the analysis, and furnished after one
    **{route: rule for area in AREAS for route, rule in area.RULES.items()},
}

UNAUDITED = {
    # The ordinary traffic of reading and uploading, and a preview.
    f"POST {READ}/upcoming",
    "PUT /api/v1/reads/{read_id}/takes/{take_id}/chunks/{seq}",
    "PUT /api/v1/reads/{read_id}/submission",
    f"PUT {PROJECT}/imports/{{import_id}}/inputs/{{input_id}}",
    f"POST {PROJECT}/roster",
    "POST /api/ui/admin/mail/test",
    # Here they find nothing to do.
    "POST /api/ui/login/link",
    "POST /api/ui/login/reset",
    f"POST {PROJECT}/next",
    f"POST {PROJECT}/jobs/retry",
    f"POST {PROJECT}/jobs/{{job_id}}/retry",
    f"POST {PROJECT}/members/{{user_id}}/withdrawal",
    *(route for area in AREAS for route in getattr(area, "UNAUDITED", ())),
}


def furnish(site, owner):
    """One of everything that a path can name."""
    read_id = site.sealed_read(reader=owner)
    site.transcribe_as([("Clear.", 0, 1)])
    site.lead.call("POST", f"{site.path}/releases")
    site.run_jobs()
    return {
        "project_id": site.project_id,
        "read_id": read_id,
        "image_id": owner.get(f"/reads/{read_id}/task")["images"][0]["id"],
        "release_id": site.lead.get(f"{site.path}/releases")[0]["id"],
        "transcript_id": owner.replay(read_id)["transcript"]["id"],
        "take_id": "f" * 32,
        "seq": 0,
        "number": 1,
    } | {name: value for area in (*AREAS, analysis) for name, value in area.furnish(site, owner).items()}


def send(person, route, ids, body, who="who"):
    method, path = route.split()
    if callable(body):  # for a route that uses up what it acts on
        ids, body = body(dict(ids))
    kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
    if not isinstance(body, bytes):
        body = json.dumps(body).replace("WHO", who).replace("USER_ID", str(ids["user_id"]))
        body = body.replace("TRANSCRIPT_ID", ids.get("transcript_id", "")).replace(
            "LATEST_ID", ids.get("latest_id", "0" * 32)
        )
    return person.http.request(method, path.format(**ids), content=body, headers={"content-type": kind})


def test_every_route_has_a_rule(app):
    paths = app.openapi()["paths"]
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == set(RULES)


@pytest.mark.parametrize(
    ("installation", "asking"),
    [("sqlite", {*EVERYBODY, "removed"}), ("postgres", {"owner", "admin"})],
    indirect=["installation"],
    ids=["sqlite", "postgres"],
)
def test_every_route_is_open_to_exactly_those_its_rule_names_and_every_change_is_audited(site, asking):
    people = {
        "nobody": site.visitor(),
        "outsider": site.other_project().lead,
        "removed": site.member(Role.LEAD),
        "reader": site.member(),
        "owner": site.member(),
        "reviewer": site.member(Role.REVIEWER),
        "lead": site.lead,
        "admin": site.member(None, admin=True),
    }
    site.lead.call("PUT", f"{site.path}/members/{people['removed'].id}/removal")
    ids = furnish(site, people["owner"])
    wrong, unaudited = {}, set()
    for route, (allowed, body) in RULES.items():
        # A removed lead is no more than an outsider, except that they can still have their recordings erased.
        may_leave = route == f"POST {PROJECT}/withdrawal"
        allowed = allowed | {"removed"} if "outsider" in allowed or may_leave else allowed
        make_past(site.db, AuditEntry.created_at, is_recent())
        for who in (who for who in people if who in asking):
            status = send(people[who], route, ids, body, who).status_code
            if route.endswith("/corrections") and status < 300:
                ids["latest_id"] = people[who].replay(ids["read_id"])["correction"]["id"]
            if status not in (range(200, 300) if who in allowed else refusals(route, who)):
                wrong[route, who] = status
        with site.db.read() as session:
            if not route.startswith("GET") and not session.scalar(
                select(AuditEntry).where(is_recent()).limit(1)
            ):
                unaudited.add(route)
    assert wrong == {}
    assert unaudited - UNAUDITED == set()


def is_recent():
    return AuditEntry.created_at > now() - timedelta(minutes=30)


def refusals(route, who):
    if who == "nobody" or not RULES[route][0]:
        return [401]
    # An outsider is not told that the project exists.
    return [404] if who == "outsider" and "/admin/" not in route else [403, 404]


@on_one_database
def test_an_id_from_another_project_or_case_opens_nothing(site):
    other = site.other_project()
    theirs = furnish(other, other.lead)
    mine = {"project_id": site.project_id, "read_id": site.open_read()[0]}
    mine |= {"twin_id": site.project_id}
    parts = {"project_id", "read_id", "take_id", "account_id"}
    routes = [route for route in RULES if set(re.findall(r"{(\w+_id)}", route)) - parts]
    admin = site.member(None, admin=True)
    status = {route: send(admin, route, theirs | mine, RULES[route][1]).status_code for route in routes}
    assert status == dict.fromkeys(routes, 404)


@on_one_database
def test_no_reply_to_a_reader_holds_a_reference_a_hidden_column_a_file_name_or_anothers_work(site, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("file,label,history\nsource-file.png,walrus,narwhal\n")
    site.import_(write(tmp_path / "in", {"source-file.png": png(1)}), sheets=[sheet])
    site.add_cases(0, readers=2)
    first, second = site.member(), site.member()
    theirs = first.next_task(site.project_id)["read_id"]
    first.send_read(theirs, Take(), answers={"comment": "a zebra"})
    site.run_jobs()
    site.transcribe_as([("Okapi.", 0, 1)])
    task = second.next_task(site.project_id)
    second.send_read(task["read_id"], Take())
    site.run_jobs()

    def replies(person):
        ids = dict.fromkeys(re.findall(r"{(\w+)}", " ".join(RULES)), "0" * 32)
        ids |= {"project_id": site.project_id, "image_id": task["images"][0]["id"], "number": 1}
        return "".join(
            send(person, route, ids | {"read_id": read_id, "user_id": first.id}, None).text
            for route in RULES
            for read_id in ([task["read_id"], theirs] if "{read_id}" in route else [theirs])
            if route.startswith("GET")
        )

    secrets = ["walrus", "narwhal", "source-file", "zebra", "Okapi", first.email]
    to_reader, to_lead = repr(task) + replies(second), replies(site.lead)
    assert task["read_id"] in to_reader
    assert [secret for secret in secrets if secret in to_reader] == []
    assert [secret for secret in secrets if secret in to_lead] == secrets


odd = st.sampled_from([None, True, -1, 2**70, 1e400, "", " ", "\0", "\ud800", "a\0@b", "é" * 3000, [], {}])
values = odd | st.lists(odd, max_size=2) | st.dictionaries(st.sampled_from(["\0", "\ud800", "comment"]), odd)


@pytest.mark.parametrize("installation", ["postgres"], indirect=True)  # the stricter of the two
def test_odd_values_get_a_sentence_and_never_a_server_error(site):
    ids = furnish(site, site.lead)
    ids["read_id"], _ = site.open_read()
    site.lead.put_chunk(ids["read_id"], "e" * 32, 0, Take().chunks()[0])
    fields = [(route, key) for route, (_, body) in RULES.items() if isinstance(body, dict) for key in body]

    def check(response):
        assert response.status_code < 500
        assert response.is_success or isinstance(response.json()["detail"], str)

    @settings(max_examples=200)
    @given(st.sampled_from(fields), values)
    def in_bodies(field, value):
        route, key = field
        check(send(site.lead, route, ids, RULES[route][1] | {key: value}))

    in_bodies()
    for route, (_, body) in RULES.items():
        for name in (name for name in ids if f"{{{name}}}" in route):
            for value in ("%00", "-1", "9" * 32):
                check(send(site.lead, route, ids | {name: value}, body))
