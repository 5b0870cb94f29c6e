"""Names that an assumption ties to the variable of a derivative, integral, sum or limit."""

from __future__ import annotations

from collections.abc import Sequence

from ..kernel import CALCULUS_OPS, Term, map_args, subterms
from ..notation import to_text
from .declarations import Declarations
from .definitions import Definitions


def _variables(term: Term) -> set[str]:
    """The names, and the families, that calculus in the term moves."""
    nodes = [part for part in subterms(term) if part.op in CALCULUS_OPS or part.op == "partial"]
    return {node.args[1].data.name if node.op == "partial" else node.data for node in nodes}


def as_definitions(
    statement: Term, parts: Sequence[Term], stated: Declarations
) -> tuple[Term, list[str]] | None:
    """Given u = x**2, a derivative by x holds u fixed, but the user may mean u to vary with x.

    Returns the statement on that reading, and the equations that it takes for definitions.
    """
    if statement.ops.isdisjoint((*CALCULUS_OPS, "partial")):
        return None
    moving = _variables(statement)
    ties: dict[str, tuple[Term, Term]] = {}
    equations = [part.args[::side] for part in parts if part.op == "=" for side in (1, -1)]
    for _ in equations:  # a name may be tied through others
        for head, body in equations:
            name = Definitions.name_of(head) if Definitions.is_head(head) else None
            if name is None or name in {*moving, *ties, *stated.constant, *Definitions.names_in(body)}:
                continue
            if not Definitions.names_in(body).isdisjoint((*moving, *ties)) and not _is_plain_alias(
                head, body
            ):
                ties[name] = head, body
    definitions = Definitions(tuple(ties.values()))

    def varied(term: Term) -> Term:
        is_calculus = term.op in CALCULUS_OPS or term.op == "partial"
        return definitions.expand(term) if is_calculus else map_args(term, varied)

    other = varied(statement) if ties else statement
    used = [to_text(Term("=", pair)) for pair in definitions.used_by(statement)]
    return None if other == statement else (other, used)


def _is_plain_alias(head: Term, body: Term) -> bool:
    """x = a names a point, and f(x) = x**2 already shows what it depends on."""
    return body.op == "var" or (head.op == "apply" and not head.data.indexed)
