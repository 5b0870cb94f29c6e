"""Chooses among the readings of undeclared names whose shapes fit, and says what was guessed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..kernel import (
    ONE,
    SCOPES,
    Dimensions,
    Head,
    Term,
    all_of,
    substitute,
    subterms,
    var,
)
from ..kernel import matrices as build
from ..notation import to_text
from ..probability import Unsupported
from .array_names import Form, capitals_after, guessed_forms, identity_size
from .entries import applications
from .shapes import Inference, IsNarrow, ShapeError, Shapes


class Sized(NamedTuple):
    """`invented` are the sizes that nothing names. In a `rival` reading that fits too, more are arrays."""

    terms: list[Term]
    shapes: Shapes
    guesses: list[str]
    invented: list[Term]
    rival: Shapes | None = None


def _sized(terms: Sequence[Term], stated: Shapes, forms: dict[str, Form], equal: Mapping[str, Term]) -> Sized:
    while True:
        inference = Inference(terms, stated, forms, equal)
        try:
            typed = list(map(inference.formula, terms))
            break
        except IsNarrow as narrow:
            name, axis = narrow.args[0]
            forms = forms | {name: Form.COLUMN if axis else Form.ROW}
    shapes = (*stated.whole.values(), *stated.members.values())
    parts = [
        part
        for term in (*terms, *typed, *(size for shape in shapes for size in shape))
        for part in subterms(term)
    ]
    taken = {build.name_of(part) for part in parts if part.op in ("var", "apply", *SCOPES)}
    values, invented = inference.values(taken.union(*stated))
    whole, members = (
        {name: Dimensions(*map(inference.size, shape)) for name, shape in each.items()}
        for each in (inference.whole, inference.members)
    )
    found = declarations_of(Shapes(whole, members), terms)
    guesses = [to_text(found[name]) for name in sorted(forms) if not identity_size(name)]
    counts = {name for each in typed for part in subterms(each) for name in _counts(part)}
    numbers = all_of(*terms).free - forms.keys() - whole.keys() - counts
    guesses += (f"{name} is a number" for name in sorted(numbers) if name[0].isupper())
    return Sized(
        [substitute(term, values) for term in typed],
        Shapes(whole, members),
        [*guesses, *dict.fromkeys(inference.guesses)],
        invented,
    )


def _counts(part: Term) -> frozenset[str]:
    return all_of(*part.args[1:]).free if part.op in ("array", "sum", "product") else frozenset()


def declarations_of(shapes: Shapes, terms: Sequence[Term]) -> dict[str, Term]:
    """The assumption that would state each shape."""
    uses = {each.data.name: each for each in applications(*terms)}

    def element(name: str) -> Term:
        if name in shapes.whole:
            return var(name)
        use = uses.get(name, Term("apply", (ONE,), Head(name, indexed=True)))
        letters = "ijkl" if use.data.indexed else "tuvw"
        return Term(
            "apply",
            tuple(var(letters[place % 4]) for place in range(len(use.args))),
            use.data._replace(orders=()),
        )

    return {
        name: Term("declare", (element(name), *shape[: 1 + (shape.columns != ONE)]), "array")
        for name, shape in {**shapes.whole, **shapes.members}.items()
    }


def sized(terms: Sequence[Term], stated: Shapes, equal: Mapping[str, Term]) -> Sized:
    """`equal` has other names for some sizes. Beside a declaration, a name is a number if it can be."""
    declared = {**stated.whole, **stated.members}
    lazy, eager = (guessed_forms(terms, declared, stated.members, eagerly=each) for each in (False, True))
    identities = {name: form for name, form in lazy.items() if identity_size(name)}
    likely = capitals_after((*declared, *eager), terms) & eager.keys()
    fitting: list[Sized] = []
    errors: list[Exception] = []
    for forms in (lazy, eager, identities) if declared else (eager, lazy):
        if fitting and not (forms is eager and eager.keys() > lazy.keys()):
            break
        try:
            fitting.append(_sized(terms, stated, forms, equal))
        except (ShapeError, Unsupported) as error:
            errors.append(error)
            if forms is eager and (isinstance(error, Unsupported) or likely):
                raise errors[0] from None
    if not fitting:
        raise errors[0]
    return fitting[0]._replace(rival=fitting[1].shapes) if len(fitting) > 1 else fitting[0]
