r"""Quantifiers and declarations: `\forall i`, `X \perp Y`, `g \text{ is convex}`, `x \in \mathbb{R}^n`."""

from ...kernel import CONNECTIVES, RELATIONS, TRUE, Term, implies, matrices, var
from .. import build
from ..names import DECLARATIONS, FUNCTION_DECLARATIONS
from ..parser import NOT, POWERS, RELATION
from .names import read_declared_name
from .parser import LatexParser
from .symbols import base_name, is_digit, starts_symbol
from .tokens import BRACKETS

FOR_ALL, _PERP = r"\forall", r"\perp"
_PREDICATES = {rf"\text{{{verb} {word}}}": word for verb in ("is", "are") for word in DECLARATIONS}
_IN_NAMES = frozenset((",", "{", "}", "_", "^", "*", r"\star"))
_OPENERS = frozenset((*BRACKETS, "{", r"\begin{cases}"))
_CLOSERS = frozenset((*BRACKETS.values(), "}", r"\end{cases}"))
_DOTS = frozenset((r"\dots", r"\ldots", r"\cdots", r"\dotsc"))
_CONNECTIVES = frozenset(("not", *(token for token, power in POWERS.items() if power < NOT)))


def read_quantified(reader: LatexParser) -> Term:
    r"""`\forall i \in \{1, \dots, n\} \colon ...`, which reaches as far as it can."""
    outer = reader.indices
    name, bounds, condition = _quantifier(reader)
    start, may_be_list = reader.at, reader.peek() == "," and not bounds and condition == TRUE
    if any(map(reader.accept, (r"\colon", ":", ","))) or reader.peek() == FOR_ALL:
        body = reader.formula()
        if may_be_list and _starts_with_other_variable(body, name):
            raise reader.error(r"this may list a second variable; repeat \forall, or write \colon", start)
    else:
        body = reader.formula(NOT)
        if reader.peek() in _CONNECTIVES:
            raise reader.error(r"this may or may not be under the \forall; write \colon, or use brackets")
    reader.indices = outer
    return _universal(body, name, bounds, condition)


def _starts_with_other_variable(formula: Term, name: str) -> bool:
    while formula.op in CONNECTIVES:
        formula = formula.args[0]
    if formula.op in (*RELATIONS, "integer"):
        return formula.args[0].op == "var" and formula.args[0].data != name
    return formula == TRUE  # y in the reals


def _depth(tokens: list[str]) -> int:
    return sum((token in _OPENERS) - (token in _CLOSERS) for token in tokens)


def trailing_index(reader: LatexParser) -> str | None:
    r"""The letter of a `\forall` that follows its formula."""
    at = reader.tokens.index(FOR_ALL) if FOR_ALL in reader.tokens else 0
    if not at or reader.tokens[at - 1] in _CONNECTIVES or _depth(reader.tokens[:at]):
        return None
    return base_name(reader.tokens[at + 1])


def read_trailing_quantifier(reader: LatexParser, body: Term) -> Term:
    start, letters = reader.at, reader.indices
    reader.accept(",")
    name, bounds, condition = _quantifier(reader)
    is_compound = body.op in CONNECTIVES and not _CONNECTIVES.isdisjoint(reader.tokens[:start])
    if name not in letters or (is_compound and any(name not in part.free for part in body.args)):
        raise reader.error(r"it is not clear how far back this reaches; put \forall in front", start)
    return _universal(body, name, bounds, condition)


def _universal(body: Term, name: str, bounds: list[Term], condition: Term) -> Term:
    return build.universal(body if condition == TRUE else implies(condition, body), name, bounds)


def _quantifier(reader: LatexParser) -> tuple[str, list[Term], Term]:
    """The variable, which becomes an index, with the bounds of its range or else a condition on it."""
    reader.expect(FOR_ALL)
    name = reader.bound_variable(is_index=True).data
    reader.indices |= {name}
    if reader.accept("="):
        return name, read_run(reader), TRUE
    if (reader.peek(), reader.peek(1)) == ("in", r"\{") and _has_dots(reader, reader.at + 1):
        reader.at += 2
        bounds = read_run(reader)
        reader.expect(r"\}")
        return name, bounds, TRUE
    if reader.peek() not in (*RELATIONS, "in", "not in"):
        return name, [], TRUE
    start, condition = reader.at, reader.infix(var(name), RELATION)
    if "declare" in condition.ops:
        raise reader.error(r"\forall takes a real variable; declare a vector on its own", start)
    return name, [], condition


def _has_dots(reader: LatexParser, opener: int) -> bool:
    depth = 0
    for token in reader.tokens[opener:]:
        depth += _depth([token])
        if not depth or (depth == 1 and token in _DOTS):
            break
    return token in _DOTS


def read_run(reader: LatexParser) -> list[Term]:
    r"""`1, \dots, n` or `1, 2, \dots, n`."""
    first = previous = reader.expression(RELATION)
    reader.expect(",")
    while reader.peek() not in _DOTS:
        start, following = reader.at, reader.expression(RELATION)
        if not (previous.op == following.op == "num" and following.data == previous.data + 1):
            raise reader.error(r"write a range in steps of one, as 1, \dots, n", start)
        previous = following
        reader.expect(",")
    if first.op == "num" and first.data.q != 1:
        raise reader.error("a range starts at an integer")
    reader.take()
    reader.expect(",")
    return [first, reader.expression(RELATION)]


def has_declaration(tokens: list[str]) -> bool:
    return _PERP in tokens or not _PREDICATES.keys().isdisjoint(tokens)


def read_declaration(reader: LatexParser) -> Term | None:
    """The declaration that starts here, if one does."""
    ahead = 0
    while (token := reader.peek(ahead)) in _IN_NAMES or starts_symbol(token) or is_digit(token):
        ahead += 1
    if not starts_symbol(reader.peek()) or (token != _PERP and token not in _PREDICATES):
        return None
    word = _PREDICATES.get(token, "independent")
    is_function = word in FUNCTION_DECLARATIONS
    names = [read_declared_name(reader, is_function=is_function)]
    while token != _PERP and reader.accept(","):
        names.append(read_declared_name(reader, is_function=is_function))
    reader.expect(token)
    if token == _PERP:
        reader.accept(_PERP)  # the doubled sign
        names.append(read_declared_name(reader, is_function=False))
        if reader.peek() in (_PERP, ",", "|"):
            raise reader.error(
                r"\perp takes two names and no condition; write X, Y, Z \text{ are independent}"
            )
    return build.declaration(word, names)


def read_array(reader: LatexParser, element: Term) -> Term:
    r"""`\mathbb{R}^n` or `\mathbb{R}^{m \times n}`."""
    start = reader.at
    reader.at += 2
    if reader.peek() == "{":
        # \times and \cdot are one token, but only the first parts two sizes.
        for index in range(reader.at, reader.script_end(reader.at)):
            if reader.source[slice(*reader.span(index))] in (r"\times", "×"):
                reader.tokens[index] = ","
        reader.take()
        with reader.enclosed("}"):
            sizes = reader.expressions()
    else:
        sizes = [reader.argument()]
    if len(sizes) > 2:
        raise reader.error("an array has one size or two", start)
    term = build.array(element, sizes)
    reader.findings.indexed.add(matrices.name_of(element))
    return term
