import pytest
from hypothesis import given
from hypothesis import strategies as st

from readtrace.accounts.audit_models import AuditEntry
from readtrace.projects.models import Role
from readtrace.protocols.documents import load_protocol, parse_protocol
from readtrace.reviews.model_read_models import ModelRead
from readtrace.reviews.rating.plain_answers import without_spoken_conditions
from readtrace.reviews.rating.plain_text import plain
from readtrace.reviews.rating.presenting import present
from readtrace.reviews.rating_models import Rating
from tests.support.rating import (
    STAGED,
    box,
    import_lines,
    next_item,
    rate,
    rate_all,
    republish,
    speak,
    staged,
    text_of,
)
from tests.support.site import on_one_database


def redact(site, read_id, word):
    segments = site.lead.replay(read_id)["transcript"]["segments"]
    ((segment, at),) = ((s, n) for s in segments for n, each in enumerate(s["words"]) if each["text"] == word)
    site.lead.call(
        "POST",
        f"/reads/{read_id}/redactions",
        {"segment_id": segment["id"], "first_word": at, "last_word": at},
    )


@on_one_database
def test_a_persons_read_and_a_models_with_the_same_content_get_the_same_replies(site):
    republish(
        site,
        parse_protocol(STAGED.replace("form:", "form:\n  - {id: old, type: text, label: Old}"), origin="old"),
    )
    site.add_cases(1)
    read_id = speak(
        site,
        site.member(),
        ("look", None, "Lungs. The patient's Zebedee left base is dull."),
        ("form", "lesions.7.why", "It is hard, not fluid."),
        ("form", None, "The heart is normal."),
        answers=lambda image: {
            "lesions": [
                {"why": True, "kind": "mass", "box": [box(image, 15.87, 12.21, 32.4, 23.66)], "item": 7}
            ],
            "signs": ["air", "halo"],
            "size": 12.5,
            "old": "Asked only of people.",
            "effusion": "surely",
            "summary": "  An effusion\n",
        },
    )
    redact(site, read_id, "Zebedee")
    republish(site, staged())
    line = {
        "case": 1,
        "reasoning": {
            "look": "<think>\n## Lungs\n- The patient\u2019s **left base** is *dull*\n\n"
            "1. The heart  is `normal`.\n</think>",
            "summary": "<answer>An effusion.</answer><|im_end|>",
        },
        "answers": {
            "effusion": "present",
            "size": 12.4837,
            "signs": ["Halo", "air"],
            "lesions": [{"kind": "mass", "why": "It is hard \u2014 not fluid \u2705"}],
        },
        "boxes": [[250, 250, 500, 500]],
    }
    assert import_lines(site, line, model="Okapi", box_units="0-1000")["imported"] == 1
    reviewer = site.member(Role.REVIEWER, admin=True)

    def replies():
        """All that comes back about one item, with its id and the requests' ids taken out."""
        reply = reviewer.http.post(f"/api/ui{site.path}/rating/next")
        item = reply.json()["item"]
        got = [
            reply,
            reviewer.http.get(f"/api/ui{site.path}/cases/{item['case_id']}/images"),
            rate(site, reviewer, item, scores=[]),
            rate(site, reviewer, item, score=9),
            rate(site, reviewer, item, verdict="correct", answers=item["answers"]),
            rate(site, reviewer, item, verdict="correct", reasoning={"look": "Other."}),
            rate(site, reviewer, item, score=1),
        ]
        assert [each.status_code for each in got] == [200, 200, 422, 422, 422, 204, 409]
        for each in got:
            del each.headers["x-request-id"]
        logged = [e.summary for e in site.all(AuditEntry) if e.subject_id == item["id"]]
        return (
            item,
            [(list(each.headers.items()), each.text.replace(item["id"], "")) for each in got],
            sorted(logged),
        )

    (item, *one), (_, *other) = replies(), replies()
    assert one == other
    assert sorted(rating.read_id or "" for rating in site.all(Rating)) == ["", read_id]
    assert [(part["key"], part["text"]) for part in item["reasoning"]] == [
        ("look", "Lungs. The patient's left base is dull. The heart is normal."),
        ("summary", "An effusion."),
        ("lesions.1.why", "It is hard, not fluid."),
    ]
    (model_read,) = site.all(ModelRead)
    theirs = repr([(e.summary, e.subject_id) for e in site.all(AuditEntry) if e.actor_id == reviewer.id])
    assert [tell for tell in (read_id, model_read.id, "Okapi") if tell in repr(one) + theirs] == []
    assert reviewer.get(f"{site.path}/rating") == {"is_on": True, "rated": 2, "has_open": False}


@on_one_database
def test_if_a_model_gave_no_stages_then_every_read_of_the_case_is_shown_whole(site):
    republish(site, staged())
    site.add_cases(1)
    speak(site, site.member(), ("look", None, "Dull base."), answers=lambda _: {"summary": "Fluid."})
    by_stage = {"look": "Dull base.", "summary": "Fluid."}
    import_lines(
        site,
        {"model": "A", "case": 1, "reasoning": "Dull base.\nFluid."},
        {"model": "B", "case": 1, "reasoning": by_stage},
    )
    items = [item | {"id": None} for item in rate_all(site, site.member(Role.REVIEWER))]
    assert items == [items[0]] * 3
    assert ([part["key"] for part in items[0]["reasoning"]], text_of(items[0])) == ([""], "Dull base. Fluid.")
    assert items[0]["lines"] == [{"criterion": "truth", "part": ""}, {"criterion": "clarity", "part": ""}]


def test_a_redaction_clears_what_ratings_may_quote_even_from_an_item_that_is_open(site):
    document = load_protocol("chest-xray")
    republish(
        site, parse_protocol(document.source.replace("  rubric:", "  raters: 3\n  rubric:"), origin="three")
    )
    site.add_cases(1)
    read_id = speak(site, site.member(), ("dictation", None, "Zebedee has fluid."))
    reviewers = [site.member(Role.REVIEWER) for _ in range(3)]
    items = [next_item(site, reviewer) for reviewer in reviewers]
    correction = {"verdict": "correct", "reasoning": {"dictation": "Zebedee has none."}, "reason": "Zebedee!"}
    rate(site, reviewers[0], items[0], **correction)
    assert site.all(Rating)[0].corrected_reasoning == [
        {"stage": "dictation", "field": None, "text": "Zebedee has none."}
    ]

    redact(site, read_id, "Zebedee")
    assert rate(site, reviewers[1], items[1], **correction).status_code == 204
    assert [(r.verdict, r.reason, r.corrected_reasoning, r.text_cleared) for r in site.all(Rating)] == [
        ("correct", None, [], True)
    ] * 2
    again = next_item(site, reviewers[2])
    assert (text_of(again), again["id"] == items[2]["id"]) == ("has fluid.", False)


def test_an_answer_that_was_asked_only_after_speaking_is_still_shown():
    asked = "      - {id: sure, type: scale, label: Sure, when: {field: why}}\nreview:"
    protocol = without_spoken_conditions(
        parse_protocol(STAGED.replace("review:", asked), origin="a").protocol
    )
    answers = present(protocol, [], {"lesions": [{"item": 2, "why": True, "sure": 4}]}, whole=False).answers
    assert answers == {"lesions": [{"item": 1, "sure": 4}]}


def test_boxes_outside_the_form_are_shown_in_it_as_a_person_would_have_drawn_them():
    image = "a" * 32
    boxes = [box(image, 10.2, 20, 30, 40) | {"label": "pleural effusion"}]
    shown = {
        name: present(load_protocol(name).protocol, [], {}, boxes, whole=False).answers
        for name in ("chest-xray", "chest-ct")
    }
    ellipse = {
        "item": 1,
        "ellipse": [box(image, 10, 20, 30, 40, "ellipse")],
        "findings": ["pleural_effusion"],
    }
    assert shown == {
        "chest-xray": {"ellipses": [ellipse]},
        "chest-ct": {"key_findings": [box(image, 20, 30, 20, 30, "point")]},
    }


@pytest.mark.parametrize(
    "text",
    [
        "A 3*4*5 mm nodule, < 6 mm and > 2 mm, of 1\u00bd cm\u00b2 (about .5 of it).",
        "> 5 mm, at -600 HU, in segment_6_b.",
        "<img src=x> <b>stays</b> [as typed].",
    ],
)
def test_plain_text_keeps_what_has_meaning(text):
    assert plain(text) == text


@given(
    st.lists(
        st.sampled_from(
            [
                "**",
                "*",
                "\n",
                "\n\n",
                "- ",
                "# ",
                "<think>",
                "[redacted]",
                "\t",
                "\u200b",
                " ",
                " lung ",
                "|",
                "`",
            ]
        )
    )
)
def test_plain_text_is_one_paragraph_with_every_word(pieces):
    text = plain("".join(pieces))
    assert text == " ".join(text.split())
    assert text.count("lung") == pieces.count(" lung ")
    assert [tell for tell in ("think", "redacted", "`", "\u200b") if tell in text] == []
