"""The least risk of an instance by a plain numeric search, which knows nothing of the derivation."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...errors import InputError
from ...kernel import Term, num, rewrite, substitute, var
from ...search.decision import new_session
from ...search.instances import written_out
from ...search.sampling import approximate
from ..evaluation import Numbers
from ..numeric_search import Height, LowestPoint, in_floats, lowest_point
from .instances import Instance, inner_scores
from .setting import SCORES, ClassSetting

_MOST_CLASSES = 12


def entry_name(family: str, label: int) -> str:
    return f"{family}[{label}]"


def in_plain_names(term: Term, size: int) -> Term:
    """With the sums written out, and a variable for each entry. No case that applies has one out of range."""
    session = new_session()

    def entry(node: Term) -> Term:
        if node.op != "apply":
            return node
        label = int(str(approximate(session, node.args[0], {})))
        return var(entry_name(node.data.name, min(max(label, 1), size)))

    return rewrite(written_out(session, substitute(term, {"K": num(size)}), size + 1), entry)


class NumericRisk:
    """For one number of classes. It is compiled once, and serves any instance of that size."""

    def __init__(self, setting: ClassSetting, size: int) -> None:
        if size > _MOST_CLASSES:
            raise InputError(f"a numeric search takes up to {_MOST_CLASSES} classes, not {size}")
        self._setting, self._parameters, labels = setting, sorted(setting.parameters), range(1, size + 1)
        entries = (entry_name(family.name, k) for family in (SCORES, *setting.families) for k in labels)
        risk = in_plain_names(setting.program.objective, size)
        self._function = in_floats(risk, [*entries, *self._parameters])

    def height(self, instance: Instance) -> Height:
        """The risk as a function of the scores, which is infinite beyond their bounds."""
        numbers = Numbers({"K": num(instance.size), **instance.numbers})
        entries = (each for family in self._setting.families for each in instance.tables[family.name])
        rest = list(map(numbers.rounded, (*entries, *map(var, self._parameters))))
        lower, upper = map(numbers.rounded, self._setting.bounds[:2])

        def height(scores: Sequence[float]) -> float:
            is_within = lower <= min(scores) and max(scores) <= upper
            return self._function([*scores, *rest]) if is_within else math.inf

        return height

    def least(self, instance: Instance, *, is_rough: bool = False) -> LowestPoint:
        start = list(map(Numbers({}).rounded, inner_scores(self._setting, instance)))
        keeps_sum = self._setting.total is not None
        return lowest_point(self.height(instance), start, keeps_sum=keeps_sum, is_rough=is_rough)
