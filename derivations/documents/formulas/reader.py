"""Reads one member of a chain. Where the strict reader would refuse, this one takes the likelier reading.

It notes each such choice, so that a step can be read again the other way before it is blamed.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, NamedTuple

from flint import fmpq

from ...errors import InputError
from ...kernel import INFINITY, Head, Term, apply, call, mul, num, var
from ...notation.latex.constructs import CONSTRUCTS
from ...notation.latex.parser import Factor
from ...notation.latex.symbols import is_digit
from ...notation.latex.tokens import BRACKETS
from ...notation.limits import MAX_DEPTH, TOO_DEEP, within_limits
from ...notation.numerals import decimal
from . import arrays, calculus, opaque, operators, symbols
from .atoms import EITHER_SIGN, label
from .parser import MemberParser
from .vocabulary import LONGEST_MEMBER, Roles, Vocabulary

_REWRITES = {
    r"\pm ": r"+\eithersign\cdot ",
    r"\mp ": r"-\eithersign\cdot ",
    "{,}": "",
    r"\iint ": r"\int\int ",
    r"\mathbf {0}": "0",
    r"\boldsymbol {0}": "0",
    r"\vec {0}": "0",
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


def _group(reader: MemberReader) -> Term:
    opener = reader.take()
    with reader.enclosed(keep_event=True):
        term = reader.parse()
        if reader.peek() == "," and opener in "([" and not term.is_formula:
            reader.take()
            term = apply(Head("tuple"), *opaque.with_dots_tied([term, *reader.expressions()]))
    reader.expect(BRACKETS.get(opener, "}"))
    if opener != "{" and calculus.at_bounds(reader):
        return calculus.read_bounds(reader, term)
    while reader.peek() == "'" and opener != "{" and not reader.vocabulary.primes_transpose:
        term = calculus.primed(reader, term)
    return term


def _fraction(reader: MemberReader) -> Term:
    return calculus.read_derivative(reader) if calculus.at_derivative(reader) else _ratio(reader)


def _ratio(reader: MemberReader) -> Term:
    reader.take()
    return reader.argument(another_follows=True) / reader.argument()


def _constant(term: Term, reader: MemberReader) -> Term:
    reader.take()
    return term


def _one(reader: MemberReader) -> Term:
    """An indicator, or a vector of ones."""
    after = reader.script_end(reader.at + 2) if reader.peek(1) == "_" else reader.at + 1
    if reader.peek(1) in BRACKETS or after - reader.at > 5:
        return CONSTRUCTS[reader.peek()](reader)
    reader.at = after
    return Term("ones")


class MemberReader(MemberParser):
    CONSTRUCTS: ClassVar[Mapping[str, Callable[[Any], Term]]] = {
        **{token: read for token, read in CONSTRUCTS.items() if not token.startswith((r"\text", r"\left"))},
        **dict.fromkeys((*BRACKETS, "{"), _group),
        r"\frac": _fraction,
        r"\eithersign": partial(_constant, EITHER_SIGN),
        **dict.fromkeys(arrays.MATRICES, arrays.read_grid),
        r"\mathbb{1}": _one,
        r"\|": arrays.read_norm,
        r"\nabla": calculus.read_gradient,
        r"\langle": operators.read_angles,
        r"\sum": calculus.read_series,
        r"\prod": calculus.read_series,
        r"\lim": calculus.read_limit,
        r"\int": calculus.read_integral,
    }

    def hint(self) -> str | None:
        return None

    def unexpected(self, wanted: str) -> InputError:
        start, end = self.span(self.at)
        if not self.peek():
            return self.error(f"it ends where {wanted} should follow")
        return self.error(f"'{self.source[start:end][:40]}' is not understood here")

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

    def at_differential_end(self) -> bool:
        return self.in_integrand and calculus.at_differential(self)

    def operand(self) -> Term:
        before = (
            self.at,
            self.indices,
            self.bar_ends,
            self.in_integrand,
            self.in_event,
            self._depth,
            self._nesting,
        )
        try:
            term = self._product()
            is_end = (
                self.peek() in opaque.FOLLOWERS
                or self.peek().startswith(r"\end")
                or self.at_differential_end()
            )
            if (
                is_end
                or self.peek() in ("in", "not in", r"\to")
                or (self.peek() == "^" and not self.at_exponent())
            ):
                return term
            raise self.unexpected("an operator")
        except InputError as error:
            if error.message == TOO_DEEP:
                raise
            (
                self.at,
                self.indices,
                self.bar_ends,
                self.in_integrand,
                self.in_event,
                self._depth,
                self._nesting,
            ) = before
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
        if self.peek() in ("|", r"\rvert") and calculus.at_bounds(self, 1) and not self.bar_ends:
            self.take()
            return calculus.read_bounds(self, term)
        return term

    def parse(self, floor: int = 0) -> Term:
        bar = 0 if floor else calculus.evaluation_bar(self)
        if bar and not self.prefers("an evaluation bar reaches only over the last term"):
            self.tokens[bar] = r"\evaluated"
            term = super().parse(floor)
            self.expect(r"\evaluated")
            return self.infix(calculus.read_bounds(self, term), self.powers["+"])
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
                if stays_out == self.prefers("a slash reaches over a different part of the product"):
                    merged[-1] = merged[-1]._replace(term=mul(bottom, self.as_expression(factor.term, 0)))
                    continue
            merged.append(factor)
        if len(merged) == 2 and self._is_mixed_number(*merged) and not self.prefers("2½ is a product"):
            whole, part = merged[0].term, merged[1].term
            return whole - part if whole.op == "neg" else whole + part
        return super().product(merged)

    def _is_mixed_number(self, first: Factor, second: Factor) -> bool:
        whole, part = first.term.args[0] if first.term.op == "neg" else first.term, second.term
        return (
            whole.op == "num"
            and not second.operator
            and self.tokens[second.start] == r"\frac"
            and is_digit(self.tokens[second.start - 1])
            and all(arg.op == "num" for arg in part.args)
            and part.op == "div"
            and bool(part.args[0].data < part.args[1].data)
        )

    def _check_juxtaposition(self, previous: Factor) -> None:
        before = self.tokens[self.at - 1]
        follows_name = before.isalpha() and self.layout.touches_previous(self.at)
        is_script = self.tokens[self.at - 2] in ("^", "_") and not self.layout.touches_previous(self.at)
        if is_digit(self.peek()) and (is_digit(before) or follows_name) and not is_script:
            raise self.error("a number directly follows a number or a letter")

    def starts_factor(self) -> bool:
        token = self.peek()
        if token in ("|", r"\|"):
            return not self.bar_ends and (token != "|" or not calculus.at_bounds(self, 1))
        if self.in_integrand and calculus.at_differential(self):
            return False
        if token == r"\partial":
            return calculus.at_slashed(self)
        return token in self.CONSTRUCTS or is_digit(token) or symbols.at_symbol(self) or operators.at(self)

    def factor(self) -> Term:
        start, token = self.at, self.peek()
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.error(TOO_DEEP)
        if calculus.at_slashed(self):
            term = calculus.read_slashed(self)
        elif token == "{" and self.peek(2) == "}" and symbols.at_symbol(self, 1):
            term = symbols.read_name(self)
        elif token in self.CONSTRUCTS:
            term = self.CONSTRUCTS[token](self)
        elif is_digit(token) or self._at_decimal_point():
            term = self._number()
        elif operators.at(self):
            term = operators.read(self)
        elif symbols.at_symbol(self):
            term = symbols.read_name(self)
        else:
            raise self.unexpected("a number, a letter or a bracket")
        self._depth -= 1
        term = term if term.is_formula else arrays.read_postfix(self, term)
        if self.accept("!"):
            term = call("factorial", self.as_expression(term, start))
        if self.at_exponent():
            term = (term if self.in_event else self.as_expression(term, start)) ** self.exponent()
        return within_limits(term)

    def _number(self) -> Term:
        start = self.at
        term = super()._number()
        places = len("".join(self.tokens[start : self.at]).partition(".")[2])
        if self.accept(r"\%"):
            term, places = num(term.data / 100), places + 2
        if places:
            self.decimals[term] = fmpq(1, 10**places)
        return term

    def single_token(self) -> Term:
        if is_digit(self.peek()):
            return decimal(self.take())
        if not symbols.at_symbol(self):
            raise self.unexpected("a letter, a digit or a group in braces")
        return symbols.read_atom(self, scripts=False)

    def refuse_overhang(self) -> None:
        if is_digit(self.tokens[self.at - 1]) and is_digit(self.peek()):
            super().refuse_overhang()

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
        self.expect("^")
        term = self.argument()
        if self.at_exponent() or self.peek() == "!":
            raise self.error("a power with a second superscript or a factorial is ambiguous")
        return term
