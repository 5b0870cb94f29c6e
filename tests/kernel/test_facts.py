import pytest
from kernel.scene import given, posed, refused, search, term

from derivations.kernel import logic_rules
from derivations.kernel.evaluation import Undefined
from derivations.kernel.facts import advice, holds, need, need_defined, need_true
from derivations.search.prover import Prover


def test_fact_under_fewer_premises_is_accepted():
    fact = logic_rules.directly(*posed("x > 0; x > 1"), 0)
    assert need(*posed("x > 0; x > 1; y > 0"), lambda *_: fact) is fact


@pytest.mark.parametrize("case", ["x > 2; x > 1", "x > 0", "x > 0; y > 0"])
def test_fact_about_another_goal_or_under_other_premises_is_refused(case):
    fact = logic_rules.directly(*posed("x > 0; x > 1"), 0)
    with refused():
        need(*posed(case), lambda *_: fact)


def test_truth_needs_definedness_as_well():
    context, goal = posed("x/x = 1")
    assert need(context, goal, search).statement == goal
    assert not holds(context, goal)
    with refused():
        need_true(context, goal, search)


@pytest.mark.parametrize("text", ["oo", "x + oo", "log(x)"])
def test_infinite_or_partial_term_is_not_defined(text):
    with refused():
        need_defined(given(), term(text))


def test_advisor_cannot_pass_off_a_finding_as_the_kernels():
    class Alarmist(Prover):
        def prove(self, context, goal):
            raise Undefined

    def ask(*_):
        yield term("x")
        yield term("x + oo")
        raise Undefined

    context = given(advisor=Alarmist())
    assert list(advice(ask, context, term("x"), "x")) == [term("x")]
    with refused():
        need(context, term("x > 0"))
