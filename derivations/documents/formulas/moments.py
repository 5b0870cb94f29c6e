"""Probabilities and moments under a distribution that a letter or a subscript names."""

from __future__ import annotations

from ...kernel import TRUE, Head, Term, add, all_of, apply, conjuncts, moment_parts, mul, relation, var
from ...notation.latex import arrays
from ...notation.latex.functions import read_statistic
from ...notation.latex.symbols import base_name
from ...notation.latex.tokens import BRACKETS
from .atoms import Law, instantiate
from .opaque import with_dots_tied
from .parser import MemberParser
from .spelling import MARKS, spelt
from .symbols import PARAMETERS

_SHOWN = {r"\sim": "~", "{": "", "}": "", r"\mathbf": "", r"\mathcal": ""}


def read_probability(reader: MemberParser, letter: str) -> Term:
    """A distribution with a letter or a subscript of its own is P, given that it is the one meant."""
    law = Term("law", (), letter) if letter == "q" else None
    if reader.accept("_"):
        tag = spelt(reader.take_script())
        if reader.peek() not in BRACKETS:
            return var(f"P_{tag}")
        law = Term("law", (var(tag),) * (tag in PARAMETERS), f"{letter}_{tag}")
    event, given = read_statistic(reader, "prob").args
    return Term("prob", (event, all_of(*conjuncts(given), law) if law else given))


def _mean(subscript: list[str], body: Term, given: Term) -> Term:
    """In `E_{x ~ p}` and `E_{p(x)}`, x is drawn."""
    end = next((n for n, token in enumerate(subscript) if token in (r"\sim", "|", ";")), len(subscript))
    is_applied = "(" in subscript[1:end]
    start = subscript.index("(", 1) if is_applied else 0
    tokens = [each for each in subscript[start:end] if each not in "{}"]
    marks = (f"_{MARKS[each]}" if each in MARKS else "" for each in ["", *tokens])
    drawn = dict.fromkeys(
        name + mark for each, mark in zip(tokens, marks, strict=False) if (name := base_name(each))
    )
    drawn = {name: None for name in drawn if name not in "ijkn" or len(drawn) == 1}
    others = dict.fromkeys(name for token in subscript if (name := base_name(token)) and token not in tokens)
    text = " ".join(plain for token in subscript if (plain := _SHOWN.get(token, token.lstrip("\\"))))
    return Term("mean", (body, given, *map(var, others)), Law(text, tuple(drawn)))


def read_moment(reader: MemberParser, op: str) -> Term:
    subscript, outcome = list[str](), None
    if reader.accept("_"):
        subscript, end = reader.script(reader.at), reader.script_end(reader.at)
        outcome, reader.at = _finite_outcome(reader, subscript), end
    power = reader.exponent() if reader.peek() == "^" else None
    if reader.peek() in BRACKETS:
        term = read_statistic(reader, op)
    elif reader.peek(1) in BRACKETS and reader.accept("{"):
        with reader.enclosed("}"):
            term = read_statistic(reader, op)
    else:
        operand = reader.as_expression(reader.product(reader.factors()), reader.at)
        term = Term("expect" if op == "expect" else "variance", (operand,))
    operands, given = moment_parts(term)
    if outcome and op == "expect" and given == TRUE:
        name, known = outcome
        values = reader.vocabulary.values[name]
        chances = (Term("prob", (relation(var(name), "=", value), known)) for value in values)
        term = add(*map(mul, chances, (instantiate(operands[0], {name: value}) for value in values)))
    elif not subscript:
        term = Term(term.op, term.args)
    elif op == "expect":
        term = _mean(subscript, operands[0], given)
    else:
        first, last = (each - _mean(subscript, each, given) for each in (operands[0], operands[-1]))
        term = _mean(subscript, first**2 if term.op == "variance" else first * last, given)
    return term if power is None else term**power


def _finite_outcome(reader: MemberParser, subscript: list[str]) -> tuple[str, Term] | None:
    """The y and the x of `E_{y|x}`, if the values that y takes have been listed."""
    name = base_name(subscript[0]) if subscript else None
    if not name or name not in reader.vocabulary.values or subscript[1:2] not in ([], ["|"]):
        return None
    if len(subscript) == 1:
        return name, TRUE
    reader.at += 2
    with reader.enclosed():
        return name, reader.given("}")


def read_angles(reader: MemberParser) -> Term:
    r"""`\langle X \rangle` is an expectation, and a subscript names its distribution or an inner product."""
    operands = with_dots_tied([*arrays.read_angles(reader).args])
    if len(operands) > 2:
        return apply(Head("tuple"), *operands)
    if not reader.accept("_"):
        return Term("expect" if len(operands) == 1 else "inner", tuple(operands))
    if len(operands) == 2:
        return apply(Head(f"dot_{spelt(reader.take_script())}"), *operands)
    return _mean(reader.take_script(), operands[0], TRUE)
