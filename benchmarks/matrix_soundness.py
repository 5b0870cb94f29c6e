"""Hold the verdicts on generated claims about arrays against the oracle of tests/soundness.

    python benchmarks/matrix_soundness.py [--claims 10000] [--first 0]

Claim number i comes from the random seed i. The exit status is 1 if any verdict is faulty.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from soundness.audit import Finding  # noqa: E402
from soundness.matrix_audit import audit  # noqa: E402
from soundness.matrix_claims import numbered  # noqa: E402


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claims", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first claim")
    parser.add_argument("--budget", type=int, default=60_000, help="for each claim")
    parser.add_argument("--undecided", action="store_true", help="list the undecided claims")
    options, tally = parser.parse_args(), Counter()
    for number in range(options.first, options.first + options.claims):
        claim = numbered(number)
        try:
            finding = audit(claim, budget=options.budget)
        except Exception as error:
            finding = Finding("crashed", f"raised {error!r}")
        if finding.fault or (options.undecided and finding.status == "undecided"):
            print(f"{number}: {claim.statement} {claim.assumptions}: {finding.fault!s:.400}", flush=True)
        tally.update({finding.status: 1, f"{finding.status}, checked": int(finding.checked)})
        tally["faults"] += bool(finding.fault)
    print(
        *(f"{name}: {count:,}" for name, count in sorted(tally.items()) if count or name == "faults"),
        sep="\n",
    )
    print(f"{time.process_time():.0f} s of CPU")
    return int(tally["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())
