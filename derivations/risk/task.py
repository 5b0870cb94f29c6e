"""A minimisation to be done, and the kernel's solution of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ..errors import InputError
from ..kernel import (
    SYNTAX_OPS,
    Exhausted,
    Head,
    NotShown,
    Session,
    Span,
    Status,
    Term,
    all_of,
    apply,
    conditions,
    conjuncts,
    iff,
    is_infinite,
    relation,
    substitute,
    var,
)
from ..kernel.rules import Context, Shape, Solution, Tactic, assembled, context_of
from ..notation import to_text
from ..proving.claims import Claim, judge
from ..search.decision import prover_of
from ..search.minimum_search import Landscape
from ..search.piece_tactics import tactic_for
from ..search.roots import roots
from ..search.tidy import solved_for, tidy

_MIRRORED = str.maketrans("<>", "><")


@dataclass(frozen=True)
class Task:
    """`pivot` is the parameter in which the cases are stated. The assumptions do not mention `name`."""

    objective: Term
    name: str
    domain: Span
    assumptions: tuple[Term, ...]
    pivot: str | None = None
    label: str = "R"

    @property
    def abbreviation(self) -> Term:
        return apply(Head(self.label), var(self.name))

    @property
    def bounds(self) -> Term:
        return self.domain.formula(self.name)

    @property
    def names(self) -> frozenset[str]:
        """Those in use, which a new letter must avoid."""
        return self.objective.free.union(self.bounds.free, *(each.free for each in self.assumptions))

    @property
    def tactic(self) -> Tactic:
        return partial(tactic_for, self.name, self.pivot)

    def context(self, session: Session) -> Context:
        return context_of(session, self.assumptions)

    def landscape(self, session: Session) -> Landscape:
        return Landscape(self.context(session), self.objective, self.name, self.domain, self.pivot)


class Sketch(NamedTuple):
    """The shape that the kernel found on each piece, where the conditions hold."""

    conditions: tuple[Term, ...]
    pieces: tuple[tuple[Span, Shape], ...]
    center: Term | None  # if the pieces cover one side of this, and a mirror image the other

    def at(self, values: Mapping[str, Term]) -> Sketch:
        def there(term: Term) -> Term:
            return substitute(term, values)

        pieces = tuple((Span(there(span.lower), there(span.upper)), shape) for span, shape in self.pieces)
        return Sketch(tuple(map(there, self.conditions)), pieces, self.center and there(self.center))


class Outcome(NamedTuple):
    """A solution, with a sketch of each of its parts; or the reason why there is none."""

    solution: Solution | None
    regions: Sequence[Sketch] = ()
    reason: str = ""


def solve(session: Session, task: Task) -> Outcome:
    """Spends one whole budget."""
    session.renew()
    prover_of(session).may_ask_sympy = True
    try:
        regions = list(task.landscape(session).regions())
        minima = [(region.conditions, region.minimum) for region in regions]
        sketches = [Sketch(each.conditions, each.pieces, each.center) for each in regions]
        return Outcome(assembled(task.context(session), minima, task.tactic), sketches)
    except (NotShown, Exhausted, RecursionError) as failure:
        return Outcome(None, reason=cause_of(session, failure))


def cause_of(session: Session, failure: BaseException) -> str:
    if isinstance(failure, Exhausted):
        return str(failure)
    return "; ".join(session.remarks) or "no rule settled where the global minimum lies"


def split_domain(
    session: Session, assumptions: Sequence[Term], name: str, known: Sequence[Term] = ()
) -> tuple[Span, tuple[Term, ...]]:
    """The interval to which the assumptions confine a variable, and the assumptions that remain."""
    parts = [part for assumption in assumptions for part in conjuncts(assumption)]
    rest, bounds = tuple(p for p in parts if name not in p.free), [p for p in parts if name in p.free]
    if not bounds:
        return Span(), rest
    if span := _interval(_context(session, (*known, *rest)), bounds, name):
        return span, rest
    raise InputError(
        f"assumptions on {name} must confine it to an interval, as 0 < {name} <= 1 does; "
        f"these were not seen to: {', '.join(map(to_text, bounds))}"
    )


def defined_range(
    session: Session, objective: Term, name: str, assumptions: Sequence[Term], known: Sequence[Term] = ()
) -> tuple[Span, tuple[Term, ...]]:
    """As `split_domain`, with the interval narrowed to where the objective is defined.

    The kernel shows that the interval holds exactly the assumed points that meet the conditions by which it
    was narrowed. Raises InputError if those points were not seen to form one interval.
    """
    span, rest = split_domain(session, assumptions, name, known)
    bounds, given = conjuncts(span.formula(name)), (*known, *rest)
    needs = [part for each in conditions(objective) for part in conjuncts(each) if name in part.free]
    narrowing = [each for each in needs if _can_fail(session, each, (*given, *bounds))]
    if not narrowing:
        return span, rest
    session.renew()
    with suppress(NotShown, Exhausted):
        context = _context(session, given)
        found = _interval(context, [*bounds, *narrowing], name)
        if found and (any(map(is_infinite, found[:2])) or context.shows(relation(found[0], "<", found[1]))):
            return found, rest
    raise InputError(
        f"{to_text(objective)[:80]} needs {', '.join(map(to_text, narrowing))}, which was not seen to make "
        f"an interval of {name}; give its range as an assumption, such as 0 < {name} < 1"
    )


def _can_fail(session: Session, need: Term, assumptions: Sequence[Term]) -> bool:
    ruling = judge(session, Claim(need, about(assumptions, need.free)), quick=True).ruling
    return ruling is not None and ruling.status == Status.REFUTED


def _context(session: Session, premises: Iterable[Term]) -> Context:
    return context_of(session, (each for each in premises if each.ops.isdisjoint(SYNTAX_OPS)))


def _interval(context: Context, bounds: Sequence[Term], name: str) -> Span | None:
    lowers: dict[tuple[Term, bool], None] = {}
    uppers: dict[tuple[Term, bool], None] = {}
    for bound in bounds:
        for op, end in _ends(context, bound, name):
            (lowers if op[0] == ">" else uppers)[end, len(op) == 2] = None
    for lower, has_lower in (*lowers, (Span().lower, False)):
        for upper, has_upper in (*uppers, (Span().upper, False)):
            span = Span(lower, upper, has_lower, has_upper)
            if not span.is_point and context.shows(iff(span.formula(name), all_of(*bounds))):
                return span
    return None


def _ends(context: Context, bound: Term, name: str) -> list[tuple[str, Term]]:
    """Candidates, each with the way in which the variable compares to it."""
    if bound.op in ("and", "or"):
        return [end for part in bound.args for end in _ends(context, part, name)]
    if bound.op not in ("<", "<=", ">", ">=", "!=") or name not in bound.free:
        return []
    if bound.args[1] == var(name):
        bound = Term(bound.op.translate(_MIRRORED), bound.args[::-1])
    if bound.args[0].op == "call" and bound.args[0].data == "abs" and bound.op[0] == "<":
        inner, limit = bound.args[0].args[0], bound.args[1]
        sides = (Term(bound.op, (each, limit)) for each in (inner, -inner))
        return [end for side in sides for end in _ends(context, side, name)]
    if bound.args[0] != var(name) or name in bound.args[1].free:
        bound = solved_for(context, bound, name)
    if bound.args[0] == var(name) and name not in bound.args[1].free and bound.op != "!=":
        return [(bound.op, bound.args[1])]
    closed = "=" * (bound.op in ("<=", ">="))
    places = roots(context, bound.args[0] - bound.args[1], name)
    return [(side + closed, tidy(context, place)) for place in places for side in "<>"]


def about(assumptions: Iterable[Term], names: Iterable[str]) -> tuple[Term, ...]:
    """The assumptions that mention these names, or others that such assumptions tie to them."""
    parts, reached = list(dict.fromkeys(assumptions)), set(names)
    while more := {name for each in parts if each.free & reached for name in each.free} - reached:
        reached |= more
    return tuple(each for each in parts if each.free & reached)
