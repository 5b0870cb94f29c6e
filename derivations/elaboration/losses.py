"""What the names in a binary loss, its weight and a confirmation measure stand for.

In a loss, y is the label, F the score, `prior` is P(y=1), and P(y) the prior of the example's own class. In a
measure, `eta` is P(H|E) and `prior` is P(H). Every other name is a parameter.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..kernel import TRUE, Term, literal, num, rewrite, substitute, subterms, var
from ..notation import to_text
from ..probability import outside_names
from .parameters import check_closed_form, parameter_guesses

_F, _Y, _PRIOR = map(var, ("F", "y", "prior"))
CLASS_PRIOR = Term("prob", (_Y, TRUE))
_EXPECTED = 'write the loss in the label y and the score F, as in "exp(-y*F)"'


class ClassTerms(NamedTuple):
    """The loss and the weight of each class, in F, `prior` and the parameters."""

    losses: tuple[Term, Term]
    weights: tuple[Term, Term]
    guesses: tuple[str, ...]


def by_class(loss: Term, weight: Term, assumptions: Sequence[Term], labels: tuple[int, int]) -> ClassTerms:
    """`labels` has the positive one first."""
    losses, weights = (
        (_for_class(term, labels[0], labels), _for_class(term, labels[1], labels)) for term in (loss, weight)
    )
    _check_loss(loss, losses[0])
    _check_names(weights[0], "weight", ("F", "eta"))
    guesses = parameter_guesses(*losses, *weights, *assumptions, reserved=("y", "F", "eta", "prior"))
    return ClassTerms(losses, weights, guesses)


def measure_guesses(measure: Term, assumptions: Sequence[Term]) -> tuple[str, ...]:
    """Raises InputError unless it is a formula in probabilities, with assumptions on its parameters only."""
    check_closed_form(measure, "measure")
    if "prob" not in measure.ops and measure.free.isdisjoint(("eta", "prior")):
        raise InputError('a measure is a formula in the probabilities of H and E, such as "P(H|E) - P(H)"')
    if events := outside_names(measure) & {"H", "E"}:
        raise InputError(f"{min(events)} is an event, so it can only stand inside P(...)")
    for each in assumptions:
        if each.free & {"eta", "prior"}:
            raise InputError(f"assume about a measure's parameters only, not {to_text(each)}")
    return parameter_guesses(measure, reserved=("eta", "prior"))


def _for_class(term: Term, label: int, labels: tuple[int, int]) -> Term:
    """P(y) is the prior of the example's own class."""
    priors = dict(zip(labels, (_PRIOR, 1 - _PRIOR), strict=True))

    def as_prior(node: Term) -> Term:
        if node == CLASS_PRIOR:
            return priors[label]
        if (
            node.op == "prob"
            and node.args[1] == TRUE
            and node.args[0].op == "="
            and node.args[0].args[0] == _Y
        ):
            return next(
                (prior for each, prior in priors.items() if literal(node.args[0].args[1]) == each), node
            )
        return node

    return substitute(rewrite(term, as_prior), {"y": num(label)})


def _check_loss(loss: Term, for_a_class: Term) -> None:
    _check_names(for_a_class, "loss", ("eta",))
    if "F" in loss.free:
        return
    others = sorted(loss.free - {"y", "prior"})
    if "y" in loss.free and (score := next((n for n in others if n in ("f", "s", "z", "h", "p")), None)):
        meant = to_text(substitute(loss, {score: _F}))
        raise InputError(f'the score must be called F, not {score}: write "{meant}"')
    margin = next(
        (n for n in others if len(others) == 1 or n in ("m", "margin", "nu", "v", "z", "u", "f")), None
    )
    if "y" not in loss.free and margin:
        meant = to_text(substitute(loss, {margin: _Y * _F}))
        raise InputError(f'the loss has no score F. If {margin} is the margin y*F, write "{meant}"')
    raise InputError(f"the loss has no score F; {_EXPECTED}")


def _check_names(term: Term, what: str, reserved: Iterable[str]) -> None:
    check_closed_form(term, what)
    for part in subterms(term):
        if part.op == "prob":
            raise InputError(f"of probabilities, a {what} may use only prior or P(y), not {to_text(part)}")
    for name in term.free.intersection(reserved):
        meaning = "the score" if name == "F" else "the posterior P(y=1|x)"
        raise InputError(f"{name} is {meaning}, which a {what} cannot use")
