"""Peak memory, as a ratio to a Python that has only loaded sympy and used z3 once.

python benchmarks/memory.py
"""

import os
import subprocess
import sys

PEER = "import sympy, z3; z3.Solver().check(z3.Real('x') ** 2 < 0)"
TASKS = {
    "200 verdicts that needed z3, all kept": (
        "import derivations as dv\n"
        "kept = [dv.prove(f'max(a, b) + {n} > min(a, c)*Indicator(c > b)', 'a > 0') for n in range(1, 201)]\n"
        "assert all(each.status == 'proved' and 'real arithmetic' in each.explain() for each in kept)"
    ),
    "derivations losses": "from derivations.cli import app; app(['losses'])",
}


def peak_megabytes(program: str) -> float:
    """A child starts with its parent's ru_maxrss, so this script must load nothing large itself."""
    child = subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"this failed:\n{program}")
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    peer = peak_megabytes(PEER)
    print(f"{peer:5.0f} MB  the peer")
    for name, program in TASKS.items():
        peak = peak_megabytes(program)
        print(f"{peak:5.0f} MB  {name}: {peak / peer:.1f} times the peer")


if __name__ == "__main__":
    main()
