"""Small edits of a member, of the kinds that authors' slips are made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from flint import fmpq

from ....kernel import ONE, SCOPES, TRUE, ZERO, Term, add, bind, call, conjuncts, mul, num, rewrite, subterms
from ....search.edits import SIGN, neatened, variants
from ...formulas.atoms import MOMENTS, is_indexed, is_name, name_of, named_range, parts, plain_text
from ..context.ingredients import functions, symbols

_LARGEST_SHOWN = 30
_REVERSED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}
_ABSTRACT = MOMENTS | {"prob", "extremum", "integral", "limit", "inner", "trace"}
_SEALED = frozenset(("prob", "opaque", "end"))  # they have no values of their own in a trial


class Repair(NamedTuple):
    side: int
    old: Term
    new: Term
    link: Term
    is_in_moment: bool = False
    is_sign: bool = False

    @property
    def is_slight(self) -> bool:
        return self.is_sign or self.old.op == "num"

    def as_condition(self, decimals: Mapping[Term, fmpq]) -> str:
        return self.described(decimals, "is")

    def described(self, decimals: Mapping[Term, fmpq], verb: str = "should be") -> str:
        if self.old.is_formula:
            return f"{self.old.op} {verb} {self.new.op}"
        side, member = ("left", "right")[self.side], self.link.args[self.side]
        if member.size > _LARGEST_SHOWN:
            return f"on the {side}, {plain_text(self.old, decimals)} {verb} {plain_text(self.new, decimals)}"
        return f"the {side} side {verb} {plain_text(member, decimals)}"


class _Stock(NamedTuple):
    """What the step has, and so may have been meant elsewhere in it."""

    names: list[Term]
    indices: list[Term]
    factors: list[Term]  # that may have been left out
    arrays: frozenset[str]
    copied: frozenset[Term]


class _Edit(NamedTuple):
    rank: int
    side: int
    path: tuple[int, ...]
    old: Term
    new: Term
    is_sign: bool


def repairs(
    link: Term,
    sides: Sequence[int],
    context: Sequence[Term],
    arrays: frozenset[str],
    *,
    is_computed: bool,
    only: Callable[[Term, Term], bool] | None = None,
) -> Iterator[Repair]:
    """Edits of these sides, the likeliest first. What stands on both sides was copied, and is left alone."""
    if link.op in _REVERSED:
        yield Repair(1, link, Term(_REVERSED[link.op], link.args), Term(_REVERSED[link.op], link.args))
    nodes = list(dict.fromkeys(part for term in (*link.args, *context) for part in subterms(term)))
    indices = list(
        dict.fromkeys(arg for node in nodes if is_indexed(node) for arg in node.args if not arg.args)
    )
    names = [node for node in nodes if node.op in ("var", "apply", "prob") and node not in indices][:10]
    marginals = [
        Term("prob", (each, TRUE))
        for node in names
        if node.op == "prob"
        for e in node.args
        for each in conjuncts(e)
    ]
    matrices = [
        node
        for node in nodes
        if is_name(base := node.args[0] if node.op == "pow" else node)
        and name_of(base) in arrays
        and name_of(base)[0].isupper()
    ]
    factors = list(dict.fromkeys((*names * is_computed, *marginals[:4], *matrices[:4])))
    found: list[_Edit] = []
    for turn, side in enumerate(sides):
        stock = _Stock(names, indices[:6], factors, arrays, frozenset(subterms(link.args[1 - side])))
        for path, old, parent in _positions(link.args[side], (), "", stock):
            usual = [] if old.op == "lambda" else list(variants(old, names, parent))
            options, signs = (
                (*usual, *_further(old, parent, stock)),
                [each for each in usual if each[0] == SIGN],
            )
            found += (
                _Edit(
                    rank + 4 * turn + 2 * _depth(link.args[side], path),
                    side,
                    path,
                    old,
                    new,
                    (rank, new) in signs,
                )
                for rank, new in options
                if not new.is_formula and (not only or only(old, new))
            )
    for _, side, path, old, new, is_sign in sorted(found, key=lambda edit: edit.rank):
        yield Repair(
            side, old, new, _put(link, (side, *path), new), _is_in_moment(link.args[side], path), is_sign
        )
    for old, new in product(names, names):
        if (
            old.op == new.op == "apply"
            and old.data != new.data
            and len(old.args) == len(new.args)
            and not is_name(old)
        ):
            yield Repair(sides[0], old, Term("apply", old.args, new.data), _renamed(link, old, new))


def _put(term: Term, path: tuple[int, ...], new: Term) -> Term:
    if not path:
        return new
    args = list(term.args)
    if len(path) == 2 and args[path[0]].op == "neg" and new == ZERO:
        return _put(term, path[:1], ZERO)
    args[path[0]] = _put(args[path[0]], path[1:], new)
    changed = Term(term.op, tuple(args), term.data)
    return (len(path) == 1 and neatened(changed, path[0])) or changed


def _depth(term: Term, path: tuple[int, ...]) -> int:
    """Edits under fewer binders are quicker to try."""
    return (term.op in SCOPES) + _depth(term.args[path[0]], path[1:]) if path else 0


def _is_in_moment(term: Term, path: tuple[int, ...]) -> bool:
    return bool(path) and (term.op in MOMENTS or _is_in_moment(term.args[path[0]], path[1:]))


def _renamed(link: Term, old: Term, new: Term) -> Term:
    return rewrite(
        link,
        lambda node: (
            Term("apply", node.args, new.data) if node.op == "apply" and node.data == old.data else node
        ),
    )


def _positions(
    term: Term, path: tuple[int, ...], parent: str, stock: _Stock
) -> Iterator[tuple[tuple[int, ...], Term, str]]:
    yield path, term, parent
    if not (term.op in _SEALED or is_indexed(term) or (term.size > 4 and term in stock.copied)):
        count = (
            1
            if term.op in SCOPES or term.op in ("partial", "slope", *MOMENTS - {"covariance"})
            else len(term.args)
        )
        for place, arg in enumerate(term.args[:count]):
            yield from _positions(arg, (*path, place), term.op, stock)


def _further(term: Term, parent: str, stock: _Stock) -> Iterator[tuple[int, Term]]:
    """The slips of longer formulas: in an index, a transpose, a function, or a sign or a factor left out."""
    op, args = term.op, term.args
    if term.is_formula or op in ("oo", "lambda"):
        return
    if is_indexed(term):
        for place, other in (
            (n, other) for n, arg in enumerate(args) for other in stock.indices if other != arg
        ):
            yield 1, term.with_args((*args[:place], other, *args[place + 1 :]))
        last = args[-1]
        shifted = (num(last.data + 1), num(last.data - 1)) if last.op == "num" else (last + 1, last - 1)
        yield from (
            (3, term.with_args((*args[:-1], each)))
            for each in shifted
            if last.op in ("num", "var") and len(args) == 1
        )
    if op in ("sum", "product"):
        starts, ends = (ONE, ZERO, args[1] + 1), (args[2] - 1, args[2] + 1) if args[2].op == "var" else ()
        if args[1].op != "end":
            yield from (
                (3, term.with_args((args[0], *span)))
                for span in (*product(starts, args[2:]), *product(args[1:2], ends))
            )
        others = (
            each.data
            for each in stock.names + stock.indices
            if each.op == "var" and each.data in args[0].free
        )
        yield from (
            (1, bind(op, name, args[0], *(named_range(name) if args[1].op == "end" else args[1:])))
            for name in others
        )
    if op == "apply" and name_of(term).endswith("_inverse"):
        yield 1, Term(op, args, term.data._replace(name=name_of(term).removesuffix("_inverse")))
    if op == "transpose":
        yield 2, args[0]
    elif parent != "transpose" and is_name(term) and name_of(term) in stock.arrays:
        yield from ((2, Term("transpose", (term,))), (3, term**-ONE))
    if op == "call" and term.data != "abs":
        yield 5, args[0]
    if parent == "call" or op == "prob":
        yield from ((6, new) for new in (1 + term, 1 - term))
    elif is_name(term) and parent in ("mul", "div"):
        yield 6, 1 - term
    if op == "mul":
        for place in range(1, len(args)):
            first, second = mul(*args[:place]), mul(*args[place:])
            yield from ((6, first + second), (6, first - second))
            if stock.arrays:
                yield 4, mul(*args[: place - 1], args[place], args[place - 1], *args[place + 1 :])
        inserted = (each for each in stock.factors if not stock.arrays.isdisjoint(symbols(each)))
        places = ((each, n) for each in inserted for n in range(len(args) + 1))
        yield from (
            (7, mul(*args[:n], each, *args[n:]))
            for each, n in places
            if not _undoes(each, args[max(n - 1, 0) : n + 1])
        )
    if op == "add" and len(args) > 2:  # a bracket that closes too soon or too late
        yield from (
            (6, add(*args[:n], -add(args[n].args[0], *args[n + 1 :])))
            for n in range(len(args) - 1)
            if args[n].op == "neg"
        )
    if op in ("sum", "div") or not parent:
        yield from ((6, call(name, term)) for name in ("log", "exp", "sqrt"))
    if parent in ("", "add", "neg", *SCOPES, *MOMENTS) and op != "neg":
        yield from ((6, new) for number in map(num, (3, 4)) for new in (number * term, term / number))
        absent = [
            each
            for each in stock.factors
            if each not in subterms(term) and stock.arrays.isdisjoint(symbols(each))
        ]
        yield from (
            (7, new)
            for each in absent
            for new in (each * term, term / each, *(term + each, term - each) * (not parent))
        )


def _undoes(factor: Term, neighbors: Sequence[Term]) -> bool:
    """Putting it in would only drop another factor."""
    return any(symbols(factor) == symbols(each) for each in neighbors)


def is_telling(repair: Repair, link: Term) -> bool:
    """Whether the edit speaks of a slip. One that drops or brings in a quantity speaks of a premise."""
    old, new = repair.old, repair.new
    if link.op in _REVERSED:
        return True
    if repair.is_sign and any(old in subterms(each) for each in parts(link, "lambda")):
        return False  # the domain of an extremum may be symmetric
    if any(each.args[1] in (ZERO, -ZERO) for each in parts(repair.link, "pow")):
        return False
    if old.op == new.op == "sum" and old.data != new.data:
        return old.data not in old.args[0].free
    if old.op == new.op == "apply" and not is_indexed(old) and old.args == new.args:
        return name_of(old) in (
            name_of(new),
            f"{name_of(new)}_inverse",
        )  # other names may be two for one thing
    if old.op == new.op == "prob" and ("apply" in old.ops) != ("apply" in new.ops):
        return False
    if is_indexed(old) and old.data == new.data and not old.free and not new.free:
        return name_of(old) in symbols(link)  # an end of the family that is summed
    if is_name(old) and is_name(new):
        if repair.is_in_moment or not (symbols(old) and symbols(new)):  # they may be alike in distribution
            return False
        is_index = is_indexed(old) and old.data == new.data and bool(old.free)
        return (
            old.free <= _letters(repair.link)
            if is_index
            else symbols(old).keys() <= symbols(repair.link).keys()
        )
    before, after = link.args[repair.side], repair.link.args[repair.side]
    is_dropped = _count(after) < _count(before) and not _abstract(link) <= _abstract(repair.link)
    return symbols(before).keys() == symbols(after).keys() and not is_dropped


def _abstract(term: Term) -> set[Term]:
    """The parts that may well be 0 or 1 for a reason that the text gives."""
    return {*parts(term, *_ABSTRACT), *functions(term)}


def _count(term: Term) -> int:
    return (term.op in _ABSTRACT or (term.op == "apply" and not is_indexed(term))) + sum(
        map(_count, term.args)
    )


def _letters(term: Term) -> set[str]:
    return {part.data for part in parts(term, "var")}
