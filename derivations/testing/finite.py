"""A theorem at small sizes and over a few outcomes, as formulas in plain numbers.

It shares no code with the translation that proofs use. An entry such as v[2] becomes a name of that spelling.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

import sympy

from ..elaboration import Frame
from ..elaboration.entries import applications
from ..elaboration.frames import common_condition, with_condition
from ..errors import InputError
from ..kernel import (
    ONE,
    PROBABILITY_OPS,
    RELATIONS,
    SCOPES,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    conjuncts,
    implies,
    indicator,
    is_finite_fold,
    map_args,
    moment_parts,
    mul,
    num,
    range_of,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ..notation import to_text
from ..notation.sympy_bridge import from_sympy, to_sympy
from ..probability import bare_names, event_atoms
from ..probability.labels import listed_values
from ..stating.statement import Statement
from ..stating.unknowns import Unknowns
from .strategies import numbers_for
from .trials import EVEN

_LARGEST_SIZE, _SIZES_TRIED, _LONGEST_SUM, _OUTCOMES = 6, 3, 50, 3
_NUMERIC_OPS = frozenset(
    (*RELATIONS, "num", "var", "pi", "add", "mul", "neg", "div", "pow", "call", "cases", "prob", "integer")
) | {"and", "or", "not", "implies", "iff", "true", "false"}


class Finite(NamedTuple):
    """The unknowns are plain names. Any probability that is left is one that a `Distribution` knows."""

    statement: Statement
    assumptions: list[Term]


def cannot(cause: str) -> InputError:
    return InputError(f"check_instances cannot draw instances of this theorem: {cause}")


def finite_cases(statement: Statement, assumptions: Sequence[Term]) -> Iterator[Finite]:
    parts = [part for each in assumptions for part in conjuncts(each)]
    for each in (part for part in parts if part.op == "declare" and part.data not in ("random", "constant")):
        raise cannot(f"it declares {to_text(each)}")
    terms = (statement.objective, *statement.stated, *parts)
    for each in (entry for entry in applications(*terms) if not entry.data.indexed):
        raise cannot(f"{to_text(each)} is an unknown function")
    given = common_condition(terms)
    frame = Frame.of(statement.whole, parts, (*statement.unknowns.names, *bare_names(given)))
    parts = [part for part in parts if part.op != "declare"]
    is_binary = all(map(_suits_a_distribution, terms)) and len(listed_values(parts).get("y", ())) < 3
    if given != TRUE:
        statement = statement.rewritten(lambda term: with_condition(term, TRUE))
        parts = [with_condition(part, TRUE) for part in parts]
    random = frame.roles.random - frame.roles.doubtful
    for sizes in _sizes(statement, parts):
        found = _at_sizes(statement, parts, sizes)
        if any(term.ops & PROBABILITY_OPS for term in terms):
            found = _without_labels(found) if is_binary else _Outcomes(found, random).written_out()
        found = Finite(found.statement.rewritten(_integrated), list(map(_integrated, found.assumptions)))
        for term in (found.statement.whole, *found.assumptions):
            for part in (each for each in subterms(term) if each.op not in _NUMERIC_OPS):
                raise cannot(f"{to_text(part)[:60]} has no formula in finitely many numbers")
        yield found


def _sizes(statement: Statement, parts: Sequence[Term]) -> list[dict[str, Term]]:
    """Values for the names that end a range or stand as an index."""
    whole, counts = statement.whole, set[str]()
    for part in subterms(all_of(whole, *parts)):
        ends = part.args[1:] if is_finite_fold(part) else range_of(part) or ()
        counts.update(*(end.free for end in ends), part.free & whole.free if part.op == "apply" else ())
    names = sorted(counts & all_of(whole, *parts).free)
    limits = [each for each in parts if each.free <= {*names} and each.ops.isdisjoint(("apply", *SCOPES))]
    choices = sorted(product(range(1, _LARGEST_SIZE + 1), repeat=len(names)), key=lambda c: (sum(c), c))
    values = (dict(zip(names, map(num, choice), strict=True)) for choice in choices)
    allowed = (each for each in values if _is_true(substitute(all_of(*limits), each)))
    if found := list(islice(allowed, _SIZES_TRIED)):
        return found
    raise cannot(f"the assumptions allow no value up to {_LARGEST_SIZE} for {', '.join(names) or 'it'}")


def _is_true(formula: Term) -> bool:
    return formula == TRUE or to_sympy(formula).doit() != sympy.false


def _whole_number(term: Term) -> int:
    value = to_sympy(term).doit() if not term.free else None
    if value is None or not value.is_Integer or abs(value) > _LONGEST_SUM:
        raise cannot(f"the index {to_text(term)} is no small whole number")
    return int(value)


def _unrolled(term: Term) -> Term:
    if ends := (term.args[1:] if is_finite_fold(term) else range_of(term)):
        body = term.args[0].args[1] if term.op == "forall" else term.args[0]
        indices = range(_whole_number(ends[0]), _whole_number(ends[1]) + 1)
        items = (_unrolled(substitute(body, {term.data: num(each)})) for each in indices)
        return (all_of if term.op == "forall" else add if term.op == "sum" else mul)(*items)
    if term.op == "apply" and not term.free:
        return var(f"{term.data.name}[{', '.join(str(_whole_number(each)) for each in term.args)}]")
    return map_args(term, _unrolled)


def _at_sizes(statement: Statement, parts: Sequence[Term], sizes: Mapping[str, Term]) -> Finite:
    def plain(term: Term) -> Term:
        return _unrolled(substitute(term, sizes))

    fixed = statement.whole.free
    indices = {name for entry in applications(*parts) for name in entry.free} - fixed - sizes.keys()
    closed = [plain(each) for each in parts if each.free.isdisjoint(indices)]
    used = plain(statement.objective).free.union(*(each.free for each in closed))
    limits = all_of(*(each for each in parts if each.free & indices and "apply" not in each.ops))
    for part in (each for each in parts if each.free & indices and "apply" in each.ops):
        names = sorted((part.free | limits.free) & indices)
        for choice in product(range(_LARGEST_SIZE + 1), repeat=len(names)):
            values = dict(zip(names, map(num, choice), strict=True))
            instance = plain(substitute(part, values))
            if any("[" in name for name in instance.free & used):
                closed.append(
                    instance if limits == TRUE else implies(plain(substitute(limits, values)), instance)
                )
    heads, point = [], []
    for place, head in enumerate(statement.unknowns.heads):
        entries = sorted(name for name in used if name.startswith(f"{head.data.name}[")) if head.args else []
        for name in entries or [head.data]:
            heads.append(var(name))
            index = map(int, name[:-1].partition("[")[2].split(",")) if entries else ()
            values = {each.data: num(k) for each, k in zip(head.args, index, strict=True)}
            point += [plain(substitute(statement.point[place], values))] if statement.point else []
    found = replace(statement, point=()).rewritten(plain)
    return Finite(replace(found, unknowns=Unknowns(tuple(heads)), point=tuple(point)), closed)


def _suits_a_distribution(term: Term) -> bool:
    try:
        numbers_for(term, EVEN)
    except (InputError, ZeroDivisionError):
        return False
    return term.ops & PROBABILITY_OPS <= {"prob"}


def _without_labels(found: Finite) -> Finite:
    """A `Distribution` meets y in {-1, 1} by itself."""
    return found._replace(
        assumptions=[each for each in found.assumptions if each.free != {"y"} or "prob" in each.ops]
    )


class _Outcomes:
    """Each listed value and each way for an event to turn out, with a few draws of the other random names."""

    def __init__(self, found: Finite, random: frozenset[str]) -> None:
        self._found = found
        whole = all_of(found.statement.whole, *found.assumptions)
        self._random = {name for name in whole.free if name.partition("[")[0] in random}
        nodes = [part for part in subterms(whole) if part.op in PROBABILITY_OPS]
        events = (
            each for node in nodes for each in (node.args if node.op == "prob" else [moment_parts(node)[1]])
        )
        bare = {atom.data for event in events for atom in event_atoms(event) if atom.op == "var"}
        numbers = (each for node in nodes if node.op != "prob" for each in moment_parts(node)[0])
        for name in sorted(
            bare & {n for each in numbers if not each.ops & PROBABILITY_OPS for n in each.free}
        ):
            raise cannot(f"only some of its expectations are conditional on {name}")
        listed = {n: values for n, values in listed_values(found.assumptions).items() if n in self._random}
        listed |= {name: [ONE, ZERO] for name in bare}
        drawn = sorted(self._random - listed.keys())
        choices = list(product(*listed.values())) * (_OUTCOMES if drawn else 1)
        self._outcomes = [
            dict(zip(listed, choice, strict=True)) | {name: var(f"{name}[#{place}]") for name in drawn}
            for place, choice in enumerate(choices, 1)
        ]
        self._weights = [var(f"weight[#{place}]") for place in range(1, len(self._outcomes) + 1)]

    def written_out(self) -> Finite:
        statement = self._found.statement.rewritten(self._plain)
        for name in sorted(self._random & statement.whole.free):
            raise cannot(f"the random {name} stands outside every expectation")
        plain = list(map(self._plain, self._found.assumptions))
        almost_surely = (substitute(each, outcome) for each in plain for outcome in self._outcomes)
        positive = (relation(weight, ">", 0) for weight in self._weights)
        return Finite(statement, [*positive, *dict.fromkeys(almost_surely)])

    def _plain(self, term: Term) -> Term:
        if term.op not in PROBABILITY_OPS:
            return map_args(term, self._plain)
        operands, given = moment_parts(term)
        chance = indicator(self._event(given))
        if term.op == "prob":
            return self._mean(indicator(self._event(operands[0])), chance)
        first, last = (self._plain(each) for each in (operands[0], operands[-1]))
        if term.op == "expect":
            return self._mean(first, chance)
        return self._mean(first * last, chance) - self._mean(first, chance) * self._mean(last, chance)

    def _event(self, event: Term) -> Term:
        if event.op in ("var", "integer", *RELATIONS):
            return relation(event, "=", 1) if event.op == "var" else self._plain(event)
        return map_args(event, self._event)

    def _mean(self, body: Term, chance: Term) -> Term:
        def total(term: Term) -> Term:
            return add(*(w * substitute(term, o) for w, o in zip(self._weights, self._outcomes, strict=True)))

        return total(body) / total(ONE) if chance == indicator(TRUE) else total(chance * body) / total(chance)


def _integrated(term: Term) -> Term:
    """By sympy. An integral that it leaves is reported later."""

    def value(node: Term) -> Term:
        if node.op != "integral" or "prob" in node.ops:
            return node
        symbols = {name: sympy.Symbol(name, real=True) for name in node.free}
        try:
            return from_sympy(to_sympy(node, symbols).doit(conds="none")).term
        except InputError:
            return node

    return rewrite(term, value)
