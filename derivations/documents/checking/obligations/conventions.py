"""The premises of a step: those of its scope, and those that its notation implies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....elaboration import Definitions
from ....kernel import (
    TRUE,
    Term,
    any_of,
    is_integer,
    literal,
    relation,
    var,
)
from ...formulas.atoms import (
    ARRAY_OPS,
    EITHER_SIGN,
    is_indexed,
    is_name,
    name_of,
    parts,
)
from ..context.ingredients import ABSTRACT, names, symbols, symbols_in
from ..context.scopes import Scope, Trait
from ..context.unfolding import State, unfolded
from .dependence import BINDERS

COUNTERS = frozenset("ijklmnNMK")
DECLARATIONS = ("declare", "forall", "definite")


def stated_premises(state: State, scope: Scope) -> tuple[Term, ...]:
    mentioned = frozenset().union(*map(names, state.terms), (name_of(each.key) for each in state.equations))
    mentioned |= {binder.data for term in state.terms for binder in parts(term, "lambda")}
    found = []
    for premise in (each.term for each in scope.premises()):
        subjects = symbols(premise).keys() & names(premise) or names(premise)
        is_plain = premise.ops.isdisjoint(ABSTRACT | ARRAY_OPS | {*BINDERS})
        if premise.op in DECLARATIONS:
            found += [premise] * (not mentioned.isdisjoint(Definitions.names_in(premise)))
        elif subjects <= mentioned or (is_plain and not mentioned.isdisjoint(subjects) and premise.size < 8):
            found.append(premise)
    try:
        return unfolded(found, state.equations) if found and state.equations else tuple(found)
    except ValueError:
        return ()


def implied_premises(terms: Sequence[Term], scope: Scope) -> Iterator[Term]:
    """What goes without saying: a sum from 1 has a term, and a free index lies in the range of its family."""
    ranges: dict[str, Term] = {}
    free = frozenset().union(*(term.free for term in terms))
    counts = [each for each in sorted(free) if Trait.COUNT in scope.declaration(each).traits]
    described = frozenset().union(*(names(each.term) for each in scope.premises() if counts))
    yield from (
        relation(var(each), ">", 0) for each in counts if not (each in described or scope.equations(each))
    )
    for fold in (part for term in terms for part in parts(term, "sum", "product")):
        _, lower, upper = fold.args
        ends = [end for end in (lower, upper) if is_name(end) and end.free <= free]
        yield from map(is_integer, ends or map(var, sorted((lower.free | upper.free) & free)))
        left_out = fold.args[0].args[1] if fold.args[0].op == "cases" else TRUE
        if (
            left_out.op == "!="
            and left_out.args[0] == var(fold.data)
            and left_out.args[1].free <= free - {fold.data}
        ):
            other = left_out.args[1]
            yield from (
                ()
                if lower.op == "end" or not other.free
                else (is_integer(other), relation(lower, "<=", other), relation(other, "<=", upper))
            )
        if literal(lower) in (0, 1) and upper.free <= free and upper.op != "oo" and names(upper):
            yield relation(lower, "<=", upper)
            ranges |= {
                name_of(p): fold
                for p in parts(fold.args[0], "apply")
                if is_indexed(p) and p.args == (var(fold.data),)
            }
    for node in (part for term in terms for part in parts(term, "apply", "call", "pow")):
        if is_indexed(node):
            indices = [arg for arg in node.args if arg.op == "var" and arg.data in free]
            yield from map(is_integer, map(var, sorted(node.free & free)))
            if (
                (fold_ := ranges.get(name_of(node)))
                and len(node.args) == 1
                and indices
                and indices[0].data not in fold_.free
            ):
                yield from (
                    relation(fold_.args[1], "<=", indices[0]),
                    relation(indices[0], "<=", fold_.args[2]),
                )
        elif node.op == "call" and node.data in ("factorial", "binomial"):
            yield from map(is_integer, map(var, sorted(node.free & free & COUNTERS)))
        elif node.op == "pow" and (literal(node.args[0]) or 0) < 0:
            yield from map(is_integer, map(var, sorted(node.args[1].free & free)))
    if EITHER_SIGN.data in free:
        yield any_of(relation(EITHER_SIGN, "=", 1), relation(EITHER_SIGN, "=", -1))


def kinds_of_number(
    op: str, terms: Sequence[Term], scope: Scope, premises: Sequence[Term]
) -> tuple[str, ...]:
    """The kernel takes every name to be real, and an exponent of -1 to be whole."""
    present, notes = symbols_in(*terms), []
    if op != "=" or any(part.data == "abs" for term in terms for part in parts(term, "call")):
        notes += [
            f"{name} is real" for name in sorted(present) if Trait.COMPLEX in scope.declaration(name).traits
        ]
    for power in (part for term in terms for part in parts(term, "pow") if (literal(part.args[0]) or 0) < 0):
        exponents = sorted(power.args[1].free & present.keys() - COUNTERS)
        notes += [f"{name} is an integer" for name in exponents if is_integer(var(name)) not in premises]
    return tuple(notes)
