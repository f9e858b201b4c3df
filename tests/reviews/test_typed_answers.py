"""What a reader typed: corrected, translated and redacted, through to every page and the release."""

import json

import pyarrow.parquet as pq
from hypothesis import given, settings
from hypothesis import strategies as st

from readtrace.accounts.audit_models import AuditEntry
from readtrace.projects.models import Member, Role
from readtrace.protocols.answers import entries
from readtrace.protocols.documents import parse_protocol
from readtrace.reads.models import Read
from readtrace.reads.tables import load_table
from readtrace.transcripts.answer_models import AnswerVersion
from readtrace.transcripts.answers.showing import own_words
from readtrace.transcripts.answers.words import within, without, words_of
from tests.support.adjudicating import Compared
from tests.support.chunks import Take
from tests.support.people import rows
from tests.support.rating import next_item, rate, republish, text_of
from tests.support.site import at_once, on_both_databases, on_one_database, timed
from tests.support.verifying import approve, queues, state, translate

TYPED = parse_protocol(
    """
format: 1
name: typed
title: Typed
instructions: Read.
case: image
stages:
  - {id: look, label: First look}
  - {id: plan, label: Plan, answer: typed}
form:
  - {id: size, type: number, label: Size}
  - {id: comment, type: text, label: Comment}
  - id: items
    type: group
    label: Questions
    item_label: Question
    question_columns: [question]
    question_field: question
    fields:
      - {id: question, type: text, label: Question}
      - {id: answer, type: text, label: Answer}
review:
  steps: [verify, adjudicate, rate]
  raters: 3
  rubric: [{id: truth, label: Truth}]
""",
    origin="typed",
)
GONE = "[redacted]"


def typed(person, read_id):
    return {each["key"]: each for each in person.replay(read_id)["typed"]}


def put(person, read_id, key, column, text, replaces=None):
    number = typed(person, read_id)[key]["number"] if replaces is None else replaces
    return person.http.put(
        f"/api/ui/reads/{read_id}/answers/{key}/{column}",
        content=json.dumps({"text": text, "replaces": number}),
        headers={"content-type": "application/json"},
    )


def redact(person, read_id, key, first_word, words):
    body = {"first_word": first_word, "words": words}
    return person.http.post(f"/api/ui/reads/{read_id}/answers/{key}/redactions", json=body)


def with_drafts(*drafts):
    take = Take()
    for key, value in drafts:
        take.events.append({"at_ms": take.ms(0.5), "kind": "answer", "data": {"field": key, "value": value}})
    return lambda case: [take]


def drafts_in(release):
    return [json.loads(row["data"]) for row in rows(release, "events") if row["kind"] == "answer"]


@on_one_database
def test_typed_spanish_is_corrected_and_translated_before_it_is_verified_rated_or_compared(site):
    republish(site, TYPED)
    reader, reviewer, rater = site.member(), site.member(Role.REVIEWER), site.member(Role.REVIEWER)
    answers = {"plan": "Hay derame.", "comment": "Rotada.", "items": [{"item": 4, "answer": "Ninguno."}]}
    case = Compared(site)
    read_id = case.read(reader, answers, with_drafts(("plan", "Nada.")), said=timed(["Bien."]), language="es")
    translate(reviewer, read_id, "Fine.")
    site.run_jobs()

    needs = {key: each["needs_english"] for key, each in typed(reviewer, read_id).items()}
    assert needs == {"plan": True, "comment": False, "items.4.answer": False}
    assert approve(reviewer, read_id).json()["detail"] == '"Plan" has no English yet.'
    assert (queues(reviewer, site)["es"]["awaiting_translation"], next_item(site, rater)) == (1, None)

    assert put(reviewer, read_id, "plan", "english", "There is effusion.").is_success
    assert approve(reviewer, read_id).is_success
    assert put(site.lead, read_id, "plan", "text", "Hay derrame.\n\n<b>Drenar.</b>").is_success
    assert state(reviewer, read_id)["outcome"] == "waiting"
    assert "is stale" in approve(reviewer, read_id).json()["detail"]
    assert next_item(site, rater) is None
    assert put(reviewer, read_id, "plan", "english", "There is effusion.").is_success  # confirms it
    assert put(reviewer, read_id, "items.4.answer", "english", "None.").is_success
    assert approve(reviewer, read_id).is_success

    item = next_item(site, rater)
    assert text_of(item) == "Fine. There is effusion."
    assert item["answers"] == {"comment": "Rotada.", "items": [{"item": 1, "answer": "None."}]}
    case.read(site.member(), {"plan": "Clear."})
    compared = json.dumps(site.lead.get(case.path)["fields"])
    assert ("There is effusion." in compared, "derrame" in compared) == (True, False)

    release, names = site.export(), {member.user_id: member.pseudonym for member in site.all(Member)}
    columns = [
        "value",
        "source",
        "author_id",
        "reader_value",
        "redacted",
        "english",
        "english_author_id",
        "english_stale",
    ]
    released = {
        row["field"]: [row[name] for name in columns]
        for row in rows(release, "answers")
        if row["read_id"] == read_id
    }
    assert released["plan"] == [
        *("Hay derrame.\n\n<b>Drenar.</b>", "reviewer", names[site.lead.id], "Hay derame.", False),
        *("There is effusion.", names[reviewer.id], False),
    ]
    assert released["comment"] == ["Rotada.", "reader", None, "Rotada.", False, None, None, None]
    assert drafts_in(release) == [{"field": "plan", "withheld": True}]
    assert next(read for read in site.all(Read) if read.id == read_id).answers == answers


@on_both_databases
def test_no_edit_is_lost_or_let_through_unseen_and_bad_text_changes_nothing(site):
    reader, reviewer = site.member(Role.LEAD), site.member(Role.REVIEWER)
    read_id = site.sealed_read(reader=reader, answers={"comment": "Ask Ana.", "edema": "absent"})
    site.transcribe_as(*timed(["Clear."]))

    both = {site.lead: "Ask Ana now.", reviewer: "Ask Ana later."}
    replies = at_once([lambda p=p: put(p, read_id, "comment", "text", both[p], 0) for p in both])
    assert sorted(reply.status_code for reply in replies) == [204, 409]
    winner = next(person for person, reply in zip(both, replies, strict=True) if reply.is_success)
    assert put(winner, read_id, "comment", "text", both[winner], 0).is_success  # sent again
    assert [version.text for version in site.all(AnswerVersion)] == ["Ask Ana.", both[winner]]

    for column in ("text", "english"):
        assert put(reader, read_id, "comment", column, "Mine.").status_code == 403
        assert put(reviewer, read_id, "edema", column, "present", 0).status_code == 404
        for text, status in {" \n": 422, "a\0": 422, "\ud800": 422, "a" * 40_001: 413}.items():
            assert put(reviewer, read_id, "comment", column, text, 1).status_code == status
    assert put(reviewer, read_id, "comment", "text", f"Ask {GONE}.").status_code == 422
    for first_word, words in [(0, ["Ana"]), (3, ["Ana"]), (10**18, ["Ana"])]:
        assert redact(reviewer, read_id, "comment", first_word, words).status_code == 409
    assert len(site.all(AnswerVersion)) == 2

    for _ in range(2):
        assert redact(reader, read_id, "comment", 1, ["Ana"]).is_success
    assert put(reviewer, read_id, "comment", "english", "Ask Ana.", 1).status_code == 409  # begun before
    assert put(reviewer, read_id, "comment", "text", "Ask Ana.").status_code == 422
    assert typed(reviewer, read_id)["comment"]["number"] == 2


@on_one_database
def test_a_typed_name_leaves_every_version_review_reply_and_table(site):
    republish(site, TYPED)
    reader, (reviewer, early, slow, late) = site.member(), (site.member(Role.REVIEWER) for _ in range(4))
    answers = {
        "plan": "Avisar a Pepe Quirosa hoy.",
        "size": 4,
        "comment": "Rotada.",
        "items": [{"item": 2, "question": "¿Quién?", "answer": "Dr.Quiroga"}],
    }
    drafts = with_drafts(
        ("plan", "Avisar a Quir"), ("items.1.answer", "Quiroga"), ("size", 4), ("plan", None)
    )
    case = Compared(site)
    read_id = case.read(reader, answers, drafts, said=timed(["Gracias, Quiroga."]), language="es")
    translate(reviewer, read_id, "Thanks.")
    put(reviewer, read_id, "plan", "english", "Tell Joe Kiroga today.")
    put(reviewer, read_id, "plan", "text", "Avisar a José Quiroga hoy.")
    put(reviewer, read_id, "plan", "english", "Tell Joe Kiroga today.")
    put(reviewer, read_id, "items.2.answer", "english", "Dr Kiroga")

    def correcting(rater, item):
        changes = {"answers": item["answers"] | {"size": 5}, "reasoning": {"plan": "Tell Kiroga."}}
        assert rate(site, rater, item, verdict="correct", reason="Kiroga?", **changes).is_success

    correcting(early, next_item(site, early))
    begun = next_item(site, slow)
    case.read(site.member())
    taken = {"comment": "Rotated.", "items": begun["answers"]["items"]}
    assert case.rule(site.lead, answers=taken, note="A names Kiroga.").is_success
    site.lead.call("POST", f"{site.path}/releases")
    site.run_jobs()
    assert approve(reviewer, read_id).is_success

    def holding_the_name():
        release = site.export()
        places = {path.stem: pq.read_table(path).to_pylist() for path in release.glob("*.parquet")}
        places["versions"] = [(each.text, each.english) for each in site.all(AnswerVersion)]
        paths = [f"/reads/{read_id}{end}" for end in ("", "/replay", "/task", "/flags", "/verification")]
        places |= {path: site.lead.get(path) for path in [*paths, case.path]}
        places["audit"] = [each.summary for each in site.all(AuditEntry)]
        places["rating"] = next_item(site, late)
        names = ("quiro", "a quir", "kiroga", "pepe", "josé", "joe")
        return release, {
            place for place, held in places.items() if any(n in str(held).lower() for n in names)
        }

    assert holding_the_name()[1] >= {"answers", "reviews", "review_answers", "rating", case.path}

    found = redact(reviewer, read_id, "plan", 2, ["José", "Quiroga"]).json()
    assert state(reviewer, read_id)["outcome"] == "waiting"
    assert site.lead.get(f"{site.path}/releases")[0]["redacted_since"]
    (spoken,) = found["repeats"]
    said = {name: spoken[name] for name in ("segment_id", "first_word", "last_word")}
    (repeat,) = reviewer.call("POST", f"/reads/{read_id}/redactions", said)["typed_repeats"]
    assert [repeat] == found["typed_repeats"]
    assert redact(reviewer, read_id, repeat["key"], repeat["first_word"], repeat["words"]).is_success
    correcting(slow, begun)
    translate(reviewer, read_id, "Thanks.")
    assert approve(reviewer, read_id).json()["detail"] == '"Plan" has no English yet.'
    put(reviewer, read_id, "plan", "english", f"Tell {GONE} today.")

    release, places = holding_the_name()
    assert places == set()
    assert text_of(next_item(site, late)) == "Thanks. Tell today."
    plan = next(row for row in rows(release, "answers") if row["field"] == "plan" and row["value"])
    assert (plan["value"], plan["reader_value"]) == (f"Avisar a {GONE} {GONE} hoy.",) * 2
    assert plan["redacted"]
    assert drafts_in(release) == [
        {"field": "plan", "withheld": True},
        {"field": "items.1.answer", "withheld": True},
        {"field": "size", "value": 4},
        {"field": "plan", "value": None},
    ]
    (ruling,) = site.lead.get(case.path)["rulings"]
    assert ruling["answers"] == taken | {"items": [{"item": 1, "question": "¿Quién?", "answer": GONE}]}
    read = next(read for read in site.all(Read) if read.id == read_id)
    assert read.answers == answers
    assert "Quiroga" in str(load_table(site.installation.storage, read, "events")["data"].to_pylist())


def test_a_question_from_the_sheet_is_not_the_readers_text():
    read = Read(shown={"questions": {"items": {"keys": ["question"], "values": ["Any mass?"]}}})
    items = [{"item": 1, "question": "Any mass?", "answer": "Any mass?"}, {"item": 2, "question": "Mine?"}]
    own = own_words(entries(TYPED.protocol, {"items": items}), read)
    assert [entry.key for entry in own] == ["items.1.answer", "items.2.question"]


def test_words_are_whole_in_any_script():
    assert words_of("¿Dr.O'Neil, रीना، مُحَمَّد: 王明。") == ["Dr", "O", "Neil", "रीना", "مُحَمَّد", "王", "明"]


@settings(derandomize=True, max_examples=100)
@given(
    *[st.lists(st.sampled_from([*"ab王 ,[\n", "Ana", GONE]) | st.characters()).map("".join)] * 2, st.data()
)
def test_redacting_keeps_the_words_numbers_and_no_earlier_text_keeps_more(text, earlier, data):
    words = words_of(text)
    chosen = data.draw(st.sets(st.integers(0, len(words))))
    redacted = without(text, chosen)
    assert words_of(redacted) == [GONE if at in chosen else word for at, word in enumerate(words)]
    assert "ana" in redacted.lower() or "Ana" not in words_of(within(earlier, redacted))
