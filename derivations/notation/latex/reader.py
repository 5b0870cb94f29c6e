"""The reader of one LaTeX formula, which refuses whatever is in doubt.

A formula is read twice. The survey notes how each name is used, and the second reading relies on that to
tell `f(x + 1)` from `p(1 - p)` and an index from a label.
"""

import re
from functools import cached_property

from ...kernel import PROBABILITY_OPS, Term, call, moment_parts
from ..limits import MAX_DEPTH, TOO_DEEP, within_limits
from ..numerals import decimal
from . import functions, statements
from .calculus import at_differential
from .constructs import CONSTRUCTS
from .context import NO_CONTEXT, Context
from .names import read_name, read_variable
from .parser import Factor, LatexParser
from .symbols import is_digit, starts_symbol
from .tokens import word_of

_MARKERS = re.compile(r"[\\$]|[\^_]\{")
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


class LatexReader(LatexParser):
    """A subclass reads more of LaTeX by adding to `CONSTRUCTS`."""

    CONSTRUCTS = CONSTRUCTS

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

        for stem, start in self.labelled.items():
            if self.shapes.get(stem, (0, False))[1]:
                raise self.error(
                    f"{stem} has indices elsewhere; write all of them as plain subscripts", start
                )

    def _is_vector(self, term: Term) -> bool:
        """Bold names are read as reals, so refuse whatever would mean something else for vectors."""
        if term.op in ("var", "apply") and term.data in self.vectors:
            return True
        if (term.op, term.data) == ("declare", "array"):
            return False
        found = list(map(self._is_vector, moment_parts(term)[0] if term.op in PROBABILITY_OPS else term.args))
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

    @cached_property
    def _declares(self) -> bool:
        return statements.has_declaration(self.tokens)

    def outermost(self) -> Term:
        index = statements.trailing_index(self)
        if index is None:
            return self.parse()
        self.indices = frozenset((index,))
        return statements.read_trailing_quantifier(self, self.formula())

    def operand(self) -> Term:
        if self.peek() == statements.FOR_ALL:
            return statements.read_quantified(self)
        declaration = statements.read_declaration(self) if self._declares else None
        return declaration or self.product(self.factors())

    def membership(self, element: Term) -> Term:
        if (self.peek(), self.peek(1)) == ("Reals", "^") and self.script(self.at + 2) not in (["+"], ["-"]):
            return statements.read_array(self, element)
        return super().membership(element)

    def hint(self) -> str | None:
        token = self.peek()
        is_foreign = token[:1] == "\\" and token[1:2].isalpha() and not self.starts_factor()
        return _HINTS.get(token) or ("it is not supported in this place" if is_foreign else None)

    def as_formula(self, term: Term, index: int) -> Term:
        if term.op == "var" and self.in_event and "bar" in term.data.split("_")[1:]:
            raise self.error(r"a bar on an event may be a complement or a mean; write \neg H", index)
        return super().as_formula(term, index)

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

    def single_token(self) -> Term:
        if is_digit(self.peek()):
            return decimal(self.take())
        if not starts_symbol(self.peek()) or word_of(self.peek(), r"\text"):
            raise self.unexpected("a letter, a digit or a group in braces")
        return read_variable(self, scripts=False)[0]
