"""Writes a polynomial as a sum of parts A + B - 2*sqrt(A*B) and of monomials, none of which is negative.

That covers the inequalities of the means in any number of variables, on which z3 gives up beyond three.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations, islice, product

from ..kernel import Term, mul, num
from ..kernel.rules import NEGATIVE, Context, Normalizer

Exponents = tuple[int, ...]
_MOST_MONOMIALS, _MOST_PARTS, _MOST_CANDIDATES = 220, 2500, 20_000
_RESOURCES = 1_000_000


def square_parts(context: Context, polynomial: Term) -> list[Term]:
    """Parts that add up to the term, or none."""
    found = context.run(lambda form: _table(form, polynomial))
    if found is None:
        return []
    bases, unsigned, table = found
    degrees = [sum(each) for each in table]
    box = product(*(range(max(column) + 1) for column in zip(*table, strict=True)))
    within = (e for e in islice(box, _MOST_CANDIDATES) if min(degrees) <= sum(e) <= max(degrees))
    never_negative = [
        e for e in within if all(plus or k % 2 == 0 for plus, k in zip(unsigned, e, strict=True))
    ]
    if len(never_negative) > _MOST_MONOMIALS:
        return []

    def monomial(exponents: Exponents) -> Term:
        return mul(*(base**k for base, k in zip(bases, exponents, strict=True) if k))

    parts: list[dict[Exponents, int]] = [{each: 1} for each in never_negative]
    for first, second in combinations(never_negative, 2):
        if all((i + j) % 2 == 0 for i, j in zip(first, second, strict=True)):
            middle = tuple((i + j) // 2 for i, j in zip(first, second, strict=True))
            parts += ({first: 1, second: 1, middle: c} for c in ((-2,) if all(unsigned) else (-2, 2)))
    context.session.spend(10 * len(parts))
    weights = _weights(parts, table) if len(parts) <= _MOST_PARTS else []
    return [
        num(weight.numerator, weight.denominator) * sum((c * monomial(e) for e, c in part.items()), num(0))
        for weight, part in zip(weights, parts, strict=False)
        if weight
    ]


def _table(form: Normalizer, term: Term) -> tuple[list[Term], list[bool], dict[Exponents, Fraction]] | None:
    """The unknowns, which are never negative, and the coefficients. x counts as a power of its root."""
    ring, ratio = form.ring, form.ratio(term)
    used = [generator for generator, _ in ring.powers(ratio.top)]
    if not ratio.bottom.is_one() or len(used) < 3:
        return None
    radicands = {ring.as_generator(each.args[0].top): each for each in used if each.kind == "root"}
    bases = [each for each in used if each not in radicands]
    table: dict[Exponents, Fraction] = {}
    for exponents, coefficient in ratio.top.terms():
        powers = {each: int(exponents[each.index]) for each in bases}
        for radicand, root in radicands.items():
            powers[root] = powers.get(root, 0) + (
                root.detail * int(exponents[radicand.index]) if radicand else 0
            )
        table[tuple(powers[each] for each in bases)] = Fraction(int(coefficient.p), int(coefficient.q))
    unsigned = [not form.signs.quick(each.polynomial) & NEGATIVE for each in bases]
    return [each.term for each in bases], unsigned, table


def _weights(parts: list[dict[Exponents, int]], table: dict[Exponents, Fraction]) -> list[Fraction]:
    """Non-negative weights under which the parts add up to the table: a linear program, put to z3."""
    import z3

    rows: dict[Exponents, list[str]] = {each: [] for each in table}
    for place, part in enumerate(parts):
        for exponents, coefficient in part.items():
            rows.setdefault(exponents, []).append(f"(* {_number(Fraction(coefficient))} w{place})")
    script = [f"(declare-const w{place} Real)(assert (>= w{place} 0.0))" for place in range(len(parts))]
    for exponents, row in rows.items():
        script.append(f"(assert (= (+ 0.0 {' '.join(row)}) {_number(table.get(exponents, Fraction()))}))")
    solver = z3.SolverFor("QF_LRA", ctx=z3.Context())
    solver.set(rlimit=_RESOURCES, timeout=2000, ctrl_c=False)
    solver.from_string("".join(script))
    if solver.check() != z3.sat:
        return []
    model = solver.model()
    values = {each.name(): model[each].as_fraction() for each in model.decls()}
    return [values.get(f"w{place}", Fraction()) for place in range(len(parts))]


def _number(value: Fraction) -> str:
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text
