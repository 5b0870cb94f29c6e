"""Holds the verdict on a claim about arrays against the oracle."""

import ast
import re
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from random import Random

import numpy as np

import derivations as dv
from soundness.audit import Finding
from soundness.matrix_claims import SCALAR, names_in
from soundness.matrix_oracle import (
    Misfit,
    Undefined,
    Unsure,
    World,
    identity,
    inverse,
    matrix,
    number,
    parse,
    precisely,
    values,
)

_SIZES, _INDICES = "mnpd", "ijk"
_DRAWS, _POINTS, _TRIES = 24, 6, 30
_CHANCES = [Decimal(each) / 20 for each in (1, 3, 4, 12)]  # those of two independent coins


def _array(random, rows, columns, is_special):
    """Small entries make ties and singular matrices likely. Premises ask for the special kinds."""

    def plain(*shape):
        pool = random.choice(((0, 1), (-1, 0, 1, 2), range(-4, 6), range(-4, 6), (1, 2, 3)))
        return matrix([random.choices(pool, k=shape[1]) for _ in range(shape[0])])

    if not is_special:
        return plain(rows, columns) / random.choice((1, 1, 2))
    size = max(rows, columns)
    unit, square = identity(size), plain(size, size)
    turn = (unit - square + square.T).dot(inverse(unit + square - square.T))
    turn[:, 0] *= random.choice((1, -1))
    mask = unit * matrix([random.choices((0, 1), k=size)])
    shear = unit + np.triu(square, 1) + 0 * unit
    kinds = (
        square + square.T, square - square.T, square.dot(square.T), square.dot(square.T) + unit / 2, turn,
        turn.dot(mask).dot(turn.T), shear.dot(mask).dot(inverse(shear)), unit - 2 * mask, unit * square,
        -square.dot(square.T) - unit, square - square.sum(axis=0) / size, square / 20, 0 * unit, shear - unit,
    )  # fmt: skip
    return random.choice(kinds)[:rows, :columns]


def _holds(text, world):
    try:
        return all(values(parse(text), world))
    except Undefined:
        return False


def _conditions(claim):
    return [each for each in claim.premises if not each.startswith("random")]


def _draw(random, claim, sizes):
    """One name after the other, until the premises about those so far hold. None if that fails."""
    texts = " ".join((claim.statement, *claim.premises))
    groups = re.findall(r"(random|independent)\(([^)]*)\)", texts)
    coins = {
        name: place if word == "independent" else None
        for word, names in groups
        for place, name in enumerate(names.split(", "))
    }
    fixed = {name: number(size) for name, size in sizes.items()}
    fixed |= {name: number(random.randint(1, min(sizes.values()))) for name in _INDICES}
    world = World([dict(fixed) for _ in range(4 if coins else 1)], _CHANCES if coins else [1])
    given = dict(each.split(" = ") for each in claim.premises if re.match(r"\w+ = ", each))
    given = {name: text for name, text in given.items() if name not in names_in(text)}
    pending = _conditions(claim)

    def drawn(name, is_special):
        shape = claim.shapes.get(name) or claim.shapes.get(f"{name}[i]", SCALAR)
        rows, columns = (sizes.get(size) or int(size) for size in shape)
        if name not in claim.shapes and re.search(rf"\b{name}\[", texts):
            return [{i: _array(random, rows, columns, is_special) for i in range(9)}] * len(world.outcomes)
        found = [_array(random, rows, columns, is_special) for _ in world.outcomes]
        if name not in coins:
            return found[:1] * len(found)
        found = found if coins[name] is None else [found[k >> coins[name] & 1] for k in range(4)]
        center = sum(map(np.multiply, found, _CHANCES)) * is_special
        return [each - center for each in found]

    for name in [*sorted(names_in(claim.statement, *claim.premises) - fixed.keys() - given.keys()), *given]:
        due = [each for each in pending if names_in(each) <= {name, *world.outcomes[0]}]
        pending = [each for each in pending if each not in due]
        for turn in range(1 if name in given else _TRIES):
            found = values(parse(given[name]), world) if name in given else drawn(name, turn % 3 > 0)
            for outcome, value in zip(world.outcomes, found, strict=True):
                outcome[name] = value
            if all(_holds(each, world) for each in due):
                break
        else:
            return None
    return world if all(_holds(each, world) for each in pending) else None


def worlds(claim):
    """Points that meet the premises, with sizes up to 5."""
    random = Random(repr(claim))
    for turn in range(_DRAWS):
        largest = 5 if turn == 2 and "hessian" not in claim.statement else 3
        with suppress(Undefined, Unsure):
            if world := _draw(random, claim, {name: random.randint(1, largest) for name in _SIZES}):
                yield world


def fits(claim):
    """Whether the shapes fit where all sizes differ; None if that did not show."""
    loose, sizes = claim._replace(premises=()), dict(zip(_SIZES, (4, 5, 6, 7), strict=True))
    try:
        with precisely():
            values(parse(claim.statement), _draw(Random(0), loose, sizes))
    except Misfit:
        return False
    except (Undefined, Unsure):
        return None
    return True


def _value(tree):
    if isinstance(tree, ast.Call) and tree.func.id == "Matrix":
        return np.block([[_value(entry) for entry in row.elts] for row in tree.args[0].elts])
    return values(tree, World([{}], [1]))[0]


def _world_of(counterexample):
    trees = {name: parse(text) for name, text in counterexample.items()}
    chances = trees.pop("with probabilities", parse("[1]"))
    world = World([{} for _ in chances.elts], [_value(each)[0, 0] for each in chances.elts])
    for name, tree in trees.items():
        for place, outcome in enumerate(world.outcomes):
            value = _value(tree.elts[place] if isinstance(tree, ast.List) else tree)
            if member := re.fullmatch(r"(\w+)\[(\d+)\]", name):
                outcome.setdefault(member[1], {})[int(member[2])] = value
            else:
                outcome[name] = value
    return world


def _fault_of_refutation(claim, counterexample):
    world = _world_of(counterexample)
    if min(world.chances) <= 0 or round(sum(world.chances), 40) != 1:
        return "it has no distribution"
    for name, shape in claim.shapes.items():
        wanted = tuple(int(values(parse(size), world)[0][0, 0]) for size in shape)
        if name in world.outcomes[0] and world.outcomes[0][name].shape != wanted:
            return f"{name} has the wrong shape in {counterexample}"
    with suppress(Undefined):
        if all(_holds(each, world) for each in _conditions(claim)) and not all(
            values(parse(claim.statement), world)
        ):
            return ""
    return f"{counterexample} is no counterexample"


def _faults_of_proof(claim, provided):
    """One for each point that could be checked, empty if all is well there."""
    for world in worlds(claim):
        with suppress(Unsure, SyntaxError):
            try:
                yield "" if all(values(parse(claim.statement), world)) else f"proved, but false at {world}"
            except Undefined:
                if all(_holds(each, world) for each in provided):
                    yield f"proved, but undefined at {world}"


def is_false(claim):
    with precisely():
        return any("false" in fault for fault in islice(_faults_of_proof(claim, ()), _POINTS))


def audit(claim, **limits):
    try:
        verdict = dv.prove(claim.statement, claim.assumptions, **limits)
    except dv.InputError as error:
        is_unfair = "shapes do not fit" in str(error) and fits(claim)
        return Finding("refused", f"refused: {error}" * bool(is_unfair))
    status = str(verdict.status)
    if status == "undecided" or any(" in " in guess or "as matrices" in guess for guess in verdict.guesses):
        return Finding(status)
    try:
        with precisely():
            if status == "refuted":
                return Finding(status, _fault_of_refutation(claim, verdict.counterexample), True)
            faults = list(islice(_faults_of_proof(claim, verdict.provided), _POINTS))
            return Finding(status, max(faults, default=""), bool(faults))
    except Unsure:
        return Finding(status)
    except Misfit:
        return Finding(status, "it has a verdict, but its shapes do not fit")
