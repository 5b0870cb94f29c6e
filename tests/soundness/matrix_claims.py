"""Claims about arrays: the laws of matrix_laws.txt, with terms in the place of names, and with slips."""

import ast
import re
from copy import deepcopy
from pathlib import Path
from random import Random
from typing import NamedTuple

from soundness.matrix_oracle import parse, text_of

SCALAR = ("1", "1")
_SQUARE_PREMISES = (
    "{A} = {A}.T", "{A} = -{A}.T", "{A} @ {A} = {A}", "{A}.T @ {A} = eye({n})", "{A} @ {A} = eye({n})",
    "{A} @ {A} = 0", "positive_definite({A})", "positive_semidefinite({A})", "det({A}) != 0", "det({A}) = 0",
    "tr({A}) = 0", "positive_definite(-{A})", "{A} @ ones({n}) = ones({n})",
)  # fmt: skip
_PREMISES = (
    "{A}.T @ {A} = eye({n})",
    "{A} != 0",
    "norm({A}) <= 1",
    "det({A}.T @ {A}) != 0",
    "ones({m}).T @ {A} = 0",
)
_ORDERS = (ast.Eq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.NotEq)


class MatrixClaim(NamedTuple):
    """`shapes` has rows and columns for each array. A family of arrays is listed as x[i]."""

    family: str
    statement: str
    premises: tuple
    shapes: dict

    @property
    def assumptions(self):
        spaces = (
            f"{name} in Vectors({rows})" if columns == "1" else f"{name} in Matrices({rows}, {columns})"
            for name, (rows, columns) in self.shapes.items()
        )
        return [*spaces, *self.premises]


def claim_of(line, family=""):
    statement, _, rest = line.partition(" :: ")
    premises, shapes = [], {}
    for part in filter(None, rest.split("; ")):
        if match := re.fullmatch(r"([\w\[\] ]+): (\w+)(?:,(\w+))?", part):
            shapes |= dict.fromkeys(match[1].split(), (match[2], match[3] or "1"))
        else:
            premises.append(part)
    return MatrixClaim(family, statement, tuple(premises), shapes)


def _laws():
    for section in Path(__file__).with_name("matrix_laws.txt").read_text().split("\n## ")[1:]:
        family, *lines = section.splitlines()
        yield from (claim_of(line, family) for line in lines)


LAWS = list(_laws())


def names_in(*texts):
    trees = [node for text in texts for node in ast.walk(parse(text))]
    called = {node.func.id for node in trees if isinstance(node, ast.Call)}
    return {node.id for node in trees if isinstance(node, ast.Name)} - called - {"E", "Integers"}


def _term(random, shapes, shape, depth):
    """A random term of this shape. It adds the names that it needs to `shapes`."""
    rows, columns = shape

    def part(*of):
        return _term(random, shapes, of, depth - 1)

    if depth <= 0:
        known = [name for name, own in shapes.items() if own == shape and "[" not in name]
        if shape == SCALAR:
            return random.choice(("r", "2", "s"))
        if known and random.random() < 0.7:
            return random.choice(known)
        shapes[name := f"{'h' if columns == '1' else 'G'}{len(shapes)}"] = shape
        return name
    size = random.choice(sorted({each for own in shapes.values() for each in own}))
    options = [
        lambda: f"({part(*shape)} {random.choice('+-')} {part(*shape)})",
        lambda: f"({part(*SCALAR)}*{part(*shape)})",
        lambda: f"({part(rows, size)} {'*' if size == '1' in shape else '@'} {part(size, columns)})",
        lambda: f"({part(columns, rows)}).T",
    ]
    if shape == SCALAR:
        options += [lambda: f"{random.choice(('tr', 'det', 'norm'))}({part(size, size)})"] * 3
    elif rows == columns:
        options += [
            lambda: f"inv({part(*shape)})",
            lambda: f"diag({part(rows, '1')})",
            lambda: f"eye({rows})",
        ]
    elif columns == "1":
        options += [lambda: f"ones({rows})", lambda: f"exp({part(*shape)})"]
    return random.choice(options)()


def _with_names(text, values):
    return re.sub(r"(?<![\w.])\w+\b(?!\()", lambda match: values.get(match[0], match[0]), text)


def instance(random, claim):
    """With a term in the place of an array about which nothing is assumed."""
    moved = re.findall(r", (\w+)(?:\[\w\])?\)", claim.statement)
    free = sorted(claim.shapes.keys() & names_in(claim.statement) - names_in(*claim.premises) - set(moved))
    if not free:
        return claim
    name, shapes = random.choice(free), dict(claim.shapes)
    value = _term(random, shapes, shapes[name], random.choice((1, 1, 2)))
    return claim._replace(statement=_with_names(claim.statement, {name: f"({value})"}), shapes=shapes)


def resized(random, claim):
    """With one size made equal to another, or a number. Square matrices let more slips fit."""
    sizes = sorted({size for shape in claim.shapes.values() for size in shape if size.isalpha()})
    if not sizes:
        return claim
    change = {random.choice(sizes): random.choice((*sizes, *sizes, "1", "2", "3"))}
    return claim._replace(
        statement=_with_names(claim.statement, change),
        premises=tuple(_with_names(each, change) for each in claim.premises),
        shapes={name: tuple(change.get(size, size) for size in own) for name, own in claim.shapes.items()},
    )


def with_premise(random, claim):
    name = random.choice(sorted(claim.shapes))
    rows, columns = claim.shapes[name]
    premise = random.choice(_SQUARE_PREMISES if rows == columns else _PREMISES).format(
        A=name, m=rows, n=columns
    )
    return claim if "[" in name else claim._replace(premises=(*claim.premises, premise))


def _slips(random, node, shapes):
    if isinstance(node, ast.Attribute):
        yield node.value
    elif isinstance(node, ast.Name) and node.id in shapes:
        yield ast.Attribute(node, "T")
        yield ast.Name(
            random.choice([name for name in shapes if shapes[name] == shapes[node.id] and "[" not in name])
        )
    elif isinstance(node, ast.Constant):
        yield ast.Constant(node.value + 1)
    elif isinstance(node, ast.BinOp):
        yield from (ast.BinOp(node.right, node.op, node.left), random.choice((node.left, node.right)))
        if isinstance(node.op, ast.Add | ast.Sub):
            yield ast.BinOp(node.left, ast.Sub() if isinstance(node.op, ast.Add) else ast.Add(), node.right)
    elif isinstance(node, ast.Compare):
        yield ast.Compare(node.left, [random.choice(_ORDERS)()], node.comparators)
    elif isinstance(node, ast.Tuple) and len(node.elts) == 2:
        yield ast.Tuple(node.elts[::-1])
    elif isinstance(node, ast.Call) and node.func.id.startswith("positive"):
        yield ast.Call(ast.Name("positive_definite"), node.args, [])
    elif isinstance(node, ast.Call) and node.func.id in ("inv", "abs", "exp", "log"):
        yield node.args[0]


def slipped(random, claim):
    """With one small edit, or with one premise less or weaker. It may still be true, or be ill-shaped."""
    own = [each for each in claim.premises if not each.startswith("random")]
    if own and random.random() < 0.35:
        dropped = random.choice(own)
        weaker = dropped.replace("_definite", "_semidefinite").replace(" > ", " >= ")
        weaker = weaker.replace("independent", "random")
        kept = (weaker if each == dropped else each for each in claim.premises)
        return claim._replace(premises=tuple(each for each in kept if each != dropped))
    tree = deepcopy(parse(claim.statement))
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    fixed = [
        part
        for node in calls
        if node.func.id in ("grad", "hessian", "diff")
        for part in ast.walk(node.args[1])
    ]
    nodes = (node for node in ast.walk(tree) if node not in fixed)
    old, new = random.choice([(node, each) for node in nodes for each in _slips(random, node, claim.shapes)])

    class Edit(ast.NodeTransformer):
        def visit(self, node):
            return new if node is old else self.generic_visit(node)

    return claim._replace(statement=text_of(Edit().visit(tree)))


def numbered(number):
    random = Random(number)
    claim = random.choice(LAWS)
    for change, chance in (
        (resized, 0.4),
        (instance, 0.6),
        (with_premise, 0.3),
        (slipped, 0.6),
        (slipped, 0.1),
    ):
        claim = change(random, claim) if random.random() < chance else claim
    return claim
