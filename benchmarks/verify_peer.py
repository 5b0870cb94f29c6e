"""The plain sympy recipe for Theorems 2 to 4: differentiate, solve, apply Bayes' rule, simplify.

It is the peer of `verify.py`. It shows neither that a stationary point is a minimum, nor any line of a proof.
"""

from sympy import Symbol, diff, exp, log, simplify, solve, symbols

F = Symbol("F", real=True)
eta, prior, positive, negative = symbols("eta prior positive negative", positive=True)
by_bayes_rule = {eta: positive * prior / (positive * prior + negative * (1 - prior))}
theorems = [
    (lambda y: exp(-y * F), log(positive / negative) / 2),
    (lambda y: log(1 + exp(-2 * y * F)), log(positive / negative) / 2),
    (lambda y: (y - F) ** 2, (positive - negative) / (positive + negative)),
]
for loss, stated in theorems:
    risk = eta / prior * loss(1) + (1 - eta) / (1 - prior) * loss(-1)
    print(any(simplify(root.subs(by_bayes_rule) - stated) == 0 for root in solve(diff(risk, F), F)))
