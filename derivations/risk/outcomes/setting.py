"""A loss in the real outcome y and the score F, with its weight and assumptions: read and checked."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...elaboration.parameters import check_closed_form
from ...errors import InputError
from ...kernel import (
    ONE,
    PROBABILITY_OPS,
    TRUE,
    Head,
    Session,
    Span,
    Term,
    add,
    apply,
    conditions,
    conjuncts,
    indicator,
    moment_parts,
    mul,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ...notation import Context as Names
from ...notation import Reader, Reading, hints, to_text
from ...proving.claims import Claim, as_list, judge
from ...support.name_lookup import find
from ..catalog import OUTCOME_LOSSES, look_up
from ..setting import require
from ..task import defined_range, split_domain

F, Y = var("F"), var("y")
LOSS = apply(Head("L"), Y, F)


def mean(term: Term) -> Term:
    return Term("expect", (term,))


def averaged(term: Term, values: Sequence[Term], probabilities: Sequence[Term]) -> Term:
    """With each moment and probability written out over a finite distribution of y."""

    def total(body: Term) -> Term:
        return add(
            *(p * substitute(body, {"y": value}) for value, p in zip(values, probabilities, strict=True))
        )

    def written_out(node: Term) -> Term:
        if node.op not in PROBABILITY_OPS:
            return node
        operands, _ = moment_parts(node)
        if node.op in ("prob", "expect"):
            return total(indicator(operands[0]) if node.op == "prob" else operands[0])
        return total(mul(operands[0], operands[-1])) - total(operands[0]) * total(operands[-1])

    return rewrite(term, written_out)


@dataclass(frozen=True)
class OutcomeSetting:
    """`pointwise` holds of the parameters and of almost every y, and `moments` of its distribution."""

    loss: Term
    weight: Term
    weight_name: str
    domain: Span
    pointwise: tuple[Term, ...]
    moments: tuple[Term, ...]
    warnings: tuple[str, ...] = ()

    @property
    def weighted(self) -> Term:
        return self.loss if self.weight == ONE else self.weight * self.loss

    @property
    def abbreviation(self) -> Term:
        return LOSS if self.weight == ONE else self.weight * LOSS

    @property
    def assumptions(self) -> tuple[Term, ...]:
        return *conjuncts(self.domain.formula("F")), *self.pointwise, *self.moments

    @property
    def parameters(self) -> frozenset[str]:
        return self.weighted.free.union(*(each.free for each in self.assumptions)) - {"y", "F"}

    @property
    def on_parameters(self) -> tuple[Term, ...]:
        return tuple(each for each in self.pointwise if "y" not in each.free)

    def claim(self, statement: Term, *given: Term) -> Claim:
        """About every distribution of y that meets the assumptions."""
        constants = tuple(map(var, sorted({*self.parameters, "F"})))
        declared = Term("declare", (Y,), "random"), Term("declare", constants, "constant")
        return Claim(statement, (*declared, *self.pointwise, *self.moments, *given))


def read_outcome(session: Session, loss: object, weight: object, assume: object) -> OutcomeSetting:
    formula, *listed = look_up(loss, OUTCOME_LOSSES)
    sources, names = [*listed, *as_list(assume, "assume")], Names(variables=frozenset(("y", "F")))
    reader = Reader(formula, weight, sources)
    reading, weighting = reader.expression(formula, context=names), _read_weight(reader, weight, names)
    for term, what in ((reading.term, "loss"), (weighting.term, "weight")):
        check_closed_form(term, what)
        if "prob" in term.ops or term.free & {"eta", "prior"}:
            raise InputError(
                f"a real outcome has no posterior or prior; write the {what} in y and parameters"
            )
    if "F" not in reading.term.free:
        raise InputError('the loss has no score F; write it in the outcome y and F, as in "(y - F)**2"')
    if "F" in weighting.term.free:
        raise InputError("F is the score, which a weight cannot use")
    readings = [reader.formula(each, (reading.term,)) for each in sources]
    stated = (
        *(each.term for each in readings),
        *(p for r in (reading, weighting, *readings) for p in r.premises),
    )
    parts = [part for each in dict.fromkeys(stated) for part in conjuncts(each) if _is_a_condition(part)]
    moments = tuple(each for each in parts if each.ops & PROBABILITY_OPS)
    plain = [each for each in parts if each not in moments]
    if plain:  # `judge` raises InputError for a contradiction
        judge(session, Claim(relation(0, "=", 0), tuple(plain)), quick=True)
    domain, pointwise = split_domain(session, plain, "F")
    with suppress(InputError):  # the check below then names a place where the loss is undefined
        narrowed, _ = defined_range(session, reading.term, "F", [domain.formula("F")], pointwise)
        domain = domain if "y" in narrowed.formula("F").free else narrowed
    if "y" in domain.formula("F").free:
        raise InputError("a bound on F cannot depend on y, which a learner does not know")
    positive = (*conditions(weighting.term), relation(weighting.term, ">", 0))
    require(session, positive, pointwise, "the weight must be positive, but")
    within = (*pointwise, *conjuncts(domain.formula("F")))
    require(session, conditions(reading.term), within, "the loss must be defined, but")
    doubts = ["the loss does not depend on the outcome y"] * ("y" not in reading.term.free)
    name = "none" if weighting.term == ONE else to_text(weighting.term)
    warnings = (*hints(reading.term, weighting.term, *stated), *doubts)
    setting = OutcomeSetting(reading.term, weighting.term, name, domain, pointwise, moments, warnings)
    if moments and judge(session, setting.claim(relation(0, "=", 0)), quick=True).ruling is None:
        raise InputError(f"no distribution of y was found that meets {', '.join(map(to_text, parts))}")
    return setting


def _read_weight(reader: Reader, weight: object, names: Names) -> Reading:
    if weight is None or (isinstance(weight, str) and find(weight, ["none"])):
        return Reading(ONE)
    if isinstance(weight, str) and weight != "y" and weight.replace("_", "").isalpha():
        raise InputError(f'for a real outcome, weight must be "none" or a formula in y, not {weight!r}')
    return reader.expression(weight, context=names)


def _is_a_condition(assumption: Term) -> bool:
    """Declarations that only restate the setting are dropped."""
    if assumption.op == "declare":
        if assumption.data == ("random" if "y" in assumption.free else "constant") and (
            assumption.free == {"y"} or "y" not in assumption.free
        ):
            return False
        raise InputError(f"y is random and all else is constant, so {to_text(assumption)} cannot be assumed")
    nodes = [part for part in subterms(assumption) if part.op in PROBABILITY_OPS]
    outside = rewrite(assumption, lambda node: ONE if node in nodes else node)
    is_plain = all(
        moment_parts(each)[1] == TRUE and each.args[0].is_formula == (each.op == "prob") for each in nodes
    )
    if (
        not assumption.ops.isdisjoint(("apply", "forall", "sum", "product", "integral", "limit", "diff"))
        or not is_plain
    ):
        raise InputError(f"assume about y, its moments, F and the parameters only, not {to_text(assumption)}")
    if nodes and ("F" in assumption.free or "y" in outside.free):
        raise InputError(f"{to_text(assumption)} is about a moment, so it cannot also be about F or one y")
    return True
