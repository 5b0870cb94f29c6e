"""From a description, or its stored form, to the objective."""

from __future__ import annotations

import copyreg
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ..risk.classes.setting import ClassSetting
from .base import BaseObjective
from .description import FAMILY_FORMAT, Description
from .family_description import FamilyDescription
from .family_objectives import ClassObjective, OutcomeObjective
from .objectives import Objective


def restore(description: Mapping[str, Any]) -> Any:
    """The objective that its method `to_dict` described."""
    is_of_a_family = isinstance(description, Mapping) and description.get("format") == FAMILY_FORMAT
    return built((FamilyDescription if is_of_a_family else Description).from_dict(description))


@lru_cache(maxsize=64)
def built(description: Description | FamilyDescription) -> BaseObjective:
    """A grid search unpickles the same objective for each fit, and derives it once."""
    if isinstance(description, Description):
        return Objective(description)
    setting = description.setting()
    if isinstance(setting, ClassSetting):
        return ClassObjective(description, setting)
    return OutcomeObjective(description, setting)


# A pickle holds a call of `restore`, under this name.
Objective.__module__ = restore.__module__ = "derivations.learning"
for _kind in (Objective, ClassObjective, OutcomeObjective):
    copyreg.pickle(_kind, lambda objective: (restore, (objective.to_dict(),)))
