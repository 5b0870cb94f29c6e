"""A step with its scope: its premises, and what each of its names is and depends on."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from ...elaboration import Definitions
from ...kernel import (
    SCOPES,
    TRUE,
    ZERO,
    Head,
    Term,
    add,
    all_of,
    any_of,
    apply,
    bind,
    conjuncts,
    diff,
    fresh_name,
    implies,
    is_integer,
    literal,
    num,
    relation,
    rewrite,
    sqrt,
    substitute,
    var,
)
from ..formulas.atoms import (
    ARRAY_OPS,
    DERIVATIVES,
    EITHER_SIGN,
    MOMENTS,
    Bound,
    is_indexed,
    is_name,
    label,
    name_of,
    parts,
    plain_text,
    with_bound,
)
from ..formulas.vocabulary import Vocabulary
from .arrays import Arrays, arrays_of
from .ingredients import ABSTRACT, names, symbols, symbols_in
from .randomness import random_names
from .scopes import Scope, Trait
from .unfolding import State, Unfolder, unfolded

COUNTERS = frozenset("ijklmnNMK")
PROPORTIONAL = "proportional"  # a relation whose data are the variables in which it holds
EXPANSION = "expansion"  # and one whose data are an `Expansion`
ORDERS = ("<", "<=", ">", ">=")
DECLARATIONS = ("declare", "forall", "definite")
_BINDERS = (*SCOPES, "partial", "slope")
Dependence = Mapping[str, tuple[Term, ...]]


class Expansion(NamedTuple):
    centers: tuple[tuple[str, Term], ...]
    order: int
    is_stated: bool  # by a remainder

    def __str__(self) -> str:
        point = ", ".join(f"{name} = {plain_text(center)}" for name, center in self.centers)
        return f"Taylor polynomial of order {self.order} at {point}"

    def of(self, term: Term) -> Term:
        """By the derivatives along the line from the center."""
        t = fresh_name("t", term.free)
        slope = substitute(term, {name: at + var(t) * (var(name) - at) for name, at in self.centers})
        terms = [substitute(term, dict(self.centers))]
        for order in range(1, self.order + 1):
            terms.append(bind("diff", t, slope, ZERO) / math.factorial(order))
            slope = diff(slope, t)
        return add(*terms)


@dataclass(frozen=True)
class Obligation:
    """With a `source`, the statement should follow from that relation. `notes` are guesses to be shown."""

    statement: Term
    source: Term | None = None
    premises: tuple[Term, ...] = ()
    random: frozenset[str] = frozenset()
    arrays: Arrays | None = None
    dependence: Dependence = field(default_factory=dict, compare=False)
    notes: tuple[str, ...] = ()
    earlier: tuple[Term, ...] = ()  # the values that an earlier part listed for the variables of its events
    is_bound: bool = False  # it is written as an inequality
    doubtful: frozenset[str] = frozenset()  # names that look random, and are taken to be constant

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.statement, self.source) if self.source else (self.statement,)

    @property
    def is_declared(self) -> bool:
        """Whether a directive says what no made-up world provides, as that a function is convex."""
        return any(each.op in DECLARATIONS for each in self.premises)

    @cached_property
    def integers(self) -> frozenset[str]:
        return frozenset(name_of(each.args[0]) for each in self.premises if each.op == "integer")

    @cached_property
    def listed(self) -> dict[str, list[float]]:
        """The values of each name that takes only a few."""
        found = {}
        for options in (each.args for each in self.premises if each.op == "or"):
            values = [
                literal(each.args[1]) if each.op == "=" and is_name(each.args[0]) else None
                for each in options
            ]
            if None not in values:
                found[name_of(options[0].args[0])] = [float(each or 0) for each in values]
        return found

    @cached_property
    def bounds(self) -> dict[str, tuple[float, float]]:
        """The ranges that premises give to single names."""
        found: dict[str, tuple[float, float]] = {}
        for premise in (each for each in self.premises if each.op in ORDERS):
            small, large = premise.args[:: 1 if premise.op[0] == "<" else -1]
            for name, end in ((small, large), (large, small)):
                if is_name(name) and (value := literal(end)) is not None:
                    low, high = found.get(name_of(name), (-math.inf, math.inf))
                    found[name_of(name)] = (
                        (low, min(high, float(value))) if name is small else (max(low, float(value)), high)
                    )
        return found

    def stated(self, link: Term) -> Term:
        """Another link in the same names, as a statement."""
        return _stated(link, self.dependence, self.premises)

    def claiming(self, link: Term) -> Obligation:
        return replace(self, statement=self.stated(link))


def obligation(
    link: Term, source_op: str, unfolder: Unfolder, vocabulary: Vocabulary, state: State
) -> Obligation:
    terms, scope = state.terms, unfolder.scope
    dependence = _dependence(terms, scope, unfolder)
    premises = _premises(state, scope)
    statement = _stated(link.with_args(terms[-2:]), dependence, premises)
    source = _stated(Term(source_op, terms[:2]), dependence, ()) if source_op else None
    if source and EITHER_SIGN.data in statement.free - source.free:
        statement = any_of(*(substitute(statement, {EITHER_SIGN.data: num(sign)}) for sign in (1, -1)))
    stated = (statement, source) if source else (statement,)
    random, doubtful = random_names(stated, scope, unfolder)
    if len(stated) == 1 and "mean" in statement.ops:
        stated = (statement := rewrite(statement, partial(_whole_mean, random)),)
    notes = _held(terms, unfolder) + _kinds_of_number(link.op, stated, scope, premises)
    premises = tuple(
        dict.fromkeys((*(_explicit(each, dependence) for each in premises), *_notation(stated, scope)))
    )
    arrays = arrays_of(stated, scope, vocabulary.bold)
    events = frozenset().union(*(part.free for term in stated for part in parts(term, "prob")))
    listed = (
        any_of(*(relation(var(name), "=", value) for value in vocabulary.values[name]))
        for name in sorted(events & vocabulary.values.keys())
    )
    earlier = tuple(each for each in listed if each not in premises)
    return Obligation(
        statement, source, premises, random, arrays, dependence, notes, earlier, link.op in ORDERS, doubtful
    )


def _held(terms: Sequence[Term], unfolder: Unfolder) -> tuple[str, ...]:
    slopes = (slope for term in terms for slope in parts(term, *DERIVATIVES))
    inside = ((part, _variable(slope)) for slope in slopes for part in parts(slope.args[0], "var", "apply"))
    models = ((each, by) for part, by in inside for each in unfolder.about(part) if unfolder.is_model(each))
    return tuple(f"{label(each.key)} is held fixed" for each, by in models if names(by) <= names(each.value))


def _whole_mean(random: frozenset[str], node: Term) -> Term:
    """E_X is E, if nothing else in it is random."""
    is_named = node.op == "mean" and node.data.text.replace(" ", "").split(",") == [*node.data.drawn]
    is_whole = is_named and node.args[1] == TRUE and names(node.args[0]) & random <= {*node.data.drawn}
    return Term("expect", node.args[:1]) if is_whole and node.args[0].ops.isdisjoint(MOMENTS) else node


def _stated(link: Term, dependence: Dependence, premises: Sequence[Term]) -> Term:
    link = _explicit(link, dependence)
    if "slope" in link.ops or any(name.endswith("_inverse") for name in names(link)):
        link = rewrite(link, _spelled_out)
    left, right = link.args
    if link.op == EXPANSION:
        return relation(link.data.of(left), "=", link.data.of(right))
    if link.op == PROPORTIONAL:
        others = {name: var(fresh_name(f"{name}_prime", link.free)) for name in link.data}
        return relation(left * substitute(right, others), "=", substitute(left, others) * right)
    best, place = (left, right) if left.op == "extremum" else (right, left)
    if (
        link.op == "="
        and is_optimum(best)
        and "extremum" not in place.ops
        and best.args[0].data not in place.free
    ):
        return _optimal_at(best, place, premises)
    return link


def is_optimum(term: Term) -> bool:
    if term.op != "extremum" or not term.data.startswith("arg"):
        return False
    objective, domain = term.args[0].args
    is_abstract = any(term.args[0].data in each.free for each in parts(objective, "apply", *ABSTRACT))
    return not is_abstract and term.args[0].data in objective.free and "opaque" not in domain.ops


def _optimal_at(best: Term, place: Term, premises: Sequence[Term]) -> Term:
    """That the place is allowed, and that no allowed point does better."""
    (objective, domain), name = best.args[0].args, best.args[0].data
    allowed = all_of(*conjuncts(domain), *(each for each in premises if name in each.free))
    compared = relation(
        objective, ">=" if best.data == "argmin" else "<=", substitute(objective, {name: place})
    )
    compared = compared if domain == TRUE else implies(domain, compared)
    return compared if allowed == TRUE else all_of(substitute(allowed, {name: place}), compared)


def _spelled_out(node: Term) -> Term:
    """A derivative by F(x) or by a square is one by a variable in its place, and f undoes its inverse."""
    if node.op == "apply" and len(node.args) == 1 and (inner := node.args[0]).op == "apply":
        pair = {name_of(node), name_of(inner)}
        is_undone = pair == {min(pair), f"{min(pair)}_inverse"} and not (
            node.data.orders or inner.data.orders
        )
        return inner.args[0] if is_undone and len(inner.args) == 1 else node
    if node.op != "slope":
        return node
    (body, atom), name = node.args, label(node.args[1])
    others = (
        part for part, bound in with_bound(body) if part.op == atom.op == "apply" and part.free & {*bound}
    )
    if any(name_of(each) == name_of(atom) for each in others):
        return node  # f(x_i) may be among the f(x_j) of a sum
    values = {atom: var(name)} | ({atom.args[0]: sqrt(var(name))} if atom.op == "pow" else {})

    def named(part: Term) -> Term:
        return values.get(part) or part.with_args(map(named, part.args))

    return bind("diff", name, named(body), atom)


def _variable(binder: Term) -> Term:
    return var(binder.data) if binder.op in SCOPES else binder.args[1]


def _dependence(terms: Sequence[Term], scope: Scope, unfolder: Unfolder) -> Dependence:
    """Distinct names are unrelated to the kernel, so a name that may vary gets its variables as arguments."""
    found: dict[str, dict[Term, None]] = {}
    binders = [binder for term in terms for binder in parts(term, *_BINDERS)]
    counts = frozenset().union(*(each.args[2].free for each in binders if each.op in ("sum", "product")))
    for binder in binders:
        variable, inside = _variable(binder), list(parts(binder.args[0], "var", "apply"))
        own = name_of(variable.args[0] if variable.op == "pow" else variable)
        is_derivative = binder.op in DERIVATIVES
        causes = unfolder.ingredients(variable) if is_derivative else set()
        for part in inside:
            name = name_of(part)
            is_given = name == own or (part.op == "apply" and variable in part.args)
            if is_given or name not in names(binder) - counts:
                continue
            if (
                (
                    is_derivative
                    and (part == binder.args[0] and not part.free & variable.free - _indices(part))
                )
                or f"_{label(variable)}_" in f"{name}_"
                or (is_indexed(variable) and name == f"{own}_bar")
                or (is_derivative and own in scope.declaration(name).varies_with)
                or (is_derivative and any(f"{name}_prime" in term.free for term in terms))
                or (name in causes and part.op == "var")
                or own in unfolder.ingredients(part)
            ):
                found.setdefault(name, {})[variable] = None
    for binder in (each for each in binders if each.op in DERIVATIVES):
        variable, inside_ = _variable(binder), symbols(binder.args[0])
        if not inside_.keys() & symbols(variable).keys() and not any(
            variable in found.get(n, ()) for n in names(binder)
        ):
            for name in (
                inside_.keys() & names(binder) - counts
                if names(variable).isdisjoint(names(binder.args[0])) or binder.op != "diff"
                else ()
            ):
                found.setdefault(name, {})[variable] = None
    return {name: tuple(variables) for name, variables in found.items()}


def _indices(term: Term) -> frozenset[str]:
    return term.free if is_indexed(term) else frozenset()


def _explicit(term: Term, dependence: Dependence, bound: Bound = ()) -> Term:
    if not dependence or term.op == "prob":
        return term
    if term.op == "var":
        stem = term.data.replace("_prime", "")
        variables = () if term.data in bound else dependence.get(stem, ())
        orders = (term.data.count("_prime"),) * (stem != term.data)
        return (
            apply(Head(stem, orders), *variables)
            if variables and len(orders) in (0, len(variables))
            else term
        )
    scope, fixed = SCOPES.get(term.op, 0), len(term.args) - (term.op in ("partial", "slope"))
    term = term.with_args(
        _explicit(arg, dependence, (*bound, term.data) if place < scope else bound) if place < fixed else arg
        for place, arg in enumerate(term.args)
    )
    more = (
        [each for each in dependence.get(name_of(term), ()) if each not in term.args]
        if term.op == "apply"
        else []
    )
    if not more:
        return term
    orders = term.data.orders and (*term.data.orders, *[0] * len(more))
    return apply(Head(name_of(term), orders), *term.args, *more)


def _premises(state: State, scope: Scope) -> tuple[Term, ...]:
    mentioned = frozenset().union(*map(names, state.terms), (name_of(each.key) for each in state.equations))
    mentioned |= {binder.data for term in state.terms for binder in parts(term, "lambda")}
    found = []
    for premise in (each.term for each in scope.premises()):
        subjects = symbols(premise).keys() & names(premise) or names(premise)
        is_plain = premise.ops.isdisjoint(ABSTRACT | ARRAY_OPS | {*_BINDERS})
        if premise.op in DECLARATIONS:
            found += [premise] * (not mentioned.isdisjoint(Definitions.names_in(premise)))
        elif subjects <= mentioned or (is_plain and not mentioned.isdisjoint(subjects) and premise.size < 8):
            found.append(premise)
    try:
        return unfolded(found, state.equations) if found and state.equations else tuple(found)
    except ValueError:
        return ()


def _notation(terms: Sequence[Term], scope: Scope) -> Iterator[Term]:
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


def _kinds_of_number(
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
