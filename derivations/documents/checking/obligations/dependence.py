"""Which names vary with the variable of a sum, an integral or a derivative, although they do not show it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ....kernel import (
    SCOPES,
    Head,
    Term,
    apply,
    var,
)
from ...formulas.atoms import (
    DERIVATIVES,
    Bound,
    is_indexed,
    label,
    name_of,
    parts,
)
from ..context.ingredients import names, symbols
from ..context.scopes import Scope
from ..context.unfolding import Unfolder

BINDERS = (*SCOPES, "partial", "slope")
Dependence = Mapping[str, tuple[Term, ...]]


def held_names(terms: Sequence[Term], unfolder: Unfolder) -> tuple[str, ...]:
    slopes = (slope for term in terms for slope in parts(term, *DERIVATIVES))
    inside = ((part, _variable(slope)) for slope in slopes for part in parts(slope.args[0], "var", "apply"))
    models = ((each, by) for part, by in inside for each in unfolder.about(part) if unfolder.is_model(each))
    return tuple(f"{label(each.key)} is held fixed" for each, by in models if names(by) <= names(each.value))


def _variable(binder: Term) -> Term:
    return var(binder.data) if binder.op in SCOPES else binder.args[1]


def dependence_of(terms: Sequence[Term], scope: Scope, unfolder: Unfolder) -> Dependence:
    """Distinct names are unrelated to the kernel, so a name that may vary gets its variables as arguments."""
    found: dict[str, dict[Term, None]] = {}
    binders = [binder for term in terms for binder in parts(term, *BINDERS)]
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


def made_explicit(term: Term, dependence: Dependence, bound: Bound = ()) -> Term:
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
        made_explicit(arg, dependence, (*bound, term.data) if place < scope else bound)
        if place < fixed
        else arg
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
