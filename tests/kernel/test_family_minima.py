from functools import partial

import pytest
from kernel.scene import given, refused, span, term

from derivations.kernel.families import Index
from derivations.kernel.family_minima import (
    above_infimum,
    at_equal_levels,
    at_or_above_a_level,
    at_some_level,
    entry_by_entry,
    with_scores,
    with_value,
)
from derivations.kernel.reductions import Gauge, Program, Separation, reduced
from derivations.kernel.replay import replay
from derivations.kernel.solutions import assembled
from derivations.kernel.terms import ONE, ZERO, Head
from derivations.search.family_tactics import family_tactic
from derivations.search.minimum_search import Landscape
from derivations.search.piece_tactics import tactic_for

SCORES, N = Head("F", indexed=True), term("n")
INDEX = Index("j", ONE, N)
KNOWN = ("n in Integers", "n >= 2", INDEX.every(term("p[j] > 0")), "Sum(p[j], (j, 1, n)) = 1")
LOG_SCORE = "-Sum(p[i]*log(F[i]), (i, 1, n))"
SOFTMAX = "log(Sum(exp(F[i]), (i, 1, n))) - Sum(p[i]*F[i], (i, 1, n))"


def on_the_simplex(objective=LOG_SCORE, each="-p[j]*log(t)", within="(0, oo)", known=KNOWN, total=ONE):
    program = Program(term(objective), SCORES, N, span("(0, oo)"), ONE)
    form = Separation(INDEX, "t", term(each), ZERO, term("t"), total, span(within))
    return reduced(given(*known), program, form, family_tactic)


def by_a_shift(objective=SOFTMAX, bounds="(-oo, oo)", degree=ONE):
    gauge = Gauge(True, degree)
    form = Separation(INDEX, "t", term("-p[j]*t"), ZERO, term("exp(t)"), ONE, span(bounds), gauge)
    return reduced(given(*KNOWN), Program(term(objective), SCORES, N, span(bounds)), form, family_tactic)


def optimum(reduction, point, multiplier):
    return at_equal_levels(given(*KNOWN), reduction, term(point), term(multiplier), (), family_tactic)


def test_gibbs_inequality_has_one_multiplier_and_replays():
    best, least = optimum(on_the_simplex(), "p[j]", "-1"), term("-p[j]*log(p[j])")
    replay(with_value(given(*KNOWN), best, least, INDEX.total(least), (), family_tactic))
    with refused():
        with_value(given(*KNOWN), best, least, ZERO, (), family_tactic)


def test_only_an_allowed_family_is_above_the_infimum():
    best, least = optimum(on_the_simplex(), "p[j]", "-1"), term("-p[j]*log(p[j])")
    valued = with_value(given(*KNOWN), best, least, INDEX.total(least), (), family_tactic)
    allowed = given(*KNOWN, *best.reduction.program.allowed(INDEX.name))
    assert above_infimum(allowed, valued).statement.args == (term(LOG_SCORE), valued.value)
    with refused():
        above_infimum(given(*KNOWN), valued)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param({"each": "-2*p[j]*log(t)"}, id="another term"),
        pytest.param({"within": "(0, 1/2)"}, id="span leaves allowed entries out"),
        pytest.param({"within": "(-1, oo)"}, id="span beyond the bounds"),
        pytest.param({"total": term("2")}, id="another total"),
        pytest.param({"each": "-p[j]*log(F[j])"}, id="the family in a term"),
        pytest.param({"known": (KNOWN[0], "n >= 1", *KNOWN[2:])}, id="a single entry"),
        pytest.param({"known": (*KNOWN, "t > 1")}, id="a premise on the entry's name"),
    ],
)
def test_a_wrong_separation_is_refused(change):
    with refused():
        on_the_simplex(**change)


@pytest.mark.parametrize(("point", "multiplier"), [("1/n", "-1"), ("2*p[j]", "-1/2"), ("1/n", "-n*p[j]")])
def test_a_point_must_be_stationary_and_feasible_under_one_multiplier(point, multiplier):
    with refused():
        optimum(on_the_simplex(), point, multiplier)


def test_a_stationary_maximum_is_refused():
    with refused():
        optimum(on_the_simplex(LOG_SCORE[1:], "p[j]*log(t)"), "p[j]", "1")


def test_levels_that_may_not_meet_are_refused():
    assert at_some_level(given(*KNOWN), on_the_simplex(), family_tactic).level is not None
    with refused():
        at_some_level(
            given(*KNOWN),
            on_the_simplex("Sum(F[i]**2 + 9*p[i]*F[i], (i, 1, n))", "t**2 + 9*p[j]*t"),
            family_tactic,
        )


def test_an_entry_cannot_rest_at_an_open_bound():
    with refused():
        at_or_above_a_level(given(*KNOWN), on_the_simplex(), family_tactic)


def test_scores_may_differ_from_the_point_by_the_gauge_alone():
    best = optimum(by_a_shift(), "log(p[j])", "-1")
    replay(with_scores(given(*KNOWN), best, term("log(p[j]) + 7"), (), family_tactic))
    with refused():
        with_scores(given(*KNOWN), best, term("2*log(p[j])"), (), family_tactic)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param({"objective": f"{SOFTMAX} + log(Sum(exp(F[i]), (i, 1, n)))"}, id="a shift matters"),
        pytest.param({"bounds": "(-oo, 0)"}, id="bounded entries"),
        pytest.param({"degree": term("2")}, id="another degree"),
    ],
)
def test_a_wrong_gauge_is_refused(change):
    with refused():
        by_a_shift(**change)


def squares_entry_by_entry(
    total="n", point="1", multiplier="2", solved=None, within="(-oo, oo)", given_too=()
):
    """The least sum of squares with this total. `solved` is the scalar problem whose solution is offered."""
    context, line, total = given(*KNOWN[:2]), span("(-oo, oo)"), total and term(total)
    form = Separation(INDEX, "t", term("t**2"), ZERO, term("t"), total, line)
    program = Program(term("Sum(F[i]**2, (i, 1, n))"), SCORES, N, line, total)
    reduction = reduced(context, program, form, family_tactic)
    numbers, objective = given(*given_too), form.lagrangian(term(solved or multiplier))
    regions = Landscape(numbers, objective, "t", span(within), None).regions()
    minima = [(region.conditions, region.minimum) for region in regions]
    solution = assembled(numbers, minima, partial(tactic_for, "t", None))
    return partial(
        entry_by_entry,
        context,
        reduction,
        solution,
        point and term(point),
        term(multiplier),
        (),
        family_tactic,
    )


@pytest.mark.parametrize("change", [{}, {"total": None, "point": None, "multiplier": "0"}], ids=str)
def test_entries_that_are_each_best_are_best_together(change):
    replay(squares_entry_by_entry(**change)())


@pytest.mark.parametrize(
    "change",
    [
        pytest.param({"multiplier": "4"}, id="the point is not best"),
        pytest.param({"point": "2", "multiplier": "4"}, id="the point misses the total"),
        pytest.param({"multiplier": "4", "solved": "2"}, id="the solution for another multiplier"),
        pytest.param({"multiplier": "0", "within": "[1, oo)"}, id="the solution on a smaller domain"),
        pytest.param({"given_too": ("c > 0",)}, id="the solution under a further premise"),
        pytest.param({"point": None, "multiplier": "0"}, id="a total but no point"),
        pytest.param({"total": None}, id="a multiplier but no total"),
        pytest.param({"total": None, "point": None}, id="a multiplier alone"),
    ],
)
def test_entries_must_solve_this_problem_and_meet_its_total(change):
    rule = squares_entry_by_entry(**change)
    with refused():
        rule()
