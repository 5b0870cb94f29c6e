"""Tries a claim at a few points that meet its premises, to tell what is worth the kernel's time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import islice, pairwise

from flint import arb_mat

from ....elaboration.antiderivatives import up_to_a_constant
from ....kernel import SCOPES, ZERO, NotShown, Term, subterms
from ...formulas.atoms import DERIVATIVES, MOMENTS, is_name, name_of, parts
from ..context.ingredients import symbols
from ..obligations.statements import Obligation
from .matrices import Unknown, digest
from .sampling import Place, Undefined
from .worlds import Meter, Twist, World

_DRAWS, _USUAL_DRAWS, _POINTS_OF_A_BOUND = 32, 7, 10
_GRID = sorted(
    (
        *(sign * size for sign in (1, -1) for size in (0.003, 1.5, 2.7, 5.1, 31.0, 301.0)),
        *(k / 4 + 0.0137 for k in range(-4, 4)),
        0.997,
    )
)
_LARGEST_SOLVED, _AVERAGES = 120, frozenset(("prob", "integral", "diff"))
_UNKNOWNS = MOMENTS | DERIVATIVES | {"var", "apply", "prob"}
USUAL = Twist()


class Outcome(Enum):
    HOLDS = auto()
    FAILS = auto()
    MIXED = auto()
    UNDEFINED = auto()
    UNKNOWN = auto()


@dataclass
class Trial:
    """Each site has the solutions of the source, or one place. A claim holds there if it does at any."""

    outcome: Outcome = Outcome.UNKNOWN
    sites: list[list[Place]] = field(default_factory=list)  # those at which it fails come first
    places: list[Place] = field(default_factory=list)  # at which it is undefined
    holds_at_first: bool = False  # there all values lie between 0 and 1

    def confirms(self, statement: Term, meter: Meter) -> bool:
        """Whether another statement holds at all of these sites."""
        for site in self.sites or [self.places]:
            site[0].world.meter = meter
        with suppress(Undefined, Unknown, NotShown):
            statement = evaluable(statement)
            return all(
                any(place.value(statement) for place in site) for site in self.sites or [self.places[:1]]
            )
        return False

    def vanishes(self, statement: Term) -> bool:
        """Whether it is an equation that only says 0 = 0 at the first site."""
        with suppress(Undefined, Unknown):
            return bool(self.sites) and _vanishes(self.sites[0][0], statement)
        return False


def _vanishes(place: Place, statement: Term) -> bool:
    return statement.op == "=" and all(abs(digest(place.value(side))) < 1e-10 for side in statement.args)


def evaluable(statement: Term) -> Term:
    return up_to_a_constant(statement) if "antiderivative" in statement.ops else statement


def _admits(place: Place, premises: tuple[Term, ...]) -> bool:
    try:
        return all(place.value(each) for each in premises)
    except Undefined:
        return False
    except Unknown:
        return True


def _gap(place: Place, equation: Term) -> float | None:
    with suppress(Undefined, Unknown, TypeError):
        return float(place.value(equation.args[0] - equation.args[1]))
    return None


def _roots(place: Place, equation: Term, atom: Term) -> Iterator[Place]:
    heights = [(at, _gap(place.pinning(atom, at), equation)) for at in _GRID]
    for (low, at_low), (high, at_high) in reversed(list(pairwise(heights))):
        if (
            at_low is None
            or at_high is None
            or (at_low > 0) == (at_high > 0)
            or abs(at_low - at_high) < 1e-10
        ):
            continue
        scale = abs(at_low) + abs(at_high)
        for turn in range(40):  # false position, and halving in turn
            middle = (
                (low * at_high - high * at_low) / (at_high - at_low) if turn % 3 < 2 else (low + high) / 2
            )
            if (height := _gap(found := place.pinning(atom, middle), equation)) is None or abs(
                height
            ) > 1e6 * scale:
                break
            if abs(height) < (1e-11 if equation.ops & DERIVATIVES else 1e-14) * scale:
                yield found
                break
            if (height > 0) == (at_low > 0):
                low, at_low, at_high = middle, height, at_high / (1 + (turn % 3 == 1))
            else:
                high, at_high, at_low = middle, height, at_low / (1 + (turn % 3 == 1))


def _linear_root(place: Place, equation: Term, atom: Term) -> Iterator[Place]:
    """Of an equation between vectors, if it is linear in the vector `atom`."""
    gap, start = equation.args[0] - equation.args[1], place.value(atom)
    if start.ncols() == 1 and isinstance(height := place.value(gap), arb_mat) and height.ncols() == 1:
        steps = (arb_mat([[float(row == n)] for row in range(start.nrows())]) for n in range(start.nrows()))
        slopes = arb_mat(
            [(place.pinning(atom, start + step).value(gap) - height).entries() for step in steps]
        )
        with suppress(ZeroDivisionError, ValueError):
            found = place.pinning(atom, (start - slopes.transpose().solve(height)).mid())
            yield from [found] * all(abs(float(each)) < 1e-7 for each in found.value(gap).entries())


def _solutions(place: Place, obligation: Obligation, source: Term) -> list[Place]:
    """The place, moved onto the source in one of its unknowns."""
    for atom, value in (source.args, source.args[::-1]):
        if (
            atom.op in _UNKNOWNS
            and not symbols(atom).keys() <= symbols(value).keys()
            and atom.op not in SCOPES
        ):
            return [place.pinning(atom, place.value(value))]
    if source.size > _LARGEST_SOLVED or any(
        each.ops & _AVERAGES for each in parts(source, "sum", "integral", *MOMENTS) if each.size > 12
    ):
        raise Unknown
    fixed = obligation.integers | obligation.listed.keys() | obligation.random
    outer = [part for part in _outermost(source) if not (is_name(part) and name_of(part) in fixed)]
    wanted = set(subterms(obligation.statement.args[0]))
    for atom in sorted(dict.fromkeys(outer), key=lambda each: each not in wanted)[:2]:
        roots = _linear_root if isinstance(place.value(atom), arb_mat) else _roots
        allowed = (e for e in islice(roots(place, source, atom), 3) if _admits(e, obligation.premises))
        if found := [each for each in allowed if ZERO in source.args or not _vanishes(each, source)]:
            return found
    return []


def _is_degenerate(place: Place, statement: Term) -> bool:
    """With square matrices, a least-squares fit leaves no residuals."""
    return ZERO not in statement.args and "pow" in statement.ops and _vanishes(place, statement)


def _outermost(term: Term) -> Iterator[Term]:
    if term.op in _UNKNOWNS - DERIVATIVES:
        yield term
    else:
        inner = (part for arg in term.args for part in _outermost(arg))
        yield from (
            part for part in inner if term.op not in SCOPES or term.op == "diff" or term.data not in part.free
        )


def try_out(
    obligation: Obligation, meter: Meter, twist: Twist = USUAL, points: int = 3, *, stops_early: bool = False
) -> Trial:
    """A trial that `stops_early` ends at the first point at which the claim fails."""
    try:
        statement = evaluable(obligation.statement)
    except NotShown:
        return Trial()
    source, premises = obligation.source, obligation.premises
    is_solved = source is not None and source.op == "="
    premises += (source,) if source and not is_solved else ()
    is_closed = not any(term.free or "apply" in term.ops for term in obligation.terms)
    wanted = 1 if is_closed else _POINTS_OF_A_BOUND if statement.op != "=" and points > 2 else points
    trial, truths, undefined, unknown = Trial(), list[bool](), 0, 0
    for draw in range(1 if is_closed else _DRAWS):
        if (
            len(truths) >= wanted
            or unknown > 1
            or undefined > 12
            or (wanted > 3 and len(set(truths)) > 1)
            or (stops_early and not all(truths))
        ):
            break
        if draw % 8 == _USUAL_DRAWS and truths:  # negative values only where nothing else will do
            continue
        place = Place(World(obligation, draw, twist, meter))
        try:
            site = _solutions(place, obligation, source) if source and is_solved else [place]
            site = [each for each in site if _admits(each, premises)]
            undefined += 5 * (is_solved and not site)
            if site and obligation.arrays and not twist.tall and _is_degenerate(site[0], statement):
                return try_out(obligation, meter, replace(twist, tall=True), points, stops_early=stops_early)
            if site:
                truths.append(any(each.value(statement) for each in site))
                trial.sites.insert(len(trial.sites) if truths[-1] else 0, site)
        except Undefined:
            undefined += 1
            trial.places.append(place)
        except Unknown:
            unknown += 1
    if truths:
        trial.outcome = Outcome.HOLDS if all(truths) else Outcome.MIXED if any(truths) else Outcome.FAILS
        trial.holds_at_first = truths[0]
    elif undefined and not (unknown or source):
        trial.outcome = Outcome.UNDEFINED
    return trial
