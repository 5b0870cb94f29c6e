"""Notation that authors use without defining it. A step that rests on it says so."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from ....kernel import ONE, PI, TRUE, Head, Term, absolute, apply, exp, indicator, relation, sqrt, var
from ....notation import read_formula
from ...formulas.atoms import Law, is_name, label, name_of, parts, plain_text
from .ingredients import contains
from .scopes import Equation, Region, Scope, Trait
from .setting import Setting
from .unfolding import Unfolder

_NORMAL = "exp(-(x - a)**2/(2*b))/sqrt(2*pi*b)"
_BETA = "gamma(a + b)/(gamma(a)*gamma(b))*x**(a - 1)*(1 - x)**(b - 1)"
_GAMMA = ("b**a/gamma(a)*x**(a - 1)*exp(-b*x)", "x**(a - 1)*exp(-x/b)/(gamma(a)*b**a)")
# By the usual names: what it is, and its density at x in each convention for the parameters a and b.
_DENSITIES = {
    **dict.fromkeys(("N", "N_cal"), ("normal", (_NORMAL, "exp(-(x - a)**2/(2*b**2))/(sqrt(2*pi)*b)"))),
    **dict.fromkeys(("Gam", "Gamma", "Ga"), ("gamma", _GAMMA)),
    **dict.fromkeys(("Bet", "Beta"), ("beta", (_BETA,))),
    **dict.fromkeys(("Bin", "Binomial"), ("binomial", ("binomial(a, x)*b**x*(1 - b)**(a - x)",))),
    **dict.fromkeys(("Poiss", "Poi", "Poisson"), ("Poisson", ("a**x*exp(-a)/factorial(x)",))),
    **dict.fromkeys(("Bern", "Bernoulli"), ("Bernoulli", ("a**x*(1 - a)**(1 - x)",))),
}
_DELTA = apply(Head("delta", indexed=True), var("i"), var("j"))
_PARAMETERS = tuple(map(var, "xab"))


def note_customs(setting: Setting, scope: Scope) -> None:
    terms, scope.customs = [side.term for side in setting.sides if side.usual], Region()
    origin = scope.origin(setting.chain.signs[0].token.line)
    found = [
        *_means(terms),
        *_kronecker(terms),
        *_averages(terms),
        *_densities(terms, scope, setting.near.has_arrays),
    ]
    for key, value, words in [each for each in found if not Unfolder(scope).about(each[0])]:
        is_density = key.op == "apply" and not is_name(key)
        parameters = key.free if is_density or key == _DELTA else frozenset()
        equation = Equation(key, value, origin, parameters, assumes=words)
        scope.add_equation(equation, scope.units[-1] if is_name(key) else scope.customs)


def _means(terms: list[Term]) -> Iterator[tuple[Term, Term, str]]:
    """Beside a sum of the x_i, x-bar is their mean."""
    names = dict.fromkeys(part for term in terms for part in parts(term, "var", "apply") if is_name(part))
    for mean in (each for each in names if name_of(each).endswith("_bar") and each != terms[0]):
        for fold in (fold for term in terms for fold in parts(term, "sum")):
            entry = apply(Head(name_of(mean).removesuffix("_bar"), indexed=True), var(fold.data))
            body, first, count = fold.args
            if first == ONE and count.op == "var" and contains(body, entry) and mean.args in ((), (count,)):
                yield mean, fold.with_args((entry, first, count)) / count, f"{label(mean)} is the mean"
                break


def _kronecker(terms: list[Term]) -> Iterator[tuple[Term, Term, str]]:
    if any(
        each.data == _DELTA.data and len(each.args) == 2 for term in terms for each in parts(term, "apply")
    ):
        yield _DELTA, indicator(relation(var("i"), "=", var("j"))), "delta is Kronecker's"


def _averages(terms: list[Term]) -> Iterator[tuple[Term, Term, str]]:
    """Beside a sum or an integral with the density q(x), an expectation under q is one too."""
    folds = [fold for term in terms for fold in parts(term, "sum", "integral") if fold.args[1].op == "end"]
    for mean in dict.fromkeys(part for term in terms for part in parts(term, "mean") if part.args[1] == TRUE):
        for fold in (each for each in folds if each.data in mean.args[0].free):
            weights = (each for each in parts(fold.args[0], "prob", "apply") if fold.data in each.free)
            if weight := next((each for each in weights if _is_density_of(mean.data, each, fold.data)), None):
                yield mean, fold.with_args((weight * mean.args[0], *fold.args[1:])), ""
                break


def _is_density_of(law: Law, weight: Term, name: str) -> bool:
    """Whether the subscript is q, q(x) or x ~ q(x) for the weight q(x), letter for letter."""
    written, wanted = (re.findall(r"[a-z]+", text.lower()) for text in (law.text, plain_text(weight)))
    written = written[1:] if law.text.startswith(f"{name} ~") else written
    return wanted[0] in written[:1] and (
        written == wanted or written == [each for each in wanted if each != name]
    )


@cache
def _formula(text: str) -> Term:
    return read_formula(f"0 = {text}").term.args[1]


def _densities(terms: list[Term], scope: Scope, has_arrays: bool) -> Iterator[tuple[Term, Term, str]]:
    """Such as N(x; a, b) and Beta(x | a, b)."""
    uses = {name_of(part): part for term in terms for part in parts(term, "apply")}
    for name, use in uses.items():
        stem, _, separator = name.rpartition("_")
        if separator not in ("with1", "given1") or stem not in _DENSITIES:
            continue
        kind, texts = _DENSITIES[stem]
        values = list(map(_formula, texts))
        declared = [scope.declaration(each) for each in sorted(use.free)]
        if kind == "normal" and (has_arrays or any(Trait.ARRAY in each.traits for each in declared)):
            values = [_normal_of_vectors(terms)]
        key = apply(Head(name), *_PARAMETERS[: len(use.args)])
        if len(use.args) == len(_formula(texts[0]).free):
            yield from (
                (key, each, f"{stem.removesuffix('_cal')} is the {kind} density") for each in reversed(values)
            )


def _normal_of_vectors(terms: list[Term]) -> Term:
    x, mean, covariance = _PARAMETERS
    powers = (each for term in terms for each in parts(term, "pow") if "pi" in each.args[0].ops)
    size = next((var(name) for each in powers for name in sorted(each.args[1].free)), var("n"))
    form = Term("mul", (Term("transpose", (x - mean,)), covariance**-ONE, x - mean))
    return exp(-form / 2) / sqrt((2 * PI) ** size * absolute(covariance))
