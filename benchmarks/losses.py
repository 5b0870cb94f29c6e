"""`minimize` beside the plain sympy recipe, diff and then solve, on the losses of losses.jsonl.

python benchmarks/losses.py [binary] [classes] [real]

Each attempt is a fork of one warmed-up process, and is stopped after 20 s of CPU time. An answer is right if,
at three distributions, one of the scores that it offers has the least risk that a numeric search finds.
`minimize` solves for every K and every distribution; sympy gets three classes, or three outcomes.
"""

import json
import math
import multiprocessing
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import sympy

import derivations as dv
from derivations.kernel import num, var
from derivations.notation import read
from derivations.notation.sympy_bridge import to_sympy
from derivations.risk import numeric_minimum
from derivations.risk.classes.instances import given_instance
from derivations.risk.classes.numeric import NumericRisk, in_plain_names
from derivations.risk.families import class_setting
from derivations.risk.outcomes.setting import averaged, mean

CAP, FAR = 20, 40.0
TRIPLES = [[Fraction(n, 20) for n in each] for each in ((14, 4, 2), (5, 8, 7), (3, 6, 11))]
PRIOR, OUTCOMES = [Fraction(n, 10) for n in (5, 3, 2)], [Fraction(1, 2), Fraction(2), Fraction(7)]
Row = dict[str, Any]
Offer = Callable[[dict[str, Any]], list[list[float]]]  # from the arguments of `at` to some points


class Problem(NamedTuple):
    """For sympy: a risk in the unknowns, and the scores that those stand for."""

    risk: Any
    unknowns: list[Any]
    scores: list[Any]


def family_of(row: Row) -> str:
    return "classes" if "classes" in row else row.get("outcome", "binary")


def problem_of(row: Row) -> Problem:
    family, loss = family_of(row), read(row["loss"]).term
    if family == "classes":
        setting = class_setting(row["loss"], row.get("weight", "none"), row["assume"], 3)
        risk, names = in_plain_names(setting.program.objective, 3), ["F[1]", "F[2]", "F[3]"]
    elif family == "real":
        values, masses = ([var(f"{stem}[{k}]") for k in (1, 2, 3)] for stem in ("values", "probabilities"))
        risk, names = averaged(mean(loss), values, masses), ["F"]
    else:
        risk, names = averaged(mean(loss), [num(1), num(-1)], [var("eta"), 1 - var("eta")]), ["F"]
    unknowns = [sympy.Symbol(name, real=True) for name in names]
    symbols = {name: sympy.Symbol(name, positive=True) for name in risk.free}
    risk = to_sympy(risk, symbols | dict(zip(names, unknowns, strict=True)))
    if family != "classes" or setting.total is None:
        return Problem(risk, unknowns, unknowns)
    last = to_sympy(setting.total) - unknowns[0] - unknowns[1]
    return Problem(risk.subs(unknowns[2], last), unknowns[:2], [*unknowns[:2], last])


def by_name(given: dict[str, Any]) -> dict[str, Fraction]:
    entries = {f"{n}[{k}]": v for n, vs in given.items() if isinstance(vs, list) for k, v in enumerate(vs, 1)}
    return {name: value for name, value in given.items() if not isinstance(value, list)} | entries


def by_derivations(row: Row) -> Offer | None:
    family = {key: row[key] for key in ("weight", "classes", "outcome") if key in row}
    found = dv.minimize(row["loss"], assume=row["assume"], **family)
    found.expr  # noqa: B018 (it is worked out on demand)
    if found.status != "proved":
        return None
    return lambda given: [found.at(**given) if "classes" in row else [found.at(**given)]]


def by_sympy(row: Row) -> Offer | None:
    risk, unknowns, scores = problem_of(row)
    roots = sympy.solve([sympy.diff(risk, each) for each in unknowns], unknowns, dict=True)

    def offer(given: dict[str, Any]) -> list[list[float]]:
        found, values = [], by_name(given)  # a score that is left free is taken as 1
        for root in roots:
            with suppress(TypeError):
                point = [each.subs(root) for each in scores]
                point = [each.subs({s: values.get(s.name, 1) for s in each.free_symbols}) for each in point]
                found.append([float(each.evalf(30, chop=True)) for each in point])
        return found

    return offer if roots else None


def trials(row: Row) -> Iterator[tuple[dict[str, Any], Callable[[list[float]], Any], Any]]:
    """The arguments of `at`, the risk there as a function of the scores, and its least value."""
    family, parameters = family_of(row), {name: Fraction(value) for name, value in row["params"].items()}
    for triple in TRIPLES:
        if family == "classes":
            given = {"eta": triple, "prior": PRIOR, **parameters}
            setting = class_setting(row["loss"], row.get("weight", "none"), row["assume"], 3)
            risk, instance = NumericRisk(setting, 3), given_instance(setting, given)
            yield given, risk.height(instance), risk.least(instance).value
            continue
        given = {"eta": triple[0]} if family == "binary" else {"values": OUTCOMES, "probabilities": triple}
        numbers = {name: numeric_minimum.number(value) for name, value in by_name(given | parameters).items()}
        height = numeric_minimum.along(numeric_minimum.compiled(problem_of(row).risk), "F", numbers)
        least = numeric_minimum.lowest(height, 0 if "F > 0" in row["assume"] else None).value
        yield given | parameters, lambda scores, at=height: at(numeric_minimum.mp.mpf(scores[0])), least


def is_right(row: Row, offer: Offer) -> bool:
    far = FAR if "classes" in row else numeric_minimum.FARTHEST * 10
    return all(
        any(
            height([math.copysign(far, each) if math.isinf(each) else each for each in point]) <= least + 1e-7
            for point in offer(given)
        )
        for given, height, least in trials(row)
    )


def attempt(solver: Callable[[Row], Offer | None], row: Row, is_graded: bool, pipe: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (CAP, CAP))
    start, offer = time.process_time(), None
    with suppress(Exception):  # sympy raises many kinds when it gives up
        offer = solver(row)
    seconds = time.process_time() - start
    pipe.send(
        (seconds, "open" if offer is None else "right" if not is_graded or is_right(row, offer) else "wrong")
    )


def measured(solver: Callable[[Row], Offer | None], row: Row, is_graded: bool = True) -> tuple[float, str]:
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=attempt, args=(solver, row, is_graded, theirs))
    process.start()
    theirs.close()
    try:
        return ours.recv()
    except EOFError:
        return CAP, "open"
    finally:
        process.join()


def compare(rows: list[Row]) -> None:
    solvers = {"derivations": by_derivations, "sympy": by_sympy}
    results: dict[str, list[tuple[float, str]]] = {name: [] for name in solvers}
    for row in rows:
        for name, solver in solvers.items():
            results[name].append(measured(solver, row))
        last = (f"{each[-1][0]:7.3f} s {each[-1][1]:6}" for each in results.values())
        print(f"{row['id']:28}", *last, flush=True)
    figures = []
    for name, each in results.items():
        times, grades = [seconds for seconds, _ in each], Counter(grade for _, grade in each)
        figures.append((median(times), sum(times)))
        counts = ", ".join(f"{grades[grade]} {grade}" for grade in ("right", "wrong", "open"))
        print(f"{name:12} {counts}; median {median(times):.3f} s, total {sum(times):.1f} s")
    middle, whole = (ours / theirs for ours, theirs in zip(*figures, strict=True))
    print(f"derivations/sympy: median {middle:.2f}, total {whole:.2f}\n")


def scaling(rows: list[Row]) -> None:
    """For the smooth losses that are proved at both numbers of classes."""
    ratios = {}
    for row in (each for each in rows if not any(word in each["loss"] for word in ("Max", "Abs"))):
        (few, _), (many, grade) = (measured(by_derivations, {**row, "classes": n}, False) for n in (3, 10))
        ratios |= {row["id"]: many / few} if grade != "open" else {}
    middle, worst = median(ratios.values()), max(ratios.values())
    print(f"classes=10 over classes=3, for {len(ratios)} losses: median {middle:.2f}, at most {worst:.2f}\n")


def main(families: list[str]) -> None:
    rows = [json.loads(line) for line in Path(__file__).with_name("losses.jsonl").read_text().splitlines()]
    for solver in (by_derivations, by_sympy):
        solver({"loss": "exp(-3*y*F) + 1", "assume": [], "params": {}})
    for family in families:
        own = [row for row in rows if family_of(row) == family]
        compare(own)
        if family == "classes":
            scaling(own)


if __name__ == "__main__":
    main(sys.argv[1:] or ["binary", "classes", "real"])
