"""A symbolic derivation verifier. Names load on first use, so that importing the package is quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .kernel.rulings import Status
    from .risk.minimizer import Minimizer, minimize
    from .steps import Derivation, Step
    from .theorem import Line, Misprint, Theorem
    from .verdict import Verdict, prove

_HOMES = {
    "Derivation": "steps",
    "Line": "theorem",
    "Minimizer": "risk.minimizer",
    "Misprint": "theorem",
    "Status": "kernel.rulings",
    "Step": "steps",
    "Theorem": "theorem",
    "Verdict": "verdict",
    "minimize": "risk.minimizer",
    "prove": "verdict",
}

__all__ = [
    "Derivation",
    "InputError",
    "Line",
    "Minimizer",
    "Misprint",
    "Status",
    "Step",
    "Theorem",
    "Verdict",
    "minimize",
    "prove",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = found = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return found


def __dir__() -> list[str]:
    return list(__all__)
