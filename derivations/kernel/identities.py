"""Classical identities that are no part of the normal form. They are trusted, and tested numerically."""

from __future__ import annotations

from collections.abc import Mapping

from .context import Context
from .facts import Shown, Tactic, need, need_defined, rule
from .functions import U, log, sqrt
from .session import NotShown
from .terms import HALF, PI, TWO, Term, call, relation, substitute


def _rgamma(u: Term) -> Term:
    return call("rgamma", u)


def _digamma(u: Term) -> Term:
    return call("digamma", u)


# Each holds for every U at which both sides are defined.
IDENTITIES: Mapping[str, Term] = {
    "reflection of gamma": relation(_rgamma(U) * _rgamma(1 - U), "=", call("sin", PI * U) / PI),
    "duplication of gamma": relation(
        _rgamma(2 * U), "=", TWO ** (1 - 2 * U) * sqrt(PI) * _rgamma(U) * _rgamma(U + HALF)
    ),
    "reflection of digamma": relation(_digamma(1 - U) - _digamma(U), "=", PI * call("cot", PI * U)),
    "duplication of digamma": relation(
        _digamma(2 * U), "=", (_digamma(U) + _digamma(U + HALF)) / 2 + log(TWO)
    ),
}


@rule("classical identity")
def by_identity(context: Context, goal: Term, name: str, argument: Term, tactic: Tactic) -> Shown:
    """An identity of the table holds at any argument at which both of its sides are defined."""
    if name not in IDENTITIES or argument.is_formula:
        raise NotShown
    inside, equation = context.where_defined(goal), substitute(IDENTITIES[name], {U.data: argument})
    need_defined(inside, equation)
    return Shown(goal, (argument,), (need(inside.assuming(equation), goal, tactic),), name)
