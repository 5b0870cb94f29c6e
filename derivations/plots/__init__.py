"""Pictures of losses, risks and minimisers. Each function returns a matplotlib Figure.

A figure shows by itself in a notebook; elsewhere, call its `savefig`.
"""

from ..support.extras import require

require("plot", "matplotlib")

from .bounds import regret  # noqa: E402
from .classes import simplex  # noqa: E402
from .examples import gaussians, theorem_2  # noqa: E402
from .minima import losses, minimizer, overview, risk  # noqa: E402
from .outcomes import functionals  # noqa: E402

__all__ = [
    "functionals",
    "gaussians",
    "losses",
    "minimizer",
    "overview",
    "regret",
    "risk",
    "simplex",
    "theorem_2",
]
