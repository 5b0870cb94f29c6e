"""Sums, limits, integrals, derivatives and evaluation brackets, as people write them."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from ...kernel import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    TRUE,
    ZERO,
    Head,
    Term,
    add,
    all_of,
    apply,
    bind,
    cases,
    diff,
    is_infinite,
    rewrite,
    var,
)
from ...notation import build
from ...notation.latex.calculus import DIFFERENTIALS
from ...notation.latex.parser import Factor
from ...notation.latex.symbols import base_name
from ...notation.parser import RELATION, SUM
from . import opaque, ranges, symbols
from .atoms import (
    derivative_by,
    instantiate,
    is_indexed,
    is_name,
    label,
    name_of,
    named_range,
    parts,
    with_bound,
)
from .parser import CLOSERS, OPENERS, MemberParser
from .vocabulary import is_list, is_lone

_DERIVATIVE_SIGNS = DIFFERENTIALS | {r"\partial"}
_ARROWS = {r"\to": 0, r"\downarrow": 1, r"\uparrow": -1}
_ENDS = frozenset(("", ",", "=", "&", r"\\", r"\end{cases}", r"\evaluated"))
_BINDERS = frozenset((r"\sum", r"\prod", r"\lim"))


def later_terms(reader: MemberParser) -> list[list[str]]:
    """The tokens of each further term of the sum that goes on here."""
    terms: list[list[str]] = []
    depth = 0
    for index in range(reader.at, len(reader.tokens) if reader.peek() in ("+", "-") else 0):
        token = reader.tokens[index]
        depth += (token in OPENERS) - (token in CLOSERS)
        if depth < 0 or (depth == 0 and (token in _ENDS or (reader.in_integrand and token in DIFFERENTIALS))):
            break
        if depth == 0 and token in ("+", "-") and not (terms and terms[-1][-1] in ("+", "-", "*", "/")):
            terms.append([])
        terms[-1].append(token)
    return terms


def _reach(reader: MemberParser, first: Term, name: str, operator: str, *, by_use: bool = True) -> Term:
    """An operator takes the product after it, and the further terms that use its variable."""
    later, is_plain = later_terms(reader), by_use and "_" not in name.removesuffix("_prime")
    own = next((place for place, term in enumerate(later) if _BINDERS & {*term}), len(later))
    count = max((n for n, term in enumerate(later[:own], 1) if is_plain and mentions(term, name)), default=0)
    if count and reader.prefers(f"{operator} reaches only to the next + or -"):
        count = 0
    elif count < own and reader.prefers(f"{operator} reaches to the end of the sum"):
        count = own
    return with_further_terms(reader, first, count)


def mentions(tokens: list[str], name: str) -> bool:
    """Whether the letter of this name occurs, with a prime if the name has one."""
    letter, is_primed = name.partition("_")[0], name.endswith("_prime")
    pairs = pairwise([*tokens, ""])
    return any(base_name(token) == letter and (after == "'" or not is_primed) for token, after in pairs)


def with_further_terms(reader: MemberParser, first: Term, count: int) -> Term:
    terms = [first]
    for _ in range(count):
        if reader.peek() in ("+", "-"):
            terms.append(reader.expression(SUM) if reader.take() == "+" else -reader.expression(SUM))
    return add(*terms)


def _body(reader: MemberParser, name: str, operator: str) -> Term:
    outer, reader.indices = reader.indices, reader.indices | {name}
    factors = reader.factors()
    last = max((n for n, factor in enumerate(factors, 1) if name in factor.term.free), default=1)
    if operator == "a product" and last < len(factors):
        is_closed = reader.tokens[factors[0].start] in ("(", "[") or bool(factors[last].operator)
        is_apart = is_closed or not factors[last].term.ops.isdisjoint(("product", "sum"))
        if is_apart != reader.prefers("a product sign reaches over a different number of factors"):
            reader.at = factors[last].start - bool(factors[last].operator)
            factors = factors[:last]
    body = _reach(reader, reader.as_expression(reader.product(factors), reader.at), name, operator)
    reader.indices = outer
    return body


def _bound_name(reader: MemberParser) -> str:
    symbol = symbols.read_symbol(reader)
    if symbol.exponent is not None or symbol.indices:
        raise reader.error("only a plain variable can be summed or integrated over")
    return symbol.name + "_prime" * symbol.primes


def binding(body: Term, variable: Term) -> tuple[str, Term]:
    """A name for what is bound, which may be `x_t`, `F(x)`, or the f of `f(x)`, and the body in that name."""
    name = label(variable)

    def bound(node: Term) -> Term:
        if node == variable:
            return var(name)
        is_part = variable.op == "var" and node.op == "apply" and node.data.name == name
        return (
            apply(
                Head(f"{name}_at", (0, *node.data.orders) if node.data.orders else ()), variable, *node.args
            )
            if is_part
            else node
        )

    return name, rewrite(body, bound) if "apply" in body.ops else body


def read_series(reader: MemberParser) -> Term:
    op = "sum" if reader.take() == r"\sum" else "product"
    upper = reader.argument(another_follows=True) if reader.accept("^") else None
    domain = ranges.read_domain(reader) if reader.accept("_") else ranges.implied_domain(reader)
    domain.upper = upper or domain.upper
    if domain.upper is None and reader.accept("^"):
        domain.upper = reader.argument(another_follows=True)
    outer, reader.indices = reader.indices, reader.indices | {*map(label, domain.variables)}
    spans, name = ranges.spans(domain, reader.vocabulary.ranges), label(domain.variables[-1])
    body = _body(reader, name, f"a {op}")
    reader.indices = outer
    is_formula = not any(name in each.free for each in parts(body, "apply", "prob", "opaque"))
    tail = ranges.tail(domain) if "end" in spans[0][0].ops else None
    if tail and is_formula != reader.prefers(f"a {op} without an upper bound is read the other way"):
        spans = [tail]
    elif domain.conditions:
        body = cases((body, all_of(*domain.conditions)), (ZERO if op == "sum" else ONE, TRUE))
    for variable, span in zip(reversed(domain.variables), reversed(spans), strict=True):
        values = reader.vocabulary.values.get(label(variable))
        if values and op == "sum" and domain.upper is None and not domain.where:
            body = add(*(instantiate(body, {variable.data: value}) for value in values))
        else:
            body = bind(op, *binding(body, variable), *span)
    return body


def read_limit(reader: MemberParser) -> Term:
    for token in (r"\lim", "_", "{"):
        reader.expect(token)
    with reader.enclosed():
        name = label(symbols.read_name(reader))
        if reader.peek() not in _ARROWS:
            raise reader.unexpected(r"\to")
        side = _ARROWS[reader.take()]
        point = reader.expression(RELATION)
    if not side and reader.peek() == "^" and not reader.at_exponent():
        side = 1 if reader.script(reader.at + 1) == ["+"] else -1
        reader.at = reader.script_end(reader.at + 1)
    elif not side and not is_infinite(point):
        side = reader.prefers("a limit is taken from above") - reader.prefers("a limit is taken from below")
    reader.expect("}")
    return build.limit(_body(reader, name, "a limit"), name, point, side)


def at_differential(reader: MemberParser, ahead: int = 0) -> bool:
    following = reader.peek(ahead + 1)
    return reader.peek(ahead) in DIFFERENTIALS and following != "d" and symbols.at_symbol(reader, ahead + 1)


def read_integral(reader: MemberParser) -> Term:
    reader.expect(r"\int")
    bounds: dict[str, Term] = {}
    domain: list[str] = []
    while (script := reader.peek()) in ("_", "^") and script not in bounds:
        reader.take()
        if script == "_" and not bounds and reader.tokens[reader.script_end(reader.at)] != "^":
            start, reader.at = reader.at, reader.script_end(reader.at)
            if reader.tokens[start] == r"\mathcal":
                reader.at = reader.script_end(reader.at)
            domain = [token for token in reader.tokens[start : reader.at] if token not in "{}"]
            break
        bounds[script] = reader.argument(another_follows=True)
    body, name = _integrand(reader)
    reader.vocabulary.integration_variable = name
    if len(bounds) == 1:
        raise reader.error("this integral has only one bound")
    if bounds or domain == ["Reals"]:
        return bind("integral", name, body, bounds.get("_", MINUS_INFINITY), bounds.get("^", INFINITY))
    # In probability, an integral without bounds is over everything.
    is_general = not body.ops.isdisjoint(("apply", "prob", "transpose", "opaque"))
    tied = sorted(filter(None, map(base_name, domain)))
    tied = [each for each in tied if each != name and each.islower()]
    if domain or is_general != reader.prefers("an integral without bounds is read the other way"):
        return bind(
            "integral", name, body, *named_range("".join(domain) or name.removesuffix("_prime"), *tied)
        )
    return bind("antiderivative", name, body, var(name))


def _integrand(reader: MemberParser) -> tuple[Term, str]:
    is_fraction = reader.peek() == r"\frac" and reader.peek(1) == "{"
    if is_fraction and at_differential(reader, 2) and not at_derivative(reader):
        reader.at += 3
        name = _bound_name(reader)
        reader.expect("}")
        return 1 / reader.argument(), name
    outer, reader.in_integrand = reader.in_integrand, True
    body = ONE if at_differential(reader) else reader.expression(RELATION)
    reader.in_integrand = outer
    if not at_differential(reader):
        raise reader.error("this integral does not end in the differential of a variable")
    reader.take()
    name = _bound_name(reader)
    if reader.peek() == "(" or (body == ONE and reader.starts_factor()):
        raise reader.error("it is not clear where this integral ends")
    return body, name


def at_derivative(reader: MemberParser) -> bool:
    below = reader.script_end(reader.at + 1) - reader.at
    signs = {reader.peek(2 if reader.peek(1) == "{" else 1), reader.peek(below + 1)}
    if reader.peek(below) != "{" or reader.peek(below + 2) in ("}", "+", "-", "^", "_"):
        return False
    if signs == {r"\delta"} and "delta" not in reader.near.variables and symbols.at_symbol(reader, below + 2):
        return reader.peek(3) not in ("_", "+", "-") and not reader.prefers(r"\delta is a factor")
    return signs <= _DERIVATIVE_SIGNS


def read_derivative(reader: MemberParser) -> Term:
    start = reader.at
    reader.expect(r"\frac")
    braced, order, body = reader.accept("{"), 1, None
    sign = reader.take()
    if braced:
        order = build.derivative_order(reader.exponent()) if reader.peek() == "^" else 1
        with reader.enclosed():
            body = None if reader.peek() == "}" else _as_function(reader, reader.expression())
        reader.expect("}")
    atoms = _denominator(reader, order, {*_DERIVATIVE_SIGNS, sign})
    if body is None:
        body = _differentiated(reader, label(atoms[0]))
    elif reader.peek() == "(" and (is_lone(reader.layout, reader.at) or is_list(reader.layout, reader.at)):
        args = reader.bracketed()
        if body.op != "var" or not {*atoms} <= {*args}:
            return _at_point(reader, start, body, atoms, args, is_total=sign in DIFFERENTIALS)
        body = apply(Head(body.data), *args)
    for atom in reversed(atoms):
        body = derivative_by(body, atom)
    return body


def _as_function(reader: MemberParser, body: Term) -> Term:
    """The `f^{-1}` above a derivative is the inverse function."""
    if body.op != "pow" or body.args[1] != -ONE or (name := label(body.args[0])) not in ("f", "g", "h"):
        return body
    return body if reader.prefers(f"{name}^-1 is a reciprocal") else var(f"{name}_inverse")


def _at_point(
    reader: MemberParser, start: int, body: Term, atoms: list[Term], args: list[Term], *, is_total: bool
) -> Term:
    """A derivative before a bracket is by the argument with the letter of its variable, or the only one."""
    if len(args) == 1 and (not args[0].free or body.op != "var"):
        raise reader.error("the bracket after this derivative may be a point or a factor")
    letters = [var(name_of(arg)) if arg.op == "apply" else arg for arg in args]
    letters = atoms[:1] if is_total and len(args) == 1 and args[0].op == "apply" else letters
    if body.op == "var" and all(atom.op == "var" and letters.count(atom) == 1 for atom in atoms):
        return apply(Head(body.data, tuple(map(atoms.count, letters))), *args)
    if len(args) == 1:
        raise reader.error("the bracket after this derivative may be a point or a factor")
    return opaque.piece(reader, start, "it is not stated which argument this derivative is by")


def at_slashed(reader: MemberParser) -> bool:
    r"""Whether a derivative such as `dy/dx`, `d/dx` or `{\partial y}/{\partial x}` starts here."""
    braced = int(reader.peek() == "{")
    if (sign := reader.peek(braced)) not in _DERIVATIVE_SIGNS:
        return False
    slash = next((n for n in range(braced + 1, 16) if reader.peek(n) in ("/", "+", "-", "")), 0)
    below = slash + 1 + (reader.peek(slash + 1) == "{")
    if reader.peek(slash) != "/" or reader.peek(below) != sign or not symbols.at_symbol(reader, below + 1):
        return False
    is_variable = sign == "d" and "d" in reader.near.variables
    return slash == 1 + 2 * braced or (symbols.at_symbol(reader, braced + 1) and not is_variable)


def read_slashed(reader: MemberParser) -> Term:
    braced, sign = reader.accept("{"), reader.take()
    body = None if reader.peek() in ("/", "}") else reader.factor()
    for token in ("}",) * braced + ("/",):
        reader.expect(token)
    braced = reader.accept("{")
    reader.expect(sign)
    atom = symbols.read_atom(reader)
    if braced:
        reader.expect("}")
    if body and reader.peek() == "(":
        raise reader.error("the bracket after this derivative may be a point or a factor")
    return derivative_by(body or _differentiated(reader, label(atom)), atom)


def _script_name(reader: MemberParser) -> Term:
    if not reader.accept("{"):
        return symbols.read_atom(reader, scripts=False)
    name = symbols.read_atom(reader)
    reader.expect("}")
    return name


def read_gradient(reader: MemberParser) -> Term:
    r"""`\nabla_w f` is a derivative by w. Without w, it is by the argument of f, or by its parameter."""
    reader.take()
    order, atom = 1, None
    for _ in range(2):
        if reader.peek() == "^":
            order = build.derivative_order(reader.exponent())
        elif reader.accept("_"):
            atom = _script_name(reader)
    start = reader.at
    factors = [Factor(reader.factor(), start, "")] if atom is None else reader.factors()
    body, scripts = _without_scripts(reader, factors[0], order)
    if atom is None and _has_one_argument(reader, body, start):
        orders = body.data.orders or (0,) * len(body.args)
        return scripts(apply(body.data._replace(orders=(*orders[:-1], orders[-1] + order)), *body.args))
    if atom is None:
        atom, reader.at = _parameter(reader, body), start
        factors = reader.factors()
    elif not is_name(atom):
        raise reader.error("a gradient is taken by a variable")
    count = (
        1
        if body.op in ("apply", "call", "prob", "var") or factors[0].term.op == "transpose"
        else len(factors)
    )
    if count < len(factors) and not reader.prefers("a gradient reaches over all factors"):
        reader.at, factors = factors[count].start - bool(factors[count].operator), factors[:count]
    if len(factors) > 1:
        body, scripts = reader.product(factors), lambda term: term
    for _ in range(order):
        body = derivative_by(reader.as_expression(body, reader.at), atom)
    return scripts(body)


def _without_scripts(reader: MemberParser, factor: Factor, order: int) -> tuple[Term, Callable[[Term], Term]]:
    """A transpose is that of the gradient, and so is a power after the bracket of a Hessian's function."""
    term = factor.term
    is_outer = term.op == "transpose"
    if term.op == "pow" and term.args[0].op == "apply" and not is_indexed(term.args[0]):
        opener = reader.tokens.index("(", factor.start)
        if opener > factor.start and reader.tokens[reader.layout.partners.get(opener, opener) + 1] == "^":
            is_matrix = order == 2 and term.args[1].op != "num"
            is_outer = is_matrix != reader.prefers(
                "a power is read the other way, inside or outside a gradient"
            )
    if not is_outer:
        return term, lambda gradient: gradient
    return term.args[0], lambda gradient: term.with_args((gradient, *term.args[1:]))


def _has_one_argument(reader: MemberParser, body: Term, start: int) -> bool:
    """Whether it is a function of one argument, beside the indices of its name."""
    if body.op != "apply" or is_indexed(body) or len(body.args) == 1:
        return body.op == "apply" and not is_indexed(body)
    opener = reader.tokens.index("(", start) if "(" in reader.tokens[start:] else start
    is_indexed_name = all(arg.op == "var" and arg.data not in symbols.PARAMETERS for arg in body.args[:-1])
    is_listed = any(
        is_list(reader.layout, at) for at in range(opener, reader.at) if reader.tokens[at] in "(["
    )
    return is_indexed_name and opener > start and not is_listed and body.args[-1].op != "var"


def _parameter(reader: MemberParser, body: Term) -> Term:
    r"""The one `\theta` in it, or else the one `\theta^*` or `w_t`, if that is only given to functions."""
    if len(plain := body.free & symbols.PARAMETERS) == 1:
        return var(min(plain))
    holders = (each for each in parts(body, "apply", "prob", "and") if not is_indexed(each))
    passed = [arg for each in holders for arg in each.args if _is_parameter(arg)]
    is_point = len({*passed}) == 1 and passed[0].free <= body.free
    if not is_point or len(passed) != sum(_is_parameter(part) for part, _ in with_bound(body)):
        raise reader.error("this gradient does not name its variable")
    return passed[0]


def _is_parameter(term: Term) -> bool:
    return term.op in ("var", "apply") and name_of(term).partition("_")[0] in ("theta", "w")


def _denominator(reader: MemberParser, order: int, signs: set[str]) -> list[Term]:
    reader.expect("{")
    atoms: list[Term] = []
    with reader.enclosed():
        while reader.peek() in signs:
            reader.take()
            if reader.peek() == "^":
                reader.exponent()
                atoms += [reader.factor()] * order
                continue
            atom = reader.factor()
            is_repeated = order > 1 and atom.op == "pow"
            atoms += [atom.args[0]] * build.derivative_order(atom.args[1]) if is_repeated else [atom]
    reader.expect("}")
    if len(atoms) != order:
        raise reader.error("the orders above and below this derivative differ")
    for atom in atoms:
        if not (atom.op in ("var", "apply") or (atom.op == "pow" and is_name(atom.args[0]))):
            raise reader.error("a derivative with respect to an expression is not supported")
    return atoms


def _differentiated(reader: MemberParser, name: str) -> Term:
    is_bracketed = reader.peek() in ("(", "[", r"\{")
    factors = reader.factors()
    if len(factors) > 1:
        stops = is_bracketed and reader.tokens[factors[0].start] == "["
        stops = stops or bool(is_bracketed and factors[1].operator) or factors[1].term.op == "diff"
        if stops != reader.prefers("a derivative reaches over a different number of factors"):
            reader.at = factors[1].start - bool(factors[1].operator)
            return reader.as_expression(factors[0].term, reader.at)
    body = reader.as_expression(reader.product(factors), reader.at)
    return _reach(reader, body, name, "a derivative", by_use=False)


def primed(reader: MemberParser, term: Term) -> Term:
    """`(x^2)'`."""
    names = term.free if len(term.free) == 1 else term.free & {"x"}
    if not names:
        raise reader.error("it is not clear what this prime means")
    reader.take()
    return diff(term, min(names))


def at_bounds(reader: MemberParser, ahead: int = 0) -> bool:
    """Whether the scripts here are those of an evaluation bracket."""
    index = reader.at + ahead
    if reader.peek(ahead) not in ("_", "^"):
        return False
    following = reader.tokens[reader.script_end(index + 1)]
    if following in ("_", "^") and following != reader.peek(ahead):
        return reader.tokens[index - 1] != ")" or reader.script(reader.script_end(index + 1) + 1) != ["2"]
    return reader.peek(ahead) == "_" and "=" in reader.script(index + 1)


def evaluation_bar(reader: MemberParser) -> int:
    """Where a bar stands that may apply to more than the last term before it, or 0."""
    depth, is_sum, first_term = 0, False, list[str | None]()
    for index in range(reader.at, len(reader.tokens) if "|" in reader.tokens else 0):
        token = reader.tokens[index]
        if depth == 0 and token == "|" and at_bounds(reader, index + 1 - reader.at):
            return index if is_sum and reader.vocabulary.integration_variable in first_term else 0
        first_term += [] if is_sum else [base_name(token)]
        depth += (token in OPENERS) - (token in CLOSERS)
        is_sum |= depth == 0 and token in ("+", "-") and index > reader.at
        if depth < 0:
            break
    return 0


def read_bounds(reader: MemberParser, body: Term) -> Term:
    """The scripts of `[F]_a^b` or `F|_{x=a}`."""
    points: dict[str, Term] = {}
    name = ""
    while (script := reader.peek()) in ("_", "^") and script not in points:
        reader.take()
        if "=" in reader.script(reader.at):
            reader.expect("{")
            with reader.enclosed():
                name = _bound_name(reader)
                reader.expect("=")
                points[script] = reader.expression(RELATION)
            reader.expect("}")
        else:
            points[script] = reader.argument(another_follows=True)
    name = name or _evaluated_variable(reader, body, points)

    def value(point: Term, side: int) -> Term:
        if is_infinite(point) or (len(points) == 2 and reader.prefers("the ends of a bracket are limits")):
            return build.limit(body, name, point, side)
        return reader.evaluated_at(body, name, point)

    if name not in (body.args[0] if body.op == "diff" else body).free:
        raise reader.error(f"it is not stated how this depends on {name}")
    return value(points["^"], -1) - value(points["_"], 1) if "^" in points else value(points["_"], 0)


def _evaluated_variable(reader: MemberParser, body: Term, points: dict[str, Term]) -> str:
    names = body.free.difference(*(point.free for point in points.values()))
    latest = reader.vocabulary.integration_variable
    if latest in body.free or len(names) == 1:
        return latest if latest in body.free else min(names)
    raise reader.error("it is not clear which variable these bounds are for")
