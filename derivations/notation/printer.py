"""What the two printers share: dispatch on the op, brackets by precedence, signs and chains."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from enum import IntEnum, auto
from typing import NamedTuple

from ..kernel import RELATIONS, Term
from .shapes import as_entrywise, variable_names


class Level(IntEnum):
    """How tightly printed text holds together, loosest first."""

    SENTENCE = auto()
    IMPLICATION = auto()
    OR = auto()
    AND = auto()
    NOT = auto()
    RELATION = auto()
    SUM = auto()
    SIGNED = auto()  # a product that starts with a minus sign
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


class Printed(NamedTuple):
    text: str
    level: Level = Level.ATOM
    is_open: bool = False  # it ends in an operator, such as a sum, that would take in a factor after it


class Printer(ABC):
    """A subclass has a method `print_<op>` for each op."""

    def __init__(self, root: Term) -> None:
        self.variables = variable_names(root)

    @abstractmethod
    def bracket(self, text: str) -> str: ...

    @abstractmethod
    def print_chain(self, links: tuple[Term, ...]) -> Printed: ...

    def show(self, term: Term) -> Printed:
        if term.op in RELATIONS:
            return self.print_chain((term,))
        term = (term.op == "sum" and as_entrywise(term)) or term
        printed: Printed = getattr(self, f"print_{term.op}", self._print_other)(term)
        return printed

    def _print_other(self, term: Term) -> Printed:
        """An op that only documents have, in one of elaboration's messages."""
        return Printed(term.op + self.bracket(self.joined(", ", term.args)))

    def text(self, term: Term, level: Level = Level.SENTENCE) -> str:
        """The term, in brackets if it holds together less tightly than `level`."""
        printed = self.show(term)
        return printed.text if printed.level >= level else self.bracket(printed.text)

    def joined(self, separator: str, terms: Iterable[Term], level: Level = Level.SENTENCE) -> str:
        return separator.join([self.text(term, level) for term in terms])

    def summand(self, term: Term) -> str:
        return self.text(term, Level.SUM)

    def print_add(self, term: Term) -> Printed:
        parts = [self.summand(term.args[0])]
        for operand in term.args[1:]:
            text = self.summand(operand)
            parts.append(f"- {text[1:]}" if text.startswith("-") else f"+ {text}")
        return Printed(" ".join(parts), Level.SUM)

    def print_neg(self, term: Term) -> Printed:
        text, level, is_open = self.show(term.args[0])
        if level < Level.PRODUCT:
            return Printed("-" + self.bracket(text), Level.SIGNED)
        return Printed("-" + text, Level.SIGNED, is_open)

    def print_array(self, term: Term) -> Printed:
        return self.show(term.args[0])

    def print_every(self, term: Term) -> Printed:
        return Printed(":")

    def print_basis(self, term: Term) -> Printed:
        return self.show(Term("entry", (Term("identity", term.args[1:]), Term("every"), term.args[0])))

    def print_named(self, term: Term) -> Printed:
        return self.show(term.data) if isinstance(term.data, Term) else self.print_label(term.data)

    @abstractmethod
    def print_label(self, label: str) -> Printed: ...


def product(text: str) -> Printed:
    return Printed(text, Level.SIGNED if text.startswith("-") else Level.PRODUCT)
