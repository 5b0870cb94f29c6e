"""Names that stand for formulas, such as R(F) for the risk."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..errors import InputError
from ..kernel import PROBABILITY_OPS, SCOPES, Term, map_args, moment_parts, relation, substitute, subterms
from ..notation import to_text
from ..probability import bare_names, event_atoms, outside_names


@dataclass(frozen=True)
class Definitions:
    """Pairs of a name or an application, and what it stands for. Each may use those before it.

    As on paper, a name depends on the variables of its formula: with u = x**2, diff(u, x) is 2*x.
    """

    pairs: tuple[tuple[Term, Term], ...] = ()

    @staticmethod
    def name_of(head: Term) -> str:
        return str(head.data.name if head.op == "apply" else head.data)

    @staticmethod
    def is_head(term: Term) -> bool:
        parameters = {arg.data for arg in term.args if arg.op == "var"}
        is_plain = term.op == "var" or (term.op == "apply" and not any(term.data.orders))
        return is_plain and len(parameters) == len(term.args)

    @staticmethod
    def names_in(term: Term) -> set[str]:
        return {*term.free, *(part.data.name for part in subterms(term) if part.op == "apply")}

    @staticmethod
    def read(where: Mapping[object, object], read: Callable[[object], Term]) -> Definitions:
        pairs = tuple((read(head), read(body)) for head, body in where.items())
        for head, _ in pairs:
            if not Definitions.is_head(head):
                raise InputError(f"where= can define a name, such as u or L(y, F), but not {to_text(head)}")
        names = [Definitions.name_of(head) for head, _ in pairs]
        for place, (head, body) in enumerate(pairs):
            if names[place] in names[place + 1 :]:
                raise InputError(f"where= defines {names[place]} twice")
            if early := (Definitions.names_in(body) - _parameters(head)).intersection(names[place:]):
                raise InputError(f"{min(early)} is used in {to_text(head)} before it is defined")
        return Definitions(pairs)

    @property
    def equations(self) -> tuple[Term, ...]:
        return tuple(relation(head, "=", body) for head, body in self.pairs)

    def head(self, name: str) -> Term | None:
        return next((head for head, _ in self.pairs if self.name_of(head) == name), None)

    def replacing(self, head: Term, body: Term) -> Definitions:
        return Definitions(tuple((each, body if each == head else old) for each, old in self.pairs))

    def used_by(self, term: Term) -> list[tuple[Term, Term]]:
        names, used = self.names_in(term), []
        for head, body in reversed(self.pairs):
            if self.name_of(head) in names:
                used.append((head, body))
                names |= self.names_in(body) - _parameters(head)
        return used

    def expand(self, term: Term) -> Term:
        return _Unfolding(self._table).of(term, frozenset())

    def held_in(self, terms: Iterable[Term], constants: Iterable[str]) -> frozenset[str]:
        """The names that these terms pass to a parameter over which a definition's expectation does not
        average. Were one random, that expectation would capture it.
        """
        unfolding = _Unfolding(self._table, frozenset(constants))
        for term in terms:
            for head, body in self.used_by(term):
                unfolding.of(body, _parameters(head))
            unfolding.of(term, frozenset())
        return frozenset(unfolding.held)

    @cached_property
    def _table(self) -> dict[str, tuple[Term, Term]]:
        return {self.name_of(head): (head, body) for head, body in self.pairs}


def _parameters(head: Term) -> frozenset[str]:
    return head.free if head.args else frozenset()


def _varying_with(term: Term) -> frozenset[str]:
    """The names that make it random if they are. E[Y|X] varies with X alone."""
    if term.op in PROBABILITY_OPS:
        return bare_names(moment_parts(term)[1])
    inner = (_varying_with(arg) for arg in term.args if arg.ops & PROBABILITY_OPS)
    return outside_names(term).union(*inner)


class _Unfolding:
    def __init__(
        self, table: Mapping[str, tuple[Term, Term]], constants: frozenset[str] = frozenset()
    ) -> None:
        self.table, self.constants = table, constants
        self.held: set[str] = set()
        self._done: dict[tuple[Term, frozenset[str]], Term] = {}

    def of(self, term: Term, hidden: frozenset[str]) -> Term:
        """`hidden` are the defined names that stand for a parameter or a bound variable here."""
        if term.free.isdisjoint(self.table) and term.ops.isdisjoint(("apply", *SCOPES)):
            return term
        if (term, hidden) not in self._done:
            self._done[term, hidden] = self._compute(term, hidden)
        return self._done[term, hidden]

    def _compute(self, term: Term, hidden: frozenset[str]) -> Term:
        if term.op == "declare":
            return self._declaration(term)
        if term.op in SCOPES and term.data in self.table and term.data not in hidden:
            return self._binder(term, hidden)
        if term.op == "partial" and term.args[1].data.name in self.table:
            raise InputError(f"cannot differentiate by {to_text(term.args[1])}, which where= defines")
        term = map_args(term, lambda arg: self.of(arg, hidden)) if term.op != "var" else term
        name = Definitions.name_of(term) if term.op in ("var", "apply") else ""
        if name not in self.table or (term.op == "var" and name in hidden):
            return term
        head, body = self.table[name]
        if term.op != head.op or len(term.args) != len(head.args):
            raise InputError(f"{to_text(term)} does not match its definition, {to_text(head)}")
        value = self.of(body, _parameters(head).intersection(self.table) | hidden)
        for parameter, order in zip(head.args, term.data.orders if term.args else (), strict=False):
            for _ in range(order):
                value = Term("diff", (value, parameter), parameter.data)
        arguments = {parameter.data: arg for parameter, arg in zip(head.args, term.args, strict=True)}
        self._check_moments(term, value, arguments)
        return substitute(value, arguments)

    def _declaration(self, term: Term) -> Term:
        names = term.args[:1] if term.data == "array" else term.args
        if defined := [name.data for name in names if name.data in self.table]:
            raise InputError(
                f"{defined[0]} is defined by where=, so it cannot be declared in {to_text(term)}"
            )
        return term.with_args((*names, *(self.of(size, frozenset()) for size in term.args[len(names) :])))

    def _binder(self, binder: Term, hidden: frozenset[str]) -> Term:
        """A derivative, or any binder, can be by a defined name if all else can stay fixed."""
        name, scope = binder.data, SCOPES[binder.op]
        head, body = self.table[name]
        inside = [self.of(arg, hidden | {name}) for arg in binder.args[:scope]]
        causes = Definitions.names_in(self.of(body, hidden | {name})) if head.op == "var" else set()
        if tied := causes & (set().union(*map(Definitions.names_in, inside)) - {name}):
            raise InputError(
                f"{name} cannot vary in {to_text(binder)[:60]} while {min(tied)} stays fixed, since where= "
                f"defines {name} by {min(tied)}; write that part in terms of one of the two"
            )
        return binder.with_args((*inside, *(self.of(arg, hidden) for arg in binder.args[scope:])))

    def _check_moments(self, use: Term, value: Term, arguments: Mapping[str, Term]) -> None:
        if value.ops.isdisjoint(PROBABILITY_OPS):
            return
        for node in (part for part in subterms(value) if part.op in PROBABILITY_OPS):
            bare = {atom.data for arg in node.args for atom in event_atoms(arg) if atom.op == "var"}
            for name in node.free & arguments.keys():
                is_event = name in bare and (
                    node.op == "prob" or node.args[-1].free == {name} != node.args[0].free
                )
                if is_event and arguments[name].op != "var":
                    raise InputError(
                        f"{to_text(use)} puts a number in the place of {name} in {to_text(node)}"
                    )
                takes_a_variable = name[0].isupper() and name not in self.constants
                if not (is_event or takes_a_variable or node.free <= arguments.keys()):
                    self.held |= _varying_with(arguments[name]) - bare_names(moment_parts(node)[1])
