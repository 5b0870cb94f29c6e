r"""What the subscript of a sum or an extremum runs over: `i \in [n]`, `a \le j < b`, `j = 1, j \ne i`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ...kernel import INFINITY, ONE, TRUE, Term, all_of, is_integer, literal, num, relation, var
from ...notation.latex.statements import read_run
from ...notation.latex.symbols import base_name, is_digit
from ...notation.latex.tokens import word_of
from ...notation.parser import RELATION
from . import opaque
from .atoms import label, named_range
from .names import read_name
from .parser import MemberParser

# The outline of a subscript has one character for each token: x for a letter, 0 for a digit, e for "in".
_OUTLINES = {
    **{sign: sign for sign in "<>=,+-'[]"}, "<=": "<", ">=": ">", "!=": "!", "in": "e", r"\dots": ".",
    ";": ",", ":": ",", r"\{": "{", r"\}": "}",
}  # fmt: skip
_END, _VARIABLE = "[-+x0]+'?", "x'?"
_BETWEEN = re.compile(rf"{_END}[<>]{_VARIABLE}(?:[!<>]{_VARIABLE})*[<>]{_END}|0<x(?:,x)+<{_END}")
_COUNTED = re.compile(rf"e\[[^,\[]+\]|(?:=|e\{{)0,(?:0,)?\.,{_END}\}}?")
_COMPARISON = re.compile(f"[!<>]{_END}")
_COUNTERS = frozenset("ijklmn")
Span = tuple[Term, Term]


@dataclass
class Domain:
    """The bounds are integers, and hold for each of the variables."""

    variables: list[Term]
    lower: Term | None = None
    upper: Term | None = None
    conditions: list[Term] = field(default_factory=list)
    where: str = ""  # the text of a range that is only named
    tied: list[str] = field(default_factory=list)  # the outer indices that it depends on


def _outline(reader: MemberParser, end: int) -> str:
    tokens = reader.tokens[reader.at : end]
    return "".join("x" if base_name(t) else "0" if is_digit(t) else _OUTLINES.get(t, "?") for t in tokens)


def _variables(reader: MemberParser) -> list[Term]:
    """Those of `i`, `i, j` or `(i, j)`."""
    with reader.enclosed(")" * reader.accept("(")):
        found = [reader.bound_variable()]
        while reader.peek() == "," and reader.at_symbol(1):
            reader.take()
            found.append(reader.bound_variable())
    return found


def _shifted(end: Term, by: int) -> Term:
    if end.op == "num":
        return num(end.data + by)
    return end + by if by > 0 else end - -by if by else end


def _between(reader: MemberParser, end: int) -> Domain:
    r"""`a \le i < j < b`."""
    start, first, signs = reader.at, reader.expression(RELATION), [reader.take()]
    domain = Domain(_variables(reader))
    signs.append(reader.take())
    while {*"<>"} & {*_outline(reader, end)}:
        domain.variables += _variables(reader)
        domain.conditions.append(Term(signs[-1], tuple(domain.variables[-2:])))
        signs.append(reader.take())
    last = reader.expression(RELATION)
    if {label(first), label(last)} <= {*"ijk"} - reader.indices:
        raise reader.error("it is not clear which of these indices are bound")
    if len({sign[0] for sign in signs} - {"!"}) > 1:
        return Domain(domain.variables, where=reader.text(start, end).replace(" ", ""))
    ends = [(first, signs[0]), (last, signs[-1])]
    (lower, below), (upper, above) = ends if signs[0][0] == "<" else ends[::-1]
    domain.lower, domain.upper = _shifted(lower, "=" not in below), _shifted(upper, -("=" not in above))
    return domain


def _counted(reader: MemberParser) -> Span:
    r"""`\in [n]`, `= 1, \dots, n` or `\in \{1, \dots, n\}`."""
    closer = {"[": "]", r"\{": r"\}"}[reader.take()] if reader.take() == "in" else ""
    lower, upper = (ONE, reader.expression(RELATION)) if closer == "]" else read_run(reader)
    if closer:
        reader.expect(closer)
    return lower, upper


def _stated(reader: MemberParser, end: int) -> Domain:
    """Variables, and what follows them."""
    domain = Domain(_variables(reader))
    start, rest, variable = reader.at, _outline(reader, end), domain.variables[-1]
    if counted := _COUNTED.match(rest):
        domain.lower, domain.upper = _counted(reader) if rest[counted.end() :][:1] in "," else (None, None)
    elif re.match(r"=[^,.]+(?:,x[!<>]|$)", rest) or (reader.peek() == ">=" and re.fullmatch("[^,]*0", rest)):
        domain.upper = INFINITY if reader.take() == ">=" else None
        domain.lower = reader.expression(RELATION)
    elif _COMPARISON.fullmatch(rest) and variable.op == "var":
        domain.conditions.append(condition := reader.infix(variable, RELATION))
        if variable.data in reader.indices and (other := condition.args[1]).op == "var":
            domain.variables[-1] = variable if other.data in reader.indices else other
    while domain.lower and re.match(f",{_VARIABLE}{_COMPARISON.pattern}(?:,|$)", _outline(reader, end)):
        reader.take()
        domain.conditions.append(reader.infix(reader.variable(), RELATION))
    if reader.at == end:
        return domain
    return Domain(domain.variables, where=reader.text(start + (rest[:1] == "e"), end).replace(" ", ""))


def read_domain(reader: MemberParser) -> Domain:
    start, end = reader.at + 1, reader.script_end(reader.at) - 1
    if not reader.accept("{"):
        return Domain([reader.variable(scripts=False)])
    tied = sorted(reader.indices.intersection(map(base_name, reader.tokens[reader.at : end])))
    words = (
        word_of(reader.take(), r"\text") if reader.peek()[:5] == r"\text" and reader.at_symbol(1) else None
    )
    with reader.enclosed():
        domain = (_between if _BETWEEN.fullmatch(_outline(reader, end)) else _stated)(reader, end)
    if words not in (None, "all", "every", "for all"):
        domain = Domain(domain.variables, where=reader.text(start, end).replace(" ", ""))
    domain.tied, reader.at = tied, end + 1
    return domain


def partner(reader: MemberParser, domain: Domain) -> Term | None:
    r"""The j of `i \ne j` or `i < j`, if nothing binds it yet."""
    if len(domain.variables) > 1 or len(domain.conditions) != 1 or domain.lower:
        return None
    first, second = domain.conditions[0].args
    is_pair = label(first) + label(second) in ("ij", "jk", "kl") and domain.conditions[0].op[0] != ">"
    return second if is_pair and [first] == domain.variables and second.data not in reader.indices else None


def implied_domain(reader: MemberParser, *inner: str) -> Domain:
    """That of a sum without a subscript."""
    scripts = (
        reader.script(at + 1) for at in range(reader.at, len(reader.tokens)) if reader.tokens[at] == "_"
    )
    letters = (each[0] for each in scripts if len(each) == 1 and each[0] in "ijk")
    if (letter := next((each for each in letters if each not in {*reader.indices, *inner}), None)) is None:
        raise reader.error("this sum does not name its index")
    return Domain([var(letter)])


def spans(domain: Domain, latest: dict[str, Span]) -> list[Span]:
    """The bounds of each variable. One that has none gets the `latest` of its letter, which this updates."""
    found, names = [], list(map(label, domain.variables))
    condition = all_of(*domain.conditions)
    for place, name in enumerate(names):
        if domain.upper is not None and not domain.where:
            own = domain.lower or ONE, domain.upper
        elif domain.where or domain.lower is not None:
            text = domain.where or label(domain.lower or ONE)
            text += f" to {label(domain.upper)}" if domain.upper else ""
            own = named_range(text + "#" * place, *domain.tied, *names[:place])
        else:
            stem = name.removesuffix("_prime")
            known = filter(None, map(latest.get, (*sorted(condition.free - {name}), name, stem)))
            usual = named_range("index" if stem in "ijklm" else stem)
            found.append(next((span for span in known if not _lies_beyond(condition, name, span)), usual))
            continue
        latest[name] = own
        found.append(own)
    if any("end" in first.ops and first.free for first, _ in found):
        latest.pop(names[-1], None)  # it is not the range of a later sum
    return found


def _lies_beyond(condition: Term, name: str, span: Span) -> bool:
    """Whether a sum over `j > n` or `j < m` is likely to be the rest of the one with these bounds."""
    if condition.op not in ("<", "<=", ">", ">=") or "end" in span[0].ops:
        return False
    small = condition.args[condition.op[0] == ">"]
    if name in small.free:
        return literal(span[0]) not in (0, 1)
    return not small.free.isdisjoint(span[1].free) or not (small.free or span[1].free)


def tail(domain: Domain) -> Span | None:
    """The bounds of `i > T`, should it go on for ever."""
    condition = all_of(*domain.conditions)
    if condition.op not in (">", ">=") or [condition.args[0]] != domain.variables or domain.upper:
        return None
    return _shifted(condition.args[1], condition.op == ">"), INFINITY


def read_search_space(reader: MemberParser) -> tuple[list[Term], Term]:
    """The variables of an extremum, and the condition on them."""
    end = reader.script_end(reader.at) - 1
    if not reader.accept("{"):
        return [reader.single_token()], TRUE
    start, outline, condition = reader.at, _outline(reader, end), None
    with reader.enclosed():
        is_between = _BETWEEN.fullmatch(outline)
        if is_between or (outline[:1] == "x" and _COUNTED.fullmatch(outline[1:])):
            domain = (_between if is_between else _stated)(reader, end)
            variables, lower, upper = domain.variables, domain.lower, domain.upper
            if len(variables) == 1 and lower and upper:
                index = variables[0]
                condition = all_of(
                    relation(lower, "<=", index), relation(index, "<=", upper), is_integer(index)
                )
                if is_between and label(index) not in _COUNTERS:
                    reader.at = start
                    condition = reader.formula()
        elif any(map(reader.accept, (r"\|", "|", r"\lvert"))):
            variables = [reader.variable()]
        else:
            variables = [read_name(reader)] if reader.peek(1) == "(" else _variables(reader)
            rest = reader.tokens[reader.at : end]
            is_interval = rest[:2] in (["in", "["], ["in", "("]) and "," in rest
            if not rest or rest[:2] == ["in", "Reals"]:
                condition, reader.at = TRUE, end
            elif (is_interval or rest[0] in ("<", "<=", ">", ">=")) and len(variables) == 1:
                condition = reader.infix(variables[0], RELATION)
    if condition is None or reader.at != end:
        reader.at = end
        condition = relation(opaque.piece(reader, start, "the range of this extremum is not read"), ">", 0)
    reader.at = end + 1
    return variables, condition
