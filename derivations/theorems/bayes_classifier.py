"""The slides' argmin chain and the Bayes risk, written out in probabilities for 2 to 6 classes."""

from collections.abc import Iterator

from ..stating.theorem import Line, Theorem


def chain(count: int) -> Iterator[Line]:
    classes = range(1, count + 1)
    assume = [f"y in {{{', '.join(map(str, classes))}}}", "P(x) > 0"]
    risks = {l: f"Sum(Indicator(k != {l})*P(y=k|x), (k, 1, {count}))" for l in classes}
    others = {l: " + ".join(f"P(y={k}|x)" for k in classes if k != l) for l in classes}
    posteriors = [f"P(y={l}|x)" for l in classes]
    lines = {
        "the loss counts the other classes": [f"{risks[l]} = {others[l]}" for l in classes],
        "the posteriors sum to 1": [f"{others[l]} = 1 - P(y={l}|x)" for l in classes],
        "the Bayes risk": [
            f"min({', '.join(f'1 - {p}' for p in posteriors)}) = 1 - max({', '.join(posteriors)})"
        ],
    }
    for reason, formulas in lines.items():
        yield Line(" and ".join(formulas), f"{count} classes: {reason}", assume=assume)


theorem = Theorem(
    "The Bayes classifier and its risk, for 2 to 6 classes",
    steps=[
        Line("1 - p <= 1 - q <=> p >= q", "Of any two posteriors, the greater has the smaller risk"),
        *(line for count in range(2, 7) for line in chain(count)),
    ],
)
