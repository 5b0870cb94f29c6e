"""Expectations, sums and integrals are linear. This spreads them out, so that their parts can be compared."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import product

from ...kernel import ONE, ZERO, Term, add, bind, literal, map_args, mul, rewrite, substitute, subterms, var
from ..formulas.atoms import is_indexed, is_moment, label

_MOST_MONOMIALS, _HIGHEST_POWER = 200, 4
_USUALLY_RANDOM = frozenset(("x", "y", "z", "u", "w", "epsilon", "e"))
Monomial = tuple[Term, tuple[Term, ...]]  # the constant coefficient, and the factors that vary
Varies = Callable[[Term], bool]


def _monomials(term: Term, varies: Varies) -> list[Monomial]:
    if not varies(term):
        return [(term, ())]
    op, args = term.op, term.args
    if op == "add":
        return [each for arg in args for each in _monomials(arg, varies)]
    if op == "neg":
        return [(-coefficient, factors) for coefficient, factors in _monomials(args[0], varies)]
    if op == "div":
        below = _monomials(args[1], varies)
        divisor, rest = below[0] if len(below) == 1 else (ONE, (args[1],))
        return [(c / divisor, (*f, *(ONE / each for each in rest))) for c, f in _monomials(args[0], varies)]
    count = literal(args[1]) if op == "pow" else None
    if op == "mul" or (count is not None and count.q == 1 and 1 <= count <= _HIGHEST_POWER):
        found: list[Monomial] = [(ONE, ())]
        for factor in args if count is None else [args[0]] * int(count.p):
            options = _monomials(factor, varies)
            if len(found) * len(options) > _MOST_MONOMIALS:
                return [(ONE, (term,))]
            found = [(_times(a, b), f + g) for (a, f), (b, g) in product(found, options)]
        return found
    return [(ONE, (term,))]


def _times(first: Term, second: Term) -> Term:
    return second if first == ONE else first if second == ONE else first * second


def _core(factors: Sequence[Term]) -> Term:
    counts = sorted(Counter(factors).items(), key=lambda pair: repr(pair[0]))
    return mul(*(factor if count == 1 else factor**count for factor, count in counts))


def _atoms(term: Term, *, past_moments: bool) -> Iterator[Term]:
    if is_moment(term) and not past_moments:
        return
    if term.op == "var" or (term.op == "apply" and not is_moment(term)):
        yield term
    elif term.op != "prob":
        for arg in term.args:
            yield from _atoms(arg, past_moments=past_moments)


def _stem(atom: Term) -> str:
    return str(atom.data if atom.op == "var" else atom.data.name).partition("_")[0]


def random_atoms(terms: Sequence[Term], declared: Set[str]) -> frozenset[Term]:
    """What may vary under an expectation. A name that also stands outside all of them is a constant."""
    outside = {atom for term in terms for atom in _atoms(term, past_moments=False)}
    atoms = {atom for term in terms for atom in _atoms(term, past_moments=True)}
    drawn = " ".join(_drawn(part) for term in terms for part in subterms(term) if is_moment(part))

    def is_certain(atom: Term) -> bool:
        names = (label(atom), f"{atom.data.name}_i") if is_indexed(atom) else (label(atom),)
        if not declared.isdisjoint(names) or f"_{names[0]}_" in drawn or _stem(atom) in ("X", "Y", "Z"):
            return True
        return any(is_certain(each) for arg in atom.args for each in _atoms(arg, past_moments=False))

    certain = set(filter(is_certain, atoms))
    found = certain | {atom for atom in atoms - outside if not certain or _looks_random(atom)}
    return frozenset(found | {atom for atom in atoms if not found.isdisjoint(map(var, atom.free))})


def _drawn(moment: Term) -> str:
    """The theta of an expectation over `theta ~ p` or `theta | x`."""
    match = re.match(r"E_of(_.+?_)(?:sim|given)_", moment.data.name) if moment.op == "apply" else None
    return match[1] if match else ""


def _looks_random(atom: Term) -> bool:
    is_function = atom.op == "apply" and not atom.data.indexed
    return is_function or _stem(atom)[0].isupper() or _stem(atom) in _USUALLY_RANDOM or "_hat" in label(atom)


def doubtful_constants(terms: Sequence[Term], declared: Set[str]) -> set[Term]:
    """What is taken to be constant, though it looks random or has a moment of its own."""
    moments = [part for term in terms for part in subterms(term) if is_moment(part)]
    if not moments:
        return set()
    outside = {atom for term in terms for atom in _atoms(term, past_moments=False)}
    inside = {atom for moment in moments for atom in _atoms(moment, past_moments=True)}
    alone = {arg for moment in moments for arg in moment.args} - outside
    tags = " ".join(f"{moment.data.name}_" for moment in moments if moment.op == "apply")
    constants = inside - random_atoms(terms, declared)
    return {atom for atom in constants if _looks_random(atom) or atom in alone or f"_{label(atom)}_" in tags}


def spread_moments(term: Term, random: Set[Term]) -> Term:
    """Each expectation is then of a product of random factors, and no variance is left."""

    def varies(part: Term, outer: Term) -> bool:
        if is_moment(part):
            return part.op == "apply" and (part.data, part.args[1:]) != (outer.data, outer.args[1:])
        return part in random or part.op == "prob" or any(varies(arg, outer) for arg in part.args)

    def mean(body: Term, outer: Term) -> Term:
        parts = []
        for coefficient, factors in _monomials(body, lambda part: varies(part, outer)):
            core = _core(factors)
            if core.op == "sum" and not any(varies(end, outer) for end in core.args[1:]):
                core = core.with_args((mean(core.args[0], outer), *core.args[1:]))
            elif factors:
                core = outer.with_args((core, *outer.args[1:]))
            parts.append(_times(coefficient, core))
        return add(*parts)

    def spread(node: Term) -> Term:
        if node.op in ("variance", "covariance"):
            first, last, plain = node.args[0], node.args[-1], Term("expect", (ONE,))
            return mean(first * last, plain) - mean(first, plain) * mean(last, plain)
        return mean(node.args[0], node) if is_moment(node) else node

    return rewrite(term, spread)


def spread_folds(term: Term) -> Term:
    """The same for sums and integrals."""

    def spread(node: Term) -> Term:
        if node.op not in ("sum", "integral"):
            return node
        body, lower, upper = node.args
        parts = []
        for coefficient, factors in _monomials(body, lambda part: node.data in part.free):
            length = upper - lower + 1 if node.op == "sum" else upper - lower
            is_plain = not factors and "oo" not in length.ops
            parts.append(
                _times(coefficient, length if is_plain else node.with_args((_core(factors), lower, upper)))
            )
        return add(*parts)

    return rewrite(term, spread)


def _is_operator(term: Term) -> bool:
    return term.op in ("sum", "integral", "limit", "expect") or (term.op == "apply" and is_moment(term))


def _has_operator(term: Term) -> bool:
    return _is_operator(term) or any(map(_has_operator, term.args))


def pointwise(left: Term, right: Term, declared: Set[str]) -> tuple[list[Term], list[Term]] | None:
    """Equations between integrands, summands and the rest that give `left = right`, with their premises."""
    sides: dict[Term | None, tuple[list[Term], list[Term]]] = {}
    place, fixed = var("point_"), list[Term]()
    for side, term in enumerate((left, right)):
        for coefficient, factors in _monomials(term, _has_operator):
            key, part = None, _times(coefficient, _core(factors))
            if len(factors) == 1 and _is_operator(operator := factors[0]):
                if is_moment(operator):
                    key, body = operator.with_args((ONE, *operator.args[1:])), operator.args[0]
                else:
                    key = bind(operator.op, place.data, ONE, *operator.args[1:])
                    body = substitute(operator.args[0], {operator.data: place})
                part = _times(coefficient, body)
                fixed += [coefficient] * is_moment(operator)
            sides.setdefault(key, ([], []))[side].append(part)
    if not any(key and all(pair) for key, pair in sides.items()):
        return None
    means = [key for key in sides if key and is_moment(key)]
    outside = {atom for term in (left, right) for atom in _atoms(term, past_moments=False)}
    if means and outside & random_atoms((left, right), declared):  # it cannot be moved into a mean
        return None
    if means and any(
        map(_is_conditional, (*fixed, *(part for side in sides.get(None, ()) for part in side)))
    ):
        return None
    if len(means) == 1 and None in sides:  # a constant is its own mean
        for mine, rest in zip(sides[means[0]], sides.pop(None), strict=True):
            mine += rest
    equations = [
        Term("=", tuple(add(*parts) if parts else ZERO for parts in pair)) for pair in sides.values()
    ]
    ranges = [key for key in sides if key and not is_moment(key)]
    return equations, list(_inside(ranges[0], place)) if len(ranges) == 1 else []


def _is_conditional(term: Term) -> bool:
    """Whether it has a probability or a conditional mean, which an outer expectation may average."""
    if is_moment(term):
        return term.op == "apply"
    return term.op == "prob" or any(map(_is_conditional, term.args))


def _inside(fold: Term, place: Term) -> Iterator[Term]:
    lower, upper = fold.args[1:]
    if fold.op == "sum":
        yield Term("integer", (place,))
        yield from (
            Term("<=", pair) for pair in ((lower, place), (place, upper)) if "oo" not in add(*pair).ops
        )
    elif fold.op == "integral" and (start := literal(lower)) is not None:
        end = literal(upper)
        if upper.op == "oo" or (end is not None and start < end):
            yield Term("<", (lower, place))
            yield from [Term("<", (place, upper))] * (end is not None)


def factored_means(term: Term) -> Term:
    """Spread moments as they would be if all random names were independent."""
    if term.op == "expect" and term.args[0].op == "mul":
        return mul(*(Term("expect", (factor,)) for factor in term.args[0].args))
    return map_args(term, factored_means)
