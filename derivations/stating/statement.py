"""What a theorem says about the least value of a risk, or the greatest of an objective."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..elaboration import Definitions, check_sense
from ..elaboration.entries import applications
from ..errors import InputError
from ..kernel import SCOPES, Term, all_of, bind, conjuncts, relation, subterms, var
from ..notation import to_text
from ..probability import outside_names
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

    def strangers(self, *others: Term) -> frozenset[str]:
        """The variables of the stated result that neither the risk nor any of the others has."""
        known = Definitions.names_in(all_of(self.objective, *self.unknowns.heads, *others))
        return outside_names(all_of(*self.stated)).difference(known)

    def check(self, subject: str, assumptions: Sequence[Term]) -> None:
        """Raise InputError, naming the argument, unless the parts fit together. No definition is left."""
        for term in (self.objective, *self.stated):
            check_sense(term)
        premises = [part for each in assumptions for part in conjuncts(each) if part.op != "declare"]
        for head, name in zip(self.unknowns.heads, self.unknowns.names, strict=True):
            if name not in Definitions.names_in(self.objective):
                raise InputError(f"the {subject} does not mention {name}; name its variable with variable=")
            _check_use(head, self.objective, f"the {subject}")
            _check_use(head, all_of(*premises), "assume=")
            _check_use(head, self.condition or all_of(), f"{self.word('izers')}=")
        indices = {part.data for part in subterms(self.objective) if part.op in SCOPES} - self.objective.free
        for head, value in zip(self.unknowns.heads, self.point, strict=False):
            if head.args and (stray := indices & value.free - head.free):
                raise InputError(
                    f"{self.word('izer')}= has the index {min(stray)}, but variable= is {to_text(head)}"
                )
        for value in filter(self.unknowns.occur_in, self.point):
            argument = self.word("izer")
            raise InputError(
                f"{argument}= cannot mention {self._named_in(value)}; state an equation as {argument}s="
            )
        if self.value and self.unknowns.occur_in(self.value):
            raise InputError(f"{self.word('um')}= cannot mention {self._named_in(self.value)}")

    def _named_in(self, term: Term) -> str:
        return min(Definitions.names_in(term).intersection(self.unknowns.names))


def _check_use(head: Term, term: Term, place: str) -> None:
    """A value could not be put in for an unknown that is spelled in another way than `variable` has it."""
    name = Definitions.name_of(head)
    uses = [each for each in applications(term) if each.data.name == name]
    if head.op == "var" and uses:
        shown = to_text(uses[0])
        raise InputError(f'{place} has {shown}; write {name} so throughout, and say variable="{shown}"')
    for use in [var(name)] * (name in term.free) + uses if head.args else ():
        is_alike = use.data == head.data and len(use.args) == len(head.args)
        if not is_alike or (not head.data.indexed and use != head):
            raise InputError(f"variable= is {to_text(head)}, but {place} has {to_text(use)}")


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
