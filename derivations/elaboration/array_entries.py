"""Entries of arrays that are not written as x[i]: the name x_1, and an assumption about (A @ x)[i]."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from ..errors import InputError
from ..kernel import ONE, SCOPES, Head, Term, all_of, apply, bind, conditions, implies, num, subterms, var
from ..notation import to_text
from .quantifiers import Quantified, Strengthening
from .shapes import Shapes

# The w_0 beside w is a bias, and no entry.
_SUBSCRIPTED = re.compile(r"(\w+?)_([1-9i-l])_?([1-9i-l])?")


def subscripted_entries(terms: Sequence[Term], shapes: Shapes) -> dict[str, Term]:
    """For each number such as x_1 or A_ij whose stem is an array, that entry."""
    whole, found = all_of(*terms), {}
    bound = {part.data for part in subterms(whole) if part.op in SCOPES}
    for name in sorted(whole.free - shapes.whole.keys()):
        if (match := _SUBSCRIPTED.fullmatch(name)) and match[1] in shapes.whole:
            indices = [num(int(each)) if each.isdigit() else var(each) for each in match.groups()[1:] if each]
            if len(indices) == sum(size != ONE for size in shapes.whole[match[1]]):
                found[name] = entry = apply(Head(match[1], indexed=True), *indices)
                if not bound.isdisjoint((name, *entry.free)):
                    raise InputError(
                        f"{name} would be unrelated to the array {match[1]}; write {to_text(entry)}"
                    )
    return found


def for_each_entry(
    statement: Term, parts: Sequence[Term], fixed: frozenset[str], meaning: Callable[[Term], Term]
) -> Quantified:
    """As x[i] > 0 does, (A @ x)[i] > 0 holds for each i, unless something else speaks of that i."""
    found, indices = Quantified([], [], []), {part: _indices(part) - fixed for part in parts}
    spoken_of = statement.free.union(*(part.free - indices[part] for part in parts if part.op != "integer"))
    for part in parts:
        names = sorted(indices[part])
        if not names:
            found.assumptions.append(part)
            continue
        ranges = (each for each in conditions(meaning(part)) if each.free & indices[part])
        formula = implies(all_of(*(each for each in ranges if each.op in ("integer", "<="))), part)
        for name in names:
            formula = bind("forall", name, formula)
        text, listed = to_text(part), ", ".join(names)
        if spoken_of.isdisjoint(names):
            found.assumptions.append(formula)
            found.guesses.append(f"{text} for all {listed}")
        else:
            found.assumptions.append(part)
            advice = (
                f"{text} may be assumed for one {listed} or for all; assume constant({listed}) or use ForAll"
            )
            found.stronger.append(Strengthening((formula,), advice))
    return found


def _indices(term: Term) -> frozenset[str]:
    entries = (part for part in subterms(term) if part.op == "entry") if "entry" in term.ops else ()
    return term.free & all_of(*(index for entry in entries for index in entry.args[1:])).free
