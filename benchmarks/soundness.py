"""Hold the verdicts on many generated claims against the mpmath oracle of tests/soundness.

    python benchmarks/soundness.py [--claims 50000] [--first 0] [--family NAME ...] [--log FILE]

Claim number i comes from the random seed i, so `--first i --claims 1` repeats it. Each finding is appended
to the log, and a run skips the claims that its log has, so it can be stopped and resumed. The exit status is
1 if any verdict is faulty.
"""

import argparse
import json
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from soundness.audit import BUDGET, Finding  # noqa: E402
from soundness.families import FAMILIES, examined, numbered  # noqa: E402

COLUMNS = ("claims", "proved", "refuted", "nowhere", "refused", "undecided", "faults")


def record_of(number, claim, options):
    before = time.process_time()
    try:
        finding = examined(claim, options.budget, options.timeout)
    except Exception as error:
        finding = Finding("crashed", f"raised {error!r}")
    if finding.fault:
        print(f"{number}: {claim!r}: {finding.fault}", flush=True)
    seconds = round(time.process_time() - before, 3)
    return {
        "number": number,
        "family": claim.family,
        "true": claim.true,
        "seconds": seconds,
    } | finding._asdict()


def report(records):
    tallies = defaultdict(Counter)
    for record in records:
        status, tally = record["status"], tallies[record["family"]]
        tally.update({"claims": 1, status: 1, (status, "checked"): int(record["checked"])})
        tally.update(faults=int(bool(record["fault"])), true=int(record["true"]), seconds=record["seconds"])
    total = sum(tallies.values(), Counter())
    print(f"| family | {' | '.join(COLUMNS)} |\n|---|{'--:|' * len(COLUMNS)}")
    for family, tally in (*((name, tallies[name]) for name in FAMILIES if name in tallies), ("all", total)):
        print(f"| {family} | {' | '.join(f'{tally[column]:,}' for column in COLUMNS)} |")
    decided = 1 - total["undecided"] / max(total["claims"], 1)
    print(f"\n{total['true']:,} were true by construction; {decided:.1%} decided")
    for status in ("proved", "refuted"):
        print(f"the oracle could check {total[status, 'checked']:,} of {total[status]:,} {status}")
    print(f"{total['seconds']:.0f} s of CPU")
    return total["faults"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--claims", type=int, default=50_000)
    parser.add_argument("--first", type=int, default=0, help="the number of the first claim")
    parser.add_argument("--family", nargs="+", choices=FAMILIES, default=FAMILIES, help="skip the others")
    parser.add_argument("--budget", type=int, default=BUDGET, help="for each claim")
    parser.add_argument("--timeout", type=float, default=10.0, help="in seconds, for each claim")
    parser.add_argument("--log", type=Path, help="a file with one line of JSON for each claim")
    options = parser.parse_args()
    lines = options.log.read_text().splitlines() if options.log and options.log.exists() else []
    records = {record["number"]: record for record in map(json.loads, lines)}
    with suppress(KeyboardInterrupt):
        for number in range(options.first, options.first + options.claims):
            if number not in records and (claim := numbered(number)).family in options.family:
                records[number] = record_of(number, claim, options)
                if options.log:
                    with options.log.open("a") as log:
                        print(json.dumps(records[number]), file=log)
    return 1 if report(records.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
