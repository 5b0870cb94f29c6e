"""Normal forms of finite sums and products: short ones are written out, and long ones split by linearity."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial

from .definedness import conditions, index_range
from .evaluation import NEGATIVE, NIL, POSITIVE
from .forms import Form, Parts
from .functions import exp, log
from .propositions import Sign
from .ring import Generator, Polynomial, Ratio
from .terms import (
    FALSE,
    ONE,
    SCOPES,
    TRUE,
    ZERO,
    Term,
    any_of,
    bind,
    cases,
    fresh_name,
    indicator,
    is_integer,
    mul,
    negate,
    num,
    range_of,
    relation,
    rename_bound,
    replace,
    rewrite,
    substitute,
    subterms,
    var,
)

LONGEST_WRITTEN_OUT = 200


def fold(form: Form, term: Term) -> Ratio:
    ring, is_sum = form.ring, term.op == "sum"
    body, lower, upper = term.args
    count = (form.ratio(upper) - form.ratio(lower) + ring.number(1)).constant
    total = ring.number(0 if is_sum else 1)
    if count is not None and count <= LONGEST_WRITTEN_OUT:
        for step in range(max(int(count.floor()), 0)):
            item = form.ratio(substitute(body, {term.data: lower + step}))
            total = total + item if is_sum else total * item
        return total
    filled = relation(lower, "<=", upper)
    is_filled = form.signs.entails(form.proposition(filled))
    if not is_filled and form.signs.entails(form.proposition(negate(filled))):
        return total
    parts = form.summands(term)
    # Only a range that is not empty shows that what is taken out of it is defined.
    needs = () if is_filled else (each for outside, _ in parts for each in conditions(outside))
    if not all(
        range_of(each) == (lower, upper) or form.signs.entails(form.proposition(any_of(filled, each)))
        for each in needs
    ):
        return _irreducible(form, term)
    for outside, inside in parts:
        item = form.ratio(outside) * (ring.number(1) if inside == ONE else _irreducible(form, inside))
        total = total + item if is_sum else total * item
    return total


def _irreducible(form: Form, term: Term) -> Ratio:
    """A generator that is the same for equal bounds and bodies, whatever the index is called."""
    ring = form.ring
    depth = _nesting(term.args[0])
    # The body is normalised for every value of this variable, so nothing may be assumed about it.
    name = fresh_name(f"#index{depth}", term.free | form.constrained)
    body = form.ratio(substitute(term.args[0], {term.data: var(name)}))
    lower, upper = map(form.ratio, term.args[1:])
    key = (term.op, name, body.key, lower.key, upper.key)
    if (found := ring.find(key)) is not None:
        return found
    summand, first, last = map(ring.term, (body, lower, upper))
    index = fresh_name(f"#k{depth}", summand.free | first.free | last.free)
    plain = bind(term.op, index, substitute(summand, {name: var(index)}), first, last)
    return ring.adjoin(key, Generator("fold", plain))


def _nesting(term: Term) -> int:
    if term.ops.isdisjoint(("sum", "product")):
        return 0
    return max(map(_nesting, term.args)) + (term.op in ("sum", "product"))


def split(form: Form, term: Term) -> Parts:
    """Take a sum or product apart. The form is that of the context within it.

    Over an empty range each part that is defined is 0, or 1 for a product.
    """
    if term.op == "product":
        return _split_product(form, term)
    body = term.args[0]
    if "cases" not in body.ops:
        return _split_sum(form, form.ratio(body), term)
    return _with_one_index_apart(form, term) or _split_sum(
        form, form.ratio(_with_indicators(form, body)), term
    )


def _count(term: Term) -> Term:
    _, lower, upper = term.args
    return cases((upper - lower + 1, relation(lower, "<=", upper)), (ZERO, TRUE))


def _is_defined(form: Form, known: Collection[Term], term: Term) -> bool:
    return all(each in known or form.signs.entails(form.proposition(each)) for each in conditions(term))


def _with_indicators(form: Form, body: Term) -> Term:
    """What is known here is not about the variables that are bound within the body."""

    def is_defined(value: Term) -> bool:
        return not conditions(value) or (value.free.isdisjoint(bound) and _is_defined(form, (), value))

    bound = {part.data for part in subterms(body) if part.op in SCOPES}
    return rewrite(body, partial(_by_indicator, is_defined))


def _with_one_index_apart(form: Form, term: Term) -> Parts | None:
    """A body that treats one index specially sums as its usual form does, plus the difference at that index.

    The usual form must be defined there too.
    """
    (body, lower, upper), index = term.args, var(term.data)
    for test in subterms(body, inside_binders=False):
        if test.op not in ("=", "!=") or index not in test.args:
            continue
        at, usual = test.args[test.args[0] == index], replace(body, test, TRUE if test.op == "!=" else FALSE)
        if term.data in at.free or conditions(at):
            continue
        is_defined = partial(_is_defined, form, conditions(body))
        if is_defined(usual) or is_defined(usual := form.ring.term(form.ratio(usual))):
            difference = substitute(cases((body - usual, index_range(term)), (ZERO, TRUE)), {term.data: at})
            return [(difference, ONE), *split(form, term.with_args((usual, lower, upper)))]
    return None


def _by_indicator(is_defined: Callable[[Term], bool], term: Term) -> Term:
    """A choice between a and b, both defined throughout, is b + (a - b)*Indicator(condition).

    Of a relation and its opposite, the indicator always takes the same one, so that their sums can cancel.
    """
    if term.op != "cases" or len(term.args) != 4 or term.args[3] != TRUE:
        return term
    chosen, condition, other, _ = term.args
    if not (is_defined(chosen) and is_defined(other)):
        return term
    if condition.op in ("!=", "<=", ">="):
        chosen, condition, other = other, negate(condition), chosen
    return other + (chosen - other) * indicator(condition)


def _only_index(form: Form, monomial: Polynomial, name: str) -> Term | None:
    """The one index at which the monomial may not be 0, if it has a factor Indicator(index = value)."""
    ring = form.ring
    for generator, _ in ring.powers(monomial):
        test = generator.detail
        if generator.kind != "choice" or not isinstance(test, Sign) or not generator.args[1].top.is_zero():
            continue
        varying = [each for each, _ in ring.powers(test.polynomial) if name in each.term.free]
        if test.signs == NIL and len(varying) == 1 and varying[0].kind == "var":
            slope = ring.whole(test.polynomial.derivative(varying[0].index)).constant
            if slope:
                return ring.polynomial_term(varying[0].polynomial - test.polynomial / slope)
    return None


def with_plain_indices(term: Term) -> Term:
    """Shift the index so that the first x[k + c] becomes x[k]."""
    index = var(term.data)
    for part in subterms(term.args[0], inside_binders=False):
        for arg in part.args if part.op == "apply" else ():
            if arg == index:
                return term
            if arg.op == "add" and len(arg.args) == 2 and index in arg.args:
                shift = arg.args[arg.args[0] == index]
                whole = shift.args[0] if shift.op == "neg" else shift
                if whole.op == "num" and whole.data.q == 1:
                    body = substitute(term.args[0], {term.data: index - shift})
                    return term.with_args((body, term.args[1] + shift, term.args[2] + shift))
    return term


def _varies(form: Form, polynomial: Polynomial, name: str) -> bool:
    return any(name in generator.term.free for generator, _ in form.ring.powers(polynomial))


def separated(form: Form, body: Ratio, name: str) -> dict[Term, tuple[Polynomial, Ratio]]:
    """Parts that vary with the variable, or 1, each with its numerator and a constant coefficient."""
    ring = form.ring
    constant, factors = ring.factors(body.bottom)
    fixed, varying = ring.one * constant, ring.one
    for factor, power in factors:
        if _varies(form, factor, name):
            varying *= factor**power
        else:
            fixed *= factor**power
    found: dict[Term, tuple[Polynomial, Ratio]] = {}
    for coefficient, piece in ring.pieces(ring.fraction(body.top, varying)):
        inner = ring.one
        for generator, power in ring.powers(piece.top):
            if name in generator.term.free:
                inner *= generator.polynomial**power
        key = ring.term(Ratio(ring, inner, piece.bottom))
        outer = ring.fraction(piece.top / inner * coefficient, fixed)
        found[key] = inner, found[key][1] + outer if key in found else outer
    return found


def _sum_to_put_outside(form: Form, monomial: Polynomial, outer: Term) -> Generator | None:
    """Finite sums over fixed ranges may change places, so nested ones are put in one order."""

    def rank(fold: Term) -> tuple[bool, str]:
        text = repr([form.ring.term(form.ratio(bound)) for bound in fold.args[1:]])
        return "#" in text, text  # the made-up ranges of outcomes go innermost

    for generator, _ in form.ring.powers(monomial):
        inner = generator.term
        if generator.kind == "fold" and inner.op == "sum" and outer.data in inner.args[0].free - {inner.data}:
            is_fixed = all(outer.data not in bound.free for bound in inner.args[1:])
            if (
                is_fixed
                and all(form.proposition(is_integer(b)) is True for b in inner.args[1:])
                and rank(inner) < rank(outer)
            ):
                return generator
    return None


def _split_sum(form: Form, body: Ratio, term: Term) -> Parts:
    """By linearity. A part that is 0 at all indices but one sums to its value there, if that is in range."""
    (_, lower, upper), parts = term.args, []
    for piece, (numerator, coefficient) in separated(form, body, term.data).items():
        constant = form.ring.term(coefficient)
        if piece == ONE:
            parts.append((constant * _count(term), ONE))
        elif (at := _only_index(form, numerator, term.data)) is not None:
            picked = substitute(cases((piece, index_range(term)), (ZERO, TRUE)), {term.data: at})
            parts.append((constant * picked, ONE))
        elif inner := _sum_to_put_outside(form, numerator, term):
            rest = form.ring.term(form.ratio(piece) / form.ring.whole(inner.polynomial))
            outer = rename_bound(inner.term, {term.data, *term.free, *rest.free})
            swapped = term.with_args((rest * outer.args[0], lower, upper))
            parts.append((constant * outer.with_args((swapped, *outer.args[1:])), ONE))
        else:
            parts.append((constant, with_plain_indices(term.with_args((piece, lower, upper)))))
    return parts


def _split_product(form: Form, term: Term) -> Parts:
    """A product of positive terms is exp of the sum of their logs. Other factors each keep a product."""
    ring, (body, lower, upper) = form.ring, term.args
    constant, factors = ring.factors_of(form.ratio(body))
    fixed, parts = [num(constant)], []
    for factor, power in factors:
        if form.signs.quick(factor) == NEGATIVE:
            factor, fixed = -factor, [*fixed, num((-1) ** abs(power))]
        base = ring.polynomial_term(factor)
        if not _varies(form, factor, term.data):
            fixed.append(base**power)
        elif form.signs.quick(factor) == POSITIVE:
            parts.append((exp(power * bind("sum", term.data, log(base), lower, upper)), ONE))
        elif power == 1:
            parts.append((ONE, term.with_args((base, lower, upper))))
        else:
            parts.append((term.with_args((base, lower, upper)) ** power, ONE))
    return [(mul(*fixed) ** _count(term), ONE), *parts]
