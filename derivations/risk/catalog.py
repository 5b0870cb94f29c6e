"""Named losses and measures. They are data: every property is derived when it is asked for."""

import re
from collections.abc import Mapping

from ..errors import InputError
from ..support.name_lookup import find, unknown

# name: (formula in the label y and the score F, then any assumptions)
LOSSES: dict[str, tuple[str, ...]] = {
    "zero_one": ("Indicator(y*F <= 0)",),
    "exponential": ("exp(-y*F)",),
    "binomial": ("log(1 + exp(-2*y*F))",),
    "logistic": ("log(1 + exp(-y*F))",),
    "squared": ("(y - F)**2",),
    "absolute": ("abs(y - F)",),
    "quartic": ("(y - F)**4",),
    "hinge": ("max(0, 1 - y*F)",),
    "squared_hinge": ("max(0, 1 - y*F)**2",),
    "smooth_hinge": ("Piecewise((1/2 - y*F, y*F <= 0), ((1 - y*F)**2/2, y*F < 1), (0, True))",),
    "modified_huber": ("Piecewise((-4*y*F, y*F < -1), (max(0, 1 - y*F)**2, True))",),
    "huber": ("Piecewise(((y - F)**2/2, abs(y - F) <= 1), (abs(y - F) - 1/2, True))",),
    "perceptron": ("max(0, -y*F)",),
    "pinball": ("max(tau*(y - F), (tau - 1)*(y - F))", "0 < tau < 1"),
    "epsilon_insensitive": ("max(0, abs(y - F) - epsilon)", "0 < epsilon < 1"),
    "distance_weighted": ("Piecewise((1 - y*F, y*F <= 1/2), (1/(4*y*F), True))",),
    "madaboost": ("Piecewise((1/2 - y*F, y*F <= 0), (exp(-2*y*F)/2, True))",),
    "matsushita": ("sqrt(1 + F**2) - y*F",),
    "savage": ("1/(1 + exp(y*F))**2",),
    "tangent": ("(2*atan(y*F) - 1)**2",),
    "arc_x4": ("abs(1 - y*F)**5",),
    "probit": ("-log(Phi(y*F))",),
    "cauchit": ("-log(1/2 + atan(y*F)/pi)",),
    "focal": ("log(1 + exp(-y*F))/(1 + exp(y*F))**2",),
    "generalized_cross_entropy": ("(1 - (1 + exp(-y*F))**(-q))/q", "0 < q < 1"),
    "label_smoothing": ("(1 - s)*log(1 + exp(-y*F)) + s*log(1 + exp(y*F))", "0 < s < 1/2"),
    "correntropy": ("1 - exp(-2*(1 - y*F)**2)",),
    "ramp": ("max(0, min(1, 1 - y*F))",),
    "truncated_squared": ("min(3, (1 - y*F)**2)",),
    "sigmoid": ("1/(1 + exp(y*F))",),
    "unhinged": ("1 - y*F",),
}

_SIMPLEX, _CENTRED = ("F[j] >= 0", "Sum(F[j], (j, 1, K)) = 1"), "Sum(F[j], (j, 1, K)) = 0"

# In the class y, from 1 to K, and the scores F[j].
CLASS_LOSSES: dict[str, tuple[str, ...]] = {
    "softmax": ("log(Sum(exp(F[j]), (j, 1, K))) - F[y]",),
    "logit_adjusted": ("log(Sum(prior[j]**tau*exp(F[j]), (j, 1, K))) - F[y] - tau*log(prior[y])", "tau > 0"),
    "smoothed_softmax": (
        "log(Sum(exp(F[j]), (j, 1, K))) - (1 - s)*F[y] - s*Sum(F[j], (j, 1, K))/K",
        "0 < s < 1",
    ),
    "log_score": ("-log(F[y])", *_SIMPLEX),
    "brier": ("Sum((F[j] - Indicator(j = y))**2, (j, 1, K))", *_SIMPLEX),
    "spherical": ("-F[y]/sqrt(Sum(F[j]**2, (j, 1, K)))", *_SIMPLEX),
    "focal": ("-(1 - F[y])**2*log(F[y])", *_SIMPLEX),
    "generalized_cross_entropy": ("(1 - F[y]**q)/q", "0 < q < 1", "F[j] > 0", _SIMPLEX[1]),
    "absolute": ("Sum(abs(F[j] - Indicator(j = y)), (j, 1, K))", *_SIMPLEX),
    "one_vs_all_logistic": ("Sum(log(1 + exp(F[j])), (j, 1, K)) - F[y]",),
    "one_vs_all_squared": ("Sum((F[j] - 2*Indicator(j = y) + 1)**2, (j, 1, K))",),
    "one_vs_all_hinge": ("Sum(max(0, 1 - (2*Indicator(j = y) - 1)*F[j]), (j, 1, K))",),
    "samme": ("exp(-F[y]/(K - 1))", _CENTRED),
    "pairwise_exponential": ("Sum(exp(F[j] - F[y]), (j, 1, K)) - 1",),
    "lee_lin_wahba": ("Sum(Indicator(j != y)*max(0, F[j] + 1/(K - 1)), (j, 1, K))", _CENTRED),
    "weston_watkins": ("Sum(max(0, 1 + F[j] - F[y]), (j, 1, K)) - 1",),
    "crammer_singer": (
        "max(F[1] + Indicator(y != 1), F[2] + Indicator(y != 2), F[3] + Indicator(y != 3)) - F[y]",
        "K = 3",
    ),
}

# In the real outcome y and the score F.
OUTCOME_LOSSES: dict[str, tuple[str, ...]] = {
    "squared": ("(y - F)**2",),
    "absolute": ("abs(y - F)",),
    "pinball": ("max(tau*(y - F), (tau - 1)*(y - F))", "0 < tau < 1"),
    "expectile": ("Piecewise((tau*(y - F)**2, y >= F), ((1 - tau)*(y - F)**2, True))", "0 < tau < 1"),
    "huber": (
        "Piecewise(((y - F)**2/2, abs(y - F) <= delta), (delta*(abs(y - F) - delta/2), True))",
        "delta > 0",
    ),
    "pseudo_huber": ("sqrt(1 + (y - F)**2) - 1",),
    "log_cosh": ("log(cosh(y - F))",),
    "epsilon_insensitive": ("max(0, abs(y - F) - epsilon)", "epsilon > 0"),
    "linex": ("exp(a*(y - F)) - a*(y - F) - 1", "a != 0"),
    "absolute_percentage": ("abs(y - F)/y", "y > 0"),
    "squared_log": ("(log(1 + y) - log(1 + F))**2", "y >= 0", "F > -1"),
    "poisson": ("exp(F) - y*F", "y >= 0", "E[y] > 0"),
    "poisson_deviance": ("2*(y*log(y/F) - y + F)", "y > 0", "F > 0"),
    "gamma_deviance": ("2*(log(F/y) + y/F - 1)", "y > 0", "F > 0"),
    "tweedie": ("exp((2 - p)*F)/(2 - p) - y*exp((1 - p)*F)/(1 - p)", "1 < p < 2", "y >= 0", "E[y] > 0"),
}

_FAMILIES = (
    (LOSSES, "two classes and one score: leave out classes and outcome"),
    (CLASS_LOSSES, 'several classes: give classes="K" or their number (--classes K on the command line)'),
    (OUTCOME_LOSSES, 'a real outcome: give outcome="real" (--outcome real on the command line)'),
)


def _check_family(name: str) -> None:
    """For a name that the catalogue in use lacks, raise InputError if another has it."""
    for catalog, advice in _FAMILIES:
        if known := find(name, catalog):
            raise InputError(f"{known} is a loss for {advice}")


def look_up(loss: object, catalog: Mapping[str, tuple[str, ...]] = LOSSES) -> tuple[object, ...]:
    """The formula and any assumptions of a loss, which may be given by name."""
    if not isinstance(loss, str):
        return (loss,)
    if name := find(loss, catalog):
        return catalog[name]
    if re.fullmatch(r"\s*[A-Za-z][A-Za-z_ -]{2,}\w*\s*", loss) and not {"y", "F"} & set(
        re.findall(r"\w+", loss)
    ):
        _check_family(loss)
        raise unknown(loss, catalog, "loss")
    return (loss,)


MEASURES: dict[str, str] = {
    "d": "P(H|E) - P(H)",
    "r": "log(P(H|E)/P(H))",
    "l": "log(P(E|H)/P(E|~H))",
    "f": "(P(E|H) - P(E|~H))/(P(E|H) + P(E|~H))",
    "s": "P(H|E) - P(H|~E)",
    "Z": "Piecewise(((P(H|E) - P(H))/(1 - P(H)), P(H|E) >= P(H)), ((P(H|E) - P(H))/P(H), True))",
    "finch": "P(H|E)/P(H) - 1",
    "rips": "1 - P(~H|E)/P(~H)",
    "carnap": "P(H & E) - P(H)*P(E)",
    "mortimer": "P(E|H) - P(E)",
    "nozick": "P(E|H) - P(E|~H)",
    "gaifman": "P(~H)/P(~H|E)",
    "log_odds_ratio": "log(P(H & E)*P(~H & ~E)/(P(H & ~E)*P(~H & E)))",
    "yule_q": "(P(H&E)*P(~H&~E) - P(H&~E)*P(~H&E))/(P(H&E)*P(~H&~E) + P(H&~E)*P(~H&E))",
}
