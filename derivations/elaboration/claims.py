"""From a claim as it was written to the closed claims that the kernel must judge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..errors import InputError
from ..kernel import (
    CALCULUS_OPS,
    RELATIONS,
    SCOPES,
    SYNTAX_OPS,
    NotShown,
    Term,
    all_of,
    conjuncts,
    is_infinite,
)
from ..notation import to_text
from ..probability import Model, Roles, Unsupported, translate
from .antiderivatives import continuous_sides, on_an_interval, up_to_a_constant
from .declarations import Declarations, refuse_declarations
from .dependence import as_definitions
from .entries import applications, check_shapes, guarded, with_partials_spelled_out
from .frames import Frame
from .quantifiers import opened, quantified
from .randomness import randomness

_NEEDS_A_READING = SYNTAX_OPS | CALCULUS_OPS | {"apply", "forall"}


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
    """Another plausible reading. One that only assumes more cannot undo a proof."""

    closed: Closed
    advice: str
    only_assumes_more: bool = False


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
    terms = [statement, *Declarations.among(assumptions)[1]]
    shapes: dict[str, tuple[bool, int]] = {}
    for part in applications(*terms):
        shape = (part.data.indexed, len(part.args))
        if shapes.setdefault(part.data.name, shape) != shape:
            raise InputError(f"{part.data.name} is used with different brackets or numbers of arguments")
    for name in sorted({name for term in terms for name in term.free}) if shapes else ():
        stem, _, subscript = name.partition("_")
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
    if all(term.ops.isdisjoint(_NEEDS_A_READING) for term in written):
        parts = tuple(part for each in claim.assumptions for part in conjuncts(each))
        return Elaboration(Closed(claim.statement, parts, total=claim.total))
    if any("antiderivative" in assumption.ops for assumption in claim.assumptions):
        raise InputError("an assumption cannot contain an integral without bounds")
    refuse_declarations(claim.statement)
    stated, assumed = Declarations.among(claim.assumptions)
    check_shapes((claim.statement, *assumed), stated.shapes)
    statement, ranges = opened(claim.statement, set().union(*(term.free for term in written)))
    assumed += ranges

    frame = claim.frame
    roles, guesses = (frame.roles, frame.guesses) if frame else randomness(statement, assumed, stated)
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

    def meaning(term: Term) -> Term:
        return guarded(with_partials_spelled_out(term, stated.shapes), stated.shapes)

    main = Closed(
        meaning(statement),
        tuple(map(meaning, premises)),
        tuple(stated.strict_facts(used)),
        roles,
        claim.total,
    )
    rivals = [
        Rival(
            replace(main, assumptions=(*main.assumptions, *map(meaning, each.assumptions))), each.advice, True
        )
        for each in stronger
    ]
    if len(stronger) > 1:
        everything = tuple(dict.fromkeys(part for rival in rivals for part in rival.closed.assumptions))
        rivals.append(Rival(replace(main, assumptions=everything), "; ".join(r.advice for r in rivals), True))
    if dependent := as_definitions(statement, assumed, stated):
        other, equations = dependent
        more += (f"{each} holds at one point, and is no definition" for each in equations)
        advice = (
            f"{', '.join(equations)} may hold at one point, or be a definition; "
            "declare its name constant(...), or write the formula in its place"
        )
        rivals.append(Rival(replace(main, statement=meaning(other)), advice))
    found = Elaboration(main, (*guesses, *more), (), tuple(rivals))
    return _with_antiderivatives(found) if "antiderivative" in statement.ops else found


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
        tuple(each._replace(closed=differentiated(each.closed)) for each in found.rivals),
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
