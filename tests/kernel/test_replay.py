import ast
import pickle
import pickletools
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from kernel.scene import each, given, least_value, point, posed, refused, search, span, term, terms, verdict

import derivations
from derivations.kernel import logic_rules
from derivations.kernel.convexity import convex
from derivations.kernel.extrema import Shape
from derivations.kernel.intervals import Span
from derivations.kernel.proofs import Fact, Leaf, Simplified
from derivations.kernel.replay import replay, steps_of
from derivations.kernel.solutions import Part, assembled, restated
from derivations.kernel.terms import TRUE, ZERO, Term, bind


def ruling_on(case):
    return verdict(case)._judgement.ruling


def forged(item, old, new):
    """The item with `old` changed wherever it stands, so that the forgery agrees with itself."""
    if type(item) is type(old) and item == old:
        return new
    if is_dataclass(item):
        return replace(item, **{f.name: forged(getattr(item, f.name), old, new) for f in fields(item)})
    if isinstance(item, tuple | list):
        parts = [forged(part, old, new) for part in item]
        return getattr(item, "_make", type(item))(parts)
    return item


def assert_rejected(conclusion, old, new):
    replay(conclusion)
    forgery = forged(conclusion, old, new)
    assert forgery != conclusion
    with refused():
        replay(forgery)


def leaves(conclusion):
    return [step for step in steps_of(conclusion) if isinstance(step, Fact) and step.proof is None]


@each("""
    (x + 1)**2 = x**2 + 2*x + 1
    log(x*y) = log(x) + log(y)
    exp(x) >= 1 + x + x**2/2; x >= 0
    Integral(Abs(x), (x, -1, 2)) = 5/2
    Integral(x**a, (x, 0, 1)) = 1/(a + 1); a > -1
    Sum(k**2, (k, 1, n)) = n*(n + 1)*(2*n + 1)/6; n >= 1
    Sum(a[k]*b[k], (k, 1, n))**2 <= Sum(a[k]**2, (k, 1, n))*Sum(b[k]**2, (k, 1, n))
    limit(sin(x)/x, x, 0) = 1
    sqrt(x**2) = x
    Integral(x, (x, 0, a)) = a
    log(x) = 0; x < 0
""")
def test_ruling_is_a_small_plain_value_that_replays(case):
    data = pickle.dumps(ruling_on(case))
    words = {word for _, word, _ in pickletools.genops(data) if isinstance(word, str)}
    assert words.isdisjoint(("Session", "Context", "Ring", "functools"))
    assert len(data) < 50_000
    replay(pickle.loads(data))


@pytest.mark.parametrize(
    ("case", "leaf"),
    [("2*x = x + x", Leaf.NORMAL_FORM), ("x**2 + 1 > 0", Leaf.SIGNS), ("x**2 + y**2 >= x*y", Leaf.Z3)],
)
def test_leaf_names_the_procedure_that_decided_it(case, leaf):
    assert [step.rule for step in leaves(logic_rules.directly(*posed(case), 1))] == [leaf]


def test_changed_statement_is_rejected():
    assert_rejected(ruling_on("x**2 >= x; x >= 1"), term("x**2 >= x"), term("x**2 > x"))


def test_dropped_premise_is_rejected():
    assert_rejected(ruling_on("x**2 >= x; x >= 1"), (term("x >= 1"),), ())


def test_changed_counterexample_is_rejected():
    ruling = ruling_on("sqrt(x**2) = x")
    assert_rejected(ruling, ruling.point, point(x="1"))


def test_dropped_proviso_is_rejected():
    ruling = ruling_on("x/x = 1")
    assert_rejected(ruling, ruling, replace(ruling, provided=()))


def scaled():
    return logic_rules.rearranged(*posed("1/x <= 1; x >= 1"), search, term("x"))


def test_side_condition_is_in_the_proof_but_not_in_the_outline():
    fact = scaled()
    assert term("x > 0") in [step.statement for step in leaves(fact)]
    assert term("x > 0") not in [part.statement for part in fact.parts]


def test_no_side_condition_can_be_dropped():
    fact = scaled()
    answers = fact.proof.answers
    assert len(answers) > len(fact.parts)
    for place in range(len(answers)):
        for gap in ((), (None,)):
            fewer = (*answers[:place], *gap, *answers[place + 1 :])
            assert_rejected(fact, fact.proof, fact.proof._replace(answers=fewer))


def test_changed_certificate_is_rejected():
    fact = logic_rules.by_cases(*posed("Abs(x) >= x"), terms("x >= 0", "x < 0"), search)
    assert_rejected(fact, term("x < 0"), term("x < -1"))
    assert_rejected(fact, fact, replace(fact, certificate=()))


def test_changed_antiderivative_is_rejected():
    ruling = ruling_on("Integral(cos(x), (x, 0, 1)) = sin(1)")
    answers = (
        answer for step in steps_of(ruling) if getattr(step, "proof", None) for answer in step.proof.answers
    )
    candidate = next(answer for answer in answers if isinstance(answer, Term))
    assert_rejected(ruling, candidate, 2 * candidate)


@pytest.mark.parametrize("title", [*Leaf, "cases"])
def test_forged_leaf_is_rejected(title):
    fact = logic_rules.by_logic(*posed("x > 0 and x < 0"), lambda _, goal: Fact((), goal, title))
    with refused():
        replay(fact)


@pytest.mark.parametrize("value", ["x + 1", "x*y/y", "oo", "x > 0"])
def test_simplified_term_must_be_equal_and_defined(value):
    step = Simplified((), term("2*x - x"), term("0 + x"))
    assert_rejected(step, step.value, term(value))


def test_forged_solution_is_rejected():
    context = given()
    minimum = least_value(context, "(x - 1)**2", "(-oo, oo)", ["1"], [Shape(-1), Shape(1)])
    solution = assembled(context, [((), minimum)], search)

    def at(place, by):
        return restated(context, bind("argmin", "x", solution.objective, TRUE, term(place)), by, search)

    replay(at("x = 1", solution))
    moved = replace(solution, parts=(Part((), (minimum.best[0]._replace(span=Span.at(ZERO)),)),))
    for forgery in (moved, replace(moved, proof=None), SimpleNamespace(**vars(moved))):
        fact = at("x = 0", forgery)
        with refused():
            replay(fact)


def test_proof_of_convexity_does_not_serve_another_function():
    fact = convex(given(), term("Abs(x)"), "x", span("(-oo, oo)"), terms("0"), search)
    assert_rejected(fact, term("Abs(x)"), term("-Abs(x)"))


def test_facts_are_built_only_by_the_decorator_and_as_leaves():
    sources = Path(derivations.__file__).parent.rglob("*.py")
    builders = {
        path.name
        for path in sources
        if "Fact(" in (text := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Fact"
    }
    assert builders == {"facts.py", "context.py"}
