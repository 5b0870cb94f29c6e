"""Decide the same claims with `derivations`, `sympy.simplify` and Maxima; compare answers and CPU time.

    python benchmarks/claims.py [CLAIMS.jsonl]

The claims are model-labelled. benchmarks/claims_reach.py runs a larger set, without the peers.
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
from derivations.notation import numerals, read
from derivations.search import roots

ROUNDS, MAXIMA_REPEATS = 5, 50
CACHED = (
    definedness.conditions,
    definedness.continuity,
    definedness.smoothness,
    numerals.decimal,
    derivative,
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
    """One process for all claims, timed by its own clock. It has no Piecewise, so those claims stay open.

    That clock is coarse, so each claim is repeated. Starting Maxima and parsing are not counted.
    """
    script = ["display2d: false$", "radcan(log(exp(x)*2) + exponentialize(tanh(x)))$"]
    for place, row in enumerate(rows):
        if "Piecewise" not in row["claim"]:
            left, right = maxima_text(row["claim"]).split(" = ")
            facts = ", ".join(each for each in row["assume"] if "<" in each)
            script.append(
                f"(start_: elapsed_run_time(), thru {MAXIMA_REPEATS} do (supcontext(c_), assume({facts}),"
                f" gap_: errcatch(radcan(exponentialize(logarc(({left}) - ({right}))))), killcontext(c_)),"
                f' print("RESULT", {place}, is(gap_ = [0]), elapsed_run_time() - start_))$'
            )
    output = subprocess.run(
        ["maxima", "--very-quiet"], input="\n".join(script), capture_output=True, text=True, timeout=600
    ).stdout
    found = {
        int(match[1]): (match[2] == "true", float(match[3]) / MAXIMA_REPEATS)
        for match in re.finditer(r"RESULT (\d+) (\w+) (\S+)", output)
    }
    return [found.get(place, (None, 0.0)) for place in range(len(rows))]


def best_of(deciders, rows):
    """Each decider's quickest result for each row. They take turns, so that load slows them alike."""
    results = [[] for _ in deciders]
    for row in rows:
        rounds = [[decide(row) for decide in deciders] for _ in range(ROUNDS)]
        for own, tries in zip(results, zip(*rounds, strict=True), strict=True):
            own.append(min(tries, key=lambda result: result[1]))
    return results


def report(name, rows, results):
    tally = Counter(
        "open" if answer is None else "right" if answer == row["truth"].startswith("true") else "wrong"
        for row, (answer, _) in zip(rows, results, strict=True)
    )
    times = [seconds for answer, seconds in results if answer is not None or seconds]
    median, total = statistics.median(times), sum(times)
    counts = "".join(f"{tally[column]:>6}" for column in ("right", "wrong", "open"))
    print(f"{name:<28}{counts}{median * 1000:>11.2f}{total:>9.2f}")
    return median, total


def main():
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).with_name("claims.jsonl")
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    equalities = [row for row in rows if is_plain_equality(row)]
    print(f"{len(equalities)} plain equalities of {len(rows)} claims; CPU, best of {ROUNDS}, caches cleared")
    print(f"{'':<28}{'right':>6}{'wrong':>6}{'open':>6}{'median ms':>11}{'total s':>9}")
    own, by_simplify = best_of([with_derivations, with_simplify], equalities)
    ours = report("derivations", equalities, own)
    peers = {"sympy.simplify": report("sympy.simplify", equalities, by_simplify)}
    if shutil.which("maxima"):
        peers["Maxima"] = report(
            f"Maxima radcan (mean of {MAXIMA_REPEATS})", equalities, with_maxima(equalities)
        )
    report("derivations, all claims", rows, best_of([with_derivations], rows)[0])
    for name, (median, total) in peers.items():
        print(
            f"{name} takes {median / ours[0]:.2f} times our median and {total / ours[1]:.2f} times our total"
        )


if __name__ == "__main__":
    main()
