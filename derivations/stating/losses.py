"""The risk of a loss under a weight, and what is taken for granted about the labels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..elaboration.declarations import declared
from ..errors import InputError
from ..kernel import (
    ONE,
    PROBABILITY_OPS,
    TRUE,
    Term,
    add,
    conjuncts,
    literal,
    log,
    moment_parts,
    num,
    possible_signs,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import NIL
from ..notation import read_formula, to_text
from ..probability import outside_names
from ..probability.labels import listed_values
from ..risk.setting import POSTERIOR, PRIOR_OF_1, label_warnings
from ..search.decision import new_session
from ..search.sampling import approximate

X, Y = var("x"), var("y")
_UNCERTAIN = read_formula("0 < P(y=1|x) < 1").term
NAMED_PROBABILITIES = ((var("eta"), POSTERIOR), (var("prior"), PRIOR_OF_1))


def _nodes(terms: Iterable[Term]) -> list[Term]:
    return [part for term in terms for part in subterms(term) if part.op in PROBABILITY_OPS]


def label_of(node: Term) -> int | None:
    """The k of P(y=k) or P(y=k|...)."""
    return _label_in(node.args[0]) if node.op == "prob" else None


def _label_in(event: Term) -> int | None:
    value = literal(event.args[1]) if event.op == "=" and event.args[0] == Y else None
    return int(value.p) if value is not None and value.q == 1 else None


def _one_of(labels: Iterable[int]) -> Term:
    return read_formula(f"y in {{{', '.join(map(str, sorted(labels)))}}}").term


def _about_y(assumptions: Iterable[Term]) -> list[Term]:
    parts = (part for each in assumptions for part in conjuncts(each) if part.op != "declare")
    return [part for part in parts if "y" in part.free and part.ops.isdisjoint(PROBABILITY_OPS)]


def _is_binary(labels: Iterable[Term]) -> bool:
    return {literal(each) for each in labels} in ({-1, 1}, {0, 1})


def label_assumptions(risk: Term, own: Sequence[Term]) -> tuple[Term, ...]:
    """A risk in P(y=k|x) for two labels has those labels only. Of two labels, neither is certain."""
    nodes, defaults = _nodes([risk]), []
    labels = {label for node in nodes if (label := label_of(node)) is not None}
    given_x = [node for node in nodes if moment_parts(node)[1] == X]
    if any(node.op == "expect" for node in given_x):
        defaults = [_UNCERTAIN] * _is_binary(listed_values(own).get("y", ()))
    elif given_x and 1 in labels and (labels <= {-1, 1} or labels <= {0, 1}) and not _about_y(own):
        defaults = [_one_of((0 if 0 in labels else -1, 1)), _UNCERTAIN]
    return tuple(each for each in defaults if each not in own)


class Outcomes(NamedTuple):
    """The values of y, or none if it is any real number; and what the risk is conditioned on."""

    labels: tuple[Term, ...]
    given: Term
    assumptions: tuple[Term, ...]

    def risk(self, loss: Term, weight: Term) -> Term:
        if not self.labels:
            if weight.ops & PROBABILITY_OPS:
                raise InputError("weight= can use the classes' probabilities only if y has listed labels")
            body = loss if weight == ONE else weight * loss
            return Term("expect", (body, self.given) if self.given != TRUE else (body,))
        return add(*(self._share(weight, label) * _for_class(loss, label) for label in self.labels))

    def named_measures(self) -> tuple[tuple[Term, Term], ...]:
        """The paper's l and f, if there are two labels."""
        if not _is_binary(self.labels):
            return ()
        first, second = (Term("prob", (X, relation(Y, "=", label))) for label in self.labels)
        return (var("l"), log(first / second)), (var("f"), (first - second) / (first + second))

    def _share(self, weight: Term, label: Term) -> Term:
        posterior, weight = Term("prob", (relation(Y, "=", label), self.given)), _for_class(weight, label)
        if weight.op == "div" and weight.args[0] == ONE:
            return posterior / weight.args[1]
        return posterior if weight == ONE else posterior * weight


def _for_class(term: Term, label: Term) -> Term:
    """P(y) is the prior of the example's own class. Any other probability keeps its y."""
    kept = {node: var(f"node#{place}") for place, node in enumerate(_nodes([term]))}
    own = Term("prob", (relation(Y, "=", label), TRUE))
    back = {name.data: own if node == Term("prob", (Y, TRUE)) else node for node, name in kept.items()}
    return substitute(rewrite(term, lambda node: kept.get(node, node)), {"y": label} | back)


def outcomes_of(
    loss: Term, score: Term, stated: Sequence[Term], own: Sequence[Term], labels: object, outcome: object
) -> Outcomes:
    """As `minimize` has it, y is -1 or 1 unless something says otherwise. The choice is listed as assumed."""
    if "y" not in outside_names(loss):
        raise InputError('loss= does not mention the label y; write it as in "exp(-y*F)", or give a risk=')
    if outcome not in (None, "real"):
        raise InputError(f'outcome= can only be "real", not {outcome!r}')
    listed = listed_values(own).get("y")
    nodes = _nodes((*stated, *own))
    moments = [node for node in nodes if node.op != "prob"]
    if labels is not None:
        is_listed = isinstance(labels, list | tuple) and all(type(each) is int for each in labels)
        if not (isinstance(labels, list | tuple) and is_listed and len(set(labels)) == len(labels) > 1):
            raise InputError(f"labels= must be distinct whole numbers, such as (0, 1), not {labels!r}")
        if outcome or (listed and {literal(each) for each in listed} != set(labels)):
            raise InputError(f"labels= disagrees with {'outcome=' if outcome else 'what is assumed of y'}")
    named = {_label_in(side) for node in nodes if node.op == "prob" for side in node.args} - {None}
    given = moment_parts(moments[0])[1] if moments and not named else X
    if not (listed or labels):
        says_real = _about_y(own) or (moments and not named and not _is_of_the_margin(loss, score))
        if outcome or (says_real and not named):
            return Outcomes((), given if moments else TRUE, (declared("random", "y"),))
        labels = _two_labels(loss, score, named)
    added = [] if listed else [_one_of(labels)]  # type: ignore[arg-type]
    values = listed or listed_values(added)["y"]
    if _is_binary(values):
        values = sorted(values, key=lambda each: literal(each) != 1)
        added.append(rewrite(_UNCERTAIN, lambda node: given if node == X else node))
    return Outcomes(tuple(values), given, tuple(each for each in added if each not in own))


def _two_labels(loss: Term, score: Term, named: set[int | None]) -> tuple[int, int]:
    if not (named <= {-1, 1} or named <= {0, 1}):
        raise InputError("loss= needs the labels of y; give them as labels=, such as (1, 2, 3)")
    if 0 in named or -1 in named:
        return (0 if 0 in named else -1, 1)
    if score.op == "var" and "F" not in loss.free - {score.data}:
        in_f = substitute(loss, {score.data: var("F")})
        if any(label_warnings(new_session(), in_f, (1, -1))):
            raise InputError(
                f"the loss {to_text(loss)[:60]} looks written for the labels 0 and 1; "
                'say labels=(0, 1), labels=(-1, 1) or outcome="real"'
            )
    return (-1, 1)


def _is_of_the_margin(loss: Term, score: Term) -> bool:
    """Whether it seems to depend on y and the score only through their product."""
    if score.op != "var":
        return False
    gap = loss - substitute(loss, {"y": ONE, score.data: Y * score})
    points = (
        {**dict.fromkeys(loss.free, num(1, 2)), "y": y, score.data: num(2, 7)} for y in (num(-2), num(3))
    )
    values = (approximate(new_session(), gap, point) for point in points)
    return all(value is not None and possible_signs(value) & NIL for value in values)
