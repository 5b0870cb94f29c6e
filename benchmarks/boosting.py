"""How near boosted scores come to the measure that the theorems promise: python benchmarks/boosting.py.

One row in ten is positive, and the one feature is a unit normal about -1 or 1, so l = 2x exactly.
"""

import numpy as np
from lightgbm import LGBMClassifier
from xgboost import XGBClassifier

import derivations as dv
from derivations.learning import BoostedClassifier

SIZES, SEEDS = (2_000, 20_000, 200_000), range(3)
GRID = np.linspace(-1.5, 1.5, 151)
TARGETS = {"exponential": GRID, "binomial": GRID, "squared": np.tanh(GRID)}
COMMON = {"n_estimators": 50, "learning_rate": 0.2, "n_jobs": 1}
LEARNERS = {
    "XGBoost": XGBClassifier(max_depth=2, **COMMON),
    "LightGBM": LGBMClassifier(num_leaves=4, verbose=-1, **COMMON),
}


def error(learner, loss, weight, rows, seed):
    rng = np.random.default_rng([seed, rows])
    y = rng.random(rows) < 0.1
    model = BoostedClassifier(learner, dv.objective(loss, weight))
    scores = model.fit(rng.normal(np.where(y, 1, -1))[:, None], y).decision_function(GRID[:, None])
    return np.sqrt(np.mean((scores - TARGETS[loss]) ** 2))


def main():
    columns = [*(("balanced", rows) for rows in SIZES), ("none", SIZES[-1])]
    print(f"RMS distance from l/2 or f for x from {GRID[0]} to {GRID[-1]}, mean of {len(SEEDS)} samples")
    print(" " * 21 + "".join(f"{f'{weight} {rows:,}':>18}" for weight, rows in columns))
    for name, learner in LEARNERS.items():
        for loss in TARGETS:
            errors = (np.mean([error(learner, loss, *column, seed) for seed in SEEDS]) for column in columns)
            print(f"{name:9}{loss:12}" + "".join(f"{each:18.3f}" for each in errors))


if __name__ == "__main__":
    main()
