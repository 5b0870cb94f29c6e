"""A symbolic derivation verifier. Names load on first use, so that importing the package is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .documents import check
    from .kernel.rulings import Status
    from .learning import objective
    from .risk.design import loss_for
    from .risk.measures import Measure, measure
    from .risk.minimizer import Minimizer, minimize
    from .risk.multiclass import BayesRule, bayes_rule
    from .steps import Derivation, Step
    from .theorem import Line, Misprint, Theorem
    from .verdict import Verdict, prove

_HOMES = {
    "BayesRule": "risk.multiclass",
    "Derivation": "steps",
    "Line": "theorem",
    "Measure": "risk.measures",
    "Minimizer": "risk.minimizer",
    "Misprint": "theorem",
    "Status": "kernel.rulings",
    "Step": "steps",
    "Theorem": "theorem",
    "Verdict": "verdict",
    "bayes_rule": "risk.multiclass",
    "check": "documents",
    "loss_for": "risk.design",
    "measure": "risk.measures",
    "minimize": "risk.minimizer",
    "objective": "learning",
    "prove": "verdict",
}

__all__ = [
    "BayesRule",
    "Derivation",
    "InputError",
    "Line",
    "Measure",
    "Minimizer",
    "Misprint",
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
