"""What a theorem says about the least value of a risk, or the greatest of an objective."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from ..elaboration import Definitions, check_sense
from ..elaboration.entries import applications
from ..errors import InputError
from ..kernel import Term, all_of, bind, relation, var
from ..notation import to_text
from .unknowns import Unknowns

SUBJECTS = ("risk", "objective", "loss")
RESULTS = ("minimizer", "minimizers", "minimum", "maximizer", "maximizers", "maximum")


@dataclass(frozen=True)
class Statement:
    """Any of `point`, `condition` and `value` may be stated. Without `unique`, there may be other optima."""

    objective: Term
    unknowns: Unknowns
    is_maximum: bool = False
    point: tuple[Term, ...] = ()
    condition: Term | None = None
    value: Term | None = None
    unique: bool = True
    label: str = "R"

    @property
    def abbreviation(self) -> Term:
        return self.unknowns.call(self.label)

    @property
    def stated(self) -> tuple[Term, ...]:
        return (*self.point, *filter(None, (self.condition, self.value)))

    @property
    def whole(self) -> Term:
        """A formula in which each name stands as it does in the statement."""
        parts = [relation(self.objective, "=", self.value or 0), *filter(None, [self.condition])]
        for head, value in zip(self.unknowns.heads, self.point, strict=False):
            equation = relation(head, "=", value)
            for index in head.args if head.args and head.data.indexed else ():
                equation = bind("forall", index.data, equation)
            parts.append(equation)
        return all_of(*parts)

    def no_worse(self, first: Term, second: Term) -> Term:
        return relation(first, ">=" if self.is_maximum else "<=", second)

    def no_better(self, first: Term, second: Term) -> Term:
        return relation(first, "<=" if self.is_maximum else ">=", second)

    def rewritten(self, change: Callable[[Term], Term]) -> Statement:
        return replace(
            self,
            objective=change(self.objective),
            point=tuple(map(change, self.point)),
            condition=self.condition and change(self.condition),
            value=self.value and change(self.value),
        )

    def word(self, ending: str) -> str:
        """As in "minimiser" and "maximum"."""
        return ("maxim" if self.is_maximum else "minim") + ending

    def check(self, subject: str) -> None:
        """Raise InputError, naming the argument, unless the parts fit together. No definition is left."""
        for term in (self.objective, *self.stated):
            check_sense(term)
        for head in self.unknowns.heads:
            _check_use(head, self.objective, subject)
        for value in filter(self.unknowns.occur_in, self.point):
            argument = self.word("izer")
            raise InputError(
                f"{argument}= cannot mention {self._named_in(value)}; state an equation as {argument}s="
            )
        if self.value and self.unknowns.occur_in(self.value):
            raise InputError(f"{self.word('um')}= cannot mention {self._named_in(self.value)}")

    def _named_in(self, term: Term) -> str:
        return min(Definitions.names_in(term).intersection(self.unknowns.names))


def _check_use(head: Term, objective: Term, subject: str) -> None:
    name = Definitions.name_of(head)
    uses = [each for each in applications(objective) if each.data.name == name]
    if not uses and name not in objective.free:
        raise InputError(f"the {subject} does not mention {name}; name its variable with variable=")
    if head.op == "var" and name not in objective.free:
        raise InputError(
            f'the {subject} has only {to_text(uses[0])}; name it so, as in variable="{to_text(uses[0])}"'
        )
    for use in _misfits(head, uses, objective) if head.args else ():
        raise InputError(f"variable= is {to_text(head)}, but the {subject} has {to_text(use)}")


def _misfits(head: Term, uses: list[Term], objective: Term) -> Iterator[Term]:
    if head.data.name in objective.free:
        yield var(head.data.name)
    for use in uses:
        is_alike = use.data == head.data and len(use.args) == len(head.args)
        if not is_alike or (not head.data.indexed and use != head):
            yield use


def chosen(arguments: Mapping[str, object]) -> tuple[str | None, list[str]]:
    """Which argument is the subject, and which state results. Raises InputError if they clash."""
    subjects, results = ([n for n in names if arguments[n] is not None] for names in (SUBJECTS, RESULTS))
    if len(subjects) > 1:
        raise InputError(f"{subjects[0]}= and {subjects[1]}= exclude each other; give one of them")
    if results and not subjects:
        raise InputError(f"{results[0]}= needs a risk=, an objective= or a loss=")
    for first in results:
        for second in results[results.index(first) + 1 :]:
            if first[:3] != second[:3] or second == first + "s":
                raise InputError(f"{first}= and {second}= exclude each other; give one of them")
    if subjects == ["objective"] and not results:
        raise InputError(
            "objective= needs a stated result, such as maximizer= or minimum=, to say which way it goes; "
            "to have a maximum found, give its negative as risk="
        )
    return next(iter(subjects), None), results
