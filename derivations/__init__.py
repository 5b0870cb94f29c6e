"""A symbolic derivation verifier. Names load on first use, so that importing the package is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .documents import check
    from .kernel import Status
    from .learning import objective
    from .proving.steps import Derivation, Step
    from .proving.verdict import Verdict, prove
    from .risk.classes.minimizer import ClassMinimizer
    from .risk.families import minimize
    from .risk.loss_for import loss_for
    from .risk.measures import Measure, measure
    from .risk.minimizer import Minimizer
    from .risk.multiclass import BayesRule, bayes_rule
    from .risk.outcomes.minimizer import OutcomeMinimizer
    from .stating.theorem import Line, Misprint, Theorem

_HOMES = {
    "BayesRule": "risk.multiclass",
    "ClassMinimizer": "risk.classes.minimizer",
    "Derivation": "proving.steps",
    "Line": "stating.theorem",
    "Measure": "risk.measures",
    "Minimizer": "risk.minimizer",
    "Misprint": "stating.theorem",
    "OutcomeMinimizer": "risk.outcomes.minimizer",
    "Status": "kernel",
    "Step": "proving.steps",
    "Theorem": "stating.theorem",
    "Verdict": "proving.verdict",
    "bayes_rule": "risk.multiclass",
    "check": "documents",
    "loss_for": "risk.loss_for",
    "measure": "risk.measures",
    "minimize": "risk.families",
    "objective": "learning",
    "prove": "proving.verdict",
}

__all__ = [
    "BayesRule",
    "ClassMinimizer",
    "Derivation",
    "InputError",
    "Line",
    "Measure",
    "Minimizer",
    "Misprint",
    "OutcomeMinimizer",
    "Status",
    "Step",
    "Theorem",
    "Verdict",
    "bayes_rule",
    "check",
    "loss_for",
    "measure",
    "minimize",
    "objective",
    "prove",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return found


def __dir__() -> list[str]:
    return list(__all__)
