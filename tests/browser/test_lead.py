"""After `readtrace user admin` and `readtrace serve`, everything is done in the browser."""

import csv

from playwright.sync_api import expect

from tests.cases.importing import png, write
from tests.support import browser as web
from tests.support.joining import join_in_browser

ARABIC = "CT غير متاح. قل ما تراه وأشر إليه."
CONSENT = "<b>Approved</b> by a made-up board."


def tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def set_up(lead, folder):
    """A project with two cases and its own terms. Returns the link of a reader from a roster."""
    lead.get_by_role("link", name="Create a project").click()
    web.button(lead, "New project").click()
    lead.get_by_role("dialog").get_by_label("Name").fill("Chest")
    protocol = lead.get_by_label("As YAML")
    protocol.fill(f"{protocol.input_value()}\ntranslations: {{ar: {{instructions: {ARABIC}}}}}")
    web.button(lead, "Create project").click()

    lead.get_by_role("link", name="Import images").click()
    images = write(folder, {"a.png": png(1), "b.png": png(2)})
    lead.locator("input[type=file]:not([webkitdirectory])").first.set_input_files(sorted(images.iterdir()))
    expect(lead.get_by_text("2 files")).to_contain_text("ready to import")
    web.button(lead, "Import").click()
    lead.get_by_role("link", name="Assign the cases to readers").click()
    web.button(lead, "Assign").click()
    expect(lead.get_by_text("Assigned 2 cases to 2 readers each.")).to_be_visible()

    tab(lead, "Terms")
    web.button(lead, "Write a new version").click()
    lead.get_by_label("Consent").fill(CONSENT)
    web.button(lead, "Publish version 2").click()
    expect(lead.get_by_text("Version 2", exact=True)).to_be_visible()

    tab(lead, "Members")
    web.button(lead, "Invite from a roster").click()
    (roster := folder / "roster.csv").write_text(
        "NAME;E-mail\n<i>First</i> reader; First@Example.org \nLost;?\n"
    )
    lead.get_by_role("dialog").locator("input[type=file]").set_input_files(roster)
    web.button(lead, "Invite 1 person").click()
    with lead.expect_download() as download:
        lead.get_by_text("Download the links as a sheet").click()
    web.button(lead, "Done").click()
    (invited,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    return invited["link"]


def test_a_lead_goes_from_an_empty_project_to_an_invited_readers_first_read(browser, make_stack, tmp_path):
    stack = make_stack("embedded")
    stack.env |= {"READTRACE_PUBLIC_URL": stack.url, "READTRACE_SPEECH_MODEL": "tiny"}
    first_link = stack.run("user", "admin", "lead@example.org").stdout.strip()
    stack.start("serve")
    lead = web.new_page(browser)
    lead.goto(first_link)
    link = set_up(lead, tmp_path / "in")

    reader = web.new_page(browser)
    reader.goto(link)
    expect(reader.get_by_text("2 cases are waiting for you")).to_be_visible()
    expect(reader.get_by_role("link", name="Manage")).to_have_count(0)
    join_in_browser(reader, language="Arabic")
    expect(reader.get_by_text(ARABIC)).to_have_css("direction", "rtl")
    web.start(reader)
    web.button(reader, "Finish dictation").click()
    reader.get_by_label("Edema: Possibly").check()
    web.button(reader, "Mark the rest absent").click()
    reader.get_by_label("Fracture: Absent").click()  # a second time, which takes it back
    web.button(reader, "Submit").click()

    web.wait_until_ready(lead)
    tab(lead, "Overview")
    expect(lead.get_by_text("1 of 4 reads submitted")).to_be_visible()
    tab(lead, "Reads")
    expect(lead.get_by_role("row", name="<i>First</i> reader")).to_contain_text("Too short")
    tables = web.download_export(lead, stack.url)
    assert [row["reader_id"] for row in tables["reads"]] == [row["reader_id"] for row in tables["readers"]]
    assert "first" not in repr(tables["readers"]).lower()
    status = {row["field"]: row["status"] for row in tables["answers"] if row["type"] == "finding"}
    others = {field: value for field, value in status.items() if value != "absent"}
    assert others == {"edema": "present", "fracture": "unanswered", "no_finding": "unanswered"}

    reader.goto(stack.url)
    expect(reader.get_by_text("You have submitted 1 read")).to_be_visible()
    reader.get_by_role("link", name="Your profile, consent and practice").click()
    expect(reader.get_by_text(CONSENT)).to_be_attached()
    web.button(reader, "Withdraw…").click()
    reader.get_by_label("I understand that this cannot be undone").check()
    web.button(reader, "Withdraw and erase").click()
    expect(reader.get_by_text("have been erased")).to_be_visible()
    tab(lead, "Overview")
    expect(lead.get_by_text("0 of 4 reads submitted")).to_be_visible()
    expect(lead.get_by_role("alert").filter(has_text="<i>First</i> reader")).to_contain_text("-native-")
    assert list((stack.data_dir / "files").glob("re*/*/*")) == []  # neither the read nor the release
    assert lead.problems == reader.problems == []
    assert "traceback" not in stack.log().lower()
