"""The core of the one LaTeX grammar: products, factors, numbers, arguments and scripts.

A reader adds what names mean, and a policy for the points of doubt. The policy here is strict: `refuse`
raises. A lenient reader lets it pass, so the code after it takes the likelier reading, and notes in `prefers`
that there is another.
"""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple, TypeVar

from ...kernel import Head, Term, call, mul, var
from ..limits import MAX_DEPTH, TOO_DEEP, within_limits
from ..numerals import decimal
from ..parser import Parser
from .context import Context, Usage
from .symbols import is_digit, is_letter, starts_symbol
from .tokens import BRACKETS, Tokens, tokenize, word_of

DIFFERENTIALS = frozenset(("d", r"\text{d}", r"\operatorname{d}"))
T = TypeVar("T")
_SCIENTIFIC = re.compile(r"[eE][-+]?[0-9]")


class Factor(NamedTuple):
    term: Term
    start: int
    operator: str  # before it: "*", "/", or "" for none


class LatexParser(Parser):
    SET_BRACKETS = (r"\{", r"\}")
    CHAINS_IMPLICATIONS = True
    CONSTRUCTS: ClassVar[Mapping[str, Callable[[Any], Term]]]
    tokenize = staticmethod(tokenize)

    def __init__(self, source: str, context: Context, survey: "LatexParser | None" = None) -> None:
        super().__init__(source)
        self.layout: Tokens = survey.layout if survey else self.tokenize(source)
        self.tokens, self.script, self.script_end = (
            self.layout.texts,
            self.layout.script,
            self.layout.script_end,
        )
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

    def refuse(self, message: str, index: int | None = None) -> None:
        raise self.error(message, index)

    def insist(self, wanted: str) -> None:
        """Refuse the token here, in place of what is wanted."""
        self.refuse(self.unexpected(wanted).message)

    def prefers(self, alternative: str) -> bool:
        """Whether to take a less likely reading."""
        return False

    @abstractmethod
    def starts_name(self) -> bool: ...

    @abstractmethod
    def read_name(self) -> Term:
        """A factor that starts with a letter or with the name of a function."""

    @abstractmethod
    def variable(self, *, scripts: bool = True) -> Term:
        """A symbol in a place where it cannot be a function."""

    @abstractmethod
    def bound_variable(self, *, is_index: bool = False) -> Term: ...

    @abstractmethod
    def postfix(self, term: Term) -> Term:
        """The factor with the scripts after it that are no power."""

    @abstractmethod
    def reach(self, product: Term, op: str, variable: Term, start: int) -> Term:
        """The body of a sum, a product or a limit, given the product that follows its sign."""

    @abstractmethod
    def t_transposes(self, turn: int, is_capital: bool) -> bool:
        """Whether the plain `^T` or `^{-T}` here is a transpose, on what is not known to be an array."""

    def binding(self, body: Term, variable: Term) -> tuple[str, Term]:
        """The name of a bound variable, and the body in that name."""
        return variable.data, body

    def at_symbol(self, ahead: int = 0) -> bool:
        return starts_symbol(self.peek(ahead))

    def at_differential(self, ahead: int = 0) -> bool:
        return self.peek(ahead) in DIFFERENTIALS and self.at_symbol(ahead + 1)

    def is_conditioned(self, opener: int) -> bool:
        """Whether a bar after a factor in the bracket of this probability or moment starts a condition."""
        return True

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

    def take_script(self) -> list[str]:
        tokens, self.at = self.script(self.at), self.script_end(self.at)
        return tokens

    def word(self) -> str:
        """The run of letters that starts here."""
        end = self.at
        while is_letter(self.tokens[end]) and (end == self.at or self.layout.touches_previous(end)):
            end += 1
        return "".join(self.tokens[self.at : end])

    @contextmanager
    def enclosed(
        self, closer: str = "", *, bar_ends: bool = False, keep_event: bool = False
    ) -> Iterator[None]:
        """Inside a pair of brackets, which shields what they hold from the constructs around them."""
        outer = self.bar_ends, self.in_integrand, self.in_event
        self.bar_ends, self.in_integrand, self.in_event = bar_ends, False, self.in_event and keep_event
        yield
        self.bar_ends, self.in_integrand, self.in_event = outer
        if closer:
            self.expect(closer)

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

    def only_first(self, count: int, factors: list[Factor]) -> list[Factor]:
        """Go back to before the other factors."""
        self.at = factors[count].start - bool(factors[count].operator)
        return factors[:count]

    def _check_juxtaposition(self, previous: Factor) -> None:
        if self.at in self.layout.after_gap:
            self.refuse(r"a wide space may separate two formulas; write \cdot or \land")
        if previous.operator == "/":
            self.refuse(r"this may or may not be in the denominator; write \frac{a}{bc} or \frac{a}{b}c")
        if is_digit(self.peek()):
            follows_name = self.layout.touches_previous(self.at) and starts_symbol(self.tokens[self.at - 1])
            if follows_name or self._follows_number(previous, self.at):
                raise self.error(r"a number cannot follow directly; write \cdot, x_2 or x^2")
        elif self.is_mixed_number(previous, self.at):
            self.refuse(r"this may be a mixed number or a product; write + or \cdot")

    def _follows_number(self, previous: Factor, index: int) -> bool:
        unsigned = previous.term.args[0] if previous.term.op == "neg" else previous.term
        return unsigned.op == "num" and is_digit(self.tokens[index - 1])

    def is_mixed_number(self, whole: Factor, index: int) -> bool:
        """Whether a fraction of two numbers starts here, directly after a number."""
        if self.tokens[index] != r"\frac" or not self._follows_number(whole, index):
            return False
        return all(map(is_digit, self.script(index + 1) + self.script(self.script_end(index + 1))))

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

    def starts_factor(self) -> bool:
        token = self.peek()
        if token in ("|", r"\|", r"\Vert"):
            return not self.bar_ends
        if self.in_integrand and self.at_differential():
            return False
        return token in self.CONSTRUCTS or is_digit(token) or self.starts_name()

    def factor(self) -> Term:
        """One factor, with its factorial and its power."""
        start, token = self.at, self.peek()
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.error(TOO_DEEP)
        if token in self.CONSTRUCTS:
            term = self.CONSTRUCTS[token](self)
        elif is_digit(token) or self._at_decimal_point():
            term = self.number()
        elif self.starts_name():
            term = self.read_name()
        else:
            raise self.unexpected("a number, a letter or a bracket")
        self._depth -= 1
        if self.peek() in ("^", "_", "'"):
            term = self.postfix(term)
        if self.peek() == "!" and self.tokens[self.at - 1] != "!":
            self.take()
            term = call("factorial", self.as_expression(term, start))
        if self.at_exponent():
            term = self.as_expression(term, start) ** self.exponent()
        return within_limits(term)

    def _at_decimal_point(self) -> bool:
        return self.peek() == "." and is_digit(self.peek(1)) and self.layout.touches_previous(self.at + 1)

    def number(self) -> Term:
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
            with self.enclosed("}"):
                term = self.as_expression(self.parse(), start + 1)
        elif self.peek() in (r"\frac", r"\sqrt", r"\infty"):
            term = self.CONSTRUCTS[self.peek()](self)
        else:
            term = self.single_token()
            if not another_follows:
                self.refuse_overhang()
        return within_limits(term)

    def single_token(self) -> Term:
        if is_digit(self.peek()):
            return decimal(self.take())
        wanted = "a letter, a digit or a group in braces"
        if not self.at_symbol():
            raise self.unexpected(wanted)
        if word_of(self.peek(), r"\text"):
            self.insist(wanted)
        return self.variable(scripts=False)

    def refuse_overhang(self) -> None:
        """After an argument without braces: TeX takes one character of `x^10`, where more may be meant."""
        last, token = self.tokens[self.at - 1], self.peek()
        more_digits = is_digit(token) or self._at_decimal_point()
        more_letters = is_letter(last) and is_letter(token) and self.peek(1) not in ("_", "^")
        if self.layout.touches_previous(self.at) and last.isalnum() and (more_digits or more_letters):
            message = "without braces, TeX takes one character only; write x^{10}, or add a space"
            if is_digit(last) and more_digits:
                raise self.error(message)
            self.refuse(message)

    def at_bracket(self) -> bool:
        return self.peek() in BRACKETS or self.is_bracketed(self.at)

    def bracketed(self, read: Callable[[], list[Term]] | None = None) -> list[Term]:
        """The arguments of a function."""
        braced = self.is_bracketed(self.at) and self.accept("{")
        if self.peek() not in BRACKETS:
            raise self.unexpected("an argument in brackets")
        with self.enclosed(BRACKETS[self.take()]):
            args = (read or self.expressions)()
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

    def scripts(self, lower: Callable[[], T], upper: Callable[[], Term]) -> tuple[T | None, Term | None]:
        """A subscript and a superscript in either order, each if it is there."""
        below = above = None
        while True:
            if below is None and self.accept("_"):
                below = lower()
            elif above is None and self.accept("^"):
                above = upper()
            else:
                return below, above

    def is_bracketed(self, index: int) -> bool:
        """Whether `{(...)}` starts here."""
        partners = self.layout.partners
        return self.tokens[index : index + 2] == ["{", "("] and partners.get(
            index + 1, -2
        ) + 1 == partners.get(index)

    def holds_one_symbol(self, index: int) -> bool:
        """Whether the round bracket here has no sign in it, so that a factor would hardly need it."""
        inside = self.layout.inside(index)
        return bool(inside) and all(
            token in "{}_" or starts_symbol(token) or is_digit(token) for token in inside
        )
