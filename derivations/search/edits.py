"""Small edits of a formula, of the kinds that misprints are made of. The likeliest come first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..kernel import (
    ARRAY_OPS,
    CALCULUS_OPS,
    DERIVATIVE_OPS,
    ONE,
    PROBABILITY_OPS,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    add,
    all_of,
    conjuncts,
    has_arrays,
    is_infinite,
    literal,
    mul,
    negate,
    num,
    replace,
    subterms,
)
from .arrays.slips import mended_forms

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
EVENT, LAYOUT, SYMBOL, SIGN, NUMBER, RELATION, FACTOR = range(7)
_OPERATORS = CALCULUS_OPS | PROBABILITY_OPS - {"prob"} | {"partial"}
_LARGEST_QUOTED = 7


class Edit(NamedTuple):
    rank: int
    old: Term
    new: Term
    place: str  # where the old part stands, in words
    result: Term
    # Whether it alters the side that the relation is about, so that it answers another question.
    changes_the_subject: bool = False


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
    members = list(dict.fromkeys(side for link in links for side in link.args))
    subject = _subject(members, is_equation=all(link.op == "=" for link in links))
    for member in reversed(members):
        for edit in _edits_within(member, symbols, ""):
            changed = [
                link.with_args(edit.result if side == member else side for side in link.args)
                for link in links
            ]
            if all(link.args[0] != link.args[1] for link in changed):
                # Naming the wrong function or event is a slip of the pen, wherever it stands.
                is_misnamed = edit.rank in (EVENT, SYMBOL) and edit.old.op in ("apply", "prob")
                is_other = member == subject and not is_misnamed
                yield edit._replace(result=all_of(*changed), changes_the_subject=is_other)
    for link in links:
        for op in _NEAR_RELATIONS[link.op]:
            yield Edit(RELATION, link, Term(op, link.args), "", replace(formula, link, Term(op, link.args)))


def _subject(members: list[Term], *, is_equation: bool) -> Term:
    """The member that the others are said to equal or to bound: the first, unless it reads as an answer."""
    first = members[0]
    for other in members[1:]:
        is_worked_out = other.ops & _OPERATORS and not first.ops & _OPERATORS
        is_bounded = not is_equation and "call" in other.ops and "call" not in first.ops
        is_in_its_terms = set(_symbols(first)) <= set(_symbols(other))
        if is_in_its_terms and (is_worked_out or is_bounded or (other.free and not _symbols(first))):
            return other
    return first


def _symbols(term: Term) -> list[Term]:
    if term.op in PROBABILITY_OPS or term.op == "var":
        return [term]
    own = [term] if term.op == "apply" or term.op in ARRAY_OPS else []
    return own + [symbol for arg in term.args for symbol in _symbols(arg)]


def _edits_within(term: Term, symbols: list[Term], place: str, parent: str = "") -> Iterator[Edit]:
    for rank, new in variants(term, symbols, parent):
        yield Edit(rank, term, new, place, new)
    for position, arg in enumerate(() if term.op == "prob" else term.args):
        if (position and term.op in (*DERIVATIVE_OPS, "antiderivative")) or (
            term.op == "limit" and position == 2
        ):
            continue
        inner = _edits_within(arg, symbols, _PLACES.get((term.op, position), place), term.op)
        for edit in _bound_edits(arg, symbols) if position and term.op in ("sum", "product") else inner:
            changed = term.with_args((*term.args[:position], edit.result, *term.args[position + 1 :]))
            if (neat := neatened(changed, position)) is None:
                continue
            # A number or a sign by itself does not tell a reader where the edit is.
            is_bare = edit.result == edit.new and (edit.rank == SIGN or literal(edit.old) is not None)
            if neat != changed or (is_bare and term.size <= _LARGEST_QUOTED and not term.is_formula):
                edit = edit._replace(old=term, new=neat, place=place)
            yield edit._replace(result=neat)


def _bound_edits(bound: Term, symbols: list[Term]) -> Iterator[Edit]:
    """A sum's bound may be off by one, or be the wrong letter."""
    if (value := literal(bound)) is not None:
        found = [(NUMBER, num(value + step)) for step in (1, -1) if value + step >= min(value, 0)]
    elif bound.op == "add" and literal(bound.args[-1]) in (1, -1):
        found = [(NUMBER, add(*bound.args[:-1]))]
    else:
        found = [] if is_infinite(bound) else [(NUMBER, bound - 1), (NUMBER, bound + 1)]
        found += [(SYMBOL, other) for other in symbols if other.op == bound.op == "var" and other != bound]
    return (Edit(rank, bound, new, "", new) for rank, new in found)


def neatened(term: Term, position: int) -> Term | None:
    """As an author would write it, after an edit of this operand. None if it makes the whole trivial."""
    op, args, new = term.op, term.args, term.args[position]
    others = (*args[:position], *args[position + 1 :])
    if op == "neg":
        return _negated(new)
    if op == "add":
        return None if _negated(new) in others else add(*others) if new == ZERO else term
    if op in ("mul", "div", "pow") and (new == ZERO or (op == "div" and new in others)):
        return None
    if (op == "mul" or (op == "div" and position)) and literal(new) in (1, -1):
        return mul(*others) if literal(new) == 1 else _negated(mul(*others))
    if op == "pow" and new == ONE:
        return args[0] if position else None
    if op in ("sum", "product", "integral") and position:
        lower, upper = map(literal, args[1:])
        return (
            None
            if args[1] == args[2] or (lower is not None and upper is not None and lower > upper)
            else term
        )
    return term


def _negated(term: Term) -> Term:
    if term.op in ("mul", "div") and (first := _negated(term.args[0])).op != "neg":
        return term.with_args((first, *term.args[1:]))
    return term.args[0] if term.op == "neg" else term if term == ZERO else -term


def _doubled(term: Term) -> Term:
    if term.op == "neg":
        return -_doubled(term.args[0])
    return 2 / term.args[1] if term.op == "div" and term.args[0] == ONE else 2 * term


def _over(top: Term, bottom: Term) -> Term:
    if top.op == "div":
        return top.args[0] / (bottom * top.args[1])
    return top if bottom == ONE else top / bottom


def variants(term: Term, symbols: list[Term], parent: str) -> Iterator[tuple[int, Term]]:
    """What may have been meant in the place of one node, under a node with the op `parent`."""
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
    if term.is_formula or op in ("oo", "every"):
        return
    if any(map(has_arrays, symbols)):
        yield from ((LAYOUT, new) for new in mended_forms(term, parent))
    if op == "neg":
        yield SIGN, args[0]
    elif parent not in ("neg", "mul", "div") and term != num(0):
        yield SIGN, _negated(term)
    if op == "num":
        nearby = dict.fromkeys((term.data + 1, term.data - 1, term.data * 2, term.data / 2))
        # Within a product or a quotient, a half is written as a denominator.
        may_be_halved = term.data.q != 1 or parent not in ("mul", "div")
        kept = (
            value for value in nearby if (value > 0 or parent != "mul") and (value.q == 1 or may_be_halved)
        )
        yield from ((NUMBER, num(value)) for value in kept)
    if op == "div":
        inverted = (_over(args[1], args[0]), args[0], *([args[0] * args[1]] if args[0] != ONE else []))
        yield from ((FACTOR, new) for new in inverted)
    if op == "pow" or (op == "call" and term.data == "sqrt"):
        yield NUMBER, args[0]
    if op in ("mul", "add"):
        yield from (
            (FACTOR, (mul if op == "mul" else add)(*args[:i], *args[i + 1 :])) for i in range(len(args))
        )
    if op != "num" and parent not in ("mul", "neg"):
        yield from ((FACTOR, new) for new in (_doubled(term), _over(term, num(2))))
    if op not in ("num", "neg") and parent != "pow" and not (op == "div" and args[0] == ONE):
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
