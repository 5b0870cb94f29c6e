"""Abbreviations that a derivation's lines may use, such as R(F) for the risk."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ..errors import InputError
from ..kernel import Term, relation, rewrite, substitute, subterms
from ..notation import read_expression, to_text


def _name(head: Term) -> str:
    return str(head.data.name if head.op == "apply" else head.data)


@dataclass(frozen=True)
class Definitions:
    """Pairs of a name or an application, and what it stands for. Each may use those before it."""

    pairs: tuple[tuple[Term, Term], ...] = ()

    @staticmethod
    def read(where: Mapping[object, object]) -> Definitions:
        pairs = tuple(
            (read_expression(head).term, read_expression(body).term) for head, body in where.items()
        )
        for place, (head, body) in enumerate(pairs):
            parameters = [arg.data for arg in head.args if arg.op == "var"]
            if head.op not in ("var", "apply") or len(set(parameters)) != len(head.args):
                raise InputError(f"where= can define a name, such as u or L(y, F), but not {to_text(head)}")
            if head.op == "apply" and any(head.data.orders):
                raise InputError(f"where= cannot define the derivative {to_text(head)}")
            later = {_name(other) for other, _ in pairs[place + 1 :]}
            if _name(head) in later:
                raise InputError(f"where= defines {_name(head)} twice")
            if early := (_names(body) - set(parameters)) & {_name(head), *later}:
                raise InputError(f"{min(early)} is used in {to_text(head)} before it is defined")
        return Definitions(pairs)

    @property
    def equations(self) -> tuple[Term, ...]:
        return tuple(relation(head, "=", body) for head, body in self.pairs)

    def defines(self, name: str) -> bool:
        return any(_name(head) == name for head, _ in self.pairs)

    def replacing(self, head: Term, body: Term) -> Definitions:
        return Definitions(tuple((each, body if each == head else old) for each, old in self.pairs))

    def used_by(self, term: Term) -> list[tuple[Term, Term]]:
        names, used = _names(term), []
        for head, body in reversed(self.pairs):
            if _name(head) in names:
                used.append((head, body))
                names |= _names(body)
        return used

    def expand(self, term: Term) -> Term:
        """As on paper, a name brings its variables with it: with u = x**2, diff(u, x) is 2*x."""
        for head, body in self.used_by(term):
            term = _expanded(term, head, body)
        return term


def _names(term: Term) -> set[str]:
    return {*term.free, *(_name(part) for part in subterms(term) if part.op == "apply")}


def _expanded(term: Term, head: Term, body: Term) -> Term:
    def unfolded(node: Term) -> Term:
        if node.op not in ("var", "apply") or _name(node) != _name(head):
            return node
        if node.op != head.op or len(node.args) != len(head.args):
            raise InputError(f"{to_text(node)} does not match its definition, {to_text(head)}")
        value = body
        for parameter, order in zip(head.args, node.data.orders if node.args else (), strict=False):
            for _ in range(order):
                value = Term("diff", (value, parameter), parameter.data)
        return substitute(value, {p.data: arg for p, arg in zip(head.args, node.args, strict=True)})

    return rewrite(term, unfolded)
