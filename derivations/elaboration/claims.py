"""From a claim as it was written to the closed claims that the kernel must judge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..errors import InputError
from ..kernel import (
    ARRAY_OPS,
    CALCULUS_OPS,
    RELATIONS,
    SCOPES,
    SYNTAX_OPS,
    NotShown,
    Term,
    all_of,
    conjuncts,
    has_arrays,
    is_infinite,
    substitute,
    subterms,
)
from ..notation import to_text
from ..probability import Model, Roles, Unsupported, translate
from .antiderivatives import continuous_sides, on_an_interval, up_to_a_constant
from .array_entries import for_each_entry, subscripted_entries
from .arrays import ArrayReading, uses_arrays
from .declarations import Declarations, refuse_declarations
from .dependence import as_definitions
from .entries import applications, check_entries, guarded, with_partials_spelled_out
from .frames import Frame
from .quantifiers import opened, quantified
from .randomness import randomness

_NEEDS_A_READING = SYNTAX_OPS | CALCULUS_OPS | ARRAY_OPS | {"apply", "forall"}


class Claim(NamedTuple):
    """A `total` claim also says that it is defined wherever the assumptions hold.

    `held` are names that a definition took for constants. A part of a theorem is read in its `frame`.
    """

    statement: Term
    assumptions: tuple[Term, ...] = ()
    total: bool = False
    held: frozenset[str] = frozenset()
    frame: Frame | None = None


@dataclass(frozen=True)
class Closed:
    """A claim in which each name has one meaning. `concrete` are further demands on a counterexample."""

    statement: Term
    assumptions: tuple[Term, ...]
    concrete: tuple[Term, ...] = ()
    roles: Roles = Roles()  # noqa: RUF009 (a tuple)
    total: bool = False

    def model(self) -> Model:
        """The claim as algebra, which the kernel can judge."""
        model = translate(self.statement, self.assumptions, self.roles)
        model.concrete += self.concrete
        return model


class Rival(NamedTuple):
    """Another plausible reading. One that only assumes more, or is less usual, cannot undo a proof.

    `closed` is None where it cannot be put to the kernel.
    """

    closed: Closed | None
    advice: str
    only_assumes_more: bool = False
    is_less_usual: bool = False


class Elaboration(NamedTuple):
    """The claim holds if `main` and each of its `duties` do. A duty comes with the words for its failure."""

    main: Closed
    guesses: tuple[str, ...] = ()
    duties: tuple[tuple[Closed, str], ...] = ()
    rivals: tuple[Rival, ...] = ()


def check_sense(term: Term) -> None:
    """Raise InputError for infinity as a number."""
    if "oo" in term.ops:
        may_be_infinite = term.op in (*RELATIONS, "integral", "sum", "product", "limit", "infimum")
        for place, arg in enumerate(term.args):
            if not is_infinite(arg):
                check_sense(arg)
            elif not may_be_infinite or place < SCOPES.get(term.op, 0):
                raise InputError(
                    f"infinity is not a number in '{to_text(term)[:60]}': "
                    "it may be a bound, the point of a limit, or one whole side of a relation"
                )


def check_names(statement: Term, assumptions: Sequence[Term]) -> None:
    """Raise InputError where two spellings that look like one thing would be read as two."""
    stated, assumed = Declarations.among(assumptions)
    terms = [statement, *assumed]
    shapes: dict[str, tuple[bool, int]] = {}
    for part in applications(*terms):
        shape = (part.data.indexed, len(part.args))
        if shapes.setdefault(part.data.name, shape) != shape:
            raise InputError(f"{part.data.name} is used with different brackets or numbers of arguments")
    for name in sorted({name for term in terms for name in term.free}) if shapes else ():
        stem, _, subscript = name.partition("_")
        if name in stated.shapes or (shapes.get(name, (False,))[0] and has_arrays(*terms)):
            continue
        if subscript and shapes.get(stem, (False,))[0]:
            raise InputError(
                f"{name} would be unrelated to the indexed variable {stem}; write {stem}[{subscript}]"
            )
        if name in shapes and (not shapes[name][0] or name not in statement.free):
            raise InputError(f"{name} is used both alone and with arguments; give it arguments everywhere")


def elaborate(claim: Claim) -> Elaboration:
    """Raises InputError for nonsense, and Unsupported where no one reading can be chosen."""
    written = (claim.statement, *claim.assumptions)
    for term in written:
        check_sense(term)
    is_about_arrays = claim.frame and has_arrays(claim.frame.whole)
    if not is_about_arrays and all(term.ops.isdisjoint(_NEEDS_A_READING) for term in written):
        parts = tuple(part for each in claim.assumptions for part in conjuncts(each))
        return Elaboration(Closed(claim.statement, parts, total=claim.total))
    if any("antiderivative" in assumption.ops for assumption in claim.assumptions):
        raise InputError("an assumption cannot contain an integral without bounds")
    refuse_declarations(claim.statement)
    stated, assumed = Declarations.among(claim.assumptions)
    only_declared = stated.shapes.keys() - all_of(claim.statement, *assumed).free
    statement, ranges = opened(claim.statement, set(all_of(*written).free) - only_declared)
    assumed += ranges

    frame, arrays = claim.frame, None
    beside = [frame.whole] if frame and has_arrays(frame.whole) else []
    if uses_arrays((statement, *assumed, *beside), stated):
        arrays = ArrayReading((statement, *assumed), stated, beside)
        if entries := subscripted_entries((statement, *assumed), arrays.shapes):
            for name in entries if frame else ():
                raise InputError(f"{name} would be unrelated to its array; write {to_text(entries[name])}")
            return _with_entries(claim, entries)
        roles, guesses = (frame.roles, list(frame.guesses)) if frame else arrays.randomness()
        guesses = [*arrays.guesses, *guesses]
    else:
        check_entries((statement, *assumed), stated.shapes)
        roles, guesses = (
            (frame.roles, list(frame.guesses)) if frame else randomness(statement, assumed, stated)
        )
    for name in sorted(claim.held & roles.random):
        raise Unsupported(
            f"{name} may be random, "
            "but is passed to a definition that takes an expectation with it held fixed; "
            f"write the expectation out, or declare constant({name})"
        )
    fixed = roles.random | (claim.statement.free & all_of(*ranges).free)
    premises, more, stronger = quantified(
        all_of(statement, frame.whole) if frame else statement, assumed, stated, fixed
    )
    used = {each.data.name: each for each in applications(statement, *assumed)}
    premises += stated.facts(used)
    if any("diff" in each.ops for each in written) or any(
        each.data.orders for each in applications(*written)
    ):
        premises += stated.slope_facts(used)
    if arrays:
        entrywise = for_each_entry(
            statement, premises, fixed | stated.constant | arrays.size_names, arrays.meaning
        )
        premises = list(dict.fromkeys((*entrywise.assumptions, *arrays.facts())))
        more += entrywise.guesses
        stronger += (*entrywise.stronger, *arrays.named_sizes())

    def meaning(term: Term) -> Term:
        if arrays:
            return arrays.meaning(term)
        return guarded(with_partials_spelled_out(term, stated.shapes), stated.shapes)

    main = Closed(
        meaning(statement),
        tuple(map(meaning, premises)),
        tuple(stated.strict_facts(used)),
        roles,
        claim.total,
    )

    def assuming(more: Sequence[Term], advice: str) -> Rival:
        if arrays and any(
            part.op == "forall" and part.data in arrays.shapes.whole for part in subterms(all_of(*more))
        ):
            return Rival(None, advice, True)
        return Rival(replace(main, assumptions=(*main.assumptions, *map(meaning, more))), advice, True)

    rivals = [assuming(*each) for each in stronger]
    if len(stronger) > 1:
        everything = list(dict.fromkeys(part for each in stronger for part in each.assumptions))
        rivals.append(assuming(everything, "; ".join(each.advice for each in stronger)))
    if arrays and (shaped := arrays.rival()):
        rivals.append(
            Rival(elaborate(claim._replace(assumptions=(*claim.assumptions, *shaped[0]))).main, shaped[1])
        )
    if arrays and (turned := arrays.in_other_layout(statement)):
        advice = (
            "a derivative by an array may have its shape or that of its transpose; grad(f, X) has that of X"
        )
        rivals.append(Rival(replace(main, statement=turned), advice, is_less_usual=True))
    try:
        dependent = as_definitions(statement, assumed, stated)
    except InputError:  # an array is given by its entries and used whole, or the other way round
        if not arrays:
            raise
        advice = (
            "an array that an assumption gives may vary in the derivative; write its formula in its place"
        )
        dependent, rivals = None, [*rivals, Rival(None, advice)]
    if dependent:
        other, equations = dependent
        more += (f"{each} holds at one point, and is no definition" for each in equations)
        advice = (
            f"{', '.join(equations)} may hold at one point, or be a definition; "
            "declare its name constant(...), or write the formula in its place"
        )
        rivals.append(Rival(replace(main, statement=meaning(other)), advice))
    found = Elaboration(main, (*guesses, *more), (), tuple(rivals))
    return _with_antiderivatives(found) if "antiderivative" in statement.ops else found


def _with_entries(claim: Claim, entries: dict[str, Term]) -> Elaboration:
    statement, *assumptions = (substitute(each, entries) for each in (claim.statement, *claim.assumptions))
    found = elaborate(claim._replace(statement=statement, assumptions=tuple(assumptions)))
    return found._replace(
        guesses=(*found.guesses, *(f"{name} is {to_text(e)}" for name, e in entries.items()))
    )


def model_of(statement: Term, assumptions: Sequence[Term]) -> Model:
    """The main reading as algebra, for a search. A verdict needs all of `elaborate`."""
    return elaborate(Claim(statement, tuple(assumptions))).main.model()


def _with_antiderivatives(found: Elaboration) -> Elaboration:
    def differentiated(closed: Closed) -> Closed:
        try:
            statement = up_to_a_constant(closed.statement)
        except NotShown:
            raise Unsupported(
                "an integral without bounds can only be a term, or a constant multiple of one, in an equation"
            ) from None
        nearby = on_an_interval(closed.statement, closed.assumptions)
        return replace(closed, statement=statement, concrete=(*closed.concrete, *nearby))

    main, rivals = (
        found.main,
        tuple(each._replace(closed=each.closed and differentiated(each.closed)) for each in found.rivals),
    )
    derivatives = differentiated(main)
    duties = tuple(
        (
            replace(main, statement=statement, assumptions=(*main.assumptions, *where), total=True),
            "the antiderivative jumps",
        )
        for statement, where in continuous_sides(main.statement, main.assumptions)
    )
    return Elaboration(derivatives, found.guesses, duties, rivals)
