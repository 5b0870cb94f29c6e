"""The least risk of an instance by a plain numeric search, which knows nothing of the derivation."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from ...errors import InputError
from ...kernel import Term, num, rewrite, substitute, var
from ...search.decision import new_session
from ...search.instances import written_out
from ...search.sampling import approximate
from ..evaluation import Numbers
from ..numeric_search import LowestPoint, in_floats, lowest_point
from .instances import Instance, inner_scores
from .setting import SCORES, ClassSetting

_MOST_CLASSES = 12


def risk_function(setting: ClassSetting, instance: Instance) -> Callable[[Sequence[float]], float]:
    session = new_session()

    def entry(node: Term) -> Term:
        if node.op != "apply":
            return node
        label = min(max(int(str(approximate(session, node.args[0], {}))), 1), instance.size)
        return var(f"F_{label}") if node.data == SCORES else instance.tables[node.data.name][label - 1]

    risk = substitute(setting.program.objective, {"K": num(instance.size), **instance.numbers})
    names = [f"F_{label}" for label in range(1, instance.size + 1)]
    return in_floats(rewrite(written_out(session, risk, instance.size + 1), entry), names)


def least_risk(setting: ClassSetting, instance: Instance) -> LowestPoint:
    if instance.size > _MOST_CLASSES:
        raise InputError(f"the minimum is undecided, and is estimated for up to {_MOST_CLASSES} classes only")
    risk, numbers = risk_function(setting, instance), Numbers({"K": num(instance.size), **instance.numbers})
    lower, upper = map(numbers.rounded, setting.bounds[:2])

    def height(scores: Sequence[float]) -> float:
        return risk(scores) if lower <= min(scores) and max(scores) <= upper else math.inf

    start = list(map(numbers.rounded, inner_scores(setting, instance)))
    return lowest_point(height, start, keeps_sum=setting.total is not None)
