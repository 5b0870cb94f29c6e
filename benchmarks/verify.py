"""A cold `derivations verify` beside a cold plain-sympy script for Theorems 2 to 4, with bytecode cached.

python benchmarks/verify.py [ROUNDS]
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

COMMANDS = {
    "derivations verify": [sys.executable, "-m", "derivations", "verify"],
    "plain sympy": [sys.executable, str(Path(__file__).with_name("verify_peer.py"))],
}
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=ENVIRONMENT)
    return time.perf_counter() - start


def main(rounds: int) -> None:
    for command in COMMANDS.values():  # this writes the bytecode
        seconds(command)
    times = [[seconds(command) for command in COMMANDS.values()] for _ in range(rounds)]
    medians = [median(column) for column in zip(*times, strict=True)]
    for name, value in zip(COMMANDS, medians, strict=True):
        print(f"{name:20} {value:.2f} s")
    print(f"ratio of the medians of {rounds} runs: {medians[0] / medians[1]:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 7)
