"""What defines an objective for several classes or a real outcome, in plain text and numbers: format 2."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..notation import to_text
from ..proving.claims import as_list
from ..risk.classes.minimizer import ClassMinimizer
from ..risk.classes.setting import ClassSetting
from ..risk.evaluation import distribution, numbers_in
from ..risk.families import class_setting, outcome_setting
from ..risk.outcomes.minimizer import OutcomeMinimizer
from ..risk.outcomes.setting import OutcomeSetting
from ..risk.values import exact
from .description import FAMILY_FORMAT, damaged, fraction

Table = tuple[Fraction, ...]


@dataclass(frozen=True)
class FamilyDescription:
    """`classes` is None for a real outcome. A catalogue name is spelled out."""

    loss: str
    weight: str | tuple[str, ...]
    classes: int | str | None
    assume: tuple[str, ...]
    prior: Table | None
    parameters: tuple[tuple[str, Fraction | Table], ...]

    def to_dict(self) -> dict[str, Any]:
        def written(value: object) -> object:
            return list(map(str, value)) if isinstance(value, tuple) else value and str(value)

        return {
            "format": FAMILY_FORMAT,
            "loss": self.loss,
            "weight": written(self.weight),
            **({"outcome": "real"} if self.classes is None else {"classes": self.classes}),
            "assume": list(self.assume),
            "prior": written(self.prior),
            "parameters": {name: written(value) or "0" for name, value in self.parameters},
        }

    @staticmethod
    def from_dict(stored: Mapping[str, Any]) -> FamilyDescription:
        def numbers(value: object) -> Any:
            return tuple(map(fraction, value)) if isinstance(value, list) else fraction(value)

        with damaged():
            weight, prior = stored["weight"], stored["prior"]
            classes = None if stored.get("outcome") == "real" else stored["classes"]
            return FamilyDescription(
                str(stored["loss"]),
                tuple(map(str, weight)) if isinstance(weight, list) else str(weight),
                classes if classes in (None, "K") else int(classes),
                tuple(map(str, stored["assume"])),
                None if prior is None else checked_priors(numbers(prior)),
                tuple(sorted((str(name), numbers(value)) for name, value in stored["parameters"].items())),
            )

    def setting(self) -> ClassSetting | OutcomeSetting:
        return _read(self.loss, self.weight, self.assume, self.classes)


def checked_priors(prior: object) -> Table:
    values = tuple(distribution("prior", prior))
    if min(values) <= 0:
        raise InputError("prior must be positive for every class")
    return values


def _read(loss: object, weight: object, assume: object, classes: object) -> ClassSetting | OutcomeSetting:
    if classes is None:
        return outcome_setting(loss, weight, assume)
    return class_setting(loss, weight, assume, classes)


def _in_words(setting: ClassSetting | OutcomeSetting) -> tuple[str, str | tuple[str, ...], tuple[str, ...]]:
    weight: str | tuple[str, ...] = setting.weight_name
    assumed = setting.assumptions
    if isinstance(setting, ClassSetting):
        assumed = (*setting.constraints, *assumed)
        if setting.weight_name.startswith("["):
            weight = tuple(map(to_text, setting.listed or setting.weight.args[::2]))
    return to_text(setting.loss), weight, tuple(map(to_text, assumed))


def describe_family(
    loss: object,
    weight: object,
    prior: object,
    assume: object,
    classes: object,
    parameters: Mapping[str, object],
) -> FamilyDescription:
    if isinstance(loss, ClassMinimizer | OutcomeMinimizer):
        own = loss._setting
        if isinstance(own, ClassSetting):
            if own.size and classes not in (None, own.size):
                raise InputError(f"this result is for {own.size} classes, not for {classes}")
            classes = own.size or classes or "K"
        elif classes is not None:
            raise InputError("this result is for a real outcome; leave out classes")
        loss, own_weight, assumed = _in_words(own)
        weight, assume = own_weight if weight is None else weight, [*assumed, *as_list(assume, "assume")]
    if classes is None and prior is not None:
        raise InputError("a real outcome has no prior; leave it out")
    setting = _read(loss, weight, assume, classes)
    families = {each.name for each in setting.families} if isinstance(setting, ClassSetting) else set()
    values = {
        name: tuple(numbers_in(name, value)) if name in families else exact(name, value)
        for name, value in parameters.items()
    }
    text, weights, assumed = _in_words(setting)
    count = (setting.size or "K") if isinstance(setting, ClassSetting) else None
    priors = None if prior is None else checked_priors(prior)
    return FamilyDescription(text, weights, count, assumed, priors, tuple(sorted(values.items())))
