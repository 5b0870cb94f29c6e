"""Hints on a name that may not mean what its author thinks. They never change a reading."""

from itertools import pairwise

from ..kernel import ONE, PI, RELATIONS, Term, subterms, var

_E = var("e")
_EULER = "e is a variable here; write exp(1) for Euler's number, and exp(x) for its powers"
_PRIOR = "pi is the number 3.14159... here; give a prior another name, such as p or pi_1"


def hints(*terms: Term) -> tuple[str, ...]:
    """One line for an `e` that looks like Euler's number, and one for a `pi` that looks like a prior."""
    found = []
    if any(_is_euler(part) for term in terms if "e" in term.free for part in subterms(term)):
        found.append(_EULER)
    if any(_is_prior(part) for term in terms if "pi" in term.ops for part in subterms(term)):
        found.append(_PRIOR)
    return tuple(found)


def _is_euler(part: Term) -> bool:
    if part.op == "pow":
        return part.args[0] == _E
    return part.op == "call" and part.data in ("log", "logb") and _E in part.args


def _is_prior(part: Term) -> bool:
    if part.op == "add":
        return (ONE, -PI) in pairwise(part.args)
    if part.op not in RELATIONS or PI not in part.args:
        return False
    other = part.args[part.args[0] == PI]
    smaller = part.args[part.op in (">", ">=")]
    if other.op == "prob":
        return True
    # Said to be at most 1, or to have such a value.
    return (
        other.op == "num"
        and bool(0 < other.data <= 1)
        and (part.op == "=" or (part.op != "!=" and smaller == PI))
    )
