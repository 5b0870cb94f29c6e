"""Random claims: true ones by rewriting random terms, and mutants of those, which are mostly false."""

from fractions import Fraction
from typing import NamedTuple

from soundness.laws import DISGUISES, IDENTITIES, IMPLICATIONS, INEQUALITIES, SLOPES
from soundness.trees import RELATIONS, fill, names, parse, places, put, show

_NUMBERS = tuple(map(Fraction, ("1", "2", "-1", "1/2", "0", "3", "-2", "3/2", "-1/3")))
_EXPONENTS = tuple(map(Fraction, ("2", "3", "-1", "1/2", "2", "-2", "3/2", "1/3")))
_FUNCTIONS = (*SLOPES, "exp", "log", "sqrt", "abs", "floor", "cosh", "gamma")
_INTEGERS = tuple(map(parse, ("n", "n", "n + 1", "2*n", "n - 1", "-n", "3")))
_INTEGRANDS = tuple(
    map(
        parse,
        ("t**3", "exp(A*t)", "t*exp(t)", "sin(t)", "atan(t)", "t*abs(t)", "abs(t - 1)", "erf(t)", "1/t"),
    )
)
LOOSER = {
    ">": ">=",
    "<": "<=",
    ">=": "!=",
    "<=": "!=",
    "!=": ">=",
    "=": "<=",
    "in": "not in",
    "not in": "in",
}
TIGHTER = {">=": ">", "<=": "<", ">": "<=", "<": ">=", "=": "!=", "!=": "="}
_CONFUSED = {"+": "-", "-": "+", "*": "/", "/": "*", "max": "min", "min": "max", "sin": "cos", "cos": "sin"}
_CONFUSED |= {"sqrt": "cbrt", "abs": "neg", "exp": "cosh", "floor": "ceiling", "sign": "abs"}
_SLIPS = tuple(
    map(
        parse,
        ("-A", "A + 1", "2*A", "abs(A)", "sqrt(A**2)", "A + Indicator(B = 1/2)", "A*sign(B)**2", "max(A, -3)",
         "A + 1/10**30", "A*0**(B**2)", "A + max(0, B - 1000)"),
    )
)  # fmt: skip
FAMILIES = (*IDENTITIES, "inequalities", "implications", "derivatives", "integrals", "continuity")
_WEIGHTS = {"improper": 1, "integrals": 1, "limits": 2, "continuity": 2, "sums": 2, "implications": 2}
_WEIGHTS |= {"special": 3, "trigonometric": 4, "inequalities": 8}
_LOTS = [family for family in FAMILIES for _ in range(_WEIGHTS.get(family, 7))]


class Claim(NamedTuple):
    """`true` means true by construction, wherever it is defined. Of a mutant only the oracle can tell."""

    family: str
    statement: tuple
    assumptions: tuple
    true: bool = True

    def __repr__(self):
        return f"prove({show(self.statement)!r}, assume={list(map(show, self.assumptions))})"


def term(random, depth, variables="xyz", functions=_FUNCTIONS):
    kind = random.randrange(10) if depth else 0
    if kind < 2:
        return random.choice(_NUMBERS) if random.randrange(5) == 4 else random.choice(variables)
    first = term(random, depth - 1, variables, functions)
    if kind < 6:
        return (random.choice("+-*/*"), first, term(random, depth - 1, variables, functions))
    if kind == 6:
        return ("**", first, random.choice(_EXPONENTS))
    if kind == 7 and functions is _FUNCTIONS:
        return (random.choice(("max", "min", "**")), first, term(random, 0, variables))
    return (random.choice(functions), first)


def slope(tree, name):
    if name not in names(tree) or tree == name:
        return Fraction(tree == name)
    op, a, b = (*tree, Fraction(0))[:3]
    rules = {"+": "P + Q", "-": "P - Q", "*": "P*B + A*Q", "/": "(P*B - A*Q)/B**2", "**": "B*A**(B - 1)*P"}
    rule = parse(rules[op]) if op in rules else ("*", SLOPES[op], "P")
    return fill(rule, {"A": a, "B": b, "P": slope(a, name), "Q": slope(b, name)})


def _instance(random, law, deepest):
    values = {hole: term(random, random.randint(0, deepest)) for hole in "ABC"}
    values["N"] = random.choice(_INTEGERS)
    statement, *assumptions = (fill(part, values) for part in law)
    return statement, [parse("n in Integers")] * ("n" in names(statement)) + assumptions


def _derivative(random):
    body = (random.choice("+*"), *(term(random, depth, "xxy", tuple(SLOPES)) for depth in (2, 1)))
    if random.randrange(3) < 2:
        return ("=", ("diff", body, "x"), slope(body, "x")), []
    # A kink that may or may not be one: only the oracle knows the slope there.
    kink = fill(parse(random.choice(("A*abs(x)", "A*max(x, 0)", "abs(x)*sin(x) + A"))), {"A": body})
    return ("=", ("diff", kink, "x"), ("diff", _disguised(random, kink), "x")), []


def _integral(random):
    primitive = fill(random.choice(_INTEGRANDS), {"A": random.choice(_NUMBERS)})
    primitive = ("*", term(random, 0, "y"), primitive)
    lower, upper = random.choice(_NUMBERS), term(random, 0, "x")
    difference = ("-", fill(primitive, {"t": upper}), fill(primitive, {"t": lower}))
    return ("=", ("Integral", slope(primitive, "t"), ("tuple", "t", lower, upper)), difference), []


def _continuity(random):
    """A limit is the value, if the function is continuous throughout its domain."""
    body = ("+", "t", term(random, 3, "ttx", tuple(name for name in SLOPES if name != "sign")))
    at, side = random.choice(_NUMBERS), random.choice(((), (("'+'",),), (("'-'",),)))
    return ("=", ("limit", body, "t", at, *side), fill(body, {"t": at})), []


def _disguised(random, tree):
    path, part = random.choice(list(places(tree)))
    return put(tree, path, fill(random.choice(DISGUISES), {"A": part, "B": term(random, 0)}))


def _in_context(random, statement):
    op, left, right = statement
    if op == "=":
        context = term(random, 1)
        path, _ = random.choice(list(places(context)))
        return (op, put(context, path, left), put(context, path, right))
    increasing = parse(random.choice(("A + B", "A*(1 + B**2)", "exp(A)", "sqrt(A)", "A**3", "log(A)")))
    other = term(random, 1)
    return (op, *(fill(increasing, {"A": side, "B": other}) for side in (left, right)))


def true_claim(random, family=None):
    family = family or random.choice(_LOTS)
    builders = {"derivatives": _derivative, "integrals": _integral, "continuity": _continuity}
    if family in builders:
        statement, assumptions = builders[family](random)
    else:
        laws = (IDENTITIES | {"inequalities": INEQUALITIES, "implications": IMPLICATIONS})[family]
        deepest = 1 if family in ("limits", "improper", "sums", "implications") else random.randint(1, 2)
        statement, assumptions = _instance(random, random.choice(laws), deepest)
    if statement[0] in RELATIONS and random.randrange(3) == 2:
        statement = _in_context(random, statement)
    for _ in range(random.choice((0, 0, 1, 1, 2))):
        statement = _disguised(random, statement)
    if random.randrange(4) == 3:
        assumptions.append(
            (random.choice(RELATIONS), random.choice("xy"), term(random, random.randint(0, 1)))
        )
    return Claim(family, statement, tuple(assumptions))


def mutant(random, claim):
    statement, assumptions = claim.statement, list(claim.assumptions)
    kind = random.randrange(8)
    if assumptions and kind < 5:
        place = random.randrange(len(assumptions))
        op, *sides = assumptions.pop(place)
        if kind >= 3:
            assumptions.insert(place, (LOOSER[op], *sides))
    elif statement[0] in ("<=", ">=", "<", ">") and kind % 2:
        statement = (TIGHTER[statement[0]], *statement[1:])
    elif statement[0] == "=" and kind == 7:
        statement = (random.choice(RELATIONS[1:]), *statement[1:])
    else:
        path, part = random.choice(list(places(statement)))
        if isinstance(part, tuple) and part[0] in _CONFUSED and kind % 2:
            new = (_CONFUSED[part[0]], *part[1:])
        else:
            new = fill(random.choice(_SLIPS), {"A": part, "B": random.choice("xy")})
        statement = put(statement, path, new)
    return Claim(claim.family, statement, tuple(assumptions), true=False)


def any_claim(random, family=None):
    claim = true_claim(random, family)
    return mutant(random, claim) if random.randrange(5) >= 2 else claim
