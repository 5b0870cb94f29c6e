"""Sums, limits, integrals, derivatives and evaluation brackets, as people write them."""

from __future__ import annotations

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
from ...notation.latex.symbols import base_name
from ...notation.parser import RELATION, SUM
from . import symbols
from .atoms import derivative_by, instantiate, is_name, label, named_range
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


def read_variables(reader: MemberParser) -> list[Term]:
    """Those of `i`, `i, j` or `(i, j)`, at the start of a subscript."""
    is_pair, found = reader.accept("("), [symbols.read_atom(reader)]
    while reader.peek() == "," and symbols.at_symbol(reader, 1):
        reader.take()
        found.append(symbols.read_atom(reader))
    if is_pair:
        reader.expect(")")
    if not all(map(is_name, found)):
        raise reader.error("only a variable can be bound")
    return found


def _implied_index(reader: MemberParser) -> Term:
    """That of a sum without a subscript."""
    scripts = (
        reader.script(at + 1) for at in range(reader.at, len(reader.tokens)) if reader.tokens[at] == "_"
    )
    letters = (each[0] for each in scripts if len(each) == 1 and each[0] in "ijk")
    if (letter := next((each for each in letters if each not in reader.indices), None)) is None:
        raise reader.error("this sum does not name its index")
    return var(letter)


def _range(reader: MemberParser, variable: Term, end: int) -> tuple[Term | None, Term | None, Term]:
    """From the rest of a subscript: the bounds that it states, and a further condition."""
    rest = reader.tokens[reader.at : end]
    if "," not in rest and (rest[:1] == ["="] or (rest[:1] == [">="] and rest[-1].isdigit())):
        reader.take()
        return reader.expression(RELATION), INFINITY if rest[0] == ">=" else None, TRUE
    if rest[:2] == ["in", "["] and "," not in rest and rest.count("[") == 1:
        reader.at += 2
        return ONE, reader.expression(RELATION), TRUE
    if len(rest) == 2 and rest[0] in ("!=", "<", "<=", ">", ">=") and variable.op == "var":
        return None, None, Term(reader.take(), (variable, symbols.read_atom(reader)))
    return None, None, TRUE


def read_series(reader: MemberParser) -> Term:
    op = "sum" if reader.take() == r"\sum" else "product"
    upper = reader.argument(another_follows=True) if reader.accept("^") else None
    lower, condition, where, tied = None, TRUE, "", list[str]()
    if not reader.accept("_"):
        variables = [_implied_index(reader)]
    elif reader.peek() != "{":
        variables = [symbols.read_atom(reader, scripts=False)]
    else:
        start, end = reader.at + 1, reader.script_end(reader.at) - 1
        reader.take()
        with reader.enclosed():
            variables = read_variables(reader)
            rest = reader.tokens[reader.at : end]
            lower, last, condition = _range(reader, variables[-1], end)
        if rest and last is None and condition == TRUE and lower is None:
            where = reader.text(reader.at + (rest[0] == "in"), end).replace(" ", "")
        tied = sorted(reader.indices.intersection(map(base_name, reader.tokens[start:end])))
        upper, reader.at = upper or last, end + 1
    if upper is None and reader.accept("^"):
        upper = reader.argument(another_follows=True)
    outer, reader.indices = reader.indices, reader.indices | {*map(label, variables)}
    ranges = reader.vocabulary.ranges
    spans = []
    for place, variable in enumerate(variables):
        name = label(variable)
        if upper is not None and not where:
            ranges[name] = lower or ONE, upper
        elif where or lower is not None:
            text = f"{where or label(lower or ONE)}{'#' * place}"
            ranges[name] = named_range(text, *tied, *map(label, variables[:place]))
        others = (ranges.get(other) for other in condition.free - {name})
        stem = name.removesuffix("_prime")
        usual = named_range("index" if stem in "ijklm" else stem)
        spans.append(next(filter(None, (*others, ranges.get(name), ranges.get(stem))), usual))
    if any("end" in first.ops and first.free for first, _ in spans):
        ranges.pop(label(variables[-1]), None)  # it is not the range of a later sum
    body = _body(reader, label(variables[-1]), f"a {op}")
    reader.indices = outer
    if condition != TRUE:
        body = cases((body, condition), (ZERO if op == "sum" else ONE, TRUE))
    for variable, span in zip(reversed(variables), reversed(spans), strict=True):
        values = reader.vocabulary.values.get(label(variable))
        if values and op == "sum" and upper is None and not where:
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
    return (
        reader.peek(2 if reader.peek(1) == "{" else 1) in _DERIVATIVE_SIGNS
        and reader.peek(below) == "{"
        and reader.peek(below + 1) in _DERIVATIVE_SIGNS
        and reader.peek(below + 2) not in ("}", "+", "-", "^", "_")
    )


def read_derivative(reader: MemberParser) -> Term:
    reader.expect(r"\frac")
    braced, order, body = reader.accept("{"), 1, None
    reader.take()
    if braced:
        order = build.derivative_order(reader.exponent()) if reader.peek() == "^" else 1
        with reader.enclosed():
            body = None if reader.peek() == "}" else reader.expression()
        reader.expect("}")
    atoms = _denominator(reader, order)
    if body is None:
        body = _differentiated(reader, label(atoms[0]))
    elif reader.peek() == "(" and (is_lone(reader.layout, reader.at) or is_list(reader.layout, reader.at)):
        args = reader.bracketed()
        if body.op != "var" or not {*atoms} <= {*args}:
            raise reader.error("the bracket after this derivative may be a point or a factor")
        body = apply(Head(body.data), *args)
    for atom in reversed(atoms):
        body = derivative_by(body, atom)
    return body


def at_slashed(reader: MemberParser) -> bool:
    """Whether a derivative such as `dy/dx` starts here."""
    if (
        reader.peek() not in _DERIVATIVE_SIGNS
        or not symbols.at_symbol(reader, 1)
        or "d" in reader.near.variables
    ):
        return False
    ahead = next((n for n in range(2, 14) if reader.peek(n) in ("/", "+", "-", "")), 0)
    return reader.peek(ahead) == "/" and reader.peek(ahead + 1) == reader.peek()


def read_slashed(reader: MemberParser) -> Term:
    sign = reader.take()
    body = reader.factor()
    reader.expect("/")
    reader.expect(sign)
    return derivative_by(body, symbols.read_atom(reader))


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
    if atom is None:
        start, body = reader.at, reader.factor()
        if body.op == "apply" and not body.data.indexed and len(body.args) == 1:
            return Term("apply", body.args, body.data._replace(orders=(sum(body.data.orders) + order,)))
        parameters = sorted(body.free & symbols.PARAMETERS)
        if len(parameters) != 1:
            raise reader.error("this gradient does not name its variable")
        atom, reader.at = var(parameters[0]), start
    if not is_name(atom):
        raise reader.error("a gradient is taken by a variable")
    factors = reader.factors()
    count = 1 if factors[0].term.op in ("apply", "call", "prob", "var", "transpose") else len(factors)
    if count < len(factors) and not reader.prefers("a gradient reaches over all factors"):
        reader.at, factors = factors[count].start - bool(factors[count].operator), factors[:count]
    body = reader.as_expression(reader.product(factors), reader.at)
    is_transposed = body.op == "transpose"  # it is that of the gradient
    body = body.args[0] if is_transposed else body
    for _ in range(order):
        body = derivative_by(body, atom)
    return Term("transpose", (body,)) if is_transposed else body


def _denominator(reader: MemberParser, order: int) -> list[Term]:
    reader.expect("{")
    atoms: list[Term] = []
    with reader.enclosed():
        while reader.peek() in _DERIVATIVE_SIGNS:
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
