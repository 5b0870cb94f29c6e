"""A law of exponents that holds for positive bases holds wherever its powers are defined."""

from __future__ import annotations

from collections.abc import Sequence

from .context import Context
from .facts import Shown, Tactic, need, rule
from .session import NotShown
from .terms import Term, is_integer, map_args, relation, var

_ARITHMETIC = ("add", "mul", "neg", "div", "named")


@rule("laws of exponents")
def by_positive_bases(context: Context, goal: Term, bases: Sequence[Term], tactic: Tactic) -> Shown:
    """An equation holds where it is defined, if it does with any positive numbers u in the bases' places.

    A base is replaced only below + - * / and whole powers, where it may be raised to a power that stays as it
    is. So at each point the gap is a quotient of sums of products of powers u**e. Those are linearly
    independent, so the numerator's terms cancel by u**e*u**f = u**(e + f) alone. That law also holds for a
    negative base, whose exponents are all integers, and for 0, whose exponents are all >= 0.
    """
    if goal.op != "=":
        raise NotShown
    inside, letters = context.where_defined(goal), dict[Term, Term]()
    for base in bases:
        letters[base] = var(inside.fresh("u", goal, *letters.values()))

    def general(term: Term) -> Term:
        if term in letters:
            return letters[term]
        if term.op == "cases" and len(term.args) == 2:  # it is defined, so it has this value
            return general(term.args[0])
        if term.op == "pow" and (term.args[0] in letters or inside.entails(is_integer(term.args[1]), 0)):
            return general(term.args[0]) ** term.args[1]
        return map_args(term, general) if term.op in _ARITHMETIC else term

    new = map_args(goal, general)
    positive = inside.assuming(*(relation(letter, ">", 0) for letter in letters.values()))
    return Shown(goal, tuple(bases), (need(positive.where_defined(new), new, tactic),))
