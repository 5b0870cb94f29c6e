"""Random piecewise losses: whatever `minimize` proves must agree with a numeric search."""

import math
import random
from fractions import Fraction

import derivations as dv
from derivations.risk import numeric_minimum

POSTERIORS = [Fraction(n, 60) for n in (3, 15, 20, 30, 40, 45, 57)]
SCORES = [numeric_minimum.number(Fraction(n, 12)) for n in range(-60, 61)]
BESIDE_JUMPS = [score + side * 1e-35 for score in SCORES[::6] for side in (1, -1)]
SHAPES = [
    "{m}",
    "({m})**2",
    "abs({m})",
    "exp({m})",
    "1/(1 + exp({m}))",
    "1/(1 + ({m})**2)",
    "Indicator({m} {op} 0)",
]
JOINS = ["max({a}, {b})", "min({a}, {b})", "{a} + {b}", "Piecewise(({a}, {m} {op} 0), ({b}, True))"]
BOUNDS = [[], [], [], ["-1 <= F <= 2"], ["-2 < F < 1"], ["F > 0"]]


def random_loss(generator):
    def filled(template, **parts):
        offset = generator.choice(["0", "1", "1", "-1", "1/2", "2"])
        margin = f"{offset} - {generator.choice(['y*F'] * 5 + ['F', '-y*F'])}"
        return template.format(m=margin, op=generator.choice(["<", "<=", ">", ">="]), **parts)

    def part():
        return (
            generator.choice(["0", "1", "2"])
            if generator.random() < 0.25
            else filled(generator.choice(SHAPES))
        )

    return filled(generator.choice(JOINS), a=filled(generator.choice(SHAPES)), b=part()), generator.choice(
        BOUNDS
    )


def is_decided_rightly(seed):
    """False if it is undecided."""
    loss, bounds = random_loss(random.Random(seed))
    result = dv.minimize(loss, assume=bounds, budget=150_000)
    if result.status != "proved":
        return False
    losses = [
        numeric_minimum.along(numeric_minimum.compiled(result.loss), "F", {"y": numeric_minimum.number(y)})
        for y in (1, -1)
    ]
    allowed = numeric_minimum.compiled(dv.minimize("0*F", assume=bounds).cases[0].minimizers)
    margins = []
    for posterior in POSTERIORS:
        eta = numeric_minimum.number(posterior)

        def risk(score, eta=eta):
            return (
                eta * losses[0](score) + (1 - eta) * losses[1](score) if allowed({"F": score}) else math.inf
            )

        least = numeric_minimum.lowest(risk, marks=[*SCORES, *BESIDE_JUMPS]).value
        (case,) = (each for each in result.cases if each.condition.subs("eta", posterior))
        stated = [
            score for score in SCORES if numeric_minimum.compiled(case.minimizers)({"eta": eta, "F": score})
        ]
        best = [score for score in SCORES if risk(score) <= least + 1e-50]
        assert all(risk(score) <= least + 1e-40 for score in stated), (loss, bounds, posterior)
        if case.kind == "set" or len(best) > 1 or case.kind == "unattained":
            assert set(best) <= set(stated), (loss, bounds, posterior)
        if case.kind != "unattained":
            place = numeric_minimum.number(result.at(eta=posterior))
            assert risk(place) <= least + 1e-12, (loss, bounds, posterior)
        wrong = numeric_minimum.lowest(
            lambda s, eta=eta: risk(s) if s * (2 * eta - 1) <= 0 else math.inf, marks=SCORES
        )
        margins += [wrong.value - least] if 2 * posterior != 1 and least > -1e6 else []
    if result.properties["calibrated"].status == "proved":
        assert all(margin > 1e-25 for margin in margins), (loss, bounds)
    return True


def test_no_proved_minimum_is_wrong_and_most_are_decided():
    assert sum(map(is_decided_rightly, range(14))) > 7
