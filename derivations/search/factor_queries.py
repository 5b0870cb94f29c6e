"""What a term's normal form looks like, reported as terms so that tactics can plan with it."""

from __future__ import annotations

from typing import NamedTuple

from ..kernel import ZERO, Term, mul, num
from ..kernel.rules import NEGATIVE, POSITIVE, Context, Generator, Normalizer, Polynomial, Sign, separated


def coefficients_in(polynomial: Polynomial, generator: Generator) -> list[Polynomial]:
    """Its coefficients as a polynomial in one generator, the constant one first."""
    found = []
    while not polynomial.is_zero():
        polynomial, rest = divmod(polynomial, generator.polynomial)
        found.append(rest)
    return found


class Factored(NamedTuple):
    """The term times `positive` is `sign` times the powers in `open`, whose signs are unclear."""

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
                signs = _strict_sign(form, factor) or signs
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


def linear_parts(context: Context, term: Term, op: str) -> list[tuple[Term, Term]]:
    """Pairs of a coefficient and a sum or integral, if the term is linear in those."""

    def work(form: Normalizer) -> list[tuple[Term, Term]]:
        ring, ratio, found = form.ring, form.ratio(term), []
        for generator in (each for each, _ in ring.powers(ratio.top) if each.term.op == op):
            slope = ring.term(ring.fraction(ratio.top.derivative(generator.index), ratio.bottom))
            if op in slope.ops:
                return []
            found.append((slope, generator.term))
        return found

    return context.run(work)


def summands_in(context: Context, term: Term, name: str) -> dict[Term, Term]:
    """The term as a sum of parts that vary with the variable, each with a coefficient that does not."""

    def work(form: Normalizer) -> dict[Term, Term]:
        ring = form.ring
        return {key: ring.term(value) for key, (_, value) in separated(form, form.ratio(term), name).items()}

    return context.run(work)


def combinations_for(
    context: Context, target: dict[Term, Term], vectors: list[dict[Term, Term]]
) -> list[Term]:
    """Weights under which the vectors add up to the target, by Gauss-Jordan elimination; or none."""
    keys = dict.fromkeys(key for vector in (target, *vectors) for key in vector)
    rows = [[vector.get(key, ZERO) for vector in (*vectors, target)] for key in keys]
    pivots: dict[int, int] = {}
    for column in range(len(vectors)):
        free = (i for i, row in enumerate(rows) if i not in pivots.values() and row[column] != ZERO)
        if (place := min(free, key=lambda i: rows[i][column].size, default=None)) is None:
            continue
        pivots[column], pivot = place, [context.simplify(each / rows[place][column]) for each in rows[place]]
        rows = [
            [context.simplify(a - row[column] * b) for a, b in zip(row, pivot, strict=True)] for row in rows
        ]
        rows[place] = pivot
    if any(row[-1] != ZERO for place, row in enumerate(rows) if place not in pivots.values()):
        return []
    return [rows[pivots[column]][-1] if column in pivots else ZERO for column in range(len(vectors))]
