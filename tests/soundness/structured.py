"""Random claims in the forms that need a reading: random names, families, and antiderivatives."""

from fractions import Fraction

from soundness.generation import LOOSER, TIGHTER, Claim, slope, term
from soundness.laws import SLOPES
from soundness.structured_laws import ANTIDERIVATIVES, INDEXED, RANDOM
from soundness.trees import MOMENTS, bound_by, fill, names, nodes, op_of, operands, parse, put


def _forms(*texts):
    return tuple(map(parse, texts))


_RANDOM_TERMS = _forms(
    "A", "A", "A", "A", "A**2", "A + B", "A*B", "K*A", "A - K", "abs(A)", "2*A - B", "exp(A)", "1/A"
)
_CONSTANT_TERMS = _forms("a", "a", "b", "2", "-1", "1/2", "a + 1", "a*b", "a**2", "0")
_EVENTS = _forms("A > 0", "A <= a", "A = 1", "A < B", "A >= 0 and B > 0", "A != 0")
_SUMMANDS = _forms("P", "P", "P**2", "P*Q", "(P - Q)**2", "exp(P)", "a*P + Q", "Q*log(P)", "Q/P", "P**3")
_SLIPS = _forms("-A", "A + 1", "2*A", "abs(A)", "A**2", "a*A", "A + 1/10**30", "max(A, -1)")
_JUMPS = _forms(
    "A + Indicator(x > B)", "A + sign(x - B)", "A + floor(x)", "A + Indicator(x = B)", "A + 0**(x**2)",
    "A*sign(x)", "A + x/abs(x)", "A + y*Indicator(x >= B)",
)  # fmt: skip
_OTHER_NAME = {"X": "YZa", "Y": "XZ", "Z": "XY", "a": "bX", "k": "mn", "m": "nk", "n": "m"}


def _random_holes(random):
    def of(forms, variables):
        holes = {
            "A": random.choice(variables),
            "B": random.choice(variables),
            "K": random.choice(_CONSTANT_TERMS),
        }
        return fill(random.choice(forms), holes)

    holes = {hole: of(_RANDOM_TERMS, each) for hole, each in (("A", "XXY"), ("B", "XYZ"), ("V", "Y"))}
    holes |= {"U": fill(of(_RANDOM_TERMS, "X"), {"a": "b"}), "K": random.choice(_CONSTANT_TERMS)}
    return holes | {event: of(_EVENTS, "XY") for event in "QR"}


def _indexed_holes(random):
    summand = random.choice(_SUMMANDS)

    def at(tree, index):
        return fill(tree, {"P": parse(f"p[{index}]"), "Q": parse(f"q[{index}]")})

    holes = {f"T{index}": at(summand, index) for index in "ijk"}
    return holes | {"Dk": at(slope(summand, "P"), "k"), "K": random.choice(_CONSTANT_TERMS)}


def _antiderivative(random):
    if random.randrange(2):
        holes = {"K": term(random, 0, "y")}
        return [fill(part, holes) for part in random.choice(ANTIDERIVATIVES)]
    primitive = (random.choice("+*"), "x", term(random, random.randint(1, 2), "xxy", tuple(SLOPES)))
    return [("=", ("Integral", slope(primitive, "x"), "x"), ("+", primitive, term(random, 0, "y")))]


def true_claim(random, family):
    if family == "antiderivatives":
        statement, *assumptions = _antiderivative(random)
    else:
        holes = _random_holes(random) if family in RANDOM else _indexed_holes(random)
        statement, *assumptions = (fill(part, holes) for part in random.choice((RANDOM | INDEXED)[family]))
    whole = [
        ("in", name, "Integers") for name in sorted(names(("and", statement, *assumptions)) & set("kmn"))
    ]
    return Claim(family, statement, (*whole, *assumptions))


def _weakened(random, premise):
    """The premise with less in it, or None for none."""
    match premise:
        case ("every" | "ForAll" as op, (relation, *sides), *rest) if relation in LOOSER:
            return (op, (LOOSER[relation], *sides), *rest)
        case ("independent", *variables):
            return ("independent", *random.sample("XYZ", 2)) if len(variables) > 2 else parse("Cov(X, Y) = 0")
        case (op, left, right) if op in LOOSER:
            return (LOOSER[op], left, right)
    return None


def _changed(random, part):
    """Other things that a writer might have put for this part."""
    op = op_of(part)
    if op in MOMENTS:
        count = 1 + MOMENTS[op]
        yield part[:count] if len(part) > count else (*part, random.choice("YZ"))
        if op != "P":
            yield part[1]
            yield ("Var" if op == "E" else "E", part[1], *part[count:])
    if op == "index":
        yield (*part[:-1], random.choice((("+", part[-1], Fraction(1)), Fraction(1), "n")))
        yield (
            (op, part[1], *part[:1:-1])
            if len(part) > 3
            else (op, ("q" if part[1] == ("p",) else "p",), part[2])
        )
    if bound_by(part):
        end = random.choice((2, 3))
        yield put(part, (2, end), (random.choice("+-"), part[2][end], Fraction(1)))
    if part in ("X", "Y", "Z"):
        yield ("E", part)
    if isinstance(part, str) and part in _OTHER_NAME:
        yield random.choice(_OTHER_NAME[part])


def _slipped(random, claim):
    statement, kind = claim.statement, random.randrange(6)
    if claim.family == "antiderivatives":
        slip = random.choice(_JUMPS if kind else _SLIPS)
        return put(statement, (2,), fill(slip, {"A": statement[2], "B": term(random, 0, "y"), "a": "y"}))
    if kind == 0 and statement[0] in TIGHTER and statement[0] != "=":
        return (TIGHTER[statement[0]], *statement[1:])
    parts = [
        *operands(statement),
        *((path, part) for path, part in nodes(statement) if op_of(part) == "ForAll"),
    ]
    changes = [(path, new) for path, part in parts for new in _changed(random, part)]
    if kind < 2 or not changes:
        path, part = random.choice(list(operands(statement)))
        return put(statement, path, fill(random.choice(_SLIPS), {"A": part}))
    return put(statement, *random.choice(changes))


def with_less(random, assumptions):
    """With one premise dropped or weakened. That an index is whole stays."""
    place = random.choice([place for place, each in enumerate(assumptions) if each[0] != "in"])
    weaker = random.randrange(2) and _weakened(random, assumptions[place])
    return (*assumptions[:place], *([weaker] if weaker else []), *assumptions[place + 1 :])


def mutant(random, claim):
    if all(each[0] == "in" for each in claim.assumptions) or random.randrange(2):
        return claim._replace(statement=_slipped(random, claim), true=False)
    return claim._replace(assumptions=with_less(random, claim.assumptions), true=False)


def any_claim(random, family):
    claim = true_claim(random, family)
    return mutant(random, claim) if random.randrange(5) >= 2 else claim
