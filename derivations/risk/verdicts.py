"""Verdicts on properties: worked out on demand, and with a reason that names the part that fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from ..kernel import Exhausted, NotShown, Point, Problem, Session, Term, conjuncts
from ..probability import Model
from ..proving.claims import Claim, Judgement
from ..proving.verdict import Verdict
from ..report.display import Displayable
from ..report.page import Page, Prose, Row, listed, listed_values, sentence
from .lifetime import working


class Properties(Mapping[str, Verdict], Displayable):
    """Verdicts by name, each worked out when it is first asked for."""

    def __init__(
        self, session: Session, deciders: Mapping[str, Callable[[], Verdict]], legend: str = ""
    ) -> None:
        """`legend` is a sentence that the reasons need when they are typeset."""
        self._legend = legend
        self._session, self._deciders, self._known = session, deciders, dict[str, Verdict]()

    def __getitem__(self, name: str) -> Verdict:
        if name not in self._known:
            with working(self._session):
                self._known[name] = self._deciders[name]()
        return self._known[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._deciders)

    def __len__(self) -> int:
        return len(self._deciders)

    def _page(self) -> Page:
        with working(self._session):
            return Page(
                (),
                rows=[property_row(*each) for each in self.items()],
                statement=[[self._legend]] if self._legend else [],
            )

    def __repr__(self) -> str:
        return repr({name: str(verdict.status) for name, verdict in self.items()})


def property_row(name: str, verdict: Verdict) -> Row:
    remark = Prose("provided ", *listed(verdict._provided)) if verdict.provided else sentence(verdict.reason)
    return Row(name.replace("_", " "), [remark] if remark else [], verdict.status)


class PartVerdict(Verdict):
    """`failures` says what it means for each part to fail, and `place` describes a counterexample."""

    def __init__(
        self,
        judgement: Judgement,
        failures: Mapping[Term, str],
        place: Callable[[Mapping[str, str]], str] = listed_values,
    ) -> None:
        super().__init__(judgement)
        self._failures, self._place = failures, place

    @cached_property
    def reason(self) -> str:
        ruling = self._judgement.ruling
        if not (ruling and ruling.failed):
            return "" if ruling else self._judgement.reason
        link = conjuncts(self._judgement.claim.statement)[ruling.links.index(ruling.failed)]
        # The other parts' variables have values too, but they play no role in this failure.
        place = self._place({name: v for name, v in (self.counterexample or {}).items() if name in link.free})
        failure = next(words for part, words in self._failures.items() if link in conjuncts(part))
        return Prose(failure, ", as at ", place) if place else failure


def refuted_among(
    session: Session, claim: Claim, points: Callable[[Problem], Iterable[Point]]
) -> Judgement | None:
    """The kernel's refutation at the first of these points that gives one. The claim has no probabilities."""
    session.renew()
    with suppress(NotShown, Exhausted):
        problem = Problem(session, claim.statement, claim.assumptions)
        for point in points(problem):
            if ruling := problem.refuted_at(point):
                return Judgement(claim, ruling, "", Model(claim.statement, list(claim.assumptions)))
    return None
