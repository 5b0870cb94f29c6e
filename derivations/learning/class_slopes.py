"""The gradient of a loss for several classes, and the diagonal of its hessian, for any number of classes.

Each sum over the classes is split into the row's own class and a letter for the rest. That leaves two small
formulas: one for the own score, and one for each other score.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress

from ..errors import InputError
from ..kernel import (
    ONE,
    ZERO,
    Exhausted,
    NotShown,
    Span,
    Term,
    add,
    exp,
    indicator,
    map_args,
    num,
    relation,
    substitute,
    var,
)
from ..kernel.rules import context_of, with_entries
from ..notation import to_text
from ..risk.classes.setting import SCORES, ClassSetting, Y
from ..search.decision import new_session
from ..search.factor_queries import summands_in
from ..search.instances import written_out
from .calculus import check_continuous, is_curved, is_smooth, neat, resolved, shows, slope
from .pieces import Pinning

# An entry's letter is its family's name and one of these, or a class's number.
OWN, OTHER, JOINT = "y", "j", "#"
OTHER_CLASS = var(f"{JOINT}{OTHER}")
_OWN_SCORE, _OTHER_SCORE = (f"{SCORES.name}{JOINT}{each}" for each in (OWN, OTHER))
_MOST_WRITTEN_OUT = 12


def in_raw_scores(setting: ClassSetting) -> Term:
    """A booster cannot keep a sum, so such scores are centred, or on the simplex go through softmax."""
    loss, index, total = setting.weight * setting.loss, setting.index, setting.total
    entry = index.entry(SCORES)
    if total is None:
        return loss
    if setting.bounds == Span():
        return with_entries(loss, SCORES, index.name, entry - (index.total(entry) - total) / index.upper)
    if setting.bounds[:2] == (ZERO, Span().upper):
        return with_entries(loss, SCORES, index.name, total * exp(entry) / index.total(exp(entry)))
    raise InputError("to train, scores with a fixed sum must be free, or be bounded by F[j] >= 0 alone")


class ClassSlopes:
    """`own` and `other` are each a gradient and a hessian. `rests` defines the letters of the sums."""

    def __init__(self, setting: ClassSetting, size: int, pinning: Pinning, positive: Collection[str]) -> None:
        """`positive` names the families whose entries all are."""
        self._size, self._positive, self.rests = size, positive, dict[str, Term]()
        known = (*pinning.bounds, relation(OTHER_CLASS, "!=", Y))
        self._context = context_of(new_session(), known)
        self._bounds = Span() if setting.total else pinning.span(setting.bounds)
        whole = pinning.term(substitute(in_raw_scores(setting), {"K": num(size)}))
        try:
            loss = self._lettered(whole)
        except NotShown:
            loss = self._lettered(self._written_out(whole))
        for each in (loss, *self.rests.values()):
            scores = (name for name in each.free if name in self.rests or name.startswith(f"F{JOINT}"))
            check_continuous(self._context, each, frozenset(scores), setting.loss)
        self.own, self.other = (self._two_slopes(loss, each) for each in (self._by_own, self._by_other))
        if self.own[0] == self.other[0] == ZERO:
            raise InputError(
                "the gradient of this loss is 0 at every score, so nothing can be learnt from it"
            )
        is_free = self._bounds == Span()
        self.ignores_a_shift = is_free and neat(self._context, self._total(loss, self._by_shift)) == ZERO
        # A rest of terms that are not negative is at least the one that moves.
        signed = (
            (name, body) for name, body in self.rests.items() if shows(self._context, relation(body, ">=", 0))
        )
        within = self._context.assuming(*(relation(var(name), ">=", body) for name, body in signed))
        self.is_curved = is_curved(within, self.own[1]) and is_curved(within, self.other[1])

    def _written_out(self, loss: Term) -> Term:
        if self._size > _MOST_WRITTEN_OUT:
            raise InputError(
                f"with sums over some of the classes, an objective takes up to {_MOST_WRITTEN_OUT} classes"
            )
        return written_out(self._context.session, loss, self._size + 1)

    def _lettered(self, term: Term) -> Term:
        """Raises NotShown if a sum is not over all classes, or varies with the index of another."""

        def visit(node: Term) -> Term:
            if node.op == "apply":
                return self._entry(node)
            if node.op != "sum":
                return map_args(node, visit)
            if node.args[1:] != (ONE, num(self._size)) or OTHER_CLASS.data in node.free:
                raise NotShown
            own, other = (
                self._lettered(substitute(node.args[0], {node.data: at})) for at in (Y, OTHER_CLASS)
            )
            return own + self._rest(other)

        plain = visit(term)
        return resolved(self._context, plain)

    def _entry(self, node: Term) -> Term:
        place = node.args[0]
        label = {Y: OWN, OTHER_CLASS: OTHER}.get(place) or self._context.constant(place)
        if label is None:
            raise InputError(
                f"to train, an index must be y, a number or that of a sum; not as in {to_text(node)}"
            )
        letter = var(f"{node.data.name}{JOINT}{label}")
        if node.data == SCORES:
            self._context = self._context.assuming(substitute(self._bounds.formula("F"), {"F": letter}))
        elif node.data.name in self._positive:
            self._context = self._context.assuming(relation(letter, ">", 0))
        return letter

    def _rest(self, body: Term) -> Term:
        """The sum over the other classes. What is the same for all of them stays outside."""
        parts = {neat(self._context, body): ONE}
        if is_smooth(body):
            with suppress(NotShown, Exhausted):
                parts = summands_in(self._context, body, _OTHER_SCORE)
        found = []
        for part, factor in parts.items():
            if any(name.endswith(OTHER_CLASS.data) for name in factor.free):
                part, factor = factor * part, ONE
            is_fixed = not any(name.endswith(OTHER_CLASS.data) for name in part.free)
            found.append(
                factor * (part * (self._size - 1) if is_fixed else self._letter(neat(self._context, part)))
            )
        return add(*found)

    def _letter(self, body: Term) -> Term:
        name = next(
            (name for name, each in self.rests.items() if each == body), f"rest{JOINT}{len(self.rests)}"
        )
        self.rests[name] = body
        if shows(self._context, relation(body, ">", 0)):
            self._context = self._context.assuming(relation(var(name), ">", 0))
        return var(name)

    def _total(
        self, term: Term, moves: Callable[[str], Term], within: Callable[[Term], Term] | None = None
    ) -> Term:
        """The chain rule. `moves` gives each letter's derivative, and `within` sums each factor."""
        pairs = ((slope(term, name), speed) for name in sorted(term.free) if (speed := moves(name)) != ZERO)
        return add(*((within(factor) if within else factor) * speed for factor, speed in pairs))

    def _through_others(self, name: str, moves: Callable[[str], Term]) -> Term:
        """How a rest moves with the letters in its terms that are the same for all classes."""
        return self._total(self.rests[name], lambda n: ZERO if n == _OTHER_SCORE else moves(n), self._rest)

    def _numbered(self, name: str, label: Term) -> Term:
        """How a score with a number, such as F[2], moves with the score of this class."""
        family, _, place = name.partition(JOINT)
        is_one = family == SCORES.name and place.isdigit()
        return indicator(relation(label, "=", int(place))) if is_one else ZERO

    def _by_own(self, name: str) -> Term:
        if name in self.rests:
            return self._through_others(name, self._by_own)
        return ONE if name == _OWN_SCORE else self._numbered(name, Y)

    def _by_other(self, name: str) -> Term:
        if name in self.rests:
            return slope(self.rests[name], _OTHER_SCORE) + self._through_others(name, self._by_other)
        return ONE if name == _OTHER_SCORE else self._numbered(name, OTHER_CLASS)

    def _by_shift(self, name: str) -> Term:
        if name in self.rests:
            return self._rest(slope(self.rests[name], _OTHER_SCORE)) + self._through_others(
                name, self._by_shift
            )
        return num(name.startswith(f"{SCORES.name}{JOINT}"))

    def _two_slopes(self, loss: Term, moves: Callable[[str], Term]) -> tuple[Term, Term]:
        first = self._total(loss, moves)
        first = neat(self._context, first)
        second = self._total(first, moves)
        return first, neat(self._context, second)
