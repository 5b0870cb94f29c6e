"""A function's smooth pieces and its derivatives there, by the kernel's rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeVar

from ..errors import InputError
from ..kernel import (
    ZERO,
    Exhausted,
    NotShown,
    Span,
    Term,
    absolute,
    add,
    derivative,
    num,
    relation,
    substitute,
    var,
)
from ..kernel.rules import Context, Undetermined, context_of, end_value, smooth_on, split
from ..notation import to_text
from ..search.decision import new_session
from ..search.minimum_search import Landscape
from ..search.tidy import tidy
from .calculus import shows
from .description import Values, as_terms

Result = TypeVar("Result")
_PLAIN = 12  # the greatest numerator or denominator of a value that is simply written into the formula
_NARROW = Fraction(1, 10**12)


class Piece(NamedTuple):
    """Formulas in F alone that hold between two scores. There are none where the function is undefined."""

    lower: Term
    upper: Term
    terms: tuple[Term, ...]


class Pinning(NamedTuple):
    """Values for names: some written into the formulas, the others kept as names within narrow bounds."""

    written: dict[str, Term]
    kept: dict[str, Term]
    bounds: tuple[Term, ...]

    def term(self, term: Term) -> Term:
        return substitute(term, self.written)

    def span(self, span: Span) -> Span:
        return span._replace(lower=self.term(span.lower), upper=self.term(span.upper))


def pinnings(values: Values) -> Iterator[Pinning]:
    """In an exponent, 0.1234 would give the normal form a degree in the thousands, which a name does not."""
    terms = as_terms(values)
    if awkward := {n: v for n, v in values.items() if max(abs(v.numerator), v.denominator) > _PLAIN}:
        bounds = []
        for name, value in awkward.items():
            reach = min(abs(value), abs(1 - value)) * _NARROW
            low, high = (num(end.numerator, end.denominator) for end in (value - reach, value + reach))
            bounds += [relation(low, "<", var(name)), relation(var(name), "<", high)]
        written = {name: term for name, term in terms.items() if name not in awkward}
        yield Pinning(written, {name: terms[name] for name in awkward}, tuple(bounds))
    yield Pinning(terms, {}, ())


class Smooth(NamedTuple):
    """An open span, the context within it, and each function in a form that is shown to be analytic there."""

    span: Span
    inside: Context
    bodies: tuple[Term, ...]

    def neat(self, term: Term) -> Term:
        """In lowest terms and factored, so that what cancels on paper is not left to cancel in floats."""
        self.inside.session.renew()
        found = tidy(self.inside, self.inside.simplify(term))
        if "cases" in found.ops:
            raise NotShown
        return found


class Cut:
    """Functions of F, cut wherever one of them may fail to be smooth."""

    def __init__(self, functions: Sequence[Term], domain: Span, pinning: Pinning) -> None:
        self.context, self.kept = context_of(new_session(), pinning.bounds), pinning.kept
        self.functions, domain = [pinning.term(each) for each in functions], pinning.span(domain)
        kinks = Landscape(self.context, add(*self.functions), "F", domain).kinks(self.context)
        self.parts: list[Smooth] = []
        for span in split(self.context, "F", domain, kinks):
            found = [smooth_on(self.context, each, "F", span) for each in self.functions]
            self.parts.append(Smooth(span, found[0][0], tuple(body for _, body in found)))

    def closed(self, term: Term) -> Term:
        return substitute(term, self.kept)

    def pieces(self, formulas: Callable[[Smooth], Sequence[Term]]) -> list[Piece]:
        return [
            Piece(self.closed(p.span.lower), self.closed(p.span.upper), tuple(map(self.closed, formulas(p))))
            for p in self.parts
        ]


def on_pieces(
    functions: Sequence[Term], domain: Span, values: Values, work: Callable[[Cut], Result]
) -> Result:
    for pinning in pinnings(values):
        with suppress(NotShown, Undetermined, Exhausted, RecursionError):
            return work(Cut(functions, domain, pinning))
    raise InputError(
        f"{to_text(functions[0])[:80]} was not shown to be smooth apart from a few scores that have a "
        "closed form, so there is no verified derivative to train with"
    )


class Slopes(NamedTuple):
    """The first and second derivative of a loss for one class.

    On a straight piece the size of the slope stands for the second derivative, which saves a test per row.
    """

    pieces: list[Piece]
    is_curved: bool  # the second derivative was shown to be positive on each piece
    may_bend_down: bool  # on some piece it is neither that nor 0

    @property
    def is_flat(self) -> bool:
        return all(piece.terms[0] == ZERO for piece in self.pieces)


def slopes_of(loss: Term, domain: Span, values: Values) -> Slopes:
    def work(cut: Cut) -> Slopes:
        _check_continuous(cut)
        curved, straight = [], []

        def both(part: Smooth) -> tuple[Term, Term]:
            first = derivative(part.bodies[0], "F")
            second = part.neat(derivative(first, "F"))
            curved.append(shows(part.inside, relation(second, ">", 0)))
            straight.append(second == ZERO)
            first = part.neat(first)
            return first, absolute(first) if second == ZERO else second

        pieces = cut.pieces(both)
        return Slopes(pieces, all(curved), sum(curved) + sum(straight) < len(pieces))

    return on_pieces([loss], domain, values, work)


def _check_continuous(cut: Cut) -> None:
    for before, after in pairwise(cut.parts):
        place = before.span.upper
        left, right = (
            end_value(cut.context, part.inside.simplify(part.bodies[0]), "F", place, side)
            for part, side in ((before, -1), (after, 1))
        )
        if "oo" in left.ops | right.ops or not cut.context.shows(relation(left, "=", right)):
            if cut.kept:  # the ends may meet for these very values only
                raise NotShown
            raise InputError(
                f"the loss jumps at F = {to_text(place)}, and a gradient cannot see a jump; "
                'train with a continuous loss, such as "logistic" or "hinge"'
            )


def are_mirror_images(losses: Sequence[Term], domain: Span, values: Values) -> bool:
    """Whether the loss was shown to depend on the margin y*F alone."""
    pinning = next(pinnings(values))
    positive, negative = map(pinning.term, losses)
    same = relation(positive, "=", substitute(negative, {"F": -var("F")}))
    return domain == Span() and shows(context_of(new_session(), pinning.bounds), same)
