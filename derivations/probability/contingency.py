"""A measure as a function of the four counts of a 2x2 table, and the claims that define its properties."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import InputError
from ..kernel import (
    ZERO,
    Span,
    Term,
    add,
    all_of,
    iff,
    implies,
    literal,
    order_preserved,
    relation,
    rewrite,
    substitute,
    var,
)
from ..notation import to_text

CELLS = {"H&E": (True, True), "~H&E": (False, True), "H&~E": (True, False), "~H&~E": (False, False)}
POSITIVE = Span(ZERO)
# For each symmetry, where the four counts go, and whether the sign changes.
SYMMETRIES = {
    "hypothesis_symmetry": ((1, 0, 3, 2), True),
    "evidence_symmetry": ((2, 3, 0, 1), True),
    "commutativity_symmetry": ((0, 2, 1, 3), False),
    "total_symmetry": ((3, 2, 1, 0), False),
}


def _occurs(event: Term, hypothesis: bool, evidence: bool) -> bool:
    """y=1 is another name for H, and x for E."""
    if event.op == "var" and event.data in ("H", "h", "E", "e", "x"):
        return hypothesis if event.data in ("H", "h") else evidence
    if event.op == "=" and event.args[0] == var("y") and literal(event.args[1]) in (1, 0, -1):
        return hypothesis == (literal(event.args[1]) == 1)
    if event.op not in ("and", "or", "not", "true"):
        raise InputError(f"a measure's events are made of H and E (or y=1 and x), not {to_text(event)}")
    parts = [_occurs(arg, hypothesis, evidence) for arg in event.args]
    return not parts[0] if event.op == "not" else any(parts) if event.op == "or" else all(parts)


@dataclass(frozen=True)
class Counts:
    """Variables for the counts of H&E, ~H&E, H&~E and ~H&~E, which are all positive."""

    names: tuple[str, ...]

    @staticmethod
    def avoiding(taken: Iterable[str]) -> Counts:
        """No name is a prefix of a taken one, so those made by adding a suffix are new too."""
        used, stem = list(taken), ""
        while any(
            name == stem + cell or name.startswith(f"{stem}{cell}_") for name in used for cell in "abcd"
        ):
            stem += "n" if stem else "n_"
        return Counts(tuple(stem + cell for cell in "abcd"))

    def copy(self, number: int) -> Counts:
        return Counts(tuple(f"{name}_{number}" for name in self.names))

    @property
    def positive(self) -> tuple[Term, ...]:
        return tuple(relation(var(name), ">", 0) for name in self.names)

    @property
    def posterior(self) -> Term:
        a, b, _, _ = map(var, self.names)
        return a / (a + b)

    @property
    def prior(self) -> Term:
        a, b, c, d = map(var, self.names)
        return (a + c) / add(a, b, c, d)

    @property
    def likelihood_ratio(self) -> Term:
        a, b, c, d = map(var, self.names)
        return (a / (a + c)) / (b / (b + d))

    def counted(self, term: Term) -> Term:
        """The term with each probability as a ratio of counts. eta is P(H|E), and prior is P(H)."""

        def total(*events: Term) -> Term:
            cells = zip(self.names, CELLS.values(), strict=True)
            return add(*(var(name) for name, cell in cells if _occurs(all_of(*events), *cell)))

        named = substitute(term, {"eta": self.posterior, "prior": self.prior})
        return rewrite(
            named, lambda node: total(*node.args) / total(node.args[1]) if node.op == "prob" else node
        )

    def moved(self, measure: Term, names: Iterable[str]) -> Term:
        return substitute(measure, dict(zip(self.names, map(var, names), strict=True)))

    def confirms(self, measure: Term, op: str) -> Term:
        """One line of condition (6): the measure compares with 0 as the posterior does with the prior."""
        return implies(relation(self.posterior, op, self.prior), relation(measure, op, 0))

    def symmetric(self, measure: Term, symmetry: str) -> Term:
        places, is_negated = SYMMETRIES[symmetry]
        image = self.moved(measure, (self.names[place] for place in places))
        return relation(measure, "=", -image if is_negated else image)

    def monotone(self, measure: Term) -> Iterator[tuple[Term, Term, str]]:
        """Property M: for each count, the claim, the function that it says does not fall, and the count."""
        for name, (hypothesis, evidence) in zip(self.names, CELLS.values(), strict=True):
            function = measure if hypothesis == evidence else -measure
            yield order_preserved(function, name, POSITIVE, False), function, name

    def at_two_tables(self, term: Term) -> tuple[Term, Term]:
        return self.moved(term, self.copy(1).names), self.moved(term, self.copy(2).names)

    def determined_by(self, measure: Term, *others: Term) -> Term:
        """Two tables that agree on the others agree on the measure."""
        claim = relation(self.at_two_tables(measure)[0], "=", self.at_two_tables(measure)[1])
        for other in reversed(others):
            claim = implies(Term("=", self.at_two_tables(other)), claim)
        return claim

    def rank_alike(self, first: Term, second: Term) -> Term:
        return iff(Term("<", self.at_two_tables(first)), Term("<", self.at_two_tables(second)))
