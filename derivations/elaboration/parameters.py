"""What a loss, a measure and a cost matrix may be written in, and what may be assumed of their parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..errors import InputError
from ..kernel import CALCULUS_OPS, SYNTAX_OPS, Term, conjuncts, subterms
from ..notation import Reader, hints, to_text
from ..probability import outside_names
from .claims import check_sense
from .declarations import Declarations

_OPEN_ENDED = frozenset((*SYNTAX_OPS, *CALCULUS_OPS, "oo", "forall")) - {"prob"}
_RANDOM = frozenset(("x", "y", "H", "E"))


def check_closed_form(term: Term, what: str) -> None:
    """Probabilities are left for the caller to judge."""
    check_sense(term)
    for part in reversed(list(subterms(term))):
        if part.op == "apply":
            raise InputError(f"{part.data.name} is an unknown function; write the {what} out in known ones")
        if part.op in _OPEN_ENDED:
            raise InputError(f"a {what} must be in closed form, but it has {to_text(part)[:60]}")


def read_conditions(reader: Reader, sources: Iterable[object], subject: str, *beside: Term) -> list[Term]:
    """Conditions on numbers. A declaration may only repeat what is constant or random anyway."""
    readings = [reader.formula(each, beside) for each in sources]
    stated = dict.fromkeys(term for reading in readings for term in (reading.term, *reading.premises))
    Declarations.among(stated)  # reports declarations that are misplaced, or that exclude each other
    kept = []
    for assumption in stated:
        parts = [part for part in conjuncts(assumption) if not _is_redundant(part)]
        for part in parts:
            if not part.ops.isdisjoint((*SYNTAX_OPS, "apply", "forall")):
                raise InputError(f"assume about {subject} only, not {to_text(part)}")
        kept += [assumption] if parts == conjuncts(assumption) else parts
    return kept


def _is_redundant(assumption: Term) -> bool:
    if (assumption.op, assumption.data) == ("declare", "random"):
        return assumption.free <= _RANDOM
    return (assumption.op, assumption.data) == ("declare", "constant") and not assumption.free & _RANDOM


def parameter_guesses(*terms: Term, reserved: Iterable[str]) -> tuple[str, ...]:
    """Each name outside a probability, unless it has a reserved meaning, is taken for a fixed number."""
    names = frozenset().union(*map(outside_names, terms)).difference(reserved)
    return tuple(f"{name} is constant" for name in sorted(names))


@contextmanager
def with_hints(*terms: Term) -> Iterator[None]:
    """Adds to an InputError any name of these terms that may have been misread, and so be its cause."""
    try:
        yield
    except InputError as error:
        if found := [each for each in hints(*terms) if each not in str(error)]:
            raise InputError("; ".join((str(error), *found))) from None
        raise
