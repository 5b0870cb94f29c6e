"""From a theorem's risk to its minimiser. The stated result enters only in the last step, the comparison."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, count
from typing import NamedTuple

from ..elaboration import model_of
from ..errors import InputError
from ..kernel import (
    TRUE,
    ZERO,
    Exhausted,
    Fact,
    NotShown,
    Session,
    Span,
    Term,
    add,
    bind,
    conjuncts,
    fresh_name,
    iff,
    literal,
    negate,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ..kernel.rules import Context, Solution, context_of, restated, substituted
from ..notation import read_formula
from ..probability import Unsupported
from ..proving.claims import Claim, Judgement, judge
from ..proving.repairs import find_repair
from ..proving.steps import Mend, Step, is_established
from ..report.page import Row, listed
from ..risk.branches import Branch, Kind, branches_of, whole_set
from ..risk.explanation import derivative_steps, minimum_steps, stationary_steps, sympy_derivative
from ..risk.task import Task, about, cause_of, solve, split_domain
from ..search.decision import prover_of
from ..search.edits import edits
from ..search.tidy import tidy


class Statement(NamedTuple):
    """`stated` is the one minimiser, or a formula that holds exactly at the minimisers."""

    risk: Term
    name: str
    stated: Term

    @property
    def minimizers(self) -> Term:
        return self.stated if self.stated.is_formula else relation(var(self.name), "=", self.stated)


def _probabilities(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op == "prob"]


def _label(probability: Term) -> int | None:
    """The k of P(y=k) or P(y=k|...)."""
    event = probability.args[0]
    value = literal(event.args[1]) if event.op == "=" and event.args[0] == var("y") else None
    return int(value.p) if value is not None and value.q == 1 else None


def default_assumptions(risk: Term, own: Sequence[Term]) -> tuple[Term, ...]:
    """A risk in P(y=k|x) for two labels has those labels only, and neither is certain."""
    posteriors = [each for each in _probabilities(risk) if each.args[1] == var("x")]
    labels = {_label(each) for each in _probabilities(risk)} - {None}
    if not posteriors or 1 not in labels or not (labels <= {-1, 1} or labels <= {0, 1}):
        return ()
    defaults = [read_formula(f"y in {{{0 if 0 in labels else -1}, 1}}").term]
    if any("y" in each.free and "prob" not in each.ops for each in own):
        return ()
    return tuple(each for each in (*defaults, read_formula("0 < P(y=1|x) < 1").term) if each not in own)


class _Lettering:
    """A letter for each probability of the risk. One that complements another is 1 minus its letter."""

    def __init__(self, session: Session, risk: Term, assumptions: Sequence[Term]) -> None:
        nodes = sorted(_probabilities(risk), key=lambda each: _label(each) != 1)
        model = model_of(relation(add(*nodes), "=", ZERO), assumptions)
        context, tables = context_of(session, model.assumptions), _translations(model.claim)
        taken = risk.free.union(*(each.free for each in assumptions))
        self.complements: dict[Term, Term] = {}
        for first, second in combinations(nodes, 2):
            is_new = first not in self.complements.values() and second not in self.complements.values()
            if is_new and context.entails(relation(tables[first] + tables[second], "=", 1), 0):
                self.complements.setdefault(first, second)
        self.letters: dict[str, Term] = {}
        self.bounds: list[Term] = []
        numbers = count(1)
        for node in (each for each in nodes if each not in self.complements.values()):
            stem = f"p_{next(numbers)}" if _label(node) != 1 else "prior" if node.args[1] == TRUE else "eta"
            letter = fresh_name(stem, {*taken, *self.letters})
            self.letters[letter] = node
            for ops, end in (((">", ">="), 0), (("<", "<="), 1)):
                shown = [op for op in ops if context.shows(relation(tables[node], op, end))]
                self.bounds += [relation(var(letter), op, end) for op in shown[:1]]

    def lettered(self, term: Term) -> Term:
        forms = {node: var(letter) for letter, node in self.letters.items()}
        forms |= {second: 1 - forms[first] for first, second in self.complements.items()}
        return rewrite(term, lambda node: forms.get(node, node))

    def spelled_out(self, term: Term) -> Term:
        shorter = {1 - first: second for first, second in self.complements.items()}
        return rewrite(substitute(term, self.letters), lambda node: shorter.get(node, node))


def _translations(term: Term) -> dict[Term, Term]:
    return {part.data: part for part in subterms(term) if part.op == "named"}


def derive(session: Session, statement: Statement, assumptions: Sequence[Term]) -> list[Step]:
    domain, rest = split_domain(session, assumptions, statement.name)
    bounds = domain.formula(statement.name)
    if "prob" in bounds.ops:
        raise InputError(f"a bound on {statement.name} cannot mention a probability")
    # This reports assumptions that contradict each other.
    judge(session, Claim(relation(statement.risk, "=", statement.risk), tuple(assumptions)), quick=True)
    steps: list[Step] = []
    try:
        members = _minimize(session, statement, domain, rest, steps)
    except (NotShown, Exhausted, Unsupported) as failure:
        goal = Claim(bind("argmin", statement.name, statement.risk, bounds, statement.minimizers), rest)
        judgement = Judgement(goal, reason=str(failure) or cause_of(session, failure))
        return [*steps, Step("Find the global minimum", goal.statement, judgement)]
    return [*steps, _compared(session, statement, members, rest, bounds)]


def _minimize(
    session: Session, statement: Statement, domain: Span, assumptions: tuple[Term, ...], steps: list[Step]
) -> Term:
    """The condition that holds exactly at the minimisers. Adds the steps that prove it."""
    risk, name, _ = statement
    lettering = _Lettering(session, risk, assumptions)
    known = _about_letters(lettering, risk, assumptions)
    task = Task(lettering.lettered(risk), name, domain, known, _pivot(lettering))
    slopes = list(derivative_steps(session, task))
    if lettering.letters:
        shorter = Claim(
            relation(risk, "=", lettering.spelled_out(task.objective)), (*assumptions, task.bounds)
        )
        legend = Row("with", listed([relation(var(each), "=", p) for each, p in lettering.letters.items()]))
        shown = relation(task.abbreviation, "=", task.objective)
        steps.append(Step("Give the probabilities letters", shown, judge(session, shorter), notes=[legend]))
    steps += slopes
    solution, regions, reason = solve(
        session, task, _stationary_points(session, task) if len(slopes) == 1 else ()
    )
    if solution is None:
        raise NotShown(reason)
    branches = branches_of(task.context(session), solution, task.pivot)
    likelihoods = _by_bayes_rule(session, task, lettering, branches)
    steps += (
        *stationary_steps(session, task, branches),
        *minimum_steps(session, task, solution, branches, regions),
    )
    members = lettering.spelled_out(whole_set(branches))
    if lettering.letters or len(branches) > 1:
        claim = Claim(bind("argmin", name, risk, task.bounds, members), assumptions)
        judgement = judge(session, claim, partial(_carried_back, task, solution, lettering), quick=True)
        shown = bind("argmin", name, task.abbreviation, task.bounds, members)
        steps.append(
            Step("Put the probabilities back" if lettering.letters else "Join the cases", shown, judgement)
        )
    if not is_established(steps[-1]):
        raise NotShown("the minimisers that were found could not be confirmed")
    if likelihoods is not None:
        rewriting = relation(members.args[1], "=", likelihoods)
        step = Step("Rewrite by Bayes' rule", rewriting, judge(session, Claim(rewriting, assumptions)))
        if is_established(step):
            steps.append(step)
            return relation(var(name), "=", likelihoods)
    return members


def _compared(
    session: Session, statement: Statement, members: Term, assumptions: tuple[Term, ...], bounds: Term
) -> Step:
    is_one_value = members.op == "=" and members.args[0] == var(statement.name)

    def comparison(stated: Term) -> Claim:
        if stated.is_formula:
            return Claim(iff(members, stated), (*assumptions, *conjuncts(bounds)))
        if is_one_value and statement.name not in members.args[1].free:
            return Claim(relation(members.args[1], "=", stated), assumptions)
        return Claim(iff(members, relation(var(statement.name), "=", stated)), assumptions)

    judgement = judge(session, comparison(statement.stated))
    mend = partial(_mend, judgement, statement.stated, comparison)
    return Step("Compare with the stated result", judgement.claim.statement, judgement, mend=mend)


def _about_letters(lettering: _Lettering, risk: Term, assumptions: Sequence[Term]) -> tuple[Term, ...]:
    """The assumptions that can be said without probabilities, and that bear on the risk."""
    random = {name for node in _probabilities(risk) for name in node.free}
    usable = [
        each
        for each in map(lettering.lettered, assumptions)
        if "prob" not in each.ops and not each.free & random
    ]
    return about((*lettering.bounds, *usable), lettering.lettered(risk).free)


def _pivot(lettering: _Lettering) -> str | None:
    return next((letter for letter, node in lettering.letters.items() if node.args[1] != TRUE), None)


def _stationary_points(session: Session, task: Task) -> list[Term]:
    slope, prover = sympy_derivative(task.objective, task.name), prover_of(session)
    prover.may_ask_sympy = True
    return prover.from_sympy(task.context(session), "solve", slope, task.name) if slope else []


def _carried_back(
    task: Task, solution: Solution, lettering: _Lettering, context: Context, goal: Term
) -> Fact | None:
    tables = _translations(goal)
    with suppress(NotShown, KeyError):
        values = {letter: tables[node] for letter, node in lettering.letters.items()}
        return restated(
            context, goal, substituted(context, solution, values, goal.args[0], task.tactic), task.tactic
        )
    return None


def _by_bayes_rule(
    session: Session, task: Task, lettering: _Lettering, branches: list[Branch]
) -> Term | None:
    """The minimiser in the likelihoods, if the prior then cancels."""
    point, letters = branches[0].point, lettering.letters
    if len(branches) > 1 or branches[0].kind != Kind.CLOSED or point is None:
        return None
    for posterior, prior in _posteriors_and_priors(letters):
        event, evidence = letters[posterior].args
        other = lettering.complements.get(letters[posterior])
        first, second = (var(fresh_name(stem, point.free)) for stem in ("likelihood", "other_likelihood"))
        joint = first * var(prior)
        context = task.context(session).assuming(relation(first, ">", 0), relation(second, ">", 0))
        value = tidy(context, substitute(point, {posterior: joint / (joint + second * (1 - var(prior)))}))
        if prior not in value.free:
            names = {
                first.data: Term("prob", (evidence, event)),
                second.data: Term("prob", (evidence, other.args[0] if other else negate(event))),
            }
            return substitute(lettering.spelled_out(value), names)
    return None


def _posteriors_and_priors(letters: dict[str, Term]) -> Iterator[tuple[str, str]]:
    for posterior, node in letters.items():
        for prior, other in letters.items():
            if node.args[1] != TRUE and other.args == (node.args[0], TRUE):
                yield posterior, prior


def _mend(refuted: Judgement, stated: Term, comparison: Callable[[Term], Claim]) -> Mend | None:
    repair = find_repair(refuted, edits(stated), comparison)
    return repair and Mend(repair.description, repair.judgement.claim.statement, repair.judgement)
