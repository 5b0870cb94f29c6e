"""How a rule is written. It asks for its subgoals with `need` and its kin, and returns what it has shown:

    @rule("exp of both sides")
    def exponentiated(context: Context, goal: Term, tactic: Tactic) -> Shown:
        ...
        return Shown(goal, parts=(need(context, new_goal, tactic),))

Its caller gets a Fact, whose proof has the rule's arguments and every answer that it was given. So that the
proof can be replayed, the arguments are plain data or tactics, and a tactic is only called through `need`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from .context import Context
from .definedness import conditions, is_finite
from .proofs import Call, Conclusion, Fact, Frame, Proof
from .session import Finding, NotShown
from .terms import ARRAY_OPS, Term

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result", bound=Conclusion)
# An untrusted strategy. It can only answer with what the kernel's rules gave it.
Tactic = Callable[[Context, Term], Fact | None]
RULES: dict[str, Callable[..., Conclusion]] = {}
# Any other rule may take it for granted that terms are numbers, which commute.
_FOR_ARRAYS = (
    "abstraction.",
    "array_rules.",
    "rulings.",
    "logic_rules.by_logic",
    "logic_rules.by_cases",
    "logic_rules.using",
    "sum_rules.termwise",
)


class Shown(NamedTuple):
    """What a rule has shown in its context, with the choices and the subgoals that a reader should see."""

    statement: Term
    certificate: tuple[Term, ...] = ()
    parts: tuple[Fact, ...] = ()
    title: str | None = None  # if it is not the rule's own


def rule(
    title: str,
) -> Callable[
    [Callable[Concatenate[Context, Arguments], Shown]], Callable[Concatenate[Context, Arguments], Fact]
]:
    """Make a function into a rule that gives facts. An outline of a proof calls it by this title."""

    def decorate(
        body: Callable[Concatenate[Context, Arguments], Shown],
    ) -> Callable[Concatenate[Context, Arguments], Fact]:
        @wraps(body)
        def fact(context: Context, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Fact:
            shown = body(context, *arguments, **keywords)
            return Fact(
                context.premises, shown.statement, shown.title or title, shown.certificate, shown.parts
            )

        return recorded(fact)

    return decorate


def recorded(
    body: Callable[Concatenate[Context, Arguments], Result],
) -> Callable[Concatenate[Context, Arguments], Result]:
    """Make a function that builds a new conclusion, of any kind, into a rule."""
    name = f"{body.__module__.rpartition('.')[2]}.{body.__name__}"
    RULES[name] = body

    @wraps(body)
    def apply(context: Context, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Any:
        if context.session.frame is None:
            return applied(name, context, arguments, keywords)
        found = context.session.ask(Conclusion, lambda: applied(name, context, arguments, keywords))
        if not (found and found.proof and found.proof.call == _call(name, context, arguments, keywords)):
            raise NotShown
        return found

    return apply


def applied(
    name: str,
    context: Context,
    arguments: tuple[Any, ...],
    keywords: Mapping[str, Any],
    script: Iterator[Any] | None = None,
) -> Conclusion:
    """Run a rule in a frame of its own, and give its conclusion the proof."""
    session = context.session
    if not name.startswith(_FOR_ARRAYS) and (
        context.has_arrays or _holds_arrays((*arguments, *keywords.values()))
    ):
        raise NotShown
    session.frame = frame = Frame(script)
    try:
        conclusion = RULES[name](context, *arguments, **keywords)
    finally:
        session.frame = None
    proof = Proof(_call(name, context, arguments, keywords), tuple(frame.answers))
    object.__setattr__(conclusion, "proof", proof)  # it is new, so nobody has seen it without
    return conclusion


def _holds_arrays(item: Any) -> bool:
    if isinstance(item, Term):
        return not item.ops.isdisjoint(ARRAY_OPS)
    return isinstance(item, tuple | list | dict) and any(
        map(_holds_arrays, item.items() if isinstance(item, dict) else item)
    )


def _call(name: str, context: Context, arguments: tuple[Any, ...], keywords: Mapping[str, Any]) -> Call:
    plain = tuple([None if callable(each) else each for each in arguments])
    return Call(name, context.premises, plain, {k: None if callable(v) else v for k, v in keywords.items()})


def _by_advisor(context: Context, goal: Term) -> Fact | None:
    try:
        return context.session.advisor.prove(context, goal)
    except Finding:
        return None


def advice(
    ask: Callable[[Context, Term, str], Iterable[Term]], context: Context, term: Term, name: str
) -> Iterator[Term]:
    """The advisor's candidates. Its own findings are dropped, or they would pass for the kernel's."""

    def candidates() -> Iterator[Term]:
        with suppress(Finding):
            yield from ask(context, term, name)

    pending = candidates()
    return filter(is_finite, iter(lambda: context.session.ask(Term, lambda: next(pending, None)), None))


def need(context: Context, goal: Term, tactic: Tactic | None = None) -> Fact:
    """A fact that the goal is never false in the context, or NotShown."""
    fact = context.session.ask(Fact, lambda: (tactic or _by_advisor)(context, goal))
    if fact is None or fact.statement != goal:
        raise NotShown
    need_premises(context, fact.premises)
    return fact


def need_premises(context: Context, premises: tuple[Term, ...]) -> None:
    """What was shown under these premises holds in the context, or NotShown."""
    if premises is not context.premises and not set(premises) <= set(context.premises):
        raise NotShown


def need_all(context: Context, formulas: Iterable[Term], tactic: Tactic | None = None) -> tuple[Fact, ...]:
    """Facts that an ordered list of conditions, each defined where the earlier ones hold, are all true."""
    return tuple(need(context, formula, tactic) for formula in formulas if formula not in context.premises)


def need_defined(context: Context, term: Term) -> tuple[Fact, ...]:
    """Facts that the term has a real value, or the formula a truth value, throughout the context."""
    if not is_finite(term):
        raise NotShown
    return need_all(context, conditions(term))


def need_true(context: Context, goal: Term, tactic: Tactic | None = None) -> Fact:
    """A fact that the goal is never false, having also shown that it is defined throughout the context."""
    fact = need(context, goal, tactic)
    need_defined(context, goal)
    return fact


def holds(context: Context, *formulas: Term) -> bool:
    """Whether each formula was shown to be defined and true."""
    try:
        for formula in formulas:
            need_true(context, formula)
    except NotShown:
        return False
    return True
