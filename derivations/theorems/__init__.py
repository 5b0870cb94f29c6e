"""The verified library. Each module holds one `theorem`.

The paper is "Relationship between Loss Functions and Confirmation Measures", by Krzysztof Dembczyński,
Salvatore Greco, Wojciech Kotłowski and Roman Słowiński. The slides are "Advanced Risk Minimization:
0-1-Loss", from the course Introduction to Machine Learning.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from ..support.name_lookup import resolve

if TYPE_CHECKING:
    from ..stating.theorem import Theorem

__all__ = ["NAMES", "load"]

NAMES = (
    "zero-one",
    "squared-margin",
    "exponential",
    "binomial",
    "squared",
    "measure-l",
    "measure-f",
    "theorem-1",
    "theorem-2",
    "theorem-3",
    "theorem-4",
    "reweighting",
    "total-expectation",
    "bayes-classifier",
    "bayes-classifier-any",
    "binary-rule",
    "margin-form",
    "constant-model",
    "gaussian-boundary",
    "gaussian-error",
    "discriminator",
    "mean",
    "median",
    "bias-variance",
    "least-squares",
    "ridge",
    "weighted-least-squares",
    "softmax",
    "logit-adjustment",
)


def load(name: str) -> Theorem:
    """The theorem of that name in `NAMES`."""
    found = resolve(str(name), NAMES, "theorem")
    theorem: Theorem = import_module(f".{found.replace('-', '_')}", __name__).theorem
    return theorem
