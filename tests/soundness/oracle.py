"""Real semantics by Fractions and mpmath's intervals. It shares no code with the package.

Derivatives, limits and integrals are numeric estimates with a wide margin. Whatever is too close to call
raises Unsure, and so counts neither for nor against a verdict.

A point maps a name to a number, and a family or an unknown function to a Lambda or a dict. An entry may also
stand by itself, under a key such as "u[1]". With random names, a point is one outcome of its `WORLD`.
"""

import math
import operator
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise, product

import mpmath
from mpmath.ctx_iv import MPIntervalContext

from soundness.trees import MOMENTS, names, op_of, parse, places, symbols

iv, mp = MPIntervalContext(), mpmath.mp.clone()
iv.prec, mp.prec = 400, 420
_ROUNDING = iv.mpf([-1, 1]) * iv.mpf(2) ** -390
_MARGIN = iv.mpf([-1, 1]) * iv.mpf(10) ** -12
_STEPS = (Fraction(1, 10**18), Fraction(1, 10**27))
WORLD = "world"
_LONGEST = 300
# "For all i" is tried at these integers, which hold every index that a generated claim reaches.
_INDICES = tuple(map(Fraction, range(-1, 7)))
_ARGUMENTS = tuple(Fraction(n, 2) for n in range(-6, 7))
_COMPARE = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
_COMPARE |= {">": operator.gt, ">=": operator.ge}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_EXACT = {("exp", 0): 1, ("log", 1): 0, ("cos", 0): 1, ("acos", 1): 0, ("acosh", 1): 0}
_EXACT |= {(name, 0): 0 for name in ("sin", "atan", "asin", "erf", "asinh", "atanh", "tanh")}
_MONOTONE = ("atan", "asin", "acos", "erf", "asinh", "acosh", "atanh", "tanh", "digamma")
_DOMAINS = {
    "log": "A > 0", "asin": "-1 <= A <= 1", "acos": "-1 <= A <= 1", "acosh": "A >= 1", "atanh": "-1 < A < 1",
    "gamma": "A > 0 or A not in Integers", "digamma": "A > 0 or A not in Integers",
}  # fmt: skip
_DEFINITIONS = {
    "sqrt": "A**(1/2)", "cbrt": "sign(A)*abs(A)**(1/3)", "tan": "sin(A)/cos(A)", "cot": "cos(A)/sin(A)",
    "sinh": "(exp(A) - exp(-A))/2", "cosh": "(exp(A) + exp(-A))/2", "sigmoid": "1/(1 + exp(-A))",
    "softplus": "log(1 + exp(A))", "logit": "log(A) - log(1 - A)", "erfc": "1 - erf(A)",
    "Phi": "(1 + erf(A/sqrt(2)))/2", "factorial": "gamma(A + 1)", "ceiling": "-floor(-A)", "Abs": "abs(A)",
    "max": "(A + B + abs(A - B))/2", "min": "(A + B - abs(A - B))/2", "log2": "log(A)/log(2)",
}  # fmt: skip


_SHAPES = {"increasing": parse("A <= B => g(A) <= g(B)"), "convex": parse("2*g((A + B)/2) <= g(A) + g(B)")}


class Undefined(Exception):
    """The term has no real value at the point."""


class Unsure(Exception):
    """The oracle cannot tell."""


class World:
    """A finite distribution: pairs of a probability and the values that the random names take."""

    def __init__(self, outcomes):
        self.outcomes, self.moments = outcomes, {}
        self.random = {key.partition("[")[0] for key in outcomes[0][1]}

    def __repr__(self):
        return "; ".join(
            f"{chance}: {', '.join(f'{n} = {v}' for n, v in at.items())}" for chance, at in self.outcomes
        )


def _ball(x):
    return iv.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def _ends(x):
    return tuple(map(mp.make_mpf, _ball(x)._mpi_))


def _signs(x):
    low, high = (x, x) if isinstance(x, Fraction) else _ends(x)
    return [sign for sign, seen in ((-1, low < 0), (0, low <= 0 <= high), (1, high > 0)) if seen]


def _only(options):
    if len(set(options)) != 1:
        raise Unsure
    return options[0]


def _limited(x, size):
    if max(map(abs, _ends(x))) > size:
        raise Unsure
    return x


def _floor(x):
    return math.floor(x) if isinstance(x, Fraction) else _only([int(mp.floor(end)) for end in _ends(x)])


def _is_integer(x):
    if isinstance(x, Fraction):
        return x.denominator == 1
    return _only([False, _floor(_limited(x, 1e50)) >= _ends(x)[0]])


def _arithmetic(op, a, b):
    if op == "/" and _only([sign == 0 for sign in _signs(b)]):
        raise Undefined
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        return _ARITHMETIC[op](a, b)
    if (op in "*/" and _signs(a) == [0]) or (op == "*" and _signs(b) == [0]):
        return Fraction(0)
    return _ARITHMETIC[op](_ball(a), _ball(b))


def _power(base, exponent):
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        if exponent < 0:
            return _arithmetic("/", Fraction(1), _power(base, -exponent))
        if exponent == 0:
            return Fraction(1)
        small = (
            isinstance(base, Fraction) and exponent * max(base.as_integer_ratio(), key=abs).bit_length() < 9e3
        )
        return (base if small else _ball(base)) ** int(_limited(exponent, 1e40))
    sign = _only(_signs(base))
    if sign == 0 and _only(_signs(exponent)) > 0:
        return Fraction(0)
    if sign <= 0:
        raise Unsure if _is_integer(exponent) else Undefined
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator <= 12:
        root = Fraction(*(int(mp.nint(mp.root(n, exponent.denominator))) for n in base.as_integer_ratio()))
        if root**exponent.denominator == base:
            return _power(root, Fraction(exponent.numerator))
    return _call("exp", _ball(exponent) * iv.log(_ball(base)))


def _call(name, x):
    if name in _DOMAINS and not truth(parse(_DOMAINS[name]), {"A": x}):
        raise Undefined
    if name == "abs":
        return abs(x)
    if name in ("sign", "floor"):
        return Fraction(_only(_signs(x)) if name == "sign" else _floor(_limited(x, 1e50)))
    if isinstance(x, Fraction) and (name, x) in _EXACT:
        return Fraction(_EXACT[name, x])
    if name == "gamma" and isinstance(x, Fraction) and x.denominator == 1 and x < 200:
        return Fraction(math.factorial(int(x) - 1))
    if name in ("exp", "log", "sin", "cos", "gamma"):
        if name == "gamma" and min(_ends(x)) < -200:  # mpmath recurses once for each step up to 0
            raise Unsure
        return getattr(iv, name)(_ball(x if name == "log" else _limited(x, 1e6 if name == "gamma" else 1e60)))
    if name not in _MONOTONE:
        raise Unsure
    low, high = sorted(getattr(mp, name)(end) for end in _ends(_limited(x, 1e100)))
    return iv.mpf([low, high]) * (1 + _ROUNDING)


def _estimate(values):
    """What a sequence seems to tend to, with a margin."""
    ends = [end for each in values for end in _ends(each)]
    low, high = min(ends), max(ends)
    if high - low > 1e-6 or max(-low, high) > 1e9:
        raise Unsure
    return iv.mpf([2 * low - high, 2 * high - low]) + _MARGIN


def _from_sides(function, sides):
    found = [_estimate([function(side * step) for step in _STEPS]) for side in sides]
    if 0 not in _signs(found[0] - found[-1]):
        raise Undefined
    return _estimate(found)


def _derivative(point, body, by):
    start = value(by, point)
    name = by if isinstance(by, str) else _key(by[1][0], [value(index, point) for index in by[2:]])

    def quotient(step):
        there = value(body, point | {name: _arithmetic("+", start, step)})
        return _arithmetic("/", _arithmetic("-", there, here), step)

    here = value(body, point)
    return _from_sides(quotient, (1, -1))


def _limit(point, body, name, at, side=None):
    for _, part in places(body):
        # A power with a tiny exponent has not begun to move at the steps that are taken here.
        if isinstance(part, tuple) and part[0] == "**" and name in names(part[1]) - names(part[2]):
            with suppress(Undefined):
                if 0 < max(map(abs, _ends(value(part[2], point)))) < 1e-9:
                    raise Unsure

    def near(step):
        place = 1 / step if at == "oo" else _arithmetic("+", value(at, point), step)
        try:
            return value(body, point | {name: place})
        except Undefined:
            raise Unsure from None

    return _from_sides(near, (1,) if at == "oo" or side == ("'+'",) else (-1,) if side else (1, -1))


@cache
def _gauss_nodes(count):
    nodes, weights = mp.gauss_quadrature(count, "legendre01")
    return [(iv.mpf(node), iv.mpf(weight)) for node, weight in zip(nodes, weights, strict=True)]


def _integral(point, body, bounds):
    """Gauss's rule between integers, where the generated kinks are, once intervals have shown no pole."""
    name, lower, upper = bounds[1], value(bounds[2], point), value(bounds[3], point)
    if not (isinstance(lower, Fraction) and isinstance(upper, Fraction)) or not 0 < abs(upper - lower) < 7:
        raise Unsure
    low, high = sorted((lower, upper))
    totals = [iv.mpf(0), iv.mpf(0)]
    for start, end in pairwise(
        map(_ball, sorted({low, high, *map(Fraction, range(math.ceil(low), math.ceil(high)))}))
    ):
        try:
            value(body, point | {name: iv.mpf([start.a, end.b])})
        except Undefined:
            raise Unsure from None
        for place, count in enumerate((7, 10)):
            for node, weight in _gauss_nodes(count):
                height = value(body, point | {name: start + (end - start) * node})
                totals[place] += weight * (end - start) * _ball(height)
    return _estimate(totals) * (1 if lower < upper else -1)


def _fold(op, point, body, bounds):
    first, last = (value(bound, point) for bound in bounds[2:])
    if not (_is_integer(first) and _is_integer(last)):
        raise Undefined
    if last - first > _LONGEST:
        raise Unsure
    total = Fraction(op == "*")
    for index in range(int(first), int(last) + 1):
        total = _arithmetic(op, total, value(body, point | {bounds[1]: Fraction(index)}))
    return total


def _key(name, indices):
    return f"{name}[{', '.join(map(str, indices))}]"


def _entry(point, name, indices):
    if (key := _key(name, indices)) in point:
        return point[key]
    match point.get(name):
        case ("Lambda", parameters, body):
            parameters = parameters[1:] if isinstance(parameters, tuple) else [parameters]
            return value(body, dict(zip(parameters, indices, strict=True)))
        case dict(table):
            return table[tuple(indices)]
    raise Unsure


def _moment(point, tree):
    """The plain weighted mean over the outcomes at which the given names are as here, and the events true."""
    if WORLD not in point:
        raise Unsure
    world, count = point[WORLD], 1 + MOMENTS[tree[0]]
    known, events = (
        [each for each in tree[count:] if isinstance(each, str) is bare] for bare in (True, False)
    )
    key = tree, *(point.get(name) for name in (*known, *sorted(symbols(tree) - world.random)))
    if key not in world.moments:
        outcomes = ((chance, point | at) for chance, at in world.outcomes)
        alike = [(c, at) for c, at in outcomes if all(value(n, at) == value(n, point) for n in known)]
        kept = [(chance, at) for chance, at in alike if truth(("and", *events), at)]
        world.moments[key] = _averaged(tree[0], tree[1:count], kept)
    return world.moments[key]


def _averaged(op, operands, outcomes):
    def mean(tree):
        total = Fraction(0)
        for chance, at in outcomes:
            total = _arithmetic("+", total, _arithmetic("*", chance, value(tree, at)))
        return _arithmetic("/", total, sum((chance for chance, _ in outcomes), Fraction(0)))

    first, last = operands[0], operands[-1]
    if op in ("E", "P"):
        return mean(first if op == "E" else ("Indicator", first))
    return _arithmetic("-", mean(("*", first, last)), _arithmetic("*", mean(first), mean(last)))


def value(tree, point):
    """A Fraction or an interval."""
    match tree:
        case Fraction():
            return tree
        case "pi":
            return +iv.pi
        case str() if tree in point:
            return point[tree]
        case ("+" | "-" | "*" | "/" as op, a, b):
            return _arithmetic(op, value(a, point), value(b, point))
        case ("**", a, b):
            return _power(value(a, point), value(b, point))
        case ("neg", a):
            return -value(a, point)
        case ("known", _, closed_form):
            return value(closed_form, point)
        case ("Piecewise", *branches):
            for _, result, condition in branches:
                if truth(condition, point):
                    return value(result, point)
            raise Undefined
        case ("Indicator", condition):
            return Fraction(truth(condition, point))
        case ("index", (name,), *indices):
            return _entry(point, name, [value(index, point) for index in indices])
        case ("g", argument):
            return _entry(point, "g", [value(argument, point)])
        case (op, *_) if op in MOMENTS:
            return _moment(point, tree)
        case ("Sum" | "Product" as op, body, bounds):
            return _fold("+" if op == "Sum" else "*", point, body, bounds)
        case ("diff", body, name):
            return _derivative(point, body, name)
        case ("limit", *args):
            return _limit(point, *args)
        case ("Integral", body, ("tuple", *_) as bounds):
            return _integral(point, body, bounds)
        case (name, *args) if name in _DEFINITIONS and len(args) <= 2:
            return value(
                parse(_DEFINITIONS[name]), dict(zip("AB", (value(a, point) for a in args), strict=False))
            )
        case (name, a):
            return _call(name, value(a, point))
    raise Unsure


def truth(tree, point):
    """`or` is true once either part is, and `and` false once either is, even if the other is undefined."""
    match tree:
        case ("True" | "False" as constant,):
            return constant == "True"
        case ("and" | "or" as op, *parts):
            outcomes = [outcome(part, point) for part in parts]
            if (op == "or") in outcomes:
                return op == "or"
            for trouble in (Unsure, Undefined):
                if trouble in outcomes:
                    raise trouble
            return op == "and"
        case ("not", a):
            return not truth(a, point)
        case ("=>" | "implied", a, b):
            return not truth(a, point) or truth(b, point)
        case ("<=>", a, b):
            return truth(a, point) == truth(b, point)
        case ("in" | "not in" as op, a, "Integers"):
            return _is_integer(value(a, point)) == (op == "in")
        case ("=", ("Integral", slope, str(name)), primitive):
            return _is_primitive(point, slope, name, primitive)
        case ("ForAll", formula, (_, name, first, last)):
            start, end = math.ceil(value(first, point)), _floor(value(last, point))
            # Of a long range the ends are tried, which can only show that it fails.
            indices = range(start, end + 1) if end - start <= _LONGEST else (start, start + 1, end - 1, end)
            each = ("and", *(("at", formula, (name,), Fraction(i)) for i in indices))
            return truth(each if end - start <= _LONGEST else (*each, ("unread",)), point)
        case ("at", formula, (name,), index):
            return truth(formula, point | {name: index})
        case ("every", formula, *indices):
            return _never_false(formula, point, indices, _INDICES)
        case ("increasing" | "convex" as shape, "g"):
            return _never_false(_SHAPES[shape], point, "AB", _ARGUMENTS)
        case ("independent", *variables):
            return _are_independent(point, variables)
        case (op, a, b) if op in _COMPARE:
            gap = _arithmetic("-", value(a, point), value(b, point))
            return _only([_COMPARE[op](sign, 0) for sign in _signs(gap)])
    raise Unsure


def _never_false(formula, point, variables, values):
    """A counterexample lists only some entries, so an instance that cannot be told does not count."""
    places = (dict(zip(variables, each, strict=True)) for each in product(values, repeat=len(variables)))
    return all(outcome(formula, point | place) in (True, Unsure) for place in places)


def _is_primitive(point, slope, name, primitive):
    """Where both are defined, an antiderivative is continuous, and has the slope unless it has a kink."""
    wanted, here = value(slope, point), value(primitive, point)
    for side in (1, -1):
        with suppress(Undefined, Unsure):
            near = (value(primitive, point | {name: _arithmetic("+", point[name], side * s)}) for s in _STEPS)
            if all(
                min(map(abs, _ends(gap))) > 1e-4 and 0 not in _signs(gap)
                for gap in (_arithmetic("-", each, here) for each in near)
            ):
                return False
    return truth(("=", "A", "B"), {"A": _derivative(point, primitive, name), "B": wanted})


def _are_independent(point, variables):
    outcomes = [(chance, point | at) for chance, at in point[WORLD].outcomes]

    def chance_of(*pairs):
        return sum(chance for chance, at in outcomes if all(value(n, at) == v for n, v in pairs))

    options = [{(name, value(name, at)) for _, at in outcomes} for name in variables]
    return all(chance_of(*pairs) == math.prod(map(chance_of, pairs)) for pairs in product(*options))


@lru_cache
def _uncovered(tree):
    """The names that its value may turn on at an outcome: those outside moments, and those after a bar."""
    if op_of(tree) in MOMENTS:
        return {each for each in tree[1 + MOMENTS[tree[0]] :] if isinstance(each, str)}
    if op_of(tree) in (None, "index"):
        return symbols(tree)
    return set() if tree[0] == "independent" else set().union(*map(_uncovered, tree[1:]))


def at_each_outcome(formula, point):
    """One stands for all if the formula is the same at each."""
    world = point[WORLD]
    outcomes = world.outcomes if _uncovered(formula) & world.random else world.outcomes[:1]
    return (point | at for _, at in outcomes)


def almost_surely(formula, point):
    """As `outcome`, but of all the outcomes of the point's world."""
    found = {outcome(formula, each) for each in at_each_outcome(formula, point)}
    return next(result for result in (False, Undefined, Unsure, True) if result in found)


def outcome(formula, point):
    """True, False, Undefined or Unsure."""
    try:
        return truth(formula, point)
    except (Undefined, Unsure) as trouble:
        return type(trouble)


def is_defined(formula, point):
    """True, False or Unsure. A relation is defined where its sides are, even if too close to call."""
    try:
        match formula:
            case ("=", ("Integral", slope, str()), primitive):
                value(slope, point), value(primitive, point)
            case (op, left, right) if op in _COMPARE:
                value(left, point), value(right, point)
            case _:
                truth(formula, point)
    except Undefined:
        return False
    except Unsure:
        return Unsure
    return True
