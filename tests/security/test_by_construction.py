"""Fetching a user's URL, stored scripts, leaking filters, unguarded routes and path traversal.

tests/api/test_access.py tries every route with every role, and test_guard.py shows that no secret is shipped.
test_whole_api.py checks every reply for its type and for secrets. tests/browser sees markup shown as text.
"""

import json
import re
import socket
from urllib.parse import quote

import pytest
from fastapi.routing import iter_route_contexts

from readtrace.projects.models import Role
from tests.cases.importing import begin, png, start, upload, write, zipped
from tests.support.chunks import Take
from tests.support.shared import CHECKOUT
from tests.support.site import on_one_database

SCRIPT = "<svg onload=alert(1)><script>alert(1)</script>"


def test_only_modules_that_take_their_address_from_the_operator_can_open_a_connection():
    clients = r"(httpx2?|requests|urllib3|urllib\.request|http\.client|smtplib|ftplib|socket|websockets"
    clients += r"|obstore|authlib\.integrations|huggingface_hub|fsspec|pyarrow\.fs)(\.|$)"
    found = set()
    for path in (*CHECKOUT.glob("backend/**/*.py"), *CHECKOUT.glob("worker/**/*.py")):
        for line in re.findall(r"^\s*((?:from \S+ )?import .+)$", path.read_text(), re.MULTILINE):
            words = re.findall(r"[\w.]+", line)
            if any(re.match(clients, name) for name in (words[1], ".".join(words[1:4:2]))):
                found.add(path.relative_to(CHECKOUT).as_posix().split("/", 2)[2])
    listening = {"api/server.py", "cli/serve.py", "bridge/pages.py", "bridge/running.py"}
    services = {"accounts/provider.py", "accounts/smtp.py", "core/storage_link.py"}
    models = {"models/download.py", "translation/index.py"}
    assert found == {
        *listening,
        *services,
        *models,
        "client/connection.py",
        "reporting.py",
    }  # the host's name


def test_no_page_turns_text_into_markup_or_code():
    sinks = r"dangerouslySetInnerHTML|\.(inner|outer)HTML|insertAdjacentHTML"
    sinks += r"|document\.write|srcDoc|\beval\(|new Function"
    sources = [path for path in CHECKOUT.glob("frontend/src/**/*.ts*") if ".test." not in path.name]
    assert len(sources) > 100
    assert [path.name for path in sources if re.search(sinks, path.read_text())] == []


@on_one_database
def test_addresses_paths_and_scripts_in_what_is_imported_and_typed_stay_text(site, tmp_path):
    outside = write(tmp_path / "outside", {"secret.png": png(9)})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/x.png"
        escapes = ["../../../escaped.png", f"{tmp_path}/escaped.png", "..\\..\\escaped.png"]
        files = {name: png(number) for number, name in enumerate([*escapes, url, f"{SCRIPT}.png"])}
        files["../escaped.zip"] = zipped({name: png(10 + number) for number, name in enumerate(escapes)})
        files["list.m3u8"] = f"#EXTM3U\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n".encode()
        files["picture.svg"] = f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{url}"/></svg>'.encode()
        files["../sheet.csv"] = f"file,note\n{url},{SCRIPT}\n{url}?other,b\n{outside}/secret.png,c\n".encode()
        upload(site, path := begin(site), files)
        start(site, path)
        site.run_import_job()
        assert site.lead.get(path)["tally"]["imported"] == 8  # not the file that only the sheet names

        line = {"model": url, "reasoning": SCRIPT, "file": f"{url}?other"}
        site.lead.http.post(f"/api/ui{site.path}/model-reads", content=json.dumps(line))
        site.add_cases(0)
        read_id = site.lead.next_task(site.project_id)["read_id"]
        site.lead.send_read(read_id, Take(), answers={"comment": f"{SCRIPT} {url}"})
        site.run_jobs()
        site.lead.call(
            "POST", f"{site.path}/releases", {"name": f"../../{SCRIPT}", "licence": url, "images": True}
        )
        site.run_jobs()
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()

    assert site.lead.replay(read_id)["typed"][0]["text"].startswith(SCRIPT)
    release = site.lead.download(site.project_id, site.lead.get(f"{site.path}/releases")[0]["id"])
    assert [name for name in release.namelist() if not re.fullmatch(r"(\w[\w.-]*/?)+", name)] == []
    assert [*tmp_path.rglob("escaped*"), *tmp_path.parent.glob("escaped*")] == []


@on_one_database
def test_no_address_leads_out_of_the_assets(site):
    page = site.visitor().http
    (script,) = re.findall(r'src="(/assets/index[^"]+)"', page.get("/").text)
    assert page.head(script).status_code == 200
    source = CHECKOUT / "backend/readtrace/api/app.py"
    for way in (
        "%2e%2e/%2e%2e/app.py",
        "..%2f..%2fapp.py",
        "..%5c..%5capp.py",
        quote(str(source), ""),
        "%00",
    ):
        assert page.get(f"/assets/{way}").status_code == 404
        assert "create_app" not in page.get(f"/{way}").text


@on_one_database
def test_what_is_served_outside_the_openapi_document_is_known_and_holds_nothing_of_the_installation(
    site, app
):
    routes = iter_route_contexts(app.routes)
    others = {route.path for route in routes if not getattr(route, "include_in_schema", False)}
    assert others == {"/api/openapi.json", "/assets", "/{path:path}", "/oidc/callback"}
    stranger = site.visitor().http
    page = re.sub("nonce=\\S+|content=\\S+", "", stranger.get("/").text)
    for path in ("/metrics", "/docs", "/redoc", "/.env", site.path):
        assert re.sub("nonce=\\S+|content=\\S+", "", stranger.get(path).text) == page


@on_one_database
def test_no_filter_sort_or_search_tells_a_reviewer_or_reader_what_is_hidden_from_them(site, app, tmp_path):
    """Each parameter is given a hidden value and one that is nowhere. The two replies must be the same."""
    (sheet := tmp_path / "sheet.csv").write_text("file,label,history\nsourcefile.png,walrus,narwhal\n")
    site.import_(write(tmp_path / "in", {"sourcefile.png": png(1)}), sheets=[sheet])
    site.add_cases(0)
    owner = site.member()
    owner.send_read(owner.next_task(site.project_id)["read_id"], Take())
    site.run_jobs()
    hidden = ["walrus", "narwhal", "sourcefile", "history", owner.email]
    asked = {
        (path.format(project_id=site.project_id), parameter["name"])
        for path, methods in app.openapi()["paths"].items()
        if re.findall("{.*?}", path) == ["{project_id}"]
        for parameter in methods.get("get", {}).get("parameters", [])
        if parameter["in"] == "query" and "string" in json.dumps(parameter["schema"])
    }

    def told(person, asked):
        for path, name in asked:
            usual = person.http.get(path, params={name: "okapi"})
            for value in hidden if usual.is_success else ():
                if person.http.get(path, params={name: value}).text != usual.text:
                    yield name, value

    searches = [each for each in asked if each[1] == "search"]
    assert set(told(site.lead, searches)) >= {("search", "narwhal"), ("search", "sourcefile")}
    assert list(told(site.member(Role.REVIEWER), asked)) == list(told(site.member(), asked)) == []
