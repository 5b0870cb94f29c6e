"""What the assumptions state about names, as opposed to what is guessed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ..errors import InputError
from ..kernel import (
    ZERO,
    Head,
    Term,
    all_of,
    apply,
    bind,
    conditions,
    conjuncts,
    implies,
    is_integer,
    matrices,
    relation,
    subterms,
    var,
)
from ..notation import to_text


def declared(word: str, *names: str) -> Term:
    return Term("declare", tuple(map(var, names)), word)


@dataclass
class Declarations:
    """A name without a shape is a real number, or a family of them with no stated range.

    `members` has the shape of each member of a family of arrays.
    """

    random: set[str] = field(default_factory=set)
    constant: set[str] = field(default_factory=set)
    independent: list[tuple[str, ...]] = field(default_factory=list)
    shapes: dict[str, tuple[Term, ...]] = field(default_factory=dict)
    members: dict[str, tuple[Term, ...]] = field(default_factory=dict)
    increasing: list[str] = field(default_factory=list)
    convex: list[str] = field(default_factory=list)

    @staticmethod
    def among(assumptions: Iterable[Term]) -> tuple[Declarations, list[Term]]:
        """The declarations, and the other assumptions one by one."""
        found, others = Declarations(), []
        for part in (part for assumption in assumptions for part in conjuncts(assumption)):
            if part.op == "declare":
                found._add(part)
            else:
                refuse_declarations(part)
                others.append(part)
        if both := found.random & found.constant:
            raise InputError(f"{min(both)} is declared both random and constant")
        return found, others

    def _add(self, declaration: Term) -> None:
        word, names = declaration.data, list(map(matrices.name_of, declaration.args))
        if word == "array":
            shape, known = (
                declaration.args[1:],
                self.shapes if declaration.args[0].op == "var" else self.members,
            )
            if known.setdefault(names[0], shape) != shape:
                shapes = " and ".join(map(shape_text, (known[names[0]], shape)))
                raise InputError(f"{names[0]} is declared with two shapes, {shapes}")
            if names[0] in self.shapes.keys() & self.members.keys():
                raise InputError(f"{names[0]} is declared both as an array and as a family of arrays")
        elif word == "independent":
            self.independent.append(tuple(names))
            self.random.update(names)
        elif word in ("random", "constant"):
            (self.random if word == "random" else self.constant).update(names)
        else:
            (self.increasing if word == "increasing" else self.convex).extend(names)

    def facts(self, used: Mapping[str, Term]) -> Iterator[Term]:
        """What the declarations say, as formulas. `used` has one application of each unknown function.

        A function on the reals is convex exactly when it has a supporting line at each point.
        """
        for size in dict.fromkeys(
            size for shape in (*self.shapes.values(), *self.members.values()) for size in shape
        ):
            yield from (is_integer(size), relation(size, ">=", 1))
        for head in _heads(self.increasing, used):
            yield _for_all_pairs(
                implies(relation(_U, "<=", _V), relation(apply(head, _U), "<=", apply(head, _V)))
            )
        for head in _heads(self.convex, used):
            line = apply(head, _U) + apply(Head(f"{head.name}#slope"), _U) * (_V - _U)
            yield _for_all_pairs(relation(apply(head, _V), ">=", line))

    def slope_facts(self, used: Mapping[str, Term]) -> Iterator[Term]:
        """What they say of derivatives, where those exist. A tangent is then the only supporting line."""

        def where_it_exists(head: Head, order: int, op: str, bound: Term) -> Term:
            slope = apply(head._replace(orders=(order,)), _U)
            return bind("forall", _U.data, implies(all_of(*conditions(slope)), relation(slope, op, bound)))

        for head in _heads(self.increasing, used):
            yield where_it_exists(head, 1, ">=", ZERO)
        for head in _heads(self.convex, used):
            yield where_it_exists(head, 1, "=", apply(Head(f"{head.name}#slope"), _U))
            yield where_it_exists(head, 2, ">=", ZERO)

    def strict_facts(self, used: Mapping[str, Term]) -> Iterator[Term]:
        """Some authors mean "increasing" strictly, so a counterexample must be so."""
        for head in _heads(self.increasing, used):
            yield _for_all_pairs(
                implies(relation(_U, "<", _V), relation(apply(head, _U), "<", apply(head, _V)))
            )


_U, _V = var("u"), var("v")


def _for_all_pairs(formula: Term) -> Term:
    return bind("forall", _U.data, bind("forall", _V.data, formula))


def _heads(names: Iterable[str], used: Mapping[str, Term]) -> Iterator[Head]:
    for application in (used[name] for name in dict.fromkeys(names) if name in used):
        if application.data.indexed or len(application.args) != 1:
            raise InputError(
                "only a function of one argument can be declared increasing or convex, "
                f"not {to_text(application)}"
            )
        yield Head(application.data.name)


def shape_text(shape: tuple[Term, ...]) -> str:
    return f"({', '.join(map(to_text, shape))})"


def refuse_declarations(term: Term) -> None:
    if "declare" in term.ops:
        declaration = next(part for part in subterms(term) if part.op == "declare")
        raise InputError(f"{to_text(declaration)} is a declaration: it stands by itself, in assume")
