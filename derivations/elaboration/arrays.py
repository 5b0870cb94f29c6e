"""The reading of a claim that has vectors or matrices: their shapes, their sizes, and which are random."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from ..kernel import (
    ONE,
    PROBABILITY_OPS,
    Dimensions,
    Term,
    all_of,
    has_arrays,
    is_integer,
    matrices,
    moment_parts,
    relation,
    rewrite,
    subterms,
    var,
)
from ..notation import to_text
from ..probability import Unsupported, bare_names, outside_names, symbols_of
from .declarations import Declarations
from .entries import applications, with_partials_spelled_out
from .quantifiers import Strengthening
from .randomness import Randomness, is_data, randomness
from .shapes import ShapeError, Shapes
from .sizing import declarations_of, sized

_LETTERS_OF_SIZES = "nmdkpqrNMDKT"


def uses_arrays(terms: Sequence[Term], stated: Declarations) -> bool:
    """A claim that uses only the entries of its arrays is a claim about numbers."""
    if has_arrays(*terms) or any(not term.free.isdisjoint(stated.shapes) for term in terms):
        return True
    return bool(stated.members) and any(each.data.name in stated.members for each in applications(*terms))


def _dimensions(shapes: Mapping[str, tuple[Term, ...]]) -> dict[str, Dimensions]:
    return {name: Dimensions(*(*shape, ONE)[:2]) for name, shape in shapes.items()}


class ArrayReading:
    """The first of the terms is claimed, and the others are assumed. `beside` shares their names.

    The shapes that it finds are added to the declarations.
    """

    def __init__(self, terms: Sequence[Term], stated: Declarations, beside: Sequence[Term] = ()) -> None:
        self._terms, self._stated = terms, stated
        declared = Shapes(_dimensions(stated.shapes), _dimensions(stated.members))
        self._declared = {*stated.shapes, *stated.members}
        sizes = {size for each in declared for shape in each.values() for size in shape}
        equal = {
            term.args[0].data: term.args[1]
            for term in terms[1:]
            if term.op == "="
            and term.args[0] in sizes
            and term.args[0].op == "var"
            and term.args[1].op in ("var", "num")
        }
        self._equal = {name: value for name, value in equal.items() if value.free.isdisjoint(equal)}
        found = sized([*terms, *beside], declared, self._equal)
        self.shapes, self.guesses, self._invented = found.shapes, found.guesses, found.invented
        self._rival = found.rival
        self._typed = dict(zip(terms, found.terms, strict=False))
        self._sizes = list(dict.fromkeys(size for term in self._typed.values() for size in _sizes(term)))
        for name, (rows, columns) in found.shapes.whole.items():
            stated.shapes.setdefault(name, (rows,) if columns == ONE else (rows, columns))
        self._counts = list(self._find_counts())
        self.size_names = all_of(*self._sizes, *self._counts).free
        self.guesses += (f"{count.data} is a whole number from 1 on" for count in self._counts)

    def meaning(self, term: Term) -> Term:
        typed = self._typed.get(term) or sized([term], self.shapes, self._equal).terms[0]
        return with_partials_spelled_out(typed, {})

    def rival(self) -> tuple[list[Term], str] | None:
        """Declarations that make arrays of names that were taken for numbers, and the advice on them."""
        if self._rival is None:
            return None
        declarations = declarations_of(self._rival, self._terms)
        name = min(declarations.keys() - self.shapes.whole.keys() - self.shapes.members.keys())
        advice = (
            f"{name} may be a number or an array; if it is an array, assume {to_text(declarations[name])}"
        )
        return [each for name, each in declarations.items() if name not in self._declared], advice

    def in_other_layout(self, statement: Term) -> Term | None:
        """With each derivative by an array transposed, as some authors mean it, if the shapes allow."""

        def turned(node: Term) -> Term:
            return matrices.transpose(node) if node.op == "diff" and node.data in self.shapes.whole else node

        other = rewrite(statement, turned)
        with suppress(ShapeError):
            return self.meaning(other) if other != statement else None
        return None

    def _find_counts(self) -> Iterator[Term]:
        """The n of a sum from 1 to n is a size like the others, unless something is assumed about it."""
        spoken_of = {
            name
            for term in self._terms[1:]
            if term.ops.isdisjoint(("sum", "apply", "forall"))
            for name in term.free
        }
        ends = (
            part.args[2]
            for term in self._typed.values()
            for part in subterms(term)
            if part.op == "sum"
            and part.args[1] == ONE
            and part.args[2].op == "var"
            and part.args[2].free <= term.free
        )
        return (end for end in dict.fromkeys(ends) if end not in self._sizes and end.data not in spoken_of)

    def facts(self) -> Iterator[Term]:
        for size in (*self._sizes, *self._counts):
            yield from (is_integer(size), relation(size, ">=", 1))

    def named_sizes(self) -> Iterator[Strengthening]:
        """A letter such as n may be meant as a size for which no name was declared."""
        free = all_of(*self._typed.values()).free - all_of(*self._invented).free - self.shapes.whole.keys()
        for size in self._invented:
            for name in sorted(free.intersection(_LETTERS_OF_SIZES)):
                advice = (
                    f"{name} may be meant as the size {to_text(size)}; "
                    f"declare the shapes, as in A in Matrices({name}, {name})"
                )
                yield Strengthening((relation(var(name), "=", size),), advice)

    def randomness(self) -> Randomness:
        """A capital here is a matrix, and need not be random. An array is random if it is declared so, has a
        moment to itself, or is given by what is random. Where nothing else is, a name of data is too.
        Otherwise such a name is in doubt, unless it stands outside the moments too.
        """
        typed, stated = list(self._typed.values()), self._stated
        nodes = [part for term in self._terms for part in subterms(term) if part.op in PROBABILITY_OPS]
        if not nodes:
            return randomness(typed[0], typed[1:], stated)
        sizes = self.size_names
        bound = {part.data for term in self._terms for part in subterms(term) if part.op in ("sum", "forall")}
        operands = [symbols_of(each) - sizes - bound for node in nodes for each in moment_parts(node)[0]]
        inside, named = set().union(*operands) - stated.constant, {*self.shapes.whole, *self.shapes.members}
        random = stated.random | {name for names in operands if len(names) == 1 for name in names & inside}
        given = {name for node in nodes for name in bare_names(moment_parts(node)[1])} & named
        if fixed := given & stated.constant:
            raise Unsupported(f"the array {min(fixed)} is constant, and so cannot be conditioned on")
        random = self._through_equations(given.union(random or filter(is_data, inside)), sizes | bound)
        if not random:
            raise Unsupported(
                f"cannot tell what is random; declare it, as in random({min(inside, default='x')})"
            )
        used = set().union(*map(symbols_of, self._terms)) - bound
        outside = outside_names(self._terms[0]).union(
            name for term in self._terms[1:] for name in outside_names(term) if name[0].isupper()
        )
        has_capitals = any(name[0].isupper() for name in random)
        doubtful = {
            name
            for name in inside - random - outside
            if is_data(name.lower()) or (has_capitals and name[0].isupper())
        }
        constant = {
            name for name in used - random - doubtful if name in named or not name[0].isupper()
        } | sizes
        guesses = [f"{name} is random" for name in sorted(random - stated.random)]
        guesses += (f"{name} is constant" for name in sorted(constant & inside))
        guesses += (f"{name} is random or constant" for name in sorted(doubtful))
        stated.random.update(random | doubtful)
        stated.constant.update(constant)
        roles, more = randomness(typed[0], typed[1:], stated)
        return Randomness(roles._replace(doubtful=roles.doubtful | doubtful), [*guesses, *more])

    def _through_equations(self, random: set[str], fixed: frozenset[str]) -> set[str]:
        """In y = X @ b + eps, a random eps makes y random. One random name cannot stand alone there."""
        plain = (term for term in self._terms[1:] if term.op == "=" and not term.ops & PROBABILITY_OPS)
        equations = {term: symbols_of(term) - fixed - self._stated.constant for term in plain}
        for _ in equations:
            for equation, names in equations.items():
                if names & random:
                    sides = {matrices.name_of(side) for side in equation.args if side.op in ("var", "apply")}
                    random = random | names.intersection((*sides, *filter(is_data, names)))
        for equation, names in equations.items():
            if len(names & random) == 1 and (others := sorted(names - random)):
                raise Unsupported(
                    f"{to_text(equation)} ties {', '.join(others)} to what is random; "
                    f"declare each, as in random({others[-1]}) or constant({others[-1]})"
                )
        return random


def _sizes(term: Term) -> Iterator[Term]:
    for part in subterms(term):
        if part.op in ("array", "identity", "ones", "basis"):
            yield from (size for size in part.args[part.op in ("array", "basis") :] if size != ONE)


def shape_declarations(terms: Sequence[Term]) -> list[Term]:
    """Assumptions that fix the shapes which were guessed, so that an edited claim is read alike."""
    stated, others = Declarations.among(terms)
    if not uses_arrays(others, stated):
        return []
    known = {*stated.shapes, *stated.members}
    found = declarations_of(ArrayReading(others, stated).shapes, others)
    return [each for name, each in found.items() if name not in known]


def shapes_of(terms: Sequence[Term]) -> dict[str, Dimensions]:
    """The shape of each array in the terms, or of each member of a family. Raises ShapeError."""
    stated, others = Declarations.among(terms)
    if not uses_arrays(others, stated):
        return _dimensions(stated.shapes)
    whole, members = ArrayReading(others, stated).shapes
    return {**whole, **members}
