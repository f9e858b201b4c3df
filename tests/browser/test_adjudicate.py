import re

import numpy as np
import pytest
from playwright.sync_api import expect

from readtrace.accounts.models import User
from readtrace.projects.models import Member, Role
from readtrace.reviews.ruling_models import Ruling
from tests.support import browser as web
from tests.support.adjudicating import Compared
from tests.support.chunks import Take, silence
from tests.support.dicoms import noise, write_dicom
from tests.support.site import timed

MARKUP = "<img src=x onerror=alert(1)>"
WIDTH, HEIGHT = 64, 48
# What each reader said of edema, and the frame on which they moved from one place to rest at another.
READERS = [
    ("probably", 1, (8, 8), (24, 8)),
    ("absent", 1, (56, 40), (56, 24)),
    ("probably", 4, (8, 40), (40, 40)),
]


def pointing(case, frame, start, rest):
    take = Take(silence(2))
    take.show(0, case.image_id, frame=frame)
    take.point(0, *start)
    take.point(0.01, *rest)
    return [take]


def test_a_reviewer_sees_three_reads_without_names_and_rules(room, browser):
    site = room.site
    frames = write_dicom(room.folder / "frames.dcm", noise(shape=(5, HEIGHT, WIDTH)))
    case, following, read_ids = Compared(site, frames), Compared(site), []
    readers = [room.reader, site.member(), site.member()]
    for number, (reader, (edema, *path)) in enumerate(zip(readers, READERS, strict=True)):

        def answers(case, edema=edema, number=number):
            drawn = [{"item": 3, "ellipse": [case.mark(4, 20, 20, 30, "ellipse", frame=1)]}]
            return {"edema": edema, "comment": f"{number} {MARKUP}"} | ({} if number else {"ellipses": drawn})

        said = timed([f"Said{number} {MARKUP}"])
        read_ids.append(case.read(reader, answers, lambda case, path=path: pointing(case, *path), said=said))
    for reader in readers[:2]:
        named = following.read(reader, {"comment": "Okafor"})

    page, replies = web.new_page(browser), []
    page.goto(room.link(site.member(Role.REVIEWER)))
    expect(page.get_by_role("link", name="Review", exact=True)).to_be_visible()

    def note(route):
        reply = route.fetch()
        replies.append(route.request.url + reply.body().decode(errors="replace"))
        route.fulfill(response=reply)

    page.route("**/api/ui/projects/*/**", note)
    page.goto(f"{room.url}{site.path}/adjudicate")
    page.get_by_role("link", name="Start adjudicating").click()
    edema, comments = page.locator("tr[data-key=edema]"), page.locator("tr[data-key=comment] td button")
    expect(page.locator("tbody tr").first).to_have_attribute("data-key", "edema")
    order = [int(text[0]) for text in comments.all_inner_texts()]
    letter = dict(zip(order, "ABC", strict=True))
    assert comments.all_inner_texts() == [f"{number} {MARKUP}" for number in order]
    assert [text.split()[0] for text in edema.locator("td").all_inner_texts()] == [
        "Present",  # the ruling, from the majority
        *("Absent" if number == 1 else "Present" for number in order),
    ]

    canvas = page.get_by_test_id("attention")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        web.sharp(page)

    def on_screen(x, y, turned):
        """Fitted and centred; or mirrored, turned clockwise, and made a fifth smaller."""
        pane = canvas.bounding_box()
        across, down, zoom = (
            x - WIDTH / 2,
            y - HEIGHT / 2,
            min(pane["width"] / WIDTH, pane["height"] / HEIGHT),
        )
        if turned:
            across, down, zoom = -down, -across, 0.8 * min(pane["width"] / HEIGHT, pane["height"] / WIDTH)
        return pane["x"] + pane["width"] / 2 + across * zoom, pane["y"] + pane["height"] / 2 + down * zoom

    def check(turned, *, trails=(), heat=(), bare=()):
        for number, place in trails:
            chip = web.button(page, f"Reader {letter[number]}").locator("span")
            colour = re.findall(r"\d+", chip.evaluate("chip => getComputedStyle(chip).backgroundColor"))
            drawn = web.colour_at(canvas, *on_screen(*place, turned))
            assert drawn[:3] == pytest.approx(np.array(colour, int), abs=12)
        for x, y in heat:  # just beyond the end of the trail
            red, _, blue, opacity = web.colour_at(canvas, *on_screen(x + 0.5, y - 0.5, turned))
            assert (red > 200, blue < 80, opacity > 120) == (True, True, True)
        assert [web.colour_at(canvas, *on_screen(*place, turned))[3] for place in bare] == [0] * len(bare)

    web.button(page, "Most pointed at").click()
    for turned in (False, True):
        press(*(["h", "t", "-"] if turned else []))
        check(
            turned, trails=[(0, (14, 8)), (1, (56, 34))], heat=[(24, 8), (56, 24)], bare=[(40, 40), (20, 40)]
        )
        drawn = page.locator(f"[data-mark^='{letter[0]}:'] ellipse").bounding_box()
        middle = (drawn["x"] + drawn["width"] / 2, drawn["y"] + drawn["height"] / 2)
        assert middle == pytest.approx(on_screen(12, 25, turned), abs=1.5)
    web.button(page, f"Reader {letter[1]}").click()
    press()
    check(True, trails=[(0, (14, 8))], bare=[(56, 34), (56, 24)])
    press("j")
    check(True, trails=[(2, (20, 40))], heat=[(40, 40)], bare=[(14, 8), (24, 8)])

    press("s")
    for number in range(3):
        expect(page.get_by_text(f"Said{number} {MARKUP}")).to_be_visible()
    press("a")
    page.get_by_title(f"Take into the ruling: Reader {letter[1]}, Edema").click()
    page.get_by_title(f"Take into the ruling: Reader {letter[2]}, Comment").click()
    page.get_by_label("Note").fill(MARKUP)
    page.reload()
    expect(page.get_by_label("Note")).to_have_value(MARKUP)

    case.rule(site.lead, note=f"Theirs {MARKUP}").raise_for_status()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text(f"Theirs {MARKUP}")).to_be_visible()
    page.keyboard.press("Control+Enter")  # which must not replace it
    text = page.locator("body").inner_html()
    web.button(page, "Save mine in its place").click()
    expect(page.get_by_text("Ruling 2 is saved.")).to_be_visible()
    expect(web.button(page, "Next case")).to_be_enabled()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name=f"Case {following.number}")).to_be_visible()

    _, mine = sorted(site.all(Ruling), key=lambda ruling: ruling.number)
    ellipses = [{"item": 1, "ellipse": [case.mark(4, 20, 20, 30, "ellipse", frame=1)]}]
    assert mine.answers == {"edema": "absent", "comment": f"2 {MARKUP}", "ellipses": ellipses}
    assert (mine.note, page.locator("img[src=x]").count(), page.problems) == (MARKUP, 0, [])
    page.unroute_all(behavior="ignoreErrors")

    page.get_by_label("Note").fill("Okafor agrees.")
    site.lead.call(
        "POST", f"/reads/{named}/answers/comment/redactions", {"first_word": 0, "words": ["Okafor"]}
    )
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("so it was discarded")).to_be_visible()
    expect(page.get_by_label("Note")).to_have_value("")
    assert (len(site.all(Ruling)), "Okafor" in page.evaluate("JSON.stringify(localStorage)")) == (2, False)

    theirs = {reader.id for reader in readers}
    secrets = [*read_ids, *theirs, *(user.email for user in site.all(User) if user.id in theirs)]
    secrets += [member.pseudonym for member in site.all(Member) if member.user_id in theirs]
    assert all(any(part in reply for reply in replies) for part in ("/trails", "/reasoning/", "/frames/"))
    assert [secret for secret in secrets if secret in text + "".join(replies)] == []
    assert "Made-Up Tester" not in text + "".join(replies)
