"""Generated losses for several classes and for a real outcome, against a numeric search.

python benchmarks/generated_losses.py [COUNT] [SEED]

Half are of each family, and many are not convex. Each that is proved gets the laws of `check_loss`.
"""

import sys
import time
from collections import Counter
from random import Random
from typing import Any

import derivations as dv
from derivations.cli.shared import collect_rarely
from derivations.testing.class_laws import check_classes
from derivations.testing.outcome_laws import check_outcomes

BUDGET, EXAMPLES = 200_000, 5
SIZES = ("1", "2", "3", "1/2", "1/3", "3/2")
FALLING = ("exp(-{})", "log(1 + exp(-{}))", "(1 - {})**2", "max(0, 1 - {})", "max(0, 1 - {})**2", "-{}")
FALLING += ("abs(1 - {})", "1/(1 + exp({}))", "min(2, (1 - {})**2)", "sqrt(1 + {0}**2) - {0}")
ON_THE_SIMPLEX = ("-log({})", "-sqrt({})", "1/{}", "(1 - {})**2", "-{}", "-{}**2", "-(1 - {0})*log({0})")
PENALTIES = ("0", "0", "{}**2", "{}**3", "{0}*log({0})", "-log({})", "sqrt({})", "-{}**2")
OF_THE_RESIDUAL = ("{}**2", "abs({})", "{}**4", "max(0, {})", "max(0, {})**2", "exp({0}) - {0}", "cosh({})")
OF_THE_RESIDUAL += (
    "sqrt(1 + {}**2)",
    "max(0, abs({}) - 1)",
    "log(1 + exp({}))",
    "log(1 + {}**2)",
    "-abs({})",
)
OF_POSITIVES = ("F - y*log(F)", "log(F) + y/F", "(log(y) - log(F))**2", "abs(log(y/F))", "(y - F)**2/F")
OF_POSITIVES += (
    "(sqrt(y) - sqrt(F))**2",
    "F/y",
    "abs(y - F)/F",
    "F*log(F/y) - F",
    "(y**2 - F**2)**2",
    "-F*y",
)


def for_classes(draw: Random) -> dict[str, Any]:
    def part(forms: tuple[str, ...], score: str) -> str:
        return f"{draw.choice(SIZES)}*({draw.choice(forms).format(score)})"

    kind, assume = draw.choice(("free", "centred", "simplex", "softmax")), []
    if kind == "simplex":
        loss = f"{part(ON_THE_SIMPLEX, 'F[y]')} + Sum({part(PENALTIES, 'F[j]')}, (j, 1, K))"
        assume = ["F[j] >= 0", "Sum(F[j], (j, 1, K)) = 1"]
    elif kind == "softmax":
        scale = draw.choice(SIZES)
        own, each = (f"(exp({scale}*F[{at}])/Sum(exp({scale}*F[i]), (i, 1, K)))" for at in "yj")
        loss = f"{part(ON_THE_SIMPLEX, own)} + Sum({part(PENALTIES[:3], each)}, (j, 1, K))"
    else:
        others = f"Sum(Indicator(j != y)*{part(FALLING, '(-F[j])')}, (j, 1, K))"
        choices = [f"{part(FALLING, 'F[y]')} + {others}", *[others, part(FALLING, "F[y]")] * (kind != "free")]
        loss, assume = draw.choice(choices), ["Sum(F[j], (j, 1, K)) = 0"] * (kind == "centred")
    weight, classes = draw.choice(("none", "none", "balanced")), draw.choice(("K", "K", 2, 3))
    return {"loss": loss, "assume": assume, "weight": weight, "classes": classes}


def for_an_outcome(draw: Random) -> dict[str, Any]:
    count = draw.choice((1, 2, 2))
    if draw.random() < 0.4:
        parts, assume = draw.sample(OF_POSITIVES, count), ["y > 0", "F > 0"]
    else:
        residuals = ("(y - F)", "(F - y)", "(F - y)", "(2*F - y)", "(y - F + 1)", "F")
        parts = [draw.choice(OF_THE_RESIDUAL).format(draw.choice(residuals[: 5 + n])) for n in range(count)]
        assume = draw.choice(([], [], [], ["F >= 0"], ["-1 <= F <= 1"], ["0 <= y <= 1"]))
    loss = " + ".join(f"{draw.choice(SIZES)}*({each})" for each in parts)
    return {
        "loss": loss,
        "assume": assume,
        "weight": draw.choice(("none", "none", "1 + y**2")),
        "outcome": "real",
    }


def main(count: int = 200, seed: int = 0) -> None:
    collect_rarely()
    draw, tally = Random(seed), Counter[str]()
    for number in range(count):
        family, make, check = (
            ("classes", for_classes, check_classes),
            ("real", for_an_outcome, check_outcomes),
        )[number % 2]
        case = make(draw)
        result = dv.minimize(**case, budget=BUDGET)
        outcome = str(result.status)
        try:
            if outcome == "proved":
                check(result, EXAMPLES, {})
        except (AssertionError, dv.InputError) as failure:
            outcome = "FAILED"
            print(case, failure, *getattr(failure, "__notes__", ()), sep="\n  ", flush=True)
        tally[f"{family}, {outcome}"] += 1
        print(f"{time.process_time():6.1f} s {outcome:10} {case}", file=sys.stderr, flush=True)
    print(*(f"{name}: {number}" for name, number in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
