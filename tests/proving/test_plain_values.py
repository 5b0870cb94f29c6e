"""Every result is a small value that keeps no solver alive, and can come back from another process."""

import gc
import pickle
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from types import FunctionType, ModuleType

import pytest
import sympy

import derivations as dv

RESULTS = {
    "minimiser": partial(dv.minimize, "hinge", "balanced"),
    "undecided minimiser": partial(dv.minimize, "squared", budget=10),
    "measure": partial(dv.measure, "d"),
    "designed loss": partial(dv.loss_for, "d"),
    "Bayes rule": partial(dv.bayes_rule, 3, weight="balanced"),
    "derivation": lambda: dv.Theorem(
        "T", risk="(a - F)**2 + F**2", minimizer="a", steps=[dv.Misprint("a + a = 3*a")]
    ).verify(),
}


def kept_alive(value):
    """The objects that it refers to, apart from code."""
    seen, pending = {}, [value]
    while pending:
        each = pending.pop()
        if id(each) not in seen and not isinstance(each, type | ModuleType | FunctionType):
            seen[id(each)] = each
            pending += gc.get_referents(each)
    return list(seen.values())


def assert_light(value, kilobytes):
    objects = kept_alive(value)
    assert [type(each) for each in objects if type(each).__module__.startswith("z3")] == []
    assert sum(map(sys.getsizeof, objects)) < kilobytes * 1000


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("a**2 + b**2 >= a*b", []),
        ("sqrt(x**2) = x", []),
        ("Var(X) = 0", []),
        ("P(H|E) <= 1", []),
        ("sin(x) != 2*x", ["x > 0"]),
    ],
)
def test_a_verdict_takes_kilobytes_and_survives_pickling(claim, assume):
    verdict = dv.prove(claim, assume)
    stored = pickle.dumps(verdict)
    copy = pickle.loads(stored)
    assert_light(verdict, 200)
    assert (copy.to_dict(), copy.explain(), copy.hint) == (verdict.to_dict(), verdict.explain(), verdict.hint)


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_survives_pickling_before_and_after_its_parts_are_worked_out(kind):
    result = RESULTS[kind]()
    early, expected = pickle.dumps(result), (result.to_dict(), result.to_latex())
    assert_light(result, 2000)
    for stored in (early, pickle.dumps(result)):
        copy = pickle.loads(stored)
        assert (copy.to_dict(), copy.to_latex()) == expected


def test_a_document_report_survives_pickling(tmp_path):
    (tmp_path / "notes.md").write_text("$$(x+1)^2 = x^2 + 3x + 1$$\n\n$$a^2 + b^2 \\ge ab$$\n")
    report = dv.check(tmp_path / "notes.md")
    assert [step.status for step in report.steps] == ["refuted", "proved"]
    assert_light(report, 200)
    assert pickle.loads(pickle.dumps(report)).to_dict() == report.to_dict()


def test_results_come_back_from_a_process_pool():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        verdict, minimizer = pool.submit(dv.prove, "a**2 + b**2 >= a*b"), pool.submit(RESULTS["minimiser"])
        assert verdict.result().status == "proved"
        assert (minimizer.result().at(eta=0.3, prior=0.1), minimizer.result().measure) == (1, "sign(l)")


def test_two_dummies_of_one_name_are_two_variables():
    a, b = sympy.Dummy("x"), sympy.Dummy("x")
    assert (dv.prove(a > 0, [b > 0]).status, dv.prove(a > 0, [a > 1]).status) == ("refuted", "proved")
