"""`bayes_rule`."""

import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import derivations as dv

COSTS = [[0, 1, 4], [2, 0, 1], [5, 1, 0]]
WEIGHTS = [1, 2, 3]
three_probabilities = st.lists(st.integers(1, 6), min_size=3, max_size=3).map(
    lambda counts: [Fraction(count, sum(counts)) for count in counts]
)


@pytest.mark.parametrize("count", [2, 5, 20])
def test_the_balanced_rule_is_the_greatest_likelihood(count):
    rule = dv.bayes_rule(count, weight="balanced")
    assert rule.status == "proved"
    assert rule.to_dict()["rule"] == "predict the class of greatest likelihood"
    assert f"P(y={count}|x)/P(y={count}) = P(x|y={count})/P(x)" in rule.steps[-1].formula


@pytest.fixture(scope="module")
def rules():
    return dv.bayes_rule(3), dv.bayes_rule(3, weight="balanced"), dv.bayes_rule(weight=WEIGHTS, costs=COSTS)


def best(values):
    return tuple(label for label, value in enumerate(values, 1) if value == max(values))


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(three_probabilities, three_probabilities)
def test_at_gives_every_class_of_least_risk(rules, posteriors, priors):
    plain, balanced, costed = rules
    assert plain.at(posteriors) == best(posteriors)
    assert balanced.at(posteriors, priors) == best([p / q for p, q in zip(posteriors, priors, strict=True)])
    gains = [-sum(posteriors[j] * WEIGHTS[j] * COSTS[j][k] for j in range(3)) for k in range(3)]
    assert costed.at(posteriors) == best(gains)


def test_a_cost_matrix_gives_a_proved_comparison_for_each_pair():
    rule = dv.bayes_rule(costs=[[0, 1], ["c", 0]], assume="c > 0")
    assert [step.formula for step in rule.steps] == ["R(1) <= R(2) <=> P(y=1|x) >= c*P(y=2|x)"]
    assert json.loads(json.dumps(rule.to_dict()))["status"] == "proved"
    assert [rule.at([0.75, 0.25], c=c) for c in (2, 3, 4)] == [(1,), (1, 2), (2,)]


def test_a_further_action_gives_chows_rule():
    rule = dv.bayes_rule(costs=[[0, 1, 1, "d"], [1, 0, 1, "d"], [1, 1, 0, "d"]], assume="0 < d < 1/2")
    assert rule.status == "proved"
    assert "R(2) <= R(4) <=> P(y=2|x) >= 1 - d" in [step.formula for step in rule.steps]
    assert rule.to_dict()["rule"].endswith("at least 1 - d, and otherwise take action 4")
    assert [rule.at([0.1, 0.7, 0.2], d=d) for d in (0.2, 0.3, 0.4)] == [(4,), (2, 4), (2,)]


def test_unequal_costs_are_not_called_chows_rule():
    rule = dv.bayes_rule(costs=[[0, 4, 1], [8, 0, 1]])
    assert [step.formula.partition("<=> ")[2] for step in rule.steps[1:]] == [
        "P(y=1|x) >= 7/8",
        "P(y=2|x) >= 3/4",
    ]
    assert rule.to_dict()["rule"] == "take the action k of least R(k)"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "classes must be"),
        ({"classes": 21}, "from 2 to 20"),
        ({"classes": 3, "weight": [1, 2]}, "each of the 3 classes"),
        ({"weight": [1, 0]}, "must be positive, but for y = 2"),
        ({"weight": [1, "w"]}, "must be positive"),
        ({"classes": 2, "weight": "even"}, "weight must be"),
        ({"costs": [[0, 1], [1]]}, "each row of costs"),
        ({"costs": [[0, "P(H)"], [1, 0]]}, "must hold numbers"),
        ({"costs": [[0, "1/0"], [1, 0]]}, "must be defined"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(dv.InputError, match=message):
        dv.bayes_rule(**arguments)


def test_bad_values_name_their_cause(rules):
    with pytest.raises(dv.InputError, match="needs the priors"):
        rules[1].at([0.2, 0.3, 0.5])
    with pytest.raises(dv.InputError, match="sum to 1"):
        rules[0].at([0.2, 0.3, 0.6])
