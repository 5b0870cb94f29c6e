"""The slides' binary case. R(h) is the risk of predicting the label h, 0 or 1, at the posterior eta."""

from ..stating.theorem import Line, Theorem

theorem = Theorem(
    "The binary Bayes rule and its risk",
    assume="0 <= eta <= 1",
    where={
        "R(h)": "Indicator(h != 1)*eta + Indicator(h != 0)*(1 - eta)",
        "h_star": "Piecewise((1, eta >= 1/2), (0, eta < 1/2))",
    },
    steps=[
        Line("R(h_star) <= R(h)", "No label does better than the rule's", assume="h in {0, 1}"),
        Line("R(h_star) < R(1 - h_star)", "Away from the tie, the other does worse", assume="eta != 1/2"),
        Line("R(h_star) = min(eta, 1 - eta) = 1 - max(eta, 1 - eta)", "The Bayes risk"),
    ],
)
