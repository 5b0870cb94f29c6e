"""`minimize`, and what it returns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import InputError
from ..kernel import ONE, Exhausted, Head, NotShown, Status, Term, add, apply, bind, mul, relation, rewrite
from ..notation import to_text
from ..notation.sympy_bridge import from_sympy, symbols_by_name, to_sympy
from ..proving.claims import Claim, Judgement
from ..proving.steps import Step, entry_of, is_established
from ..proving.verdict import Verdict, limited_session
from ..report.display import Displayable
from ..report.formulas import without_sign
from ..report.page import Page, under
from ..search.decision import new_session, prover_of
from ..search.sampling import approximate, as_rational
from ..search.tidy import tidy
from ..support.defaults import DEFAULT_BUDGET, DEFAULT_SECONDS
from .analysis import Analysis
from .branches import Kind, whole_set
from .explanation import checked
from .lifetime import working
from .links import Derived, bayes_risk, inverse_link
from .measure_matching import Naming, bayes_step, naming_of, ratio_of
from .minimizer_pages import Findings
from .properness import Properness
from .properties import properties_of
from .regret import Transform, transform
from .setting import ETA, F, read_setting
from .values import value_at

_SHOWN_POSTERIORS = (Fraction(1, 10), Fraction(3, 10), Fraction(7, 10), Fraction(9, 10))


@dataclass(frozen=True)
class Case:
    """Where `condition` holds, the minimisers are the F that meet `minimizers`. Both are sympy conditions."""

    condition: Any
    minimizers: Any
    kind: Kind
    verdict: Verdict


class Design(NamedTuple):
    """What a loss that was built for a measure adds to its derivation."""

    first: Sequence[Step]
    last: Step
    measure: Term
    warnings: Sequence[str]


class Minimizer(Displayable):
    """The global minimum of a loss's risk. What goes beyond the minimisers is worked out when asked for."""

    def __init__(self, analysis: Analysis, symbols: Mapping[str, Any], design: Design | None = None) -> None:
        self._analysis, self._symbols, self._design = analysis, symbols, design
        self.properties: Mapping[str, Verdict] = properties_of(analysis)
        self._properness = Properness(analysis)

    @property
    def status(self) -> Status:
        return Status.UNDECIDED if self.reason else Status.PROVED

    @property
    def reason(self) -> str:
        """Why the result is undecided."""
        return self._analysis.reason

    @property
    def kind(self) -> Kind | None:
        """It disregards finitely many posteriors, such as a tie at 1/2. None if the result is undecided."""
        return self._analysis.kind

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._design.warnings) if self._design else self._analysis.setting.warnings

    @property
    def guesses(self) -> tuple[str, ...]:
        """What was taken for granted about names, such as "k is constant"."""
        return self._analysis.setting.guesses

    @cached_property
    def loss(self) -> Any:
        """In sympy, without the weight."""
        return self._sympy(self._analysis.setting.loss)

    @cached_property
    def expr(self) -> Any:
        """In sympy: the minimiser if it has a closed form, and otherwise the condition that minimisers meet.

        None if there is no minimiser, or the result is undecided.
        """
        return self._sympy(self._expression)

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        pairs = zip(self._analysis.branches, self._analysis.conclusions, strict=False)
        return tuple(
            Case(self._sympy(b.condition), self._sympy(b.members), b.kind, s.verdict) for b, s in pairs
        )

    @cached_property
    def bayes_risk(self) -> Any:
        """The infimum of the weighted risk, in sympy; None if no closed form was proved."""
        return self._sympy(self._bayes_risk and self._bayes_risk.term)

    @cached_property
    def inverse_link(self) -> Any:
        """eta as a function of the minimiser F, in sympy; None if no such function was proved."""
        return self._sympy(self._link and self._link.term)

    @cached_property
    def psi(self) -> Any:
        """For a margin loss, unweighted: psi(excess 0-1 risk) <= excess risk of the loss.

        In sympy, in theta between 0 and 1; None if no such transform was proved.
        """
        return self._sympy(self._transform and self._transform.psi)

    @property
    def proper(self) -> Verdict:
        """Whether, unweighted, the posterior itself is a minimiser."""
        with working(self._analysis.session):
            return self._properness.proper

    @property
    def proper_composite(self) -> Verdict:
        """Whether it is proper through a link: each posterior has a minimiser that no other shares."""
        with working(self._analysis.session):
            return self._properness.composite

    @property
    def weight_function(self) -> Any:
        """Of a loss that is proper through a link, in sympy and in eta; None if none was proved."""
        with working(self._analysis.session):
            return self._sympy(self._properness.weight_function)

    @cached_property
    def _transform(self) -> Transform | None:
        with working(self._analysis.session):
            return transform(self._analysis)

    @property
    def measure(self) -> str | None:
        """The measure that the minimiser is, such as "l/2"; None if it was not shown to be one."""
        if self._design and (self._naming.name or "a new").startswith("a new"):
            return to_text(self._design.measure)
        return self._naming.name

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*self._proof, *self._consequences, *self._round_trip)

    @cached_property
    def _proof(self) -> tuple[Step, ...]:
        analysis = self._analysis
        with working(analysis.session):
            steps = list(analysis.steps())
            if ratio_of(analysis).data in self._naming.names:
                steps.append(bayes_step(analysis))
        if analysis.solution is None:
            task = analysis.task
            least = bind(
                "argmin", "F", task.abbreviation, task.bounds, relation(F, "=", apply(Head("F_star"), ETA))
            )
            steps.append(Step("Find the global minimum", least, Judgement(Claim(least), reason=self.reason)))
        steps += self._naming.steps
        return (*self._design.first, *steps) if self._design else tuple(steps)

    @property
    def _round_trip(self) -> list[Step]:
        return [self._design.last] if self._design else []

    @property
    def _consequences(self) -> list[Step]:
        return [step for derived in (self._bayes_risk, self._link) if derived for step in derived.steps]

    def at(self, **values: object) -> float:
        """The minimiser at numbers for eta, and for the prior and the parameters where it needs them.

        Of several minimisers it is one; if the risk falls for ever in one direction, it is inf or -inf.
        For an undecided result it is a numeric estimate, whose repr says so.
        """
        with working(self._analysis.session):
            return value_at(self._analysis, values)

    def to_dict(self) -> dict[str, Any]:
        with working(self._analysis.session):
            return self._as_dict()

    def _as_dict(self) -> dict[str, Any]:
        def text(term: Term | None) -> str | None:
            return None if term is None else to_text(term)

        analysis, setting = self._analysis, self._analysis.setting
        return {
            "loss": text(setting.loss),
            "class_losses": {str(label): text(loss) for label, loss in self._class_losses},
            "weight": setting.weight_name,
            "assumptions": list(map(text, analysis.assumptions)),
            "guesses": list(map(str, self.guesses)),
            "warnings": list(map(str, self.warnings)),
            "status": str(self.status),
            "reason": self.reason,
            "kind": self.kind and str(self.kind),
            "expr": text(self._expression),
            "cases": [
                {"condition": text(each.condition), "minimizers": text(each.members), "kind": str(each.kind)}
                for each in analysis.branches
            ],
            "estimates": [
                {"at": place, "minimizer": str(float(value))} for place, value in self._estimates()
            ],
            "measure": self.measure,
            "in_likelihood_ratio": text(self._naming.in_ratio),
            "bayes_risk": text(self._bayes_risk and self._bayes_risk.term),
            "inverse_link": text(self._link and self._link.term),
            "psi": text(self._transform and self._transform.psi),
            "psi_steps": [step.to_dict() for step in (self._transform.steps if self._transform else ())],
            "proper": self.proper.to_dict(),
            "proper_composite": self.proper_composite.to_dict(),
            "weight_function": text(self._properness.weight_function),
            "properties": {name: verdict.to_dict() for name, verdict in self.properties.items()},
            "steps": [step.to_dict() for step in self.steps],
        }

    def _sympy(self, term: Term | None) -> Any:
        return None if term is None else to_sympy(term, self._symbols)

    @property
    def _expression(self) -> Term | None:
        if self.kind in (None, Kind.UNATTAINED, Kind.CLOSED):
            return self._analysis.expression
        return whole_set(self._analysis.branches)

    @cached_property
    def _bayes_risk(self) -> Derived | None:
        with working(self._analysis.session):
            return bayes_risk(self._analysis)

    @cached_property
    def _link(self) -> Derived | None:
        with working(self._analysis.session):
            return inverse_link(self._analysis)

    @cached_property
    def _naming(self) -> Naming:
        with working(self._analysis.session):
            return naming_of(
                self._analysis, lambda: self._link, lambda: self.properties["confirmation_measure"]
            )

    @cached_property
    def _class_losses(self) -> list[tuple[int, Term]]:
        """As sympy tidies them, where the kernel finds that to be the same."""
        session, setting, task = self._analysis.session, self._analysis.setting, self._analysis.task
        shown = list(setting.losses)
        for place, loss in enumerate(shown):
            with working(session), suppress(InputError, OverflowError):
                neat = rewrite(from_sympy(to_sympy(loss)).term, _without_idle_signs)
                if is_established(checked(session, task, "", relation(neat, "=", loss), task.bounds)):
                    shown[place] = neat
        return list(zip(setting.labels, shown, strict=True))

    @cached_property
    def _risk(self) -> Term:
        """In those losses, with signs and weights cancelled where the kernel finds that to be the same."""
        analysis, losses = self._analysis, [loss for _, loss in self._class_losses]
        plain, shares = analysis.setting.risk(losses), list(analysis.setting.shares)
        with working(analysis.session):
            with suppress(Exhausted):  # a weight's formula has had a label put for y
                context = analysis.task.context(analysis.session)
                shares = [min(each, tidy(context, each), key=lambda term: term.size) for each in shares]
            neat = add(*map(_weighted, shares, losses))
            same = relation(neat, "=", plain)
            is_same = neat == plain or is_established(
                checked(analysis.session, analysis.task, "", same, analysis.task.bounds)
            )
        return neat if is_same else plain

    def _estimates(self) -> Iterator[tuple[dict[str, str], float]]:
        """For an undecided result, the numeric minimiser at a few posteriors."""
        task = self._analysis.task
        if not self.reason:
            return
        session, samples = new_session(), []
        with working(session), suppress(Exhausted, NotShown):
            samples = prover_of(session).samples(task.context(session), task.objective)
        for sample in samples[:1]:
            numbers = {name: as_rational(approximate(session, value, {})) for name, value in sample.items()}
            values = {
                name: Fraction(str(value))
                for name, value in numbers.items()
                if name != "F" and value is not None
            }
            for posterior in _SHOWN_POSTERIORS:
                place = {**values, "eta": posterior}
                with suppress(InputError):
                    yield {name: str(value) for name, value in sorted(place.items())}, self.at(**place)

    def _findings(self) -> Findings:
        steps = [
            *under(
                "Proof" if self.status == Status.PROVED else "",
                list(map(entry_of, (*self._proof, *self._round_trip))),
            ),
            *under("Consequences", list(map(entry_of, self._consequences))),
        ]
        is_plain = self.status == Status.PROVED and not (self._analysis.setting.is_weighted or self._design)
        bound = self._transform if is_plain else None
        steps += under("The regret bound", list(map(entry_of, bound.steps))) if bound else []
        return Findings(
            self._analysis,
            self.status,
            self._class_losses,
            self._risk,
            self.warnings,
            list(self._estimates()),
            self._naming,
            self.measure,
            self._bayes_risk,
            self._link,
            self.properties,
            steps,
            bound,
            self._properness if is_plain else None,
        )

    def _page(self) -> Page:
        with working(self._analysis.session):
            return self._findings().table()

    def _typeset_page(self) -> Page:
        with working(self._analysis.session):
            return self._findings().theorem()


def _without_idle_signs(node: Term) -> Term:
    """(1 + F)**2 for (-1 - F)**2."""
    is_even = node.op == "pow" and node.args[1].op == "num" and (node.args[1].data / 2).q == 1
    if (is_even or (node.op, node.data) == ("call", "abs")) and node.args[0].op == "add":
        sizes = [size for each in node.args[0].args if (size := without_sign(each))]
        if len(sizes) == len(node.args[0].args):
            return node.with_args([add(*sizes), *node.args[1:]])
    return node


def _weighted(share: Term, loss: Term) -> Term:
    if loss.op == "neg":
        return -_weighted(share, loss.args[0])
    if loss.op == "div" and loss.args[0] == ONE and share.op != "div":
        return share / loss.args[1]
    factors = list(loss.args) if loss.op == "mul" else [loss]
    if share.op == "div" and share.args[1] in factors:
        factors.remove(share.args[1])
        return mul(share.args[0], *factors)
    return share * loss


def minimize(
    loss: object,
    weight: object = "none",
    assume: object = (),
    *,
    labels: tuple[int, int] = (-1, 1),
    budget: int = DEFAULT_BUDGET,
    timeout: float = DEFAULT_SECONDS,
) -> Minimizer:
    """Derive the global minimum of the risk of a loss in the label y and the score F, or of a named loss.

    `weight` is "none", "balanced" (1/P(y)) or a formula in y and prior. The limits hold for each step.

    >>> m = minimize("exp(-y*F)", weight="balanced")
    >>> m.expr, m.measure
    (log(eta*(1 - prior)/(prior*(1 - eta)))/2, 'l/2')
    """
    session = limited_session(budget, timeout)
    setting = read_setting(session, loss, weight, assume, labels)
    return Minimizer(
        Analysis(session, setting),
        symbols_by_name(*(e for e in (loss, weight) if hasattr(e, "free_symbols"))),
    )
