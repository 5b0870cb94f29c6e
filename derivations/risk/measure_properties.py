"""A measure read as a function of four counts, and the kernel's verdicts on its properties."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, product

from ..elaboration import measure_guesses, read_conditions, with_hints
from ..errors import InputError
from ..kernel import (
    MINUS_ONE,
    ONE,
    ZERO,
    Fact,
    Head,
    NotShown,
    Point,
    Problem,
    Session,
    Span,
    Status,
    Term,
    all_of,
    apply,
    conditions,
    negate,
    num,
    relation,
    rules,
    substitute,
    var,
)
from ..kernel.rules import Context, Tactic, Undetermined, context_of, increasing, same_order
from ..notation import Reader
from ..probability.contingency import CELLS, POSITIVE, SYMMETRIES, Counts
from ..proving.claims import Claim, Judgement, as_list, judge
from ..proving.verdict import Verdict
from ..report import page
from ..report.page import Prose, in_words, listed_values
from ..search.decision import prover_of
from ..search.minimum_search import Landscape
from ..search.piece_tactics import tactic_for
from ..search.roots import roots
from ..search.sampling import truth
from ..support.name_lookup import find, unknown
from .catalog import MEASURES
from .lifetime import working
from .verdicts import PartVerdict, Properties, refuted_among

_H, _E = var("H"), var("E")
_C = Head("c")
ITSELF = apply(_C, _H, _E)
_IMAGES = {
    "hypothesis_symmetry": (-apply(_C, negate(_H), _E), "-c(~H,E)"),
    "evidence_symmetry": (-apply(_C, _H, negate(_E)), "-c(H,~E)"),
    "commutativity_symmetry": (apply(_C, _E, _H), "c(E,H)"),
    "total_symmetry": (apply(_C, negate(_H), negate(_E)), "c(~H,~E)"),
}
_SYMMETRY_FAILURES = {
    name: Prose(relation(ITSELF, "!=", image), text=f"c(H,E) is not {text}")
    for name, (image, text) in _IMAGES.items()
}
CELL_NAMES = {
    cell: Prose(all_of(_H if hypothesis else negate(_H), _E if evidence else negate(_E)), text=cell)
    for cell, (hypothesis, evidence) in CELLS.items()
}
TABLES = Prose(
    "A table lists the counts of ", *in_words(list(CELL_NAMES.values())), ", which are all positive."
)
MEANINGS = {
    "confirmation_measure": Prose(ITSELF, " has the sign of ", page.formula("P(H|E) - P(H)")),
    **{name: Prose(relation(ITSELF, "=", image)) for name, (image, _) in _IMAGES.items()},
    "property_M": Prose(
        "it does not fall with the count of ",
        CELL_NAMES["H&E"],
        " or of ",
        CELL_NAMES["~H&~E"],
        ", and does not rise with the other two",
    ),
    "function_of_likelihood_ratio": Prose("it depends on ", page.formula("P(E|H)/P(E|~H)"), " alone"),
}
_RANGES = (Span(ZERO, ONE), Span(MINUS_ONE, ONE), POSITIVE, Span(MINUS_ONE), Span(upper=ONE), Span())
_SMALL_COUNTS, _LARGER_COUNTS, _TRIED_TABLES = (1, 2, 3, 4), (1, 1, 2, 5, 10, 20), 300


def read_measure(reader: Reader, formula: object) -> tuple[Term, tuple[Term, ...]]:
    """The formula of a measure, and the premises that came with it."""
    if isinstance(formula, str) and (name := find(formula, MEASURES)):
        formula = MEASURES[name]
    elif isinstance(formula, str) and re.fullmatch(r"(?!eta|prior)[A-Za-z][\w-]*", formula.strip()):
        raise unknown(formula, MEASURES, "measure")
    reading = reader.expression(formula)
    return reading.term, reading.premises


@dataclass(frozen=True)
class Tabulated:
    """`value` is `formula` in the counts. The assumptions are about its parameters."""

    session: Session
    formula: Term
    assumptions: tuple[Term, ...]
    counts: Counts

    @staticmethod
    def read(session: Session, formula: object, assume: object) -> Tabulated:
        sources = as_list(assume, "assume")
        reader = Reader(formula, sources)
        term, premises = read_measure(reader, formula)
        assumptions = (*read_conditions(reader, sources, "a measure's parameters", term), *premises)
        found = Tabulated(session, term, assumptions, _counts_for(term, *assumptions))
        with working(session):
            found.require_defined()
        return found

    @property
    def value(self) -> Term:
        return self.counts.counted(self.formula)

    @property
    def guesses(self) -> tuple[str, ...]:
        return measure_guesses(self.formula, self.assumptions)

    def require_defined(self) -> None:
        with with_hints(self.formula, *self.assumptions):
            measure_guesses(self.formula, self.assumptions)
            needs = all_of(relation(0, "=", 0), *conditions(self.value))
            verdict = self.decide(
                {needs: "the measure must be defined wherever all counts are positive, but is not"}
            )
            if verdict.status == Status.REFUTED:
                raise InputError(verdict.reason)

    def decide(self, failures: Mapping[Term, str], tactic: Tactic | None = None) -> Verdict:
        """Small whole counts are tried first, since they make the clearest counterexample."""
        for part in failures:
            if refuted := refuted_among(self.session, self._claim(part), self._failing_tables):
                return PartVerdict(refuted, failures, self._place)
        judgement = judge(self.session, self._claim(all_of(*failures)), tactic)
        if judgement.ruling and judgement.ruling.failed:
            for part in failures:  # now that it is known to fail, larger counts are worth a search
                tables = partial(self._failing_tables, counts=_LARGER_COUNTS)
                if refuted := refuted_among(self.session, self._claim(part), tables):
                    return PartVerdict(refuted, failures, self._place)
        if judgement.ruling and judgement.ruling.provided:
            judgement = Judgement(judgement.claim, reason="it was not shown to be defined at every table")
        return PartVerdict(judgement, failures, self._place)

    def _claim(self, statement: Term) -> Claim:
        names = [name for name in self._all_counts if name in statement.free]
        return Claim(statement, (*(relation(var(name), ">", 0) for name in names), *self.assumptions))

    @property
    def _all_counts(self) -> list[str]:
        return [*self.counts.names, *self.counts.copy(1).names, *self.counts.copy(2).names]

    def _failing_tables(self, problem: Problem, counts: Sequence[int] = _SMALL_COUNTS) -> Iterator[Point]:
        names = [name for name in self._all_counts if name in problem.variables]
        context = context_of(self.session, self.assumptions)
        others = all_of(*(relation(var(name), "=", 0) for name in sorted(problem.variables - set(names))))
        generator = random.Random(0)
        drawn = (
            product(counts[:3], repeat=len(names))
            if len(names) <= 5 and counts == _SMALL_COUNTS
            else ([generator.choice(counts) for _ in names] for _ in range(_TRIED_TABLES))
        )
        tables = sorted(map(tuple, drawn), key=sum)
        for parameters in prover_of(self.session).samples(context, others)[:2]:
            points = ({**parameters, **dict(zip(names, map(num, table), strict=True))} for table in tables)
            failing = (each for each in points if truth(self.session, negate(problem.goal), each))
            yield from map(Point, islice(failing, 3))

    def _place(self, values: Mapping[str, str]) -> str:
        def table(counts: Counts) -> str:
            pairs = zip(counts.names, self.counts.names, strict=True)
            return f"({', '.join(values.get(own, values.get(shared, '1')) for own, shared in pairs)})"

        tables = dict.fromkeys(table(self.counts.copy(number)) for number in (1, 2))
        parameters = listed_values({n: value for n, value in values.items() if n not in self._all_counts})
        # A typeset page gives the order of the counts once, in `TABLES`.
        both = " and ".join(tables)
        unbroken = both.replace(", ", ",\N{NO-BREAK SPACE}")
        counts = Prose(
            f"the table{'s' * (len(tables) > 1)} {unbroken}", text=f"({', '.join(CELLS)}) = {both}"
        )
        return Prose(counts, *([" with ", parameters] if parameters else []))

    def properties(self) -> Properties:
        counts, value = self.counts, self.value
        signs = {
            counts.confirms(value, op): Prose(
                "where ", page.formula(f"P(H|E) {op} P(H)"), f" it is not {word}"
            )
            for op, word in ((">", "positive"), ("<", "negative"), ("=", "0"))
        }
        by_ratio = {counts.determined_by(value, counts.likelihood_ratio): "it varies at one likelihood ratio"}
        return Properties(
            self.session,
            {
                "confirmation_measure": partial(self.decide, signs),
                **{
                    name: partial(self.decide, {counts.symmetric(value, name): _SYMMETRY_FAILURES[name]})
                    for name in SYMMETRIES
                },
                "property_M": self._is_monotone,
                "function_of_likelihood_ratio": partial(self.decide, by_ratio),
            },
            TABLES,
        )

    def _is_monotone(self) -> Verdict:
        parts = {claim: (function, name) for claim, function, name in self.counts.monotone(self.value)}
        failures = {
            claim: Prose(
                f"it {'falls' if hypothesis == evidence else 'rises'} with the count of ", CELL_NAMES[cell]
            )
            for claim, (cell, (hypothesis, evidence)) in zip(parts, CELLS.items(), strict=True)
        }
        return self.decide(failures, partial(_by_slopes, parts))

    def ranks_like(self, other: Term, premises: Sequence[Term]) -> Verdict:
        assumptions = (*self.assumptions, *premises)
        counts = _counts_for(self.formula, other, *assumptions)
        ours, theirs = (Tabulated(self.session, term, assumptions, counts) for term in (self.formula, other))
        with working(self.session):
            theirs.require_defined()
            claim = counts.rank_alike(ours.value, theirs.value)
            return ours.decide(
                {claim: "they order two tables differently"}, partial(_by_link, counts.copy(1))
            )


def _counts_for(*terms: Term) -> Counts:
    return Counts.avoiding(name for term in terms for name in term.free)


def _by_slopes(parts: Mapping[Term, tuple[Term, str]], context: Context, goal: Term) -> Fact | None:
    with suppress(NotShown, Undetermined):
        if goal.op == "and":
            return rules.by_logic(context, goal, partial(_by_slopes, parts))
        function, name = parts[goal]
        outer = context.keeping(lambda premise: premise.free <= function.free - {name})
        cuts = Landscape(outer, function, name, POSITIVE).kinks(outer)
        return increasing(outer, function, name, POSITIVE, cuts, False, partial(tactic_for, name, None))
    return prover_of(context.session).prove(context, goal)


def _by_link(table: Counts, context: Context, goal: Term) -> Fact | None:
    """Solve the first measure for a count, and so write the second as a function of the first."""
    first, second = (side.args[0] for side in goal.args)
    name = context.fresh("t", goal)
    domain = next(span for span in _RANGES if context.shows(substitute(span.formula(name), {name: first})))
    for count in table.names:
        for root in roots(context, first - var(name), count):
            with suppress(NotShown, Undetermined):
                there = context.keeping(lambda each: len(each.free) == 1 and each.free != {count})  # noqa: B023
                inside = there.assuming(domain.formula(name), relation(root, ">", 0))
                link = inside.simplify(substitute(second, {count: root}))
                if link.free.isdisjoint(table.names):
                    cuts = Landscape(there, link, name, domain).pauses(there)
                    return same_order(
                        context, goal, link, name, domain, cuts, partial(tactic_for, name, None)
                    )
    return None
