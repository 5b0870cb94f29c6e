"""Equation (9) of the paper, and the remark after it."""

from ..stating.theorem import Line, Theorem

theorem = Theorem(
    "Squared loss depends on the margin, but not monotonically (9)",
    steps=[
        Line("(y - F)**2 = (1 - y*F)**2", "A label's square is 1", assume="y in {-1, 1}"),
        Line("(1 - m)**2 > (1 - n)**2", "Up to a margin of 1 the loss falls", assume="m < n <= 1"),
        Line("(1 - m)**2 < (1 - n)**2", "Beyond that it rises", assume="1 <= m < n"),
    ],
)
