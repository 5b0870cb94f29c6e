"""Runs a check on Hypothesis instances: a distribution, and parameters that meet some assumptions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from hypothesis import HealthCheck, Phase, given, note, reject, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from ..errors import InputError
from ..kernel import Span, Term, all_of, is_infinite
from ..risk import numeric_minimum
from .strategies import Distribution, compiled, distributions, numbers_for, parameters_of

_DRAWS = 25
# Simple ones first, which is where Hypothesis shrinks to. A number that is listed twice is drawn more often.
_NUMBERS = (
    *[Fraction(1, 2), Fraction(0), Fraction(1)] * 8,
    *[Fraction(n, 20) for n in range(1, 20)] * 2,
    *sorted((Fraction(n, 4) for n in range(-20, 21)), key=abs),
)
EVEN = Distribution(Fraction(1, 2), Fraction(1, 2), Fraction(1, 2))


class Trial(NamedTuple):
    distribution: Distribution
    parameters: dict[str, Fraction]

    def numbers(self, term: Term) -> dict[str, Any]:
        own = {name: numeric_minimum.number(value) for name, value in self.parameters.items()}
        return numbers_for(term, self.distribution) | own

    def value(self, term: Term, **more: Any) -> Any:
        return compiled(term)(self.numbers(term) | more)

    def along(self, term: Term, name: str) -> Callable[[Any], Any]:
        return numeric_minimum.along(compiled(term), name, self.numbers(term))

    def ends(self, domain: Span) -> list[Any]:
        return [None if is_infinite(end) else self.value(end) for end in domain[:2]]


def expect(holds: object, complaint: Callable[[], str]) -> None:
    """Unlike `assert`, this also works under python -O."""
    if not holds:
        raise AssertionError(complaint())


def short(value: Any) -> str:
    return str(numeric_minimum.mp.nstr(numeric_minimum.mp.mpf(value), 10))


def check_examples(examples: object) -> None:
    if isinstance(examples, bool) or not isinstance(examples, int) or examples < 1:
        raise InputError(f"examples must be a positive whole number, not {examples!r}")


def run_trials(
    check: Callable[[Trial], None],
    terms: Iterable[Term],
    assumptions: Sequence[Term],
    examples: int,
    strategies: Mapping[str, st.SearchStrategy[Any]],
    *bound: str,
) -> None:
    """The same instances on every run. Each name that is not `bound` is a parameter.

    The strategy for a family, or for a random variable, serves each of its values.
    """
    check_examples(examples)
    premise = all_of(*assumptions)
    names = sorted(set().union(*map(parameters_of, (premise, *terms))) - {"eta", "prior", *bound})
    stems = {name: name.partition("[")[0] for name in names}
    for name, strategy in strategies.items():
        if name not in stems.values() or not isinstance(strategy, st.SearchStrategy):
            known = ", ".join(dict.fromkeys(stems.values())) or "there is none"
            raise InputError(f"{name} must be a parameter ({known}), given a strategy")

    def is_met(formula: Term, trial: Trial) -> bool:
        try:
            return bool(trial.value(formula))
        except (ArithmeticError, TypeError):
            return False

    def numbers(name: str) -> st.SearchStrategy[Any]:
        """With many parameters, few draws would meet all that is assumed of each."""
        own = all_of(*(each for each in assumptions if each.free == {name} == parameters_of(each)))
        allowed = [n for n in _NUMBERS if is_met(own, Trial(EVEN, {name: n}))]
        return st.sampled_from(allowed or _NUMBERS)

    chosen = {name: strategies[stems[name]] if stems[name] in strategies else numbers(name) for name in names}

    @st.composite
    def trials(draw: st.DrawFn) -> Trial:
        distribution = draw(distributions())
        for _ in range(_DRAWS if names else 1):
            trial = Trial(distribution, {name: Fraction(draw(chosen[name])) for name in names})
            if is_met(premise, trial):
                return trial
        return reject()

    @settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=(Phase.generate, Phase.shrink),
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(trials())
    def instance(trial: Trial) -> None:
        note(", ".join((repr(trial.distribution), *(f"{n} = {v}" for n, v in trial.parameters.items()))))
        check(trial)

    try:
        instance()
    except Unsatisfiable:
        advice = f"; give a strategy, as in {stems[names[0]]}=st.integers(10, 20)" if names else ""
        raise InputError(f"no instance was drawn that meets the assumptions{advice}") from None
