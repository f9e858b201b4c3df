"""Qualification cases and hidden gold cases."""

import itertools

import pytest
from sqlalchemy import update

from readtrace.assignments import standing
from readtrace.assignments.draws import is_gold_turn
from readtrace.assignments.models import Purpose, StoredPlan
from readtrace.assignments.plans import Plan
from readtrace.assignments.reference_cases import list_reference_cases, set_purpose
from readtrace.assignments.skips import Skipping, skip
from readtrace.core.errors import ConflictError, TooLargeError
from readtrace.projects.models import Member, Role
from readtrace.reads.handout import reserve_read
from readtrace.reads.tasks import describe_task
from tests.support.site import on_one_database


def choose(office, purpose, numbers):
    return office.do(set_purpose, office.project_id, [office.ids[number] for number in numbers], purpose)


def mark(office, reader, qualified):
    with office.db.write() as session:
        session.execute(update(Member).filter_by(user_id=reader.id).values(qualified=qualified))


def test_a_new_reader_reads_every_qualification_case_and_then_waits_for_their_marks(office):
    office.add_cases(4)
    office.offer(3)
    under_way, new, lead = office.reader(), office.reader(cap=1), office.reader(role=Role.LEAD)
    office.read(under_way)
    assert choose(office, Purpose.QUALIFICATION, [3, 4]) == 2
    assert office.slots() == {1: (3, 2), 2: (3, 3), 3: (0, 0), 4: (0, 0)}
    assert office.read_all(under_way) == ([2], "done")
    assert office.read_all(lead) == ([1, 2], "done")

    assert office.left(new) == 2
    first = office.claim(new)
    assert not office.do(describe_task, first).may_skip
    with pytest.raises(ConflictError, match="cannot be skipped"):
        office.do(skip, first.assignment_id, Skipping(reason="technical"))
    last = reserve_read(office.db, first, new)
    assert office.claim(new, first).id == last.id
    assert {office.number(first), office.number(last)} == {3, 4}
    assert (reserve_read(office.db, office.submit(last), new, finished=[first.id])) is None
    office.submit(first)
    assert (office.claim(new), office.left(new)) == ("marking", 0)
    mark(office, new, False)
    assert office.claim(new) == "not_qualified"
    mark(office, new, True)
    assert office.read_all(new) == ([1], "cap")

    listed = office.do(list_reference_cases, office.project_id)
    assert [(each.number, each.reads) for each in listed] == [(3, 1), (4, 1)]
    choose(office, Purpose.REGULAR, [4])
    assert office.slots()[4] == (3, 3)


@on_one_database
@pytest.mark.parametrize("cap", [None, 7])
def test_gold_cases_come_between_the_others_and_each_read_lowers_the_count_by_one(office, cap):
    office.add_cases(12)
    office.offer(1)
    office.plan(gold_rate=0.5, cap=cap)
    gold = {9, 10, 11, 12}
    choose(office, Purpose.GOLD, gold)
    reader = office.reader()
    office.name(reader, numbers=[1, 2, 9])
    with office.db.write() as session:  # a secret by which their first turns are of both kinds
        turns = (str(each) for each in itertools.count())
        session.get_one(StoredPlan, office.project_id).secret = next(
            secret
            for secret in turns
            if [is_gold_turn(Plan(gold_rate=0.5), secret, reader.id, n) for n in range(5)] == [0, 1, 0, 1, 0]
        )
    reads = []
    for left in range(office.left(reader), 0, -1):
        assert office.left(reader) == left
        read = office.claim(reader)
        upcoming = reserve_read(office.db, read, reader)
        assert (office.left(reader), upcoming is None) == (left, left == 1)
        reads.append(office.submit(read))
    numbers = [office.number(read) for read in reads]
    assert [number in gold for number in numbers[:5]] == [False, True, False, True, False]
    assert len(set(numbers)) == len(numbers) == (cap or 8 + len(gold & set(numbers)))
    assert office.claim(reader) == ("cap" if cap else "done")
    assert {office.slots()[number] for number in gold} == {(0, 0)}
    office.do(standing.exclude_reader, office.project_id, reader.id)
    assert office.claim(reader) == "excluded"
    office.do(standing.restore_reader, office.project_id, reader.id)
    assert set(office.states(*reads)) == {"submitted"}


def test_gold_turns_have_the_plans_rate_and_no_pattern_that_a_reader_could_learn():
    def turns(secret="secret", reader="one", seed=1):
        return [is_gold_turn(Plan(gold_rate=0.1, seed=seed), secret, reader, turn) for turn in range(5000)]

    gold = turns()
    assert sum(gold) == pytest.approx(500, abs=65)  # three standard deviations
    for other in (gold[1:], gold[10:], turns(secret="another"), turns(reader="two"), turns(seed=2)):
        assert sum(a and b for a, b in zip(gold, other, strict=False)) == pytest.approx(50, abs=22)


@on_one_database
def test_a_project_has_a_limited_number_of_qualification_cases(office):
    office.add_cases(101)
    choose(office, Purpose.QUALIFICATION, range(1, 101))
    assert choose(office, Purpose.QUALIFICATION, [1]) == 0
    with pytest.raises(TooLargeError, match="100 qualification cases, and that makes 101"):
        choose(office, Purpose.QUALIFICATION, [101])
