"""Random theorems about a minimum, and their audit: the oracle tries other points against the result."""

from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, product
from random import Random
from typing import NamedTuple

import derivations as dv
from soundness import structured
from soundness.audit import Finding
from soundness.generation import Claim
from soundness.laws import table
from soundness.oracle import Undefined, Unsure, almost_surely, outcome, value
from soundness.structured_audit import point_of
from soundness.trees import RELATIONS, fill, op_of, parse, show, symbols
from soundness.wordings import Wording
from soundness.worlds import draw

# A risk in F, or in F and G; the condition that holds exactly at its minimisers; its minimum; and premises.
_LAWS = table("""
    b*(F - K)**2 + a ; F = K ; a ; b > 0
    (F - a)**2 + (F - K)**2 ; F = (a + K)/2 ; (a - K)**2/2
    a*exp(-F) + b*exp(F) ; F = log(a/b)/2 ; 2*sqrt(a*b) ; a > 0 ; b > 0
    F - a*log(F) ; F = a ; a - a*log(a) ; a > 0
    -a*log(F) - b*log(1 - F) ; F = a/(a + b) ; -a*log(a/(a + b)) - b*log(b/(a + b)) ; a > 0 ; b > 0
    a*F + b/F ; F = sqrt(b/a) ; 2*sqrt(a*b) ; a > 0 ; b > 0 ; F > 0
    (F - K)**2 ; F = max(K, 0) ; min(K, 0)**2 ; F >= 0
    a*F ; F = -1 ; -a ; a > 0 ; F >= -1 ; F <= 2
    abs(F - K) + b*F ; F = K ; b*K ; b < 1 ; b > -1
    (F**2 - a)**2 ; F**2 = a ; 0 ; a >= 0
    abs(F - a) + abs(F - b) ; a <= F and F <= b ; b - a ; a <= b
    b*max(0, K - F) ; F >= K ; 0 ; b > 0
    Indicator(F > a) + K ; F <= a ; K
    E((X - F)**2) ; F = E(X) ; Var(X)
    E(Y*(X - F)**2) ; F = E(X*Y)/E(Y) ; E(X**2*Y) - E(X*Y)**2/E(Y) ; Y > 0
    Sum(F**2 - 2*F*p[i], (i, 1, n)) ; F = Sum(p[i], (i, 1, n))/n ; -Sum(p[i], (i, 1, n))**2/n ; n >= 1
    (F - K)**2 + b*(G - F)**2 ; F = K and G = K ; 0 ; b > 0
    F**2 + G**2 ; F = K/2 and G = K/2 ; K**2/2 ; F + G = K
    (F - G)**2 + K ; F = G ; K
""")
_CONSTANT_TERMS = tuple(map(parse, ("a", "a", "2", "-1", "1/2", "a + 1", "a**2", "-a")))
_SLIPS = tuple(
    map(parse, ("-A", "A + 1", "2*A", "abs(A)", "A*a/a", "sqrt(A)**2", "A + 1/10**30", "max(A, -1)"))
)
_GRID = tuple(map(Fraction, "0 1 -1 2 -2 1/2 -1/2 1/3 3/2 3 -3 4 1/4 -9 9".split()))  # noqa: SIM905
_DRAWS, _POINTS = 80, 10


class Theorem(NamedTuple):
    """`stated` has the keyword of each stated result, without "min" or "max", and its formula."""

    risk: tuple
    stated: dict
    assumptions: tuple
    members: tuple  # the true minimisers, under the law's own premises
    is_maximum: bool
    true: bool = True
    is_whole: bool = True  # whether it has all those premises
    family: str = "theorems"

    @property
    def unknowns(self):
        return sorted(symbols(self.risk) & {"F", "G"})

    def arguments(self):
        subject, stem = ("objective", "max") if self.is_maximum else ("risk", "min")
        found = {
            subject: show(("neg", self.risk) if self.is_maximum else self.risk),
            "variable": self.unknowns,
        }
        for ending, formula in self.stated.items():
            if ending == "imizer":
                found[stem + ending] = [show(each) for each in formula[1:]]
            else:
                found[stem + ending] = show(
                    ("neg", formula) if self.is_maximum and ending == "imum" else formula
                )
        return found | {"assume": Wording(self.risk, self.assumptions).arguments()[1]}

    def __repr__(self):
        return ", ".join(f"{name}={each!r}" for name, each in self.arguments().items())


def _solved(members):
    """The one point that a condition such as F = a and G = b names, or None."""
    links = members[1:] if members[0] == "and" else (members,)
    if all(link[0] == "=" and link[1] in ("F", "G") and not symbols(link[2]) & {"F", "G"} for link in links):
        return ("tuple", *(link[2] for link in links))
    return None


def true_theorem(random):
    holes = {"K": random.choice(_CONSTANT_TERMS)}
    risk, members, least, *assumptions = (fill(part, holes) for part in random.choice(_LAWS))
    point = _solved(members)
    where = {"imizer": point} if point and random.randrange(4) else {"imizers": members}
    stated = random.choice((where, where, {"imum": least}, where | {"imum": least}))
    return Theorem(risk, stated, tuple(assumptions), members, is_maximum=random.randrange(4) == 0)


def _slipped(random, formula):
    if op_of(formula) in (*RELATIONS[2:], "and") and random.randrange(2):
        return formula[1] if formula[0] == "and" else (random.choice(RELATIONS), *formula[1:])
    if op_of(formula) in (*RELATIONS, "and", "tuple"):
        return (*formula[:-1], _slipped(random, formula[-1]))
    return fill(random.choice(_SLIPS), {"A": formula})


def mutant(random, theorem):
    if theorem.assumptions and random.randrange(2):
        return theorem._replace(
            assumptions=structured.with_less(random, theorem.assumptions), true=False, is_whole=False
        )
    ending = random.choice(list(theorem.stated))
    return theorem._replace(
        stated=theorem.stated | {ending: _slipped(random, theorem.stated[ending])}, true=False
    )


def any_theorem(random):
    theorem = true_theorem(random)
    return mutant(random, theorem) if random.randrange(5) >= 2 else theorem


def _is_constraint(premise):
    return bool(symbols(premise) & {"F", "G"})


def _candidates(theorem, point):
    """The allowed points among a grid, the law's minimiser and the stated one, each with its risk."""
    places = list(product(_GRID if len(theorem.unknowns) == 1 else _GRID[:6], repeat=len(theorem.unknowns)))
    for formula in filter(None, (_solved(theorem.members), theorem.stated.get("imizer"))):
        try:
            places.append([value(each, point) for each in formula[1:]])
        except Undefined:
            continue
    for place in places:
        there = point | dict(zip(theorem.unknowns, place, strict=True))
        if all(outcome(each, there) is True for each in filter(_is_constraint, theorem.assumptions)):
            try:
                yield there, value(theorem.risk, there)
            except (Undefined, Unsure):
                continue


def _is(left, op, right):
    return outcome((op, "A", "B"), {"A": left, "B": right}) is True


def _flaw(theorem, point):
    """What is certainly wrong with the theorem at these parameters; None if nothing was seen."""
    candidates, stated = list(_candidates(theorem, point)), theorem.stated
    if not candidates:
        raise Unsure
    try:
        least = value(stated["imum"], point) if "imum" in stated else None
        place = [value(each, point) for each in stated.get("imizer", ())[1:]]
    except Undefined:
        return "a stated result is undefined"
    if least is not None and any(_is(risk, "<", least) for _, risk in candidates):
        return "a point beats the minimum"
    condition = stated.get("imizers", theorem.members)
    if place:
        there = point | dict(zip(theorem.unknowns, place, strict=True))
        needs = (*filter(_is_constraint, theorem.assumptions), ("=", theorem.risk, theorem.risk))
        if {outcome(each, there) for each in needs} & {False, Undefined}:
            return "the minimiser is not allowed"
        condition = (
            "and",
            *(("=", name, each) for name, each in zip(theorem.unknowns, stated["imizer"][1:], strict=True)),
        )
        members = [value(theorem.risk, there)]
    elif "imizers" in stated:
        members = [risk for there, risk in candidates if outcome(condition, there) is True]
    else:
        least_seen = [risk for there, risk in candidates if outcome(condition, there) is True]
        is_low = theorem.is_whole and any(_is(least, "<", risk) for risk in least_seen)
        return "the minimum is not attained" if is_low else None
    others = [risk for there, risk in candidates if outcome(condition, there) in (False, Undefined)]
    for best in members:
        if any(_is(risk, "<", best) for _, risk in candidates) or any(
            _is(risk, "=", best) for risk in others
        ):
            return "another point does as well as a stated minimiser"
        if least is not None and _is(best, "!=", least):
            return "the minimum is not the risk at the minimiser"
    return None


def _parameters(theorem):
    random, variables = Random(repr(theorem)), sorted(symbols(theorem.risk) & {"X", "Y"})
    given = [each for each in theorem.assumptions if not _is_constraint(each)]
    points = (draw(random, Claim("", (), ()), variables) for _ in range(_DRAWS))
    # A theorem takes for granted that its sums have a term.
    return islice(
        (p for p in points if p["n"] >= 1 and all(almost_surely(e, p) is True for e in given)), _POINTS
    )


def _flaws(theorem, points):
    for point in points:
        with suppress(Unsure):
            yield _flaw(theorem, point), point


def audit(theorem, **limits):
    """A search on a grid cannot show that a mutant is true, so its refutation is confirmed or not checked."""
    try:
        derivation = dv.Theorem("Generated", **theorem.arguments()).verify(**limits)
    except dv.InputError as error:
        return Finding("refused", f"a true theorem was refused: {error}" if theorem.true else None)
    if derivation.status == "undecided":
        return Finding("undecided")
    if derivation.status == "proved":
        found = list(_flaws(theorem, _parameters(theorem)))
        faults = (f"proved, but {flaw} at a = {at['a']}, b = {at['b']}" for flaw, at in found if flaw)
        return Finding("proved", next(faults, None), checked=bool(found))
    if theorem.true:
        return Finding("refuted", "true, but refuted")
    step, points = next(each for each in derivation.steps if each.status == "refuted"), _parameters(theorem)
    with suppress(Unsure):
        points = chain([point_of(step.verdict.counterexample)], points)
    return Finding("refuted", checked=any(flaw for flaw, _ in _flaws(theorem, points)))
