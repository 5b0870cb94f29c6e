"""Reads one member of a chain, in the LaTeX grammar with what documents add to it.

It notes each doubtful choice, so that a step can be read again the other way before it is blamed.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, NamedTuple

from flint import fmpq

from ...errors import InputError
from ...kernel import INFINITY, Head, Term, all_of, apply, conjuncts, mul, num, rewrite, var
from ...notation.latex.arrays import read_matrix, read_norm
from ...notation.latex.constructs import CONSTRUCTS, read_constant, read_group
from ...notation.latex.parser import Factor
from ...notation.latex.tokens import BRACKETS
from ...notation.limits import TOO_DEEP
from . import arrays, binders, derivatives, evaluation, moments, names, opaque, operators
from .atoms import EITHER_SIGN, label
from .brackets import has_comma
from .parser import MemberParser
from .reach import reach
from .vocabulary import LONGEST_MEMBER, Roles, Vocabulary

_MATRICES = tuple(rf"\begin{{{name}}}" for name in ("pmatrix", "bmatrix", "matrix", "vmatrix", "array"))
_REWRITES = {
    r"\pm ": r"+\eithersign\cdot ",
    r"\mp ": r"-\eithersign\cdot ",
    "{,}": "",
    r"\iint ": r"\int\int ",
    r"\mathbf {0}": " 0",
    r"\boldsymbol {0}": " 0",
    r"\vec {0}": " 0",
    r"\mathbf {1}": r"\mathbb{1}",
    r"\boldsymbol {1}": r"\mathbb{1}",
    r"\vec {1}": r"\mathbb{1}",
}
# An operator whose first letter is set apart.
_SPLIT_NAME = re.compile(
    r"\\math(?:bb|ds) \{([VCP])\} *(?:\\(?:mathrm|text)\{(ar|ov|r)\}|(ar|ov)(?= *[(\[_]))"
)


class Reading(NamedTuple):
    term: Term
    alternatives: tuple[str, ...]  # the other ways to read it, in words
    decimals: dict[Term, fmpq]  # each printed decimal, with the value of its last place


def read_member(source: str, vocabulary: Vocabulary, near: Roles, taken: frozenset[str]) -> Reading:
    """`near` is what the member's own chain shows, and `taken` are the alternatives to follow."""
    if len(source) > LONGEST_MEMBER:
        raise InputError(f"this is longer than the limit of {LONGEST_MEMBER:,} characters")
    for old, new in _REWRITES.items():
        source = source.replace(old, new)
    source = _SPLIT_NAME.sub(lambda match: rf"\mathrm{{{match[1]}{match[2] or match[3]}}}", source)
    reader = MemberReader(source, vocabulary, near, taken)
    term = reader.as_expression(reader.read(), 0)
    return Reading(term, tuple(reader.alternatives), reader.decimals)


def unknown_commands(tokens: list[str]) -> tuple[str, ...]:
    return opaque.unknown_commands(tokens, MemberReader.CONSTRUCTS)


def _bracket(reader: MemberReader) -> Term:
    is_lone = (reader.peek(), reader.peek(2)) == ("[", "]") and reader.peek(3) not in ("_", "^")
    if is_lone and reader.tokens[reader.at - 1] != "}":  # after d/dx they only group
        raise reader.error("square brackets round a lone symbol may be a class, an index or a reference")
    is_tuple = reader.peek() in "([" and has_comma(reader.layout, reader.at)
    term = apply(Head("tuple"), *reader.bracketed()) if is_tuple else read_group(reader)
    if evaluation.at_bounds(reader):
        return evaluation.read_bounds(reader, term)
    while reader.peek() == "'" and not reader.vocabulary.primes_transpose:
        term = derivatives.primed(reader, term)
    return term


def _braces(reader: MemberReader) -> Term:
    is_name = (reader.peek(2) == "}" and reader.at_symbol(1)) or derivatives.at_slashed(reader)
    return reader.read_name() if is_name else read_group(reader)


class MemberReader(MemberParser):
    CONSTRUCTS: ClassVar[Mapping[str, Callable[[Any], Term]]] = {
        **{token: read for token, read in CONSTRUCTS.items() if not token.startswith((r"\text", r"\left"))},
        **dict.fromkeys(BRACKETS, _bracket),
        **dict.fromkeys(_MATRICES, read_matrix),
        "{": _braces,
        r"\eithersign": partial(read_constant, EITHER_SIGN),
        r"\mathbb{1}": arrays.read_ones,
        r"\|": partial(read_norm, read_other=arrays.read_named_norm),
        r"\langle": moments.read_angles,
        r"\frac": derivatives.read_fraction,
        r"\nabla": derivatives.read_gradient,
        r"\sum": binders.read_series,
        r"\prod": binders.read_series,
        r"\int": binders.read_integral,
    }

    variable = names.read_variable
    bound_variable = names.read_bound_variable
    binding = binders.binding
    postfix = arrays.read_postfix
    reach = reach

    def hint(self) -> str | None:
        return None

    def unexpected(self, wanted: str) -> InputError:
        if self.peek()[:1] != "\\":
            return super().unexpected(wanted)
        return self.error(f"'{self.text(self.at, self.at + 1)[:40]}' is not understood here")

    def as_formula(self, term: Term, index: int) -> Term:
        if not self.in_event or term.is_formula:
            return super().as_formula(term, index)
        name = label(term)
        stem, _, accent = name.partition("_")
        if accent == "bar" and stem.isupper():
            return Term("not", (var(stem),))
        if term.op == "pow" and label(term.args[1]) in ("c", "C"):
            return Term("not", (var(label(term.args[0])),))
        return term

    def events(self) -> Term:
        return all_of(*opaque.with_dots_tied(conjuncts(super().events())))

    def given(self, closer: str) -> Term:
        """A semicolon or a second bar adds to the condition."""
        found: list[Term] = []
        while self.accept("|") or self.accept(";"):
            self.in_event = True
            found += conjuncts(self.events())
        self.expect(closer)
        return all_of(*found)

    def operand(self) -> Term:
        before = vars(self).copy()
        try:
            term, token = self._product(), self.peek()
            is_side = token == "^" and not self.at_exponent()
            is_end = token in opaque.FOLLOWERS or token in ("in", "not in", r"\to") or token[:4] == r"\end"
            if is_end or is_side or (self.in_integrand and self.at_differential()):
                return term
            raise self.unexpected("an operator")
        except InputError as error:
            if error.message == TOO_DEEP:
                raise
            vars(self).update(before)
            return opaque.skip_summand(self, error.message)

    def expressions(self) -> list[Term]:
        return opaque.with_dots_tied(super().expressions())

    def membership(self, element: Term) -> Term:
        """That something is in a set without a formula is an event of its own."""
        if self.peek() in (*BRACKETS, "Integers", "Reals") and self.peek(1) not in ("^", "_"):
            return super().membership(element)
        return Term(
            ">", (apply(Head("is_in"), element, opaque.skip_summand(self, "a set is not read")), num(0))
        )

    def _product(self) -> Term:
        term = self.product(self.factors())
        while self.accept(r"\odot"):
            term = Term("entrywise", (term, self.product(self.factors())))
        if self.peek() in ("|", r"\rvert") and evaluation.at_bounds(self, 1) and not self.bar_ends:
            self.take()
            return evaluation.read_bounds(self, term)
        return term

    def parse(self, floor: int = 0) -> Term:
        bar = 0 if floor else evaluation.wide_bar(self)
        if bar and not self.prefers("an evaluation bar reaches only over the last term"):
            self.tokens[bar] = r"\evaluated"
            term = super().parse(floor)
            self.expect(r"\evaluated")
            return self.infix(evaluation.read_bounds(self, term), self.powers["+"])
        term = super().parse(floor)
        if term.op == "add" and "opaque" in term.ops:
            return opaque.with_dots_summed(term)
        return term.args[0] if term.op == "add" and len(term.args) == 1 else term

    def product(self, factors: list[Factor]) -> Term:
        """`a/bc` is `a/(bc)`, but `1/2 x` is half of x."""
        merged: list[Factor] = []
        for factor in factors:
            if not factor.operator and len(merged) > 1 and merged[-1].operator == "/":
                top, bottom = merged[-2].term, merged[-1].term
                is_coefficient = not (top.free or bottom.free) and bool(factor.term.free)
                stays_out = is_coefficient or factor.term.op not in ("var", "pow", "pi", "apply")
                if stays_out == self.prefers(
                    f"a slash reaches over {'all' if stays_out else 'no'} further factors"
                ):
                    merged[-1] = merged[-1]._replace(term=mul(bottom, self.as_expression(factor.term, 0)))
                    continue
            merged.append(factor)
        if len(merged) == 2 and self.is_mixed_number(merged[0], merged[1].start):
            whole, part = merged[0].term, merged[1].term
            is_proper = part.op == "div" and part.args[0].data < part.args[1].data
            if is_proper and not self.prefers("2½ is a product"):
                return whole - part if whole.op == "neg" else whole + part
        return super().product(merged)

    def starts_factor(self) -> bool:
        return super().starts_factor() and not (self.peek() == "|" and evaluation.at_bounds(self, 1))

    def starts_name(self) -> bool:
        return self.at_symbol() or operators.at(self) or derivatives.at_slashed(self)

    def read_name(self) -> Term:
        if derivatives.at_slashed(self):
            return derivatives.read_slashed(self)
        return operators.read(self) if operators.at(self) else names.read_name(self)

    def factor(self) -> Term:
        term = super().factor()
        return term if term.ops.isdisjoint(arrays.KERNEL_OPS) else rewrite(term, arrays.as_document_term)

    def number(self) -> Term:
        start = self.at
        term = super().number()
        places = len("".join(self.tokens[start : self.at]).partition(".")[2])
        if self.accept(r"\%"):
            term, places = num(term.data / 100), places + 2
        if places:
            self.decimals[term] = fmpq(1, 10**places)
        return term

    def argument(self, *, another_follows: bool = False) -> Term:
        term = super().argument(another_follows=another_follows)
        ends = [arg for arg in term.args if INFINITY in (arg, *arg.args[: arg.op == "neg"])]
        return ends[0] if term.op == "add" and len(ends) == 1 else term  # a bound such as \infty - \mu

    def exponent(self) -> Term:
        script = self.script(self.at + 1)
        if script[:1] == [r"\bar"] and len(script) < 5 and "n" in script:
            raise self.error("rising factorials are not supported")
        if script[:1] in ([r"\odot"], [r"\otimes"], [r"\circ"]):
            raise self.error(f"a superscript with {script[0]} is no power of a number")
        return super().exponent()
