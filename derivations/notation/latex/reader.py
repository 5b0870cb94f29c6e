"""The reader of one LaTeX formula, which refuses whatever is in doubt.

A formula is read twice. The survey notes how each name is used, and the second reading relies on that to
tell `f(x + 1)` from `p(1 - p)` and an index from a label.
"""

import re
from functools import cached_property

from ...kernel import PROBABILITY_OPS, Term, all_of, has_arrays, map_args, moment_parts, subterms
from ..parser import POWERS, RELATION
from . import arrays, functions, names, statements
from .constructs import CONSTRUCTS
from .context import NO_CONTEXT, Context
from .parser import Factor, LatexParser
from .transposes import shows_arrays, t_transposes

_MARKERS = re.compile(r"[\\$]|[\^_]\{|\^T +(?!(?:and|or|not|in)\b)[A-Za-z]")
_LINEAR_OPS = frozenset(("add", "neg", "sum"))
_TAKE_VECTORS = frozenset(("apply", "prob", "=", "!=", "and", "or", "not"))  # the last three as events
_POWERS = {**POWERS, **dict.fromkeys(arrays.ORDERS, RELATION)}
_HINTS = {
    **dict.fromkeys(("&", r"\\"), "give one formula or chain, without alignment"),
    **dict.fromkeys((r"\dots", r"\ldots", r"\cdots", "."), r"write dots out with \sum or \prod"),
    **dict.fromkeys((r"\approx", r"\propto", r"\sim"), "only exact relations can be checked"),
    **dict.fromkeys((r"\pm", r"\mp"), "state each sign separately"),
    r"\top": r"write a transpose as a superscript, A^\top",
    r"\odot": r"write the product of two vectors, entry by entry, as \operatorname{diag}(u) v",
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

    CONSTRUCTS = {**CONSTRUCTS, **arrays.CONSTRUCTS}  # noqa: RUF012 (a Mapping in the base class)

    def __init__(self, source: str, context: Context, survey: LatexParser | None = None) -> None:
        super().__init__(source, context, survey)
        self.powers = _POWERS
        self.speaks_of_arrays = bool(self.known_arrays) or shows_arrays(self.tokens)

    @classmethod
    def read_formula(cls, source: str, context: Context) -> Term:
        survey = cls(source, context)
        survey.read()
        reader = cls(source, context, survey)
        term = reader.read()
        reader._check_scopes(term)
        return reader._with_marks(term)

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

    def _with_marks(self, term: Term) -> Term:
        """Bold names are marked as arrays where that matters. So is an I beside the inverse of a capital."""
        marked: set[object] = set()
        if self.vectors and (has_arrays(term) or self._is_vector(term) is None):
            marked.update(self.vectors)
        if "I" in term.free - self.context.variables and any(
            map(arrays.is_inverse_of_a_capital, subterms(term))
        ):
            marked.add("I")

        def mark(part: Term) -> Term:
            if part.op in ("prob", "declare", "array"):
                return part
            if part.op in PROBABILITY_OPS:
                operands = moment_parts(part)[0]
                return part.with_args((*map(mark, operands), *part.args[len(operands) :]))
            is_marked = part.op in ("var", "apply") and part.data in marked
            return Term("array", (part,)) if is_marked else map_args(part, mark)

        return mark(term) if marked else term

    def _is_vector(self, term: Term) -> bool | None:
        """None where a bold name is used in a way that would mean something else for a number."""
        if term.op in ("var", "apply") and term.data in self.vectors:
            return True
        if term.op == "declare":
            return False
        found = list(map(self._is_vector, moment_parts(term)[0] if term.op in PROBABILITY_OPS else term.args))
        if None in found:
            return None
        if not any(found) or term.op in _TAKE_VECTORS:
            return False
        is_multiple = (term.op, found.count(True)) == ("mul", 1) or (term.op == "div" and not found[1])
        return term.op in _LINEAR_OPS or is_multiple or None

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

    def infix(self, left: Term, power: int) -> Term:
        links = []
        while power == RELATION and self.peek() in arrays.ORDERS:
            order, right = self.take(), self.expression(RELATION)
            links.append(arrays.definite(left, order, right))
            left = right
        return all_of(*links) if links else super().infix(left, power)

    def product(self, factors: list[Factor]) -> Term:
        """A dot between two vectors is their inner product."""
        dots = [place for place, factor in enumerate(factors) if factor.operator == "*"]
        if dots and (known := self.known_arrays):
            vectors = self.context.vectors.union(n for n in known - self.context.matrices if n[0].islower())
            sides = super().product(factors[: dots[-1]]), super().product(factors[dots[-1] :])
            sign = self.source[slice(*self.span(factors[dots[-1]].start - 1))]
            if sign == r"\cdot" and all(arrays.is_vector(side, vectors) for side in sides):
                return Term("inner", sides)
        return super().product(factors)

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

    def starts_name(self) -> bool:
        return self.at_symbol() or bool(functions.operator_name(self.peek()))

    def variable(self, *, scripts: bool = True) -> Term:
        return names.read_variable(self, scripts=scripts)[0]

    def reach(self, product: Term, op: str, variable: Term, start: int) -> Term:
        if self.peek() in ("+", "-"):
            self.cut_short.setdefault(variable.data, start)
        return product

    read_name = names.read_name
    bound_variable = names.read_bound_variable
    postfix = arrays.read_postfix
    t_transposes = t_transposes
