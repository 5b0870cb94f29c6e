"""Formulas as a paper sets them, in lines that fit its page.

`notation.to_latex` is written to be read back, so it puts a dot wherever a product could be taken for
a function's value. A page defines its symbols, and can do without.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..kernel import FALSE, ONE, RELATIONS, TRUE, ZERO, Term, exp, indicator, mul, negate, num, subterms, var
from ..notation.latex.printer import LatexPrinter
from ..notation.printer import Level, Printed
from ..notation.shapes import is_chain, repeated_derivative
from .page import chained

# Widths are in characters. A line of a one-column paper holds about 70.
LINE, _SHORT_SIDE, _WIDEST_INLINE = 66, 18, 34
_SIGNS = {"!=": r"\neq", "<=": r"\leq", ">=": r"\geq"}
_CONNECTIVES = {"implies": r"\implies", "iff": r"\iff", "and": r"\text{and }", "or": r"\text{or }"}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S")
_WIDTHS = {
    **dict.fromkeys((r"\left", r"\right", r"\mathit", r"\mathrm", r"\mathbb", r"\mathbf", r"\text"), 0.0),
    **dict.fromkeys((r"\operatorname", r"\mathop", r"\,", "(", ")", "|", ","), 0.6),
    **dict.fromkeys(("+", "-", "=", "<", ">", r"\leq", r"\geq", r"\neq", r"\in", r"\quad", r"\sqrt"), 2.2),
    **dict.fromkeys((r"\mid", r"\cap", r"\cup", r"\cdot"), 1.9),
    r"\neg": 1.3,
    **dict.fromkeys((r"\log", r"\exp", r"\sin", r"\cos", r"\max", r"\min", r"\inf", r"\lim", r"\sum"), 3.2),
    **dict.fromkeys((r"\implies", r"\iff", r"\arctan"), 5.5),
}
_OPTIMA = ("argmin", "infimum")
_STYLED = re.compile(r"(?:(\\math(?:bf|bb|frak))\{(\w+)\}|(\w+)(?='))('*)")  # a document's names
_EMPTY = r"\emptyset"


def _is_log(term: Term) -> bool:
    return term.op == "call" and term.data == "log"


def _is_event(term: Term) -> bool:
    return term.op == "var" or (term.op == "not" and term.args[0].op == "var")


def _listed_events(term: Term) -> Sequence[Term]:
    is_list = term.op == "and" and not is_chain(term) and not all(map(_is_event, term.args))
    return term.args if is_list and "or" not in term.ops else [term]


def without_sign(term: Term) -> Term | None:
    """What follows the minus sign of a product that starts with one."""
    if term.op == "mul":
        first = without_sign(term.args[0])
        return first and mul(first, *term.args[1:])
    if term.op == "num":
        return num(-term.data) if term.data < 0 else None
    return term.args[0] if term.op == "neg" else None


class _PaperPrinter(LatexPrinter):
    def __init__(self, root: Term) -> None:
        super().__init__(root)
        self.has_eulers_number = exp(ONE) in subterms(root)
        self.families = {part.data.name for part in subterms(root) if part.op == "apply"}

    def name(self, name: str) -> str:
        if name.endswith("_") and name[:-1].isalpha():  # a new letter, beside the user's of that name
            return rf"\tilde{{{self.name(name[:-1])}}}"
        if styled := _STYLED.fullmatch(name):
            font, letter, primes = styled[1], styled[2] or styled[3], styled[4]
            return (f"{font}{{{self.name(letter)}}}" if font else self.name(letter)) + primes
        if name == "e" and not self.has_eulers_number:
            return name
        # The prior of the positive class, by a symbol that is neither the number pi nor a name of the user's.
        return r"\pi_{+}" if name == "prior" else super().name(name)

    def subscripted(self, name: str, indices: tuple[Term, ...]) -> Printed:
        """A page says which letters are indexed, so they need no special type."""
        stem = r"\pi" if name == "prior" and "pi" not in self.families else self.name(name)
        if "_" in stem or "^" in stem.removesuffix("^{*}"):
            return super().subscripted(name, indices)
        outer, self.in_subscript = self.in_subscript, True
        subscript = self.joined(",", indices)
        self.in_subscript = outer
        return Printed(f"{stem}_{{{subscript}}}")

    def needs_dot(self, left: str, right: str) -> bool:
        is_bracket = right.startswith(("(", r"\left(")) and not left.startswith(r"\mathit")
        return not is_bracket and super().needs_dot(left, right)

    def print_div(self, term: Term) -> Printed:
        top, bottom = term.args
        if (size := without_sign(top)) is not None:
            return self.show(-(size / bottom))
        *factors, last = top.args if top.op == "mul" else (top,)
        if (_is_log(last) or (last.op == "cases" and factors)) and bottom.ops.isdisjoint(("call", "cases")):
            return self.print_mul(mul(mul(*factors) / bottom, last))
        return super().print_div(term)

    def print_call(self, term: Term) -> Printed:
        argument = term.args[0] if _is_log(term) else ONE
        if argument.op == "var" or (argument.op == "div" and "call" not in argument.ops):
            return Printed(rf"\log {self.text(argument)}", Level.PRODUCT, is_open=True)
        return super().print_call(term)

    def print_cases(self, term: Term) -> Printed:
        if len(term.args) == 4 and (term.args[0], *term.args[2:]) == (ZERO, ONE, TRUE):
            return super().print_cases(indicator(negate(term.args[1])))
        printed = super().print_cases(term)
        is_tall = r"\frac" in printed.text
        return printed._replace(text=printed.text.replace(r" \\ ", r" \\[1ex] ")) if is_tall else printed

    def print_prob(self, term: Term) -> Printed:
        """Conditions on variables are joined by commas, as in P(y = 1, x)."""
        outer, self.in_event = self.in_event, True
        sides = term.args[:1] if term.args[1] == TRUE else term.args
        events = r" \mid ".join(self.joined(", ", _listed_events(each)) for each in sides)
        self.in_event = outer
        return Printed("P" + self.bracket(events))

    def print_apply(self, term: Term) -> Printed:
        if term.data.indexed or any(term.data.orders):
            return super().print_apply(term)
        return Printed(self.name(term.data.name) + self.bracket(self.joined(", ", term.args)))

    def print_diff(self, term: Term) -> Printed:
        body, order = repeated_derivative(term)
        is_named = body.op == "apply" and not (body.data.indexed or any(body.data.orders))
        if (
            is_named
            and body.args == (var(term.data),)
            and order <= 2
            and "^" not in self.name(body.data.name)
        ):
            return Printed(self.name(body.data.name) + "'" * order + self.bracket(self.text(term.args[1])))
        return super().print_diff(term)

    def differentiated(self, symbol: str, body: Term) -> Printed:
        if body.op == "var":
            return Printed(symbol.replace("}{", f" {self.text(body)}}}{{", 1), Level.PRODUCT)
        return super().differentiated(symbol, body)

    def print_and(self, term: Term) -> Printed:
        if all(map(_is_event, term.args)):
            return Printed(self.joined(r" \cap ", term.args), Level.AND)
        if self.in_event or is_chain(term):
            return super().print_and(term)
        return Printed(self.joined(r" \text{ and } ", chained(term.args), Level.AND), Level.AND)

    def print_or(self, term: Term) -> Printed:
        printed = super().print_or(term)
        return printed._replace(text=printed.text.replace(r"\lor", r"\text{ or }"))

    def print_implies(self, term: Term) -> Printed:
        premise, conclusion = term.args
        if conclusion.op in _OPTIMA:
            return Printed(self.text(conclusion) + self.condition("if", premise), Level.SENTENCE)
        return super().print_implies(term)

    def condition(self, word: str, formula: Term) -> str:
        return rf" \quad \text{{{word} }} {{{self.text(formula)}}}"

    def optimum(self, command: str, term: Term) -> str:
        objective, domain = term.args[:2]
        over = self.name(term.data) if domain == TRUE else self.text(domain)
        return f"{command}_{{{over}}} {self.text(objective, Level.SIGNED)}"

    def sides(self, term: Term) -> tuple[str, Term | None]:
        """An optimum's left side, and its right side if that is one value."""
        right = term.args[2]
        if term.op == "infimum":
            return self.optimum(r"\min" if term.args[3] == TRUE else r"\inf", term), right
        is_one = right.op == "=" and right.args[0] == var(term.data) and term.data not in right.args[1].free
        return self.optimum(r"\operatorname*{arg\,min}", term), right.args[1] if is_one else None

    def print_argmin(self, term: Term) -> Printed:
        left, value = self.sides(term)
        if value is not None:
            return Printed(f"{left} = {self.text(value)}", Level.RELATION)
        members = term.args[2]
        if members in (TRUE, FALSE):
            return Printed(
                f"{left} = {self.whole_range(term) if members == TRUE else _EMPTY}", Level.RELATION
            )
        return Printed(f"{left} = {self.set_of(term.data, members)}", Level.RELATION)

    def set_of(self, name: str, members: Term) -> str:
        return rf"\left\{{{self.name(name)} : {{{self.text(members)}}}\right\}}"

    def whole_range(self, term: Term) -> str:
        return r"\mathbb{R}" if term.args[1] == TRUE else self.set_of(term.data, term.args[1])

    def print_infimum(self, term: Term) -> Printed:
        ending = r" \text{, not attained}" * (term.args[3] == FALSE)
        return Printed(f"{self.sides(term)[0]} = {self.text(term.args[2])}{ending}", Level.RELATION)

    def lines(self, term: Term, room: float = LINE) -> list[str]:
        """Broken at the loosest joints first, until each line fits or cannot be broken."""
        whole, args = self.text(term), term.args
        if width(whole) <= room:
            return [whole]
        if term.op == "implies" and args[1].op in _OPTIMA:
            return _packed([*self.lines(args[1]), self.condition("if", args[0])], room)
        if term.op in _OPTIMA:
            left, value = self.sides(term)
            if value is not None:
                ending = [r"\text{, not attained}"] * (args[-1] == FALSE)
                return _packed([*self.related([left], "=", value, room), *ending], room)
            return [rf"{self.name(term.data)} \in {left}", *_led(r"\iff", self.lines(args[2], room - 6))]
        if term.op in RELATIONS:
            return self.related(self.lines(args[0], room), term.op, args[1], room)
        if term.op == "and" and is_chain(term):
            found = self.lines(args[0], room)
            for link in args[1:]:
                found += _led(_SIGNS.get(link.op, link.op), self.lines(link.args[1], room - 3))
            return found
        if term.op in _CONNECTIVES:
            level = Level.NOT if term.op in ("and", "or") else Level.OR
            first, *rest = (self.operand(each, level, room - 6) for each in args)
            return [*first, *(line for each in rest for line in _led(_CONNECTIVES[term.op], each))]
        return self.broken_value(term, room) or [whole]

    def broken_value(self, term: Term, room: float) -> list[str]:
        args = term.args
        if term.op == "add":
            first, *rest = (self.operand(each, Level.SUM, room - 3) for each in args)
            signed = (_led("{}" if each[0].startswith("-") else "{}+", each) for each in rest)
            return _packed([*first, *(line for each in signed for line in each)], room)
        if term.op == "neg":
            return _led("-", self.operand(args[0], Level.PRODUCT, room - 2))
        if term.op == "mul":
            first, *rest = (self.operand(each, Level.PRODUCT, room - 3) for each in args)
            return _packed([*first, *(line for each in rest for line in _led(r"{}\cdot", each))], room)
        if term.op == "div":
            top, bottom = (self.operand(each, Level.POWER, room - 3) for each in args)
            if len(bottom) == 1 and args[0] != ONE:
                return self.broken_value(mul(ONE / args[1], args[0]), room)
            return _packed([*top, *_led(r"\Big/", bottom)], room)
        if term.op in ("call", "apply") and args:
            zeros = term.with_args([num(0)] * len(args))
            name, found, rest_of = self.text(zeros).partition(f"({self.joined(', ', zeros.args)})")
            if found and not rest_of:
                listed = [self.lines(each, room - 8) for each in args]
                for each in listed[:-1]:
                    each[-1] += ","
                return _led(name, _bracketed(_packed([line for each in listed for line in each], room - 8)))
        if term.op == "cases" and len(args) > 1:
            rows = (
                [*self.lines(value, room - 6), self.condition("if", when) if when != TRUE else _OTHERWISE]
                for value, when in zip(args[::2], args[1::2], strict=True)
            )
            body = r" \\ ".join(line for row in rows for line in _packed(row, room - 6))
            return [rf"\left\{{\begin{{array}}{{l}} {body} \end{{array}}\right."]
        return []

    def related(self, left: list[str], op: str, right: Term, room: float) -> list[str]:
        taken = width(left[-1]) if len(left) == 1 and width(left[0]) <= _SHORT_SIDE else 0
        first, *rest = _led(_SIGNS.get(op, op), self.lines(right, room - taken - 3))
        return [f"{left[0]} {first}", *rest] if taken else [*left, first, *rest]

    def operand(self, term: Term, level: Level, room: float) -> list[str]:
        found, printed = self.lines(term, room), self.show(term)
        if printed.level >= level and not (printed.is_open and level > Level.SUM):
            return found
        return [self.bracket(found[0])] if len(found) == 1 else _bracketed(found)


_OTHERWISE = r" \quad \text{otherwise}"


def _led(sign: str, lines: list[str]) -> list[str]:
    return [f"{sign} {lines[0]}", *lines[1:]]


def _bracketed(lines: list[str]) -> list[str]:
    *first, last = _led(r"\biggl(", lines)
    return [*first, rf"{last} \biggr)"]


def _packed(pieces: Sequence[str], room: float) -> list[str]:
    found = [pieces[0]]
    for piece in pieces[1:]:
        if width(f"{found[-1]} {piece}") <= room:
            found[-1] += " " + piece.removeprefix("{}")
        else:
            found.append(piece)
    return found


def width(latex: str) -> float:
    """Roughly how wide it is set, in characters."""
    tokens = iter(_TOKEN.findall(latex))

    def run(closer: str) -> float:
        rows = [0.0]
        for token in tokens:
            if token == closer:
                break
            if token == r"\\":
                rows.append(0.0)
            else:
                rows[-1] += one(token)
        return max(rows)

    def argument() -> float:
        return one(next(tokens, ""))

    def one(token: str) -> float:
        if token == "{":
            return run("}")
        if token == r"\begin":
            argument()
            inside = run(r"\end")
            argument()
            return inside + 3
        if token in (r"\frac", r"\binom"):
            return max(argument(), argument()) + 0.5
        return 0.7 * argument() if token in ("^", "_") else _WIDTHS.get(token, 1)

    return run("")


def inline(formula: Term) -> str:
    return _PaperPrinter(formula).text(formula)


class Case(NamedTuple):
    """The lines of a displayed formula, and those of the condition under which it is claimed."""

    lines: list[str]
    condition: list[str]


def fits_in_a_line(latex: str) -> bool:
    """Whether it is narrow and low enough for running text, and cannot run into the formula beside it."""
    is_tall = r"\begin" in latex or re.search(r"\\frac\{[^{}]*(\}\{[^{}]*)?\\frac", latex)
    return width(latex) <= _WIDEST_INLINE and not is_tall and r"\implies" not in latex


def cases(formula: Term, *conditions: tuple[str, Term]) -> list[Case]:
    """Each condition has its word, such as "if". Claims joined by "and" are listed if they are long."""
    conditions = tuple(each for each in conditions if each[1] != TRUE)
    is_list = formula.op == "and" and not is_chain(formula) and width(inline(formula)) > LINE
    return [_case(each, conditions) for each in (formula.args if is_list and not conditions else [formula])]


def _case(formula: Term, conditions: Sequence[tuple[str, Term]]) -> Case:
    if not conditions and formula.op == "implies" and formula.args[1].op in _OPTIMA:
        conditions, formula = [("if", formula.args[0])], formula.args[1]
    printer = _PaperPrinter(Term("and", (formula, *(each for _, each in conditions))))
    beside: list[str] = []
    for word, condition in conditions:
        first, *rest = printer.lines(condition, LINE - 6)
        space = r"\quad " * bool(beside)
        beside += [rf"{space}\text{{{word} }} {{{first}}}", *rest]
    return Case(printer.lines(formula), _packed(beside, LINE - 3) if beside else [])


def rows(cases: Sequence[Case], mark: str) -> list[str]:
    """The rows of an `aligned`. The conditions stand in a column if there is room for one."""
    widest = [max((width(line) for each in cases for line in each[side]), default=0) for side in (0, 1)]
    has_room = sum(widest) + 3 <= LINE and all(len(each.condition) <= 1 for each in cases)
    found = []
    for place, (lines, condition) in enumerate(cases, 1):
        first, *rest = lines if has_room else (*lines, *condition)
        first = "{-}" + first[1:] if first.startswith("-") else first  # a sign, and no difference
        found += [f"& {first}", *(rf"& \quad {line}" for line in rest)]
        found[-1] += "".join(f" && {line}" for line in condition if has_room)
        found[-1] += mark if place == len(cases) else ","
    return found
