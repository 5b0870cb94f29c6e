"""`minimize` beside the plain sympy recipe, diff and then solve, on the losses of losses.jsonl.

python benchmarks/losses.py

Each attempt is a fork of one warmed-up process, and is stopped after 20 s. An answer is right if, at three
posteriors, one of the scores that it offers has the least risk that a numeric search finds.
"""

import json
import multiprocessing
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from typing import Any

import sympy

import derivations as dv
from derivations.notation import read
from derivations.notation.sympy_bridge import to_sympy
from derivations.risk import numeric_minimum

CAP = 20.0
POSTERIORS = (Fraction(3, 20), Fraction(2, 5), Fraction(17, 20))
F, Y, ETA = sympy.Symbol("F", real=True), sympy.Symbol("y"), sympy.Symbol("eta", positive=True)
Row = dict[str, Any]
Scores = Callable[[dict[str, Fraction]], list[float]]


def risk_of(row: Row) -> Any:
    positive = {name: sympy.Symbol(name, positive=True) for name in row["params"]}
    loss = to_sympy(read(row["loss"]).term, {"F": F, "y": Y, **positive})
    return ETA * loss.subs(Y, 1) + (1 - ETA) * loss.subs(Y, -1)


def by_derivations(row: Row) -> Scores | None:
    found = dv.minimize(row["loss"], assume=row["assume"])
    found.expr  # noqa: B018 (it is worked out on demand)
    return (lambda values: [found.at(**values)]) if found.status == "proved" else None


def by_sympy(row: Row) -> Scores | None:
    roots = sympy.solve(sympy.diff(risk_of(row), F), F)

    def scores(values: dict[str, Fraction]) -> list[float]:
        found = []
        for root in roots:
            with suppress(TypeError):
                found.append(
                    float(root.subs({s: values[s.name] for s in root.free_symbols}).evalf(30, chop=True))
                )
        return found

    return scores if roots else None


def is_right(row: Row, scores: Scores) -> bool:
    for posterior in POSTERIORS:
        values = {"eta": posterior} | {name: Fraction(value) for name, value in row["params"].items()}
        numbers = {name: numeric_minimum.number(value) for name, value in values.items()}
        height = numeric_minimum.along(numeric_minimum.compiled(risk_of(row)), "F", numbers)
        least, far = numeric_minimum.lowest(height).value, numeric_minimum.FARTHEST * 10
        if not any(
            height(numeric_minimum.mp.mpf(max(-far, min(far, each)))) <= least + 1e-7
            for each in scores(values)
        ):
            return False
    return True


def attempt(solver: Callable[[Row], Scores | None], row: Row, pipe: Connection) -> None:
    start, scores = time.perf_counter(), None
    with suppress(Exception):  # sympy raises many kinds when it gives up
        scores = solver(row)
    pipe.send(time.perf_counter() - start)
    pipe.send("open" if scores is None else "right" if is_right(row, scores) else "wrong")


def measured(solver: Callable[[Row], Scores | None], row: Row) -> tuple[float, str]:
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=attempt, args=(solver, row, theirs))
    process.start()
    theirs.close()
    try:
        return (ours.recv(), ours.recv()) if ours.poll(CAP) else (CAP, "open")
    finally:
        process.kill()
        process.join()


def main() -> None:
    rows = [json.loads(line) for line in Path(__file__).with_name("losses.jsonl").read_text().splitlines()]
    solvers = {"derivations": by_derivations, "sympy": by_sympy}
    for solver in solvers.values():
        solver({"loss": "exp(-3*y*F) + 1", "assume": [], "params": {}})
    results: dict[str, list[tuple[float, str]]] = {name: [] for name in solvers}
    for row in rows:
        for name, solver in solvers.items():
            results[name].append(measured(solver, row))
        print(
            f"{row['id']:28}",
            *(f"{each[-1][0]:7.3f} s {each[-1][1]:6}" for each in results.values()),
            flush=True,
        )
    figures = []
    for name, each in results.items():
        times, grades = [seconds for seconds, _ in each], Counter(grade for _, grade in each)
        figures.append((median(times), sum(times)))
        counts = ", ".join(f"{grades[grade]} {grade}" for grade in ("right", "wrong", "open"))
        print(f"{name:12} {counts}; median {median(times):.3f} s, total {sum(times):.1f} s")
    print(
        "derivations/sympy: median {:.2f}, total {:.2f}".format(
            *(a / b for a, b in zip(*figures, strict=True))
        )
    )


if __name__ == "__main__":
    main()
