"""Hold the verdicts on many generated claims against the mpmath oracle of tests/soundness.

    python benchmarks/soundness.py [--claims 50000] [--first 0] [--budget 8000]

Claim number i comes from the random seed i, so `--first i --claims 1` repeats it. The exit status is 1 if
any verdict is faulty. Every 5,000 claims the table so far goes to stderr; Ctrl-C ends the run early.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from random import Random

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from soundness.audit import BUDGET, Finding, audit  # noqa: E402
from soundness.generation import FAMILIES, any_claim  # noqa: E402

COLUMNS = ("claims", "proved", "refuted", "nowhere", "contradictory", "undecided", "faults")


def report(tallies, stream):
    show = partial(print, file=stream, flush=True)
    total = sum(tallies.values(), Counter())
    show(f"| family | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
    for family, tally in (*((name, tallies[name]) for name in FAMILIES), ("all", total)):
        show(f"| {family} | {' | '.join(f'{tally[column]:,}' for column in COLUMNS)} |")
    decided = 1 - total["undecided"] / total["claims"]
    show(f"\n{total['true']:,} were true by construction; {decided:.1%} decided")
    for status in ("proved", "refuted"):
        show(f"the oracle could check {total[status, 'checked']:,} of {total[status]:,} {status}")
    show(f"{time.process_time():.0f} s of CPU")
    return total["faults"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claims", type=int, default=50_000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first claim")
    parser.add_argument("--budget", type=int, default=BUDGET, help="for each claim")
    parser.add_argument("--timeout", type=float, default=2.0, help="in seconds, for each claim")
    options = parser.parse_args()
    tallies = defaultdict(Counter)
    for seed in range(options.first, options.first + options.claims):
        claim, before = any_claim(Random(seed)), time.monotonic()
        try:
            finding = audit(claim, options.budget, options.timeout)
        except KeyboardInterrupt:
            break
        except Exception as error:
            finding = Finding("crashed", f"raised {error!r}")
        seconds = time.monotonic() - before
        if finding.fault or seconds > 2 * options.timeout:
            print(f"{seed}: {claim!r}: {finding.fault or f'took {seconds:.0f} s'}", flush=True)
        tally = tallies[claim.family]
        tally.update({"claims": 1, finding.status: 1, (finding.status, "checked"): int(finding.checked)})
        tally.update({"faults": int(bool(finding.fault)), "true": int(claim.true)})
        if (seed + 1) % 5000 == 0:
            report(tallies, sys.stderr)
    return 1 if report(tallies, sys.stdout) else 0


if __name__ == "__main__":
    sys.exit(main())
