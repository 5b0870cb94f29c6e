"""What defines an objective, in plain text and numbers. This is all that a pickle holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..kernel import TRUE, Term, conjuncts, num
from ..notation import read_formula, to_text
from ..proving.claims import as_list
from ..risk.families import for_one_score
from ..risk.minimizer import Minimizer
from ..risk.setting import Setting, read_setting
from ..risk.values import exact
from ..search.decision import new_session
from ..search.sampling import truth

FORMAT, FAMILY_FORMAT = 1, 2  # for two classes and one score, and for the other families
Values = Mapping[str, Fraction]


@dataclass(frozen=True)
class Description:
    """A catalogue name is spelled out, so that a later catalogue cannot change a stored objective."""

    loss: str
    weight: str
    labels: tuple[int, ...]
    assume: tuple[str, ...]
    prior: Fraction | None
    parameters: tuple[tuple[str, Fraction], ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "loss": self.loss,
            "weight": self.weight,
            "labels": list(self.labels),
            "assume": list(self.assume),
            "prior": None if self.prior is None else str(self.prior),
            "parameters": {name: str(value) for name, value in self.parameters},
        }

    @staticmethod
    def from_dict(stored: Mapping[str, Any]) -> Description:
        found = stored.get("format") if isinstance(stored, Mapping) else None
        if isinstance(found, int) and found > FAMILY_FORMAT:
            raise InputError(f"this objective is stored in format {found}; upgrade derivations to open it")
        if found != FORMAT:
            raise InputError("this is not the description of an objective, as Objective.to_dict gives it")
        with damaged():
            return Description(
                str(stored["loss"]),
                str(stored["weight"]),
                tuple(map(int, stored["labels"])),
                tuple(map(str, stored["assume"])),
                None if stored["prior"] is None else checked_prior(fraction(stored["prior"])),
                tuple(sorted((str(name), fraction(text)) for name, text in stored["parameters"].items())),
            )

    def setting(self) -> Setting:
        return _read(self.loss, self.weight, self.assume, self.labels, dict(self.parameters))


@contextmanager
def damaged() -> Iterator[None]:
    """For the reading of a stored description."""
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError, ZeroDivisionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise InputError(f"the description of this objective is damaged: {cause}") from None


def fraction(text: object) -> Fraction:
    top, _, bottom = str(text).partition("/")
    return Fraction(int(top), int(bottom or 1))


def as_terms(values: Values) -> dict[str, Term]:
    return {name: num(value.numerator, value.denominator) for name, value in values.items()}


def checked_prior(prior: object) -> Fraction:
    value = exact("prior", prior)
    if not 0 < value < 1:
        raise InputError(f"prior is P(y=1), and must lie strictly between 0 and 1, not {prior}")
    return value


def check_assumptions(setting: Setting, values: Values) -> None:
    for each in setting.assumptions:
        if each.free <= values.keys() and not truth(new_session(), each, as_terms(values)):
            place = ", ".join(f"{name} = {float(values[name]):g}" for name in sorted(each.free))
            raise InputError(f"{to_text(each)} is assumed, but {place}")


def names_in(setting: Setting) -> frozenset[str]:
    """The parameters, and the prior if the loss, the weight or the range of scores uses it."""
    terms = (*setting.losses, *setting.weights, setting.domain.formula("F"))
    return frozenset().union(*(term.free for term in terms)) - {"F"}


def _read(loss: object, weight: object, assume: object, labels: object, values: Values) -> Setting:
    for name in values:
        if not name.isidentifier() or name in ("y", "F", "eta", "prior"):
            raise InputError(f"{name!r} cannot be the name of a parameter")
    try:
        setting = read_setting(new_session(), loss, weight, assume, labels)
    except InputError:
        if not values:
            raise
        # It may be only for other values of the parameters that the loss is undefined.
        pins = [f"{name} = {value}" for name, value in values.items()]
        setting = read_setting(new_session(), loss, weight, [*as_list(assume, "assume"), *pins], labels)
        pinned = {read_formula(pin).term for pin in pins}
        setting = replace(setting, assumptions=tuple(a for a in setting.assumptions if a not in pinned))
    names = names_in(setting) - {"prior"}
    if strangers := sorted(values.keys() - names):
        known = f"its parameters are {', '.join(sorted(names))}" if names else "it has none"
        raise InputError(f"the loss has no parameter {strangers[0]}; {known}")
    if missing := sorted(names - values.keys()):
        raise InputError(f"give a value for {' and '.join(missing)}, as in {missing[0]}=0.3")
    check_assumptions(setting, values)
    return setting


def _assumed(setting: Setting) -> list[str]:
    bounds = conjuncts(setting.domain.formula("F"))
    return [to_text(each) for each in (*bounds, *setting.assumptions) if each != TRUE]


def describe(
    loss: object,
    weight: object,
    prior: object,
    assume: object,
    labels: object,
    parameters: Mapping[str, object],
) -> Description:
    if isinstance(loss, Minimizer):
        own = loss._analysis.setting
        loss, assume = to_text(own.loss), [*_assumed(own), *as_list(assume, "assume")]
        weight = own.weight_name if weight is None else weight
        labels = own.labels[::-1] if labels is None else labels
    values = {name: exact(name, value) for name, value in parameters.items()}
    fixed = None if prior is None else checked_prior(prior)
    with for_one_score(loss):
        setting = _read(loss, weight, assume, (-1, 1) if labels is None else labels, values)
    return Description(
        to_text(setting.loss),
        setting.weight_name,
        setting.labels[::-1],
        tuple(_assumed(setting)),
        fixed,
        tuple(sorted(values.items())),
    )
