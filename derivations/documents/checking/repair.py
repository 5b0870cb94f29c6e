"""A small edit with which a failing link is proved."""

from __future__ import annotations

from collections.abc import Iterator, Set

from ...kernel import Head, Term, call, replace, rewrite, subterms
from ...search.edits import FACTOR, Edit, edits
from ..formulas.atoms import as_written, is_name, plain_text
from .expansion import State, symbols
from .inquiry import Attempt, Inquiry
from .trials import Outcome

_WORK, _FEWEST_EDITS, _MOST_EDITS, _LARGEST = 25_000, 60, 400, 300
_PROOFS_TRIED, _LARGEST_SHOWN = 3, 30


def _forgotten_functions(formula: Term) -> Iterator[Edit]:
    for side in reversed(formula.args):
        for part in (side, *(a.args[0] if a.op == "neg" else a for a in side.args if side.op == "add")):
            for name in ("log", "exp", "sqrt"):
                new = call(name, part)
                changed = replace(side, part, new)
                yield Edit(
                    FACTOR,
                    part,
                    new,
                    "",
                    formula.with_args(changed if s is side else s for s in formula.args),
                )


def _renamed(formula: Term, old: Head, new: Head) -> Term:
    return rewrite(
        formula,
        lambda node: Term("apply", node.args, new) if node.op == "apply" and node.data == old else node,
    )


def _candidates(inquiry: Inquiry, attempt: Attempt) -> list[Edit]:
    formula, knowledge = inquiry.link.term, inquiry.knowledge
    context = (*attempt.question.state.terms, *(inquiry.given.term.args if inquiry.given else ()))
    names = [part for term in context for part in subterms(term) if is_name(part) or part.op == "prob"]
    families = {p.data.name.partition("_")[0] for p in subterms(formula) if p.op == "apply"}
    for name, place in reversed(knowledge.functions.items()):
        if name.partition("_")[0] in families and (rules := knowledge.rules.get(place)):
            names.append(Term("apply", rules[0].key.args, Head(name)))
    found = edits(formula, list(dict.fromkeys(names))[:16])
    renamings = {
        (e.old.data, e.new.data): e
        for e in found
        if e.old.op == e.new.op == "apply" and e.old.args == e.new.args
    }
    throughout = (e._replace(result=_renamed(formula, *heads)) for heads, e in renamings.items())
    return [*throughout, *found[:_MOST_EDITS], *_forgotten_functions(formula)]


def _described(edit: Edit, inquiry: Inquiry) -> str:
    def text(term: Term) -> str:
        return plain_text(as_written(term, inquiry.link.decimals))

    side = int(edit.result.args[1] != inquiry.link.right.term)
    if edit.old.is_formula or edit.result.args[side].size > _LARGEST_SHOWN:
        place = f"in {edit.place}, " if edit.place else ""
        return f"{place}{text(edit.old)} should be {text(edit.new)}"
    return f"the {('left', 'right')[side]} side should be {text(edit.result.args[side])}"


def find_repair(inquiry: Inquiry, attempt: Attempt, keeping: Set[str] = frozenset()) -> str | None:
    """An edit that takes one of `keeping` off a side only makes the link say less."""
    original = attempt.question.state
    if inquiry.link.term.size > _LARGEST:
        return None
    cost = sum(term.size for term in original.terms) * (10 if "integral" in attempt.goal.statement.ops else 1)
    expander, tries = inquiry.expander, 0
    for edit in _candidates(inquiry, attempt)[: max(_FEWEST_EDITS, _WORK // cost)]:
        pairs = zip(inquiry.link.term.args, edit.result.args, strict=True)
        dropped = {name for old, new in pairs for name in symbols(old).keys() - symbols(new).keys()}
        dropped -= set() if edit.rank == FACTOR else symbols(edit.result).keys()
        is_relabelled = (
            edit.old.op == edit.new.op == "apply" and edit.old.args == edit.new.args and not is_name(edit.old)
        )
        if edit.result.args[0] == edit.result.args[1] or (dropped & keeping and not is_relabelled):
            continue
        state = State(inquiry.start(*edit.result.args))
        if edit.new.op == "apply" and edit.old.op == "apply" and not edit.new.data.indexed:
            state = expander.fully(state, functions_only=True)
        for move in original.path:
            state = expander.after(state, move)
        question = inquiry.question(state, edit.result.op)
        goal = question.exact()
        if goal.tried(briefly=True).outcome != Outcome.HOLDS:
            continue
        inquiry.prover.spent = 0
        if any(
            inquiry.prover.prove(each)
            for each in (*question.shortcuts(), goal)
            if each.tried().outcome == Outcome.HOLDS
        ):
            return _described(edit, inquiry)
        if (tries := tries + 1) >= _PROOFS_TRIED:
            break
    return None
