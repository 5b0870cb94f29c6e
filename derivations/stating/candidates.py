"""Points that may be optimal, where a theorem states none. Nothing here proves anything."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from ..elaboration import model_of
from ..kernel import (
    RELATIONS,
    SYNTAX_OPS,
    ZERO,
    Exhausted,
    NotShown,
    Term,
    derivative,
    has_arrays,
    relation,
    substitute,
    subterms,
)
from ..kernel.rules import Context, context_of
from ..probability import Unsupported
from ..search.arrays.stationary import stationary_array
from ..search.roots import roots
from ..search.tidy import tidy
from .inquiry import Inquiry
from .lettering import Lettering

_MOST_CANDIDATES = 4
Point = tuple[Term, ...]


def stationary_points(inquiry: Inquiry) -> list[Point]:
    """Where the risk is flat, among the points that meet the constraints which are equations."""
    unknowns = inquiry.statement.unknowns
    with suppress(NotShown, Exhausted, Unsupported):
        if unknowns.are_plain and has_arrays(inquiry.statement.objective):
            model = model_of(relation(inquiry.statement.objective, ">=", 0), inquiry.given)
            inquiry.session.renew()
            context = context_of(inquiry.session, model.assumptions)
            return [tuple(stationary_array(context, model.claim, name) for name in unknowns.names)]
        if unknowns.are_plain:
            lettering = Lettering(inquiry, inquiry.statement.objective)
            inquiry.session.renew()
            context = context_of(inquiry.session, lettering.known)
            gaps = [
                lettering.lettered(each.args[0] - each.args[1])
                for each in inquiry.constraints
                if each.op == "="
            ]
            found = _solutions(context, gaps, lettering.objective, unknowns.names)
            return [tuple(map(lettering.spelled_out, each)) for each in islice(found, _MOST_CANDIDATES)]
    return []


def points_meeting(inquiry: Inquiry, condition: Term) -> Iterator[Point]:
    """Points on the edge of a condition, then those where the risk is flat."""
    unknowns = inquiry.statement.unknowns
    with suppress(NotShown, Exhausted):
        if condition.ops.isdisjoint(SYNTAX_OPS):
            inquiry.session.renew()
            context = context_of(inquiry.session, (g for g in inquiry.given if g.ops.isdisjoint(SYNTAX_OPS)))
            gaps = [part.args[0] - part.args[1] for part in subterms(condition) if part.op in RELATIONS]
            yield from list(islice(_solutions(context, gaps, ZERO, unknowns.names), _MOST_CANDIDATES))
    yield from stationary_points(inquiry)


def _solutions(
    context: Context, gaps: Sequence[Term], objective: Term, names: Sequence[str]
) -> Iterator[Point]:
    """One variable after the other: from a gap that must vanish, or else from the slope."""
    if not names:
        yield ()
        return
    name, later = names[0], names[1:]
    gap = next((each for each in gaps if name in each.free), None)
    level = context.simplify(gap or derivative(objective, name))
    for root in roots(context, level, name) if name in level.free else [ZERO]:
        others = [substitute(each, {name: root}) for each in gaps if each is not gap]
        for rest in _solutions(context, others, substitute(objective, {name: root}), later):
            yield tidy(context, substitute(root, dict(zip(later, rest, strict=True)))), *rest
