"""The reader of one LaTeX formula: products, numbers, arguments and scripts.

A formula is read twice. The survey notes how each name is used, and the second reading relies on that to
tell `f(x + 1)` from `p(1 - p)` and an index from a label.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import ClassVar, NamedTuple

from ...kernel import Head, Term, call, mul, var
from ..limits import MAX_DEPTH, TOO_DEEP, within_limits
from ..numerals import decimal
from ..parser import Parser
from . import functions
from .calculus import at_differential
from .constructs import CONSTRUCTS
from .context import NO_CONTEXT, Context, Usage
from .names import read_name, read_variable
from .symbols import is_digit, is_letter, starts_symbol
from .tokens import BRACKETS, Tokens, tokenize, word_of

_MARKERS = re.compile(r"[\\$]|[\^_]\{")
_SCIENTIFIC = re.compile(r"[eE][-+]?[0-9]")
_LINEAR_OPS = frozenset(("add", "neg", "sum"))
_TAKE_VECTORS = frozenset(("apply", "prob", "=", "!=", "and", "or", "not"))  # the last three as events
_HINTS = {
    **dict.fromkeys(("&", r"\\"), "give one formula or chain, without alignment"),
    **dict.fromkeys((r"\dots", r"\ldots", r"\cdots", "."), r"write dots out with \sum or \prod"),
    **dict.fromkeys((r"\approx", r"\propto", r"\sim"), "only exact relations can be checked"),
    **dict.fromkeys((r"\pm", r"\mp"), "state each sign separately"),
    **dict.fromkeys((r"\|", r"\lVert", r"\top", r"\nabla"), "vectors and matrices are not supported"),
    ",": r"give one formula, or join several with \land",
    "$": "give one formula, with no text around it",
    "'": r"write a derivative as \frac{d}{dx} or f'(x)",
    "!": r"write a double factorial with \prod",
    "^": "put the exponent in braces, as in e^{-x}",
    "_": "only a letter can have a subscript",
    r"\to": r"write a limit with \lim, and an implication with \implies",
}


def looks_like_latex(source: str) -> bool:
    return _MARKERS.search(source) is not None


def read_latex(source: str, context: Context = NO_CONTEXT) -> Term:
    return LatexReader.read_formula(source, context)


class Factor(NamedTuple):
    term: Term
    start: int
    operator: str  # before it: "*", "/", or "" for none


class LatexReader(Parser):
    """A subclass reads more of LaTeX by adding to `CONSTRUCTS`."""

    SET_BRACKETS = (r"\{", r"\}")
    CHAINS_IMPLICATIONS = True
    CONSTRUCTS: ClassVar[Mapping[str, Callable[["LatexReader"], Term]]] = CONSTRUCTS

    def __init__(self, source: str, context: Context, survey: "LatexReader | None" = None) -> None:
        super().__init__(source)
        self.layout: Tokens = survey.layout if survey else tokenize(source)
        self.tokens = self.layout.texts
        self.context = context
        self.surveying = survey is None
        self.usage: Usage = survey.findings if survey else Usage()
        self.findings: Usage = Usage()
        self.has_integral = r"\int" in self.tokens

        self.indices: frozenset[str] = frozenset()  # bound by the sums, products and limits around
        self.bar_ends = False  # whether a bar closes something here, and so cannot open an absolute value
        self.in_integrand = False
        self.juxtaposed_at = -1  # the latest factor that had no operator before it
        self._depth = 0

        self.spellings: dict[object, object] = {}
        self.shapes: dict[str, tuple[int, bool]] = {}
        self.vectors: dict[str | Head, int] = {}
        self.continuous: dict[str, int] = {}  # variables of integrals and derivatives
        self.cut_short: dict[str, int] = {}  # indices whose operator's reach ended at a + or a -

    @classmethod
    def read_formula(cls, source: str, context: Context) -> Term:
        survey = cls(source, context)
        survey.read()
        reader = cls(source, context, survey)
        term = reader.read()
        reader._check_scopes(term)
        if reader.vectors:
            reader._is_vector(term)
        return term

    def _check_scopes(self, term: Term) -> None:
        """Refuse a bound variable that shows up where it was not read as bound."""
        labels = self.findings.label_letters
        for name, start in self.cut_short.items():
            if name in term.free or name in labels:
                raise self.error(
                    f"this reaches only to the next + or -, but {name} is used outside it; use brackets",
                    start,
                )
        for name, start in self.continuous.items():
            if name in labels:
                raise self.error(
                    f"a name with the subscript {name} may or may not depend on {name}; write f(x, t) for a "
                    r"function, or x_{\mathrm{t}} for a constant",
                    start,
                )

    def _is_vector(self, term: Term) -> bool:
        """Bold names are read as reals, so refuse whatever would mean something else for vectors."""
        if term.op in ("var", "apply") and term.data in self.vectors:
            return True
        found = list(map(self._is_vector, term.args))
        if not any(found) or term.op in _TAKE_VECTORS:
            return False
        if (
            term.op in _LINEAR_OPS
            or (term.op, sum(found)) == ("mul", 1)
            or (term.op == "div" and not found[1])
        ):
            return True
        raise self.error(
            "vectors and matrices can only be added, scaled, or given to a function or a probability; "
            "write a real variable in normal type",
            min(self.vectors.values()),
        )

    def span(self, index: int) -> tuple[int, int]:
        return self.layout.spans[min(index, len(self.tokens) - 1)]

    def hint(self) -> str | None:
        token = self.peek()
        is_foreign = token[:1] == "\\" and token[1:2].isalpha() and not self.starts_factor()
        return _HINTS.get(token) or ("it is not supported in this place" if is_foreign else None)

    def as_formula(self, term: Term, index: int) -> Term:
        if term.op == "var" and self.in_event and "bar" in term.data.split("_")[1:]:
            raise self.error(r"a bar on an event may be a complement or a mean; write \neg H", index)
        return super().as_formula(term, index)

    def is_variable(self, name: str) -> bool:
        return name in self.usage.variables or name in self.context.variables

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

    def _check_juxtaposition(self, previous: Factor) -> None:
        before = self.tokens[self.at - 1]
        unsigned = previous.term.args[0] if previous.term.op == "neg" else previous.term
        after_number = unsigned.op == "num" and is_digit(before)
        if self.at in self.layout.after_gap:
            raise self.error(r"a wide space may separate two formulas; write \cdot or \land")
        if previous.operator == "/":
            raise self.error(r"this may or may not be in the denominator; write \frac{a}{bc} or \frac{a}{b}c")
        if is_digit(self.peek()):
            if after_number or (self.layout.touches_previous(self.at) and starts_symbol(before)):
                raise self.error(r"a number cannot follow directly; write \cdot, x_2 or x^2")
        elif after_number and self.peek() == r"\frac" and self._is_numeric_fraction():
            raise self.error(r"this may be a mixed number or a product; write + or \cdot")

    def _is_numeric_fraction(self) -> bool:
        above, below = self.script(self.at + 1), self.script(self.script_end(self.at + 1))
        return all(map(is_digit, above + below))

    def starts_factor(self) -> bool:
        token = self.peek()
        if token == "|":
            return not self.bar_ends
        if self.in_integrand and at_differential(self):
            return False
        return (
            token in self.CONSTRUCTS
            or is_digit(token)
            or starts_symbol(token)
            or bool(functions.operator_name(token))
        )

    def factor(self) -> Term:
        """One factor, with its factorial and its power."""
        start, token = self.at, self.peek()
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self.error(TOO_DEEP)
        if token in self.CONSTRUCTS:
            term = self.CONSTRUCTS[token](self)
        elif is_digit(token) or self._at_decimal_point():
            term = self._number()
        elif name := functions.operator_name(token):
            self.take()
            term = functions.read_operator(self, name, start)
        elif starts_symbol(token):
            term = read_name(self)
        else:
            raise self.unexpected("a number, a letter or a bracket")
        self._depth -= 1
        if self.peek() == "!" and self.tokens[self.at - 1] != "!":
            self.take()
            term = call("factorial", self.as_expression(term, start))
        if self.at_exponent():
            term = self.as_expression(term, start) ** self.exponent()
        return within_limits(term)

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

    def single_token(self) -> Term:
        if is_digit(self.peek()):
            return decimal(self.take())
        if not starts_symbol(self.peek()) or word_of(self.peek(), r"\text"):
            raise self.unexpected("a letter, a digit or a group in braces")
        return read_variable(self, scripts=False)[0]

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
