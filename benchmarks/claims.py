"""Decide the same claims with `derivations`, `sympy.simplify` and Maxima, and compare answers and CPU time.

    python benchmarks/claims.py [CLAIMS.jsonl]

The claims are model-labelled, and were checked numerically at high precision.
"""

import json
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import sympy

import derivations as dv
from derivations.kernel import definedness, derivative, functions
from derivations.notation import read
from derivations.search import roots

ROUNDS = 5
CACHED = (
    definedness.conditions,
    definedness.smoothness,
    derivative.derivative,
    functions.unfold,
    roots.boundaries,
)
MAXIMA_NAMES = {"Abs": "abs", "Max": "max", "Min": "min", "sign": "signum", "pi": "%pi"}


def is_plain_equality(row):
    return read(row["claim"]).term.op == "=" and not re.search("diff|Integral|Sum|limit", row["claim"])


def with_derivations(row):
    for cached in CACHED:
        cached.cache_clear()
    start = time.process_time()
    status = dv.prove(row["claim"], row["assume"]).status
    return {"proved": True, "refuted": False}.get(status), time.process_time() - start


def with_simplify(row):
    """Symbols carry the assumptions that they can. Only 0 counts as true, and any other result as false."""
    positive = {match[1] for each in row["assume"] if (match := re.fullmatch(r"\d+ < (\w+)", each))}
    names = {
        name: sympy.Symbol(name, real=True, positive=name in positive or None)
        for name in read(row["claim"]).term.free
    }
    sympy.core.cache.clear_cache()
    start = time.process_time()
    left, right = (sympy.sympify(side, locals=names, rational=True) for side in row["claim"].split(" = "))
    return sympy.simplify(left - right) == 0, time.process_time() - start


def maxima_text(formula):
    return re.sub(r"\b(Abs|Max|Min|sign|pi)\b", lambda match: MAXIMA_NAMES[match[1]], formula)


def with_maxima(rows):
    """One process for all claims, timed by its own clock. It has no Piecewise, so those claims stay open."""
    script = ["display2d: false$", "radcan(log(exp(x)*2) + exponentialize(tanh(x)))$"]
    for place, row in enumerate(rows):
        if "Piecewise" not in row["claim"]:
            left, right = maxima_text(row["claim"]).split(" = ")
            facts = ", ".join(each for each in row["assume"] if "<" in each)
            script.append(
                f"(start_: elapsed_run_time(), supcontext(c{place}), assume({facts}),"
                f" gap_: errcatch(radcan(exponentialize(logarc(({left}) - ({right}))))),"
                f' print("RESULT", {place}, is(gap_ = [0]), elapsed_run_time() - start_), killcontext(c{place}))$'
            )
    output = subprocess.run(
        ["maxima", "--very-quiet"], input="\n".join(script), capture_output=True, text=True, timeout=600
    ).stdout
    found = {
        int(m[1]): (m[2] == "true", float(m[3])) for m in re.finditer(r"RESULT (\d+) (\w+) (\S+)", output)
    }
    return [found.get(place, (None, 0.0)) for place in range(len(rows))]


def best_of(decide, rows):
    return [min((decide(row) for _ in range(ROUNDS)), key=lambda result: result[1]) for row in rows]


def report(name, rows, results):
    tally = Counter(
        "open" if answer is None else "right" if answer == row["truth"].startswith("true") else "wrong"
        for row, (answer, _) in zip(rows, results, strict=True)
    )
    times = [seconds for answer, seconds in results if answer is not None or seconds]
    median, total = statistics.median(times), sum(times)
    print(
        f"{name:<28}{tally['right']:>6}{tally['wrong']:>6}{tally['open']:>6}{median * 1000:>11.2f}{total:>9.2f}"
    )
    return median, total


def main():
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("claims.jsonl")
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    equalities = [row for row in rows if is_plain_equality(row)]
    print(
        f"{len(equalities)} plain equalities of {len(rows)} claims; CPU time, best of {ROUNDS}, caches cleared"
    )
    print(f"{'':<28}{'right':>6}{'wrong':>6}{'open':>6}{'median ms':>11}{'total s':>9}")
    ours = report("derivations", equalities, best_of(with_derivations, equalities))
    peers = {"sympy.simplify": report("sympy.simplify", equalities, best_of(with_simplify, equalities))}
    if shutil.which("maxima"):
        peers["Maxima"] = report("Maxima radcan (one run)", equalities, with_maxima(equalities))
    report("derivations, all claims", rows, best_of(with_derivations, rows))
    for name, (median, total) in peers.items():
        print(
            f"{name} takes {median / ours[0]:.1f} times our median, and {total / ours[1]:.1f} times our total"
        )


if __name__ == "__main__":
    main()
