"""Steps a second, and how time and memory grow from 200 to 2,000 steps of a document.

    python benchmarks/documents.py

Each size runs in a process of its own. Times are CPU seconds, after a warm-up on a short document.
"""

import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import derivations as dv

SIZES = (200, 2_000)
STEPS_PER_SECTION = 10
SECTION = r"""
## Part {n}

Let $g(x) = \frac{{{a}}}{{1 + e^{{-{b} x}}}}$. Its slope is
$$g'(x) = \frac{{{a} \cdot {b} e^{{-{b} x}}}}{{(1 + e^{{-{b} x}})^2}}
  = {b} g(x) \left(1 - \frac{{g(x)}}{{{a}}}\right).$$
The cost is
$$\begin{{aligned}}
C &= ({a} u + {b} v)^2 - ({a} u - {b} v)^2 \\
  &= ({a} u + {b} v + {a} u - {b} v)({a} u + {b} v - {a} u + {b} v) \\
  &= {product} u v.
\end{{aligned}}$$
The sum is
$$\sum_{{i=1}}^n ({a} z_i - m) = {a} \sum_{{i=1}}^n z_i - n m,$$
and the odds are
$$\log \frac{{p^{{{a}}}}}{{(1-p)^{{{b}}}}} = {a} \log p - {b} \log(1-p).$$
We solve
$$\begin{{aligned}} {a} (t + w) &= {b} \\ t &= \frac{{{b}}}{{{a}}} - w. \end{{aligned}}$$
"""


def document(steps: int, seed: int) -> str:
    """Every section has its own numbers, so that no cache helps. One in twenty has a slip."""
    numbers = random.Random(seed)
    sections = []
    for n in range(steps // STEPS_PER_SECTION):
        a, b = numbers.sample(range(2, 30), 2)
        sections.append(SECTION.format(n=n, a=a, b=b, product=4 * a * b + (n % 20 == 7)))
    return "".join(sections)


def measure(steps: int) -> tuple[dict[str, int], float, float]:
    """The counts, the seconds, and the peak memory in MB."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "notes.md")
        path.write_text(document(80, seed=0))
        dv.check(path)
        path.write_text(document(steps, seed=1))
        start = time.process_time()
        counts = dv.check(path).counts
        seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return counts, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    results = []
    for steps in SIZES:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            counts, seconds, memory = pool.submit(measure, steps).result()
        results.append((seconds, memory))
        print(
            f"{steps:5} steps: {seconds:5.1f} s, {steps / seconds:4.0f} steps/s, {memory:4.0f} MB  {counts}"
        )
    (short, small), (long, large) = results
    print(
        f"{SIZES[1] // SIZES[0]} times the steps: {long / short:.1f} times the time, "
        f"{large / small:.1f} times the memory"
    )


if __name__ == "__main__":
    main()
