"""The oracle's own formulas: tuples `(op, *args)`, with names as strings and numbers as Fractions.

Text is read with Python's `ast`, so nothing here shares code with the package.
"""

import ast
import re
from fractions import Fraction
from functools import cache, lru_cache, reduce

RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
INFIX = (*RELATIONS, "+", "-", "*", "/", "**", "and", "or", "=>", "<=>", "in", "not in")
_SPELLING = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.And: "and", ast.Or: "or",
    ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.In: "in", ast.NotIn: "not in", ast.USub: "neg", ast.Not: "not",
    ast.BitAnd: "and", ast.BitOr: "or", ast.Invert: "not",
}  # fmt: skip
# For each moment, how many operands come before what it is given: E(A, Y, X > 0) is E[A | Y, X > 0].
MOMENTS = {"E": 1, "Var": 1, "Cov": 2, "P": 1}
_RANGED = ("Sum", "Product", "ForAll", "Integral")
_RELATION_CALLS = {"Eq": "=", "Ne": "!=", "Contains": "in"}


@cache
def parse(text):
    for arrow in ("<=>", "=>"):
        if f" {arrow} " in text:
            return (arrow, *map(parse, text.split(f" {arrow} ", 1)))
    source = re.sub(r" = ", " == ", text.strip())
    return _tree(ast.parse(source, mode="eval").body, source)


def _tree(node, source):
    def each(*nodes):
        return tuple(_tree(part, source) for part in nodes)

    match node:
        case ast.Name(name):
            return name
        case ast.Constant(bool(value) | str(value)):
            return (repr(value),)
        case ast.Constant():
            return Fraction(ast.get_source_segment(source, node))
        case ast.UnaryOp(op, operand):
            return (_SPELLING[type(op)], *each(operand))
        case ast.BinOp(left, op, right):
            return (_SPELLING[type(op)], *each(left, right))
        case ast.BoolOp(op, values):
            return reduce(lambda a, b: (_SPELLING[type(op)], a, b), each(*values))
        case ast.Compare(left, ops, rights):
            sides = each(left, *rights)
            links = [(_SPELLING[type(op)], *sides[i : i + 2]) for i, op in enumerate(ops)]
            return reduce(lambda a, b: ("and", a, b), links)
        case ast.Call(ast.Name("Subs"), _):
            raise SyntaxError(source)
        case ast.Call(ast.Name(name), args):
            return (_RELATION_CALLS.get(name, name), *each(*args))
        case ast.Tuple(parts):
            return ("tuple", *each(*parts))
        case ast.Subscript(ast.Name(name), ast.Tuple(indices)):
            return ("index", (name,), *each(*indices))
        case ast.Subscript(ast.Name(name), index):
            return ("index", (name,), *each(index))
    raise SyntaxError(source)


def show(tree):
    """Plain text, with brackets around every operand that is not atomic."""
    if not isinstance(tree, tuple):
        return str(tree)
    op, *args = tree
    if not args:
        return op
    if op == "known":
        return show(args[0])
    if op in INFIX:
        return f"{_operand(args[0])} {op} {_operand(args[1])}"
    if op in ("neg", "not"):
        return ("-" if op == "neg" else "not ") + _operand(args[0])
    if op == "index":
        return f"{show(args[0])}[{', '.join(map(show, args[1:]))}]"
    if op in MOMENTS:
        halves = (", ".join(map(show, half)) for half in (args[: MOMENTS[op]], args[MOMENTS[op] :]) if half)
        return ("E[{}]" if op == "E" else op + "({})").format(" | ".join(halves))
    return f"{'' if op == 'tuple' else op}({', '.join(map(show, args))})"


def _operand(tree):
    if isinstance(tree, Fraction):
        atomic = tree >= 0 and tree.denominator == 1
    else:
        atomic = isinstance(tree, str) or tree[0] not in (*INFIX, "neg", "not", "known")
    return show(tree) if atomic else f"({show(tree)})"


def fill(tree, values):
    """Replace names, bound or not."""
    if isinstance(tree, tuple):
        return (tree[0], *(fill(arg, values) for arg in tree[1:]))
    return values.get(tree, tree)


def names(tree):
    if isinstance(tree, tuple):
        return set().union(*map(names, tree[1:]))
    return {tree} if isinstance(tree, str) else set()


def nodes(tree, path=()):
    """The path and subtree of every part."""
    yield path, tree
    for place in range(1, len(tree)) if isinstance(tree, tuple) else ():
        yield from nodes(tree[place], (*path, place))


def op_of(tree):
    return tree[0] if isinstance(tree, tuple) else None


@lru_cache
def symbols(tree):
    """Its names, and those of its indexed families."""
    return frozenset(names(tree) | {part[1][0] for _, part in nodes(tree) if op_of(part) == "index"})


def bound_by(tree):
    """The variable of a sum, product, integral or ForAll with a range; None for any other tree."""
    return tree[2][1] if op_of(tree) in _RANGED and op_of(tree[2]) == "tuple" else None


def operands(tree, path=()):
    """As `places`, but also within calculus and moments, and never an index, a bound or a condition."""
    op = op_of(tree)
    if op not in (*RELATIONS, "and", "or", "not", "=>", "<=>", "tuple", "in", "True", "ForAll"):
        yield path, tree
    if op in (None, "known", "index", "in", "limit"):
        return
    for place in range(1, 2 if op in (*_RANGED, "diff") else 1 + MOMENTS.get(op, len(tree) - 1)):
        yield from operands(tree[place], (*path, place))


def places(tree, path=()):
    """The path and subtree of each real-valued part that may be replaced without breaking the syntax."""
    op = tree[0] if isinstance(tree, tuple) else None
    if op not in (*RELATIONS, "and", "or", "not", "=>", "<=>", "tuple", "in", "True") and tree != "oo":
        yield path, tree
    if op is None or op in ("known", "index", "in", "diff", "limit", "Integral"):
        return
    for place in (1,) if op in ("Sum", "Product", "root") else range(1, len(tree)):
        yield from places(tree[place], (*path, place))


def put(tree, path, new):
    if not path:
        return new
    return (*tree[: path[0]], put(tree[path[0]], path[1:], new), *tree[path[0] + 1 :])
