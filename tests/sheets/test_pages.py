"""A lead maps a sheet, and allows its columns, in the browser."""

from playwright.sync_api import expect

from readtrace.cases.column_models import SheetColumn
from tests.browser.conftest import browser, room  # noqa: F401
from tests.support import browser as web
from tests.support.dicoms import write_dicom
from tests.support.services import wait_for

SHEET = """Export of made-up cases
Nr;Wann;History;Ward;Befund
0012;01/02/2024;<img src=x onerror=alert(1)> Cough and fever for three weeks, worse at night;ICU;1
0099;02/03/2024;Fall;;0
"""


def test_a_lead_maps_a_sheet_and_allows_a_column(browser, room):  # noqa: F811
    site, room.reader = room.site, room.site.lead
    write_dicom(room.folder / "a.dcm", PatientID="0012", StudyDate="20240201")
    (room.folder / "cases.csv").write_text(SHEET)
    page = web.new_page(browser)
    page.goto(room.link())
    page.get_by_role("link", name="Manage").click()
    page.get_by_role("tab", name="Columns").click()
    expect(page.get_by_text("No columns yet")).to_be_visible()

    page.get_by_role("tab", name="Import").click()
    with page.expect_file_chooser() as chooser:
        web.button(page, "Choose files").click()
    chooser.value.set_files([room.folder / "a.dcm", room.folder / "cases.csv"])
    expect(page.get_by_text("Choose the column that names")).to_be_visible()
    page.get_by_label("What Nr is").select_option("patient")
    page.get_by_label("What Wann is").select_option("patient")
    expect(page.get_by_text("cannot have the same role")).to_be_visible()
    page.get_by_label("What Wann is").select_option("date")
    expect(page.get_by_text("'01/02/2024' may be")).to_be_visible()
    with page.expect_response(lambda reply: reply.request.method == "PUT"):
        page.get_by_label("Order of day and month").select_option("day_first")
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        web.button(page, "Import").click()
    site.run_import_job()
    expect(page.get_by_text("cases.csv: 1 of 2 rows matched.")).to_be_visible()

    page.get_by_role("tab", name="Columns").click()
    for name in ("History", "Ward"):
        page.get_by_role("switch", name=f"{name} is showable").press("Space")
    rows = {name: page.get_by_role("row").filter(has_text=name) for name in ("History", "Ward", "Befund")}
    expect(rows["History"]).to_contain_text("<img src=x")
    expect(rows["History"]).to_contain_text("Readers see it as “History”")
    expect(rows["Ward"]).to_contain_text("the protocol does not show it")
    expect(rows["Befund"]).to_contain_text("Never shown")
    wait_for(
        lambda: {c.name for c in site.all(SheetColumn) if c.showable} == {"History", "Ward"}, "the switches"
    )
    assert not page.problems
