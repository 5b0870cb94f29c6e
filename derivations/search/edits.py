"""Small edits of a formula, of the kinds that misprints are made of. The likeliest come first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..kernel import (
    PROBABILITY_OPS,
    RELATIONS,
    TRUE,
    Term,
    add,
    all_of,
    conjuncts,
    literal,
    mul,
    negate,
    num,
    replace,
    subterms,
)

_NEAR_RELATIONS = {
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    ">": (">=", "<"),
    ">=": (">", "<="),
    "=": (),
    "!=": (),
}
_NEAR_FUNCTIONS = {"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh", "max": "min", "min": "max"}
_PLACES = {("div", 0): "the numerator", ("div", 1): "the denominator", ("pow", 1): "the exponent"}
EVENT, SYMBOL, SIGN, NUMBER, RELATION, FACTOR = range(6)


class Edit(NamedTuple):
    rank: int
    old: Term
    new: Term
    place: str  # where the old part stands, in words
    result: Term


def edits(formula: Term, names: Sequence[Term] = ()) -> list[Edit]:
    """Edits of the conclusion. `names` are further symbols that may have been meant."""
    if formula.op == "implies":
        inner = edits(formula.args[1], [*names, *_symbols(formula.args[0])])
        return [edit._replace(result=formula.with_args((formula.args[0], edit.result))) for edit in inner]
    symbols = list(dict.fromkeys((*_symbols(formula), *names)))
    links = conjuncts(formula)
    if all(link.op in RELATIONS for link in links):
        found = list(_chain_edits(formula, links, symbols))
    else:
        found = list(_edits_within(formula, symbols, ""))
    return sorted(
        {edit.result: edit for edit in reversed(found) if edit.result != formula}.values(), key=_order(found)
    )


def _order(found: list[Edit]) -> Callable[[Edit], tuple[int, int]]:
    places = {edit: place for place, edit in enumerate(found)}
    return lambda edit: (edit.rank, places[edit])


def _chain_edits(formula: Term, links: list[Term], symbols: list[Term]) -> Iterator[Edit]:
    """A member of a chain is edited in both of its links. Later members are the likelier culprits."""
    for member in dict.fromkeys(side for link in reversed(links) for side in reversed(link.args)):
        for edit in _edits_within(member, symbols, ""):
            changed = [
                link.with_args(edit.result if side == member else side for side in link.args)
                for link in links
            ]
            if all(link.args[0] != link.args[1] for link in changed):
                yield edit._replace(result=all_of(*changed))
    for link in links:
        for op in _NEAR_RELATIONS[link.op]:
            yield Edit(RELATION, link, Term(op, link.args), "", replace(formula, link, Term(op, link.args)))


def _symbols(term: Term) -> list[Term]:
    if term.op in PROBABILITY_OPS or term.op == "var":
        return [term]
    own = [term] if term.op == "apply" else []
    return own + [symbol for arg in term.args for symbol in _symbols(arg)]


def _edits_within(term: Term, symbols: list[Term], place: str, parent: str = "") -> Iterator[Edit]:
    for rank, new in _variants(term, symbols, parent):
        yield Edit(rank, term, new, place, new)
    for position, arg in enumerate(() if term.op == "prob" else term.args):
        if (position and term.op in ("diff", "antiderivative")) or (term.op == "limit" and position == 2):
            continue
        for edit in _edits_within(arg, symbols, _PLACES.get((term.op, position), place), term.op):
            yield edit._replace(
                result=term.with_args((*term.args[:position], edit.result, *term.args[position + 1 :]))
            )


def _variants(term: Term, symbols: list[Term], parent: str) -> Iterator[tuple[int, Term]]:
    op, args = term.op, term.args
    if op == "prob":
        yield from ((EVENT, new) for new in _other_events(term))
    if op == "var" or op in PROBABILITY_OPS:
        yield from ((SYMBOL, other) for other in symbols if other.op == op and other != term)
    if op == "apply":
        heads = (other.data for other in symbols if other.op == op and len(other.args) == len(args))
        yield from ((SYMBOL, Term(op, args, head)) for head in dict.fromkeys(heads) if head != term.data)
    if op in RELATIONS:
        yield from ((RELATION, Term(near, args)) for near in _NEAR_RELATIONS[op])
    if op == "call" and term.data in _NEAR_FUNCTIONS:
        yield SYMBOL, Term(op, args, _NEAR_FUNCTIONS[term.data])
    if term.is_formula or op == "oo":
        return
    if op == "neg":
        yield SIGN, args[0]
    elif parent not in ("neg", "mul", "div") and term != num(0):
        yield SIGN, -term
    if op == "num":
        nearby = (term.data + 1, term.data - 1, term.data * 2, term.data / 2)
        yield from ((NUMBER, num(value)) for value in dict.fromkeys(nearby) if value > 0 or parent != "mul")
    if op == "div":
        yield from ((FACTOR, new) for new in (args[1] / args[0], args[0], args[0] * args[1]))
    if op == "pow":
        yield NUMBER, args[0]
    if op in ("mul", "add"):
        yield from (
            (FACTOR, (mul if op == "mul" else add)(*args[:i], *args[i + 1 :])) for i in range(len(args))
        )
    if op != "num" and parent not in ("mul", "neg"):
        yield from ((FACTOR, new) for new in (2 * term, term / 2))
    if op != "num" and op != "neg" and parent != "pow":
        yield FACTOR, term**2


def _other_events(probability: Term) -> Iterator[Term]:
    event, given = probability.args
    for side, part in enumerate(probability.args):
        for atom in (each for each in subterms(part) if each.op in RELATIONS):
            if (value := literal(atom.args[1])) is not None:
                for other in dict.fromkeys((-value, 1 - value)):
                    written = num(other) if other >= 0 else -num(-other)
                    changed = replace(part, atom, atom.with_args((atom.args[0], written)))
                    yield probability.with_args((changed, given) if side == 0 else (event, changed))
        if part != TRUE:
            yield probability.with_args((negate(part), given) if side == 0 else (event, negate(part)))
    if given != TRUE:
        yield from (
            probability.with_args(pair)
            for pair in ((given, event), (event, TRUE), (all_of(event, given), TRUE))
        )
