"""Which undeclared names are vectors or matrices. docs/matrices.md has the conventions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from itertools import pairwise

from ..kernel import ONE, SCOPES, Dimensions, Term, literal, matrices, subterms

_IDENTITY = re.compile(r"I(?:_(\w+))?")
_TAKE_ARRAYS = ("array", "transpose", "norm", "inner", "diag", "matmul", "entry")
_TAKE_MATRICES = ("inverse", "det", "trace", "definite")
_PASS_ON = ("neg", "sum", "expect", "named", "div", "array", "inverse", "diff")


class Form(Enum):
    """Whether there are several rows, and several columns."""

    NUMBER = (False, False)
    COLUMN = (True, False)
    ROW = (False, True)
    MATRIX = (True, True)

    @staticmethod
    def of(shape: Dimensions) -> Form:
        return Form((shape.rows != ONE, shape.columns != ONE))

    def times(self, other: Form) -> Form:
        if Form.NUMBER in (self, other):
            return other if self is Form.NUMBER else self
        return Form((self.value[0], other.value[1]))

    @property
    def turned(self) -> Form:
        return Form(self.value[::-1])


def identity_size(name: str) -> re.Match[str] | None:
    """Matches I and I_n, with the size as its group."""
    return _IDENTITY.fullmatch(name)


def is_whole_power(term: Term) -> bool:
    exponent = literal(term.args[1]) if term.op == "pow" else None
    return exponent is not None and bool(exponent.q == 1)


def _name(term: Term) -> str | None:
    return matrices.name_of(term) if term.op in ("var", "apply") else None


def _may_be_matrix_power(term: Term) -> bool:
    return is_whole_power(term) or (term.op == "pow" and (_name(term.args[0]) or "")[:1].isupper())


class _Survey:
    def __init__(
        self, terms: Sequence[Term], stated: Mapping[str, Dimensions], families: Iterable[str]
    ) -> None:
        self.forms = {name: Form.of(shape) for name, shape in stated.items()}
        self.parts = [(part, "matmul" not in term.ops) for term in terms for part in subterms(term)]
        self.is_code = bool(stated) and any("matmul" in term.ops for term in terms)
        self.whole = {part.data for part, _ in self.parts if part.op == "var"}.union(stated).difference(
            families
        )
        self.numbers = {size for shape in stated.values() for each in shape for size in each.free}
        self.functions = {
            part.data.name for part, _ in self.parts if part.op == "apply" and not part.data.indexed
        }
        for part, _ in self.parts:
            self._note_numbers(part)
        for name in self.whole - self.numbers - self.forms.keys():
            if identity_size(name):
                self.forms[name] = Form.MATRIX

    def _note_numbers(self, part: Term) -> None:
        """The names that stand where only a number is usual."""
        places: Sequence[Term] = ()
        if part.op in ("<", "<=", ">", ">=", "integer", "identity", "ones") or (
            part.op == "apply" and part.data.indexed
        ):
            places = part.args
        elif part.op in ("div", "pow", "entry", "sum", "product"):
            places = part.args if part.op == "pow" and not _may_be_matrix_power(part) else part.args[1:]
        elif part.op == "call" and part.data != "abs":
            places = part.args
        elif part.op in ("gradient", "hessian"):
            places = part.args[:1]
        self.numbers.update(filter(None, map(_name, places)))
        if part.op in SCOPES and part.op not in ("gradient", "hessian", "diff"):
            self.numbers.add(part.data)

    def form(self, term: Term) -> Form:
        op, args = term.op, term.args
        if name := _name(term):
            is_entry = op == "apply" and name in self.whole and not identity_size(name)
            return Form.NUMBER if is_entry else self.forms.get(name, Form.NUMBER)
        if op in ("mul", "matmul"):
            found = Form.NUMBER
            for arg in args:
                found = found.times(self.form(arg))
            return found
        if op in ("add", "cases", "call"):
            forms = (self.form(arg) for arg in args if (op, term.data) != ("call", "abs"))
            return next((each for each in forms if each is not Form.NUMBER), Form.NUMBER)
        if op == "gradient" or (op == "diff" and self.form(args[1]) is not Form.NUMBER):
            return self.form(args[1])
        if op in _PASS_ON or op == "pow":
            return self.form(args[0])
        if op == "transpose":
            return self.form(args[0]).turned
        if op in ("variance", "covariance", "hessian"):
            return Form.NUMBER if self.form(args[op == "hessian"]) is Form.NUMBER else Form.MATRIX
        if op == "entry":
            return Form((args[1].op == "every", args[-1].op == "every" and len(args) > 2))
        return {"identity": Form.MATRIX, "diag": Form.MATRIX, "matrix": Form.MATRIX, "ones": Form.COLUMN}.get(
            op, Form.NUMBER
        )

    def _free_names(self, term: Term) -> list[str]:
        """The undecided names that, as arrays, would make it one. Of a product, the likeliest."""
        if self.form(term) is not Form.NUMBER:
            return []
        if name := _name(term):
            return [] if name in self.forms or (term.op == "apply" and name in self.whole) else [name]
        if term.op == "add":
            return [name for arg in term.args for name in self._free_names(arg)]
        if term.op == "mul" and all(self.form(arg) is Form.NUMBER for arg in term.args):
            options = (
                ((arg.op != "pow", self.functions.isdisjoint(found), place), found)
                for place, arg in enumerate(term.args)
                if (found := self._likely_names(arg))
            )
            return max(options, default=((), []))[1]
        return self._free_names(term.args[0]) if term.op in _PASS_ON or _may_be_matrix_power(term) else []

    def _likely_names(self, term: Term) -> list[str]:
        return [name for name in self._free_names(term) if name not in self.numbers]

    def _mark(self, names: Iterable[str], *, square: bool = False) -> bool:
        new = {name: Form.MATRIX if square or name[0].isupper() else Form.COLUMN for name in names}
        self.forms |= new
        return bool(new)

    def _demanded(self, part: Term, in_sums: bool) -> Sequence[Term]:
        """The arguments that must be arrays. A sum shows that only once its products are known."""
        if part.op in (*_TAKE_ARRAYS, *_TAKE_MATRICES):
            return part.args[:1] if part.op == "entry" else part.args
        if part.op in ("gradient", "hessian"):
            return part.args[1:]
        if (
            in_sums
            and part.op in ("add", "=", "!=")
            and any(self.form(arg) is not Form.NUMBER for arg in part.args)
        ):
            return part.args
        return ()

    def _is_broadcast(self, total: Term, within: Term) -> bool:
        """Whether a small letter in this sum is likelier a number that lacks its eye(n) or ones(n)."""
        form = self.form(total)
        return (
            form is Form.MATRIX or within.op in _TAKE_MATRICES or (self.is_code and form is not Form.NUMBER)
        )

    def mark_operands(self, *, in_sums: bool, in_products: bool) -> bool:
        """Marks the first names that must be arrays; within a product there is a choice."""
        for part, _ in self.parts:
            for arg in self._demanded(part, in_sums):
                for each in arg.args if arg.op == "add" else (arg,):
                    names = self._free_names(each) if in_products or "mul" not in each.ops else []
                    if (whole := part if part.op == "add" else arg).op == "add" and self._is_broadcast(
                        whole, part
                    ):
                        names = [name for name in names if name[0].isupper()]
                    if names:
                        return self._mark(names, square=_name(arg) is not None and part.op in _TAKE_MATRICES)
        return False

    def mark_neighbors(self, *, capitals: bool) -> bool:
        """Side by side, a capital next to an array is a matrix. What follows a matrix is no number."""
        for part in (part for part, is_juxtaposed in self.parts if part.op == "mul" and is_juxtaposed):
            before, forms = Form.NUMBER, [self.form(arg) for arg in part.args]
            for place, arg in enumerate(part.args):
                after = next((each for each in forms[place + 1 :] if each is not Form.NUMBER), Form.NUMBER)
                names = self._likely_names(arg)
                if any(name[0].isupper() for name in names):
                    fits = capitals and (
                        before.value[1] or forms[place + 1 : place + 2] in ([Form.COLUMN], [Form.MATRIX])
                    )
                else:
                    fits = not capitals and before.value[1] and not after.value[0] and arg.op != "pow"
                    fits = fits and (before is Form.ROW or self.functions.isdisjoint(names))
                if fits and self._mark(names):
                    return True
                before = before.times(forms[place])
        return False


def guessed_forms(
    terms: Sequence[Term], stated: Mapping[str, Dimensions], families: Iterable[str], *, eagerly: bool
) -> dict[str, Form]:
    """The names that are arrays, but not declared so. Unless `eagerly`, what can be a number is one."""
    survey = _Survey(terms, stated, families)
    while (
        survey.mark_operands(in_sums=False, in_products=False)
        or (eagerly and (survey.mark_neighbors(capitals=True) or survey.mark_neighbors(capitals=False)))
        or survey.mark_operands(in_sums=True, in_products=False)
        or survey.mark_operands(in_sums=True, in_products=True)
    ):
        pass
    return {name: form for name, form in survey.forms.items() if name not in stated}


def capitals_after(arrays: Iterable[str], terms: Sequence[Term]) -> set[str]:
    """The capitals that stand to the right of an array, side by side. A number would be written first."""
    products = (
        part for term in terms if "matmul" not in term.ops for part in subterms(term) if part.op == "mul"
    )
    pairs = (pair for part in products for pair in pairwise(part.args))
    known = set(arrays)
    return {
        b.data for a, b in pairs if b.op == "var" and b.data[0].isupper() and not known.isdisjoint(a.free)
    }
