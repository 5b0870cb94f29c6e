"""The laws of a loss for several classes: what was derived agrees with a numeric search."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from hypothesis.strategies import SearchStrategy

from ..errors import InputError
from ..kernel import ONE, add, substitute, var
from ..risk.branches import Kind
from ..risk.classes.instances import Evaluation, Instance
from ..risk.classes.minimizer import ClassMinimizer
from ..risk.classes.numeric import NumericRisk, entry_name, in_plain_names
from ..risk.evaluation import as_term
from .strategies import probabilities
from .trials import Trial, expect, run_trials

_SIZES, _TOLERANCE = (3, 2, 4), 1e-7
_FEWEST = 5  # examples for one size, since the first has equal posteriors
_DISTRIBUTIONS = ("eta", "prior")


def check_classes(
    result: ClassMinimizer, examples: int, strategies: Mapping[str, SearchStrategy[Any]]
) -> None:
    """The examples are shared among the numbers of classes that are tried."""
    setting = result._setting
    own = result.proved_for if isinstance(result.proved_for, int) else None
    sizes = [own] if own else result._analysis.allowed_sizes((*_SIZES, 5, 6))[: len(_SIZES)]
    sizes = sizes[: math.ceil(examples / _FEWEST)]
    for size in sizes:
        names = {f.name: [entry_name(f.name, k) for k in range(1, size + 1)] for f in setting.families}
        names = {family: entries for family, entries in names.items() if family not in setting.tables}
        shares = {
            entry: var(entry) / add(*map(var, entries))
            for family, entries in names.items()
            for entry in entries
            if family in _DISTRIBUTIONS
        }
        assumed = [substitute(in_plain_names(each, size), shares) for each in setting.assumptions]
        drawn = [
            var(each) for each in (*setting.parameters, *(e for entries in names.values() for e in entries))
        ]
        chosen = {family: probabilities() for family in _DISTRIBUTIONS if family in names}
        check = partial(_check, result, NumericRisk(setting, size), names)
        run_trials(check, drawn, assumed, math.ceil(examples / len(sizes)), {**chosen, **strategies})


def _check(
    result: ClassMinimizer, risk: NumericRisk, names: Mapping[str, Sequence[str]], trial: Trial
) -> None:
    setting = result._setting
    tables = {family: [trial.parameters[each] for each in entries] for family, entries in names.items()}
    tables |= {
        name: [p / sum(tables[name]) for p in tables[name]] for name in _DISTRIBUTIONS if name in tables
    }
    numbers = {name: trial.parameters[name] for name in setting.parameters}
    terms = {family: list(map(as_term, table)) for family, table in tables.items()}
    instance = Instance(
        len(tables["eta"]), {n: as_term(v) for n, v in numbers.items()}, {**terms, **setting.tables}
    )
    try:
        scores = result.at(**tables, **numbers)
    except InputError as error:
        if "no minimiser" in str(error):
            return
        raise
    height, found = risk.height(instance), risk.least(instance)
    is_attained = all(map(math.isfinite, scores))
    expect(is_attained or result.kind in (Kind.UNATTAINED, Kind.MIXED), lambda: f"at() gives {scores}")
    if not is_attained:
        return
    if setting.total is not None:
        total = Evaluation(instance).rounded(setting.total)
        is_kept = abs(math.fsum(scores) - total) <= _TOLERANCE * max(1, *map(abs, scores))
        expect(is_kept, lambda: f"the scores {scores} do not add up to {total:g}")
    least, slack = height(scores), _TOLERANCE * max(1, abs(found.value))
    expect(
        least <= found.value + slack,
        lambda: f"the derived minimiser is {scores}, but {found.place} does better",
    )
    if result._bayes_risk and result._answer:
        evaluation = Evaluation(result._answer.completed(instance))
        stated = evaluation.rounded(evaluation.plain(result._bayes_risk))
        expect(abs(stated - least) <= slack, lambda: f"the Bayes risk is derived as {stated}, but is {least}")
    posteriors = tables["eta"]
    if setting.weight == ONE and result.properties["calibrated"].status == "proved":
        is_right = max(p for p, score in zip(posteriors, scores, strict=True) if score == max(scores))
        expect(is_right == max(posteriors), lambda: f"it is proved calibrated, but {scores} is best")
    if setting.weight == ONE and result.properties["proper"].status == "proved":
        there = height(list(map(float, posteriors)))
        expect(there <= found.value + slack, lambda: f"it is proved proper, but {found.place} does better")
