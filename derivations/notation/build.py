"""Constructions that every reader shares, so that one notion gives one term in all notations."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise

from ..errors import InputError
from ..kernel import (
    INFINITY,
    MINUS_INFINITY,
    PROBABILITY_OPS,
    TRUE,
    Function,
    Head,
    Term,
    all_of,
    any_of,
    apply,
    bind,
    call,
    diff,
    for_all,
    num,
    relation,
    substitute,
    subterms,
    var,
)
from .limits import MAX_DEPTH, TOO_DEEP, within_limits


def known_call(function: Function, written: str, args: Sequence[Term]) -> Term:
    if function.name == "log" and len(args) == 2 and written == "log":
        return call("logb", *args)
    if len(args) != function.arity and (function.arity is not None or len(args) < 2):
        wanted = {None: "two or more arguments", 1: "one argument"}.get(function.arity)
        raise InputError(f"{written} takes {wanted or f'{function.arity} arguments'}, not {len(args)}")
    return call(function.name, *args)


def no_such_function(name: str, known: Iterable[str], times: str = "*") -> InputError:
    near = get_close_matches(name[:40], sorted(known), n=3)
    suggestion = f" (did you mean {' or '.join(near)}?)" if near else ""
    return InputError(
        f"the function {name[:40]} is not known{suggestion}; write {times} for a product, and name an "
        "arbitrary function by one letter, such as f, g1, phi or L_exp"
    )


def application(head: Head, args: Sequence[Term], shapes: dict[str, tuple[int, bool]]) -> Term:
    """An unknown function or an indexed variable. `shapes` keeps how each name was used before."""
    shape = len(args), head.indexed
    if not args or shapes.setdefault(head.name, shape) != shape:
        raise InputError(
            f"{head.name} needs the same number and kind of arguments throughout; if a product is meant, "
            "write its sign, as in a*(b + c)"
        )
    return apply(head, *args)


def polygamma(order: Term, argument: Term) -> Term:
    if order.op != "num" or order.data not in (0, 1):
        raise InputError("polygamma is known for the orders 0 and 1 only")
    return call("trigamma" if order.data else "digamma", argument)


def derivative_order(order: Term) -> int:
    if order.op != "num" or order.data.q != 1 or order.data < 1:
        raise InputError("the order of a derivative must be a positive whole number, such as 2")
    if order.data > MAX_DEPTH:
        raise InputError(TOO_DEEP)
    return int(order.data.p)


def is_entry(term: Term) -> bool:
    """Whether it is an entry of an indexed variable, such as z[k]."""
    return term.op == "apply" and bool(term.data.indexed)


def names_in(term: Term) -> frozenset[str]:
    """Its free variables and its indexed ones."""
    return term.free.union(part.data.name for part in subterms(term) if is_entry(part))


def derivative(body: Term, by: str | Term, order: int) -> Term:
    """`by` is a variable, its name, or an entry of an indexed variable."""
    by = var(by) if isinstance(by, str) else by
    for _ in range(order):
        body = within_limits(Term("partial", (body, by)) if is_entry(by) else diff(body, by.data))
    return body


def gradient(op: str, body: Term, by: Term) -> Term:
    """A gradient or a hessian."""
    if by.op != "var":
        raise InputError(f"a {op} is taken by the name of a vector or a matrix, as in grad(f, w)")
    return bind(op, by.data, body, by)


def matrix(rows: Sequence[Sequence[Term]]) -> Term:
    if len({len(row) for row in rows}) != 1 or not rows[0]:
        raise InputError("the rows of a matrix must have one length, so that it has a shape")
    return Term("matrix", tuple(entry for row in rows for entry in row), len(rows[0]))


def universal(formula: Term, name: str, bounds: Sequence[Term] = ()) -> Term:
    """For all reals, or for all integers between two bounds."""
    if any(name in bound.free for bound in bounds):
        raise InputError(f"the index {name} stands in its own bounds; rename one of the two")
    return within_limits(
        for_all(name, bounds[0], bounds[1], formula) if bounds else bind("forall", name, formula)
    )


def declaration(word: str, names: Sequence[Term]) -> Term:
    if word == "independent" and (len(names) < 2 or len(set(names)) < len(names)):
        raise InputError("independence is stated of two or more different names, as in independent(X, Y)")
    return Term("declare", tuple(names), word)


def array(element: Term, sizes: Sequence[Term]) -> Term:
    element = element.args[0] if element.op == "array" else element
    if element.op != "var" and not (
        element.op == "apply" and all(index.op == "var" for index in element.args)
    ):
        raise InputError(
            "only a bare name, a family or a function can be declared a vector or a matrix, "
            "as in x in Vectors(n) or x[i] in Vectors(n)"
        )
    if names := element.free & all_of(*sizes).free:
        raise InputError(f"{min(names)} stands in its own size; rename one of the two")
    return Term("declare", (element, *sizes), "array")


def limit(body: Term, name: str, point: Term, side: int) -> Term:
    """Infinity has only one side, so a limit there always gets side 0."""
    return bind("limit", name, body, point, num(0 if point in (INFINITY, MINUS_INFINITY) else side))


def evaluated_at(body: Term, values: Mapping[str, Term]) -> Term:
    if not body.ops.isdisjoint(PROBABILITY_OPS) and any(
        part.op in PROBABILITY_OPS and not part.free.isdisjoint(values) for part in subterms(body)
    ):
        raise InputError("cannot substitute into a probability or an expectation; write the value in place")
    for part in subterms(body) if "partial" in body.ops else ():
        incoming = (values[name] for name in part.free & values.keys()) if part.op == "partial" else ()
        if any(
            each.data == part.args[1].data for value in incoming for each in subterms(value) if is_entry(each)
        ):
            raise InputError("cannot substitute an entry into a derivative by an entry of the same variable")
    return within_limits(substitute(body, values))


def equivalence(formulas: Sequence[Term]) -> Term:
    return all_of(*(Term("iff", pair) for pair in pairwise(formulas)))


def in_set(element: Term, members: Iterable[Term]) -> Term:
    return any_of(*(relation(element, "=", member) for member in members))


def in_reals(element: Term) -> Term:
    if element.op not in ("var", "apply"):
        raise InputError("only a variable can be declared real; state where the expression is defined")
    return TRUE


def in_interval(element: Term, lower: Term, upper: Term, lower_open: bool, upper_open: bool) -> Term:
    if (lower == MINUS_INFINITY and not lower_open) or (upper == INFINITY and not upper_open):
        raise InputError("variables are real, so an interval is open at infinity: write [0, oo)")
    bounds = []
    if lower != MINUS_INFINITY:
        bounds.append(relation(lower, "<" if lower_open else "<=", element))
    if upper != INFINITY:
        bounds.append(relation(element, "<" if upper_open else "<=", upper))
    return all_of(*bounds) if bounds else in_reals(element)
