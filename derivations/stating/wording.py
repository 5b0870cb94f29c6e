"""A theorem's statement in words: as rows for the terminal, and as paragraphs for print."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..kernel import FALSE, TRUE, Term, all_of, conjuncts, is_infinite, relation
from ..proving.steps import Front
from ..report.page import Displayed, Phrase, Prose, Row, in_words, listed, sentence
from .by_solving import Extreme
from .losses import Y
from .optimum import Optimum
from .statement import Statement


def front_of(
    subject: str | None,
    written: Statement | None,
    optimum: Optimum | None,
    definitions: Sequence[Term],
    assumptions: Sequence[Term],
) -> Front:
    words = _Words(subject or "", written, optimum) if written and optimum else None
    own = [each for each in definitions if not (written and each.args[0] == written.abbreviation)]
    rows = [Row("assume", listed(assumptions))] if assumptions else []
    rows += (Row("" if place else "where", [each]) for place, each in enumerate(own))
    opening: list[Prose] = [Prose("Let ", *in_words(own), ". ")] if own else []
    if subject == "loss":
        opening.insert(0, Prose("Let ", Y, " be the label. "))
    opening += [Prose("Assume ", *in_words(assumptions), ".")] if assumptions else []
    if not words:
        return Front(rows, [opening] if opening else [])
    return Front([*rows, *words.rows()], [*([opening] if opening else []), list(words.sentences())])


def _case(value: Term, condition: Term) -> Prose:
    return Prose(value) if condition == TRUE else Prose(value, " if ", condition)


@dataclass(frozen=True)
class _Words:
    subject: str
    statement: Statement
    optimum: Optimum

    @property
    def _noun(self) -> str:
        return "objective" if self.subject == "objective" else "risk"

    @property
    def _equation(self) -> Term:
        return relation(self.statement.abbreviation, "=", self.statement.objective)

    @property
    def _members(self) -> tuple[Term | None, bool]:
        """What is stated, or else what was found; and whether it is all the optimal points."""
        statement = self.statement
        if statement.point or statement.condition:
            return statement.condition or statement.unknowns.equal_to(statement.point), statement.unique
        return None if statement.value else self.optimum.members, self.optimum.is_whole

    def _cases(self, members: Term) -> list[Displayed]:
        """What was found, split by the conditions on the parameters."""
        cases = []
        for part in members.args if members.op == "or" and not self.statement.stated else ():
            own = list(filter(self.statement.unknowns.occur_in, conjuncts(part)))
            cases.append(Displayed(all_of(*own), all_of(*(e for e in conjuncts(part) if e not in own))))
        return cases if cases and not any(TRUE in each for each in cases) else [Displayed(members)]

    def _values(self) -> list[Extreme]:
        value = self.statement.value
        extremes = [Extreme(TRUE, value, True)] if value else self.optimum.extremes
        return [each for each in extremes if each.is_attained and not is_infinite(each.value)]

    def rows(self) -> Iterator[Row]:
        (members, is_whole), word = self._members, self.statement.word
        yield Row(self._noun, [self._equation])
        if members == FALSE:
            yield Row(word("iser"), ["none"])
        elif members:
            label = word("iser") if self.statement.unknowns.values_in(members) else word("isers")
            label = label if is_whole else f"among the {word('isers')}"
            for place, case in enumerate(self._cases(members)):
                yield Row("" if place else label, [_case(*case)])
        for place, (condition, value, _) in enumerate(self._values()):
            yield Row("" if place else word("um"), [_case(value, condition)])
        if self.optimum.guesses:
            yield Row("read as", listed(self.optimum.guesses, "; "))
        if self.optimum.condition != TRUE:
            yield Row("note", ["in the proof, each expectation is conditional on ", self.optimum.condition])

    def sentences(self) -> Phrase:
        (members, is_whole), word = self._members, self.statement.word
        found: list[Prose] = [Prose(f"The {self._noun} is ", Displayed(self._equation), ". ")]
        if members == FALSE:
            found.append(Prose(f"It has no {word('iser')}. "))
        elif members == TRUE:
            found.append(Prose(f"Every point is a {word('iser')}. "))
        elif members:
            if self.statement.unknowns.values_in(members):
                opening = f"It has exactly one {word('iser')}, " if is_whole else f"A {word('iser')} is "
            else:
                opening = f"Its {word('isers')} {'are' if is_whole else 'include'} the points with "
            found.append(Prose(opening, *self._cases(members), ". "))
        if values := self._values():
            cases = [_case(value, condition) for condition, value, _ in values]
            found.append(Prose(f"Its {word('um')} is ", *in_words(cases), ". "))
        if self.optimum.guesses:
            found.append(Prose("Here ", *in_words(list(map(sentence, self.optimum.guesses))), ". "))
        if self.optimum.condition != TRUE:
            found.append(
                Prose("In the proof, each expectation is conditional on ", self.optimum.condition, ".")
            )
        return found
