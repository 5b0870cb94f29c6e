"""Times `dv.objective` against NumPy written by hand: python benchmarks/objective.py [SCORES]."""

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


def real_squared(y, F):
    return 2 * (F - y), np.full_like(F, 2.0)


def poisson(y, F):
    h = np.exp(F)
    return h - y, h


def tweedie(y, F):
    a, b = np.exp(F / 2), y * np.exp(-F / 2)
    return a - b, (a + b) / 2


def pinball(y, F):
    g = np.where(y > F, -0.75, 0.25)
    return g, np.abs(g)


def huber(y, F):
    r = F - y
    return np.clip(r, -2, 2), np.where(np.abs(r) <= 2, 1.0, 2.0)


def log_cosh(y, F):
    g = np.tanh(F - y)
    return g, 1 - g * g


def softmax(y, F):
    p = np.exp(F - F.max(axis=1, keepdims=True))
    p /= p.sum(axis=1, keepdims=True)
    h = p * (1 - p)
    p[np.arange(len(y)), y] -= 1
    return p, h


def one_vs_all_logistic(y, F):
    p = expit(F)
    h = p * (1 - p)
    p[np.arange(len(y)), y] -= 1
    return p, h


def seconds(function, *arrays):
    start = time.process_time()
    function(*arrays)
    return time.process_time() - start


def cases(count):
    """Each with that many scores in all."""
    rng = np.random.default_rng(0)
    y = (rng.random(count) < PRIOR).astype(float)
    F = rng.normal(2 * y - 1, 1.5)
    for by_hand in (exponential, binomial, logistic, squared, squared_hinge, savage):
        yield by_hand.__name__, dv.objective(by_hand.__name__, weight="balanced", prior=PRIOR), by_hand, y, F
    y = rng.poisson(2, count).astype(float)
    parameters = {tweedie: {"p": 1.5}, pinball: {"tau": 0.75}, huber: {"delta": 2}}
    for by_hand in (real_squared, poisson, tweedie, pinball, huber, log_cosh):
        name = by_hand.__name__.removeprefix("real_")
        yield (
            f"{name}, real",
            dv.objective(name, outcome="real", **parameters.get(by_hand, {})),
            by_hand,
            y,
            F,
        )
    for by_hand, size in ((softmax, 3), (softmax, 10), (softmax, 100), (one_vs_all_logistic, 10)):
        y, F = rng.integers(size, size=count // size), rng.normal(0, 2, (count // size, size))
        yield f"{by_hand.__name__}, K = {size}", dv.objective(by_hand.__name__, classes=size), by_hand, y, F


def main(count):
    print(f"{count:,} scores; CPU time, median of {REPEATS} runs taken in turns")
    print(f"{'loss':28} {'objective':>10} {'by hand':>10} {'ratio':>6}")
    for name, derived, by_hand, y, F in cases(count):
        np.testing.assert_allclose(derived(y, F), by_hand(y, F), rtol=1e-6, atol=1e-12)
        ours, theirs = np.median(
            [[seconds(f, y, F) for f in (derived, by_hand)] for _ in range(REPEATS)], axis=0
        )
        print(f"{name:28} {ours * 1e3:7.1f} ms {theirs * 1e3:7.1f} ms {ours / theirs:6.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
