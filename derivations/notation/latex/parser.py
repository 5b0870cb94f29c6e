"""The steps of reading LaTeX that all constructs share: products, numbers, arguments and scripts."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple

from ...kernel import Head, Term, mul, var
from ..limits import MAX_DEPTH, within_limits
from ..numerals import decimal
from ..parser import Parser
from .context import Context, Usage
from .symbols import is_digit, is_letter, starts_symbol
from .tokens import BRACKETS, Tokens, tokenize

_SCIENTIFIC = re.compile(r"[eE][-+]?[0-9]")


class Factor(NamedTuple):
    term: Term
    start: int
    operator: str  # before it: "*", "/", or "" for none


class LatexParser(Parser):
    """A reader supplies what a factor is."""

    SET_BRACKETS = (r"\{", r"\}")
    CHAINS_IMPLICATIONS = True
    CONSTRUCTS: ClassVar[Mapping[str, Callable[[Any], Term]]]

    def __init__(self, source: str, context: Context, survey: "LatexParser | None" = None) -> None:
        super().__init__(source)
        self.layout: Tokens = survey.layout if survey else tokenize(source)
        self.tokens = self.layout.texts
        self.context = context
        self.surveying = survey is None
        self.usage: Usage = survey.findings if survey else Usage()
        self.findings: Usage = Usage()
        self.has_integral = r"\int" in self.tokens
        self.speaks_of_arrays = False

        self.indices: frozenset[str] = frozenset()  # bound by the sums, products and limits around
        self.bar_ends = False  # whether a bar closes something here, and so cannot open an absolute value
        self.in_integrand = False
        self.juxtaposed_at = -1  # the latest factor that had no operator before it
        self.after_transpose = -1  # the token that follows the latest transpose
        self._depth = 0

        self.spellings: dict[object, object] = {}
        self.shapes: dict[str, tuple[int, bool]] = {}
        self.vectors: dict[str | Head, int] = {}
        self.continuous: dict[str, int] = {}  # variables of integrals and derivatives
        self.labelled: dict[str, int] = {}  # stems of those that have a label, as z of a plain z_k
        self.cut_short: dict[str, int] = {}  # indices whose operator's reach ended at a + or a -

    @abstractmethod
    def starts_factor(self) -> bool: ...

    @abstractmethod
    def factor(self) -> Term:
        """One factor, with its factorial and its power."""

    @abstractmethod
    def single_token(self) -> Term:
        """An argument without braces."""

    @abstractmethod
    def _check_juxtaposition(self, previous: Factor) -> None:
        """Refuse the factor here if it cannot follow the previous one without a sign."""

    def span(self, index: int) -> tuple[int, int]:
        return self.layout.spans[min(index, len(self.tokens) - 1)]

    def is_variable(self, name: str) -> bool:
        return name in self.usage.variables or name in self.context.variables

    @property
    def known_arrays(self) -> frozenset[str]:
        """The names that are declared so, or that have been met in bold type."""
        bold = (each.name if isinstance(each, Head) else each for each in self.vectors)
        return self.context.vectors.union(self.context.matrices, bold)

    def take(self) -> str:
        self.at += 1
        return self.tokens[self.at - 1]

    @contextmanager
    def enclosed(self, *, bar_ends: bool = False, keep_event: bool = False) -> Iterator[None]:
        """Inside a pair of brackets, which shields what they hold from the constructs around them."""
        outer = self.bar_ends, self.in_integrand, self.in_event
        self.bar_ends, self.in_integrand, self.in_event = bar_ends, False, self.in_event and keep_event
        yield
        self.bar_ends, self.in_integrand, self.in_event = outer

    def operand(self) -> Term:
        return self.product(self.factors())

    def factors(self) -> list[Factor]:
        """A product up to the next +, - or relation."""
        factors: list[Factor] = []
        operator = ""
        while True:
            start, signs = self.at, list[str]()
            while self.peek() in ("+", "-") and len(signs) <= MAX_DEPTH:
                signs.append(self.take())
            term = self.factor()
            for sign in signs:
                term = -self.as_expression(term, start) if sign == "-" else self.as_expression(term, start)
            factors.append(Factor(term, start, operator))
            if self.peek() in ("*", "/"):
                operator = self.take()
            elif self.starts_factor():
                self._check_juxtaposition(factors[-1])
                operator, self.juxtaposed_at = "", self.at
            else:
                return factors

    def product(self, factors: list[Factor]) -> Term:
        if len(factors) == 1:
            return factors[0].term
        terms: list[Term] = []
        for term, start, operator in factors:
            self.as_expression(term, start)
            if operator == "/":
                terms = [within_limits(mul(*terms) / term)]
            else:
                terms.append(term)
        return mul(*terms)

    def _at_decimal_point(self) -> bool:
        return self.peek() == "." and is_digit(self.peek(1)) and self.layout.touches_previous(self.at + 1)

    def _number(self) -> Term:
        start = self.at
        literal = [self.take()]
        has_point = literal == ["."]
        while self.layout.touches_previous(self.at):
            is_point = not has_point and self._at_decimal_point()
            if not (is_point or is_digit(self.peek())):
                break
            has_point = has_point or is_point
            literal.append(self.take())
        if literal[0] == "0" and literal[1:2] not in ([], ["."]):
            raise self.error("a number cannot start with 0; write it without separators", start)
        if _SCIENTIFIC.match(self.source, self.span(self.at - 1)[1]):
            raise self.error(r"e may be Euler's number or an exponent here; write \cdot 10^{-3} or \cdot e")
        return decimal("".join(literal))

    def argument(self, *, another_follows: bool = False) -> Term:
        """As TeX takes it: a group in braces, or else a single token."""
        start = self.at
        if self.accept("{"):
            with self.enclosed():
                term = self.as_expression(self.parse(), start + 1)
            self.expect("}")
        elif self.peek() in (r"\frac", r"\sqrt", r"\infty"):
            term = self.CONSTRUCTS[self.peek()](self)
        else:
            term = self.single_token()
            if not another_follows:
                self.refuse_overhang()
        return within_limits(term)

    def refuse_overhang(self) -> None:
        """After an argument without braces: TeX takes one character of `x^10`, where more may be meant."""
        last, token = self.tokens[self.at - 1], self.peek()
        more_digits = is_digit(token) or self._at_decimal_point()
        more_letters = is_letter(last) and is_letter(token) and self.peek(1) not in ("_", "^")
        if self.layout.touches_previous(self.at) and last.isalnum() and (more_digits or more_letters):
            raise self.error("without braces, TeX takes one character only; write x^{10}, or add a space")

    def bracketed(self) -> list[Term]:
        """The arguments of a function."""
        braced = self.is_bracketed(self.at) and self.accept("{")
        if self.peek() not in BRACKETS:
            raise self.unexpected("an argument in brackets")
        closer = BRACKETS[self.take()]
        with self.enclosed():
            args = self.expressions()
        self.expect(closer)
        if braced:
            self.expect("}")
        return args

    def at_exponent(self) -> bool:
        """Whether a power follows. A lone sign is none: it is the side of a limit."""
        return self.peek() == "^" and self.script(self.at + 1) not in (["+"], ["-"])

    def exponent(self) -> Term:
        self.expect("^")
        if self.script(self.at) != ["T"]:
            term = self.argument()
        elif self.surveying or self.is_variable("T"):
            term, self.at = var("T"), self.script_end(self.at)
        else:
            raise self.error(r"this may be a transpose; for a power, write ^{\mathit{T}}")
        if self.at_exponent() or self.peek() == "!":
            raise self.error("this is ambiguous after a power; use brackets, as in (x^a)^b or x^{a^b}")
        return term

    def script_end(self, index: int) -> int:
        """The index after the argument that starts at `index`."""
        is_group = index < len(self.tokens) and self.tokens[index] == "{"
        return min((self.layout.partners.get(index, index) if is_group else index) + 1, len(self.tokens) - 1)

    def script(self, index: int) -> list[str]:
        """The tokens of the argument that starts at `index`."""
        tokens = self.tokens[index : self.script_end(index)]
        return tokens[1:-1] if len(tokens) > 1 else tokens

    def is_bracketed(self, index: int) -> bool:
        """Whether `{(...)}` starts here."""
        partners = self.layout.partners
        return self.tokens[index : index + 2] == ["{", "("] and partners.get(
            index + 1, -2
        ) + 1 == partners.get(index)

    def holds_one_symbol(self, index: int) -> bool:
        """Whether the round bracket here has no sign in it, so that a factor would hardly need it."""
        inside = self.tokens[index + 1 : self.layout.partners.get(index, index)]
        return bool(inside) and all(
            token in "{}_" or starts_symbol(token) or is_digit(token) for token in inside
        )
