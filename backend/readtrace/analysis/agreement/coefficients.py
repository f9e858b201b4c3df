"""Agreement beyond chance, for any number of readers a case. See docs/analysis-methods.md."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from readtrace.analysis.agreement.summary import AgreementCoefficient, Metric
from readtrace.signals.intervals import t_975
from readtrace.signals.pointing import Floats

METHOD = "linearised-with-half-case/1"
NO_PAIRS = "No case has two answers."
ONE_ANSWER = "Every answer compared is the same, so agreement cannot be told from chance."
NOT_CATEGORIES = "It is for categories, and these answers are measurements."
ONE_CASE = "Only one case has two answers, so there is no interval."

# How many cases got each set of answers, one from each reader who gave any.
Tally = Mapping[tuple[Any, ...], int]


@dataclass(frozen=True)
class Agreement:
    cases: int  # with two answers or more
    single_cases: int
    answers: int
    observed_agreement: float | None
    prevalence: dict[Any, float]  # in the answers' order
    fleiss_kappa: AgreementCoefficient
    krippendorff_alpha: AgreementCoefficient
    gwet_ac1: AgreementCoefficient


class _Fit(NamedTuple):
    value: float
    se: float  # as Gwet publishes it
    spread: float  # the same, but for a term of his that grows with the cases that have a single answer


def agreement(tally: Tally, metric: Metric = "nominal", *, has_choice: bool = False) -> Agreement:
    """`metric` is alpha's. `has_choice` says that readers could have given another answer than they did."""
    cases = sum(count for answers, count in tally.items() if len(answers) > 1)
    if not tally:
        return Agreement(0, 0, 0, None, {}, *[_undefined(NO_PAIRS)] * 3)
    table = _Table(tally, metric)
    kappa = alpha = ac1 = _undefined(ONE_ANSWER if cases else NO_PAIRS)
    if cases and len({answer for answers in tally if len(answers) > 1 for answer in answers}) > 1:
        alpha = _estimate(table, partial(_alpha, table, metric), cases)
    if metric == "interval":
        kappa = ac1 = _undefined(NOT_CATEGORIES)
    elif cases:
        if len(table.answers) > 1:
            kappa = _estimate(table, partial(_corrected, table, lambda shares: shares), cases)
        if len(table.answers) > 1 or has_choice:
            others = max(len(table.answers) - 1, 1)
            ac1 = _estimate(table, partial(_corrected, table, lambda shares: (1 - shares) / others), cases)
    weight, is_categorical = table.weight, metric != "interval"
    prevalence = zip(table.answers, table.shares(weight).tolist(), strict=False)
    return Agreement(
        cases=cases,
        single_cases=sum(tally.values()) - cases,
        answers=int(weight @ table.size),
        observed_agreement=float(weight @ table.alike) / cases if cases and is_categorical else None,
        prevalence=dict(prevalence) if is_categorical else {},
        fleiss_kappa=kappa,
        krippendorff_alpha=alpha,
        gwet_ac1=ac1,
    )


class _Table:
    """A sparse table of counts: a row for each set of answers, and a column for each answer.

    The last two rows are made-up cases of no weight: an even split, and unanimity on the rarest answer.
    """

    def __init__(self, tally: Tally, metric: Metric) -> None:
        self.answers = sorted({answer for answers in tally for answer in answers})
        columns = {answer: at for at, answer in enumerate(self.answers)}
        self.width = max(len(columns), 2)
        sets = sorted(tally)  # so that the order of cases has no say in the rounding
        cells = [
            (row, columns[answer], count)
            for row, answers in enumerate(sets)
            for answer, count in Counter(answers).items()
        ]
        row, column, count = np.array(cells).T
        self.weight = np.array([*(tally[answers] for answers in sets), 0, 0], np.float64)
        totals = np.bincount(column, count * self.weight[row], self.width).astype(np.float64)
        usual = Counter[int]()
        for answers in sets:
            usual[len(answers)] += tally[answers] * (len(answers) > 1)
        readers = max(usual.most_common(1)[0][0], 2)
        one, other, rare = _extremes(totals, metric)
        last = len(sets)
        self.row = np.append(row, [last, last, last + 1])
        self.column = np.append(column, [one, other, rare])
        self.count = np.append(count, [readers - readers // 2, readers // 2, readers]).astype(np.float64)
        self.size = self.by_row(1)
        self.paired = self.size > 1
        self.alike = self.by_row(self.count - 1) / np.maximum(self.size * (self.size - 1), 1)

    def by_row(self, values: Floats | float) -> Floats:
        """The sum over each row's answers, of a value given for each cell."""
        return np.bincount(self.row, self.count * values).astype(np.float64)

    def totals(self, weight: Floats) -> Floats:
        return np.bincount(self.column, self.count * weight[self.row], self.width).astype(np.float64)

    def shares(self, weight: Floats) -> Floats:
        return self.totals(weight / self.size) / float(weight.sum())


def _extremes(totals: Floats, metric: Metric) -> tuple[int, int, int]:
    """The two answers of a split case, and the answer of a unanimous one."""
    commonest = np.argsort(-totals, kind="stable").tolist()
    if metric == "interval":
        low, high = np.searchsorted(totals.cumsum(), totals.sum() * np.array([0.25, 0.75])).tolist()
        if low != high:
            return low, high, high
    return commonest[0], commonest[1], commonest[-1]


def _estimate(table: _Table, fit: Callable[[Floats], _Fit], cases: int) -> AgreementCoefficient:
    """Each end of the interval is Student's, with half a made-up case that pulls that way.

    Without it, a rare finding on which no two readers have yet met gets an interval of nearly no width.
    """
    value, se, _ = fit(table.weight)
    if cases < 2:
        return AgreementCoefficient(value=value, se=None, low=None, high=None, reason=ONE_CASE)
    ends = [value]
    for row in (-2, -1):
        weight = table.weight.copy()
        weight[row] = 0.5
        pulled, _, spread = fit(weight)
        ends += [pulled - t_975(cases - 1) * spread, pulled + t_975(cases - 1) * spread]
    low, high = max(min(ends), min(value, -1)), min(max(ends), 1)
    return AgreementCoefficient(value=value, se=se, low=low, high=high, reason=None)


def _corrected(table: _Table, chance_of: Callable[[Floats], Floats], weight: Floats) -> _Fit:
    """Kappa and AC1 differ only in how likely an answer is to be met by chance, given its prevalence."""
    cases, paired = weight.sum(), weight @ table.paired
    observed = weight @ table.alike / paired
    shares = table.shares(weight)
    chances = chance_of(shares)
    chance = shares @ chances
    value = (observed - chance) / (1 - chance)
    own_chance = table.by_row(chances[table.column]) / table.size
    own_observed = cases / paired * table.paired * (table.alike - observed)
    influence = (own_observed - 2 * (1 - value) * (own_chance - chance)) / (1 - chance)
    of_singles = value * (cases / paired * table.paired - 1)
    return _Fit(float(value), _error(influence + of_singles, weight), _error(influence, weight))


def _alpha(table: _Table, metric: Metric, weight: Floats) -> _Fit:
    weight = weight * table.paired
    totals, size = table.totals(weight), table.size
    answers = totals.sum()
    if metric == "nominal":
        within = size * table.paired * (1 - table.alike)
        from_all = table.by_row(1 - totals[table.column] / answers)
    else:
        # Krippendorff's ordinal distance is the distance between two answers' middle ranks.
        places = totals.cumsum() - totals / 2 if metric == "ordinal" else np.array(table.answers, np.float64)
        places = places - totals @ places / answers
        places /= np.abs(places).max()
        own = places[table.column]
        means = table.by_row(own) / size
        within = 2 * size * table.by_row((own - means[table.row]) ** 2) / np.maximum(size - 1, 1)
        from_all = table.by_row(own**2 + totals @ places**2 / answers)
    observed, expected = weight @ within / answers, weight @ from_all / answers
    ratio = observed / expected
    influence = (within - observed * size - 2 * ratio * (from_all - expected * size)) / expected
    se = _error(influence * weight.sum() / answers, weight)
    return _Fit(float(1 - ratio * (answers - 1) / answers), se, se)


def _error(influence: Floats, weight: Floats) -> float:
    cases = weight.sum()
    return sqrt(weight @ influence**2 / (cases * max(cases - 1, 1)))


def _undefined(reason: str) -> AgreementCoefficient:
    return AgreementCoefficient(value=None, se=None, low=None, high=None, reason=reason)
