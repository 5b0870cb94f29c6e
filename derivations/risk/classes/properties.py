"""Calibration, properness and confirmation for several classes.

A proof needs a sufficient condition for all the classes' numbers that were asked about. A refutation is one
instance at which a necessary condition fails.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, permutations

from ...kernel import (
    FALSE,
    TRUE,
    Exhausted,
    NotShown,
    Point,
    Session,
    Status,
    Term,
    all_of,
    any_of,
    apply,
    implies,
    negate,
    num,
    relation,
    var,
)
from ...kernel.rules import Index, uses, with_entries
from ...notation import to_text
from ...proving.claims import Claim, Judgement
from ...proving.verdict import Verdict
from ...report.page import Part, Prose
from ..judgements import Explained
from ..verdicts import refuted_among
from .analysis import ClassAnalysis
from .answer import Answer
from .instances import Evaluation, Instance, sizes_to_try, trial_instances
from .setting import POSTERIORS, PRIORS, SCORES, ClassSetting

_FIRST_TRIALS, _MOST_TRIALS, _MOST_COMPARED = 8, 150, 4
_Refutation = tuple[Judgement, str]
_Refuter = Callable[[slice], _Refutation | None]


def ratio(label: Term) -> Term:
    """By Bayes' rule, this is the class's likelihood over P(x)."""
    return apply(POSTERIORS, label) / apply(PRIORS, label)


def _place(instance: Instance, names: Iterable[str]) -> str:
    def listed(name: str) -> str:
        values = [to_text(each) for each in instance.tables[name]]
        return f"[{', '.join(values[:12])}{', ...' * (len(values) > 12)}]"

    wanted = set(names)
    parts = [f"{name} = {listed(name)}" for name in instance.tables if name in wanted]
    return ", ".join(
        (*parts, *(f"{n} = {to_text(v)}" for n, v in sorted(instance.numbers.items()) if n in wanted))
    )


def _refuted(
    session: Session, setting: ClassSetting, claim: Claim, trials: Iterable[Instance], *words: Part
) -> _Refutation | None:
    """`words` say what fails. A class in them is shown by its number."""
    tried: list[Instance] = []

    def points(_problem: object) -> Iterator[Point]:
        for instance in trials:
            tried.append(instance)
            yield instance.point

    judgement = refuted_among(session, claim, points)
    if judgement is None:
        return None
    names = {*setting.parameters, *(each.name for each in setting.families)}
    names |= {each.name for each in (SCORES, PRIORS) if uses(claim.statement, each)}
    shown = (
        to_text(tried[-1].numbers[each.data]) if isinstance(each, Term) and each.op == "var" else each
        for each in words
    )
    return judgement, Prose(*shown, " at ", _place(tried[-1], names))


def _settled(
    analysis: ClassAnalysis, wanted: Term, refute: _Refuter, sufficient: Callable[[Answer], Term]
) -> Verdict:
    """A few trials, then a proof, then more trials."""
    if found := refute(slice(_FIRST_TRIALS)):
        return Explained(*found)
    claim, reason = (
        Claim(wanted, analysis.setting.premises()),
        f"the minimisers are not known: {analysis.reason}",
    )
    for answer in analysis.answers():
        condition, reason = sufficient(answer), "no proof and no counterexample was found"
        if condition != FALSE and (judgement := answer.established(condition)).status == Status.PROVED:
            if answer.is_for_any_size or analysis.setting.size:
                return Explained(judgement)
            reason = f"it is proved for K = {answer.setting.size} only"
            break
    return Explained(*refute(slice(_FIRST_TRIALS, _MOST_TRIALS)) or (Judgement(claim), reason))


def _outranked(
    analysis: ClassAnalysis, key: Callable[[Term], Term], against_all: bool, *words: Part
) -> _Refuter:
    """Seeks a class whose key is below another's, and whose score need not be."""
    session, setting = analysis.session, analysis.setting
    low, high, index = setting.letter("k"), setting.letter("i"), setting.index
    further = [PRIORS] * (key is ratio)

    def trials(answer: Answer, part: slice) -> Iterator[Instance]:
        instances = trial_instances(session, setting, sizes_to_try(answer.setting), *further)
        for instance in islice(instances, part.start, part.stop):
            instance, evaluation = answer.completed(instance), Evaluation(instance)
            top = evaluation.greatest(key(var(index.name)), index.name, instance.size)
            for k, i in permutations(range(1, min(instance.size, _MOST_COMPARED) + 1), 2):
                if (i == top or not against_all) and evaluation.holds(
                    evaluation.plain(relation(key(num(k)), "<", key(num(i))))
                ):
                    yield instance.having({low.data: num(k), high.data: num(i)})

    def refute(part: slice) -> _Refutation | None:
        answer = analysis.nearest
        if answer is None:
            return None
        reaches = answer.may_reach(low, index.every if against_all else lambda each: index.at(each, high))
        ranges = (*setting.is_a_class(low), *setting.is_a_class(high))
        known = (*answer.setting.premises(*further), *answer.premises, *ranges)
        claim = Claim(any_of(relation(key(low), ">=", key(high)), negate(reaches)), known)
        if found := _refuted(session, setting, claim, trials(answer, part), *words):
            return found
        claim = Claim(answer.is_attained(low), known)
        if against_all or claim.statement == TRUE:
            return None
        return _refuted(session, setting, claim, trials(answer, part), "there is no minimiser")

    return refute


def _posterior(label: Term) -> Term:
    return apply(POSTERIORS, label)


def _ordered(key: Callable[[Term], Term], low: Term, op: str, high: Term, formula: Term) -> Term:
    return formula if formula == FALSE else implies(relation(key(low), op, key(high)), formula)


def _all(formulas: Sequence[Term]) -> Term:
    return FALSE if FALSE in formulas else all_of(*(each for each in formulas if each != TRUE))


def _in_order(setting: ClassSetting, key: Callable[[Term], Term]) -> Term:
    low, high = setting.letter("k"), setting.letter("i")
    return _ordered(key, low, "<", high, relation(apply(SCORES, low), "<", apply(SCORES, high)))


def calibrated(analysis: ClassAnalysis) -> Verdict:
    analysis, setting = analysis.unweighted, analysis.setting
    words = "class ", setting.letter("k"), " is not the most probable, yet can have a greatest score,"

    def sufficient(answer: Answer) -> Term:
        return _all([_ordered(_posterior, k, "<", i, answer.cannot_lead(k, i)) for k, i in answer.pairs])

    return _settled(
        analysis, _in_order(setting, _posterior), _outranked(analysis, _posterior, True, *words), sufficient
    )


def confirmation_measure(analysis: ClassAnalysis) -> Verdict:
    """In every minimiser, and there is one, F[k] - F[i] has the sign of P(x|y=k) - P(x|y=i)."""
    setting = analysis.setting
    words = (
        "x favours class ",
        setting.letter("i"),
        " over class ",
        setting.letter("k"),
        ", but the scores need not,",
    )

    def sufficient(answer: Answer) -> Term:
        ordered = (
            _ordered(ratio, k, op, i, answer.stays_below(k, op, i))
            for k, i in answer.pairs
            for op in ("<", "<=")
        )
        return _all([*ordered, *(answer.is_attained(k) for k, _ in answer.pairs)])

    return _settled(
        analysis, _in_order(setting, ratio), _outranked(analysis, ratio, False, *words), sufficient
    )


def _at_posteriors(term: Term, index: Index) -> Term:
    return with_entries(term, SCORES, index.name, index.entry(POSTERIORS))


def _beside_posteriors(setting: ClassSetting, instances: Iterable[Instance]) -> Iterator[Instance]:
    for instance in instances:
        posteriors = [each.data for each in instance.tables["eta"]]
        for first, second in permutations(range(min(instance.size, 3)), 2):
            for step in (min(posteriors) / 2, min(posteriors) / 1000):
                moved = (each + step * ((at == first) - (at == second)) for at, each in enumerate(posteriors))
                yield instance.having({}, list(map(num, moved)))
        if setting.total is None:
            yield from (
                instance.having({}, [num(each * factor / 10) for each in posteriors]) for factor in (9, 11)
            )


def _properness(analysis: ClassAnalysis, strictly: bool) -> Verdict:
    """The posteriors themselves are allowed scores, and no others do better; or, strictly, as well."""
    analysis = analysis.unweighted
    session, setting, index = analysis.session, analysis.setting, analysis.setting.index
    risk, known = setting.program.objective, setting.premises()
    wanted = relation(risk, ">" if strictly else ">=", _at_posteriors(risk, index))
    differs = [negate(index.every(relation(index.entry(SCORES), "=", index.entry(POSTERIORS))))] * strictly
    allowed = Claim(all_of(*(_at_posteriors(each, index) for each in setting.constraints)), known)

    def refute(part: slice) -> _Refutation | None:
        instances = list(
            islice(trial_instances(session, setting, sizes_to_try(setting)), part.start, part.stop)
        )
        claim = Claim(wanted, (*known, *setting.constraints, *differs))
        failure = "other scores do as well as" if strictly else "other scores do better than"
        return _refuted(
            session, setting, allowed, instances[:3], "the posteriors are not allowed as scores,"
        ) or _refuted(
            session,
            setting,
            claim,
            _beside_posteriors(setting, instances[:: 1 if part.start else 3]),
            f"{failure} the posteriors,",
        )

    def sufficient(answer: Answer) -> Term:
        if answer.scores is None or (strictly and not answer.is_unique):
            return FALSE
        labels = dict.fromkeys(label for label, _ in answer.pairs)
        return all_of(*(relation(index.at(answer.scores, each), "=", _posterior(each)) for each in labels))

    return _settled(analysis, wanted, refute, sufficient)


def proper(analysis: ClassAnalysis) -> Verdict:
    return _properness(analysis, False)


def strictly_proper(analysis: ClassAnalysis) -> Verdict:
    return _properness(analysis, True)


DECIDERS = {each.__name__: each for each in (calibrated, proper, strictly_proper, confirmation_measure)}


def decided(analysis: ClassAnalysis, name: str) -> Verdict:
    analysis.session.renew()
    try:
        return DECIDERS[name](analysis)
    except (Exhausted, NotShown) as cause:
        claim = Claim(_in_order(analysis.setting, _posterior), analysis.setting.premises())
        return Explained(Judgement(claim), str(cause) or "no proof and no counterexample was found")
