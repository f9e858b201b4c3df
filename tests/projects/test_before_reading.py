import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from readtrace.accounts.audit_models import AuditEntry
from readtrace.projects.models import Member, Role
from readtrace.projects.profile import Profile
from readtrace.projects.terms import TermsText
from readtrace.projects.terms_models import Acceptance, VoiceChoice
from readtrace.reads.models import Read
from tests.support.chunks import Take
from tests.support.people import PROFILE
from tests.support.site import at_once, on_both_databases, on_one_database

ENGLISH = {"language": "en", "consent": "I take part.", "data_use": "<b>Share</b> nothing."}
ARABIC = {"language": "ar", "consent": "أوافق على المشاركة.", "data_use": "لا تشارك الصور."}


def send(person, method, path, body=None):
    return person.http.request(method, f"/api/ui{path}", json=body)


def publish(site, *texts, replaces=1):
    return send(site.lead, "POST", f"{site.path}/terms", {"replaces": replaces, "texts": texts})


@on_one_database
def test_no_case_is_given_until_every_step_is_done_and_the_voice_is_no_condition(site):
    reader, me = site.member(joined=False), f"{site.path}/me"
    site.add_cases(1)
    for path, body, cause in [
        ("practice", None, "give your profile and accept the project's current terms and do the practice"),
        ("profile", PROFILE, "give your profile and accept the project's current terms."),
        ("terms", {"version": 1, "language": "en"}, "case, accept the project's current terms."),
    ]:
        refusal = send(reader, "POST", f"{site.path}/next", {"finished": []})
        assert refusal.status_code == 403
        assert cause in refusal.json()["detail"]
        assert not site.all(Read)
        reader.call("PUT", f"{me}/{path}", body)
    assert reader.next_task(site.project_id)
    assert (reader.get(me)["voice_released"], reader.get(me)["voice_chosen"]) == (False, False)

    for released in (False, False, True, False):
        reader.call("PUT", f"{me}/voice", {"released": released})
    choices = sorted(site.all(VoiceChoice), key=lambda choice: choice.created_at)
    assert [choice.released for choice in choices] == [False, True, False]
    assert (reader.get(me)["voice_released"], reader.get(me)["voice_chosen"]) == (False, True)
    logged = [entry.summary for entry in site.all(AuditEntry) if entry.actor_id == reader.id]
    assert {"Accepted version 1 of the terms (en)", "Allowed release of their voice"} < set(logged)


@on_one_database
def test_new_terms_close_every_way_to_a_case_but_not_the_way_for_a_recording(site):
    reader, reviewer = site.member(), site.member(Role.REVIEWER, joined=False)
    done = site.sealed_read(reader=reader)
    image_id = reader.get(f"/reads/{done}/task")["images"][0]["id"]
    begun, _ = site.open_read(reader)

    def statuses(person):
        paths = ["task", "replay", "audio", f"images/{image_id}/frames/1"]
        return {send(person, "GET", f"/reads/{done}/{path}").status_code for path in paths}

    assert statuses(reviewer) == {403}
    reviewer.accept_terms(site.project_id)
    assert statuses(reviewer) == statuses(reader) == {200}

    assert publish(site, ENGLISH, ARABIC).status_code == 204
    assert statuses(reviewer) == statuses(reader) == {403}
    assert statuses(site.lead) == statuses(site.member(None, admin=True)) == {200}
    for path in (f"{site.path}/next", f"/reads/{begun}/upcoming"):
        assert send(reader, "POST", path, {"finished": []}).status_code == 403
    reader.send_read(begun, Take())

    terms = f"{site.path}/me/terms"
    assert send(reader, "PUT", terms, {"version": 1, "language": "en"}).status_code == 409
    assert send(reader, "PUT", terms, {"version": 2, "language": "fr"}).status_code == 422
    assert statuses(reader) == {403}
    reader.call("PUT", terms, {"version": 2, "language": "ar"})
    assert statuses(reader) == {200}
    accepted = reader.get(f"{site.path}/me")["accepted"]
    assert (accepted["language"], accepted["terms"]["texts"]) == ("ar", [ENGLISH, ARABIC])

    history = site.lead.get(f"{site.path}/terms")
    versions = [(each["version"], each["published_by"], each["accepted"]) for each in history["versions"]]
    assert versions == [(2, "Made-Up Tester", 1), (1, None, 1)]
    assert (history["asked"], history["up_to_date"]) == (2, 1)
    assert "You can withdraw" in history["versions"][1]["texts"][0]["consent"]


@on_both_databases
def test_of_those_who_publish_or_accept_at_once_only_one_is_kept(site):
    replies = at_once([lambda n=n: publish(site, ENGLISH | {"consent": f"Text {n}"}) for n in range(4)])
    assert sorted(reply.status_code for reply in replies) == [204, 409, 409, 409]
    reader = site.member(joined=False)
    at_once([lambda: reader.accept_terms(site.project_id)] * 4)
    assert [(row.user_id, row.version) for row in site.all(Acceptance)] == [(reader.id, 2)]
    assert [each["accepted"] for each in site.lead.get(f"{site.path}/terms")["versions"]] == [1, 0]


@on_one_database
def test_unusable_terms_are_refused_with_the_cause(site):
    assert publish(site, ENGLISH).status_code == 204
    for texts, cause in [
        ([], "1 to 30 languages"),
        ([ENGLISH], "nothing to publish"),
        ([ARABIC, ENGLISH, ARABIC], "two texts in the language 'ar'"),
        ([ARABIC | {"consent": " \n"}], "consent"),
        ([ARABIC | {"data_use": "a" * 20_001}], "20000 characters"),
        ([ARABIC | {"data_use": "a\1"}], "control character"),
    ]:
        refusal = publish(site, *texts, replaces=2)
        assert refusal.status_code == 422
        assert cause in refusal.json()["detail"]
    assert len(site.lead.get(f"{site.path}/terms")["versions"]) == 2


@on_one_database
def test_a_profile_starts_from_the_roster_then_from_another_project_and_must_still_be_given(site):
    reader, other = site.member(languages=["sw", "en"], years=0, level="resident"), site.other_project()
    with site.db.write() as session:
        session.add(Member(project_id=other.project_id, user_id=reader.id, role=Role.READER, country="TZ"))
    me = reader.get(f"{other.path}/me")
    assert me["profile"] == {"country": "TZ", "languages": ["sw", "en"], "level": "resident", "years": 0}
    assert (me["steps_left"], me["voice_released"]) == (["profile", "terms", "practice"], False)
    reader.enrol(other.project_id, level="fellow")
    assert reader.get(f"{site.path}/me")["profile"]["level"] == "resident"

    admin = site.member(None, admin=True)
    admin.call("PUT", f"{site.path}/me/profile", PROFILE)
    assert admin.get(f"{site.path}/me")["profile"] == PROFILE


@pytest.mark.parametrize(
    "wrong",
    [{"country": "UK"}, {"languages": []}, {"languages": ["English"]}, {"years": -1}, {"years": True}],
    ids=str,
)
def test_a_profile_names_the_value_that_is_wrong(wrong):
    with pytest.raises(ValidationError) as refusal:
        Profile(**PROFILE | wrong)
    assert {error["loc"][0] for error in refusal.value.errors()} == set(wrong)


@given(st.text(st.characters() | st.sampled_from("\r\n\0\x1c \ud800"), max_size=8))
def test_a_text_is_refused_or_can_be_stored_and_published_again_unchanged(text):
    try:
        kept = TermsText(**ENGLISH | {"consent": text}).consent
    except ValidationError:
        return
    assert kept.split() == text.split() != []
    assert b"\0" not in kept.encode()
    assert TermsText(**ENGLISH | {"consent": kept}).consent == kept
