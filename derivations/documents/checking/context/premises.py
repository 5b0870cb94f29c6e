"""Statements that only restrict names: bounds, membership, distributions and `assume` directives."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import accumulate

from ....errors import InputError
from ....kernel import (
    Head,
    Term,
    apply,
    conjuncts,
    is_integer,
    num,
    relation,
    rewrite,
    var,
)
from ....notation import read_formula
from ....notation.latex import looks_like_latex
from ...files.blocks import Directive
from ...files.sources import lex_at
from ...formulas.atoms import parts
from ...formulas.chains import split_chains
from ...formulas.reader import MemberReader
from ...formulas.vocabulary import Roles, Vocabulary, roles_of
from .members import Side

_BLACKBOARD = r"\\(?:mathbb|mathds|mathbbm|mathbf) *\{? *([RNZ]) *\}?|\\([RNZ]) "
_NUMBERS = re.compile(rf"(?:{_BLACKBOARD})(.*)", re.DOTALL)
_POSITIVE, _NOT_NEGATIVE = re.compile(r"[_^]\{? *(?:\+|> *0|\+ *\+) *\}?"), re.compile(r".*(?:\\ge|0).*")
_COUNTING = re.compile(r"\\\{ *([01]) *,.*\\dots.*\\\}", re.DOTALL)


def is_bound(term: Term) -> bool:
    """Whether it is an inequality of the kind that states a range, such as `t < lambda` or `|r| < 1`."""
    sides = [side.args[0] if side.op == "call" and side.data == "abs" else side for side in term.args]
    return (
        term.op != "="
        and any(side.op in ("var", "apply") for side in sides)
        and term.size < 12
        and term.ops.isdisjoint(("prob", "diff", "sum", "integral"))
    )


def _is_array_space(source: str) -> bool:
    match = _NUMBERS.match(source.strip())
    return bool(match and "^" in match[3] and not _POSITIVE.fullmatch(match[3].strip()))


def membership(element: Term, source: str, vocabulary: Vocabulary) -> list[Term]:
    """What `element \\in source` says, as far as that can be put to the kernel."""
    source = source.strip()
    if numbers := _NUMBERS.fullmatch(source):
        letter, rest = numbers[1] or numbers[2], numbers[3].strip()
        found = [is_integer(element)] * (letter != "R") + [relation(element, ">=", 0)] * (letter == "N")
        if rest and not _is_array_space(source) and _NOT_NEGATIVE.fullmatch(rest) and ">" not in rest:
            return [*found, relation(element, ">=", 0)]
        return [*found, relation(element, ">", 0)] if _POSITIVE.fullmatch(rest) else found * (not rest)
    if counting := _COUNTING.fullmatch(source):
        return [is_integer(element), relation(element, ">=", int(counting[1]))]
    with suppress(InputError):
        reader = MemberReader(re.sub(r"\\pm *1", "-1, 1", source), vocabulary, Roles(), frozenset())
        term = reader.membership(element)
        reader.expect("")
        return conjuncts(term) if "opaque" not in term.ops else []
    return []


def listed_values(premise: Term) -> tuple[Term, ...]:
    """The values of `y in {-1, 1}`."""
    options = premise.args if premise.op == "or" else ()
    is_list = all(each.op == "=" and each.args[0].op == "var" and not each.args[1].free for each in options)
    return tuple(each.args[1] for each in options) if is_list and len(premise.free) == 1 else ()


def _as_document_names(node: Term) -> Term:
    """Plain text's `x_1` is the `x_1` of the document's formulas, which has an index."""
    if node.op == "var" and re.fullmatch(r"[A-Za-z]+(?:_hat|_bar|_tilde)?_[0-9i-nt]", node.data):
        stem, index = node.data[:-2], node.data[-1]
        return apply(Head(stem, indexed=True), num(int(index)) if index.isdigit() else var(index))
    return node


def _listed(text: str) -> list[str]:
    """Split at the commas and semicolons outside all brackets."""
    depths = accumulate((letter in "([{") - (letter in ")]}") for letter in text)
    return "".join(
        "\0" if each in ",;" and not depth else each for each, depth in zip(text, depths, strict=True)
    ).split("\0")


def directed(directive: Directive, vocabulary: Vocabulary) -> list[Term]:
    """The conditions of an `assume` or `given` comment, in LaTeX or in plain text."""
    text, place = directive.argument.replace("$", " "), directive.comment
    try:
        if not looks_like_latex(text):
            with suppress(InputError):
                formulas = [read_formula(part).term for part in _listed(text)]
                return [rewrite(part, _as_document_names) for each in formulas for part in conjuncts(each)]
        found = []
        for chain in split_chains(lex_at(text, place)):
            near = roles_of([text])
            sides = [Side(member, vocabulary, near) for member in (*chain.siblings, *chain.members)]
            subjects, sides = sides[: len(chain.siblings) + 1], sides[len(chain.siblings) :]
            for index, sign in enumerate(chain.signs):
                for left in subjects if index == 0 else [sides[index]]:
                    found += _condition(left, sign.kind, sides[index + 1], vocabulary)
        if not found:
            raise InputError("it has no relation, such as x > 0")
        return found
    except InputError as error:
        raise place.error(f"cannot read the condition '{directive.argument[:60]}': {error.message}") from None


def _condition(left: Side, kind: str, right: Side, vocabulary: Vocabulary) -> list[Term]:
    if left.usual and kind == "in":
        return membership(left.term, right.source, vocabulary)
    if problem := left.problem or right.problem:
        raise InputError(problem)
    for piece in (each for side in (left, right) for each in parts(side.term, "opaque")):
        raise InputError(piece.data.why)
    if kind not in ("=", ":=", "<", "<=", ">", ">=", "!="):
        raise InputError("only =, <, >, \\le, \\ge, \\ne and \\in can be assumed")
    return [Term(kind.lstrip(":"), (left.term, right.term))]
