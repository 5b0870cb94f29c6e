"""Hands a claim about arrays to the scalar rules, with unknown families in the place of its array parts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..context import Context, context_of
from ..definedness import conditions
from ..facts import Shown, Tactic, need, rule
from ..points import Lambda
from ..session import NotShown
from ..terms import ONE, SCOPES, Head, Term, map_args, relation, rewrite, substitute, subterms, var
from .sorts import SCALAR, array, dimensions, has_arrays, matmul, sorts_of, transpose

_SIDES = ("left#", "right#")


def paired(equation: Term) -> Term:
    """A = B as u.T @ A @ v = u.T @ B @ v, for any new u and v, which are moved into the sums."""
    rows, columns = shape = dimensions(equation.args[0])
    before = [transpose(array(var(_SIDES[0]), rows))] * (rows != ONE)
    after = [array(var(_SIDES[1]), columns)] * (columns != ONE)

    def number(term: Term) -> Term:
        if dimensions(term) != shape:
            return term
        if term.op in ("add", "neg", "mul", "div", "sum"):
            return map_args(term, number)
        return matmul(*before, term, *after)

    return map_args(equation, number) if shape != SCALAR else equation


@rule("as unknown numbers")
def by_abstraction(
    context: Context,
    goal: Term,
    general: Term,
    premises: Sequence[Term],
    meanings: Mapping[str, Lambda],
    tactic: Tactic,
) -> Shown:
    """What holds of all families of numbers holds of those that the `meanings` give, if they are defined."""
    inside = context.where_defined(goal)
    names = sorts_of((*inside.premises, goal))
    bound = {part.data for term in (general, *premises) for part in subterms(term) if part.op in SCOPES}
    for name, (parameters, body) in meanings.items():
        is_number = (
            not body.is_formula and dimensions(body) == SCALAR and len({*parameters}) == len(parameters)
        )
        is_total = all(
            each in inside.premises and each.free.isdisjoint(parameters) for each in conditions(body)
        )
        if name in names or not (is_number and is_total and bound.isdisjoint(body.free - set(parameters))):
            raise NotShown

    def meant(node: Term) -> Term:
        if node.op != "apply" or node.data.name not in meanings:
            return node
        parameters, body = meanings[node.data.name]
        is_entry = node.data == Head(node.data.name, indexed=True) and len(node.args) == len(parameters)
        if not is_entry or any(map(conditions, node.args)):
            raise NotShown
        return substitute(body, dict(zip(parameters, node.args, strict=True)))

    wanted = paired(goal) if goal.op == "=" and names.keys().isdisjoint(_SIDES) else goal
    if has_arrays(general, *premises) or rewrite(general, meant) != wanted:
        raise NotShown
    if any(rewrite(premise, meant) not in inside.premises for premise in premises):
        raise NotShown
    shown = (
        relation(Term("apply", tuple(map(var, p)), Head(n, indexed=True)), "=", b)
        for n, (p, b) in meanings.items()
    )
    return Shown(goal, tuple(shown), (need(context_of(context.session, premises), general, tactic),))
