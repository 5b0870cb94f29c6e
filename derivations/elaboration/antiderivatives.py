"""What an equation between integrals without bounds claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..kernel import (
    TRUE,
    ZERO,
    NotShown,
    Term,
    all_of,
    bind,
    cases,
    conditions,
    conjuncts,
    continuity,
    fresh_name,
    map_args,
    num,
    relation,
    rewrite,
    smoothness,
    substitute,
    subterms,
    var,
)


def _integrals(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op == "antiderivative"]


def up_to_a_constant(claim: Term) -> Term:
    """The equation between the sides' derivatives. The claim also needs `continuous_sides`."""
    names = {part.args[1] for part in _integrals(claim)}
    if claim.op == "and":
        return map_args(claim, lambda link: up_to_a_constant(link) if "antiderivative" in link.ops else link)
    if claim.op != "=" or len(names) != 1 or (x := names.pop()).op != "var":
        raise NotShown
    return map_args(claim, lambda side: _differentiated(side, x.data))


def _differentiated(term: Term, name: str) -> Term:
    inner = [arg for arg in term.args if "antiderivative" in arg.ops]
    if not inner:
        if term.op == "antiderivative":
            return substitute(term.args[0], {term.data: var(name)})
        return bind("diff", name, term, var(name))
    if term.op in ("add", "neg"):
        return map_args(term, lambda arg: _differentiated(arg, name))
    scaled = term.op == "mul" or (term.op == "div" and inner[0] is term.args[0])
    if scaled and len(inner) == 1 and all(arg is inner[0] or name not in arg.free for arg in term.args):
        return map_args(term, lambda arg: _differentiated(arg, name) if arg is inner[0] else arg)
    raise NotShown


def on_an_interval(claim: Term, assumptions: Sequence[Term]) -> list[Term]:
    """That the assumptions also hold nearby, since derivatives at an isolated point say nothing."""
    moving = frozenset().union(*(part.args[1].free for part in _integrals(claim)))
    return [part for each in assumptions if moving & each.free for part in smoothness(each, moving)]


def continuous_sides(claim: Term, assumptions: Sequence[Term]) -> Iterator[tuple[Term, list[Term]]]:
    """For each equation whose closed forms may jump, that they do not, and where: at the points at which the
    forms and the integrands are defined. Only the approach within the assumptions and the forms' own domain
    counts. The claim is total, since a limit that does not exist is a jump too.
    """
    for link in (link for link in conjuncts(claim) if "antiderivative" in link.ops):
        integrals = _integrals(link)
        x = integrals[0].args[1]
        closed = rewrite(
            link.args[1] - link.args[0], lambda node: ZERO if node.op == "antiderivative" else node
        )
        if _may_jump(closed, x.data):
            name = fresh_name("t", claim.free.union(*(each.free for each in assumptions)))
            allowed = all_of(*(each for each in assumptions if x.data in each.free), *conditions(closed))
            value, condition = (substitute(each, {x.data: var(name)}) for each in (closed, allowed))
            near = value if condition == TRUE else cases((value, condition), (closed, TRUE))
            limits = (relation(bind("limit", name, near, x, num(side)), "=", closed) for side in (1, -1))
            integrands = (substitute(each.args[0], {each.data: x}) for each in integrals)
            yield all_of(*limits), [need for each in (*integrands, closed) for need in conditions(each)]


def _may_jump(term: Term, name: str) -> bool:
    """An unknown function does not count: the verdict is provided that it is differentiable."""
    if name not in term.free:
        return False
    if term.op == "call":
        is_own_jump = any(
            part.op == "false" or part.free
            for part in continuity(term.with_args(var(name) for _ in term.args), name)
        )
    elif term.op == "pow":
        is_own_jump = name in term.args[1].free and not (term.args[0].op == "num" and term.args[0].data > 0)
    elif term.op in ("sum", "product"):
        is_own_jump = any(name in bound.free or "oo" in bound.ops for bound in term.args[1:])
    elif term.op == "integral":
        is_own_jump = name in term.args[0].free - {term.data}
    else:
        is_own_jump = term.op in ("cases", "limit")
    return is_own_jump or any(_may_jump(arg, name) for arg in term.args)
