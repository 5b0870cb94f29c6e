"""Times `dv.objective` against NumPy written by hand for each loss: python benchmarks/objective.py [ROWS]."""

import sys
import time

import numpy as np
from scipy.special import expit

import derivations as dv

PRIOR, REPEATS = 0.1, 25


def signs_and_weights(y):
    return 2 * y - 1, np.where(y == 1, 1 / PRIOR, 1 / (1 - PRIOR))


def exponential(y, F):
    s, w = signs_and_weights(y)
    h = w * np.exp(-s * F)
    return -s * h, h


def binomial(y, F):
    _, w = signs_and_weights(y)
    p = expit(2 * F)
    return 2 * w * (p - y), 4 * w * p * (1 - p)


def logistic(y, F):
    _, w = signs_and_weights(y)
    p = expit(F)
    return w * (p - y), w * p * (1 - p)


def squared(y, F):
    s, w = signs_and_weights(y)
    h = 2 * w
    return h * (F - s), h


def squared_hinge(y, F):
    s, w = signs_and_weights(y)
    gap = np.maximum(0, 1 - s * F)
    return -2 * w * s * gap, 2 * w * (gap > 0)


def savage(y, F):
    s, w = signs_and_weights(y)
    q = expit(-s * F)
    size = 2 * w * q * q * (1 - q)
    h = size * (2 - 3 * q)
    return -s * size, np.where(h > 0, h, size)


def seconds(function, *arrays):
    start = time.process_time()
    function(*arrays)
    return time.process_time() - start


def main(rows):
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < PRIOR).astype(float)
    F = rng.normal(2 * y - 1, 1.5)
    print(f"{rows:,} rows; CPU time, median of {REPEATS} runs taken in turns")
    print(f"{'loss':14} {'objective':>10} {'by hand':>10} {'ratio':>6}")
    for by_hand in (exponential, binomial, logistic, squared, squared_hinge, savage):
        derived = dv.objective(by_hand.__name__, weight="balanced", prior=PRIOR)
        np.testing.assert_allclose(derived(y, F), by_hand(y, F), rtol=1e-6, atol=1e-12)
        ours, theirs = np.median(
            [[seconds(f, y, F) for f in (derived, by_hand)] for _ in range(REPEATS)], axis=0
        )
        print(f"{by_hand.__name__:14} {ours * 1e3:7.1f} ms {theirs * 1e3:7.1f} ms {ours / theirs:6.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
