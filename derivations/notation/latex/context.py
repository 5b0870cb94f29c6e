"""What is known about names. It settles whether `a(b+c)` is a product and whether `x_1` has an index."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...kernel import Head, Term, subterms
from ...kernel import matrices as array_terms
from ..names import FUNCTION_DECLARATIONS


@dataclass(frozen=True)
class Context:
    """Names, in their plain-text spelling, whose role is known from outside the formula.

    A listed name loses its built-in meaning, so this also rebinds `e`, `pi`, `psi` or `P`.
    """

    functions: frozenset[str] = frozenset()
    variables: frozenset[str] = frozenset()
    indexed: frozenset[str] = frozenset()
    vectors: frozenset[str] = frozenset()
    matrices: frozenset[str] = frozenset()

    @classmethod
    def of(cls, *terms: Term) -> Context:
        """The roles that names have in terms that were read before."""
        parts = [part for term in terms for part in subterms(term) if part.op in ("apply", "declare")]
        heads = {part.data for part in parts if part.op == "apply"}
        declared, ranks = set(), dict[str, int]()
        for part in (part for part in parts if part.op == "declare"):
            names = set(map(array_terms.name_of, part.args[:1] if part.data == "array" else part.args))
            declared |= names
            ranks |= dict.fromkeys(names, len(part.args) - 1) if part.data == "array" else {}
            if part.data in (*FUNCTION_DECLARATIONS, "array"):
                known = {head.name for head in heads}
                heads |= {Head(name, indexed=part.data == "array") for name in names - known}
        functions = frozenset(head.name for head in heads if not head.indexed)
        return cls(
            functions=functions,
            variables=frozenset(name for term in terms for name in term.free) - (declared & functions),
            indexed=frozenset(head.name for head in heads if head.indexed),
            vectors=frozenset(name for name, rank in ranks.items() if rank == 1),
            matrices=frozenset(name for name, rank in ranks.items() if rank == 2),
        )

    def lists(self, name: str) -> bool:
        return name in self.functions or name in self.variables


NO_CONTEXT = Context()


@dataclass
class Usage:
    """What the formula itself shows about its names. A first reading collects it for the second."""

    functions: set[str] = field(default_factory=set)  # f(x), f(x, y) or f'(x + 1)
    variables: set[str] = field(default_factory=set)  # with no bracket after it
    indexed: set[str] = field(default_factory=set)  # x_i under a sum over i, or x_{n+1}
    transposed: set[str] = field(default_factory=set)
    label_letters: set[str] = field(default_factory=set)  # the i of an x_i that is just a name
