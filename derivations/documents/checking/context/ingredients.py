"""What a term is about, so that the two sides of a step can be compared without working anything out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from ....kernel import SCOPES, ZERO, Term
from ...formulas.atoms import (
    ARRAY_OPS,
    DERIVATIVES,
    EITHER_SIGN,
    MOMENTS,
    is_indexed,
    is_name,
    label,
    name_of,
    parts,
)

EXPECTATION, PROBABILITY = "an expectation", "a probability"
# What has no formula, so that a document may know more of it than it says.
ABSTRACT = MOMENTS | {"prob", "opaque", "extremum"}
_LINEAR = frozenset(("add", "neg", "mul", "div", "sum", "expect", "mean", "transpose", "inner", "trace"))
_STRICT = frozenset(("exp", "log", "sqrt", "abs", "tanh", "sigmoid"))
_FAITHFUL = _LINEAR | {"pow", "call", "apply", "product", "norm", "entrywise", "det", "diag"}


@lru_cache(maxsize=20_000)
def symbols(term: Term) -> Counter[str]:
    """Each name, family and function, with the number of times that it occurs. Indices do not count."""
    op, found = term.op, Counter[str]()
    if op == "var":
        found[term.data] = int(term != EITHER_SIGN and term.data != "I")
    elif op == "opaque":
        found[term.data.text] = 1
    elif is_indexed(term):
        found[name_of(term) if term.free else label(term)] = 1
    elif op != "end":
        own = (
            name_of(term) if op == "apply" else EXPECTATION if op in MOMENTS else PROBABILITY * (op == "prob")
        )
        found[own] = bool(own)
        is_closed = op in SCOPES and op not in ("diff", "antiderivative")
        for place, arg in enumerate(term.args[:2] if op == "mean" else term.args):
            found.update(symbols(arg))
            if is_closed and place < SCOPES[op]:
                found.pop(term.data, None)
    return +found


def symbols_in(*terms: Term) -> Counter[str]:
    found = Counter[str]()
    for term in terms:
        found.update(symbols(term))
    return found


def one_sided(left: Term, right: Term) -> set[str]:
    found = symbols(left).keys() ^ symbols(right).keys()
    return found - {"C", "c", "K"} if "antiderivative" in left.ops ^ right.ops else found


def exposed(term: Term, *, linearly: bool) -> set[str]:
    """The names whose values show in that of the term. Under any other op a name can vanish."""
    if term.op == "var":
        return {term.data}
    found = {name_of(term)} if term.op == "apply" else set()
    is_periodic = term.op == "pow" and term.args[0].op == "neg"
    if (
        is_periodic
        or any(name.endswith("_inverse") for name in found)
        or (term.op == "call" and term.data not in _STRICT)
    ):
        return set()
    if term.op in (_LINEAR if linearly else _FAITHFUL) and not is_indexed(term) and ZERO not in term.args:
        is_finite = term.op not in SCOPES or all("oo" not in end.ops for end in term.args[1:])
        inner = term.args[: is_finite if term.op in (*SCOPES, "mean", "expect") else None]
        found.update(*(exposed(arg, linearly=linearly) for arg in inner))
    return found


@lru_cache(maxsize=20_000)
def names(term: Term) -> frozenset[str]:
    """Its free variables, families and functions."""
    return term.free.union(map(name_of, parts(term, "apply")))


def functions(term: Term) -> set[Term]:
    return {part for part in parts(term, "apply") if not part.data.indexed}


def is_concrete(term: Term) -> bool:
    """Whether it is a formula in numbers alone, of which nothing is left to be explained."""
    return term.ops.isdisjoint(ABSTRACT | ARRAY_OPS) and not functions(term)


def numeric_names(term: Term) -> set[str]:
    """The names that stand in it as numbers or functions, outside any moment or probability."""
    if term.op in MOMENTS or term.op in ("prob", "end"):
        return set()
    if is_name(term):
        return {name_of(term)}
    inner = set().union(*map(numeric_names, term.args))
    if term.op == "apply":
        return inner | {name_of(term)}
    return inner - {term.data} if term.op in SCOPES and term.op not in ("diff", "antiderivative") else inner


def is_nameable(term: Term) -> bool:
    """Whether it can stand on the left of a definition."""
    if term.op == "call":
        return term.data == "log" and term.args[0].op in ("prob", "apply") and not is_name(term.args[0])
    if term.op == "pow":
        return is_name(term.args[0]) and term.args[1].op in ("num", "var", "add")
    return term.op in ("var", "apply", "prob", "opaque", *MOMENTS)


def has_own_meaning(term: Term) -> bool:
    return term.op in ("prob", "call", *MOMENTS)


def is_slope(term: Term) -> bool:
    return term.op in DERIVATIVES or (term.op == "apply" and any(term.data.orders))


def contains(term: Term, part: Term) -> bool:
    """A square counts as its base."""
    if term == part or (part.op == "pow" and term == part.args[0]):
        return True
    return term.op != "opaque" and any(contains(arg, part) for arg in term.args)


def calculated(term: Term) -> Iterator[str]:
    """The names that are more than the arguments of a function or of a probability."""
    if term.op in ("var", "apply"):
        yield name_of(term)
    is_passed_on = term.op == "apply" and not any(term.data.orders)
    for arg in () if term.op == "prob" else term.args:
        yield from () if is_passed_on and arg.op == "var" else calculated(arg)
