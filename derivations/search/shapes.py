"""What a term's normal form looks like, reported as terms so that tactics can plan with it."""

from __future__ import annotations

from typing import NamedTuple

from ..kernel.context import Context
from ..kernel.evaluation import NEGATIVE, POSITIVE
from ..kernel.normal_form import Normalizer
from ..kernel.propositions import Sign
from ..kernel.ring import Generator, Polynomial
from ..kernel.terms import Term, mul, num


def coefficients_in(polynomial: Polynomial, generator: Generator) -> list[Polynomial]:
    """Its coefficients as a polynomial in one generator, the constant one first."""
    found = []
    while not polynomial.is_zero():
        polynomial, rest = divmod(polynomial, generator.polynomial)
        found.append(rest)
    return found


class Factored(NamedTuple):
    """The term times `positive` is `sign` times the product of the powers in `open`, whose signs are unclear."""

    positive: Term
    sign: int
    open: list[tuple[Term, int]]


def factored(context: Context, term: Term) -> Factored:
    def work(form: Normalizer) -> Factored:
        constant, factors = form.ring.factors_of(form.ratio(term))
        sign, cleared, unclear = (1 if constant >= 0 else -1), [num(1 / abs(constant) if constant else 1)], []
        for factor, power in factors:
            signs, part = form.signs.quick(factor), form.ring.polynomial_term(factor)
            if signs not in (POSITIVE, NEGATIVE):
                signs = _strict_sign(form, factor)
            if signs in (POSITIVE, NEGATIVE):
                cleared.append((part if signs == POSITIVE else -part) ** -power)
                sign *= -1 if signs == NEGATIVE and power % 2 else 1
            else:
                unclear.append((part, power))
        return Factored(mul(*cleared), sign, unclear)

    return context.run(work)


def _strict_sign(form: Normalizer, polynomial: Polynomial) -> int | None:
    used = form.ring.powers(polynomial)
    if all(generator.kind == "var" for generator, _ in used) and any(
        degree % 2 and generator.term.data not in form.constrained for generator, degree in used
    ):
        return None  # it takes both signs, so z3 need not be asked
    return next(
        (signs for signs in (POSITIVE, NEGATIVE) if form.signs.entails(Sign(polynomial, signs))), None
    )


class Part(NamedTuple):
    """A generator of a numerator, its degree there, and the coefficient of that highest power."""

    term: Term
    degree: int
    coefficient: Term

    def is_call(self, *names: str) -> bool:
        return self.term.op == "call" and self.term.data in names


def parts_of(context: Context, term: Term) -> list[Part]:
    def work(form: Normalizer) -> list[Part]:
        ring, top = form.ring, form.ratio(term).top
        return [
            Part(generator.term, degree, ring.polynomial_term(coefficients_in(top, generator)[-1]))
            for generator, degree in ring.powers(top)
        ]

    return context.run(work)


def polynomial_coefficients(context: Context, term: Term, name: str) -> list[Term] | None:
    """Its coefficients as a polynomial in the variable, the constant one first; None if it is not one."""

    def work(form: Normalizer) -> list[Term] | None:
        ring, ratio = form.ring, form.ratio(term)
        varying = [generator for generator, _ in ring.powers(ratio.top) if name in generator.term.free]
        if name in ring.polynomial_term(ratio.bottom).free or any(each.kind != "var" for each in varying):
            return None
        tops = coefficients_in(ratio.top, varying[0]) if varying else [ratio.top]
        return [ring.term(ring.fraction(top, ratio.bottom)) for top in tops]

    return context.run(work)
