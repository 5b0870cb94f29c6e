"""Numbers for a setting's posteriors, priors and parameters: a user's, or made up to try a claim on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ...errors import InputError
from ...kernel import (
    ONE,
    TRUE,
    UNDEFINED,
    ZERO,
    Head,
    Lambda,
    NotShown,
    Point,
    Session,
    Term,
    add,
    all_of,
    cases,
    is_infinite,
    map_args,
    num,
    range_of,
    relation,
    substitute,
    var,
)
from ...kernel.rules import context_of
from ...notation import to_text
from ...search.decision import prover_of
from ..evaluation import Numbers, as_term, distribution, numbers_in, read_parameters
from .setting import POSTERIORS, PRIORS, SCORES, ClassSetting

# In proportion. Further classes repeat the last entry.
_POSTERIORS = (
    (8, 7, 5),
    (14, 4, 2),
    (2, 3, 1),
    (5, 7, 8),
    (2, 2, 1),
    (101, 100, 99),
    (980, 15, 5),
    (50, 49, 1),
)
_PRIORS = ((16, 3, 1), (1, 3, 16), (1, 1, 1), (9989, 10, 1))
_PARAMETERS = ((1, 2, 3), (3, 2, 1), (1, 1, 1), (Fraction(1, 2), Fraction(1, 3), Fraction(1, 20)), (0, 1, 20))
_SAMPLES = 5


class Instance(NamedTuple):
    size: int
    numbers: Mapping[str, Term]
    tables: Mapping[str, Sequence[Term]]

    def having(self, numbers: Mapping[str, Term], scores: Sequence[Term] = ()) -> Instance:
        tables = {**self.tables, SCORES.name: scores} if scores else self.tables
        return Instance(self.size, {**self.numbers, **numbers}, tables)

    @property
    def point(self) -> Point:
        def function(table: Sequence[Term]) -> Lambda:
            rows = ((value, relation(var("t"), "=", label)) for label, value in enumerate(table, 1))
            return Lambda(("t",), cases(*rows, (table[-1], TRUE)))

        functions = {name: function(table) for name, table in self.tables.items()}
        return Point({"K": num(self.size), **self.numbers}, functions)


class Evaluation(Numbers):
    """The values of formulas at an instance. Each sum is worked out once, so many classes cost little."""

    def __init__(self, instance: Instance) -> None:
        super().__init__({"K": num(instance.size), **instance.numbers})
        self._tables, self._sums = instance.tables, dict[Term, Term]()

    def at_class(self, name: str, label: int, term: Term) -> Term:
        return self.plain(substitute(term, {name: num(label)}))

    def _whole(self, term: Term) -> int:
        return int(self.rounded(term))

    def plain(self, term: Term) -> Term:
        """With numbers for the entries, and letters for the sums."""
        if term.op == "apply":
            table, label = self._tables[term.data.name], self._whole(term.args[0])
            return table[label - 1] if 1 <= label <= len(table) else UNDEFINED
        if term.op == "sum":
            if term not in self._sums:
                self._sums[term] = self.letter(add(*self._each(term.data, term.args[0], term.args[1:])))
            return self._sums[term]
        if ends := range_of(term):
            return all_of(*self._each(term.data, term.args[0].args[1], ends))
        return term if term.ops.isdisjoint(("apply", "sum")) else map_args(term, self.plain)

    def _each(self, name: str, body: Term, ends: Sequence[Term]) -> list[Term]:
        first, last = map(self._whole, ends)
        return [self.at_class(name, label, body) for label in range(first, last + 1)]

    def greatest(self, term: Term, name: str, size: int) -> int:
        """The first class at which the term is greatest."""
        values, best = [self.at_class(name, label, term) for label in range(1, size + 1)], 0
        for place, value in enumerate(values):
            best = place if self.holds(relation(value, ">", values[best])) else best
        return best + 1


def given_instance(setting: ClassSetting, given: Mapping[str, object]) -> Instance:
    wanted = [each for each in setting.families if each.name not in setting.tables]
    families = dict.fromkeys(each.name for each in (*wanted, PRIORS))
    for family in wanted:
        if given.get(family.name) is None:
            raise InputError(f"give a list for {family.name}, as in {family.name}=[0.7, 0.2, 0.1]")
    tables = {
        name: (distribution if name in ("eta", "prior") else numbers_in)(name, given[name])
        for name in families
        if given.get(name) is not None
    }
    size = setting.size or len(tables["eta"])
    for name, table in tables.items():
        if len(table) != size or size < 2:
            raise InputError(
                f"{name} must have one number for each of {max(size, 2)} classes, not {len(table)}"
            )
        if name in ("eta", "prior") and min(table) <= 0:
            raise InputError(f"{name} must be positive for every class")
    rest = {name: value for name, value in given.items() if name not in families}
    if rest.pop("K", size) != size:
        raise InputError(f"eta has {size} entries, so K cannot be {given['K']}")
    terms = {name: list(map(as_term, table)) for name, table in tables.items()}
    instance = Instance(size, read_parameters(rest, setting.parameters), {**terms, **setting.tables})
    evaluation = Evaluation(instance)
    for each in setting.assumptions:
        if not evaluation.holds(evaluation.plain(each)):
            raise InputError(f"{to_text(each)} is assumed, but these values do not meet it")
    for label in range(1, size + 1) if setting.weight_name not in ("none", "balanced") else ():
        if not evaluation.holds(relation(evaluation.at_class("y", label, setting.weight), ">", 0)):
            raise InputError(f"the weight must be positive, but for y = {label} it is not")
    return instance


def _table(pattern: Sequence[Fraction | int], size: int, is_distribution: bool) -> list[Term]:
    values = [Fraction(pattern[min(place, len(pattern) - 1)]) for place in range(size)]
    return [as_term(each / sum(values) if is_distribution else each) for each in values]


def sizes_to_try(setting: ClassSetting) -> tuple[int, ...]:
    return (setting.size,) if setting.size else (3, 2, 4, 5, 10)


def trial_instances(
    session: Session, setting: ClassSetting, sizes: Iterable[int], *further: Head
) -> Iterator[Instance]:
    """Instances that meet the assumptions, the plainest first."""
    families = [f for f in dict.fromkeys((*setting.families, *further)) if f.name not in setting.tables]
    patterns = [{POSTERIORS: _POSTERIORS, PRIORS: _PRIORS}.get(each, _PARAMETERS) for each in families]
    for size in sizes:
        known = [
            substitute(each, {"K": num(size)}) for each in setting.assumptions if "apply" not in each.ops
        ]
        everything = add(*map(var, sorted(setting.parameters)))
        samples = prover_of(session).samples(context_of(session, known), everything)[:_SAMPLES]
        choices = product(range(len(samples)), *(range(len(each)) for each in patterns))
        for sample, *places in sorted(choices, key=sum)[:200]:
            tables = {
                family.name: _table(options[place], size, family in (POSTERIORS, PRIORS))
                for family, options, place in zip(families, patterns, places, strict=True)
            }
            evaluation = Evaluation(instance := Instance(size, samples[sample], {**tables, **setting.tables}))
            if all(evaluation.holds(evaluation.plain(each)) for each in setting.assumptions):
                yield instance


def inner_scores(setting: ClassSetting, instance: Instance) -> list[Term]:
    """Equal scores, which are allowed if any are."""
    lower, upper = setting.bounds[:2]
    if setting.total is not None:
        score = setting.total / instance.size
    elif is_infinite(lower):
        score = ZERO if is_infinite(upper) else upper - 1
    else:
        score = lower + 1 if is_infinite(upper) else (lower + upper) / 2
    return [instance.point.closed(score)] * instance.size


def check_defined(session: Session, setting: ClassSetting) -> None:
    """Raise InputError if a few trials show the weight not to be positive, or the loss to be undefined."""
    with suppress(NotShown, StopIteration):
        instance = next(trial_instances(session, setting, sizes_to_try(setting)))
        scores = inner_scores(setting, instance)
        for step in (ZERO, ONE / (2 * instance.size), num(3)):
            moved = [scores[0] - step, scores[1] + step, *scores[2:]]
            evaluation = Evaluation(instance.having({}, moved))
            if not all(evaluation.holds(evaluation.plain(each)) for each in setting.constraints):
                continue
            for label in range(1, min(instance.size, 10) + 1):
                if not evaluation.holds(relation(evaluation.at_class("y", label, setting.weight), ">", 0)):
                    raise InputError(
                        f"the weight must be positive, but for y = {label} it may not be; "
                        "rule that out with an assumption"
                    )
                if evaluation.is_undefined(evaluation.at_class("y", label, setting.loss)):
                    shown = ", ".join(f"{evaluation.rounded(each):g}" for each in moved[:10])
                    raise InputError(
                        f"the loss must be defined, but for y = {label} it is not at F = [{shown}]; "
                        "rule that out with an assumption on F[j] or on the parameters"
                    )
