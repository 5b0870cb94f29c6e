"""Pictures of losses, risks and minimisers. Each function returns a matplotlib Figure.

A figure shows by itself in a notebook; elsewhere, call its `savefig`.
"""

from ..support.extras import require

require("plot", "matplotlib")

from .examples import gaussians, theorem_2  # noqa: E402
from .minima import losses, minimizer, overview, risk  # noqa: E402

__all__ = ["gaussians", "losses", "minimizer", "overview", "risk", "theorem_2"]
