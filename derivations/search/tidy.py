"""Readable forms of terms and conditions. The kernel checks each change but the dropping of units."""

from __future__ import annotations

import operator
from collections import defaultdict
from contextlib import suppress
from functools import reduce
from itertools import combinations
from math import comb

from flint import fmpq

from ..kernel import (
    ALLOWED,
    ONE,
    RELATIONS,
    ZERO,
    NotShown,
    Term,
    add,
    all_of,
    any_of,
    call,
    exp,
    iff,
    is_infinite,
    literal,
    log,
    mul,
    num,
    relation,
    rewrite,
    sqrt,
    var,
)
from ..kernel.rules import NEGATIVE, NIL, POSITIVE, RELATION_OF, Context, Normalizer, Polynomial, Ratio
from .factor_queries import coefficients_in
from .roots import roots

_HIGHEST_ROOT, _LONGEST_MIXTURE = 8, 8
_WEAKER = {"<": ("<", "<="), ">": (">", ">="), "=": ("=", "<=", ">=")}


def tidy(context: Context, term: Term) -> Term:
    """Factored, with logs combined and each factor's sign made positive where that is known."""
    if is_infinite(term):
        return term
    if term.op == "call" and term.data == "tan":
        return call("tan", tidy(context, term.args[0]))
    with suppress(NotShown):
        neat = context.run(lambda form: _Writer(form).ratio(form.ratio(term)))
        inside = context.where_defined(term)
        if neat.size <= 2 * term.size and (
            context.shows(relation(neat, "=", term)) or inside.shows(relation(neat, "=", term))
        ):
            return neat
    return without_units(term)


def without_units(term: Term) -> Term:
    """Without the factors 1 and -1 and the summands 0 that are left when a label is put for y."""
    return rewrite(term, _without_unit)


def _without_unit(node: Term) -> Term:
    if node.op == "neg" and node.args[0].op == "neg":
        return node.args[0].args[0]
    if node.op == "add" and ZERO in node.args:
        return add(*(each for each in node.args if each != ZERO))
    signs = [literal(each) for each in node.args] if node.op == "mul" else []
    if 1 in signs or -1 in signs:
        rest = mul(*(each for each, sign in zip(node.args, signs, strict=True) if sign not in (1, -1)))
        return _without_unit(-rest) if signs.count(-1) % 2 else rest
    return node


def _signed(sign: fmpq | int, term: Term) -> Term:
    return -term if sign < 0 else term


def _sum(summands: list[Term]) -> Term:
    flat = [part for each in summands for part in (each.args if each.op == "add" else (each,))]
    return add(*sorted(flat, key=lambda each: each.op == "neg"))


def _quotient(constant: fmpq, above: list[Term], below: list[Term]) -> Term:
    top = mul(*([num(abs(constant.p))] if abs(constant.p) != 1 else []), *above)
    bottom = mul(*([num(constant.q)] if constant.q != 1 else []), *below)
    return _signed(constant, top if bottom == ONE else top / bottom)


class _Writer:
    def __init__(self, form: Normalizer) -> None:
        self.form, self.ring = form, form.ring

    def ratio(self, ratio: Ratio, *, is_alone: bool = True) -> Term:
        if ratio.top.is_zero():
            return ZERO
        constant, factors = self.ring.factors_of(self.with_lower_roots(ratio))
        powers: dict[str, tuple[Polynomial, fmpq]] = {}
        exponent = self.ring.number(0)
        for factor, whole in factors:
            generator, power = self.ring.as_generator(factor), fmpq(whole)
            if generator and generator.is_call("exp"):
                exponent += generator.args[0].scaled(power)
                continue
            if generator and generator.kind == "root":
                factor, power = generator.args[0].top, power / generator.detail
            elif not generator and self.form.signs.quick(factor) in (NEGATIVE, NEGATIVE | NIL):
                factor, constant = -factor, constant * (-1) ** abs(whole)
            powers[str(factor)] = factor, power + powers.get(str(factor), (factor, 0))[1]
        sides: dict[fmpq, tuple[list[Term], list[Term]]] = defaultdict(lambda: ([], []))
        # eta - 1 reads better than -(1 - eta), but not as one factor of several.
        may_turn = is_alone and sum(power > 0 for _, power in powers.values()) == 1
        for factor, power in sorted(powers.values(), key=lambda pair: self.place(pair[0])):
            if power.q > 1:
                sides[abs(power)][power < 0].append(self.ratio(self.ring.whole(factor)))
                continue
            is_mixed = any(coefficient < 0 for coefficient in factor.coeffs())
            has_sign = self.form.signs.quick(factor) in (POSITIVE, POSITIVE | NIL)
            if constant < 0 and power == 1 and is_mixed and (may_turn or not has_sign):
                factor, constant = -factor, -constant
            scale, written = self.polynomial(factor)
            constant *= scale ** int(power.p)
            sides[fmpq(1)][power < 0].append(written if abs(power) == 1 else written ** int(abs(power.p)))
        above, below = sides.pop(fmpq(1), ([], []))
        for power, (tops, bottoms) in sides.items():
            base = _quotient(fmpq(1), tops, bottoms) if tops else mul(*bottoms)
            (above if tops else below).append(sqrt(base) if power == fmpq(1, 2) else base ** num(power))
        if not exponent.top.is_zero():
            above.append(self.exponential(exponent))
        return _quotient(constant, above, below)

    def with_lower_roots(self, ratio: Ratio) -> Ratio:
        """Both sides times a root, if they then cancel to less: (x - sqrt(x))/(x + sqrt(x)) loses its x."""
        ring, options = self.ring, [ratio]
        for root, _ in ring.powers(ratio.bottom):
            for power in range(1, min(root.detail, _HIGHEST_ROOT)) if root.kind == "root" else ():
                top, bottom = (side * root.polynomial**power for side in (ratio.top, ratio.bottom))
                options.append(ring.fraction(top, bottom))
        return min(
            options,
            key=lambda each: (
                len(each.top) + len(each.bottom),
                each.bottom.total_degree(),
                each.top.total_degree(),
            ),
        )

    def exponential(self, exponent: Ratio) -> Term:
        written = self.ratio(exponent)
        size = written.args[0] if written.op == "neg" else written
        top, bottom = size.args if size.op == "div" else (size, ONE)
        factors = top.args if top.op == "mul" else (top,)
        logs = [each for each in factors if (each.op, each.data) == ("call", "log")]
        if len(logs) != 1 or size == logs[0]:
            return exp(written)
        rest = mul(*(each for each in factors if each not in logs))
        return logs[0].args[0] ** _signed(-(size != written), rest if bottom == ONE else rest / bottom)

    def polynomial(self, polynomial: Polynomial) -> tuple[fmpq, Term]:
        """A constant, and the term that it multiplies."""
        ring = self.ring
        if generator := ring.as_generator(polynomial):
            inner = map(self.ratio, generator.args) if generator.kind == "call" else generator.term.args
            return fmpq(1), generator.term.with_args(inner)
        groups: dict[str, tuple[Polynomial, list[tuple[fmpq, Ratio]]]] = {}
        for generator, degree in ring.powers(polynomial):
            if generator.is_call("log") and degree == 1:
                polynomial, coefficient = coefficients_in(polynomial, generator)
                lead = coefficient.leading_coefficient()
                groups.setdefault(str(coefficient / lead), (coefficient / lead, []))[1].append(
                    (lead, generator.args[0])
                )
        summands = []
        for coefficient, logs in groups.values():
            unit, argument = abs(reduce(fmpq.gcd, (lead for lead, _ in logs))), ring.number(1)
            unit *= 1 if any(lead > 0 for lead, _ in logs) else -1
            for lead, each in logs:
                argument *= each ** int((lead / unit).p)
            if len(groups) == 1 and coefficient.is_one() and polynomial.is_zero():
                return unit, log(self.ratio(argument))
            summands.append(
                _times(self.ratio(ring.whole(coefficient * unit), is_alone=False), log(self.ratio(argument)))
            )
        parts = self.mixture(polynomial) or [monomial * c for c, monomial in ring.monomials(polynomial)]
        summands += (self.ratio(ring.whole(part)) for part in parts)
        return fmpq(1), _sum(summands)

    def place(self, factor: Polynomial) -> bool:
        """Letters come before brackets and functions."""
        generator = self.ring.as_generator(factor)
        return not (generator and generator.kind == "var")

    def mixture(self, polynomial: Polynomial) -> list[Polynomial] | None:
        """Positive summands in p and 1 - p, for each p between 0 and 1, if no more are needed that way."""
        if all(coefficient > 0 for coefficient in polynomial.coeffs()) or len(polynomial) > _LONGEST_MIXTURE:
            return None
        parts, one = [(self.ring.one, polynomial)], self.ring.one
        for generator, degree in self.ring.powers(polynomial):
            share = generator.polynomial
            if generator.kind == "var" and all(
                self.form.signs.quick(p) == POSITIVE for p in (share, one - share)
            ):
                parts = [
                    (basis * share**k * (one - share) ** (degree - k), coefficient)
                    for basis, rest in parts
                    for k, coefficient in enumerate(_bernstein(rest, share, degree))
                    if not coefficient.is_zero()
                ]
                if len(parts) > len(polynomial):
                    return None
        found = []
        for basis, rest in parts:
            if all(coefficient > 0 for coefficient in rest.coeffs()):
                found += [basis * monomial * c for c, monomial in self.ring.monomials(rest)]
            elif len(parts) > 1 and len(rest) == 2 and self.form.signs.quick(rest) == POSITIVE:
                found.append(basis * rest)
            else:
                return None
        return found[::-1] if 1 < len(found) < len(polynomial) else None


def _bernstein(polynomial: Polynomial, variable: Polynomial, degree: int) -> list[Polynomial]:
    """The coefficients of v**k * (1 - v)**(degree - k), for k from 0."""
    plain = []
    for _ in range(degree + 1):
        polynomial, lowest = divmod(polynomial, variable)
        plain.append(lowest)
    return [
        reduce(operator.add, (plain[j] * comb(degree - j, k - j) for j in range(k + 1)))
        for k in range(degree + 1)
    ]


def _times(factor: Term, term: Term) -> Term:
    if factor.op == "neg":
        return -_times(factor.args[0], term)
    return term if factor == ONE else mul(*(factor.args if factor.op == "mul" else (factor,)), term)


def solved_for(context: Context, condition: Term, name: str) -> Term:
    """A relation restated as a bound on one variable, if the kernel finds that to be the same."""
    if condition.op in ("and", "or"):
        return condition.with_args(solved_for(context, part, name) for part in condition.args)
    if condition.op not in RELATIONS or name not in condition.free:
        return condition
    for root in roots(context, condition.args[0] - condition.args[1], name):
        for op in dict.fromkeys((condition.op, condition.op.translate(str.maketrans("<>", "><")))):
            bound = relation(var(name), op, tidy(context, root))
            if context.shows(iff(bound, condition), 2):
                return bound
    return condition


def _joined(regions: list[tuple[Term, ...]]) -> list[tuple[Term, ...]]:
    """With each two regions that differ only in how one pair of terms compares made into one."""
    for first, second in combinations(regions, 2):
        ours, theirs = ([atom for atom in a if atom not in b] for a, b in ((first, second), (second, first)))
        if len(ours) == len(theirs) == 1 and ours[0].args == theirs[0].args and ours[0].op in RELATIONS:
            op = RELATION_OF.get(ALLOWED[ours[0].op] | ALLOWED.get(theirs[0].op, 0))
            both = (*(atom for atom in first if atom in second), *([Term(op, ours[0].args)] if op else []))
            return _joined([both if each is first else each for each in regions if each is not second])
    return regions


def union(context: Context, regions: list[tuple[Term, ...]]) -> Term:
    """A short condition that holds exactly on the regions, each of which is a conjunction."""
    whole = any_of(*(all_of(*region) for region in regions))
    atoms = (
        Term(op, atom.args)
        for region in regions
        for atom in region
        for op in _WEAKER.get(atom.op, (atom.op,))
    )
    kept = [
        atom
        for atom in dict.fromkeys(atoms)
        if all(context.assuming(*region).shows(atom) for region in regions)
    ]
    if not context.assuming(*kept).entails(whole):
        return any_of(*(union(context, [region]) for region in _joined(regions)))
    for atom in sorted(kept, key=lambda each: -len(each.op)):
        others = [other for other in kept if other != atom]
        if context.assuming(*others).shows(atom):
            kept = others
    if len(kept) == 2 and kept[0].args[0] == kept[1].args[0] and {kept[0].op[0], kept[1].op[0]} == {"<", ">"}:
        below, above = sorted(kept, key=lambda each: each.op)
        return all_of(relation(above.args[1], above.op.replace(">", "<"), above.args[0]), below)
    return all_of(*kept)
