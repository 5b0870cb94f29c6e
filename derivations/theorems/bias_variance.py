"""At one input, m is the true value, Y its noisy observation, and H the fit to a random training set."""

from ..stating.theorem import Line, Theorem

theorem = Theorem(
    "The bias-variance decomposition",
    assume=["independent(N, H)", "E[N] = 0", "constant(m)"],
    where={"Y": "m + N"},
    steps=[
        Line("E[(Y - H)**2] = E[(m - H)**2] + Var(N)", "The noise is independent of the fit"),
        Line("E[(m - H)**2] = (m - E[H])**2 + Var(H)", "Centre the fit at its mean"),
        Line("E[(Y - H)**2] = (m - E[H])**2 + Var(H) + Var(N)", "Squared bias, variance and noise"),
    ],
)
