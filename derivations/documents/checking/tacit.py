"""What writing a link out for the kernel takes for granted, beyond what the document has said."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set

from ...kernel import SCOPES, Term, all_of, literal, num, substitute, subterms, var
from ..formulas.atoms import is_indexed, label
from ..formulas.calculus import UNSTATED
from .dependence import hidden_dependence
from .expansion import Expander, State, symbols
from .knowledge import Knowledge, Rule, anchor
from .trials import Outcome, try_out

_FAR, _NEAR = num(10**6), num(1, 1000)
_COUNTERS = frozenset("ijklmnNMK")
Ends = dict[str, tuple[Term, Term]]


def tacit_steps(written: Term, state: State, expander: Expander) -> Iterator[str]:
    """All that writing a link out as `state` leaves unsaid."""
    for term in state.terms:
        yield from hidden_dependence(term, expander)
    yield from _kinds_of_number(written.op, state, expander.knowledge)
    for rule in (rule for rule in state.rules if rule.parameters):
        sources = (written, *(each.value for each in state.rules))
        uses = [use for source in sources for use in _uses(source, rule, {})]
        if any(node != rule.key for node, _ in uses):
            parameters = tuple(map(var, sorted(rule.parameters)))
            yield from hidden_dependence(expander.unfolded(rule), expander, parameters)
        for node, ends in uses if rule.domain and not rule.assumes else ():
            if _leaves_domain(node, ends, rule):
                yield f"line {rule.origin.line} gives {label(node)} outside its range too"


def merged_letters(source: str) -> Iterator[str]:
    r"""The reader takes \varphi for \phi, which is doubtful where both are used."""
    for name in sorted(set(re.findall(r"\\var([a-z]+)", source))):
        if re.search(rf"\\{name}(?![a-zA-Z])", source):
            yield rf"\{name} and \var{name} are one letter"


def _kinds_of_number(op: str, state: State, knowledge: Knowledge) -> Iterator[str]:
    """The kernel takes every name to be real, and an index or the exponent of -1 to be whole."""
    parts = [part for term in state.terms for part in subterms(term)]
    calls = {part.data for part in parts if part.op == "call"}
    if op != "=" or "abs" in calls:
        yield from (f"{name} is real" for name in sorted(symbols(*state.terms).keys() & knowledge.complex))
        yield from ["i is real"] * ("i" in symbols(*state.terms) and not any(map(is_indexed, parts)))
    whole = {each.term.args[0].data for each in knowledge.premises if each.term.op == "integer"}
    whole |= {name for part in parts if part.op == "sum" for end in part.args[1:] for name in end.free}
    free = frozenset().union(*(term.free for term in state.terms))
    for part in parts:
        names: Set[str] = set()
        if part.op == "pow" and (literal(part.args[0]) or 0) < 0:
            names = part.args[1].free & free
        elif part.op == "sum" and any(name.startswith(UNSTATED) for name in part.args[2].free):
            is_telling = op != "=" or not calls.isdisjoint(("floor", "ceiling", "sin", "cos"))
            names = {part.data} & symbols(part.args[0]).keys() if is_telling else names
        yield from (f"{name} is an integer" for name in sorted(names - whole - _COUNTERS))


def _uses(term: Term, rule: Rule, ends: Ends) -> Iterator[tuple[Term, Ends]]:
    """Each application, with points near both ends of the ranges of the variables that are bound there."""
    if anchor(term) == anchor(rule.key):
        yield term, ends
    inner = {name: pair for name, pair in ends.items() if term.op not in SCOPES or name != term.data}
    if term.op in ("sum", "product", "integral"):
        low, high = (
            end if "oo" not in end.ops else _FAR if end.op == "oo" else -_FAR for end in term.args[1:]
        )
        margin = (high - low) * _NEAR
        inner[term.data] = (low + margin, high - margin) if term.op == "integral" else (low, high)
    for place, arg in enumerate(term.args):
        yield from _uses(arg, rule, inner if place == 0 else ends)


def _leaves_domain(node: Term, ends: Ends, rule: Rule) -> bool:
    pairs = zip(rule.key.args, node.args, strict=True)
    values = {old.data: new for old, new in pairs if old.op == "var"}
    closed = all_of(*(Term(each.op[0] + "=", each.args) for each in rule.domain))
    for side in (0, 1):
        needed = substitute(substitute(closed, values), {name: pair[side] for name, pair in ends.items()})
        if try_out(needed, rule.domain).outcome in (Outcome.FAILS, Outcome.MIXED):
            return True
    return False
