"""A loss with its labels, weight and assumptions: read, and checked for sense."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..elaboration import CLASS_PRIOR, by_class, read_conditions, with_hints
from ..errors import InputError
from ..kernel import (
    ONE,
    TRUE,
    Exhausted,
    NotShown,
    Session,
    Span,
    Status,
    Term,
    conditions,
    conjuncts,
    num,
    possible_signs,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import NIL
from ..notation import Context, Reader, Reading, hints, to_text
from ..proving.claims import Claim, as_list, judge
from ..proving.verdict import Verdict
from ..report.page import Prose, listed_values
from ..search.decision import new_session
from ..search.sampling import approximate, truth
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from ..support.name_lookup import find
from .catalog import look_up
from .lifetime import working
from .task import Task, about, defined_range, split_domain

F, Y, ETA, PRIOR = map(var, ("F", "y", "eta", "prior"))
POSTERIOR, PRIOR_OF_1 = (Term("prob", (relation(Y, "=", 1), given)) for given in (var("x"), TRUE))


def is_a_probability(variable: Term) -> tuple[Term, Term]:
    return relation(0, "<", variable), relation(variable, "<", 1)


@dataclass(frozen=True)
class Setting:
    """`losses` and `weights` are those of the positive class, then of the negative one."""

    loss: Term
    labels: tuple[int, int]
    losses: tuple[Term, Term]
    weights: tuple[Term, Term]
    weight: Term
    weight_name: str
    domain: Span
    assumptions: tuple[Term, ...]  # the user's, apart from the bounds on F
    warnings: tuple[str, ...] = ()
    is_narrowed: bool = False  # whether the domain was cut down to where the loss is defined
    guesses: tuple[str, ...] = ()

    @property
    def is_weighted(self) -> bool:
        return self.weights != (ONE, ONE)

    @property
    def shares(self) -> list[Term]:
        """Each class's posterior, times its weight."""
        return [_times(share, weight) for share, weight in zip((ETA, 1 - ETA), self.weights, strict=True)]

    def risk(self, losses: Sequence[Term], *, weighted: bool = True) -> Term:
        shares = self.shares if weighted else [ETA, 1 - ETA]
        return shares[0] * losses[0] + shares[1] * losses[1]

    def task(self, *, weighted: bool) -> Task:
        objective = self.risk(self.losses, weighted=weighted)
        # Under a weight, an assumption about eta is not one about the unweighted risk.
        own = [a for a in self.assumptions if weighted or not self.is_weighted or "eta" not in a.free]
        known = (*is_a_probability(ETA), *is_a_probability(PRIOR), *own)
        names = objective.free | self.domain.formula("F").free
        return Task(objective, "F", self.domain, about(known, names), "eta")


def _times(share: Term, weight: Term) -> Term:
    if weight == ONE:
        return share
    return share / weight.args[1] if weight.op == "div" and weight.args[0] == ONE else share * weight


def read_setting(session: Session, loss: object, weight: object, assume: object, labels: object) -> Setting:
    """A small budget limits the derivation, not these checks."""
    own = new_session(max(session.budget, DEFAULT_BUDGET), max(session.seconds, DEFAULT_SECONDS))
    try:
        with working(own):
            return _read(own, loss, weight, assume, labels)
    except (Exhausted, NotShown) as cause:
        raise InputError(
            f"the loss, weight or assumptions are too large to check: {cause}".rstrip(": ")
        ) from None


def _read(session: Session, loss: object, weight: object, assume: object, labels: object) -> Setting:
    if not isinstance(labels, Sequence) or tuple(labels) not in ((-1, 1), (0, 1)):
        raise InputError(f"labels must be (-1, 1) or (0, 1), not {labels!r}")
    pair = (1, int(labels[0]))
    formula, *listed = look_up(loss)
    names = Context(variables=frozenset(("y", "F", "prior")))
    sources = [*listed, *as_list(assume, "assume")]
    reader = Reader(formula, weight, sources)
    reading = reader.expression(formula, context=names)
    weight_name, (weighting, premises) = read_weight(reader, weight, names)
    own = read_conditions(reader, sources, "F, eta, prior and the parameters", reading.term)
    stated = tuple(dict.fromkeys((*own, *reading.premises, *premises)))
    losses, weights, guesses = by_class(reading.term, weighting, stated, pair)
    with with_hints(reading.term, weighting, *stated):
        domain, rest, is_narrowed = _checked_ranges(session, losses, weights, stated, pair)
    if is_narrowed:
        guesses += (Prose(F, " ranges over ", domain.formula("F"), ", where the loss is defined"),)
    warnings = (*hints(reading.term, weighting, *stated), *label_warnings(session, reading.term, pair))
    return Setting(
        reading.term,
        pair,
        losses,
        weights,
        weighting,
        weight_name,
        domain,
        rest,
        warnings,
        is_narrowed,
        guesses,
    )


def _checked_ranges(
    session: Session,
    losses: Sequence[Term],
    weights: Sequence[Term],
    stated: Sequence[Term],
    pair: tuple[int, int],
) -> tuple[Span, tuple[Term, ...], bool]:
    """The range of F, the other assumptions, and whether the loss itself narrowed that range."""
    kept = _without_labels(session, stated, pair)
    _check_consistent(session, kept)
    domain, rest = split_domain(session, kept, "F", is_a_probability(PRIOR))
    if "eta" in domain.formula("F").free:
        raise InputError("a bound on F cannot depend on eta, which a learner does not know")
    ranges = (*is_a_probability(PRIOR), *(each for each in rest if "eta" not in each.free))
    assumed = domain
    with suppress(InputError):  # the check below then names a place where the loss is undefined
        domain, _ = defined_range(session, losses[0] + losses[1], "F", [domain.formula("F")], ranges)
    for label, class_loss, class_weight in zip(pair, losses, weights, strict=True):
        positive = (*conditions(class_weight), relation(class_weight, ">", 0))
        require(session, positive, ranges, f"the weight must be positive, but for y = {label}")
        within = (*ranges, *conjuncts(domain.formula("F")))
        require(session, conditions(class_loss), within, f"the loss must be defined, but for y = {label}")
    return domain, rest, domain != assumed


def read_weight(reader: Reader, weight: object, names: Context) -> tuple[str, Reading]:
    if weight is None or (isinstance(weight, str) and find(weight, ["none"])):
        return "none", Reading(ONE)
    if isinstance(weight, str) and find(weight, ["balanced"]):
        return "balanced", Reading(1 / CLASS_PRIOR)
    reading = reader.expression(weight, context=names)
    term = reading.term
    if term.op == "var" and term.data not in ("y", "prior"):
        raise InputError(f'weight must be "none", "balanced" or a formula in y and prior, not {weight!r}')
    return to_text(term), reading


def _without_labels(session: Session, assumptions: Sequence[Term], labels: tuple[int, int]) -> list[Term]:
    kept = []
    for each in (part for assumption in assumptions for part in conjuncts(assumption)):
        if "y" not in each.free:
            kept.append(each)
        elif each.free != {"y"} or not all(truth(session, each, {"y": num(label)}) for label in labels):
            raise InputError(
                f"y is {labels[1]} or 1, as labels= says; it cannot be assumed that {to_text(each)}"
            )
    return kept


def _check_consistent(session: Session, assumptions: Sequence[Term]) -> None:
    """`judge` raises InputError for a contradiction."""
    if assumptions:
        names = frozenset().union(*(each.free for each in assumptions))
        known = about((*is_a_probability(ETA), *is_a_probability(PRIOR), *assumptions), names)
        judge(
            session, Claim(relation(0, "=", 0), (*known, *(a for a in assumptions if not a.free))), quick=True
        )


def require(session: Session, needs: Sequence[Term], assumptions: Sequence[Term], complaint: str) -> None:
    """Raise InputError if a need fails somewhere. One merely not shown leaves the result undecided."""
    for need in needs:
        known = about(assumptions, need.free)
        verdict = Verdict(judge(session, Claim(need, known), quick=True))
        if verdict.status == Status.REFUTED:
            place = listed_values(verdict.counterexample or {})
            advice = f" at {place}; rule that out with an assumption" if place else ""
            raise InputError(f"{complaint} it is not{advice}")


def label_warnings(session: Session, loss: Term, labels: tuple[int, int]) -> Iterable[str]:
    if "y" not in loss.free:
        yield Prose("the loss does not depend on the label ", Y, "; for a margin loss, write ", Y * F)
        return
    loss = rewrite(loss, lambda node: PRIOR if node.op == "prob" else node)

    def agree(first: tuple[int, Term], second: tuple[int, Term]) -> bool:
        sides = [substitute(loss, {"y": num(label), "F": score}) for label, score in (first, second)]
        points = ({**dict.fromkeys(loss.free, num(1, 2)), "F": num(n, 7)} for n in (2, 3, 5))
        gaps = [approximate(session, sides[0] - sides[1], point) for point in points]
        return all(gap is not None and possible_signs(gap) & NIL for gap in gaps)

    for_signs = agree((1, F), (-1, -F))
    for_bits = agree((1, F), (0, -F)) or agree((1, F), (0, 1 - F))
    if labels[1] == -1 and not for_signs and (for_bits or _mixes_with_complement(loss)):
        yield "the loss looks written for the labels 0 and 1, but y is -1 or 1 here; set labels to (0, 1)"
    if labels[1] == 0 and for_signs and not for_bits:
        yield "the loss looks written for the labels -1 and 1, but y is 0 or 1 here"


def _mixes_with_complement(loss: Term) -> bool:
    """As in y*a + (1 - y)*b."""
    parts = set(subterms(loss))
    return 1 - Y in parts and not parts & {1 + Y, Y + 1}
