"""The confirmation measure that a score is, or that two scores make together."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...kernel import TRUE, Exhausted, NotShown, Term, all_of, apply, log, relation, substitute, var
from ...kernel.rules import context_of, with_entries
from ...notation import to_text
from ...proving.steps import Step
from ...report.page import Row
from ...search.families import signs_of_sums
from ...search.tidy import tidy
from .answer import Answer
from .properties import ratio
from .setting import POSTERIORS, PRIORS, SCORES


class Naming(NamedTuple):
    """Every minimiser meets `equation`, whose letter is defined by `meaning`."""

    name: str
    equation: Term
    meaning: Term
    step: Step


def _likelihood(label: Term) -> Term:
    return Term("prob", (var("x"), relation(var("y"), "=", label)))


def _options(answer: Answer, first: Term, second: Term) -> Iterator[tuple[Term, str, Term]]:
    """What may be a multiple of which measure. A single score can only be one if no shift is free."""
    ours, theirs = apply(SCORES, first), apply(SCORES, second)
    posterior, prior = apply(POSTERIORS, first), apply(PRIORS, first)
    if answer.is_unique:
        yield ours, "r", log(posterior / prior)
        yield ours, "d", posterior - prior
        yield ours, "finch", posterior / prior - 1
        yield ours, "l", log(posterior * (1 - prior) / (prior * (1 - posterior)))
    subject = ours - theirs if answer.setting.bounds.formula("F") == TRUE else log(ours / theirs)
    yield subject, "l", log(ratio(first) / ratio(second))


def naming_of(answer: Answer) -> Naming | None:
    setting, scores = answer.setting, answer.scores
    if scores is None or PRIORS not in setting.families or not answer.is_one_orbit:
        return None
    low, high, index = setting.letter("k"), setting.letter("i"), setting.index
    first, second = answer.pairs[0]

    def claim(formula: Term, k: Term, i: Term) -> Term:
        formula = substitute(formula, {low.data: k, high.data: i})
        return with_entries(formula, SCORES, index.name, scores)

    answer.session.renew()
    with suppress(Exhausted, NotShown):
        context = context_of(
            answer.session, (*setting.premises(), *setting.is_a_class(low), *setting.is_a_class(high))
        )
        context = context.assuming(*signs_of_sums(context, scores)).instantiated([first, second])
        for subject, letter, measure in _options(answer, low, high):
            factor = context.simplify(claim(subject / measure, first, second))
            if "apply" in factor.ops or not context.entails(relation(factor, ">", 0)):
                continue
            name = setting.letter(letter)
            multiple = tidy(context, setting.sized(factor) * name)
            equation, meaning = relation(subject, "=", multiple), relation(name, "=", measure)
            if high.data in measure.free:
                meaning = all_of(meaning, relation(measure, "=", log(_likelihood(low) / _likelihood(high))))
            same = relation(subject, "=", factor * measure)
            judgement = answer.established(all_of(*(claim(same, *pair) for pair in answer.pairs)))
            step = Step(
                "As a confirmation measure",
                equation,
                judgement,
                notes=[Row("with", [relation(name, "=", measure)])],
            )
            if judgement.ruling:
                return Naming(to_text(multiple), equation, meaning, step)
    return None
