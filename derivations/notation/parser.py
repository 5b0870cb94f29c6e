"""The Pratt parser under both readers: sums, relations, membership, connectives and events.

A reader supplies the tokens, spelt as in plain text, and `operand`, which reads what lies between these
operators. Sorts are checked as terms are built.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import ClassVar

from ..errors import InputError
from ..kernel import RELATIONS, TRUE, Term, all_of, is_integer
from . import build
from .limits import MAX_DEPTH, MAX_LENGTH, MAX_SIZE, TOO_DEEP, within_limits

END = ""
# Binding powers, loosest first.
IMPLICATION, OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER = range(1, 10)
POWERS: Mapping[str, int] = {
    "=>": IMPLICATION, "<=>": IMPLICATION, "or": OR, "and": AND,
    **dict.fromkeys((*RELATIONS, "in", "not in"), RELATION), "+": SUM, "-": SUM,
}  # fmt: skip
CLOSERS: Mapping[str, str] = {"(": ")", "[": "]", "{": "}"}

# Each level of a term may come with a pair of brackets.
_MAX_NESTING = 2 * MAX_DEPTH


class Parser(ABC):
    SET_BRACKETS: ClassVar[tuple[str, str]] = ("{", "}")
    # Whether `a => b => c` is a chain of two steps, as on paper. In a program it may be a => (b => c).
    CHAINS_IMPLICATIONS: ClassVar[bool] = False

    def __init__(self, source: str) -> None:
        if len(source) > MAX_LENGTH:
            raise InputError(f"the text is longer than {MAX_LENGTH} characters; split it into smaller steps")
        self.source = source
        self.tokens: list[str] = [END]
        self.at = 0
        self.powers = POWERS
        self.in_event = False  # where a bare variable may stand as a formula
        self._nesting = 0
        self._substituted = 0

    @abstractmethod
    def operand(self) -> Term:
        """Read up to the next operator in `powers`."""

    @abstractmethod
    def span(self, index: int) -> tuple[int, int]:
        """Where a token starts and ends in the source."""

    @abstractmethod
    def hint(self) -> str | None:
        """Advice on the current token, which does not fit."""

    def read(self) -> Term:
        """Read all of the input."""
        try:
            term = self.outermost()
            self.expect(END)
            return within_limits(term)
        except InputError as error:
            if error.source is not None:
                raise
            raise self.error(error.message, max(self.at - 1, 0)) from None
        except RecursionError:
            raise self.error(TOO_DEEP) from None

    def outermost(self) -> Term:
        return self.parse()

    def error(self, message: str, index: int | None = None) -> InputError:
        index = min(self.at if index is None else index, len(self.tokens) - 1)
        return InputError(message, self.source, self.span(index)[0])

    @contextmanager
    def blaming(self, index: int) -> Iterator[None]:
        """Point errors that have no position yet at a token."""
        try:
            yield
        except InputError as error:
            raise (self.error(error.message, index) if error.source is None else error) from None

    def unexpected(self, wanted: str) -> InputError:
        start, end = self.span(self.at)
        found = "the end of the formula" if self.peek() == END else f"'{self.source[start:end][:40]}'"
        hint = self.hint()
        return self.error(f"expected {wanted}, but found {found}" + (f"; {hint}" if hint else ""))

    def peek(self, ahead: int = 0) -> str:
        index = self.at + ahead
        return self.tokens[index] if index < len(self.tokens) else END

    def accept(self, token: str) -> bool:
        if self.tokens[self.at] != token:
            return False
        self.at += 1
        return True

    def expect(self, token: str) -> None:
        if self.tokens[self.at] != token:
            raise self.unexpected(f"'{token}'" if token else "an operator")
        self.at += 1

    def as_expression(self, term: Term, index: int) -> Term:
        if term.is_formula:
            raise self.error("expected a value, but this is a condition; use an indicator for 0 or 1", index)
        return term

    def as_formula(self, term: Term, index: int) -> Term:
        if term.is_formula or (self.in_event and term.op == "var"):
            return term
        wanted = "an event, such as H or y = 1" if self.in_event else "a condition, such as x > 0"
        hint = {"=>": "; 'at least' is written >=", "|": "; a conditioning bar belongs inside P(...)"}
        raise self.error(f"expected {wanted}, but this is a value{hint.get(self.peek(), '')}", index)

    def expression(self, floor: int = 0) -> Term:
        start = self.at
        return self.as_expression(self.parse(floor), start)

    def formula(self, floor: int = 0) -> Term:
        start = self.at
        return self.as_formula(self.parse(floor), start)

    def expressions(self) -> list[Term]:
        """One or more, with commas between them."""
        items: list[Term] = []
        while not items or self.accept(","):
            start = self.at
            items.append(self.as_expression(self.parse(), start))
        return items

    def indices_of_entry(self) -> list[Term]:
        """A colon stands for a whole row or column."""
        found: list[Term] = []
        while not found or self.accept(","):
            found.append(Term("every") if self.accept(":") else self.expression())
        return found

    def parse(self, floor: int = 0) -> Term:
        """Read on while operators bind more tightly than `floor`."""
        self._nesting += 1
        if self._nesting > _MAX_NESTING:
            raise self.error(TOO_DEEP)
        start, tokens = self.at, self.tokens
        if tokens[start] == "not":
            self.at += 1
            left = Term("not", (self.formula(max(floor, NOT)),))
        else:
            left = self.operand()
        while (power := self.powers.get(tokens[self.at], 0)) > floor:
            if power >= RELATION:
                self.as_expression(left, start)
            else:
                self.as_formula(left, start)
            left = within_limits(self.infix(left, power))
        self._nesting -= 1
        return left

    def infix(self, left: Term, power: int) -> Term:
        """Read all operators of one binding power that follow `left`."""
        if power == SUM:
            terms = [left]
            while (sign := self.tokens[self.at]) in ("+", "-"):
                self.at += 1
                term = self.expression(SUM)
                terms.append(term if sign == "+" else -term)
            return Term("add", tuple(terms))
        if power == RELATION:
            return self._relations(left)
        if power == IMPLICATION:
            return self._implications(left)
        operands = [left]
        while self.powers.get(self.peek()) == power:
            self.at += 1
            operands.append(self.formula(power))
        return Term("and" if power == AND else "or", tuple(operands))

    def _relations(self, left: Term) -> Term:
        if self.accept("in"):
            return self.membership(left)
        if self.accept("not in"):
            return Term("not", (self.membership(left),))
        links: list[Term] = []
        while (op := self.tokens[self.at]) in RELATIONS:
            if op == "!=" and any(link.op == op for link in links):
                raise self.error("a != b != c may or may not compare a with c; join the pairs with 'and'")
            self.at += 1
            links.append(Term(op, (left, self.expression(RELATION))))
            left = links[-1].args[1]
        return all_of(*links)

    def _implications(self, left: Term) -> Term:
        members, ops = [left], list[str]()
        while self.powers.get(self.peek()) == IMPLICATION:
            if ops and not self.CHAINS_IMPLICATIONS:
                raise self.error("a chain of implications is ambiguous; write (a => b) and (b => c)")
            ops.append("implies" if self.peek() == "=>" else "iff")
            self.at += 1
            members.append(self.formula(IMPLICATION))
        return all_of(*map(Term, ops, pairwise(members)))

    def evaluated_at(self, body: Term, name: str, point: Term) -> Term:
        """A substitution rebuilds its body, so all of them together share one limit."""
        self._substituted += body.size
        if self._substituted > MAX_SIZE:
            raise self.error(f"the substitutions cover more than {MAX_SIZE} parts; write the values in place")
        return build.evaluated_at(body, {name: point})

    def membership(self, element: Term) -> Term:
        """Read the set that follows `in`."""
        start = self.at
        if self.accept("Integers"):
            return is_integer(element)
        if self.accept("Reals"):
            return build.in_reals(element)
        if self.peek() == "Naturals":
            raise self.error("the natural numbers may or may not include 0; write n in Integers and n >= 1")
        if self.accept(self.SET_BRACKETS[0]):
            members = self.expressions()
            self.expect(self.SET_BRACKETS[1])
            return build.in_set(element, members)
        if not (self.accept("(") or self.accept("[")):
            raise self.unexpected("a set: the integers, the reals, a list such as {-1, 1} or an interval")
        lower = self.expression()
        self.expect(",")
        upper = self.expression()
        upper_open = not self.accept("]")
        if upper_open:
            self.expect(")")
        return build.in_interval(element, lower, upper, self.tokens[start] == "(", upper_open)

    def probability(self, closer: str) -> Term:
        """Read the events of a probability and its closing bracket. The caller keeps `|` out of `powers`."""
        outer, self.in_event = self.in_event, True
        event = self.events()
        self.in_event = outer
        return Term("prob", (event, self.given(closer)))

    def given(self, closer: str) -> Term:
        """Read the bar and what follows it, if there is one, and the closing bracket."""
        outer, self.in_event = self.in_event, True
        given = self.events() if self.accept("|") else TRUE
        if self.peek() == "|":
            raise self.error("there can be one conditioning bar only; join events with 'or', 'and' or commas")
        self.expect(closer)
        self.in_event = outer
        return given

    def events(self) -> Term:
        events = [self.formula()]
        while self.accept(","):
            events.append(self.formula())
        return all_of(*events)

    def moment(self, op: str, closer: str) -> Term:
        """Read the inside of an expectation, variance or covariance. `|` is out of `powers` here too."""
        start = self.at
        operands = self.expressions()
        given = self.given(closer)
        if op == "covariance" and len(operands) == 1:  # of a vector with itself
            return Term("variance", (*operands, *[given] * (given != TRUE)), "Cov")
        if len(operands) != (2 if op == "covariance" else 1):
            raise self.error("write an expectation as E[X], a variance as Var(X), or else Cov(X, Y)", start)
        return Term(op, tuple(operands) if given == TRUE else (*operands, given))
