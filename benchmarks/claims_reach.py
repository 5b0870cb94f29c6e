"""How many hard claims of each kind the prover decides. The exit status is 1 if any verdict is wrong.

    python benchmarks/claims_reach.py [KIND ...]

Each line of claims_reach.txt is "label; claim; assumption; ...". The claims are model-labelled, and were
written to find the prover's gaps. A true claim counts as right only if nothing is provided.
"""

import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import derivations as dv

COLUMNS = ("claims", "right", "open", "wrong")


def kinds():
    for block in Path(__file__).with_suffix(".txt").read_text().split("# ")[1:]:
        kind, *lines = block.strip().splitlines()
        yield kind, [line.split("; ") for line in lines]


def grade(label, verdict):
    if verdict.status == "undecided" or (label == "true" and verdict.provided):
        return "open"
    if label == "false":
        return "right" if verdict.status == "refuted" else "wrong"
    return "right" if verdict.status == "proved" and (label == "true" or verdict.provided) else "wrong"


def row(name, tally, times):
    counts = " | ".join(str(tally[column]) for column in COLUMNS)
    print(f"| {name} | {counts} | {statistics.median(times) * 1000:.0f} |", flush=True)


def main():
    total, all_times = Counter(), []
    print(f"| kind | {' | '.join(COLUMNS)} | median ms |\n|---|{'--:|' * (len(COLUMNS) + 1)}")
    for kind, claims in kinds():
        if sys.argv[1:] and kind not in sys.argv[1:]:
            continue
        tally, times = Counter(claims=len(claims)), []
        for label, claim, *assume in claims:
            start = time.process_time()
            outcome = grade(label, dv.prove(claim, assume))
            times.append(time.process_time() - start)
            tally[outcome] += 1
            if outcome != "right":
                print(f"{outcome}: {claim} {assume}", file=sys.stderr)
        row(kind, tally, times)
        total, all_times = total + tally, all_times + times
    if not all_times:
        sys.exit(f"the kinds are: {', '.join(kind for kind, _ in kinds())}")
    row("all", total, all_times)
    return 1 if total["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
