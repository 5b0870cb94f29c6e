"""That a given point is optimal: it is allowed, no point does better, and no other does as well."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ..elaboration import Definitions
from ..elaboration.declarations import Declarations
from ..elaboration.entries import applications
from ..kernel import (
    ONE,
    PROBABILITY_OPS,
    SYNTAX_OPS,
    Status,
    Term,
    all_of,
    conditions,
    conjuncts,
    implies,
    relation,
    substitute,
    subterms,
)
from ..notation import to_text
from ..probability import Unsupported, outside_names
from ..proving.claims import Claim, Judgement
from ..proving.steps import Step, is_established
from ..report.page import Prose
from .comparison import mended, where_defined
from .inquiry import Inquiry
from .statement import Statement
from .unknowns import Use

_MOST_CANDIDATES = 4


class Definition:
    """The claims that make a point optimal. Raises Unsupported if they cannot be put."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry, self._statement = inquiry, inquiry.statement
        self._unknowns = unknowns = inquiry.statement.unknowns
        self._best = unknowns.renamed("_star", inquiry.frame.whole, *inquiry.given)
        self.at_best = self._best.call(self._statement.label)
        loose = [each for each in inquiry.constraints if self._loose_indices(each)]
        closed = [each for each in inquiry.constraints if each not in loose]
        self._uses = list(
            dict.fromkeys((*self._declared(), *unknowns.uses(self._statement.objective, *closed)))
        )
        self.constraints = (*closed, *(part for each in loose for part in self._for_each_entry(each)))
        needs = (part for each in conditions(self._statement.objective) for part in conjuncts(each))
        is_plain = self._statement.objective.ops.isdisjoint(SYNTAX_OPS) and not self._has_arrays
        # Where the risk is undefined, a claim says nothing anyway; this spares it the proviso.
        self._range = tuple(
            each for each in needs if is_plain and unknowns.occur_in(each) and "exists" not in each.ops
        )
        for head in unknowns.heads:
            if head.args and not head.data.indexed and not head.free <= inquiry.frame.roles.random:
                raise Unsupported(
                    f"{to_text(head)} can be the variable only as a function of random variables"
                )

    @property
    def _has_arrays(self) -> bool:
        return any(each.op == "declare" and each.data == "array" for each in self._inquiry.given)

    def _declared(self) -> Iterator[Use]:
        """A declared array has all its entries, whether or not the risk needs them."""
        shapes = Declarations.among(self._inquiry.given)[0].shapes
        for head in (each for each in self._unknowns.heads if each.args and each.data.name in shapes):
            ranges = zip(head.args, shapes[head.data.name], strict=False)
            yield Use(head, tuple((index.data, ONE, size) for index, size in ranges))

    def _random_in(self, stated: Term) -> frozenset[str]:
        """A probability or a mean of the risk would average over these, were the term put in it."""
        frame, nodes = (
            self._inquiry.frame,
            subterms(all_of(self._statement.objective, *self._inquiry.constraints)),
        )
        is_averaged = any(node.op in PROBABILITY_OPS and self._unknowns.occur_in(node) for node in nodes)
        return frame.sources(stated) | (outside_names(stated) & frame.roles.random if is_averaged else set())

    def _entries(self, term: Term) -> list[Term]:
        return [each for each in applications(term) if each.data.name in self._unknowns.names]

    def _loose_indices(self, constraint: Term) -> frozenset[str]:
        """The i of F[i] > 0, which stands for each index."""
        indices = frozenset().union(*(each.free for each in self._entries(constraint) if each.data.indexed))
        return indices & constraint.free - self._inquiry.frame.whole.free

    def _for_each_entry(self, constraint: Term) -> Iterator[Term]:
        """It is about the entries that the problem has, as far as other assumptions allow its index."""
        loose = self._loose_indices(constraint)
        entries = [each for each in self._entries(constraint) if each.free & loose]
        first = entries[0]
        if not Definitions.is_head(first) or any(each.args != first.args for each in entries):
            raise Unsupported(f"say for which indices {to_text(constraint)} holds, with ForAll and a range")
        limits = [
            each
            for each in self._inquiry.given
            if each.free & loose - frozenset().union(*(entry.free for entry in applications(each)))
        ]
        formula = implies(all_of(*limits), constraint) if limits else constraint
        for use in self._uses:
            if use.entry.data == first.data:
                if not formula.free.isdisjoint({index for index, _, _ in use.ranges} - loose):
                    raise Unsupported(f"give the index of a sum another name than {to_text(constraint)} has")
                indices = {name.data: index for name, index in zip(first.args, use.entry.args, strict=True)}
                if any(name not in loose and index.data != name for name, index in indices.items()):
                    raise Unsupported(
                        f"say for which indices {to_text(constraint)} holds, with ForAll and a range"
                    )
                yield use.throughout(substitute(formula, indices))

    def _shown(self, term: Term) -> Term:
        return self._unknowns.at(term, self._best.heads)

    def of_point(self, point: Sequence[Term]) -> Iterator[Step]:
        """The steps up to the first that is refuted."""
        for head, value in zip(self._unknowns.heads, point, strict=True):
            if random := self._random_in(value) - (head.free if head.args else frozenset()):
                raise Unsupported(
                    f"the value {to_text(value)[:60]} for {to_text(head)} depends on the random {min(random)}"
                )
        for make in (self._allowed, self._unbeaten, *[self._alone] * self._statement.unique):
            yield (step := make(tuple(point)))
            if step.status == Status.REFUTED:
                return

    def _allowed(self, point: tuple[Term, ...]) -> Step:
        inquiry, at = self._inquiry, partial(self._unknowns.at, values=point)
        gaps = [use.throughout(_is_defined(use.entry - at(use.entry))) for use in self._uses]
        formula = all_of(*gaps, *map(at, self.constraints), _is_defined(at(self._statement.objective)))
        # Parameters that leave the variable no value do not meet the assumptions.
        claim = inquiry.claim(formula, *self.constraints)
        judgement = inquiry.judge(claim, quick=True)
        if not is_established(Step("", formula, judgement)):
            judgement = inquiry.judge(claim._replace(total=True))
        if judgement.status == Status.REFUTED:
            has_risk = _is_defined(self._statement.objective)
            other = inquiry.judge(inquiry.claim(formula, *self.constraints, has_risk, total=True))
            if other.status != Status.REFUTED:
                judgement = Judgement(
                    claim, reason="it fails, but perhaps only at parameters that leave the risk undefined"
                )
        shown = all_of(*map(self._shown, inquiry.constraints), Term("exists", (self.at_best,)))
        return Step(Prose("Let ", self._best.equal_to(point), ". It is allowed"), shown, judgement)

    def _unbeaten(self, point: tuple[Term, ...]) -> Step:
        statement, given = self._statement, self._inquiry.claim(all_of(), *self.constraints, *self._range)
        judgement = self._inquiry.judge(_optimal(given, statement, (), *point))
        rebuild = partial(_optimal, given, statement, self.constraints)
        return Step(
            "No allowed point does better",
            statement.no_better(statement.abbreviation, self.at_best),
            judgement,
            mend=partial(mended, judgement, point[0], rebuild, statement.unknowns.heads[0])
            if len(point) == 1
            else None,
        )

    def _alone(self, point: tuple[Term, ...]) -> Step:
        inquiry, statement, at = self._inquiry, self._statement, partial(self._unknowns.at, values=point)
        as_good = statement.no_worse(statement.objective, at(statement.objective))
        same = all_of(*(use.throughout(relation(use.entry, "=", at(use.entry))) for use in self._uses))
        allowed = (*self.constraints, *self._range)
        is_random = bool(inquiry.frame.sources(same))  # then it is almost sure, and no premise can vary
        claim = (
            inquiry.claim(same, *allowed, as_good)
            if is_random
            else inquiry.claim(implies(as_good, same), *allowed)
        )
        shown = implies(
            statement.no_worse(statement.abbreviation, self.at_best),
            self._unknowns.equal_to(self._best.heads),
        )
        return Step("No other point does as well", shown, inquiry.judge(claim))

    def of_condition(self, condition: Term) -> Iterator[Step]:
        """Each allowed point that meets it is optimal. With `unique`, so is none other, if there is one."""
        inquiry, statement, shown = self._inquiry, self._statement, self._shown
        if not self._unknowns.are_plain or self._random_in(condition):
            raise Unsupported(
                "a condition can only be checked for variables that are plain names, and if it is not random"
            )
        met = where_defined(condition, self._unknowns.names)
        own = (*self.constraints, *self._range)
        declarations = (each for each in inquiry.given if self._unknowns.occur_in(each))
        both = (*own, *map(shown, (*own, *declarations)))
        objective, there = statement.objective, shown(statement.objective)
        defined = inquiry.judge(inquiry.claim(implies(met, met), *own, _is_defined(objective), total=True))
        yield Step("The condition is defined", condition, defined, routine=True)
        yield Step(
            Prose("Let ", shown(condition), ". No allowed point does better"),
            statement.no_better(statement.abbreviation, self.at_best),
            inquiry.judge(inquiry.claim(implies(shown(met), statement.no_better(objective, there)), *both)),
        )
        if statement.unique:
            as_good = all_of(shown(met), statement.no_worse(objective, there))
            yield Step(
                "Each point that does as well meets the condition",
                implies(statement.no_worse(statement.abbreviation, self.at_best), condition),
                inquiry.judge(inquiry.claim(implies(as_good, met), *both)),
            )

    def meets(self, condition: Term, point: Sequence[Term]) -> Step:
        formula = self._unknowns.at(
            all_of(*self.constraints, condition, _is_defined(self._statement.objective)), point
        )
        judgement = self._inquiry.judge(self._inquiry.claim(formula, total=True), quick=True)
        return Step("There is such a point", self._unknowns.equal_to(point), judgement)


def _is_defined(term: Term) -> Term:
    """In a total claim."""
    return relation(term, "=", term)


def _optimal(given: Claim, statement: Statement, constraints: Sequence[Term], *point: Term) -> Claim:
    at = partial(statement.unknowns.at, values=point)
    unbeaten = statement.no_better(statement.objective, at(statement.objective))
    return given._replace(statement=all_of(*map(at, constraints), unbeaten))
