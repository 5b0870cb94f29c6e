"""Shapes that cannot fit, by the sizes that the document declares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....elaboration import ShapeError, shapes_of
from ....errors import InputError
from ....kernel import Term, map_args
from ....notation import build
from ....probability import Unsupported
from ...formulas.atoms import parts, plain, plain_text
from ...steps import StepStatus
from ..context.members import Link
from ..context.scopes import Scope, Trait
from ..policy import Finding

# Ops whose shapes do not turn on a convention, as those of derivatives do.
_PLAIN = frozenset(
    ("num", "pi", "var", "add", "mul", "neg", "div", "pow", "transpose", "trace", "det", "norm", "=")
)
_LARGEST = 80


def misfit(link: Link, scope: Scope) -> Finding | None:
    """Only if a transpose or an exchange of two factors mends it, since sizes may be equal without a word."""
    head, has_dot = link.left.term, r"\cdot" in link.left.source + link.right.source
    parameters = head.free if head.op == "apply" else frozenset()
    for term in (each for each in _judged_parts(link.term) if each.free.isdisjoint(parameters)):
        declarations = list(_declarations(term, scope))
        error = _error(term, declarations) if len(declarations) > 1 else None
        if error is None or error.is_guess or _has_undeclared_factor(error.term, scope):
            continue
        for old, new in _edits(term):
            is_inner_product = has_dot and len(old.args) == 2 and all(each.op == "var" for each in old.args)
            if not is_inner_product and _fits(_with(term, old, new), declarations):
                message = f"{plain(error.message)}; they fit if {plain_text(old)} is {plain_text(new)}"
                return Finding(StepStatus.SUSPECT, message, link.term)
    return None


def _judged_parts(term: Term) -> Iterator[Term]:
    """The largest ones that are plain algebra."""
    if term.ops <= _PLAIN and term.size <= _LARGEST:
        yield from [term] * ("mul" in term.ops or term.op == "=")
    elif term.op not in ("prob", "opaque", "end"):
        yield from (part for arg in term.args for part in _judged_parts(arg))


def _declarations(term: Term, scope: Scope) -> Iterator[Term]:
    for name in parts(term, "var"):
        sizes = scope.declaration(name.data).sizes
        if sizes and all(size.ops <= _PLAIN and name.data not in size.free for size in sizes):
            yield build.array(name, sizes)


def _has_undeclared_factor(term: Term, scope: Scope) -> bool:
    """A letter that nothing describes may be the matrix that makes them fit, unless it is written first."""
    unknown = {
        name
        for name in term.free
        if not scope.declaration(name).sizes and Trait.SCALAR not in scope.declaration(name).traits
    }
    leading = {each.args[0] for each in parts(term, "mul")}
    in_front = {name for each in leading if each.free <= unknown for name in each.free if name[0].islower()}
    return bool(unknown - in_front - {"I"})


def _error(term: Term, declarations: Sequence[Term]) -> ShapeError | None:
    try:
        shapes_of([term, *declarations])
    except ShapeError as error:
        return error
    except (InputError, Unsupported):
        pass
    return None


def _fits(term: Term, declarations: Sequence[Term]) -> bool:
    try:
        return bool(shapes_of([term, *declarations]))
    except (InputError, Unsupported):
        return False


def _edits(term: Term) -> Iterator[tuple[Term, Term]]:
    for product in parts(term, "mul"):
        for place, factor in enumerate(product.args):
            before, after = product.args[:place], product.args[place + 1 :]
            turned = factor.args[0] if factor.op == "transpose" else Term("transpose", (factor,))
            yield product, product.with_args((*before, turned, *after))
            if after and all(name[0].isupper() for name in factor.free | after[0].free):
                yield product, product.with_args((*before, after[0], factor, *after[1:]))


def _with(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else map_args(term, lambda arg: _with(arg, old, new))
