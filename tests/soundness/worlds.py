"""Points for the structured claims: tables for families, and finite distributions for random names.

They are drawn from kinds that meet the usual premises, such as positive, centred or independent.
"""

from fractions import Fraction
from itertools import product

from soundness.oracle import WORLD, Undefined, Unsure, World, value
from soundness.trees import parse


def _numbers(text):
    return tuple(map(Fraction, text.split()))


_ANY = _numbers("0 1 -1 2 -2 1/2 -1/2 3 -3 1/3 5")
_POOLS = (_ANY, _ANY, *map(_numbers, ("0 0 1 2 1/2 5", "1 2 1/3 4", "0 1", "-1 1", "0 1/2 1 1", "0 -1 -2")))
_SIZES, _CONSTANTS = _numbers("1 2 2 3 3 0 -1"), _numbers("0 0 1 1 -1 2 1/2 1/2 -2 3 1/3")
_FUNCTIONS = tuple(
    parse(f"Lambda(t, {body})") for body in ("t**2", "t**3", "abs(t)", "max(t, 0)", "-t", "-t**2", "1")
)
_LONGEST_FAMILY = 7


class Table(dict):
    """A family whose entries are drawn when they are first asked for."""

    def __init__(self, draw):
        self.draw = draw

    def __missing__(self, indices):
        return self.setdefault(indices, self.draw(*indices))

    __hash__ = object.__hash__

    def __repr__(self):
        return ", ".join(f"{'/'.join(map(str, at))}: {entry}" for at, entry in sorted(self.items()))


def _family(random, size):
    pool, scale, kind = random.choice(_POOLS), random.choice(_ANY), random.randrange(8)
    inside = Table(lambda *_: random.choice(pool))
    if kind < 2 and size >= 1 and (total := sum(inside[Fraction(i),] for i in range(1, int(size) + 1))):
        return Table(lambda *at: inside[at] / total)
    if kind == 2:
        return Table(lambda *at: inside[at] if all(1 <= i <= size for i in at) else random.choice(_ANY))
    return Table(lambda *at: scale * 2 ** at[0]) if kind == 3 else inside


def _outcomes(random, variables):
    """Pairs of a weight and, for each variable, which of its values it takes."""
    kind = random.choice((0, 0, 0, 0, 2, 3, 4)) if len(variables) <= 3 else 0
    if kind == 0:
        weights = [random.randint(1, 3) for _ in range(random.randint(2, 5))]
        return [(weight, [random.randrange(3) for _ in variables]) for weight in weights]
    if kind == 2:  # any two are independent, and the three are not
        return [(1, [a, b, a ^ b]) for a, b in product((0, 1), repeat=2)]
    odds = [random.randint(1, 3) for _ in range(3)]
    rows = product((0, 1), (0, 1), (0, 1) if kind == 3 and len(variables) == 3 else (0,))
    return [
        (odds[0] ** a * odds[1] ** b * odds[2] ** c, [a, b, c if kind == 3 else a + b]) for a, b, c in rows
    ]


def _world(random, variables, mean):
    if "S" in variables:
        variables = [*(n for n in variables if n != "S"), *(f"S[{i}]" for i in range(_LONGEST_FAMILY - 1))]
    rows = _outcomes(random, variables)
    total, columns = sum(weight for weight, _ in rows), {}
    pool, is_centred = random.choice(_POOLS), random.randrange(3) == 0
    for place, name in enumerate(variables):
        pool = random.choice(_POOLS) if "[" not in name and random.randrange(2) else pool
        values = [random.choice(pool) for _ in range(3)]
        column = [values[choices[place]] for _, choices in rows]
        shift = mean - sum(w * v for (w, _), v in zip(rows, column, strict=True)) / total if is_centred else 0
        columns[name] = [each + shift for each in column]
    return World(
        [(Fraction(w, total), {n: c[row] for n, c in columns.items()}) for row, (w, _) in enumerate(rows)]
    )


def draw(random, claim, variables):
    """A point at which `variables` are random. An equation such as Z = a*X is met by setting Z."""
    point = {name: random.choice(_CONSTANTS) for name in "abxyXYZ"}
    point |= {name: random.choice(_SIZES) for name in "kmn"} | {"g": random.choice(_FUNCTIONS)}
    point |= {name: _family(random, point["n"]) for name in "pqwS"}
    if not variables:
        return point | {WORLD: World([(Fraction(1), {})])}
    world = _world(random, variables, random.choice((point["a"], 0)))
    for op, left, *right in claim.assumptions:
        for _, at in world.outcomes if op == "=" and left in variables else ():
            try:
                at[left] = value(right[0], point | at)
            except (Undefined, Unsure):
                break
    return point | {WORLD: world}
